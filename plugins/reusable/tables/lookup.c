/* Finding a row, and working out a cell. */
#include "internal.h"

#include <float.h>

const entry *row_winner(const tables *self, const char *table, const char *row) {
    return tree_find(self->rows, &(entry){.table = table, .row = row}, entry_compare_row);
}

const entry *row_after(const tables *self, const char *table, const char *row) {
    const entry *next =
        tree_after(self->rows, &(entry){.table = table, .row = row}, entry_compare_row);
    return next && davit_text_equal(next->table, table) ? next : NULL;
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

davit_value cell_of(const tables *self, const entry *row, const char *cell) {
    const davit_value *base = davit_values_find(row->value->as.items, cell);
    working result = {.value = base ? *base : (davit_value){0}};
    tree_visit(self->patches, &(entry){.table = row->table, .row = row->row, .cell = cell},
               entry_compare_cell, patch_apply, &result);
    return result.value;
}
