/* feature.json, read and checked as far as that can be done without any other feature. */
#ifndef DAVIT_FEATURE_MANIFEST_H
#define DAVIT_FEATURE_MANIFEST_H

#include "base/error.h"
#include "feature/declarations.h"
#include "world/registry.h"

#define MANIFEST_FILE "feature.json"

/* A set of roles. A standalone world has both, and so has whatever names none. */
enum { ROLE_SERVER = 1, ROLE_CLIENT = 2, ROLE_ANY = 3 };

static inline unsigned role_mask(davit_role role) {
    return role == DAVIT_SERVER ? ROLE_SERVER : role == DAVIT_CLIENT ? ROLE_CLIENT : ROLE_ANY;
}

/* An item of a manifest's "requires", or of the "features" of an experience or an action set. */
struct requirement {
    const char *name;
    const char *range; /* NULL for any version */
    bool optional;
    unsigned roles;
    const struct document *document; /* with `node`, where it was written; NULL if it was not */
    const struct node *node;
};

/* An action as it was written. Its names are resolved only when a world needs it; see bind.h. */
struct action_source {
    const char *type;
    int32_t phase;
    unsigned roles;
    const struct document *document;
    const struct node *node;
};

struct manifest {
    uint32_t references;
    struct document *document;
    davit_name name;
    const char *version, *description; /* "0.0.0" and "" by default */
    const char *folder, *file;         /* absolute; NULL for a built-in feature */
    const char *library;               /* absolute; NULL for pure data */
    const davit_plugin *linked;        /* a built-in feature's descriptor, or NULL */
    unsigned roles;
    bool keep_mapped;
    struct requirement *required;
    uint32_t required_count;
    struct action_source *actions; /* as listed */
    uint32_t action_count;

    /* "soak": {"script": PATH, "changes": ["Type.field"]} */
    const char *soak_script;
    const char **soak_changes;
    uint32_t soak_change_count;

    struct declarations declared;
};

/* These add each fault to `report`, and then return the first one's status. A new manifest has one
 * reference. */
davit_status manifest_read(struct report *report, const char *folder, struct manifest **manifest);
davit_status manifest_read_again(struct report *report, const struct manifest *old,
                                 struct manifest **manifest);
davit_status manifest_parse(struct report *report, const char *text, struct manifest **manifest);
/* As manifest_read(), but a faulty one that has a name is given too, without its faulty parts. That
 * is for finding more faults, and must never be activated. */
davit_status manifest_salvage(struct report *report, const char *folder,
                              struct manifest **manifest);
/* NULL is fine. */
void manifest_release(struct base *base, struct manifest *manifest);

/* Define its "components" and its "classes" in a feature's registration scope. */
davit_status manifest_define_types(struct report *report, const struct manifest *manifest,
                                   struct registry *registry, struct scope *scope);
davit_status manifest_define_classes(struct report *report, const struct manifest *manifest,
                                     struct registry *registry, struct scope *scope);

#endif
