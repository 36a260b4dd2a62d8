/* What lists hold: records, other lists, names and actors. */
#include "shop.h"

#include "base/values.h"

#include <davit/replication.h>

#include <stdlib.h>

SHOP_TEST(members_come_in_any_order_and_those_left_out_take_their_defaults) {
    assert_ok(list_set(stall, "Sign.stock", "[{'COUNT': 3, 'item': 'rope'}, {}]"));
    assert_list(stall, "Sign.stock", "[{item:rope,count:3,for:none},{item:,count:1,for:none}]");
}

SHOP_TEST(lists_nest) {
    assert_ok(list_set(stall, "Sign.rows", "[['a', ''], [], ['c']]"));
    assert_list(stall, "Sign.rows", "[[a,],[],[c]]");
}

SHOP_TEST(equal_values_have_one_handle_and_the_empty_one_is_zero) {
    davit_actor other = spawn("Stall");
    davit_value rope = davit_value_list(
        NULL, DAVIT_VALUES(davit_value_f64("count", 1), davit_value_text("item", "rope")));
    assert_ok(list_set(stall, "Sign.stock", "[{'item': 'rope'}]"));
    assert_ok(davit_field_set(fx.world, other, field_named("Sign.stock"),
                              davit_value_list(NULL, DAVIT_VALUES(rope))));
    ck_assert_uint_eq(sign_of(stall)->stock.id, sign_of(other)->stock.id);

    assert_ok(list_set(stall, "Sign.stock", "[]"));
    assert_ok(text_set(stall, NULL));
    ck_assert_uint_eq(sign_of(stall)->stock.id | sign_of(stall)->words.id, 0);
}

SHOP_TEST(a_name_in_a_list_keeps_its_spelling_and_hashes_without_case) {
    assert_ok(list_set(stall, "Sign.stock", "[{'item': 'rope'}]"));
    uint64_t hash = state_hash(fx.world);
    assert_ok(list_set(stall, "Sign.stock", "[{'item': 'ROPE'}]"));
    assert_list(stall, "Sign.stock", "[{item:ROPE,count:1,for:none}]");
    ck_assert_uint_eq(state_hash(fx.world), hash);
}

SHOP_TEST(the_hash_sees_the_number_and_order_of_items) {
    static const char *const lists[] = {"[]", "[{}]", "[{}, {}]", "[{'count': 2}, {}]",
                                        "[{}, {'count': 2}]"};
    uint64_t hashes[LENGTH(lists)];
    for (int i = 0; i < LENGTH(lists); i++) {
        assert_ok(list_set(stall, "Sign.stock", lists[i]));
        hashes[i] = state_hash(fx.world);
        for (int earlier = 0; earlier < i; earlier++) ck_assert_uint_ne(hashes[earlier], hashes[i]);
    }
}

SHOP_TEST(an_actor_in_a_list_is_hashed_by_what_it_is_like) {
    davit_actor ann = stall_named("ann", 1);
    stall_named("bob", 2);
    assert_ok(list_set(stall, "Sign.stock", "[{'for': 'bob'}, {'for': 'ann'}]"));
    uint64_t swapped = state_hash(fx.world);
    assert_ok(list_set(stall, "Sign.stock", "[{'for': 'ann'}, {'for': 'bob'}]"));
    uint64_t first = state_hash(fx.world);
    ck_assert_uint_ne(first, swapped);

    assert_ok(davit_actor_destroy(fx.world, ann));
    uint64_t with_dead = state_hash(fx.world);
    assert_ok(list_set(stall, "Sign.stock", "[{'for': null}, {'for': 'bob'}]"));
    ck_assert_uint_eq(state_hash(fx.world), with_dead);

    stall_named("ann", 1);
    assert_ok(list_set(stall, "Sign.stock", "[{'for': 'ann'}, {'for': 'bob'}]"));
    ck_assert_uint_eq(state_hash(fx.world), first);
}

SHOP_TEST(a_client_s_list_has_the_mirrors_of_the_actors) {
    davit_actor ann = stall_named("ann", 7);
    assert_ok(list_set(stall, "Sign.stock", "[{'item': 'Rope', 'for': 'ann'}, {'count': -2}]"));
    davit_scope client = client_connect(fx.world);
    davit_actor mirror = davit_client_mirror(client, stall);
    ck_assert_str_eq(list_in(client, mirror, "Sign.stock"),
                     "[{item:Rope,count:1,for:7},{item:,count:-2,for:none}]");
    ck_assert_uint_eq(state_hash(client), state_hash(fx.world));

    assert_ok(davit_actor_destroy(fx.world, ann));
    frames_run(2);
    const davit_value *first = field_in(client, mirror, "Sign.stock").as.items->as.items;
    ck_assert_uint_eq(davit_values_actor(first, "for").id, 0);
    ck_assert_uint_eq(state_hash(client), state_hash(fx.world));
}

