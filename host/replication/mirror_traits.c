/* The fields, facts and tags of one mirrored actor. A field's trait is flagged from when it is
 * written until its type has been told. */
#include "replication/mirror.h"
#include "world/mark.h"
#include "world/override.h"

#include <string.h>

struct target {
    struct component component;
    const struct field *field; /* NULL if the value has to wait */
};

static bool is_of(const struct trait *trait, const struct type *type) {
    const struct symbol *symbol = type->definition.symbol;
    return symbol->name.key == trait->type.key && symbol->feature.key == trait->feature.key;
}

static const struct type *type_for(struct row row, const struct trait *trait) {
    VEC_EACH(column, &row.page->table->columns) {
        const struct type *type = (*column)->type;
        if (is_of(trait, type) && definition_is_current(&type->definition)) return type;
    }
    return NULL;
}

static struct target target_for(struct row row, const struct trait *trait,
                                const struct type *only) {
    if (!row.page || trait->sort != TRAIT_FIELD) return (struct target){0};
    const struct type *type = only ? only : type_for(row, trait);
    const struct field *field =
        type && is_of(trait, type) ? type_field(type, trait->name.key) : NULL;
    if (!field || !field->replicated || field->kind != trait->kind) return (struct target){0};
    struct component component = component_find(row, type);
    return (struct target){component, component.bytes ? field : NULL};
}

void values_write(const struct mirror *mirror, struct portrait *portrait, const struct type *only) {
    struct row row = portrait_row(mirror, portrait);
    VEC_EACH(trait, &portrait->traits) {
        struct target target = target_for(row, trait, only);
        if (!target.field) continue;
        uint64_t value[] = {trait->value.raw[0], trait->value.raw[1]};
        if (trait->kind == DAVIT_KIND_ACTOR)
            value[0] = row_actor(mirror_row(mirror, trait->value.id)).id;
        void *base = override_base(target.component, target.field);
        if (base) memcpy(base, value, target.field->width);
        void *bytes = (char *)target.component.bytes + target.field->offset;
        if (memcmp(bytes, value, target.field->width) == 0) continue;
        memcpy(bytes, value, target.field->width);
        trait->flagged = true;
    }
}

void values_notify(const struct mirror *mirror, struct portrait *portrait,
                   const struct type *only) {
    VEC_EACH(trait, &portrait->traits) {
        if (!trait->flagged || (only && !is_of(trait, only))) continue;
        trait->flagged = false;
        struct target target = target_for(portrait_row(mirror, portrait), trait, only);
        if (target.field) component_notify(target.component, target.field);
    }
}

davit_status marks_match(const struct mirror *mirror, struct portrait *portrait) {
    struct scope *scope = mirror->replicator.scope;
    const struct realm *realm = mirror->replicator.world->realm;
    struct ledger *ledger = mirror->replicator.world->ledger;
    struct row row = portrait_row(mirror, portrait);
    if (!row.page) return DAVIT_OK;
    WALK_EACH(ledger, struct mark, mark, row_ties(row, TIE_MARKS)) {
        struct trait stated = {.sort = mark->entry.kind == &fact_kind ? TRAIT_FACT : TRAIT_TAG,
                               .name = mark->name};
        if (mark->entry.scope == scope && !portrait_find(portrait, &stated))
            entry_release(ledger, &mark->entry);
    }
    VEC_EACH(trait, &portrait->traits) {
        if (row_has(row, ROW_DEAD)) break;
        if (trait->sort == TRAIT_TAG) TRY(mark_add(scope, &tag_kind, row, trait->name, NULL));
        if (trait->sort == TRAIT_FACT && trait->name.key != realm->actor_ready.key)
            TRY(mark_add(scope, &fact_kind, row, trait->name, NULL));
    }
    return DAVIT_OK;
}
