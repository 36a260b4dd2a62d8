/* `davit header`. It reads the manifest, and then registers the plugin for the types that only code
 * defines. Each of the two is done in a child process. */
#include "tools/child.h"
#include "tools/cli/commands.h"
#include "tools/cli/header_text.h"
#include "tools/cli/identifier.h"
#include "tools/folders.h"
#include "tools/json.h"
#include "tools/session.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { HEADER_SECONDS = 10, SAYS_ANSWER = 'a' };

struct reading {
    const struct invocation *call;
    const char *prefix;
    struct davit_types types;
    davit_scope game; /* in the child */
    cJSON *answer;    /* "feature", "header", "types" and perhaps "code"; or "error" and "status" */
};

static davit_status write_answer(void *user, const char *feature, bool has_code) {
    struct reading *reading = user;
    struct buffer header = {0};
    size_t count;
    FILE *out = buffer_open(&header);
    davit_status status = header_print(out, reading->game, feature, reading->prefix, &count);
    char *text = buffer_close(&header, out);
    json_add_text(reading->answer, "feature", feature);
    json_add_text(reading->answer, "header", text);
    json_add_count(reading->answer, "types", count);
    if (has_code) json_add(reading->answer, "code", cJSON_CreateTrue());
    free(text);
    return status;
}

static int read_in_child(void *user, FILE *to_parent) {
    struct reading *reading = user;
    if (dup2(STDERR_FILENO, STDOUT_FILENO) < 0) return EXIT_FOUND; /* a plugin may print */
    struct session *session = session_open(reading->call, NULL);
    if (!session) return EXIT_FOUND;
    reading->game = davit_host_scope(session->host);
    reading->answer = must_have(cJSON_CreateObject());
    davit_status status = davit_inspect_types(session->host, &reading->types);
    if (status) json_add_text(reading->answer, "error", session_error(session));
    if (status) json_add_count(reading->answer, "status", status);
    child_tell_json(to_parent, SAYS_ANSWER, reading->answer);
    cJSON_Delete(reading->answer);
    session_close(session);
    return EXIT_GOOD;
}

static void hear_child(void *user, char subject, const char *text) {
    struct reading *reading = user;
    if (subject == SAYS_ANSWER && !reading->answer) reading->answer = cJSON_Parse(text);
}

static cJSON *read_types(struct reading reading, bool runs_code) {
    reading.types.runs_code = runs_code;
    reading.types.defined = write_answer;
    reading.types.user = &reading;
    struct child_result result = child_run(&(struct child_desc){
        .work = read_in_child, .hear = hear_child, .user = &reading, .timeout = HEADER_SECONDS});
    if (reading.answer) return reading.answer;
    cJSON *answer = must_have(cJSON_CreateObject());
    char *error = text_format("%s: the process that read it %s", reading.types.feature,
                              result.end == CHILD_RETURNED ? "failed" : result.text);
    json_add_text(answer, "error", error);
    json_add_count(answer, "status", DAVIT_FAILED);
    free(error);
    return answer;
}

/* A plugin may need the header of its own manifest before it can be built, or built again. So one
 * that does not register costs only its own types. */
static cJSON *read_feature(struct reading reading, bool manifest_only) {
    cJSON *declared = read_types(reading, false);
    if (manifest_only || json_text(declared, "error") || !cJSON_HasObjectItem(declared, "code"))
        return declared;
    cJSON *all = read_types(reading, true);
    if (json_text(all, "error") && json_number_of(declared, "types") > 0) {
        fprintf(stderr, "warning: the header has only the manifest's types: %s\n",
                json_text(all, "error"));
        cJSON_Delete(all);
        return declared;
    }
    cJSON_Delete(declared);
    return all;
}

static int print_answer(const struct invocation *call, const cJSON *answer) {
    const char *error = json_text(answer, "error");
    if (error) {
        fprintf(stderr, "error: %s\n", error);
        if (call->json)
            json_print_failure(call->out, (davit_status)json_number_of(answer, "status"), error);
        return EXIT_FOUND;
    }
    if (!call->json) {
        fputs(json_text(answer, "header"), call->out);
        return EXIT_GOOD;
    }
    cJSON *json = must_have(cJSON_CreateObject());
    json_add(json, "ok", cJSON_CreateTrue());
    json_add_text(json, "feature", json_text(answer, "feature"));
    json_add_text(json, "header", json_text(answer, "header"));
    json_print(call->out, json);
    cJSON_Delete(json);
    return EXIT_GOOD;
}

/* The folder that an operand stands for, or NULL if it is a name. */
static char *folder_of(const char *operand) {
    if (!strcmp(basename(operand), MANIFEST_FILE)) return text_folder(operand);
    return strchr(operand, '/') || folder_holds(operand, MANIFEST_FILE) ? text_copy(operand) : NULL;
}

int command_header(struct invocation *call) {
    bool manifest_only = false;
    struct reading reading = {.call = call};
    const struct option options[] = {
        {"--prefix", "WORD", "start identifiers with WORD, not the feature's name",
         .text = &reading.prefix},
        {"--manifest", NULL, "only the manifest's types; open no library", .flag = &manifest_only},
        {0}};
    const struct usage usage = {
        "FEATURE",
        "Prints a header for C and C++, with a struct for each component "
        "type and\nevent of a feature, and the check that they still match.\nFEATURE "
        "is a name or a folder.",
        1,
        1,
        options,
        .runs_scripts = true};
    int status;
    if (!options_parse(call, &usage, &status)) return status;
    if (reading.prefix &&
        (!identifier_is_plain(reading.prefix) || !strcmp(reading.prefix, "davit")))
        return usage_fail(call,
                          "a prefix is an identifier that starts with a small letter and is not "
                          "reserved, unlike '%s'",
                          reading.prefix);

    char *folder = folder_of(call->operands.items[0]);
    char *beside = folder ? text_format("%s/..", folder) : NULL;
    char *root = folder ? pack_root(folder, NULL) : NULL;
    if (root) {
        words_take(&call->paths, beside);
        beside = root;
    }
    reading.types = (struct davit_types){.feature = folder ? folder : call->operands.items[0],
                                         .is_folder = folder,
                                         .plugins = beside ? beside : "plugins"};
    cJSON *answer = read_feature(reading, manifest_only);
    status = print_answer(call, answer);
    cJSON_Delete(answer);
    free(beside);
    free(folder);
    return status;
}
