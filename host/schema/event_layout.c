#include "schema/event_layout.h"

#include "base/names.h"
#include "schema/type.h"

/* Stating */

/* A text or a list is a pointer here, and not the id that a component has. */
static uint32_t width_of(davit_kind kind) {
    return kind_of(kind)->is_stored ? sizeof(void *) : kind_of(kind)->width;
}

static davit_status place(struct base *base, const struct event_layout *layout,
                          const davit_field_desc *desc, const struct shape *member,
                          struct event_field *field) {
    const char *name = member->initial.key;
    uint32_t width = width_of(member->kind);
    if (field->width) return fail(base, DAVIT_DUPLICATE, "the field '%s' is given twice", name);
    if (desc->kind != member->kind)
        return fail(base, DAVIT_SIZE_MISMATCH, "the field '%s' is %s, not %s", name,
                    kind_name(member->kind), kind_name(desc->kind));
    if (desc->width && desc->width != width)
        return fail(base, DAVIT_SIZE_MISMATCH, "the member '%s' has %u bytes, but %s takes %u",
                    name, desc->width, kind_name(member->kind), width);
    if ((uint64_t)desc->offset + width > layout->size)
        return fail(base, DAVIT_INVALID, "the field '%s' lies outside the struct's %u bytes", name,
                    layout->size);
    for (uint32_t i = 0; i < layout->count; i++) {
        const struct event_field *other = &layout->fields[i];
        if (other->width && other->offset < desc->offset + width &&
            desc->offset < other->offset + other->width)
            return fail(base, DAVIT_INVALID, "the fields '%s' and '%s' share bytes",
                        other->initial.key, name);
    }
    *field = (struct event_field){member->initial, desc->offset, width};
    return DAVIT_OK;
}

static davit_status refuse_field(struct base *base, const struct shape *declared,
                                 const char *name) {
    struct nearest nearest = {.wanted = name};
    for (uint32_t i = 0; i < declared->member_count; i++)
        nearest_offer(&nearest, declared->members[i].initial.key);
    return fail(base, DAVIT_SIZE_MISMATCH, "there is no field '%s'%s", EXCERPT(name),
                nearest_hint(&nearest));
}

/* The layout starts with an empty place for each declared field. */
static davit_status place_all(struct base *base, struct event_layout *layout,
                              const struct shape *declared, const davit_field_desc *list) {
    FIELD_DESCS_EACH(desc, list) {
        if (!desc->name) return fail(base, DAVIT_INVALID, "a field has no name");
        const struct shape *member = shape_member(declared, desc->name, 0);
        if (!member) return refuse_field(base, declared, desc->name);
        TRY(place(base, layout, desc, member, &layout->fields[member - declared->members]));
        layout->has_text |= member->kind == DAVIT_KIND_TEXT;
    }
    uint32_t placed = 0;
    for (uint32_t i = 0; i < layout->count; i++) {
        if (layout->fields[i].width) layout->fields[placed++] = layout->fields[i];
    }
    layout->count = placed;
    return DAVIT_OK;
}

static bool has_same_bytes(const struct event_layout *a, const struct event_layout *b) {
    if (a->size != b->size || a->count != b->count) return false;
    for (uint32_t i = 0; i < a->count; i++) {
        const struct event_field *field = &a->fields[i];
        const struct event_field *other = b->fields;
        while (other < b->fields + b->count && other->offset != field->offset) other++;
        if (other == b->fields + b->count || other->initial.kind != field->initial.kind ||
            !davit_text_equal(other->initial.key, field->initial.key))
            return false;
    }
    return true;
}

/* For two that have the same bytes. Keys are interned, so their addresses are their spellings. */
static bool has_same_declaration(const struct event_layout *a, const struct event_layout *b) {
    for (uint32_t i = 0; i < a->count; i++) {
        const davit_value mine[2] = {a->fields[i].initial}, theirs[2] = {b->fields[i].initial};
        if (mine->key != theirs->key || !values_identical(mine, theirs)) return false;
    }
    return a->event.spelling == b->event.spelling;
}

static davit_status copy_defaults(struct base *base, struct event_layout *layout) {
    for (uint32_t i = 0; i < layout->count; i++) {
        davit_value *initial = &layout->fields[i].initial;
        davit_value kept = {.kind = initial->kind, .as = initial->as};
        if (kind_of(kept.kind)->is_stored) TRY(value_keep(base, &layout->defaults, &kept));
        initial->as = kept.as;
    }
    return DAVIT_OK;
}

