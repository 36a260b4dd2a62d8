/* So that the actors of a root can be found without a search, each actor that has a root is in one
 * list: the root's `members` or, if that has died, its owner's `heirs`. A dead owner passes its own
 * owner's root on, so it is an heir too.
 *
 * Most members end with their root. So one that dies only joins its world's `dying`, and its
 * members are moved when it has ended, or when a query needs that sooner. */
#include "world/actor/hierarchy.h"

#include "base/names.h"
#include "scope/journal.h"
#include "scope/start.h"
#include "world/actor/actor.h"

static uint32_t slot_of(struct row row) {
    return (uint32_t)row.page->actors[row.index].id;
}

struct row actor_bearer(struct row row) {
    return row.page->table->carried ? actor_owner(row) : row;
}

struct row hierarchy_next(struct row top, struct row at, bool descend) {
    struct row next = descend ? actor_newest_child(at) : (struct row){0};
    for (; !next.page && at.page && !row_equal(at, top); at = actor_owner(at))
        next = actor_older_sibling(at);
    return next;
}

static struct row living(struct ledger *ledger, uint64_t id) {
    return directory_find_living(&runtime_of(ledger)->directory, (davit_actor){id});
}

static inline void unlist(struct row row) {
    struct hierarchy *hierarchy = hierarchy_of(row);
    if (!hierarchy->listed_at) return;
    *hierarchy->listed_at = hierarchy->next;
    if (hierarchy->next)
        hierarchy_of(row_at(row, hierarchy->next))->listed_at = hierarchy->listed_at;
    hierarchy->listed_at = NULL;
    hierarchy->is_heir = false;
}

static void list_in(uint32_t *first, struct row row) {
    struct hierarchy *hierarchy = hierarchy_of(row);
    unlist(row);
    hierarchy->next = *first;
    hierarchy->listed_at = first;
    if (*first) hierarchy_of(row_at(row, *first))->listed_at = &hierarchy->next;
    *first = slot_of(row);
}

static void list_as_heir(struct row row) {
    struct row owner = actor_owner(row);
    unlist(row);
    if (!owner.page) return;
    list_in(&hierarchy_of(owner)->heirs, row);
    hierarchy_of(row)->is_heir = true;
}

/* After its owner or its root has changed. */
static void relist(struct row row) {
    struct row root = living(row_world(row)->ledger, hierarchy_of(row)->root.id);
    if (row_has(row, ROW_DEAD))
        list_in(&row_world(row)->dying, row);
    else if (root.page)
        list_in(&hierarchy_of(root)->members, row);
    else if (hierarchy_of(row)->root.id)
        list_as_heir(row);
    else
        unlist(row);
}

static void release_members(struct row root) {
    while (hierarchy_of(root)->members) list_as_heir(row_at(root, hierarchy_of(root)->members));
}

void hierarchy_note_death(struct row row) {
    list_in(&row_world(row)->dying, row);
}

ALWAYS_INLINE void leave_siblings(struct row row) {
    struct hierarchy *hierarchy = hierarchy_of(row);
    if (!hierarchy->owner) return;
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
    if (hierarchy->root.id) relist(row);
    if (row_has(owner, ROW_DEAD)) relist(owner);
}

/* Its own, and those of all that may inherit through it. */
static void forget_forebears(struct row row) {
    hierarchy_of(row)->forebear = 0;
    if (hierarchy_of(row)->newest_child) row_world(row)->root_revision++;
}

void actor_leave_owner(struct row row) {
    if (!row.page->sides[SIDE_HIERARCHY]) return;
    row_note_change(row);
    forget_forebears(row);
    if (hierarchy_of(row)->is_heir) unlist(row);
    leave_siblings(row);
}

/* A child that is left is a carrier, whose own ending is under way or held back. */
void hierarchy_leave(struct row row) {
    struct hierarchy *hierarchy = hierarchy_of(row);
    while (hierarchy->newest_child) actor_leave_owner(row_at(row, hierarchy->newest_child));
    if (hierarchy->members) release_members(row);
    unlist(row);
    leave_siblings(row);
    hierarchy->root = DAVIT_NO_ACTOR;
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

bool actor_owns(struct row row, struct row descendant) {
    if (!actor_newest_child(row).page) return row_equal(row, descendant);
    while (descendant.page && !row_equal(descendant, row)) descendant = actor_owner(descendant);
    return descendant.page;
}

/* Children end in the order that they came, so it goes back to its place among them. If play has
 * ended the owner that it had before the change, it ends too. */
static void restore_owner(struct ledger *ledger, const struct note *note) {
    struct row row = living(ledger, note->id);
    struct row owner = living(ledger, note->detail);
    struct row newer = living(ledger, note->bytes[0]);
    if (!row.page) return;
    actor_leave_owner(row);
    if (note->detail && !owner.page && !journal_newest(ledger, note->place))
        actor_end(row, DAVIT_END_DESTROYED);
    if (!owner.page || actor_owns(row, owner)) return;
    insert_child(owner, row,
                 newer.page && row_equal(actor_owner(newer), owner) ? newer : (struct row){0});
}

static uint64_t owner_place(struct row row) {
    return journal_place(restore_owner, row_actor(row).id, 0);
}

struct note *actor_owner_note(struct row row) {
    return journal_newest(row_world(row)->ledger, owner_place(row));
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
                                                  .bytes = {row_actor(newer).id},
                                                  .place = owner_place(row)}));
    if (owner.page)
        TRY(actor_adopt(owner, row));
    else
        actor_leave_owner(row);
    journal_overrule(world->ledger, owner_place(row));
    struct membership *membership = ROW_SIDE(struct membership, row, SIDE_MEMBERSHIP);
    if (membership) membership->stamp = stamp_after_move(membership->stamp);
    return DAVIT_OK;
}

