/* Named events, sent to one actor or, with DAVIT_NO_ACTOR, to the world. They are not replayed. */
#ifndef DAVIT_EVENT_H
#define DAVIT_EVENT_H

#include "field.h"
#include "world.h"

struct davit_event {
    uint32_t size;
    uint32_t reserved;
    davit_name name;
    const char *text; /* of the name */
    davit_actor actor;
    const davit_value *payload;
    const void *data; /* in place of `payload`, for davit_event_subscribe_struct(); else NULL */
};

struct davit_event_desc {
    uint32_t size;
    davit_role from; /* DAVIT_SERVER or DAVIT_CLIENT, if only that side sends it */
    const char *name;
    const davit_field_desc *fields; /* as the members of a record: see DAVIT_MEMBER() */
};

/* Declares an event's fields to reflection and the tools, for as long as the feature is loaded. The
 * calls that take keyed values send any event, declared or not, and check no payload. Call it from
 * on_register or, in a game, with davit_host_scope(). */
static inline davit_status davit_event_define(davit_scope scope, davit_event_desc desc) {
    desc.size = sizeof desc;
    return scope.table->event_define(scope, &desc);
}

/* Subscribers hear in the order that they came. The subscription also ends with the actor. */
static inline davit_status davit_event_subscribe(davit_scope scope, davit_actor actor,
                                                 const char *name, davit_event_callback hear,
                                                 void *user, davit_entry *entry) {
    return scope.table->event_subscribe(scope, actor, name, hear, user, entry);
}

/* What a filter changes its event with, through the two calls below. It lasts until the filter
 * returns. */
typedef struct davit_event_editor davit_event_editor;
struct davit_event_editor {
    uint32_t size;
    uint32_t reserved;
    davit_status (*set)(davit_event_editor *editor, const davit_value *value);
    void (*consume)(davit_event_editor *editor);
};

/* Gives the event a new payload, with a copy of `value` in place of the one that has its key, or
 * else at the end. A value of kind NONE removes that key. A number that replaces a number takes its
 * kind, rounded and clamped if that is an integer. No payload is ever written to. */
static inline davit_status davit_event_set(davit_event_editor *editor, davit_value value) {
    return editor->set(editor, &value);
}

/* No later filter, handler or subscriber gets the event. */
static inline void davit_event_consume(davit_event_editor *editor) {
    editor->consume(editor);
}

typedef void (*davit_filter_callback)(davit_scope scope, const davit_event *event,
                                      davit_event_editor *editor, void *user);

/* With neither `class_name` nor `actor`, it filters the world's own events. */
struct davit_filter_desc {
    uint32_t size;
    int32_t priority; /* higher runs first; equals run as the sets of overrides rank */
    const char *event;
    const char *class_name; /* each actor of this class or a subclass: "Actor" is all of them */
    davit_actor actor;      /* or this one; the filter then also ends with it */
    davit_filter_callback run;
    void *user;
};

/* Has `run` see each such event before anyone hears it, as the filters before it have left it. */
static inline davit_status davit_event_filter(davit_scope scope, davit_filter_desc desc,
                                              davit_entry *entry) {
    desc.size = sizeof desc;
    return scope.table->event_filter(scope, &desc, entry);
}

/* Delivers before it returns: through its filters, to the actor's handlers, then to subscribers. */
static inline davit_status davit_event_emit(davit_scope scope, davit_actor actor, davit_name name,
                                            const davit_value *payload) {
    return scope.table->event_emit(scope, actor, name, payload);
}

/* Delivers a copy when the next frame starts, unless the actor or the sender's feature has gone. */
static inline davit_status davit_event_queue(davit_scope scope, davit_actor actor, davit_name name,
                                             const davit_value *payload) {
    return scope.table->event_queue(scope, actor, name, payload);
}

/* Queues from any thread; the event is dropped if `scope` closes first. It uses the host's
 * allocator on this thread, and leaves davit_error() alone. */
static inline davit_status davit_event_post(davit_scope scope, davit_actor actor, davit_name name,
                                            const davit_value *payload) {
    return scope.table->event_post(scope, actor, name, payload);
}

/* Structs. Whichever way an event is sent, each who hears it gets the form that it asked for.
 * Between a sender and subscribers who have the same struct, that costs nothing. */

/* Finds a declared event as davit_type_find() finds a type, and states the struct that the caller
 * has for it: its size, and the name, kind and offset of each field. `type` may be NULL.
 *
 * Each field has to be declared, with that kind, or this fails with DAVIT_SIZE_MISMATCH. The struct
 * may leave some out, and have them in any order. A TEXT is a `const char *` and a LIST is a
 * `const davit_value *`, unlike in a component. Do not read a member that is no field. */
static inline davit_status davit_event_expect(davit_scope scope, const char *name,
                                              size_t struct_size, const davit_field_desc *fields,
                                              davit_event_type *type) {
    return scope.table->event_expect(scope, name, struct_size, fields, type);
}

/* DAVIT_EXPECT_EVENT(feature, hit, "hit", &type, DAVIT_F32(hit, amount, 0)). The fields are written
 * as for a component, and their defaults are not read. */
#define DAVIT_EXPECT_EVENT(scope, T, name, type, ...)                                              \
    davit_event_expect(scope, name, sizeof(T), DAVIT_LIST(davit_field_desc, __VA_ARGS__), type)

/* As davit_event_subscribe(), but `hear` finds the struct in the event's `data`. A field that was
 * not sent has its declared default, and no text is NULL. If a value does not convert to its field,
 * `hear` is not called, and an error is logged. */
static inline davit_status davit_event_subscribe_struct(davit_scope scope, davit_actor actor,
                                                        davit_event_type type,
                                                        davit_event_callback hear, void *user,
                                                        davit_entry *entry) {
    return scope.table->event_subscribe_struct(scope, actor, type, hear, user, entry);
}

/* As davit_event_emit() and davit_event_queue(), with a value for each field of the struct. */
static inline davit_status davit_event_emit_struct(davit_scope scope, davit_actor actor,
                                                   davit_event_type type, const void *data) {
    return scope.table->event_emit_struct(scope, actor, type, data);
}

static inline davit_status davit_event_queue_struct(davit_scope scope, davit_actor actor,
                                                    davit_event_type type, const void *data) {
    return scope.table->event_queue_struct(scope, actor, type, data);
}

#endif
