#include "schema/layout.h"

#include "base/names.h"
#include "schema/migration.h"

#include <string.h>

static bool is_same(const struct base *base, const struct layout *layout, size_t size,
                    const davit_field_desc *list) {
    uint32_t count = 0;
    FIELD_DESCS_EACH(desc, list) {
        if (count == layout->count) return false;
        const struct field *field = &layout->fields[count++];
        if (desc->kind != field->kind || desc->offset != field->offset ||
            (desc->width && desc->width != field->width) || !desc->name ||
            !davit_text_equal(desc->name, name_text(base, field->name)))
            return false;
    }
    return size == layout->size && count == layout->count;
}

static davit_status add_fields(struct base *base, struct layout *layout,
                               const davit_field_desc *list) {
    FIELD_DESCS_EACH(desc, list) {
        davit_status status =
            field_place(base, desc, layout->size, &layout->fields[layout->count++]);
        if (status) return fail_within(base, status, "field '%s'", desc->name ? desc->name : "");
    }
    return DAVIT_OK;
}

davit_status layout_open(struct base *base, struct contributor *code, const struct type *type,
                         size_t size, const davit_field_desc *fields, struct layout **layout) {
    struct symbol *symbol = type->definition.symbol;
    struct link *stated;
    TRY(map_list_open(base, &code->layouts, symbol->id, &stated));
    LIST_EACH(struct layout, known, stated, in_code) {
        *layout = known;
        if (is_same(base, known, size, fields)) return DAVIT_OK;
    }
    if (size > STRUCT_LIMIT)
        return fail(base, DAVIT_LIMIT, "a struct of %zu bytes is over the limit of %d", size,
                    STRUCT_LIMIT);
    size_t count = field_descs_count(fields);
    struct layout *made = mem_alloc(base, sizeof *made + count * sizeof *made->fields);
    if (!made) return DAVIT_NO_MEMORY;
    made->code = code;
    made->symbol = symbol;
    made->type_name = type->definition.qualified;
    made->size = (uint32_t)size;
    davit_status status = add_fields(base, made, fields);
    if (status) {
        mem_free(base, made);
        return fail_within(base, status, "the layout given for %s",
                           name_text(base, type->definition.qualified));
    }
    list_append(&symbol->layouts, &made->in_symbol);
    list_append(stated, &made->in_code);
    *layout = made;
    return DAVIT_OK;
}

void layout_tidy(struct base *base, struct layout *layout) {
    if (!list_is_empty(&layout->holds)) return;
    list_remove(&layout->in_symbol);
    list_remove(&layout->in_code);
    mem_free(base, layout);
}

struct layout_entry {
    struct entry entry;
    struct layout *layout;
};

static void release_hold(struct ledger *ledger, struct entry *entry) {
    layout_tidy(ledger->base, ((struct layout_entry *)entry)->layout);
}

static davit_name hold_label(const struct entry *entry) {
    return ((const struct layout_entry *)entry)->layout->symbol->name;
}

/* It has no weight, since a getter may come to state it at any time. */
static const struct entry_kind layout_kind = {.name = "layout",
                                              .flags = KIND_WEIGHTLESS | KIND_PORTABLE,
                                              .undo = release_hold,
                                              .label = hold_label};

davit_status layout_hold(struct ledger *ledger, struct scope *scope, struct layout *layout) {
    if (scope->entry.flags & (ENTRY_CLOSING | ENTRY_EMPTYING)) return DAVIT_OK;
    struct entry *held = entry_of_scope(ledger, &layout->holds, scope);
    if (held) {
        entry_keep(ledger, held, NULL);
        return DAVIT_OK;
    }
    struct layout_entry *hold;
    TRY(ENTRY_ADD(ledger, scope, &layout_kind, &hold));
    hold->layout = layout;
    list_append(&layout->holds, &hold->entry.in_subject);
    return entry_index(ledger, &layout->holds, entry_scope_key);
}

