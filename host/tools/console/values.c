/* The commands that carry values: get and set. */
#include "inspect/inspect.h"
#include "tools/console/command.h"

#include <stdlib.h>

static void add_part(void *parts, const char *text, bool is_text) {
    json_add(parts, NULL, is_text ? cJSON_CreateString(text) : cJSON_CreateRaw(text));
}

static cJSON *list_json(struct console *console, const davit_value *items) {
    bool is_record = items && items->key;
    cJSON *json = is_record ? cJSON_CreateObject() : cJSON_CreateArray();
    DAVIT_VALUE_EACH(item, items) {
        if (!json_add(json, is_record ? item->key : NULL, value_json(console, item))) break;
    }
    return json;
}

cJSON *value_json(struct console *console, const davit_value *value) {
    if (value->kind == DAVIT_KIND_LIST) return list_json(console, value->as.items);
    if (value->kind == DAVIT_KIND_ACTOR)
        return davit_actor_is_alive(console->world, value->as.actor)
                   ? cJSON_CreateString(console_name(console, value->as.actor))
                   : cJSON_CreateNull();
    cJSON *parts = cJSON_CreateArray();
    uint32_t count = davit_inspect_print(console->world, value, add_part, parts);
    if (count > 1) return parts;
    cJSON *only = count ? cJSON_DetachItemFromArray(parts, 0) : cJSON_CreateNull();
    cJSON_Delete(parts);
    return only;
}

davit_status values_add(davit_value **items, size_t *count, davit_value value) {
    davit_value *added = ARRAY_TRY_ADD(*items, *count);
    if (added) *added = value;
    return added ? DAVIT_OK : DAVIT_NO_MEMORY;
}

static bool is_one_line(const char *text) {
    while ((unsigned char)*text >= ' ') text++;
    return !*text;
}

void reply_value(struct order *order, davit_value value, bool is_shown) {
    const cJSON *json = json_add(order->json, "value", value_json(order->console, &value));
    if (!is_shown || !json) return;
    if (cJSON_IsNull(json))
        fputs("none", order->text);
    else if (cJSON_IsString(json) && *json->valuestring &&
             (value.kind != DAVIT_KIND_TEXT || is_one_line(json->valuestring)))
        fputs(json->valuestring, order->text);
    else
        json_write(order->text, json);
    fputc('\n', order->text);
}

davit_status name_actor(struct order *order, davit_status status) {
    if (status == DAVIT_OK) return DAVIT_OK;
    return console_fail(order->console, status, "%s: %s", order->words[0],
                        davit_error(order->world));
}

davit_status order_get(struct order *order) {
    davit_actor actor;
    davit_field field;
    davit_value value;
    DAVIT_TRY(console_actor(order->console, order->words[0], &actor));
    DAVIT_TRY(davit_field_find(order->world, order->words[1], &field));
    DAVIT_TRY(name_actor(order, davit_field_get(order->world, actor, field, &value)));
    reply_value(order, value, true);
    return DAVIT_OK;
}

struct kept_list {
    struct kept_list *older;
    davit_value items[];
};

static void *keep_list(void *user, size_t size) {
    struct console *console = user;
    struct kept_list *list = should_have(malloc(sizeof *list + size));
    if (!list) return NULL;
    list->older = console->lists;
    console->lists = list;
    return list->items;
}

void lists_free(struct console *console) {
    for (struct kept_list *list; (list = console->lists) != NULL; free(list))
        console->lists = list->older;
}

static davit_actor find_named(void *console, const char *name) {
    return nickname_find(console, name);
}

davit_status field_kind_find(struct console *console, const char *path, davit_kind *kind) {
    return davit_inspect_field(console_world(console), path, &(davit_field){0}, kind);
}

davit_status value_of_kind(struct console *console, davit_kind kind, const char *event,
                           const char *path, const char *word, davit_value *value) {
    if (kind == DAVIT_KIND_LIST)
        return davit_inspect_parse_list(
            console->world, (davit_list_source){path, word, find_named, keep_list, console, event},
            value);
    if (kind == DAVIT_KIND_ACTOR && !davit_text_equal(word, "none")) {
        *value = davit_value_actor(NULL, DAVIT_NO_ACTOR);
        return console_actor(console, word, &value->as.actor);
    }
    davit_status status = davit_inspect_parse(console->world, word, kind, value);
    if (status == DAVIT_OK) return DAVIT_OK;
    return console_fail(console, status, "%s: %s", path, davit_error(console->world));
}

davit_status value_for_field(struct console *console, const char *path, const char *word,
                             davit_field *field, davit_value *value) {
    davit_kind kind;
    DAVIT_TRY(davit_inspect_field(console->world, path, field, &kind));
    return value_of_kind(console, kind, NULL, path, word, value);
}

davit_status order_set(struct order *order) {
    davit_actor actor;
    davit_field field;
    davit_value value;
    DAVIT_TRY(console_actor(order->console, order->words[0], &actor));
    DAVIT_TRY(value_for_field(order->console, order->words[1], order->words[2], &field, &value));
    DAVIT_TRY(name_actor(order, davit_field_set(order->world, actor, field, value)));
    /* Its `changed` callback may have destroyed the actor; then the value stays as it was given. */
    davit_value now;
    if (davit_field_get(order->world, actor, field, &now) == DAVIT_OK) value = now;
    reply_value(order, value, false);
    return DAVIT_OK;
}
