#include "replication/picture.h"

#include <string.h>

davit_status picture_need(struct base *base, struct picture *picture, uint64_t id,
                          struct portrait **portrait) {
    *portrait = map_get(&picture->by_id, id);
    if (*portrait) return DAVIT_OK;
    struct portrait *added = mem_alloc(base, sizeof *added);
    if (!added || map_put(base, &picture->by_id, id, added)) {
        mem_free(base, added);
        return DAVIT_NO_MEMORY;
    }
    added->id = id;
    list_append(&picture->portraits, &added->in_picture);
    *portrait = added;
    return DAVIT_OK;
}

void picture_remove(struct base *base, struct picture *picture, struct portrait *portrait) {
    map_remove(&picture->by_id, portrait->id);
    list_remove(&portrait->in_picture);
    VEC_FREE(base, &portrait->traits);
    mem_free(base, portrait);
}

void picture_clear(struct base *base, struct picture *picture) {
    while (!list_is_empty(&picture->portraits))
        picture_remove(base, picture, LIST_FIRST(struct portrait, &picture->portraits, in_picture));
    map_free(base, &picture->by_id);
    picture->experience[0] = '\0';
}

struct trait *portrait_find(struct portrait *portrait, const struct trait *like) {
    uint32_t at = portrait->next_trait;
    for (uint32_t left = portrait->traits.count; left; left--, at++) {
        if (at >= portrait->traits.count) at = 0;
        struct trait *trait = &portrait->traits.items[at];
        if (trait->name.key != like->name.key || trait->sort != like->sort ||
            trait->type.key != like->type.key || trait->feature.key != like->feature.key)
            continue;
        portrait->next_trait = at + 1;
        return trait;
    }
    return NULL;
}

davit_status portrait_set(struct base *base, struct portrait *portrait, const struct trait *trait) {
    struct trait *found = portrait_find(portrait, trait);
    if (!found) return VEC_PUSH(base, &portrait->traits, *trait);
    *found = *trait;
    return DAVIT_OK;
}

void portrait_drop(struct portrait *portrait, const struct trait *like) {
    const struct trait *found = portrait_find(portrait, like);
    if (found) VEC_REMOVE(&portrait->traits, (uint32_t)(found - portrait->traits.items));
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
