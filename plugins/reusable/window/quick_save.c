/* The host makes a queued save or load between frames, and only logs the result. So a save has
 * worked once another file is in its place, and a load has failed if this world is still running.
 */
#define _POSIX_C_SOURCE 200809L
#include "quick_save.h"

#include <davit/stock/common.h>

#include <sys/stat.h>

static const char path[] = "quick.save";
static const char good[] = "#7fe39a", bad[] = "#ff7a6b";
static const float notice_seconds = 2, patience = 1;

/* A number that tells the file from the one that it replaced; 0 if there is none. */
static uint64_t file_identity(void) {
    struct stat file;
    return stat(path, &file) == 0 ? (uint64_t)file.st_ino + 1 : 0;
}

static void tell(quick_save *self, const char *notice, const char *colour) {
    *self = (quick_save){.notice = notice, .colour = colour, .seconds = notice_seconds};
}

static void on_save(davit_scope scope, const davit_event *event, void *user) {
    (void)event;
    quick_save *self = user;
    *self = (quick_save){.awaits = AWAITS_SAVE, .old_file = file_identity()};
    davit_status_report(scope, davit_world_queue_save(scope, path));
}

/* A save that is still in the queue comes first. */
static void on_load(davit_scope scope, const davit_event *event, void *user) {
    (void)event;
    quick_save *self = user;
    if (!file_identity() && self->awaits != AWAITS_SAVE) {
        tell(self, "There is no quick save yet", bad);
        return;
    }
    *self = (quick_save){.awaits = AWAITS_LOAD};
    davit_status_report(scope, davit_world_queue_load(scope, path));
}

davit_status quick_save_start(davit_scope scope, quick_save *self, bool is_loaded) {
    if (is_loaded) tell(self, "Loaded", good);
    DAVIT_TRY(davit_event_subscribe(scope, DAVIT_NO_ACTOR, "quick_save", on_save, self, NULL));
    return davit_event_subscribe(scope, DAVIT_NO_ACTOR, "quick_load", on_load, self, NULL);
}

static void await(quick_save *self, float dt) {
    self->waited += dt;
    if (self->awaits == AWAITS_SAVE && file_identity() != self->old_file)
        tell(self, "Saved to quick.save", good);
    else if (self->waited > patience)
        tell(self,
             self->awaits == AWAITS_SAVE ? "Not saved: the log says why"
                                         : "Not loaded: the log says why",
             bad);
}

void quick_save_draw(quick_save *self, const canvas *onto, float dt) {
    static const SDL_Color panel = {21, 27, 40, 230};
    if (self->awaits) await(self, dt);
    if (self->seconds <= 0) return;
    float opacity = self->seconds * 2, top = CANVAS_HEIGHT / 2.0F - 150;
    canvas_box(onto, (SDL_FRect){-140, top, 280, 38}, colour_fade(panel, opacity));
    canvas_text(onto, FONT_BODY, self->notice, (davit_vec2){0, top + 10}, 0.5F,
                colour_fade(colour_read(self->colour, panel), opacity));
    self->seconds -= dt;
}
