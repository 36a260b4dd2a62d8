#include "save/edits.h"

#include "experience/host.h"

struct edits {
    struct map by_kind; /* the first saved action of a parent, type and class that is still free */
    struct map listed;  /* the steps of the actions that there are now; and of their parents */
    uint32_t next[];    /* by saved scope: the next of its kind */
};

static uint64_t key_of_kind(struct scope_step step, uint32_t parent) {
    step.likeness = step.ordinal = 0;
    return scope_step_hash(&step, parent);
}

static uint64_t key_of_listed(enum scope_sort sort, uint32_t likeness, uint32_t parent) {
    return scope_step_hash(&(struct scope_step){.sort = sort, .likeness = likeness}, parent);
}

static davit_status index_saved(struct restoration *restoration) {
    const struct save *save = &restoration->save;
    struct edits *edits = restoration->edits =
        mem_alloc(restoration->base, sizeof *edits + save->scopes.count * sizeof *edits->next);
    if (!edits) return DAVIT_NO_MEMORY;
    for (uint32_t number = save->scopes.count; --number > 0;) {
        struct saved_scope saved = save->scopes.items[number];
        if (saved.step.sort != SCOPE_LISTED && saved.step.sort != SCOPE_ACTION) continue;
        saved.step.about = restoration_name_now(restoration, SYMBOL_CLASS, saved.step.about);
        uint64_t key = key_of_kind(saved.step, saved.parent);
        edits->next[number] = map_get_number(&edits->by_kind, key);
        TRY(map_put_number(restoration->base, &edits->by_kind, key, number));
    }
    return DAVIT_OK;
}

static davit_status note_listed(const struct restoration *restoration, enum scope_sort sort,
                                const struct binding *binding, uint32_t parent) {
    uint32_t likeness = scope_step_of_action(restoration->base, sort, binding).likeness;
    return map_put_number(restoration->base, &restoration->edits->listed,
                          key_of_listed(sort, likeness, parent), 1);
}

/* Those of the experience that is coming, if one is. */
static const struct experience_contents *contents_of(const struct world *world) {
    const struct change *change = host_of_world(world)->queue.current;
    bool is_coming = change && change->world == world && change->kind == CHANGE_SWITCH &&
                     change->phase == PHASE_ACTIVATE;
    return is_coming ? &change->jobs.items[0].contents : &world->running->contents;
}

/* Most have yet to start, and have no scope. */
static davit_status list_siblings(const struct restoration *restoration, const struct scope *scope,
                                  enum scope_sort sort, uint32_t parent) {
    uint64_t key = key_of_listed(SCOPE_UNNAMED, 0, parent);
    if (map_get(&restoration->edits->listed, key)) return DAVIT_OK;
    if (sort == SCOPE_LISTED) {
        const struct experience_contents *contents = contents_of(restoration->world);
        VEC_EACH(module, &contents->actions)
            TRY(note_listed(restoration, sort, &(*module)->actions[0].binding, parent));
    } else {
        const struct module_instance *instance =
            instance_in(module_of(scope->origin->holder), restoration->world);
        for (uint32_t i = 0; i < instance->count; i++)
            TRY(note_listed(restoration, sort, &instance->activations[i].action->binding, parent));
    }
    return map_put_number(restoration->base, &restoration->edits->listed, key, 1);
}

static bool has_path(const struct scope *scope, enum scope_sort sort) {
    const struct origin *origin = scope->origin;
    const struct action *action =
        sort == SCOPE_LISTED ? CONTAINER_OF(origin, struct module_instance, origin)->module->actions
                             : CONTAINER_OF(origin, struct activation, origin)->action;
    return davit_values_text(action->binding.params, "path", NULL);
}

davit_status edits_find(struct restoration *restoration, const struct scope *scope,
                        const struct scope_step *step, uint32_t parent, uint32_t *number) {
    if (has_path(scope, step->sort)) return DAVIT_OK; /* another file is another thing */
    if (!restoration->edits) TRY(index_saved(restoration));
    TRY(list_siblings(restoration, scope, step->sort, parent));
    struct edits *edits = restoration->edits;
    uint64_t key = key_of_kind(*step, parent);
    for (*number = map_get_number(&edits->by_kind, key); *number; *number = edits->next[*number]) {
        uint32_t likeness = restoration->save.scopes.items[*number].step.likeness;
        if (!restored_scope(restoration, *number) && !scope_is_settled(restoration, *number) &&
            !map_get(&edits->listed, key_of_listed(step->sort, likeness, parent)))
            break;
    }
    return map_put_number(restoration->base, &edits->by_kind, key, *number);
}

void edits_forget(struct restoration *restoration) {
    if (!restoration->edits) return;
    map_free(restoration->base, &restoration->edits->by_kind);
    map_free(restoration->base, &restoration->edits->listed);
    mem_free(restoration->base, restoration->edits);
    restoration->edits = NULL;
}
