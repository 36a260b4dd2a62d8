/* The sides that the feature `teams` puts players on. */
#ifndef ARENA_TEAMS_H
#define ARENA_TEAMS_H

enum { TEAM_BLUE = 1, TEAM_RED = 2 };

static const struct {
    const char *name, *colour;
} teams[] = {[TEAM_BLUE] = {"Blue", "#5aa9ff"}, [TEAM_RED] = {"Red", "#ff6b6b"}};

#endif
