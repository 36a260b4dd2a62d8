#include "tools/cli/check_subjects.h"

#include "tools/folders.h"

#include <errno.h>
#include <fts.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { FOLDERS_TO_PLUGINS = 4 };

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

/* The folder is resolved and the leaf is not: a file finds its neighbours from where it is. */
static void add_file(struct words *files, const char *path) {
    char *folder = text_folder(path), *real = realpath(folder, NULL);
    words_take(files, text_format("%s/%s", real ? real : folder, basename(path)));
    free(real);
    free(folder);
}

void words_add_real(void *words, const char *path) {
    char *real = realpath(path, NULL);
    words_add(words, real ? real : path);
    free(real);
}

static void refuse(struct subjects *subjects, davit_status code, const char *path,
                   const char *cause) {
    findings_add_error(subjects->findings, code, NULL, path, text_format("%s: %s", path, cause));
}

/* The search is from the end, where a walk has just left it. */
const char *subjects_pack_root(const struct subjects *subjects, const char *folder) {
    for (size_t i = subjects->pack_count; i-- > 0;) {
        if (!strcmp(subjects->packs[i].folder, folder)) return subjects->packs[i].root;
    }
    return NULL;
}

/* `tree` is the operand that it was found in, or NULL if it was given. */
static void add_feature(struct subjects *subjects, const char *folder, const char *tree) {
    words_add_real(&subjects->features, folder);
    struct pack pack = {text_folder(subjects->features.items[subjects->features.count - 1]),
                        pack_root(folder, tree)};
    if (pack.root && !subjects_pack_root(subjects, pack.folder)) {
        *ARRAY_ADD(subjects->packs, subjects->pack_count) = pack;
        return;
    }
    free(pack.folder);
    free(pack.root);
}

/* False if what is below it is to be passed over. */
static bool visit_entry(struct subjects *subjects, const FTSENT *entry, const char *root) {
    const char *path = entry->fts_path;
    bool is_given = entry->fts_level == FTS_ROOTLEVEL;
    if (!is_given && is_foreign(entry->fts_name)) return false;
    if (entry->fts_info == FTS_D) {
        if (!folder_holds(path, MANIFEST_FILE)) return true;
        add_feature(subjects, path, is_given ? NULL : root);
    } else if (entry->fts_info == FTS_NS || entry->fts_info == FTS_DNR) {
        refuse(subjects, DAVIT_IO, path, strerror(entry->fts_errno));
    } else if (entry->fts_info == FTS_DP || entry->fts_info == FTS_DC) {
        return true;
    } else if (!strcmp(basename(path), MANIFEST_FILE)) {
        char *folder = text_folder(path);
        add_feature(subjects, folder, NULL);
        free(folder);
    } else if (is_given || text_has_suffix(path, ".json")) {
        add_file(&subjects->files, path);
    }
    return false;
}

static size_t count_finds(const struct subjects *subjects) {
    return subjects->features.count + subjects->files.count + subjects->findings->errors;
}

static void walk_tree(struct subjects *subjects, char *root) {
    size_t before = count_finds(subjects);
    FTS *tree = fts_open((char *[]){root, NULL}, FTS_LOGICAL, NULL);
    if (!tree) refuse(subjects, DAVIT_IO, root, strerror(errno));
    for (FTSENT *entry; tree && (entry = fts_read(tree)) != NULL;) {
        if (!visit_entry(subjects, entry, root)) fts_set(tree, entry, FTS_SKIP);
    }
    if (tree) fts_close(tree);
    if (count_finds(subjects) == before)
        refuse(subjects, DAVIT_ABSENT, root, "it holds no feature and no JSON file");
}

static void hear_location(void *path, const char *name, const char *found) {
    (void)name;
    *(char **)path = text_copy(found);
}

static void hear_fault(void *path, const struct davit_finding *finding) {
    if (finding->file && !*(char **)path) *(char **)path = text_copy(finding->file);
}

/* What is no path may be the name of an experience. */
static void walk_operand(struct subjects *subjects, davit_host *host, char *operand) {
    char *path = NULL;
    if (access(operand, F_OK))
        davit_inspect_plan(host, operand, NULL, DAVIT_STANDALONE,
                           &(struct davit_plan_visitor){
                               .experience = hear_location, .finding = hear_fault, .user = &path});
    walk_tree(subjects, path ? path : operand);
    free(path);
}

char *subject_plugins(const char *file) {
    char *folder = text_folder(file), *plugins = NULL;
    for (int up = 0; up < FOLDERS_TO_PLUGINS && !plugins; up++) {
        char *parent = text_folder(folder);
        free(folder);
        folder = parent;
        if (folder_holds(folder, "plugins")) plugins = text_format("%s/plugins", folder);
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
    bool is_deep = plugins && !folder_holds(parent, "plugins") &&
                   !folder_holds(folder, MANIFEST_FILE) && strcmp(basename(folder), "experiences");
    free(plugins);
    free(parent);
    free(folder);
    return is_deep;
}

void subjects_gather(struct subjects *subjects, davit_host *host, const struct words *paths) {
    for (size_t i = 0; i < paths->count; i++) walk_operand(subjects, host, paths->items[i]);
    words_sort(&subjects->features);
    words_sort(&subjects->files);

    struct words others = {0}, listed = {0};
    for (size_t i = 0; i < subjects->files.count; i++) {
        const char *file = subjects->files.items[i];
        if (davit_inspect_is_save(host, file)) {
            words_add(&subjects->saves, file);
            continue;
        }
        switch (davit_inspect_file(host, file, words_add_real, &listed)) {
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
    words_free(&others);
    words_free(&listed);
}

void subjects_free(struct subjects *subjects) {
    for (size_t i = 0; i < subjects->pack_count; i++) {
        free(subjects->packs[i].folder);
        free(subjects->packs[i].root);
    }
    free(subjects->packs);
    words_free(&subjects->features);
    words_free(&subjects->experiences);
    words_free(&subjects->levels);
    words_free(&subjects->saves);
    words_free(&subjects->sets);
    words_free(&subjects->files);
}
