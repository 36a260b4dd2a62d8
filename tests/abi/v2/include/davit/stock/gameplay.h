/* The feature `gameplay`: the classes Pawn, Controller, PlayerState and GameMode, possession,
 * respawning and matches. All of it is decided by the server, and replicated. */
#ifndef DAVIT_STOCK_GAMEPLAY_H
#define DAVIT_STOCK_GAMEPLAY_H

#include "common.h"

/* Facts of a pawn. The second waits until each of its init parts has reached data_initialized. */
#define DAVIT_POSSESSED "possessed"
#define DAVIT_GAMEPLAY_READY "gameplay_ready"

/* The component Player, on a Controller. */
typedef struct davit_player {
    davit_actor pawn;  /* or none */
    davit_actor state; /* its PlayerState, which outlives its pawns */
    davit_name name;
    int32_t seat; /* a number for features to tell players apart by */
    float waited; /* seconds without a pawn */
} davit_player;

/* The component Possession, on a Pawn. */
typedef struct davit_possession {
    davit_actor controller; /* or none */
} davit_possession;

/* The component Match, on a GameMode. A match begins in the first frame of its actor, and again
 * after each intermission, with the world event match_began {mode}. */
typedef struct davit_match {
    davit_name title;
    davit_name winner; /* once it is over */
    int32_t goal;      /* what it takes to win, in the mode's own unit */
    float time;        /* seconds since it began or, once it is over, since it ended */
    bool over;
} davit_match;

/* States the layouts above, for on_register. See davit_type_expect(). */
static inline davit_status davit_gameplay_expect(davit_scope scope) {
    DAVIT_TRY(DAVIT_EXPECT(
        scope, davit_player, "gameplay:Player", NULL, DAVIT_DETAIL_FIELD(ACTOR, davit_player, pawn),
        DAVIT_DETAIL_FIELD(ACTOR, davit_player, state),
        DAVIT_DETAIL_FIELD(NAME, davit_player, name), DAVIT_DETAIL_FIELD(I32, davit_player, seat),
        DAVIT_DETAIL_FIELD(F32, davit_player, waited)));
    DAVIT_TRY(DAVIT_EXPECT(scope, davit_possession, "gameplay:Possession", NULL,
                           DAVIT_DETAIL_FIELD(ACTOR, davit_possession, controller)));
    return DAVIT_EXPECT(
        scope, davit_match, "gameplay:Match", NULL, DAVIT_DETAIL_FIELD(NAME, davit_match, title),
        DAVIT_DETAIL_FIELD(NAME, davit_match, winner), DAVIT_DETAIL_FIELD(I32, davit_match, goal),
        DAVIT_DETAIL_FIELD(F32, davit_match, time), DAVIT_DETAIL_FIELD(BOOL, davit_match, over));
}

/* These give NULL if the actor lacks the component. */
static inline davit_player *davit_player_get(davit_scope scope, davit_actor controller) {
    return (davit_player *)davit_component_named(scope, controller, "gameplay:Player",
                                                 sizeof(davit_player));
}

static inline davit_match *davit_match_get(davit_scope scope, davit_actor mode) {
    return (davit_match *)davit_component_named(scope, mode, "gameplay:Match", sizeof(davit_match));
}

/* Who possesses the pawn, or none. */
static inline davit_actor davit_pawn_controller(davit_scope scope, davit_actor pawn) {
    const davit_possession *possession = (const davit_possession *)davit_component_named(
        scope, pawn, "gameplay:Possession", sizeof(davit_possession));
    return possession ? possession->controller : DAVIT_NO_ACTOR;
}

typedef struct davit_gameplay_functions {
    davit_status (*possess)(void *instance, davit_actor controller, davit_actor pawn);
    davit_status (*finish)(void *instance, davit_actor mode, const char *winner);
} davit_gameplay_functions;

/* Gives the controller this pawn, or with none no pawn. Each first leaves its present partner,
 * even if memory then runs out. It lasts until either ends. An action calls it from `committed`, as
 * it takes something over. */
static inline davit_status davit_pawn_possess(davit_scope scope, davit_actor controller,
                                              davit_actor pawn) {
    DAVIT_SERVICE_CALL(scope, "gameplay", davit_gameplay_functions, possess, controller, pawn);
}

/* Ends a GameMode's match, with the world event match_ended {mode, winner}, unless it is over. */
static inline davit_status davit_match_finish(davit_scope scope, davit_actor mode,
                                              const char *winner) {
    DAVIT_SERVICE_CALL(scope, "gameplay", davit_gameplay_functions, finish, mode, winner);
}

#endif
