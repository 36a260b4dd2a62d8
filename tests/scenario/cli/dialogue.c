#include "dialogue.h"

#include <string.h>

static void delete_json(void *json) {
    cJSON_Delete(json);
}

cJSON *json_parsed(const char *line) {
    cJSON *json = cJSON_ParseWithOpts(line, NULL, true);
    ck_assert_msg(json && count_of(line, "\n") <= 1, "not one line of JSON: %.500s", line);
    test_defer(delete_json, json);
    return json;
}

const char *text_at(const cJSON *object, const char *key) {
    const char *text = cJSON_GetStringValue(cJSON_GetObjectItem(object, key));
    return text ? text : "";
}

void reply_check(const char *reply, const char *wanted, const char *asked) {
    char *quoted = text_of("%s", wanted);
    for (char *at = quoted; (at = strchr(at, '`')) != NULL;) *at = '"';
    const cJSON *got = json_parsed(reply), *members = json_parsed(quoted);
    bool holds = cJSON_IsTrue(cJSON_GetObjectItem(got, "ok")) != !!*text_at(members, "error");
    for (const cJSON *member = members->child; member && holds; member = member->next) {
        holds = strcmp(member->string, "error")
                    ? cJSON_Compare(member, cJSON_GetObjectItem(got, member->string), true)
                    : strstr(text_at(got, "error"), member->valuestring) != NULL;
    }
    ck_assert_msg(holds, "%s\n  gave %s", asked, reply);
}

struct outcome dialogue_run(const char *const *arguments, const char *script) {
    const char *all[32] = {DAVIT_TEST_PROGRAM, "run", "--json", "--script", "-"};
    for (size_t i = 0; arguments[i]; i++) all[5 + i] = arguments[i];
    struct outcome outcome = command_run((struct command){.arguments = all, .input = script});

    char *lines = text_of("%s", script), *replies = text_of("%s", outcome.out);
    for (const char *line; (line = strsep(&lines, "\n")) != NULL;) {
        if (!*line || *line == '#') continue;
        const char *wanted = strstr(line, "# => "), *reply = strsep(&replies, "\n");
        ck_assert_msg(reply && *reply, "no reply to: %s\n%.2000s", line, outcome.err);
        reply_check(reply, wanted ? wanted + strlen("# => ") : "{}", line);
    }
    ck_assert_str_eq(replies, "");
    assert_exit(outcome, strstr(outcome.out, "\"ok\":false") != NULL);
    return outcome;
}

struct outcome script_run(const char *script) {
    return command_run(
        (struct command){ARGUMENTS("run", DAY, "--path", BUILT, "--script", "-"), .input = script});
}

int count_of(const char *text, const char *part) {
    int count = 0;
    for (const char *at = text; (at = strstr(at, part)) != NULL; at += strlen(part)) count++;
    return count;
}
