/* Reading the tables: the service, and the plugin. */
#include "internal.h"

#include <float.h>

static davit_status refuse(const tables *self, const char *call) {
    (void)davit_fail(self->scope, "%s() was given NULL", call);
    return DAVIT_INVALID;
}

static davit_status winner_find(const tables *self, const char *table, const char *row,
                                const entry **winner) {
    *winner = tree_find(self->rows, &(entry){.table = table, .row = row}, entry_compare_row);
    if (*winner) return DAVIT_OK;
    (void)davit_fail(self->scope, "the table '%s' has no row '%s'", table, row);
    return DAVIT_ABSENT;
}

static davit_row row_of(const entry *winner) {
    return (davit_row){winner->row, winner->layer->info.holder};
}

static davit_status row_find(void *instance, const char *table, const char *name, davit_row *row) {
    const entry *winner;
    if (!table || !name) return refuse(instance, "davit_row_find");
    DAVIT_TRY(winner_find(instance, table, name, &winner));
    if (row) *row = row_of(winner);
    return DAVIT_OK;
}

static davit_status row_next(void *instance, const char *table, davit_row *row) {
    const tables *self = instance;
    if (!table || !row) return refuse(self, "davit_row_next");
    const entry previous = {.table = table, .row = row->name ? row->name : ""};
    const entry *next = tree_after(self->rows, &previous, entry_compare_row);
    *row = next && davit_text_equal(next->table, table) ? row_of(next) : (davit_row){0};
    if (row->name) return DAVIT_OK;
    (void)davit_fail(self->scope, "the table '%s' has no more rows", table);
    return DAVIT_ABSENT;
}

/* A cell on its way through its patches. */
typedef struct {
    davit_value value;
    bool is_set;
} working;

static void patch_apply(void *item, void *user) {
    const entry *patch = item;
    working *cell = user;
    if (patch->op == OP_SET) {
        if (!cell->is_set) *cell = (working){*patch->value, true};
    } else if (is_number(&cell->value)) {
        double number = davit_value_number(&cell->value, 0);
        double operand = davit_value_number(patch->value, 0);
        number = patch->op == OP_ADD ? number + operand : number * operand;
        if (number > DBL_MAX) number = DBL_MAX;
        if (number < -DBL_MAX) number = -DBL_MAX;
        cell->value = davit_value_f64(cell->value.key, number);
    }
}

static davit_status cell_get(void *instance, const char *table, const char *row, const char *cell,
                             davit_value *value) {
    const tables *self = instance;
    const entry *winner;
    if (!table || !row || !cell || !value) return refuse(self, "davit_cell_get");
    DAVIT_TRY(winner_find(self, table, row, &winner));
    const davit_value *base = davit_values_find(winner->value->as.items, cell);
    working result = {.value = base ? *base : (davit_value){0}};
    tree_visit(self->patches, &(entry){.table = table, .row = row, .cell = cell},
               entry_compare_cell, patch_apply, &result);
    *value = result.value;
    if (value->kind != DAVIT_KIND_NONE) return DAVIT_OK;
    (void)davit_fail(self->scope, "the row '%s' of the table '%s' has no cell '%s'", row, table,
                     cell);
    return DAVIT_ABSENT;
}

static davit_status revision_get(void *instance, uint64_t *revision) {
    const tables *self = instance;
    if (!revision) return refuse(self, "davit_tables_revision");
    *revision = self->revision;
    return DAVIT_OK;
}

static const davit_tables_functions functions = {row_find, row_next, cell_get, revision_get};

static davit_status activate(davit_scope feature) {
    tables *self = davit_world_state(feature);
    self->scope = feature;
    DAVIT_TRY(davit_experience_listen(feature, DAVIT_PRIORITY_HIGH, layers_rerank, self, NULL));
    return davit_service_publish(feature, "tables", 1, (davit_service){&functions, self}, NULL);
}

DAVIT_PLUGIN(.world_state = {.size = sizeof(tables)}, .on_register = actions_define,
             .on_activate = activate)
