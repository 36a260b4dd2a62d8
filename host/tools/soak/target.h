/* What the command line asks to have soaked. */
#ifndef DAVIT_TOOLS_SOAK_TARGET_H
#define DAVIT_TOOLS_SOAK_TARGET_H

#include "tools/options.h"

/* A feature or an experience. */
struct target {
    char *name;
    char *file; /* the feature's folder or the experience's file, absolute; or NULL */
    bool is_experience;
    struct words paths;     /* folders of features, absolute */
    struct words peers;     /* the features of the experience that it is, or that it was found in */
    struct words stand_ins; /* of an experience: "NAME:PROVIDER" for each name that one meets */
    davit_status status;    /* with `error`, why it cannot be soaked */
    char *error;
};

struct targets {
    struct target *items;
    size_t count;
};

/* Adds what an operand names: a feature or an experience, by path or by name, or a folder of them.
 * An experience comes after each of its features. Nothing is added twice. */
void targets_add(struct targets *targets, const struct invocation *call, const char *operand);
void targets_free(struct targets *targets);

#endif
