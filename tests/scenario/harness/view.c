#include "view.h"

#include <ftw.h>
#include <inttypes.h>
#include <string.h>

enum { MAX_FEATURES = 32 };

davit_value field_in(davit_scope world, davit_actor actor, const char *field) {
    davit_field found;
    davit_value value = {0};
    if (davit_field_find(world, field, &found) != DAVIT_OK) return value;
    davit_status status = davit_field_get(world, actor, found, &value);
    if (status != DAVIT_ABSENT) assert_ok(status);
    return value;
}

double value_in(davit_scope world, davit_actor actor, const char *field) {
    davit_value value = field_in(world, actor, field);
    return davit_value_number(&value, NO_VALUE);
}

double value_of(davit_actor actor, const char *field) {
    return value_in(fx.world, actor, field);
}

static int class_query(davit_scope world, const char *class_name, davit_actor *first) {
    davit_class of;
    size_t count;
    if (davit_class_find(world, class_name, &of) != DAVIT_OK) return 0;
    assert_ok(davit_actor_query(world, (davit_query_desc){.of = of}, first, 1, &count));
    return (int)count;
}

int count_in(davit_scope world, const char *class_name) {
    davit_actor first;
    return class_query(world, class_name, &first);
}

int count_of(const char *class_name) {
    return count_in(fx.world, class_name);
}

davit_actor first_of(const char *class_name) {
    davit_actor first = {0};
    assert_that(class_query(fx.world, class_name, &first) > 0);
    return first;
}

bool is_alive(davit_actor actor) {
    return davit_actor_is_alive(fx.world, actor);
}

const char *active_in(davit_scope world) {
    const char *names[MAX_FEATURES];
    size_t count = davit_feature_list(world, names, MAX_FEATURES);
    assert_that(count <= MAX_FEATURES);
    const char *text = count ? names[0] : "";
    for (size_t i = 1; i < count; i++) text = text_of("%s %s", text, names[i]);
    return text;
}

davit_feature_info feature_of(const char *feature) {
    davit_feature_info info;
    assert_ok(davit_feature_describe(fx.world, feature, &info));
    return info;
}

davit_experience_info experience_of(davit_scope world) {
    davit_experience_info info;
    assert_ok(davit_experience_describe(world, &info));
    return info;
}

const char *snapshot_of(davit_scope world) {
    const char *experience = experience_of(world).name;
    return text_of("%s [%s], %d actors, %" PRIu64 " entries, hash %" PRIx64,
                   experience ? experience : "-", active_in(world), count_in(world, "Actor"),
                   ledger_count(world), state_hash(world));
}

static int maps_scan(const char **latest) {
    const char *folder = temp_path("copies/");
    char *rest = file_read("/proc/self/maps", NULL);
    int count = 0;
    *latest = "";
    for (const char *line; (line = strsep(&rest, "\n")) != NULL;) {
        const char *path = strstr(line, folder);
        if (!path || !strcmp(path, *latest)) continue;
        *latest = path;
        count++;
    }
    return count;
}

int copies_mapped(void) {
    const char *latest;
    return maps_scan(&latest);
}

const char *copy_path(void) {
    const char *latest;
    assert_that(maps_scan(&latest) > 0);
    return latest;
}

static int libraries_seen;

static int library_count(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status;
    libraries_seen += kind == FTW_F && strstr(path + walk->base, ".so");
    return 0;
}

int copies_on_disk(void) {
    libraries_seen = 0;
    assert_that(nftw(temp_path("copies"), library_count, 16, FTW_PHYS) == 0);
    return libraries_seen;
}
