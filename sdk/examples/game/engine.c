#include "engine.h"

#include <physics.h>
#include <stdlib.h>

static const float frame_time = 1.0F / FRAMES_A_SECOND;

struct force {
    struct ship *on; /* NULL for an actor that stands for no ship of ours, as in a soak */
    float strength;
};

static int64_t force_count;

int64_t engine_force_count(void) {
    return force_count;
}

static void force_free(void *data) {
    struct force *force = data;
    if (force->on) force->on->thrust -= force->strength;
    free(force);
    force_count--;
}

static davit_status force_add(void *physics, davit_scope caller, davit_actor ship, float strength) {
    (void)physics;
    struct force *force = malloc(sizeof *force);
    if (!force) return DAVIT_NO_MEMORY;
    *force = (struct force){davit_actor_object(caller, ship), strength};
    if (force->on) force->on->thrust += strength;
    force_count++;
    return davit_undo_add(caller, "force", force_free, force, NULL);
}

static davit_status physics_activate(davit_scope feature) {
    static const physics_functions functions = {force_add};
    davit_service service = {&functions, NULL};
    return davit_service_publish(feature, "physics", PHYSICS_VERSION, service, NULL);
}

davit_status engine_set_up(davit_host *host) {
    static const davit_plugin physics = {DAVIT_PLUGIN_HEADER, .on_activate = physics_activate};
    DAVIT_TRY(davit_class_define(davit_host_scope(host), (davit_class_desc){.name = "Ship"}));
    return davit_host_add_feature(host, "{\"name\": \"physics\"}", &physics);
}

static void log_print(void *user, const davit_message *message) {
    (void)user;
    if (message->level >= DAVIT_LOG_WARNING) fprintf(stderr, "%s\n", message->text);
}

davit_status engine_start(const char *folder, davit_host **host) {
    davit_host_desc desc = {
        .size = sizeof desc, .log = log_print, .feature_paths = DAVIT_NAMES(folder)};
    DAVIT_TRY(davit_host_create(&desc, host));
    return engine_set_up(*host);
}

davit_status engine_launch(struct flight *flight) {
    davit_spawn_desc ship = {.object = &flight->ship};
    DAVIT_TRY(davit_world_create(flight->host, NULL, &flight->world));
    DAVIT_TRY(davit_class_find(flight->world, "Ship", &ship.of));
    return davit_actor_spawn(flight->world, ship, NULL);
}

/* The game's physics runs in the middle of davit's frame, while the world is locked. */
davit_status engine_frame(void *user) {
    struct flight *flight = user;
    DAVIT_TRY(davit_host_update(flight->host));
    DAVIT_TRY(davit_frame_begin(flight->world, frame_time));
    DAVIT_TRY(davit_frame_run(flight->world, DAVIT_START_PHYSICS));
    DAVIT_TRY(davit_world_lock(flight->world));
    flight->ship.speed += flight->ship.thrust * frame_time;
    DAVIT_TRY(davit_world_unlock(flight->world));
    return davit_frame_end(flight->world);
}

static davit_status second_run(struct flight *flight) {
    DAVIT_TRY(davit_host_settle(flight->host, frame_time));
    for (int frame = 0; frame < FRAMES_A_SECOND; frame++) DAVIT_TRY(engine_frame(flight));
    printf("speed %g, forces %d\n", flight->ship.speed, (int)force_count);
    return DAVIT_OK;
}

static davit_status ship_fly(struct flight *flight, const char *feature) {
    DAVIT_TRY(engine_launch(flight));
    DAVIT_TRY(davit_feature_activate(flight->world, feature));
    DAVIT_TRY(second_run(flight));
    DAVIT_TRY(davit_feature_deactivate(flight->world, feature));
    return second_run(flight);
}

davit_status engine_play(davit_host *host, const char *feature) {
    struct flight flight = {.host = host};
    davit_status status = ship_fly(&flight, feature);
    if (flight.world.table) davit_world_destroy(flight.world); /* while the ship still exists */
    return status;
}
