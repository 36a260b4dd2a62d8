/* A load that fails changes nothing. */
#include "saving.h"

#include <string.h>

static bool fails_to_start, fails_to_restore;
static davit_pause pause_handle;

static davit_status start(davit_scope feature) {
    spawn_in(feature, "Crate");
    DAVIT_TRY(davit_tag_add(fx.world, spawn("Cart"), "by the game's scope", NULL));
    return fails_to_start ? davit_fail(feature, "no start") : DAVIT_OK;
}

static davit_status restore(davit_scope feature, const char *version) {
    (void)version;
    if (!fails_to_restore) return DAVIT_OK;
    assert_ok(davit_world_quit(feature));
    assert_ok(davit_feature_reload(feature, "yard"));
    return davit_fail(feature, "no restore");
}

static struct saved arrange(void) {
    feature_add("{'name': 'camp', 'requires': ['armour']}",
                PLUGIN(.on_activate = start, .on_restore = restore));
    experience_write("day", "'features': ['camp']");
    assert_ok(switch_to("day"));
    struct saved saved = save();
    assert_ok(davit_tick_add(scope_in(fx.world, "own"),
                             (davit_tick_desc){.run = tick_record, .user = "tick"}, NULL));
    value_set(name_actor("truck", spawn("Truck")), "Fuel.litres", 1);
    return saved;
}

static void assert_refused(struct saved saved, davit_status status, const char *cause) {
    const char *before = snapshot_of(fx.world);
    assert_fails(load(saved), status, cause);
    assert_unchanged(fx.world, before);
    assert_value(named("truck"), "Fuel.litres", 1);
    assert_that(!davit_host_is_busy(fx.host) && !davit_host_should_quit(fx.host));
    frames_run(1);
    assert_recorded("tick");
}

CHANGE_TEST_EACH(a_feature_that_fails_is_named_and_the_world_plays_on, 2) {
    struct saved saved = arrange();
    *(_i ? &fails_to_restore : &fails_to_start) = true;
    assert_refused(saved, DAVIT_FAILED, _i ? "no restore" : "no start");
    assert_contains(davit_error(fx.world), "'camp'");
    fails_to_start = fails_to_restore = false;
    assert_ok(load(saved));
    ck_assert_int_eq(count_of("Actor"), 2);
}

CHANGE_TEST(an_experience_that_is_broken_or_gone_is_named) {
    struct saved saved = arrange();
    experience_write("day", "'features': ['nowhere']");
    assert_refused(saved, DAVIT_UNKNOWN_NAME, "nowhere");
    assert_that(remove(temp_path("experiences/day.json")) == 0);
    assert_refused(saved, DAVIT_UNKNOWN_NAME, "its experience is no longer at");
}

CHANGE_TEST(a_save_that_is_cut_short_anywhere_is_refused) {
    struct saved saved = arrange();
    assert_refused((struct saved){saved.bytes, 0}, DAVIT_BAD_SAVE, "it is empty");
    for (size_t size = 1; size < saved.size; size++)
        assert_refused((struct saved){saved.bytes, size}, DAVIT_BAD_SAVE, "it is truncated");
}

CHANGE_TEST(a_save_with_any_bit_changed_is_refused) {
    struct saved saved = arrange();
    for (size_t bit = 0; bit < 8 * saved.size; bit++) {
        saved.bytes[bit / 8] ^= 1 << bit % 8;
        davit_status status = load(saved);
        assert_that(status == DAVIT_BAD_SAVE || (status == DAVIT_NEWER_FORMAT && bit / 64 == 1));
        saved.bytes[bit / 8] ^= 1 << bit % 8;
    }
    saved.bytes[saved.size - 1] ^= 1;
    assert_refused(saved, DAVIT_BAD_SAVE, "its checksum is wrong");
    saved.bytes[8] = 2;
    assert_refused(saved, DAVIT_NEWER_FORMAT, "format 2, from a newer davit");
    assert_refused((struct saved){(unsigned char *)"{\"name\": 1}", 11}, DAVIT_BAD_SAVE,
                   "it is not a save");
}

