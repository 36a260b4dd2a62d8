/* Every part of every kind of field, through everything that reads, compares or carries a value. */
#include "support.h"

#include "experience/host.h"

#include <davit/replication.h>

#include <math.h>

static const davit_value one_two[3] = {{.kind = DAVIT_KIND_I32, .as.i32 = 1},
                                       {.kind = DAVIT_KIND_I32, .as.i32 = 2}};
static const davit_value two_one[3] = {{.kind = DAVIT_KIND_I32, .as.i32 = 2},
                                       {.kind = DAVIT_KIND_I32, .as.i32 = 1}};

/* Two values that differ in one part alone, as JSON and as C has them. */
static const struct pair {
    davit_kind kind;
    const char *from, *to;
    davit_value before, after;  /* a name and an actor are filled in later */
    const char *add, *multiply; /* each leads from one to the other; NULL if none can */
} changes[] = {
    {DAVIT_KIND_BOOL, "true", "false", {.as.boolean = true}, {.as.boolean = false}, NULL, NULL},
    {DAVIT_KIND_I32, "-7", "-21", {.as.i32 = -7}, {.as.i32 = -21}, "-14", "3"},
    {DAVIT_KIND_U64,
     "4294967296",
     "12884901888",
     {.as.u64 = 1ULL << 32},
     {.as.u64 = 3ULL << 32},
     "8589934592",
     "3"},
    {DAVIT_KIND_I64,
     "'-9007199254740993'",
     "'-27021597764222979'",
     {.as.i64 = -9007199254740993},
     {.as.i64 = -27021597764222979},
     "-18014398509481986",
     "3"},
    {DAVIT_KIND_F32, "0.25", "0.75", {.as.f32 = 0.25F}, {.as.f32 = 0.75F}, "0.5", "3"},
    {DAVIT_KIND_F64, "0.1", "0.2", {.as.f64 = 0.1}, {.as.f64 = 0.2}, "0.1", "2"},
    {DAVIT_KIND_VEC2, "[1,2]", "[5,2]", {.as.vec2 = {1, 2}}, {.as.vec2 = {5, 2}}, "[4,0]", "[5,1]"},
    {DAVIT_KIND_VEC2, "[1,2]", "[1,6]", {.as.vec2 = {1, 2}}, {.as.vec2 = {1, 6}}, "[0,4]", "[1,3]"},
    {DAVIT_KIND_VEC3,
     "[1,2,3]",
     "[5,2,3]",
     {.as.vec3 = {1, 2, 3}},
     {.as.vec3 = {5, 2, 3}},
     "[4,0,0]",
     "[5,1,1]"},
    {DAVIT_KIND_VEC3,
     "[1,2,3]",
     "[1,6,3]",
     {.as.vec3 = {1, 2, 3}},
     {.as.vec3 = {1, 6, 3}},
     "[0,4,0]",
     "[1,3,1]"},
    {DAVIT_KIND_VEC3,
     "[1,2,3]",
     "[1,2,9]",
     {.as.vec3 = {1, 2, 3}},
     {.as.vec3 = {1, 2, 9}},
     "[0,0,6]",
     "[1,1,3]"},
    {DAVIT_KIND_VEC4,
     "[1,2,3,4]",
     "[3,2,3,4]",
     {.as.vec4 = {1, 2, 3, 4}},
     {.as.vec4 = {3, 2, 3, 4}},
     "[2,0,0,0]",
     "[3,1,1,1]"},
    {DAVIT_KIND_VEC4,
     "[1,2,3,4]",
     "[1,6,3,4]",
     {.as.vec4 = {1, 2, 3, 4}},
     {.as.vec4 = {1, 6, 3, 4}},
     "[0,4,0,0]",
     "[1,3,1,1]"},
    {DAVIT_KIND_VEC4,
     "[1,2,3,4]",
     "[1,2,9,4]",
     {.as.vec4 = {1, 2, 3, 4}},
     {.as.vec4 = {1, 2, 9, 4}},
     "[0,0,6,0]",
     "[1,1,3,1]"},
    {DAVIT_KIND_VEC4,
     "[1,2,3,4]",
     "[1,2,3,12]",
     {.as.vec4 = {1, 2, 3, 4}},
     {.as.vec4 = {1, 2, 3, 12}},
     "[0,0,0,8]",
     "[1,1,1,3]"},
    {DAVIT_KIND_TEXT,
     "'Open # 9 to 5'",
     "'open # 9 to 5'",
     {.as.text = "Open # 9 to 5"},
     {.as.text = "open # 9 to 5"},
     NULL,
     NULL},
    {DAVIT_KIND_LIST, "[1,2]", "[2,1]", {.as.items = one_two}, {.as.items = two_one}, NULL, NULL},
    {DAVIT_KIND_NAME, "'red'", "'blue'", {0}, {0}, NULL, NULL},
    {DAVIT_KIND_ACTOR, "'none'", "'other'", {0}, {0}, NULL, NULL},
};

