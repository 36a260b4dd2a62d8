#include "schema/shape.h"

#include "base/error.h"
#include "base/exact.h"
#include "base/hash.h"
#include "base/names.h"

/* A list has the stride that its maker was compiled with. */
const davit_field_desc *field_desc_take(const davit_field_desc **next, davit_field_desc *copy) {
    if (!*next || !(*next)->size) return NULL;
    desc_copy(copy, sizeof *copy, *next);
    *next = (const void *)((const char *)*next + (*next)->size);
    return copy;
}

uint32_t field_descs_count(const davit_field_desc *list) {
    uint32_t count = 0;
    FIELD_DESCS_EACH(desc, list) count++;
    return count;
}

davit_value desc_initial(const davit_field_desc *desc) {
    const struct kind *kind = kind_of(desc->kind);
    const double parts[] = {desc->initial, desc->initial_y, desc->initial_z, desc->initial_w};
    davit_value value = {.kind = desc->kind};
    if (desc->kind == DAVIT_KIND_BOOL) return davit_value_bool(NULL, desc->initial != 0);
    if (desc->kind == DAVIT_KIND_LIST) return davit_value_list(NULL, desc->initial_items);
    if (desc->kind == DAVIT_KIND_NAME || desc->kind == DAVIT_KIND_TEXT)
        return davit_value_text(NULL, desc->initial_name);
    if (kind_is_wide(kind) && kind->load(&desc->initial_u64, 0) == desc->initial)
        value.as.u64 = desc->initial_u64;
    else if (kind_is_number(desc->kind))
        return davit_value_f64(NULL, desc->initial);
    for (uint32_t i = 0; kind->parts > 1 && i < kind->parts; i++)
        kind->store(&value.as, i, parts[i]);
    return value;
}

void desc_set_initial(const struct base *base, davit_field_desc *desc, const davit_value *value) {
    const struct kind *kind = kind_of(value->kind);
    double *parts[] = {&desc->initial, &desc->initial_y, &desc->initial_z, &desc->initial_w};
    for (uint32_t i = 0; kind->load && i < kind->parts; i++) *parts[i] = kind->load(&value->as, i);
    if (kind_is_wide(kind)) desc->initial_u64 = value->as.u64;
    if (value->kind == DAVIT_KIND_BOOL) desc->initial = value->as.boolean;
    if (value->kind == DAVIT_KIND_NAME) desc->initial_name = name_text(base, value->as.name);
    if (value->kind == DAVIT_KIND_TEXT) desc->initial_name = value->as.text;
    if (value->kind == DAVIT_KIND_LIST) desc->initial_items = value->as.items;
}

const struct shape *shape_member(const struct shape *record, const char *name, uint32_t likely) {
    for (uint32_t i = 0; i < record->member_count; i++) {
        const struct shape *member = &record->members[(likely + i) % record->member_count];
        if (davit_text_equal(member->initial.key, name)) return member;
    }
    return NULL;
}

davit_status shape_refuse_member(struct base *base, const struct shape *record, const char *name) {
    struct nearest nearest = {.wanted = name};
    for (uint32_t i = 0; i < record->member_count; i++)
        nearest_offer(&nearest, record->members[i].initial.key);
    return fail(base, DAVIT_UNKNOWN_NAME, "the record has no member '%s'%s", EXCERPT(name),
                nearest_hint(&nearest));
}

bool shape_is_like(const struct shape *a, const struct shape *b) {
    if (a->kind != b->kind) return false;
    for (uint32_t i = 0; i < a->member_count; i++) {
        const struct shape *other = shape_member(b, a->members[i].initial.key, i);
        if (other && !shape_is_like(&a->members[i], other)) return false;
    }
    return !a->item || shape_is_like(a->item, b->item);
}

struct converter {
    struct base *base;
    struct arena *arena;
    enum conversion how;
    size_t items, text; /* so far */
};

static davit_status convert(struct converter *converter, const struct shape *shape,
                            const davit_value *given, davit_value *value);

