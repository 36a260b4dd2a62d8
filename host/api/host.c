/* The embedding API: hosts, worlds and frames. */
#include "api/host.h"

#include "base/names.h"
#include "extension/init_state.h"
#include "extension/manager.h"

enum { DEFAULT_MAX_ACTORS = 16000000, PAUSE_NAP = 1000000 };
static const double ending_dt = 1.0 / 60; /* of the frames that run while an ending world pauses */

static davit_table make_table(void) {
    davit_table table = {.size = sizeof table, .abi = DAVIT_ABI};
    install_scope_calls(&table);
    install_component_calls(&table);
    install_actor_calls(&table);
    install_extension_calls(&table);
    install_world_calls(&table);
    install_feature_calls(&table);
    return table;
}

static void host_free(davit_host *host) {
    if (host->features.realm) features_free(&host->features);
    realm_free(&host->realm);
    base_free(&host->base);
    struct base base = {.heap.allocate = host->base.heap.allocate, .user = host->base.user};
    mem_free_shared(&base, host, sizeof *host);
}

davit_status davit_host_create(const davit_host_desc *desc, davit_host **host) {
    READ_DESC(davit_host_desc, desc);
    if (!host) return DAVIT_INVALID;
    struct base base;
    base_init(&base, desc);
    davit_host *made = mem_alloc_shared(&base, sizeof *made);
    *host = NULL;
    if (!made) {
        base_log(&base, DAVIT_LOG_ERROR, DAVIT_NO_MEMORY, NULL,
                 "cannot create a host: out of memory");
        return DAVIT_NO_MEMORY;
    }
    *made = (davit_host){.base = base, .seed = desc->seed};
    davit_table table = make_table();
    davit_status status = realm_init(&made->realm, &made->base, &table, &manager_hooks,
                                     desc->max_actors ? desc->max_actors : DEFAULT_MAX_ACTORS);
    if (!status) status = features_init(&made->features, &made->realm, desc);
    if (!status) status = queue_init(&made->queue, &made->features, desc);
    if (!status) {
        *host = made;
        return DAVIT_OK;
    }
    base_log(&made->base, DAVIT_LOG_ERROR, status, NULL, "cannot create a host: %s",
             made->base.error);
    host_free(made);
    return status;
}

davit_scope davit_host_scope(davit_host *host) {
    return scope_handle(&host->realm.ledger, host->realm.ledger.root);
}

davit_status davit_host_add_feature(davit_host *host, const char *manifest,
                                    const davit_plugin *plugin) {
    NEED(davit_host_scope(host), manifest);
    return features_add_built_in(&host->features, manifest, plugin);
}

bool davit_host_is_busy(const davit_host *host) {
    return queue_is_busy(&host->queue);
}

bool davit_host_should_quit(const davit_host *host) {
    return host->realm.should_quit;
}

static davit_status refuse_in_callback(davit_host *host, const char *call) {
    if (!host->realm.ledger.depth && !host->is_working) return DAVIT_OK;
    return fail(&host->base, DAVIT_WRONG_STAGE, "%s cannot be called from inside a callback", call);
}

/* A world that changes have to wait for, or NULL. */
static const struct world *world_in_use(const davit_host *host, const struct world *but_for_locks) {
    VEC_EACH(world, &host->realm.worlds) {
        if (*world && ((*world)->in_frame || ((*world)->locks && *world != but_for_locks)))
            return *world;
    }
    return NULL;
}

static davit_status refuse_in_use(davit_host *host, const struct world *but_for_locks,
                                  const char *call) {
    TRY(refuse_in_callback(host, call));
    const struct world *world = world_in_use(host, but_for_locks);
    if (!world) return DAVIT_OK;
    return fail(&host->base, DAVIT_BUSY, "%s cannot be called while the world '%s' is %s", call,
                name_text(&host->base, world->name), world->in_frame ? "in a frame" : "locked");
}

/* The world with the next serial above `after`, or NULL. */
static struct world *next_world(const davit_host *host, uint64_t after) {
    struct world *next = NULL;
    VEC_EACH(world, &host->realm.worlds) {
        if (*world && (*world)->serial > after && (!next || (*world)->serial < next->serial))
            next = *world;
    }
    return next;
}

static davit_status tick_worlds(davit_host *host, double dt) {
    for (struct world *world = next_world(host, 0); world;
         world = next_world(host, world->serial)) {
        TRY(world_frame_begin(world, dt));
        world_frame_end(world);
    }
    return DAVIT_OK;
}

davit_status davit_host_update(davit_host *host) {
    TRY(refuse_in_callback(host, __func__));
    if (world_in_use(host, NULL)) return DAVIT_OK;
    host->is_working = true;
    queue_run(&host->queue, true);
    host->is_working = false;
    return DAVIT_OK;
}

davit_status davit_host_tick(davit_host *host, double dt) {
    uint64_t time;
    TRY(seconds_to_time(&host->base, "a frame's length", dt, &time));
    TRY(davit_host_update(host));
    VEC_EACH(world, &host->realm.worlds) {
        if (*world && (*world)->in_frame) return refuse_in_use(host, NULL, __func__);
    }
    host->is_working = true;
    davit_status status = tick_worlds(host, dt);
    host->is_working = false;
    return status;
}

