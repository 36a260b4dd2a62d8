#include "canvas.h"

#include <davit/stock/scene.h>

#include <stdlib.h>

enum { ROUND = 40, SMOOTH = 64, GRID_STEP = 30 };

static const SDL_Color white = {255, 255, 255, 255}, ink = {15, 19, 28, 255};
static const davit_vec2 east = {1, 0};

typedef struct {
    davit_actor actor;
    davit_transform at;
    const davit_shape *shape;
} sprite;

static void grid_draw(const canvas *onto, davit_vec2 at, davit_vec2 half, SDL_Color colour) {
    SDL_FRect box = {SDL_roundf(at.x - half.x), SDL_roundf(at.y - half.y), SDL_roundf(half.x * 2),
                     SDL_roundf(half.y * 2)};
    SDL_Color line = colour_fade(white, 0.03F);
    canvas_box(onto, (SDL_FRect){box.x - 2, box.y - 2, box.w + 4, box.h + 4},
               colour_fade(white, 0.16F));
    canvas_box(onto, box, colour);
    for (int x = GRID_STEP; (float)x < SDL_min(box.w, CANVAS_WIDTH); x += GRID_STEP)
        canvas_box(onto, (SDL_FRect){box.x + (float)x, box.y, 1, box.h}, line);
    for (int y = GRID_STEP; (float)y < SDL_min(box.h, CANVAS_HEIGHT); y += GRID_STEP)
        canvas_box(onto, (SDL_FRect){box.x, box.y + (float)y, box.w, 1}, line);
}

static void shape_draw(davit_scope scope, const canvas *onto, const sprite *each) {
    const char *form = davit_name_text(scope, each->shape->form);
    SDL_Color colour = colour_fade(colour_read(davit_name_text(scope, each->shape->colour), white),
                                   each->shape->opacity);
    davit_vec2 at = each->at.position, facing = each->at.facing;
    float radius = each->shape->radius, third = radius * 2 / 3;

    if (davit_text_equal(form, "grid")) {
        grid_draw(onto, at, (davit_vec2){radius * each->shape->aspect, radius}, colour);
    } else if (davit_text_equal(form, "ring")) {
        canvas_band(onto, at, east, ROUND, radius - 2.5F, radius, colour);
    } else if (davit_text_equal(form, "zone")) {
        canvas_band(onto, at, east, SMOOTH, 0, radius, colour_fade(colour, 0.13F));
        canvas_band(onto, at, east, SMOOTH, radius - 2, radius, colour);
    } else if (davit_text_equal(form, "diamond")) {
        canvas_band(onto, at, facing, 4, 0, radius, colour);
    } else if (davit_text_equal(form, "cross")) {
        canvas_box(onto, (SDL_FRect){at.x - radius, at.y - third / 2, radius * 2, third}, colour);
        canvas_box(onto, (SDL_FRect){at.x - third / 2, at.y - radius, third, radius * 2}, colour);
    } else {
        canvas_band(onto, at, east, ROUND, 0, radius, colour);
    }
    if (davit_fact_holds(scope, each->actor, DAVIT_CONTROLLED))
        canvas_band(onto, at, east, ROUND, radius + 2, radius + 3.5F, white);
    if (davit_text_equal(form, "figure")) {
        davit_vec2 eye = {at.x + facing.x * radius / 2, at.y + facing.y * radius / 2};
        canvas_band(onto, eye, east, ROUND, 0, radius / 4, colour_fade(ink, each->shape->opacity));
    }
}

static void captions_draw(davit_scope scope, const canvas *onto, const sprite *each) {
    const davit_gauge *gauge = davit_component_named(scope, each->actor, "Gauge", sizeof *gauge);
    const davit_label *label = davit_component_named(scope, each->actor, "Label", sizeof *label);
    float radius = each->shape->radius;
    davit_vec2 top = {each->at.position.x, each->at.position.y - radius - 4};
    if (gauge && (label || gauge->fill < 1)) {
        top.y -= 4;
        SDL_FRect bar = {top.x - radius, top.y, radius * 2, 3};
        canvas_box(onto, bar, colour_fade(white, 0.18F));
        bar.w *= SDL_clamp(gauge->fill, 0, 1);
        canvas_box(onto, bar, colour_read(gauge->fill > 0.35F ? "#7fe39a" : "#ff7a6b", white));
    }
    if (label)
        canvas_text(onto, FONT_SMALL, davit_name_text(scope, label->text),
                    (davit_vec2){top.x, top.y - 16}, 0.5F, colour_fade(white, 0.8F));
}

static int sprite_compare(const void *left, const void *right) {
    const sprite *a = left, *b = right;
    if (a->shape->layer != b->shape->layer) return a->shape->layer < b->shape->layer ? -1 : 1;
    return (a->actor.id > b->actor.id) - (a->actor.id < b->actor.id);
}

static size_t sprites_gather(davit_scope scope, const davit_actor *actors, size_t total,
                             sprite *sprites) {
    size_t count = 0;
    for (size_t i = 0; i < total; i++) {
        const davit_transform *at = davit_transform_get(scope, actors[i]);
        const davit_shape *shape = davit_shape_get(scope, actors[i]);
        if (at && shape) sprites[count++] = (sprite){actors[i], *at, shape};
    }
    return count;
}

static void sprites_smooth(smoothing *smooth, sprite *sprites, size_t count, float dt) {
    trail *trails = calloc(count + 1, sizeof *trails);
    if (!trails) return;
    for (size_t i = 0; i < count; i++)
        trails[i] = (trail){.actor = sprites[i].actor, .latest = sprites[i].at.position};
    smoothing_step(smooth, trails, count, dt);
    for (size_t i = 0; i < count; i++)
        sprites[i].at.position = smoothing_find(smooth, sprites[i].actor)->shown;
}

static void sprites_draw(davit_scope scope, const canvas *onto, sprite *sprites, size_t count) {
    qsort(sprites, count, sizeof *sprites, sprite_compare);
    for (size_t i = 0; i < count; i++) shape_draw(scope, onto, &sprites[i]);
    for (size_t i = 0; i < count; i++) captions_draw(scope, onto, &sprites[i]);
}

void scene_draw(davit_scope scope, const canvas *onto, smoothing *smooth, float dt) {
    davit_query_desc shaped = {0};
    size_t count = 0, found;
    if (davit_type_find(scope, "Shape", sizeof(davit_shape), &shaped.with) == DAVIT_OK)
        (void)davit_actor_query(scope, shaped, NULL, 0, &count);
    if (!count) return;

    davit_actor *actors = calloc(count, sizeof *actors);
    sprite *sprites = calloc(count, sizeof *sprites);
    if (actors && sprites && davit_actor_query(scope, shaped, actors, count, &found) == DAVIT_OK) {
        count = sprites_gather(scope, actors, count, sprites);
        if (smooth) sprites_smooth(smooth, sprites, count, dt);
        sprites_draw(scope, onto, sprites, count);
    }
    free(sprites);
    free(actors);
}
