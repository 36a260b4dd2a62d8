#include "world/tick.h"

#include "base/names.h"
#include "scope/dispatch.h"
#include "world/override.h"

static void remove_tick(struct ledger *ledger, struct entry *entry) {
    struct tick *tick = ((struct tick_entry *)entry)->tick;
    VEC_DROP(&tick->origin->world->ticks, tick);
    tick->origin->world->ticks_changed = true;
    tick->origin->world->departures++;
    tick->entry = NULL;
    dispatch_retire(ledger, tick);
}

static davit_name tick_label(const struct entry *entry) {
    return ((const struct tick_entry *)entry)->tick->name;
}

const struct entry_kind tick_kind = {.name = "tick", .undo = remove_tick, .label = tick_label};
static const struct entry_kind type_tick_kind = {.name = "tick",
                                                 .flags = KIND_DERIVED | KIND_WEIGHTLESS,
                                                 .undo = remove_tick,
                                                 .label = tick_label};

/* The two versions of a feature that is being reloaded are not ordered against each other, so the
 * new one may reverse the old one's order. */
static bool follows(const struct tick *tick, const struct tick *other) {
    enum era era = tick->origin->holder->era;
    enum era other_era = other->origin->holder->era;
    return tick->after.key && tick->after.key == other->name.key && tick->group == other->group &&
           (era == other_era || era == ERA_STEADY || other_era == ERA_STEADY);
}

/* Raises each tick above those that it follows, and as far if there are none. False if that never
 * ends. */
static bool set_levels(struct world *world) {
    VEC_EACH(tick, &world->ticks) (*tick)->level = (*tick)->after.key != 0;
    for (uint32_t pass = 0; pass <= world->ticks.count; pass++) {
        bool raised = false;
        VEC_EACH(tick, &world->ticks) {
            if (!(*tick)->after.key) continue;
            VEC_EACH(other, &world->ticks) {
                if (!follows(*tick, *other) || (*tick)->level > (*other)->level) continue;
                (*tick)->level = (*other)->level + 1;
                raised = true;
            }
        }
        if (!raised) return true;
    }
    return false;
}

static bool is_followed(const struct world *world, const struct tick *tick) {
    VEC_EACH(other, &world->ticks) {
        if (follows(*other, tick)) return true;
    }
    return false;
}

static davit_status enlist(struct scope *scope, const struct entry_kind *kind,
                           const struct tick *made, davit_entry *handle) {
    struct world *world = scope->origin->world;
    TRY(VEC_RESERVE(world->base, &world->ticks, world->ticks.count + 1));
    TRY(VEC_RESERVE(world->base, &world->tick_order, world->ticks.count + 1));
    struct tick *tick = mem_copy(world->base, made, sizeof *made);
    struct tick_entry *entry;
    davit_status status = tick ? ENTRY_ADD(world->ledger, scope, kind, &entry) : DAVIT_NO_MEMORY;
    if (status) {
        mem_free(world->base, tick);
        return status;
    }
    tick->entry = &entry->entry;
    tick->origin = scope->origin;
    tick->scope_id = scope->entry.id;
    tick->serial = ++world->realm->serial;
    entry->tick = world->ticks.items[world->ticks.count++] = tick;
    world->ticks_changed = true;
    if (tick->after.key && is_followed(world, tick) && !set_levels(world)) {
        entry_release(world->ledger, &entry->entry);
        return fail(world->base, DAVIT_CYCLE,
                    "the tick '%s' is to run after '%s', which runs after it",
                    name_text(world->base, made->name), name_text(world->base, made->after));
    }
    entry_give(&entry->entry, handle);
    return DAVIT_OK;
}

static davit_status add_column(const struct origin *origin, struct tick *tick, const char *name) {
    struct viewer viewer = origin_viewer(origin);
    struct type *type;
    if (tick->type_count == DAVIT_TICK_COLUMNS)
        return fail(origin->world->base, DAVIT_LIMIT, "a tick has at most %d columns",
                    DAVIT_TICK_COLUMNS);
    TRY(type_find(&origin->world->realm->registry, &viewer, name, &type));
    tick->types[tick->type_count++] = type->definition.symbol;
    return DAVIT_OK;
}

