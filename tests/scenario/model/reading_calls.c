/* The rows of the calls that read. One that cannot fail succeeds if it finds something. */
#include "game.h"

#include <string.h>

static davit_status answer(struct call *call, uint64_t found) {
    call->answer = found;
    return found ? DAVIT_OK : DAVIT_ABSENT;
}

static davit_status answer_actor(struct call *call, davit_actor found) {
    call->answer = found.id ? actor_number(found) : 0;
    return found.id ? DAVIT_OK : DAVIT_ABSENT;
}

/* Later calls may go through it. */
static davit_status answer_scope(struct call *call, davit_status status) {
    if (!status) call->answer = scope_number(call->opened);
    return status;
}

static bool joined(const struct call *earlier) {
    return earlier->row == ROW_OF(init_join);
}

static bool published(const struct call *earlier) {
    return earlier->row == ROW_OF(service_publish);
}

static bool stated(const struct call *earlier) {
    return earlier->row == ROW_OF(fact_state);
}

static bool tagged(const struct call *earlier) {
    return earlier->row == ROW_OF(tag_add);
}

CALL(error_get, READS) {
    return answer(call, davit_error(call->scope) != NULL);
}

CALL(name_intern, READS) {
    return answer(call, davit_name_intern(call->scope, call->word).key != 0);
}

CALL(name_text, READS) {
    return answer(call,
                  strlen(davit_name_text(call->scope, davit_name_intern(call->scope, call->word))));
}

CALL(scope_is_open, READS) {
    return answer(call, davit_scope_is_open(call->scope));
}

CALL(scope_describe, READS) {
    davit_scope_info info;
    return davit_scope_describe(call->scope, &info);
}

CALL(feature_scope, READS, 1) {
    return answer_scope(call, davit_feature_scope(call->scope, &call->opened));
}

CALL(actor_scope, READS, 4) {
    return answer_scope(call, davit_actor_scope(call->scope, call->actor, &call->opened));
}

CALL(component_scope, READS, 4) {
    return answer_scope(
        call, davit_component_scope(call->scope, call->actor, call_type(call), &call->opened));
}

CALL(host_state, READS) {
    return answer(call, davit_host_state(call->scope) != NULL);
}

CALL(world_state, READS) {
    return answer(call, davit_world_state(call->scope) != NULL);
}

CALL(type_find, READS) {
    return answer(call, call_type(call).id != 0);
}

CALL(component_get, READS, 1) {
    return answer(call, davit_component_get(call->scope, call->actor, call_type(call)) != NULL);
}

CALL(accessor_find, READS, 1) {
    davit_accessor accessor;
    return davit_accessor_find(call->scope, call_type(call), &accessor);
}

/* The second get is likely to come from the cache that the first has filled. */
CALL(accessor_fetch, READS, 2) {
    davit_accessor accessor;
    DAVIT_TRY(davit_accessor_find(call->scope, call_type(call), &accessor));
    const void *component = davit_component_get(call->scope, call->actor, call_type(call));
    assert_that(davit_accessor_get(&accessor, call->actor) == component);
    assert_that(davit_accessor_get(&accessor, call->actor) == component);
    return answer(call, component != NULL);
}

CALL(component_actor, READS, 1) {
    return answer_actor(call, davit_component_actor(call->scope, call->actor, call_type(call)));
}

CALL(field_find, READS) {
    return answer(call, call_field(call).id != 0);
}

CALL(event_expect, READS) {
    return answer(call, call_event(call).id != 0);
}

CALL(field_get, READS, 1) {
    davit_value value;
    DAVIT_TRY(davit_field_get(call->scope, call->actor, call_field(call), &value));
    call->answer = (uint64_t)davit_value_number(&value, 0);
    return DAVIT_OK;
}

CALL(text_get, READS, 1) {
    const struct cargo *cargo = davit_component_get(call->scope, call->actor, call_type(call));
    return answer(call, cargo ? strlen(davit_text_get(call->scope, cargo->note)) : 0);
}

/* An empty list is an answer too. */
CALL(list_get, READS, 1) {
    const struct cargo *cargo = davit_component_get(call->scope, call->actor, call_type(call));
    size_t count = 0;
    if (cargo) davit_list_get(call->scope, cargo->crew, &count);
    return answer(call, cargo ? 1 + count : 0);
}

