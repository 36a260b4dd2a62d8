/* What `check` is to look at: the features and files that its operands lead to, each by its sort.
 */
#ifndef DAVIT_TOOLS_CLI_CHECK_SUBJECTS_H
#define DAVIT_TOOLS_CLI_CHECK_SUBJECTS_H

#include "tools/cli/findings.h"

/* A subfolder of a folder of features. */
struct pack {
    char *folder, *root;
};

/* Real paths, each list of words sorted. */
struct subjects {
    struct words features; /* their folders */
    struct pack *packs;    /* that some of those are in */
    size_t pack_count;
    struct words experiences, levels, saves;
    struct words sets;         /* that none of the experiences lists */
    struct words files;        /* all but the features, with the action sets that are listed */
    struct findings *findings; /* for a path that leads to nothing */
};

/* Set `findings`, and zero the rest. */
void subjects_gather(struct subjects *subjects, davit_host *host, const struct words *paths);
void subjects_free(struct subjects *subjects);

/* The folder of features that a pack is in; NULL unless `folder` is a pack. */
const char *subjects_pack_root(const struct subjects *subjects, const char *folder);
/* The nearest plugins/ a few folders above a file, for free(); or NULL. */
char *subject_plugins(const char *file);
/* Adds a path to a struct words, resolved if it can be. */
void words_add_real(void *words, const char *path);

#endif
