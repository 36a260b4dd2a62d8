/* A claim is one reason for a table to have a column: a request that reaches it, or its class. */
#ifndef DAVIT_EXTENSION_CLAIM_H
#define DAVIT_EXTENSION_CLAIM_H

#include "extension/request.h"
#include "world/override.h"

struct claim {
    struct link in_column, in_request;
    struct request *request; /* NULL for the class's own */
    struct column *column;
    uint32_t own_rank;
    struct recipe recipe;
    /* The component that it makes; during a reload, followed by that of the type's old version. */
    _Alignas(max_align_t) unsigned char bytes[];
};

/* All the claims on one column. */
struct claims {
    struct claim *own;       /* the class's */
    struct claim *next_own;  /* that of the class's arriving version */
    struct link standing;    /* requests on a class, without `when` */
    struct link conditional; /* requests on a class, with `when` */
    struct link personal;    /* requests on one actor */
    struct claim *best;      /* among those that hold for every actor */
    uint32_t revision;
    uint32_t hold;    /* the manager's, when the column was opened */
    bool is_promoted; /* for manager_rebind() */
    bool held;        /* it has components that wait to be made afresh */
};

static inline struct rank claim_rank(const struct claim *claim) {
    return (struct rank){claim->request->specificity, claim->request->priority,
                         claim->request->origin};
}

/* The claim that decides the actor's component, or NULL if it should have none. */
const struct claim *claims_winner(const struct column *column, struct row row);
bool claims_are_empty(const struct claims *claims);
/* Chooses `best` again. */
void claims_choose(struct column *column);

/* Puts a new component request into effect, and takes an ended one out of it. */
davit_status claims_apply(struct request *request);
void claims_withdraw(struct request *request);

/* These change claims and no components: column_sync() does that. */
davit_status claims_stake(struct request *request, struct table *table, bool is_new);
davit_status claims_stake_class(struct table *table, const struct class *class);
void claim_drop(struct claim *claim);
void claims_drop_all(struct column *column);

#endif
