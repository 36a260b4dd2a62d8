/* add_abilities grants to a class. define_ability_set grants to whoever has the fact of its name,
 * so a set can be granted before it is defined, and by any number of scopes. */
#include "internal.h"

static davit_status grant_listed(davit_scope attachment, davit_actor actor, void *user) {
    const davit_value *params = user;
    DAVIT_VALUE_EACH(item, davit_values_list(params, "abilities")) {
        const davit_value *ability = item->as.items;
        davit_ability_desc desc = {.cooldown = (float)davit_values_number(ability, "cooldown", 0),
                                   .name = davit_values_text(ability, "name", NULL),
                                   .trigger = davit_values_text(ability, "trigger", NULL)};
        DAVIT_TRY(davit_ability_grant(attachment, actor, desc));
    }
    DAVIT_VALUE_EACH(set, davit_values_list(params, "sets")) {
        DAVIT_TRY(davit_ability_set_grant(attachment, actor, set->as.text));
    }
    return DAVIT_OK;
}

static davit_status grant_to(const davit_action *action, const char *class_name,
                             const char *const *when) {
    DAVIT_VALUE_EACH(set, davit_values_list(action->params, "attributes")) {
        davit_request_desc request = {
            .class_name = class_name, .type = set->key, .values = set->as.items, .when = when};
        DAVIT_TRY(davit_component_request(action->scope, request, NULL));
    }
    if (!davit_world_decides(action->scope)) return DAVIT_OK;
    davit_handler_desc handler = {.class_name = class_name,
                                  .when = when,
                                  .attach = grant_listed,
                                  .user = (void *)action->params};
    return davit_handler_add(action->scope, handler, NULL);
}

static davit_status add_abilities(const davit_action *action) {
    const char *class_name = davit_values_text(action->params, "class", NULL);
    const davit_value *when = davit_values_find(action->params, "when");
    if (!when) return grant_to(action, class_name, NULL);

    const char **facts = davit_memory_alloc(action->scope, (when->count + 1) * sizeof *facts, NULL);
    if (!facts) return DAVIT_NO_MEMORY;
    for (uint32_t i = 0; i < when->count; i++) facts[i] = when->as.items[i].as.text;
    return grant_to(action, class_name, facts);
}

static davit_status define_ability_set(const davit_action *action) {
    return grant_to(action, "Actor", DAVIT_NAMES(davit_values_text(action->params, "name", NULL)));
}

davit_status actions_define(davit_scope feature) {
    const davit_param_desc listed =
        DAVIT_RECORD("abilities", DAVIT_PARAM_LIST, DAVIT_PARAM("name", TEXT, DAVIT_PARAM_REQUIRED),
                     DAVIT_PARAM("trigger", TEXT, 0), DAVIT_PARAM("cooldown", F32, 0));
    davit_action_desc add = {.name = "add_abilities",
                             .activating = add_abilities,
                             DAVIT_PARAMS(DAVIT_PARAM("class", CLASS, DAVIT_PARAM_REQUIRED),
                                          DAVIT_PARAM("when", TEXT, DAVIT_PARAM_LIST), listed,
                                          DAVIT_PARAM("attributes", COMPONENTS, 0),
                                          DAVIT_PARAM("sets", TEXT, DAVIT_PARAM_LIST))};
    davit_action_desc define = {.name = "define_ability_set",
                                .activating = define_ability_set,
                                DAVIT_PARAMS(DAVIT_PARAM("name", TEXT, DAVIT_PARAM_REQUIRED),
                                             listed, DAVIT_PARAM("attributes", COMPONENTS, 0))};
    DAVIT_TRY(davit_action_define(feature, add));
    return davit_action_define(feature, define);
}
