/* Saving to memory and loading from it. The actors have the three components of shapes.h, with
 * every member a field, and were spawned in a feature's scope, as play's are. */
#include "rows.h"
#include "testbed.h"

#include <davit/save.h>
#include <stdlib.h>
#include <string.h>

enum { FIELD_BYTES = sizeof(position) + sizeof(velocity) + sizeof(body) };

static const char manifest[] =
    "{\"name\": \"saved\", \"components\": {"
    "\"At\": {\"xyzw\": {\"type\": \"vec4\"}}, \"By\": {\"xyzw\": {\"type\": \"vec4\"}},"
    "\"Bulk\": {\"mass\": {\"type\": \"f64\"}, \"drag\": {\"type\": \"f64\"},"
    "\"spin\": {\"type\": \"f64\"}, \"heat\": {\"type\": \"f64\"}}},"
    "\"classes\": {\"Saved\": {\"components\": {\"At\": {}, \"By\": {}, \"Bulk\": {}}}}}";

/* Its scope in the world where it was activated last. */
static davit_scope saved_scope;

static davit_status note_scope(davit_scope feature) {
    saved_scope = feature;
    return DAVIT_OK;
}

static const davit_plugin plugin = {DAVIT_PLUGIN_HEADER, .on_activate = note_scope};

struct saves {
    struct testbed *testbed;
    unsigned char *bytes;
    size_t size, room;
};

static bool append(void *user, const void *bytes, size_t size) {
    struct saves *saves = user;
    if (size > saves->room - saves->size) return false;
    memcpy(saves->bytes + saves->size, bytes, size);
    saves->size += size;
    return true;
}

static void write_save(struct saves *saves) {
    saves->size = 0;
    testbed_check(saves->testbed,
                  davit_world_save(saves->testbed->world,
                                   DAVIT_DESC(davit_save_desc, .write = append, .user = saves)));
}

static davit_type type_at(const struct testbed *testbed, davit_scope world) {
    davit_type type;
    testbed_check(testbed, davit_type_find(world, "At", sizeof(position), &type));
    return type;
}

static void *open_saves(size_t count) {
    struct saves *saves = bench_alloc(1, sizeof *saves);
    struct testbed *testbed = saves->testbed = testbed_open(count, 0);
    testbed_check(testbed, davit_host_add_feature(testbed->host, manifest, &plugin));
    testbed_activate(testbed, "saved");
    davit_scope play = saved_scope;
    testbed_check(testbed, testbed->crowd->spawn(play, "Saved", testbed->actors, count, 1));
    davit_type at = type_at(testbed, play);
    for (size_t i = 0; i < count; i++)
        ((position *)davit_component_get(play, testbed->actors[i], at))->x = (float)(i % 1000);
    saves->room = 2 * count * FIELD_BYTES + 4096;
    saves->bytes = bench_alloc(saves->room, 1);
    write_save(saves);
    return saves;
}

static void *open_tenth(size_t count) {
    return open_saves(count / 10);
}

static void close_saves(void *state) {
    struct saves *saves = state;
    testbed_close(saves->testbed);
    free(saves->bytes);
    free(saves);
}

static struct sample save(void *state) {
    struct saves *saves = state;
    uint64_t started = watch_start();
    write_save(saves);
    double time = watch_stop(started, saves->testbed->count);
    return (struct sample){time, saves->size > saves->testbed->count * FIELD_BYTES};
}

static uint64_t sum_loaded(const struct testbed *testbed, davit_scope world) {
    davit_type at = type_at(testbed, world);
    size_t count;
    uint64_t sum = 0;
    testbed_check(testbed, davit_actor_query(world, (davit_query_desc){.with = at}, testbed->actors,
                                             testbed->count, &count));
    for (size_t i = 0; i < count && i < testbed->count; i++)
        sum += (uint64_t)((const position *)davit_component_get(world, testbed->actors[i], at))->x;
    return sum;
}

