/* `davit check`. Each subject is checked in a child process. */
#include "tools/child.h"
#include "tools/cli/check_save.h"
#include "tools/cli/check_subjects.h"
#include "tools/cli/commands.h"
#include "tools/cli/findings.h"
#include "tools/console/load_report.h"
#include "tools/session.h"

#include <stdlib.h>
#include <string.h>

enum { CHECK_SECONDS = 10 };
enum { SAYS_FINDING = 'f', SAYS_OPENING = 'o', SAYS_LEVEL = 'l' };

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

static void send_message(const struct checking *checking, char subject, cJSON *message) {
    child_tell_json(checking->to_parent, subject, message);
    cJSON_Delete(message);
}

static void send_finding(void *user, const struct davit_finding *finding) {
    const struct checking *checking = user;
    cJSON *message = finding_json(finding);
    if (checking->check.role != DAVIT_STANDALONE)
        json_add_text(message, "role", role_name(checking->check.role));
    send_message(checking, SAYS_FINDING, message);
}

static void send_opening(void *user, const char *path, const char *feature) {
    cJSON *message = must_have(cJSON_CreateObject());
    json_add_text(message, "opening", feature);
    json_add_text(message, "file", path);
    send_message(user, SAYS_OPENING, message);
}

static void send_level(void *user, const char *path) {
    child_tell(((struct checking *)user)->to_parent, SAYS_LEVEL, "%s", path);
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

static void hear_child(void *user, char subject, const char *text) {
    struct checking *checking = user;
    if (subject == SAYS_FINDING) findings_parse(&checking->findings, text);
    if (subject == SAYS_LEVEL) words_add_real(&checking->levels, text);
    if (subject != SAYS_OPENING) return;
    cJSON_Delete(checking->opening);
    checking->opening = cJSON_Parse(text);
}

/* True if a feature is to blame, so that the rest can be tried without it. */
static bool blame(struct checking *checking, const struct child_result *result) {
    const char *feature = json_text(checking->opening, "opening");
    const char *file = json_text(checking->opening, "file");
    if (!file) file = checking->check.paths[0];
    char *message = feature ? text_format("feature '%s': %s: it %s while it was being registered",
                                          feature, file, result->text)
                            : text_format("%s: the process that checked it %s", file, result->text);
    findings_add_error(&checking->findings, feature ? DAVIT_BAD_LIBRARY : DAVIT_FAILED, feature,
                       file, message);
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
        const char *root = subjects_pack_root(subjects, parent);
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
