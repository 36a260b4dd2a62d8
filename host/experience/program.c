#include "experience/program.h"

#include "base/names.h"
#include "scope/dispatch.h"

davit_status program_create(struct world *world) {
    world->program = mem_alloc(world->base, sizeof *world->program);
    return world->program ? DAVIT_OK : DAVIT_NO_MEMORY;
}

void lineup_free(struct base *base, struct lineup *lineup) {
    VEC_FREE(base, &lineup->features);
    VEC_FREE(base, &lineup->actions);
}

void program_free(struct world *world) {
    struct program *program = world->program;
    if (!program) return;
    if (program->experience) experience_free(world->base, program->experience);
    lineup_free(world->base, &program->lineup);
    mem_free(world->base, program);
}

void program_sweep(struct world *world) {
    struct lineup *lineup = &world->program->lineup;
    if (world->ending) lineup_free(world->base, lineup);
    VEC_EACH(feature, &lineup->features) roster_keep(roster_find(world, *feature));
    VEC_EACH(unit, &lineup->actions) roster_keep(presence_in(*unit, world));
    roster_sweep(world);
}

struct listener {
    struct entry entry;
    int32_t priority;
    uint64_t heard; /* the load that it last heard of */
    davit_callback loaded;
    void *user;
};

static const struct entry_kind listener_kind = {.name = "experience listener"};

static void tell(struct world *world, struct listener *listener) {
    const struct program *program = world->program;
    if (!program->experience || listener->heard == program->loads ||
        (listener->entry.flags & ENTRY_HELD))
        return;
    listener->heard = program->loads;
    listener->entry.flags |= ENTRY_USED;
    dispatch_enter(world->ledger, "experience listener", (davit_name){0});
    listener->loaded(scope_handle(world->ledger, listener->entry.scope), listener->user);
    dispatch_leave(world->ledger);
}

davit_status program_listen(struct scope *scope, int32_t priority, davit_callback loaded,
                            void *user, davit_entry *handle) {
    struct world *world = scope->origin->world;
    struct link *listeners = &world->program->listeners;
    struct listener *listener;
    TRY(dispatch_check(world->ledger));
    TRY(ENTRY_ADD(world->ledger, scope, &listener_kind, &listener));
    listener->priority = priority;
    listener->loaded = loaded;
    listener->user = user;
    struct listener *lower = NULL;
    LIST_EACH(struct listener, other, listeners, entry.tie) {
        if (!lower && other->priority < priority) lower = other;
    }
    if (lower)
        list_insert_before(&lower->entry.tie, &listener->entry.tie);
    else
        list_append(listeners, &listener->entry.tie);
    entry_give(&listener->entry, handle);
    if (!world->program->is_changing) tell(world, listener);
    return DAVIT_OK;
}

void program_announce(struct world *world) {
    WALK_EACH(world->ledger, struct listener, listener, &world->program->listeners)
        tell(world, listener);
}

davit_experience_info program_describe(const struct world *world) {
    const struct program *program = world->program;
    const struct experience *experience = program->experience;
    davit_experience_info info = {.size = sizeof info,
                                  .state = program->state,
                                  .default_pawn = program->lineup.default_pawn,
                                  .progress = program->progress,
                                  .error = program->failure.status ? program->failure.text : NULL};
    if (!experience) return info;
    info.name = name_text(world->base, experience->name);
    info.description = experience->description;
    info.path = experience->path;
    return info;
}

davit_status program_refuse_release(const struct world *world, const char *feature) {
    struct base *base = world->base;
    const struct program *program = world->program;
    davit_name name = name_lookup(base, feature);
    error_set(base, "the feature '%s' was not activated from here; it is held by", feature);
    bool is_listed = false;
    VEC_EACH(listed, &program->lineup.features) is_listed = is_listed || listed->key == name.key;
    if (is_listed)
        error_set(base, "%s the experience '%s'", base->error,
                  name_text(base, program->experience->name));
    if (roster_name_holders(world, name, is_listed)) return DAVIT_BUSY;

    struct nearest nearest = {.wanted = feature};
    LIST_EACH(const struct presence, presence, &world->roster->present, in_roster) {
        if (presence->unit->manifest)
            nearest_offer(&nearest, name_text(base, presence->unit->owner.name));
    }
    return fail(base, DAVIT_ABSENT, "the feature '%s' is not active%s", feature,
                nearest_hint(&nearest));
}

const char *program_plugins(const struct world *world) {
    return world && world->program->experience ? world->program->experience->plugins : NULL;
}
