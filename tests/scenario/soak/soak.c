#include "soak.h"

#include <string.h>
#include <unistd.h>

/* Most of the time under AddressSanitizer would go into touching fresh pages, for the quarantine
 * and for the stack of each allocation. With less than two frames of that it would find no leaks.
 */
#define THRIFTY_SANITIZER "ASAN_OPTIONS=quarantine_size_mb=1:malloc_context_size=2"

const char *apart(const char *fixture) {
    const char *name = strrchr(fixture, '/') + 1;
    const char *shelf = strstr(fixture, FIXED("")) ? "fixed" : "faulty";
    const char *folder = temp_path(text_of("%s_%s/%s", shelf, name, name));
    file_copy(text_of("%s/feature.json", fixture), text_of("%s/feature.json", folder));
    file_copy(text_of("%s/%s.so", fixture, name), text_of("%s/%s.so", folder, name));
    return folder;
}

static bool is_uncounted;

void coverage_stop(void) {
    is_uncounted = true;
}

struct outcome soak_run_bare(const char *const *command) {
    return command_run((struct command){
        .arguments = command,
        .environment = DAVIT_NAMES(text_of("TMPDIR=%s", temp_folder()), THRIFTY_SANITIZER,
                                   is_uncounted ? "GCOV_PREFIX=/dev/null" : NULL,
                                   "GCOV_ERROR_FILE=/dev/null")});
}

struct outcome soak_run(const char *program, const char *const *arguments) {
    const char *all[32] = {program, "soak", "--path", GROUND, "--path", HONEST, "--cycles", "16"};
    for (size_t count = 8; *arguments; arguments++) all[count++] = *arguments;
    return soak_run_bare(all);
}

static void delete_report(void *report) {
    cJSON_Delete(report);
}

const cJSON *report_of(struct outcome outcome, int status) {
    assert_exit(outcome, status);
    cJSON *report = cJSON_ParseWithOpts(outcome.out, NULL, true);
    ck_assert_msg(report, "not one JSON value: %.1000s", outcome.out);
    test_defer(delete_report, report);
    assert_that(cJSON_IsTrue(cJSON_GetObjectItem(report, "ok")) == (status == 0));
    return report;
}

const cJSON *item_of(const cJSON *object, const char *list, int index) {
    return cJSON_GetArrayItem(cJSON_GetObjectItem(object, list), index);
}

int count_of(const cJSON *object, const char *list) {
    return cJSON_GetArraySize(cJSON_GetObjectItem(object, list));
}

const char *text_in(const cJSON *object, const char *key) {
    const char *text = cJSON_GetStringValue(cJSON_GetObjectItem(object, key));
    return text ? text : "";
}

double number_in(const cJSON *object, const char *key) {
    return cJSON_GetNumberValue(cJSON_GetObjectItem(object, key));
}

void assert_finding(const cJSON *report, const char *code, const char *feature) {
    ck_assert_int_eq(count_of(report, "findings"), 1);
    ck_assert_str_eq(text_in(item_of(report, "findings", 0), "code"), code);
    ck_assert_str_eq(text_in(item_of(report, "findings", 0), "feature"), feature);
}

const char *line_marked(const char *feature, const char *mark) {
    const char *path = text_of(DAVIT_TEST_FIXTURES "/soak/code/%s.c", feature);
    if (access(path, F_OK)) path = text_of("%spp", path);
    const char *source = file_read(path, NULL), *marked = strstr(source, text_of("/* %s */", mark));
    int line = 1;
    for (; marked && source < marked; source++) line += *source == '\n';
    return marked ? text_of("%s:%d", strrchr(path, '/'), line) : NULL;
}

void assert_where(const cJSON *finding, const char *line) {
    const char *where = text_in(finding, "where");
    ck_assert_str_eq(strrchr(where, '/') ? strrchr(where, '/') : where, line);
}
