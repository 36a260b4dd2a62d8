/* The emit command. A declared event's values are read as its fields' kinds; any other's are
 * guessed. */
#include "tools/console/command.h"
#include "tools/records.h"

#include <davit/replication.h>
#include <stdlib.h>
#include <string.h>

struct emission {
    struct console *console;
    const char *event;
    struct words words;   /* each cut in two: a key, and its value behind it */
    davit_value *payload; /* a value for each word, and then the defaults of the other fields */
    size_t count;
    bool is_declared;
    davit_role from; /* standalone, unless it is declared as from one side */
};

static const char *value_word(const struct emission *emission, size_t index) {
    const char *key = emission->words.items[index];
    return key + strlen(key) + 1;
}

static davit_status read_field(struct emission *emission, const char *event,
                               const davit_value *field) {
    const char *name = record_text(field, "name");
    for (size_t i = 0; i < emission->count; i++) {
        davit_value *value = &emission->payload[i];
        if (!davit_text_equal(value->key, name)) continue;
        if (value->kind) return DAVIT_OK;
        DAVIT_TRY(value_of_kind(emission->console, record_kind(field), event, name,
                                value_word(emission, i), value));
        value->key = name;
        return DAVIT_OK;
    }
    /* What it points at is the declaration's own, and so outlasts the record. */
    davit_value initial = *davit_values_find(field, "default");
    initial.key = name;
    return values_add(&emission->payload, &emission->count, initial);
}

/* If several features declare the event, a field is read by the first that has it. */
static davit_status read_declared(const davit_value *record, void *user) {
    struct emission *emission = user;
    emission->is_declared = true;
    if (!emission->from) role_parse(davit_values_text(record, "from", ""), &emission->from);
    DAVIT_VALUE_EACH(field, davit_values_list(record, "fields"))
        DAVIT_TRY(read_field(emission, record_text(record, "qualified"), field->as.items));
    return DAVIT_OK;
}

struct kind_search {
    const char *field;
    davit_kind kind;
};

static davit_status find_kind(const davit_value *record, void *user) {
    struct kind_search *search = user;
    if (!search->kind) search->kind = record_kind(record_field(record, search->field));
    return DAVIT_OK;
}

davit_status event_field_kind_find(struct console *console, const char *event, const char *field,
                                   davit_kind *kind) {
    struct kind_search search = {.field = field};
    davit_status status = davit_reflect(
        console_world(console),
        (davit_reflect_desc){
            .topic = DAVIT_REFLECT_EVENTS, .name = event, .visit = find_kind, .user = &search});
    *kind = search.kind;
    return status;
}

void event_fields_list(struct console *console, const char *event, struct words *names) {
    davit_reflect(console->world, (davit_reflect_desc){.topic = DAVIT_REFLECT_EVENTS,
                                                       .name = event,
                                                       .visit = record_collect_fields,
                                                       .user = names});
}

static davit_status refuse_field(const struct emission *emission, const char *key) {
    struct words known = {0};
    event_fields_list(emission->console, emission->event, &known);
    if (words_have(&known, key)) {
        words_free(&known);
        return console_fail(emission->console, DAVIT_DUPLICATE, "the field '%s' is given twice",
                            key);
    }
    char *hint = words_hint(&known, key);
    console_set_error(emission->console, "the event '%s' has no field '%.200s'%s", emission->event,
                      key, hint ? hint : "");
    free(hint);
    words_free(&known);
    return DAVIT_UNKNOWN_NAME;
}

/* A word that names an actor is that actor. */
static davit_status guess(struct console *console, const char *word, davit_value *value) {
    DAVIT_TRY(davit_inspect_parse(console->world, word, DAVIT_KIND_ANY, value));
    davit_actor actor =
        value->kind == DAVIT_KIND_TEXT ? nickname_find(console, word) : DAVIT_NO_ACTOR;
    if (actor.id) *value = davit_value_actor(NULL, actor);
    return DAVIT_OK;
}

static davit_status read_payload(struct emission *emission) {
    struct console *console = emission->console;
    for (size_t i = 0; i < emission->words.count; i++) {
        if (!word_cut(emission->words.items[i]))
            return console_fail(console, DAVIT_INVALID, "expected FIELD=VALUE, not '%.200s'",
                                emission->words.items[i]);
        DAVIT_TRY(values_add(&emission->payload, &emission->count,
                             (davit_value){.key = emission->words.items[i]}));
    }
    DAVIT_TRY(davit_reflect(console->world, (davit_reflect_desc){.topic = DAVIT_REFLECT_EVENTS,
                                                                 .name = emission->event,
                                                                 .visit = read_declared,
                                                                 .user = emission}));
    for (size_t i = 0; i < emission->words.count; i++) {
        davit_value *value = &emission->payload[i];
        const char *key = emission->words.items[i];
        if (!emission->is_declared)
            DAVIT_TRY(guess(console, value_word(emission, i), value));
        else if (!value->kind)
            return refuse_field(emission, key);
        value->key = key;
    }
    return values_add(&emission->payload, &emission->count, (davit_value){0});
}

/* With just the fields that were typed, since the others may be of several declarations. */
static davit_status transmit(const struct emission *emission, davit_actor actor, davit_name name) {
    davit_value *end = &emission->payload[emission->words.count];
    const davit_value next = *end;
    *end = (davit_value){0};
    davit_status status =
        davit_event_transmit(emission->console->world, 0, actor, name, emission->payload);
    *end = next;
    return status;
}

/* An event goes where its declaration says, if there is another side. */
static davit_status deliver(const struct emission *emission, davit_actor actor, davit_name name) {
    const davit_scope world = emission->console->world;
    davit_world_info info = {0};
    DAVIT_TRY(davit_world_describe(world, &info));
    if (emission->from == DAVIT_CLIENT && davit_client_has_joined(world))
        return transmit(emission, actor, name);
    if (emission->from == DAVIT_SERVER && info.role == DAVIT_SERVER) /* if clients know the actor */
        (void)transmit(emission, actor, name);
    return davit_event_emit(world, actor, name, emission->payload);
}

davit_status event_send(struct console *console, davit_actor actor, char *const *words) {
    davit_value name;
    DAVIT_TRY(davit_inspect_parse(console->world, words[0], DAVIT_KIND_NAME, &name));
    struct emission emission = {.console = console, .event = words[0]};
    while (*++words) words_add(&emission.words, *words);
    davit_status status = shortage_has_come() ? DAVIT_NO_MEMORY : read_payload(&emission);
    if (status == DAVIT_OK) status = deliver(&emission, actor, name.as.name);
    free(emission.payload);
    words_free(&emission.words);
    return status;
}

davit_status order_emit(struct order *order) {
    davit_actor actor = DAVIT_NO_ACTOR;
    if (!davit_text_equal(order->words[0], "world"))
        DAVIT_TRY(console_actor(order->console, order->words[0], &actor));
    return event_send(order->console, actor, order->words + 1);
}
