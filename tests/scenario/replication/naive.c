/* Replication looks only at what it finds to have changed. This changes things at random on both
 * sides, and after each frame compares all of the server with all of the client. */
#include "../model/seeds.h"
#include "fleet.h"

#include "base/hash.h"

#include <davit/save.h>
#include <inttypes.h>
#include <string.h>

enum { SEEDS = 12, FRAMES = 100, MOST_ACTORS = 256 };

static const char *const labels[] = {"armed", "heavy", "lost"};

static uint64_t seed, random_state;
static int frame;
static davit_actor actors[MOST_ACTORS]; /* the server's, as this frame began */
static size_t actor_count;
static davit_actor deferred; /* spawned, and not yet in play */

static uint64_t draw(uint64_t below) {
    return random_next(&random_state) % below;
}

static void find_actors(void) {
    assert_ok(davit_actor_query(server, (davit_query_desc){0}, actors, MOST_ACTORS, &actor_count));
    assert_that(actor_count <= MOST_ACTORS);
}

static bool is_a(davit_actor actor, const char *class_name) {
    return davit_actor_is_alive(server, actor) &&
           davit_text_equal(davit_actor_class_name(server, actor), class_name);
}

/* It may have died in this frame. */
static davit_actor any_actor(void) {
    if (!draw(12)) return draw(2) ? deferred : davit_world_anchor(server);
    return actor_count && draw(8) ? actors[draw(actor_count)] : DAVIT_NO_ACTOR;
}

/* Only ships own, so that no mirror has to wait for its owner's. */
static davit_actor any_owner(void) {
    davit_actor actor = any_actor();
    return is_a(actor, "Ship") && actor.id != deferred.id ? actor : DAVIT_NO_ACTOR;
}

static void spawn_one(void) {
    davit_spawn_desc desc = {.owner = draw(3) ? DAVIT_NO_ACTOR : any_owner()};
    if (!davit_class_find(server, draw(4) ? "Ship" : draw(2) ? "Raft" : "Buoy", &desc.of))
        (void)davit_actor_spawn(server, desc, NULL);
}

static void set_field(davit_actor actor, const char *path, davit_value value) {
    davit_field field;
    if (!davit_field_find(server, path, &field)) (void)davit_field_set(server, actor, field, value);
}

/* There are few values, so that a write often puts back what was there before. */
static void write_raw(davit_scope world, davit_actor actor, davit_actor other) {
    struct hull *hull = part_of(world, actor, "Hull");
    struct cabin *cabin = part_of(world, actor, "Cabin");
    struct turret *turret = part_of(world, actor, "Turret");
    struct ballast *ballast = part_of(world, actor, "Ballast");
    int32_t number = (int32_t)draw(3);
    if (hull && draw(2)) hull->parts[draw(4)] = number;
    if (turret && !draw(2)) turret->target = other;
    if (ballast && !draw(2)) ballast->tons = number;
    switch (cabin ? draw(9) : 9) {
    case 0: cabin->is_open = number; break;
    case 1: cabin->secret = number; break;
    case 2: cabin->at.z = (float)number; break;
    case 3: cabin->escort = other; break;
    case 4: cabin->motto = (davit_text){0}; break;
    case 5: cabin->crew = (davit_list){0}; break;
    default: break;
    }
}

static void add_override(davit_scope world, davit_actor actor) {
    davit_override_desc desc = {
        .op = DAVIT_OVERRIDE_ADD, .actor = actor, .value = davit_value_i32(NULL, 10)};
    if (!davit_field_find(world, "Hull.c", &desc.field))
        (void)davit_override_add(world, desc, NULL);
}

/* Many of these are refused, for an actor that has died or a component that is absent. */
static void meddle_on_server(void) {
    davit_actor actor = any_actor();
    davit_actor other = any_actor();
    const char *label = labels[draw(LENGTH(labels))];
    switch (draw(20)) {
    case 0:
    case 1:
    case 2: spawn_one(); break;
    case 3: (void)davit_actor_destroy(server, actor); break;
    case 4: (void)davit_owner_set(server, actor, any_owner()); break;
    case 5:
    case 6: (void)davit_root_set(server, actor, other); break;
    case 7:
    case 8: (void)davit_fact_state(server, actor, label, NULL); break;
    case 9: (void)davit_fact_withdraw(server, actor, label); break;
    case 10: (void)davit_tag_add(server, actor, label, NULL); break;
    case 11: (void)davit_tag_remove(server, actor, label); break;
    case 12: set_field(actor, "Cabin.motto", davit_value_text(NULL, label)); break;
    case 13:
        set_field(actor, "Cabin.crew",
                  davit_value_list(NULL, DAVIT_VALUES(davit_value_actor(NULL, other),
                                                      davit_value_actor(NULL, any_actor()))));
        break;
    case 14: add_override(server, actor); break;
    default: write_raw(server, actor, other);
    }
}

