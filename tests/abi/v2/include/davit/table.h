/* The function table through which every call reaches the host. Call the wrappers in the other
 * headers, which state the contracts. The table grows at the end only. */
#ifndef DAVIT_TABLE_H
#define DAVIT_TABLE_H

#include "types.h"

typedef struct davit_value davit_value;
struct davit_field_desc;
typedef struct davit_component_desc davit_component_desc;
typedef struct davit_class_desc davit_class_desc;
typedef struct davit_spawn_desc davit_spawn_desc;
typedef struct davit_query_desc davit_query_desc;
typedef struct davit_request_desc davit_request_desc;
typedef struct davit_handler_desc davit_handler_desc;
typedef struct davit_init_listener_desc davit_init_listener_desc;
typedef struct davit_event davit_event;
typedef struct davit_timer_desc davit_timer_desc;
typedef struct davit_tick_desc davit_tick_desc;
typedef struct davit_override_desc davit_override_desc;
typedef struct davit_service davit_service;
typedef struct davit_scope_info davit_scope_info;
typedef struct davit_action_desc davit_action_desc;
typedef struct davit_transition davit_transition;
typedef struct davit_feature_info davit_feature_info;
typedef struct davit_experience_info davit_experience_info;
typedef struct davit_world_info davit_world_info;
typedef struct davit_event_desc davit_event_desc;
typedef struct davit_reflect_desc davit_reflect_desc;
typedef struct davit_filter_desc davit_filter_desc;
typedef struct davit_setting_desc davit_setting_desc;
typedef struct davit_array davit_array;
typedef struct davit_accessor davit_accessor;

typedef void (*davit_event_callback)(davit_scope scope, const davit_event *event, void *user);
typedef davit_status (*davit_with_callback)(davit_scope joint, void *user);
typedef davit_status (*davit_join_callback)(davit_scope scope, uint64_t connection, void *user);
typedef bool (*davit_view_callback)(davit_scope scope, uint64_t connection, davit_actor actor,
                                    void *user);
typedef void (*davit_observer)(const davit_transition *transition, void *user);

