/* They act through the SDK, as a plugin's would, wherever that has a call for it. */
#include "feature/builtin_actions.h"

#include "base/kind.h"
#include "base/names.h"
#include "extension/request.h"
#include "schema/action_type.h"
#include "snapshot/level.h"
#include "world/actor/scopes.h"
#include "world/setting.h"

#include <string.h>

static int32_t priority_of(const davit_action *action) {
    return (int32_t)davit_values_number(action->params, "priority", 0);
}

/* The texts of a list, ending with NULL, in memory that `entry` holds. */
static davit_status list_names(const davit_action *action, const char *key, const char ***names,
                               davit_entry *entry) {
    const davit_value *list = davit_values_find(action->params, key);
    size_t count = 0;
    *names =
        davit_memory_alloc(action->scope, ((list ? list->count : 0) + 1) * sizeof **names, entry);
    if (!*names) return DAVIT_NO_MEMORY;
    DAVIT_VALUE_EACH(item, list ? list->as.items : NULL)
        (*names)[count++] = davit_name_text(action->scope, item->as.name);
    return DAVIT_OK;
}

static davit_status add_components(const davit_action *action) {
    const char **when;
    davit_entry scratch;
    TRY(list_names(action, "when", &when, &scratch));
    DAVIT_VALUE_EACH(component, davit_values_list(action->params, "components")) {
        TRY(davit_component_request(
            action->scope,
            (davit_request_desc){.priority = priority_of(action),
                                 .class_name = davit_values_text(action->params, "class", NULL),
                                 .type = component->key,
                                 .values = component->as.items,
                                 .when = when},
            NULL));
    }
    return davit_entry_release(action->scope, scratch);
}

static davit_status check_spawn(struct registry *registry, const struct viewer *viewer,
                                const davit_value *params) {
    (void)viewer;
    struct base *base = registry->ledger->base;
    uint32_t limit = runtime_of(registry->ledger)->max_actors;
    double count = davit_values_number(params, "count", 1);
    if (count < 0)
        return fail(base, DAVIT_OUT_OF_RANGE, "\"count\" is %.0f, and cannot be negative", count);
    if (count > limit)
        return fail(base, DAVIT_LIMIT, "\"count\" is %.0f, and a world's limit is %u actors", count,
                    limit);
    return DAVIT_OK;
}

static davit_status spawn_one(const davit_action *action, davit_spawn_desc desc,
                              const davit_value *tags) {
    davit_actor actor;
    desc.flags = tags ? DAVIT_SPAWN_DEFERRED : 0;
    TRY(davit_actor_spawn(action->scope, desc, &actor));
    if (!tags || !davit_actor_is_alive(action->scope, actor)) return DAVIT_OK;
    DAVIT_VALUE_EACH(tag, tags)
        TRY(davit_tag_add(action->scope, actor, davit_name_text(action->scope, tag->as.name),
                          NULL));
    return davit_actor_finish(action->scope, actor);
}

static davit_status spawn_actors(const davit_action *action) {
    const struct origin *origin = scope_origin(action->scope);
    struct viewer viewer = origin_viewer(origin);
    struct class *class;
    TRY(class_find(&origin->world->runtime->registry, &viewer,
                   davit_values_text(action->params, "class", NULL), &class));
    if (class->replicated && origin->world->role == DAVIT_CLIENT)
        return DAVIT_OK; /* the server's will come */

    davit_spawn_desc desc = {.of = {class->definition.symbol->id},
                             .components = davit_values_list(action->params, "components")};
    const davit_value *tags = davit_values_list(action->params, "tags");
    for (int32_t left = (int32_t)davit_values_number(action->params, "count", 1); left > 0; left--)
        TRY(spawn_one(action, desc, tags));
    return DAVIT_OK;
}

static davit_status read_list(struct base *base, const struct field *field,
                              const davit_value *written, davit_value *list) {
    const davit_value *first = written->kind == DAVIT_KIND_LIST ? written->as.items : NULL;
    bool is_lone =
        !first || first->key || (kind_is_vector(field->item->kind) && kind_of(first->kind)->load);
    const davit_value lone[2] = {{.kind = written->kind, .as = written->as}};
    const davit_value given = is_lone ? davit_value_list(NULL, lone) : *written;
    uint64_t bytes[2];
    TRY(field_store(base, field, &given, CONVERT_WRITTEN, bytes));
    *list = field_load(base, field, bytes);
    return DAVIT_OK;
}

