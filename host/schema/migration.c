#include "schema/migration.h"

#include "base/error.h"
#include "base/names.h"

#include <math.h>
#include <stdlib.h>

static uint64_t rename_key(const struct rename *rename) {
    return (uint64_t)rename->from_field.key << 32 | rename->from.key;
}

int rename_compare(const void *a, const void *b) {
    return (rename_key(a) > rename_key(b)) - (rename_key(a) < rename_key(b));
}

struct rename *renames_find(const struct renames *renames, davit_name from, davit_name from_field) {
    struct rename wanted = {.from = from, .from_field = from_field};
    return renames && renames->count
               ? bsearch(&wanted, renames->items, renames->count, sizeof wanted, rename_compare)
               : NULL;
}

/* A rename of a class or a type, in the registry's list for the old name. */
struct renaming {
    struct entry entry;
    struct link in_registry;
    const struct contributor *contributor;
    davit_name to;
};

static void renaming_undo(struct ledger *ledger, struct entry *entry) {
    (void)ledger;
    list_remove(&((struct renaming *)entry)->in_registry);
}

static const struct entry_kind renaming_kind = {
    .name = "rename", .flags = KIND_DERIVED | KIND_WEIGHTLESS, .undo = renaming_undo};

davit_status renames_register(struct registry *registry, struct scope *scope) {
    const struct contributor *contributor = scope->origin->code;
    VEC_EACH(rename, contributor->renames) {
        if (rename->from_field.key) break;
        struct link *list;
        struct renaming *renaming;
        TRY(map_list_open(registry->ledger->base, &registry->renamed, rename->from.key, &list));
        TRY(ENTRY_ADD(registry->ledger, scope, &renaming_kind, &renaming));
        renaming->contributor = contributor;
        renaming->to = rename->to;
        list_append(list, &renaming->in_registry);
    }
    return DAVIT_OK;
}

static bool counts(const struct contributor *contributor, uint32_t world_index) {
    return contributor->reload_phase != RELOAD_LEAVING &&
           (world_index == ANY_WORLD || contributor->is_game ||
            contributor_origin(contributor, world_index));
}

static bool owns(const struct base *base, const struct contributor *contributor,
                 davit_name qualified) {
    const char *text = name_text(base, qualified);
    return name_lookup_part(base, text, strcspn(text, ":")).key == contributor->name.key;
}

/* Zero if nobody renames it. */
static davit_name next_name(const struct registry *registry, uint32_t world_index,
                            davit_name name) {
    const struct base *base = registry->ledger->base;
    struct link *list = map_get(&registry->renamed, name.key);
    const struct renaming *best = NULL;
    if (!list) return (davit_name){0};
    LIST_EACH(const struct renaming, renaming, list, in_registry) {
        if (!counts(renaming->contributor, world_index)) continue;
        if (owns(base, renaming->contributor, name)) return renaming->to;
        if (!best || name_compare(base, renaming->contributor->name, best->contributor->name) < 0)
            best = renaming;
    }
    return best ? best->to : (davit_name){0};
}

/* The renames of several features can form a cycle. Then a name comes round again to the one that
 * was marked, and the mark moves at each power of two. */
struct definition *migrate_name(const struct registry *registry, uint32_t world_index,
                                enum symbol_kind kind, davit_name old) {
    davit_name marked = {0};
    for (uint32_t step = 1; old.key && old.key != marked.key; step++) {
        const struct symbol *symbol = registry_named(registry, kind, old);
        struct definition *found = symbol ? symbol_view(symbol, RELOAD_ARRIVING) : NULL;
        if (found && !found->internal && counts(found->contributor, world_index)) return found;
        if (!(step & (step - 1))) marked = old;
        old = next_name(registry, world_index, old);
    }
    return NULL;
}

const struct field *migrate_field(const struct type *type, davit_name old_type,
                                  davit_name old_field) {
    const struct field *field = type_field(type, old_field.key);
    if (field || !old_field.key) return field;
    const struct renames *renames = type->definition.contributor->renames;
    const struct rename *rename = renames_find(renames, type->definition.qualified, old_field);
    if (!rename) rename = renames_find(renames, old_type, old_field);
    return rename ? type_field(type, rename->to_field.key) : NULL;
}

static davit_status refuse_loss(struct base *base, davit_kind from, davit_kind to) {
    return fail(base, DAVIT_WRONG_TYPE, "this %s cannot become a %s without loss", kind_name(from),
                kind_name(to));
}

static bool is_scalar(davit_kind kind) {
    return kind == DAVIT_KIND_BOOL || (kind_of(kind)->load && !kind_is_vector(kind));
}

/* A double would round a whole number of 64 bits, so those go by their digits. */
static davit_status convert_scalar(struct base *base, const davit_value *from, davit_kind kind,
                                   davit_value *to) {
    const struct kind *given = kind_of(from->kind);
    if (!given->most || !kind_of(kind)->most) return value_convert(base, from, kind, to);
    struct printing printing = {.base = base, .kind = given, .bytes = &from->as};
    return literal_parse(base, given->print(&printing), kind, to);
}

/* Nothing is lost if the way back gives the same number. A bool stands for 0 or 1. */
static bool convert_exactly(struct base *base, davit_value from, davit_kind kind, davit_value *to) {
    davit_value back;
    if (from.kind == DAVIT_KIND_BOOL) from = davit_value_i32(NULL, *(unsigned char *)&from.as != 0);
    if (convert_scalar(base, &from, kind == DAVIT_KIND_BOOL ? DAVIT_KIND_I32 : kind, to) ||
        convert_scalar(base, to, from.kind, &back))
        return false;
    const struct kind *given = kind_of(from.kind);
    double number = given->load(&from.as, 0);
    if (given->most ? !given->equal(&from, &back)
                    : given->load(&back.as, 0) != number && !isnan(number))
        return false;
    if (kind != DAVIT_KIND_BOOL) return true;
    *to = davit_value_bool(NULL, number == 1);
    return number == 0 || number == 1;
}

/* New parts keep their defaults. Only a part that is zero can be dropped. */
static bool resize_vector(const davit_value *from, const struct kind *wanted, void *bytes) {
    const struct kind *given = kind_of(from->kind);
    for (uint32_t part = wanted->parts; part < given->parts; part++) {
        if (given->load(&from->as, part) != 0) return false;
    }
    memcpy(bytes, &from->as, given->width < wanted->width ? given->width : wanted->width);
    return true;
}

davit_status migrate_convert(struct base *base, const davit_value *old, const struct field *to,
                             void *bytes) {
    davit_value value;
    if (old->kind != to->kind && is_scalar(old->kind) && is_scalar(to->kind)) {
        if (!convert_exactly(base, *old, to->kind, &value))
            return refuse_loss(base, old->kind, to->kind);
    } else if (kind_is_vector(old->kind) && kind_is_vector(to->kind)) {
        return resize_vector(old, kind_of(to->kind), bytes)
                   ? DAVIT_OK
                   : refuse_loss(base, old->kind, to->kind);
    } else {
        TRY(value_convert(base, old, to->kind, &value));
    }
    memcpy(bytes, &value.as, to->width);
    return DAVIT_OK;
}
