/* Checks and runs each input as a manifest, an experience, an action set and a level. One that is
 * refused must leave the world as it was. */
#include "sandbox.h"

#include "base/memory.h"
#include "base/names.h"
#include "inspect/inspect.h"
#include "json/parser.h"

#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static char folder[PATH_MAX], subject[PATH_MAX], lister[PATH_MAX];
static FILE *subject_file;

static void link_to_game(const char *target, const char *name) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    require(symlink(target, path) == 0);
}

int LLVMFuzzerInitialize(int *count, char ***arguments) {
    (void)count, (void)arguments;
    snprintf(folder, sizeof folder, "%s/subject", sandbox_scratch());
    snprintf(subject, sizeof subject, "%s/feature.json", folder);
    snprintf(lister, sizeof lister, "%s/lister.json", sandbox_scratch());
    require(mkdir(folder, 0700) == 0);
    link_to_game(GAME "/experiences/sets", "sets");
    link_to_game(GAME "/experiences/levels", "levels");
    subject_file = fopen(subject, "w");
    FILE *file = fopen(lister, "w");
    require(subject_file && file);
    fputs("{\"features\": \"yard\", \"action_sets\": \"subject/feature.json\"}", file);
    require(fclose(file) == 0);
    return 0;
}

/* Most inputs end here, at a small part of the cost of a host. */
static bool is_json(const uint8_t *data, size_t size) {
    struct base base;
    base_init(&base, sandbox_host_desc());
    struct document *document = mem_alloc(&base, sizeof *document);
    struct place fault;
    davit_status status = document_parse(&base, document, data, size, &fault);
    /* No place would mean that cJSON refused what the scanner passed. */
    require(!status || fault.line);
    document_free(&base, document);
    names_free(&base);
    return !status;
}

static davit_status load_level(davit_scope world, const char *path) {
    return davit_level_load(world, path, NULL);
}

static void attempt(davit_host *host, davit_scope world,
                    davit_status (*ask)(davit_scope world, const char *what), const char *what) {
    uint64_t before = 0;
    uint64_t after = 0;
    require(davit_world_hash(world, &before) == DAVIT_OK);
    davit_status status = ask(world, what);
    if (!status) status = davit_host_settle(host, 0);
    require(!status || *davit_error(world));
    require(davit_world_hash(world, &after) == DAVIT_OK);
    require(!status || after == before);
}

static void hear_finding(void *user, const struct davit_finding *finding) {
    (void)user;
    require(finding->code && *finding->message);
}

static void ignore_opening(void *user, const char *path, const char *feature) {
    (void)user, (void)path, (void)feature;
}

static void ignore_level(void *user, const char *path) {
    (void)user, (void)path;
}

/* Unlike a run, a check goes on with what is left of a faulty file. */
static void check_as(davit_host *host, enum davit_subject kind, const char *path) {
    davit_inspect_check(host, &(struct davit_check){.subject = kind,
                                                    .paths = DAVIT_NAMES(path),
                                                    .finding = hear_finding,
                                                    .opening = ignore_opening,
                                                    .level = ignore_level});
}

void fuzz_one(const uint8_t *data, size_t size) {
    if (!is_json(data, size)) return;
    require(pwrite(fileno(subject_file), data, size, 0) == (ssize_t)size);
    require(ftruncate(fileno(subject_file), (off_t)size) == 0);

    davit_host_desc desc = *sandbox_host_desc();
    /* The game's come first, or an input that calls itself "yard" would hide that one. */
    desc.feature_paths = DAVIT_NAMES(GAME "/plugins", folder);
    davit_host *host = NULL;
    davit_scope world;
    require(!davit_host_create(&desc, &host));
    check_as(host, DAVIT_SUBJECT_FEATURES, folder);
    check_as(host, DAVIT_SUBJECT_EXPERIENCE, subject);
    require(!davit_world_create(host, NULL, &world));
    require(!davit_feature_activate(world, "yard") && !davit_host_settle(host, 0));
    attempt(host, world, load_level, subject);
    attempt(host, world, davit_feature_activate, "subject");
    attempt(host, world, davit_experience_switch, subject);
    attempt(host, world, davit_experience_switch, lister);
    require(!davit_host_tick(host, 0.1) && !davit_host_destroy(host));
}
