/* Reloads that rename fields, types and classes. */
#include "harness.h"

#include <davit/replication.h>

#include <string.h>

#define SIGNS(class, type, field, more)                                                            \
    "'components': {'" type "': {'" field "': {'type': 'i32', 'default': 1},"                      \
    "                            'posts': {'type': 'i32'}}},"                                      \
    "'classes': {'" class "': {'replicated': true, 'components': {'" type "': {'" field "': 2}}}," \
                          "            'Arch': {'extends': '" class "'}}" more
#define OLD(more) SIGNS("Post", "Sign", "label", more)
#define NEW(more) SIGNS("Pole", "Board", "words", "," RENAMES more)
#define RENAMES "'renames': {'Post': 'Pole', 'Sign': 'Board', 'Sign.label': 'Board.words'}"

static davit_actor post_start(void) {
    manifest_write("signs", OLD(""));
    assert_ok(activate("signs"));
    davit_actor post = spawn("Post");
    value_set(post, "Sign.label", 7);
    value_set(post, "Sign.posts", 3);
    return post;
}

static davit_status upgrade(const char *members) {
    manifest_write("signs", members);
    return reload("signs");
}

CHANGE_TEST(a_renamed_field_keeps_its_value_beside_the_others) {
    davit_actor post = post_start();

    assert_ok(upgrade(SIGNS("Post", "Sign", "words", ", 'renames': {'Sign.label': 'Sign.words'}")));

    assert_value(post, "Sign.words", 7);
    assert_value(post, "Sign.posts", 3);
    assert_value(post, "Sign.label", NO_VALUE);
    assert_value(spawn("Post"), "Sign.words", 2);
    ck_assert_int_eq(fx.warnings, 0);
}

CHANGE_TEST(renaming_a_class_leaves_events_of_the_same_names_alone) {
    manifest_write("signs", OLD(", 'events': {'Post': {}}"));
    assert_ok(activate("signs"));
    davit_actor post = spawn("Post");
    value_set(post, "Sign.label", 7);

    assert_ok(upgrade(NEW(", 'events': {'Pole': {}, 'Post': {}}")));

    assert_value(post, "Board.words", 7);
}

CHANGE_TEST(a_field_that_kept_its_name_comes_before_one_that_is_renamed_to_it) {
    davit_actor post = post_start();
    assert_ok(
        upgrade("'components': {'Sign': {'label': {'type': 'i32'}, 'posts': {'type': 'i32'}}},"
                "'classes': {'Post': {'components': {'Sign': {}}}}"));
    value_set(post, "Sign.posts", 4);
    value_set(post, "Sign.label", 9);

    assert_ok(upgrade("'components': {'Sign': {'posts': {'type': 'i32'}}},"
                      "'classes': {'Post': {'components': {'Sign': {}}}},"
                      "'renames': {'Sign.label': 'Sign.posts'}"));
    assert_value(post, "Sign.posts", 4);
}

CHANGE_TEST_EACH(a_class_a_type_and_a_field_can_be_renamed_at_once, 4) {
    static const char *const fields[] = {"'Sign.label': 'Sign.words'",
                                         "'Board.label': 'Board.words'",
                                         "'signs:SIGN.Label': 'Board.words'",
                                         "'Sign.label': 'Sign.text', 'Board.text': 'Board.words'"};
    davit_actor post = post_start();
    davit_actor arch = spawn("Arch");
    value_set(arch, "Sign.label", 8);

    assert_ok(upgrade(
        text_of(SIGNS("Pole", "Board", "words",
                      ", 'renames': {'Post': 'Stake', 'Stake': 'Pole', 'Sign': 'Board', %s}"),
                fields[_i])));

    assert_value(post, "Board.words", 7);
    assert_value(post, "signs:Board.posts", 3);
    assert_value(arch, "Board.words", 8);
    assert_value(post, "Sign.posts", NO_VALUE);
    ck_assert_int_eq(count_of("Pole"), 2);
    assert_status(davit_class_find(fx.world, "Post", &(davit_class){0}), DAVIT_UNKNOWN_NAME);
}

