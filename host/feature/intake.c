#include "feature/intake.h"

davit_status intake_push(struct intake *intake, struct unit *unit, unsigned roles) {
    davit_status status =
        VEC_PUSH(intake->features->base, &intake->items, (struct intake_item){unit, roles});
    if (status) unit_release(unit);
    return status;
}

static struct unit *existing_unit(const struct intake *intake, const struct manifest *manifest) {
    struct unit *unit = map_get(&intake->units, manifest->name.key);
    if (!unit) unit = features_find(intake->features, manifest->name);
    return unit && unit->owner.era != ERA_LEAVING ? unit : NULL;
}

static bool is_present(const struct unit *unit, const struct world *world) {
    return unit && world && owner_origin(&unit->owner, world->index);
}

static davit_status take_in(struct intake *intake, struct manifest *manifest, unsigned roles,
                            struct unit **unit) {
    struct base *base = intake->features->base;
    if (*unit)
        (*unit)->references++;
    else
        TRY(unit_create(intake->features, manifest, intake->era, unit));
    TRY(intake_push(intake, *unit, roles));
    TRY(map_put(base, &intake->manifests, manifest->name.key, manifest));
    return map_put(base, &intake->units, manifest->name.key, *unit);
}

static davit_status take_in_needed(struct intake *intake, const struct resolution *resolution,
                                   const struct world *world, unsigned roles, const bool *needed,
                                   struct unit **units) {
    for (uint32_t i = 0; i < resolution->features.count; i++) {
        const struct resolved *resolved = &resolution->features.items[i];
        units[i] = needed[i] ? existing_unit(intake, resolved->manifest) : NULL;
        if (!needed[i] || is_present(units[i], world)) continue;
        TRY(take_in(intake, resolved->manifest, roles, &units[i]));
        for (uint32_t edge = 0; edge < resolved->edge_count; edge++)
            TRY(unit_require(units[i],
                             units[resolution->edges.items[resolved->first_edge + edge]]));
    }
    return DAVIT_OK;
}

davit_status intake_add(struct intake *intake, const struct resolution *resolution,
                        const struct world *world, unsigned roles, struct unit **units) {
    struct base *base = intake->features->base;
    bool *needed = mem_alloc(base, resolution->features.count * sizeof *needed);
    if (!needed) return DAVIT_NO_MEMORY;
    for (uint32_t i = resolution->features.count; i-- > 0;) {
        const struct resolved *resolved = &resolution->features.items[i];
        needed[i] = needed[i] || resolved->is_root;
        if (!needed[i] || is_present(existing_unit(intake, resolved->manifest), world)) continue;
        for (uint32_t edge = 0; edge < resolved->edge_count; edge++)
            needed[resolution->edges.items[resolved->first_edge + edge]] = true;
    }
    davit_status status = take_in_needed(intake, resolution, world, roles, needed, units);
    mem_free(base, needed);
    return status;
}

void intake_free(struct intake *intake) {
    struct base *base = intake->features->base;
    while (intake->items.count) unit_release(intake->items.items[--intake->items.count].unit);
    VEC_FREE(base, &intake->items);
    map_free(base, &intake->manifests);
    map_free(base, &intake->units);
}
