/* feature.json, read and checked as far as that can be done without any other feature. */
#ifndef DAVIT_MANIFEST_MANIFEST_H
#define DAVIT_MANIFEST_MANIFEST_H

#include "manifest/clauses.h"
#include "schema/registry.h"

/* What a manifest declares, until it is defined. */
struct declared {
    const struct node *node;
    bool can_define; /* a salvaged manifest has those that cannot be, too */
    union {
        davit_component_desc type;
        davit_event_desc event;
        davit_setting_desc setting;
    } as;
};

struct declared_list {
    struct declared *items;
    uint32_t count;
};

struct declarations {
    struct declared_list types, events, settings;
    struct declared_class **classes; /* each after its parent; otherwise as listed */
    uint32_t class_count;
};

struct manifest {
    uint32_t references;
    struct document *document;
    davit_name name;
    const char *version, *description; /* "0.0.0" and "" by default */
    const char *folder, *file;         /* absolute; NULL for a built-in feature */
    const char *library;               /* absolute; NULL for pure data */
    const char *library_as_written;    /* but with its suffix */
    const char *script;                /* as written; NULL for none */
    const davit_plugin *linked;        /* a built-in feature's descriptor, or NULL */
    unsigned roles;
    bool keep_mapped, is_saveable, keeps_actors;
    bool is_nested; /* it was found in a pack; see search_dir.h */
    struct requirement *required, *used;
    struct conflict *conflicts;
    davit_name *names;     /* its own, and then those that it provides */
    const char **versions; /* under each of those */
    uint32_t required_count, used_count, conflict_count, name_count;
    struct action_source *actions; /* as listed */
    uint32_t action_count;

    /* For people and launchers. Each is NULL if it is absent. */
    const char **authors;
    uint32_t author_count;
    const char *license, *homepage;
    const struct node *meta;

    /* "soak": {"script": PATH, "changes": ["Type.field"]} */
    const char *soak_script;
    const char **soak_changes;
    uint32_t soak_change_count;

    struct declarations declared;
    struct renames renames;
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
/* Releases each value of a map, and frees that. */
void manifests_release(struct base *base, struct map *map);

/* relations.c. The first reads "requires", "uses", "conflicts" and "provides". The second gives its
 * version under its own name or one that it provides, and NULL for any other. */
void declare_relations(struct reader *reader, struct manifest *manifest);
const char *manifest_version_as(const struct manifest *manifest, davit_name name);
bool manifest_requires(const struct base *base, const struct manifest *manifest, davit_name name);
/* Whether its "conflicts" name the other feature, at any version. */
bool manifest_rules_out(const struct base *base, const struct manifest *manifest,
                        const struct manifest *other);

/* declarations.c. The first reads "components", "classes", "events" and "settings". The others each
 * define one of those in a feature's registration scope. */
void declare_definitions(struct reader *reader, struct manifest *manifest);
davit_status manifest_define_types(struct report *report, const struct manifest *manifest,
                                   struct registry *registry, struct scope *scope);
davit_status manifest_define_classes(struct report *report, const struct manifest *manifest,
                                     struct registry *registry, struct scope *scope);
davit_status manifest_define_events(struct report *report, const struct manifest *manifest,
                                    struct registry *registry, struct scope *scope);
davit_status manifest_define_settings(struct report *report, const struct manifest *manifest,
                                      struct registry *registry, struct scope *scope);

/* renames.c. The first reads the key. The second reports each rename that can have no effect, once
 * the features in `loaded`, a map by name, have registered; `contributor` is the manifest's. */
void declare_renames(struct reader *reader, const struct node *object, struct manifest *manifest);
void manifest_check_renames(struct report *report, const struct manifest *manifest,
                            const struct registry *registry, const struct contributor *contributor,
                            const struct map *loaded);

#endif
