#include "mods.h"

#include <string.h>

void mod_write(const char *name, const char *keys) {
    file_write(text_of("plugins/%s/feature.json", name),
               json_of(text_of("{'name': '%s', %s}", name, keys)));
}

void yard_write(void) {
    mod_write("yard", "'components': {'Fuel': {'litres': {'type': 'i32', 'default': 10}}},"
                      "'classes': {'Cart': {'components': {'Fuel': {}}}}");
}

void fuel_mod_write(const char *name, const char *change) {
    mod_write(name, text_of("'requires': ['yard'], 'actions': [{'type': 'override',"
                            "'class': 'Cart', 'field': 'Fuel.litres', %s}]",
                            change));
}

const char *mods_write(int count, const char *keys) {
    const char *names = "";
    for (int i = 0; i < count; i++) {
        mod_write(text_of("m%d", i), keys);
        names = text_of("%s'm%d', ", names, i);
    }
    return names;
}

void game_write(const char *keys, const char *script) {
    file_write("experiences/game.json", json_of(text_of("{%s}", keys)));
    file_write("check.txt", script);
}

static void delete_json(void *json) {
    cJSON_Delete(json);
}

const cJSON *reply_of(struct outcome outcome, int status) {
    assert_exit(outcome, status);
    cJSON *reply = cJSON_ParseWithOpts(outcome.out, NULL, true);
    ck_assert_msg(reply, "not one JSON value: %s\n%.2000s", outcome.out, outcome.err);
    test_defer(delete_json, reply);
    return reply;
}

const char *member(const cJSON *reply, const char *key) {
    const cJSON *item = cJSON_GetObjectItem(reply, key);
    ck_assert_msg(item, "no '%s' in %s", key, (char *)test_keep(cJSON_PrintUnformatted(reply)));
    if (cJSON_IsString(item)) return item->valuestring;
    char *text = test_keep(cJSON_PrintUnformatted(item));
    for (char *quote = text; (quote = strchr(quote, '"')) != NULL;) *quote = '\'';
    return text;
}

int runs_of(const cJSON *reply) {
    return cJSON_GetObjectItem(reply, "runs")->valueint;
}

struct outcome paste(const char *line) {
    return command_run((struct command){.arguments = DAVIT_NAMES("sh", "-c", line),
                                        .folder = folder_make("elsewhere")});
}
