#include "parade.h"

static void log_print(void *user, const davit_message *message) {
    (void)user;
    fprintf(stderr, "%s\n", message->text);
}

static davit_status report_write(davit_scope world, davit_actor soldier, char *report) {
    size_t used = 0;
    for (const char *const *name = DAVIT_NAMES("Tally.begun", "Tally.ticks", "Tally.timers",
                                               "Tally.heard", "Tally.medals");
         *name; name++) {
        davit_field field;
        davit_value value;
        DAVIT_TRY(davit_field_find(world, *name, &field));
        DAVIT_TRY(davit_field_get(world, soldier, field, &value));
        used += (size_t)snprintf(report + used, PARADE_REPORT_SIZE - used, "%s%d", used ? " " : "",
                                 value.as.i32);
    }
    return DAVIT_OK;
}

static davit_status march(davit_host *host, char *report) {
    davit_scope world;
    davit_spawn_desc spawn = {0};
    davit_actor soldier;
    DAVIT_TRY(davit_world_create(host, DAVIT_DESC(davit_world_desc, .name = "yard"), &world));
    DAVIT_TRY(davit_feature_activate(world, "veteran"));
    DAVIT_TRY(davit_host_settle(host, 0));
    DAVIT_TRY(davit_feature_reload(world, "veteran"));
    DAVIT_TRY(davit_host_settle(host, 0));
    DAVIT_TRY(davit_class_find(world, "Soldier", &spawn.of));
    DAVIT_TRY(davit_actor_spawn(world, spawn, &soldier));
    DAVIT_TRY(davit_fact_state(world, soldier, "brave", NULL));
    for (int frame = 0; frame < 10; frame++) DAVIT_TRY(davit_host_tick(host, 0.125));
    return report_write(world, soldier, report);
}

davit_status parade_run(const char *folder, char report[PARADE_REPORT_SIZE]) {
    davit_host *host;
    DAVIT_TRY(davit_host_create(
        DAVIT_DESC(davit_host_desc, .log = log_print, .feature_paths = DAVIT_NAMES(folder)),
        &host));
    davit_status status = march(host, report);
    if (status != DAVIT_OK) fprintf(stderr, "%s\n", davit_error(davit_host_scope(host)));
    davit_host_destroy(host);
    return status;
}
