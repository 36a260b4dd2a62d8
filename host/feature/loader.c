#include "feature/loader.h"

#include "base/list.h"
#include "base/memory.h"
#include "os/library.h"

#define ENTRY_SYMBOL "davit_plugin_entry"

struct loader {
    struct base *base;
    struct copies copies;
    struct link images;
};

struct image {
    struct link link;
    struct loader *loader;
    uint32_t references;
    bool keep_mapped;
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
    mem_free(base, image->library.copy.path);
    mem_free(base, image->original);
    mem_free(base, image->feature);
    mem_free(base, image);
}

void loader_destroy(struct loader *loader) {
    if (!loader) return;
    for (struct image *image; (image = LIST_FIRST(struct image, &loader->images, link)) != NULL;)
        image_free(image);
    copies_free(&loader->copies);
    mem_free(loader->base, loader);
}

static davit_status image_load(struct image *image, const struct image_desc *desc) {
    struct base *base = image->loader->base;
    image->original = mem_copy_text(base, desc->path);
    image->feature = mem_copy_text(base, desc->feature ? desc->feature : "");
    if (!image->original || !image->feature) return DAVIT_NO_MEMORY;
    TRY(library_copy(&image->library, &image->loader->copies, desc->path));
    const char *unfit =
        desc->try_library ? desc->try_library(base->user, image->library.copy.path) : NULL;
    if (unfit) return fail(base, DAVIT_BAD_LIBRARY, "%s", unfit);
    TRY(library_map(&image->library, base));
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

davit_status image_open(struct loader *loader, const struct image_desc *desc,
                        struct image **result) {
    *result = NULL;
    struct image *image = mem_alloc(loader->base, sizeof *image);
    if (!image) return DAVIT_NO_MEMORY;
    image->loader = loader;
    image->references = 1;
    list_append(&loader->images, &image->link);
    davit_status status = image_load(image, desc);
    if (status) {
        image_release(image);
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
    if (library_close(&image->library, &image->loader->copies, image->keep_mapped))
        base_log(
            image->loader->base, DAVIT_LOG_WARNING, DAVIT_RESIDENT, image->feature,
            "%s stays resident after it was closed. The usual causes are unique symbols of C++ "
            "(link with a version script, or compile with -fno-gnu-unique), thread-local objects "
            "with destructors, and -z nodelete. If it is meant, set \"keep_mapped\" in the "
            "manifest",
            image->original);
    image_free(image);
}

const davit_plugin *image_plugin(const struct image *image) {
    return &image->plugin;
}

bool image_contains(const struct image *image, uintptr_t address) {
    return extent_has(image->library.facts.mapped, address - image->library.address);
}

const char *image_file(const struct image *image, uint32_t index) {
    return index ? NULL : image->original;
}

bool image_is_outdated(const struct image *image) {
    return library_is_outdated(&image->library, image->original);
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
