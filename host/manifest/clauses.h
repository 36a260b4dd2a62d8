/* What manifests, experiences and action sets write in the same way. */
#ifndef DAVIT_MANIFEST_CLAUSES_H
#define DAVIT_MANIFEST_CLAUSES_H

#include "json/reader.h"

/* A set of roles. A standalone world has both, and so has whatever names none. */
enum { ROLE_SERVER = 1, ROLE_CLIENT = 2, ROLE_ANY = 3 };

static inline unsigned role_mask(davit_role role) {
    return role == DAVIT_SERVER ? ROLE_SERVER : role == DAVIT_CLIENT ? ROLE_CLIENT : ROLE_ANY;
}

/* An item of a manifest's "requires" or "uses", or of the "features" of an experience or an action
 * set. */
struct requirement {
    const char *name;
    const char *range; /* NULL for any version */
    bool optional;
    bool is_reserve; /* a root that comes in only to stand in for what another requires */
    unsigned roles;  /* 0 for any */
    const struct document *document; /* with `node`, where it was written; NULL if it was not */
    const struct node *node;
};

static inline bool requirement_applies(const struct requirement *requirement, unsigned roles) {
    return !requirement->roles || (requirement->roles & roles);
}

struct conflict {
    struct requirement other;
    const char *reason; /* or NULL */
};

/* An action as it was written. Its names are resolved only when a world needs it; see bind.h. */
struct action_source {
    const char *type;
    int32_t phase;
    unsigned roles;
    const struct document *document;
    const struct node *node;
};

/* The feature that built-in and game-registered names belong to. */
#define HOST_FEATURE "host"

/* Whether an action is written as the host's own of that name, which needs no binding to tell. */
bool action_source_is(const struct action_source *source, const char *builtin);

unsigned read_roles(struct reader *reader, const struct node *node);
/* Text, or a bare number as it was spelled, that passes `check`; otherwise NULL. */
const char *read_version(struct reader *reader, const struct node *node,
                         davit_status (*check)(struct base *base, const char *text));
/* Each reads one item of a list, and says whether it can be used. */
bool read_requirement(struct reader *reader, const struct node *node, struct arena *arena,
                      struct requirement *requirement);
bool read_conflict(struct reader *reader, const struct node *node, struct arena *arena,
                   struct conflict *conflict);
bool read_action(struct reader *reader, const struct node *node, struct action_source *action);

#endif
