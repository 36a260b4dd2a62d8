/* Saves outlive the features that were active in them. */
#include "saving.h"

#define RAIDERS                                                                                    \
    "'requires': ['yard'], 'components': {'Loot': {'gold': {'type': 'i32'}, 'from': {'type': "     \
    "'actor'}, 'story': {'type': 'text'}}}, "                                                      \
    "'classes': {'Raider': {'extends': 'Cart'}}, 'actions': ["                                     \
    "{'type': 'add_components', 'class': 'Cart', 'components': {'Loot': {}}}, "                    \
    "{'type': 'spawn_actors', 'class': 'Raider', 'count': 3}]"

static void list_features(const char *features) {
    experience_write("day", text_of("'features': [%s]", features));
}

CHANGE_TEST_EACH(an_override_is_not_baked_into_the_value, 2) {
    manifest_write("double",
                   "'requires': ['yard'], 'actions': [{'type': 'override', 'class': 'Cart', "
                   "'field': 'Fuel.litres', 'multiply': 2}]");
    list_features(_i ? "'yard', 'double'" : "'yard'");
    assert_ok(switch_to("day"));
    if (!_i) assert_ok(activate("double"));
    name_actor("cart", spawn("Cart"));
    round_trip(NULL);
    assert_value(named("cart"), "Fuel.litres", 20);
    struct saved saved = save();
    feature_remove("double");
    list_features("'yard'");
    restart(NULL);
    assert_ok(load(saved));
    assert_value(named("cart"), "Fuel.litres", 10);
    ck_assert_str_eq(load_report(), "double parked\nyard kept");
}

CHANGE_TEST(a_mod_that_is_added_gets_its_defaults) {
    manifest_write("raiders", RAIDERS);
    list_features("'yard'");
    assert_ok(switch_to("day"));
    value_set(name_actor("cart", spawn("Cart")), "Fuel.litres", 3);
    struct saved saved = save();
    list_features("'yard', 'raiders'");
    assert_ok(load(saved));
    ck_assert_str_eq(load_report(), "raiders added\nyard kept");
    assert_value(named("cart"), "Loot.gold", 0);
    ck_assert_str_eq(values_in_order("Cart", "Fuel.litres"), "3 10 10 10");
}

static void set(davit_actor actor, const char *path, davit_value value) {
    davit_field field;
    assert_ok(davit_field_find(fx.world, path, &field));
    assert_ok(davit_field_set(fx.world, actor, field, value));
}

/* Two of the mod's three raiders, one that the game spawned with a crate, and a cart with loot. */
static void play_with_raiders(bool by_hand) {
    manifest_write("raiders", RAIDERS);
    list_features(by_hand ? "'yard'" : "'yard', 'raiders'");
    assert_ok(switch_to("day"));
    if (by_hand) assert_ok(activate("raiders"));
    assert_ok(davit_actor_destroy(fx.world, first_of("Raider")));
    value_set(first_of("Raider"), "Fuel.litres", 1);
    davit_actor cart = name_actor("cart", spawn("Cart"));
    davit_actor chief = name_actor("chief", spawn("Raider"));
    spawn_with(fx.world, "Crate", (davit_spawn_desc){.owner = chief});
    assert_ok(davit_tag_add(fx.world, chief, "chief", NULL));
    value_set(cart, "Loot.gold", 42);
    set(cart, "Loot.from", davit_value_actor(NULL, chief));
    set(chief, "Loot.from", davit_value_actor(NULL, cart));
    set(chief, "Loot.story", davit_value_text(NULL, "once upon a time"));
}

static void load_without_raiders(struct saved saved, uint32_t flags) {
    feature_remove("raiders");
    list_features("'yard'");
    restart(NULL);
    assert_ok(load_with(saved, flags));
    assert_active("yard");
    ck_assert_int_eq(count_of("Actor"), 1);
    manifest_write("raiders", RAIDERS);
}

CHANGE_TEST_EACH(a_mod_that_was_away_for_some_saves_has_its_values_back, 2) {
    play_with_raiders(_i);
    uint64_t hash = state_hash(fx.world);
    size_t size = 0;
    for (int round = 0; round < 3; round++) {
        struct saved saved = save();
        if (round == 2) ck_assert_uint_eq(saved.size, size);
        size = saved.size;
        load_without_raiders(saved, 0);
        assert_contains(load_report(),
                        "raiders parked; 3 Raider actors are parked; 4 Loot components are parked");
        assert_that(!named("chief").id);
    }
    struct saved saved = save();
    if (!_i) list_features("'yard', 'raiders'");
    restart(NULL);
    assert_ok(load(saved));
    ck_assert_str_eq(load_report(), "raiders kept\nyard kept");
    ck_assert_uint_eq(state_hash(fx.world), hash);
    ck_assert_str_eq(field_in(fx.world, named("chief"), "Loot.story").as.text, "once upon a time");
}

