/* What the public API cannot show of the ledger. */
#include "yard.h"

#include "world/actor/scopes.h"

static const uint64_t last_generation = (uint64_t)UINT32_MAX << 32;

static struct ledger *ledger(void) {
    return callback_table_of(fx.world)->ledger;
}

WORLD_TEST(an_entrys_slot_retires_before_its_generation_wraps) {
    struct entry *slot = entry_find(ledger(), undo_named(fx.world, "old").id);
    uint32_t index = (uint32_t)slot->id;
    slot->id = (last_generation - (UINT64_C(2) << 32)) | index;
    assert_ok(davit_entry_release(fx.world, (davit_entry){slot->id}));
    davit_entry last = undo_named(fx.world, "last");
    ck_assert_uint_eq((uint32_t)last.id, index);

    assert_ok(davit_entry_release(fx.world, last));

    for (int i = 0; i < 1000; i++) assert_that((uint32_t)undo_named(fx.world, "new").id != index);
    assert_status(davit_entry_release(fx.world, last), DAVIT_STALE);
}

YARD_TEST(an_actors_row_retires_before_its_generation_wraps) {
    davit_actor first = spawn("Crate", NULL);
    struct row row = directory_find(&runtime_of(ledger())->directory, first);
    destroy(first);
    row.page->actors[row.index].id = (last_generation - (UINT64_C(1) << 32)) | (uint32_t)first.id;
    davit_actor last = spawn("Crate", NULL);
    ck_assert_uint_eq(last.id, last_generation | (uint32_t)first.id);

    destroy(last);

    ck_assert_uint_ne((uint32_t)spawn("Crate", NULL).id, (uint32_t)first.id);
    assert_ok(davit_world_destroy(fx.world));
    fx.world = world_named("next");
    ck_assert_uint_ne((uint32_t)spawn("Crate", NULL).id, (uint32_t)first.id);
}

YARD_TEST(the_lowest_free_row_is_filled_first) {
    davit_actor crates[3];
    for (int i = 0; i < LENGTH(crates); i++) crates[i] = spawn("Crate", NULL);

    destroy(crates[0]);
    destroy(crates[2]);

    ck_assert_uint_eq((uint32_t)spawn("Crate", NULL).id, (uint32_t)crates[0].id);
}

YARD_TEST(the_ledger_is_a_tree_that_says_who_holds_what_where_and_on_which_actor) {
    davit_actor cart = spawn("Cart", "cart");
    davit_scope armour = feature_named("armour", "");
    davit_scope top, of_cart;
    assert_ok(davit_actor_scope(armour, cart, &top));
    assert_ok(davit_scope_open(top, "child", &of_cart));
    state(of_cart, cart, "crewed");
    undo_named(top, "file");
    const struct scope *scope = scope_find(top);
    uint32_t depth = 0;

    for (const struct entry *at = &scope->entry; (at = scope_next(scope, at, &depth)) != NULL;) {
        const struct origin *origin = at->scope->origin;
        davit_name label = at->kind->label ? at->kind->label(at) : entry_as_scope(at)->label;
        record("%u:%s:%s", depth, at->kind->name, davit_name_text(top, label));
        assert_that(davit_name_equal(origin->holder->name, word("armour")));
        assert_that(davit_name_equal(origin->world->name, word("main")));
        assert_same(at->scope->actor, cart);
    }

    assert_recorded("1:scope:child 2:fact:crewed 1:undo:file");
}
