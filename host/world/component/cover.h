/* Putting overrides on a whole class, a page at a time, and taking them off. The callers are inside
 * a dispatch bracket. */
#ifndef DAVIT_WORLD_COMPONENT_COVER_H
#define DAVIT_WORLD_COMPONENT_COVER_H

#include "world/component/override.h"

/* An override of this kind has its cover as its subject. */
extern const struct entry_kind class_override_kind;

/* Of an override of a field, of either kind. */
static inline struct column *override_column(const struct override *override) {
    return override->slot ? override->subject : ((struct cover *) override->subject)->column;
}

/* Gives a scope that has none there an override in the cover of a field. The column is neither
 * a proxy nor sliced. `like` is as for modifier_add(). */
davit_status cover_join(struct scope *scope, struct column *column, const struct override *like,
                        struct cover **joined);
bool cover_is_joined(const struct cover *cover, const struct scope *scope);
/* Puts it on more rows of a page, which have the component. */
davit_status cover_extend(struct cover *cover, struct page *page, const struct mask *rows);
/* Those two call no plugin. This one runs the `changed` callbacks that they have made due, in all
 * pages or in one. */
void cover_announce(struct cover *cover, const struct page *only);
/* The rank of one of its overrides has changed. */
void cover_refresh(struct cover *cover);

/* Takes the covers off a component, or off all those of an actor, and gives them their bases. */
void component_uncover(struct column *column, struct row row);
void row_uncover(struct row row);
/* For a column that has no components left. */
void column_drop_covers(struct column *column);
/* Ends the overrides that a scope has on one table. */
void table_drop_overrides(const struct table *table, const struct scope *scope);

/* For the collection of texts and lists. */
void covers_keep_stored(const struct column *column);
/* Frees the pages that they are on no row of. */
void covers_trim(const struct column *column);

#endif
