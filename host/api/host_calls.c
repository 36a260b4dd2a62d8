/* The embedding API: hosts, worlds and frames. */
#include "api/checks.h"
#include "base/names.h"
#include "inspect/inspect.h"
#include "snapshot/hash.h"

davit_status davit_host_create(const davit_host_desc *desc, davit_host **host) {
    READ_DESC(davit_host_desc, desc);
    davit_table table = {.size = sizeof table, .abi = DAVIT_ABI};
    install_scope_calls(&table);
    install_component_calls(&table);
    install_override_calls(&table);
    install_actor_calls(&table);
    install_extension_calls(&table);
    install_event_calls(&table);
    install_world_calls(&table);
    install_feature_calls(&table);
    install_reflect_calls(&table);
    install_connection_calls(&table);
    install_save_calls(&table);
    TRY(host ? host_create(desc, &table, host) : DAVIT_INVALID);
    workers_init(&(*host)->runtime.workers, desc, &refused_calls);
    return DAVIT_OK;
}

davit_scope davit_host_scope(davit_host *host) {
    return scope_handle(&host->runtime.ledger, host->runtime.ledger.root);
}

davit_status davit_host_add_feature(davit_host *host, const char *manifest,
                                    const davit_plugin *plugin) {
    TRY(refuse_in_parallel(host, __func__));
    NEED(davit_host_scope(host), manifest);
    return features_add_built_in(&host->features, manifest, plugin);
}

bool davit_host_is_busy(const davit_host *host) {
    return queue_is_busy(&host->queue);
}

bool davit_host_should_quit(const davit_host *host) {
    return host->runtime.should_quit;
}

static davit_status refuse_in_callback(davit_host *host, const char *call) {
    TRY(refuse_in_parallel(host, call));
    if (!host->runtime.ledger.depth && !host->is_working) return DAVIT_OK;
    return fail(&host->base, DAVIT_WRONG_STAGE, "%s cannot be called from inside a callback", call);
}

static void note_in_use(struct world *world) {
    if (!world->in_use.next) list_append(&world->runtime->in_use, &world->in_use);
}

/* A world that changes have to wait for, or NULL. It forgets those that are free again. */
static const struct world *world_in_use(davit_host *host, const struct world *but_for_locks) {
    struct link *list = &host->runtime.in_use;
    for (struct world *world = LIST_FIRST(struct world, list, in_use), *next; world; world = next) {
        next = list_step(list, &world->in_use, offsetof(struct world, in_use));
        if (world->in_frame || (world->locks && world != but_for_locks)) return world;
        if (!world->locks) list_remove(&world->in_use);
    }
    return NULL;
}

davit_status refuse_in_use(davit_host *host, const struct world *but_for_locks, const char *call) {
    TRY(refuse_in_callback(host, call));
    const struct world *world = world_in_use(host, but_for_locks);
    if (!world) return DAVIT_OK;
    return fail(&host->base, DAVIT_BUSY, "%s cannot be called while the world '%s' is %s", call,
                name_text(&host->base, world->name), world->in_frame ? "in a frame" : "locked");
}

davit_status davit_host_update(davit_host *host) {
    TRY(refuse_in_callback(host, __func__));
    if (!world_in_use(host, NULL)) host_update(host);
    return host_tidy(host, DAVIT_OK);
}

davit_status davit_host_tick(davit_host *host, double dt) {
    TRY(refuse_in_parallel(host, __func__));
    TRY(seconds_to_time(&host->base, "a frame's length", dt, &(uint64_t){0}));
    TRY(davit_host_update(host));
    LIST_EACH(const struct world, world, &host->runtime.in_use, in_use) {
        if (world->in_frame) return refuse_in_use(host, NULL, __func__);
    }
    host_tick_worlds(host, dt);
    return host_tidy(host, DAVIT_OK);
}

davit_status davit_host_settle(davit_host *host, double dt) {
    TRY(refuse_in_parallel(host, __func__));
    TRY(seconds_to_time(&host->base, "a frame's length", dt, &(uint64_t){0}));
    TRY(refuse_in_use(host, NULL, __func__));
    return host_tidy(host, host_settle(host, dt));
}

davit_status davit_inspect_need_idle(davit_host *host, const char *call) {
    return refuse_in_use(host, NULL, call);
}

davit_status davit_inspect_settle(davit_host *host, davit_status (*frame)(void *user), void *user) {
    TRY(refuse_in_use(host, NULL, __func__));
    return host_tidy(host, host_settle_with(host, frame, user));
}

davit_status davit_world_create(davit_host *host, const davit_world_desc *desc,
                                davit_scope *scope) {
    READ_DESC(davit_world_desc, desc);
    if (scope) *scope = (davit_scope){0};
    TRY(refuse_in_callback(host, __func__));
    NEED(davit_host_scope(host), scope);
    struct world *world;
    TRY(host_add_world(host, *desc, &world));
    *scope = scope_handle(world->ledger, world->origin.home);
    return DAVIT_OK;
}

static davit_status need_idle_world(davit_scope scope, const char *call, struct world **world) {
    struct origin *origin;
    TRY(refuse_in_parallel(host_of(scope), call));
    TRY(need_world(scope, &origin));
    *world = origin->world;
    return refuse_in_callback(host_of(scope), call);
}

davit_status davit_world_destroy(davit_scope scope) {
    struct world *world;
    TRY(need_idle_world(scope, __func__, &world));
    TRY(refuse_in_use(host_of(scope), world, __func__));
    host_remove_world(host_of(scope), world);
    return DAVIT_OK;
}

davit_status davit_host_destroy(davit_host *host) {
    if (!host) return DAVIT_OK;
    TRY(refuse_in_callback(host, __func__));
    if (host->is_pinned)
        return fail(&host->base, DAVIT_WRONG_STAGE, "%s cannot be called from run_frame", __func__);
    host_destroy(host);
    return DAVIT_OK;
}

davit_status davit_frame_begin(davit_scope scope, double dt) {
    struct world *world;
    TRY(need_idle_world(scope, __func__, &world));
    if (world->in_frame)
        return fail(world->base, DAVIT_WRONG_STAGE, "the world's last frame has not ended");
    note_in_use(world);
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
    return host_tidy(host_of(scope), DAVIT_OK);
}

davit_status davit_world_tick(davit_scope scope, double dt) {
    struct world *world;
    TRY(need_idle_world(scope, __func__, &world));
    TRY(davit_frame_begin(scope, dt));
    world_frame_end(world);
    return host_tidy(host_of(scope), DAVIT_OK);
}

davit_status davit_world_lock(davit_scope scope) {
    struct origin *origin;
    TRY(refuse_in_parallel(host_of(scope), __func__));
    TRY(need_world(scope, &origin));
    note_in_use(origin->world);
    origin->world->locks++;
    origin->world->game_locks++;
    return DAVIT_OK;
}

davit_status davit_world_unlock(davit_scope scope) {
    struct origin *origin;
    TRY(refuse_in_parallel(host_of(scope), __func__));
    TRY(need_world(scope, &origin));
    if (!origin->world->game_locks)
        return fail(base_of(scope), DAVIT_WRONG_STAGE, "the world is not locked");
    origin->world->game_locks--;
    world_unlock(origin->world);
    return DAVIT_OK;
}

davit_status davit_world_hash(davit_scope scope, uint64_t *hash) {
    struct origin *origin;
    if (hash) *hash = 0;
    TRY(refuse_in_parallel(host_of(scope), __func__));
    NEED(scope, hash);
    TRY(need_world(scope, &origin));
    return world_hash(origin->world, hash);
}
