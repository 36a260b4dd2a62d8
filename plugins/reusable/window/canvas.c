#include "canvas.h"

#include <math.h>

/* SDL's objects are foreign to the host, so each enters the ledger with its undo. This one is the
 * last to run. */
static void video_quit(void *data) {
    canvas *self = data;
    if (self->twin) self->twin->twin = NULL;
    SDL_QuitSubSystem(SDL_INIT_VIDEO);
    if (!SDL_WasInit(0)) SDL_Quit();
}

static void window_destroy(void *data) {
    const canvas *self = data;
    if (self->window && !self->twin) SDL_DestroyWindow(self->window);
}

static void renderer_destroy(void *data) {
    const canvas *self = data;
    if (self->renderer && !self->twin) SDL_DestroyRenderer(self->renderer);
}

static void fonts_close(void *data) {
    const canvas *self = data;
    for (int i = 0; i < FONT_COUNT && !self->twin; i++)
        if (self->fonts[i]) TTF_CloseFont(self->fonts[i]);
    TTF_Quit();
}

static davit_status undos_add(davit_scope scope, canvas *self) {
    DAVIT_TRY(davit_undo_add(scope, "window", window_destroy, self, NULL));
    DAVIT_TRY(davit_undo_add(scope, "renderer", renderer_destroy, self, NULL));
    if (TTF_Init() != 0) return davit_fail(scope, "SDL2_ttf: %s", TTF_GetError());
    return davit_undo_add(scope, "fonts", fonts_close, self, NULL);
}

static TTF_Font *font_open(int points) {
    const char *const paths[] = {
        SDL_getenv("DAVIT_FONT"), "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf",
        "/usr/share/fonts/dejavu-sans-fonts/DejaVuSans.ttf", "/usr/share/fonts/TTF/DejaVuSans.ttf"};
    TTF_Font *opened = NULL;
    for (size_t i = 0; i < SDL_arraysize(paths) && !opened; i++)
        if (paths[i]) opened = TTF_OpenFont(paths[i], points);
    return opened;
}

static void fonts_open(davit_scope scope, canvas *self) {
    static const int points[FONT_COUNT] = {12, 15, 28};
    for (int i = 0; i < FONT_COUNT; i++) {
        self->fonts[i] = font_open(points[i]);
        if (self->fonts[i]) continue;
        davit_log(scope, DAVIT_LOG_WARNING,
                  "no text: install DejaVu Sans, or set DAVIT_FONT to a TrueType file");
        return;
    }
}

davit_status canvas_open(davit_scope scope, canvas *self) {
    if (!SDL_getenv("DISPLAY") && !SDL_getenv("WAYLAND_DISPLAY") && !SDL_getenv("SDL_VIDEODRIVER"))
        return DAVIT_ABSENT;
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1"); /* Ctrl-C is the program's */
    if (SDL_InitSubSystem(SDL_INIT_VIDEO) != 0) return DAVIT_ABSENT;
    DAVIT_TRY(davit_undo_add(scope, "SDL2", video_quit, self, NULL));
    /* SDL falls back on this driver when the display does not answer. */
    if (!SDL_getenv("SDL_VIDEODRIVER") && !SDL_strcmp(SDL_GetCurrentVideoDriver(), "offscreen"))
        return DAVIT_ABSENT;

    DAVIT_TRY(undos_add(scope, self));
    self->window = SDL_CreateWindow("davit", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                                    CANVAS_WIDTH, CANVAS_HEIGHT, SDL_WINDOW_RESIZABLE);
    if (!self->window) return davit_fail(scope, "SDL2: %s", SDL_GetError());

    SDL_SetHint(SDL_HINT_RENDER_SCALE_QUALITY, "linear");
    self->renderer = SDL_CreateRenderer(self->window, -1, 0);
    if (!self->renderer) return davit_fail(scope, "SDL2: %s", SDL_GetError());
    SDL_RenderSetLogicalSize(self->renderer, CANVAS_WIDTH, CANVAS_HEIGHT);
    SDL_SetRenderDrawBlendMode(self->renderer, SDL_BLENDMODE_BLEND);
    fonts_open(scope, self);
    return DAVIT_OK;
}

