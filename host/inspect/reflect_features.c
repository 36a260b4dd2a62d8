/* The records of features. */
#include "base/kind.h"
#include "base/names.h"
#include "inspect/answer.h"

/* Nothing in "meta" is a fault, so a null is left out and a number out of range stays text. */
/* NOLINTNEXTLINE(misc-no-recursion): a document nests only so deep. */
static davit_value meta_value(struct answer *answer, const struct node *node) {
    davit_value value = davit_value_text(NULL, node->text);
    if (node->type == NODE_ARRAY || node->type == NODE_OBJECT) {
        davit_value *items = answer_list(answer, node->count);
        davit_value *next = items;
        for (uint32_t i = 0; items && i < node->count; i++) {
            if (node->items[i].type != NODE_NULL) *next++ = meta_value(answer, &node->items[i]);
        }
        value = list_value(NULL, items);
    } else if (node->type != NODE_STRING &&
               literal_parse(answer->base, node->text, DAVIT_KIND_ANY, &value)) {
        value = davit_value_text(NULL, node->text);
    }
    return value_keyed(node->key, value);
}

static const davit_value *list_authors(struct answer *answer, const struct manifest *manifest) {
    davit_value *list = answer_list(answer, manifest->author_count);
    for (uint32_t i = 0; list && i < manifest->author_count; i++)
        list[i] = davit_value_text(NULL, manifest->authors[i]);
    return list;
}

static davit_value other_value(struct answer *answer, const char *name, const char *version,
                               davit_value detail) {
    return list_value(NULL, RECORD(answer, davit_value_text("name", name),
                                   davit_value_text("version", version), detail));
}

static const davit_value *list_requirements(struct answer *answer, const struct requirement *items,
                                            uint32_t count, bool are_used) {
    davit_value *list = answer_list(answer, count);
    for (uint32_t i = 0; list && i < count; i++)
        list[i] = other_value(answer, items[i].name, items[i].range,
                              value_if(!are_used, davit_value_bool("optional", items[i].optional)));
    return list;
}

static const davit_value *list_conflicts(struct answer *answer, const struct manifest *manifest) {
    davit_value *list = answer_list(answer, manifest->conflict_count);
    for (uint32_t i = 0; list && i < manifest->conflict_count; i++) {
        const struct conflict *conflict = &manifest->conflicts[i];
        list[i] = other_value(answer, conflict->other.name, conflict->other.range,
                              davit_value_text("reason", conflict->reason));
    }
    return list;
}

static const davit_value *list_provided(struct answer *answer, const struct manifest *manifest) {
    davit_value *list = answer_list(answer, manifest->name_count - 1);
    for (uint32_t i = 1; list && i < manifest->name_count; i++)
        list[i - 1] = other_value(answer, name_text(answer->base, manifest->names[i]),
                                  manifest->versions[i], (davit_value){0});
    return list;
}

static const davit_value *list_holders(struct answer *answer,
                                       const struct module_instance *instance) {
    if (!instance) return NULL;
    const struct world *world = instance->world;
    const struct link *keepers = active_set_keepers(world, instance->module->contributor.name);
    size_t count = 1;
    LIST_EACH(const struct keeper, keeper, keepers, in_feature) count++;
    davit_value *list = answer_list(answer, count);
    davit_value *next = list;
    if (!list) return NULL;
    /* The experience comes first, and is not taken for a feature of the same name. */
    const struct experience *experience = world->running->experience;
    if (instance->is_listed && experience)
        *next++ = davit_value_text(NULL, name_text(world->base, experience->name));
    davit_value *others = next;
    LIST_EACH(const struct keeper, keeper, keepers, in_feature)
        *next++ = davit_value_text(NULL, inspect_keeper(world->base, keeper));
    texts_sort(others);
    return list;
}

