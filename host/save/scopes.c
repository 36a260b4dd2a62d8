#include "save/scopes.h"

#include "base/names.h"
#include "feature/module_instance.h"
#include "replication/joining.h"
#include "save/edits.h"
#include "save/worklist.h"
#include "scope/holdings.h"
#include "snapshot/level.h"
#include "world/actor/scopes.h"

uint32_t saved_scope_of(const struct restoration *restoration, const struct scope *scope) {
    return map_get_number(&restoration->scope_numbers, scope->entry.id) - 1;
}

static davit_status bind(struct restoration *restoration, uint32_t number,
                         const struct scope *scope) {
    TRY(map_put_number(restoration->base, &restoration->scope_numbers, scope->entry.id,
                       number + 1));
    item_made(restoration, scope_item(restoration, number), scope->entry.id);
    return DAVIT_OK;
}

/* With `renamed`, only those that are about a class or a type with another name now. */
static davit_status index_steps(struct restoration *restoration, bool renamed) {
    for (uint32_t number = 1; number < restoration->save.scopes.count; number++) {
        const struct saved_scope *saved = &restoration->save.scopes.items[number];
        struct scope_step step = saved->step;
        if (renamed)
            step.about = restoration_name_now(
                restoration, step.sort == SCOPE_COMPONENT ? SYMBOL_TYPE : SYMBOL_CLASS, step.about);
        if (!renamed || step.about.key != saved->step.about.key)
            TRY(map_put_number(restoration->base, &restoration->scopes_by_step,
                               scope_step_hash(&step, saved->parent), number));
    }
    return DAVIT_OK;
}

/* Gives a step the numbers of its actors. False if one is not in the save. */
static bool number_actors(const struct restoration *restoration, struct scope_step *step) {
    for (size_t i = 0; i < COUNT_OF(step->actors) && step->actors[i].id; i++) {
        step->actors[i].id = saved_actor_of_handle(restoration, step->actors[i]);
        if (!step->actors[i].id) return false;
    }
    return true;
}

static davit_status note_feature(struct restoration *restoration, const struct scope *scope,
                                 uint32_t number) {
    const struct module *module = module_of(scope->origin->holder);
    const struct saved_entry *saved =
        number ? restoration_entry(restoration, SAVED_FEATURE, number) : NULL;
    if (!saved || saved->feature.condition == FEATURE_WAS_PARKED ||
        strcmp(saved_text(&restoration->save, saved->value), module->manifest->version) != 0)
        restoration->has_changed = true;
    if (!module->contributor.renames) return DAVIT_OK;
    TRY(restoration_follow_renames(restoration));
    edits_forget(restoration);
    return index_steps(restoration, true);
}

/* In a reload, the arriving version is the one to be matched. */
static bool is_leaving(const struct scope *scope) {
    return scope->origin->holder->reload_phase == RELOAD_LEAVING;
}

/* `is_old` if it was there before the restoration began, and so has yet to be counted. */
static davit_status match(struct restoration *restoration, const struct scope *scope, bool is_old) {
    uint32_t parent = saved_scope_of(restoration, scope->entry.scope);
    if (parent == no_scope || (!is_old && saved_scope_of(restoration, scope) != no_scope))
        return DAVIT_OK;
    struct scope_step step = scope_step_of(scope);
    if (!step.sort || !number_actors(restoration, &step)) return DAVIT_OK;
    TRY(scope_step_count(restoration->base, &restoration->step_counts, scope->entry.scope, &step));
    uint32_t number = map_get_number(&restoration->scopes_by_step, scope_step_hash(&step, parent));
    if (step.sort == SCOPE_FEATURE) TRY(note_feature(restoration, scope, number));
    if ((step.sort == SCOPE_LISTED || step.sort == SCOPE_ACTION) && !number) {
        restoration->has_changed = true;
        TRY(edits_find(restoration, scope, &step, parent, &number));
    }
    bool is_free = number && !restored_scope(restoration, number) &&
                   saved_scope_of(restoration, scope) == no_scope;
    return is_free ? bind(restoration, number, scope) : DAVIT_OK;
}

