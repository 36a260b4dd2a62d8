/* Lists of davit_value: deep copies, hashes, and the way into and out of the store. */
#ifndef DAVIT_BASE_VALUES_H
#define DAVIT_BASE_VALUES_H

#include "base/kind.h"
#include "base/memory.h"

uint32_t values_count(const davit_value *list);
/* The bytes of a deep copy; 0 if the list nests more than 64 deep. Any thread. */
size_t values_measure(const davit_value *list);
/* Writes a deep copy into values_measure() bytes. Any thread. */
davit_value *values_pack(const davit_value *list, void *memory);
/* A deep copy in one allocation, for mem_free(). */
davit_status values_copy(struct base *base, const davit_value *list, davit_value **copy);
/* Points one value at a deep copy, in the arena, of its key and its content. */
davit_status value_keep(struct base *base, struct arena *arena, davit_value *value);

/* Told of each actor in a list, with a number for its place there, and gives a hash for it. */
struct actor_hasher {
    uint64_t (*hash)(void *user, uint64_t place, davit_actor actor);
    void *user;
};
/* The same for lists that values_equal() finds equal, and for keyed values in any order. Without
 * `actors`, it hashes their handles. */
uint64_t values_hash(const struct base *base, const davit_value *list,
                     const struct actor_hasher *actors);
/* Replaces each actor, at any depth, in a list that the caller owns. */
void values_map_actors(davit_value *list, davit_actor (*map)(void *user, davit_actor actor),
                       void *user);

/* Stricter than values_equal(): the same to the bit, spellings too. `kept` has no NULL for a list,
 * as a deep copy has none. */
bool values_identical(const davit_value *kept, const davit_value *list);

/* Of one stored value: its bytes of text, and its items and members, at all depths together. */
enum { TEXT_LIMIT = 16 << 20, ITEMS_LIMIT = 4000000, LIST_DEPTH_LIMIT = 16 };

/* Gives the id of a TEXT or a LIST: that of the stored value that is the same to the bit, or of a
 * new copy; 0 if it is empty. It has to be within the limits, with zeroes in its unused bytes. */
davit_status value_store(struct base *base, const davit_value *value, uint64_t *id);
/* The same, with its actors replaced. */
davit_status value_store_mapped(struct base *base, const davit_value *list,
                                davit_actor (*map)(void *user, davit_actor actor), void *user,
                                uint64_t *id);
/* The value in the bytes of a field of this kind. */
davit_value value_load(const struct base *base, davit_kind kind, const void *bytes);

#endif
