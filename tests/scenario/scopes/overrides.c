/* Overrides of fields and of settings, and votes. */
#include "yard.h"

#include <math.h>

#define SET DAVIT_OVERRIDE_SET
#define ADD DAVIT_OVERRIDE_ADD
#define MULTIPLY DAVIT_OVERRIDE_MULTIPLY

static davit_actor cart;

static davit_status try_override(const char *path, davit_override_op op, davit_value value) {
    davit_override_desc desc = {
        .op = op, .actor = cart, .field = field_named(path), .value = value};
    return davit_override_add(fx.world, desc, NULL);
}

static davit_entry override_fuel(davit_scope scope, davit_override_op op, double number,
                                 int priority) {
    davit_entry entry;
    davit_override_desc desc = {.op = op,
                                .actor = cart,
                                .field = field_named("Fuel.litres"),
                                .value = davit_value_f64(NULL, number),
                                .priority = priority};
    assert_ok(davit_override_add(scope, desc, &entry));
    return entry;
}

static double fuel(void) {
    return number_of(cart, "Fuel.litres");
}

/* The `nth` ordering of 0 to count - 1. */
static void permute(int *order, int count, int nth) {
    for (int i = 0; i < count; i++) {
        int place = nth % (i + 1);
        nth /= i + 1;
        order[i] = i;
        order[i] = order[place];
        order[place] = i;
    }
}

YARD_TEST(the_value_is_the_same_in_whatever_order_overrides_come_and_go) {
    static const struct {
        davit_override_op op;
        double number;
        int priority;
    } all[] = {{SET, 100, 1}, {SET, 50, 0}, {ADD, 4, 0}, {ADD, 1, 0}, {MULTIPLY, 3, 0}};
    enum { COUNT = LENGTH(all), ORDERS = 120 };
    cart = spawn("Cart", "cart");

    for (int nth = 0; nth < ORDERS; nth++) {
        int order[COUNT];
        davit_entry held[COUNT] = {0};
        permute(order, COUNT, nth);
        for (int step = 0; step < 2 * COUNT; step++) {
            int i = order[step % COUNT];
            if (held[i].id) assert_ok(davit_entry_release(fx.world, held[i]));
            held[i] = held[i].id
                          ? (davit_entry){0}
                          : override_fuel(fx.world, all[i].op, all[i].number, all[i].priority);
            double base = held[0].id ? 100 : held[1].id ? 50 : 10;
            assert_that(fuel() ==
                        (base + 4 * !!held[2].id + 1 * !!held[3].id) * (held[4].id ? 3 : 1));
        }
    }
}

YARD_TEST(rounding_does_not_depend_on_the_order_of_adds) {
    static const double adds[] = {1e16, 1, -1e16, 0.1};
    double first = NAN;

    for (int nth = 0; nth < 24; nth++) {
        int order[LENGTH(adds)];
        permute(order, LENGTH(adds), nth);
        cart = spawn("Cart", NULL);
        for (int i = 0; i < LENGTH(adds); i++) override_fuel(fx.world, ADD, adds[order[i]], 0);
        if (nth == 0) first = fuel();
        assert_that(fuel() == first);
    }
}

YARD_TEST_EACH(of_two_sets_the_feature_whose_name_sorts_first_wins, 2) {
    cart = spawn("Cart", "cart");
    davit_scope scopes[] = {feature_named("Zinc", ""), feature_named("armour", "")};

    override_fuel(scopes[_i], SET, _i, 0);
    override_fuel(scopes[!_i], SET, !_i, 0);

    ck_assert_double_eq(fuel(), 1);
}

static davit_status attach_set(davit_scope attachment, UNUSED davit_actor actor, void *user) {
    double number = *(const char *)user - '0';
    override_fuel(attachment, SET, number, -(int)number);
    return DAVIT_OK;
}

YARD_TEST(a_set_on_the_actor_beats_the_derived_class_which_beats_priority) {
    cart = spawn("Truck", "cart");

    HANDLER(fx.world, "2", .class_name = "Truck", .attach = attach_set);
    HANDLER(fx.world, "1", .class_name = "Cart", .attach = attach_set);
    ck_assert_double_eq(fuel(), 2);
    override_fuel(fx.world, SET, 3, -100);
    ck_assert_double_eq(fuel(), 3);
}

