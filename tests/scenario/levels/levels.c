#include "traced.h"

#include "api/checks.h"
#include "snapshot/level.h"

#define LEVEL_TEST(name) TEST_DEFINE(name, 1, start)
#define LEVEL_TEST_EACH(name, count) TEST_DEFINE(name, count, start)
#define assert_same(a, b) assert_that(davit_actor_equal(a, b))

static void start(void) {
    fixture_start();
    assert_ok(traced_define(fx.game));
}

/* A Local that is named and labelled `name`. `keys` starts with a comma. */
static const char *placed(const char *name, const char *keys) {
    return text_of("{'class':'Local','name':'%s','components':{'Trace':{'label':'%s'}}%s}", name,
                   name, keys);
}

static const char *level_of(const char *name, const char *const *actors) {
    const char *list = "";
    for (; *actors; actors++) list = text_of("%s%s,\n", list, *actors);
    return file_write(text_of("%s.json", name), json_of(text_of("{'actors':[\n%s]}", list)));
}
#define LEVEL(name, ...) level_of(name, DAVIT_NAMES(__VA_ARGS__))

/* A level of one actor. */
static const char *solo(const char *name) {
    return LEVEL(name, placed(name, ""));
}

static davit_entry load(const char *path) {
    davit_entry entry;
    assert_ok(davit_level_load(fx.world, path, &entry));
    return entry;
}

static davit_actor find(const char *label) {
    return traced_find(fx.world, label);
}

static const char *ending(const char *label, const char *reason) {
    const char *text = text_of("%s.end_play:%s", label, reason);
    for (const char *const *step =
             DAVIT_NAMES("end_play", "deactivated", "uninitialized", "unregistered", "destroyed");
         *step; step++)
        text = text_of("%s %s.Trace.%s:%s", text, label, *step, reason);
    return text_of("%s ?.destroyed:%s", text, reason);
}

static const char *initializing(const char *label) {
    const char *text = text_of("%s.construct", label);
    for (const char *const *step =
             DAVIT_NAMES("post_load", "Trace.post_load", "pre_register", "Trace.registered",
                         "post_register", "on_construction", "pre_initialize", "Trace.initialized",
                         "Trace.activated", "post_initialize");
         *step; step++)
        text = text_of("%s %s.%s", text, label, *step);
    return text;
}

LEVEL_TEST(all_placed_actors_are_initialized_before_any_begins_play) {
    load(LEVEL("two", placed("a", ""), placed("b", "")));

    assert_recorded(text_of("%s %s a.Trace.begin_play a.begin_play b.Trace.begin_play b.begin_play",
                            initializing("a"), initializing("b")));
}

LEVEL_TEST(streaming_out_ends_actors_as_removed_from_world) {
    davit_entry level = load(solo("a"));
    load(solo("b"));
    record_clear();

    memory_refuse(&fx, 1, true);
    assert_ok(davit_entry_release(fx.world, level));

    assert_recorded(ending("a", "removed_from_world"));
    assert_that(find("b").id);
}

LEVEL_TEST(travel_ends_the_old_level_before_the_new_one_starts) {
    davit_entry old = load(solo("a"));
    record_clear();

    assert_ok(davit_level_travel(fx.world, solo("b")));

    assert_recorded(text_of("%s %s b.Trace.begin_play b.begin_play",
                            ending("a", "level_transition"), initializing("b")));
    assert_status(davit_entry_release(fx.world, old), DAVIT_STALE);
}

LEVEL_TEST(travel_replaces_every_level_and_spares_spawned_actors) {
    davit_spawn_desc desc = {0};
    davit_actor spawned;
    assert_ok(davit_class_find(fx.world, "Local", &desc.of));
    assert_ok(davit_actor_spawn(fx.world, desc, &spawned));
    load(solo("a"));
    load(solo("b"));

    assert_ok(davit_level_travel(fx.world, solo("c")));

    record_keep("Trace.end_play");
    assert_recorded("b.Trace.end_play:level_transition a.Trace.end_play:level_transition");
    assert_that(davit_actor_is_alive(fx.world, spawned));
}