static struct pair change;
static davit_field field;
static davit_actor subject, other;

static davit_actor spawn_box(const davit_value *components) {
    davit_spawn_desc desc = {.components = components};
    davit_actor actor;
    assert_ok(davit_class_find(fx.world, "Box", &desc.of));
    assert_ok(davit_actor_spawn(fx.world, desc, &actor));
    return actor;
}

static void write_feature(const char *name, const char *members) {
    file_write(text_of("plugins/%s/feature.json", name),
               json_of(text_of("{'name': '%s', %s}", name, members)));
}

/* A Box has Holder.value, which starts as `from`, between two fields that nothing may touch. */
static void start(int index) {
    change = changes[index];
    change.before.kind = change.after.kind = change.kind;
    change.before.key = change.after.key = "value";
    write_feature("boxes",
                  text_of("'components': {'Holder': {'low': {'type': 'i32', 'default': 11},"
                          " 'value': {'type': '%s', %s 'default': %s, 'replicated': true},"
                          " 'high': {'type': 'i32', 'default': 13}}},"
                          " 'classes': {'Box': {'replicated': true}},"
                          " 'actions': [{'type': 'add_components', 'class': 'Box', 'components': "
                          "{'Holder': {}}}]",
                          kind_name(change.kind),
                          change.kind == DAVIT_KIND_LIST ? "'of': 'i32'," : "", change.from));
    file_write("experiences/store.json", json_of("{'features': ['boxes']}"));
    fixture_open(&fx,
                 DAVIT_DESC(davit_host_desc, .feature_paths = DAVIT_NAMES(temp_path("plugins"))));
    assert_ok(davit_experience_switch(fx.world, temp_path("experiences/store.json")));
    assert_ok(davit_host_settle(fx.host, 0));
    assert_ok(davit_field_find(fx.world, "Holder.value", &field));
    subject = spawn_box(NULL);
    other = spawn_box(NULL);
    if (change.kind == DAVIT_KIND_ACTOR) change.after.as.actor = other;
    if (change.kind != DAVIT_KIND_NAME) return;
    change.before.as.name = davit_name_intern(fx.world, "red");
    change.after.as.name = davit_name_intern(fx.world, "blue");
}

static davit_value value_at(davit_scope world, davit_actor actor, const char *path) {
    davit_field found;
    davit_value value;
    assert_ok(davit_field_find(world, path, &found));
    assert_ok(davit_field_get(world, actor, found, &value));
    return value;
}

static void assert_same(davit_value value, davit_value wanted) {
    ck_assert_int_eq(value.kind, change.kind);
    if (kinds[change.kind].is_stored)
        assert_that(values_equal(DAVIT_VALUES(value), DAVIT_VALUES(wanted)));
    else
        ck_assert_mem_eq(&value.as, &wanted.as, kind_of(change.kind)->width);
}

/* After a collection, which has to have kept all that may yet come back. */
static void assert_holds(davit_scope world, davit_actor actor, davit_value wanted) {
    host_collect(fx.host, 0);
    assert_same(value_at(world, actor, "Holder.value"), wanted);
    ck_assert_int_eq(value_at(world, actor, "Holder.low").as.i32, 11);
    ck_assert_int_eq(value_at(world, actor, "Holder.high").as.i32, 13);
}

#define KIND_TEST(name)                                                                            \
    static void name##_body(void);                                                                 \
    TEST_EACH(name, LENGTH(changes)) {                                                             \
        start(_i);                                                                                 \
        name##_body();                                                                             \
    }                                                                                              \
    static void name##_body(void)

TEST(each_part_of_each_kind_of_field_has_a_row) {
    for (unsigned kind = 0; kind < KIND_COUNT; kind++) {
        unsigned rows = 0;
        for (int i = 0; i < LENGTH(changes); i++) rows += changes[i].kind == kind;
        ck_assert_uint_eq(rows, kinds[kind].parts);
    }
}

