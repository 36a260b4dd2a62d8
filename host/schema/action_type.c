#include "schema/action_type.h"

#include "base/kind.h"
#include "base/names.h"

/* Also what stops a record that is its own member. */
enum { RECORD_DEPTH_LIMIT = 16 };

/* The list may be of another release's structs, so its first item gives the stride. */
static const davit_param_desc *param_at(const davit_param_desc *list, size_t index) {
    return (const void *)((const char *)list + index * list->size);
}

static davit_status check_param(struct base *base, const davit_param_desc *params, size_t index,
                                unsigned depth) {
    const davit_param_desc *param = &params[index];
    const char *name = param->name;
    if (!depth && (davit_text_equal(name, "type") || davit_text_equal(name, "phase") ||
                   davit_text_equal(name, "roles")))
        return fail(base, DAVIT_INVALID, "every action has a key of that name already");
    for (size_t i = 0; i < index; i++) {
        if (davit_text_equal(params[i].name, name))
            return fail(base, DAVIT_DUPLICATE, "it is declared twice");
    }
    if (param->kind == DAVIT_KIND_LIST)
        return fail(base, DAVIT_INVALID, "a list takes its items' kind, and DAVIT_PARAM_LIST");
    if (param->kind == DAVIT_KIND_NONE || (unsigned)param->kind >= KIND_COUNT)
        return fail(base, DAVIT_INVALID, "it has no known kind");
    if (param->flags & ~(uint64_t)(DAVIT_PARAM_REQUIRED | DAVIT_PARAM_LIST))
        return fail(base, DAVIT_INVALID, "it has an unknown flag");
    return DAVIT_OK;
}

static davit_status copy_params(struct base *base, struct arena *arena,
                                const davit_param_desc *given, unsigned depth,
                                const davit_param_desc **result) {
    if (depth > RECORD_DEPTH_LIMIT)
        return fail(base, DAVIT_LIMIT, "records nest more than %d deep", RECORD_DEPTH_LIMIT);
    size_t count = 0;
    while (given && param_at(given, count)->size) count++;
    davit_param_desc *params = arena_alloc(base, arena, (count + 1) * sizeof *params);
    if (!params) return DAVIT_NO_MEMORY;
    for (size_t i = 0; i < count; i++) {
        davit_param_desc *param = &params[i];
        desc_copy(param, sizeof *param, param_at(given, i));
        param->size = sizeof *param;
        davit_status status = name_check(base, param->name ? param->name : "", "");
        if (status) return fail_within(base, status, "parameter %zu", i + 1);
        param->name = arena_copy_text(base, arena, param->name);
        if (!param->name) return DAVIT_NO_MEMORY;
        const davit_param_desc *members = param->members;
        param->members = NULL;
        status = check_param(base, params, i, depth);
        if (!status && param->kind == DAVIT_KIND_RECORD)
            status = copy_params(base, arena, members, depth + 1, &param->members);
        if (status) return fail_within(base, status, "parameter '%s'", param->name);
    }
    *result = params;
    return DAVIT_OK;
}

davit_status action_type_define(struct registry *registry, struct scope *scope,
                                const davit_action_desc *desc, struct action_type **defined) {
    struct base *base = registry->ledger->base;
    struct action_type *type = mem_alloc(base, sizeof *type);
    if (!type) return DAVIT_NO_MEMORY;
    desc_copy(&type->desc, sizeof type->desc, desc);
    const char *name = type->desc.name ? type->desc.name : "";
    davit_status status =
        copy_params(base, &type->definition.arena, type->desc.params, 0, &type->desc.params);
    if (status) {
        definition_free(base, &type->definition);
        return fail_within(base, status, "action type '%s'", name);
    }
    TRY(registry_define(registry, scope, SYMBOL_ACTION, name, &type->definition));
    type->desc.name = name_text(base, type->definition.name);
    if (defined) *defined = type;
    return DAVIT_OK;
}
