#include "rig.h"

#include <ftw.h>
#include <stdlib.h>

void rig_check(const struct rig *rig, davit_status status) {
    if (status) bench_die("%s", davit_error(davit_host_scope(rig->host)));
}

struct rig *rig_open(size_t count, double load_budget) {
    struct rig *rig = bench_alloc(1, sizeof *rig);
    rig->count = count;
    rig->actors = bench_alloc(count, sizeof *rig->actors);
    if (davit_host_create(DAVIT_DESC(davit_host_desc, .feature_paths = DAVIT_NAMES(BENCH_FEATURES),
                                     .load_budget = load_budget),
                          &rig->host))
        bench_die("cannot make a host");
    rig_check(rig, davit_world_create(rig->host, DAVIT_DESC(davit_world_desc, .name = "main"),
                                      &rig->world));
    rig_check(rig, davit_world_create(rig->host, DAVIT_DESC(davit_world_desc, .name = "keeper"),
                                      &rig->keeper));
    rig_activate(rig, "crowd");

    davit_service service;
    rig_check(rig, davit_service_find(rig->world, "crowd", 1, &service));
    rig->crowd = service.functions;
    rig->calls = service.instance;
    return rig;
}

static int remove_path(const char *path, const struct stat *facts, int kind, struct FTW *walk) {
    (void)facts;
    (void)kind;
    (void)walk;
    return remove(path);
}

void rig_close(void *state) {
    enum { OPEN_FOLDERS = 8 };
    struct rig *rig = state;
    if (davit_host_destroy(rig->host)) bench_die("cannot destroy the host");
    if (rig->folder) nftw(rig->folder, remove_path, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
    free(rig->folder);
    free(rig->actors);
    free(rig);
}

void rig_spawn(struct rig *rig, const char *class_name, size_t family) {
    rig_check(rig, rig->crowd->spawn(rig->world, class_name, rig->actors, rig->count, family));
}

void rig_keep(struct rig *rig, const char *feature) {
    rig_check(rig, davit_feature_activate(rig->keeper, feature));
    rig_check(rig, davit_host_settle(rig->host, 0));
}

void rig_activate(struct rig *rig, const char *feature) {
    rig_check(rig, davit_feature_activate(rig->world, feature));
    rig_check(rig, davit_host_settle(rig->host, 0));
}

void rig_deactivate(struct rig *rig, const char *feature) {
    rig_check(rig, davit_feature_deactivate(rig->world, feature));
    rig_check(rig, davit_host_settle(rig->host, 0));
}

uint64_t rig_calls(struct rig *rig) {
    uint64_t calls = *rig->calls;
    *rig->calls = 0;
    return calls;
}

uint64_t rig_count_with(struct rig *rig, const char *type) {
    davit_query_desc query = {0};
    size_t count;
    rig_check(rig, davit_type_find(rig->world, type, 0, &query.with));
    rig_check(rig, davit_actor_query(rig->world, query, NULL, 0, &count));
    return count;
}