static bool count_packet(void *count, const void *packet, size_t size) {
    (void)packet, (void)size;
    return ++*(int *)count;
}

SHOP_TEST(what_has_not_changed_is_not_sent_again) {
    static int packets;
    stall_named("ann", 7);
    assert_ok(list_set(stall, "Sign.stock", "[{'for': 'ann'}]"));
    assert_ok(davit_server_connect(
        fx.world, DAVIT_DESC(davit_connection_desc, .send = count_packet, .user = &packets), NULL));
    frames_run(5);
    ck_assert_int_eq(packets, 1);
}

SHOP_TEST(a_level_names_actors_in_lists_and_leaves_text_alone) {
    const char *level =
        "{'actors': [{'class': 'Stall', 'tags': 'first', 'components': {'Sign':"
        " {'words': 'ann', 'stock': [{'for': '%s'}, {'for': 'none'}, {}]}}},"
        " {'class': 'Stall', 'name': 'ann', 'components': {'Sign': {'marks': 7}}}]}";
    char text[400];
    snprintf(text, sizeof text, level, "anne");
    assert_fails(davit_level_load(fx.world, file_write("level.json", json_of(text)), NULL),
                 DAVIT_UNKNOWN_NAME,
                 "Sign.stock[0].for: no actor of this level is named 'anne'; did you mean 'ann'?");
    snprintf(text, sizeof text, level, "ann");
    assert_ok(davit_level_load(fx.world, file_write("level.json", json_of(text)), NULL));

    size_t count;
    assert_ok(davit_actor_query(fx.world, (davit_query_desc){.tag = "first"}, &stall, 1, &count));
    assert_words(stall, "ann");
    assert_list(stall, "Sign.stock",
                "[{item:,count:1,for:7},{item:,count:1,for:none},{item:,count:1,for:none}]");
}

static const char *const overrides[][3] = {
    {"stock", "[{'item': 'ice', 'count': 4}]", "[{item:ice,count:4,for:none}]"},
    {"stock", "{'item': 'ice'}", "[{item:ice,count:1,for:none}]"},
    {"marks", "5", "[5]"},
    {"marks", "[]", "[]"},
    {"rows", "[['1', 'true'], []]", "[[1,true],[]]"},
};

SHOP_TEST_EACH(an_override_in_a_file_sets_a_list_on_later_actors_too, LENGTH(overrides)) {
    const char *path = text_of("Sign.%s", overrides[_i][0]);
    manifest_write("sale", text_of("'requires': 'shop', 'actions': [{'type': 'override', 'class': "
                                   "'Stall', 'field': '%s', 'set': %s}]",
                                   path, overrides[_i][1]));
    assert_ok(activate("sale"));
    assert_list(stall, path, overrides[_i][2]);
    assert_ok(davit_actor_destroy(fx.world, stall));
    collect_now();
    assert_list(spawn("Stall"), path, overrides[_i][2]);
}

SHOP_TEST(a_reload_carries_members_by_name_in_bases_and_overrides) {
    davit_entry entry;
    davit_value ice = davit_value_list(NULL, DAVIT_VALUES(davit_value_text("item", "ice")));
    assert_ok(list_set(stall, "Sign.stock", "[{'item': 'rope', 'count': 3}]"));
    assert_ok(davit_override_add(
        fx.world,
        (davit_override_desc){.actor = stall,
                              .field = field_named("Sign.stock"),
                              .value = davit_value_list(NULL, DAVIT_VALUES(ice))},
        &entry));
    shop_write("'note': {'type': 'text', 'default': 'new'}, 'count': 'i32', 'item': 'name'");

    assert_ok(reload("shop"));

    assert_list(stall, "Sign.stock", "[{note:new,count:1,item:ice}]");
    assert_ok(davit_entry_release(fx.world, entry));
    assert_list(stall, "Sign.stock", "[{note:new,count:3,item:rope}]");
    ck_assert_int_eq(fx.warnings, 0);
}

SHOP_TEST(a_list_starts_again_with_a_warning_if_a_member_changes_kind) {
    assert_ok(list_set(stall, "Sign.stock", "[{'item': 'rope'}]"));
    shop_write("'item': 'vec2'");

    assert_ok(reload("shop"));

    assert_list(stall, "Sign.stock", "[]");
    assert_contains(fx.log, "Sign.stock changed from list to a list of another kind");
}