CHANGE_TEST_EACH(parked_data_is_taken_up_when_the_mod_is_activated, 2) {
    play_with_raiders(false);
    uint64_t hash = state_hash(fx.world);
    load_without_raiders(save(), 0);
    experience_write("raid", "'features': ['yard', 'raiders']");
    assert_ok(_i ? switch_to("raid") : activate("raiders"));
    ck_assert_uint_eq(state_hash(fx.world), hash);
    round_trip(NULL);
    assert_that(davit_tag_holds(fx.world, named("chief"), "chief"));
}

CHANGE_TEST(a_reload_that_brings_the_mod_in_takes_its_data_up_in_every_world) {
    manifest_write("fair", "");
    play_with_raiders(false);
    assert_ok(activate("fair"));
    const uint64_t hash = state_hash(fx.world);
    const struct saved saved = save();
    list_features("'yard'");
    assert_ok(load(saved));
    assert_active("fair yard");
    const davit_scope other = world_add("other", DAVIT_STANDALONE);
    assert_ok(davit_world_load(
        other, DAVIT_DESC(davit_load_desc, .bytes = saved.bytes, .byte_count = saved.size)));
    manifest_write("fair", "'requires': ['raiders']");
    assert_ok(reload("fair"));
    ck_assert_uint_eq(state_hash(fx.world), hash);
    ck_assert_uint_eq(state_hash(other), hash);
}

CHANGE_TEST(a_new_mod_that_has_taken_a_parked_type_over_gets_its_values) {
    play_with_raiders(false);
    load_without_raiders(save(), 0);
    manifest_write("pirates", RAIDERS ", 'renames': {'raiders:Loot': 'Loot'}");
    assert_ok(activate("pirates"));
    assert_value(named("cart"), "Loot.gold", 42);
}

CHANGE_TEST(parked_data_is_taken_up_only_once) {
    play_with_raiders(false);
    load_without_raiders(save(), 0);
    assert_ok(activate("raiders"));
    assert_ok(deactivate("raiders"));
    assert_ok(activate("raiders"));
    assert_value(named("cart"), "Loot.gold", 0);
    ck_assert_str_eq(values_in_order("Raider", "Fuel.litres"), "10 10 10");
}

static davit_status refuse(davit_scope feature) {
    return davit_fail(feature, "not today");
}

CHANGE_TEST(an_activation_that_fails_leaves_the_data_parked) {
    play_with_raiders(false);
    uint64_t hash = state_hash(fx.world);
    load_without_raiders(save(), 0);
    feature_add("{'name': 'spoiler', 'requires': ['raiders']}", PLUGIN(.on_activate = refuse));
    const char *before = snapshot_of(fx.world);
    assert_fails(activate("spoiler"), DAVIT_FAILED, "not today");
    assert_unchanged(fx.world, before);
    assert_ok(activate("raiders"));
    ck_assert_uint_eq(state_hash(fx.world), hash);
}

CHANGE_TEST(what_was_parked_on_an_actor_goes_with_it) {
    play_with_raiders(true);
    load_without_raiders(save(), 0);
    assert_ok(davit_actor_destroy(fx.world, named("cart")));
    davit_actor other = name_actor("other", spawn("Cart"));
    assert_that((uint32_t)other.id == (uint32_t)named("cart").id);
    assert_ok(load(save()));
    assert_value(named("other"), "Loot.gold", 0);
    assert_that(!field_in(fx.world, named("chief"), "Loot.from").as.actor.id);
}

CHANGE_TEST(purging_drops_what_would_be_parked) {
    play_with_raiders(true);
    load_without_raiders(save(), DAVIT_LOAD_PURGE);
    assert_contains(load_report(), "raiders purged; 3 Raider actors are dropped");
    assert_ok(load(save()));
    ck_assert_str_eq(load_report(), "yard kept");
    assert_ok(activate("raiders"));
    assert_value(named("cart"), "Loot.gold", 0);
}

CHANGE_TEST(a_component_that_a_mod_only_asked_for_is_parked_too) {
    manifest_write("tanks",
                   "'requires': ['yard'], 'actions': [{'type': 'add_components', 'class': 'Crate', "
                   "'components': {'Fuel': {}}}]");
    list_features("'yard', 'tanks'");
    assert_ok(switch_to("day"));
    value_set(name_actor("crate", spawn("Crate")), "Fuel.litres", 6);
    value_set(name_actor("cart", spawn("Cart")), "Fuel.litres", 7);
    list_features("'yard'");
    assert_ok(load(save()));
    assert_value(named("crate"), "Fuel.litres", NO_VALUE);
    value_set(named("cart"), "Fuel.litres", 8);
    list_features("'yard', 'tanks'");
    assert_ok(load(save()));
    assert_value(named("crate"), "Fuel.litres", 6);
    assert_value(named("cart"), "Fuel.litres", 8);
}

