/* Finding features by name, and putting them in the order of their requirements. It reads only
 * manifests. One catalogue serves one change, so it may keep what it has read. */
#ifndef DAVIT_MANIFEST_CATALOGUE_H
#define DAVIT_MANIFEST_CATALOGUE_H

#include "base/names.h"
#include "manifest/folder_index.h"
#include "manifest/manifest_cache.h"

struct catalogue;

struct catalogue_desc {
    /* Asked first: for features that are loaded or built in. NULL if it has none of that name. */
    struct manifest *(*known)(void *user, const char *name);
    void *user;
    /* Folders of feature folders, or feature folders, ending with NULL; copied. The first that has
     * a name wins. Within one, so does the folder of that name, and then the first in order.
     * Nested features come after all the others, by the same rules. */
    const char *const *paths;
    /* Returns why a feature may not be used, or NULL. Optional. A refused one fails the resolve,
     * unless it is optional: then it is absent. */
    const char *(*refuse)(void *user, const struct manifest *manifest);
    /* Offers the names that `known` has, to correct a mistyped one. Optional. */
    void (*offer_known)(void *user, struct nearest *nearest);
    /* Whether a resolve can take a feature as it is, and leave out what it requires. Optional. */
    bool (*is_final)(void *user, const struct manifest *manifest);
    /* The name of the nth feature that may provide a name, and that counts as a root although it
     * is none; NULL past the last. Optional. */
    const char *(*held_provider)(void *user, davit_name name, uint32_t nth);
    struct folder_indexes *indexes; /* kept from one catalogue to the next; optional */
    bool is_quick;                  /* see struct folder_query */
    struct manifest_cache *cache;   /* optional */
    /* It is only for filling the cache, with catalogue_peek(). That takes a short time, and gives
     * DAVIT_BUSY if it has to be asked again. */
    bool reads_ahead;
};

davit_status catalogue_open(struct base *base, const struct catalogue_desc *desc,
                            struct catalogue **result);
/* NULL is fine. It releases its references to the manifests. */
void catalogue_close(struct catalogue *catalogue);
/* For checking: from now on a faulty manifest is reported once, and then used as far as
 * manifest_salvage() allows. So a find or a resolve can succeed although it reported faults. A
 * feature also stays in a resolution when a requirement of its is not met. */
void catalogue_salvage(struct catalogue *catalogue);
bool catalogue_is_salvaging(const struct catalogue *catalogue);
/* For checking features that are not meant to run together: while it is set, no root stands in for
 * another, and any installed provider does for a feature that is not installed. */
void catalogue_judge_apart(struct catalogue *catalogue, bool judges_apart);
bool catalogue_judges_apart(const struct catalogue *catalogue);

/* The manifest is good until the catalogue closes. DAVIT_UNKNOWN_NAME names the nearest. */
davit_status catalogue_find(struct catalogue *catalogue, struct report *report, const char *name,
                            struct manifest **manifest);
/* Its two halves. In the first, a feature that is not installed is no fault, and gives NULL. The
 * second only records the error. */
davit_status catalogue_search(struct catalogue *catalogue, struct report *report, const char *name,
                              struct manifest **manifest);
davit_status catalogue_fail_unknown(struct catalogue *catalogue, const char *name);
/* As catalogue_search(), but it reports nothing, and gives NULL for a broken feature too. */
davit_status catalogue_peek(struct catalogue *catalogue, const char *name, bool with_nested,
                            const struct manifest **manifest);
/* The same, or if there is none, the first feature in the paths that provides the name. */
davit_status catalogue_peek_any(struct catalogue *catalogue, const char *name,
                                const struct manifest **manifest);
/* Stops being quick, for a feature that has to be found. False if it was not. */
bool catalogue_look_harder(struct catalogue *catalogue);
/* Whether a feature is built in, or on disk. One that is loaded may not be. Without `with_nested`
 * no pack is looked into, and a feature that came from one does not count even while it is loaded.
 */
davit_status catalogue_is_installed(struct catalogue *catalogue, const char *name, bool with_nested,
                                    bool *is_installed);
bool catalogue_is_final(const struct catalogue *catalogue, const struct manifest *manifest);
/* For error messages: an installed feature whose manifest declares that class or type or, for a
 * qualified name, its feature if that is installed. Otherwise NULL. It may change the latest error.
 */
const char *catalogue_definer(struct catalogue *catalogue, enum symbol_kind kind, const char *name);
/* See the desc's `held_provider`. */
const char *catalogue_held_provider(const struct catalogue *catalogue, davit_name name,
                                    uint32_t nth);
/* Why the policy refuses a feature, or NULL. */
const char *catalogue_refusal(const struct catalogue *catalogue, const struct manifest *manifest);
/* Calls `visit` with the name of each feature in the paths, broken ones too; some may repeat. */
davit_status catalogue_list(struct catalogue *catalogue,
                            void (*visit)(void *user, const char *name), void *user);

/* One of the folders that hold a feature. */
struct feature_copy {
    davit_name name;
    const char *folder;  /* real */
    const char *version; /* NULL if its manifest is broken */
    const struct feature_copy *next;
};

/* Gives, by name, the first copy of each feature in the paths; the rest follow as the paths and
 * their folders are listed. It reads every manifest. All is good until the catalogue closes. */
davit_status catalogue_copies(struct catalogue *catalogue, const struct map **copies);

/* What came of one requirement. */
enum requirement_outcome {
    OUTCOME_NONE, /* the roles leave it out, or it was not looked at */
    OUTCOME_MET,
    OUTCOME_ABSENT /* it is optional, and not installed, nested or refused */
};

struct resolved {
    struct manifest *manifest;
    uint32_t first_edge, edge_count; /* what it requires, in `edges` */
    uint32_t first_outcome;          /* of its manifest's requirements, in `outcomes` */
    bool is_root;
};

struct resolution {
    VEC(struct resolved) features; /* each after all that it requires; otherwise as listed */
    VEC(uint32_t) edges;           /* indices into `features` */
    VEC(uint8_t) outcomes;         /* the roots' come first */
    VEC(davit_name) stand_ins;     /* for each of those: the provider that met it, or zero */
    bool lacks_broken;             /* a manifest could not be read, so what it defines is unknown */
};

/* Fills a zeroed resolution with `roots` and all that they require in a world with these roles.
 * What the roles leave out, and what is optional and not installed, is not in it. Linear, and
 * without recursion. Each fault goes to `report`; a cycle is given as a path. After a fault it
 * holds the features that were not affected, and must still be freed. */
davit_status catalogue_resolve(struct catalogue *catalogue, struct report *report,
                               const struct requirement *roots, uint32_t root_count, unsigned roles,
                               struct resolution *resolution);
void resolution_free(struct base *base, struct resolution *resolution);

#endif
