#include <davit/stock/scene.h>

static davit_status describe(davit_scope feature) {
    DAVIT_TRY(DAVIT_COMPONENT(feature, davit_transform, .name = "Transform",
                              .flags = DAVIT_COMPONENT_REPLICATED,
                              DAVIT_FIELDS(DAVIT_VEC2(davit_transform, position, 0, 0),
                                           DAVIT_VEC2(davit_transform, facing, 1, 0))));
    DAVIT_TRY(DAVIT_COMPONENT(
        feature, davit_shape, .name = "Shape", .flags = DAVIT_COMPONENT_REPLICATED,
        DAVIT_FIELDS(DAVIT_NAME(davit_shape, form, "disc"),
                     DAVIT_NAME(davit_shape, colour, "#c8d0e0"), DAVIT_F32(davit_shape, radius, 10),
                     DAVIT_F32(davit_shape, aspect, 1), DAVIT_F32(davit_shape, opacity, 1),
                     DAVIT_I32(davit_shape, layer, 0))));
    DAVIT_TRY(DAVIT_COMPONENT(feature, davit_label, .name = "Label",
                              .flags = DAVIT_COMPONENT_REPLICATED,
                              DAVIT_FIELDS(DAVIT_NAME(davit_label, text, NULL))));
    return DAVIT_COMPONENT(feature, davit_gauge, .name = "Gauge",
                           .flags = DAVIT_COMPONENT_REPLICATED,
                           DAVIT_FIELDS(DAVIT_F32(davit_gauge, fill, 1)));
}

DAVIT_PLUGIN(.on_register = describe)
