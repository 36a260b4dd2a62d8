/* What the items of a list field are, and making values suit that. */
#ifndef DAVIT_SCHEMA_SHAPE_H
#define DAVIT_SCHEMA_SHAPE_H

#include "base/memory.h"
#include "base/values.h"

enum { MEMBERS_LIMIT = 256 };

/* An item of a list, or a member of a record. */
struct shape {
    davit_kind kind;             /* that of a field or, for an item, RECORD */
    const struct shape *item;    /* of a LIST */
    const struct shape *members; /* of a RECORD, as declared */
    uint32_t member_count;
    uint64_t signature;  /* equal for shapes that are the same, defaults too */
    davit_value initial; /* of a member: its default, with its name as the key */
};

/* Reads the `of` of a list's desc. The shape points at nothing but the arena and interned names. */
davit_status shape_make(struct base *base, struct arena *arena, const davit_field_desc *of,
                        const struct shape **item);
/* The default that a desc gives, for shape_convert(). It borrows from the desc. */
davit_value desc_initial(const davit_field_desc *desc);
/* The other way round, for a converted value. The desc borrows from it. */
void desc_set_initial(const struct base *base, davit_field_desc *desc, const davit_value *value);

/* `desc` is each of a caller's list in turn, as a copy of today's size. `list` may be NULL. */
#define FIELD_DESCS_EACH(desc, list)                                                               \
    for (const davit_field_desc *desc##_next = (list), *desc;                                      \
         ((desc) = field_desc_take(&desc##_next, &(davit_field_desc){0})) != NULL;)
const davit_field_desc *field_desc_take(const davit_field_desc **next, davit_field_desc *copy);
uint32_t field_descs_count(const davit_field_desc *list);

/* The member of that name, or NULL. It looks first at the place `likely`. */
const struct shape *shape_member(const struct shape *record, const char *name, uint32_t likely);
/* Records an error that names the nearest. */
davit_status shape_refuse_member(struct base *base, const struct shape *record, const char *name);
/* Whether no kind differs between them. Records may have other members, in any order. */
bool shape_is_like(const struct shape *a, const struct shape *b);

enum conversion {
    CONVERT_GIVEN,   /* from a caller */
    CONVERT_WRITTEN, /* from an ANY parameter; see literal_convert() */
    CONVERT_CHECKED, /* from a caller, perhaps for another version: unknown members are dropped */
    CONVERT_CARRIED, /* from another version of the field; likewise */
    CONVERT_EXACT    /* the same, by value_convert_exactly() */
};

/* As value_convert(), at any depth. A record gets all its members, keyed and in order, those that
 * were not given with their defaults. It refuses what is over the limits of a stored value.
 * The result has its lists in `arena`, which nothing else needs, and borrows its texts. */
davit_status shape_convert(struct base *base, struct arena *arena, const struct shape *shape,
                           const davit_value *given, enum conversion how, davit_value *value);

#endif
