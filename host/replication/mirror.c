#include "replication/mirror.h"

#include "base/names.h"
#include "base/store.h"
#include "schema/migration.h"
#include "world/actor/actor.h"
#include "world/actor/hierarchy.h"
#include "world/actor/label.h"
#include "world/component/override.h"

/* Those of which all is due. The rest have a mirror in play, and only values to be written. */
#define ALL_DUE_EACH(actor, mirror)                                                                \
    DUE_EACH(actor, &(mirror)->replicator.snapshot) if ((actor)->due == DUE_ALL)

static struct actor_snapshot *actor_by_id(const struct mirror *mirror, uint64_t id) {
    return id ? map_get(&mirror->replicator.snapshot.by_id, id) : NULL;
}

/* Its living mirror, or none. `actor` may be NULL. */
static struct row mirror_of(const struct mirror *mirror, const struct actor_snapshot *actor) {
    return directory_find_living(&mirror->replicator.world->runtime->directory,
                                 actor ? actor->mirror : DAVIT_NO_ACTOR);
}

struct row mirror_row(const struct mirror *mirror, uint64_t id) {
    struct row anchor;
    if (id == ANCHOR_ID)
        return world_anchor(mirror->replicator.world, &anchor) ? (struct row){0} : anchor;
    const struct actor_snapshot *actor = actor_by_id(mirror, id);
    return actor && !actor->gone ? mirror_of(mirror, actor) : (struct row){0};
}

static uint64_t related_id(struct actor_snapshot *actor, enum property_sort sort) {
    actor->next_property = 0; /* a server sends these first */
    const struct property *property = property_find(actor, &(struct property){.sort = sort});
    return property ? property->value.id : 0;
}

/* The anchor, if it has no other. */
static struct row owner_row(const struct mirror *mirror, struct actor_snapshot *actor) {
    uint64_t id = related_id(actor, PROPERTY_OWNER);
    return mirror_row(mirror, id ? id : ANCHOR_ID);
}

static bool has_reached(struct row row, enum stage stage) {
    return row.page && row_state(row)->stage >= stage;
}

static const char *class_text(const struct base *base, const struct actor_snapshot *actor,
                              char text[QUALIFIED_LIMIT + 1]) {
    (void)snprintf(text, QUALIFIED_LIMIT + 1, "%s:%s", name_text(base, actor->feature),
                   name_text(base, actor->class));
    return text;
}

static bool has_class_name(struct row row, const struct actor_snapshot *actor) {
    const struct definition *class = &row.page->table->class->definition;
    return class->name.key == actor->class.key &&
           class->contributor->name.key == actor->feature.key;
}

/* A reload may have renamed the class here before the server says so. */
static bool is_likeness(struct row row, const struct actor_snapshot *actor) {
    if (has_class_name(row, actor)) return true;
    const struct definition *class = &row.page->table->class->definition;
    const struct world *world = row_world(row);
    char text[QUALIFIED_LIMIT + 1];
    const struct definition *meant =
        migrate_name(&world->runtime->registry, world->index, SYMBOL_CLASS,
                     name_lookup(world->base, class_text(world->base, actor, text)));
    return meant && meant->symbol == class->symbol;
}

static void forget_mirror(struct mirror *mirror, struct actor_snapshot *actor) {
    if (actor->mirror.id) map_remove(&mirror->by_mirror, actor->mirror.id);
    actor->mirror = DAVIT_NO_ACTOR;
}

static void try_again(struct mirror *mirror, struct actor_snapshot *actor) {
    snapshot_make_due(&mirror->replicator.snapshot, actor, DUE_ALL);
    actor->is_unsettled = true;
}

/* Its mirror has come or gone, and so those that name it read differently. */
static void show(struct mirror *mirror, struct actor_snapshot *actor, bool is_shown) {
    actor->is_shown = is_shown;
    snapshot_make_referrers_due(&mirror->replicator.snapshot, actor->id);
}

/* One that has a new owner goes to the anchor first. So it does not end with its old owner, and no
 * cycle forms on the way when two trade places. */
static void leave_old_owners(const struct mirror *mirror) {
    ALL_DUE_EACH(actor, mirror) {
        struct row row = mirror_of(mirror, actor);
        if (row.page && !actor->gone && !row_equal(actor_owner(row), owner_row(mirror, actor)))
            (void)actor_set_owner(row, (struct row){0});
    }
}

struct removing {
    struct mirror *mirror;
    davit_end_reason reason;
};

static enum fate end_if_gone(void *user, struct actor_snapshot *actor) {
    const struct removing *removing = user;
    if (actor->due != DUE_ALL) return FATE_DUE;
    struct row row = mirror_of(removing->mirror, actor);
    if (row.page && (actor->gone || !is_likeness(row, actor)))
        actor_end(row, actor->is_hidden ? DAVIT_END_REMOVED_FROM_WORLD : removing->reason);
    if (!actor->gone) return FATE_DUE;
    forget_mirror(removing->mirror, actor);
    return FATE_REMOVED;
}

