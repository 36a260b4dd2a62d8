/* The spawn command. It spawns all the actors asked for, or none. */
#include "inspect/inspect.h"
#include "tools/console/command.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct spawning {
    struct console *console;
    davit_spawn_desc desc;
    uint64_t count;
    const char *name;
    davit_value *components; /* a list for each TYPE.FIELD=VALUE... */
    davit_value *values;     /* ...of one value and its end */
    size_t value_count;
};

static davit_status read_value(struct spawning *spawning, char *path, const char *word) {
    davit_field field;
    davit_value *value = &spawning->values[2 * spawning->value_count];
    DAVIT_TRY(value_for_field(spawning->console, path, word, &field, value));
    char *dot = strrchr(path, '.');
    *dot = '\0';
    value->key = dot + 1;
    spawning->components[spawning->value_count++] = davit_value_list(path, value);
    return DAVIT_OK;
}

static davit_status read_option(struct spawning *spawning, char *key) {
    struct console *console = spawning->console;
    const char *value = word_cut(key);
    if (!value)
        return console_fail(console, DAVIT_INVALID, "expected KEY=VALUE, not '%.200s'", key);
    if (davit_text_equal(key, "count")) return console_count(console, value, &spawning->count);
    if (davit_text_equal(key, "owner")) return console_actor(console, value, &spawning->desc.owner);
    if (strchr(key, '.')) return read_value(spawning, key, value);
    if (!davit_text_equal(key, "name"))
        return console_refuse_option(console, key, DAVIT_NAMES("count", "name", "owner"));
    spawning->name = value;
    return DAVIT_OK;
}

/* Several actors are called NAME, NAME2, NAME3 and so on. */
static char *name_at(const struct spawning *spawning, uint64_t index) {
    return index ? text_format("%s%" PRIu64, spawning->name, index + 1) : text_copy(spawning->name);
}

static davit_status check_names(const struct spawning *spawning) {
    davit_status status = DAVIT_OK;
    for (uint64_t i = 0; spawning->name && i < spawning->count && status == DAVIT_OK; i++) {
        char *name = name_at(spawning, i);
        status = name ? nickname_check(spawning->console, name) : DAVIT_NO_MEMORY;
        free(name);
    }
    return status;
}

static void give_names(const struct spawning *spawning, const davit_actor *actors) {
    for (uint64_t i = 0; spawning->name && i < spawning->count && !shortage_has_come(); i++) {
        char *name = name_at(spawning, i);
        nickname_give(spawning->console, name, actors[i]);
        free(name);
    }
}

static davit_status spawn_all(const struct spawning *spawning, davit_actor *actors) {
    struct console *console = spawning->console;
    davit_status status = DAVIT_OK;
    uint64_t made = 0;
    while (made < spawning->count && status == DAVIT_OK) {
        status = davit_actor_spawn(console->world, spawning->desc, &actors[made]);
        made += status == DAVIT_OK;
    }
    if (status == DAVIT_OK) give_names(spawning, actors);
    if (status == DAVIT_OK && !shortage_has_come()) return DAVIT_OK;
    console_set_error(console, "%s", davit_error(console->world));
    while (made) davit_actor_destroy(console->world, actors[--made]);
    return status == DAVIT_OK ? DAVIT_NO_MEMORY : status;
}

static davit_status run_spawning(struct order *order, struct spawning *spawning) {
    DAVIT_TRY(davit_class_find(order->world, order->words[0], &spawning->desc.of));
    for (size_t i = 1; i < order->count; i++) DAVIT_TRY(read_option(spawning, order->words[i]));
    DAVIT_TRY(davit_inspect_room(order->world, spawning->count));
    DAVIT_TRY(check_names(spawning));
    if (spawning->value_count) spawning->desc.components = spawning->components;

    davit_actor *actors = should_have(calloc(spawning->count + 1, sizeof *actors));
    davit_status status = actors ? spawn_all(spawning, actors) : DAVIT_NO_MEMORY;
    /* A name is made up only if someone will read it. */
    if (status == DAVIT_OK && spawning->count == 1 &&
        (order->caller->json || order->caller->text)) {
        const char *name = console_name(order->console, actors[0]);
        json_add_text(order->json, "name", name);
        if (!spawning->name) fprintf(order->text, "%s\n", name);
    }
    free(actors);
    return status;
}

davit_status order_spawn(struct order *order) {
    struct spawning spawning = {
        .console = order->console,
        .count = 1,
        .components = should_have(calloc(order->count, sizeof(davit_value))),
        .values = should_have(calloc(2 * order->count, sizeof(davit_value))),
    };
    davit_status status =
        spawning.components && spawning.values ? run_spawning(order, &spawning) : DAVIT_NO_MEMORY;
    free(spawning.components);
    free(spawning.values);
    return status;
}
