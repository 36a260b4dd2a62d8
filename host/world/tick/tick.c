#include "world/tick/tick.h"

#include "base/names.h"
#include "base/values.h"

static void join_name(struct tick *tick, struct tick_name *bare) {
    struct tick_name *name = tick->qualified;
    name->bare = bare;
    if (list_is_empty(&name->ticks)) list_append(&bare->qualified, &name->in_bare);
    list_append(&name->ticks, &tick->in_name);
}

static void leave_name(struct tick *tick) {
    struct tick_name *name = tick->qualified;
    list_remove(&tick->in_name);
    if (list_is_empty(&name->ticks)) list_remove(&name->in_bare);
    tick_name_doubt(tick->origin->world, name);
    tick_name_doubt(tick->origin->world, name->bare);
}

static void remove_tick(struct ledger *ledger, struct entry *entry) {
    struct tick *tick = ((struct tick_entry *)entry)->tick;
    struct world *world = tick->origin->world;
    struct tick *last = world->ticks.items[--world->ticks.count];
    world->ticks.items[last->place = tick->place] = last;
    leave_name(tick);
    VEC_EACH(reference, &tick->references) list_remove(&reference->in_name);
    VEC_FREE(world->base, &tick->references);
    world->ticks_changed = true;
    world->departures++;
    tick->entry = NULL;
    dispatch_retire(ledger, (void *)tick->matches.columns.items);
    dispatch_retire(ledger, tick);
}

static davit_name tick_label(const struct entry *entry) {
    return ((const struct tick_entry *)entry)->tick->name;
}

static davit_status copy_tick(const struct entry *entry, struct scope *to, davit_entry *copy);

const struct entry_kind tick_kind = {
    .name = "tick", .undo = remove_tick, .label = tick_label, .copy = copy_tick};
const struct entry_kind type_tick_kind = {.name = "tick",
                                          .flags = KIND_DERIVED | KIND_WEIGHTLESS | KIND_LINGERS,
                                          .undo = remove_tick,
                                          .label = tick_label};

static davit_status refer(const struct origin *origin, struct tick *tick, davit_name name,
                          enum tick_use use) {
    struct tick_reference reference;
    TRY(tick_reference_make(origin, name, use, &reference));
    return VEC_PUSH(origin->world->base, &tick->references, reference);
}

/* Takes over the references of `made` once it has an entry. Those that it leaves are the caller's
 * to free. */
static davit_status enlist(struct scope *scope, const struct entry_kind *kind, struct tick *made,
                           davit_entry *handle) {
    struct world *world = scope->origin->world;
    struct tick_name *bare;
    TRY(VEC_RESERVE(world->base, &world->ticks, world->ticks.count + 1));
    TRY(VEC_RESERVE(world->base, &world->tick_order, world->ticks.count + 1));
    TRY(tick_names_make(scope->origin, made->name, &bare, &made->qualified));
    struct tick *tick = mem_copy(world->base, made, sizeof *made);
    struct tick_entry *entry;
    davit_status status = tick ? ENTRY_ADD(world->ledger, scope, kind, &entry) : DAVIT_NO_MEMORY;
    if (status) {
        mem_free(world->base, tick);
        return status;
    }
    memset(&made->references, 0, sizeof made->references);
    tick->entry = &entry->entry;
    tick->origin = scope->origin;
    tick->scope_id = scope->entry.id;
    tick->serial = ++world->runtime->serial;
    tick->place = world->ticks.count++;
    entry->tick = world->ticks.items[tick->place] = tick;
    world->ticks_changed = true;
    join_name(tick, bare);
    VEC_EACH(reference, &tick->references) {
        reference->tick = tick;
        tick_reference_use(reference);
    }
    status = tick_check_cycle(tick);
    if (!status) status = tick_name_learn(world, tick->qualified);
    if (status)
        entry_release(world->ledger, &entry->entry);
    else
        entry_give(&entry->entry, handle);
    return status;
}