typedef struct davit_table {
    uint32_t size;
    uint32_t abi;

    const char *(*error_get)(davit_scope);
    davit_status (*error_set)(davit_scope, const char *);
    void (*log_write)(davit_scope, uint32_t, const char *);
    davit_name (*name_intern)(davit_scope, const char *);
    const char *(*name_text)(davit_scope, davit_name);

    davit_status (*scope_open)(davit_scope, const char *, davit_scope *);
    davit_status (*scope_close)(davit_scope);
    bool (*scope_is_open)(davit_scope);
    davit_status (*entry_release)(davit_scope, davit_entry);
    davit_status (*undo_add)(davit_scope, const char *, void (*)(void *), void *, davit_entry *);
    void *(*memory_alloc)(davit_scope, size_t, davit_entry *);
    davit_status (*feature_scope)(davit_scope, davit_scope *);
    davit_status (*actor_scope)(davit_scope, davit_actor, davit_scope *);
    davit_status (*component_scope)(davit_scope, davit_actor, davit_type, davit_scope *);
    davit_status (*link_open)(davit_scope, davit_actor, davit_actor, davit_scope *);
    void *(*host_state)(davit_scope);
    void *(*world_state)(davit_scope);

    davit_status (*component_define)(davit_scope, const davit_component_desc *);
    davit_status (*type_find)(davit_scope, const char *, size_t, davit_type *);
    void *(*component_get)(davit_scope, davit_actor, davit_type);
    davit_status (*component_activate)(davit_scope, davit_actor, davit_type, bool);
    davit_actor (*component_actor)(davit_scope, davit_actor, davit_type);
    davit_status (*field_find)(davit_scope, const char *, davit_field *);
    davit_status (*field_get)(davit_scope, davit_actor, davit_field, davit_value *);
    davit_status (*field_set)(davit_scope, davit_actor, davit_field, const davit_value *);
    davit_status (*class_define)(davit_scope, const davit_class_desc *);
    davit_status (*class_find)(davit_scope, const char *, davit_class *);

    davit_status (*actor_spawn)(davit_scope, const davit_spawn_desc *, davit_actor *);
    davit_status (*actor_finish)(davit_scope, davit_actor);
    davit_status (*actor_delay)(davit_scope, davit_actor, davit_entry *);
    davit_status (*actor_await)(davit_scope, davit_actor, davit_actor_callback, void *,
                                davit_entry *);
    davit_status (*actor_destroy)(davit_scope, davit_actor);
    bool (*actor_is_alive)(davit_scope, davit_actor);
    bool (*actor_is_a)(davit_scope, davit_actor, davit_class);
    const char *(*actor_class_name)(davit_scope, davit_actor);
    void *(*actor_object)(davit_scope, davit_actor);
    davit_actor (*owner_get)(davit_scope, davit_actor);
    davit_status (*owner_set)(davit_scope, davit_actor, davit_actor);
    davit_actor (*root_get)(davit_scope, davit_actor);
    davit_status (*root_set)(davit_scope, davit_actor, davit_actor);
    davit_status (*actor_query)(davit_scope, const davit_query_desc *, davit_actor *, size_t,
                                size_t *);

    davit_status (*fact_state)(davit_scope, davit_actor, const char *, davit_entry *);
    davit_status (*fact_withdraw)(davit_scope, davit_actor, const char *);
    bool (*fact_holds)(davit_scope, davit_actor, const char *);
    davit_status (*tag_add)(davit_scope, davit_actor, const char *, davit_entry *);
    davit_status (*tag_remove)(davit_scope, davit_actor, const char *);
    bool (*tag_holds)(davit_scope, davit_actor, const char *);

    davit_status (*component_request)(davit_scope, const davit_request_desc *, davit_request *);
    davit_status (*handler_add)(davit_scope, const davit_handler_desc *, davit_request *);
    davit_status (*request_retain)(davit_scope, davit_request);
    davit_status (*request_release)(davit_scope, davit_request);

    davit_status (*init_state_insert)(davit_scope, const char *, const char *, davit_entry *);
    davit_status (*init_join)(davit_scope, davit_actor, const char *, davit_entry *);
    davit_status (*init_advance)(davit_scope, davit_actor, const char *, const char *);
    bool (*init_reached)(davit_scope, davit_actor, const char *, const char *);
    davit_status (*init_wait)(davit_scope, davit_actor, const char *, const char *,
                              davit_actor_callback, void *, davit_entry *);
    davit_status (*init_listen)(davit_scope, const davit_init_listener_desc *, davit_entry *);

    davit_status (*event_subscribe)(davit_scope, davit_actor, const char *, davit_event_callback,
                                    void *, davit_entry *);
    davit_status (*event_emit)(davit_scope, davit_actor, davit_name, const davit_value *);
    davit_status (*event_queue)(davit_scope, davit_actor, davit_name, const davit_value *);
    davit_status (*event_post)(davit_scope, davit_actor, davit_name, const davit_value *);
    davit_status (*timer_start)(davit_scope, const davit_timer_desc *, davit_entry *);
    davit_status (*tick_add)(davit_scope, const davit_tick_desc *, davit_entry *);
    davit_status (*tick_disable)(davit_scope, const char *, davit_entry *);

    davit_status (*override_add)(davit_scope, const davit_override_desc *, davit_entry *);
    double (*setting_get)(davit_scope, const char *, double);
    davit_status (*setting_set)(davit_scope, const char *, double);
    davit_status (*setting_watch)(davit_scope, const char *, davit_callback, void *, davit_entry *);
    davit_status (*vote_cast)(davit_scope, const char *, davit_entry *);

    davit_status (*service_publish)(davit_scope, const char *, uint32_t, const davit_service *,
                                    davit_entry *);
    davit_status (*service_find)(davit_scope, const char *, uint32_t, davit_service *);

    davit_status (*action_define)(davit_scope, const davit_action_desc *);
    davit_status (*pause_begin)(davit_scope, const char *, davit_pause *);
    davit_status (*pause_resume)(davit_scope, davit_pause);

    davit_status (*feature_activate)(davit_scope, const char *);
    davit_status (*feature_deactivate)(davit_scope, const char *);
    davit_status (*feature_reload)(davit_scope, const char *);
    davit_status (*feature_describe)(davit_scope, const char *, davit_feature_info *);
    size_t (*feature_list)(davit_scope, const char **, size_t);
    davit_status (*feature_observe)(davit_scope, davit_observer, void *, davit_entry *);

    davit_status (*experience_switch)(davit_scope, const char *);
    davit_status (*experience_reload)(davit_scope);
    davit_status (*experience_cancel)(davit_scope);
    davit_status (*experience_describe)(davit_scope, davit_experience_info *);
    davit_status (*experience_listen)(davit_scope, int32_t, davit_callback, void *, davit_entry *);

    davit_status (*level_load)(davit_scope, const char *, davit_entry *);
    davit_status (*level_travel)(davit_scope, const char *);

    davit_status (*world_describe)(davit_scope, davit_world_info *);
    uint64_t (*world_random)(davit_scope);
    davit_actor (*world_anchor)(davit_scope);
    davit_status (*world_quit)(davit_scope);

    /* Since ABI 2. */
    const char *(*text_get)(davit_scope, davit_text);
    const davit_value *(*list_get)(davit_scope, davit_list, size_t *);
    davit_status (*event_define)(davit_scope, const davit_event_desc *);
    davit_status (*reflect)(davit_scope, const davit_reflect_desc *);

    davit_status (*world_queue_save)(davit_scope, const char *);
    davit_status (*world_queue_load)(davit_scope, const char *);

    davit_status (*type_expect)(davit_scope, const char *, size_t, const struct davit_field_desc *,
                                davit_type *);

    davit_status (*feature_with)(davit_scope, const char *const *, davit_with_callback, void *);
    davit_status (*scope_describe)(davit_scope, davit_scope_info *);
    davit_status (*event_filter)(davit_scope, const davit_filter_desc *, davit_entry *);
    uint64_t (*feature_random)(davit_scope);
    davit_status (*setting_define)(davit_scope, const davit_setting_desc *);
    davit_status (*setting_read)(davit_scope, const char *, davit_value *);
    davit_status (*setting_write)(davit_scope, const char *, const davit_value *);

    davit_status (*actor_spawn_many)(davit_scope, const davit_spawn_desc *, const davit_array *,
                                     davit_actor *, size_t);
    davit_status (*actor_destroy_many)(davit_scope, const davit_actor *, size_t);
    davit_status (*accessor_find)(davit_scope, davit_type, davit_accessor *);
    void *(*accessor_fetch)(davit_scope, davit_entry, davit_type, davit_actor);
    davit_status (*component_add)(davit_scope, davit_actor, davit_type);
    davit_status (*component_remove)(davit_scope, davit_actor, davit_type);

    davit_status (*event_expect)(davit_scope, const char *, size_t, const struct davit_field_desc *,
                                 davit_event_type *);
    davit_status (*event_subscribe_struct)(davit_scope, davit_actor, davit_event_type,
                                           davit_event_callback, void *, davit_entry *);
    davit_status (*event_emit_struct)(davit_scope, davit_actor, davit_event_type, const void *);
    davit_status (*event_queue_struct)(davit_scope, davit_actor, davit_event_type, const void *);

    davit_status (*connection_on_join)(davit_scope, davit_join_callback, void *, davit_entry *);
    davit_status (*connection_control)(davit_scope, uint64_t, davit_actor, davit_entry *);
    davit_status (*connection_view)(davit_scope, const char *, davit_view_callback, void *,
                                    davit_entry *);
    davit_status (*event_transmit)(davit_scope, uint64_t, davit_actor, davit_name,
                                   const davit_value *);
} davit_table;

#endif
