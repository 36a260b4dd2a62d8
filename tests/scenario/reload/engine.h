/* Driving the engine plugin, whose two versions are in fixtures/change/engine. */
#ifndef TESTS_RELOAD_ENGINE_H
#define TESTS_RELOAD_ENGINE_H

#include "fixtures/change/engine/engine.h"
#include "harness.h"

/* Activates version 1 in fx.world, with these members in its manifest. */
void engine_start(const char *members);
/* Puts version 2 in its place on disk, and reloads. */
davit_status engine_upgrade(void);

/* The version that serves a world. */
int engine_version(davit_scope world);
/* The state behind the service "engine", or behind the action `burn` of that name. */
struct engine_state *engine_state(davit_scope world, const char *service);
struct engine_state *engine_host_state(void);
/* The actor's Body, which must be of this size. */
void *engine_body(davit_actor actor, size_t size);

#endif
