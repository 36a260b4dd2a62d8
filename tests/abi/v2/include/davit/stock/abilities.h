/* The feature `abilities`: things that an actor can do, with cooldowns, and modifiers of its
 * attributes. Each is held by the scope that granted it, so there is one way to revoke: that scope
 * closes. Only the server has abilities and modifiers. */
#ifndef DAVIT_STOCK_ABILITIES_H
#define DAVIT_STOCK_ABILITIES_H

#include "common.h"

typedef struct davit_ability_desc {
    uint32_t size;
    float cooldown;      /* in seconds */
    const char *name;    /* using it emits the event of this name on the actor */
    const char *trigger; /* an event of the actor that tries to use it, with its payload; or NULL */
} davit_ability_desc;

typedef struct davit_modifier_desc {
    uint32_t size;
    davit_override_op op;
    const char *field; /* "Type.field" */
    double value;
    double seconds; /* 0 for as long as the scope is open */
} davit_modifier_desc;

typedef struct davit_abilities_functions {
    davit_status (*grant)(void *instance, davit_scope scope, davit_actor actor,
                          const davit_ability_desc *desc);
    davit_status (*modify)(void *instance, davit_scope scope, davit_actor actor,
                           const davit_modifier_desc *desc);
    davit_status (*use)(void *instance, davit_actor actor, const char *name,
                        const davit_value *payload);
    davit_status (*cooldown)(void *instance, davit_actor actor, const char *name, float *seconds);
} davit_abilities_functions;

/* Granted twice, an ability still acts once for each use, and is ready when either grant is. */
static inline davit_status davit_ability_grant(davit_scope scope, davit_actor actor,
                                               davit_ability_desc desc) {
    desc.size = sizeof desc;
    DAVIT_SERVICE_CALL(scope, "abilities", davit_abilities_functions, grant, scope, actor, &desc);
}

/* Grants what define_ability_set lists under this name, whichever of the two comes first. */
static inline davit_status davit_ability_set_grant(davit_scope scope, davit_actor actor,
                                                   const char *set) {
    return davit_fact_state(scope, actor, set, NULL);
}

/* Modifiers stack as overrides do. DAVIT_ABSENT if the actor lacks the component. */
static inline davit_status davit_modifier_add(davit_scope scope, davit_actor actor,
                                              davit_modifier_desc desc) {
    desc.size = sizeof desc;
    DAVIT_SERVICE_CALL(scope, "abilities", davit_abilities_functions, modify, scope, actor, &desc);
}

/* At most once a frame. DAVIT_BUSY while it cools down, and DAVIT_ABSENT if it was not granted;
 * neither sets davit_error(). */
static inline davit_status davit_ability_use(davit_scope scope, davit_actor actor, const char *name,
                                             const davit_value *payload) {
    DAVIT_SERVICE_CALL(scope, "abilities", davit_abilities_functions, use, actor, name, payload);
}

/* How much of its cooldown is left. DAVIT_ABSENT as for davit_ability_use(). */
static inline davit_status davit_ability_cooldown(davit_scope scope, davit_actor actor,
                                                  const char *name, float *seconds) {
    *seconds = 0;
    DAVIT_SERVICE_CALL(scope, "abilities", davit_abilities_functions, cooldown, actor, name,
                       seconds);
}

#endif