/* Gives the layout that is equal to `made`, which it adds if there is none. */
static davit_status intern(struct base *base, struct event_layouts *layouts,
                           struct event_layout *made, const struct event_layout **layout) {
    made->id = layouts->all.count + 1;
    made->form = (uint64_t)made->id << 32 | made->event.key;
    made->namesake = map_get(&layouts->by_event, made->event.key);
    for (const struct event_layout *known = made->namesake; known; known = known->namesake) {
        if (!has_same_bytes(made, known)) continue;
        made->form = known->form;
        if (!has_same_declaration(made, known)) continue;
        *layout = known;
        return DAVIT_OK;
    }
    TRY(copy_defaults(base, made));
    TRY(VEC_RESERVE(base, &layouts->all, made->id));
    TRY(map_put(base, &layouts->by_event, made->event.key, made));
    *layout = layouts->all.items[layouts->all.count++] = made;
    return DAVIT_OK;
}

static void layout_free(struct base *base, struct event_layout *layout) {
    arena_free(base, &layout->defaults);
    mem_free(base, layout);
}

static davit_status refuse(struct base *base, davit_status status, const struct event_type *event,
                           const struct contributor *user) {
    const char *quote = user->is_game ? "" : "'";
    return fail_within(base, status,
                       "%s%s%s was built with a struct that does not suit the event %s", quote,
                       user->is_game ? "the game" : name_text(base, user->name), quote,
                       name_text(base, event->definition.qualified));
}

davit_status event_layout_open(struct base *base, struct event_layouts *layouts,
                               const struct event_type *event, const struct contributor *user,
                               size_t size, const davit_field_desc *fields,
                               const struct event_layout **layout) {
    const struct shape *declared = event->payload;
    *layout = NULL;
    if (size > STRUCT_LIMIT)
        return fail(base, DAVIT_LIMIT, "a struct of %zu bytes is over the limit of %d", size,
                    STRUCT_LIMIT);
    struct event_layout *made =
        mem_alloc(base, sizeof *made + declared->member_count * sizeof *made->fields);
    if (!made) return DAVIT_NO_MEMORY;
    made->event = event->definition.name;
    made->text = name_text(base, made->event);
    made->size = (uint32_t)size;
    made->count = declared->member_count;
    davit_status status = place_all(base, made, declared, fields);
    status = status ? refuse(base, status, event, user) : intern(base, layouts, made, layout);
    if (*layout != made) layout_free(base, made);
    return status;
}

void event_layouts_free(struct base *base, struct event_layouts *layouts) {
    VEC_EACH(layout, &layouts->all) layout_free(base, *layout);
    VEC_FREE(base, &layouts->all);
    map_free(base, &layouts->by_event);
}

/* Converting */

static davit_value field_value(const struct event_field *field, const void *data) {
    davit_value value = {.key = field->initial.key, .kind = field->initial.kind};
    copy_small(&value.as, (const char *)data + field->offset, field->width);
    return value;
}

static bool is_null_text(const davit_value *value) {
    return value->kind == DAVIT_KIND_TEXT && !value->as.text;
}

void event_layout_load(const struct event_layout *layout, const void *data, davit_value *values) {
    for (uint32_t i = 0; i < layout->count; i++) {
        values[i] = field_value(&layout->fields[i], data);
        if (is_null_text(&values[i])) values[i].as.text = "";
    }
    values[layout->count] = (davit_value){0};
}

davit_status event_layout_store(struct base *base, const struct event_layout *layout,
                                const davit_value *values, void *data) {
    memset(data, 0, layout->size);
    for (uint32_t i = 0; i < layout->count; i++) {
        const struct event_field *field = &layout->fields[i];
        const davit_value *given = davit_values_find(values, field->initial.key);
        davit_value value = given ? *given : field->initial;
        if (value.kind != field->initial.kind) {
            davit_status status = value_convert(base, given, field->initial.kind, &value);
            if (status) return fail_within(base, status, "field '%s'", field->initial.key);
        }
        if (is_null_text(&value)) value.as.text = "";
        copy_small((char *)data + field->offset, &value.as, field->width);
    }
    return DAVIT_OK;
}

bool event_layout_has_null_text(const struct event_layout *layout, const void *data) {
    for (uint32_t i = 0; i < layout->count; i++) {
        davit_value value = field_value(&layout->fields[i], data);
        if (is_null_text(&value)) return true;
    }
    return false;
}
