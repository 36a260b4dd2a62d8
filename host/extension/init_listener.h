/* Those who listen to the changes of state of an actor's parts, or of a whole class's. */
#ifndef DAVIT_EXTENSION_INIT_LISTENER_H
#define DAVIT_EXTENSION_INIT_LISTENER_H

#include "extension/init_order.h"

struct init_change {
    davit_actor actor;
    davit_name part, state;
    uint64_t serial;
    uint32_t causes; /* how many changes led to this one, each through a callback */
};

struct init_listener {
    struct entry entry;
    const struct symbol *class;
    davit_name part;
    uint64_t since; /* it hears the changes that come after this one */
    void (*changed)(davit_scope, davit_actor, const char *, const char *, void *);
    void *user;
    uint64_t serial;
};

/* On `row`, or if that is none on `class`. An actor's list has other entries too, so the caller
 * gives the `key` of its index, which for a listener is init_listener_key(). */
davit_status init_listener_add(struct scope *scope, const struct symbol *class, struct row row,
                               const davit_init_listener_desc *desc, entry_key *key,
                               struct init_listener **added);
uint64_t init_listener_key(const struct entry *entry, uint32_t n);

/* Does nothing if it listens to another part. */
void init_listener_call(struct init_listener *listener, struct row row, davit_name part,
                        davit_name state);
/* The actor's listeners and then its class's, each oldest first. It must not be re-entered. */
void init_listeners_tell(struct row row, const struct init_change *change);

#endif
