#include "tools/soak/progress.h"

#include "tools/child.h"

enum { BAR_WIDTH = 24, WHOLE = 1000000 };
static const double REDRAW_SECONDS = 0.1;

void progress_advance(struct share *share, double done) {
    if (done <= share->done) return;
    share->progress->done += (uint_least64_t)(done * share->size * WHOLE) -
                             (uint_least64_t)(share->done * share->size * WHOLE);
    share->done = done;
}

/* It fits 80 columns, since a line that wraps cannot be redrawn. */
void progress_draw(struct progress *progress) {
    if (!progress->enabled || !progress->activity ||
        clock_seconds() - progress->drawn_at < REDRAW_SECONDS)
        return;
    double done = (double)progress->done / WHOLE / (double)progress->targets;
    char bar[BAR_WIDTH + 1] = "";
    for (int i = 0; i < BAR_WIDTH; i++) bar[i] = i < (int)(done * BAR_WIDTH) ? '#' : '.';
    fprintf(stderr, "\r[%s] %3d%% %.24s: %.20s\033[K", bar, (int)(done * 100), progress->target,
            progress->activity);
    progress->shown = true;
    progress->drawn_at = clock_seconds();
}

void progress_erase(struct progress *progress) {
    if (progress->shown) fputs("\r\033[K", stderr);
    progress->shown = false;
}