static davit_status make_items(struct converter *converter, size_t count, davit_value *list,
                               davit_value **items) {
    converter->items += count;
    if (converter->items > ITEMS_LIMIT)
        return fail(converter->base, DAVIT_LIMIT, "the list holds over the limit of %d values",
                    ITEMS_LIMIT);
    *items = arena_alloc(converter->base, converter->arena, (count + 1) * sizeof **items);
    *list = davit_value_list(NULL, *items);
    list->count = (uint32_t)count;
    return *items ? DAVIT_OK : DAVIT_NO_MEMORY;
}

static davit_status convert_list(struct converter *converter, const struct shape *item,
                                 const davit_value *given, davit_value *list) {
    size_t count = values_count(given);
    davit_value *items;
    /* A caller's items may have keys, as davit_field_get() gives them one. */
    if (count && given->key && converter->how != CONVERT_GIVEN && converter->how != CONVERT_CHECKED)
        return fail(converter->base, DAVIT_WRONG_TYPE, "expected list, not record");
    TRY(make_items(converter, count, list, &items));
    for (size_t i = 0; i < count; i++) {
        davit_status status = convert(converter, item, &given[i], &items[i]);
        if (status) return fail_within(converter->base, status, "item %zu", i);
    }
    return DAVIT_OK;
}

static davit_status convert_member(struct converter *converter, const struct shape *member,
                                   const davit_value *given, davit_value *value) {
    davit_status status = value->kind == DAVIT_KIND_NONE
                              ? convert(converter, member, given, value)
                              : fail(converter->base, DAVIT_DUPLICATE, "it is given twice");
    value->key = member->initial.key;
    return status ? fail_within(converter->base, status, "%s", value->key) : DAVIT_OK;
}

static davit_status convert_record(struct converter *converter, const struct shape *record,
                                   const davit_value *given, davit_value *list) {
    davit_value *values;
    TRY(make_items(converter, record->member_count, list, &values));
    DAVIT_VALUE_EACH(each, given) {
        if (!each->key) return fail(converter->base, DAVIT_WRONG_TYPE, "expected record, not list");
        const struct shape *member = shape_member(record, each->key, (uint32_t)(each - given));
        if (member)
            TRY(convert_member(converter, member, each, &values[member - record->members]));
        else if (converter->how == CONVERT_GIVEN || converter->how == CONVERT_WRITTEN)
            return shape_refuse_member(converter->base, record, each->key);
    }
    for (uint32_t i = 0; i < record->member_count; i++) {
        if (values[i].kind == DAVIT_KIND_NONE)
            TRY(convert_member(converter, &record->members[i], &record->members[i].initial,
                               &values[i]));
    }
    return DAVIT_OK;
}

static davit_status check_text(struct converter *converter, const char *text) {
    size_t length = strlen(text);
    converter->text += length;
    if (converter->text > TEXT_LIMIT)
        return fail(converter->base, DAVIT_LIMIT, "its text is over the limit of %d bytes",
                    TEXT_LIMIT);
    size_t good = utf8_span(text, length);
    return good == length
               ? DAVIT_OK
               : fail(converter->base, DAVIT_INVALID, "the text is not UTF-8 at byte %zu", good);
}

static davit_status convert(struct converter *converter, const struct shape *shape,
                            const davit_value *given, davit_value *value) {
    struct base *base = converter->base;
    bool is_written = converter->how == CONVERT_WRITTEN;
    if (given->kind == DAVIT_KIND_LIST && shape->item)
        return convert_list(converter, shape->item, given->as.items, value);
    if (given->kind == DAVIT_KIND_LIST && shape->kind == DAVIT_KIND_RECORD)
        return convert_record(converter, shape, given->as.items, value);
    if (shape->item || shape->kind == DAVIT_KIND_RECORD)
        return fail(base, DAVIT_WRONG_TYPE, "expected %s, not %s", kind_name(shape->kind),
                    kind_name(given->kind));
    if (converter->how == CONVERT_EXACT)
        TRY(value_convert_exactly(base, given, shape->kind, &shape->initial.as, value));
    else
        TRY((is_written ? literal_convert : value_convert)(base, given, shape->kind, value));
    if (shape->kind != DAVIT_KIND_TEXT) return DAVIT_OK;
    if (!value->as.text) value->as.text = "";
    return check_text(converter, value->as.text);
}

