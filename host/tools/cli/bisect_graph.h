/* The features of an experience with what they require, and sets of them. A set is a bool for each
 * feature, for free(). It is *closed* if it has all that its members require. */
#ifndef DAVIT_TOOLS_CLI_BISECT_GRAPH_H
#define DAVIT_TOOLS_CLI_BISECT_GRAPH_H

#include "tools/text.h"

struct graph_feature {
    char *name;
    bool is_listed;   /* by the experience or one of its action sets, and not only required */
    size_t *required; /* the places of earlier features */
    size_t required_count;
};

/* A zeroed one is empty. */
struct graph {
    struct graph_feature *features; /* each after all that it requires */
    size_t count;
    void *places; /* a tsearch() tree, by name */
};

/* No two may have the same name. */
void graph_add(struct graph *graph, const char *name);
/* Says that the latest feature requires an earlier one. */
void graph_require(struct graph *graph, const char *name);
void graph_free(struct graph *graph);

/* A copy of `from`, or with NULL the empty set. */
bool *set_make(const struct graph *graph, const bool *from);
size_t set_count(const struct graph *graph, const bool *set);
/* Adds all that its members require. */
void set_close(const struct graph *graph, bool *set);
/* Adds all that require one of its members. */
void set_add_dependants(const struct graph *graph, bool *set);
/* The *heads* of a closed set: the members that no other member requires. */
bool *set_heads(const struct graph *graph, const bool *set);
/* A closed set around `set` whose heads are all listed, and few. */
bool *set_widen_to_listed(const struct graph *graph, const bool *set);
/* Adds the members' names. */
void set_names(const struct graph *graph, const bool *set, struct words *names);

#endif