void mirror_remove_gone(struct mirror *mirror, davit_end_reason reason) {
    struct snapshot *snapshot = &mirror->replicator.snapshot;
    ALL_DUE_EACH(actor, mirror) {
        if (actor->gone) show(mirror, actor, false);
    }
    snapshot_sort_due(snapshot);
    leave_old_owners(mirror);
    snapshot_sift(mirror->replicator.world->base, snapshot, end_if_gone,
                  &(struct removing){mirror, reason});
}

static struct order_node *if_unbegun(const struct mirror *mirror, struct actor_snapshot *actor) {
    return actor && !has_reached(mirror_of(mirror, actor), STAGE_PLAYING) ? &actor->in_order : NULL;
}

static struct order_node *unbegun_owner(const struct order *order, const struct order_node *node) {
    struct actor_snapshot *actor = CONTAINER_OF(node, struct actor_snapshot, in_order);
    if (node->parent) return NULL;
    return if_unbegun(order->user, actor_by_id(order->user, related_id(actor, PROPERTY_OWNER)));
}

static davit_status find_class(struct world *world, const struct actor_snapshot *actor,
                               struct class **class) {
    struct viewer viewer = origin_viewer(&world->origin);
    char name[QUALIFIED_LIMIT + 1];
    TRY(class_find(&world->runtime->registry, &viewer, class_text(world->base, actor, name),
                   class));
    if ((*class)->replicated) return DAVIT_OK;
    return fail(world->base, DAVIT_INVALID, "the class '%s' is not replicated here", name);
}

/* `class` is the actor's, or NULL to have it found. */
static davit_status allocate(struct mirror *mirror, struct actor_snapshot *actor, struct row owner,
                             struct class **class) {
    struct world *world = mirror->replicator.world;
    struct row row;
    if (!*class) TRY(find_class(world, actor, class));
    struct spawn spawn = {.class = *class, .owner = owner, .flags = ROW_MIRRORED};
    TRY(actor_allocate(world->origin.home, &spawn, &row));
    forget_mirror(mirror, actor);
    if (map_put(world->base, &mirror->by_mirror, row_actor(row).id, actor)) {
        actor_end(row, DAVIT_END_DESTROYED);
        return DAVIT_NO_MEMORY;
    }
    actor->mirror = row_actor(row);
    show(mirror, actor, true);
    return DAVIT_OK;
}

/* A run of one class is looked up, and if it fails is tried and reported, once. */
static void allocate_all(struct mirror *mirror, const struct order *unbegun) {
    struct base *base = mirror->replicator.world->base;
    const struct actor_snapshot *last = NULL;
    struct class *class = NULL;
    ORDER_EACH(struct actor_snapshot, at, unbegun, in_order) {
        struct row owner = owner_row(mirror, at);
        if (mirror_of(mirror, at).page || !owner.page) continue;
        bool is_in_run =
            last && last->class.key == at->class.key && last->feature.key == at->feature.key;
        if (is_in_run && last->refused) {
            at->refused = true;
            continue;
        }
        if (!is_in_run) class = NULL;
        davit_status status = allocate(mirror, at, owner, &class);
        if (status && !at->refused)
            base_log(base, DAVIT_LOG_WARNING, status, NULL, "the server's %s is held back: %s",
                     name_text(base, at->class), base->error);
        at->refused = status;
        last = at;
    }
}

/* What is refused here, a cycle or memory, is tried again in the next frame. */
static void match_hierarchy(struct mirror *mirror, struct actor_snapshot *actor) {
    struct row row = mirror_of(mirror, actor);
    if (!row.page) return;
    struct row owner = owner_row(mirror, actor);
    if (owner.page && !row_equal(owner, actor_owner(row)) && actor_set_owner(row, owner))
        try_again(mirror, actor);
    struct row root = mirror_row(mirror, related_id(actor, PROPERTY_ROOT));
    bool has_root =
        !actor_root_has_ended(row) && row_equal(actor_root(row), root.page ? root : row);
    if (!has_root && actor_place_root(row, root)) try_again(mirror, actor);
}

static bool is_initialized(const struct mirror *mirror, const struct actor_snapshot *actor) {
    return has_reached(mirror_of(mirror, actor), STAGE_POST_INITIALIZE);
}

