#include "fixture.h"

#include "files.h"

#include <stdlib.h>
#include <string.h>

struct fixture fx;

static void *allocate(void *user, void *memory, size_t old_size, size_t new_size) {
    struct fixture *fixture = user;
    if (new_size == 0) {
        fixture->bytes -= old_size;
        free(memory);
        return NULL;
    }
    size_t nth = ++fixture->allocations;
    if (nth >= fixture->refuse_from && nth <= fixture->refuse_to) {
        fixture->refusals++;
        return NULL;
    }
    memory = realloc(memory, new_size);
    if (memory) fixture->bytes += new_size - old_size;
    return memory;
}

static void log_keep(void *user, const davit_message *message) {
    static const char *const levels[] = {"debug", "info", "warning", "error"};
    struct fixture *fixture = user;
    fixture->errors += message->level == DAVIT_LOG_ERROR;
    fixture->warnings += message->level == DAVIT_LOG_WARNING;
    size_t used = strlen(fixture->log);
    snprintf(fixture->log + used, sizeof fixture->log - used, "%s %s %s: %s\n",
             levels[message->level], davit_status_name(message->code),
             message->feature ? message->feature : "-", message->text);
}

davit_host_desc fixture_desc(struct fixture *fixture, const davit_host_desc *desc) {
    davit_host_desc result = desc ? *desc : (davit_host_desc){0};
    result.size = sizeof result;
    result.user = fixture;
    result.allocate = allocate;
    result.log = log_keep;
    return result;
}

static void close_at_end(void *fixture) {
    fixture_close(fixture);
}

void fixture_open(struct fixture *fixture, const davit_host_desc *desc) {
    assert_that(!fixture->host);
    memset(fixture, 0, sizeof *fixture);
    davit_host_desc whole = fixture_desc(fixture, desc);
    assert_ok(davit_host_create(&whole, &fixture->host));
    test_defer(close_at_end, fixture);
    test_error_scope = fixture->game = davit_host_scope(fixture->host);
    assert_ok(davit_world_create(fixture->host, DAVIT_DESC(davit_world_desc, .name = "main"),
                                 &fixture->world));
}

void fixture_start(void) {
    fixture_open(&fx, NULL);
}

void fixture_close(struct fixture *fixture) {
    if (!fixture->host) return;
    assert_ok(davit_host_destroy(fixture->host));
    fixture->host = NULL;
    if (test_error_scope.table == fixture->game.table) test_error_scope = (davit_scope){0};
    if (fixture->bytes)
        test_fail(__FILE__, __LINE__, "the host kept %zu bytes", (size_t)fixture->bytes);
}

void memory_refuse(struct fixture *fixture, size_t nth, bool for_good) {
    fixture->refusals = 0;
    fixture->refuse_from = fixture->allocations + nth;
    fixture->refuse_to = for_good ? SIZE_MAX : fixture->refuse_from;
}

void memory_allow(struct fixture *fixture) {
    fixture->refuse_from = fixture->refuse_to = 0;
}

void log_clear(struct fixture *fixture) {
    fixture->log[0] = '\0';
    fixture->errors = fixture->warnings = 0;
}

void feature_add(const char *manifest, const davit_plugin *plugin) {
    assert_ok(davit_host_add_feature(fx.host, json_of(manifest), plugin));
}

davit_status feature_start(davit_scope holder, const char *name) {
    DAVIT_TRY(davit_feature_activate(holder, name));
    return davit_host_settle(fx.host, FRAME_DT);
}

davit_status feature_stop(davit_scope holder, const char *name) {
    DAVIT_TRY(davit_feature_deactivate(holder, name));
    return davit_host_settle(fx.host, FRAME_DT);
}

davit_actor spawn_in(davit_scope world, const char *class_name) {
    davit_class of;
    davit_actor actor;
    assert_ok(davit_class_find(world, class_name, &of));
    assert_ok(davit_actor_spawn(world, (davit_spawn_desc){.of = of}, &actor));
    return actor;
}

void frames_run(int count) {
    for (int i = 0; i < count; i++) assert_ok(davit_host_tick(fx.host, FRAME_DT));
}

uint64_t state_hash(davit_scope world) {
    uint64_t hash = 0;
    assert_ok(davit_world_hash(world, &hash));
    return hash;
}
