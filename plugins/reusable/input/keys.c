/* From the keys that are down to the events of bindings, once a frame. */
#include "internal.h"

#include <string.h>

davit_status keys_press(void *instance, const char *name, bool down) {
    input *self = instance;
    davit_name pressed = davit_name_intern(self->scope, name);
    if (!pressed.key) return davit_fail(self->scope, "a key needs a name of 1 to 128 bytes");

    for (size_t i = 0; i < self->key_count; i++) {
        key *known = &self->keys[i];
        if (!davit_name_equal(known->name, pressed)) continue;
        known->fresh |= down && !known->down;
        known->down = down;
        return DAVIT_OK;
    }
    if (!down) return DAVIT_OK;
    if (self->key_count == KEY_LIMIT)
        return davit_fail(self->scope, "more than %d keys are down", KEY_LIMIT);
    self->keys[self->key_count++] = (key){pressed, .down = true, .fresh = true};
    return DAVIT_OK;
}

/* What the keys ask of one action in this frame. */
typedef struct {
    davit_name action;
    davit_vec2 direction;
    bool fresh;
} impulse;

/* The mapping with the highest priority has the key. Of equals, the first context by name. */
static const mapping *mapping_of(const input *self, const davit_found *mappings, davit_name name) {
    const mapping *best = NULL;
    for (size_t i = 0; i < mappings->count; i++) {
        const mapping *each = davit_component_get(self->scope, mappings->actors[i], self->mapping);
        if (!davit_name_equal(each->key, name)) continue;
        if (!best || each->priority > best->priority ||
            (each->priority == best->priority &&
             strcmp(davit_name_text(self->scope, each->context),
                    davit_name_text(self->scope, best->context)) < 0))
            best = each;
    }
    return best;
}

static size_t impulses_gather(const input *self, impulse impulses[KEY_LIMIT]) {
    davit_found mappings =
        davit_actors_find(self->scope, (davit_query_desc){.of = self->mapping_class});
    size_t count = 0;
    for (size_t i = 0; i < self->key_count; i++) {
        const key *held = &self->keys[i];
        const mapping *mapped = mapping_of(self, &mappings, held->name);
        if (!mapped || !(held->down || held->fresh)) continue;

        impulse *sum = impulses;
        while (sum < impulses + count && !davit_name_equal(sum->action, mapped->action)) sum++;
        if (sum == impulses + count) impulses[count++] = (impulse){.action = mapped->action};
        sum->direction.x += mapped->direction.x;
        sum->direction.y += mapped->direction.y;
        sum->fresh |= held->fresh;
    }
    return count;
}

static void impulse_deliver(const input *self, const impulse *asked) {
    davit_scope scope = self->scope;
    davit_found bindings = davit_actors_find(scope, (davit_query_desc){.of = self->binding_class});
    for (size_t i = 0; i < bindings.count; i++) {
        /* An earlier event may have ended this binding. */
        if (!davit_actor_is_alive(scope, bindings.actors[i])) continue;
        const binding *bound = davit_component_get(scope, bindings.actors[i], self->binding);
        if (!davit_name_equal(bound->action, asked->action)) continue;
        if (bound->repeats || asked->fresh)
            (void)davit_event_emit(scope, davit_owner_get(scope, bindings.actors[i]), bound->event,
                                   DAVIT_VALUES(davit_value_vec2("direction", asked->direction)));
    }
}

void keys_dispatch(const davit_batch *batch) {
    input *self = batch->state;
    if (!self->key_count) return;
    impulse impulses[KEY_LIMIT];
    size_t count = impulses_gather(self, impulses);

    size_t kept = 0;
    for (size_t i = 0; i < self->key_count; i++)
        if (self->keys[i].down) self->keys[kept++] = (key){self->keys[i].name, .down = true};
    self->key_count = kept;

    for (size_t i = 0; i < count; i++) impulse_deliver(self, &impulses[i]);
}
