/* Narrowing a fault down to few features. It knows a run only by the sign that it gives. */
#ifndef DAVIT_TOOLS_CLI_BISECT_SEARCH_H
#define DAVIT_TOOLS_CLI_BISECT_SEARCH_H

#include "tools/cli/bisect_graph.h"

/* From the least like the fault to the most. */
enum sign {
    SIGN_NOTHING, /* the run went wrong in some other way */
    SIGN_CLEAN,
    SIGN_SIMILAR, /* the same `expect` failed, but found something else */
    SIGN_FAULT,
    SIGN_STOP /* there are to be no more runs */
};

struct search_desc {
    const struct graph *graph;
    /* Runs a closed set. All the features together have given SIGN_FAULT already. */
    enum sign (*run)(void *user, const bool *set);
    void *user;
    bool is_expect; /* so SIGN_SIMILAR may come */
    uint64_t tries; /* how many runs of a set have to lack the fault; at least 1 */
};

enum search_end { SEARCH_FOUND, SEARCH_TOO_RARE, SEARCH_STOPPED };

/* The sets are there only with SEARCH_FOUND. The first two are closed, and showed the fault. */
struct search_result {
    enum search_end end;
    bool *least;    /* without any one of its heads the fault does not show */
    bool *listed;   /* the same, or what it takes to have that from listed features */
    bool *culprits; /* the heads of `least`, less those that the script cannot run without */
    uint64_t tries; /* as it had to be raised */
    bool is_flaky;
    bool follows_value;   /* the `expect` fails with few features too, but with another value */
    bool has_other_cause; /* the fault shows without the culprits too */
};

struct search_result search_run(const struct search_desc *desc);
void search_result_free(struct search_result *result);

#endif
