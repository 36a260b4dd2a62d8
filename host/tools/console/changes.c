/* The commands that change what a world runs, and move its time on. */
#include "tools/console/census.h"
#include "tools/console/command.h"
#include "tools/console/difference.h"

#include <davit/replication.h>

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#define SERVER_DECIDES "this world is a client, and its server decides what it runs"

typedef davit_status (*change_request)(davit_scope scope, const char *subject);

/* Asks for a change and waits for it. Those that others asked for go first, so that a failure of
 * theirs, which the host logs, is not taken for this one's. */
static davit_status make_change(struct order *order, change_request ask, const char *subject,
                                struct difference *difference) {
    struct session *session = order->console->session;
    davit_scope scope;
    DAVIT_TRY(console_scope(order->console, &scope));
    DAVIT_TRY(session_catch_up(session));

    struct words before = {0}, after = {0};
    census_features(order->world, &before);
    davit_status status = shortage_has_come() ? DAVIT_NO_MEMORY : ask(scope, subject);
    if (status == DAVIT_OK) status = session_settle(session);
    if (status == DAVIT_OK) {
        order->has_acted = true;
        census_features(order->world, &after);
        *difference = difference_of(&before, &after);
    }
    words_free(&before);
    words_free(&after);
    return status;
}

static void reply_difference(struct order *order, struct difference *difference) {
    difference_add_json(difference, order->json);
    difference_print(difference, order->text, DAVIT_NAMES("kept", "added", "removed"));
    difference_free(difference);
}

static bool follows_server(const struct order *order) {
    return davit_scope_is_open(session_server_of(order->console->session, order->world)) ||
           davit_client_has_joined(order->world);
}

static davit_status change_feature(struct order *order, change_request ask, const char *done) {
    const char *feature = order->words[0];
    struct difference difference = {0};
    DAVIT_TRY(make_change(order, ask, feature, &difference));
    if (ask == davit_feature_deactivate && words_have(&difference.keep, feature))
        fprintf(order->text, "%s stays active, since others hold it%s\n", feature,
                follows_server(order) ? "; " SERVER_DECIDES : "");
    else
        fprintf(order->text, "%s %s\n", done, feature);
    difference_add_json(&difference, order->json);
    words_free(&difference.keep);
    if (difference.activate.count + difference.deactivate.count > 1)
        difference_print(&difference, order->text, DAVIT_NAMES("", "added", "removed"));
    difference_free(&difference);
    return DAVIT_OK;
}

davit_status order_activate(struct order *order) {
    return change_feature(order, davit_feature_activate, "activated");
}

davit_status order_deactivate(struct order *order) {
    davit_status status = change_feature(order, davit_feature_deactivate, "deactivated");
    if (status != DAVIT_BUSY || !follows_server(order)) return status;
    return console_fail(order->console, status, "%s; " SERVER_DECIDES, davit_error(order->world));
}

static void refuse_if_out(void *user, const char *feature, const char *cause, const char *why) {
    struct order *order = user;
    const char *state = why ? "quarantined" : "disabled";
    if (!davit_text_equal(feature, order->words[0])) return;
    if (davit_text_equal(feature, cause))
        console_set_error(order->console, "'%s' is %s already", feature, state);
    else
        console_set_error(order->console,
                          "'%s' is out already, since it requires '%s', which is %s", feature,
                          cause, state);
}

/* For a feature that is active in no world. */
static davit_status refuse_disabling(struct order *order) {
    struct console *console = order->console;
    const struct session *session = console->session;
    for (size_t i = 0; i < session->world_count; i++)
        davit_inspect_quarantined(session->worlds[i].scope, refuse_if_out, order);
    if (*console->error) return DAVIT_REFUSED;
    struct words active = {0};
    for (size_t i = 0; i < session->world_count; i++)
        census_features(session->worlds[i].scope, &active);
    console_refuse(console, "active feature", order->words[0], &active);
    return DAVIT_UNKNOWN_NAME;
}

static void list_worlds_with(const struct session *session, const char *feature,
                             struct words *worlds) {
    for (size_t i = 0; i < session->world_count; i++) {
        struct words active = {0};
        census_features(session->worlds[i].scope, &active);
        if (words_have(&active, feature)) words_add(worlds, session->worlds[i].name);
        words_free(&active);
    }
}

/* A person is told only if there is more to it than the world that commands go to. */
static void reply_worlds_left(struct order *order, const struct words *worlds) {
    json_add_words(order->json, "worlds", worlds);
    davit_world_info own = {0};
    davit_world_describe(order->world, &own);
    if (worlds->count == 1 && own.name && words_have(worlds, own.name)) return;
    char *names = words_join(worlds, ", ");
    if (names) fprintf(order->text, "  %-10s %s\n", "in worlds", names);
    free(names);
}

davit_status order_disable(struct order *order) {
    struct words worlds = {0};
    DAVIT_TRY(session_catch_up(order->console->session));
    list_worlds_with(order->console->session, order->words[0], &worlds);
    davit_status status = worlds.count ? change_feature(order, davit_inspect_disable, "disabled")
                                       : refuse_disabling(order);
    if (status == DAVIT_OK) reply_worlds_left(order, &worlds);
    words_free(&worlds);
    return status;
}

