/* Holds ticks to the layouts that their code has stated. A struct that has only gained fields at
 * its end still suits one component, but not the array that a tick walks. */
#include "base/names.h"
#include "schema/layout.h"
#include "world/tick/tick.h"

davit_status tick_check_stride(struct base *base, const struct contributor *code, davit_name tick,
                               const struct type *type) {
    const struct link *stated = map_get(&code->layouts, type->definition.symbol->id);
    LIST_EACH(const struct layout, layout, stated, in_code) {
        if (!layout_has_stride(layout, type) && layout_may_meet(layout, type))
            return layout_refuse_stride(base, layout, type, tick);
    }
    return DAVIT_OK;
}

/* What a name in a type's `tick_with` means so far, or NULL. */
static const struct type *ticks_with(struct runtime *runtime, const struct type *type,
                                     davit_name with) {
    struct viewer viewer = {.code = type->definition.contributor};
    struct type *found;
    (void)type_find(&runtime->registry, &viewer, name_text(runtime->base, with), &found);
    return found;
}

static bool type_walks(struct runtime *runtime, const struct type *type,
                       const struct symbol *symbol) {
    if (!type->desc.tick) return false;
    VEC_EACH(with, &type->tick_with) {
        if (with->key != symbol->name.key && with->key != symbol->qualified.key) continue;
        const struct type *other = ticks_with(runtime, type, *with);
        if (other && other->definition.symbol == symbol) return true;
    }
    return type->definition.symbol == symbol;
}

static bool tick_walks(const struct tick *tick, const struct symbol *symbol) {
    for (uint32_t i = 0; i < tick->type_count; i++) {
        if (tick->types[i] == symbol) return true;
    }
    return false;
}

/* The name of a tick of the layout's code that has the type as a column, or zero. */
static davit_name find_walker(struct runtime *runtime, const struct layout *layout,
                              const struct type *type) {
    LIST_EACH(const struct definition, definition, &layout->code->definitions, in_contributor) {
        if (definition->symbol->kind == SYMBOL_TYPE &&
            type_walks(runtime, (const struct type *)definition, layout->symbol))
            return definition->name;
    }
    WORLDS_EACH(world, runtime) {
        VEC_EACH(tick, &world->ticks) {
            if ((*tick)->origin->code == layout->code && tick_walks(*tick, layout->symbol) &&
                origin_may_meet((*tick)->origin, type))
                return (*tick)->name;
        }
    }
    return (davit_name){0};
}

static davit_status check_layout(struct runtime *runtime, const struct layout *layout,
                                 const struct type *type) {
    TRY(layout_check(runtime->base, layout, type));
    if (layout_has_stride(layout, type)) return DAVIT_OK;
    davit_name tick = find_walker(runtime, layout, type);
    return tick.key ? layout_refuse_stride(runtime->base, layout, type, tick) : DAVIT_OK;
}

davit_status ticks_expect_type(struct runtime *runtime, struct scope *scope,
                               const struct type *type, size_t size,
                               const davit_field_desc *fields) {
    struct layout *layout;
    TRY(layout_open(runtime->base, scope->origin->code, type, size, fields, &layout));
    /* Once it is held, each new tick is checked against it, so they need not be searched again. */
    davit_status status = list_is_empty(&layout->holds) || definition_twin(&type->definition)
                              ? check_layout(runtime, layout, type)
                              : layout_check(runtime->base, layout, type);
    if (!status) status = layout_hold(&runtime->ledger, scope, layout);
    layout_tidy(runtime->base, layout);
    return status;
}

davit_status ticks_check_users(struct runtime *runtime, const struct type *type) {
    LIST_EACH(const struct layout, layout, &type->definition.symbol->layouts, in_symbol) {
        if (layout_may_meet(layout, type)) TRY(check_layout(runtime, layout, type));
    }
    return DAVIT_OK;
}

davit_status ticks_check_with(struct runtime *runtime, const struct type *type) {
    const struct contributor *code = type->definition.contributor;
    if (!type->desc.tick || !code->layouts.count) return DAVIT_OK;
    VEC_EACH(with, &type->tick_with) {
        const struct type *other = ticks_with(runtime, type, *with);
        if (other) TRY(tick_check_stride(runtime->base, code, type->definition.name, other));
    }
    return DAVIT_OK;
}
