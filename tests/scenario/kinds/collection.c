/* What keeps a text or a list, and that the rest is freed. */
#include "shop.h"

#include <davit/replication.h>

#include <stdio.h>

enum { FLAT = 256 << 10 };

static davit_value line_numbered(int number) {
    static char line[32];
    snprintf(line, sizeof line, "line %d", number);
    return davit_value_text("words", line);
}

SHOP_TEST(setting_text_a_million_times_between_frames_leaves_memory_flat) {
    davit_field words = field_named("Sign.words");
    size_t before = fx.bytes;
    for (int i = 0; i < 1000000; i++) {
        assert_ok(davit_field_set(fx.world, stall, words, line_numbered(i)));
        assert_that(fx.bytes < before + FLAT);
    }
    assert_words(stall, "line 999999");
}

static void set_marks(const davit_batch *batch) {
    static int next;
    davit_field marks = field_named("Sign.marks");
    for (int i = 0; i < 10; i++)
        assert_ok(
            davit_field_set(batch->scope, stall, marks,
                            davit_value_list(NULL, DAVIT_VALUES(davit_value_i32(NULL, ++next)))));
}

SHOP_TEST_EACH(setting_a_list_from_a_tick_leaves_memory_flat, 3) {
    assert_ok(davit_tick_add(fx.world, (davit_tick_desc){.name = "count", .run = set_marks}, NULL));
    size_t before = fx.bytes;
    for (int frame = 0; frame < 2000; frame++) {
        if (_i == 0) assert_ok(davit_host_tick(fx.host, FRAME_DT));
        if (_i == 1) assert_ok(davit_world_tick(fx.world, FRAME_DT));
        if (_i == 2) assert_ok(davit_frame_begin(fx.world, FRAME_DT));
        if (_i == 2) assert_ok(davit_frame_end(fx.world));
        assert_that(fx.bytes < before + FLAT);
    }
    assert_list(stall, "Sign.marks", "[20000]");
}

SHOP_TEST_EACH(spawns_overrides_and_requests_leave_memory_flat, 3) {
    davit_spawn_desc desc = {0};
    assert_ok(davit_class_find(fx.world, "Stall", &desc.of));
    davit_field words = field_named("Sign.words");
    size_t before = fx.bytes;
    for (int i = 0; i < 10000; i++) {
        const davit_value *values = DAVIT_VALUES(line_numbered(i));
        desc.components = DAVIT_VALUES(davit_value_list("Sign", values));
        davit_actor actor;
        davit_scope scope;
        assert_ok(davit_scope_open(fx.world, "brief", &scope));
        if (_i == 0) assert_ok(davit_actor_spawn(scope, desc, &actor));
        if (_i == 1)
            assert_ok(davit_override_add(
                scope, (davit_override_desc){.actor = stall, .field = words, .value = *values},
                NULL));
        if (_i == 2)
            assert_ok(davit_component_request(
                scope, (davit_request_desc){.actor = stall, .type = "Sign", .values = values},
                NULL));
        assert_ok(davit_scope_close(scope));
        assert_that(fx.bytes < before + FLAT);
    }
}

SHOP_TEST(a_handle_that_no_field_holds_comes_to_read_as_empty) {
    assert_ok(text_set(stall, "Gone"));
    assert_ok(list_set(stall, "Sign.marks", "[1]"));
    sign copy = *sign_of(stall);
    assert_ok(davit_actor_destroy(fx.world, stall));
    collect_now();
    stall = spawn("Stall");
    assert_ok(text_set(stall, "Gone"));

    size_t count = 9;
    ck_assert_str_eq(davit_text_get(fx.world, copy.words), "");
    ck_assert_int_eq(davit_list_get(fx.world, copy.marks, &count)->kind, DAVIT_KIND_NONE);
    ck_assert_uint_eq(count, 0);
}

SHOP_TEST(whatever_else_is_written_raw_reads_hashes_and_replicates_as_empty) {
    assert_ok(list_set(stall, "Sign.marks", "[1]"));
    sign copy = *sign_of(stall);
    *sign_of(stall) = (sign){0};
    uint64_t hash = state_hash(fx.world);

    *sign_of(stall) = (sign){.words = {copy.marks.id}, .marks = {copy.words.id}, .stock = {1}};

    assert_words(stall, "");
    assert_list(stall, "Sign.marks", "[]");
    ck_assert_uint_eq(state_hash(fx.world), hash);
    ck_assert_uint_eq(state_hash(client_connect(fx.world)), hash);
}

SHOP_TEST(a_transient_field_and_a_raw_copy_keep_a_value) {
    davit_actor other = spawn("Stall");
    assert_ok(list_set(stall, "Sign.rows", "[['kept']]"));
    sign_of(other)->rows = sign_of(stall)->rows;
    assert_ok(davit_actor_destroy(fx.world, stall));
    collect_now();
    assert_list(other, "Sign.rows", "[[kept]]");
}