static void meddle_on_client(void) {
    davit_actor mirror = davit_client_mirror(client, any_actor());
    if (!draw(8)) add_override(client, mirror);
    write_raw(client, mirror, davit_client_mirror(client, any_actor()));
}

static void write_back(const davit_lifecycle *event) {
    if (davit_client_original(client, event->actor).id)
        write_raw(client, event->actor, DAVIT_NO_ACTOR);
}

static davit_status wreck(davit_scope feature) {
    (void)feature;
    for (int i = 0; i < 10; i++) meddle_on_server();
    return DAVIT_FAILED;
}

static void toggle(davit_scope world, davit_host *host, const char *feature) {
    if (davit_feature_deactivate(world, feature)) assert_ok(davit_feature_activate(world, feature));
    assert_ok(davit_host_settle(host, 0));
}

static void reload(davit_scope world, davit_host *host, int *edition) {
    *edition = (int)draw(2);
    assert_ok(davit_feature_reload(world, "fleet"));
    assert_ok(davit_host_settle(host, 0));
}

static void defer_or_finish(void) {
    davit_spawn_desc desc = {.flags = DAVIT_SPAWN_DEFERRED};
    assert_ok(davit_class_find(server, "Ship", &desc.of));
    if (!davit_actor_is_alive(server, deferred)) {
        assert_ok(davit_actor_spawn(server, desc, &deferred));
        return;
    }
    assert_ok(draw(2) ? davit_actor_finish(server, deferred)
                      : davit_actor_destroy(server, deferred));
    deferred = DAVIT_NO_ACTOR;
}

static void save_and_load(void) {
    const char *path = text_of("%s/fleet.save", temp_folder());
    (void)davit_actor_destroy(server, deferred);
    assert_ok(davit_world_save(server, DAVIT_DESC(davit_save_desc, .path = path)));
    assert_ok(davit_world_load(server, DAVIT_DESC(davit_load_desc, .path = path)));
}

/* Each of these has a frame of its own, in which the client may fall behind. */
static void run_rough_frame(void) {
    switch (draw(5)) {
    case 0: memory_refuse(&fx, 1 + draw(8), draw(2)); break;
    case 1: memory_refuse(&far, 1 + draw(16), draw(2)); break;
    case 2: wire.refuses = true; break;
    case 3: fleet_changed = write_back; break;
    default:
        assert_ok(davit_entry_release(server, wire.connection));
        assert_ok(davit_client_disconnect(client));
        pair_run(draw(2));
        wire_connect();
    }
    pair_run(1);
    memory_allow(&fx);
    memory_allow(&far);
    wire.refuses = false;
    fleet_changed = NULL;
}

static void do_something_rare(void) {
    switch (draw(40)) {
    case 0: toggle(server, fx.host, draw(2) ? "rafts" : "fittings"); break;
    case 1:
    case 2: toggle(client, far.host, draw(2) ? "rafts" : "fittings"); break;
    case 3: reload(server, fx.host, &server_edition); break;
    case 4: reload(client, far.host, &client_edition); break;
    case 5: assert_that(feature_start(server, "wreck") != DAVIT_OK); break;
    case 6: save_and_load(); break;
    case 7:
        for (size_t i = draw(actor_count + 1); i < actor_count; i++)
            (void)davit_actor_destroy(server, actors[i]);
        break;
    case 8:
    case 9:
        for (size_t i = actor_count; i < 60; i++) spawn_one();
        break;
    case 10:
    case 11:
    case 12: defer_or_finish(); break;
    default: break;
    }
}

static void expect(bool holds, const char *what) {
    if (!holds)
        test_fail(__FILE__, __LINE__, "DAVIT_TEST_SEED=%" PRIu64 ": in frame %d, %s differs", seed,
                  frame, what);
}

