/* What the function tables hold while a parallel tick runs. Each function fails as its usual one
 * would, and touches nothing but the workers. */
#include "api/checks.h"

/* A line for each call: its name, then the types of its parameters after the scope.
 *
 *   FAILS    returns the status
 *   CLEARS   also zeroes what its last parameter points at
 *   GIVES    has no status: its type and its answer come before the parameters
 *
 * In an answer, `last` is the last parameter. */
/* clang-format off */
#define REFUSED_CALLS(FAILS, CLEARS, GIVES)                                                        \
    GIVES(name_intern, davit_name, (davit_name){0}, const char *)                                  \
    GIVES(name_text, const char *, "", davit_name)                                                 \
    CLEARS(scope_open, const char *, davit_scope *)                                                \
    FAILS(scope_close)                                                                             \
    GIVES(scope_is_open, bool, false)                                                              \
    FAILS(entry_release, davit_entry)                                                              \
    GIVES(memory_alloc, void *, (CLEAR(last), NULL), size_t, davit_entry *)                        \
    CLEARS(feature_scope, davit_scope *)                                                           \
    CLEARS(actor_scope, davit_actor, davit_scope *)                                                \
    CLEARS(component_scope, davit_actor, davit_type, davit_scope *)                                \
    CLEARS(link_open, davit_actor, davit_actor, davit_scope *)                                     \
    GIVES(host_state, void *, NULL)                                                                \
    GIVES(world_state, void *, NULL)                                                               \
    FAILS(component_define, const davit_component_desc *)                                          \
    CLEARS(type_find, const char *, size_t, davit_type *)                                          \
    GIVES(component_get, void *, NULL, davit_actor, davit_type)                                    \
    FAILS(component_activate, davit_actor, davit_type, bool)                                       \
    GIVES(component_actor, davit_actor, DAVIT_NO_ACTOR, davit_actor, davit_type)                   \
    CLEARS(field_find, const char *, davit_field *)                                                \
    CLEARS(field_get, davit_actor, davit_field, davit_value *)                                     \
    FAILS(field_set, davit_actor, davit_field, const davit_value *)                                \
    FAILS(class_define, const davit_class_desc *)                                                  \
    CLEARS(class_find, const char *, davit_class *)                                                \
    CLEARS(actor_spawn, const davit_spawn_desc *, davit_actor *)                                   \
    FAILS(actor_finish, davit_actor)                                                               \
    CLEARS(actor_delay, davit_actor, davit_entry *)                                                \
    CLEARS(actor_await, davit_actor, davit_actor_callback, void *, davit_entry *)                  \
    FAILS(actor_destroy, davit_actor)                                                              \
    GIVES(actor_is_alive, bool, false, davit_actor)                                                \
    GIVES(actor_is_a, bool, false, davit_actor, davit_class)                                       \
    GIVES(actor_class_name, const char *, NULL, davit_actor)                                       \
    GIVES(actor_object, void *, NULL, davit_actor)                                                 \
    GIVES(owner_get, davit_actor, DAVIT_NO_ACTOR, davit_actor)                                     \
    FAILS(owner_set, davit_actor, davit_actor)                                                     \
    GIVES(root_get, davit_actor, DAVIT_NO_ACTOR, davit_actor)                                      \
    FAILS(root_set, davit_actor, davit_actor)                                                      \
    CLEARS(actor_query, const davit_query_desc *, davit_actor *, size_t, size_t *)                 \
    CLEARS(fact_state, davit_actor, const char *, davit_entry *)                                   \
    FAILS(fact_withdraw, davit_actor, const char *)                                                \
    GIVES(fact_holds, bool, false, davit_actor, const char *)                                      \
    CLEARS(tag_add, davit_actor, const char *, davit_entry *)                                      \
    FAILS(tag_remove, davit_actor, const char *)                                                   \
    GIVES(tag_holds, bool, false, davit_actor, const char *)                                       \
    CLEARS(component_request, const davit_request_desc *, davit_request *)                         \
    CLEARS(handler_add, const davit_handler_desc *, davit_request *)                               \
    FAILS(request_retain, davit_request)                                                           \
    FAILS(request_release, davit_request)                                                          \
    CLEARS(init_state_insert, const char *, const char *, davit_entry *)                           \
    CLEARS(init_join, davit_actor, const char *, davit_entry *)                                    \
    FAILS(init_advance, davit_actor, const char *, const char *)                                   \
    GIVES(init_reached, bool, false, davit_actor, const char *, const char *)                      \
    CLEARS(init_wait, davit_actor, const char *, const char *, davit_actor_callback, void *,       \
           davit_entry *)                                                                          \
    CLEARS(init_listen, const davit_init_listener_desc *, davit_entry *)                           \
    CLEARS(event_subscribe, davit_actor, const char *, davit_event_callback, void *,               \
           davit_entry *)                                                                          \
    FAILS(event_emit, davit_actor, davit_name, const davit_value *)                                \
    FAILS(event_queue, davit_actor, davit_name, const davit_value *)                               \
    CLEARS(timer_start, const davit_timer_desc *, davit_entry *)                                   \
    CLEARS(tick_add, const davit_tick_desc *, davit_entry *)                                       \
    CLEARS(tick_disable, const char *, davit_entry *)                                              \
    CLEARS(override_add, const davit_override_desc *, davit_entry *)                               \
    GIVES(setting_get, double, last, const char *, double)                                         \
    FAILS(setting_set, const char *, double)                                                       \
    CLEARS(setting_watch, const char *, davit_callback, void *, davit_entry *)                     \
    CLEARS(vote_cast, const char *, davit_entry *)                                                 \
    CLEARS(service_publish, const char *, uint32_t, const davit_service *, davit_entry *)          \
    CLEARS(service_find, const char *, uint32_t, davit_service *)                                  \
    FAILS(action_define, const davit_action_desc *)                                                \
    CLEARS(pause_begin, const char *, davit_pause *)                                               \
    FAILS(feature_activate, const char *)                                                          \
    FAILS(feature_deactivate, const char *)                                                        \
    FAILS(feature_reload, const char *)                                                            \
    GIVES(feature_describe, davit_status, CLEAR_INFO(last), const char *, davit_feature_info *)    \
    GIVES(feature_list, size_t, 0, const char **, size_t)                                          \
    CLEARS(feature_observe, davit_observer, void *, davit_entry *)                                 \
    FAILS(experience_switch, const char *)                                                         \
    FAILS(experience_reload)                                                                       \
    FAILS(experience_cancel)                                                                       \
    GIVES(experience_describe, davit_status, CLEAR_INFO(last), davit_experience_info *)            \
    CLEARS(experience_listen, int32_t, davit_callback, void *, davit_entry *)                      \
    CLEARS(level_load, const char *, davit_entry *)                                                \
    FAILS(level_travel, const char *)                                                              \
    GIVES(world_describe, davit_status, CLEAR_INFO(last), davit_world_info *)                      \
    GIVES(world_random, uint64_t, 0)                                                               \
    GIVES(world_anchor, davit_actor, DAVIT_NO_ACTOR)                                               \
    FAILS(world_quit)                                                                              \
    GIVES(text_get, const char *, "", davit_text)                                                  \
    GIVES(list_get, const davit_value *, (CLEAR(last), &no_items), davit_list, size_t *)           \
    FAILS(event_define, const davit_event_desc *)                                                  \
    FAILS(reflect, const davit_reflect_desc *)                                                     \
    FAILS(world_queue_save, const char *)                                                          \
    FAILS(world_queue_load, const char *)                                                          \
    CLEARS(type_expect, const char *, size_t, const davit_field_desc *, davit_type *)              \
    FAILS(feature_with, const char *const *, davit_with_callback, void *)                                 \
    GIVES(scope_describe, davit_status, CLEAR_INFO(last), davit_scope_info *)                      \
    CLEARS(connection_on_join, davit_join_callback, void *, davit_entry *) \
    CLEARS(connection_control, uint64_t, davit_actor, davit_entry *) \
    CLEARS(connection_view, const char *, davit_view_callback, void *, davit_entry *) \
    FAILS(event_transmit, uint64_t, davit_actor, davit_name, const davit_value *) \
    CLEARS(event_filter, const davit_filter_desc *, davit_entry *)                                 \
    GIVES(feature_random, uint64_t, 0)                                                             \
    FAILS(setting_define, const davit_setting_desc *)                                              \
    CLEARS(setting_read, const char *, davit_value *)                                              \
    FAILS(setting_write, const char *, const davit_value *)                                        \
    FAILS(actor_destroy_many, const davit_actor *, size_t)                                         \
    CLEARS(accessor_find, davit_type, davit_accessor *)                                            \
    FAILS(component_add, davit_actor, davit_type)                                                  \
    FAILS(component_remove, davit_actor, davit_type)                                               \
    CLEARS(event_expect, const char *, size_t, const davit_field_desc *, davit_event_type *)       \
    CLEARS(event_subscribe_struct, davit_actor, davit_event_type, davit_event_callback, void *,    \
           davit_entry *)                                                                          \
    FAILS(event_emit_struct, davit_actor, davit_event_type, const void *)                          \
    FAILS(event_queue_struct, davit_actor, davit_event_type, const void *)
