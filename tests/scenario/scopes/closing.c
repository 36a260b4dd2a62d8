/* How scopes nest, and the one path by which they close. */
#include "yard.h"

#include <stdalign.h>

static davit_scope outer, inner;
static davit_entry target;

static void undo_with(davit_scope scope, void (*undo)(void *)) {
    assert_ok(davit_undo_add(scope, NULL, undo, NULL, NULL));
}

YARD_TEST(closing_undoes_newest_first_through_children) {
    outer = scope_in(fx.world);
    undo_named(outer, "a");
    inner = scope_in(outer);
    undo_named(outer, "b");
    undo_named(inner, "c");
    undo_named(inner, "d");

    assert_ok(davit_scope_close(outer));

    assert_recorded("b d c a");
    assert_that(!davit_scope_is_open(outer) && !davit_scope_is_open(inner));
    ck_assert_uint_eq(ledger_count(fx.world), 0);
}

YARD_TEST(spawned_actors_keep_their_place_among_other_entries) {
    REQUEST(fx.world, .class_name = "Cart", .type = "Lamp");
    outer = scope_in(fx.world);
    spawn_with(outer, "a", (davit_spawn_desc){.of = class_named("Cart")});
    undo_named(outer, "between");
    spawn_with(outer, "b", (davit_spawn_desc){.of = class_named("Truck")});
    spawn_with(outer, "c", (davit_spawn_desc){.of = class_named("Cart")});
    record_clear();

    assert_ok(davit_scope_close(outer));

    assert_recorded("-Lamp:c -Lamp:b between -Lamp:a");
}

static void release_target(UNUSED void *data) {
    record("releasing");
    assert_ok(davit_entry_release(fx.world, target));
}

YARD_TEST(an_undo_may_release_an_older_entry) {
    outer = scope_in(fx.world);
    target = undo_named(outer, "a");
    undo_named(outer, "b");
    undo_with(outer, release_target);

    assert_ok(davit_scope_close(outer));

    assert_recorded("releasing a b");
}

static void release_self(UNUSED void *data) {
    record("%s", davit_status_name(davit_entry_release(fx.world, target)));
}

YARD_TEST(an_undo_that_releases_itself_runs_once) {
    assert_ok(davit_undo_add(fx.world, "self", release_self, NULL, &target));

    assert_ok(davit_entry_release(fx.world, target));

    assert_recorded("stale");
}

static void add_to_outer(UNUSED void *data) {
    undo_named(outer, "late");
    undo_named(scope_in(outer), "nested");
}

YARD_TEST(what_an_undo_adds_to_its_closing_scope_is_undone_too) {
    outer = scope_in(fx.world);
    undo_named(outer, "a");
    undo_with(outer, add_to_outer);

    assert_ok(davit_scope_close(outer));

    assert_recorded("nested late a");
    ck_assert_uint_eq(ledger_count(fx.world), 0);
}

static void close_outer(UNUSED void *data) {
    record("%s", davit_status_name(davit_scope_close(outer)));
}

YARD_TEST(an_undo_may_close_the_scope_above_its_own) {
    outer = scope_in(fx.world);
    undo_named(outer, "a");
    inner = scope_in(outer);
    undo_named(inner, "b");
    undo_with(inner, close_outer);
    undo_named(outer, "c");

    assert_ok(davit_scope_close(inner));

    assert_recorded("c b a ok");
    ck_assert_uint_eq(ledger_count(fx.world), 0);
}

YARD_TEST(closing_a_closing_scope_is_stale) {
    outer = scope_in(fx.world);
    undo_named(outer, "a");
    undo_with(outer, close_outer);

    assert_ok(davit_scope_close(outer));

    assert_recorded("stale a");
}

static davit_status last_renewal;

static void renew(void *data) {
    if (last_renewal) return;
    davit_status status = davit_memory_alloc(outer, 1, NULL) ? DAVIT_OK : DAVIT_RECURSION;
    if (!status) status = davit_undo_add(outer, NULL, renew, data, NULL);
    last_renewal = status;
}

