/* davit against itself: ten times the features, services or worlds. Each run has a new host. */
#include "bench.h"

#include <davit/host.h>
#include <ftw.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/stat.h>

enum { TEXT_SIZE = 4096, STRIDE = 7919 };

struct trial {
    size_t count;
    davit_host *host;
    davit_scope world;
    char folder[TEXT_SIZE];
    char text[TEXT_SIZE];
    uint64_t started;
};

/* For the plugins below, which have no other way to it. */
static struct trial *current;
static bool is_broken;

static void check(davit_status status) {
    if (status) bench_die("%s", davit_error(davit_host_scope(current->host)));
}

/* Good until the next call. */
DAVIT_PRINTF(1, 2) static const char *text(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(current->text, sizeof current->text, format, arguments);
    va_end(arguments);
    return current->text;
}

/* Each index once, in no order that an implementation could favour. */
static size_t scattered(size_t i) {
    return i * STRIDE % current->count;
}

static void *open_many(size_t count) {
    struct trial *trial = bench_alloc(1, sizeof *trial);
    const char *temp = getenv("TMPDIR");
    trial->count = count;
    snprintf(trial->folder, TEXT_SIZE, "%s/davit-bench-XXXXXX", temp ? temp : "/tmp");
    if (!mkdtemp(trial->folder)) bench_die("cannot make a temporary folder");
    return trial;
}

static void *open_few(size_t count) {
    return open_many(count / 10);
}

static int remove_file(const char *path, const struct stat *facts, int kind, struct FTW *at) {
    (void)facts, (void)kind, (void)at;
    return remove(path);
}

static void close_trial(void *state) {
    nftw(((struct trial *)state)->folder, remove_file, 8, FTW_DEPTH | FTW_PHYS);
    free(state);
}

static void ignore(void *user, const davit_message *message) {
    (void)user, (void)message;
}

static struct sample run_trial(struct trial *trial, void (*work)(size_t count)) {
    current = trial;
    is_broken = false;
    if (davit_host_create(
            DAVIT_DESC(davit_host_desc, .log = ignore, .feature_paths = DAVIT_NAMES(trial->folder)),
            &trial->host))
        bench_die("cannot make a host");
    check(davit_class_define(davit_host_scope(trial->host), (davit_class_desc){.name = "Cart"}));
    check(davit_world_create(trial->host, NULL, &trial->world));
    work(trial->count);
    davit_host_destroy(trial->host);
    return (struct sample){watch_stop(trial->started, 1) / 1e6, 1};
}

/* What follows is timed, up to and with the end of the host. */
static void start(void) {
    current->started = watch_start();
}

static void settle(void) {
    check(davit_host_settle(current->host, 0));
}

static void add(const char *manifest, davit_status (*on_activate)(davit_scope feature)) {
    check(davit_host_add_feature(
        current->host, manifest,
        on_activate ? DAVIT_DESC(davit_plugin, .abi = DAVIT_ABI, .on_activate = on_activate)
                    : NULL));
}

static void spawn(davit_scope world, const char *class_name) {
    davit_spawn_desc desc = {0};
    check(davit_class_find(world, class_name, &desc.of));
    check(davit_actor_spawn(world, desc, &(davit_actor){0}));
}

static void hold_each(size_t count, bool one_by_one) {
    for (size_t i = 0; i < count; i++) {
        check(davit_feature_activate(current->world, text("f%zu", i)));
        if (one_by_one) settle();
    }
    settle();
}

static void release_each(size_t count, bool one_by_one) {
    for (size_t i = 0; i < count; i++) {
        check(davit_feature_deactivate(current->world, text("f%zu", scattered(i))));
        if (one_by_one) settle();
    }
    settle();
}

static void add_base(void) {
    add("{\"name\": \"base\", \"components\": {\"T\": {\"n\": {\"type\": \"i32\"}}},"
        " \"actions\": [{\"type\": \"add_components\", \"class\": \"Cart\", \"components\": "
        "{\"T\": {}}}]}",
        NULL);
}

static void add_dependants(size_t count) {
    add_base();
    for (size_t i = 0; i < count; i++)
        add(text("{\"name\": \"f%zu\", \"requires\": [\"base\"], \"actions\": [{\"type\":"
                 " \"add_components\", \"class\": \"Cart\", \"components\": {\"T\": {}}}]}",
                 i),
            NULL);
    spawn(current->world, "Cart");
}

static void reload_fan(size_t count) {
    add_dependants(count);
    hold_each(count, false);
    start();
    check(davit_feature_reload(current->world, "base"));
    settle();
}

