#include "experience/joint.h"

#include "base/names.h"
#include "feature/action_pool.h"

#include <stdlib.h>
#include <string.h>

/* "weather with radio, clock". One that would be too long for a name is cut after a partner. */
static davit_status make_title(const struct pairing *pairing, davit_name *title) {
    struct base *base = pairing->owner->world->base;
    char text[NAME_LIMIT + 1];
    size_t length = (size_t)snprintf(text, sizeof text, "%s", module_name(pairing->owner->module));
    for (uint32_t i = 0; i < pairing->partners->count; i++) {
        const char *word = i ? ", " : " with ";
        const char *name = name_text(base, pairing->partners->names[i]);
        if (length + strlen(word) + strlen(name) > NAME_LIMIT) break;
        length += (size_t)snprintf(text + length, sizeof text - length, "%s%s", word, name);
    }
    return name_intern(base, text, title);
}

static davit_status create_for_action(const struct pairing *pairing, struct contributor *parties,
                                      struct module **module) {
    struct module *owner = pairing->owner->module;
    struct report report = {.base = owner->features->base};
    struct viewer viewer = {.code = &owner->contributor, .holder = parties};
    struct binding binding = {0};
    if (action_bind(&report, &owner->features->runtime->registry, &viewer, pairing->action->source,
                    &binding))
        return fault_raise(&report.first, report.base);
    TRY(module_create_action(owner->features, &binding, pairing->action->source, parties->name,
                             NULL, parties->reload_phase, module));
    (*module)->actions[0].origin.listed = pairing->listed;
    return DAVIT_OK;
}

static davit_status create(struct pairing *pairing, struct contributor *parties,
                           struct load_list *load_list, struct openings *openings) {
    struct world *world = pairing->owner->world;
    struct module *module = NULL;
    TRY(pairing->action ? create_for_action(pairing, parties, &module)
                        : module_create_call(load_list->features, parties->name, pairing->opener,
                                             parties->reload_phase, &module));
    TRY(load_list_push(load_list, module, role_mask(world->role)));
    TRY(module_add_parties(module, parties));
    TRY(make_title(pairing, &module->title));
    module->owner = pairing->owner->module;
    module->origin.listed = pairing->listed;
    return VEC_PUSH(world->base, openings, (struct opening){pairing, module});
}

static davit_status consider(struct outlook *outlook, struct pairing *pairing,
                             struct contributor *parties, struct load_list *load_list,
                             struct openings *openings) {
    enum attendance attendance = ONE_LEAVES;
    TRY(VEC_PUSH(outlook->world->base, &parties->links.required,
                 &pairing->owner->module->contributor));
    davit_status status =
        outlook_keeps(outlook, pairing->owner)
            ? outlook_find_partners(outlook, pairing->partners, parties, &attendance)
            : DAVIT_OK;
    if (status) return module_blame(pairing->owner->module, NULL, status);
    const struct module_instance *joint = pairing_joint(pairing);
    pairing->is_doubted = attendance == ONE_LEAVES;
    bool is_open =
        joint && !module_is_leaving(joint->module) && module_has_parties(joint->module, parties);
    return attendance != ALL_THERE || is_open ? DAVIT_OK
                                              : create(pairing, parties, load_list, openings);
}

static int compare_openings(const void *first, const void *second) {
    const struct opening *a = first, *b = second;
    int order = name_compare(a->module->features->base, a->module->contributor.name,
                             b->module->contributor.name);
    /* A call comes first, as on_activate does. */
    int64_t early = a->pairing->action ? a->pairing->action->phase : INT64_MIN;
    int64_t late = b->pairing->action ? b->pairing->action->phase : INT64_MIN;
    if (!order) order = (early > late) - (early < late);
    return order ? order : a->pairing->listed < b->pairing->listed ? -1 : 1;
}

/* In a reload: gives each action its old version, if that is unchanged, or else is of its type. */
static davit_status find_predecessors(struct world *world, const struct openings *openings,
                                      bool unchanged) {
    struct action_pool pool = {.base = world->base, .by_params = unchanged};
    davit_status status = DAVIT_OK;
    active_set_first_unsure(world);
    LIST_EACH_BACK(struct module_instance, old, &world->active_set->unsure, in_unsure) {
        if (!old->module->owner || !old->count || status) continue;
        if (unchanged) old->activations[0].has_successor = false;
        if (!old->activations[0].has_successor)
            status = action_pool_add(&pool, &old->module->actions[0].binding,
                                     name_text(world->base, old->module->title), old);
    }
    for (uint32_t i = 0; !status && i < openings->count; i++) {
        struct module *module = openings->items[i].module;
        struct module_instance *old = module->action_count && !module->predecessor
                                          ? action_pool_take(&pool, &module->actions[0].binding,
                                                             name_text(world->base, module->title))
                                          : NULL;
        if (!old) continue;
        old->activations[0].has_successor = true;
        module->predecessor = old->module;
    }
    action_pool_free(&pool);
    return status;
}

davit_status joints_prepare(struct outlook *outlook, struct load_list *load_list,
                            struct openings *openings) {
    struct world *world = outlook->world;
    outlook_forget(outlook);
    LIST_EACH(struct pairing, pairing, &world->active_set->due, entry.in_subject) {
        struct contributor parties = {.name = pairing->owner->module->contributor.name,
                                      .reload_phase = load_list->reload_phase};
        davit_status status = consider(outlook, pairing, &parties, load_list, openings);
        contributor_free(world->base, &parties);
        TRY(status);
    }
    if (!openings->count) return DAVIT_OK;
    qsort(openings->items, openings->count, sizeof *openings->items, compare_openings);
    if (load_list->reload_phase == RELOAD_ARRIVING) {
        TRY(find_predecessors(world, openings, true));
        TRY(find_predecessors(world, openings, false));
    }
    struct report report = {.base = world->base};
    VEC_EACH(at, openings) {
        if (module_register(at->module, &report, role_mask(world->role)))
            return fault_raise(&report.first, world->base);
    }
    VEC_EACH(at, openings) TRY(module_load(at->module, role_mask(world->role)));
    return DAVIT_OK;
}