LEVEL_TEST(travel_in_a_locked_world_waits_for_the_unlock) {
    load(solo("a"));
    record_clear();
    assert_ok(davit_world_lock(fx.world));

    assert_ok(davit_level_travel(fx.world, solo("b")));
    assert_recorded("");
    assert_ok(davit_world_unlock(fx.world));

    record_keep("Trace.");
    record_keep("_play");
    assert_recorded("a.Trace.end_play:level_transition b.Trace.begin_play");
}

LEVEL_TEST(a_placed_actor_cannot_own_the_level_that_replaces_it) {
    davit_scope portal;
    load(solo("a"));
    assert_ok(davit_actor_scope(fx.world, find("a"), &portal));

    assert_fails(davit_level_travel(portal, solo("b")), DAVIT_INVALID, "davit_feature_scope");

    assert_that(find("a").id);
}

LEVEL_TEST(travel_ends_every_older_level_though_the_new_one_ends_with_the_first) {
    davit_spawn_desc desc = {0};
    davit_scope gate, portal;
    davit_actor guard;
    load(solo("a"));
    load(solo("b"));
    assert_ok(davit_class_find(fx.world, "Local", &desc.of));
    assert_ok(davit_actor_scope(fx.world, find("b"), &gate));
    assert_ok(davit_actor_spawn(gate, desc, &guard));
    assert_ok(davit_actor_scope(fx.world, guard, &portal));

    assert_ok(davit_level_travel(portal, solo("c")));

    assert_that(!find("a").id && !find("b").id && !find("c").id);
}

static void travel_on(const davit_lifecycle *event, const char *step) {
    (void)event;
    if (davit_text_equal(step, "a.begin_play")) assert_ok(davit_level_travel(fx.world, solo("c")));
}

LEVEL_TEST(a_level_may_travel_on_while_it_begins_play) {
    traced_hook = travel_on;

    load(LEVEL("two", placed("a", ""), placed("b", "")));

    record_keep("Trace.");
    record_keep("_play");
    assert_recorded("a.Trace.begin_play a.Trace.end_play:level_transition c.Trace.begin_play");
}

static davit_status travel(davit_scope feature) {
    return davit_level_travel(feature, solo("b"));
}

static davit_status travel_and_fail(davit_scope feature) {
    DAVIT_TRY(travel(feature));
    return davit_fail(feature, "no");
}

LEVEL_TEST(travel_within_a_change_waits_for_its_commit) {
    feature_add("{'name':'bad'}", PLUGIN(.on_activate = travel_and_fail));
    feature_add("{'name':'good'}", PLUGIN(.on_activate = travel));
    load(solo("a"));
    uint64_t hash = state_hash(fx.world);
    record_clear();

    assert_status(feature_start(fx.world, "bad"), DAVIT_FAILED);
    assert_recorded("");
    ck_assert_uint_eq(state_hash(fx.world), hash);
    assert_ok(feature_start(fx.world, "good"));

    assert_recorded(text_of("%s %s b.Trace.begin_play b.begin_play",
                            ending("a", "level_transition"), initializing("b")));
}

LEVEL_TEST(the_action_s_level_leaves_with_its_feature_and_outlives_a_reload) {
    feature_add(text_of("{'name':'map','actions':[{'type':'load_level','path':'%s'}]}", solo("a")),
                NULL);
    assert_ok(feature_start(fx.world, "map"));
    davit_actor actor = find("a");
    record_clear();

    assert_ok(davit_feature_reload(fx.world, "map"));
    assert_ok(davit_host_settle(fx.host, FRAME_DT));
    assert_same(find("a"), actor);
    assert_ok(feature_stop(fx.world, "map"));

    assert_recorded(ending("a", "feature_removed"));
    ck_assert_uint_eq(ledger_count(fx.world), 0);
}

