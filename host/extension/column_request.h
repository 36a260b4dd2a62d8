/* A column request is one reason for a table to have a column: a request that reaches it, or its
 * class. */
#ifndef DAVIT_EXTENSION_COLUMN_REQUEST_H
#define DAVIT_EXTENSION_COLUMN_REQUEST_H

#include "extension/records.h"
#include "world/component/lifecycle.h"

struct column_request {
    struct link in_column, in_request;
    struct request *request; /* NULL for the class's own */
    struct column *column;
    uint32_t own_rank;
    struct recipe recipe;
    /* The component that it makes; during a reload, followed by that of the type's old version. */
    _Alignas(max_align_t) unsigned char bytes[];
};

/* All the column requests on one column. */
struct column_requests {
    struct column_request *own;      /* the class's */
    struct column_request *next_own; /* that of the class's arriving version */
    struct link standing;            /* requests on a class, without `when` */
    struct link conditional;         /* requests on a class, with `when` */
    struct link personal;            /* requests on one actor */
    struct column_request *best;     /* among those that hold for every actor */
    uint32_t revision;
    uint32_t hold;    /* the manager's, when the column was opened */
    bool is_promoted; /* for manager_rebind() */
    bool held;        /* it has components that wait to be made afresh */
};

static inline struct rank column_request_rank(const struct column_request *column_request) {
    return (struct rank){column_request->request->specificity, column_request->request->priority,
                         column_request->request->origin};
}

/* The column request that decides the actor's component, or NULL if it should have none. */
const struct column_request *column_winner(const struct column *column, struct row row);
bool requests_are_empty(const struct column_requests *requests);
/* Chooses `best` again. */
void column_choose(struct column *column);

/* Puts a new component request into effect, and takes an ended one out of it. */
davit_status component_request_apply(struct request *request);
void component_request_withdraw(struct request *request);

/* These change column requests and no components: column_sync() does that. */
davit_status column_request_add(struct request *request, struct table *table, bool is_new);
davit_status column_requests_add_class(struct table *table, const struct class *class);
void column_request_drop(struct column_request *column_request);
void column_drop_requests(struct column *column);

/* Each closes the column if nothing column requests it any more. */
davit_status column_sync(struct column *column);
davit_status column_sync_row(struct column *column, struct row row);

/* The columns of one actor that depend on facts: in starting order, or in its reverse. */
void row_sync(struct row row, bool forwards);
/* Every column of a table or, with `only_held`, those that waited for a change to end. */
davit_status table_sync(struct table *table, bool only_held);

#endif
