#include "feature/pause.h"

#include "base/names.h"

#include <string.h>

davit_status pause_begin(struct features *features, const struct origin *origin, const char *reason,
                         davit_pause *handle) {
    struct base *base = features->base;
    if (!features->may_pause)
        return fail(base, DAVIT_WRONG_STAGE,
                    "only on_activate, activating and deactivating can pause");
    if (!reason || !*reason) return fail(base, DAVIT_INVALID, "a pause needs a reason");
    struct pause *pause = mem_alloc(base, sizeof *pause + strlen(reason) + 1);
    if (!pause) return DAVIT_NO_MEMORY;
    const struct unit *code = unit_of(origin->code);
    *pause = (struct pause){.id = ++features->pause_count,
                            .holder = origin->holder->name,
                            .image = code ? code->image : NULL};
    memcpy(pause->reason, reason, strlen(reason) + 1);
    if (pause->image) image_retain(pause->image);
    handle->id = pause->id;
    mutex_lock(&features->pause_lock);
    list_append(&features->pauses, &pause->link);
    mutex_unlock(&features->pause_lock);
    return DAVIT_OK;
}

davit_status pause_resume(struct features *features, davit_pause handle) {
    davit_status status = DAVIT_STALE;
    mutex_lock(&features->pause_lock);
    LIST_EACH(struct pause, pause, &features->pauses, link) {
        if (pause->id != handle.id || pause->is_resumed) continue;
        pause->is_resumed = true;
        status = DAVIT_OK;
    }
    mutex_unlock(&features->pause_lock);
    return status;
}

const struct pause *pauses_poll(struct features *features) {
    for (;;) {
        struct pause *resumed = NULL;
        const struct pause *waiting = NULL;
        mutex_lock(&features->pause_lock);
        LIST_EACH(struct pause, pause, &features->pauses, link) {
            if (pause->is_resumed)
                resumed = pause;
            else if (!waiting && !pause->is_overdue)
                waiting = pause;
        }
        if (resumed) list_remove(&resumed->link);
        mutex_unlock(&features->pause_lock);
        if (!resumed) return waiting;
        if (resumed->image) image_release(resumed->image);
        mem_free(features->base, resumed);
    }
}

void pauses_give_up(struct features *features, bool keep_mapped) {
    mutex_lock(&features->pause_lock);
    LIST_EACH(struct pause, pause, &features->pauses, link) {
        if (keep_mapped && pause->image) pause->is_overdue = true;
        if (!pause->is_overdue) pause->is_resumed = true;
    }
    mutex_unlock(&features->pause_lock);
    pauses_poll(features);
}

void pauses_free(struct features *features) {
    struct base *base = features->base;
    pauses_poll(features);
    for (struct pause *pause;
         (pause = LIST_FIRST(struct pause, &features->pauses, link)) != NULL;) {
        const char *holder = name_text(base, pause->holder);
        base_log(base, DAVIT_LOG_WARNING, DAVIT_BUSY, holder,
                 "'%s' is still busy with '%s', so its plugin stays mapped", holder, pause->reason);
        list_remove(&pause->link);
        mem_free(base, pause);
    }
}
