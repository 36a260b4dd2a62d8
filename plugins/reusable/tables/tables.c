/* The service that plugins read the tables through, and the plugin. */
#include "internal.h"

static davit_status refuse(const tables *self, const char *call) {
    (void)davit_fail(self->scope, "%s() was given NULL", call);
    return DAVIT_INVALID;
}

static davit_status winner_find(const tables *self, const char *table, const char *row,
                                const entry **winner) {
    *winner = row_winner(self, table, row);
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
    const entry *next = row_after(self, table, row->name ? row->name : "");
    *row = next ? row_of(next) : (davit_row){0};
    if (row->name) return DAVIT_OK;
    (void)davit_fail(self->scope, "the table '%s' has no more rows", table);
    return DAVIT_ABSENT;
}

static davit_status cell_get(void *instance, const char *table, const char *row, const char *cell,
                             davit_value *value) {
    const tables *self = instance;
    const entry *winner;
    if (!table || !row || !cell || !value) return refuse(self, "davit_cell_get");
    DAVIT_TRY(winner_find(self, table, row, &winner));
    *value = cell_of(self, winner, cell);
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
    DAVIT_TRY(functions_offer(self));
    return davit_service_publish(feature, "tables", 1, (davit_service){&functions, self}, NULL);
}

DAVIT_PLUGIN(.world_state = {.size = sizeof(tables)}, .on_register = actions_define,
             .on_activate = activate)
