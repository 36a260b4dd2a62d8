/* An experience file and its action sets, read and checked as far as they can be alone. */
#ifndef DAVIT_EXPERIENCE_EXPERIENCE_H
#define DAVIT_EXPERIENCE_EXPERIENCE_H

#include "manifest/feature_set.h"
#include "schema/setting_type.h"

struct listed_action {
    struct action_source source;
    davit_name lister; /* the name of its action set, or of the experience */
    const char *set;   /* the real path of its action set; NULL if it is inline */
};

struct listed_setting {
    davit_name name;
    const struct node *node; /* a number, a bool or a text */
};

struct experience {
    davit_name name;
    const char *description;  /* "" by default */
    const char *path;         /* absolute */
    const char *plugins;      /* plugins/ beside its folder, absolute */
    const char *home;         /* its folder if that is a feature's, to search first; or NULL */
    const char *default_pawn; /* or NULL */
    const struct node *default_pawn_node;
    bool is_partial;                   /* see selection.h */
    VEC(struct requirement) features;  /* its own, then each set's */
    VEC(struct listed_action) actions; /* each set's, then its own; a set listed twice, once */
    struct waivers waivers;
    VEC(struct document *) documents; /* its own first */
    VEC(struct listed_setting) settings;
    struct map settings_by_name; /* to their nodes */
};

/* Finds a path, or a name: beside the file `running`, which may be NULL, and then in `folders`,
 * which end with NULL. `*path` is absolute, for mem_free(). The error names the nearest. */
davit_status experience_locate(struct base *base, const char *wanted, const char *running,
                               const char *const *folders, char **path);
/* The path to read it from again: see reader_reopen(). NULL for NULL. */
const char *experience_path_now(const struct experience *experience);
/* Whether it is a key of an experience that an action set cannot have. */
bool experience_only_has(const char *key);
/* Each fault goes to `report`. */
davit_status experience_read(struct report *report, const char *path,
                             struct experience **experience);
/* experience_locate(), and then that. */
davit_status experience_open(struct report *report, const char *wanted, const char *running,
                             const char *const *folders, struct experience **experience);
/* As experience_read(), but a faulty one is given too, without its faulty parts, unless nothing can
 * be made of it. That is for finding more faults, and must never be run. With `is_set` it reads an
 * action set, as an experience that lists nothing else. */
davit_status experience_salvage(struct report *report, const char *path, bool is_set,
                                struct experience **result);
/* Resolves its default pawn, if it has one; a fault goes to `report` with its place. */
davit_status experience_find_pawn(struct report *report, const struct experience *experience,
                                  struct registry *registry, const struct viewer *viewer,
                                  davit_class *pawn);
/* The value that it gives a setting, or NULL. `experience` may be NULL. */
const struct node *experience_setting(const struct experience *experience, davit_name name);
/* Reports such a value, with its place, if it does not fit the type. */
davit_status experience_check_setting(struct report *report, const struct experience *experience,
                                      const struct node *node, const struct setting_type *type);
/* NULL is fine. */
void experience_free(struct base *base, struct experience *experience);

#endif
