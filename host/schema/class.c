#include "schema/class.h"

#include "base/names.h"

#include <string.h>

const char *stage_name(enum stage stage) {
    static const char *const names[STAGE_COUNT] = {"destroyed",
                                                   "construct",
                                                   "post_load",
                                                   "components created",
                                                   "pre_register",
                                                   "components registered",
                                                   "post_register",
                                                   "post_created",
                                                   "on_construction",
                                                   "pre_initialize",
                                                   "components initialized",
                                                   "components activated",
                                                   "post_initialize",
                                                   "components' begin_play",
                                                   "begin_play",
                                                   "play"};
    return names[stage];
}

static void class_clear(struct base *base, struct definition *definition) {
    struct class *class = (struct class *)definition;
    list_remove(&class->in_parent);
    while (!list_is_empty(&class->subclasses)) list_remove(class->subclasses.next);
    VEC_EACH(component, &class->components) mem_free(base, component->values);
    VEC_FREE(base, &class->components);
    if (definition->has_callbacks) mem_free(base, (void *)class->scripted);
}

/* A class without callbacks shares its parent's list, so a long line of them stays small. */
static davit_status set_callbacks(struct base *base, struct class *class,
                                  const davit_class_desc *desc) {
    const davit_lifecycle_callback on[STAGE_COUNT] = {
        [STAGE_CONSTRUCT] = desc->construct,
        [STAGE_POST_LOAD] = desc->post_load,
        [STAGE_PRE_REGISTER] = desc->pre_register,
        [STAGE_POST_REGISTER] = desc->post_register,
        [STAGE_POST_CREATED] = desc->post_created,
        [STAGE_ON_CONSTRUCTION] = desc->on_construction,
        [STAGE_PRE_INITIALIZE] = desc->pre_initialize,
        [STAGE_POST_INITIALIZE] = desc->post_initialize,
        [STAGE_BEGIN_PLAY] = desc->begin_play,
    };
    uint32_t stages = (desc->destroyed ? 1U << STAGE_CONSTRUCT : 0) |
                      (desc->end_play ? 1U << STAGE_BEGIN_PLAY : 0);
    for (unsigned stage = 0; stage < STAGE_COUNT; stage++) {
        class->on[stage] = on[stage];
        if (on[stage]) stages |= 1U << stage;
    }
    class->end_play = desc->end_play;
    class->destroyed = desc->destroyed;
    class->user = desc->user;
    if (!stages) return DAVIT_OK;

    uint32_t count = class->scripted_count;
    if (count == UINT8_MAX)
        return fail(base, DAVIT_LIMIT, "more than %d classes of one line have callbacks",
                    UINT8_MAX);
    const struct class **scripted = mem_alloc(base, (count + 1) * sizeof(void *));
    if (!scripted) return DAVIT_NO_MEMORY;
    for (uint32_t i = 0; i < count; i++) scripted[i] = class->scripted[i];
    scripted[class->scripted_count++] = class;
    class->scripted = scripted;
    class->stages |= stages;
    class->definition.has_callbacks = true;
    return DAVIT_OK;
}

static davit_status add_components(struct registry *registry, const struct viewer *viewer,
                                   struct class *class, const davit_value *list) {
    struct base *base = registry->ledger->base;
    DAVIT_VALUE_EACH(item, list) {
        struct class_component component;
        if (item->kind != DAVIT_KIND_LIST)
            return fail(base, DAVIT_WRONG_TYPE, "each of its components is a davit_value_list()");
        TRY(type_find(registry, viewer, item->key, &component.type));
        TRY(VEC_RESERVE(base, &class->components, class->components.count + 1));
        TRY(type_check_values(base, component.type, item->as.items, &component.values));
        class->components.items[class->components.count++] = component;
    }
    return DAVIT_OK;
}

/* Two leaps of one length make one of twice that length and a step, as in Myers's random-access
 * stack, so any ancestor is a logarithmic number of leaps and steps away. */
static void inherit(struct class *class, struct class *parent) {
    const struct class *leap = parent->leap;
    bool doubles =
        leap && leap->leap && parent->depth - leap->depth == leap->depth - leap->leap->depth;
    class->leap = doubles ? leap->leap : parent;
    class->furnisher = parent->components.count ? parent : parent->furnisher;
    list_append(&parent->subclasses, &class->in_parent);
    class->depth = parent->depth + 1;
    class->replicated = class->replicated || parent->replicated;
    class->scripted = parent->scripted;
    class->scripted_count = parent->scripted_count;
    class->stages = parent->stages;
}

static davit_status class_fill(struct registry *registry, struct contributor *contributor,
                               struct class *class, const davit_class_desc *desc) {
    struct viewer viewer = {.code = contributor, .holder = contributor, .own_only = true};
    bool is_root = contributor->is_game && !desc->extends && desc->name &&
                   davit_text_equal(desc->name, "Actor");
    class->receiver = !class->definition.internal;
    class->replicated = desc->flags & DAVIT_CLASS_REPLICATED;
    if (class->receiver && !is_root) {
        TRY(class_find(registry, &viewer, desc->extends ? desc->extends : "host:Actor",
                       &class->parent));
        inherit(class, class->parent);
    }
    TRY(set_callbacks(registry->ledger->base, class, desc));
    return add_components(registry, &viewer, class, desc->components);
}

davit_status class_define(struct registry *registry, struct scope *scope,
                          const davit_class_desc *desc, bool internal, struct class **defined) {
    struct base *base = registry->ledger->base;
    struct class *class = mem_alloc(base, sizeof *class);
    if (!class) return DAVIT_NO_MEMORY;
    class->definition = (struct definition){.internal = internal, .clear = class_clear};
    davit_status status = class_fill(registry, scope->origin->code, class, desc);
    if (status) {
        definition_free(base, &class->definition);
        return fail_within(base, status, "class '%s'", desc->name ? desc->name : "");
    }
    TRY(registry_define(registry, scope, SYMBOL_CLASS, desc->name, &class->definition));
    if (defined) *defined = class;
    return DAVIT_OK;
}

davit_status class_find(struct registry *registry, const struct viewer *viewer, const char *name,
                        struct class **class) {
    struct definition *found;
    davit_status status = registry_find(registry, viewer, SYMBOL_CLASS, name, &found);
    *class = (struct class *)found;
    return status;
}

const struct class *class_ancestor(const struct class *class, const struct symbol *symbol) {
    for (size_t version = 0; symbol && version < COUNT_OF(symbol->versions); version++) {
        const struct class *wanted = (const struct class *)symbol->versions[version];
        if (!wanted) continue;
        const struct class *at = class;
        while (at->depth > wanted->depth)
            at = at->leap->depth >= wanted->depth ? at->leap : at->parent;
        if (at->definition.symbol == symbol) return at;
    }
    return NULL;
}

const struct class *class_next_below(const struct class *top, const struct class *at) {
    const struct class *next = LIST_FIRST(const struct class, &at->subclasses, in_parent);
    for (; !next && at != top; at = at->parent)
        next =
            list_step(&at->parent->subclasses, &at->in_parent, offsetof(struct class, in_parent));
    return next;
}
