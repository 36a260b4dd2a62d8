/* Reading the value of a field, which may be a list of any shape. */
#ifndef DAVIT_JSON_SHAPED_H
#define DAVIT_JSON_SHAPED_H

#include "schema/shape.h"
#include "json/reader.h"

struct value_reader {
    struct reader *reader;
    struct arena *arena; /* for lists */
    /* Gives the actor that a string names. Without it, only "none" can be named. */
    davit_status (*find_actor)(void *user, const struct node *name, davit_actor *actor);
    void *user;
};

/* As read_value(), and gives what shape_convert() would. It borrows texts from the document. */
bool read_shaped(const struct value_reader *from, const struct node *node,
                 const struct shape *shape, davit_value *value);

/* Where a list of vectors is expected, [1, 2] is a lone one. */
bool node_is_lone_vector(const struct node *node, davit_kind kind);

#endif
