/* What an earlier version's names and values mean now. Reloads and loads share it: a thing is found
 * by its name, and then by the "renames" of manifests, and its value is converted if none is lost.
 */
#ifndef DAVIT_SCHEMA_MIGRATION_H
#define DAVIT_SCHEMA_MIGRATION_H

#include "schema/type.h"

/* The class or type that a qualified name has become, or NULL. Only the features in that world
 * (which may be ANY_WORLD) count, and during a reload their arriving versions. */
struct definition *migrate_name(const struct registry *registry, uint32_t world_index,
                                enum symbol_kind kind, davit_name old);
/* The field of `type` that a field has become, or NULL. `old_type` is qualified. A field's renames
 * are those of the feature that defines `type`. Two old names can lead to one field. */
const struct field *migrate_field(const struct type *type, davit_name old_type,
                                  davit_name old_field);

/* Writes `old` over `bytes`, which are those of the field alone and hold its default. If anything
 * would be lost, or the status is DAVIT_NO_MEMORY, they are untouched. A list converts item by
 * item, and whole or not at all; the members of its records are matched by name. */
davit_status migrate_convert(struct base *base, const davit_value *old, const struct field *to,
                             void *bytes);

#endif
