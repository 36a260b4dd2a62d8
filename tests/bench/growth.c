/* davit against itself: costs that must not grow with what they have no part in. */
#include "testbed.h"

#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MATCHING = 100, KEPT = 500, UNRELATED = 1000, REPEATS = 20, PATH_SIZE = 4096 };
enum { LEVELS = 5, PLACED_FOR_A_FEATURE = 2, PLACED_FAMILY = 4 };
static const double load_budget = 0.002;

static struct testbed *open_among(size_t bystanders) {
    struct testbed *testbed = testbed_open(bystanders > MATCHING ? bystanders : MATCHING, 0);
    testbed->count = bystanders;
    testbed_spawn(testbed, "Bystander", 1);
    testbed->count = MATCHING;
    testbed_spawn(testbed, "Mover", 1);
    testbed_keep(testbed, "glow");
    return testbed;
}

static void *open_among_many(size_t count) {
    return open_among(count);
}

static void *open_among_few(size_t count) {
    return open_among(count / 100);
}

static struct sample toggle(void *state) {
    struct testbed *testbed = state;
    uint64_t started = watch_start();
    for (int i = 0; i < REPEATS; i++) {
        testbed_activate(testbed, "glow");
        testbed_deactivate(testbed, "glow");
    }
    double time = watch_stop(started, REPEATS) / 1e3;
    return (struct sample){time, testbed_calls(testbed)};
}

static const char *path_in(const struct testbed *testbed, char path[PATH_SIZE],
                           const char *relative) {
    snprintf(path, PATH_SIZE, "%s/%s", testbed->folder, relative);
    return path;
}

static FILE *file_create(const struct testbed *testbed, const char *relative) {
    char path[PATH_SIZE];
    FILE *file = fopen(path_in(testbed, path, relative), "w");
    if (!file) bench_die("cannot write %s", path);
    return file;
}

static void folder_create(const struct testbed *testbed, const char *relative) {
    char path[PATH_SIZE];
    if (mkdir(path_in(testbed, path, relative), S_IRWXU)) bench_die("cannot make %s", path);
}

#define ADD_TO_BYSTANDERS                                                                          \
    "{\"type\": \"add_components\", \"class\": \"Bystander\", \"components\": {\"T%zu\": {}}"

typedef void member_writer(FILE *file, size_t i, size_t count);

/* It adds a component of its own to each Bystander. */
static void write_plain(FILE *file, size_t i, size_t count) {
    (void)count;
    fprintf(file, "\"requires\": [\"crowd\"], \"actions\": [" ADD_TO_BYSTANDERS "}]", i);
}

/* As write_plain(), and the first few each load a level. */
static void write_with_level(FILE *file, size_t i, size_t count) {
    (void)count;
    fprintf(file, "\"requires\": [\"crowd\"], \"actions\": [" ADD_TO_BYSTANDERS "}", i);
    fputs(i < LEVELS ? ", {\"type\": \"load_level\", \"path\": \"level.json\"}]" : "]", file);
}

static size_t some_feature(size_t i, uint64_t edge, size_t limit) {
    return limit ? (size_t)(((i * 5 + edge) * 0x9e3779b97f4a7c15U >> 32) % limit) : 0;
}

static void write_links(FILE *file, size_t i, size_t count, size_t with_count) {
    size_t used[] = {some_feature(i, 3, count), some_feature(i, 4, count)};
    fputs("\"requires\": [\"crowd\"", file);
    for (uint64_t edge = 1; i && edge <= 2; edge++)
        fprintf(file, ", \"f%zu\"", some_feature(i, edge, i));
    fprintf(file,
            "], \"uses\": [\"f%zu\", {\"name\": \"f%zu\", \"version\": \"*\"}],"
            " \"actions\": [" ADD_TO_BYSTANDERS "}",
            used[0], used[1], i);
    for (size_t edge = 0; edge < with_count; edge++)
        fprintf(file, ", " ADD_TO_BYSTANDERS ", \"with\": [\"f%zu\"]}", used[edge], used[edge]);
    fputc(']', file);
}

/* It also requires two earlier features, and uses two others. */
static void write_linked(FILE *file, size_t i, size_t count) {
    write_links(file, i, count, 0);
}

/* It also has an action with each of those that it uses. */
static void write_partnered(FILE *file, size_t i, size_t count) {
    write_links(file, i, count, 2);
}

/* Features f0, f1 and so on, and one more than `count`. Each has a type, and the members that
 * `write` gives. */
