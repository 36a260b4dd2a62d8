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

enum { KEY_LIMIT = 32, KEY_NAME_SIZE = 129 };

/* A key that is down, or was at some time since the last frame. */
typedef struct {
    davit_name name;
    bool down, fresh;
    bool is_scripted; /* by the event `key`. A save leaves out the keys of a real keyboard. */
} key;

/* What the keys ask of one action in this frame. */
typedef struct {
    davit_name action;
    davit_vec2 direction;
    bool fresh;
    const char *shortcut; /* a world event, in place of an action */
} impulse;

typedef struct {
    davit_scope scope;
    davit_class player_controller, remote_controller, mapping_class, binding_class;
    davit_type mapping, binding;
    key keys[KEY_LIMIT];
    size_t key_count;
    char saved[KEY_LIMIT * (1 + KEY_NAME_SIZE)]; /* from keys_restore() until keys_press_saved() */
    size_t saved_size;

    /* On a client: what it last told its server, and for which controller. */
    impulse told[KEY_LIMIT];
    size_t told_count;
    davit_actor told_for;
} input;

davit_status keys_press(void *instance, const char *name, bool down);
davit_status keys_script(input *self, const char *name, bool down);
void keys_dispatch(const davit_batch *batch);

/* To the bindings of a remote player's controller and pawn; or with none, of this world's player.
 */
void impulse_deliver(const input *self, davit_actor remote, const impulse *asked);

/* Players at other worlds. */
davit_status remote_define(davit_scope feature);
davit_status remote_start(input *self);
/* Lets its player's client control a pawn, if it has one. */
davit_status remote_admit(davit_scope attachment, davit_actor controller, davit_actor pawn);
/* The controller that an actor is or has, if a player at another world drives that; or none. */
davit_actor remote_driver(const input *self, davit_actor actor);
/* On a client: tells the server, if they have changed. */
void remote_tell(input *self, const impulse *impulses, size_t count);

size_t keys_save(const void *state, void *buffer, size_t capacity);
davit_status keys_restore(void *state, uint32_t version, const void *buffer, size_t size);
davit_status keys_press_saved(davit_scope feature, const char *saved_version);

#endif
