#ifndef INPUT_INTERNAL_H
#define INPUT_INTERNAL_H

#include <davit/stock/input.h>

/* One key of one context. */
typedef struct {
    davit_name context, key, action;
    davit_vec2 direction;
    int32_t priority;
} mapping;

/* Its actor's owner hears the event. */
typedef struct {
    davit_name action, event;
    bool repeats;
} binding;

enum { KEY_LIMIT = 32 };

/* A key that is down, or was at some time since the last frame. */
typedef struct {
    davit_name name;
    bool down, fresh;
} key;

typedef struct {
    davit_scope scope;
    davit_class player_controller, mapping_class, binding_class;
    davit_type mapping, binding;
    key keys[KEY_LIMIT];
    size_t key_count;
} input;

davit_status keys_press(void *instance, const char *name, bool down);
void keys_dispatch(const davit_batch *batch);

#endif
