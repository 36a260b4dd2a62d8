/* From the keys that are down to the events of bindings, once a frame. */
#include "internal.h"

#include <string.h>

static davit_status key_note(input *self, const char *name, key now) {
    now.name = davit_name_intern(self->scope, name);
    if (!now.name.key) return davit_fail(self->scope, "a key needs a name of 1 to 128 bytes");

    for (size_t i = 0; i < self->key_count; i++) {
        key *known = &self->keys[i];
        if (!davit_name_equal(known->name, now.name)) continue;
        now.fresh = known->fresh || (now.fresh && !known->down);
        *known = now;
        return DAVIT_OK;
    }
    if (!now.down && !now.fresh) return DAVIT_OK;
    if (self->key_count == KEY_LIMIT)
        return davit_fail(self->scope, "more than %d keys are down", KEY_LIMIT);
    self->keys[self->key_count++] = now;
    return DAVIT_OK;
}

davit_status keys_press(void *instance, const char *name, bool down) {
    input *self = instance;
    davit_world_info world;
    DAVIT_TRY(davit_world_describe(self->scope, &world));
    bool fresh = down && !(world.flags & DAVIT_WORLD_LOADING);
    return key_note(self, name, (key){.down = down, .fresh = fresh});
}

davit_status keys_script(input *self, const char *name, bool down) {
    return key_note(self, name, (key){.down = down, .fresh = down, .is_scripted = true});
}

/* A key is saved as a byte of these, its name, and a zero. */
enum { SAVED_DOWN = 1, SAVED_FRESH = 2 };

size_t keys_save(const void *state, void *buffer, size_t capacity) {
    const input *self = state;
    size_t size = 0;
    for (const key *each = self->keys; each < self->keys + self->key_count; each++) {
        if (!each->is_scripted) continue;
        const char *name = davit_name_text(self->scope, each->name);
        size_t at = size;
        size += 1 + strlen(name) + 1;
        if (size > capacity) continue;
        ((char *)buffer)[at] = (char)(each->down * SAVED_DOWN | each->fresh * SAVED_FRESH);
        memcpy((char *)buffer + at + 1, name, size - at - 1);
    }
    return size;
}

/* It has no scope to intern names with. */
davit_status keys_restore(void *state, uint32_t version, const void *buffer, size_t size) {
    input *self = state;
    bool suits =
        version == 1 && size && size <= sizeof self->saved && !((const char *)buffer)[size - 1];
    self->saved_size = suits ? size : 0;
    if (suits) memcpy(self->saved, buffer, size);
    return DAVIT_OK;
}

davit_status keys_press_saved(davit_scope feature, const char *saved_version) {
    (void)saved_version;
    input *self = davit_world_state(feature);
    for (const char *at = self->saved; at + 1 < self->saved + self->saved_size;
         at += 1 + strlen(at + 1) + 1) {
        key saved = {.down = *at & SAVED_DOWN, .fresh = *at & SAVED_FRESH, .is_scripted = true};
        DAVIT_TRY(key_note(self, at + 1, saved));
    }
    return DAVIT_OK;
}

/* The event of a key that no context maps, or NULL. */
static const char *shortcut_of(const input *self, davit_name name) {
    const char *text = davit_name_text(self->scope, name);
    if (davit_text_equal(text, "F5")) return "quick_save";
    return davit_text_equal(text, "F9") ? "quick_load" : NULL;
}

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
        const char *shortcut = !mapped && held->fresh ? shortcut_of(self, held->name) : NULL;
        if (shortcut) impulses[count++] = (impulse){.shortcut = shortcut};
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

/* The server hears of it only if it is declared as from a client, with a direction or without. */
static void transmit(davit_scope scope, davit_name event, const davit_value *payload) {
    if (!davit_world_decides(scope) &&
        davit_event_transmit(scope, 0, DAVIT_NO_ACTOR, event, payload))
        (void)davit_event_transmit(scope, 0, DAVIT_NO_ACTOR, event, NULL);
}

void impulse_deliver(const input *self, davit_actor remote, const impulse *asked) {
    davit_scope scope = self->scope;
    davit_found bindings = davit_actors_find(scope, (davit_query_desc){.of = self->binding_class});
    for (size_t i = 0; i < bindings.count; i++) {
        /* An earlier event may have ended this binding. */
        if (!davit_actor_is_alive(scope, bindings.actors[i])) continue;
        const binding *bound = davit_component_get(scope, bindings.actors[i], self->binding);
        if (!davit_name_equal(bound->action, asked->action) || !(bound->repeats || asked->fresh))
            continue;
        const davit_actor hearer = davit_owner_get(scope, bindings.actors[i]);
        const davit_value *payload = DAVIT_VALUES(davit_value_vec2("direction", asked->direction));
        if (!davit_actor_equal(remote_driver(self, hearer), remote)) continue;
        if (!hearer.id) transmit(scope, bound->event, payload);
        (void)davit_event_emit(scope, hearer, bound->event, payload);
    }
}

void keys_dispatch(const davit_batch *batch) {
    input *self = batch->state;
    if (!self->key_count && !self->told_count) return;
    impulse impulses[KEY_LIMIT];
    size_t count = impulses_gather(self, impulses);

    size_t kept = 0;
    for (size_t i = 0; i < self->key_count; i++) {
        self->keys[i].fresh = false;
        if (self->keys[i].down) self->keys[kept++] = self->keys[i];
    }
    self->key_count = kept;

    remote_tell(self, impulses, count);
    for (size_t i = 0; i < count; i++) {
        if (impulses[i].shortcut)
            (void)davit_event_send(self->scope, DAVIT_NO_ACTOR, impulses[i].shortcut, NULL);
        else
            impulse_deliver(self, DAVIT_NO_ACTOR, &impulses[i]);
    }
}
