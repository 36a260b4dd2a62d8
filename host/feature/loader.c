#include "feature/loader.h"

#include "base/list.h"
#include "os/copies.h"
#include "os/path.h"

#include <dlfcn.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define ENTRY_SYMBOL "davit_plugin_entry"

struct loader {
    struct base *base;
    char *temp_path;
    struct copies copies;
    struct link images;
};

struct image {
    struct link link;
    struct loader *loader;
    uint32_t references;
    bool keep_mapped;
    char *original, *feature;
    struct stat source; /* of the original, when it was copied */
    struct copy copy;
    struct elf_facts facts;
    void *handle;
    uintptr_t address; /* where it is loaded */
    davit_plugin plugin;
};

davit_status loader_create(struct base *base, const char *temp_path, struct loader **result) {
    if (!temp_path || !*temp_path) temp_path = secure_getenv("TMPDIR");
    if (!temp_path || !*temp_path) temp_path = "/tmp";
    *result = NULL;
    char *absolute = path_real(base, temp_path);
    struct loader *loader = absolute ? mem_alloc(base, sizeof *loader) : NULL;
    if (!loader) {
        mem_free(base, absolute);
        return DAVIT_NO_MEMORY;
    }
    *loader = (struct loader){base, absolute, {.base = base, .temp_path = absolute}, {0}};
    *result = loader;
    return DAVIT_OK;
}

static void image_free(struct image *image) {
    struct base *base = image->loader->base;
    list_remove(&image->link);
    mem_free(base, image->copy.path);
    mem_free(base, image->original);
    mem_free(base, image->feature);
    mem_free(base, image);
}

void loader_destroy(struct loader *loader) {
    if (!loader) return;
    for (struct image *image; (image = LIST_FIRST(struct image, &loader->images, link)) != NULL;)
        image_free(image);
    copies_free(&loader->copies);
    mem_free(loader->base, loader->temp_path);
    mem_free(loader->base, loader);
}

/* What is checked is what is copied, whatever happens to the original meanwhile. */
static davit_status image_copy(struct image *image) {
    struct base *base = image->loader->base;
    int descriptor = -1;
    if (file_open(base, image->original, &descriptor, &image->source)) return DAVIT_BAD_LIBRARY;
    char *bytes = NULL;
    size_t size = (size_t)image->source.st_size;
    davit_status status = descriptor_read(base, descriptor, &bytes, &size);
    (void)close(descriptor);
    if (!status) status = elf_check(base, bytes, size, &image->facts);
    if (!status)
        status = copy_make(&image->loader->copies, image->original, bytes, size, &image->facts,
                           &image->copy);
    mem_free(base, bytes);
    return status;
}

static davit_status image_map(struct image *image) {
    struct link_map *map = NULL;
    image->handle = dlopen(image->copy.path, RTLD_NOW | RTLD_LOCAL);
    if (image->handle && dlinfo(image->handle, RTLD_DI_LINKMAP, &map) == 0) {
        image->address = map->l_addr;
        return DAVIT_OK;
    }
    const char *cause = dlerror();
    if (!cause) cause = "the system's loader refused it";
    /* The copy's path would mean nothing to the reader. */
    size_t length = strlen(image->copy.path);
    if (strncmp(cause, image->copy.path, length) == 0)
        cause += length + strspn(cause + length, ": ");
    return fail(image->loader->base, DAVIT_BAD_LIBRARY, "%s", cause);
}

static bool image_has(const struct image *image, struct extent extent, uintptr_t address) {
    return address - image->address - extent.start < extent.end - extent.start;
}

static davit_status image_describe(struct image *image) {
    struct base *base = image->loader->base;
    void *symbol = dlsym(image->handle, ENTRY_SYMBOL);
    if (!symbol) (void)dlerror();
    /* dlsym() also searches the libraries that this one links. */
    if (!symbol || !image_has(image, image->facts.code, (uintptr_t)symbol))
        return fail(base, DAVIT_BAD_LIBRARY,
                    "it has no entry point: it does not export a function " ENTRY_SYMBOL
                    " of its own, which DAVIT_PLUGIN() defines");
    const davit_plugin *(*entry)(void) = NULL;
    memcpy(&entry, &symbol, sizeof entry);
    return plugin_check(base, entry(), &image->plugin);
}

static davit_status image_load(struct image *image, const struct image_desc *desc) {
    struct base *base = image->loader->base;
    image->original = mem_copy_text(base, desc->path);
    image->feature = mem_copy_text(base, desc->feature ? desc->feature : "");
    if (!image->original || !image->feature) return DAVIT_NO_MEMORY;
    TRY(image_copy(image));
    const char *unfit = desc->try_library ? desc->try_library(base->user, image->copy.path) : NULL;
    if (unfit) return fail(base, DAVIT_BAD_LIBRARY, "%s", unfit);
    TRY(image_map(image));
    TRY(image_describe(image));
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

/* dlclose() succeeds whether or not it unmaps. The copy has gone by now, which makes this quick. */
static void warn_if_resident(const struct image *image) {
    void *probe = dlopen(image->copy.path, RTLD_LAZY | RTLD_NOLOAD);
    if (!probe) {
        (void)dlerror();
        return;
    }
    (void)dlclose(probe);
    base_log(
        image->loader->base, DAVIT_LOG_WARNING, DAVIT_RESIDENT, image->feature,
        "%s stays resident after it was closed. The usual causes are unique symbols of C++ "
        "(link with a version script, or compile with -fno-gnu-unique), thread-local objects "
        "with destructors, and -z nodelete. If it is meant, set \"keep_mapped\" in the manifest",
        image->original);
}

void image_release(struct image *image) {
    if (!image || --image->references) return;
    bool closes = image->handle && !image->keep_mapped;
    if (closes) (void)dlclose(image->handle);
    if (image->copy.path) copy_remove(&image->loader->copies, &image->copy);
    if (closes) warn_if_resident(image);
    image_free(image);
}

const davit_plugin *image_plugin(const struct image *image) {
    return &image->plugin;
}

bool image_contains(const struct image *image, uintptr_t address) {
    return image_has(image, image->facts.mapped, address);
}

static bool same_time(struct timespec a, struct timespec b) {
    return a.tv_sec == b.tv_sec && a.tv_nsec == b.tv_nsec;
}

/* Inode numbers are reused, and `cp -p` keeps the time of modification; the time of change moves.
 */
bool image_is_outdated(const struct image *image) {
    const struct stat *then = &image->source;
    struct stat now;
    return stat(image->original, &now) != 0 || now.st_ino != then->st_ino ||
           now.st_size != then->st_size || !same_time(now.st_mtim, then->st_mtim) ||
           !same_time(now.st_ctim, then->st_ctim);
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
