/* The one walk over the state of a world. The hash, the census, soak and replication all read a
 * world through it. It takes no memory, and its callbacks must not change the world. */
#ifndef DAVIT_SNAPSHOT_VISITOR_H
#define DAVIT_SNAPSHOT_VISITOR_H

#include "world/actor/label.h"
#include "world/setting.h"
#include "world/tick/timer.h"

struct field_state {
    const struct type *type;
    const struct field *field;
    const void *value;
    const void *base;  /* what its overrides hide; `value` if it has none */
    struct row target; /* of an actor field: the living actor that it names, in any world */
};

/* Every callback is optional. Without `actor`, actors are not walked one by one. */
struct visitor {
    void *user;
    /* Only actors of replicated classes, and their replicated fields, with no `base` or `target`.
     */
    bool only_replicated;
    /* The host's own actors too: the anchor, and those that carry components which re-root. */
    bool with_helpers;

    /* For each living actor: `actor`, each component with its fields that are not transient, each
     * of its facts and tags once, and `actor_done`. A component that re-roots counts as on the
     * actor that it was requested for. `owner` is none for the world, and `root` for the actor
     * itself. */
    void (*actor)(void *user, struct row row, struct row owner, struct row root);
    void (*component)(void *user, const struct type *type);
    void (*field)(void *user, const struct field_state *state);
    void (*label)(void *user, const struct label *label);
    void (*actor_done)(void *user);

    /* The fast way: the same actors, a page at a time. First all of them, with no column, and then
     * those that have a component in each column. */
    void (*column)(void *user, const struct page *page, const struct column *column,
                   const struct mask *rows);

    void (*setting)(void *user, const struct setting_state *state);
    void (*timer)(void *user, const struct timer *timer); /* in no order */
    /* The random streams that have been drawn from, in no order; see stream_state(). */
    void (*stream)(void *user, davit_name feature, uint64_t state);
    /* `now` is in nanoseconds, and `random` is the state of the generator. */
    void (*clock)(void *user, uint64_t frame, uint64_t now, uint64_t random);
};

void visit_world(const struct world *world, const struct visitor *visitor);
void visit_actor(struct row row, const struct visitor *visitor);

#endif