static davit_actor counterpart(davit_actor original) {
    return original.id == davit_world_anchor(server).id ? davit_world_anchor(client)
                                                        : davit_client_mirror(client, original);
}

static bool is_same(davit_value sent, davit_value got) {
    switch (sent.kind) {
    case DAVIT_KIND_ACTOR: return counterpart(sent.as.actor).id == got.as.actor.id;
    case DAVIT_KIND_TEXT: return strcmp(sent.as.text, got.as.text) == 0;
    case DAVIT_KIND_LIST:
        for (uint32_t i = 0; i < sent.count && i < got.count; i++) {
            if (!is_same(sent.as.items[i], got.as.items[i])) return false;
        }
        return sent.count == got.count;
    default: return sent.as.raw[0] == got.as.raw[0] && sent.as.raw[1] == got.as.raw[1];
    }
}

static void compare_field(const char *path) {
    davit_field on_server, on_client;
    if (davit_field_find(server, path, &on_server) || davit_field_find(client, path, &on_client))
        return;
    for (size_t i = 0; i < actor_count; i++) {
        davit_value sent, got;
        davit_actor mirror = counterpart(actors[i]);
        if (!mirror.id) continue;
        davit_status status = davit_field_get(server, actors[i], on_server, &sent);
        expect(status == davit_field_get(client, mirror, on_client, &got), path);
        expect(status || is_same(sent, got), path);
    }
}

static bool compare_actor(davit_actor actor, bool has_rafts) {
    davit_actor mirror = counterpart(actor);
    bool is_sent = is_a(actor, "Ship") || (has_rafts && is_a(actor, "Raft"));
    expect((is_sent && actor.id != deferred.id) == (mirror.id != 0), "who is there");
    if (!mirror.id) return false;
    davit_actor root = counterpart(davit_root_get(server, actor));
    expect(davit_root_get(client, mirror).id == (root.id ? root : mirror).id, "a root");
    expect(davit_owner_get(client, mirror).id == counterpart(davit_owner_get(server, actor)).id,
           "an owner");
    for (int i = 0; i < LENGTH(labels); i++) {
        const char *name = labels[i];
        expect(davit_fact_holds(server, actor, name) == davit_fact_holds(client, mirror, name) &&
                   davit_tag_holds(server, actor, name) == davit_tag_holds(client, mirror, name),
               "a fact or a tag");
    }
    return true;
}

static void compare_all(void) {
    static const char *const paths[] = {
        "Hull.a",       "Hull.b",      "Hull.c",     "Cabin.is_open", "Cabin.at",
        "Cabin.escort", "Cabin.motto", "Cabin.crew", "Turret.target", "Ballast.tons"};
    davit_class raft;
    bool has_rafts = !davit_class_find(client, "Raft", &raft);
    size_t mirrors = 0;
    find_actors();
    for (size_t i = 0; i < actor_count; i++) mirrors += compare_actor(actors[i], has_rafts);
    expect(mirrors == count_of(client, "Actor"), "the number of actors");
    for (int i = 0; i < LENGTH(paths); i++) compare_field(paths[i]);
    if (!server_edition && !client_edition) compare_field("Hull.d");
}

static void play(void) {
    static const davit_plugin wrecker = {DAVIT_PLUGIN_HEADER, .on_activate = wreck};
    fleet_start();
    feature_add("{'name':'wreck'}", &wrecker);
    random_state = seed;
    for (int i = 0; i < 60; i++) spawn_one();
    for (frame = 0; frame < FRAMES; frame++) {
        find_actors();
        for (uint64_t left = draw(12); left; left--) meddle_on_server();
        for (uint64_t left = draw(4); left; left--) meddle_on_client();
        do_something_rare();
        if (!draw(5)) run_rough_frame();
        pair_run(1);
        compare_all();
        log_clear(&fx);
        log_clear(&far);
    }
    int packets = wire.packets;
    pair_run(2);
    expect(wire.packets == packets, "what an idle world sends");
    fixture_close(&fx);
    fixture_close(&far);
}

TEST(after_each_frame_a_client_has_all_that_the_server_has) {
    struct seeds seeds = seeds_wanted(SEEDS);
    for (seed = seeds.first; seed < seeds.end; seed++) {
        server_edition = client_edition = 0;
        deferred = DAVIT_NO_ACTOR;
        actor_count = 0;
        play();
    }
}