void scopes_catch_up(struct restoration *restoration) {
    VEC_EACH(id, &restoration->opened.ids) {
        const struct scope *scope = entry_as_scope(entry_find(restoration->world->ledger, *id));
        if (scope) restoration_check(restoration, match(restoration, scope, false));
    }
    restoration->opened.ids.count = 0;
}

davit_status scopes_begin(struct restoration *restoration) {
    struct world *world = restoration->world;
    restoration->opened.next = world->ledger->scope_logs;
    world->ledger->scope_logs = &restoration->opened;
    TRY(index_steps(restoration, false));
    TRY(bind(restoration, 0, world->origin.home));
    /* One that the host has made may not be where its ordinal says, so it is not looked for again.
     */
    for (uint32_t number = 1; number < restoration->save.scopes.count; number++) {
        const struct scope *scope = restored_scope(restoration, number);
        restoration->made[scope_item(restoration, number)] = 0;
        if (scope && !is_leaving(scope)) TRY(bind(restoration, number, scope));
    }
    ENTRIES_EACH(entry, world->origin.home) {
        const struct scope *scope = entry_as_scope(entry);
        if (scope && !is_leaving(scope)) TRY(match(restoration, scope, true));
    }
    return DAVIT_OK;
}

void scopes_end(struct restoration *restoration) {
    struct scope_log **link = &restoration->world->ledger->scope_logs;
    while (*link && *link != &restoration->opened) link = &(*link)->next;
    if (*link) *link = restoration->opened.next;
    VEC_FREE(restoration->base, &restoration->opened.ids);
    map_free(restoration->base, &restoration->scopes_by_step);
    map_free(restoration->base, &restoration->scope_numbers);
    map_free(restoration->base, &restoration->step_counts);
    edits_forget(restoration);
}

/* A scope about an actor is also that of the code which asked for it: the holder's, or that of one
 * of its actions. */
static struct origin *origin_with_code(const struct scope *home, davit_name code) {
    if (home->origin->code->name.key == code.key || home->entry.kind != &instance_kind)
        return home->origin;
    struct module_instance *instance = CONTAINER_OF(home->origin, struct module_instance, origin);
    for (uint32_t i = 0; i < instance->started; i++) {
        if (instance->activations[i].origin.code->name.key == code.key)
            return &instance->activations[i].origin;
    }
    return home->origin;
}

static davit_status make_component_scope(const struct restoration *restoration, davit_name type,
                                         struct row row, struct scope **made) {
    davit_name now = restoration_name_now(restoration, SYMBOL_TYPE, type);
    VEC_EACH(column, &row.page->table->columns) {
        if ((*column)->type->definition.qualified.key == now.key && column_bytes(*column, row))
            return component_scope(*column, row, made);
    }
    return DAVIT_OK;
}

static davit_status make(const struct restoration *restoration, const struct saved_scope *saved,
                         struct scope **made) {
    struct scope *parent = restored_scope(restoration, saved->parent);
    const struct scope_step *step = &saved->step;
    struct row first = restored_row(restoration, (uint32_t)step->actors[0].id);
    struct row second = restored_row(restoration, (uint32_t)step->actors[1].id);
    switch (step->sort) {
    case SCOPE_ACTOR:
        return first.page ? actor_scope(origin_with_code(parent, step->label), first, made)
                          : DAVIT_OK;
    case SCOPE_COMPONENT:
        return first.page ? make_component_scope(restoration, step->about, first, made) : DAVIT_OK;
    case SCOPE_LINK:
        return first.page && second.page ? link_open(parent, first, second, made) : DAVIT_OK;
    case SCOPE_LEVEL: return level_open_empty(parent, step->label, step->likeness, made);
    case SCOPE_CLIENT: return joining_open_vacant(parent, made);
    case SCOPE_TAGS: return scope_open(restoration->world->ledger, parent, &tags_kind, made);
    default:
        TRY(scope_open(restoration->world->ledger, parent, &child_scope_kind, made));
        (*made)->label = step->label;
        return DAVIT_OK;
    }
}

