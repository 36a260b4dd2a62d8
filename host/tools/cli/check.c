/* `davit check`. Each subject is checked in a child process, which reports in lines of JSON. */
#include "tools/child.h"
#include "tools/cli/check_save.h"
#include "tools/cli/commands.h"
#include "tools/cli/findings.h"
#include "tools/console/load_report.h"
#include "tools/folders.h"
#include "tools/session.h"

#include <errno.h>
#include <fts.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A subfolder of a folder of features. */
struct pack {
    char *folder, *root;
};

/* Real paths, each list of words sorted. */
struct subjects {
    struct words features; /* their folders */
    struct pack *packs;    /* that some of those are in */
    size_t pack_count;
    struct words experiences, levels, saves;
    struct words sets;         /* that none of the experiences lists */
    struct words files;        /* all but the features, with the action sets that are listed */
    struct findings *findings; /* for a path that leads to nothing */
};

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

static void add_real(void *words, const char *path) {
    char *real = realpath(path, NULL);
    words_add(words, real ? real : path);
    free(real);
}

/* Frees `message`. */
static void add_error(struct findings *findings, davit_status code, const char *feature,
                      const char *file, char *message) {
    findings_collect(findings,
                     &(struct davit_finding){DAVIT_LOG_ERROR, code, feature, file, message});
    free(message);
}

static void refuse(struct subjects *subjects, davit_status code, const char *path,
                   const char *cause) {
    add_error(subjects->findings, code, NULL, path, text_format("%s: %s", path, cause));
}

/* NULL unless `folder` is a pack. The search is from the end, where a walk has just left it. */
static const char *root_of(const struct subjects *subjects, const char *folder) {
    for (size_t i = subjects->pack_count; i-- > 0;) {
        if (!strcmp(subjects->packs[i].folder, folder)) return subjects->packs[i].root;
    }
    return NULL;
}

