/* Saving a world, and loading it again: in another process, and with other features.
 * docs/saves.md says what a save holds. A plugin asks with the calls of davit/world.h.
 *
 * Both calls are refused from inside a callback or a frame, while a world is locked, and in a
 * client's world. */
#ifndef DAVIT_SAVE_H
#define DAVIT_SAVE_H

#include <davit/host.h>

/* Give either `path` or `write`. */
typedef struct davit_save_desc {
    uint32_t size;
    uint32_t reserved;
    /* Replaced in one step: after a kill or a full disk, the file that was there is whole. */
    const char *path;
    /* Gets the save in pieces, in order, and must leave the world alone. If it answers false,
     * saving fails with DAVIT_IO. */
    bool (*write)(void *user, const void *bytes, size_t size);
    void *user;
    /* Keyed values of the game's own, which a load gives back. Their actors stay the same actors.
     */
    const davit_value *notes;
} davit_save_desc;

/* Saves the world, and does not change it. DAVIT_BUSY while a change is part done. */
DAVIT_EXPORT davit_status davit_world_save(davit_scope world, const davit_save_desc *desc);

typedef enum davit_load_outcome {
    DAVIT_LOAD_KEPT,     /* as it was saved */
    DAVIT_LOAD_ADDED,    /* not in the save, so it starts from its defaults */
    DAVIT_LOAD_MIGRATED, /* its version or its fields have changed */
    DAVIT_LOAD_PARKED,   /* not active now; its data goes into each save until it returns */
    DAVIT_LOAD_PURGED    /* not active now, and its data has been dropped */
} davit_load_outcome;

/* What became of one feature. The game's own types are those of the feature "host". */
typedef struct davit_loaded_feature {
    uint32_t size;
    davit_load_outcome outcome;
    const char *name;
    const char *saved_version, *version; /* NULL if it was, or is, not active */
    const char *const *details;          /* lines for a person, ending with NULL */
} davit_loaded_feature;

enum { DAVIT_LOAD_PURGE = 1 /* drops what would be parked */ };

/* Give either `path` or `bytes`. The callbacks are optional, and run once the load has succeeded.
 */
typedef struct davit_load_desc {
    uint32_t size;
    uint32_t flags;
    const char *path;
    const void *bytes;
    size_t byte_count;
    /* For each feature that was saved or is active, by name. */
    void (*report)(void *user, const davit_loaded_feature *feature);
    /* For each of the save's notes. One that is a parked actor stays parked with it. */
    void (*note)(void *user, const davit_value *note);
    void *user;
} davit_load_desc;

/* Replaces the world's state, its experience and the features that it holds with those of a save.
 * It first settles the changes that were asked for, and returns when all is done, however long
 * features pause. On failure the world is untouched.
 *
 * The old actors end, and all features start afresh. The game keeps its scopes, and all that they
 * hold that is not about an actor or a level, with the same handles. */
DAVIT_EXPORT davit_status davit_world_load(davit_scope world, const davit_load_desc *desc);

#endif
