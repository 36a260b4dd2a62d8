/* An override on a class is a handler that needs the field's type. Where every actor of a table
 * gets the same, it joins the column's cover and attaches to none. Elsewhere it overrides from an
 * attachment, as a plugin's handler would. */
#ifndef DAVIT_EXTENSION_CLASS_OVERRIDE_H
#define DAVIT_EXTENSION_CLASS_OVERRIDE_H

#include "extension/records.h"

/* Whether it is due on each receiver of the table that has a constructed component. If not, it may
 * still be on some. */
bool class_override_is_due(const struct request *handler, const struct table *table);
/* The column whose cover the handler joins in a table; NULL if it attaches, or there is none. */
struct column *class_override_column(const struct request *handler, const struct table *table);
/* Puts it on an actor that it is due on; or on all that are playing and have the component. */
davit_status class_override_cover_row(struct request *handler, struct column *column,
                                      struct row row);
davit_status class_override_cover_playing(struct request *handler, struct column *column);
davit_status class_override_attach(const struct request *handler, struct scope *attachment,
                                   struct row row);

#endif
