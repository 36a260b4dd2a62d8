/* The smallest plugin: one component type, and its tick. */
#include <davit/plugin.h>

typedef struct {
    float charge;
} shield;

static void recharge(const davit_batch *batch) {
    shield *shields = batch->columns[0];
    for (uint32_t i = 0; i < batch->count; i++) shields[i].charge += 5 * batch->dt;
}

static davit_status describe(davit_scope feature) {
    return DAVIT_COMPONENT(feature, shield, .name = "Shield", .tick = recharge,
                           DAVIT_FIELDS(DAVIT_F32(shield, charge, 50)));
}

DAVIT_PLUGIN(.on_register = describe)
