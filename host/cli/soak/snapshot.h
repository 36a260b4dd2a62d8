/* What the probe tells of a world, in words that mean the same in another host. */
#ifndef DAVIT_CLI_SOAK_SNAPSHOT_H
#define DAVIT_CLI_SOAK_SNAPSHOT_H

#include "api/probe.h"
#include "cli/text.h"

struct note {
    davit_probe_kind kind;
    bool named; /* `actor` is a name from the script, and not a class */
    bool flag;  /* as in davit_probe_item */
    uint64_t count;
    char *feature, *name, *actor, *value; /* in one allocation; "" where there is none */
};

/* A zeroed one is empty. */
struct snapshot {
    struct note *notes;
    size_t count;
};

/* The name that a script gave an actor, or NULL. */
typedef const char *(*actor_namer)(void *user, davit_actor actor);

void snapshot_add_state(struct snapshot *snapshot, davit_scope world, actor_namer namer,
                        void *user);
void snapshot_add_interests(struct snapshot *snapshot, davit_scope world);
/* Adds the fields that the active features' play is meant to change, unless they are there. */
void snapshot_add_changes(struct snapshot *snapshot, davit_scope world);
void snapshot_free(struct snapshot *snapshot);

/* One line a note, and back. */
void snapshot_print(const struct snapshot *snapshot, FILE *out);
void snapshot_scan(struct snapshot *snapshot, char *line);

/* Sorts it, and merges equal notes. The calls below need that done. */
void snapshot_sort(struct snapshot *snapshot);

/* A note that `a` and `b` do not have equally often. */
struct difference {
    const struct note *note;
    const struct snapshot *a, *b;
    uint64_t in_a, in_b;
};

/* Visits the differences, most basic kind first, until `visit` returns true; and then so does this.
 */
bool snapshot_compare(const struct snapshot *a, const struct snapshot *b,
                      bool (*visit)(void *user, const struct difference *), void *user);
/* Says what `a` has, and what `b` has `otherwise`. For free(). */
char *difference_text(const struct difference *difference, const char *otherwise);

/* A note on the same thing of the same actor, whatever its value; or NULL. */
const struct note *snapshot_counterpart(const struct snapshot *snapshot, const struct note *note);
/* Whether `changes` lists the note's field: for `feature` or, if that is NULL, for any. */
bool snapshot_excuses(const struct snapshot *changes, const struct note *note, const char *feature);

#endif
