/* The worlds that `davit run` starts with, and what it loads into them. */
#include "tools/cli/presets.h"
#include "tools/cli/run.h"
#include "tools/console/console.h"
#include "tools/console/load_report.h"

#include <stdlib.h>
#include <string.h>

/* The first world of the role that the network needs, or `count` if there is none. */
static size_t networked_world(const struct run *run) {
    size_t i = 0;
    while (i < run->worlds.count && run->roles[i] != network_role(&run->network)) i++;
    return i;
}

int run_read_worlds(struct run *run) {
    const davit_role role = network_role(&run->network);
    if (!run->worlds.count)
        words_add(&run->worlds, role == DAVIT_SERVER   ? "main:server"
                                : role == DAVIT_CLIENT ? "main:client"
                                                       : "main");
    run->roles = must_have(calloc(run->worlds.count, sizeof *run->roles));
    for (size_t i = 0; i < run->worlds.count; i++) {
        char *name = run->worlds.items[i], *colon = strrchr(name, ':');
        if (colon == name || (colon && !role_parse(colon + 1, &run->roles[i])))
            return usage_fail(run->call,
                              "--world needs NAME:ROLE, where the role is standalone, server or "
                              "client, not '%s'",
                              name);
        if (colon) *colon = '\0';
        if (words_have(&(struct words){run->worlds.items, i}, name))
            return usage_fail(run->call, "two worlds are named '%s'", name);
        if (role == DAVIT_CLIENT && run->roles[i] == DAVIT_SERVER)
            return usage_fail(run->call, "--connect does not go with a server world");
    }
    if (role != DAVIT_STANDALONE && networked_world(run) == run->worlds.count)
        return usage_fail(run->call, role == DAVIT_SERVER
                                         ? "--listen needs a server among the worlds"
                                         : "--connect needs a client among the worlds");
    return EXIT_GOOD;
}

davit_status run_make_worlds(struct run *run) {
    struct session *session = run->session;
    uint64_t flags = is_real_time(run) || run->opens_windows ? DAVIT_WORLD_INTERACTIVE : 0;
    for (size_t i = 0; i < run->worlds.count; i++) {
        const uint64_t own =
            run->network.listen && i == networked_world(run) ? DAVIT_WORLD_DEDICATED : 0;
        DAVIT_TRY(
            session_add_world(session, DAVIT_DESC(davit_world_desc, .name = run->worlds.items[i],
                                                  .role = run->roles[i], .flags = flags | own)));
    }
    if (network_role(&run->network))
        run->network.world = session->worlds[networked_world(run)].scope;
    session->link_delay = (uint32_t)run->link_delay;
    DAVIT_TRY(presets_begin(session, &run->presets));
    return session_link_worlds(session);
}

/* One world at a time, so that a fault that all of them would have is reported once. */
static davit_status load_experience(const struct run *run, struct session *session) {
    if (davit_text_equal(run->experience, "none")) return session_settle(session);
    if (run->only.count)
        DAVIT_TRY(davit_inspect_select(session->host, run->experience,
                                       (const char *const *)run->only.items));
    for (size_t i = 0; i < session->world_count; i++) {
        DAVIT_TRY(davit_experience_switch(session->worlds[i].scope, run->experience));
        DAVIT_TRY(session_settle(session));
    }
    return DAVIT_OK;
}

static davit_status load_world(const struct run *run, davit_scope world, bool is_first) {
    cJSON *report = must_have(cJSON_CreateObject());
    davit_status status = console_load(run->console, world, run->save, report);
    if (status == DAVIT_OK && is_first && load_report_has_news(report))
        load_report_print(stderr, "loaded", run->save, report);
    cJSON_Delete(report);
    return status;
}

/* Into each world but the clients. Those start in the saved experience, which they might not find
 * by its name alone. If all are clients, the library says why that will not do. */
static davit_status load_save(const struct run *run, struct session *session) {
    const struct session_world *worlds = session->worlds, *first = NULL;
    for (size_t i = 0; i < session->world_count; i++) {
        if (worlds[i].role == DAVIT_CLIENT) continue;
        DAVIT_TRY(load_world(run, worlds[i].scope, !first));
        if (!first) first = &worlds[i];
    }
    if (!first) return load_world(run, worlds[0].scope, true);
    for (size_t i = 0; i < session->world_count; i++) {
        if (worlds[i].role != DAVIT_CLIENT) continue;
        davit_experience_info info = {0};
        davit_experience_describe(first->scope, &info);
        DAVIT_TRY(davit_experience_switch(worlds[i].scope, info.path));
        DAVIT_TRY(session_settle(session));
    }
    return DAVIT_OK;
}

davit_status run_fill_worlds(const struct run *run) {
    DAVIT_TRY(load_experience(run, run->session));
    if (run->save) DAVIT_TRY(load_save(run, run->session));
    return presets_settle(run->session, &run->presets);
}
