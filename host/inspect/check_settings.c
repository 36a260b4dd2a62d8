#include "inspect/check_settings.h"

#include "base/names.h"
#include "feature/builtin_actions.h"
#include "inspect/rivals.h"
#include "schema/setting_type.h"

struct review {
    struct survey *survey;
    struct base *base;
    struct registry *registry;
    const struct experience *experience;
    bool is_blind;

    /* All that are declared, by the game or by any installed feature; gathered on first need. */
    bool has_names;
    struct map names; /* to their texts */
    davit_status status;
};

static const struct setting_type *type_in(const struct symbol *symbol) {
    return (const struct setting_type *)symbol_view(symbol, RELOAD_STEADY);
}

static void add_name(struct review *review, const char *text) {
    davit_name name;
    if (!review->status) review->status = name_intern(review->base, text, &name);
    if (!review->status)
        review->status =
            map_put(review->base, &review->names, name.key, (void *)name_text(review->base, name));
}

static void add_names_of(void *user, const char *feature) {
    struct review *review = user;
    struct report quiet = {.base = review->base};
    struct manifest *manifest;
    if (catalogue_find(review->survey->catalogue, &quiet, feature, &manifest)) return;
    VEC_EACH(setting, &manifest->declared.settings) {
        const char *name = setting->node->key;
        if (!name_check(review->base, name, NOT_IN_SETTING_NAME)) add_name(review, name);
    }
}

static davit_status gather_names(struct review *review) {
    review->has_names = true;
    VEC_EACH(symbol, &review->registry->symbols) {
        if ((*symbol)->kind == SYMBOL_SETTING && type_in(*symbol))
            add_name(review, name_text(review->base, (*symbol)->name));
    }
    TRY(catalogue_list(review->survey->catalogue, add_names_of, review));
    return review->status;
}

static davit_status review_name(struct review *review, const struct document *document,
                                const struct node *node, const char *name) {
    if (review->is_blind) return DAVIT_OK;
    if (!review->has_names) TRY(gather_names(review));
    davit_name known = name_lookup(review->base, name);
    if (known.key && map_get(&review->names, known.key)) return DAVIT_OK;
    struct nearest nearest = {.wanted = name};
    for (uint32_t i = 0; i < review->names.capacity; i++) {
        if (review->names.slots[i].value) nearest_offer(&nearest, review->names.slots[i].value);
    }
    report_warning_at(&review->survey->report, document, node,
                      fail(review->base, DAVIT_UNKNOWN_NAME, "nobody declares the setting '%s'%s",
                           EXCERPT(name), nearest_hint(&nearest)));
    return DAVIT_OK;
}

static bool run_together(const struct review *review, struct contributor *a,
                         struct contributor *b) {
    return review->experience || are_related(a, b);
}

/* The declaration that is sure to be in force beside `user`, which is NULL for the experience. */
static const struct setting_type *type_for(const struct review *review, struct contributor *user,
                                           davit_name name) {
    const struct symbol *symbol = registry_first_named(review->registry, SYMBOL_SETTING, name);
    for (; symbol && symbol->name.key == name.key; symbol = symbol->namesake) {
        const struct setting_type *type = type_in(symbol);
        if (type && run_together(review, user, type->definition.contributor)) return type;
    }
    return NULL;
}

/* What a run lets pass, by clamping it or leaving it out. Binding the action has found the rest. */
static void review_operand(const struct review *review, const struct action_source *source,
                           const struct setting_type *type) {
    const struct node *set = node_get(source->node, "set");
    const struct node *at = set ? set : source->node;
    struct base *base = review->base;
    davit_value given, value;
    davit_status status = DAVIT_OK;
    if (setting_kind_is_text(type->kind) && (!set || set->type == NODE_NUMBER))
        status = fail(base, DAVIT_WRONG_TYPE, "it can only be set to text, so this has no effect");
    else if (kind_is_number(type->kind) && set && set->type == NODE_NUMBER &&
             !literal_parse(base, set->text, KIND_ANY_EXACT, &given))
        status = setting_type_fit(base, type, &given, &value);
    if (status)
        report_warning_at(
            &review->survey->report, source->document, at,
            fail_within(base, status, "the setting '%s'", name_text(base, type->definition.name)));
}