davit_status tick_add(struct scope *scope, const davit_tick_desc *desc, davit_entry *handle) {
    struct base *base = scope->origin->world->base;
    struct tick tick = {.name = scope->origin->code->name,
                        .group = desc->group,
                        .run = desc->run,
                        .user = desc->user};
    if ((unsigned)desc->group > DAVIT_POST_UPDATE)
        return fail(base, DAVIT_INVALID, "there is no tick group %u", (unsigned)desc->group);
    if (desc->name) TRY(name_intern(base, desc->name, &tick.name));
    if (desc->after) TRY(name_intern(base, desc->after, &tick.after));
    TRY(seconds_to_time(base, "a tick's interval", desc->interval, &tick.interval));
    for (const char *const *name = desc->types; name && *name; name++)
        TRY(add_column(scope->origin, &tick, *name));
    return enlist(scope, &tick_kind, &tick, handle);
}

/* The type's own tick, which has no `run` until tick_start_for_type(). */
static davit_status place_for_type(struct origin *origin, const struct type *type,
                                   struct tick **placed) {
    const struct world *world = origin->world;
    VEC_EACH(tick, &world->ticks) {
        *placed = *tick;
        if ((*tick)->of_type == type) return DAVIT_OK;
    }
    struct tick tick = {.name = type->definition.name,
                        .after = type->tick_after,
                        .group = type->desc.tick_group,
                        .of_type = type,
                        .user = type->desc.user};
    TRY(seconds_to_time(world->base, "a tick's interval", type->desc.tick_interval,
                        &tick.interval));
    TRY(enlist(origin->home, &type_tick_kind, &tick, NULL));
    *placed = world->ticks.items[world->ticks.count - 1];
    return DAVIT_OK;
}

davit_status ticks_place_types(struct origin *origin) {
    LIST_EACH(const struct definition, definition, &origin->holder->definitions, in_owner) {
        const struct type *type = (const struct type *)definition;
        struct tick *tick;
        if (definition->symbol->kind != SYMBOL_TYPE || !type->desc.tick) continue;
        TRY(place_for_type(origin, type, &tick));
    }
    return DAVIT_OK;
}

davit_status tick_start_for_type(struct origin *origin, const struct type *type) {
    struct base *base = origin->world->base;
    struct tick *tick;
    TRY(place_for_type(origin, type, &tick));
    if (tick->run) return DAVIT_OK;
    tick->types[0] = type->definition.symbol;
    tick->type_count = 1;
    VEC_EACH(with, &type->tick_with) {
        davit_status status = add_column(origin, tick, name_text(base, *with));
        if (status) return fail_within(base, status, "the tick of %s", name_text(base, tick->name));
    }
    tick->run = type->desc.tick;
    return DAVIT_OK;
}

struct disabler {
    struct entry entry;
    davit_name name;
};

static davit_name disabler_label(const struct entry *entry) {
    return ((const struct disabler *)entry)->name;
}

static const struct entry_kind disabler_kind = {.name = "disabled tick", .label = disabler_label};

davit_status tick_disable(struct scope *scope, davit_name name, davit_entry *handle) {
    struct world *world = scope->origin->world;
    struct disabler *disabler;
    TRY(ENTRY_ADD(world->ledger, scope, &disabler_kind, &disabler));
    disabler->name = name;
    list_append(&world->tick_disablers, &disabler->entry.tie);
    entry_give(&disabler->entry, handle);
    return DAVIT_OK;
}

bool tick_is_disabled(const struct world *world, const struct tick *tick) {
    LIST_EACH(const struct disabler, disabler, &world->tick_disablers, entry.tie) {
        if (disabler->name.key == tick->name.key) return true;
    }
    return false;
}

static bool runs_before(const void *first, const void *second, const void *base) {
    const struct tick *a = first;
    const struct tick *b = second;
    if (a->level != b->level) return a->level < b->level;
    int order = name_compare(base, a->name, b->name);
    if (!order)
        order = rank_compare(base, (struct rank){.origin = a->origin},
                             (struct rank){.origin = b->origin});
    return order ? order < 0 : a->serial < b->serial;
}

void ticks_schedule(struct world *world) {
    if (!world->ticks_changed) return;
    world->ticks_changed = false;
    set_levels(world);
    sort_pointers(world->ticks.items, world->ticks.count, runs_before, world->base);
    world->tick_order.count = 0;
    VEC_EACH(tick, &world->ticks)
        world->tick_order.items[world->tick_order.count++] = (*tick)->entry->id;
}
