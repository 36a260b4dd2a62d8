/* Lifetime owners, context roots, and the scope that holds an actor. */
#ifndef DAVIT_WORLD_ACTOR_HIERARCHY_H
#define DAVIT_WORLD_ACTOR_HIERARCHY_H

#include "world/storage/table.h"

static inline struct row row_at(struct row near, uint32_t slot) {
    return directory_row(&row_world(near)->runtime->directory, slot);
}

/* For a row that is known to have the side. */
static inline struct hierarchy *hierarchy_of(struct row row) {
    return (struct hierarchy *)row.page->sides[SIDE_HIERARCHY] + row.index;
}

static inline struct row actor_owner(struct row row) {
    return row.page->sides[SIDE_HIERARCHY] ? row_at(row, hierarchy_of(row)->owner)
                                           : (struct row){0};
}

static inline struct row actor_newest_child(struct row row) {
    bool has_any = row.page->sides[SIDE_HIERARCHY] && hierarchy_of(row)->newest_child;
    return has_any ? row_at(row, hierarchy_of(row)->newest_child) : (struct row){0};
}

static inline struct row actor_older_sibling(struct row row) {
    return row_at(row, hierarchy_of(row)->older);
}

/* The actor whose component a carrier holds; any other actor itself. None if that has gone. */
struct row actor_bearer(struct row row);
/* At any depth; an actor counts as owning itself. */
bool actor_owns(struct row row, struct row descendant);
/* Visits what is below `top`, owners first: start with `at` as `top`. None at the end. */
struct row hierarchy_next(struct row top, struct row at, bool descend);
/* Checks for a cycle and for replication. With no owner it goes to the world, or to the anchor. */
davit_status actor_set_owner(struct row row, struct row owner);
/* The journal's note, if the change under way gave it the owner that it has; or NULL. */
struct note *actor_owner_note(struct row row);
/* `owner` may be none. */
davit_status hierarchy_check_replication(const struct class *class, struct row owner);
/* For a new row, whose owner has been checked. */
davit_status actor_adopt(struct row owner, struct row row);
void actor_leave_owner(struct row row);
/* These two are for a row that has the side: when it dies with children or members, and when it has
 * ended. */
void hierarchy_note_death(struct row row);
void hierarchy_leave(struct row row);

struct row actor_root(struct row row);
/* Visits once each actor whose root is this living one, in no order, and maybe some dead ones.
 * `visit` must not change the world. */
void root_visit(struct row root, void (*visit)(struct row row));
/* With no root it is its own. */
davit_status actor_set_root(struct row row, struct row root);
/* The same for a new row, which a failed change need not restore. */
davit_status actor_place_root(struct row row, struct row root);
/* Whether it follows its owners' roots, because its own has died; and for a load, makes it so. */
bool actor_root_has_ended(struct row row);
davit_status actor_end_root(struct row row);

/* Actors spawned one after another in a scope share one ledger entry. */
extern const struct entry_kind group_kind;
davit_status group_join(struct scope *scope, struct row row);
/* NULL if the world holds it. */
struct entry *group_of(struct row row);

/* While a change is being recorded: whether a living actor was there before it. */
static inline bool actor_is_older(struct row row) {
    const struct entry *group = group_of(row);
    return !group || entry_is_older(row_world(row)->ledger, group);
}

#endif