LEVEL_TEST(a_level_ends_with_its_world_as_quit) {
    load(solo("a"));
    record_clear();

    assert_ok(davit_world_destroy(fx.world));

    assert_recorded(ending("a", "quit"));
}

LEVEL_TEST(names_may_refer_to_actors_further_down) {
    load(LEVEL(
        "kin", placed("grandchild", ",'owner':'child'"), placed("child", ",'owner':'TOP'"),
        placed("top", ""), placed("apart", ",'owner':'top','root':'apart'"),
        placed("guest", ",'root':'host'"),
        "{'class':'Local','name':'host','components':{'Trace':{'label':'host','friend':'z'}}}",
        placed("z", "")));

    assert_same(davit_owner_get(fx.world, find("grandchild")), find("child"));
    assert_same(davit_root_get(fx.world, find("grandchild")), find("top"));
    assert_same(davit_root_get(fx.world, find("apart")), find("apart"));
    assert_same(davit_root_get(fx.world, find("guest")), find("host"));
    assert_same(davit_owner_get(fx.world, find("guest")), DAVIT_NO_ACTOR);
    assert_same(trace_of(fx.world, find("host"))->friend, find("z"));
    record_keep("Trace.begin_play");
    assert_contains(record_text(),
                    "top.Trace.begin_play child.Trace.begin_play grandchild.Trace.begin_play");
}

static void note_tag(const davit_lifecycle *event, const char *step) {
    if (davit_tag_holds(event->scope, event->actor, "door")) record("tagged:%s", step);
}

LEVEL_TEST(tags_show_from_the_end_of_construction_until_end_play) {
    traced_hook = note_tag;

    assert_ok(davit_entry_release(fx.world, load(LEVEL("a", placed("a", ",'tags':'door'")))));

    ck_assert_int_eq(record_count("tagged:a.on_construction"), 0);
    ck_assert_int_eq(record_count("tagged:a.pre_initialize"), 1);
    ck_assert_int_eq(record_count("tagged:a.end_play:removed_from_world"), 1);
    ck_assert_uint_eq(ledger_count(fx.world), 0);
}

LEVEL_TEST(a_client_leaves_replicated_actors_to_the_server) {
    davit_scope client;
    assert_ok(davit_world_create(
        fx.host, DAVIT_DESC(davit_world_desc, .name = "client", .role = DAVIT_CLIENT), &client));

    assert_ok(davit_level_load(
        client, LEVEL("mixed", "{'class':'Shared','name':'s'}", placed("a", ",'owner':'s'")),
        NULL));

    record_keep(".construct");
    assert_recorded("a.construct");
}

static const struct {
    const char *actors;
    davit_status status;
    const char *cause;
} faults[] = {
    {"{'class':'Locl'}", DAVIT_UNKNOWN_NAME, "actors[1].class: unknown class 'Locl'; did you mean"},
    {"{'name':'x'}", DAVIT_MISSING_KEY, "class"},
    {"{'class':'Local','tag':'x'}", DAVIT_UNKNOWN_KEY, "'tags'"},
    {"{'class':'Local','tags':[{}]}", DAVIT_WRONG_TYPE, "tags[0]"},
    {"7", DAVIT_WRONG_TYPE, "actors[1]"},
    {"{'class':'Local','name':'GOOD'}", DAVIT_DUPLICATE, "named 'GOOD' too"},
    {"{'class':'Local','name':'none'}", DAVIT_INVALID, "'none'"},
    {"{'class':'Local','owner':'god'}", DAVIT_UNKNOWN_NAME, "did you mean 'good'"},
    {"{'class':'Local','components':{'Trace':{'friend':'x'}}}", DAVIT_UNKNOWN_NAME, "Trace.friend"},
    {"{'class':'Local','components':{'Trace':{'level':0.5}}}", DAVIT_WRONG_TYPE, "Trace.level"},
    {"{'class':'Actor','components':{'Trace':{}}}", DAVIT_ABSENT,
     "actors[1]: this Actor has no Trace"},
    {"{'class':'Local','name':'x','owner':'x'}", DAVIT_CYCLE, "'x' would own itself"},
    {"{'class':'Local','name':'x','owner':'y'},{'class':'Local','name':'y','owner':'x'}",
     DAVIT_CYCLE, "through 'y'"},
    {"{'class':'Shared','owner':'good'}", DAVIT_INVALID, "needs a replicated owner"},
};

