/* Which mirrored actors there are, who owns them, and when they begin play. */
#include "replication/mirror.h"

#include "base/names.h"
#include "world/actor.h"
#include "world/kin.h"

#define PORTRAITS_EACH(portrait, mirror)                                                           \
    LIST_EACH(struct portrait, portrait, &(mirror)->replicator.picture.portraits, in_picture)

static struct portrait *portrait_of(const struct mirror *mirror, uint64_t id) {
    return id ? map_get(&mirror->replicator.picture.by_id, id) : NULL;
}

struct row portrait_row(const struct mirror *mirror, const struct portrait *portrait) {
    const struct directory *directory = &mirror->replicator.world->realm->directory;
    struct row row = portrait ? directory_find(directory, portrait->mirror) : (struct row){0};
    return row.page && !row_has(row, ROW_DEAD) ? row : (struct row){0};
}

struct row mirror_row(const struct mirror *mirror, uint64_t id) {
    struct row anchor;
    if (id == ANCHOR_ID)
        return world_anchor(mirror->replicator.world, &anchor) ? (struct row){0} : anchor;
    const struct portrait *portrait = portrait_of(mirror, id);
    return portrait && !portrait->gone ? portrait_row(mirror, portrait) : (struct row){0};
}

static uint64_t kin_id(struct portrait *portrait, enum trait_sort sort) {
    portrait->next_trait = 0; /* a server sends these first */
    const struct trait *trait = portrait_find(portrait, &(struct trait){.sort = sort});
    return trait ? trait->value.id : 0;
}

/* The anchor, if it has no other. */
static struct row owner_row(const struct mirror *mirror, struct portrait *portrait) {
    uint64_t id = kin_id(portrait, TRAIT_OWNER);
    return mirror_row(mirror, id ? id : ANCHOR_ID);
}

static bool has_reached(struct row row, enum stage stage) {
    return row.page && row_state(row)->stage >= stage;
}

static bool is_likeness(struct row row, const struct portrait *portrait) {
    const struct symbol *class = row.page->table->class->definition.symbol;
    return class->name.key == portrait->class.key && class->feature.key == portrait->feature.key;
}

static void forget_mirror(struct mirror *mirror, struct portrait *portrait) {
    if (portrait->mirror.id) map_remove(&mirror->by_mirror, portrait->mirror.id);
    portrait->mirror = DAVIT_NO_ACTOR;
}

/* One that has a new owner goes to the anchor first. So it does not end with its old owner, and no
 * cycle forms on the way when two trade places. */
static void leave_old_owners(const struct mirror *mirror) {
    PORTRAITS_EACH(portrait, mirror) {
        struct row row = portrait_row(mirror, portrait);
        if (row.page && !portrait->gone && !row_equal(kin_owner(row), owner_row(mirror, portrait)))
            (void)kin_set_owner(row, (struct row){0});
    }
}

void mirror_sweep(struct mirror *mirror, davit_end_reason reason) {
    struct picture *picture = &mirror->replicator.picture;
    leave_old_owners(mirror);
    struct portrait *next = picture_next(picture, NULL);
    for (struct portrait *at; (at = next) != NULL;) {
        next = picture_next(picture, at);
        struct row row = portrait_row(mirror, at);
        if (row.page && (at->gone || !is_likeness(row, at))) actor_end(row, reason);
        if (!at->gone) continue;
        forget_mirror(mirror, at);
        picture_remove(mirror->replicator.world->base, picture, at);
    }
}

/* Links those that have not begun play, each after its owner. */
static struct portrait *list_unbegun(struct mirror *mirror) {
    struct portrait *first = NULL;
    struct portrait **end = &first;
    mirror->pass++;
    PORTRAITS_EACH(portrait, mirror) {
        for (struct portrait *at = portrait; at && at->pass != mirror->pass &&
                                             !has_reached(portrait_row(mirror, at), STAGE_PLAYING);
             at = portrait_of(mirror, kin_id(at, TRAIT_OWNER))) {
            at->pass = mirror->pass;
            at->next_unbegun = *end;
            *end = at;
        }
        if (*end) end = &portrait->next_unbegun;
    }
    return first;
}