/* clang-format on */

static const davit_value no_items = {0};

#define CLEAR(pointer) ((pointer) ? (void)memset(pointer, 0, sizeof *(pointer)) : (void)0)
#define CLEAR_INFO(info)                                                                           \
    ((info) ? info_copy(info, &(__typeof__(*(info))){0}, sizeof *(info)) : (void)0,                \
     DAVIT_WRONG_STAGE)

/* PARAMETERS(ignored, A, B) is `davit_scope scope, A b, B last`. */
#define NAMED(T, name) __typeof__(T) name __attribute__((unused))
#define NAMED_0(_) davit_scope scope
#define NAMED_1(_, A) NAMED_0(_), NAMED(A, last)
#define NAMED_2(_, B, A) NAMED_0(_), NAMED(B, b), NAMED(A, last)
#define NAMED_3(_, C, B, A) NAMED_0(_), NAMED(C, c), NAMED(B, b), NAMED(A, last)
#define NAMED_4(_, D, C, B, A) NAMED_0(_), NAMED(D, d), NAMED(C, c), NAMED(B, b), NAMED(A, last)
#define NAMED_5(_, E, D, C, B, A)                                                                  \
    NAMED_0(_), NAMED(E, e), NAMED(D, d), NAMED(C, c), NAMED(B, b), NAMED(A, last)