static void write_features(struct testbed *testbed, size_t count, member_writer *write) {
    const char *temp = getenv("TMPDIR");
    if (asprintf(&testbed->folder, "%s/davit-bench-XXXXXX", temp ? temp : "/tmp") < 0 ||
        !mkdtemp(testbed->folder))
        bench_die("cannot make a temporary folder");
    folder_create(testbed, "experiences");
    folder_create(testbed, "plugins");
    for (size_t i = 0; i <= count; i++) {
        char relative[64];
        snprintf(relative, sizeof relative, "plugins/f%zu", i);
        folder_create(testbed, relative);
        snprintf(relative, sizeof relative, "plugins/f%zu/feature.json", i);
        FILE *file = file_create(testbed, relative);
        fprintf(file,
                "{\"name\": \"f%zu\", \"components\": {\"T%zu\": {\"n\": {\"type\": \"i32\"}}}, ",
                i, i);
        write(file, i, count);
        fputc('}', file);
        fclose(file);
    }
}

static void write_experience(const struct testbed *testbed, const char *relative, size_t count,
                             const char *other) {
    FILE *file = file_create(testbed, relative);
    fputs("{\"features\": [", file);
    for (size_t i = 0; i < count; i++) fprintf(file, "\"f%zu\", ", i);
    fprintf(file, "\"%s\"]}", other);
    fclose(file);
}

/* Each actor has a name and three values. One in four has a tag, and owns the next three. */
static void write_level(const struct testbed *testbed, size_t feature, size_t count) {
    char relative[64];
    snprintf(relative, sizeof relative, "plugins/f%zu/level.json", feature);
    FILE *file = file_create(testbed, relative);
    fputs("{\"actors\": [", file);
    for (size_t i = 0; i < count; i++) {
        fprintf(file, "%s\n  {\"class\": \"Mover\", \"name\": \"mover%zu\", ", i ? "," : "", i);
        if (i % PLACED_FAMILY)
            fprintf(file, "\"owner\": \"mover%zu\",", i - i % PLACED_FAMILY);
        else
            fputs("\"tags\": [\"leader\"],", file);
        fprintf(file,
                "\n   \"components\": {\"Position\": {\"x\": %zu.25}, \"Velocity\": {\"x\": -1.5},"
                " \"Body\": {\"mass\": %zu}}}",
                i, 50 + i % 40);
    }
    fputs("\n]}\n", file);
    fclose(file);
}

/* With NULL, to none. */
static void ask_switch(struct testbed *testbed, const char *relative) {
    char path[PATH_SIZE];
    testbed_check(testbed, davit_experience_switch(
                               testbed->world, relative ? path_in(testbed, path, relative) : NULL));
}

static void switch_to(struct testbed *testbed, const char *relative) {
    ask_switch(testbed, relative);
    testbed_check(testbed, davit_host_settle(testbed->host, 0));
}

static void *open_switch_many(size_t bystanders) {
    struct testbed *testbed = open_among(bystanders);
    testbed_keep(testbed, "plain");
    write_features(testbed, KEPT, write_plain);
    write_experience(testbed, "experiences/glow.json", KEPT, "glow");
    write_experience(testbed, "experiences/plain.json", KEPT, "plain");
    switch_to(testbed, "experiences/plain.json");
    return testbed;
}

static void *open_switch_few(size_t bystanders) {
    return open_switch_many(bystanders / 100);
}

static struct sample switch_and_back(void *state) {
    struct testbed *testbed = state;
    uint64_t started = watch_start();
    switch_to(testbed, "experiences/glow.json");
    switch_to(testbed, "experiences/plain.json");
    double time = watch_stop(started, 2) / 1e3;
    return (struct sample){time, testbed_calls(testbed)};
}

static void *open_unrequested(size_t count) {
    return testbed_open(count, 0);
}

static void *open_requested(size_t count) {
    struct testbed *testbed = testbed_open(count, 0);
    testbed_activate(testbed, "plain");
    for (int i = 0; i < UNRELATED; i++) {
        davit_request_desc request = {.priority = i,
                                      .class_name = i % 2 ? "Mover" : "Bystander",
                                      .type = "Tint",
                                      .when = i % 4 < 2 ? DAVIT_NAMES("lit") : NULL};
        testbed_check(testbed, davit_component_request(testbed->world, request, NULL));
    }
    return testbed;
}

static struct sample spawn(void *state) {
    return testbed_time_spawns(state);
}

static struct testbed *open_features(size_t count, double budget, member_writer *write) {
    struct testbed *testbed = testbed_open(count, budget);
    write_features(testbed, count, write);
    write_experience(testbed, "experiences/all.json", count, "crowd");
    testbed_check(testbed,
                  testbed->crowd->spawn(testbed->scope, "Bystander", testbed->actors, 1, 1));
    return testbed;
}

static void *open_load_many(size_t count) {
    return open_features(count, 0, write_plain);
}

static void *open_load_few(size_t count) {
    return open_features(count / 10, 0, write_plain);
}

static void *open_staged(size_t count) {
    return open_features(count, load_budget, write_plain);
}