static davit_status find_class(struct world *world, const struct portrait *portrait,
                               struct class **class) {
    struct viewer viewer = origin_viewer(&world->origin);
    char name[2 * NAME_LIMIT + 2];
    (void)snprintf(name, sizeof name, "%s:%s", name_text(world->base, portrait->feature),
                   name_text(world->base, portrait->class));
    TRY(class_find(&world->realm->registry, &viewer, name, class));
    if ((*class)->replicated) return DAVIT_OK;
    return fail(world->base, DAVIT_INVALID, "the class '%s' is not replicated here", name);
}

static davit_status allocate(struct mirror *mirror, struct portrait *portrait, struct row owner) {
    struct world *world = mirror->replicator.world;
    struct spawn spawn = {.owner = owner, .flags = ROW_MIRRORED};
    struct row row;
    TRY(find_class(world, portrait, &spawn.class));
    TRY(actor_allocate(world->origin.home, &spawn, &row));
    forget_mirror(mirror, portrait);
    if (map_put(world->base, &mirror->by_mirror, row_actor(row).id, portrait)) {
        actor_end(row, DAVIT_END_DESTROYED);
        return DAVIT_NO_MEMORY;
    }
    portrait->mirror = row_actor(row);
    return DAVIT_OK;
}

/* A run of one class is tried, and reported, once. */
static void allocate_all(struct mirror *mirror, struct portrait *first) {
    struct base *base = mirror->replicator.world->base;
    const struct portrait *failed = NULL;
    for (struct portrait *at = first; at; at = at->next_unbegun) {
        struct row owner = owner_row(mirror, at);
        if (portrait_row(mirror, at).page || !owner.page) continue;
        if (failed && failed->class.key == at->class.key &&
            failed->feature.key == at->feature.key) {
            at->refused = true;
            continue;
        }
        davit_status status = allocate(mirror, at, owner);
        if (status && !at->refused)
            base_log(base, DAVIT_LOG_WARNING, status, NULL, "the server's %s is held back: %s",
                     name_text(base, at->class), base->error);
        at->refused = status;
        if (status) failed = at;
    }
}

/* What is refused here, a cycle or memory, is tried again in the next frame. */
static void match_kin(const struct mirror *mirror, struct portrait *portrait) {
    struct row row = portrait_row(mirror, portrait);
    if (!row.page) return;
    struct row owner = owner_row(mirror, portrait);
    if (owner.page && !row_equal(owner, kin_owner(row))) (void)kin_set_owner(row, owner);
    (void)kin_place_root(row, mirror_row(mirror, kin_id(portrait, TRAIT_ROOT)));
}

static bool is_initialized(const struct mirror *mirror, const struct portrait *portrait) {
    return has_reached(portrait_row(mirror, portrait), STAGE_POST_INITIALIZE);
}

/* A class may have delayed its construction, and been let go by a callback of this very frame. */
static void begin_play(const struct mirror *mirror, struct portrait *portrait) {
    if (!is_initialized(mirror, portrait) ||
        !has_reached(owner_row(mirror, portrait), STAGE_PLAYING))
        return;
    values_write(mirror, portrait, NULL);
    values_notify(mirror, portrait, NULL);
    if (marks_match(mirror, portrait)) return;
    struct row row = portrait_row(mirror, portrait);
    if (row.page) actor_advance(row, STAGE_PLAYING);
}

void mirror_update(struct mirror *mirror, bool admits) {
    struct portrait *unbegun = list_unbegun(mirror);
    if (admits) allocate_all(mirror, unbegun);
    PORTRAITS_EACH(portrait, mirror) match_kin(mirror, portrait);
    for (const struct portrait *at = unbegun; at; at = at->next_unbegun) {
        struct row row = portrait_row(mirror, at);
        if (row.page) actor_advance(row, STAGE_POST_INITIALIZE);
    }
    PORTRAITS_EACH(portrait, mirror) {
        if (is_initialized(mirror, portrait)) values_write(mirror, portrait, NULL);
    }
    PORTRAITS_EACH(portrait, mirror) {
        if (!is_initialized(mirror, portrait)) continue;
        values_notify(mirror, portrait, NULL);
        (void)marks_match(mirror, portrait); /* tried again in the next frame */
    }
    for (struct portrait *at = unbegun; at; at = at->next_unbegun) begin_play(mirror, at);
}
