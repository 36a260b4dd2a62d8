#include "replication/snapshot.h"

#include "base/error.h"

#include <string.h>

/* An allocation starts anywhere in a cache line, so its last byte may be in one more. */
ALWAYS_INLINE void prefetch_all(const void *memory, size_t size) {
    prefetch(memory, size);
    __builtin_prefetch((const char *)memory + size - 1);
}

void snapshot_prefetch(const struct snapshot *snapshot, const uint64_t *ids, size_t count) {
    enum { FIRST_PROPERTIES = 8 };
    const struct map *by_id = &snapshot->by_id;
    const struct actor_snapshot *actors[SNAPSHOT_BATCH];
    size_t found = 0;
    if (!by_id->count) return;
    for (size_t i = 0; i < count; i++) __builtin_prefetch(&by_id->slots[map_home(by_id, ids[i])]);
    for (size_t i = 0; i < count; i++) {
        actors[found] = map_get(by_id, ids[i]);
        if (actors[found])
            prefetch_all(actors[found++], offsetof(struct actor_snapshot, in_snapshot));
    }
    for (size_t i = 0; i < found; i++) {
        size_t first = actors[i]->properties.count;
        if (first > FIRST_PROPERTIES) first = FIRST_PROPERTIES;
        if (first) prefetch_all(actors[i]->properties.items, first * sizeof(struct property));
    }
}

davit_status snapshot_need(struct base *base, struct snapshot *snapshot, uint64_t id,
                           struct actor_snapshot **actor) {
    *actor = map_get(&snapshot->by_id, id);
    if (*actor) return DAVIT_OK;
    TRY(VEC_RESERVE(base, &snapshot->due, snapshot->by_id.count + 1));
    struct actor_snapshot *added = mem_alloc(base, sizeof *added);
    if (!added || map_put(base, &snapshot->by_id, id, added)) {
        mem_free(base, added);
        return DAVIT_NO_MEMORY;
    }
    added->id = id;
    added->serial = ++snapshot->serial;
    list_append(&snapshot->actors, &added->in_snapshot);
    *actor = added;
    return DAVIT_OK;
}

static void remove_actor(struct base *base, struct snapshot *snapshot,
                         struct actor_snapshot *actor) {
    struct restating nothing = restating_begin(base, &snapshot->references, &actor->referrer);
    (void)restating_end(&nothing);
    map_remove(&snapshot->by_id, actor->id);
    list_remove(&actor->in_snapshot);
    VEC_FREE(base, &actor->properties);
    mem_free(base, actor);
}

void snapshot_clear(struct base *base, struct snapshot *snapshot) {
    while (snapshot_next(snapshot, NULL))
        remove_actor(base, snapshot, snapshot_next(snapshot, NULL));
    map_free(base, &snapshot->by_id);
    map_free(base, &snapshot->references);
    VEC_FREE(base, &snapshot->due);
    VEC_FREE(base, &snapshot->events);
    terms_clear(base, snapshot);
    snapshot->experience[0] = '\0';
}

void snapshot_make_referrers_due(struct snapshot *snapshot, uint64_t id) {
    REFERENCES_EACH(reference, &snapshot->references, id) {
        snapshot_make_due(
            snapshot, CONTAINER_OF(reference->referrer, struct actor_snapshot, referrer), DUE_ALL);
    }
}

static bool is_older(const void *a, const void *b, const void *context) {
    (void)context;
    return ((const struct actor_snapshot *)a)->serial < ((const struct actor_snapshot *)b)->serial;
}

void snapshot_sort_due(struct snapshot *snapshot) {
    struct actor_snapshot **due = snapshot->due.items;
    uint32_t sorted = 1;
    while (sorted < snapshot->due.count && is_older(due[sorted - 1], due[sorted], NULL)) sorted++;
    if (sorted < snapshot->due.count)
        sort_pointers((void *)due, snapshot->due.count, is_older, NULL);
}

void snapshot_sift(struct base *base, struct snapshot *snapshot,
                   enum fate (*decide)(void *user, struct actor_snapshot *actor), void *user) {
    uint32_t kept = 0;
    DUE_EACH(actor, snapshot) {
        switch (decide(user, actor)) {
        case FATE_DUE: snapshot->due.items[kept++] = actor; break;
        case FATE_SETTLED: actor->due = DUE_NOTHING; break;
        case FATE_REMOVED: remove_actor(base, snapshot, actor); break;
        }
    }
    snapshot->due.count = kept;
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

static enum term_group group_of_sort(enum property_sort sort) {
    return sort < PROPERTY_HOLD    ? TERMS_FEATURES
           : sort == PROPERTY_HOLD ? TERMS_HOLDS
                                   : TERMS_SETTINGS;
}

static uint64_t term_key(enum property_sort sort, davit_name name) {
    return (uint64_t)sort << 32 | name.key;
}

struct property *term_find(const struct snapshot *snapshot, enum property_sort sort,
                           davit_name name) {
    return map_get(&snapshot->terms[group_of_sort(sort)], term_key(sort, name));
}

davit_status term_set(struct base *base, struct snapshot *snapshot, const struct property *term) {
    const enum term_group group = group_of_sort(term->sort);
    struct property *kept = term_find(snapshot, term->sort, term->name);
    if (!kept) kept = mem_alloc(base, sizeof *kept);
    if (!kept || map_put(base, &snapshot->terms[group], term_key(term->sort, term->name), kept)) {
        mem_free(base, kept);
        return DAVIT_NO_MEMORY;
    }
    *kept = *term;
    snapshot->has_news[group] = true;
    return DAVIT_OK;
}

void term_drop(struct base *base, struct snapshot *snapshot, const struct property *like) {
    const enum term_group group = group_of_sort(like->sort);
    struct property *kept = term_find(snapshot, like->sort, like->name);
    map_remove(&snapshot->terms[group], term_key(like->sort, like->name));
    mem_free(base, kept);
    snapshot->has_news[group] = true;
}

void terms_clear(struct base *base, struct snapshot *snapshot) {
    for (enum term_group group = 0; group < TERM_GROUPS; group++) {
        snapshot->has_news[group] |= snapshot->terms[group].count > 0;
        map_free_blocks(base, &snapshot->terms[group]);
    }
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
