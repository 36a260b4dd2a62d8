/* The feature `scene`: where actors are in a plane, and what they look like. It draws nothing.
 * The origin is in the middle of the view, and y points down. */
#ifndef DAVIT_STOCK_SCENE_H
#define DAVIT_STOCK_SCENE_H

#include "common.h"

/* The component Transform. */
typedef struct davit_transform {
    davit_vec2 position;
    davit_vec2 facing; /* of length 1 */
} davit_transform;

/* The component Shape. */
typedef struct davit_shape {
    davit_name form;   /* disc, ring, zone, figure, cross, diamond or grid */
    davit_name colour; /* "#rrggbb" */
    float radius;      /* for a grid, half its height */
    float aspect;      /* of a grid: its width over its height */
    float opacity;
    int32_t layer; /* higher ones cover lower ones */
} davit_shape;

/* The component Label: a word above the shape. */
typedef struct davit_label {
    davit_name text;
} davit_label;

/* The component Gauge: a bar above the shape. */
typedef struct davit_gauge {
    float fill; /* from 0 to 1 */
} davit_gauge;

/* States the layouts above, for on_register. See davit_type_expect(). */
static inline davit_status davit_scene_expect(davit_scope scope) {
    DAVIT_TRY(DAVIT_EXPECT(scope, davit_transform, "scene:Transform", NULL,
                           DAVIT_DETAIL_FIELD(VEC2, davit_transform, position),
                           DAVIT_DETAIL_FIELD(VEC2, davit_transform, facing)));
    DAVIT_TRY(DAVIT_EXPECT(
        scope, davit_shape, "scene:Shape", NULL, DAVIT_DETAIL_FIELD(NAME, davit_shape, form),
        DAVIT_DETAIL_FIELD(NAME, davit_shape, colour), DAVIT_DETAIL_FIELD(F32, davit_shape, radius),
        DAVIT_DETAIL_FIELD(F32, davit_shape, aspect), DAVIT_DETAIL_FIELD(F32, davit_shape, opacity),
        DAVIT_DETAIL_FIELD(I32, davit_shape, layer)));
    DAVIT_TRY(DAVIT_EXPECT(scope, davit_label, "scene:Label", NULL,
                           DAVIT_DETAIL_FIELD(NAME, davit_label, text)));
    return DAVIT_EXPECT(scope, davit_gauge, "scene:Gauge", NULL,
                        DAVIT_DETAIL_FIELD(F32, davit_gauge, fill));
}

/* These give NULL if the actor lacks the component. */
static inline davit_transform *davit_transform_get(davit_scope scope, davit_actor actor) {
    return (davit_transform *)davit_component_named(scope, actor, "scene:Transform",
                                                    sizeof(davit_transform));
}

static inline davit_shape *davit_shape_get(davit_scope scope, davit_actor actor) {
    return (davit_shape *)davit_component_named(scope, actor, "scene:Shape", sizeof(davit_shape));
}

#endif
