/* The records of a world's settings. */
#include "base/names.h"
#include "inspect/answer.h"
#include "world/setting.h"

/* Declarations that are in force agree, so the first by name speaks for them all. */
static const struct setting_type *first_declared(const struct setting *setting) {
    const struct setting_type *newest = setting_type_of(setting), *first = newest;
    DECLARATIONS_EACH(declaration, setting) {
        const struct setting_type *type = declaration->type;
        if (name_compare(setting->world->base, type->definition.contributor->name,
                         first->definition.contributor->name) < 0 &&
            !setting_types_clash(type, newest))
            first = type;
    }
    return first;
}

static davit_value exported(struct answer *answer, const struct setting *setting, const char *key,
                            davit_value value) {
    if (setting_export(setting, &value)) answer->lacked_memory = true;
    return value_keyed(key, value);
}

static const davit_value *describe(struct answer *answer, const struct setting *setting) {
    static const char *const sources[SOURCE_READER + 1] = {[SOURCE_SERVER] = "server",
                                                           [SOURCE_GIVEN] = "set",
                                                           [SOURCE_LISTED] = "experience",
                                                           [SOURCE_DEFAULT] = "default"};
    const struct setting_type *type = first_declared(setting);
    davit_value name = davit_value_text(
        "name", name_text(answer->base, type ? type->definition.name : setting->name));
    davit_value value = exported(answer, setting, "value", setting_value(setting));
    davit_value base = exported(answer, setting, "base", setting->base);
    davit_value source = davit_value_text("source", sources[setting->source]);
    davit_value overridden = davit_value_bool("overridden", setting_is_overridden(setting));
    if (!type) return RECORD(answer, name, value, base, source, overridden);
    return RECORD(
        answer, name, value, base, source, overridden,
        davit_value_text("feature", name_text(answer->base, type->definition.contributor->name)),
        davit_value_text("description", type->description),
        davit_value_text("kind", kind_name(type->kind)),
        davit_value_i32("kind_id", (int)type->kind),
        exported(answer, setting, "default", type->initial), value_keyed("min", type->min),
        value_keyed("max", type->max),
        value_if(type->choices, list_value("choices", type->choices)));
}

static void add_setting(struct answer *answer, const struct setting *setting) {
    if (setting && (setting_type_of(setting) || setting_is_touched(setting)))
        answer_add(answer, describe(answer, setting));
}

/* A record starts with its name. */
static bool sorts_before(const void *a, const void *b, const void *context) {
    (void)context;
    return text_compare(((const davit_value *)a)->as.text, ((const davit_value *)b)->as.text) < 0;
}

davit_status reflect_settings(struct answer *answer) {
    const char *name = answer->desc->name;
    if (name) {
        add_setting(answer, setting_find(answer->world, name_lookup(answer->base, name)));
        return DAVIT_OK;
    }
    SETTINGS_EACH(setting, answer->world) add_setting(answer, setting);
    sort_pointers((void *)answer->records.items, answer->records.count, sorts_before, NULL);
    return DAVIT_OK;
}
