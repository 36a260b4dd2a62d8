/* What the inspection calls share: the game's view of a world, and features read off the disk. */
#ifndef DAVIT_INSPECT_SURVEY_H
#define DAVIT_INSPECT_SURVEY_H

#include "experience/host.h"
#include "inspect/inspect.h"

/* Of the scopes from davit_inspect_scope_open(). */
extern const struct entry_kind inspect_scope_kind;

/* NULL if the scope is closed, or is in no world. */
static inline struct world *inspect_world(davit_scope scope) {
    const struct origin *origin = scope_origin(scope);
    return origin ? origin->world : NULL;
}

/* Its bare name, unless that is ambiguous among the world's features. */
const char *inspect_display(struct world *world, const struct definition *definition);
/* Who holds what is in a scope: a feature, an experience, or the label of a scope of the game's. */
const char *inspect_holder(const struct base *base, const struct scope *scope);
/* The same, for one who keeps a feature in a world. */
const char *inspect_keeper(const struct base *base, const struct keeper *keeper);

struct survey {
    struct report report;
    davit_finding_visitor visit;
    void *user;
    struct search search;
    struct catalogue *catalogue;
    struct resolution resolution;
    const struct module *running; /* whose code is running, so that a fault may be in its script */
};

/* The survey must stay where it is. Without `visit`, findings are only counted. */
void survey_begin(struct survey *survey, davit_host *host, davit_finding_visitor visit, void *user);
/* Opens its catalogue. */
davit_status survey_open(struct survey *survey, struct nearby nearby);
/* Reads an experience, and resolves its features into the survey. NULL if it cannot be read. */
struct experience *survey_experience(struct survey *survey, const char *wanted, const char *beside,
                                     davit_role role);
void survey_end(struct survey *survey);

#endif