static davit_status copy_tick(const struct entry *entry, struct scope *to, davit_entry *copy) {
    const struct tick *old = ((const struct tick_entry *)entry)->tick;
    struct tick tick = {.name = old->name,
                        .group = old->group,
                        .interval = old->interval,
                        .type_count = old->type_count,
                        .flags = old->flags,
                        .run = old->run,
                        .user = old->user};
    memcpy((void *)tick.types, (const void *)old->types, sizeof tick.types);
    davit_status status = DAVIT_OK;
    VEC_EACH(reference, &old->references) {
        if (!status) status = refer(to->origin, &tick, reference->name->name, reference->use);
    }
    if (!status) status = enlist(to, &tick_kind, &tick, copy);
    VEC_FREE(to->origin->world->base, &tick.references);
    return status;
}

static davit_status add_column(const struct origin *origin, struct tick *tick, const char *name) {
    struct viewer viewer = origin_viewer(origin);
    struct type *type;
    if (tick->type_count == DAVIT_TICK_COLUMNS)
        return fail(origin->world->base, DAVIT_LIMIT, "a tick has at most %d columns",
                    DAVIT_TICK_COLUMNS);
    TRY(type_find(&origin->world->runtime->registry, &viewer, name, &type));
    TRY(tick_check_stride(origin->world->base, origin->code, tick->name, type));
    tick->types[tick->type_count++] = type->definition.symbol;
    return DAVIT_OK;
}

/* `one` and `more` may be NULL. */
static davit_status refer_to_all(const struct origin *origin, struct tick *tick, const char *one,
                                 const char *const *more, enum tick_use use) {
    const char *const *lists[] = {DAVIT_NAMES(one), more};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        for (const char *const *text = lists[i]; text && *text; text++) {
            davit_name name;
            TRY(name_intern(origin->world->base, *text, &name));
            TRY(refer(origin, tick, name, use));
        }
    }
    return DAVIT_OK;
}

static davit_status check_flags(struct base *base, uint64_t flags, bool has_types) {
    uint64_t unknown = flags & ~(uint64_t)(DAVIT_TICK_MASKED | DAVIT_TICK_PARALLEL);
    if (unknown)
        return fail(base, DAVIT_INVALID, "there is no tick flag %#llx",
                    (unsigned long long)unknown);
    if (flags && !has_types)
        return fail(base, DAVIT_INVALID, "only a tick over component types can be %s",
                    flags & DAVIT_TICK_PARALLEL ? "parallel" : "masked");
    return DAVIT_OK;
}

davit_status tick_add(struct scope *scope, const davit_tick_desc *desc, davit_entry *handle) {
    struct base *base = scope->origin->world->base;
    struct tick tick = {.name = scope->origin->code->name,
                        .group = desc->group,
                        .flags = (uint32_t)desc->flags,
                        .run = desc->run,
                        .user = desc->user};
    if ((unsigned)desc->group > DAVIT_POST_UPDATE)
        return fail(base, DAVIT_INVALID, "there is no tick group %u", (unsigned)desc->group);
    TRY(check_flags(base, desc->flags, desc->types && *desc->types));
    if (desc->name) TRY(name_intern(base, desc->name, &tick.name));
    TRY(seconds_to_time(base, "a tick's interval", desc->interval, &tick.interval));
    for (const char *const *name = desc->types; name && *name; name++)
        TRY(add_column(scope->origin, &tick, *name));
    davit_status status =
        refer_to_all(scope->origin, &tick, desc->after, desc->after_all, USE_AFTER);
    if (!status)
        status = refer_to_all(scope->origin, &tick, desc->before, desc->before_all, USE_BEFORE);
    if (!status) status = enlist(scope, &tick_kind, &tick, handle);
    VEC_FREE(base, &tick.references);
    return status;
}

static struct tick *find_for_type(const struct world *world, const struct type *type) {
    const struct tick_name *name = map_get(&world->tick_names, type->definition.qualified.key);
    LIST_EACH(struct tick, tick, name ? &name->ticks : NULL, in_name) {
        if (tick->of_type == type) return tick;
    }
    return NULL;
}

