/* The commands `setting` and `settings`. */
#include "inspect/inspect.h"
#include "tools/console/command.h"
#include "tools/records.h"

struct lookup {
    bool is_declared;
    davit_value value; /* its text lasts until the setting changes */
};

/* An undeclared setting that has only overrides shows them over a base of 0. */
static davit_value value_of(davit_scope world, const davit_value *record) {
    const davit_value *value = davit_values_find(record, "value");
    return value ? *value
                 : davit_value_f64(NULL, davit_setting_get(world, record_text(record, "name"), 0));
}

static davit_status take_record(const davit_value *record, void *user) {
    struct lookup *lookup = user;
    const davit_value *value = davit_values_find(record, "value");
    lookup->is_declared = davit_values_find(record, "feature");
    if (value) lookup->value = *value;
    return DAVIT_OK;
}

static davit_status look_up(davit_scope world, const char *name, struct lookup *lookup) {
    *lookup = (struct lookup){0};
    return davit_reflect(world, (davit_reflect_desc){.topic = DAVIT_REFLECT_SETTINGS,
                                                     .name = name,
                                                     .visit = take_record,
                                                     .user = lookup});
}

davit_status order_setting(struct order *order) {
    const char *name = order->words[0];
    struct lookup lookup;
    order->has_acted = false;
    DAVIT_TRY(look_up(order->world, name, &lookup));
    if (order->count > 1) {
        davit_value value = davit_value_text(NULL, order->words[1]);
        if (!lookup.is_declared)
            DAVIT_TRY(davit_inspect_parse(order->world, order->words[1], DAVIT_KIND_F64, &value));
        DAVIT_TRY(davit_setting_write(order->world, name, value));
        order->has_acted = true;
        /* It has been set, so a want of memory here must not fail the line. */
        if (look_up(order->world, name, &lookup) != DAVIT_OK) lookup.value = value;
    }
    if (!lookup.value.kind)
        lookup.value = davit_value_f64(NULL, davit_setting_get(order->world, name, 0));
    reply_value(order, lookup.value, order->count == 1);
    return DAVIT_OK;
}

/* Copies a key of the record to the reply and, after `before`, to the text. */
static bool show(struct order *order, cJSON *item, const davit_value *value, const char *before) {
    const cJSON *json =
        value ? json_add(item, value->key, value_json(order->console, value)) : NULL;
    if (!json) return false;
    fputs(before, order->text);
    json_write(order->text, json);
    return true;
}

static void show_declaration(struct order *order, cJSON *item, const davit_value *record) {
    const char *description = davit_values_text(record, "description", NULL);
    json_add_text(item, "feature", record_text(record, "feature"));
    json_add_text(item, "kind", record_text(record, "kind"));
    json_add_text(item, "description", description);
    fprintf(order->text, "  %s: %s", record_text(record, "feature"), record_text(record, "kind"));
    bool has_min = show(order, item, davit_values_find(record, "min"), " from ");
    show(order, item, davit_values_find(record, "max"), has_min ? " to " : " up to ");
    show(order, item, davit_values_find(record, "choices"), " among ");
    show(order, item, davit_values_find(record, "default"), ", by default ");
    fputc('\n', order->text);
    if (description && *description) fprintf(order->text, "  %s\n", description);
}

static davit_status list_setting(const davit_value *record, void *user) {
    struct order *order = user;
    bool is_declared = davit_values_find(record, "feature");
    const char *source = davit_values_text(record, "source", NULL);
    cJSON *list = cJSON_GetObjectItem(order->json, is_declared ? "settings" : "undeclared");
    cJSON *item = json_add(list, NULL, cJSON_CreateObject());
    davit_value value = value_of(order->world, record);
    value.key = "value";
    json_add_text(item, "name", record_text(record, "name"));
    fputs(record_text(record, "name"), order->text);
    show(order, item, &value, " = ");
    json_add_text(item, "source", source);
    if (source) fprintf(order->text, " (%s", source);
    if (source && record_flag(record, "overridden")) {
        show(order, item, davit_values_find(record, "base"), " ");
        fputs(", overridden", order->text);
    }
    fputs(source ? ")\n" : " (overridden)\n", order->text);
    if (is_declared)
        show_declaration(order, item, record);
    else
        fputs("  nobody declares it\n", order->text);
    return DAVIT_OK;
}

davit_status order_settings(struct order *order) {
    const cJSON *declared = json_add(order->json, "settings", cJSON_CreateArray());
    const cJSON *others = json_add(order->json, "undeclared", cJSON_CreateArray());
    DAVIT_TRY(davit_reflect(order->world, (davit_reflect_desc){.topic = DAVIT_REFLECT_SETTINGS,
                                                               .visit = list_setting,
                                                               .user = order}));
    if (declared && others && !declared->child && !others->child)
        fputs("no settings\n", order->text);
    return DAVIT_OK;
}

static davit_status collect_choices(const davit_value *record, void *words) {
    DAVIT_VALUE_EACH(choice, davit_values_list(record, "choices"))
        words_add(words, choice->as.text);
    if (record_kind(record) != DAVIT_KIND_BOOL) return DAVIT_OK;
    words_add(words, "true");
    words_add(words, "false");
    return DAVIT_OK;
}

void setting_choices_list(struct console *console, const char *setting, struct words *words) {
    davit_reflect(console->world, (davit_reflect_desc){.topic = DAVIT_REFLECT_SETTINGS,
                                                       .name = setting,
                                                       .visit = collect_choices,
                                                       .user = words});
}
