/* The call of reflect.h. */
#include "api/checks.h"
#include "inspect/answer.h"

enum { TAKES_NAME = 1, TAKES_ACTOR = 2, TAKES_FIELD = 4, NEEDS_WORLD = 8, NEEDS_ACTOR = 16 };
enum { OF_ACTOR = NEEDS_WORLD | NEEDS_ACTOR | TAKES_ACTOR };

static const unsigned topic_rules[] = {[DAVIT_REFLECT_FEATURES] = TAKES_NAME,
                                       [DAVIT_REFLECT_ACTIVE_FEATURES] = NEEDS_WORLD,
                                       [DAVIT_REFLECT_CLASSES] = TAKES_NAME | TAKES_ACTOR,
                                       [DAVIT_REFLECT_TYPES] = TAKES_NAME,
                                       [DAVIT_REFLECT_EVENTS] = TAKES_NAME,
                                       [DAVIT_REFLECT_ACTOR] = OF_ACTOR,
                                       [DAVIT_REFLECT_CHILDREN] = OF_ACTOR,
                                       [DAVIT_REFLECT_FIELD] = OF_ACTOR | TAKES_FIELD,
                                       [DAVIT_REFLECT_LEDGER] = NEEDS_WORLD,
                                       [DAVIT_REFLECT_SETTINGS] = NEEDS_WORLD | TAKES_NAME};

/* Refusing them now leaves a later release free to give them a meaning. */
static const char *idle_member(const davit_reflect_desc *desc, unsigned rules) {
    if (desc->actor.id && !(rules & TAKES_ACTOR)) return "`actor`";
    if (desc->field.id && !(rules & TAKES_FIELD)) return "`field`";
    if (desc->name && !(rules & TAKES_NAME)) return "`name`";
    return desc->name && desc->actor.id ? "`name` beside an `actor`" : NULL;
}

static davit_status call_reflect(davit_scope scope, const davit_reflect_desc *desc) {
    READ_DESC(davit_reflect_desc, desc);
    struct base *base = base_of(scope);
    NEED(scope, desc->visit);
    if ((unsigned)desc->topic >= COUNT_OF(topic_rules))
        return fail(base, DAVIT_INVALID, "there is no topic %u", (unsigned)desc->topic);
    unsigned rules = topic_rules[desc->topic];
    if (idle_member(desc, rules))
        return fail(base, DAVIT_INVALID, "this topic takes no %s", idle_member(desc, rules));

    struct origin *origin;
    TRY(rules & NEEDS_WORLD ? need_world(scope, &origin) : need_origin(scope, &origin));
    struct answer answer = {.desc = desc,
                            .host = host_of(scope),
                            .base = base,
                            .world = origin->world,
                            .viewer = origin_viewer(origin)};
    answer.viewer.code = &runtime_of_scope(scope)->game;
    if (desc->actor.id || (rules & NEEDS_ACTOR))
        TRY(need_any_actor(scope, desc->actor, &answer.row));
    if (rules & TAKES_FIELD) {
        struct type *type;
        TRY(need_field(scope, origin, desc->field, &type, &answer.field));
        TRY(component_need(answer.row, type, &answer.component));
    }
    return answer_give(&answer);
}

void install_reflect_calls(davit_table *table) {
    table->reflect = call_reflect;
}
