/* What each topic of davit_reflect() tells. */
#include "records.h"

static void open_with_plugins(void) {
    fixture_open(&fx, DAVIT_DESC(davit_host_desc, .feature_paths = DAVIT_NAMES(temp_path("mods"))));
}

TEST(an_installed_feature_comes_with_its_metadata) {
    file_write("mods/w/feature.json",
               json_of("{'name': 'weather', 'version': '2.0.0', 'description': 'Rain',"
                       " 'authors': ['Ann', 'Bo'], 'license': 'MIT', 'homepage': 'https://a.org',"
                       " 'requires': [{'name': 'sky', 'version': '^1', 'optional': true}],"
                       " 'meta': {'tags': ['wet', null, 2], 'Nsfw': false, 'far': 1e999}}"));
    open_with_plugins();

    ck_assert_str_eq(RECORDS(fx.game, NULL, FEATURES),
                     text_of("{name=weather state=installed version=2.0.0 description=Rain "
                             "authors={Ann Bo} license=MIT homepage=https://a.org "
                             "meta={tags={wet 2} Nsfw=no far=1e999} folder=%s "
                             "requires={{name=sky version=^1 optional=yes}} uses={} conflicts={} "
                             "provides={} holders={}}",
                             temp_path("mods/w")));
}

TEST(features_are_listed_once_by_name_whatever_their_state) {
    file_write("mods/b/feature.json", json_of("{'name': 'b', 'authors': 'Ann'}"));
    file_write("mods/b2/feature.json", json_of("{'name': 'B'}"));
    file_write("mods/broken/feature.json", json_of("{'name': 'broken', 'license': 5}"));
    file_write("mods/c/feature.json", json_of("{'name': 'c', 'requires': 'b'}"));
    open_with_plugins();
    feature_add("{'name': 'a'}", NULL);
    assert_ok(feature_start(fx.world, "c"));

    ck_assert_str_eq(RECORDS(fx.world, "name|state", FEATURES),
                     "{name=a state=installed}{name=b state=active}"
                     "{name=broken state=failed}{name=c state=active}");
    assert_contains(RECORDS(fx.world, "error", FEATURES, .name = "broken"), "license: expected");
    ck_assert_str_eq(RECORDS(world_named("other"), "state", FEATURES, .name = "C"),
                     "{state=loaded}");
    ck_assert_str_eq(RECORDS(fx.world, "authors|holders", ACTIVE_FEATURES),
                     "{authors={Ann} holders={c}}{authors={} holders={host}}");
    assert_fails(
        davit_reflect(fx.game, (davit_reflect_desc){.name = "brokn", .visit = count_record}),
        DAVIT_UNKNOWN_NAME, "did you mean 'broken'");
}

YARD_TEST(classes_come_by_name_with_their_parents_and_own_components) {
    feature_named("big", "'classes': {'Lorry': {'extends': 'Truck', 'replicated': true,"
                         " 'components': {'Fuel': {'litres': 80}}}}");

    ck_assert_str_eq(RECORDS(fx.world, "name|extends", CLASSES),
                     "{name=Actor}{name=Cart extends=Actor}{name=Crate extends=Actor}"
                     "{name=Lorry extends=Truck}{name=Truck extends=Cart}");
    ck_assert_str_eq(RECORDS(fx.world, NULL, CLASSES, .name = "lorry"),
                     text_of("{name=Lorry qualified=big:Lorry feature=big id=%d extends=Truck "
                             "replicated=yes components={Fuel={litres=80}}}",
                             (int)class_named("Lorry").id));
    ck_assert_str_eq(RECORDS(fx.world, "name", CLASSES, .actor = spawn("Truck", "t")),
                     "{name=Truck}");
    ck_assert_str_eq(RECORDS(fx.world, NULL, CLASSES, .actor = davit_world_anchor(fx.world)), "");
}

YARD_TEST(a_type_has_its_fields_with_kinds_defaults_and_flags) {
    feature_named("signs", "'components': {'Sign': {'at': {'type': 'vec2', 'default': [1, 2],"
                           " 'replicated': true}, 'hue': {'type': 'name', 'default': 'red',"
                           " 'transient': true}}}");

    ck_assert_str_eq(RECORDS(fx.world,
                             "feature|size|fields|name|kind|default|transient|replicated|offset",
                             TYPES, .name = "Sign"),
                     "{name=Sign feature=signs size=16 fields={"
                     "{name=at kind=vec2 default=1,2 transient=no replicated=yes offset=0} "
                     "{name=hue kind=name default=red transient=yes replicated=no offset=8}}}");
}