davit_status shape_convert(struct base *base, struct arena *arena, const struct shape *shape,
                           const davit_value *given, enum conversion how, davit_value *value) {
    return convert(&(struct converter){base, arena, how, 0, 0}, shape, given, value);
}

static davit_status make_item(struct base *base, struct arena *arena, const davit_field_desc *of,
                              unsigned depth, const struct shape **item);

static davit_status fill(struct base *base, struct arena *arena, const davit_field_desc *desc,
                         unsigned depth, struct shape *shape) {
    shape->kind = desc->kind;
    if (!kind_of(desc->kind)->width)
        return fail(base, DAVIT_WRONG_TYPE, "a list cannot hold the kind %s",
                    kind_name(desc->kind));
    if (desc->kind == DAVIT_KIND_LIST)
        TRY(make_item(base, arena, desc->of, depth + 1, &shape->item));
    shape->signature = hash_pair(desc->kind, shape->item ? shape->item->signature : 0);
    return DAVIT_OK;
}

static davit_status add_member(struct base *base, struct arena *arena, const davit_field_desc *desc,
                               unsigned depth, struct shape *record) {
    struct shape *member = (struct shape *)&record->members[record->member_count];
    davit_name name;
    TRY(name_intern(base, desc->name, &name));
    const char *key = name_text(base, name);
    TRY(name_check(base, key, ":."));
    if (shape_member(record, key, 0)) return fail(base, DAVIT_DUPLICATE, "it is declared twice");
    TRY(fill(base, arena, desc, depth, member));

    davit_value given = desc_initial(desc);
    davit_value initial[2] = {0};
    TRY(shape_convert(base, arena, member, &given, CONVERT_GIVEN, initial));
    TRY(value_keep(base, arena, initial));
    member->initial = *initial;
    member->initial.key = key;
    record->signature = hash_pair(hash_pair(record->signature, member->signature),
                                  hash_pair(name.spelling, values_hash(base, initial, NULL)));
    record->member_count++;
    return DAVIT_OK;
}

static davit_status make_item(struct base *base, struct arena *arena, const davit_field_desc *of,
                              unsigned depth, const struct shape **item) {
    uint32_t count = field_descs_count(of);
    if (!count) return fail(base, DAVIT_INVALID, "a list has to say what its items are");
    if (depth > LIST_DEPTH_LIMIT)
        return fail(base, DAVIT_LIMIT, "lists nest more than %d deep", LIST_DEPTH_LIMIT);
    if (count > MEMBERS_LIMIT)
        return fail(base, DAVIT_LIMIT, "a record has %u members; the limit is %d", count,
                    MEMBERS_LIMIT);
    bool is_record = of->name || count > 1;
    struct shape *shape = arena_alloc(base, arena, (1 + is_record * count) * sizeof *shape);
    if (!shape) return DAVIT_NO_MEMORY;
    *item = shape;
    if (is_record) *shape = (struct shape){.kind = DAVIT_KIND_RECORD, .members = shape + 1};
    FIELD_DESCS_EACH(desc, of) {
        if (!is_record) return fill(base, arena, desc, depth, shape);
        davit_status status = add_member(base, arena, desc, depth, shape);
        if (status) return fail_within(base, status, "member '%s'", desc->name ? desc->name : "");
    }
    return DAVIT_OK;
}

davit_status shape_make(struct base *base, struct arena *arena, const davit_field_desc *of,
                        const struct shape **item) {
    return make_item(base, arena, of, 1, item);
}
