/* usage: fair STOCK PLUGINS FILES. A game of ABI 2: it plays, saves, loads and has a client, and
 * prints what the feature `picker` has counted. */
#include <davit/replication.h>
#include <davit/save.h>
#include <string.h>

static struct {
    davit_host *host;
    davit_scope server, client;
    davit_entry connection;
    unsigned char save[1 << 16];
    size_t size;
    int tasks, kept;
} fair;

static void log_print(void *user, const davit_message *message) {
    (void)user;
    if (message->level >= DAVIT_LOG_WARNING) fprintf(stderr, "%s\n", message->text);
}

static void run_tasks(void *user, davit_task task, void *work, uint32_t count) {
    (void)user;
    fair.tasks++;
    task(work, 0, count);
}

static bool send_down(void *user, const void *packet, size_t size) {
    (void)user;
    return davit_client_receive(fair.client, packet, size) == DAVIT_OK;
}

static bool send_up(void *user, const void *packet, size_t size) {
    (void)user;
    return davit_server_receive(fair.server, fair.connection, packet, size) == DAVIT_OK;
}

static bool keep_bytes(void *user, const void *bytes, size_t size) {
    (void)user;
    if (size > sizeof fair.save - fair.size) return false;
    memcpy(fair.save + fair.size, bytes, size);
    fair.size += size;
    return true;
}

static void count_kept(void *user, const davit_loaded_feature *feature) {
    (void)user;
    fair.kept += feature->outcome == DAVIT_LOAD_KEPT && davit_text_equal(feature->name, "picker");
}

static davit_status print_basket(const davit_value *record, void *user) {
    (void)user;
    DAVIT_VALUE_EACH(component, davit_values_list(record, "components")) {
        DAVIT_VALUE_EACH(field, component->as.items) {
            if (field->kind == DAVIT_KIND_I32) printf("%s=%d ", field->key, field->as.i32);
        }
    }
    return DAVIT_OK;
}

static davit_status run_frames(int count) {
    while (count--) DAVIT_TRY(davit_host_tick(fair.host, 0.125));
    return DAVIT_OK;
}

static davit_status play(void) {
    DAVIT_TRY(davit_world_create(fair.host, DAVIT_DESC(davit_world_desc, .role = DAVIT_SERVER),
                                 &fair.server));
    DAVIT_TRY(davit_experience_switch(fair.server, "autumn"));
    DAVIT_TRY(davit_feature_activate(fair.server, "picker"));
    DAVIT_TRY(davit_feature_activate(fair.server, "wasps"));
    DAVIT_TRY(davit_host_settle(fair.host, 0));
    DAVIT_TRY(davit_event_emit(fair.server, DAVIT_NO_ACTOR, davit_name_intern(fair.server, "ripe"),
                               DAVIT_VALUES(davit_value_f64("weight", 4))));
    DAVIT_TRY(run_frames(10));
    DAVIT_TRY(davit_world_save(fair.server, DAVIT_DESC(davit_save_desc, .write = keep_bytes)));
    DAVIT_TRY(run_frames(3));
    return davit_world_load(fair.server, DAVIT_DESC(davit_load_desc, .bytes = fair.save,
                                                    .byte_count = fair.size, .report = count_kept));
}

static davit_status play_together(void) {
    const uint64_t flags =
        DAVIT_CONNECTION_PLAYS | DAVIT_CONNECTION_SETTINGS | DAVIT_CONNECTION_STRICT;
    DAVIT_TRY(davit_world_create(
        fair.host, DAVIT_DESC(davit_world_desc, .name = "guest", .role = DAVIT_CLIENT),
        &fair.client));
    DAVIT_TRY(davit_client_connect(
        fair.client, DAVIT_DESC(davit_connection_desc, .send = send_up, .flags = flags), NULL));
    DAVIT_TRY(davit_server_connect(
        fair.server, DAVIT_DESC(davit_connection_desc, .send = send_down, .flags = flags),
        &fair.connection));
    DAVIT_TRY(run_frames(5));
    DAVIT_TRY(davit_event_transmit(fair.client, 0, DAVIT_NO_ACTOR,
                                   davit_name_intern(fair.client, "shake"),
                                   DAVIT_VALUES(davit_value_i32("force", 6))));
    DAVIT_TRY(run_frames(1));
    DAVIT_TRY(davit_server_disconnect(fair.server, fair.connection));
    return run_frames(1);
}

static davit_status report(void) {
    davit_query_desc query = {0};
    davit_actor hands[1024];
    size_t count;
    DAVIT_TRY(davit_class_find(fair.server, "Hand", &query.of));
    DAVIT_TRY(davit_actor_query(fair.server, query, hands, 1024, &count));
    DAVIT_TRY(davit_reflect(fair.server, (davit_reflect_desc){.topic = DAVIT_REFLECT_ACTOR,
                                                              .actor = hands[0],
                                                              .visit = print_basket}));
    printf("hands=%zu kept=%d lent=%d %s", count, fair.kept, fair.tasks > 0,
           davit_setting_text(fair.client, "season", ""));
    return DAVIT_OK;
}

int main(int argc, char **argv) {
    char features[4096], experiences[4096];
    if (argc != 4) return 2;
    snprintf(features, sizeof features, "%s/plugins", argv[3]);
    snprintf(experiences, sizeof experiences, "%s/experiences", argv[3]);
    if (davit_host_create(
            DAVIT_DESC(davit_host_desc, .log = log_print,
                       .feature_paths = DAVIT_NAMES(argv[2], features), .stock_path = argv[1],
                       .experience_paths = DAVIT_NAMES(experiences), .parallel_for = run_tasks),
            &fair.host))
        return 1;
    const bool has_failed = play() || play_together() || report();
    if (has_failed) fprintf(stderr, "%s\n", davit_error(davit_host_scope(fair.host)));
    davit_host_destroy(fair.host);
    return has_failed;
}