CHANGE_TEST(an_upgrade_migrates_by_name_then_renames_then_conversion) {
    manifest_write("signs", "'version': '1', 'components': {'Sign': {'label': {'type': 'name'}, "
                            "'height': {'type': 'i32'}, "
                            "'tilt': {'type': 'f64'}, 'old': {'type': 'i32'}}}, 'classes': "
                            "{'Post': {'components': {'Sign': {}}}}, "
                            "'actions': [{'type': 'spawn_actors', 'class': 'Post', 'count': 2}]");
    assert_ok(activate("signs"));
    davit_actor post = name_actor("post", first_of("Post"));
    set(post, "Sign.label", davit_value_text(NULL, "Stop"));
    value_set(post, "Sign.height", 3);
    value_set(post, "Sign.tilt", 0.5);
    struct saved saved = save();
    manifest_write(
        "signs", "'version': '2', 'components': {'Board': {'glow': {'type': 'f32', 'default': 4}, "
                 "'tilt': {'type': 'i32', 'default': 9}, 'height': {'type': 'f64'}, 'words': "
                 "{'type': 'text'}}}, "
                 "'classes': {'Pole': {'components': {'Board': {}}}}, "
                 "'renames': {'Sign': 'Board', 'Sign.label': 'Board.words', 'Post': 'Pole'}, "
                 "'actions': [{'type': 'spawn_actors', 'class': 'Pole', 'count': 2}]");
    restart(NULL);
    assert_ok(load(saved));
    ck_assert_str_eq(values_in_order("Pole", "Board.height"), "3 0");
    ck_assert_str_eq(values_in_order("Pole", "Board.tilt"), "9 0");
    ck_assert_str_eq(field_in(fx.world, named("post"), "Board.words").as.text, "Stop");
    assert_value(named("post"), "Board.glow", 4);
    ck_assert_str_eq(
        load_report(),
        "signs migrated; signs:Sign is renamed to Board; Sign.label is renamed to words; "
        "Sign.label is converted from name to text; Sign.height is converted from i32 to f64; "
        "Sign.tilt is converted from f64 to i32; "
        "Sign.tilt: 1 of its values would not convert whole, and start again; "
        "Sign.old is no more, and is dropped; Board.glow is new, and has its default");
}

CHANGE_TEST(a_field_that_kept_its_name_wins_over_one_that_is_renamed_to_it) {
    manifest_write("signs",
                   "'components': {'Sign': {'size': {'type': 'i32'}, 'height': {'type': 'i32'}}}, "
                   "'classes': {'Post': {'components': {'Sign': {'size': 1, 'height': 2}}}}");
    assert_ok(activate("signs"));
    name_actor("post", spawn("Post"));
    struct saved saved = save();
    manifest_write("signs", "'components': {'Sign': {'size': {'type': 'i32'}}}, 'renames': "
                            "{'Sign.height': 'Sign.size'}, "
                            "'classes': {'Post': {'components': {'Sign': {}}}}");
    restart(NULL);
    assert_ok(load(saved));
    assert_value(named("post"), "Sign.size", 1);
}

/* The experience does not list the feature whose folder it is in. */
static void run_from_a_features_folder(void) {
    file_write("mods/kit/feature.json", json_of("{'name': 'kit', 'classes': {'Tent': {}}}"));
    assert_ok(switch_to(file_write("mods/kit/demo.json", "{}")));
}

CHANGE_TEST(the_feature_around_an_experience_is_described_before_it_is_loaded) {
    run_from_a_features_folder();
    davit_feature_info info = {.size = sizeof info};
    assert_ok(davit_feature_describe(fx.world, "kit", &info));
    ck_assert_int_eq(info.state, DAVIT_FEATURE_INSTALLED);
}

CHANGE_TEST(a_hold_on_the_feature_around_an_experience_comes_back) {
    run_from_a_features_folder();
    assert_ok(activate("kit"));
    spawn("Tent");
    round_trip(NULL);
    ck_assert_str_eq(load_report(), "kit kept");
}

CHANGE_TEST(a_parked_request_comes_back_when_its_feature_is_spelled_in_another_case) {
    static const char *const pets =
        "'components': {'Fur': {'length': {'type': 'i32', 'default': 3}}}";
    manifest_write("pets", pets);
    assert_ok(activate("yard"));
    assert_ok(activate("pets"));
    davit_actor cart = name_actor("cart", spawn("Cart"));
    assert_ok(davit_component_request(fx.world, (davit_request_desc){.actor = cart, .type = "Fur"},
                                      NULL));
    assert_ok(deactivate("pets"));
    struct saved saved = save();
    feature_remove("pets");
    manifest_write("Pets", pets);
    restart(NULL);
    assert_ok(load(saved));
    assert_ok(activate("Pets"));
    assert_value(named("cart"), "Fur.length", 3);
}
