/* The commands `save` and `load`. The names of actors travel as the save's notes. */
#include "tools/console/command.h"
#include "tools/load_report.h"

#include <stdlib.h>

/* A failure of a change that others asked for is logged by the host, and is not this command's. */
static void finish_other_changes(struct session *session) {
    if (davit_host_is_busy(session->host)) session_settle(session);
}

davit_status order_save(struct order *order) {
    const char *path = order->words[0];
    finish_other_changes(order->console->session);
    nicknames_take_up(order->console);
    davit_value *notes = nicknames_as_notes(order->console);
    davit_status status =
        shortage_has_come()
            ? DAVIT_NO_MEMORY
            : davit_world_save(order->world,
                               DAVIT_DESC(davit_save_desc, .path = path, .notes = notes));
    free(notes);
    DAVIT_TRY(status);
    order->has_acted = true;
    fprintf(order->text, "saved %s\n", path);
    return DAVIT_OK;
}

struct loading {
    struct console *console;
    cJSON *json;
    bool has_forgotten;
};

/* Only once the load has succeeded, and before the first of its names. */
static void forget_old_world(struct loading *loading) {
    if (loading->has_forgotten) return;
    loading->has_forgotten = true;
    console_world_clear(console_world_of(loading->console, loading->console->world));
}

static void hear_feature(void *user, const davit_loaded_feature *feature) {
    load_report_add(((struct loading *)user)->json, feature);
}

static void hear_note(void *user, const davit_value *note) {
    struct loading *loading = user;
    forget_old_world(loading);
    nickname_from_note(loading->console, note);
}

davit_status console_load(struct console *console, const char *path, uint32_t flags, cJSON *json) {
    struct loading loading = {console, json, false};
    davit_scope scope;
    /* What was saved from a scope of this label goes back into it. */
    DAVIT_TRY(console_scope(console, &scope));
    finish_other_changes(console->session);
    load_report_begin(json);
    if (shortage_has_come()) return DAVIT_NO_MEMORY;
    DAVIT_TRY(davit_world_load(console->world, DAVIT_DESC(davit_load_desc, .flags = flags,
                                                          .path = path, .report = hear_feature,
                                                          .note = hear_note, .user = &loading)));
    forget_old_world(&loading);
    return DAVIT_OK;
}

static davit_status read_purge(struct console *console, char *key, uint32_t *flags) {
    const char *word = word_cut(key);
    davit_value value;
    if (!davit_text_equal(key, "purge"))
        return console_refuse_option(console, key, DAVIT_NAMES("purge"));
    if (!word || davit_inspect_parse(console->world, word, DAVIT_KIND_BOOL, &value))
        return console_fail(console, DAVIT_INVALID, "expected purge=true or purge=false");
    *flags = value.as.boolean ? DAVIT_LOAD_PURGE : 0;
    return DAVIT_OK;
}

davit_status order_load(struct order *order) {
    const char *path = order->words[0];
    uint32_t flags = 0;
    if (order->count > 1) DAVIT_TRY(read_purge(order->console, order->words[1], &flags));
    DAVIT_TRY(console_load(order->console, path, flags, order->json));
    order->has_acted = true;
    finish_other_changes(order->console->session);
    davit_experience_info info = {0};
    davit_experience_describe(order->world, &info);
    json_add(order->json, "experience",
             info.name ? cJSON_CreateString(info.name) : cJSON_CreateNull());
    fprintf(order->text, "loaded %s, with %s\n", path, info.name ? info.name : "no experience");
    load_report_print(order->text, order->json);
    return DAVIT_OK;
}
