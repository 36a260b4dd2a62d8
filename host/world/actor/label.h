/* Facts and tags. */
#ifndef DAVIT_WORLD_ACTOR_LABEL_H
#define DAVIT_WORLD_ACTOR_LABEL_H

#include "world/storage/table.h"

struct label {
    struct entry entry;
    struct row row;
    davit_name name;
};

extern const struct entry_kind fact_kind, tag_kind;

davit_status label_add(struct scope *scope, const struct entry_kind *kind, struct row row,
                       davit_name name, davit_entry *handle);
/* The statement of `scope` or, if that is NULL, of any. */
struct label *label_find(const struct scope *scope, const struct entry_kind *kind, struct row row,
                         davit_name name);
/* Counts actor_ready too. */
bool fact_holds(struct row row, davit_name fact);
bool tag_holds(struct row row, davit_name tag);

#endif