static const char *const bad_fields[][2] = {
    {"'type': 'list'", "the key 'of' is required"},
    {"'type': 'list', 'of': 'list'", "a list has to say what its items are"},
    {"'type': 'list', 'of': {}", "a list has to say what its items are"},
    {"'type': 'list', 'of': {'type': 'list'}", "the key 'of' is required"},
    {"'type': 'list', 'of': 'txt'", "did you mean 'text'?"},
    {"'type': 'list', 'of': ['i32']", "expected text, not a list"},
    {"'type': 'i32', 'of': 'i32'", "only a list has \"of\""},
    {"'type': 'list', 'of': {'a': {'type': 'i32', 'transient': true}}", "transient"},
    {"'type': 'list', 'of': {'a.b': 'i32'}", "cannot contain '.'"},
    {"'type': 'list', 'of': 'i32', 'default': [1, 2.5]", "default[1]: 2.5 is a fraction"},
    {"'type': 'list', 'of': 'i32', 'default': [null]", "default[0]: expected i32"},
    {"'type': 'list', 'of': {'count': 'i32'}, 'default': [{'cont': 1}]", "did you mean 'count'?"},
    {"'type': 'list', 'of': {'type': 'list', 'of': 'i32'}, 'default': [1]", "expected a list"},
    {"'type': 'text', 'default': 5", "expected text, not a number"},
};

CHANGE_TEST_EACH(a_bad_declaration_is_refused_with_its_cause, LENGTH(bad_fields)) {
    manifest_write("bad", text_of("'components': {'Bad': {'it': {%s}}}", bad_fields[_i][0]));
    ck_assert_int_ne(activate("bad"), DAVIT_OK);
    assert_contains(davit_error(fx.world), "components.Bad.it");
    assert_contains(davit_error(fx.world), bad_fields[_i][1]);
}

CHANGE_TEST(a_record_may_have_members_called_type_and_of) {
    manifest_write(
        "odd", "'components': {'Odd': {'it': {'type': 'list', 'of': {'type': 'name', 'of': 'i32'}, "
               "'default': {'type': 'a'}}}}, 'classes': {'Thing': {'components': {'Odd': {}}}}");
    assert_ok(activate("odd"));
    assert_list(spawn("Thing"), "Odd.it", "[{type:a,of:0}]");
}

CHANGE_TEST(lists_nest_up_to_their_limit_and_are_replicated_there) {
    const char *of = "'i32'", *value = "5";
    for (int depth = 0; depth <= LIST_DEPTH_LIMIT; depth++) {
        const char *field = text_of("'type': 'list', 'of': {'a': %s}", of);
        of = text_of("{%s}", field);
        value = text_of("[{'a': %s}]", value);
        if (depth < LIST_DEPTH_LIMIT - 1) continue;
        manifest_write(
            depth < LIST_DEPTH_LIMIT ? "deep" : "deeper",
            text_of("'components': {'Deep': {'it': {%s, 'default': %s, 'replicated': true}}}, "
                    "'classes': {'Well': {'replicated': true, 'components': {'Deep': {}}}}",
                    field, value));
    }
    assert_fails(activate("deeper"), DAVIT_LIMIT, "lists nest more than 16 deep");
    experience_write("depths", "'features': ['deep']");
    assert_ok(switch_to("depths"));
    spawn("Well");
    ck_assert_uint_eq(state_hash(client_connect(fx.world)), state_hash(fx.world));
}

static davit_status stock_set(const davit_value *record) {
    return davit_field_set(fx.world, stall, field_named("Sign.stock"),
                           davit_value_list(NULL, DAVIT_VALUES(davit_value_list(NULL, record))));
}

