/* The sides are columns with a label and a value to a line. The other anchors are centred. */
#include "canvas.h"

#include <davit/stock/hud.h>

enum { ANCHORS = DAVIT_HUD_CENTRE + 1, COLUMN = 176, MARGIN = 24, WIDGET_GAP = 22 };

static const SDL_Color bright = {226, 232, 244, 255}, dim = {140, 152, 178, 255};
static const SDL_Color panel = {21, 27, 40, 255}, rule = {47, 57, 80, 255};

typedef struct {
    const canvas *onto;
    davit_vec2 pens[ANCHORS];
    const char *widgets[ANCHORS]; /* the last to be drawn at each */
} page;

/* Each of these draws one line at the pen, and returns its height. */
static float column_draw(const canvas *onto, davit_vec2 pen, const davit_hud_line *line) {
    bool heading = line->style == DAVIT_HUD_HEADING || line->style == DAVIT_HUD_TITLE;
    SDL_Color colour = colour_read(line->colour, heading ? dim : bright);
    canvas_text(onto, FONT_BODY, line->label, pen, 0, colour);
    canvas_text(onto, FONT_BODY, line->value, (davit_vec2){pen.x + COLUMN, pen.y}, 1,
                line->colour ? colour : dim);
    if (heading) {
        canvas_box(onto, (SDL_FRect){pen.x, pen.y + 24, COLUMN, 1}, rule);
        return 33;
    }
    if (line->style != DAVIT_HUD_BAR) return 23;
    SDL_FRect bar = {pen.x, pen.y + 22, COLUMN, 5};
    canvas_box(onto, bar, rule);
    bar.w *= SDL_clamp(line->fill, 0, 1);
    canvas_box(onto, bar, colour);
    return 36;
}

static float centred_draw(const canvas *onto, davit_vec2 pen, const davit_hud_line *line) {
    bool title = line->style == DAVIT_HUD_TITLE;
    float height = title ? 38 : 23;
    char text[256];
    snprintf(text, sizeof text, "%s%s%s", line->label ? line->label : "",
             line->label && line->value ? "  " : "", line->value ? line->value : "");
    if (line->anchor == DAVIT_HUD_CENTRE)
        canvas_box(onto, (SDL_FRect){-240, pen.y - 18, 480, height + 32}, colour_fade(panel, 0.9F));
    canvas_text(onto, title ? FONT_TITLE : FONT_BODY, text, pen, 0.5F,
                colour_read(line->colour, title ? bright : dim));
    return line->anchor == DAVIT_HUD_CENTRE ? height + 32 : height;
}

static void line_draw(const davit_hud_line *line, void *user) {
    page *self = user;
    davit_vec2 *pen = &self->pens[line->anchor];
    if (line->anchor != DAVIT_HUD_LEFT && line->anchor != DAVIT_HUD_RIGHT) {
        pen->y += centred_draw(self->onto, *pen, line);
        return;
    }
    const char **last = &self->widgets[line->anchor];
    if (!*last)
        canvas_box(
            self->onto,
            (SDL_FRect){pen->x - MARGIN, -CANVAS_HEIGHT / 2.0F, COLUMN + 2 * MARGIN, CANVAS_HEIGHT},
            panel);
    else if (*last != line->widget)
        pen->y += WIDGET_GAP;
    *last = line->widget;
    pen->y += column_draw(self->onto, *pen, line);
}

void hud_draw(davit_scope scope, const canvas *onto) {
    const float side = CANVAS_WIDTH / 2.0F - MARGIN, top = MARGIN - CANVAS_HEIGHT / 2.0F;
    page self = {onto, .pens = {[DAVIT_HUD_LEFT] = {-side, top},
                                [DAVIT_HUD_RIGHT] = {side - COLUMN, top},
                                [DAVIT_HUD_TOP] = {0, top - 10},
                                [DAVIT_HUD_BOTTOM] = {0, -top - 32},
                                [DAVIT_HUD_CENTRE] = {0, -17}}};
    davit_status_report(scope, davit_hud_render(scope, line_draw, &self));
}
