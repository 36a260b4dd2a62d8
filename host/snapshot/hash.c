/* The state hash. Sums make it independent of order, and names of handles and addresses. */
#include "base/hash.h"
#include "base/names.h"
#include "world/actor/hierarchy.h"
#include "world/actor/label.h"
#include "world/setting.h"

static uint64_t class_hash(struct row row) {
    if (!row.page || row_has(row, ROW_DEAD)) return 0;
    return name_hash(row_world(row)->base, row.page->table->class->definition.qualified);
}

static uint64_t component_hash(const struct world *world, const struct type *type,
                               const void *bytes) {
    uint64_t hash = name_hash(world->base, type->definition.qualified);
    VEC_EACH(field, &type->fields) {
        if (field->transient) continue;
        davit_value value = field_read(field, bytes);
        if (field->kind == DAVIT_KIND_NAME) value.as.u64 = name_hash(world->base, value.as.name);
        if (field->kind == DAVIT_KIND_ACTOR)
            value.as.u64 = class_hash(directory_find(&world->runtime->directory, value.as.actor));
        hash += hash_pair(hash_pair(name_hash(world->base, field->name), value.as.raw[0]),
                          value.as.raw[1]);
    }
    return hash_mix(hash);
}

static uint64_t actor_hash(struct row row) {
    const struct world *world = row_world(row);
    uint64_t hash = hash_pair(class_hash(row), class_hash(actor_owner(row)));
    if (!row_equal(actor_root(row), row)) hash = hash_pair(hash, class_hash(actor_root(row)));
    VEC_EACH(column, &row.page->table->columns) {
        const struct type *type = (*column)->type;
        const void *bytes =
            definition_is_current(&type->definition) ? component_find(row, type).bytes : NULL;
        if (bytes) hash += component_hash(world, type, bytes);
    }
    LIST_EACH(const struct label, label, row_entries(row, ON_ACTOR_LABELS), entry.in_subject) {
        if (label_find(NULL, label->entry.kind, row, label->name) == label)
            hash += hash_pair(label->entry.kind == &fact_kind, name_hash(world->base, label->name));
    }
    return hash_mix(hash);
}

uint64_t world_hash(const struct world *world) {
    uint64_t hash = settings_hash(world);
    VEC_EACH(table, &world->tables) {
        VEC_EACH(page, &(*table)->pages) {
            if (!*page || !(*table)->class->receiver) continue;
            ROWS_EACH(index, &(*page)->live) hash += actor_hash((struct row){*page, index});
        }
    }
    return hash_mix(hash + 1);
}
