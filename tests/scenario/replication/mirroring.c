/* What a client gets, and in which order. */
#include "pair.h"

#include <string.h>

static struct trace *mirrored(davit_actor original) {
    return trace_of(client, mirror_of(original));
}

static void arm(davit_actor actor, int32_t charge) {
    assert_ok(davit_fact_state(server, actor, "armed", NULL));
    field_put(server, actor, "Shield.charge", davit_value_i32(NULL, charge));
}

PAIR_TEST(a_mirror_gets_its_first_values_between_post_initialize_and_begin_play) {
    trace_of(server, shared("a"))->level = 3;

    pair_run(1);

    assert_recorded("?.construct ?.Trace.created ?.pre_register ?.Trace.registered ?.post_register "
                    "?.post_created ?.on_construction ?.pre_initialize ?.Trace.initialized "
                    "?.Trace.activated ?.post_initialize a.Trace.changed a.Trace.changed "
                    "a.Trace.begin_play a.begin_play");
}

PAIR_TEST(a_mirror_ends_when_its_original_does) {
    davit_actor actor = shared("a");
    pair_run(1);
    record_clear();

    assert_ok(davit_actor_destroy(server, actor));
    pair_run(1);

    assert_recorded("a.end_play:destroyed a.Trace.end_play:destroyed a.Trace.deactivated:destroyed "
                    "a.Trace.uninitialized:destroyed a.Trace.unregistered:destroyed "
                    "a.Trace.destroyed:destroyed ?.destroyed:destroyed");
    assert_same(davit_client_mirror(client, actor), DAVIT_NO_ACTOR);
}

PAIR_TEST(only_replicated_classes_and_fields_are_mirrored) {
    davit_actor actor = shared("a");
    trace_of(server, actor)->secret = 7;
    spawn("Local", "b", actor);

    pair_run(1);

    ck_assert_int_eq(count_of(client, "Actor"), 1);
    ck_assert_int_eq(mirrored(actor)->secret, 0);
    assert_same(davit_client_original(client, mirror_of(actor)), actor);
    assert_that(!davit_actor_equal(mirror_of(actor), actor));
}

static void note_level(const davit_lifecycle *event, const char *step) {
    if (strstr(step, "changed")) record("level=%d", ((struct trace *)event->component)->level);
}

PAIR_TEST(raw_writes_notify_once_for_each_field_when_all_are_written) {
    davit_actor actor = shared("a");
    pair_run(1);
    record_clear();
    traced_hook = note_level;

    *trace_of(server, actor) = (struct trace){.label = davit_name_intern(server, "b"), .level = 5};
    pair_run(3);

    assert_recorded("b.Trace.changed level=5 b.Trace.changed level=5");
}

PAIR_TEST(values_of_every_kind_arrive_exactly) {
    const davit_value values[] = {davit_value_bool("Gear.flag", true),
                                  davit_value_i32("Gear.count", INT32_MIN),
                                  davit_value_u64("Gear.big", UINT64_MAX - 1),
                                  davit_value_f64("Gear.near", -0.1),
                                  davit_value_f64("Gear.exact", 1e-300),
                                  davit_value_vec2("Gear.flat", (davit_vec2){1.5F, -2}),
                                  davit_value_vec3("Gear.solid", (davit_vec3){3, 4, 5e30F})};
    activate(server, "gear");
    activate(client, "gear");
    davit_actor actor = shared("Émile");
    for (int i = 0; i < LENGTH(values); i++) field_put(server, actor, values[i].key, values[i]);

    pair_run(1);

    for (int i = 0; i < LENGTH(values); i++) {
        davit_value sent = field_take(server, actor, values[i].key);
        davit_value got = field_take(client, mirror_of(actor), values[i].key);
        ck_assert_mem_eq(got.as.raw, sent.as.raw, sizeof sent.as.raw);
    }
    ck_assert_str_eq(davit_name_text(client, mirrored(actor)->label), "Émile");
}

static void note_friend(const davit_lifecycle *event, const char *step) {
    if (!strstr(step, "Trace.begin_play")) return;
    const struct trace *friend = trace_of(client, ((struct trace *)event->component)->friend);
    record("friend=%s", davit_name_text(client, friend->label));
}

PAIR_TEST(actors_that_arrive_together_know_each_other_at_begin_play) {
    davit_actor a = shared("a");
    davit_actor b = shared("b");
    trace_of(server, a)->friend = b;
    trace_of(server, b)->friend = a;
    traced_hook = note_friend;

    pair_run(1);

    record_keep("friend=");
    assert_recorded("friend=b friend=a");
}