CHANGE_TEST(a_renamed_world_equals_one_that_always_had_the_new_names) {
    post_start();
    assert_ok(upgrade(NEW("")));
    assert_ok(reload("signs"));
    davit_scope fresh = world_add("fresh", DAVIT_STANDALONE);
    assert_ok(feature_start(fresh, "signs"));
    davit_actor pole = spawn_in(fresh, "Pole");
    for (int i = 0; i < 2; i++) {
        davit_field field;
        assert_ok(davit_field_find(fresh, i ? "Board.words" : "Board.posts", &field));
        assert_ok(davit_field_set(fresh, pole, field, davit_value_i32(NULL, i ? 7 : 3)));
    }

    assert_unchanged(fx.world, snapshot_of(fresh));
    ck_assert_uint_eq(state_hash(fx.world), state_hash(fresh));
}

CHANGE_TEST(names_can_be_changed_back_and_used_again) {
    davit_actor post = post_start();
    assert_ok(upgrade(NEW("")));

    assert_ok(upgrade(
        OLD(", 'renames': {'Pole': 'Post', 'Board': 'Sign', 'Board.words': 'Sign.label'}")));
    assert_value(post, "Sign.label", 7);

    assert_ok(upgrade(NEW("")));
    assert_ok(upgrade("'components': {'Board': {'words': {'type': 'i32'}}, 'Sign': {}},"
                      "'classes': {'Post': {}, 'Pole': {'components': {'Board': {'words': 2}}}}"));
    assert_value(post, "Board.words", 7);
    assert_that(count_of("Pole") == 1 && count_of("Post") == 0);
}

static davit_actor requested_crate(void) {
    assert_ok(activate("yard"));
    assert_ok(davit_component_request(
        fx.world,
        (davit_request_desc){.class_name = "Crate",
                             .type = "Sign",
                             .values = DAVIT_VALUES(davit_value_i32("label", 5))},
        NULL));
    return spawn("Crate");
}

static davit_entry double_field(davit_actor actor, const char *path) {
    davit_override_desc desc = {
        .actor = actor, .op = DAVIT_OVERRIDE_MULTIPLY, .value = davit_value_f64(NULL, 2)};
    davit_entry entry;
    assert_ok(davit_field_find(fx.world, path, &desc.field));
    assert_ok(davit_override_add(fx.world, desc, &entry));
    return entry;
}

CHANGE_TEST(what_the_game_holds_follows_a_rename) {
    davit_actor post = post_start();
    davit_actor crate = requested_crate();
    davit_class class, renamed;
    davit_field label;
    davit_value value;
    value_set(crate, "Sign.label", 6);
    davit_entry doubled = double_field(post, "Sign.label");
    assert_ok(davit_class_find(fx.world, "Post", &class));
    assert_ok(davit_field_find(fx.world, "Sign.label", &label));

    assert_ok(upgrade(NEW("")));
    assert_ok(reload("signs"));

    assert_value(crate, "Board.words", 6);
    assert_value(spawn("Crate"), "Board.words", 5);
    assert_value(post, "Board.words", 14);
    assert_ok(davit_entry_release(fx.world, doubled));
    assert_ok(davit_field_get(fx.world, post, label, &value));
    ck_assert_int_eq(value.as.i32, 7);
    assert_ok(davit_class_find(fx.world, "Pole", &renamed));
    ck_assert_uint_eq(renamed.id, class.id);
}

#define MOD(class, type, field)                                                                    \
    "'requires': ['signs'], 'actions': [{'type': 'spawn_actors', 'class': '" class                 \
        "',"                                                                                       \
        " 'components': {'" type "': {'" field                                                     \
        "': 4}}}, {'type': 'override', 'class': '" class "',"                                      \
                                                         " 'field': '" type "." field              \
                                                         "', 'add': 100}]"

CHANGE_TEST(a_dependant_must_use_the_new_names_and_then_keeps_the_actors_of_its_actions) {
    manifest_write("signs", OLD(""));
    manifest_write("town", MOD("Post", "Sign", "label"));
    assert_ok(activate("town"));
    davit_actor post = first_of("Post");
    value_set(post, "Sign.label", 7);

    assert_fails(upgrade(NEW("")), DAVIT_UNKNOWN_NAME, "unknown class 'Post'");
    assert_value(post, "Sign.label", 107);

    manifest_write("town", MOD("Pole", "Board", "words"));
    assert_ok(reload("signs"));
    assert_value(post, "Board.words", 107);
    ck_assert_int_eq(count_of("Pole"), 1);
}

