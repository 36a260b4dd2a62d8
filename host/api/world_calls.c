/* The calls of timer.h, tick.h, service.h, level.h and world.h. */
#include "api/checks.h"
#include "base/hash.h"
#include "base/names.h"
#include "snapshot/level.h"
#include "world/actor/actor.h"
#include "world/service.h"
#include "world/stream.h"
#include "world/tick/tick.h"
#include "world/tick/timer.h"

static davit_status call_timer_start(davit_scope handle, const davit_timer_desc *desc,
                                     davit_entry *entry) {
    READ_DESC(davit_timer_desc, desc);
    struct scope *scope;
    davit_entry made;
    TRY(take_in_world(handle, entry, &scope));
    NEED(handle, desc->fire);
    TRY(timer_start(scope, desc, &made));
    return hand_over(handle, (uintptr_t)desc->fire, made, entry);
}

static davit_status call_tick_add(davit_scope handle, const davit_tick_desc *desc,
                                  davit_entry *entry) {
    READ_DESC(davit_tick_desc, desc);
    struct scope *scope;
    davit_entry made;
    TRY(take_in_world(handle, entry, &scope));
    NEED(handle, desc->run);
    TRY(tick_add(scope, desc, &made));
    return hand_over(handle, (uintptr_t)desc->run, made, entry);
}

static davit_status call_tick_disable(davit_scope handle, const char *text, davit_entry *entry) {
    struct scope *scope;
    davit_name name;
    TRY(take_in_world(handle, entry, &scope));
    TRY(name_intern(base_of(handle), text, &name));
    return tick_disable(scope, name, entry);
}

static davit_status call_service_publish(davit_scope handle, const char *text, uint32_t version,
                                         const davit_service *service, davit_entry *entry) {
    struct scope *scope;
    davit_name name;
    if (entry) *entry = (davit_entry){0};
    NEED(handle, service);
    TRY(scope_take(handle, &scope));
    TRY(name_intern(base_of(handle), text, &name));
    return service_publish(runtime_of_scope(handle), scope, name, version, *service, entry);
}

static davit_status call_service_find(davit_scope scope, const char *name, uint32_t version,
                                      davit_service *service) {
    struct origin *origin;
    NEED(scope, service);
    *service = (davit_service){0};
    NEED(scope, name);
    TRY(need_origin(scope, &origin));
    return service_find(runtime_of_scope(scope), origin, name, version, service);
}

/* A level's names are those of the whole world, in the caller's reload phase. */
static davit_status take_for_level(davit_scope handle, const char *path, davit_entry *entry,
                                   struct scope **scope, struct viewer *viewer) {
    TRY(take_in_world(handle, entry, scope));
    NEED(handle, path);
    *viewer = origin_viewer((*scope)->origin);
    viewer->code = &runtime_of_scope(handle)->game;
    return DAVIT_OK;
}

static davit_status call_level_load(davit_scope handle, const char *path, davit_entry *entry) {
    struct scope *scope;
    struct viewer viewer;
    TRY(take_for_level(handle, path, entry, &scope, &viewer));
    return level_load(scope, &viewer, path, entry);
}

static davit_status call_level_travel(davit_scope handle, const char *path) {
    struct scope *scope;
    struct viewer viewer;
    TRY(take_for_level(handle, path, NULL, &scope, &viewer));
    return level_travel(scope, &viewer, path);
}

static davit_status call_world_describe(davit_scope scope, davit_world_info *info) {
    struct origin *origin;
    NEED(scope, info);
    info_copy(info, &(davit_world_info){0}, sizeof *info);
    TRY(need_world(scope, &origin));
    const struct world *world = origin->world;
    info_copy(
        info,
        &(davit_world_info){.role = world->role,
                            .name = name_text(world->base, world->name),
                            .flags = world->flags | (world->restorer ? DAVIT_WORLD_LOADING : 0),
                            .frame = world->frame,
                            .time = (double)world->now / 1e9},
        sizeof *info);
    return DAVIT_OK;
}

static uint64_t call_world_random(davit_scope scope) {
    struct origin *origin;
    if (need_world(scope, &origin)) return 0;
    return world_draw(origin->world);
}

static uint64_t call_feature_random(davit_scope scope) {
    struct origin *origin;
    return need_world(scope, &origin) ? 0 : stream_draw(origin);
}

static davit_actor call_world_anchor(davit_scope scope) {
    struct origin *origin;
    struct row anchor;
    return need_world(scope, &origin) || world_anchor(origin->world, &anchor) ? DAVIT_NO_ACTOR
                                                                              : row_actor(anchor);
}

static davit_status call_world_quit(davit_scope scope) {
    struct origin *origin;
    TRY(need_origin(scope, &origin));
    return runtime_quit(runtime_of_scope(scope));
}

void install_world_calls(davit_table *table) {
    table->timer_start = call_timer_start;
    table->tick_add = call_tick_add;
    table->tick_disable = call_tick_disable;
    table->service_publish = call_service_publish;
    table->service_find = call_service_find;
    table->level_load = call_level_load;
    table->level_travel = call_level_travel;
    table->world_describe = call_world_describe;
    table->world_random = call_world_random;
    table->feature_random = call_feature_random;
    table->world_anchor = call_world_anchor;
    table->world_quit = call_world_quit;
}
