/* Looking inside a host, for the command-line library of the same release. It is not installed, and
 * promises no compatibility.
 *
 * Call these between frames. `world` is the scope that davit_world_create() gave. A visitor must
 * not change the host, and the texts that it is given last until it returns. */
#ifndef DAVIT_API_INSPECT_H
#define DAVIT_API_INSPECT_H

#include <davit/host.h>

/* Names are bare unless that is ambiguous. One name may be told several times, with part of its
 * count each time. Zero counts and the host's own actors are left out. */
typedef void (*davit_count_visitor)(void *user, const char *name, uint64_t count);
DAVIT_EXPORT void davit_inspect_actors(davit_scope world, davit_count_visitor visit, void *user);
DAVIT_EXPORT void davit_inspect_components(davit_scope world, davit_count_visitor visit,
                                           void *user);
/* How many entries the world's ledger holds. */
DAVIT_EXPORT uint64_t davit_inspect_ledger_count(davit_scope world);

struct davit_ledger_line {
    uint32_t depth; /* 0 for what the outermost scope holds itself */
    bool is_scope;
    const char *kind, *label, *holder; /* `label` may be "" */
    davit_actor actor;                 /* that it is about, if any */
    uint64_t weight;                   /* what it adds to the count */
};

/* Visits a world's ledger in tree order. */
DAVIT_EXPORT void davit_inspect_ledger(davit_scope world,
                                       void (*visit)(void *user, const struct davit_ledger_line *),
                                       void *user);

/* One thing on an actor, and one of those who put it there. */
struct davit_reason {
    const char *kind; /* component, handler, fact, tag, override and so on */
    const char *name;
    const char *holder;
    const char *detail;       /* such as "request on Cart", or "" */
    const char *const *lacks; /* what it still waits for, ending with NULL; NULL if nothing */
    bool outranked;           /* another's values are the ones in use */
};

typedef void (*davit_reason_visitor)(void *user, const struct davit_reason *reason);
DAVIT_EXPORT davit_status davit_inspect_explain(davit_scope world, davit_actor actor,
                                                davit_reason_visitor visit, void *user);
/* The name of its class, bare unless that is ambiguous; NULL for a stale handle. */
DAVIT_EXPORT const char *davit_inspect_class(davit_scope world, davit_actor actor);

enum davit_vocabulary {
    DAVIT_WORDS_CLASSES,
    DAVIT_WORDS_TYPES,
    DAVIT_WORDS_FIELDS,   /* "Type.field" */
    DAVIT_WORDS_FACTS,    /* that some request waits for */
    DAVIT_WORDS_FEATURES, /* that are installed or built in */
    DAVIT_WORDS_EXPERIENCES
};

/* Visits the words that make sense in a world now. One may be told twice. */
typedef void (*davit_word_visitor)(void *user, const char *word);
DAVIT_EXPORT void davit_inspect_words(davit_scope world, enum davit_vocabulary vocabulary,
                                      davit_word_visitor visit, void *user);
/* Visits those who keep a feature active in a world. */
DAVIT_EXPORT void davit_inspect_holders(davit_scope world, const char *feature,
                                        davit_word_visitor visit, void *user);
/* The word among `known`, which ends with NULL, that is nearest to a mistyped one; or NULL. */
DAVIT_EXPORT const char *davit_inspect_nearest(const char *wanted, const char *const *known);

/* Reads a word as files spell a value of that kind. DAVIT_KIND_ANY guesses; TEXT borrows `word`. */
DAVIT_EXPORT davit_status davit_inspect_parse(davit_scope world, const char *word, davit_kind kind,
                                              davit_value *value);

/* Has `span` told when work begins and ends; NULL stops that. `owner` is a feature, or NULL. */
DAVIT_EXPORT void davit_inspect_trace(davit_host *host,
                                      void (*span)(void *user, bool begins, const char *category,
                                                   const char *name, const char *owner),
                                      void *user);

/* Visits the files that a world runs from. `feature` is NULL for an experience or an action set. */
DAVIT_EXPORT void
davit_inspect_files(davit_scope world,
                    void (*visit)(void *user, const char *path, const char *feature), void *user);

struct davit_finding {
    davit_log_level level;
    davit_status code;
    const char *feature, *file; /* either may be NULL */
    const char *message;
};

typedef void (*davit_finding_visitor)(void *user, const struct davit_finding *finding);

/* Visits what an experience, by path or name, needs in a world of this role: each feature with a
 * NULL `required`, after all that it requires, and then once with each of those. It reads only
 * manifests. A name is looked for beside `beside` first, if that is a path. */
struct davit_plan_visitor {
    void (*experience)(void *user, const char *name, const char *path);
    void (*feature)(void *user, const char *name, const char *required);
    davit_finding_visitor finding;
    void *user;
};

DAVIT_EXPORT davit_status davit_inspect_plan(davit_host *host, const char *experience,
                                             const char *beside, davit_role role,
                                             const struct davit_plan_visitor *visitor);

/* Finds all that is wrong with a feature folder, an experience, an action set or a level, in a
 * world of this role. It registers features, so it runs plugins' code; it activates none. `opening`
 * is told each feature's name before that, and NULL after. */
struct davit_check_visitor {
    davit_finding_visitor finding;
    davit_word_visitor opening;
    void *user;
};

DAVIT_EXPORT void davit_inspect_check(davit_host *host, const char *path, davit_role role,
                                      const struct davit_check_visitor *visitor);

#endif