CALL(class_find, READS) {
    return answer(call, call_class(call).id != 0);
}

CALL(actor_is_alive, READS) {
    return answer(call, davit_actor_is_alive(call->scope, call->actor));
}

CALL(actor_is_a, READS, 1) {
    return answer(call, davit_actor_is_a(call->scope, call->actor, call_class(call)));
}

CALL(actor_class_name, READS) {
    return answer(call, davit_actor_class_name(call->scope, call->actor) != NULL);
}

CALL(actor_object, READS) {
    return answer(call, (uintptr_t)davit_actor_object(call->scope, call->actor));
}

CALL(owner_get, READS, 1) {
    return answer_actor(call, davit_owner_get(call->scope, call->actor));
}

CALL(root_get, READS) {
    return answer_actor(call, davit_root_get(call->scope, call->actor));
}

CALL(actor_query, READS, 1) {
    const davit_query_desc queries[] = {{.of = call_class(call)},
                                        {.with = call_type(call)},
                                        {.tag = call->word},
                                        {.root = call->actor}};
    davit_actor first = {0};
    size_t count;
    DAVIT_TRY(
        davit_actor_query(call->scope, queries[call->number % LENGTH(queries)], &first, 1, &count));
    return answer_actor(call, first);
}

CALL(fact_holds, READS, .follows = stated) {
    return answer(call, davit_fact_holds(call->scope, call->actor, call->word));
}

CALL(tag_holds, READS, .follows = tagged) {
    return answer(call, davit_tag_holds(call->scope, call->actor, call->word));
}

CALL(init_reached, READS, 1, .follows = joined) {
    return answer(call,
                  davit_init_reached(call->scope, call->actor, call->number < 6 ? call->word : NULL,
                                     call_init_state(call)));
}

CALL(setting_get, READS) {
    return answer(call, (uint64_t)davit_setting_get(call->scope, call->word, 1));
}

CALL(setting_read, READS) {
    davit_value value;
    DAVIT_TRY(davit_setting_read(call->scope, call->word, &value));
    return answer(call, value.kind == DAVIT_KIND_TEXT ? strlen(value.as.text)
                                                      : (uint64_t)davit_value_number(&value, 0));
}

CALL(service_find, READS, 1, .follows = published) {
    davit_service service;
    DAVIT_TRY(davit_service_find(call->scope, call->word, 1, &service));
    return answer(call, (uintptr_t)service.instance);
}

CALL(feature_describe, READS) {
    davit_feature_info info;
    return davit_feature_describe(call->scope, call_feature(call), &info);
}

CALL(feature_list, READS) {
    return answer(call, davit_feature_list(call->scope, NULL, 0));
}

CALL(experience_describe, READS) {
    davit_experience_info info;
    return davit_experience_describe(call->scope, &info);
}

CALL(world_describe, READS) {
    davit_world_info info;
    return davit_world_describe(call->scope, &info);
}

CALL(world_anchor, READS, 1) {
    return answer_actor(call, davit_world_anchor(call->scope));
}

/* Reads all of it, so that a sanitizer sees what dangles. */
static davit_status count_values(const davit_value *record, void *count) {
    DAVIT_VALUE_EACH(value, record) {
        *(uint64_t *)count += 1 + (value->kind == DAVIT_KIND_TEXT ? strlen(value->as.text) : 0);
        if (value->kind == DAVIT_KIND_LIST) count_values(value->as.items, count);
    }
    return DAVIT_OK;
}

/* A change that failed leaves its error with the feature, so features are read but not compared. */
CALL(reflect, READS, 3) {
    uint64_t count = 0;
    davit_reflect_desc desc = {.topic = (davit_topic)(call->number % (DAVIT_REFLECT_SETTINGS + 1)),
                               .visit = count_values,
                               .user = &count};
    if (desc.topic >= DAVIT_REFLECT_ACTOR && desc.topic <= DAVIT_REFLECT_FIELD)
        desc.actor = call->actor;
    if (desc.topic == DAVIT_REFLECT_FIELD) desc.field = call_field(call);
    DAVIT_TRY(davit_reflect(call->scope, desc));
    call->answer = desc.topic > DAVIT_REFLECT_ACTIVE_FEATURES ? count : 0;
    return DAVIT_OK;
}