static davit_status change_experience(struct order *order, change_request ask, const char *subject,
                                      const char *done) {
    struct difference difference = {0};
    DAVIT_TRY(make_change(order, ask, subject, &difference));
    davit_experience_info info = {0};
    davit_experience_describe(order->world, &info);
    fprintf(order->text, "%s %s\n", done, info.name ? info.name : "no experience");
    reply_difference(order, &difference);
    return DAVIT_OK;
}

davit_status order_switch(struct order *order) {
    const char *wanted = davit_text_equal(order->words[0], "none") ? NULL : order->words[0];
    DAVIT_TRY(change_experience(order, davit_experience_switch, wanted, "switched to"));
    if (follows_server(order)) fputs(SERVER_DECIDES "\n", order->text);
    return DAVIT_OK;
}

static davit_status reload_experience(davit_scope scope, const char *unused) {
    (void)unused;
    return davit_experience_reload(scope);
}

davit_status order_reload(struct order *order) {
    return order->count ? change_feature(order, davit_feature_reload, "reloaded")
                        : change_experience(order, reload_experience, NULL, "reloaded");
}

/* A travel may have ended a level already; then its entry is stale, and is passed over. */
static davit_status stream_out(struct order *order, davit_scope scope, const char *path) {
    struct console_world *in = console_world_of(order->console, order->world);
    for (size_t i = in->level_count; i-- > 0;) {
        if (strcmp(in->levels[i].path, path)) continue;
        davit_entry entry = in->levels[i].entry;
        free(in->levels[i].path);
        in->levels[i] = in->levels[--in->level_count];
        if (davit_entry_release(scope, entry) == DAVIT_OK) return DAVIT_OK;
    }
    return console_fail(order->console, DAVIT_ABSENT, "the console has not streamed '%s' in",
                        order->words[1]);
}

static davit_status stream_in(struct order *order, davit_scope scope, const char *path) {
    struct console_world *in = console_world_of(order->console, order->world);
    struct streamed *level = ARRAY_TRY_ADD(in->levels, in->level_count);
    if (!level) return DAVIT_NO_MEMORY;
    level->path = text_copy(path);
    davit_status status =
        level->path ? davit_level_load(scope, order->words[1], &level->entry) : DAVIT_NO_MEMORY;
    if (status != DAVIT_OK) free(in->levels[--in->level_count].path);
    return status;
}

davit_status order_level(struct order *order) {
    const char *verb = order->words[0], *file = order->words[1];
    davit_scope scope;
    DAVIT_TRY(console_scope(order->console, &scope));
    if (davit_text_equal(verb, "travel")) return davit_level_travel(scope, file);
    bool is_in = davit_text_equal(verb, "in");
    if (!is_in && !davit_text_equal(verb, "out"))
        return console_refuse_option(order->console, verb, DAVIT_NAMES("in", "out", "travel"));

    char real[PATH_MAX];
    return (is_in ? stream_in : stream_out)(order, scope, realpath(file, real) ? real : file);
}

davit_status order_tick(struct order *order) {
    const struct console_desc *desc = &order->console->desc;
    struct session *session = order->console->session;
    uint64_t count = 1;
    if (order->count) DAVIT_TRY(console_count(order->console, order->words[0], &count));
    order->has_acted = true;
    for (uint64_t i = 0; i < count && !davit_host_should_quit(session->host); i++) {
        if (desc->should_stop && desc->should_stop(desc->user)) break;
        DAVIT_TRY(session_run_frame(session));
    }
    /* What the last frame asked for is done too, but a pause is not waited for. */
    DAVIT_TRY(davit_host_update(session->host));
    davit_world_info info;
    DAVIT_TRY(davit_world_describe(order->world, &info));
    json_add_count(order->json, "frame", info.frame);
    return DAVIT_OK;
}

davit_status order_pause(struct order *order) {
    order->console->session->is_paused = order->has_acted = true;
    return DAVIT_OK;
}

davit_status order_resume(struct order *order) {
    order->console->session->is_paused = false;
    order->has_acted = true;
    return DAVIT_OK;
}

void worlds_describe(struct order *order) {
    const struct session *session = order->console->session;
    cJSON *list = json_add(order->json, "worlds", cJSON_CreateArray());
    for (size_t i = 0; i < session->world_count; i++) {
        const struct session_world *world = &session->worlds[i];
        bool is_current = world->scope.id == order->world.id;
        cJSON *item = json_add(list, NULL, cJSON_CreateObject());
        json_add_text(item, "name", world->name);
        json_add_text(item, "role", role_name(world->role));
        if (is_current) json_add_text(order->json, "world", world->name);
        fprintf(order->text, "%c %-16s %s\n", is_current ? '*' : ' ', world->name,
                role_name(world->role));
    }
}

void worlds_list(const struct console *console, struct words *names) {
    for (size_t i = 0; i < console->session->world_count; i++)
        words_add(names, console->session->worlds[i].name);
}

davit_status order_world(struct order *order) {
    if (!order->count) {
        worlds_describe(order);
        return DAVIT_OK;
    }
    const struct session_world *world =
        session_find_world(order->console->session, order->words[0]);
    if (!world) {
        struct words known = {0};
        worlds_list(order->console, &known);
        console_refuse(order->console, "world", order->words[0], &known);
        return DAVIT_UNKNOWN_NAME;
    }
    order->console->world = world->scope;
    order->has_acted = true;
    json_add_text(order->json, "world", world->name);
    return DAVIT_OK;
}
