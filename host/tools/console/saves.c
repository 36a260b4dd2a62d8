/* The commands `save` and `load`. The names of actors and the paths of levels go in the save's
 * notes. */
#include "tools/console/command.h"
#include "tools/console/load_report.h"

#include <stdlib.h>
#include <string.h>

/* No name has an '@'. This note has a text for each level in the console's scope: its path, or
 * nothing if it came by travel. */
#define LEVELS_NOTE "@levels"

struct level_paths {
    struct console_world *in;
    davit_value *items;
    size_t count;
};

static void add_level_path(void *user, davit_entry level) {
    struct level_paths *paths = user;
    const char *path = "";
    for (size_t i = 0; i < paths->in->level_count; i++) {
        if (paths->in->levels[i].entry.id == level.id) path = paths->in->levels[i].path;
    }
    values_add(&paths->items, &paths->count, davit_value_text(NULL, path));
}

davit_status order_save(struct order *order) {
    struct console *console = order->console;
    const char *path = order->words[0];
    DAVIT_TRY(session_catch_up(console->session));
    nicknames_take_up(console);

    struct level_paths levels = {console_world_of(console, order->world), NULL, 0};
    davit_value *notes = NULL;
    size_t count = 0;
    davit_inspect_levels(levels.in->scope, add_level_path, &levels);
    values_add(&levels.items, &levels.count, (davit_value){0});
    nicknames_add_notes(console, &notes, &count);
    if (levels.in->level_count && !shortage_has_come())
        values_add(&notes, &count, davit_value_list(LEVELS_NOTE, levels.items));
    values_add(&notes, &count, (davit_value){0});

    const davit_save_desc *desc = DAVIT_DESC(davit_save_desc, .path = path, .notes = notes);
    davit_status status =
        shortage_has_come() ? DAVIT_NO_MEMORY : davit_world_save(order->world, desc);
    free(notes);
    free(levels.items);
    DAVIT_TRY(status);
    order->has_acted = true;
    fprintf(order->text, "saved %s\n", path);
    return DAVIT_OK;
}

struct loading {
    struct console *console;
    struct console_world *in;
    cJSON *json;
    bool has_forgotten;
    const davit_value *level_path; /* of the next level */
};

/* Only once the load has succeeded, and before the first of its names. */
static void forget_old_world(struct loading *loading) {
    if (!loading->has_forgotten) console_world_clear(loading->in);
    loading->has_forgotten = true;
}

static void hear_feature(void *user, const davit_loaded_feature *feature) {
    load_report_add(((struct loading *)user)->json, feature);
}

static void take_up_level(void *user, davit_entry entry) {
    struct loading *loading = user;
    if (loading->level_path->kind != DAVIT_KIND_TEXT) return;
    const char *text = loading->level_path++->as.text;
    char *path = text && *text ? text_copy(text) : NULL;
    struct streamed *level =
        path ? ARRAY_TRY_ADD(loading->in->levels, loading->in->level_count) : NULL;
    if (level)
        *level = (struct streamed){path, entry};
    else
        free(path);
}

static void hear_note(void *user, const davit_value *note) {
    struct loading *loading = user;
    forget_old_world(loading);
    nickname_from_note(loading->console, note);
    if (note->kind != DAVIT_KIND_LIST || !note->key || strcmp(note->key, LEVELS_NOTE)) return;
    loading->level_path = note->as.items;
    if (note->as.items) davit_inspect_levels(loading->in->scope, take_up_level, loading);
}

static davit_status load_here(struct console *console, const char *path, uint32_t flags,
                              cJSON *json) {
    struct loading loading = {console, console_world_of(console, console->world), .json = json};
    davit_scope scope;
    /* What was saved from a scope of this label goes back into it. */
    DAVIT_TRY(console_scope(console, &scope));
    DAVIT_TRY(session_catch_up(console->session));
    load_report_begin(json);
    if (shortage_has_come()) return DAVIT_NO_MEMORY;
    DAVIT_TRY(davit_world_load(console->world, DAVIT_DESC(davit_load_desc, .flags = flags,
                                                          .path = path, .report = hear_feature,
                                                          .note = hear_note, .user = &loading)));
    forget_old_world(&loading);
    load_report_end(json, console->world);
    (void)session_catch_up(console->session);
    return DAVIT_OK;
}

davit_status console_load(struct console *console, davit_scope world, const char *path,
                          cJSON *json) {
    davit_scope before = console->world;
    console->world = world;
    davit_status status = load_here(console, path, 0, json);
    console->world = before;
    return status;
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
    DAVIT_TRY(load_here(order->console, path, flags, order->json));
    order->has_acted = true;
    load_report_print(order->text, "loaded", path, order->json);
    return DAVIT_OK;
}
