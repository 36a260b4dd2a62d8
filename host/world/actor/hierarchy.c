#include "world/actor/hierarchy.h"

#include "base/names.h"
#include "scope/journal.h"
#include "world/actor/actor.h"

static struct row row_at(struct row near, uint32_t slot) {
    return directory_row(&row_world(near)->runtime->directory, slot);
}

static uint32_t slot_of(struct row row) {
    return (uint32_t)row.page->actors[row.index].id;
}

/* For a row that is known to have the side. */
static struct hierarchy *hierarchy_of(struct row row) {
    return (struct hierarchy *)row.page->sides[SIDE_HIERARCHY] + row.index;
}

struct row actor_owner(struct row row) {
    return row.page->sides[SIDE_HIERARCHY] ? row_at(row, hierarchy_of(row)->owner)
                                           : (struct row){0};
}

struct row actor_bearer(struct row row) {
    return row.page->table->carried ? actor_owner(row) : row;
}

struct row actor_newest_child(struct row row) {
    return row.page->sides[SIDE_HIERARCHY] ? row_at(row, hierarchy_of(row)->newest_child)
                                           : (struct row){0};
}

struct row actor_older_sibling(struct row row) {
    return row_at(row, hierarchy_of(row)->older);
}

struct row hierarchy_next(struct row top, struct row at, bool descend) {
    struct row next = descend ? actor_newest_child(at) : (struct row){0};
    for (; !next.page && at.page && !row_equal(at, top); at = actor_owner(at))
        next = actor_older_sibling(at);
    return next;
}

void actor_leave_owner(struct row row) {
    if (!row.page->sides[SIDE_HIERARCHY] || !hierarchy_of(row)->owner) return;
    struct hierarchy *hierarchy = hierarchy_of(row);
    if (hierarchy->older) hierarchy_of(row_at(row, hierarchy->older))->newer = hierarchy->newer;
    if (hierarchy->newer)
        hierarchy_of(row_at(row, hierarchy->newer))->older = hierarchy->older;
    else
        hierarchy_of(row_at(row, hierarchy->owner))->newest_child = hierarchy->older;
    hierarchy->owner = hierarchy->older = hierarchy->newer = 0;
}

/* Makes it the child of `owner` that is next older than `newer`, or with none the newest. */
static void insert_child(struct row owner, struct row row, struct row newer) {
    struct hierarchy *hierarchy = hierarchy_of(row);
    uint32_t *link = newer.page ? &hierarchy_of(newer)->older : &hierarchy_of(owner)->newest_child;
    hierarchy->owner = slot_of(owner);
    hierarchy->newer = newer.page ? slot_of(newer) : 0;
    hierarchy->older = *link;
    if (*link) hierarchy_of(row_at(row, *link))->newer = slot_of(row);
    *link = slot_of(row);
}

davit_status actor_adopt(struct row owner, struct row row) {
    TRY(row_need_side(owner, SIDE_HIERARCHY));
    TRY(row_need_side(row, SIDE_HIERARCHY));
    actor_leave_owner(row);
    insert_child(owner, row, (struct row){0});
    return DAVIT_OK;
}

davit_status hierarchy_check_replication(const struct class *class, struct row owner) {
    if (!class->replicated || !owner.page || owner.page->table->class->replicated) return DAVIT_OK;
    struct base *base = row_world(owner)->base;
    return fail(
        base, DAVIT_INVALID,
        "%s is replicated, so it needs a replicated owner or the world's anchor, and %s is not",
        name_text(base, class->definition.name), row_class_name(owner));
}

static struct row living(struct ledger *ledger, uint64_t id) {
    return directory_find_living(&runtime_of(ledger)->directory, (davit_actor){id});
}

bool actor_owns(struct row row, struct row descendant) {
    if (!actor_newest_child(row).page) return row_equal(row, descendant);
    while (descendant.page && !row_equal(descendant, row)) descendant = actor_owner(descendant);
    return descendant.page;
}

/* Children end in the order that they came, so it goes back to its place among them. */
static void restore_owner(struct ledger *ledger, const struct note *note) {
    struct row row = living(ledger, note->id);
    struct row owner = living(ledger, note->detail);
    struct row newer = living(ledger, note->bytes[0]);
    if (!row.page) return;
    actor_leave_owner(row);
    if (!owner.page || actor_owns(row, owner)) return;
    insert_child(owner, row,
                 newer.page && row_equal(actor_owner(newer), owner) ? newer : (struct row){0});
}

davit_status actor_set_owner(struct row row, struct row owner) {
    struct world *world = row_world(row);
    const struct class *class = row.page->table->class;
    if (!class->receiver)
        return fail(world->base, DAVIT_INVALID, "the host's own actors keep their owner");
    if (!row_has(row, ROW_MIRRORED)) TRY(hierarchy_check_replication(class, owner));
    if (actor_owns(row, owner))
        return fail(world->base, DAVIT_CYCLE, "this %s would own itself", row_class_name(row));
    if (!owner.page && class->replicated) TRY(world_anchor(world, &owner));
    struct row before = actor_owner(row);
    struct row newer = before.page ? row_at(row, hierarchy_of(row)->newer) : before;
    TRY(journal_note(world->ledger, (struct note){.rollback = restore_owner,
                                                  .id = row_actor(row).id,
                                                  .detail = row_actor(before).id,
                                                  .bytes = {row_actor(newer).id}}));
    if (owner.page) return actor_adopt(owner, row);
    actor_leave_owner(row);
    return DAVIT_OK;
}

static davit_actor root_of(struct row row) {
    const davit_actor *root = ROW_SIDE(davit_actor, row, SIDE_ROOT);
    return root ? *root : DAVIT_NO_ACTOR;
}

static void write_root(struct row row, davit_actor root) {
    davit_actor *kept = ROW_SIDE(davit_actor, row, SIDE_ROOT);
    if (kept) *kept = root;
}

struct row actor_root(struct row row) {
    struct world *world = row_world(row);
    for (;;) {
        if (!root_of(row).id) return row;
        struct row root = living(world->ledger, root_of(row).id);
        if (root.page) return root;
        struct row owner = actor_owner(row);
        while (owner.page && row_has(owner, ROW_DEAD)) owner = actor_owner(owner);
        if (!owner.page || row_actor(owner).id == world->anchor.id) return row;
        row = owner;
    }
}

davit_status actor_place_root(struct row row, struct row root) {
    bool is_own = !root.page || row_equal(row, root);
    if (!is_own) TRY(row_need_side(row, SIDE_ROOT));
    write_root(row, is_own ? DAVIT_NO_ACTOR : row_actor(root));
    return DAVIT_OK;
}

static void restore_root(struct ledger *ledger, const struct note *note) {
    struct row row = living(ledger, note->id);
    if (row.page) write_root(row, (davit_actor){note->detail});
}

davit_status actor_set_root(struct row row, struct row root) {
    uint64_t before = root_of(row).id;
    TRY(journal_note(
        row_world(row)->ledger,
        (struct note){.rollback = restore_root, .id = row_actor(row).id, .detail = before}));
    return actor_place_root(row, root);
}
