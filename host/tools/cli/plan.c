/* `davit plan`: what a switch would keep, activate and deactivate. It reads only manifests. */
#include "tools/cli/commands.h"
#include "tools/cli/findings.h"
#include "tools/console/difference.h"
#include "tools/session.h"

#include <stdlib.h>

struct survey {
    struct findings *findings;
    struct words *edges; /* statements of the graph */
    char *name, *path;
    struct words features;
    struct words dependants, stand_ins; /* each of the first has one of the second, in words */
};

static char *dot_quote(const char *text) {
    return text_quote(text, "\"", "\"\\", "\\");
}

/* Graphviz reads entities in a label, such as &amp;. */
static char *dot_label(const char *text) {
    char *label = dot_quote(text);
    for (size_t done = 0; label[done]; done++) {
        if (label[done] != '&') continue;
        char *next = text_format("%.*s&amp;%s", (int)done, label, label + done + 1);
        free(label);
        label = next;
    }
    return label;
}

static void hear_experience(void *user, const char *name, const char *path) {
    struct survey *survey = user;
    survey->name = text_copy(name);
    survey->path = text_copy(path);
}

static void hear_feature(void *user, const char *name, const char *required) {
    struct survey *survey = user;
    if (!required) {
        words_add(&survey->features, name);
        return;
    }
    char *from = dot_quote(name), *to = dot_quote(required);
    words_take(survey->edges, text_format("%s -> %s", from, to));
    free(from);
    free(to);
}

static void hear_stand_in(void *user, const char *name, const char *required,
                          const char *provider) {
    struct survey *survey = user;
    words_add(&survey->dependants, name);
    words_take(&survey->stand_ins, text_format("'%s' stands in for the '%s' that '%s' requires",
                                               provider, required, name));
}

/* A feature that is kept cannot have a requirement met by another than before. */
static void compare_stand_ins(const struct survey *one, struct survey *other) {
    struct words others = {0};
    words_add_all(&others, &other->stand_ins);
    words_sort(&others);
    words_sort(&other->features);
    for (size_t i = 0; i < one->stand_ins.count; i++) {
        const char *dependant = one->dependants.items[i];
        if (!words_search(&other->features, dependant) ||
            words_search(&others, one->stand_ins.items[i]))
            continue;
        char *message = text_format("%s in '%s' and not in '%s', so a switch cannot keep '%s'",
                                    one->stand_ins.items[i], one->name, other->name, dependant);
        findings_collect(one->findings, &(struct davit_finding){.level = DAVIT_LOG_ERROR,
                                                                .code = DAVIT_BUSY,
                                                                .feature = dependant,
                                                                .message = message});
        free(message);
    }
    words_free(&others);
}

static void hear_finding(void *user, const struct davit_finding *finding) {
    findings_collect(((struct survey *)user)->findings, finding);
}

static void survey_read(struct survey *survey, davit_host *host, const char *wanted,
                        const char *beside, davit_role role) {
    if (davit_text_equal(wanted, "none")) {
        survey->name = text_copy("none");
        return;
    }
    davit_inspect_plan(host, wanted, beside, role,
                       &(struct davit_plan_visitor){.experience = hear_experience,
                                                    .feature = hear_feature,
                                                    .stand_in = hear_stand_in,
                                                    .finding = hear_finding,
                                                    .user = survey});
}

static void survey_free(struct survey *survey) {
    free(survey->name);
    free(survey->path);
    words_free(&survey->features);
    words_free(&survey->dependants);
    words_free(&survey->stand_ins);
}

/* Each has a label, since Graphviz shows a number for a name that starts with %. */
static void print_nodes(FILE *out, const struct words *names, const char *fate, const char *look) {
    for (size_t i = 0; i < names->count; i++) {
        char *name = dot_quote(names->items[i]), *label = dot_label(names->items[i]);
        fprintf(out, "    %s [tooltip=\"%s\", %s, label=%s];\n", name, fate, look, label);
        free(label);
        free(name);
    }
}

static void print_dot(FILE *out, const char *title, const struct difference *difference,
                      struct words *edges) {
    char *legend = text_format("%s: grey is kept, green activated, red deactivated", title);
    char *label = dot_label(legend);
    fprintf(out, "digraph plan {\n    label=%s;\n    labelloc=t;\n    rankdir=LR;\n", label);
    fputs("    node [shape=box, style=\"rounded,filled\"];\n", out);
    print_nodes(out, &difference->keep, "keep", "fillcolor=gray90");
    print_nodes(out, &difference->activate, "activate", "fillcolor=palegreen, penwidth=2");
    print_nodes(out, &difference->deactivate, "deactivate",
                "fillcolor=lightpink, style=\"rounded,filled,dashed\"");
    words_sort(edges);
    for (size_t i = 0; i < edges->count; i++) fprintf(out, "    %s;\n", edges->items[i]);
    fputs("}\n", out);
    free(label);
    free(legend);
}

static void print_plan(const struct invocation *call, struct survey *from, struct survey *to,
                       bool as_dot) {
    struct difference difference = difference_of(&from->features, &to->features);
    char *title = text_format("%s -> %s", from->name, to->name);
    if (call->json) {
        cJSON *json = must_have(cJSON_CreateObject());
        json_add(json, "ok", cJSON_CreateTrue());
        json_add_text(json, "from", from->name);
        json_add_text(json, "to", to->name);
        difference_add_json(&difference, json);
        json_print(call->out, json);
        cJSON_Delete(json);
    } else if (as_dot) {
        print_dot(call->out, title, &difference, from->edges);
    } else {
        fprintf(call->out, "%s\n", title);
        difference_print(&difference, call->out, DAVIT_NAMES("keep", "activate", "deactivate"));
    }
    free(title);
    difference_free(&difference);
}

static int plan(const struct invocation *call, davit_role role, bool as_dot) {
    struct session *session = session_open(call, NULL);
    if (!session) return EXIT_FOUND;
    struct findings findings = {0};
    struct words edges = {0};
    struct survey from = {.findings = &findings, .edges = &edges}, to = from;
    survey_read(&from, session->host, call->operands.items[0], NULL, role);
    survey_read(&to, session->host, call->operands.items[1], from.path, role);
    session_close(session);
    if (!findings.errors) compare_stand_ins(&from, &to);
    if (!findings.errors) compare_stand_ins(&to, &from);

    int status = findings.errors ? EXIT_FOUND : EXIT_GOOD;
    if (findings.errors)
        findings_print_failure(&findings, call);
    else
        print_plan(call, &from, &to, as_dot);
    survey_free(&from);
    survey_free(&to);
    words_free(&edges);
    findings_free(&findings);
    return status;
}

int command_plan(struct invocation *call) {
    bool as_dot = false;
    const char *role_text = "standalone";
    const struct option options[] = {
        {"--dot", NULL, "print a graph for Graphviz", .flag = &as_dot},
        {"--role", "ROLE", "plan for a standalone, server or client world", .text = &role_text},
        {0}};
    const struct usage usage = {"FROM TO",
                                "Shows which features a switch between two experiences would keep, "
                                "activate and\ndeactivate. Either may be 'none'.",
                                2, 2, .options = options};
    int status;
    davit_role role;
    if (!options_parse(call, &usage, &status)) return status;
    if (!role_parse(role_text, &role))
        return usage_fail(call, "a role is standalone, server or client, not '%s'", role_text);
    if (as_dot && call->json) return usage_fail(call, "--dot and --json exclude each other");
    return plan(call, role, as_dot);
}
