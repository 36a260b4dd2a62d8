/* What the headers of the stock features share. The conventions of davit/types.h hold for them all.
 * A call needs its feature among the caller's "requires", or in a game, active in the world.
 * Descs and tables of functions grow at the end only, and the structs of components never grow. */
#ifndef DAVIT_STOCK_COMMON_H
#define DAVIT_STOCK_COMMON_H

#include <davit/plugin.h>

enum { DAVIT_FOUND_LIMIT = 256 };

typedef struct davit_found {
    size_t count;
    davit_actor actors[DAVIT_FOUND_LIMIT];
} davit_found;

/* The first DAVIT_FOUND_LIMIT actors that match; none if the query is refused. */
static inline davit_found davit_actors_find(davit_scope scope, davit_query_desc query) {
    davit_found found;
    (void)davit_actor_query(scope, query, found.actors, DAVIT_FOUND_LIMIT, &found.count);
    if (found.count > DAVIT_FOUND_LIMIT) found.count = DAVIT_FOUND_LIMIT;
    return found;
}

/* Fails unless davit_actors_find() would still find one more actor of the class. */
static inline davit_status davit_class_room(davit_scope scope, davit_class of, const char *plural) {
    if (davit_actors_find(scope, DAVIT_LITERAL(davit_query_desc, .of = of)).count <
        DAVIT_FOUND_LIMIT)
        return DAVIT_OK;
    return davit_fail(scope, "a world has room for %d %s", DAVIT_FOUND_LIMIT, plural);
}

/* An actor's component by the name of its type, or NULL. A loop over many actors does better to
 * call davit_type_find() once. */
static inline void *davit_component_named(davit_scope scope, davit_actor actor, const char *name,
                                          size_t struct_size) {
    davit_type type;
    if (davit_type_find(scope, name, struct_size, &type) != DAVIT_OK) return NULL;
    return davit_component_get(scope, actor, type);
}

/* A member of a struct, for DAVIT_EXPECT(). */
#define DAVIT_DETAIL_FIELD(KIND, T, member)                                                        \
    davit_field_at(#member, DAVIT_KIND_##KIND, offsetof(T, member))

/* Whether this world makes the decisions: it is a server, or standalone. */
static inline bool davit_world_decides(davit_scope scope) {
    davit_world_info world;
    return davit_world_describe(scope, &world) == DAVIT_OK && world.role != DAVIT_CLIENT;
}

/* Sets "Type.field" of an actor for as long as `scope` is open. */
static inline davit_status davit_field_hold(davit_scope scope, davit_actor actor, const char *path,
                                            davit_value value) {
    davit_override_desc desc = DAVIT_LITERAL(davit_override_desc, .actor = actor, .value = value);
    DAVIT_TRY(davit_field_find(scope, path, &desc.field));
    return davit_override_add(scope, desc, NULL);
}

/* Emits an event by the text of its name. */
static inline davit_status davit_event_send(davit_scope scope, davit_actor actor, const char *name,
                                            const davit_value *payload) {
    return davit_event_emit(scope, actor, davit_name_intern(scope, name), payload);
}

/* Logs a failure that has no caller to go to, as in a tick. Returns whether all went well. */
static inline bool davit_status_report(davit_scope scope, davit_status status) {
    if (status != DAVIT_OK) davit_log(scope, DAVIT_LOG_WARNING, "%s", davit_error(scope));
    return status == DAVIT_OK;
}

/* Ends a wrapper: finds version 1 of a service, and calls one of its functions on its instance. */
#define DAVIT_SERVICE_CALL(scope, name, T, function, ...)                                          \
    davit_service service;                                                                         \
    DAVIT_TRY(davit_service_find(scope, name, 1, &service));                                       \
    return ((const T *)service.functions)->function(service.instance, __VA_ARGS__)

#endif