bool layout_may_meet(const struct layout *layout, const struct type *type) {
    LIST_EACH(const struct entry, hold, &layout->holds, in_subject) {
        if (origin_may_meet(hold->scope->origin, type)) return true;
    }
    return false;
}

enum { LISTING_SIZE = MESSAGE_SIZE / 4 };

/* "{f32 x at 0, f32 y at 4} in 8 bytes", with as many fields as there is room for. */
static const char *list_fields(const struct base *base, const struct field *fields, uint32_t count,
                               uint32_t size, char listing[LISTING_SIZE]) {
    const size_t room = LISTING_SIZE - sizeof ", ...} in 4294967295 bytes";
    size_t used = 1;
    uint32_t listed = 0;
    listing[0] = '{';
    for (; listed < count; listed++) {
        const struct field *field = &fields[listed];
        size_t length =
            (size_t)snprintf(listing + used, room - used, "%s%s %s at %u", listed ? ", " : "",
                             kind_name(field->kind), name_text(base, field->name), field->offset);
        if (length >= room - used) break;
        used += length;
    }
    const char *rest = listed ? ", ..." : "...";
    (void)snprintf(listing + used, LISTING_SIZE - used, "%s} in %u bytes",
                   listed < count ? rest : "", size);
    return listing;
}

/* The latest error says what differs. */
static davit_status refuse(struct base *base, const struct layout *layout,
                           const struct type *type) {
    const struct contributor *owner = type->definition.contributor;
    const char *quote = layout->code->is_game ? "" : "'";
    const char *user = layout->code->is_game ? "the game" : name_text(base, layout->code->name);
    char stated[LISTING_SIZE], actual[LISTING_SIZE];
    return fail(base, DAVIT_SIZE_MISMATCH,
                "%s%s%s was built with another layout of %s: %s. Rebuild %s%s%s with the present "
                "header of '%s'. It has %s; the type has %s",
                quote, user, quote, name_text(base, type->definition.qualified), base->error, quote,
                user, quote, name_text(base, owner->name),
                list_fields(base, layout->fields, layout->count, layout->size, stated),
                list_fields(base, type->fields.items, type->fields.count, type->size, actual));
}

static davit_status check_field(struct base *base, const struct layout *layout,
                                const struct field *stated, const struct type *type) {
    const struct field *field = migrate_field(type, layout->type_name, stated->name);
    const char *name = name_text(base, stated->name);
    if (!field) return fail(base, DAVIT_SIZE_MISMATCH, "there is no field '%s'", name);
    if (field->kind != stated->kind)
        return fail(base, DAVIT_SIZE_MISMATCH, "the field '%s' is %s, not %s", name,
                    kind_name(field->kind), kind_name(stated->kind));
    if (field->offset != stated->offset)
        return fail(base, DAVIT_SIZE_MISMATCH, "the field '%s' is at byte %u, not %u", name,
                    field->offset, stated->offset);
    return DAVIT_OK;
}

davit_status layout_check(struct base *base, const struct layout *layout, const struct type *type) {
    for (uint32_t i = 0; i < layout->count; i++) {
        if (check_field(base, layout, &layout->fields[i], type)) return refuse(base, layout, type);
    }
    /* Only fields can show that a shorter struct is the start of this one. */
    if (layout_has_stride(layout, type) || (layout->count && layout->size < type->size))
        return DAVIT_OK;
    error_set(base, "the struct has %u bytes, not %u", type->size, layout->size);
    return refuse(base, layout, type);
}

davit_status layout_refuse_stride(struct base *base, const struct layout *layout,
                                  const struct type *type, davit_name tick) {
    const struct field *added = NULL;
    VEC_EACH(field, &type->fields) {
        if (!added && field->offset + field->width > layout->size) added = field;
    }
    error_set(base, "%s%s%sthe tick '%s' would step by %u bytes, not %u",
              added ? "the field '" : "", added ? name_text(base, added->name) : "",
              added ? "' is new, so " : "", name_text(base, tick), layout->size, type->size);
    return refuse(base, layout, type);
}
