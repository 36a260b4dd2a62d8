/* How a mode shows its progress. */
#ifndef ARENA_METER_H
#define ARENA_METER_H

#include <davit/stock/hud.h>

#include <math.h>

static inline void meter_print(davit_scope scope, const char *label, const char *colour,
                               float reached, int32_t goal) {
    char value[64];
    snprintf(value, sizeof value, "%.0f / %d", floorf(reached), goal);
    davit_hud_line line = {.style = DAVIT_HUD_BAR,
                           .label = label,
                           .value = value,
                           .colour = colour,
                           .fill = goal > 0 ? reached / (float)goal : 0};
    (void)davit_hud_print(scope, line);
}

#endif
