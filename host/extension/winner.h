/* Which of the requests on a column decides an actor's component. */
#ifndef DAVIT_EXTENSION_WINNER_H
#define DAVIT_EXTENSION_WINNER_H

#include "extension/records.h"

/* NULL if the actor should have no such component. */
const struct column_request *column_winner(const struct column *column, struct row row);
/* The same, and where many compete it keeps what makes the next answer quick, memory allowing. */
const struct column_request *column_winner_kept(const struct column *column, struct row row);

/* What the actor's plain request has on the column, or NULL. */
const struct column_request *plain_request_on(const struct column *column, struct row row);

/* Chooses the column's `best` again. */
void column_choose(struct column *column);
void column_set_best(struct column *column, struct column_request *best);

/* For the column request of a request: it has joined its lists, has left them, has another rank, or
 * may have come to hold for one actor. None can fail. */
void contest_enter(struct column_request *column_request);
void contest_leave(struct column_request *column_request);
void contest_rerank(struct column_request *column_request);
void contest_offer(struct column_request *column_request, struct row row);

#endif
