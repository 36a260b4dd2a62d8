/* What the probe tells of a world, in words that mean the same in another host. */
#ifndef DAVIT_TOOLS_SOAK_NOTES_H
#define DAVIT_TOOLS_SOAK_NOTES_H

#include "inspect/probe.h"
#include "tools/text.h"

struct note {
    davit_probe_kind kind;
    bool named; /* `actor` is a name from the script, and not a class */
    bool flag;  /* as in davit_probe_item; or `value` is a name from the script */
    uint64_t count;
    char *feature, *name, *actor, *value; /* in one allocation; "" where there is none */
};

/* A zeroed one is empty. */
struct notes {
    struct note *items;
    size_t count;
};

/* Of an actor's owner or root. Those are references, but belong to no feature's field. */
static inline bool note_is_of_hierarchy(const struct note *note) {
    return note->kind == DAVIT_PROBE_REFERENCE && !*note->feature;
}

/* Its flag says whether it has been used. */
static inline bool note_tells_of_use(const struct note *note) {
    return note->kind == DAVIT_PROBE_REQUEST || note->kind == DAVIT_PROBE_CALLBACK;
}

/* What follows "FEATURE:", or all of it. */
const char *name_without_feature(const char *name);

/* The names that a script has given, and the actor that each stands for now. */
struct cast {
    struct words names;
    davit_actor *actors;
};

#define NOTES_EACH(item, notes)                                                                    \
    for (const struct note *item = (notes)->items;                                                 \
         (item) && (item) < (notes)->items + (notes)->count; (item)++)

/* Sorted. `cast` may be NULL. */
struct notes notes_of_state(davit_scope world, const struct cast *cast);
struct notes notes_of_interests(davit_scope world, const struct cast *cast);
/* Adds the fields that the active features' play is meant to change, unless they are there. */
void notes_add_changes(struct notes *notes, davit_scope world);
void notes_add_copy(struct notes *notes, const struct note *note);
void notes_free(struct notes *notes);

/* One line a note, and back. */
void notes_print(const struct notes *notes, FILE *to);
/* Prints one that is about no actor. */
void note_print(FILE *out, davit_probe_kind kind, const char *feature, const char *name,
                const char *value, uint64_t count);
void notes_scan(struct notes *notes, char *line);

/* Sorts it, and merges equal notes. The calls below need that done. */
void notes_sort(struct notes *notes);

/* A note that `a` and `b` do not have equally often. */
struct mismatch {
    const struct note *note;
    const struct notes *a, *b;
    uint64_t in_a, in_b;
};

/* Visits the differences, most basic kind first, until `visit` returns true. */
void notes_compare(const struct notes *a, const struct notes *b,
                   bool (*visit)(void *user, const struct mismatch *), void *user);
/* Says what `a` has, and what `b` has `otherwise`. For free(). */
char *mismatch_text(const struct mismatch *mismatch, const char *otherwise);

/* A note on the same thing of the same actor, whatever its value; or NULL. */
const struct note *notes_counterpart(const struct notes *notes, const struct note *note);
/* Whether `changes` lists the note's field: for `feature` or, if that is NULL, for any. */
bool changes_excuse(const struct notes *changes, const struct note *note, const char *feature);

#endif