static void try_both(davit_scope scope, void *user) {
    assert_fails(davit_world_save(scope, DAVIT_DESC(davit_save_desc, .path = temp_path("x"))),
                 DAVIT_WRONG_STAGE, "callback");
    assert_fails(load(*(struct saved *)user), DAVIT_WRONG_STAGE, "callback");
    record("tried");
}

CHANGE_TEST(neither_can_be_done_in_a_callback_a_frame_or_a_lock) {
    struct saved saved = save();
    assert_ok(
        davit_timer_start(fx.world, (davit_timer_desc){.fire = try_both, .user = &saved}, NULL));
    assert_ok(davit_frame_begin(fx.world, FRAME_DT));
    assert_recorded("tried");
    assert_fails(load(saved), DAVIT_BUSY, "in a frame");
    assert_ok(davit_frame_end(fx.world));
    assert_ok(davit_world_lock(fx.world));
    assert_fails(load(saved), DAVIT_BUSY, "locked");
    assert_ok(davit_world_unlock(fx.world));
    assert_fails(davit_world_save(fx.world, NULL), DAVIT_INVALID, "either");
    assert_fails(davit_world_load(fx.world, NULL), DAVIT_INVALID, "either");
}

static void resume(davit_scope scope, void *user) {
    (void)user;
    value_set(spawn_in(scope, "Cart"), "Fuel.litres", 1);
    assert_ok(davit_pause_resume(scope, pause_handle));
}

static davit_status start_slowly(davit_scope feature) {
    DAVIT_TRY(davit_pause_begin(feature, "streaming", &pause_handle));
    return davit_timer_start(feature, (davit_timer_desc){.delay = 0.04, .fire = resume}, NULL);
}

CHANGE_TEST(a_load_waits_for_a_feature_that_pauses_and_its_frames_do_not_show) {
    davit_world_info before, after;
    feature_add("{'name': 'slow', 'requires': ['yard']}", PLUGIN(.on_activate = start_slowly));
    assert_ok(davit_feature_activate(fx.world, "slow"));
    frames_run(1);
    assert_fails(davit_world_save(fx.world, DAVIT_DESC(davit_save_desc, .path = temp_path("x"))),
                 DAVIT_BUSY, "part done");
    assert_ok(settle());
    value_set(first_of("Cart"), "Fuel.litres", 2);
    assert_ok(davit_world_describe(fx.world, &before));
    assert_ok(load(save()));
    assert_ok(davit_world_describe(fx.world, &after));
    ck_assert_uint_eq(after.frame, before.frame);
    ck_assert_str_eq(values_in_order("Cart", "Fuel.litres"), "2");
}

CHANGE_TEST(a_plugin_can_ask_for_either_and_it_happens_in_its_turn) {
    const char *path = temp_path("quick.save");
    assert_ok(davit_feature_activate(fx.world, "yard"));
    assert_ok(davit_world_queue_save(fx.world, path));
    assert_ok(davit_feature_activate(fx.world, "armour"));
    assert_ok(settle());
    assert_active("armour yard");
    assert_ok(davit_world_queue_load(fx.world, temp_path("missing.save")));
    assert_fails(settle(), DAVIT_IO, "missing.save");
    assert_contains(fx.log, "cannot load");
    assert_ok(davit_world_queue_load(fx.world, path));
    frames_run(1);
    assert_active("yard");
}

CHANGE_TEST(what_was_asked_for_after_a_load_is_done_to_the_loaded_world) {
    const char *path = temp_path("quick.save");
    experience_write("day", "'features': ['lamps']");
    assert_ok(davit_world_queue_save(fx.world, path));
    assert_ok(davit_world_queue_load(fx.world, path));
    assert_ok(davit_experience_switch(fx.world, "day"));
    assert_ok(davit_world_queue_save(fx.world, temp_path("second.save")));
    assert_ok(settle());
    assert_active("lamps yard");
    assert_that(file_read("second.save", NULL));
}