/* The type's own tick, which has no `run` until tick_start_for_type(). */
static davit_status place_for_type(struct origin *origin, const struct type *type,
                                   struct tick **placed) {
    const struct world *world = origin->world;
    *placed = find_for_type(world, type);
    if (*placed) return DAVIT_OK;
    struct tick tick = {.name = type->definition.name,
                        .group = type->desc.tick_group,
                        .flags = (uint32_t)type->desc.tick_flags,
                        .of_type = type,
                        .user = type->desc.user};
    TRY(seconds_to_time(world->base, "a tick's interval", type->desc.tick_interval,
                        &tick.interval));
    if (type->tick_after.key) TRY(refer(origin, &tick, type->tick_after, USE_AFTER));
    davit_status status = enlist(origin->home, &type_tick_kind, &tick, NULL);
    VEC_FREE(world->base, &tick.references);
    TRY(status);
    *placed = world->ticks.items[world->ticks.count - 1];
    return DAVIT_OK;
}

davit_status ticks_place_types(struct origin *origin) {
    LIST_EACH(const struct definition, definition, &origin->holder->definitions, in_contributor) {
        const struct type *type = (const struct type *)definition;
        struct tick *tick;
        if (definition->symbol->kind != SYMBOL_TYPE || !type->desc.tick) continue;
        TRY(place_for_type(origin, type, &tick));
    }
    return DAVIT_OK;
}

static davit_status place_everywhere(struct runtime *runtime, const struct type *type) {
    struct tick *tick;
    davit_status status = DAVIT_OK;
    WORLDS_EACH(world, runtime) {
        if (!world->ending && !status) status = place_for_type(&world->origin, type, &tick);
    }
    if (!status) return DAVIT_OK;
    WORLDS_EACH(world, runtime) {
        tick = find_for_type(world, type);
        if (tick) entry_release(&runtime->ledger, tick->entry);
    }
    return status;
}

davit_status ticks_define_type(struct runtime *runtime, struct scope *scope,
                               const davit_component_desc *desc) {
    const struct contributor *code = scope->origin->code;
    if (check_flags(runtime->base, desc->tick_flags, true))
        return fail_within(runtime->base, DAVIT_INVALID, "component type '%s'",
                           desc->name ? desc->name : "");
    TRY(type_define(&runtime->registry, scope, desc));
    const struct type *type =
        (struct type *)LIST_LAST(struct definition, &code->definitions, in_contributor);
    davit_status status = ticks_check_with(runtime, type);
    /* A reload does not know yet which users will leave with it, and checks them later. */
    if (!status && code->reload_phase != RELOAD_ARRIVING) status = ticks_check_users(runtime, type);
    if (!status && desc->tick && code->is_game) status = place_everywhere(runtime, type);
    if (status) entry_release(&runtime->ledger, type->definition.entry);
    return status;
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

void ticks_schedule(struct world *world) {
    tick_names_warn(world);
    if (!world->ticks_changed) return;
    world->ticks_changed = false;
    ticks_sort(world);
    /* Nothing waits for a tick of a paused reload's new version yet, so this order will not last.
     */
    VEC_EACH(tick, &world->ticks) {
        if ((*tick)->origin->holder->reload_phase == RELOAD_ARRIVING) world->ticks_changed = true;
    }
    uint32_t place = 0;
    for (uint32_t group = 0; group < TICK_GROUPS; group++) {
        for (; place < world->ticks.count && world->ticks.items[place]->group == group; place++) {
            world->ticks.items[place]->place = place;
            world->tick_order.items[place] = world->ticks.items[place]->entry->id;
        }
        world->group_ends[group] = world->tick_order.count = place;
    }
}

void ticks_free(struct world *world) {
    tick_names_free(world);
    VEC_FREE(world->base, &world->ticks);
    VEC_FREE(world->base, &world->tick_order);
}
