/* The settings that a manifest declares: reading them, and defining them. */
#include "manifest/manifest.h"
#include "schema/setting_type.h"

static davit_kind read_kind(struct reader *reader, const struct node *node) {
    const char *names[KIND_COUNT + 1] = {0};
    davit_kind listed[KIND_COUNT];
    size_t count = 0;
    for (unsigned kind = 0; kind < KIND_COUNT; kind++) {
        listed[count] = kind;
        if (setting_kind_is_value(kind)) names[count++] = kinds[kind].name;
    }
    int index = read_choice(reader, node, "setting type", names);
    return index < 0 ? DAVIT_KIND_NONE : listed[index];
}

static const char *const *read_choices(struct reader *reader, const struct node *list,
                                       struct arena *arena) {
    uint32_t count = node_list_count(list);
    const char **choices = list ? reader_alloc(reader, arena, count + 1, sizeof *choices) : NULL;
    for (uint32_t i = 0; choices && i < count && !reader_is_spent(reader); i++)
        choices[i] = read_name(reader, node_list_at(list, i), "");
    return choices;
}

/* Of no kind if it is absent. */
static davit_value read_given(struct reader *reader, const struct node *node, davit_kind kind) {
    davit_value value;
    return read_value(reader, node, kind, NULL, &value) ? value : (davit_value){0};
}

static void read_setting(struct reader *reader, const struct node *node, struct arena *arena,
                         davit_setting_desc *desc) {
    desc->name = read_key_name(reader, node, NOT_IN_SETTING_NAME);
    if (!read_object(reader, node,
                     DAVIT_NAMES("type", "default", "min", "max", "choices", "description")))
        return;
    desc->description = read_text(reader, node_get(node, "description"), NULL);
    desc->choices = read_choices(reader, node_get(node, "choices"), arena);
    desc->kind = read_kind(reader, read_required(reader, node, "type"));
    if (!desc->kind) return;
    davit_kind bound = kind_is_number(desc->kind) ? desc->kind : DAVIT_KIND_F64;
    desc->min = read_given(reader, node_get(node, "min"), bound);
    desc->max = read_given(reader, node_get(node, "max"), bound);
    desc->initial = read_given(reader, node_get(node, "default"), desc->kind);
}

void declare_settings(struct reader *reader, const struct node *settings,
                      struct manifest *manifest) {
    struct arena *arena = &manifest->document->arena;
    struct declarations *declared = &manifest->declared;
    if (!read_object(reader, settings, NULL)) return;
    declared->settings = reader_alloc(reader, arena, settings->count, sizeof *declared->settings);
    for (uint32_t i = 0; declared->settings && i < settings->count && !reader_is_spent(reader);
         i++) {
        struct declared_setting *setting = &declared->settings[declared->setting_count++];
        uint32_t faults = reader->faults;
        setting->node = &settings->items[i];
        read_setting(reader, setting->node, arena, &setting->desc);
        if (reader->faults != faults) setting->desc.name = NULL;
    }
}

davit_status manifest_define_settings(struct report *report, const struct manifest *manifest,
                                      struct registry *registry, struct scope *scope) {
    struct reader reader;
    reader_init(&reader, report, manifest->document);
    for (uint32_t i = 0; i < manifest->declared.setting_count && !reader_is_spent(&reader); i++) {
        const struct declared_setting *setting = &manifest->declared.settings[i];
        if (setting->desc.name)
            reader_check_key(&reader, setting->node,
                             setting_type_define(registry, scope, &setting->desc, NULL));
    }
    return reader_finish(&reader);
}
