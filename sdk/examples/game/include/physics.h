/* What the game offers to plugins: the class Ship, and the feature "physics" with this service. */
#ifndef PHYSICS_H
#define PHYSICS_H

#include <davit/plugin.h>

enum { PHYSICS_VERSION = 1 };

typedef struct physics_functions {
    /* Accelerates a ship until `caller` closes. */
    davit_status (*push)(void *physics, davit_scope caller, davit_actor ship, float force);
} physics_functions;

#endif
