/* The service "power": a world's electric grid. */
#ifndef POWER_H
#define POWER_H

#include <davit/plugin.h>

enum { POWER_VERSION = 1 };

typedef struct power_functions {
    /* Draws from the grid until `caller` closes. */
    davit_status (*draw)(void *grid, davit_scope caller, int watts);
    int (*load)(const void *grid);
} power_functions;

#endif