/* `tree` is the operand that it was found in, or NULL if it was given. */
static void add_feature(struct subjects *subjects, const char *folder, const char *tree) {
    add_real(&subjects->features, folder);
    struct pack pack = {text_folder(subjects->features.items[subjects->features.count - 1]),
                        pack_root(folder, tree)};
    if (pack.root && !root_of(subjects, pack.folder)) {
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

/* The nearest plugins/ a few folders above a file, for free(); or NULL. */
static char *subject_plugins(const char *file) {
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

static void subjects_gather(struct subjects *subjects, davit_host *host,
                            const struct words *paths) {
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
    words_free(&others);
    words_free(&listed);
}

static void subjects_free(struct subjects *subjects) {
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

enum { CHECK_SECONDS = 10 };

struct checking {
    struct invocation *call;
    double timeout;
    struct findings findings;
    struct words levels; /* that were checked with the action that loads them */
    struct words unfit;  /* features that crashed or hung */
    cJSON *loads;        /* what would become of each save that loads; NULL without any save */

    struct davit_check check; /* the one under way */
    const char *pack;         /* that its features are in, or NULL */
    FILE *to_parent;          /* in the child */
    cJSON *opening;           /* in the parent: the feature whose code is running, if any */
};

static void send_message(const struct checking *checking, cJSON *message) {
    json_print(checking->to_parent, message);
    cJSON_Delete(message);
}

static void send_finding(void *user, const struct davit_finding *finding) {
    const struct checking *checking = user;
    cJSON *message = finding_json(finding);
    if (checking->check.role != DAVIT_STANDALONE)
        json_add_text(message, "role", role_name(checking->check.role));
    send_message(checking, message);
}

static void send_opening(void *user, const char *path, const char *feature) {
    cJSON *message = must_have(cJSON_CreateObject());
    json_add_text(message, "opening", feature);
    json_add_text(message, "file", path);
    send_message(user, message);
}

static void send_level(void *user, const char *path) {
    cJSON *message = must_have(cJSON_CreateObject());
    json_add_text(message, "loads", path);
    send_message(user, message);
}

/* What the host only logs, such as a plugin that stays mapped, is a finding too. */
static void send_logged(void *user, const davit_message *message) {
    if (message->code == DAVIT_OK || message->level < DAVIT_LOG_WARNING) return;
    send_finding(user, &(struct davit_finding){.level = message->level,
                                               .code = message->code,
                                               .feature = message->feature,
                                               .message = message->text});
}

static int check_in_child(void *user, FILE *to_parent) {
    struct checking *checking = user;
    struct davit_check *check = &checking->check;
    checking->to_parent = to_parent;
    const davit_host_desc *desc = DAVIT_DESC(davit_host_desc, .user = user, .log = send_logged);
    if (checking->pack) words_add(&checking->call->paths, checking->pack);
    struct session *session = session_open(checking->call, desc);
    if (!session) return EXIT_FOUND;
    /* Standalone comes first, so what the other two add is what only they have. */
    davit_role last = check->subject == DAVIT_SUBJECT_LEVEL ? DAVIT_STANDALONE : DAVIT_CLIENT;
    for (davit_role role = DAVIT_STANDALONE; role <= last; role++) {
        check->role = role;
        davit_inspect_check(session->host, check);
    }
    session_close(session);
    return EXIT_GOOD;
}

static void hear_child(void *user, char *line) {
    struct checking *checking = user;
    cJSON *message = cJSON_Parse(line);
    if (json_text(message, "message") && json_text(message, "level")) {
        findings_add(&checking->findings, message);
    } else if (json_text(message, "loads")) {
        add_real(&checking->levels, json_text(message, "loads"));
        cJSON_Delete(message);
    } else {
        cJSON_Delete(checking->opening);
        checking->opening = message;
    }
}

/* True if a feature is to blame, so that the rest can be tried without it. */
static bool blame(struct checking *checking, const struct child_result *result) {
    const char *feature = json_text(checking->opening, "opening");
    const char *file = json_text(checking->opening, "file");
    if (!file) file = checking->check.paths[0];
    char *message = feature ? text_format("feature '%s': %s: it %s while it was being registered",
                                          feature, file, result->text)
                            : text_format("%s: the process that checked it %s", file, result->text);
    add_error(&checking->findings, feature ? DAVIT_BAD_LIBRARY : DAVIT_FAILED, feature, file,
              message);
    return feature && words_add_new(&checking->unfit, feature);
}

static void check_subject(struct checking *checking, enum davit_subject subject,
                          const char *const *paths, const char *plugins) {
    for (bool again = true; again;) {
        checking->check = (struct davit_check){.subject = subject,
                                               .paths = paths,
                                               .plugins = plugins,
                                               .unfit = (const char *const *)checking->unfit.items,
                                               .finding = send_finding,
                                               .opening = send_opening,
                                               .level = send_level,
                                               .user = checking};
        struct child_result result = child_run(&(struct child_desc){.work = check_in_child,
                                                                    .hear = hear_child,
                                                                    .user = checking,
                                                                    .timeout = checking->timeout});
        again = (result.end != CHILD_RETURNED || result.code) && blame(checking, &result);
        cJSON_Delete(checking->opening);
        checking->opening = NULL;
    }
    words_free(&checking->unfit); /* the next subject may have other features of those names */
}

/* Those in one folder go together, so that what they share is read and registered once. What
 * they require is looked for beside them and, if that is a pack, in the folder that it is in. */
static void check_features(struct checking *checking, const struct subjects *subjects) {
    const struct words *folders = &subjects->features;
    for (size_t next = 0; next < folders->count;) {
        char *parent = text_folder(folders->items[next]);
        struct words siblings = {0};
        for (bool is_sibling = true; is_sibling && next < folders->count; next += is_sibling) {
            char *other = text_folder(folders->items[next]);
            is_sibling = !strcmp(other, parent);
            if (is_sibling) words_add(&siblings, folders->items[next]);
            free(other);
        }
        const char *root = root_of(subjects, parent);
        checking->pack = root ? parent : NULL;
        check_subject(checking, DAVIT_SUBJECT_FEATURES, (const char *const *)siblings.items,
                      root ? root : parent);
        checking->pack = NULL;
        words_free(&siblings);
        free(parent);
    }
}

static void check_files(struct checking *checking, enum davit_subject subject,
                        const struct words *files) {
    words_sort(&checking->levels);
    for (size_t i = 0; i < files->count; i++) {
        const char *file = files->items[i];
        if (subject == DAVIT_SUBJECT_LEVEL && words_search(&checking->levels, file)) continue;
        char *plugins = subject == DAVIT_SUBJECT_EXPERIENCE ? NULL : subject_plugins(file);
        check_subject(checking, subject, DAVIT_NAMES(file), plugins);
        free(plugins);
    }
}

static void check_saves(struct checking *checking, const struct words *files) {
    if (files->count) checking->loads = must_have(cJSON_CreateArray());
    for (size_t i = 0; i < files->count; i++) {
        cJSON *report =
            check_save(checking->call, files->items[i], checking->timeout, &checking->findings);
        if (report) json_add(checking->loads, NULL, report);
    }
}

static void print_verdict(const struct checking *checking, const struct subjects *subjects) {
    const struct findings *findings = &checking->findings;
    FILE *out = checking->call->out;
    if (checking->call->json) {
        cJSON *json = findings_json(findings);
        if (checking->loads) cJSON_AddItemReferenceToObject(json, "saves", checking->loads);
        json_print(out, json);
        cJSON_Delete(json);
        return;
    }
    const cJSON *report;
    cJSON_ArrayForEach(report, checking->loads)
        load_report_print(out, "would load", json_text(report, "file"), report);
    fflush(out);
    findings_print(findings);
    size_t features = subjects->features.count, files = subjects->files.count;
    fprintf(out, "checked %zu feature folder%s and %zu file%s: %zu error%s, %zu warning%s\n",
            features, plural(features), files, plural(files), findings->errors,
            plural(findings->errors), findings->warnings, plural(findings->warnings));
}

int command_check(struct invocation *call) {
    uint64_t timeout = CHECK_SECONDS;
    const struct option options[] = {
        {"--timeout", "SECONDS", "how long a plugin may take to register, or a save to load (10)",
         .count = &timeout},
        {0}};
    const struct usage usage = {
        "PATH...",
        "Finds all that is wrong with experiences, action sets, levels and "
        "feature folders,\nor with a tree of them. Of a save, it shows what a load would do.",
        1,
        SIZE_MAX,
        options,
        .runs_scripts = true};
    int status;
    if (!options_parse(call, &usage, &status)) return status;
    if (!timeout) return usage_fail(call, "--timeout must be at least 1");
    struct session *session = session_open(call, NULL);
    if (!session) return EXIT_FOUND;
    struct checking checking = {.call = call, .timeout = (double)timeout};
    struct subjects subjects = {.findings = &checking.findings};
    subjects_gather(&subjects, session->host, &call->operands);
    session_close(session);

    check_features(&checking, &subjects);
    check_files(&checking, DAVIT_SUBJECT_EXPERIENCE, &subjects.experiences);
    check_files(&checking, DAVIT_SUBJECT_ACTION_SET, &subjects.sets);
    check_files(&checking, DAVIT_SUBJECT_LEVEL, &subjects.levels);
    check_saves(&checking, &subjects.saves);
    print_verdict(&checking, &subjects);

    status = checking.findings.errors ? EXIT_FOUND : EXIT_GOOD;
    findings_free(&checking.findings);
    cJSON_Delete(checking.loads);
    words_free(&checking.levels);
    subjects_free(&subjects);
    return status;
}