PAIR_TEST(an_actor_field_names_the_anchor_or_else_none_if_the_client_has_no_such_actor) {
    davit_actor actor = shared("a");
    trace_of(server, actor)->friend = davit_world_anchor(server);
    pair_run(1);
    assert_same(mirrored(actor)->friend, davit_world_anchor(client));

    trace_of(server, actor)->friend = spawn("Local", "b", DAVIT_NO_ACTOR);
    pair_run(1);

    assert_same(mirrored(actor)->friend, DAVIT_NO_ACTOR);
}

PAIR_TEST(facts_and_tags_come_and_go) {
    davit_actor actor = shared("a");
    assert_ok(davit_fact_state(server, actor, "armed", NULL));
    assert_ok(davit_tag_add(server, actor, "red", NULL));
    pair_run(1);
    davit_actor mirror = mirror_of(actor);
    assert_that(davit_fact_holds(client, mirror, "armed") &&
                davit_tag_holds(client, mirror, "red"));
    assert_ok(davit_fact_state(client, mirror, "drawn", NULL));

    assert_ok(davit_fact_withdraw(server, actor, "armed"));
    assert_ok(davit_tag_remove(server, actor, "red"));
    pair_run(1);

    assert_that(!davit_fact_holds(client, mirror, "armed") &&
                !davit_tag_holds(client, mirror, "red"));
    assert_that(davit_fact_holds(client, mirror, "drawn"));
}

PAIR_TEST_EACH(a_component_that_a_fact_brings_begins_play_with_its_values, 2) {
    activate(server, "shield");
    activate(client, "shield");
    davit_actor actor = shared("a");
    pair_run(_i);

    arm(actor, 9);
    pair_run(1);

    record_keep("Shield");
    assert_recorded("Shield=9");
}

PAIR_TEST(values_wait_for_a_component_that_the_client_adds_later) {
    activate(server, "shield");
    davit_actor actor = shared("a");
    arm(actor, 9);
    pair_run(2);
    record_clear();

    activate(client, "shield");

    assert_recorded("Shield=9");
}

PAIR_TEST(values_do_not_outlive_the_server_s_component) {
    activate(server, "shield");
    arm(shared("a"), 9);
    pair_run(1);
    assert_ok(feature_stop(server, "shield"));
    pair_run(1);
    record_clear();

    activate(client, "shield");

    assert_recorded("Shield=0");
}

PAIR_TEST(an_actor_waits_for_its_class_and_that_is_logged_once) {
    activate(server, "herd");
    davit_actor sheep = spawn("Sheep", "a", DAVIT_NO_ACTOR);
    spawn("Sheep", "b", DAVIT_NO_ACTOR);
    spawn("Shared", "child", sheep);
    pair_run(3);
    ck_assert_int_eq(count_of(client, "Actor"), 0);
    ck_assert_int_eq(far.warnings, 1);
    assert_contains(far.log, "Sheep is held back");

    for (int round = 0; round < 2; round++) {
        activate(client, "herd");
        pair_run(1);
        ck_assert_int_eq(count_of(client, "Actor"), 3);
        assert_ok(davit_feature_deactivate(client, "herd"));
        pair_run(1);
    }
}

PAIR_TEST(mirrors_outlive_a_reload_on_either_side) {
    switch_to(server, "herded");
    davit_actor actor = spawn("Sheep", "a", DAVIT_NO_ACTOR);
    arm(actor, 9);
    pair_run(2);
    davit_actor mirror = mirror_of(actor);
    record_clear();

    for (const char *const *feature = DAVIT_NAMES("herd", "shield"); *feature; feature++) {
        assert_ok(davit_feature_reload(server, *feature));
        assert_ok(davit_feature_reload(client, *feature));
    }
    pair_run(1);
    field_put(server, actor, "Shield.charge", davit_value_i32(NULL, 4));
    pair_run(1);

    record_keep("Shield");
    assert_recorded("Shield=9");
    assert_same(mirror_of(actor), mirror);
    ck_assert_int_eq(field_take(client, mirror, "Shield.charge").as.i32, 4);
}

PAIR_TEST(a_child_begins_after_its_owner) {
    davit_actor grandchild = shared("grandchild");
    davit_actor child = shared("child");
    davit_actor top = shared("top");
    assert_ok(davit_owner_set(server, grandchild, child));
    assert_ok(davit_owner_set(server, child, top));
    assert_ok(davit_root_set(server, grandchild, top));

    pair_run(1);

    record_keep("Trace.begin_play");
    assert_recorded("top.Trace.begin_play child.Trace.begin_play grandchild.Trace.begin_play");
    assert_same(davit_owner_get(client, mirror_of(top)), davit_world_anchor(client));
    assert_same(davit_root_get(client, mirror_of(grandchild)), mirror_of(top));
    assert_same(davit_root_get(client, mirror_of(child)), mirror_of(child));
}

static davit_entry delay;

static void delay_first(const davit_lifecycle *event, const char *step) {
    if (!delay.id && strstr(step, "on_construction"))
        assert_ok(davit_actor_delay(client, event->actor, &delay));
}

