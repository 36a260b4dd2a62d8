/* The commands that show what reflection tells: show, types and why. */
#include "tools/console/command.h"
#include "tools/records.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* As `set` reads it. `json` is NULL in a shortage. */
static void print_value(FILE *out, const cJSON *json) {
    if (cJSON_IsNull(json))
        fputs("none", out);
    else if (json)
        json_write(out, json);
}

static void add_value(struct order *order, cJSON *to, const char *key, const davit_value *value) {
    print_value(order->text, json_add(to, key, value_json(order->console, value)));
}

static void show_component(struct order *order, cJSON *components, const davit_value *component) {
    cJSON *fields = json_add(components, component->key, cJSON_CreateObject());
    fprintf(order->text, "  %s\n", component->key);
    DAVIT_VALUE_EACH(field, component->as.items) {
        fprintf(order->text, "    %-16s ", field->key);
        add_value(order, fields, field->key, field);
        fputc('\n', order->text);
    }
}

static void show_labels(struct order *order, const davit_value *record, const char *key) {
    cJSON *list = json_add(order->json, key, cJSON_CreateArray());
    const davit_value *labels = davit_values_list(record, key);
    DAVIT_VALUE_EACH(label, labels) {
        json_add_text(list, NULL, label->as.text);
        if (label == labels) fprintf(order->text, "%s: ", key);
        fprintf(order->text, "%s%s", label->as.text, label[1].kind ? ", " : "\n");
    }
}

static davit_status show_actor(const davit_value *record, void *user) {
    struct order *order = user;
    const char *class_name = davit_values_text(record, "class", NULL);
    json_add(order->json, "class",
             class_name ? cJSON_CreateString(class_name) : cJSON_CreateNull());
    fprintf(order->text, "%s: %s\n", order->words[0], class_name ? class_name : "the host's own");
    cJSON *components = json_add(order->json, "components", cJSON_CreateObject());
    DAVIT_VALUE_EACH(component, davit_values_list(record, "components"))
        show_component(order, components, component);
    show_labels(order, record, "facts");
    show_labels(order, record, "tags");
    return DAVIT_OK;
}

davit_status order_show(struct order *order) {
    davit_reflect_desc desc = {.topic = DAVIT_REFLECT_ACTOR, .visit = show_actor, .user = order};
    DAVIT_TRY(console_actor(order->console, order->words[0], &desc.actor));
    return davit_reflect(order->world, desc);
}

/* "i32", "list of i32" or "list of {item: name, count: i32}". */
/* NOLINTNEXTLINE(misc-no-recursion): records nest only so deep. */
static void print_kind(FILE *out, const davit_value *shape) {
    const davit_value *items = davit_values_list(shape, "of");
    const davit_value *fields = davit_values_list(shape, "fields");
    fputs(fields ? "{" : record_text(shape, "kind"), out);
    DAVIT_VALUE_EACH(field, fields) {
        fprintf(out, "%s%s: ", field == fields ? "" : ", ", record_text(field->as.items, "name"));
        print_kind(out, field->as.items);
    }
    if (fields) fputc('}', out);
    if (!items) return;
    fputs(" of ", out);
    print_kind(out, items);
}

static void list_field(struct order *order, cJSON *list, const davit_value *field) {
    cJSON *item = json_add(list, NULL, cJSON_CreateObject());
    json_add_text(item, "name", record_text(field, "name"));
    json_add_text(item, "kind", record_text(field, "kind"));

    fprintf(order->text, "  %-16s ", record_text(field, "name"));
    print_kind(order->text, field);
    fputs(" = ", order->text);
    cJSON *initial = should_have(value_json(order->console, davit_values_find(field, "default")));
    print_value(order->text, initial);
    cJSON_Delete(initial);
    fprintf(order->text, "%s%s\n", record_flag(field, "transient") ? ", transient" : "",
            record_flag(field, "replicated") ? ", replicated" : "");
}

static davit_status list_type(const davit_value *record, void *user) {
    struct order *order = user;
    cJSON *item = json_add(cJSON_GetObjectItem(order->json, "types"), NULL, cJSON_CreateObject());
    json_add_text(item, "name", record_text(record, "name"));
    json_add_text(item, "feature", record_text(record, "feature"));
    fprintf(order->text, "%s, from %s\n", record_text(record, "name"),
            record_text(record, "feature"));
    cJSON *fields = json_add(item, "fields", cJSON_CreateArray());
    DAVIT_VALUE_EACH(field, davit_values_list(record, "fields"))
        list_field(order, fields, field->as.items);
    return DAVIT_OK;
}