YARD_TEST(setting_a_field_changes_the_base_and_a_raw_write_is_lost) {
    cart = spawn("Cart", "cart");
    davit_entry doubled = override_fuel(fx.world, MULTIPLY, 2, 0);
    struct amount *raw = davit_component_get(fx.world, cart, type_named("Fuel"));

    number_set(cart, "Fuel.litres", 7);
    ck_assert_double_eq(raw->value, 14);
    raw->value = 1000;
    assert_ok(davit_entry_release(fx.world, doubled));

    ck_assert_double_eq(fuel(), 7);
}

YARD_TEST(an_override_stays_over_a_component_that_is_made_afresh_and_ends_with_it) {
    cart = spawn("Cart", "cart");
    davit_scope requests = scope_in(fx.world);
    REQUEST(requests, .class_name = "Cart", .type = "Plating");
    assert_ok(try_override("Plating.thickness", ADD, davit_value_f64(NULL, 1)));

    REQUEST(requests, .actor = cart, .type = "Plating", .values = NUMBER("thickness", 5));
    ck_assert_double_eq(number_of(cart, "Plating.thickness"), 6);
    assert_ok(davit_scope_close(requests));

    ck_assert_uint_eq(ledger_count(fx.world), 0);
    assert_fails(try_override("Plating.thickness", ADD, davit_value_f64(NULL, 1)), DAVIT_ABSENT,
                 "Plating");
}

struct mixed {
    bool flag;
    int32_t whole;
    uint64_t large;
    float real;
    davit_vec2 flat;
    davit_vec3 solid;
    davit_name label;
};

static void record_change(const davit_lifecycle *event) {
    record("%g", davit_field_get(event->scope, event->actor, event->field, &(davit_value){0})
                     ? -1
                     : (double)((const struct mixed *)event->component)->whole);
    assert_that(event->field.id != field_named("Fuel.litres").id);
}

static const struct mixed *mixed_arrange(void) {
    assert_ok(DAVIT_COMPONENT(
        fx.game, struct mixed, .name = "Mixed", .changed = record_change,
        DAVIT_FIELDS(DAVIT_BOOL(struct mixed, flag, true), DAVIT_I32(struct mixed, whole, 5),
                     DAVIT_U64(struct mixed, large, 5), DAVIT_F32(struct mixed, real, 0.5),
                     DAVIT_VEC2(struct mixed, flat, 1, 2), DAVIT_VEC3(struct mixed, solid, 1, 2, 3),
                     DAVIT_NAME(struct mixed, label, "old"))));
    cart = spawn("Cart", "cart");
    REQUEST(fx.world, .actor = cart, .type = "Mixed");
    return davit_component_get(fx.world, cart, type_named("Mixed"));
}

YARD_TEST(every_kind_of_field_can_be_overridden) {
    const struct mixed *mixed = mixed_arrange();

    assert_ok(try_override("Mixed.flag", SET, davit_value_bool(NULL, false)));
    assert_ok(try_override("Mixed.label", SET, davit_value_text(NULL, "new")));
    assert_ok(try_override("Mixed.real", ADD, davit_value_i32(NULL, 1)));
    assert_ok(try_override("Mixed.flat", MULTIPLY, davit_value_f64(NULL, 2)));
    assert_ok(try_override("Mixed.solid", ADD, davit_value_vec3(NULL, (davit_vec3){1, 1, 1})));
    assert_ok(try_override("Mixed.solid", MULTIPLY, davit_value_vec3(NULL, (davit_vec3){1, 2, 3})));

    assert_that(!mixed->flag && davit_name_equal(mixed->label, word("new")) && mixed->real == 1.5F);
    assert_that(mixed->flat.x == 2 && mixed->flat.y == 4);
    assert_that(mixed->solid.x == 2 && mixed->solid.y == 6 && mixed->solid.z == 12);
}

YARD_TEST(an_integer_result_is_rounded_and_clamped) {
    const struct mixed *mixed = mixed_arrange();

    assert_ok(try_override("Mixed.whole", MULTIPLY, davit_value_f64(NULL, 1.35)));
    ck_assert_int_eq(mixed->whole, 7);
    assert_ok(try_override("Mixed.whole", ADD, davit_value_f64(NULL, 1e30)));
    ck_assert_int_eq(mixed->whole, INT32_MAX);
    assert_ok(try_override("Mixed.large", ADD, davit_value_f64(NULL, -9)));
    ck_assert_uint_eq(mixed->large, 0);
    assert_ok(try_override("Mixed.large", MULTIPLY, davit_value_f64(NULL, -1e30)));
    ck_assert_uint_eq(mixed->large, UINT64_MAX);
}