/* States and withdraws facts and tags. */
static davit_status labels_match(const struct mirror *mirror, struct actor_snapshot *actor) {
    struct scope *scope = mirror->replicator.scope;
    const struct runtime *runtime = mirror->replicator.world->runtime;
    struct ledger *ledger = mirror->replicator.world->ledger;
    struct row row = mirror_of(mirror, actor);
    if (!row.page) return DAVIT_OK;
    WALK_EACH(ledger, struct label, label, row_entries(row, ON_ACTOR_LABELS)) {
        struct property stated = {.sort = label->entry.kind == &fact_kind ? PROPERTY_FACT
                                                                          : PROPERTY_TAG,
                                  .name = label->name};
        if (label->entry.scope == scope && !property_find(actor, &stated))
            entry_release(ledger, &label->entry);
    }
    VEC_EACH(property, &actor->properties) {
        if (row_has(row, ROW_DEAD)) break;
        if (property->sort == PROPERTY_TAG)
            TRY(label_add(scope, &tag_kind, row, property->name, NULL));
        if (property->sort == PROPERTY_FACT && property->name.key != runtime->actor_ready.key)
            TRY(label_add(scope, &fact_kind, row, property->name, NULL));
    }
    return DAVIT_OK;
}

/* A class may have delayed its construction, and been let go by a callback of this very frame. */
static void begin_play(struct mirror *mirror, struct actor_snapshot *actor) {
    if (!is_initialized(mirror, actor) || !has_reached(owner_row(mirror, actor), STAGE_PLAYING))
        return;
    mirror_write_values(mirror, actor, NULL);
    mirror_tell_changes(mirror, actor, NULL);
    if (labels_match(mirror, actor)) return;
    struct row row = mirror_of(mirror, actor);
    if (row.page) actor_advance(row, STAGE_PLAYING);
}

static void note_change(void *user, davit_actor actor) {
    struct mirror *mirror = user;
    snapshot_make_due(&mirror->replicator.snapshot, map_get(&mirror->by_mirror, actor.id), DUE_ALL);
}

static void note_touch(void *mirror, struct row row) {
    note_change(mirror, row_actor(row));
}

/* The rows of those that are due arrive in the cache while the shadow is compared. */
static void prefetch_mirrors(const struct replicator *replicator) {
    const struct directory *directory = &replicator->world->runtime->directory;
    DUE_EACH(actor, &replicator->snapshot) {
        if (!actor->mirror.id) continue;
        struct row row = directory_row(directory, (uint32_t)actor->mirror.id);
        if (!row.page || row.index >= row.page->rows) continue;
        __builtin_prefetch(&row.page->actors[row.index]);
        __builtin_prefetch(row_state(row));
    }
}

/* Makes due what has changed in this world. If the shadow cannot tell, that is everything. */
static void find_local_changes(struct mirror *mirror) {
    struct replicator *replicator = &mirror->replicator;
    ALL_DUE_EACH(actor, mirror) actor->is_unsettled = false;
    prefetch_mirrors(replicator);
    if (shadow_compare(&replicator->shadow, replicator->world, note_change, mirror)) {
        ACTORS_EACH(actor, &replicator->snapshot) try_again(mirror, actor);
    }
    shadow_take_touched(&replicator->shadow, note_touch, mirror);
    ALL_DUE_EACH(actor, mirror) {
        if (actor->is_shown && !mirror_of(mirror, actor).page) show(mirror, actor, false);
    }
    snapshot_sort_due(&replicator->snapshot);
}

static void add_named(struct restating *named, const davit_value *value) {
    if (value->kind == DAVIT_KIND_ACTOR && value->as.actor.id > ANCHOR_ID)
        restating_add(named, value->as.actor.id);
    if (value->kind != DAVIT_KIND_LIST) return;
    DAVIT_VALUE_EACH(item, value->as.items) add_named(named, item);
}

static davit_status restate_named(struct replicator *replicator, struct actor_snapshot *actor) {
    struct base *base = replicator->world->base;
    struct restating named =
        restating_begin(base, &replicator->snapshot.references, &actor->referrer);
    VEC_EACH(property, &actor->properties) {
        const struct stored *list =
            property->kind == DAVIT_KIND_LIST ? store_find(base, property->value.id) : NULL;
        if (list && list->has_actors) add_named(&named, list->value);
        if (property->kind == DAVIT_KIND_ACTOR && property->value.id > ANCHOR_ID)
            restating_add(&named, property->value.id);
    }
    return restating_end(&named);
}

/* One that was not in play as the frame began stays due, since the shadow may not know it yet. */
static enum fate settle(void *user, struct actor_snapshot *actor) {
    struct mirror *mirror = user;
    if (actor->due == DUE_NEWS) return FATE_SETTLED;
    struct row row = mirror_of(mirror, actor);
    if (actor->is_unsettled || actor->in_order.pass == mirror->pass || !row.page ||
        !has_class_name(row, actor))
        return FATE_DUE;
    return restate_named(&mirror->replicator, actor) ? FATE_DUE : FATE_SETTLED;
}

