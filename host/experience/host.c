#include "experience/host.h"

#include "base/names.h"
#include "experience/collect.h"
#include "experience/quarantine.h"
#include "extension/init_state.h"
#include "extension/manager.h"
#include "world/setting.h"
#include "world/tick/tick.h"

enum { DEFAULT_MAX_ACTORS = 16000000 };

static void host_free(davit_host *host) {
    if (host->features.runtime) features_free(&host->features);
    runtime_free(&host->runtime);
    mem_collect(&host->base);
    store_free_unkept(&host->base);
    names_free(&host->base);
    struct base base = {.heap.allocate = host->base.heap.allocate, .user = host->base.user};
    mem_free_shared(&base, host, sizeof *host);
}

static void explain_inactive(struct registry *registry, const char *feature) {
    quarantine_remark(&CONTAINER_OF(registry, davit_host, runtime.registry)->features, feature);
}

davit_status host_create(const davit_host_desc *desc, const davit_table *table, davit_host **host) {
    struct base base;
    base_init(&base, desc);
    davit_host *made = mem_alloc_shared(&base, sizeof *made);
    *host = NULL;
    if (!made) {
        base_log(&base, DAVIT_LOG_ERROR, DAVIT_NO_MEMORY, NULL,
                 "cannot create a host: out of memory");
        return DAVIT_NO_MEMORY;
    }
    *made = (davit_host){.base = base, .seed = desc->seed, .restore_object = desc->restore_object};
    davit_status status = runtime_init(&made->runtime, &made->base, table, &manager_hooks,
                                       desc->max_actors ? desc->max_actors : DEFAULT_MAX_ACTORS);
    if (!status) status = features_init(&made->features, &made->runtime, desc);
    if (!status) status = queue_init(&made->queue, &made->features, desc);
    if (!status) {
        made->runtime.registry.explain = explain_inactive;
        *host = made;
        return DAVIT_OK;
    }
    base_log(&made->base, DAVIT_LOG_ERROR, status, NULL, "cannot create a host: %s",
             made->base.error);
    host_free(made);
    return status;
}

void host_collect(davit_host *host, uint64_t also) {
    if (!host->runtime.ledger.depth && !host->is_working && !host->queue.current)
        runtime_collect(&host->runtime, also);
}

void host_update(davit_host *host) {
    host->is_working = true;
    queue_run(&host->queue, true);
    host->is_working = false;
}

void host_tick_worlds(davit_host *host, double dt) {
    bool was_working = host->is_working;
    host->is_working = true;
    WORLDS_EACH(world, &host->runtime) {
        (void)world_frame_begin(world, dt);
        world_frame_end(world);
    }
    host->is_working = was_working;
}

static davit_status run_to_end(davit_host *host, davit_status (*frame)(void *user), void *user) {
    for (;;) {
        host->is_working = true;
        enum change_step step = queue_run(&host->queue, false);
        host->is_working = false;
        if (step == STEP_DONE) return fault_raise(&host->queue.first_failure, &host->base);
        if (step == STEP_PAUSED) system_sleep(PAUSE_NAP);
        TRY(frame(user));
    }
}

/* A game's frame may settle too, as by destroying a world. Whoever waits outside it must still
 * learn of the first failure. */
davit_status host_settle_with(davit_host *host, davit_status (*frame)(void *user), void *user) {
    const struct fault earlier = host->queue.first_failure;
    host->queue.first_failure.status = DAVIT_OK;
    davit_status status = run_to_end(host, frame, user);
    if (earlier.status) host->queue.first_failure = earlier;
    return status;
}

struct plain_frame {
    davit_host *host;
    double dt;
};

static davit_status run_plain_frame(void *user) {
    const struct plain_frame *frame = user;
    host_tick_worlds(frame->host, frame->dt);
    return DAVIT_OK;
}

davit_status host_settle(davit_host *host, double dt) {
    return host_settle_with(host, run_plain_frame, &(struct plain_frame){host, dt});
}

void host_free_world(struct world *world) {
    world_close(world);
    init_states_free(world);
    running_free(world);
    active_set_free(world);
    manager_free(world);
    world_free(world);
}

static davit_status furnish_world(davit_host *host, struct world *world) {
    bool is_made = !manager_create(world) && !active_set_create(world, &host->features) &&
                   !running_create(world);
    davit_status status = is_made ? ticks_place_types(&world->origin) : DAVIT_NO_MEMORY;
    if (!status) status = settings_declare(&world->origin);
    if (status) host_free_world(world);
    return status;
}

davit_status host_add_world(davit_host *host, davit_world_desc desc, struct world **world) {
    if (!desc.seed) desc.seed = host->seed;
    TRY(world_create(&host->runtime, &desc, world));
    return furnish_world(host, *world);
}

davit_status host_add_replacement(davit_host *host, struct world *old) {
    struct world *world;
    TRY(world_create_replacement(old, &world));
    return furnish_world(host, world);
}

void host_empty_world(davit_host *host, struct world *world) {
    queue_cancel(&host->queue, world);
    world_end(world);
    (void)queue_make_first(&host->queue, world, CHANGE_SWEEP, NULL);
}

void host_remove_world(davit_host *host, struct world *world) {
    if (world->locks) {
        world->locks = 1;
        world_unlock(world);
    }
    queue_cancel(&host->queue, world);
    (void)host_settle(host, pause_dt);
    world_end(world);
    active_set_ask_sweep(world->active_set);
    (void)host_settle(host, pause_dt);
    host_free_world(world);
}

void host_destroy(davit_host *host) {
    WORLDS_EACH(world, &host->runtime) {
        world->in_frame = false;
        while (world->locks) world_unlock(world);
    }
    for (;;) {
        queue_cancel(&host->queue, NULL);
        struct world *newest = LIST_LAST(struct world, &host->runtime.worlds, in_runtime);
        if (!newest) break;
        host_remove_world(host, newest);
    }
    (void)host_settle(host, pause_dt);
    scope_empty(&host->runtime.ledger, host->runtime.ledger.root);
    queue_cancel(&host->queue, NULL);
    host_free(host);
}
