/* What the feature `fighters` offers the rest of the arena. */
#ifndef ARENA_H
#define ARENA_H

#include "vec.h"

#include <davit/stock/gameplay.h>
#include <davit/stock/scene.h>

/* How far the floor reaches from the origin. */
static const davit_vec2 arena_extent = {390, 270};

/* The component Side. Team 0 is hostile to everyone. */
typedef struct {
    int32_t team;
} arena_side;

typedef struct {
    davit_actor actor;
    davit_vec2 position;
    float gap; /* from the place asked about to its edge; negative inside it */
} arena_sighting;

typedef struct {
    davit_status (*enemy)(void *instance, davit_actor of, int32_t team, davit_vec2 from,
                          arena_sighting *nearest);
    davit_status (*pillar)(void *instance, davit_vec2 from, arena_sighting *nearest);
} arena_functions;

/* The nearest fighter other than `of` that is hostile to `team`, or DAVIT_ABSENT. */
static inline davit_status arena_nearest_enemy(davit_scope scope, davit_actor of, int32_t team,
                                               davit_vec2 from, arena_sighting *nearest) {
    DAVIT_SERVICE_CALL(scope, "fighters", arena_functions, enemy, of, team, from, nearest);
}

static inline davit_status arena_nearest_pillar(davit_scope scope, davit_vec2 from,
                                                arena_sighting *nearest) {
    DAVIT_SERVICE_CALL(scope, "fighters", arena_functions, pillar, from, nearest);
}

static inline int32_t arena_team(davit_scope scope, davit_actor fighter) {
    const arena_side *side = davit_component_named(scope, fighter, "Side", sizeof *side);
    return side ? side->team : 0;
}

/* The Player of whoever possesses the fighter, or NULL. */
static inline const davit_player *arena_player(davit_scope scope, davit_actor fighter) {
    return davit_player_get(scope, davit_pawn_controller(scope, fighter));
}

/* The actor of a class that a world has one of, such as its GameMode; or none. */
static inline davit_actor arena_single(davit_scope scope, const char *class_name) {
    davit_query_desc query = {0};
    davit_actor actor = DAVIT_NO_ACTOR;
    size_t count;
    if (davit_class_find(scope, class_name, &query.of) == DAVIT_OK)
        (void)davit_actor_query(scope, query, &actor, 1, &count);
    return actor;
}

/* Emits "move", "fire" or "dodge" as a key binding would. */
static inline void arena_steer(davit_scope scope, davit_actor fighter, const char *event,
                               davit_vec2 direction) {
    (void)davit_event_send(scope, fighter, event,
                           DAVIT_VALUES(davit_value_vec2("direction", direction)));
}

/* Hurts a fighter, or with a negative amount heals it. `by` is a controller, or none. */
static inline void arena_damage(davit_scope scope, davit_actor fighter, float amount,
                                davit_actor by) {
    (void)davit_event_send(
        scope, fighter, "damage",
        DAVIT_VALUES(davit_value_f64("amount", amount), davit_value_actor("by", by)));
}

/* From -1 to 1, from the caller's own stream. */
static inline float arena_random(davit_scope scope) {
    return (float)(davit_feature_random(scope) >> 40) / (float)(1 << 23) - 1;
}

#endif
