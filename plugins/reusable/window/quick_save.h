/* Saving and loading at one key, and telling the player how that went. */
#ifndef WINDOW_QUICK_SAVE_H
#define WINDOW_QUICK_SAVE_H

#include "canvas.h"

typedef struct {
    const char *notice, *colour; /* that is shown while `seconds` last */
    float seconds;
    enum { AWAITS_NOTHING, AWAITS_SAVE, AWAITS_LOAD } awaits;
    float waited;
    uint64_t old_file; /* which the save is to replace */
} quick_save;

/* Subscribes to quick_save and quick_load. */
davit_status quick_save_start(davit_scope scope, quick_save *self, bool is_loaded);
void quick_save_draw(quick_save *self, const canvas *onto, float dt);

#endif