static void settle(davit_host *host, double dt) {
    host->is_working = true;
    host->queue.first_failure.status = DAVIT_OK;
    for (enum change_step step; (step = queue_run(&host->queue, false)) != STEP_DONE;) {
        if (step == STEP_PAUSED) system_sleep(PAUSE_NAP);
        (void)tick_worlds(host, dt); /* `dt` has been checked */
    }
    host->is_working = false;
}

davit_status davit_host_settle(davit_host *host, double dt) {
    uint64_t time;
    TRY(seconds_to_time(&host->base, "a frame's length", dt, &time));
    TRY(refuse_in_use(host, NULL, __func__));
    settle(host, dt);
    return fault_raise(&host->queue.first_failure, &host->base);
}

static void free_world(struct world *world) {
    world_close(world);
    init_states_free(world);
    program_free(world);
    roster_free(world);
    manager_free(world);
    world_free(world);
}

davit_status davit_world_create(davit_host *host, const davit_world_desc *desc,
                                davit_scope *scope) {
    READ_DESC(davit_world_desc, desc);
    NEED(davit_host_scope(host), scope);
    *scope = (davit_scope){0};
    TRY(refuse_in_callback(host, __func__));
    struct world *world;
    davit_world_desc seeded = *desc;
    if (!seeded.seed) seeded.seed = host->seed;
    TRY(world_create(&host->realm, &seeded, &world));
    if (manager_create(world) || roster_create(world, &host->features) || program_create(world)) {
        free_world(world);
        return DAVIT_NO_MEMORY;
    }
    *scope = scope_handle(world->ledger, world->origin.home);
    return DAVIT_OK;
}

static void destroy_world(davit_host *host, struct world *world) {
    if (world->locks) {
        world->locks = 1;
        world_unlock(world);
    }
    queue_cancel(&host->queue, world, true);
    settle(host, ending_dt);
    world_end(world);
    world->roster->needs_sweep = true;
    settle(host, ending_dt);
    free_world(world);
}

static davit_status need_idle_world(davit_scope scope, const char *call, struct world **world) {
    struct origin *origin;
    TRY(need_world(scope, &origin));
    *world = origin->world;
    return refuse_in_callback(host_of(scope), call);
}

davit_status davit_world_destroy(davit_scope scope) {
    struct world *world;
    TRY(need_idle_world(scope, __func__, &world));
    TRY(refuse_in_use(host_of(scope), world, __func__));
    destroy_world(host_of(scope), world);
    return DAVIT_OK;
}

davit_status davit_host_destroy(davit_host *host) {
    if (!host) return DAVIT_OK;
    TRY(refuse_in_callback(host, __func__));
    VEC_EACH(world, &host->realm.worlds) {
        if (*world) (*world)->in_frame = false;
        while (*world && (*world)->locks) world_unlock(*world);
    }
    for (;;) {
        queue_cancel(&host->queue, NULL, true);
        struct world *newest = NULL;
        for (struct world *world = next_world(host, 0); world;
             world = next_world(host, world->serial))
            newest = world;
        if (!newest) break;
        destroy_world(host, newest);
    }
    settle(host, ending_dt);
    scope_empty(&host->realm.ledger, host->realm.ledger.root);
    queue_cancel(&host->queue, NULL, true);
    host_free(host);
    return DAVIT_OK;
}

davit_status davit_frame_begin(davit_scope scope, double dt) {
    struct world *world;
    TRY(need_idle_world(scope, __func__, &world));
    if (world->in_frame)
        return fail(world->base, DAVIT_WRONG_STAGE, "the world's last frame has not ended");
    return world_frame_begin(world, dt);
}

static davit_status need_frame(davit_scope scope, const char *call, struct world **world) {
    TRY(need_idle_world(scope, call, world));
    return (*world)->in_frame
               ? DAVIT_OK
               : fail((*world)->base, DAVIT_WRONG_STAGE, "%s needs davit_frame_begin first", call);
}

davit_status davit_frame_run(davit_scope scope, davit_tick_group group) {
    struct world *world;
    TRY(need_frame(scope, __func__, &world));
    if ((unsigned)group > DAVIT_POST_UPDATE)
        return fail(world->base, DAVIT_INVALID, "there is no tick group %u", (unsigned)group);
    world_frame_run(world, group + 1);
    return DAVIT_OK;
}

davit_status davit_frame_end(davit_scope scope) {
    struct world *world;
    TRY(need_frame(scope, __func__, &world));
    world_frame_end(world);
    return DAVIT_OK;
}

davit_status davit_world_tick(davit_scope scope, double dt) {
    struct world *world;
    TRY(need_idle_world(scope, __func__, &world));
    TRY(davit_frame_begin(scope, dt));
    world_frame_end(world);
    return DAVIT_OK;
}

davit_status davit_world_lock(davit_scope scope) {
    struct origin *origin;
    TRY(need_world(scope, &origin));
    origin->world->locks++;
    return DAVIT_OK;
}

davit_status davit_world_unlock(davit_scope scope) {
    struct origin *origin;
    TRY(need_world(scope, &origin));
    if (!origin->world->locks)
        return fail(base_of(scope), DAVIT_WRONG_STAGE, "the world is not locked");
    world_unlock(origin->world);
    return DAVIT_OK;
}

davit_status davit_world_hash(davit_scope scope, uint64_t *hash) {
    struct origin *origin;
    NEED(scope, hash);
    *hash = 0;
    TRY(need_world(scope, &origin));
    *hash = world_hash(origin->world);
    return DAVIT_OK;
}
