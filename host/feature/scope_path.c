#include "feature/scope_path.h"

#include "base/hash.h"
#include "base/names.h"
#include "base/values.h"
#include "extension/handler.h"
#include "extension/request.h"
#include "feature/observer.h"
#include "replication/joining.h"
#include "snapshot/level.h"
#include "world/actor/scopes.h"

/* One with a "path" goes by the name of that file alone, since its folder may move. */
struct scope_step scope_step_of_action(const struct base *base, enum scope_sort sort,
                                       const struct binding *binding) {
    const char *path = davit_values_text(binding->params, "path", NULL);
    return (struct scope_step){
        .sort = sort,
        .label = binding->type->definition.name,
        .about = name_lookup(base, davit_values_text(binding->params, "class", NULL)),
        .likeness =
            path ? file_name_hash(path) : (uint32_t)values_hash(base, binding->params, NULL)};
}

static struct scope_step step_of_request(const struct scope *scope) {
    const struct request *request = scope->subject;
    return (struct scope_step){.sort = request->is_handler ? SCOPE_HANDLER : SCOPE_UNNAMED,
                               .about =
                                   request->class ? request->class->qualified : (davit_name){0},
                               .actors = {scope->actor}};
}

/* One that play has travelled to is not the one that it replaced, even if the file is the same. */
static struct scope_step step_of_level(const struct scope *scope) {
    bool is_started = scope->entry.flags & ENTRY_STARTED;
    return (struct scope_step){SCOPE_LEVEL, scope->label,
                               .likeness = (level_file_hash(scope) & ~1U) | is_started};
}

/* An edit to its action's parameters shows in the scope below, where it can be followed. */
static struct scope_step step_of_joint(const struct base *base, const struct module *module) {
    struct scope_step step = {SCOPE_JOINT, .label = module->title};
    if (!module->action_count) return step;
    struct scope_step action =
        scope_step_of_action(base, SCOPE_ACTION, &module->actions[0].binding);
    step.about = action.about;
    step.likeness = (uint32_t)name_hash(base, action.label);
    return step;
}

static enum scope_sort plain_sort(const struct entry_kind *kind) {
    if (kind == &tags_kind) return SCOPE_TAGS;
    if (kind == &connection_scope_kind) return SCOPE_CLIENT;
    if (kind == &observer_kind) return SCOPE_OBSERVER;
    if (kind == &observation_kind) return SCOPE_OBSERVATION;
    return kind->flags & KIND_PORTABLE ? SCOPE_CHILD : SCOPE_UNNAMED;
}

struct scope_step scope_step_of(const struct scope *scope) {
    const struct entry_kind *kind = scope->entry.kind;
    const struct origin *origin = scope->origin;
    const struct base *base = origin->world->base;
    if (kind == &attachment_kind)
        return (struct scope_step){.sort = SCOPE_ATTACHMENT, .actors = {scope->actor}};
    if (kind == &actor_scope_kind)
        return (struct scope_step){SCOPE_ACTOR, origin->code->name, .actors = {scope->actor}};
    if (kind == &component_scope_kind)
        return (struct scope_step){
            .sort = SCOPE_COMPONENT,
            .about = ((const struct column *)scope->subject)->type->definition.qualified,
            .actors = {scope->actor}};
    if (kind == &link_kind)
        return (struct scope_step){.sort = SCOPE_LINK,
                                   .actors = {scope->actor, link_second(scope)}};
    if (kind == &level_kind) return step_of_level(scope);
    if (kind == &request_kind) return step_of_request(scope);
    if (kind == &activation_kind)
        return scope_step_of_action(
            base, SCOPE_ACTION, &CONTAINER_OF(origin, struct activation, origin)->action->binding);
    if (kind != &instance_kind)
        return (struct scope_step){.sort = plain_sort(kind), .label = scope->label};
    const struct module *module = module_of(origin->holder);
    if (module->owner) return step_of_joint(base, module);
    return module->manifest ? (struct scope_step){.sort = SCOPE_FEATURE, .label = scope->label}
                            : scope_step_of_action(base, SCOPE_LISTED, &module->actions[0].binding);
}

uint64_t scope_step_hash(const struct scope_step *step, uint64_t parent) {
    uint64_t hash = hash_pair(parent, (uint64_t)step->sort << 32 | step->ordinal);
    hash = hash_pair(hash, (uint64_t)(step->sort == SCOPE_LEVEL ? 0 : step->label.key) << 32 |
                               step->about.key);
    hash = hash_pair(hash_pair(hash, step->likeness), step->actors[0].id);
    return hash_pair(hash, step->actors[1].id) | 1;
}

davit_status scope_step_count(struct base *base, struct map *counts, const struct scope *parent,
                              struct scope_step *step) {
    /* A parent has just one of these at a time. */
    if (step->sort == SCOPE_FEATURE ||
        (step->sort >= SCOPE_ATTACHMENT && step->sort <= SCOPE_COMPONENT))
        return DAVIT_OK;
    uint64_t key = scope_step_hash(step, parent->entry.id);
    step->ordinal = map_get_number(counts, key);
    return map_put_number(base, counts, key, step->ordinal + 1);
}
