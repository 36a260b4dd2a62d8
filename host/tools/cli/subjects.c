#include "tools/cli/subjects.h"

#include <errno.h>
#include <fts.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { PLUGINS_TABLE_MATCH = 4 };

/* What a project's tree often has that is JSON, and not for davit. */
static bool is_foreign(const char *leaf) {
    static const char *const names[] = {
        "CMakeFiles",   "CMakePresets.json", "CMakeUserPresets.json", "compile_commands.json",
        "node_modules", "package.json",      "package-lock.json",     "vcpkg.json"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (!strcmp(leaf, names[i])) return true;
    }
    return *leaf == '.' || text_has_suffix(leaf, ".schema.json");
}

static bool holds(const char *folder, const char *leaf) {
    char *path = text_format("%s/%s", folder, leaf);
    bool exists = !access(path, F_OK);
    free(path);
    return exists;
}

/* The folder is resolved and the leaf is not, since a file finds its neighbours from where it is.
 */
static void add_file(struct words *files, const char *path) {
    char *folder = text_folder(path), *real = realpath(folder, NULL);
    char *whole = text_format("%s/%s", real ? real : folder, basename(path));
    words_add(files, whole);
    free(whole);
    free(real);
    free(folder);
}

static void add_real(void *words, const char *path) {
    char *real = realpath(path, NULL);
    words_add(words, real ? real : path);
    free(real);
}

static void refuse(struct findings *findings, davit_status code, const char *path,
                   const char *cause) {
    char *message = text_format("%s: %s", path, cause);
    findings_collect(findings,
                     &(struct davit_finding){
                         .level = DAVIT_LOG_ERROR, .code = code, .file = path, .message = message});
    free(message);
}

struct walk {
    struct subjects *subjects;
    struct findings *findings;
    struct words files;
};

/* False if what is below it is to be passed over. */
static bool visit_entry(struct walk *walk, const FTSENT *entry) {
    const char *path = entry->fts_path;
    bool is_given = entry->fts_level == FTS_ROOTLEVEL;
    if (!is_given && is_foreign(entry->fts_name)) return false;
    if (entry->fts_info == FTS_D) {
        if (!holds(path, "feature.json")) return true;
        add_real(&walk->subjects->features, path);
    } else if (entry->fts_info == FTS_NS || entry->fts_info == FTS_DNR) {
        refuse(walk->findings, DAVIT_IO, path, strerror(entry->fts_errno));
    } else if (entry->fts_info == FTS_DP || entry->fts_info == FTS_DC) {
        return true;
    } else if (!strcmp(basename(path), "feature.json")) {
        char *folder = text_folder(path);
        add_real(&walk->subjects->features, folder);
        free(folder);
    } else if (is_given || text_has_suffix(path, ".json")) {
        add_file(&walk->files, path);
    }
    return false;
}

static size_t count_finds(const struct walk *walk) {
    return walk->subjects->features.count + walk->files.count + walk->findings->errors;
}

static void walk_tree(struct walk *walk, char *root) {
    size_t before = count_finds(walk);
    FTS *tree = fts_open((char *[]){root, NULL}, FTS_LOGICAL, NULL);
    if (!tree) refuse(walk->findings, DAVIT_IO, root, strerror(errno));
    for (FTSENT *entry; tree && (entry = fts_read(tree)) != NULL;) {
        if (!visit_entry(walk, entry)) fts_set(tree, entry, FTS_SKIP);
    }
    if (tree) fts_close(tree);
    if (count_finds(walk) == before)
        refuse(walk->findings, DAVIT_ABSENT, root, "it holds no feature and no JSON file");
}

static void hear_location(void *path, const char *name, const char *found) {
    (void)name;
    *(char **)path = text_copy(found);
}

static void hear_fault(void *path, const struct davit_finding *finding) {
    if (finding->file && !*(char **)path) *(char **)path = text_copy(finding->file);
}

/* What is no path may be the name of an experience. */
static void walk_operand(struct walk *walk, davit_host *host, char *operand) {
    char *path = NULL;
    if (access(operand, F_OK))
        davit_inspect_plan(host, operand, NULL, DAVIT_STANDALONE,
                           &(struct davit_plan_visitor){
                               .experience = hear_location, .finding = hear_fault, .user = &path});
    walk_tree(walk, path ? path : operand);
    free(path);
}

char *subject_plugins(const char *file) {
    char *folder = text_folder(file), *plugins = NULL;
    for (int up = 0; up < PLUGINS_TABLE_MATCH && !plugins; up++) {
        char *parent = text_folder(folder);
        free(folder);
        folder = parent;
        if (holds(folder, "plugins")) plugins = text_format("%s/plugins", folder);
    }
    free(folder);
    return plugins;
}

/* An action set has no key of its own. It shows by being listed, which gets it checked with those
 * that list it, or else by lying too deep for the rule that finds an experience's plugins/. */
static bool is_listed(const char *file, const struct words *listed) {
    char *real = realpath(file, NULL);
    bool is_found = real && words_search(listed, real);
    free(real);
    return is_found;
}

static bool lies_deep(const char *file) {
    char *folder = text_folder(file), *parent = text_folder(folder);
    char *plugins = subject_plugins(file);
    bool is_deep = plugins && !holds(parent, "plugins") && !holds(folder, "feature.json") &&
                   strcmp(basename(folder), "experiences");
    free(plugins);
    free(parent);
    free(folder);
    return is_deep;
}

void subjects_gather(struct subjects *subjects, davit_host *host, const struct words *paths,
                     struct findings *findings) {
    struct walk walk = {.subjects = subjects, .findings = findings};
    for (size_t i = 0; i < paths->count; i++) walk_operand(&walk, host, paths->items[i]);
    words_sort(&subjects->features);
    words_sort(&walk.files);

    struct words others = {0}, listed = {0};
    for (size_t i = 0; i < walk.files.count; i++) {
        const char *file = walk.files.items[i];
        switch (davit_inspect_file(host, file, add_real, &listed)) {
        case DAVIT_SUBJECT_LEVEL: words_add(&subjects->levels, file); break;
        case DAVIT_SUBJECT_ACTION_SET: words_add(&others, file); break;
        default: words_add(&subjects->experiences, file);
        }
    }
    words_sort(&listed);
    for (size_t i = 0; i < others.count; i++) {
        const char *file = others.items[i];
        if (!is_listed(file, &listed))
            words_add(lies_deep(file) ? &subjects->sets : &subjects->experiences, file);
    }
    words_sort(&subjects->experiences);
    subjects->file_count = walk.files.count;
    words_free(&others);
    words_free(&listed);
    words_free(&walk.files);
}

void subjects_free(struct subjects *subjects) {
    words_free(&subjects->features);
    words_free(&subjects->experiences);
    words_free(&subjects->levels);
    words_free(&subjects->sets);
}