YARD_TEST(a_list_field_tells_the_shape_of_its_items) {
    feature_named("signs", "'components': {'Sign': {'rows': {'type': 'list', 'default': [['a']],"
                           " 'of': {'type': 'list', 'of': 'text'}}, 'stock': {'type': 'list',"
                           " 'of': {'count': {'type': 'i64', 'default': -3}}}}}");

    ck_assert_str_eq(RECORDS(fx.world, "fields|name|kind|of|default", TYPES, .name = "Sign"),
                     "{name=Sign fields={"
                     "{name=rows kind=list of={kind=list of={kind=text}} default={{a}}} "
                     "{name=stock kind=list of={kind=record fields={"
                     "{name=count kind=i64 default=-3}}} default={}}}}");
}

YARD_TEST(a_world_has_the_types_of_its_own_features_under_names_that_find_them) {
    davit_scope other = world_named("other");
    feature_named("tanks", "'components': {'Fuel': {}}");

    const char *both = "{name=host:Fuel}{name=tanks:Fuel}{name=Lamp}{name=Plating}";
    ck_assert_str_eq(RECORDS(fx.world, "name", TYPES), both);
    ck_assert_str_eq(RECORDS(fx.game, "name", TYPES), both);
    ck_assert_str_eq(RECORDS(other, "name", TYPES), "{name=Fuel}{name=Lamp}{name=Plating}");
}

static davit_status take_first_field(const davit_value *type, void *field) {
    const davit_value *first = davit_values_list(type, "fields")->as.items;
    *(davit_field *)field = (davit_field){davit_values_find(first, "id")->as.u64};
    return DAVIT_OK;
}

YARD_TEST(an_editor_reaches_a_feature_that_it_does_not_require_and_does_not_keep_it) {
    feature_named("signs",
                  "'components': {'Sign': {'size': {'type': 'f64'}}}, 'actions': {"
                  "'type': 'add_components', 'class': 'Cart', 'components': {'Sign': {}}}");
    davit_scope editor = feature_named("editor", "");
    davit_actor cart = spawn("Cart", "cart");
    davit_field field;

    assert_ok(davit_reflect(editor, (davit_reflect_desc){.topic = DAVIT_REFLECT_TYPES,
                                                         .name = "Sign",
                                                         .visit = take_first_field,
                                                         .user = &field}));
    assert_ok(davit_field_set(editor, cart, field, davit_value_f64(NULL, 3)));

    assert_that(number_of(cart, "Sign.size") == 3);
    assert_ok(feature_stop(fx.world, "signs"));
    assert_status(davit_field_set(editor, cart, field, davit_value_f64(NULL, 4)), DAVIT_STALE);
}

YARD_TEST(an_actor_has_its_components_and_each_fact_and_tag_once) {
    davit_actor cart = spawn("Cart", "cart");
    REQUEST(fx.world, .actor = cart, .type = "Plating");
    state(fx.world, cart, "parked");
    state(fx.world, cart, "crewed");
    state(scope_in(fx.world), cart, "parked");
    assert_ok(davit_tag_add(fx.world, cart, "red", NULL));

    ck_assert_str_eq(RECORDS(fx.world, NULL, ACTOR, .actor = cart),
                     "{actor=cart class=Cart ready=yes "
                     "components={Fuel={litres=10} Plating={thickness=2}} "
                     "facts={crewed parked} tags={red}}");
}

YARD_TEST(a_tag_shows_only_once_construction_has_ended) {
    davit_actor crate = SPAWN(fx.world, "Crate", "crate", .flags = DAVIT_SPAWN_DEFERRED);
    assert_ok(davit_tag_add(fx.world, crate, "red", NULL));

    ck_assert_str_eq(RECORDS(fx.world, "ready|tags", ACTOR, .actor = crate), "{ready=no tags={}}");
}

YARD_TEST(children_are_the_living_actors_that_it_owns_oldest_first) {
    davit_actor cart = spawn("Cart", "cart");
    davit_actor first = SPAWN(fx.world, "Crate", "first", .owner = cart);
    davit_actor gone = SPAWN(fx.world, "Crate", "gone", .owner = cart);
    SPAWN(fx.world, "Truck", "last", .owner = cart);
    SPAWN(fx.world, "Crate", "grandchild", .owner = first);
    assert_ok(davit_world_lock(fx.world));
    destroy(gone);

    ck_assert_str_eq(RECORDS(fx.world, NULL, CHILDREN, .actor = cart),
                     "{actor=first class=Crate}{actor=last class=Truck}");
    assert_ok(davit_world_unlock(fx.world));
}

