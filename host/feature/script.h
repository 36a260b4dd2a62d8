/* The script of one version of a feature: what the host's language has made of the file. */
#ifndef DAVIT_FEATURE_SCRIPT_H
#define DAVIT_FEATURE_SCRIPT_H

#include "base/error.h"
#include "base/list.h"
#include "base/map.h"
#include "base/vec.h"
#include "manifest/manifest.h"

#include <davit/language.h>

/* The paths that a script has read or looked for, with their links still in them. */
struct script_files {
    VEC(char *) paths;
};

/* What a host keeps for all its scripts. */
struct scripts {
    davit_language_desc language; /* with its own copy of the options */
    struct map sought; /* by feature: the script_files of a latest version that did not get in */
};

struct script {
    davit_script hooks;
    const struct manifest *manifest;
    struct contributor *contributor;
    struct script_files files;
    char *last_read;
    bool is_open;
    bool has_run;           /* a change that brought it into a world has committed */
    char why[MESSAGE_SIZE]; /* it is quarantined */
};

davit_status scripts_set_language(struct base *base, struct scripts *scripts,
                                  const davit_language_desc *desc);
void scripts_free(struct base *base, struct scripts *scripts);

/* `*script` is set before the language runs, and is for script_free() even after a failure. */
davit_status script_open(struct base *base, struct scripts *scripts,
                         const struct manifest *manifest, struct contributor *contributor,
                         davit_scope home, struct script **script);
/* After its scope has closed. NULL is fine. */
void script_free(struct base *base, struct scripts *scripts, struct script *script);

davit_status script_read(struct base *base, struct script *script, const char *file,
                         const char **bytes, size_t *size);

/* These run a hook, if there is a script and it has that. `*state` is NULL for none. */
davit_status script_save(struct base *base, const struct script *script, davit_scope home,
                         const davit_value **state);
davit_status script_restore(struct base *base, const struct script *script, davit_scope home,
                            const davit_value *state);

#endif