KIND_TEST(a_manifest_and_a_level_give_the_value) {
    const char *level =
        text_of("{'actors': [{'class': 'Box', 'name': 'other', 'tags': 'second'},"
                " {'class': 'Box', 'tags': 'first', 'components': {'Holder': {'value': %s}}}]}",
                change.to);
    assert_ok(davit_level_load(fx.world, file_write("level.json", json_of(level)), NULL));
    size_t count;
    assert_ok(davit_actor_query(fx.world, (davit_query_desc){.tag = "first"}, &subject, 1, &count));
    assert_ok(davit_actor_query(fx.world, (davit_query_desc){.tag = "second"}, &other, 1, &count));
    if (change.kind == DAVIT_KIND_ACTOR) change.after.as.actor = other;

    assert_holds(fx.world, other, change.before);
    assert_holds(fx.world, subject, change.after);
}

KIND_TEST(a_spawn_gives_the_value) {
    const davit_value *components =
        DAVIT_VALUES(davit_value_list("Holder", DAVIT_VALUES(change.after)));
    assert_holds(fx.world, spawn_box(components), change.after);
}

KIND_TEST(a_default_in_c_gives_the_value) {
    const struct kind *kind = kind_of(change.kind);
    double parts[KIND_PARTS_LIMIT] = {change.kind == DAVIT_KIND_BOOL};
    for (uint32_t i = 0; kind->load && i < kind->parts; i++)
        parts[i] = kind->load(&change.before.as, i);
    davit_field_desc own = {.size = sizeof own,
                            .kind = change.kind,
                            .name = "value",
                            .initial = parts[0],
                            .initial_y = parts[1],
                            .initial_z = parts[2],
                            .initial_name =
                                change.kind == DAVIT_KIND_TEXT ? change.before.as.text : "red",
                            .initial_u64 = change.before.as.u64,
                            .initial_w = parts[3],
                            DAVIT_OF(DAVIT_KIND_I32),
                            .initial_items = one_two};
    assert_ok(DAVIT_COMPONENT(fx.game, davit_value, .name = "Own", DAVIT_FIELDS(own)));
    assert_ok(davit_component_request(fx.world,
                                      (davit_request_desc){.actor = subject, .type = "Own"}, NULL));

    assert_same(value_at(fx.world, subject, "Own.value"), change.before);
}

KIND_TEST(the_console_reads_and_prints_the_value) {
    const char *word = json_of(change.to);
    struct outcome outcome = command_run((struct command){
        .arguments = DAVIT_NAMES(DAVIT_TEST_PROGRAM, "run", "store", "--json", "--script", "-"),
        .input =
            text_of("spawn Box name=other\nspawn Box name=a\nset a Holder.value %s\n"
                    "spawn Box name=b Holder.value=%s\nget a Holder.value\nget b Holder.value\n",
                    word, word)});
    assert_exit(outcome, 0);
    int found = 0;
    for (const char *at = outcome.out;
         (at = strstr(at + 1, text_of("\"value\":%s}", word))) != NULL;)
        found++;
    ck_assert_int_eq(found, 3);
}

KIND_TEST(an_override_gives_the_value_and_the_base_comes_back) {
    davit_entry entry;
    assert_ok(davit_override_add(
        fx.world, (davit_override_desc){.actor = subject, .field = field, .value = change.after},
        &entry));
    assert_holds(fx.world, subject, change.after);
    assert_ok(davit_entry_release(fx.world, entry));
    assert_holds(fx.world, subject, change.before);

    const char *const operations[][2] = {
        {"set", change.kind == DAVIT_KIND_ACTOR ? NULL : change.to},
        {"add", change.add},
        {"multiply", change.multiply}};
    for (int i = 0; i < LENGTH(operations) && operations[i][1]; i++) {
        write_feature(operations[i][0],
                      text_of("'requires': 'boxes', 'actions': [{'type': 'override',"
                              " 'class': 'Box', 'field': 'Holder.value', '%s': %s}]",
                              operations[i][0], operations[i][1]));
        assert_ok(feature_start(fx.world, operations[i][0]));
        assert_holds(fx.world, subject, change.after);
        assert_ok(feature_stop(fx.world, operations[i][0]));
        assert_holds(fx.world, subject, change.before);
    }
}

KIND_TEST(a_base_that_is_set_under_an_override_shows_afterwards) {
    davit_entry entry;
    assert_ok(davit_override_add(
        fx.world, (davit_override_desc){.actor = subject, .field = field, .value = change.before},
        &entry));
    assert_ok(davit_field_set(fx.world, subject, field, change.after));
    assert_holds(fx.world, subject, change.before);
    assert_ok(davit_entry_release(fx.world, entry));
    assert_holds(fx.world, subject, change.after);
}

