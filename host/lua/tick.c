/* Ticks, which call a script's function once for each actor. */
#include "lua/bindings.h"
#include "lua/callback.h"

/* A userdata, whose user value is the function. */
struct tick {
    int count;
    davit_type types[DAVIT_TICK_COLUMNS];
};

struct progress {
    const davit_batch *batch;
    uint32_t next;
    uint32_t departures; /* at the start */
};

/* A call may have taken actors out of the batch, or ended the tick. Then the host is to offer what
 * is left of it. */
static bool has_more(const struct progress *progress) {
    return progress->next < progress->batch->count &&
           *progress->batch->progress->departures == progress->departures;
}

static void run_batch(lua_State *L, void *context) {
    struct interpreter *it = interpreter_of(L);
    struct progress *progress = context;
    const davit_batch *batch = progress->batch;
    const struct tick *tick = lua_touserdata(L, 1);
    lua_getiuservalue(L, 1, 1);
    if (!tick->count) {
        lua_pushnumber(L, (double)batch->dt);
        lua_call(L, 1, 0);
        return;
    }
    it->viewed.types = tick->types;
    while (has_more(progress)) {
        const davit_actor actor = batch->actors[it->viewed.index = progress->next++];
        it->viewed.actor = actor;
        it->viewed.view = it->last_view = (it->last_view + DAVIT_TICK_COLUMNS) | view_bit;
        guard_refill(it);
        lua_pushvalue(L, 2);
        push_actor(L, actor);
        for (int i = 0; i < tick->count; i++) push_light(L, it->viewed.view + (uint64_t)i);
        lua_pushnumber(L, (double)batch->dt);
        lua_call(L, tick->count + 2, 0);
    }
}

/* An error for one actor does not keep the rest from their turn. */
static void on_tick(const davit_batch *batch) {
    struct interpreter *it = davit_script_find(batch->scope, NULL);
    struct progress progress = {batch, 0, *batch->progress->departures};
    if (!it) return;
    it->viewed.placed_count = 0;
    for (uint32_t before = UINT32_MAX; progress.next != before;) {
        before = progress.next;
        davit_status status =
            callback_run(batch->scope, batch->user, CALL_PLAY, run_batch, &progress);
        it->viewed.view = no_view;
        if (!status) break;
    }
    batch->progress->done = progress.next;
}

static int add_tick(lua_State *L) {
    static const char *const groups[] = {"pre_physics", "start_physics", "during_physics",
                                         "end_physics", "post_physics",  "post_update",
                                         NULL};
    davit_scope scope = need_self(L);
    davit_entry entry;
    options_check(L, 2, DAVIT_NAMES("name", "group", "after", "before", "interval"), true);
    need_function(L, 3, "the tick");
    davit_tick_desc desc = {.name = option_text(L, 2, "name"), .run = on_tick};
    if (!desc.name) desc.name = "tick";
    if (option_push(L, 2, "group"))
        desc.group = (davit_tick_group)need_choice(L, -1, "group", groups);
    desc.after_all = option_names(L, 2, "after");
    desc.before_all = option_names(L, 2, "before");
    desc.interval = option_number(L, 2, "interval");
    desc.types = need_names(L, 2, "types");

    struct tick *tick = lua_newuserdatauv(L, sizeof *tick, 1);
    for (*tick = (struct tick){0}; desc.types[tick->count]; tick->count++) {
        if (tick->count == DAVIT_TICK_COLUMNS)
            guard_raise(L, DAVIT_LIMIT, "a tick has at most %d types", DAVIT_TICK_COLUMNS);
        lua_pushstring(L, desc.types[tick->count]);
        tick->types[tick->count] = need_type(L, scope, -1);
        lua_pop(L, 1);
    }
    lua_pushvalue(L, 3);
    lua_setiuservalue(L, -2, 1);
    desc.user = callback_add(L, -1);
    davit_status status = davit_tick_add(scope, desc, &entry);
    callback_confirm(L, desc.user, status, entry.id);
    return push_entry(L, scope, entry);
}

static int disable_tick(lua_State *L) {
    return acquire_named(L, "name", davit_tick_disable);
}

const luaL_Reg tick_methods[] = {{"tick", add_tick}, {"disable_tick", disable_tick}, {0}};
