#include "tools/cli/check_save.h"

#include "tools/child.h"
#include "tools/console/load_report.h"
#include "tools/session.h"

#include <stdlib.h>
#include <string.h>

enum { SAYS_FINDING = 'f', SAYS_REPORT = 'r' };

struct save_check {
    const struct invocation *call;
    const char *file;
    struct findings *findings;
    cJSON *report;
    FILE *to_parent; /* in the child */
    cJSON *logged;   /* in the child: findings that wait for the load's own error */
};

static cJSON *make_finding(const struct save_check *check, davit_log_level level, davit_status code,
                           const char *feature, const char *message) {
    return finding_json(&(struct davit_finding){level, code, feature, check->file, message});
}

static void hear_log(void *user, const davit_message *message) {
    const struct save_check *check = user;
    if (message->code != DAVIT_OK && message->level >= DAVIT_LOG_WARNING)
        json_add(
            check->logged, NULL,
            make_finding(check, message->level, message->code, message->feature, message->text));
}

static davit_status try_load(const struct save_check *check, struct session *session) {
    DAVIT_TRY(session_add_world(session, DAVIT_DESC(davit_world_desc, .name = "main")));
    davit_scope world = session->worlds[0].scope;
    cJSON *report = must_have(cJSON_CreateObject());
    json_add_text(report, "file", check->file);
    load_report_begin(report);
    davit_status status =
        davit_world_load(world, DAVIT_DESC(davit_load_desc, .path = check->file,
                                           .report = load_report_add, .user = report));
    if (status == DAVIT_OK) load_report_end(report, world);
    if (status == DAVIT_OK) child_tell_json(check->to_parent, SAYS_REPORT, report);
    cJSON_Delete(report);
    return status;
}

/* The host logs a failed change as well as returning it, and once is enough. */
static void send_findings(const struct save_check *check, davit_status status, const char *error) {
    const cJSON *logged;
    cJSON_ArrayForEach(logged, check->logged) {
        if (!strstr(error, json_text(logged, "message")))
            child_tell_json(check->to_parent, SAYS_FINDING, logged);
    }
    cJSON *finding = make_finding(check, DAVIT_LOG_ERROR, status, NULL, error);
    if (status != DAVIT_OK) child_tell_json(check->to_parent, SAYS_FINDING, finding);
    cJSON_Delete(finding);
}

static int load_in_child(void *user, FILE *to_parent) {
    struct save_check *check = user;
    check->to_parent = to_parent;
    check->logged = must_have(cJSON_CreateArray());
    struct session *session =
        session_open(check->call, DAVIT_DESC(davit_host_desc, .user = user, .log = hear_log));
    davit_status status = session ? try_load(check, session) : DAVIT_OK;
    char *error = text_copy(status == DAVIT_OK ? "" : session_error(session));
    int exit_status = session ? EXIT_GOOD : EXIT_FOUND;
    session_close(session);
    send_findings(check, status, error);
    free(error);
    cJSON_Delete(check->logged);
    return exit_status;
}

static void hear_child(void *user, char subject, const char *text) {
    struct save_check *check = user;
    if (subject == SAYS_FINDING) findings_parse(check->findings, text);
    if (subject == SAYS_REPORT && !check->report) check->report = cJSON_Parse(text);
}

cJSON *check_save(const struct invocation *call, const char *file, double timeout,
                  struct findings *findings) {
    struct save_check check = {.call = call, .file = file, .findings = findings};
    struct child_result result = child_run(&(struct child_desc){
        .work = load_in_child, .hear = hear_child, .user = &check, .timeout = timeout});
    if (result.end == CHILD_RETURNED && !result.code) return check.report;
    findings_add_error(findings, DAVIT_FAILED, NULL, file,
                       text_format("%s: the process that loaded it %s", file, result.text));
    return check.report;
}
