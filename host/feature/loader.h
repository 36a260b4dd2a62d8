/* Opening plugins: each from a checked, private copy under a name that was never used before. An
 * image is a plugin with the libraries that it links from its feature's folder. */
#ifndef DAVIT_FEATURE_LOADER_H
#define DAVIT_FEATURE_LOADER_H

#include "base/error.h"

struct loader;
struct image;

/* `temp_path` may be NULL, and is copied. Nothing is made on disk until the first image. */
davit_status loader_create(struct base *base, const char *temp_path, struct loader **result);
/* Removes its files. Images that are still open stay mapped, and may no longer be used. NULL is
 * fine. */
void loader_destroy(struct loader *loader);

struct image_desc {
    const char *path;
    const char *feature;
    const char *folder; /* the feature's; by default, that of `path` */
    bool keep_mapped;
    /* Optional; as davit_host_desc.try_library. */
    const char *(*try_library)(void *user, const char *path);
    /* Optional: whether an image is of a feature that this one requires, and so outlasts it. The
     * plugin shares the libraries of such an image that it links. */
    bool (*is_required)(void *user, const struct image *other);
    void *user;
};

/* A new image has one reference. The error gives the path and the cause; the caller adds the
 * feature. */
davit_status image_open(struct loader *loader, const struct image_desc *desc,
                        struct image **result);
/* If a feature's latest image could not be opened, the paths at which its libraries were looked
 * for; NULL past the last. */
const char *loader_sought(const struct loader *loader, const char *feature, uint32_t index);
void image_retain(struct image *image);
/* The last release closes it, and logs a DAVIT_RESIDENT warning if the system keeps it mapped. */
void image_release(struct image *image);

/* Its descriptor, copied to today's size. */
const davit_plugin *image_plugin(const struct image *image);
/* Whether an address is in its mapping. */
bool image_contains(const struct image *image, uintptr_t address);
/* The files that it was copied from, the plugin first; NULL past the last. */
const char *image_file(const struct image *image, uint32_t index);
/* Whether any of those has changed since. */
bool image_is_outdated(const struct image *image);
/* Whether opening it again is sure to go as it did. An initialiser may read anything. */
bool image_is_proven(const struct image *image);

/* Checks a descriptor's size and ABI, and copies it to today's size. */
davit_status plugin_check(struct base *base, const davit_plugin *given, davit_plugin *plugin);

#endif