/* `module` is NULL unless it is loaded. */
static void add_feature(struct answer *answer, const struct manifest *manifest,
                        const struct module *module) {
    static const char *const states[] = {"installed", "registered", "loaded", "active", "failed"};
    const struct module_instance *instance =
        answer->world ? instance_in(module, answer->world) : NULL;
    const davit_feature_info info =
        module ? features_describe_module(module, answer->world)
               : features_describe_manifest(&answer->host->features, manifest);
    davit_value meta = manifest->meta ? meta_value(answer, manifest->meta) : (davit_value){0};
    answer_add(
        answer,
        RECORD(answer, davit_value_text("name", name_text(answer->base, manifest->name)),
               davit_value_text("state", states[info.state]), davit_value_text("error", info.error),
               davit_value_text("version", manifest->version),
               davit_value_text("description", manifest->description),
               list_value("authors", list_authors(answer, manifest)),
               davit_value_text("license", manifest->license),
               davit_value_text("homepage", manifest->homepage), value_keyed("meta", meta),
               davit_value_text("folder", manifest->folder),
               list_value("requires", list_requirements(answer, manifest->required,
                                                        manifest->required_count, false)),
               list_value("uses",
                          list_requirements(answer, manifest->used, manifest->used_count, true)),
               list_value("conflicts", list_conflicts(answer, manifest)),
               list_value("provides", list_provided(answer, manifest)),
               list_value("holders", list_holders(answer, instance))));
}

/* A launcher lists a feature whose manifest is broken too, and says why. */
static davit_status add_installed(struct answer *answer, const char *name) {
    struct report report = {.base = answer->base};
    struct manifest *manifest;
    davit_status status = catalogue_search(answer->catalogue, &report, name, &manifest);
    if (status == DAVIT_NO_MEMORY) return status;
    if (manifest) {
        add_feature(answer, manifest, features_find(&answer->host->features, manifest->name));
    } else if (status) {
        const char *error = arena_copy_text(answer->base, &answer->arena, report.first.text);
        if (!error) return DAVIT_NO_MEMORY;
        answer_add(answer,
                   RECORD(answer, davit_value_text("name", name),
                          davit_value_text("state", "failed"), davit_value_text("error", error)));
    } else if (answer->desc->name) {
        return catalogue_fail_unknown(answer->catalogue, name);
    }
    return DAVIT_OK;
}

struct name_list {
    struct answer *answer;
    VEC(davit_value) texts;
};

static void add_name(void *user, const char *name) {
    struct name_list *names = user;
    if (VEC_PUSH(names->answer->base, &names->texts, davit_value_text(NULL, name)))
        names->answer->lacked_memory = true;
}

static davit_status add_all_installed(struct answer *answer, struct name_list *names) {
    const struct features *features = &answer->host->features;
    for (uint32_t i = 0; i < features->built_in.capacity; i++) {
        const struct manifest *manifest = features->built_in.slots[i].value;
        if (manifest) add_name(names, name_text(answer->base, manifest->name));
    }
    MODULES_EACH(module, features) {
        add_name(names, module_name(module));
    }
    TRY(catalogue_list(answer->catalogue, add_name, names));
    TRY(VEC_PUSH(answer->base, &names->texts, (davit_value){0}));
    DAVIT_VALUE_EACH(name, texts_sort(names->texts.items))
        TRY(add_installed(answer, name->as.text));
    return DAVIT_OK;
}

davit_status reflect_features(struct answer *answer) {
    answer->search = (struct search){.features = &answer->host->features};
    TRY(features_open_catalogue(&answer->search, running_nearby(answer->world),
                                &answer->catalogue));
    if (answer->desc->name) return add_installed(answer, answer->desc->name);
    struct name_list names = {.answer = answer};
    davit_status status = add_all_installed(answer, &names);
    VEC_FREE(answer->base, &names.texts);
    return status;
}

static bool is_named_before(const void *a, const void *b, const void *context) {
    (void)context;
    return text_compare(davit_values_text(a, "name", ""), davit_values_text(b, "name", "")) < 0;
}

davit_status reflect_active_features(struct answer *answer) {
    INSTANCES_EACH(instance, answer->world) {
        if (instance->module->manifest && instance->is_committed)
            add_feature(answer, instance->module->manifest, instance->module);
    }
    sort_pointers((void *)answer->records.items, answer->records.count, is_named_before, NULL);
    return DAVIT_OK;
}
