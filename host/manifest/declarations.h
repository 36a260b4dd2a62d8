/* The component types and classes that a manifest declares, until they are defined. */
#ifndef DAVIT_MANIFEST_DECLARATIONS_H
#define DAVIT_MANIFEST_DECLARATIONS_H

#include "base/order.h"
#include "json/reader.h"

struct declared_type {
    const struct node *node;
    davit_component_desc desc;
    const davit_value *defaults; /* apart from `desc`, whose doubles could round them */
};

struct declared_class {
    const struct node *node;
    const char *name;                        /* NULL if it is no name */
    const struct node *extends, *components; /* or NULL */
    struct declared_class *parent;           /* if that is declared here too */
    bool replicated;
    struct order_node in_order;
};

struct declarations {
    struct declared_type *types;
    struct declared_class **classes; /* each after its parent; otherwise as listed */
    uint32_t type_count, class_count;
};

/* These keep their results in `arena`. */
void declare_types(struct reader *reader, const struct node *components, struct arena *arena,
                   struct declarations *declared);
void declare_classes(struct reader *reader, const struct node *classes, davit_name feature,
                     struct arena *arena, struct declarations *declared);

#endif
