#ifndef ABILITIES_INTERNAL_H
#define ABILITIES_INTERNAL_H

#include <davit/stock/abilities.h>

davit_status actions_define(davit_scope feature);

#endif
