#include "feature/loader.h"

#include "base/list.h"
#include "base/memory.h"
#include "feature/library_warnings.h"
#include "os/library.h"

struct loader {
    struct base *base;
    struct copies copies;
    struct link images;
    struct link refused; /* closed: the latest image of each feature, if it could not be opened */
};

struct image {
    struct link link;
    struct loader *loader;
    uint32_t references;
    bool keep_mapped;
    bool is_lent_for_good; /* to an image that is kept mapped */
    char *original, *feature;
    struct library library;
    davit_plugin plugin;
};

davit_status loader_create(struct base *base, const char *temp_path, struct loader **result) {
    struct loader loader = {.base = base};
    *result = NULL;
    TRY(copies_init(&loader.copies, base, temp_path));
    *result = mem_copy(base, &loader, sizeof loader);
    if (!*result) copies_free(&loader.copies);
    return *result ? DAVIT_OK : DAVIT_NO_MEMORY;
}

static void image_free(struct image *image) {
    struct base *base = image->loader->base;
    list_remove(&image->link);
    bundle_free(&image->library.bundle, base);
    mem_free(base, image->original);
    mem_free(base, image->feature);
    mem_free(base, image);
}

void loader_destroy(struct loader *loader) {
    if (!loader) return;
    for (struct image *image; (image = LIST_FIRST(struct image, &loader->images, link)) != NULL;)
        image_free(image);
    for (struct image *image; (image = LIST_FIRST(struct image, &loader->refused, link)) != NULL;)
        image_free(image);
    copies_free(&loader->copies);
    mem_free(loader->base, loader);
}

/* An image while it is being opened. */
struct opening {
    struct image *image;
    const struct image_desc *desc;
};

static bool is_required(const struct opening *opening, const struct image *other) {
    const struct image_desc *desc = opening->desc;
    return other != opening->image && desc->is_required && desc->is_required(desc->user, other);
}

static const char *borrow(void *user, const char *name, const char *path) {
    const struct opening *opening = user;
    LIST_EACH(struct image, other, &opening->image->loader->images, link) {
        /* Of the two questions, the one that needs no system call is asked first. */
        if (path && !is_required(opening, other)) continue;
        const struct member *member = bundle_lend(&other->library.bundle, name, path);
        if (!member || !is_required(opening, other)) continue;
        if (opening->desc->keep_mapped) other->is_lent_for_good = true;
        return member->copy;
    }
    return NULL;
}

static const char *required_definer(void *user, const char *symbol) {
    const struct opening *opening = user;
    LIST_EACH(const struct image, other, &opening->image->loader->images, link) {
        if (other->library.handle && library_defines(&other->library, symbol) &&
            is_required(opening, other))
            return other->original;
    }
    return NULL;
}

static const char *name_rival(void *user, const char *name, const char *path) {
    const struct image *image = ((const struct opening *)user)->image;
    LIST_EACH(const struct image, other, &image->loader->images, link) {
        const struct bundle *bundle = &other->library.bundle;
        if (!bundle->opens_late || strcmp(other->feature, image->feature) == 0) continue;
        const char *theirs = bundle_file_named(bundle, name);
        if (theirs && strcmp(theirs, path) != 0) return other->feature;
    }
    return NULL;
}

static davit_status image_map(struct image *image, bool stays) {
    struct base *base = image->loader->base;
    VEC_EACH(member, &image->library.bundle.members) {
        if ((*member)->copy)
            WITNESS(base, opening, image->feature, (*member)->path, (*member)->copy, stays);
    }
    TRY(library_map(&image->library, base));
    VEC_EACH(member, &image->library.bundle.members) {
        if ((*member)->copy) WITNESS(base, opened, (*member)->copy);
    }
    return DAVIT_OK;
}

static davit_status image_load(struct image *image, const struct image_desc *desc) {
    struct base *base = image->loader->base;
    image->original = mem_copy_text(base, desc->path);
    image->feature = mem_copy_text(base, desc->feature ? desc->feature : "");
    if (!image->original || !image->feature) return DAVIT_NO_MEMORY;
    struct opening opening = {image, desc};
    TRY(library_copy(&image->library, &image->loader->copies,
                     &(struct bundle_desc){desc->path, desc->folder, borrow, &opening}));
    library_warn(&(struct warning_desc){base, image->feature, &image->library, required_definer,
                                        name_rival, &opening});
    const char *copy = library_plugin(&image->library)->copy;
    const char *unfit = desc->try_library ? desc->try_library(base->user, copy) : NULL;
    if (unfit) return fail(base, DAVIT_BAD_LIBRARY, "%s", unfit);
    TRY(image_map(image, desc->keep_mapped));
    bundle_trim(&image->library.bundle, base);
    void *symbol = library_function(&image->library, ENTRY_SYMBOL);
    if (!symbol)
        return fail(base, DAVIT_BAD_LIBRARY,
                    "it has no entry point: it does not export a function " ENTRY_SYMBOL
                    " of its own, which DAVIT_PLUGIN() defines");
    const davit_plugin *(*entry)(void) = NULL;
    memcpy(&entry, &symbol, sizeof entry);
    TRY(plugin_check(base, entry(), &image->plugin));
    image->keep_mapped = desc->keep_mapped;
    return DAVIT_OK;
}

