/* Reflection with bad arguments, from callbacks, and without memory. */
#include "records.h"

#define REFLECT(scope, TOPIC, ...)                                                                 \
    davit_reflect(scope, (davit_reflect_desc){.topic = DAVIT_REFLECT_##TOPIC, __VA_ARGS__})
#define COUNT(scope, TOPIC, ...)                                                                   \
    REFLECT(scope, TOPIC, .visit = count_record, .user = &visits, __VA_ARGS__)

static int visits;

YARD_TEST(a_question_that_makes_no_sense_is_refused_with_its_cause) {
    davit_actor crate = spawn("Crate", "crate"), gone = spawn("Cart", "gone");
    davit_field litres = field_named("Fuel.litres");
    davit_scope closed = scope_in(fx.world);
    destroy(gone);
    assert_ok(davit_scope_close(closed));

    assert_fails(REFLECT(fx.world, TYPES), DAVIT_INVALID, "visit");
    assert_fails(COUNT(fx.world, SETTINGS + 1), DAVIT_INVALID, "no topic 10");
    assert_fails(COUNT(fx.world, LEDGER, .name = "a"), DAVIT_INVALID, "takes no `name`");
    assert_fails(COUNT(fx.world, TYPES, .actor = crate), DAVIT_INVALID, "takes no `actor`");
    assert_fails(COUNT(fx.world, CLASSES, .actor = crate, .name = "a"), DAVIT_INVALID, "beside");
    assert_fails(COUNT(fx.world, TYPES, .name = "Fule"), DAVIT_UNKNOWN_NAME, "mean 'Fuel'");
    assert_fails(COUNT(fx.world, ACTOR), DAVIT_INVALID, "no actor");
    assert_status(COUNT(fx.world, CHILDREN, .actor = gone), DAVIT_STALE);
    assert_status(COUNT(fx.world, FIELD, .actor = crate), DAVIT_INVALID);
    assert_status(COUNT(fx.world, FIELD, .actor = crate, .field = litres), DAVIT_ABSENT);
    assert_status(COUNT(fx.game, LEDGER), DAVIT_WRONG_STAGE);
    assert_status(COUNT(fx.game, CLASSES, .actor = crate), DAVIT_WRONG_STAGE);
    assert_status(COUNT(closed, TYPES), DAVIT_STALE);
    ck_assert_int_eq(visits, 0);
}

static davit_status give_up(const davit_value *record, void *user) {
    count_record(record, user);
    return davit_fail(fx.world, "enough");
}

YARD_TEST(a_visitor_ends_the_listing_with_its_own_status) {
    assert_fails(REFLECT(fx.world, TYPES, .visit = give_up, .user = &visits), DAVIT_FAILED,
                 "enough");
    ck_assert_int_eq(visits, 1);
}

static davit_status destroy_the_family(const davit_value *child, void *owner) {
    davit_actor_destroy(fx.world, *(davit_actor *)owner);
    spawn("Truck", text_of("new%d", visits++));
    record("%s", davit_values_text(child, "class", ""));
    assert_status(davit_host_tick(fx.host, 0), DAVIT_WRONG_STAGE);
    return DAVIT_OK;
}

YARD_TEST(a_visitor_may_change_what_is_being_listed) {
    davit_actor cart = spawn("Cart", "cart");
    SPAWN(fx.world, "Crate", "a", .owner = cart);
    SPAWN(fx.world, "Cart", "b", .owner = cart);

    assert_ok(
        REFLECT(fx.world, CHILDREN, .actor = cart, .visit = destroy_the_family, .user = &cart));

    ck_assert_str_eq(record_text(), "Crate Cart");
    ck_assert_str_eq(FOUND(0), "new0 new1");
}

static davit_status ask_again(const davit_value *record, void *user) {
    (void)record;
    return REFLECT(fx.world, CLASSES, .visit = ask_again, .user = user);
}

YARD_TEST(a_visitor_that_asks_for_ever_is_stopped) {
    assert_fails(ask_again(NULL, NULL), DAVIT_RECURSION, "reflection");
}

/* Gives the first failure. */
static davit_status ask_everything(davit_scope scope, davit_actor actor) {
    for (davit_topic topic = 0; topic <= DAVIT_REFLECT_LEDGER; topic++) {
        davit_reflect_desc desc = {.topic = topic, .visit = count_record, .user = &visits};
        if (topic >= DAVIT_REFLECT_ACTOR && topic <= DAVIT_REFLECT_FIELD) desc.actor = actor;
        if (topic == DAVIT_REFLECT_FIELD) desc.field = field_named("Fuel.litres");
        if (desc.field.id && !davit_component_get(scope, actor, type_named("Fuel"))) continue;
        int before = visits;
        davit_status status = davit_reflect(scope, desc);
        assert_that(!status || visits == before);
        DAVIT_TRY(status);
    }
    return DAVIT_OK;
}

static void look_around(const davit_lifecycle *event) {
    assert_ok(ask_everything(event->scope, event->actor));
    record("%s", RECORDS(event->scope, "class|ready", ACTOR, .actor = event->actor));
}

YARD_TEST(it_answers_from_an_actors_first_callback_to_its_last) {
    assert_ok(davit_class_define(fx.game, (davit_class_desc){.name = "Spy",
                                                             .extends = "Cart",
                                                             .construct = look_around,
                                                             .end_play = look_around,
                                                             .destroyed = look_around}));

    destroy(spawn("Spy", "spy"));

    ck_assert_str_eq(record_text(),
                     "{class=Spy ready=no} {class=Spy ready=yes} {class=Spy ready=yes}");
}

TEST(without_memory_nothing_is_visited_and_nothing_is_lost) {
    file_write("mods/a/feature.json",
               json_of("{'name': 'a', 'authors': 'Ann', 'meta': {'x': [1]},"
                       " 'events': {'hit': {'fields': {'by': 'actor'}}}, 'actions': {'type':"
                       " 'override', 'class': 'Cart', 'field': 'Fuel.litres', 'add': 1}}"));
    file_write("mods/b/feature.json", json_of("{'name': 'b', 'authors': 'Bo'}"));
    file_write("mods/broken/feature.json", "{");
    fixture_open(&fx, DAVIT_DESC(davit_host_desc, .feature_paths = DAVIT_NAMES(temp_path("mods"))));
    yard_define();
    assert_ok(feature_start(fx.world, "a"));
    davit_actor cart = spawn("Cart", "cart");
    SPAWN(fx.world, "Crate", "crate", .owner = cart);
    assert_ok(ask_everything(fx.world, cart));
    int whole = visits;
    size_t bytes = fx.bytes, nth = 0;

    for (davit_status status = DAVIT_NO_MEMORY; status;) {
        visits = 0;
        memory_refuse(&fx, ++nth, false);
        status = ask_everything(fx.world, cart);
        memory_allow(&fx);
        assert_that(!status || status == DAVIT_NO_MEMORY);
        ck_assert_uint_eq(fx.bytes, bytes);
    }

    assert_that(nth > 20);
    ck_assert_int_eq(visits, whole);
}

static double rust;

static davit_status define_rust(davit_scope feature) {
    return davit_component_define(
        feature, (davit_component_desc){.struct_size = sizeof(struct amount),
                                        .name = "Rust",
                                        AMOUNT_FIELD(rust ? "after" : "before", rust)});
}

static davit_status look_when_attached(davit_scope attachment, davit_actor actor, void *user) {
    const char *keys = "components|Rust|before|after";
    (void)user;
    record("%s%s", RECORDS(attachment, keys, ACTOR, .actor = actor),
           RECORDS(fx.world, keys, ACTOR, .actor = actor));
    return DAVIT_OK;
}

static davit_status add_rust(davit_scope feature) {
    REQUEST(feature, .class_name = "Crate", .type = "Rust");
    HANDLER(feature, "", .class_name = "Crate", .needs = DAVIT_NAMES("Rust"),
            .attach = look_when_attached);
    return DAVIT_OK;
}

YARD_TEST(in_a_reload_each_side_sees_its_own_version_of_a_component) {
    spawn("Crate", "crate");
    feature_add("{'name': 'rust'}", PLUGIN(.on_register = define_rust, .on_activate = add_rust));
    assert_ok(feature_start(fx.world, "rust"));
    rust = 1;
    record_clear();

    assert_ok(davit_feature_reload(fx.world, "rust"));
    assert_ok(davit_host_settle(fx.host, 0));

    assert_contains(record_text(), "{components={Rust={after=1}}}{components={Rust={before=0}}}");
}