YARD_TEST(an_undo_that_renews_itself_cannot_keep_a_scope_open) {
    outer = scope_in(fx.world);
    undo_with(outer, renew);

    assert_ok(davit_scope_close(outer));

    assert_status(last_renewal, DAVIT_RECURSION);
    ck_assert_uint_eq(ledger_count(fx.world), 0);
}

YARD_TEST(an_undo_that_cannot_be_added_runs_at_once) {
    outer = scope_in(fx.world);
    assert_ok(davit_scope_close(outer));

    assert_status(davit_undo_add(outer, "file", record_undo, "closed", NULL), DAVIT_STALE);
    memory_refuse(&fx, 1, true);
    assert_status(davit_undo_add(fx.world, "new label", record_undo, "full", NULL),
                  DAVIT_NO_MEMORY);

    assert_recorded("closed full");
}

static davit_status close_outer_without_memory(UNUSED davit_scope feature) {
    memory_refuse(&fx, 1, true);
    assert_ok(davit_scope_close(outer));
    memory_allow(&fx);
    return DAVIT_OK;
}

YARD_TEST(a_close_that_cannot_wait_for_the_commit_fails_the_change_and_not_the_caller) {
    outer = scope_in(fx.world);
    feature_add("{'name': 'armour'}", PLUGIN(.on_activate = close_outer_without_memory));

    davit_status status = feature_start(fx.world, "armour");

    assert_that(davit_scope_is_open(outer) == (status != DAVIT_OK));
}

YARD_TEST(a_handle_never_names_what_took_its_slot) {
    davit_entry old = undo_named(fx.world, "old");
    assert_ok(davit_entry_release(fx.world, old));
    undo_named(fx.world, "new");
    outer = scope_in(fx.world);
    assert_ok(davit_scope_close(outer));
    inner = scope_in(fx.world);

    assert_status(davit_entry_release(fx.world, old), DAVIT_STALE);
    assert_status(davit_scope_close(outer), DAVIT_STALE);

    assert_recorded("old");
    assert_that(davit_scope_is_open(inner));
}

YARD_TEST(zeroed_handles_are_stale) {
    assert_status(davit_scope_close((davit_scope){0}), DAVIT_STALE);
    assert_that(!davit_scope_is_open((davit_scope){0}));
    assert_status(davit_entry_release(fx.world, (davit_entry){0}), DAVIT_STALE);
    assert_status(davit_request_release(fx.world, (davit_request){0}), DAVIT_STALE);
}

YARD_TEST(only_the_host_closes_the_scopes_that_it_gave) {
    davit_scope feature = feature_named("armour", "");
    davit_scope of_actor;
    assert_ok(davit_actor_scope(feature, spawn("Cart", "a"), &of_actor));
    const davit_scope given[] = {fx.game, fx.world, feature, of_actor};

    for (int i = 0; i < LENGTH(given); i++) {
        assert_status(davit_scope_close(given[i]), DAVIT_INVALID);
        assert_that(davit_scope_is_open(given[i]));
    }
}

YARD_TEST(scoped_memory_is_zeroed_aligned_and_freed) {
    outer = scope_in(fx.world);
    size_t before = fx.bytes;

    const unsigned char *memory = davit_memory_alloc(outer, 1000, NULL);

    assert_that(memory && (uintptr_t)memory % alignof(max_align_t) == 0);
    for (int i = 0; i < 1000; i++) assert_that(memory[i] == 0);
    assert_that(!davit_memory_alloc(outer, SIZE_MAX, NULL));
    assert_ok(davit_scope_close(outer));
    ck_assert_uint_eq(fx.bytes, before);
}

YARD_TEST(an_actor_scope_is_one_for_each_feature_and_actor) {
    davit_scope armour = feature_named("armour", "");
    davit_scope lamps = feature_named("lamps", "");
    davit_actor a = spawn("Cart", "a");
    davit_scope first, again, of_lamps, of_other;

    assert_ok(davit_actor_scope(armour, a, &first));
    assert_ok(davit_actor_scope(scope_in(armour), a, &again));
    assert_ok(davit_actor_scope(lamps, a, &of_lamps));
    assert_ok(davit_actor_scope(armour, spawn("Cart", "b"), &of_other));

    assert_that(first.id == again.id && first.id != of_lamps.id && first.id != of_other.id);
}