YARD_TEST(an_override_that_makes_no_sense_is_refused) {
    mixed_arrange();
    davit_value one = davit_value_f64(NULL, 1);

    assert_fails(try_override("Mixed.flag", ADD, one), DAVIT_WRONG_TYPE, "Mixed.flag");
    assert_status(try_override("Mixed.flat", ADD, one), DAVIT_WRONG_TYPE);
    assert_status(try_override("Mixed.whole", SET, davit_value_f64(NULL, 0.5)), DAVIT_WRONG_TYPE);
    assert_status(try_override("Mixed.real", ADD, davit_value_f64(NULL, NAN)), DAVIT_OUT_OF_RANGE);
    assert_status(try_override("Mixed.real", (davit_override_op)9, one), DAVIT_INVALID);
    assert_status(davit_override_add(fx.world, (davit_override_desc){.value = one}, NULL),
                  DAVIT_INVALID);
    davit_override_desc text = {.setting = "wind", .value = davit_value_text(NULL, "strong")};
    assert_fails(davit_override_add(fx.world, text, NULL), DAVIT_WRONG_TYPE, "wind");
}

YARD_TEST(a_type_hears_of_each_change_of_a_value_and_of_nothing_else) {
    mixed_arrange();

    number_set(cart, "Mixed.whole", 6);
    number_set(cart, "Mixed.whole", 6);
    assert_ok(try_override("Mixed.whole", ADD, davit_value_f64(NULL, 0)));
    assert_ok(try_override("Mixed.whole", SET, davit_value_f64(NULL, 9)));
    number_set(cart, "Mixed.whole", 1);
    destroy(cart);

    assert_recorded("6 9");
}

static void record_wind(davit_scope scope, UNUSED void *user) {
    record("%g", davit_setting_get(scope, "wind", 1));
}

YARD_TEST(a_setting_is_overridden_like_a_field_and_its_watchers_hear) {
    davit_scope storm = scope_in(fx.world);
    assert_ok(davit_setting_watch(fx.world, "WIND", record_wind, NULL, NULL));
    davit_override_desc desc = {
        .setting = "wind", .op = MULTIPLY, .value = davit_value_f64(NULL, 3)};

    assert_ok(davit_override_add(storm, desc, NULL));
    assert_ok(davit_setting_set(fx.world, "wind", 2));
    assert_ok(davit_setting_set(fx.world, "wind", 2));
    ck_assert_double_eq(davit_setting_get(world_named("calm"), "wind", -1), -1);
    assert_ok(davit_scope_close(storm));

    assert_recorded("3 6 2");
}

YARD_TEST(a_vote_holds_while_any_scope_casts_it_and_one_scope_counts_once) {
    davit_scope first = scope_in(fx.world);
    davit_scope second = scope_in(fx.world);
    davit_entry once, twice;
    assert_ok(davit_vote_cast(first, "pause", &once));
    assert_ok(davit_vote_cast(first, "pause", &twice));
    assert_ok(davit_vote_cast(second, "pause", NULL));
    assert_that(once.id == twice.id && davit_setting_get(fx.world, "pause", 0) == 2);

    assert_ok(davit_scope_close(first));
    ck_assert_double_eq(davit_setting_get(fx.world, "pause", 0), 1);
    assert_ok(davit_scope_close(second));
    ck_assert_double_eq(davit_setting_get(fx.world, "pause", 0), 0);
}

YARD_TEST(the_override_action_reaches_present_and_future_actors_and_leaves_no_trace) {
    cart = spawn("Cart", "cart");

    feature_named("tanks",
                  "'actions': ["
                  "{'type': 'override', 'class': 'Cart', 'field': 'Fuel.litres', 'add': 5},"
                  "{'type': 'override', 'setting': 'wind', 'set': 4}]");

    assert_that(fuel() == 15 && number_of(spawn("Truck", "late"), "Fuel.litres") == 15);
    ck_assert_double_eq(davit_setting_get(fx.world, "wind", 0), 4);
    assert_ok(feature_stop(fx.world, "tanks"));
    assert_that(fuel() == 10 && davit_setting_get(fx.world, "wind", 0) == 0);
}
