/* The calls of davit/save.h, and those of world.h that ask for the same. */
#include "api/checks.h"
#include "save/save.h"

static davit_status need_world_at_rest(davit_scope scope, const char *call, struct world **world) {
    struct origin *origin;
    TRY(refuse_in_parallel(host_of(scope), call));
    TRY(need_world(scope, &origin));
    *world = origin->world;
    return refuse_in_use(host_of(scope), NULL, call);
}

static davit_status check_path(davit_scope scope, const char *path) {
    return path && !*path ? fail(base_of(scope), DAVIT_INVALID, "a save's path cannot be empty")
                          : DAVIT_OK;
}

davit_status davit_world_save(davit_scope scope, const davit_save_desc *desc) {
    READ_DESC(davit_save_desc, desc);
    struct world *world;
    TRY(need_world_at_rest(scope, __func__, &world));
    TRY(check_path(scope, desc->path));
    if (!desc->path == !desc->write)
        return fail(base_of(scope), DAVIT_INVALID, "a save goes either to a `path` or to `write`");
    if (host_of(scope)->queue.current)
        return fail(base_of(scope), DAVIT_BUSY,
                    "a world cannot be saved while a change is part done");
    return world_save(world, desc);
}

davit_status davit_world_load(davit_scope scope, const davit_load_desc *desc) {
    READ_DESC(davit_load_desc, desc);
    davit_host *host = host_of(scope);
    struct world *world;
    TRY(need_world_at_rest(scope, __func__, &world));
    TRY(check_path(scope, desc->path));
    if (!desc->path == !desc->bytes)
        return fail(base_of(scope), DAVIT_INVALID,
                    "a load is either from a `path` or from `bytes`");
    (void)host_settle(host, pause_dt);
    TRY(need_world_at_rest(scope, __func__, &world)); /* one of those may have been a load */
    host->is_working = true;
    host->queue.chained = 0;
    davit_status status = world_load(world, desc);
    host->is_working = false;
    return host_tidy(host, status);
}

static davit_status save_to(struct world *world, const char *path) {
    TRY(world_save(world, &(davit_save_desc){.path = path}));
    base_log(world->base, DAVIT_LOG_INFO, DAVIT_OK, NULL, "saved to '%s'", path);
    return DAVIT_OK;
}

static void log_feature(void *base, const davit_loaded_feature *feature) {
    if (feature->outcome == DAVIT_LOAD_PARKED)
        base_log(base, DAVIT_LOG_INFO, DAVIT_OK, feature->name,
                 "it is not active, so its data is parked");
    for (const char *const *detail = feature->details; *detail; detail++)
        base_log(base, DAVIT_LOG_INFO, DAVIT_OK, feature->name, "%s", *detail);
}

static davit_status load_from(struct world *world, const char *path) {
    struct base *base = world->base;
    TRY(world_load(world, &(davit_load_desc){.path = path, .report = log_feature, .user = base}));
    base_log(base, DAVIT_LOG_INFO, DAVIT_OK, NULL, "loaded '%s'", path);
    return DAVIT_OK;
}

static davit_status ask(davit_scope scope, davit_status (*errand)(struct world *, const char *),
                        const char *path) {
    struct origin *origin;
    TRY(need_world(scope, &origin));
    TRY(check_path(scope, path));
    return queue_errand(&host_of(scope)->queue, origin->world, errand, path);
}

static davit_status call_world_queue_save(davit_scope scope, const char *path) {
    NEED(scope, path);
    return ask(scope, save_to, path);
}

static davit_status call_world_queue_load(davit_scope scope, const char *path) {
    NEED(scope, path);
    return ask(scope, load_from, path);
}

void install_save_calls(davit_table *table) {
    table->world_queue_save = call_world_queue_save;
    table->world_queue_load = call_world_queue_load;
}