static struct image *refused_find(const struct loader *loader, const char *feature) {
    LIST_EACH(struct image, image, &loader->refused, link) {
        if (strcmp(image->feature, feature) == 0) return image;
    }
    return NULL;
}

const char *loader_sought(const struct loader *loader, const char *feature, uint32_t index) {
    const struct image *image = refused_find(loader, feature);
    const struct bundle *bundle = image ? &image->library.bundle : NULL;
    return bundle && index < bundle->sought.count ? bundle->sought.items[index] : NULL;
}

static void image_close(struct image *image) {
    const struct member *resident = library_close(&image->library, image->keep_mapped);
    VEC_EACH(member, &image->library.bundle.members) {
        if ((*member)->copy && !image->keep_mapped && !resident)
            WITNESS(image->loader->base, closed, (*member)->copy);
    }
    if (resident && !image->is_lent_for_good)
        base_log(image->loader->base, DAVIT_LOG_WARNING, DAVIT_RESIDENT, image->feature,
                 "%s stays resident after it was closed. The usual causes are thread-local objects "
                 "with destructors, a dlopen() with no dlclose(), and -z nodelete. If it is meant, "
                 "set \"keep_mapped\" in the manifest",
                 resident->path);
}

static void image_refuse(struct image *image, davit_status status) {
    image_close(image);
    if (status == DAVIT_NO_MEMORY || !image->library.bundle.sought.count) {
        image_free(image);
        return;
    }
    bundle_trim(&image->library.bundle, image->loader->base);
    list_remove(&image->link);
    list_append(&image->loader->refused, &image->link);
}

davit_status image_open(struct loader *loader, const struct image_desc *desc,
                        struct image **result) {
    *result = NULL;
    struct image *earlier = refused_find(loader, desc->feature ? desc->feature : "");
    if (earlier) image_free(earlier);
    struct image *image = mem_alloc(loader->base, sizeof *image);
    if (!image) return DAVIT_NO_MEMORY;
    image->loader = loader;
    image->references = 1;
    list_append(&loader->images, &image->link);
    davit_status status = image_load(image, desc);
    if (status) {
        image_refuse(image, status);
        return fail_within(loader->base, status, "%s", desc->path);
    }
    *result = image;
    return DAVIT_OK;
}

void image_retain(struct image *image) {
    image->references++;
}

void image_release(struct image *image) {
    if (!image || --image->references) return;
    image_close(image);
    image_free(image);
}

const davit_plugin *image_plugin(const struct image *image) {
    return &image->plugin;
}

bool image_contains(const struct image *image, uintptr_t address) {
    return library_contains(&image->library, address);
}

const char *image_file(const struct image *image, uint32_t index) {
    const struct bundle *bundle = &image->library.bundle;
    return index < bundle->members.count ? bundle->members.items[index]->path : NULL;
}

bool image_is_outdated(const struct image *image) {
    return library_is_outdated(&image->library);
}

bool image_is_proven(const struct image *image) {
    return !library_has_initialiser(&image->library) && !image_is_outdated(image);
}

davit_status plugin_check(struct base *base, const davit_plugin *given, davit_plugin *plugin) {
    *plugin = (davit_plugin){0};
    if (!given) return fail(base, DAVIT_BAD_LIBRARY, "its entry point gave no descriptor");
    if (given->size < offsetof(davit_plugin, host_state) || !given->abi)
        return fail(base, DAVIT_BAD_LIBRARY,
                    "its descriptor has no size or no ABI; start it with DAVIT_PLUGIN_HEADER");
    if (given->abi > DAVIT_ABI)
        return fail(
            base, DAVIT_WRONG_VERSION,
            "it was built for ABI %u, which is newer than this host's ABI %d; update davit, "
            "or build it with this host's SDK",
            given->abi, DAVIT_ABI);
    desc_copy(plugin, sizeof *plugin, given);
    return DAVIT_OK;
}
