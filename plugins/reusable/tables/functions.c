/* What a script gets from feature:import("tables"). What is not there is nil, and no error. */
#include "internal.h"

#include <davit/functions.h>

#include <stdlib.h>

static const char *text_of(const davit_call *call, const char *argument) {
    return davit_values_text(call->arguments, argument, "");
}

/* A list that is being made in the world's `answer`. */
typedef struct {
    tables *tables;
    size_t count;
    bool is_short; /* of memory */
} answer;

static void answer_add(answer *list, davit_value value) {
    tables *self = list->tables;
    if (list->count == self->answer_room) {
        const size_t room = 2 * self->answer_room + 16;
        davit_value *grown = realloc(self->answer, room * sizeof *grown);
        list->is_short = list->is_short || !grown;
        if (!grown) return;
        self->answer = grown;
        self->answer_room = room;
    }
    self->answer[list->count++] = value;
}

static davit_status answer_give(answer *list, davit_call *call) {
    answer_add(list, (davit_value){0});
    if (list->is_short) {
        (void)davit_fail(call->scope, "there is no memory for the list");
        return DAVIT_NO_MEMORY;
    }
    call->result = davit_value_list(NULL, list->tables->answer);
    return DAVIT_OK;
}

static void answer_free(void *self) {
    free(((tables *)self)->answer);
}

static davit_status give_cell(davit_call *call) {
    const entry *row = row_winner(call->user, text_of(call, "TABLE"), text_of(call, "ROW"));
    if (row) call->result = cell_of(call->user, row, text_of(call, "CELL"));
    return DAVIT_OK;
}

typedef struct {
    answer cells;
    const entry *row;
    const char *last; /* the cell that was last gained */
} reading;

static void add_cell(reading *read, const char *name) {
    davit_value cell = cell_of(read->cells.tables, read->row, name);
    cell.key = name;
    if (cell.kind != DAVIT_KIND_NONE) answer_add(&read->cells, cell);
}

/* The patches of one cell come together, with the set that wins first. */
static void add_gained_cell(void *item, void *user) {
    const entry *patch = item;
    reading *read = user;
    if (patch->op != OP_SET || davit_text_equal(patch->cell, read->last) ||
        davit_values_find(read->row->value->as.items, patch->cell))
        return;
    read->last = patch->cell;
    add_cell(read, patch->cell);
}

static davit_status give_row(davit_call *call) {
    tables *self = call->user;
    reading read = {
        {.tables = self}, row_winner(self, text_of(call, "TABLE"), text_of(call, "ROW")), ""};
    if (!read.row) return DAVIT_OK;
    DAVIT_VALUE_EACH(cell, read.row->value->as.items) add_cell(&read, cell->key);
    tree_visit(self->patches, read.row, entry_compare_row, add_gained_cell, &read);
    return answer_give(&read.cells, call);
}

static davit_status give_rows(davit_call *call) {
    answer names = {.tables = call->user};
    const char *table = text_of(call, "TABLE");
    for (const entry *row = row_after(call->user, table, ""); row;
         row = row_after(call->user, table, row->row))
        answer_add(&names, davit_value_text(NULL, row->row));
    return answer_give(&names, call);
}

static davit_status give_revision(davit_call *call) {
    call->result = davit_value_u64(NULL, ((const tables *)call->user)->revision);
    return DAVIT_OK;
}

davit_status functions_offer(tables *self) {
    static const davit_function functions[] = {{"cell", "TABLE ROW CELL", NULL, give_cell},
                                               {"row", "TABLE ROW", NULL, give_row},
                                               {"rows", "TABLE", NULL, give_rows},
                                               {"revision", NULL, NULL, give_revision},
                                               {0}};
    DAVIT_TRY(davit_undo_add(self->scope, "answer", answer_free, self, NULL));
    return davit_functions_offer(self->scope, "tables", functions, self, NULL);
}