static davit_status fail_if_broken(davit_scope feature) {
    return is_broken ? davit_fail(feature, "it is broken") : DAVIT_OK;
}

static void reload_definers(size_t count, bool fails) {
    add_base();
    for (size_t i = 0; i < count; i++)
        add(text("{\"name\": \"f%zu\", \"requires\": [\"base\"], \"components\": {\"T%zu\": {\"n\":"
                 " {\"type\": \"i32\"}}}, \"classes\": {\"C%zu\": {\"components\": {\"T\": {}, "
                 "\"T%zu\": {}}}}}",
                 i, i, i, i),
            i + 1 == count ? fail_if_broken : NULL);
    hold_each(count, false);
    for (size_t i = 0; i < count; i++) spawn(current->world, text("C%zu", i));
    is_broken = fails;
    start();
    check(davit_feature_reload(current->world, "base"));
    if (!davit_host_settle(current->host, 0) == fails) bench_die("a reload went the wrong way");
}

static void reload_kinds(size_t count) {
    reload_definers(count, false);
}

static void reload_fails(size_t count) {
    reload_definers(count, true);
}

static void reload_each(size_t count) {
    for (size_t i = 0; i < count; i++)
        add(text("{\"name\": \"f%zu\", \"classes\": {\"C%zu\": {}}}", i, i), NULL);
    hold_each(count, false);
    for (size_t i = 0; i < count; i++) spawn(current->world, text("C%zu", i));
    start();
    for (size_t i = 0; i < count; i++) check(davit_feature_reload(current->world, text("f%zu", i)));
    settle();
}

static void held(size_t count) {
    add_dependants(count);
    start();
    hold_each(count, true);
    release_each(count, true);
}

static void held_queued(size_t count) {
    add_dependants(count);
    start();
    hold_each(count, false);
    release_each(count, false);
}

static void held_chain(size_t count) {
    add("{\"name\": \"f0\"}", NULL);
    for (size_t i = 1; i < count; i++)
        add(text("{\"name\": \"f%zu\", \"requires\": [\"f%zu\"]}", i, i - 1), NULL);
    start();
    hold_each(count, true);
    release_each(count, true);
}

static size_t number_of(davit_scope feature) {
    davit_feature_info info = {0};
    check(davit_feature_describe(feature, NULL, &info));
    return strtoul(info.name + 1, NULL, 10);
}

static davit_status hold_next(davit_scope feature) {
    return davit_feature_activate(feature, text("f%zu", (number_of(feature) + 1) % current->count));
}

static void holders(size_t count) {
    for (size_t i = 0; i < count; i++) add(text("{\"name\": \"f%zu\"}", i), hold_next);
    start();
    hold_each(1, true);
    release_each(1, true);
}

static void list(size_t count) {
    const char **names = bench_alloc(count, sizeof *names);
    for (size_t i = 0; i < count; i++) add(text("{\"name\": \"f%zu\"}", i), NULL);
    hold_each(count, false);
    start();
    for (int i = 0; i < 10; i++) davit_feature_list(current->world, names, count);
    free((void *)names);
}

static FILE *create(const char *path) {
    FILE *file = fopen(path, "w");
    if (!file) bench_die("cannot write %s", path);
    return file;
}

static void optional(size_t count) {
    for (size_t i = 0; i < count && !mkdir(text("%s/f%zu", current->folder, i), S_IRWXU); i++) {
        FILE *file = create(text("%s/f%zu/feature.json", current->folder, i));
        fprintf(file,
                "{\"name\": \"f%zu\", \"requires\": [{\"name\": \"x%zu\", \"optional\": true}]}", i,
                i);
        fclose(file);
    }
    start();
    hold_each(count, true);
}

static davit_status publish(davit_scope scope, const char *name, davit_entry *entry) {
    return davit_service_publish(scope, name, 1, (davit_service){&is_broken, NULL}, entry);
}

static void find(davit_scope scope, const char *name) {
    check(davit_service_find(scope, name, 1, &(davit_service){0}));
}

static void services(size_t count) {
    davit_entry *entries = bench_alloc(count, sizeof *entries);
    start();
    for (size_t i = 0; i < count; i++) check(publish(current->world, text("s%zu", i), &entries[i]));
    for (size_t i = 0; i < count; i++) find(current->world, text("s%zu", i));
    for (size_t i = 0; i < count; i++)
        check(davit_entry_release(current->world, entries[scattered(i)]));
    free(entries);
}

static davit_status provide(davit_scope feature) {
    return publish(feature, text("s%zu", number_of(feature)), NULL);
}

