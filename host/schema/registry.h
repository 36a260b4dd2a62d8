/* The names of classes, component types, action types, events and settings, and what each stands
 * for now.
 *
 * A symbol is a qualified name, and lasts with the host; handles are symbol numbers. It has one
 * definition while its feature is loaded, and two during a reload.
 *
 * A reload that renames a class or a type puts the new version in the symbol of the old, so that
 * tables, requests and handles all follow it. The symbol takes the new name when the old version
 * goes. */
#ifndef DAVIT_SCHEMA_REGISTRY_H
#define DAVIT_SCHEMA_REGISTRY_H

#include "schema/rename.h"

enum symbol_kind {
    SYMBOL_CLASS,
    SYMBOL_TYPE,
    SYMBOL_ACTION,
    SYMBOL_EVENT,
    SYMBOL_SETTING,
    SYMBOL_KINDS
};

/* The first member of a class, a type, an action type, or a declared event or setting. */
struct definition {
    struct symbol *symbol;
    struct contributor *contributor;
    struct link in_contributor;
    struct link in_change; /* until the change whose hook defined it has ended */
    struct entry *entry;
    davit_name name, qualified; /* as this version spells them */
    uint32_t version;           /* its place in the symbol */
    bool internal;              /* the host's own: no name finds it, and no count shows it */
    bool has_callbacks;         /* so it needs a callback table */
    const davit_table *calls;   /* NULL until it is needed */
    struct arena arena;         /* for what it points at */

    /* Frees whatever else it owns. Optional. */
    void (*clear)(struct base *base, struct definition *definition);
};

struct symbol {
    uint32_t id; /* from 1 */
    enum symbol_kind kind;
    uint32_t current; /* the version that all but the other reload phase see */
    struct definition *versions[2];
    struct callback_table *callback_tables[2];
    struct page *open_page; /* of a class: where its last actor was spawned, in any world */
    struct link accessors;  /* of a type */
    struct link layouts;    /* of a type: those that its users have stated */
    davit_name name, qualified, feature;
    struct symbol *namesake; /* the next with the same bare name */
    struct symbol *borrowed; /* while a reload renames that one to this name */
};

struct registry {
    struct ledger *ledger;
    VEC(struct symbol *) symbols;
    struct map by_name; /* kind and key, bare or qualified, to the first symbol */
    struct rename_index renames;
    struct link tentative; /* what the hooks of the change under way have defined */
    /* Names an installed feature that would define a name, for error messages. Optional. */
    const char *(*definer)(void *user, enum symbol_kind kind, const char *name);
    void *user;
    /* Adds to the latest error why a feature is not active, if it knows. Optional. */
    void (*explain)(struct registry *registry, const char *feature);
};

/* The error for a thing whose feature "is not active". `where` follows those words. */
COLD davit_status registry_refuse_inactive(struct registry *registry, enum symbol_kind kind,
                                           const char *name, const char *feature,
                                           const char *where);

/* Whose names can be seen. The game sees the features that are in its world or, if it is in none,
 * all that are loaded. */
struct viewer {
    struct contributor *code,
        *holder; /* a bare name is looked for from `code`, and then from `holder` */
    const uint32_t *world_index;
    bool own_only; /* the game is defining something, which may not lean on a feature */
};

void registry_free(struct registry *registry);

/* Gives `definition`, from mem_alloc(), its name. It is freed when `scope` closes or this fails. */
davit_status registry_define(struct registry *registry, struct scope *scope, enum symbol_kind kind,
                             const char *name, struct definition *definition);
/* For one that was never given to registry_define(). */
void definition_free(struct base *base, struct definition *definition);

/* A change has ended. With `takes_back` what its hooks defined goes, so nothing may still use it.
 */
void registry_end_change(struct registry *registry, bool takes_back);

/* Resolves a bare or a qualified name. The error names the nearest, the rivals or what to require.
 */
davit_status registry_find(struct registry *registry, const struct viewer *viewer,
                           enum symbol_kind kind, const char *name, struct definition **found);

/* The same, but where that would fail it gives NULL, and records no error. */
struct definition *registry_search(const struct registry *registry, const struct viewer *viewer,
                                   enum symbol_kind kind, const char *name);

/* What a qualified name stands for in a reload phase, whoever can see it; or NULL. */
struct definition *registry_lookup(const struct registry *registry, enum symbol_kind kind,
                                   davit_name qualified, enum reload_phase reload_phase);

/* The symbol of a qualified name, or the first of the namesakes of a bare one; or NULL. */
struct symbol *registry_first_named(const struct registry *registry, enum symbol_kind kind,
                                    davit_name name);

/* A manifest's "renames" are for classes and types, whatever else has the same name. */
bool symbol_can_be_renamed(const struct symbol *symbol);

static inline struct symbol *registry_symbol(const struct registry *registry, enum symbol_kind kind,
                                             uint64_t id) {
    struct symbol *symbol =
        id - 1 < registry->symbols.count ? registry->symbols.items[id - 1] : NULL;
    return symbol && symbol->kind == kind ? symbol : NULL;
}

/* The definition that a contributor of this reload phase sees, or NULL. */
static inline struct definition *symbol_view(const struct symbol *symbol,
                                             enum reload_phase reload_phase) {
    struct definition *current = symbol->versions[symbol->current];
    if (reload_phase == RELOAD_STEADY) return current;
    struct definition *other = symbol->versions[!symbol->current];
    if (other && other->contributor->reload_phase == reload_phase) return other;
    return current && (current->contributor->reload_phase == RELOAD_STEADY ||
                       current->contributor->reload_phase == reload_phase)
               ? current
               : NULL;
}

/* Its other version, during a reload. */
static inline struct definition *definition_twin(const struct definition *definition) {
    return definition->symbol->versions[!definition->version];
}

/* The version that an arriving one replaces, or NULL. */
static inline struct definition *definition_predecessor(const struct definition *definition) {
    return definition->contributor->reload_phase == RELOAD_ARRIVING ? definition_twin(definition)
                                                                    : NULL;
}

static inline bool definition_is_current(const struct definition *definition) {
    return definition->version == definition->symbol->current;
}

/* Commits a reload for one of its contributors, whose definitions become current if it is arriving,
 * and cease to be if it is leaving. */
void registry_swap(const struct contributor *contributor);

/* The callback table through which the definition's callbacks get their scopes; made on first use.
 */
davit_status registry_need_callback_table(struct registry *registry, struct definition *definition);
/* The definition behind such a callback table, or NULL. */
static inline struct definition *callback_table_definition(const struct callback_table *calls) {
    return *(struct definition *const *)calls->subject;
}

/* The bare name or, if that is ambiguous among what `viewer` sees, the qualified one. */
const char *registry_display(struct registry *registry, const struct viewer *viewer,
                             const struct definition *definition);

#endif