static davit_actor root_of(struct row row) {
    return row.page->sides[SIDE_HIERARCHY] ? hierarchy_of(row)->root : DAVIT_NO_ACTOR;
}

static void write_root(struct row row, davit_actor root) {
    if (!row.page->sides[SIDE_HIERARCHY]) return;
    hierarchy_of(row)->root = root;
    row_note_change(row);
    forget_forebears(row);
    relist(row);
}

/* The nearest living owner, whose root it takes if its own has died. None if that is the anchor. */
static struct row inherits_from(struct row row) {
    struct row owner = actor_owner(row);
    while (owner.page && row_has(owner, ROW_DEAD)) owner = actor_owner(owner);
    return row_actor(owner).id == row_world(row)->anchor.id ? (struct row){0} : owner;
}

/* None if it has died. */
static inline struct row stated_root(struct row row) {
    return root_of(row).id ? living(row_world(row)->ledger, root_of(row).id) : row;
}

/* As inherits_from(), or an owner further up that is known to give the same root. */
static struct row next_forebear(struct row row) {
    const struct hierarchy *hierarchy = hierarchy_of(row);
    if (hierarchy->forebear && hierarchy->forebear_revision == row_world(row)->root_revision &&
        !row_has(row_at(row, hierarchy->forebear), ROW_DEAD))
        return row_at(row, hierarchy->forebear);
    return inherits_from(row);
}

/* Each on the way up remembers where it led, so that a long chain is climbed only once. */
struct row actor_root(struct row row) {
    struct world *world = row_world(row);
    struct row top = row;
    struct row root = stated_root(top);
    for (struct row next; !root.page && (next = next_forebear(top)).page; root = stated_root(top))
        top = next;
    while (!row_equal(row, top)) {
        struct hierarchy *hierarchy = hierarchy_of(row);
        row = next_forebear(row);
        hierarchy->forebear = slot_of(top);
        hierarchy->forebear_revision = world->root_revision;
    }
    return root.page ? root : top;
}

static void visit_with_heirs(struct row top, void (*visit)(struct row row)) {
    visit(top);
    if (!top.page->sides[SIDE_HIERARCHY] || row_actor(top).id == row_world(top)->anchor.id) return;
    for (struct row at = top;; visit(at)) {
        uint32_t next = hierarchy_of(at)->heirs;
        for (; !next && at.page && !row_equal(at, top); at = actor_owner(at))
            next = hierarchy_of(at)->next;
        if (!next) return;
        at = row_at(top, next);
    }
}

void root_visit(struct row root, void (*visit)(struct row row)) {
    struct world *world = row_world(root);
    while (world->dying) {
        struct row dead = row_at(root, world->dying);
        release_members(dead);
        list_as_heir(dead);
    }
    /* Otherwise it is another's, or an heir of one of its own members. */
    if (!root_of(root).id ||
        (!living(world->ledger, root_of(root).id).page && !inherits_from(root).page))
        visit_with_heirs(root, visit);
    if (!root.page->sides[SIDE_HIERARCHY]) return;
    for (uint32_t slot = hierarchy_of(root)->members; slot;
         slot = hierarchy_of(row_at(root, slot))->next)
        visit_with_heirs(row_at(root, slot), visit);
}

davit_status actor_place_root(struct row row, struct row root) {
    bool is_own = !root.page || row_equal(row, root);
    if (!is_own) TRY(row_need_side(row, SIDE_HIERARCHY));
    if (!is_own) TRY(row_need_side(root, SIDE_HIERARCHY));
    write_root(row, is_own ? DAVIT_NO_ACTOR : row_actor(root));
    return DAVIT_OK;
}

bool actor_root_has_ended(struct row row) {
    return !stated_root(row).page;
}

davit_status actor_end_root(struct row row) {
    TRY(row_need_side(row, SIDE_HIERARCHY));
    write_root(row, (davit_actor){UINT64_MAX}); /* a slot retires before it has that generation */
    return DAVIT_OK;
}

static void restore_root(struct ledger *ledger, const struct note *note) {
    struct row row = living(ledger, note->id);
    if (row.page) write_root(row, (davit_actor){note->detail});
}

davit_status actor_set_root(struct row row, struct row root) {
    struct ledger *ledger = row_world(row)->ledger;
    struct note note = {.rollback = restore_root,
                        .id = row_actor(row).id,
                        .detail = root_of(row).id,
                        .place = journal_place(restore_root, row_actor(row).id, 0)};
    TRY(journal_note(ledger, note));
    TRY(actor_place_root(row, root));
    journal_overrule(ledger, note.place);
    return DAVIT_OK;
}
