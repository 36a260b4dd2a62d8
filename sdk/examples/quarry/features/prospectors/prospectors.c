/* Prospectors walk where they are steered, and each player who joins gets one. */
#include <math.h>
#include <physics.h>

typedef struct {
    davit_vec2 heading;
} legs;

static void walk(const davit_batch *batch) {
    const legs *walkers = batch->columns[0];
    physics_body *bodies = batch->columns[1];
    float speed = (float)davit_setting_get(batch->scope, "walk_speed", 0);
    for (uint32_t i = 0; i < batch->count; i++)
        bodies[i].velocity =
            (davit_vec2){walkers[i].heading.x * speed, walkers[i].heading.y * speed};
}

static void steer(davit_scope scope, const davit_event *event, void *user) {
    (void)user;
    davit_vec2 to = davit_values_vec2(event->payload, "to");
    float length = fmaxf(1, hypotf(to.x, to.y)); /* a client may ask for any speed */
    davit_value value = davit_value_vec2(NULL, (davit_vec2){to.x / length, to.y / length});
    davit_field heading;
    if (davit_field_find(scope, "Legs.heading", &heading) ||
        davit_field_set(scope, event->actor, heading, value))
        davit_log(scope, DAVIT_LOG_ERROR, "%s", davit_error(scope));
}

/* The disc and the subscription go when the attachment closes, so nothing here is ever removed. */
static davit_status equip(davit_scope attachment, davit_actor prospector, void *user) {
    (void)user;
    DAVIT_TRY(physics_add_disc(attachment, prospector, 0.5F));
    return davit_event_subscribe(attachment, prospector, "steer", steer, NULL, NULL);
}

/* A guest's prospector is in the player's scope, and so leaves with the player. */
static davit_status join(davit_scope player, uint64_t connection, void *user) {
    (void)user;
    davit_spawn_desc desc = {0};
    davit_actor guest;
    DAVIT_TRY(davit_class_find(player, "Prospector", &desc.of));
    DAVIT_TRY(davit_actor_spawn(player, desc, &guest));
    DAVIT_TRY(davit_tag_add(player, guest, "guest", NULL));
    return davit_connection_control(player, connection, guest, NULL);
}

static davit_status describe(davit_scope feature) {
    DAVIT_TRY(DAVIT_EXPECT(feature, physics_body, "Body", NULL,
                           DAVIT_VEC2(physics_body, velocity, 0, 0)));
    return DAVIT_COMPONENT(feature, legs, .name = "Legs", .tick = walk,
                           .tick_with = DAVIT_NAMES("Body"),
                           DAVIT_FIELDS(DAVIT_VEC2(legs, heading, 0, 0)));
}

static davit_status activate(davit_scope feature) {
    davit_handler_desc handler = {.class_name = "Prospector", .attach = equip};
    DAVIT_TRY(davit_handler_add(feature, handler, NULL));
    return davit_connection_on_join(feature, join, NULL, NULL);
}

DAVIT_PLUGIN(.on_register = describe, .on_activate = activate)
