/* Handles, and the conventions that hold for every call of the SDK unless it says otherwise:
 *
 * - It takes a scope first: that says who is calling, and in which world. What the call acquires
 *   belongs to that scope. Calls that concern a world refuse a scope that is in none.
 * - It runs on the host's thread, and may be made from inside any callback but a parallel tick.
 * - The host copies what it keeps. Pointers passed in need only outlive the call, and pointers
 *   handed to a callback last until it returns.
 * - On failure nothing has changed, out-parameters are zero, and davit_error() has the cause.
 * - An `entry` out-parameter may be NULL. Keep the entry only to release it early.
 * - Zero is the default of every member of a desc. The wrappers fill in `size`. In C++, name
 *   members in the order that they are declared.
 * - Names are UTF-8, at most 128 bytes, and compared without regard to ASCII case. */
#ifndef DAVIT_TYPES_H
#define DAVIT_TYPES_H

#include "status.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A plugin loads in any host whose ABI is at least the one it was built with. */
#define DAVIT_ABI 2

/* An owner in the ledger, and the way to the host. Copy it freely; a closed one is harmless. */
typedef struct davit_scope {
    const struct davit_table *table;
    uint64_t id;
} davit_scope;

/* Zero is none. These carry a generation, so one whose subject has ended never names another. */
typedef struct davit_entry {
    uint64_t id;
} davit_entry;
typedef struct davit_actor {
    uint64_t id;
} davit_actor;
typedef struct davit_request {
    uint64_t id;
} davit_request;
typedef struct davit_pause {
    uint64_t id;
} davit_pause;

/* Zero is none. These stand for a name, so they are the same in every world of a host and after
 * a reload, and stale only while their feature is not loaded. */
typedef struct davit_class {
    uint64_t id;
} davit_class;
typedef struct davit_type {
    uint64_t id;
} davit_type;
typedef struct davit_field {
    uint64_t id;
} davit_field;

/* A declared event, with the struct that its caller has for it. It is good for the life of its
 * host, and zero is none. */
typedef struct davit_event_type {
    uint64_t id;
} davit_event_type;

/* An interned word, good for the life of its host. Equal names have equal keys. */
typedef struct davit_name {
    uint32_t key;
    uint32_t spelling;
} davit_name;

typedef struct davit_vec2 {
    float x, y;
} davit_vec2;
typedef struct davit_vec3 {
    float x, y, z;
} davit_vec3;
typedef struct davit_vec4 {
    float x, y, z, w;
} davit_vec4;

/* What a text field and a list field hold: the handle of a value that the host owns, and that never
 * changes. Zero is empty, and equal handles mean equal values. See field.h. */
typedef struct davit_text {
    uint64_t id;
} davit_text;
typedef struct davit_list {
    uint64_t id;
} davit_list;

/* `scope` is the one that the callback was registered with, unless its call says otherwise. */
typedef void (*davit_callback)(davit_scope scope, void *user);
typedef void (*davit_actor_callback)(davit_scope scope, davit_actor actor, void *user);

/* DAVIT_LIST(T, a, b) is an array that ends with a zeroed T. It lasts for the call that it is
 * written in and, in a variable or a named desc, to the end of the block; in C++, only until that
 * same line runs again on the thread. DAVIT_NO_ACTOR is the actor that is none. */
#ifdef __cplusplus
#include "detail/literal.hpp"
#define DAVIT_LIST(T, ...) DAVIT_DETAIL_ARRAY(T, __VA_ARGS__, {})
#define DAVIT_LITERAL(T, ...) (T{__VA_ARGS__})
#else
#define DAVIT_LIST(T, ...) ((T const[]){__VA_ARGS__, {0}})
#define DAVIT_LITERAL(T, ...) ((T){__VA_ARGS__})
#endif
#define DAVIT_NO_ACTOR DAVIT_LITERAL(davit_actor, 0)

/* A list of names that ends with NULL. */
#ifdef __cplusplus
#define DAVIT_NAMES(...) DAVIT_LIST(const char *, __VA_ARGS__)
#else
#define DAVIT_NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})
#endif

/* Whether two handles name the same actor. */
static inline bool davit_actor_equal(davit_actor a, davit_actor b) {
    return a.id == b.id;
}

#endif
