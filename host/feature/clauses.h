/* What manifests, experiences and action sets write in the same way. */
#ifndef DAVIT_FEATURE_CLAUSES_H
#define DAVIT_FEATURE_CLAUSES_H

#include "document/reader.h"
#include "feature/manifest.h"

/* The feature that built-in and game-registered names belong to. */
#define HOST_FEATURE "host"

unsigned read_roles(struct reader *reader, const struct node *node);
/* Text, or a bare number as it was spelled, that passes `check`; otherwise NULL. */
const char *read_version(struct reader *reader, const struct node *node,
                         davit_status (*check)(struct base *base, const char *text));
/* Each reads one item of a list, and says whether it can be used. */
bool read_requirement(struct reader *reader, const struct node *node,
                      struct requirement *requirement);
bool read_action(struct reader *reader, const struct node *node, struct action_source *action);

#endif