#define NAMED_6(_, F, E, D, C, B, A)                                                               \
    NAMED_0(_), NAMED(F, f), NAMED(E, e), NAMED(D, d), NAMED(C, c), NAMED(B, b), NAMED(A, last)
#define EIGHTH(a, b, c, d, e, f, g, h, ...) h
#define PARAMETERS(...)                                                                            \
    EIGHTH(__VA_ARGS__, NAMED_6, NAMED_5, NAMED_4, NAMED_3, NAMED_2, NAMED_1, NAMED_0, _)          \
    (__VA_ARGS__)
#define FIRST(first, ...) first

static struct workers *workers_of(davit_scope scope) {
    return &runtime_of_scope(scope)->workers;
}

#define DEFINE(name, T, answer, parameters) DEFINE_NAMED(name, T, answer, parameters)
#define DEFINE_NAMED(name, T, answer, parameters)                                                  \
    static T refuse_##name parameters {                                                            \
        (void)worker_refuse(workers_of(scope), "davit_" #name);                                    \
        return answer;                                                                             \
    }
#define DEFINE_FAILS(...)                                                                          \
    DEFINE(FIRST(__VA_ARGS__, _), davit_status, DAVIT_WRONG_STAGE, (PARAMETERS(__VA_ARGS__)))
#define DEFINE_CLEARS(name, ...)                                                                   \
    DEFINE(name, davit_status, (CLEAR(last), DAVIT_WRONG_STAGE), (PARAMETERS(_, __VA_ARGS__)))
#define DEFINE_GIVES(name, T, ...) DEFINE(name, T, FIRST(__VA_ARGS__, _), (PARAMETERS(__VA_ARGS__)))
REFUSED_CALLS(DEFINE_FAILS, DEFINE_CLEARS, DEFINE_GIVES)

static const char *get_error(davit_scope scope) {
    return worker_error(workers_of(scope));
}

static davit_status set_error(davit_scope scope, const char *text) {
    return worker_fail(workers_of(scope), text ? text : "");
}

static void refuse_log(davit_scope scope, NAMED(uint32_t, level), NAMED(const char *, text)) {
    (void)worker_refuse(workers_of(scope), "davit_log");
}

/* Even here the undo of a call that fails runs at once. */
static davit_status refuse_undo(davit_scope scope, NAMED(const char *, label), void (*undo)(void *),
                                void *data, davit_entry *entry) {
    CLEAR(entry);
    (void)worker_refuse(workers_of(scope), "davit_undo_add");
    if (undo) undo(data);
    return DAVIT_WRONG_STAGE;
}

static davit_status refuse_spawns(davit_scope scope, NAMED(const davit_spawn_desc *, desc),
                                  NAMED(const davit_array *, arrays), davit_actor *actors,
                                  size_t count) {
    clear_actors(scope, actors, count);
    (void)worker_refuse(workers_of(scope), "davit_actor_spawn_many");
    return DAVIT_WRONG_STAGE;
}

static void *refuse_fetch(davit_scope scope, NAMED(davit_entry, cache), NAMED(davit_type, type),
                          NAMED(davit_actor, actor)) {
    (void)worker_refuse(workers_of(scope), "davit_accessor_get");
    return NULL;
}

#define MEMBER(...) MEMBER_NAMED(__VA_ARGS__, _)
#define MEMBER_NAMED(name, ...) .name = refuse_##name,
const davit_table refused_calls = {.error_get = get_error,
                                   .error_set = set_error,
                                   .log_write = refuse_log,
                                   .undo_add = refuse_undo,
                                   .actor_spawn_many = refuse_spawns,
                                   .accessor_fetch = refuse_fetch,
                                   REFUSED_CALLS(MEMBER, MEMBER, MEMBER)};

/* The others are those six, and the two that stay: event_post and pause_resume. */
#define PLACE(...) PLACE_NAMED(__VA_ARGS__, _)
#define PLACE_NAMED(name, ...) PLACE_OF_##name,
enum { REFUSED_CALLS(PLACE, PLACE, PLACE) LISTED_CALLS, OTHER_CALLS = 8 };
_Static_assert(sizeof(davit_table) == offsetof(davit_table, error_get) +
                                          (LISTED_CALLS + OTHER_CALLS) * sizeof(void (*)(void)),
               "each call of davit_table needs a line in REFUSED_CALLS");