#define MOVES(from, to)                                                                            \
    "'renames': {'" from "Post': '" to "Post', '" from "Arch': '" to "Arch',"                      \
    "            '" from "Sign': '" to "Sign'}"

CHANGE_TEST_EACH(classes_and_types_move_to_a_feature_that_comes_with_the_reload, 2) {
    davit_actor post = post_start();
    manifest_write("roads", _i ? OLD("," MOVES("signs:", "")) : OLD(""));

    assert_ok(upgrade(_i ? "'requires': ['roads']" : "'requires': ['roads']," MOVES("", "roads:")));

    assert_value(post, "roads:Sign.label", 7);
    assert_value(post, "Sign.label", 7);
    assert_value(post, "signs:Sign.label", NO_VALUE);
    ck_assert_int_eq(count_of("roads:Post"), 1);
    assert_ok(deactivate("signs"));
    assert_that(!is_alive(post));
}

CHANGE_TEST(actors_end_in_a_world_that_their_class_s_new_feature_is_not_in) {
    davit_scope client = world_add("client", DAVIT_CLIENT);
    manifest_write("signs", "'classes': {'Post': {}}");
    assert_ok(activate("signs"));
    assert_ok(feature_start(client, "signs"));
    davit_actor post = spawn("Post");
    spawn_in(client, "Post");
    manifest_write("roads", "'classes': {'Post': {}}");

    assert_ok(upgrade("'requires': [{'name': 'roads', 'roles': ['server']}],"
                      "'renames': {'Post': 'roads:Post'}"));

    assert_that(is_alive(post));
    ck_assert_int_eq(count_in(client, "Actor"), 0);
}

CHANGE_TEST(a_class_can_have_actors_in_a_world_that_only_its_new_version_is_in) {
    davit_scope server = world_add("server", DAVIT_SERVER);
    const char *signs = OLD(", 'actions': [{'type': 'spawn_actors', 'class': 'Post'}]");
    manifest_write("signs", signs);
    manifest_write("town", "'requires': [{'name': 'signs', 'roles': ['client']}]");
    assert_ok(activate("town"));
    assert_ok(feature_start(server, "town"));
    manifest_write("town", "'requires': ['signs']");

    assert_ok(reload("signs"));

    ck_assert_int_eq(count_in(server, "Post"), 1);
}

CHANGE_TEST_EACH(a_reload_refuses_to_rename_what_is_still_defined, 2) {
    davit_actor post = post_start();
    const char *before = snapshot_of(fx.world);

    assert_fails(upgrade(text_of("'classes': {%s}, 'renames': {'Post': 'Pole'}",
                                 _i ? "'Post': {}, 'Pole': {}" : "'Pole': {}, 'Post': {}")),
                 DAVIT_AMBIGUOUS_NAME,
                 "the class 'signs:Post' is renamed to 'signs:Pole', but is still defined");

    assert_unchanged(fx.world, before);
    assert_value(post, "Sign.label", 7);
}

CHANGE_TEST(a_rename_that_fails_leaves_the_old_names_and_can_be_tried_again) {
    davit_actor post = post_start();
    double_field(post, "Sign.label");
    const char *before = snapshot_of(fx.world);
    cue_set("last.activating", cue_fail);

    assert_that(upgrade(NEW(", 'actions': [" STEP("last") "]")) != DAVIT_OK);

    assert_unchanged(fx.world, before);
    assert_value(post, "Sign.label", 14);
    assert_status(davit_class_find(fx.world, "Pole", &(davit_class){0}), DAVIT_UNKNOWN_NAME);
    cue_set("last.activating", NULL);
    assert_ok(reload("signs"));
    assert_value(post, "Board.words", 14);
}

CHANGE_TEST(the_game_sees_the_old_names_until_the_commit_and_then_the_new) {
    post_start();
    manifest_write("signs", OLD(", 'actions': [" STEP("last") "]"));
    assert_ok(reload("signs"));
    manifest_write("signs", NEW(", 'actions': [" STEP("last") "]"));
    cue_set("last.activating", cue_pause);
    cue_set("last.deactivating", cue_pause);
    assert_ok(davit_feature_reload(fx.game, "signs"));

    frames_run(1);
    davit_actor late = spawn("Post");
    assert_that(count_of("Post") == 2 && count_of("Pole") == 0);

    assert_ok(davit_pause_resume(fx.game, cue_paused));
    frames_run(1);
    assert_that(count_of("Post") == 0 && count_of("Pole") == 2);

    cue_set("last.deactivating", NULL);
    assert_ok(davit_pause_resume(fx.game, cue_paused));
    assert_ok(settle());
    assert_value(late, "Board.words", 2);
}

