#include "experience/running.h"

#include "base/names.h"
#include "scope/start.h"

davit_status running_create(struct world *world) {
    world->running = mem_alloc(world->base, sizeof *world->running);
    return world->running ? DAVIT_OK : DAVIT_NO_MEMORY;
}

void contents_free(struct base *base, struct experience_contents *contents) {
    VEC_FREE(base, &contents->features);
    VEC_FREE(base, &contents->actions);
    map_free(base, &contents->awaited);
}

void running_free(struct world *world) {
    struct running_experience *running = world->running;
    if (!running) return;
    if (running->experience) experience_free(world->base, running->experience);
    contents_free(world->base, &running->contents);
    mem_free(world->base, running);
}

bool running_lists(const struct world *world, davit_name feature) {
    VEC_EACH(listed, &world->running->contents.features) {
        if (listed->key == feature.key) return true;
    }
    return false;
}

void running_relist(struct world *world, const struct experience_contents *before) {
    const struct experience_contents *contents = &world->running->contents;
    VEC_EACH(feature, &before->features) active_set_unlist(active_set_find(world, *feature));
    VEC_EACH(module, &before->actions) active_set_unlist(instance_in(*module, world));
    UNSURE_INSTANCES_EACH(instance, world) {
        if (module_is_leaving(instance->module)) active_set_unlist(instance);
    }
    VEC_EACH(feature, &contents->features) {
        struct module_instance *instance = active_set_find(world, *feature);
        if (instance) instance->is_listed = true; /* or else it is suspended */
    }
    VEC_EACH(module, &contents->actions) instance_in(*module, world)->is_listed = true;
}

void running_sweep(struct world *world) {
    if (world->ending) {
        contents_free(world->base, &world->running->contents);
        INSTANCES_EACH(instance, world) {
            active_set_unlist(instance);
        }
    }
    active_set_sweep(world);
    struct experience_contents *contents = &world->running->contents;
    bool may_lose_actions =
        contents->awaited.count || !list_is_empty(&world->active_set->features->quarantined);
    if (!may_lose_actions || list_is_empty(&world->active_set->leaving)) return;
    uint32_t left = 0;
    VEC_EACH(action, &contents->actions) {
        if (!instance_in(*action, world)->is_dismissed) contents->actions.items[left++] = *action;
    }
    contents->actions.count = left;
}

struct listener {
    struct entry entry;
    uint64_t heard; /* the load that it last heard of */
    davit_callback loaded;
    void *user;
    int32_t priority;
};

static davit_status copy_listener(const struct entry *entry, struct scope *to, davit_entry *copy) {
    const struct listener *old = (const struct listener *)entry;
    return running_listen(to, old->priority, old->loaded, old->user, copy);
}

static const struct entry_kind listener_kind = {.name = "experience listener",
                                                .copy = copy_listener};

static void tell(struct world *world, struct listener *listener) {
    const struct running_experience *running = world->running;
    if (!running->experience || listener->heard == running->loads ||
        (listener->entry.flags & ENTRY_HELD))
        return;
    listener->heard = running->loads;
    listener->entry.flags |= ENTRY_USED;
    dispatch_enter(world->ledger, "experience listener", (davit_name){0});
    /* A game often sets itself up there just once, so what it acquires is kept over a load. */
    struct start outer = world->ledger->start;
    if (!listener->entry.scope->origin->holder->is_game) start_begin(world->ledger, ON_LOADED);
    WITNESS_RUN(world->base, listener->loaded);
    listener->loaded(scope_handle(world->ledger, listener->entry.scope), listener->user);
    start_end(world->ledger, outer);
    dispatch_leave(world->ledger);
}

davit_status running_listen(struct scope *scope, int32_t priority, davit_callback loaded,
                            void *user, davit_entry *handle) {
    struct world *world = scope->origin->world;
    struct listener *listener;
    TRY(dispatch_check(world->ledger));
    TRY(ENTRY_ADD(world->ledger, scope, &listener_kind, &listener));
    listener->loaded = loaded;
    listener->user = user;
    listener->priority = priority;
    list_append(&world->running->listeners[DAVIT_PRIORITY_HIGH - priority],
                &listener->entry.in_subject);
    entry_give(&listener->entry, handle);
    if (world->running->is_changing)
        world->running->has_news = true;
    else
        tell(world, listener);
    return DAVIT_OK;
}

void running_announce(struct world *world) {
    struct running_experience *running = world->running;
    if (!running->has_news) return;
    running->has_news = false;
    for (size_t i = 0; i < COUNT_OF(running->listeners); i++) {
        WALK_EACH(world->ledger, struct listener, listener, &running->listeners[i])
            tell(world, listener);
    }
}

davit_experience_info running_describe(const struct world *world) {
    const struct running_experience *running = world->running;
    const struct experience *experience = running->experience;
    davit_experience_info info = {.size = sizeof info,
                                  .state = running->state,
                                  .default_pawn = running->contents.default_pawn,
                                  .progress = running->progress,
                                  .error = running->failure.status ? running->failure.text : NULL};
    if (!experience) return info;
    info.name = name_text(world->base, experience->name);
    info.description = experience->description;
    info.path = experience->path;
    return info;
}

davit_status running_refuse_release(const struct world *world, const char *feature) {
    struct base *base = world->base;
    const struct running_experience *running = world->running;
    davit_name name = name_lookup(base, feature);
    error_set(base, "the feature '%s' was not activated from here; it is held by", feature);
    bool is_listed = running_lists(world, name);
    if (is_listed)
        error_set(base, "%s the experience '%s'", base->error,
                  name_text(base, running->experience->name));
    if (active_set_name_holders(world, name, is_listed)) return DAVIT_BUSY;

    struct nearest nearest = {.wanted = feature};
    INSTANCES_EACH(instance, world) {
        if (instance->module->manifest) nearest_offer(&nearest, module_name(instance->module));
    }
    return fail(base, DAVIT_ABSENT, "the feature '%s' is not active%s", feature,
                nearest_hint(&nearest));
}

struct nearby running_nearby(const struct world *world) {
    return experience_nearby(world ? world->running->experience : NULL);
}