/* Into an empty world, as EnTT's loader needs an empty registry. */
static struct sample load(void *state) {
    struct saves *saves = state;
    struct testbed *testbed = saves->testbed;
    davit_scope world;
    testbed_check(
        testbed,
        davit_world_create(testbed->host, DAVIT_DESC(davit_world_desc, .name = "loaded"), &world));
    uint64_t started = watch_start();
    testbed_check(testbed,
                  davit_world_load(world, DAVIT_DESC(davit_load_desc, .bytes = saves->bytes,
                                                     .byte_count = saves->size)));
    struct sample sample = {watch_stop(started, testbed->count), sum_loaded(testbed, world)};
    testbed_check(testbed, davit_world_destroy(world));
    return sample;
}

static struct sample weigh(void *state) {
    const struct saves *saves = state;
    return (struct sample){(double)saves->size / (double)saves->testbed->count, 1};
}

/* The whole of it, in milliseconds. The sides' sums differ, so the proof is only that there is one.
 */
static struct sample in_all(const struct saves *saves, struct sample each) {
    return (struct sample){each.figure * (double)saves->testbed->count / 1e6, each.proof != 0};
}

static struct sample save_all(void *state) {
    return in_all(state, save(state));
}

static struct sample load_all(void *state) {
    return in_all(state, load(state));
}

struct peak {
    size_t now, most;
};

static void *allocate(void *user, void *memory, size_t old_size, size_t new_size) {
    struct peak *peak = user;
    peak->now += new_size - old_size;
    if (peak->now > peak->most) peak->most = peak->now;
    if (new_size) return realloc(memory, new_size);
    free(memory);
    return NULL;
}

/* The most that a new host holds, in MiB, as it loads the save and saves it again. */
static struct sample weigh_peak(void *state) {
    struct saves *saves = state;
    struct peak peak = {0};
    struct testbed other = {0};
    if (davit_host_create(DAVIT_DESC(davit_host_desc, .user = &peak, .allocate = allocate,
                                     .feature_paths = DAVIT_NAMES(BENCH_FEATURES)),
                          &other.host))
        bench_die("cannot make a host");
    testbed_check(&other, davit_world_create(other.host, NULL, &other.world));
    testbed_check(&other, davit_host_add_feature(other.host, manifest, &plugin));
    testbed_check(&other,
                  davit_world_load(other.world, DAVIT_DESC(davit_load_desc, .bytes = saves->bytes,
                                                           .byte_count = saves->size)));
    struct saves again = {&other, saves->bytes, 0, saves->room};
    write_save(&again);
    testbed_check(&other, davit_host_destroy(other.host));
    return (struct sample){(double)peak.most / (1 << 20), again.size == saves->size};
}

static const struct side davit_save = {open_saves, save, close_saves};
static const struct side davit_load = {open_saves, load, close_saves};
static const struct side davit_save_bytes = {open_saves, weigh, close_saves};
const struct side saving_many = {open_saves, save_all, close_saves};
const struct side saving_few = {open_tenth, save_all, close_saves};
const struct side loading_many = {open_saves, load_all, close_saves};
const struct side loading_few = {open_tenth, load_all, close_saves};
const struct side save_peak_many = {open_saves, weigh_peak, close_saves};
const struct side save_peak_few = {open_tenth, weigh_peak, close_saves};

extern const struct side entt_save, entt_load, staged_load, staged_levels;

const struct row save_rows[] = {{"save", "Save to memory", "EnTT snapshot", "ns", &davit_save,
                                 ENTT(save), GOAL_WITHIN, 2, USUAL_SIZE},
                                {"load-save", "Load from memory", "EnTT snapshot loader", "ns",
                                 &davit_load, ENTT(load), GOAL_WITHIN, 1.5, USUAL_SIZE},
                                {"save-bytes", "A save, for an actor with 64 B of fields", "", "B",
                                 &davit_save_bytes, NULL, GOAL_AT_MOST, 1.3 * FIELD_BYTES + 16,
                                 USUAL_SIZE},
                                {"staged", "Worst frame of a load, 2 ms budget", "", "ms",
                                 &staged_load, NULL, GOAL_AT_MOST, 4, 500},
                                {"staged-levels", "The same, with five levels of 1,000 actors", "",
                                 "ms", &staged_levels, NULL, GOAL_AT_MOST, 4, 500},
                                {0}};
