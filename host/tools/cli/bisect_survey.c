/* It takes the game's set-up, which may start threads that later children would lack. So it runs in
 * a child too. Each line that comes back is a letter and a text. */
#include "tools/cli/bisect_survey.h"

#include "tools/child.h"
#include "tools/cli/findings.h"
#include "tools/session.h"

#include <stdlib.h>
#include <string.h>

enum { SAYS_PATH = 'p', SAYS_FEATURE = 'f', SAYS_REQUIRED = 'r', SAYS_LISTED = 'l' };

/* Each process has its own copy. */
struct survey {
    const struct invocation *call;
    FILE *to_parent;
    struct findings findings;

    struct graph *graph;
    char *path;
};

static void tell_path(void *user, const char *path) {
    child_tell(((struct survey *)user)->to_parent, SAYS_PATH, "%s", path);
}

static void tell_feature(void *user, const char *name, const char *required) {
    child_tell(((struct survey *)user)->to_parent, required ? SAYS_REQUIRED : SAYS_FEATURE, "%s",
               required ? required : name);
}

static void tell_listed(void *user, const char *name) {
    child_tell(((struct survey *)user)->to_parent, SAYS_LISTED, "%s", name);
}

static void keep_finding(void *user, const struct davit_finding *finding) {
    findings_collect(&((struct survey *)user)->findings, finding);
}

static void send_failure(const struct invocation *call, const char *error) {
    if (call->json) json_print_failure(call->out, DAVIT_FAILED, error);
}

/* A standalone world has the features of every role. */
static int survey_in_child(void *user, FILE *to_parent) {
    struct survey *survey = user;
    const struct invocation *call = survey->call;
    survey->to_parent = to_parent;
    struct session *session = session_open(call, NULL);
    if (!session) {
        send_failure(call, "the host could not be set up");
        return EXIT_FOUND;
    }
    davit_inspect_plan(session->host, call->operands.items[0], NULL, DAVIT_STANDALONE,
                       &(struct davit_plan_visitor){.route = tell_path,
                                                    .feature = tell_feature,
                                                    .listed = tell_listed,
                                                    .finding = keep_finding,
                                                    .user = survey});
    session_close(session);
    if (!survey->findings.errors) return EXIT_GOOD;
    findings_print_failure(&survey->findings, call);
    return EXIT_FOUND;
}

static void hear(void *user, char subject, const char *text) {
    struct survey *survey = user;
    struct graph *graph = survey->graph;
    if (subject == SAYS_PATH && !survey->path) survey->path = text_copy(text);
    if (subject == SAYS_FEATURE) graph_add(graph, text);
    if (subject == SAYS_REQUIRED) graph_require(graph, text);
    if (subject == SAYS_LISTED) graph->features[graph->count - 1].is_listed = true;
}

char *bisect_survey(const struct invocation *call, double timeout, struct graph *graph) {
    struct survey survey = {.call = call, .graph = graph};
    struct child_result result = child_run(&(struct child_desc){
        .work = survey_in_child, .hear = hear, .user = &survey, .timeout = timeout});
    if (result.end != CHILD_RETURNED) {
        char *error = text_format("the process that read the experience %s", result.text);
        fprintf(stderr, "error: %s\n", error);
        send_failure(call, error);
        free(error);
    }
    if (result.end == CHILD_RETURNED && result.code == EXIT_GOOD) return survey.path;
    free(survey.path);
    return NULL;
}