CHANGE_TEST(a_client_keeps_its_mirrors_of_a_renamed_class) {
    davit_scope client = world_add("client", DAVIT_CLIENT);
    manifest_write("signs", OLD(""));
    experience_write("day", "'features': ['signs']");
    assert_ok(switch_to("day"));
    assert_ok(davit_loopback_connect(fx.world, client, NULL, NULL));
    spawn("Post");
    frames_run(6);
    davit_class class;
    davit_actor mirror;
    size_t count;
    assert_ok(davit_class_find(client, "Post", &class));
    assert_ok(davit_actor_query(client, (davit_query_desc){.of = class}, &mirror, 1, &count));

    assert_ok(upgrade(NEW("")));
    frames_run(3);

    assert_that(count == 1 && count_in(client, "Pole") == 1);
    assert_ok(upgrade(SIGNS("Pole", "Board", "words", "")));
    frames_run(3);
    ck_assert_double_eq(value_in(client, mirror, "Board.words"), 2);
    ck_assert_int_eq(fx.warnings, 0);
}

struct motor {
    int32_t power, secret;
};

static const char *motor_name;
static uint64_t motor_flags;

static size_t motor_save(const void *motor, void *buffer, size_t capacity) {
    if (capacity >= sizeof(int32_t))
        memcpy(buffer, &((const struct motor *)motor)->secret, sizeof(int32_t));
    return sizeof(int32_t);
}

static davit_status motor_restore(void *motor, uint32_t version, const void *buffer, size_t size) {
    (void)version;
    memcpy(&((struct motor *)motor)->secret, buffer, size);
    return DAVIT_OK;
}

static davit_status motor_define(davit_scope feature) {
    return DAVIT_COMPONENT(feature, struct motor, .name = motor_name, .flags = motor_flags,
                           .save = motor_save, .restore = motor_restore,
                           DAVIT_FIELDS(DAVIT_I32(struct motor, power, 1)));
}

static struct motor *motor_of(davit_actor boat) {
    davit_type type;
    assert_ok(davit_type_find(fx.world, motor_name, sizeof(struct motor), &type));
    return davit_component_get(fx.world, boat, type);
}

CHANGE_TEST_EACH(a_renamed_type_of_a_plugin_keeps_what_save_and_restore_cover, 2) {
    motor_name = "Motor";
    motor_flags = _i ? DAVIT_COMPONENT_REROOTS : 0;
    puppet_write("motors", "'classes': {'Boat': {'components': {'Motor': {}}}}");
    cue_set("motors.on_register", motor_define);
    assert_ok(activate("motors"));
    davit_actor boat = spawn("Boat");
    *motor_of(boat) = (struct motor){7, 42};
    motor_name = "Drive";
    puppet_write("motors", "'classes': {'Boat': {'components': {'Drive': {}}}},"
                           "'renames': {'Motor': 'Drive'}");

    assert_ok(reload("motors"));

    assert_that(motor_of(boat)->power == 7 && motor_of(boat)->secret == 42);
}

static void arrange_town(void) {
    post_start();
    requested_crate();
    manifest_write("town", MOD("Post", "Sign", "label"));
    assert_ok(activate("town"));
    manifest_write("signs", NEW(", 'saveable': true"));
    manifest_write("town", MOD("Pole", "Board", "words"));
}

static void arrange_move(void) {
    post_start();
    manifest_write("roads", OLD(""));
    manifest_write("signs", "'requires': ['roads']," MOVES("", "roads:"));
}

static davit_status reload_signs(void) {
    return reload("signs");
}

TEST_EACH(a_rename_survives_any_lack_of_memory, 4) {
    static void (*const arrangements[])(void) = {arrange_town, arrange_move};
    exhaust(arrangements[_i / 2], reload_signs, _i % 2);
}