static davit_status use_all(davit_scope feature) {
    for (size_t i = current->count; i-- > 0;) find(feature, text("s%zu", i));
    return DAVIT_OK;
}

static void providers(size_t count) {
    add("{\"name\": \"f0\"}", provide);
    for (size_t i = 1; i < count; i++)
        add(text("{\"name\": \"f%zu\", \"requires\": [\"f%zu\"]}", i, i - 1), provide);
    add(text("{\"name\": \"user\", \"requires\": [\"f%zu\"]}", count - 1), use_all);
    start();
    check(davit_feature_activate(current->world, "user"));
    settle();
}

static davit_status serve_itself(davit_scope feature) {
    check(publish(feature, "s", NULL));
    find(feature, "s");
    return DAVIT_OK;
}

static void same_service(size_t count) {
    for (size_t i = 0; i < count; i++) add(text("{\"name\": \"f%zu\"}", i), serve_itself);
    start();
    hold_each(count, false);
}

static void idle(const davit_batch *batch) {
    (void)batch;
}

static davit_status move_or_draw(davit_scope feature) {
    if (number_of(feature) % 2 == 0)
        return davit_tick_add(feature, (davit_tick_desc){.name = "move", .run = idle}, NULL);
    return davit_tick_add(feature, (davit_tick_desc){.name = "draw", .after = "move", .run = idle},
                          NULL);
}

static void same_tick(size_t count) {
    for (size_t i = 0; i < count; i++) add(text("{\"name\": \"f%zu\"}", i), move_or_draw);
    start();
    hold_each(count, false);
    check(davit_host_tick(current->host, 1.0 / 60));
}

static void live_in_worlds(size_t count) {
    davit_scope *all = bench_alloc(count, sizeof *all);
    start();
    for (size_t i = 0; i < count; i++) {
        check(davit_world_create(current->host,
                                 DAVIT_DESC(davit_world_desc, .name = text("w%zu", i)), &all[i]));
        spawn(all[i], "Cart");
        check(davit_feature_activate(all[i], "base"));
        check(davit_host_update(current->host));
    }
    for (int i = 0; i < 10; i++) check(davit_host_tick(current->host, 1.0 / 60));
    check(davit_feature_reload(current->world, "base"));
    settle();
    for (size_t i = 0; i < count / 2; i++) check(davit_world_destroy(all[scattered(i)]));
    free(all);
}

static void worlds(size_t count) {
    add_base();
    live_in_worlds(count);
}

static void observe(const davit_transition *transition, void *user) {
    (void)transition, (void)user;
}

static davit_status serve_and_observe(davit_scope feature) {
    check(publish(feature, "s", NULL));
    find(feature, "s");
    return davit_feature_observe(feature, observe, NULL, NULL);
}

static void world_services(size_t count) {
    add("{\"name\": \"base\"}", serve_and_observe);
    live_in_worlds(count);
}

static void hear(davit_scope scope, void *user) {
    (void)scope, (void)user;
}

static const char *write_actions(const char *name, size_t count, size_t first) {
    FILE *file = create(text("%s/%s.json", current->folder, name));
    fputs("{\"actions\": [", file);
    for (size_t i = 0; i < count; i++)
        fprintf(file, "%s{\"type\": \"override\", \"setting\": \"s%zu\", \"set\": 1}", i ? "," : "",
                first + i);
    fputs("]}", file);
    fclose(file);
    return current->text;
}

static void load_listeners(size_t count) {
    check(davit_experience_switch(current->world, write_actions("none", 0, 0)));
    start();
    for (size_t i = 0; i < count; i++)
        check(davit_experience_listen(current->world, (int)(i % 3) - 1, hear, NULL, NULL));
    settle();
}

static void actions(size_t count) {
    check(davit_experience_switch(current->world, write_actions("day", count, 0)));
    check(davit_experience_switch(current->world, write_actions("night", count, count / 2)));
    start();
    settle();
}

#define SIDES(work)                                                                                \
    static struct sample run_##work(void *state) {                                                 \
        return run_trial(state, work);                                                             \
    }                                                                                              \
    const struct side work##_many = {open_many, run_##work, close_trial};                          \
    const struct side work##_few = {open_few, run_##work, close_trial}

SIDES(reload_fan);
SIDES(reload_kinds);
SIDES(reload_fails);
SIDES(reload_each);
SIDES(held);
SIDES(held_queued);
SIDES(held_chain);
SIDES(holders);
SIDES(list);
SIDES(optional);
SIDES(services);
SIDES(providers);
SIDES(same_service);
SIDES(same_tick);
SIDES(worlds);
SIDES(world_services);
SIDES(load_listeners);
SIDES(actions);
