#include "schema/migration.h"

/* The renames of several features can form a cycle. Then a name comes round again to the one that
 * was marked, and the mark moves at each power of two. */
struct definition *migrate_name(const struct registry *registry, uint32_t world_index,
                                enum symbol_kind kind, davit_name old) {
    davit_name marked = {0};
    for (uint32_t step = 1; old.key && old.key != marked.key; step++) {
        struct definition *found = registry_lookup(registry, kind, old, RELOAD_ARRIVING);
        if (found && contributor_stays_in(found->contributor, world_index)) return found;
        if (!(step & (step - 1))) marked = old;
        old = rename_index_next(registry->ledger->base, &registry->renames, world_index, old);
    }
    return NULL;
}

const struct field *migrate_field(const struct type *type, davit_name old_type,
                                  davit_name old_field) {
    const struct field *field = type_field(type, old_field.key);
    return field ? field : type_renamed_field(type, old_type, old_field);
}

davit_status migrate_convert(struct base *base, const davit_value *old, const struct field *to,
                             void *bytes) {
    uint64_t converted[2] = {0, 0};
    memcpy(converted, bytes, to->width);
    TRY(field_store(base, to, old, CONVERT_EXACT, converted));
    memcpy(bytes, converted, to->width);
    return DAVIT_OK;
}