KIND_TEST(a_request_that_differs_in_the_part_alone_makes_the_component_afresh) {
    davit_request request;
    davit_request_desc desc = {
        .class_name = "Box", .type = "Holder", .priority = 1, .values = DAVIT_VALUES(change.after)};
    assert_ok(davit_component_request(fx.world, desc, &request));
    assert_holds(fx.world, subject, change.after);
    assert_ok(davit_request_release(fx.world, request));
    assert_holds(fx.world, subject, change.before);
}

KIND_TEST(values_that_differ_in_the_part_alone_are_not_equal) {
    assert_that(values_equal(DAVIT_VALUES(change.after), DAVIT_VALUES(change.after)));
    assert_that(!values_equal(DAVIT_VALUES(change.before), DAVIT_VALUES(change.after)));
}

KIND_TEST(the_hash_sees_the_part) {
    uint64_t before = state_hash(fx.world);
    assert_ok(davit_field_set(fx.world, subject, field, change.after));
    ck_assert_uint_ne(state_hash(fx.world), before);
    assert_ok(davit_field_set(fx.world, subject, field, change.before));
    ck_assert_uint_eq(state_hash(fx.world), before);
}

KIND_TEST(a_reload_carries_the_value) {
    assert_ok(davit_field_set(fx.world, subject, field, change.after));
    assert_ok(davit_feature_reload(fx.world, "boxes"));
    assert_ok(davit_host_settle(fx.host, 0));
    assert_holds(fx.world, subject, change.after);
    assert_holds(fx.world, other, change.before);
}

KIND_TEST(a_client_follows_the_part) {
    davit_scope client;
    assert_ok(davit_world_create(
        fx.host, DAVIT_DESC(davit_world_desc, .name = "client", .role = DAVIT_CLIENT), &client));
    assert_ok(davit_loopback_connect(fx.world, client, NULL, NULL));
    frames_run(4);
    assert_holds(client, davit_client_mirror(client, subject), change.before);

    assert_ok(davit_field_set(fx.world, subject, field, change.after));
    frames_run(2);
    if (change.kind == DAVIT_KIND_ACTOR) change.after.as.actor = davit_client_mirror(client, other);
    assert_holds(client, davit_client_mirror(client, subject), change.after);
}

typedef struct {
    uint64_t mask, seed;
    float range;
} extremes;

WORLD_TEST(a_default_may_be_all_that_its_member_can_hold) {
    davit_spawn_desc desc = {0};
    assert_ok(DAVIT_COMPONENT(
        fx.game, extremes, .name = "Extremes",
        DAVIT_FIELDS(DAVIT_U64(extremes, mask, UINT64_MAX),
                     DAVIT_U64(extremes, seed, 0x9e3779b97f4a7c15, .flags = DAVIT_FIELD_TRANSIENT),
                     DAVIT_F32(extremes, range, -INFINITY))));
    assert_ok(davit_class_find(fx.world, "Actor", &desc.of));
    assert_ok(davit_actor_spawn(fx.world, desc, &subject));
    assert_ok(davit_component_request(
        fx.world, (davit_request_desc){.actor = subject, .type = "Extremes"}, NULL));

    ck_assert_uint_eq(value_at(fx.world, subject, "Extremes.mask").as.u64, UINT64_MAX);
    ck_assert_uint_eq(value_at(fx.world, subject, "Extremes.seed").as.u64, 0x9e3779b97f4a7c15);
    ck_assert_float_eq(value_at(fx.world, subject, "Extremes.range").as.f32, -INFINITY);
}

WORLD_TEST(a_manifest_reads_an_infinite_default_as_the_console_prints_it) {
    feature_add("{'name': 'far', 'classes': {'Probe': {'components': {'Reach': {}}}},"
                " 'components': {'Reach': {'most': {'type': 'f64', 'default': 'inf'},"
                "                          'corner': {'type': 'vec2', 'default': ['-inf', 1]}}}}",
                NULL);
    assert_ok(feature_start(fx.world, "far"));
    davit_spawn_desc desc = {0};
    davit_actor probe;
    assert_ok(davit_class_find(fx.world, "Probe", &desc.of));
    assert_ok(davit_actor_spawn(fx.world, desc, &probe));

    assert_that(value_at(fx.world, probe, "Reach.most").as.f64 == HUGE_VAL);
    assert_that(value_at(fx.world, probe, "Reach.corner").as.vec2.x == -INFINITY);
}
