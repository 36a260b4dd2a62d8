/* Goes through the calls, members and inline code of ABI 2, and counts what each does. */
#include <davit/stock/tables.h>

typedef struct {
    int32_t begun, ticks, weight, price, stings, players, shaken;
    davit_text label;
    davit_list marks;
} basket;

typedef struct {
    int32_t picked;
    davit_type type;
    davit_accessor baskets;
    davit_actor first;
} picker;

typedef struct {
    float weight;
} ripe;

static basket *first_basket(davit_scope scope) {
    const picker *state = davit_world_state(scope);
    return davit_accessor_get(&state->baskets, state->first);
}

static void begin(const davit_lifecycle *event) {
    for (size_t i = 0; i < event->count; i++) ((basket *)event->component)[i].begun = 1;
}

static void count(const davit_batch *batch) {
    DAVIT_BATCH_EACH(i, batch) ((basket *)batch->columns[0])[i].ticks++;
}

static davit_status describe(davit_scope feature) {
    DAVIT_TRY(davit_setting_define(
        feature, (davit_setting_desc){.kind = DAVIT_KIND_TEXT,
                                      .name = "cry",
                                      .initial = davit_value_text(NULL, "apples")}));
    DAVIT_TRY(davit_event_define(
        feature,
        (davit_event_desc){.name = "picked", DAVIT_FIELDS(DAVIT_MEMBER(DAVIT_KIND_I32, "count"))}));
    DAVIT_TRY(DAVIT_COMPONENT(
        feature, basket, .name = "Basket", .flags = DAVIT_COMPONENT_BATCHED, .begin_play = begin,
        .tick = count, .tick_flags = DAVIT_TICK_MASKED | DAVIT_TICK_PARALLEL,
        DAVIT_FIELDS(DAVIT_I32(basket, begun, 0), DAVIT_I32(basket, ticks, 0),
                     DAVIT_I32(basket, weight, 0), DAVIT_I32(basket, price, 0),
                     DAVIT_I32(basket, stings, 0), DAVIT_I32(basket, players, 0),
                     DAVIT_I32(basket, shaken, 0), DAVIT_TEXT(basket, label, "wicker"),
                     DAVIT_LIST_FIELD(basket, marks, DAVIT_OF(DAVIT_KIND_I32),
                                      .initial_items = DAVIT_VALUES(davit_value_i32(NULL, 7))))));
    return davit_class_define(
        feature, (davit_class_desc){.name = "Hand",
                                    .components = DAVIT_VALUES(davit_value_list("Basket", NULL))});
}

static void weigh(davit_scope scope, const davit_event *event, void *user) {
    (void)user;
    first_basket(scope)->weight += (int32_t)((const ripe *)event->data)->weight;
    ((picker *)davit_world_state(scope))->picked++;
}

static void double_weight(davit_scope scope, const davit_event *event, davit_event_editor *editor,
                          void *user) {
    (void)scope, (void)user;
    (void)davit_event_set(
        editor, davit_value_f64("weight", 2 * davit_values_number(event->payload, "weight", 0)));
}

static void shake(davit_scope scope, const davit_event *event, void *user) {
    (void)user;
    first_basket(scope)->shaken += (int32_t)davit_values_number(event->payload, "force", 0);
}

static davit_status sting(davit_scope joint, void *user) {
    davit_override_desc desc = {
        .op = DAVIT_OVERRIDE_ADD, .class_name = "Hand", .value = davit_value_i32(NULL, 5)};
    (void)user;
    DAVIT_TRY(davit_field_find(joint, "Basket.stings", &desc.field));
    return davit_override_add(joint, desc, NULL);
}

static davit_status join(davit_scope player, uint64_t connection, void *user) {
    (void)user;
    first_basket(player)->players += (int32_t)connection;
    return DAVIT_OK;
}

static davit_status tell_picked(davit_call *call) {
    const picker *state = davit_world_state(call->scope);
    call->result = davit_value_i32(NULL, state->picked);
    return DAVIT_OK;
}

static davit_status hire(davit_scope feature, picker *state) {
    davit_spawn_desc desc = {0};
    davit_actor hands[600];
    DAVIT_TRY(DAVIT_EXPECT(feature, basket, "Basket", &state->type, DAVIT_I32(basket, ticks, 0)));
    DAVIT_TRY(davit_accessor_find(feature, state->type, &state->baskets));
    DAVIT_TRY(davit_class_find(feature, "Hand", &desc.of));
    DAVIT_TRY(davit_actor_spawn_many(feature, desc, NULL, hands, 600));
    state->first = hands[0];
    return davit_actor_destroy_many(feature, hands + 1, 1);
}

static davit_status activate(davit_scope feature) {
    static const davit_function picked = {"picked", NULL, "how many have been", tell_picked};
    davit_event_type ripening;
    DAVIT_TRY(hire(feature, davit_world_state(feature)));
    DAVIT_TRY(DAVIT_EXPECT_EVENT(feature, ripe, "ripe", &ripening, DAVIT_F32(ripe, weight, 0)));
    DAVIT_TRY(davit_event_subscribe_struct(feature, DAVIT_NO_ACTOR, ripening, weigh, NULL, NULL));
    DAVIT_TRY(davit_event_filter(feature,
                                 (davit_filter_desc){.event = "ripe", .run = double_weight}, NULL));
    DAVIT_TRY(davit_event_subscribe(feature, DAVIT_NO_ACTOR, "shake", shake, NULL, NULL));
    DAVIT_TRY(davit_feature_with(feature, DAVIT_NAMES("wasps"), sting, NULL));
    DAVIT_TRY(davit_connection_on_join(feature, join, NULL, NULL));
    return davit_command_add(feature, &picked, NULL, NULL);
}

static davit_status set_price(davit_scope feature, const char *saved_version) {
    basket *first = first_basket(feature);
    const davit_value *marks = davit_list_get(feature, first->marks, NULL);
    first->price =
        (int32_t)davit_cell_number(feature, "prices", "apple", "coins", 0) * marks->as.i32;
    return davit_text_equal(saved_version, "1.0.0") &&
                   davit_text_equal(davit_text_get(feature, first->label), "wicker")
               ? DAVIT_OK
               : davit_fail(feature, "the version or the label is lost");
}

static size_t save(const void *state, void *buffer, size_t capacity) {
    if (capacity) *(unsigned char *)buffer = (unsigned char)((const picker *)state)->picked;
    return 1;
}

static davit_status restore(void *state, uint32_t version, const void *buffer, size_t size) {
    if (version != 2 || size != 1)
        return davit_fail(davit_state_scope(buffer, size), "another state");
    ((picker *)state)->picked = *(const unsigned char *)buffer;
    return DAVIT_OK;
}

DAVIT_PLUGIN(.world_state = {sizeof(picker), 2, save, restore}, .on_register = describe,
             .on_activate = activate, .on_restore = set_price)
