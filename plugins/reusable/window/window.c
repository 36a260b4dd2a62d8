#include "canvas.h"

#include <davit/stock/input.h>
#include <davit/stock/window.h>

typedef struct {
    canvas canvas;
    bool open;
} window;

/* SDL has one queue for the process. Each window takes its own events and leaves the others. */
static int event_take(void *user, SDL_Event *event) {
    const davit_batch *batch = user;
    const window *self = batch->state;
    bool is_key = event->type == SDL_KEYDOWN || event->type == SDL_KEYUP;
    if (!is_key && event->type != SDL_WINDOWEVENT) return 0;

    SDL_Window *target = SDL_GetWindowFromID(is_key ? event->key.windowID : event->window.windowID);
    if (target != self->canvas.window) return target != NULL;
    if (is_key) {
        /* Keys are named by their place on a US keyboard, so W A S D is a cross in any layout. */
        const char *name = SDL_GetScancodeName(event->key.keysym.scancode);
        if (*name) (void)davit_input_press(batch->scope, name, event->type == SDL_KEYDOWN);
    } else if (event->window.event == SDL_WINDOWEVENT_CLOSE) {
        (void)davit_world_quit(batch->scope);
    }
    return 0;
}

static void present(const davit_batch *batch) {
    const window *self = batch->state;
    SDL_PumpEvents();
    SDL_FilterEvents(event_take, (void *)batch);

    SDL_SetRenderDrawColor(self->canvas.renderer, 15, 19, 28, 255);
    SDL_RenderClear(self->canvas.renderer);
    scene_draw(batch->scope, &self->canvas);
    hud_draw(batch->scope, &self->canvas);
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

static davit_status activate(davit_scope feature) {
    window *self = davit_world_state(feature);
    davit_world_info world;
    DAVIT_TRY(davit_service_publish(feature, "window", 1, (davit_service){&functions, self}, NULL));
    DAVIT_TRY(davit_world_describe(feature, &world));
    if (!(world.flags & DAVIT_WORLD_INTERACTIVE)) return DAVIT_OK;

    davit_status status = canvas_open(feature, &self->canvas);
    if (status == DAVIT_ABSENT) {
        davit_log(feature, DAVIT_LOG_INFO, "there is no display, so the game runs unseen");
        return DAVIT_OK;
    }
    DAVIT_TRY(status);
    self->open = true;
    DAVIT_TRY(davit_event_subscribe(feature, DAVIT_NO_ACTOR, "close_window", on_close, NULL, NULL));
    davit_tick_desc tick = {.group = DAVIT_POST_UPDATE, .name = "window", .run = present};
    return davit_tick_add(feature, tick, NULL);
}

DAVIT_PLUGIN(.world_state = {.size = sizeof(window)}, .on_activate = activate)
