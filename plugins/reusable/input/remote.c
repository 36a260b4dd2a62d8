/* Each client that plays gets a controller on the server. The client sends the actions that its
 * keys hold, whenever those change, and the server repeats them in each of its own frames. */
#include "internal.h"

#include <davit/stock/gameplay.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

/* The component DavitRemote. */
typedef struct {
    uint64_t connection;
} remote;

/* A client may send any number, and a sum or a square of two such should stay finite. */
static const float longest_direction = 1e6F;

typedef struct {
    char action[KEY_NAME_SIZE]; /* a stranger's word, so it does not become a name */
    davit_vec2 direction;
    bool is_held, fresh;
} remote_action;

typedef struct {
    davit_actor controller;
    remote_action actions[KEY_LIMIT];
    size_t count;
} remote_player;

davit_status remote_define(davit_scope feature) {
    return DAVIT_COMPONENT(feature, remote, .name = "DavitRemote",
                           DAVIT_FIELDS(DAVIT_U64(remote, connection, 0)));
}

davit_actor remote_driver(const input *self, davit_actor actor) {
    const davit_actor controller = actor.id ? davit_pawn_controller(self->scope, actor) : actor;
    const davit_actor driver = controller.id ? controller : actor;
    return driver.id && davit_actor_is_a(self->scope, driver, self->remote_controller) &&
                   !davit_fact_holds(self->scope, driver, DAVIT_CONTROLLED)
               ? driver
               : DAVIT_NO_ACTOR;
}

/* On the server */

static float bounded(float part) {
    return fminf(fmaxf(part, -longest_direction), longest_direction);
}

/* A tap may be over before the server's next frame, and still acts in that. */
static void on_input(davit_scope scope, const davit_event *event, void *user) {
    (void)scope;
    remote_player *player = user;
    for (size_t i = 0; i < player->count; i++) player->actions[i].is_held = false;
    DAVIT_VALUE_EACH(item, davit_values_list(event->payload, "actions")) {
        const char *action = davit_values_text(item->as.items, "action", "");
        const davit_vec2 direction = davit_values_vec2(item->as.items, "direction");
        remote_action *at = player->actions, *end = at + player->count;
        while (at < end && !davit_text_equal(at->action, action)) at++;
        if (at == player->actions + KEY_LIMIT || strlen(action) >= KEY_NAME_SIZE) continue;
        if (at == end) {
            *at = (remote_action){0};
            memcpy(at->action, action, strlen(action));
            player->count++;
        }
        at->direction = (davit_vec2){bounded(direction.x), bounded(direction.y)};
        at->is_held = true;
        at->fresh |= davit_values_number(item->as.items, "fresh", 0) != 0;
    }
}

/* The name of the action, if anything is bound to it. */
static davit_name bound_action(const input *self, const char *action) {
    davit_found bindings =
        davit_actors_find(self->scope, (davit_query_desc){.of = self->binding_class});
    for (size_t i = 0; i < bindings.count; i++) {
        const binding *bound = davit_component_get(self->scope, bindings.actors[i], self->binding);
        if (davit_text_equal(davit_name_text(self->scope, bound->action), action))
            return bound->action;
    }
    return (davit_name){0};
}

/* A listener may end the player, so all is read first. */
static void repeat_actions(const davit_batch *batch) {
    const input *self = batch->state;
    remote_player *player = batch->user;
    const davit_actor controller = player->controller;
    impulse impulses[KEY_LIMIT];
    size_t count = 0, kept = 0;
    for (size_t i = 0; i < player->count; i++) {
        remote_action *each = &player->actions[i];
        if (each->is_held || each->fresh)
            impulses[count++] = (impulse){.action = bound_action(self, each->action),
                                          .direction = each->direction,
                                          .fresh = each->fresh};
        each->fresh = false;
        if (each->is_held) player->actions[kept++] = *each;
    }
    player->count = kept;
    for (size_t i = 0; i < count; i++) {
        if (impulses[i].action.key) impulse_deliver(self, controller, &impulses[i]);
    }
}

typedef struct {
    int32_t seat;
    char name[sizeof "Player 256"];
} place;

