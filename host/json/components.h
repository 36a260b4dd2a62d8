/* Reading the names of definitions, and {"Type": {"field": value}}, against the registry. */
#ifndef DAVIT_JSON_COMPONENTS_H
#define DAVIT_JSON_COMPONENTS_H

#include "schema/type.h"
#include "json/shaped.h"

/* What names were found to mean. A zeroed one is empty; free the map when its arena goes. */
struct meanings {
    struct map by_name;
    struct meaning *newest;
};

/* Whether `viewer` finds the very same definitions now. Until then, any of them may have gone. */
bool meanings_hold(const struct meanings *meanings, const struct registry *registry,
                   const struct viewer *viewer);

struct lookup {
    struct reader *reader;
    struct registry *registry;
    const struct viewer *viewer;
    struct arena *arena; /* for the lists that are read */
    /* As in struct value_reader. Optional. */
    davit_status (*find_actor)(void *user, const struct node *name, davit_actor *actor);
    bool is_exact; /* as in struct action_type */
    /* Told of each definition that is named. Optional. */
    davit_status (*found)(void *user, struct definition *definition);
    void *user;
    struct meanings *meanings; /* so that each name is looked up once; optional */
};

/* The class, type or action type that a string names, or NULL. */
struct definition *read_definition(const struct lookup *lookup, const struct node *node,
                                   enum symbol_kind kind);
/* The qualified spelling of the "Type.field" that a string names, or NULL. */
const char *read_field(const struct lookup *lookup, const struct node *node);

/* Gives what DAVIT_KIND_COMPONENTS describes, with `count` filled in: types in the order of their
 * qualified names, and fields as declared, converted to their kinds. NULL if it is absent or has a
 * fault. The list points at nothing but the arena, interned names and, for texts, the document. */
davit_value *read_components(const struct lookup *lookup, const struct node *node);

#endif
