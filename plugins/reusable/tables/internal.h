/* Nothing is merged ahead of time. Each action puts its entries in trees that are sorted by name
 * and then by rank, and a cell is worked out when it is read. So no order of arrival can show, and
 * taking an action's entries out is all there is to undo. */
#ifndef TABLES_INTERNAL_H
#define TABLES_INTERNAL_H

#include "tree.h"

#include <davit/stock/tables.h>

/* The patches come in the order that they apply. */
typedef enum { OP_ROW, OP_SET, OP_ADD, OP_MULTIPLY, OP_COUNT } operation;

/* The parameter of an action that holds the entries of each operation. */
extern const char *const operation_keys[OP_COUNT];

/* Those of one world. */
typedef struct {
    davit_scope scope;
    node *layers;         /* by holder */
    node *rows, *patches; /* the entries of the layers that are not hidden */
    uint64_t revision;
    davit_value *answer; /* the latest list that a script was given; from malloc() */
    size_t answer_room;
} tables;

/* A whole row, or a patch of one cell. It borrows from its action's parameters. */
typedef struct {
    node node;
    const struct layer *layer;
    const char *table, *row, *cell; /* a row's `cell` is "" */
    const davit_value *value;       /* a row's is the list of its cells */
    operation op;
} entry;

/* All that one action gives to one world. */
typedef struct layer {
    node node;
    tables *tables;
    davit_scope scope;
    davit_scope_info info; /* as it was when the layer took its place in the trees */
    int32_t priority;
    bool is_hidden;  /* a reload has brought its feature's next version */
    bool has_hidden; /* it is the first of such a version */
    size_t count;
    entry entries[];
} layer;

static inline bool is_number(const davit_value *value) {
    return value->kind == DAVIT_KIND_F64 || value->kind == DAVIT_KIND_U64;
}

/* Tree orders for entries. The key is an entry too, of which only these names are read. */
int entry_compare_row(const void *item, const void *key);  /* `table` and `row` */
int entry_compare_cell(const void *item, const void *key); /* and `cell` */

/* The `activating` hook of both actions. */
davit_status layer_add(const davit_action *action);
/* Follows a switch, which may keep an action and give it another name or place. */
void layers_rerank(davit_scope scope, void *self);

/* The row of that name which wins, or NULL. */
const entry *row_winner(const tables *self, const char *table, const char *row);
/* The first row of a table whose name comes after `row`, or NULL. */
const entry *row_after(const tables *self, const char *table, const char *row);
/* With its patches applied; none if there is no such cell. */
davit_value cell_of(const tables *self, const entry *row, const char *cell);

davit_status functions_offer(tables *self);
davit_status actions_define(davit_scope feature);

#endif