SHOP_TEST(defaults_and_requests_keep_values_that_no_actor_has) {
    assert_ok(davit_actor_destroy(fx.world, spawn("Kiosk")));
    davit_request request;
    davit_request_desc desc = {.actor = stall,
                               .type = "Sign",
                               .when = DAVIT_NAMES("late"),
                               .values = DAVIT_VALUES(davit_value_text("words", "Late"))};
    assert_ok(davit_component_request(fx.world, desc, &request));
    desc = (davit_request_desc){.class_name = "Crate",
                                .type = "Sign",
                                .values = DAVIT_VALUES(davit_value_text("words", "Fragile"))};
    assert_ok(activate("yard"));
    assert_ok(davit_component_request(fx.world, desc, NULL));
    assert_ok(davit_actor_destroy(fx.world, spawn("Crate")));
    assert_ok(text_set(stall, "Open"));

    collect_now();

    assert_words(spawn("Stall"), "Closed");
    assert_words(spawn("Kiosk"), "News");
    assert_words(spawn("Crate"), "Fragile");
    assert_ok(davit_fact_state(fx.world, stall, "late", NULL));
    assert_words(stall, "Late");
}

SHOP_TEST_EACH(overrides_keep_their_base_and_the_values_that_lose, 2) {
    davit_entry entries[40];
    int count = _i ? LENGTH(entries) : 2;
    assert_ok(text_set(stall, "Base"));
    for (int i = 0; i < count; i++)
        assert_ok(davit_override_add(fx.world,
                                     (davit_override_desc){.actor = stall,
                                                           .field = field_named("Sign.words"),
                                                           .value = line_numbered(i),
                                                           .priority = i},
                                     &entries[i]));
    while (count--) {
        collect_now();
        assert_words(stall, text_of("line %d", count));
        assert_ok(davit_entry_release(fx.world, entries[count]));
    }
    assert_words(stall, "Base");
}

SHOP_TEST(a_component_that_re_roots_keeps_its_values) {
    assert_ok(DAVIT_COMPONENT(fx.game, sign, .name = "Flag", .flags = DAVIT_COMPONENT_REROOTS,
                              DAVIT_FIELDS(DAVIT_TEXT(sign, words, "Ahoy"))));
    assert_ok(davit_component_request(fx.world,
                                      (davit_request_desc){.actor = stall, .type = "Flag"}, NULL));
    assert_ok(davit_field_set(fx.world, stall, field_named("Flag.words"), line_numbered(1)));
    collect_now();
    ck_assert_str_eq(field_in(fx.world, stall, "Flag.words").as.text, "line 1");
}

SHOP_TEST(what_a_client_has_received_is_kept_until_it_can_be_shown) {
    davit_scope client = client_connect(fx.world);
    assert_ok(text_set(stall, "Sent"));
    frames_run(2);
    davit_actor mirror = davit_client_mirror(client, stall);
    davit_type type;
    assert_ok(davit_type_find(client, "Sign", sizeof(sign), &type));
    assert_ok(text_set(stall, "Unsent"));
    assert_ok(davit_world_tick(fx.world, 0));
    assert_ok(davit_world_tick(client, 0));
    *(sign *)davit_component_get(client, mirror, type) = *sign_of(stall) = (sign){0};

    collect_now();
    assert_ok(davit_world_tick(client, 0));

    ck_assert_str_eq(field_in(client, mirror, "Sign.words").as.text, "Unsent");
}

static davit_pause pause_begun;

static davit_status set_and_pause(davit_scope feature) {
    DAVIT_TRY(text_set(stall, "Moving"));
    return davit_pause_begin(feature, "waiting", &pause_begun);
}

SHOP_TEST(nothing_is_freed_while_a_change_is_under_way) {
    assert_ok(text_set(stall, "Open"));
    feature_add("{'name': 'slow'}", PLUGIN(.on_activate = set_and_pause));
    assert_ok(davit_feature_activate(fx.world, "slow"));
    frames_run(2);
    assert_words(stall, "Moving");

    collect_now();
    clock_advance(1e6);

    ck_assert_int_ne(settle(), DAVIT_OK);
    assert_words(stall, "Open");
}

static void read_then_set_many(const davit_batch *batch) {
    const char *first = davit_text_get(batch->scope, sign_of(stall)->words);
    for (int i = 0; i < 5000; i++) assert_ok(text_set(stall, line_numbered(i).as.text));
    record("%s", first);
}

SHOP_TEST(nothing_is_freed_inside_a_callback) {
    assert_ok(text_set(stall, "First"));
    assert_ok(davit_tick_add(fx.world, (davit_tick_desc){.name = "many", .run = read_then_set_many},
                             NULL));
    assert_ok(davit_world_tick(fx.world, 0));
    assert_recorded("First");
}

SHOP_TEST(the_game_can_swap_two_texts_whenever_a_collection_falls_due) {
    davit_actor other = spawn("Stall");
    for (int i = 0; i < 3000; i++) {
        assert_ok(text_set(stall, line_numbered(i).as.text));
        assert_ok(text_set(other, line_numbered(-i - 1).as.text));
        const char *mine = davit_text_get(fx.world, sign_of(stall)->words);
        const char *yours = davit_text_get(fx.world, sign_of(other)->words);
        assert_ok(text_set(stall, yours));
        assert_ok(text_set(other, mine));
        assert_that(
            !strcmp(davit_text_get(fx.world, sign_of(other)->words), line_numbered(i).as.text));
    }
}