static void *open_staged_levels(size_t count) {
    struct testbed *testbed = open_features(count, load_budget, write_with_level);
    for (size_t i = 0; i < LEVELS; i++) write_level(testbed, i, PLACED_FOR_A_FEATURE * count);
    return testbed;
}

static void *open_mods_many(size_t count) {
    return open_features(count, 0, write_linked);
}

static void *open_mods_few(size_t count) {
    return open_mods_many(count / 10);
}

static void *open_partnered_many(size_t count) {
    return open_features(count, 0, write_partnered);
}

static void *open_partnered_few(size_t count) {
    return open_partnered_many(count / 10);
}

static void *open_loaded_many(size_t count) {
    struct testbed *testbed = open_partnered_many(count);
    switch_to(testbed, "experiences/all.json");
    return testbed;
}

static void *open_loaded_few(size_t count) {
    return open_loaded_many(count / 10);
}

/* Only the activations are timed. The proof is how many of them added a feature. */
static struct sample activate_one_more(void *state) {
    struct testbed *testbed = state;
    struct sample sample = {0};
    char name[32];
    snprintf(name, sizeof name, "f%zu", testbed->count);
    for (int i = 0; i < REPEATS; i++) {
        uint64_t started = watch_start();
        testbed_activate(testbed, name);
        sample.figure += watch_stop(started, REPEATS) / 1e3;
        davit_feature_info info = {0};
        testbed_check(testbed, davit_feature_describe(testbed->world, name, &info));
        sample.proof += info.state == DAVIT_FEATURE_ACTIVE;
        testbed_deactivate(testbed, name);
    }
    return sample;
}

/* The proof is 1 if all of them are active. */
static struct sample unload(struct testbed *testbed, double figure) {
    struct sample sample = {figure,
                            davit_feature_list(testbed->world, NULL, 0) == testbed->count + 1};
    switch_to(testbed, NULL);
    return sample;
}

static struct sample load(void *state) {
    uint64_t started = watch_start();
    switch_to(state, "experiences/all.json");
    return unload(state, watch_stop(started, 1) / 1e6);
}

static struct sample load_in_frames(void *state) {
    struct testbed *testbed = state;
    double worst = 0;
    ask_switch(testbed, "experiences/all.json");
    while (davit_host_is_busy(testbed->host)) {
        uint64_t started = watch_start();
        testbed_check(testbed, davit_host_tick(testbed->host, 1.0 / 60));
        double time = watch_stop(started, 1) / 1e6;
        if (time > worst) worst = time;
    }
    return unload(testbed, worst);
}

/* The whole command is timed, with its start and its named scenarios. */
static struct sample soak(void *state) {
    size_t cycles = *(size_t *)state;
    char count[32];
    snprintf(count, sizeof count, "%zu", cycles);
    char *arguments[] = {DAVIT_TEST_PROGRAM,
                         "soak",
                         BENCH_FEATURES "/glow",
                         "--path",
                         BENCH_FEATURES,
                         "--cycles",
                         count,
                         NULL};
    posix_spawn_file_actions_t quiet;
    posix_spawn_file_actions_init(&quiet);
    posix_spawn_file_actions_addopen(&quiet, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    pid_t child;
    int status;
    watch_count_own_time(false);
    uint64_t started = watch_start();
    if (posix_spawn(&child, arguments[0], &quiet, NULL, arguments, environ) ||
        waitpid(child, &status, 0) < 0 || status)
        bench_die("%s soak %s failed", arguments[0], arguments[2]);
    posix_spawn_file_actions_destroy(&quiet);
    return (struct sample){1e9 / watch_stop(started, cycles), cycles};
}

const struct side among_many = {open_among_many, toggle, testbed_close};
const struct side among_few = {open_among_few, toggle, testbed_close};
const struct side switch_many = {open_switch_many, switch_and_back, testbed_close};
const struct side switch_few = {open_switch_few, switch_and_back, testbed_close};
const struct side spawn_requested = {open_requested, spawn, testbed_close};
const struct side spawn_unrequested = {open_unrequested, spawn, testbed_close};
const struct side load_many = {open_load_many, load, testbed_close};
const struct side load_few = {open_load_few, load, testbed_close};
const struct side mods_many = {open_mods_many, load, testbed_close};
const struct side mods_few = {open_mods_few, load, testbed_close};
const struct side partnered_many = {open_partnered_many, load, testbed_close};
const struct side partnered_few = {open_partnered_few, load, testbed_close};
const struct side one_more_many = {open_loaded_many, activate_one_more, testbed_close};
const struct side one_more_few = {open_loaded_few, activate_one_more, testbed_close};
const struct side staged_load = {open_staged, load_in_frames, testbed_close};
const struct side staged_levels = {open_staged_levels, load_in_frames, testbed_close};
const struct side soak_rate = {open_size, soak, free};