void mirror_update(struct mirror *mirror, bool admits) {
    struct snapshot *snapshot = &mirror->replicator.snapshot;
    struct order unbegun = {.pass = ++mirror->pass, .next_parent = unbegun_owner, .user = mirror};
    find_local_changes(mirror);
    ALL_DUE_EACH(actor, mirror) {
        if (if_unbegun(mirror, actor)) order_add(&unbegun, &actor->in_order);
    }
    if (admits && unbegun.first) {
        allocate_all(mirror, &unbegun);
        snapshot_sort_due(snapshot);
    }
    ALL_DUE_EACH(actor, mirror) match_hierarchy(mirror, actor);
    ORDER_EACH(const struct actor_snapshot, at, &unbegun, in_order) {
        struct row row = mirror_of(mirror, at);
        if (row.page) actor_advance(row, STAGE_POST_INITIALIZE);
    }
    DUE_EACH(actor, snapshot) {
        if (is_initialized(mirror, actor)) mirror_write_values(mirror, actor, NULL);
    }
    DUE_EACH(actor, snapshot) {
        if (!is_initialized(mirror, actor)) continue;
        mirror_tell_changes(mirror, actor, NULL);
        if (actor->due == DUE_ALL && labels_match(mirror, actor)) try_again(mirror, actor);
    }
    ORDER_EACH(struct actor_snapshot, at, &unbegun, in_order) begin_play(mirror, at);
    snapshot_sift(mirror->replicator.world->base, snapshot, settle, mirror);
}

static bool is_of(const struct property *property, const struct type *type) {
    return type->definition.name.key == property->type.key &&
           type->definition.contributor->name.key == property->feature.key;
}

static const struct type *type_for(struct row row, const struct property *property) {
    VEC_EACH(column, &row.page->table->columns) {
        const struct type *type = (*column)->type;
        if (is_of(property, type) && definition_is_current(&type->definition)) return type;
    }
    return NULL;
}

/* The field that a property is for, and its component; or NULL if the value has to wait. */
ALWAYS_INLINE const struct field *field_for(struct row row, const struct property *property,
                                            const struct type *only, struct component *component) {
    if (!row.page || property->sort != PROPERTY_FIELD) return NULL;
    const struct type *type = only ? only : type_for(row, property);
    const struct field *field =
        type && is_of(property, type) ? type_field(type, property->name.key) : NULL;
    if (!field || !field->replicated || field->kind != property->kind) return NULL;
    *component = component_find(row, type);
    return component->bytes ? field : NULL;
}

davit_actor mirror_actor(void *mirror, davit_actor sent) {
    return row_actor(mirror_row(mirror, sent.id));
}

/* Makes a list that was sent into one for this field. The server's may have other members. */
static davit_status fit_list(const struct mirror *mirror, const struct field *field,
                             uint64_t bytes[2]) {
    struct base *base = mirror->replicator.world->base;
    const struct stored *list = store_find(base, bytes[0]);
    if (list && list->has_actors) {
        TRY(value_store_mapped(base, list->value, mirror_actor, (void *)mirror, bytes));
        list = store_find(base, bytes[0]);
    }
    if (!list || list->fits == field->item->signature) return DAVIT_OK;
    return field_store(base, field, list->value, CONVERT_CARRIED, bytes);
}

void mirror_write_values(struct mirror *mirror, struct actor_snapshot *actor,
                         const struct type *only) {
    struct row row = mirror_of(mirror, actor);
    VEC_EACH(property, &actor->properties) {
        if (!only && actor->due == DUE_NEWS && !property->is_news) continue;
        if (!only) property->is_news = false;
        struct component component;
        const struct field *field = field_for(row, property, only, &component);
        if (!field) continue;
        uint64_t value[] = {property->value.raw[0], property->value.raw[1]};
        if (property->kind == DAVIT_KIND_ACTOR)
            value[0] = row_actor(mirror_row(mirror, property->value.id)).id;
        if (field->item && fit_list(mirror, field, value)) {
            try_again(mirror, actor);
            continue;
        }
        const struct type *type = component.column->type;
        if (field_write(component, field, value) && type->desc.changed) property->flagged = true;
        shadow_accept(&mirror->replicator.shadow, row, type, field, component.bytes);
    }
}

void mirror_tell_changes(const struct mirror *mirror, struct actor_snapshot *actor,
                         const struct type *only) {
    VEC_EACH(property, &actor->properties) {
        if (!property->flagged || (only && !is_of(property, only))) continue;
        property->flagged = false;
        struct component component;
        const struct field *field = field_for(mirror_of(mirror, actor), property, only, &component);
        if (field) component_notify(component, field);
    }
}