static void override(davit_scope scope, davit_actor actor, const char *path, davit_override_op op,
                     davit_value value, int priority) {
    assert_ok(davit_override_add(scope,
                                 (davit_override_desc){.op = op,
                                                       .actor = actor,
                                                       .field = field_named(path),
                                                       .value = value,
                                                       .priority = priority},
                                 NULL));
}

YARD_TEST_EACH(a_field_has_its_overrides_as_they_apply_whichever_came_first, 2) {
    davit_scope scopes[] = {feature_named("a", ""), feature_named("b", "")};
    davit_actor cart = spawn("Cart", "cart");
    static const struct {
        int scope;
        davit_override_op op;
        int value, priority;
    } steps[] = {{0, DAVIT_OVERRIDE_MULTIPLY, 2, 0},
                 {1, DAVIT_OVERRIDE_ADD, 1, 0},
                 {0, DAVIT_OVERRIDE_SET, 7, 0},
                 {0, DAVIT_OVERRIDE_ADD, 4, 0},
                 {1, DAVIT_OVERRIDE_SET, 20, 1}};
    for (int i = 0; i < LENGTH(steps); i++) {
        int at = _i ? i : LENGTH(steps) - 1 - i;
        override(scopes[steps[at].scope], cart, "Fuel.litres", steps[at].op,
                 davit_value_i32(NULL, steps[at].value), steps[at].priority);
    }

    ck_assert_str_eq(
        RECORDS(fx.world, NULL, FIELD, .actor = cart, .field = field_named("Fuel.litres")),
        "{value=50 base=10 source=host overrides={{op=set value=20 feature=b priority=1 "
        "applied=yes} "
        "{op=set value=7 feature=a priority=0 applied=no} "
        "{op=add value=4 feature=a priority=0 applied=yes} "
        "{op=add value=1 feature=b priority=0 applied=yes} "
        "{op=multiply value=2 feature=a priority=0 applied=yes}}}");
}

YARD_TEST(a_long_pile_of_overrides_is_listed_whole_over_its_base) {
    davit_actor cart = spawn("Cart", "cart");
    const char *wanted = "";
    for (int i = 0; i < 100; i++) {
        override(fx.world, cart, "Fuel.litres", DAVIT_OVERRIDE_ADD, davit_value_i32(NULL, 1), 0);
        wanted = text_of("%s%s{value=1}", wanted, i ? " " : "");
    }
    number_set(cart, "Fuel.litres", 5);

    ck_assert_str_eq(RECORDS(fx.world, "value|base|overrides", FIELD, .actor = cart,
                             .field = field_named("Fuel.litres")),
                     text_of("{value=105 base=5 overrides={%s}}", wanted));
}

YARD_TEST(operands_keep_all_their_bits_and_parts) {
    feature_named("wide",
                  "'components': {'Wide': {'n': {'type': 'u64'}, 'at': {'type': 'vec2',"
                  " 'default': [1, 2]}}}, 'classes': {'Box': {'components': {'Wide': {}}}}");
    davit_actor box = spawn("Box", "box");
    override(fx.world, box, "Wide.n", DAVIT_OVERRIDE_ADD, davit_value_u64(NULL, UINT64_MAX - 2), 0);
    override(fx.world, box, "Wide.at", DAVIT_OVERRIDE_MULTIPLY, davit_value_f64(NULL, 3), 0);

    const char *keys = "value|overrides";
    ck_assert_str_eq(RECORDS(fx.world, keys, FIELD, .actor = box, .field = field_named("Wide.n")),
                     "{value=18446744073709551613 overrides={{value=18446744073709551613}}}");
    ck_assert_str_eq(RECORDS(fx.world, keys, FIELD, .actor = box, .field = field_named("Wide.at")),
                     "{value=3,6 overrides={{value=3,3}}}");
}

YARD_TEST(the_ledger_says_who_holds_what_and_looking_adds_nothing_to_it) {
    davit_scope lamps = feature_named("lamps", ""), night;
    assert_ok(davit_scope_open(lamps, "night", &night));
    state(night, spawn("Cart", "cart"), "dark");
    undo_named(fx.world, "window");

    ck_assert_str_eq(RECORDS(night, NULL, LEDGER),
                     "{depth=0 kind=hold label=lamps holder=host count=1}"
                     "{depth=0 kind=feature label=lamps holder=lamps count=1}"
                     "{depth=1 kind=scope label=night holder=lamps count=1}"
                     "{depth=2 kind=fact label=dark holder=lamps count=1 actor=cart}"
                     "{depth=0 kind=undo label=window holder=host count=1}");
    ck_assert_uint_eq(ledger_count(fx.world), 5);
}