LEVEL_TEST_EACH(a_faulty_level_changes_nothing, LENGTH(faults)) {
    load(solo("a"));
    const char *path = LEVEL("faulty", placed("good", ",'tags':['x']"), faults[_i].actors);
    uint64_t hash = state_hash(fx.world);
    uint64_t entries = ledger_count(fx.world);
    record_clear();

    assert_fails(davit_level_load(fx.world, path, NULL), faults[_i].status, faults[_i].cause);
    assert_fails(davit_level_travel(fx.world, path), faults[_i].status, "faulty.json:3:");

    assert_recorded("");
    ck_assert_uint_eq(state_hash(fx.world), hash);
    ck_assert_uint_eq(ledger_count(fx.world), entries);
}

LEVEL_TEST(a_missing_file_is_named) {
    assert_fails(davit_level_load(fx.world, temp_path("nowhere.json"), NULL), DAVIT_IO,
                 "nowhere.json");
}

static void hear_finding(void *user, const struct finding *finding) {
    (void)user;
    record("%s", davit_status_name(finding->code));
}

LEVEL_TEST(a_check_reports_every_fault_and_spawns_nothing) {
    struct runtime *runtime = &fx.host->runtime;
    struct report report = {.base = runtime->base, .hear = hear_finding};
    struct viewer viewer = origin_viewer(&runtime->origin);
    const char *path = LEVEL("faulty", "{'class':'Locl'}", "{}", placed("x", ",'owner':'x'"));

    assert_ok(level_check(&report, &runtime->registry, &viewer, solo("a")));
    assert_status(level_check(&report, &runtime->registry, &viewer, path), DAVIT_UNKNOWN_NAME);

    assert_recorded("unknown_name missing_key cycle");
}

LEVEL_TEST(a_long_chain_of_owners_needs_no_deep_stack) {
    enum { COUNT = 30000 };
    FILE *file = fopen(temp_path("chain.json"), "w");
    fputs("{\"actors\":[", file);
    for (int i = 1; i < COUNT; i++)
        fprintf(file, "{\"class\":\"Actor\",\"name\":\"a%d\",\"owner\":\"a%d\"},", i, i + 1);
    fprintf(file, "{\"class\":\"Actor\",\"name\":\"a%d\"}]}", COUNT);
    fclose(file);

    davit_entry level = load(temp_path("chain.json"));
    ck_assert_uint_eq(ledger_count(fx.world), COUNT + 1);
    assert_ok(davit_entry_release(fx.world, level));

    ck_assert_uint_eq(ledger_count(fx.world), 0);
}

TEST(travel_is_whole_or_not_at_all_when_any_allocation_fails) {
    const char *path = LEVEL("new", placed("b", ",'tags':['x'],'owner':'c'"), placed("c", ""),
                             "{'class':'Shared','root':'b'}");
    for (size_t nth = 1, refusals = 1; refusals; nth++) {
        start();
        load(solo("a"));
        uint64_t hash = state_hash(fx.world);
        record_clear();

        memory_refuse(&fx, nth, false);
        davit_status status = davit_level_travel(fx.world, path);
        refusals = fx.refusals;
        memory_allow(&fx);

        assert_status(status, refusals ? DAVIT_NO_MEMORY : DAVIT_OK);
        assert_that((state_hash(fx.world) == hash) == (status != DAVIT_OK));
        ck_assert_int_eq(record_count("b.begin_play"), status == DAVIT_OK);
        fixture_close(&fx);
    }
}