davit_status order_types(struct order *order) {
    const cJSON *list = json_add(order->json, "types", cJSON_CreateArray());
    DAVIT_TRY(davit_reflect(order->world, (davit_reflect_desc){.topic = DAVIT_REFLECT_TYPES,
                                                               .name = order->words[0],
                                                               .visit = list_type,
                                                               .user = order}));
    if (list && !list->child) fputs("no types\n", order->text);
    return DAVIT_OK;
}

/* A number too wide for JSON is a string there, but needs no quotes in a sum. */
static void print_operand(FILE *out, const cJSON *json, const davit_value *value, bool drops_sign) {
    if (json && json->valuestring && !isnan(davit_value_number(value, NAN)))
        fputs(json->valuestring + drops_sign, out);
    else
        print_value(out, json);
}

static void print_base(const struct order *order, const davit_value *record) {
    print_operand(order->text, cJSON_GetObjectItem(order->json, "base"),
                  davit_values_find(record, "base"), false);
    fprintf(order->text, " from %s",
            davit_values_text(record, "source", "its spawn, a level or play"));
}

/* Whether an override of this operation applies. */
static bool has_step(const davit_value *record, const char *op) {
    DAVIT_VALUE_EACH(override, davit_values_list(record, "overrides")) {
        const davit_value *step = override->as.items;
        if (record_flag(step, "applied") && !strcmp(record_text(step, "op"), op)) return true;
    }
    return false;
}

/* Lists those of one operation, each after `sign`. */
static void list_steps(struct order *order, const davit_value *record, const char *op,
                       const char *sign) {
    cJSON *steps = cJSON_GetObjectItem(order->json, "steps");
    DAVIT_VALUE_EACH(override, davit_values_list(record, "overrides")) {
        const davit_value *step = override->as.items;
        if (!record_flag(step, "applied") || strcmp(record_text(step, "op"), op)) continue;
        const davit_value *value = davit_values_find(step, "value");
        bool subtracts = !strcmp(op, "add") && davit_value_number(value, 0) < 0;
        cJSON *item = json_add(steps, NULL, cJSON_CreateObject());
        json_add_text(item, "op", op);
        fputs(subtracts ? " - " : sign, order->text);
        print_operand(order->text, json_add(item, "value", value_json(order->console, value)),
                      value, subtracts);
        json_add_text(item, "feature", record_text(step, "feature"));
        fprintf(order->text, " from %s", record_text(step, "feature"));
    }
}

/* "30 = (10 from yard + 5 from boots) x 2 from frenzy" */
static davit_status explain_field(const davit_value *record, void *user) {
    struct order *order = user;
    const davit_value *value = davit_values_find(record, "value");
    print_operand(order->text, json_add(order->json, "value", value_json(order->console, value)),
                  value, false);
    json_add(order->json, "base", value_json(order->console, davit_values_find(record, "base")));
    json_add_text(order->json, "source", davit_values_text(record, "source", NULL));
    json_add(order->json, "steps", cJSON_CreateArray());

    bool is_set = has_step(record, "set");
    bool has_brackets = has_step(record, "add") && has_step(record, "multiply");
    fputs(has_brackets ? " = (" : " = ", order->text);
    if (!is_set) print_base(order, record);
    list_steps(order, record, "set", "");
    list_steps(order, record, "add", " + ");
    if (has_brackets) fputc(')', order->text);
    list_steps(order, record, "multiply", " x ");
    if (is_set) {
        fputs("; the set hides ", order->text);
        print_base(order, record);
    }
    fputc('\n', order->text);
    return DAVIT_OK;
}

davit_status order_why(struct order *order) {
    davit_reflect_desc desc = {.topic = DAVIT_REFLECT_FIELD, .visit = explain_field, .user = order};
    DAVIT_TRY(console_actor(order->console, order->words[0], &desc.actor));
    DAVIT_TRY(davit_field_find(order->world, order->words[1], &desc.field));
    return name_actor(order, davit_reflect(order->world, desc));
}