SHOP_TEST(a_bad_value_is_refused_with_its_place_and_changes_nothing) {
    davit_value one = davit_value_i32("count", 1);
    const char *before = snapshot_of(fx.world);

    assert_fails(stock_set(DAVIT_VALUES(davit_value_f64("count", 0.5))), DAVIT_WRONG_TYPE,
                 "Sign.stock: item 0: count: 0.5 is a fraction");
    assert_fails(stock_set(DAVIT_VALUES(one, one)), DAVIT_DUPLICATE, "count: it is given twice");
    assert_fails(stock_set(DAVIT_VALUES(davit_value_i32("cont", 1))), DAVIT_UNKNOWN_NAME,
                 "did you mean 'count'?");
    assert_fails(stock_set(DAVIT_VALUES(davit_value_i32(NULL, 1))), DAVIT_WRONG_TYPE,
                 "expected record");
    assert_fails(davit_field_set(fx.world, stall, field_named("Sign.marks"), one), DAVIT_WRONG_TYPE,
                 "expected list, not i32");
    assert_fails(text_set(stall, "caf\xe9"), DAVIT_INVALID, "not UTF-8 at byte 3");
    assert_fails(davit_override_add(fx.world,
                                    (davit_override_desc){.op = DAVIT_OVERRIDE_ADD,
                                                          .actor = stall,
                                                          .field = field_named("Sign.words"),
                                                          .value = one},
                                    NULL),
                 DAVIT_WRONG_TYPE, "can be set, but not added to");

    assert_unchanged(fx.world, before);
}

SHOP_TEST(text_is_taken_up_to_its_limit) {
    char *text = test_keep(calloc(TEXT_LIMIT + 2, 1));
    memset(text, 'x', TEXT_LIMIT);
    assert_ok(text_set(stall, text));
    text[TEXT_LIMIT] = 'x';
    assert_fails(text_set(stall, text), DAVIT_LIMIT, "limit of 16777216 bytes");
    ck_assert_uint_eq(strlen(davit_text_get(fx.world, sign_of(stall)->words)), TEXT_LIMIT);
}

SHOP_TEST(the_limit_on_items_counts_all_depths_together) {
    enum { SIDE = 2000 };
    static davit_value row[SIDE + 1], rows[SIDE + 1];
    for (int i = 0; i < SIDE; i++) {
        row[i] = davit_value_text(NULL, "");
        rows[i] = davit_value_list(NULL, row);
    }
    assert_fails(
        davit_field_set(fx.world, stall, field_named("Sign.rows"), davit_value_list(NULL, rows)),
        DAVIT_LIMIT, "limit of 4000000 values");
}

static davit_status set_then_fail(davit_scope feature) {
    DAVIT_TRY(text_set(stall, "Bankrupt"));
    DAVIT_TRY(list_set(stall, "Sign.marks", "[0]"));
    return davit_fail(feature, "no");
}

SHOP_TEST(a_failed_change_gives_text_and_lists_back) {
    assert_ok(text_set(stall, "Open"));
    assert_ok(list_set(stall, "Sign.marks", "[1, 2]"));
    feature_add("{'name': 'crash'}", PLUGIN(.on_activate = set_then_fail));

    assert_status(activate("crash"), DAVIT_FAILED);

    assert_words(stall, "Open");
    assert_list(stall, "Sign.marks", "[1,2]");
}

static void arrange_sale(void) {
    shop_open();
    assert_ok(list_set(stall, "Sign.stock", "[{'item': 'rope'}]"));
    manifest_write(
        "sale",
        "'requires': 'shop', 'components': {'Tag': {'lines': {'type': 'list', 'of': {'say': "
        "{'type': 'text', 'default': 'Sale'}}, 'default': [{}]}}},"
        " 'classes': {'Van': {'extends': 'Kiosk', 'components': {'Sign': {'marks': [9]}}}},"
        " 'actions': [{'type': 'add_components', 'class': 'Stall', 'components': {'Tag': {'lines': "
        "[{'say': 'Half'}]}}},"
        " {'type': 'override', 'class': 'Stall', 'field': 'Sign.marks', 'set': [4]},"
        " {'type': 'spawn_actors', 'class': 'Van', 'components': {'Sign': {'words': 'Ices'}}}]");
}

static davit_status start_sale(void) {
    return activate("sale");
}

static davit_status reload_with_notes(void) {
    shop_write(STOCK_MEMBERS ", 'note': {'type': 'text', 'default': 'new'}");
    return reload("shop");
}

TEST_EACH(each_allocation_of_a_change_may_fail, 2) {
    exhaust(arrange_sale, _i ? reload_with_notes : start_sale, false);
}

SHOP_TEST(each_allocation_of_replicating_a_list_may_fail) {
    stall_named("ann", 7);
    davit_scope client = client_connect(fx.world);
    for (size_t nth = 1;; nth++) {
        size_t refusals = fx.refusals;
        assert_ok(list_set(stall, "Sign.stock", text_of("[{'for': 'ann', 'count': %zu}]", nth)));
        memory_refuse(&fx, nth, false);
        frames_run(2);
        memory_allow(&fx);
        frames_run(3);
        ck_assert_uint_eq(state_hash(client), state_hash(fx.world));
        if (fx.refusals == refusals) break;
    }
}
