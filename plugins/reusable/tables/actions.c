/* The actions add_rows and patch_rows. Rows and patches are all written {"ROW": {"CELL": VALUE}}.
 */
#include "internal.h"

#include <string.h>

enum { NAME_LIMIT = 128 };

const char *const operation_keys[OP_COUNT] = {"rows", "set", "add", "multiply"};

static bool is_object(const davit_value *value) {
    return value->kind == DAVIT_KIND_LIST && (!value->count || value->as.items->key);
}

static bool is_name(const char *text) {
    return *text && strlen(text) <= NAME_LIMIT;
}

static davit_status check_row(davit_scope scope, operation op, const davit_value *row) {
    const char *key = operation_keys[op];
    if (!is_name(row->key))
        return davit_fail(scope,
                          "%s: a row's name has 1 to %d bytes, but that of \"%.32s\" has %zu", key,
                          NAME_LIMIT, row->key, strlen(row->key));
    if (!is_object(row))
        return davit_fail(scope, "%s.%s: expected an object of cells, such as {\"damage\": 10}",
                          key, row->key);
    DAVIT_VALUE_EACH(cell, row->as.items) {
        if (!is_name(cell->key))
            return davit_fail(
                scope, "%s.%s: a cell's name has 1 to %d bytes, but that of \"%.32s\" has %zu", key,
                row->key, NAME_LIMIT, cell->key, strlen(cell->key));
        if (op > OP_SET && !is_number(cell))
            return davit_fail(scope, "%s.%s.%s: expected a number", key, row->key, cell->key);
    }
    return DAVIT_OK;
}

static davit_status check(const davit_action *action) {
    bool has_any = false;
    for (operation op = OP_ROW; op < OP_COUNT; op++) {
        const davit_value *rows = davit_values_find(action->params, operation_keys[op]);
        if (!rows) continue;
        if (!is_object(rows))
            return davit_fail(
                action->scope,
                "%s: expected an object of rows, such as {\"sword\": {\"damage\": 10}}", rows->key);
        DAVIT_VALUE_EACH(row, rows->as.items) DAVIT_TRY(check_row(action->scope, op, row));
        has_any = true;
    }
    return has_any ? DAVIT_OK
                   : davit_fail(action->scope, "it needs \"set\", \"add\" or \"multiply\"");
}

davit_status actions_define(davit_scope feature) {
    const davit_param_desc table = DAVIT_PARAM("table", NAME, DAVIT_PARAM_REQUIRED);
    const davit_param_desc priority = DAVIT_PARAM("priority", I32, 0);
    davit_action_desc add = {
        .name = "add_rows",
        .registering = check,
        .activating = layer_add,
        DAVIT_PARAMS(table, DAVIT_PARAM("rows", ANY, DAVIT_PARAM_REQUIRED), priority)};
    davit_action_desc patch = {.name = "patch_rows",
                               .registering = check,
                               .activating = layer_add,
                               DAVIT_PARAMS(table, DAVIT_PARAM("set", ANY, 0),
                                            DAVIT_PARAM("add", ANY, 0),
                                            DAVIT_PARAM("multiply", ANY, 0), priority)};
    DAVIT_TRY(davit_action_define(feature, add));
    return davit_action_define(feature, patch);
}