davit_status scopes_make(struct restoration *restoration, uint32_t number) {
    const struct saved_scope *saved = &restoration->save.scopes.items[number];
    struct scope *made = NULL;
    TRY(make(restoration, saved, &made));
    restoration->has_missed = restoration->has_missed || !made;
    if (!made) return DAVIT_OK;
    made->entry.flags |= saved->flags & ENTRY_STARTED;
    restoration->flags[scope_item(restoration, number)] |= ITEM_HOST_MADE;
    return bind(restoration, number, made);
}

/* The scope at that step, if the host has made it and no plugin has had it yet. */
static struct scope *take_host_made(struct restoration *restoration, const struct scope_step *step,
                                    uint32_t parent) {
    uint32_t number = map_get_number(&restoration->scopes_by_step, scope_step_hash(step, parent));
    uint8_t *flags = &restoration->flags[scope_item(restoration, number)];
    if (!(*flags & ITEM_HOST_MADE)) return NULL;
    *flags &= (uint8_t)~ITEM_HOST_MADE;
    return restored_scope(restoration, number);
}

/* Start code may have opened and closed a scope that play then opened again, so once all is in
 * place, the turns that it has used are gone through too. */
struct scope *scopes_hand_back(struct restorer *restorer, const struct scope *parent,
                               const char *label, davit_actor first, davit_actor second) {
    struct restoration *restoration = restoration_of(restorer);
    struct scope_step step = {.sort = first.id ? SCOPE_LINK : SCOPE_CHILD,
                              .label = name_lookup(restoration->base, label),
                              .actors = {first, second}};
    scopes_catch_up(restoration);
    uint32_t parent_number = saved_scope_of(restoration, parent);
    if ((label && *label && !step.label.key) || parent_number == no_scope ||
        !number_actors(restoration, &step))
        return NULL;
    uint64_t count_key = scope_step_hash(&step, parent->entry.id);
    uint64_t passed_key = count_key ^ 2;
    struct map *counts = &restoration->step_counts;
    uint32_t count = map_get_number(counts, count_key);
    struct scope *scope = NULL;
    step.ordinal = restoration->is_in_place ? map_get_number(counts, passed_key) : count;
    for (; !scope && step.ordinal <= count; step.ordinal++)
        scope = take_host_made(restoration, &step, parent_number);
    if (restoration->is_in_place)
        restoration_check(restoration,
                          map_put_number(restoration->base, counts, passed_key, step.ordinal));
    if (scope && step.ordinal > count)
        restoration_check(restoration,
                          map_put_number(restoration->base, counts, count_key, step.ordinal));
    return scope;
}

/* Start code does the same on each run, unless the features have changed or it reads a file, as
 * levels and the host's own actions do. Even then, where something has ended it may be that one. */
bool is_new_in(const struct restoration *restoration, const struct scope *scope, uint32_t lost) {
    bool may_differ = restoration->has_changed ||
                      (scope->origin->code->is_game && !scope->origin->holder->is_game);
    bool could_have_closed = true; /* so that what it lost shows in the scope above */
    for (; scope->origin->world; scope = scope->entry.scope) {
        const struct entry_kind *kind = scope->entry.kind;
        uint32_t number = saved_scope_of(restoration, scope);
        may_differ = may_differ || kind == &level_kind || kind == &tags_kind;
        if (number != no_scope) {
            uint8_t flags = restoration->flags[scope_item(restoration, number)];
            bool has_lost = (restoration->save.scopes.items[number].flags & lost) ||
                            (lost == ENTRY_LOST_ACTOR && (flags & ITEM_OUT_OF_STEP));
            return (flags & ITEM_SETTLED) ||
                   (lost && may_differ && !(has_lost && could_have_closed));
        }
        if (kind == &instance_kind ||
            (scope->actor.id && !saved_actor_of_handle(restoration, scope->actor)))
            return true;
        could_have_closed = could_have_closed && (kind == &child_scope_kind || kind == &link_kind ||
                                                  kind == &level_kind || kind == &tags_kind);
    }
    return !restoration->is_load;
}

void scopes_restore_losses(const struct restoration *restoration) {
    for (uint32_t number = 0; number < restoration->save.scopes.count; number++) {
        struct scope *scope = restored_scope(restoration, number);
        if (scope && !scope_is_settled(restoration, number))
            scope->entry.flags |= restoration->save.scopes.items[number].flags & ENTRY_LOST;
    }
}
