#include "replication/references.h"

#include "base/memory.h"

static void drop_next(struct restating *restating) {
    struct reference *dropped = *restating->next;
    *restating->next = dropped->next;
    if (dropped->older) dropped->older->newer = dropped->newer;
    if (dropped->newer)
        dropped->newer->older = dropped->older;
    else if (dropped->older)
        *map_place(restating->references, dropped->target) = dropped->older;
    else
        map_remove(restating->references, dropped->target);
    mem_free(restating->base, dropped);
}

static davit_status insert_next(struct restating *restating, uint64_t target) {
    struct reference *older = map_get(restating->references, target);
    struct reference *added = mem_alloc(restating->base, sizeof *added);
    if (!added || map_put(restating->base, restating->references, target, added)) {
        mem_free(restating->base, added);
        return DAVIT_NO_MEMORY;
    }
    *added = (struct reference){target, restating->referrer, *restating->next, older, NULL};
    if (older) older->newer = added;
    *restating->next = added;
    return DAVIT_OK;
}

void restating_add(struct restating *restating, uint64_t target) {
    if (restating->status) return;
    if (!*restating->next || (*restating->next)->target != target) {
        if (*restating->next) drop_next(restating);
        restating->status = insert_next(restating, target);
    }
    if (!restating->status) restating->next = &(*restating->next)->next;
}

davit_status restating_end(struct restating *restating) {
    while (*restating->next) drop_next(restating);
    return restating->status;
}