static davit_status read_operand(struct base *base, const struct field *field,
                                 const davit_value *written, davit_override_desc *desc) {
    davit_kind kind = field ? field->kind : DAVIT_KIND_F64;
    if (desc->op != DAVIT_OVERRIDE_SET && kinds[kind].is_stored)
        return DAVIT_OK; /* override_operand() says why not */
    if (kind == DAVIT_KIND_LIST) return read_list(base, field, written, &desc->value);
    if (desc->op == DAVIT_OVERRIDE_SET ||
        (kind_is_vector(kind) &&
         (desc->op == DAVIT_OVERRIDE_ADD || written->kind == DAVIT_KIND_LIST)))
        return literal_convert(base, written, kind, &desc->value);
    davit_value exact = *written;
    if (exact.kind == DAVIT_KIND_TEXT)
        (void)literal_parse(base, written->as.text, KIND_ANY_EXACT, &exact);
    return literal_convert(base, written,
                           kind_is_wide(kind_of(exact.kind)) ? exact.kind : DAVIT_KIND_F64,
                           &desc->value);
}

static davit_status read_for_field(struct base *base, const struct field *field,
                                   const davit_value *written, davit_override_desc *desc) {
    TRY(read_operand(base, field, written, desc));
    return override_operand(base, field, desc->op, &desc->value, &(union operand){0});
}

/* `type` is the setting's declaration, or NULL. */
static davit_status read_for_setting(struct base *base, const struct setting_type *type,
                                     const davit_value *written, davit_override_desc *desc) {
    desc->value = *written;
    if (override_needs_type(type, desc)) return setting_type_fit(base, type, written, &desc->value);
    davit_status status = read_for_field(base, NULL, written, desc);
    if (status == DAVIT_WRONG_TYPE && !type && desc->op == DAVIT_OVERRIDE_SET)
        error_set(base, "%s; to set another kind, require the feature that declares the setting",
                  base->error);
    return status;
}

/* Reads the one of "set", "add" and "multiply" that was given, for a field or, with NULL, a setting
 * of that type. A list that it gives is borrowed from the store. */
static davit_status read_operation(struct base *base, const davit_value *params, const char *target,
                                   const struct field *field, const struct setting_type *type,
                                   davit_override_desc *desc) {
    const davit_value *written = NULL;
    unsigned given = 0;
    for (unsigned op = 0; op <= DAVIT_OVERRIDE_MULTIPLY; op++) {
        const davit_value *value = davit_values_find(params, override_op_name(op));
        if (!value) continue;
        written = value;
        desc->op = op;
        given++;
    }
    if (given != 1)
        return fail(base, DAVIT_INVALID,
                    "an override takes exactly one of \"set\", \"add\" and \"multiply\"");
    davit_status status = field ? read_for_field(base, field, written, desc)
                                : read_for_setting(base, type, written, desc);
    return status ? fail_within(base, status, "\"%s\" on %s", override_op_name(desc->op), target)
                  : DAVIT_OK;
}

/* With no `world`, a setting has the type that its lister can see. */
static davit_status read_override(struct registry *registry, const struct viewer *viewer,
                                  const struct world *world, const davit_value *params,
                                  davit_override_desc *desc) {
    struct base *base = registry->ledger->base;
    const davit_value *setting = davit_values_find(params, "setting");
    const char *path = davit_values_text(params, "field", NULL);
    bool has_class = davit_values_find(params, "class");
    if (setting ? path || has_class || davit_values_find(params, "when") : !path || !has_class)
        return fail(base, DAVIT_MISSING_KEY,
                    "an override takes either \"class\" and \"field\", or \"setting\" alone");
    desc->priority = (int32_t)davit_values_number(params, "priority", 0);
    if (setting) {
        const struct setting_type *declared =
            world ? setting_type_of(setting_find(world, setting->as.name))
                  : setting_type_find(registry, viewer, setting->as.name);
        desc->setting = name_text(base, setting->as.name);
        return read_operation(base, params, desc->setting, NULL, declared, desc);
    }
    const struct field *field;
    struct type *type;
    TRY(field_find(registry, viewer, path, &type, &field));
    desc->field = field_handle(type, field);
    return read_operation(base, params, path, field, NULL, desc);
}

static davit_status check_override(struct registry *registry, const struct viewer *viewer,
                                   const davit_value *params) {
    return read_override(registry, viewer, NULL, params, &(davit_override_desc){0});
}