static davit_status review_override(struct review *review, struct contributor *user,
                                    const struct action_source *source) {
    const struct node *node = node_get(source->node, "setting");
    if (!action_source_is(source, "override") || !node || node->type != NODE_STRING)
        return DAVIT_OK;
    const struct setting_type *type = type_for(review, user, name_lookup(review->base, node->text));
    if (!type) return review_name(review, source->document, node, node->text);
    review_operand(review, source, type);
    return DAVIT_OK;
}

static bool are_in_conflict(const struct base *base, const struct module *a,
                            const struct module *b) {
    return b && (manifest_rules_out(base, a->manifest, b->manifest) ||
                 manifest_rules_out(base, b->manifest, a->manifest));
}

/* Finds an earlier declaration that disagrees with it: if it can, one that it runs beside. */
static void review_type(const struct review *review, const struct module *module,
                        const struct setting_type *type) {
    struct report *report = &review->survey->report;
    const struct setting_type *rival = NULL;
    bool is_sure = false;
    for (const struct symbol *symbol = type->definition.symbol->namesake; symbol && !is_sure;
         symbol = symbol->namesake) {
        const struct setting_type *other = type_in(symbol);
        if (!other) continue;
        bool agrees = !setting_types_clash(type, other);
        if (agrees && review->experience) break; /* that one has answered for the rest */
        const struct module *definer = module_of(other->definition.contributor);
        if (agrees || (!review->experience && are_in_conflict(review->base, module, definer)))
            continue;
        rival = other;
        is_sure = run_together(review, type->definition.contributor, other->definition.contributor);
    }
    if (!rival) return;
    davit_status status = setting_types_check(review->base, rival, type);
    const char *file = module->manifest->file;
    if (is_sure)
        (void)report_error(report, status, file);
    else
        report_warning(report, status, file, "%s, so they cannot be active together",
                       review->base->error);
}

/* One that is missing may be the one that declares it. */
static bool has_partners(const struct module *module, const struct partners *partners) {
    for (uint32_t i = 0; i < partners->count; i++) {
        if (!features_find(module->features, partners->names[i])) return false;
    }
    return true;
}

static davit_status review_feature(struct review *review, struct module *module) {
    LIST_EACH(const struct definition, definition, &module->contributor.definitions,
              in_contributor) {
        if (definition->symbol->kind == SYMBOL_SETTING)
            review_type(review, module, (const struct setting_type *)definition);
    }
    for (uint32_t i = 0; i < module->action_count; i++) {
        const struct action *action = &module->actions[i];
        if (action->partners
                ? has_partners(module, action->partners)
                : action->stage != ACTION_UNBOUND && builtin_overrides(&action->binding))
            TRY(review_override(review, &module->contributor, action->source));
    }
    return DAVIT_OK;
}

static davit_status review_experience(struct review *review, unsigned roles) {
    const struct experience *experience = review->experience;
    VEC_EACH(listed, &experience->settings) {
        const struct setting_type *type = type_for(review, NULL, listed->name);
        if (type)
            (void)experience_check_setting(&review->survey->report, experience, listed->node, type);
        else
            TRY(review_name(review, experience->documents.items[0], listed->node,
                            listed->node->key));
    }
    VEC_EACH(listed, &experience->actions) {
        if (listed->source.roles & roles) TRY(review_override(review, NULL, &listed->source));
    }
    return DAVIT_OK;
}

davit_status check_settings(struct survey *survey, const struct load_list *load_list,
                            const struct experience *experience, unsigned roles, bool is_blind) {
    struct review review = {.survey = survey,
                            .base = survey->report.base,
                            .registry = &load_list->features->runtime->registry,
                            .experience = experience,
                            .is_blind = is_blind};
    davit_status status = DAVIT_OK;
    VEC_EACH(item, &load_list->items) {
        survey->report.feature = module_name(item->module);
        if (!status) status = review_feature(&review, item->module);
    }
    survey->report.feature = NULL;
    if (!status && experience) status = review_experience(&review, roles);
    map_free(review.base, &review.names);
    return status;
}
