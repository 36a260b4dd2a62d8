/* From the paths given to `check` to the features and files under them. */
#ifndef DAVIT_TOOLS_CLI_SUBJECTS_H
#define DAVIT_TOOLS_CLI_SUBJECTS_H

#include "tools/cli/findings.h"

/* Real paths, each list sorted. A zeroed one is empty. */
struct subjects {
    struct words features; /* their folders */
    struct words experiences, levels;
    struct words sets; /* that none of the experiences lists */
    size_t file_count; /* with the action sets that are listed */
};

/* A path that leads to nothing is a finding. */
void subjects_gather(struct subjects *subjects, davit_host *host, const struct words *paths,
                     struct findings *findings);
void subjects_free(struct subjects *subjects);

/* The nearest plugins/ a few folders above a file, for free(); or NULL. */
char *subject_plugins(const char *file);

#endif
