#include "quick_save.h"

#include <davit/stock/input.h>
#include <davit/stock/window.h>

typedef struct window {
    canvas canvas;
    bool open;
    quick_save quick_save;
    smoothing smoothing; /* on a client */
    const char *world;
    struct window *next, **list; /* of those that are open in the host */
} window;

/* Keys are named by their place on a US keyboard, so W A S D is a cross in any layout. */
static void key_feed(davit_scope scope, SDL_Scancode code, bool down) {
    const char *name = SDL_GetScancodeName(code);
    if (*name) (void)davit_input_press(scope, name, down);
}

/* SDL has one queue for the process. Each window takes its own events and leaves the others. */
static int event_take(void *user, SDL_Event *event) {
    const davit_batch *batch = user;
    const window *self = batch->state;
    bool is_key = event->type == SDL_KEYDOWN || event->type == SDL_KEYUP;
    if (!is_key && event->type != SDL_WINDOWEVENT) return 1;

    SDL_Window *target = SDL_GetWindowFromID(is_key ? event->key.windowID : event->window.windowID);
    if (target != self->canvas.window) return 1;
    if (is_key) {
        key_feed(batch->scope, event->key.keysym.scancode, event->type == SDL_KEYDOWN);
    } else if (event->window.event == SDL_WINDOWEVENT_CLOSE) {
        (void)davit_world_quit(batch->scope);
    }
    return 0;
}

/* There may be no one to take the others, and a full queue would refuse keys too. */
static void events_shed_oldest(void) {
    enum { MOST_WAITING = 16384 };
    SDL_Event event;
    int count = SDL_PeepEvents(NULL, 0, SDL_PEEKEVENT, SDL_FIRSTEVENT, SDL_LASTEVENT);
    for (; count > MOST_WAITING; count--)
        SDL_PeepEvents(&event, 1, SDL_GETEVENT, SDL_FIRSTEVENT, SDL_LASTEVENT);
}

static void present(const davit_batch *batch) {
    window *self = batch->state;
    SDL_PumpEvents();
    SDL_FilterEvents(event_take, (void *)batch);
    events_shed_oldest();

    SDL_SetRenderDrawColor(self->canvas.renderer, 15, 19, 28, 255);
    SDL_RenderClear(self->canvas.renderer);
    scene_draw(batch->scope, &self->canvas,
               davit_world_decides(batch->scope) ? NULL : &self->smoothing, batch->dt);
    hud_draw(batch->scope, &self->canvas);
    quick_save_draw(&self->quick_save, &self->canvas, batch->dt);
    SDL_RenderPresent(self->canvas.renderer);
}

static void on_close(davit_scope scope, const davit_event *event, void *user) {
    (void)event, (void)user;
    (void)davit_world_quit(scope);
}

static davit_status measure(void *instance, davit_vec2 *size) {
    const window *self = instance;
    if (!self->open) return DAVIT_ABSENT;
    *size = (davit_vec2){CANVAS_WIDTH, CANVAS_HEIGHT};
    return DAVIT_OK;
}

static const davit_window_functions functions = {measure};

static void unlist(void *data) {
    window *self = data, **at = self->list;
    while (*at != self) at = &(*at)->next;
    *at = self->next;
}

static davit_status list(davit_scope feature, window *self) {
    self->list = davit_host_state(feature);
    self->next = *self->list;
    *self->list = self;
    return davit_undo_add(feature, "open window", unlist, self, NULL);
}

/* During a load, the window of the world that is being replaced, which has the same name. */
static window *predecessor_find(davit_scope feature, const char *world) {
    window *each = *(window **)davit_host_state(feature);
    while (each && !davit_text_equal(each->world, world)) each = each->next;
    return each;
}

/* The window stays as it is, and the keys that are held in it stay held. */
static davit_status take_over(davit_scope feature, window *self, window *old) {
    DAVIT_TRY(canvas_share(feature, &self->canvas, &old->canvas));
    int count;
    const Uint8 *is_down = SDL_GetKeyboardState(&count);
    for (int code = 0; code < count && SDL_GetKeyboardFocus() == self->canvas.window; code++)
        if (is_down[code]) key_feed(feature, (SDL_Scancode)code, true);
    return DAVIT_OK;
}

static davit_status activate(davit_scope feature) {
    window *self = davit_world_state(feature);
    davit_world_info world;
    DAVIT_TRY(davit_service_publish(feature, "window", 1, (davit_service){&functions, self}, NULL));
    DAVIT_TRY(davit_world_describe(feature, &world));
    if (!(world.flags & DAVIT_WORLD_INTERACTIVE)) return DAVIT_OK;

    window *old = world.flags & DAVIT_WORLD_LOADING ? predecessor_find(feature, world.name) : NULL;
    davit_status status = old ? take_over(feature, self, old) : canvas_open(feature, &self->canvas);
    if (status == DAVIT_ABSENT) {
        davit_log(feature, DAVIT_LOG_INFO, "there is no display, so the game runs unseen");
        return DAVIT_OK;
    }
    DAVIT_TRY(status);
    self->open = true;
    self->world = world.name;
    DAVIT_TRY(list(feature, self));
    if (world.role == DAVIT_CLIENT)
        DAVIT_TRY(davit_undo_add(feature, "smoothing", smoothing_free, &self->smoothing, NULL));
    DAVIT_TRY(quick_save_start(feature, &self->quick_save, old != NULL));
    DAVIT_TRY(davit_event_subscribe(feature, DAVIT_NO_ACTOR, "close_window", on_close, NULL, NULL));
    davit_tick_desc tick = {.group = DAVIT_POST_UPDATE, .name = "window", .run = present};
    return davit_tick_add(feature, tick, NULL);
}

DAVIT_PLUGIN(.host_state = {.size = sizeof(window *)}, .world_state = {.size = sizeof(window)},
             .on_activate = activate)
