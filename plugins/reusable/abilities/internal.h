#ifndef ABILITIES_INTERNAL_H
#define ABILITIES_INTERNAL_H

#include <davit/stock/abilities.h>

typedef struct {
    davit_scope scope;
    davit_class ability, modifier;
    davit_type grant;
} abilities;

davit_status actions_define(davit_scope feature);

davit_status modifiers_define(davit_scope feature);
davit_status modifiers_restore(davit_scope feature, const char *saved_version);
davit_status modifier_add(void *instance, davit_scope scope, davit_actor actor,
                          const davit_modifier_desc *desc);

#endif
