#include "feature/pause.h"

#include "base/memory.h"
#include "base/names.h"

#include <string.h>

davit_status pause_begin(struct pauses *pauses, davit_name holder, struct image *image,
                         const char *reason, davit_pause *handle) {
    struct base *base = pauses->base;
    if (!pauses->are_allowed)
        return fail(base, DAVIT_WRONG_STAGE,
                    "only on_activate, activating and deactivating can pause");
    if (!reason || !*reason) return fail(base, DAVIT_INVALID, "a pause needs a reason");
    struct pause *pause = mem_alloc(base, sizeof *pause + strlen(reason) + 1);
    if (!pause) return DAVIT_NO_MEMORY;
    *pause = (struct pause){.id = ++pauses->count, .holder = holder, .image = image};
    memcpy(pause->reason, reason, strlen(reason) + 1);
    if (pause->image) image_retain(pause->image);
    handle->id = pause->id;
    mutex_lock(&pauses->lock);
    list_append(&pauses->list, &pause->link);
    mutex_unlock(&pauses->lock);
    return DAVIT_OK;
}

davit_status pause_resume(struct pauses *pauses, davit_pause handle) {
    davit_status status = DAVIT_STALE;
    mutex_lock(&pauses->lock);
    LIST_EACH(struct pause, pause, &pauses->list, link) {
        if (pause->id != handle.id || pause->is_resumed) continue;
        pause->is_resumed = true;
        status = DAVIT_OK;
    }
    mutex_unlock(&pauses->lock);
    return status;
}

const struct pause *pauses_poll(struct pauses *pauses) {
    for (;;) {
        struct pause *resumed = NULL;
        const struct pause *waiting = NULL;
        mutex_lock(&pauses->lock);
        LIST_EACH(struct pause, pause, &pauses->list, link) {
            if (pause->is_resumed)
                resumed = pause;
            else if (!waiting && !pause->is_overdue)
                waiting = pause;
        }
        if (resumed) list_remove(&resumed->link);
        mutex_unlock(&pauses->lock);
        if (!resumed) return waiting;
        if (resumed->image) image_release(resumed->image);
        mem_free(pauses->base, resumed);
    }
}

void pauses_give_up(struct pauses *pauses, bool keep_mapped) {
    mutex_lock(&pauses->lock);
    LIST_EACH(struct pause, pause, &pauses->list, link) {
        if (keep_mapped && pause->image) pause->is_overdue = true;
        if (!pause->is_overdue) pause->is_resumed = true;
    }
    mutex_unlock(&pauses->lock);
    pauses_poll(pauses);
}

void pauses_free(struct pauses *pauses) {
    struct base *base = pauses->base;
    pauses_poll(pauses);
    for (struct pause *pause; (pause = LIST_FIRST(struct pause, &pauses->list, link)) != NULL;) {
        const char *holder = name_text(base, pause->holder);
        base_log(base, DAVIT_LOG_WARNING, DAVIT_BUSY, holder,
                 "'%s' is still busy with '%s', so its plugin stays mapped", holder, pause->reason);
        list_remove(&pause->link);
        mem_free(base, pause);
    }
}