PAIR_TEST(a_slow_construction_holds_back_play_and_children) {
    spawn("Shared", "child", shared("top"));
    traced_hook = delay_first;
    pair_run(2);
    assert_lacks(record_text(), "begin_play");

    assert_ok(davit_entry_release(client, delay));
    pair_run(1);

    record_keep("Trace.begin_play");
    assert_recorded("top.Trace.begin_play child.Trace.begin_play");
}

PAIR_TEST(a_child_that_was_handed_on_outlives_its_old_owner) {
    davit_actor old = shared("old");
    davit_actor middle = spawn("Shared", "middle", old);
    davit_actor low = spawn("Shared", "low", middle);
    pair_run(1);
    davit_actor mirror = mirror_of(middle);

    assert_ok(davit_owner_set(server, low, DAVIT_NO_ACTOR));
    assert_ok(davit_owner_set(server, middle, low));
    assert_ok(davit_actor_destroy(server, old));
    pair_run(1);

    assert_same(mirror_of(middle), mirror);
    assert_same(davit_owner_get(client, mirror), mirror_of(low));
}

PAIR_TEST(a_replicated_actor_needs_a_replicated_owner) {
    davit_spawn_desc desc = {.owner = spawn("Local", "local", DAVIT_NO_ACTOR)};
    assert_ok(davit_class_find(server, "Shared", &desc.of));
    davit_actor actor = shared("a");

    assert_fails(davit_actor_spawn(server, desc, NULL), DAVIT_INVALID, "replicated owner");
    assert_fails(davit_owner_set(server, actor, desc.owner), DAVIT_INVALID, "replicated owner");
    assert_same(davit_owner_get(server, actor), davit_world_anchor(server));
}

PAIR_TEST(only_the_server_changes_replicated_state) {
    davit_actor actor = shared("a");
    pair_run(1);
    davit_actor mirror = mirror_of(actor);
    davit_spawn_desc desc = {0};
    davit_field level;
    assert_ok(davit_class_find(client, "Shared", &desc.of));
    assert_ok(davit_field_find(client, "Trace.level", &level));

    assert_status(davit_actor_spawn(client, desc, NULL), DAVIT_WRONG_ROLE);
    assert_status(davit_field_set(client, mirror, level, davit_value_i32(NULL, 1)),
                  DAVIT_WRONG_ROLE);
    assert_status(davit_actor_destroy(client, mirror), DAVIT_WRONG_ROLE);
    assert_status(davit_owner_set(client, mirror, DAVIT_NO_ACTOR), DAVIT_WRONG_ROLE);
    field_put(client, mirror, "Trace.secret", davit_value_i32(NULL, 2));
    mirrored(actor)->level = 8;
    pair_run(1);

    ck_assert_int_eq(mirrored(actor)->level, 0);
    ck_assert_int_eq(mirrored(actor)->secret, 2);
}

static void add_ten(davit_scope world, davit_actor actor, davit_entry *entry) {
    davit_override_desc desc = {
        .op = DAVIT_OVERRIDE_ADD, .actor = actor, .value = davit_value_i32(NULL, 10)};
    assert_ok(davit_field_find(world, "Trace.level", &desc.field));
    assert_ok(davit_override_add(world, desc, entry));
}

static davit_status record_applied(const davit_value *field, void *side) {
    DAVIT_VALUE_EACH(override, davit_values_list(field, "overrides"))
        record("%s:%g", (const char *)side, davit_values_number(override->as.items, "applied", -1));
    return DAVIT_OK;
}

PAIR_TEST(reflection_says_that_a_clients_override_does_not_apply) {
    davit_actor actor = shared("a");
    pair_run(1);

    for (int is_client = 0; is_client < 2; is_client++) {
        davit_scope world = is_client ? client : server;
        davit_reflect_desc desc = {.topic = DAVIT_REFLECT_FIELD,
                                   .actor = is_client ? mirror_of(actor) : actor,
                                   .visit = record_applied,
                                   .user = is_client ? "client" : "server"};
        add_ten(world, desc.actor, NULL);
        record_clear();
        assert_ok(davit_field_find(world, "Trace.level", &desc.field));
        assert_ok(davit_reflect(world, desc));
        ck_assert_str_eq(record_text(), is_client ? "client:0" : "server:1");
    }
}

PAIR_TEST(an_override_in_both_worlds_applies_once) {
    davit_actor actor = shared("a");
    davit_entry on_client;
    add_ten(server, actor, NULL);
    pair_run(1);

    add_ten(client, mirror_of(actor), &on_client);
    ck_assert_int_eq(mirrored(actor)->level, 10);
    field_put(server, actor, "Trace.level", davit_value_i32(NULL, 1));
    pair_run(1);
    assert_ok(davit_entry_release(client, on_client));

    ck_assert_int_eq(mirrored(actor)->level, 11);
}
