#include "replication/snapshot.h"

#include <string.h>

davit_status snapshot_need(struct base *base, struct snapshot *snapshot, uint64_t id,
                           struct actor_snapshot **actor) {
    *actor = map_get(&snapshot->by_id, id);
    if (*actor) return DAVIT_OK;
    struct actor_snapshot *added = mem_alloc(base, sizeof *added);
    if (!added || map_put(base, &snapshot->by_id, id, added)) {
        mem_free(base, added);
        return DAVIT_NO_MEMORY;
    }
    added->id = id;
    list_append(&snapshot->actors, &added->in_snapshot);
    *actor = added;
    return DAVIT_OK;
}

void snapshot_remove(struct base *base, struct snapshot *snapshot, struct actor_snapshot *actor) {
    map_remove(&snapshot->by_id, actor->id);
    list_remove(&actor->in_snapshot);
    VEC_FREE(base, &actor->properties);
    mem_free(base, actor);
}

void snapshot_clear(struct base *base, struct snapshot *snapshot) {
    while (snapshot_next(snapshot, NULL))
        snapshot_remove(base, snapshot, snapshot_next(snapshot, NULL));
    map_free(base, &snapshot->by_id);
    snapshot->experience[0] = '\0';
}

struct property *property_find(struct actor_snapshot *actor, const struct property *like) {
    uint32_t at = actor->next_property;
    for (uint32_t left = actor->properties.count; left; left--, at++) {
        if (at >= actor->properties.count) at = 0;
        struct property *property = &actor->properties.items[at];
        if (property->name.key != like->name.key || property->sort != like->sort ||
            property->type.key != like->type.key || property->feature.key != like->feature.key)
            continue;
        actor->next_property = at + 1;
        return property;
    }
    return NULL;
}

davit_status property_set(struct base *base, struct actor_snapshot *actor,
                          const struct property *property) {
    struct property *found = property_find(actor, property);
    if (!found) return VEC_PUSH(base, &actor->properties, *property);
    *found = *property;
    return DAVIT_OK;
}

void property_drop(struct actor_snapshot *actor, const struct property *like) {
    const struct property *found = property_find(actor, like);
    if (found) VEC_REMOVE(&actor->properties, (uint32_t)(found - actor->properties.items));
}

void experience_title(const char *path, char title[NAME_LIMIT + 1]) {
    const char *leaf = path ? path + strlen(path) : "";
    while (path && leaf > path && leaf[-1] != '/' && leaf[-1] != '\\') leaf--;
    const char *suffix = strrchr(leaf, '.');
    size_t length = suffix && strcmp(suffix, ".json") == 0 ? (size_t)(suffix - leaf) : strlen(leaf);
    if (length > NAME_LIMIT) length = NAME_LIMIT;
    memcpy(title, leaf, length);
    title[length] = '\0';
}