/* SDL and SDL_ttf count their starts, so each twin starts and quits them. */
davit_status canvas_share(davit_scope scope, canvas *self, canvas *opened) {
    if (SDL_InitSubSystem(SDL_INIT_VIDEO) != 0)
        return davit_fail(scope, "SDL2: %s", SDL_GetError());
    *self = *opened;
    self->twin = opened;
    opened->twin = self;
    DAVIT_TRY(davit_undo_add(scope, "SDL2", video_quit, self, NULL));
    return undos_add(scope, self);
}

SDL_Color colour_read(const char *text, SDL_Color fallback) {
    if (!text || text[0] != '#') return fallback;
    char *end;
    unsigned long rgb = SDL_strtoul(text + 1, &end, 16);
    if (end != text + 7 || *end) return fallback;
    return (SDL_Color){(Uint8)(rgb >> 16), (Uint8)(rgb >> 8), (Uint8)rgb, 255};
}

SDL_Color colour_fade(SDL_Color colour, float opacity) {
    colour.a = (Uint8)((float)colour.a * fminf(fmaxf(opacity, 0), 1));
    return colour;
}

static SDL_FPoint on_screen(float x, float y) {
    return (SDL_FPoint){x + CANVAS_WIDTH / 2.0F, y + CANVAS_HEIGHT / 2.0F};
}

void canvas_box(const canvas *self, SDL_FRect box, SDL_Color colour) {
    SDL_FPoint corner = on_screen(box.x, box.y);
    SDL_SetRenderDrawColor(self->renderer, colour.r, colour.g, colour.b, colour.a);
    SDL_RenderFillRectF(self->renderer, &(SDL_FRect){corner.x, corner.y, box.w, box.h});
}

/* Four rings of vertices, of which the first and the last are clear: that softens the edges. */
void canvas_band(const canvas *self, davit_vec2 centre, davit_vec2 facing, int sides, float inner,
                 float outer, SDL_Color colour) {
    enum { RINGS = 4, MOST_SIDES = 64 };
    const float radii[RINGS] = {fmaxf(0, inner - 1.2F), inner, outer - 0.4F, outer + 0.9F};
    SDL_Vertex vertices[MOST_SIDES * RINGS];
    int indices[MOST_SIDES * (RINGS - 1) * 6], count = 0;
    sides = SDL_min(sides, MOST_SIDES);

    /* The tilt is too slight to see. It stops the software renderer taking a diamond for a box. */
    float first = atan2f(facing.y, facing.x) + 0.001F;
    for (int side = 0; side < sides; side++) {
        float angle = first + 6.2831853F * (float)side / (float)sides;
        for (int ring = 0; ring < RINGS; ring++) {
            int here = side * RINGS + ring, next = (side + 1) % sides * RINGS + ring;
            vertices[here] = (SDL_Vertex){
                .position = on_screen(centre.x + cosf(angle) * radii[ring],
                                      centre.y + sinf(angle) * radii[ring]),
                .color = ring == 0 || ring == RINGS - 1 ? colour_fade(colour, 0) : colour};
            const int quad[] = {here, next, next + 1, here, next + 1, here + 1};
            for (int i = 0; i < 6 && ring < RINGS - 1; i++) indices[count++] = quad[i];
        }
    }
    SDL_RenderGeometry(self->renderer, NULL, vertices, sides * RINGS, indices, count);
}

void canvas_text(const canvas *self, font size, const char *text, davit_vec2 at, float align,
                 SDL_Color colour) {
    if (!text || !*text || !self->fonts[size] || !colour.a) return;
    SDL_Surface *surface = TTF_RenderUTF8_Blended(self->fonts[size], text, colour);
    if (!surface) return;
    SDL_Texture *texture = SDL_CreateTextureFromSurface(self->renderer, surface);
    SDL_FPoint corner = on_screen(roundf(at.x - align * (float)surface->w), roundf(at.y));
    SDL_FRect place = {corner.x, corner.y, (float)surface->w, (float)surface->h};
    SDL_FreeSurface(surface);
    if (!texture) return;
    SDL_RenderCopyF(self->renderer, texture, NULL, &place);
    SDL_DestroyTexture(texture);
}
