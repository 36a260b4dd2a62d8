/* Reflection: what is installed, what is defined, and what a world holds. It sees every feature,
 * whether or not the caller requires it. docs/reflection.md lists the keys of each record. */
#ifndef DAVIT_REFLECT_H
#define DAVIT_REFLECT_H

#include "value.h"

/* Each says what one record is about, and in brackets which members of the desc it takes. */
typedef enum davit_topic {
    DAVIT_REFLECT_FEATURES,        /* a feature that is installed; it reads the disk [name] */
    DAVIT_REFLECT_ACTIVE_FEATURES, /* a feature that is active in the world */
    DAVIT_REFLECT_CLASSES,         /* a class [name, or an actor for its class] */
    DAVIT_REFLECT_TYPES,           /* a component type, with its fields [name] */
    DAVIT_REFLECT_EVENTS,          /* one feature's declaration of an event [name] */
    DAVIT_REFLECT_ACTOR,           /* the actor: its components, facts and tags [actor] */
    DAVIT_REFLECT_CHILDREN,        /* an actor that it owns [actor] */
    DAVIT_REFLECT_FIELD,           /* the field: its base and its overrides [actor and field] */
    DAVIT_REFLECT_LEDGER,          /* an entry of the world's ledger, in tree order */
    DAVIT_REFLECT_SETTINGS         /* a setting of the world, with its declaration [name] */
} davit_topic;

struct davit_reflect_desc {
    uint32_t size;
    davit_topic topic;
    const char *name; /* only what has this name; all by default */
    davit_actor actor;
    davit_field field;
    /* A record is a list of keyed values. A key with nothing to say is absent, and later releases
     * add keys. It lasts until this returns, but the names of features, classes, types, fields and
     * ledger entries in it are good for the life of the host. Any status but DAVIT_OK ends the
     * listing, and is what davit_reflect() returns. */
    davit_status (*visit)(const davit_value *record, void *user);
    void *user;
};

/* Calls `visit` with each record of a topic. All are taken before the first is visited, so `visit`
 * may call the host and change the world, and is not called at all if the host fails. A scope in no
 * world can ask about installed features, and about the classes, types and events of those that are
 * loaded. Time and memory grow in step with what is listed. */
static inline davit_status davit_reflect(davit_scope scope, davit_reflect_desc desc) {
    desc.size = sizeof desc;
    return scope.table->reflect(scope, &desc);
}

#endif