/* The lowest seat that nobody has, and the first such name. */
static davit_status find_place(davit_scope scope, place *found) {
    davit_query_desc query = {0};
    DAVIT_TRY(davit_class_find(scope, "Controller", &query.of));
    DAVIT_TRY(davit_class_room(scope, query.of, "players"));
    const davit_found all = davit_actors_find(scope, query);
    bool has_seat = false, has_name = false;
    for (int32_t n = 0; n < DAVIT_FOUND_LIMIT && !(has_seat && has_name); n++) {
        if (!has_seat) found->seat = n;
        if (!has_name) (void)snprintf(found->name, sizeof found->name, "Player %d", n + 1);
        has_seat = has_name = true;
        for (size_t i = 0; i < all.count; i++) {
            const davit_player *other = davit_player_get(scope, all.actors[i]);
            has_seat = has_seat && other->seat != found->seat;
            has_name =
                has_name && !davit_text_equal(davit_name_text(scope, other->name), found->name);
        }
    }
    return DAVIT_OK;
}

static davit_status join(davit_scope scope, uint64_t connection, void *user) {
    const input *self = user;
    place taken = {0};
    remote_player *player = davit_memory_alloc(scope, sizeof *player, NULL);
    if (!player) return DAVIT_NO_MEMORY;
    DAVIT_TRY(find_place(scope, &taken));
    const davit_value *who =
        DAVIT_VALUES(davit_value_text("name", taken.name), davit_value_i32("seat", taken.seat));
    const davit_value *where = DAVIT_VALUES(davit_value_u64("connection", connection));
    const davit_spawn_desc spawn = {
        .flags = DAVIT_SPAWN_OWN_ROOT,
        .of = self->remote_controller,
        .owner = davit_world_anchor(scope),
        .components =
            DAVIT_VALUES(davit_value_list("Player", who), davit_value_list("DavitRemote", where))};
    DAVIT_TRY(davit_actor_spawn(scope, spawn, &player->controller));
    DAVIT_TRY(davit_connection_control(scope, connection, player->controller, NULL));
    DAVIT_TRY(davit_event_subscribe(scope, player->controller, "davit_player_input", on_input,
                                    player, NULL));
    const davit_tick_desc tick = {.name = "remote_input", .run = repeat_actions, .user = player};
    return davit_tick_add(scope, tick, NULL);
}

davit_status remote_start(input *self) {
    davit_world_info world;
    DAVIT_TRY(davit_world_describe(self->scope, &world));
    return world.role == DAVIT_SERVER ? davit_connection_on_join(self->scope, join, self, NULL)
                                      : DAVIT_OK;
}

/* One that comes from a save has no client, and is about to end. */
davit_status remote_admit(davit_scope attachment, davit_actor controller, davit_actor pawn) {
    const remote *far =
        davit_component_named(attachment, controller, "input:DavitRemote", sizeof *far);
    const davit_status status =
        far ? davit_connection_control(attachment, far->connection, pawn, NULL) : DAVIT_OK;
    return status == DAVIT_STALE ? DAVIT_OK : status;
}

/* On the client */

static davit_actor own_controller(const input *self) {
    const davit_found all =
        davit_actors_find(self->scope, (davit_query_desc){.of = self->remote_controller});
    for (size_t i = 0; i < all.count; i++) {
        if (davit_fact_holds(self->scope, all.actors[i], DAVIT_CONTROLLED)) return all.actors[i];
    }
    return DAVIT_NO_ACTOR;
}

static bool is_as_told(const input *self, const impulse *impulses, size_t count) {
    bool is_same = count == self->told_count;
    for (size_t i = 0; is_same && i < count; i++) {
        const impulse *now = &impulses[i], *told = &self->told[i];
        is_same = !now->fresh && davit_name_equal(now->action, told->action) &&
                  now->direction.x == told->direction.x && now->direction.y == told->direction.y;
    }
    return is_same;
}

void remote_tell(input *self, const impulse *impulses, size_t count) {
    if (davit_world_decides(self->scope)) return;
    const davit_actor controller = own_controller(self);
    if (!controller.id) self->told_count = 0;
    if (!controller.id ||
        (davit_actor_equal(controller, self->told_for) && is_as_told(self, impulses, count)))
        return;

    davit_value fields[KEY_LIMIT][4] = {0}, items[KEY_LIMIT + 1] = {0}, *item = items;
    for (size_t i = 0; i < count; i++) {
        if (impulses[i].shortcut) continue;
        fields[i][0] = davit_value_text("action", davit_name_text(self->scope, impulses[i].action));
        fields[i][1] = davit_value_vec2("direction", impulses[i].direction);
        fields[i][2] = davit_value_bool("fresh", impulses[i].fresh);
        *item++ = davit_value_list(NULL, fields[i]);
    }
    if (davit_event_transmit(self->scope, 0, controller,
                             davit_name_intern(self->scope, "davit_player_input"),
                             DAVIT_VALUES(davit_value_list("actions", items))))
        return;
    memcpy(self->told, impulses, count * sizeof *impulses);
    self->told_count = count;
    self->told_for = controller;
}
