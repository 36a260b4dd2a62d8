#include "extension/late_set.h"

#include "extension/winner.h"
#include "world/component/lifecycle.h"
#include "world/component/override.h"

#include <string.h>

davit_status late_set_remember(struct row row, const struct type *type, const struct field *field,
                               const void *value) {
    struct world *world = row_world(row);
    const struct column *column = table_column(row.page->table, type);
    if (!column_bytes(column, row) || !column->requests || !column->requests->held) return DAVIT_OK;
    const struct column_request *winner = column_winner_kept(column, row);
    if (!world->manager->has_held || !winner ||
        winner->recipe.fingerprint == component_made_from(column, row))
        return DAVIT_OK;
    struct late_set set = {.actor = row_actor(row),
                           .type = type->definition.symbol,
                           .version = type->definition.version,
                           .field = field ? field->name.key : 0,
                           .fingerprint = winner->recipe.fingerprint,
                           .is_recorded = world->ledger->recording};
    memcpy(set.value, value, field ? field->width : sizeof(bool));
    return VEC_PUSH(world->base, &world->manager->late_sets, set);
}

static void repeat(struct world *world, const struct late_set *set) {
    struct row row = directory_find_living(&world->runtime->directory, set->actor);
    const struct type *type = (const struct type *)set->type->versions[set->version];
    struct component component =
        row.page && type ? component_find(row, type) : (struct component){0};
    if (!component.bytes ||
        component_made_from(table_column(row.page->table, type), row) != set->fingerprint)
        return;
    const struct field *field = type_field(type, set->field);
    if (!field)
        manager_fault(world, component_activate(component, set->value[0] != 0),
                      type->definition.contributor);
    else if (field_write(component, field, set->value))
        component_notify(component, field);
}

void late_sets_repeat(struct world *world, bool has_failed) {
    VEC_EACH(set, &world->manager->late_sets) {
        if (!has_failed || !set->is_recorded) repeat(world, set);
    }
    VEC_FREE(world->base, &world->manager->late_sets);
}
