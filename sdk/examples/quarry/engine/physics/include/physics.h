/* What the engine's feature "physics" offers: the component Body, the event "touch" in each frame
 * that two bodies are in contact, and a service. */
#ifndef PHYSICS_H
#define PHYSICS_H

#include <davit/plugin.h>

/* These fields are the truth, and Box2D follows them. So saves, replication and the console's
 * `set` work on bodies with no code of their own. */
typedef struct physics_body {
    davit_vec2 at, velocity;
} physics_body;

typedef struct physics_functions {
    /* Makes an actor that has a Body a solid disc, until `owner` closes. */
    davit_status (*add_disc)(void *instance, davit_scope owner, davit_actor actor, float radius);
} physics_functions;

static inline davit_status physics_add_disc(davit_scope owner, davit_actor actor, float radius) {
    davit_service service;
    DAVIT_TRY(davit_service_find(owner, "physics", 1, &service));
    const physics_functions *physics = (const physics_functions *)service.functions;
    return physics->add_disc(service.instance, owner, actor, radius);
}

/* For the engine alone: how many discs there are, in all worlds. */
int64_t physics_disc_count(void);

#endif