static davit_status override(const davit_action *action) {
    const struct origin *origin = scope_origin(action->scope);
    struct viewer viewer = origin_viewer(origin);
    davit_override_desc desc = {.class_name = davit_values_text(action->params, "class", NULL)};
    const char **when;
    davit_entry scratch;
    TRY(list_names(action, "when", &when, &scratch));
    TRY(read_override(&origin->world->runtime->registry, &viewer, origin->world, action->params,
                      &desc));
    TRY(*when ? request_override(scope_find(action->scope), &desc, when, NULL)
              : davit_override_add(action->scope, desc, NULL));
    return davit_entry_release(action->scope, scratch);
}

/* Its names are its lister's: those of the world would include the experience that is leaving. */
static davit_status load_level(const davit_action *action) {
    struct scope *scope = scope_find(action->scope);
    struct viewer viewer = origin_viewer(scope->origin);
    viewer.code = viewer.holder;
    return level_load(scope, &viewer, davit_values_text(action->params, "path", NULL), NULL);
}

const char *builtin_level_path(const struct binding *binding) {
    return binding->type->desc.activating == load_level
               ? davit_values_text(binding->params, "path", NULL)
               : NULL;
}

bool builtin_adds_components(const struct binding *binding) {
    return binding->type->desc.activating == add_components;
}

bool builtin_overrides(const struct binding *binding) {
    return binding->type->desc.activating == override;
}

bool builtin_is_outdated(const struct world *world, const struct viewer *viewer,
                         const struct binding *binding) {
    const davit_value *setting = davit_values_find(binding->params, "setting");
    if (!builtin_overrides(binding) || !setting) return false;
    const struct setting_type *before = setting_type_of(setting_find(world, setting->as.name));
    const struct setting_type *next =
        setting_type_find(&world->runtime->registry, viewer, setting->as.name);
    return (before && setting_kind_is_text(before->kind)) !=
           (next && setting_kind_is_text(next->kind));
}

davit_status builtin_actions_define(struct runtime *runtime) {
    enum { REQUIRED = DAVIT_PARAM_REQUIRED, LIST = DAVIT_PARAM_LIST };
    const struct {
        davit_action_desc desc;
        bool keeps_actors;
        davit_status (*check)(struct registry *registry, const struct viewer *viewer,
                              const davit_value *params);
    } actions[] = {
        {.desc = {.name = "add_components",
                  .activating = add_components,
                  DAVIT_PARAMS(DAVIT_PARAM("class", CLASS, REQUIRED),
                               DAVIT_PARAM("components", COMPONENTS, REQUIRED),
                               DAVIT_PARAM("when", NAME, LIST), DAVIT_PARAM("priority", I32, 0))}},
        {.desc = {.name = "spawn_actors",
                  .activating = spawn_actors,
                  DAVIT_PARAMS(DAVIT_PARAM("class", CLASS, REQUIRED), DAVIT_PARAM("count", I32, 0),
                               DAVIT_PARAM("components", COMPONENTS, 0),
                               DAVIT_PARAM("tags", NAME, LIST))},
         .keeps_actors = true,
         .check = check_spawn},
        {.desc = {.name = "override",
                  .activating = override,
                  DAVIT_PARAMS(DAVIT_PARAM("class", CLASS, 0), DAVIT_PARAM("field", FIELD, 0),
                               DAVIT_PARAM("when", NAME, LIST), DAVIT_PARAM("setting", NAME, 0),
                               DAVIT_PARAM("set", ANY, 0), DAVIT_PARAM("add", ANY, 0),
                               DAVIT_PARAM("multiply", ANY, 0), DAVIT_PARAM("priority", I32, 0))},
         .check = check_override},
        {.desc = {.name = "load_level",
                  .activating = load_level,
                  DAVIT_PARAMS(DAVIT_PARAM("path", PATH, REQUIRED))},
         .keeps_actors = true},
    };
    for (size_t i = 0; i < COUNT_OF(actions); i++) {
        struct action_type *type;
        davit_action_desc desc = actions[i].desc;
        desc.size = sizeof desc;
        TRY(action_type_define(&runtime->registry, runtime->ledger.root, &desc, &type));
        type->keeps_actors = actions[i].keeps_actors;
        type->is_exact = true;
        type->check = actions[i].check;
    }
    return DAVIT_OK;
}
