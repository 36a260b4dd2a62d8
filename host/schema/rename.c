#include "schema/rename.h"

#include "base/names.h"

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

static void renaming_undo(struct ledger *ledger, struct entry *entry) {
    (void)ledger;
    list_remove(&((struct renaming *)entry)->with_source);
    list_remove(&((struct renaming *)entry)->with_target);
}

static const struct entry_kind renaming_kind = {
    .name = "rename", .flags = KIND_DERIVED | KIND_WEIGHTLESS, .undo = renaming_undo};

davit_status rename_index_add(struct ledger *ledger, struct rename_index *index,
                              struct scope *scope) {
    const struct contributor *contributor = scope->origin->code;
    VEC_EACH(rename, contributor->renames) {
        if (rename->from_field.key) break;
        struct link *with_source, *with_target;
        struct renaming *renaming;
        TRY(map_list_open(ledger->base, &index->by_source, rename->from.key, &with_source));
        TRY(map_list_open(ledger->base, &index->by_target, rename->to.key, &with_target));
        TRY(ENTRY_ADD(ledger, scope, &renaming_kind, &renaming));
        renaming->contributor = contributor;
        renaming->rename = rename;
        list_append(with_source, &renaming->with_source);
        list_append(with_target, &renaming->with_target);
    }
    return DAVIT_OK;
}

void rename_index_free(struct base *base, struct rename_index *index) {
    map_free_blocks(base, &index->by_source);
    map_free_blocks(base, &index->by_target);
}

davit_name name_feature(const struct base *base, davit_name qualified) {
    const char *text = name_text(base, qualified);
    return name_lookup_part(base, text, strcspn(text, ":"));
}

davit_name rename_index_next(const struct base *base, const struct rename_index *index,
                             uint32_t world_index, davit_name name) {
    const struct link *list = map_get(&index->by_source, name.key);
    const struct renaming *best = NULL;
    LIST_EACH(const struct renaming, renaming, list, with_source) {
        const struct contributor *contributor = renaming->contributor;
        if (!contributor_stays_in(contributor, world_index)) continue;
        if (contributor->name.key == name_feature(base, name).key) return renaming->rename->to;
        if (!best || name_compare(base, contributor->name, best->contributor->name) < 0)
            best = renaming;
    }
    return best ? best->rename->to : (davit_name){0};
}
