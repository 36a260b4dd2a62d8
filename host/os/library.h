/* A plugin and its bundled libraries, run from checked, private copies. Errors give only the cause.
 *
 * The system's loader gives a loaded library to whoever asks for its name, wherever they would have
 * found their own. So the copies are edited to link each other by their paths, and lose the names.
 */
#ifndef DAVIT_OS_LIBRARY_H
#define DAVIT_OS_LIBRARY_H

#include "os/bundle.h"
#include "os/copies.h"

/* Zeroed at first. */
struct library {
    struct bundle bundle;
    struct site site;
    void *handle;
};

static inline const struct member *library_plugin(const struct library *library) {
    return library->bundle.members.items[0];
}

davit_status library_copy(struct library *library, struct copies *copies,
                          const struct bundle_desc *desc);
/* What it links from outside the folder stays mapped for good, since that may have threads. */
davit_status library_map(struct library *library, struct base *base);
/* Undoes both but for freeing the bundle. Gives a member that stays mapped though it was not asked
 * to, or NULL. */
const struct member *library_close(struct library *library, bool keep_mapped);

/* A function that the plugin exports itself, or NULL. */
void *library_function(const struct library *library, const char *name);
/* Whether the plugin, or a bundled library, exports a symbol. */
bool library_defines(const struct library *library, const char *name);
bool library_contains(const struct library *library, uintptr_t address);
/* Whether the name of a loose library gives some other file, such as an older one, that is not the
 * game's. */
bool library_loose_is_taken(const struct library *library, const char *path);
bool library_is_outdated(const struct library *library);
bool library_has_initialiser(const struct library *library);

#endif
