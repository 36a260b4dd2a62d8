#include "tools/soak/progress.h"

#include "tools/child.h"

enum { BAR_WIDTH = 24 };
static const double REDRAW_SECONDS = 0.1;

/* It fits 80 columns, since a line that wraps cannot be redrawn. */
static void draw(struct progress *progress) {
    if (!progress->enabled) return;
    double done = ((double)progress->step + progress->within) / (double)progress->steps;
    char bar[BAR_WIDTH + 1] = "";
    for (int i = 0; i < BAR_WIDTH; i++) bar[i] = i < (int)(done * BAR_WIDTH) ? '#' : '.';
    fprintf(stderr, "\r[%s] %3d%% %.24s: %.20s\033[K", bar, (int)(done * 100), progress->target,
            progress->activity);
    progress->shown = true;
    progress->drawn_at = clock_seconds();
}

void progress_show(struct progress *progress, const char *activity) {
    progress->activity = activity;
    draw(progress);
}

void progress_advance(struct progress *progress, double within) {
    if (within > progress->within) progress->within = within;
    if (clock_seconds() - progress->drawn_at > REDRAW_SECONDS) draw(progress);
}

void progress_erase(struct progress *progress) {
    if (progress->shown) fputs("\r\033[K", stderr);
    progress->shown = false;
}