YARD_TEST_EACH(an_actor_scope_closes_with_its_actor_or_its_feature, 2) {
    davit_actor cart = spawn("Cart", "a");
    assert_ok(davit_actor_scope(feature_named("armour", ""), cart, &inner));
    undo_named(inner, "undone");

    assert_ok(_i ? davit_actor_destroy(fx.world, cart) : feature_stop(fx.world, "armour"));

    assert_recorded("undone");
    assert_that(!davit_scope_is_open(inner));
}

YARD_TEST(a_component_scope_closes_with_its_component) {
    davit_actor cart = spawn("Cart", "a");
    davit_request lamp = REQUEST(fx.world, .class_name = "Cart", .type = "Lamp");
    assert_ok(davit_component_scope(fx.world, cart, type_named("Lamp"), &inner));
    undo_named(inner, "undone");

    assert_ok(davit_request_release(fx.world, lamp));

    assert_recorded("+Lamp:a -Lamp:a undone");
    assert_that(!davit_scope_is_open(inner));
    assert_status(davit_component_scope(fx.world, cart, type_named("Lamp"), &inner), DAVIT_ABSENT);
}

YARD_TEST(a_component_without_callbacks_has_a_scope_too) {
    davit_actor cart = spawn("Cart", "a");
    assert_ok(davit_component_scope(fx.world, cart, type_named("Fuel"), &inner));
    undo_named(inner, "undone");

    destroy(cart);

    assert_recorded("undone");
}

YARD_TEST(a_component_scope_is_for_the_feature_that_owns_the_type) {
    davit_scope armour = feature_named("armour", "");

    assert_fails(davit_component_scope(armour, spawn("Cart", "a"), type_named("Fuel"), &inner),
                 DAVIT_INVALID, "Fuel");
}

YARD_TEST(the_feature_scope_outlives_the_scope_that_asked_for_it) {
    inner = scope_in(feature_named("armour", ""));
    assert_ok(davit_feature_scope(inner, &outer));
    undo_named(outer, "undone");

    assert_ok(davit_scope_close(inner));
    assert_recorded("");
    assert_ok(feature_stop(fx.world, "armour"));
    assert_recorded("undone");
}

static davit_status attach_undo(davit_scope attachment, UNUSED davit_actor actor, void *user) {
    return davit_undo_add(attachment, user, record_undo, user, NULL);
}

static davit_status handle_carts(const davit_action *action) {
    undo_named(action->scope, "activation");
    davit_handler_desc desc = {.class_name = "Cart", .attach = attach_undo, .user = "attachment"};
    return davit_handler_add(action->scope, desc, NULL);
}

static davit_status register_action(davit_scope feature) {
    undo_named(feature, "feature");
    return davit_action_define(feature,
                               (davit_action_desc){.name = "handle", .activating = handle_carts});
}

YARD_TEST_EACH(deactivation_and_shutdown_close_attachment_activation_then_feature, 2) {
    feature_add("{'name': 'armour', 'actions': [{'type': 'handle'}]}",
                PLUGIN(.on_register = register_action));
    assert_ok(feature_start(fx.world, "armour"));
    spawn("Cart", "a");

    if (_i)
        fixture_close(&fx);
    else
        assert_ok(feature_stop(fx.world, "armour"));

    assert_recorded("attachment activation feature");
}

YARD_TEST(the_ledger_says_how_much_each_feature_holds) {
    davit_scope armour = feature_named("armour", "");
    davit_feature_info before, after;
    assert_ok(davit_feature_describe(fx.world, "armour", &before));

    undo_named(scope_in(armour), "a");
    undo_named(feature_named("lamps", ""), "b");

    assert_ok(davit_feature_describe(fx.world, "armour", &after));
    ck_assert_uint_eq(after.entries, before.entries + 2);
}
