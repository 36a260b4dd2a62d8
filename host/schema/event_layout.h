/* The structs that events are sent and heard as, and the way between those and keyed values.
 *
 * A layout is a copy of all that it needs, so it holds whatever becomes of its declaration. Equal
 * ones are shared and, as names do, they last with the host. */
#ifndef DAVIT_SCHEMA_EVENT_LAYOUT_H
#define DAVIT_SCHEMA_EVENT_LAYOUT_H

#include "schema/event_type.h"

struct event_field {
    davit_value initial; /* with the field's name as the key */
    uint32_t offset, width;
};

struct event_layout {
    uint64_t form;
    davit_name event;
    const char *text; /* of that name */
    uint32_t id;      /* from 1 */
    uint32_t size, count;
    bool has_text;
    struct event_layout *namesake; /* the next of the same event */
    struct arena defaults;
    struct event_field fields[]; /* as declared, which is the order of the keyed values */
};

/* A *form* says which event a payload is of, and how it is laid out. Those who have the same form
 * can share a payload as it is. That of keyed values is the key of the event's name. */
static inline uint64_t event_form(davit_name event, const struct event_layout *layout) {
    return layout ? layout->form : event.key;
}

struct event_layouts {
    VEC(struct event_layout *) all;
    struct map by_event; /* the first of the namesakes */
};

/* Checks the struct that `user` was built with against a declaration, and gives its layout. */
davit_status event_layout_open(struct base *base, struct event_layouts *layouts,
                               const struct event_type *event, const struct contributor *user,
                               size_t size, const davit_field_desc *fields,
                               const struct event_layout **layout);
void event_layouts_free(struct base *base, struct event_layouts *layouts);

/* NULL if the handle is none of this host's. */
static inline const struct event_layout *event_layout_find(const struct event_layouts *layouts,
                                                           davit_event_type type) {
    return type.id - 1 < layouts->all.count ? layouts->all.items[type.id - 1] : NULL;
}

/* Writes a value for each field, and the end of the list. They borrow from `data`. */
void event_layout_load(const struct event_layout *layout, const void *data, davit_value *values);
/* Fills a struct, which borrows from `values`. It fails if one does not convert to its field. */
davit_status event_layout_store(struct base *base, const struct event_layout *layout,
                                const davit_value *values, void *data);
bool event_layout_has_null_text(const struct event_layout *layout, const void *data);

#endif
