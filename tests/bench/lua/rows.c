/* A feature in Lua: its tick, and its reloads. */
#include "../rows.h"
#include "../testbed.h"

#include <davit/lua.h>
#include <lauxlib.h>
#include <lualib.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { WARMING_RELOADS = 100 };

/* The linker sends here what davit and its scripts ask of the allocator. */
static atomic_size_t allocations;
/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
void *__real_realloc(void *block, size_t size);
void *__wrap_realloc(void *block, size_t size);

void *__wrap_realloc(void *block, size_t size) {
    atomic_store_explicit(&allocations, allocations + 1, memory_order_relaxed);
    return __real_realloc(block, size);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

static void *open_drums(size_t count) {
    struct testbed *testbed = testbed_open(count, 0);
    davit_spawn_desc drum = {0};
    testbed_check(testbed, davit_lua_enable(testbed->host, NULL));
    testbed_activate(testbed, "leak");
    testbed_check(testbed, davit_class_find(testbed->world, "Drum", &drum.of));
    testbed_check(testbed,
                  davit_actor_spawn_many(testbed->world, drum, NULL, testbed->actors, count));
    return testbed;
}

static uint64_t litres_used(const struct testbed *testbed) {
    davit_field litres;
    double sum = 0;
    testbed_check(testbed, davit_field_find(testbed->world, "Tank.litres", &litres));
    for (size_t i = 0; i < testbed->count; i++) {
        davit_value value;
        testbed_check(testbed, davit_field_get(testbed->world, testbed->actors[i], litres, &value));
        sum += 1000 - value.as.f64;
    }
    return (uint64_t)sum;
}

static struct sample tick_drums(void *state) {
    struct testbed *testbed = state;
    uint64_t started = watch_start();
    for (int i = 0; i < TICKS; i++) testbed_check(testbed, davit_world_tick(testbed->world, 1));
    double time = watch_stop(started, TICKS * testbed->count);
    return (struct sample){time, litres_used(testbed)};
}

static struct sample count_allocations(void *testbed) {
    size_t before = allocations;
    struct sample sample = tick_drums(testbed);
    if (!before) bench_die("allocations are not being counted");
    return (struct sample){(double)(allocations - before), sample.proof};
}

struct plain {
    lua_State *lua; /* with the two functions of plain.lua on its stack */
    size_t count;
};

static void *open_plain(size_t count) {
    struct plain *plain = bench_alloc(1, sizeof *plain);
    lua_State *lua = luaL_newstate();
    *plain = (struct plain){lua, count};
    luaL_openlibs(lua);
    if (luaL_loadfile(lua, BENCH_FEATURES "/leak/plain.lua") ||
        luaL_dofile(lua, BENCH_FEATURES "/leak/drain.lua"))
        bench_die("%s", lua_tostring(lua, -1));
    lua_pushinteger(lua, (lua_Integer)count);
    lua_call(lua, 2, 2);
    return plain;
}

static struct sample tick_plain(void *state) {
    const struct plain *plain = state;
    uint64_t started = watch_start();
    for (int i = 0; i < TICKS; i++) {
        lua_pushvalue(plain->lua, 1);
        lua_pushnumber(plain->lua, 1);
        lua_call(plain->lua, 1, 0);
    }
    struct sample sample = {watch_stop(started, TICKS * plain->count), 0};
    lua_pushvalue(plain->lua, 2);
    lua_call(plain->lua, 0, 1);
    sample.proof = (uint64_t)lua_tonumber(plain->lua, -1);
    lua_pop(plain->lua, 1);
    return sample;
}

static void close_plain(void *state) {
    lua_close(((struct plain *)state)->lua);
    free(state);
}

static void reload(const struct testbed *testbed, size_t count) {
    for (size_t i = 0; i < count; i++) {
        testbed_check(testbed, davit_feature_reload(testbed->world, "leak"));
        testbed_check(testbed, davit_host_settle(testbed->host, 0));
        testbed_check(testbed, davit_world_tick(testbed->world, 1));
    }
}

/* malloc counts as used the small blocks that it keeps at hand, so this has it keep all it can. */
static double steady_heap(void) {
    enum { STEP = 16, LARGEST = 1040, KEPT = 8 };
    for (size_t size = STEP / 2; size < LARGEST; size += STEP) {
        void *volatile blocks[KEPT];
        for (int i = 0; i < KEPT; i++) blocks[i] = malloc(size);
        for (int i = 0; i < KEPT; i++) free(blocks[i]);
    }
    return (double)heap_in_use();
}

static struct sample weigh_reloads(void *size) {
    struct testbed *testbed = open_drums(10);
    reload(testbed, WARMING_RELOADS);
    double before = steady_heap();
    reload(testbed, *(size_t *)size);
    struct sample sample = {(steady_heap() - before) / 1024, litres_used(testbed)};
    testbed_close(testbed);
    return sample;
}

static struct sample time_reloads(void *size) {
    struct testbed *testbed = open_drums(10);
    uint64_t started = watch_start();
    reload(testbed, *(size_t *)size);
    struct sample sample = {watch_stop(started, *(size_t *)size) / 1e3, litres_used(testbed)};
    testbed_close(testbed);
    return sample;
}

const struct row lua_rows[] = {
    {"lua-tick", "Lua tick that reads two fields and writes one", "plain Lua tables", "ns",
     SIDE(open_drums, tick_drums), &(const struct side){open_plain, tick_plain, close_plain},
     GOAL_WITHIN, 4, USUAL_SIZE},
    {"lua-allocations", "Allocations in eight such frames", "", "",
     SIDE(open_drums, count_allocations), NULL, GOAL_AT_MOST, 0, USUAL_SIZE},
    {"lua-reload", "Reload a small script", "", "us",
     &(const struct side){open_size, time_reloads, free}, NULL, GOAL_NONE, 0, 100},
    {"lua-reload-bytes", "Memory that reloads of it leave, in all", "", "KiB",
     &(const struct side){open_size, weigh_reloads, free}, NULL, GOAL_AT_MOST, 1, 10000},
    {0}};
