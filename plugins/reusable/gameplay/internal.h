#ifndef GAMEPLAY_INTERNAL_H
#define GAMEPLAY_INTERNAL_H

#include <davit/stock/gameplay.h>

typedef struct {
    davit_scope scope;
    davit_field pawn, controller; /* Player.pawn and Possession.controller */
    bool is_restoring;            /* so the bases of those say what is to be, and not what is */
} gameplay;

/* Each part defines its types once, and starts in every world that decides. */
davit_status possession_define(davit_scope feature);
davit_status possession_start(davit_scope feature);
davit_status possession_begin(void *instance, davit_actor controller, davit_actor pawn);
davit_status possession_restore(davit_scope feature, const char *saved_version);

davit_status players_define(davit_scope feature);
davit_status players_start(davit_scope feature);

davit_status match_define(davit_scope feature);
davit_status match_start(davit_scope feature);
davit_status match_finish(void *instance, davit_actor mode, const char *winner);

#endif
