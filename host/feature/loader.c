#include "feature/loader.h"

#include "base/list.h"
#include "base/memory.h"
#include "os/library.h"
#include "os/path.h"
#include "os/process.h"

#include <stdio.h>

#define ENTRY_SYMBOL "davit_plugin_entry"

struct loader {
    struct base *base;
    struct copies copies;
    struct link images;
    struct link
        refused; /* closed images: the latest of each feature, if that could not be opened */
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

#define warn(opening, code, ...)                                                                   \
    base_log((opening)->image->loader->base, DAVIT_LOG_WARNING, code, (opening)->image->feature,   \
             __VA_ARGS__)

/* The first few symbols of some kind, as a message lists them. */
struct symbol_list {
    char text[MESSAGE_SIZE / 2];
    size_t shown, count;
};

static void symbol_list_add(struct symbol_list *list, const char *symbol, const char *definer) {
    size_t used = strlen(list->text), room = sizeof list->text - used;
    list->count++;
    if ((size_t)snprintf(list->text + used, room, "%s'%.200s' (%.100s)", used ? ", " : "", symbol,
                         path_leaf(definer)) < room)
        list->shown++;
    else
        list->text[used] = '\0';
}

static const char *symbol_list_rest(const struct symbol_list *list) {
    return list->count > list->shown ? " and more" : "";
}

/* Some toolchains export these from every library. */
static bool is_in_every_library(const char *symbol) {
    return strcmp(symbol, ENTRY_SYMBOL) == 0 || strcmp(symbol, "_init") == 0 ||
           strcmp(symbol, "_fini") == 0 || strncmp(symbol, "__", 2) == 0;
}

static const char *required_definer(const struct opening *opening, const char *symbol) {
    LIST_EACH(const struct image, other, &opening->image->loader->images, link) {
        if (other->library.handle && library_defines(&other->library, symbol) &&
            is_required(opening, other))
            return other->original;
    }
    return NULL;
}

static void review_symbols(const struct opening *opening, const struct member *member) {
    const struct elf_file *file = &member->file;
    struct symbol_list taken = {0}, split = {0};
    for (size_t i = 0; i < file->facts.symbols.count; i++) {
        elf_symbol symbol = elf_symbol_at(file, i);
        enum export_kind kind = elf_export_kind(&symbol);
        const char *name = elf_string(file, symbol.st_name), *definer = NULL;
        if (kind == EXPORT_STRONG && !is_in_every_library(name)) definer = process_definer(name);
        if (kind == EXPORT_UNIQUE && elf_is_writable(file, symbol.st_value) &&
            !process_definer(name))
            definer = required_definer(opening, name);
        if (definer) symbol_list_add(kind == EXPORT_STRONG ? &taken : &split, name, definer);
    }
    if (taken.count)
        warn(opening, DAVIT_DUPLICATE,
             "%s exports what the process already defines, and may get that in place of its own: "
             "%s%s. Rename it, make it static, or compile with -fvisibility=hidden",
             member->path, taken.text, symbol_list_rest(&taken));
    if (split.count)
        warn(opening, DAVIT_DUPLICATE,
             "%s has its own copy of a unique C++ variable that a required feature has too: %s%s. "
             "To share it, define it in one library and not in a header",
             member->path, split.text, symbol_list_rest(&split));
}

/* Another feature that may open a library of its own by this name, or NULL. */
static const char *name_rival(const struct image *image, const char *name, const char *path) {
    LIST_EACH(const struct image, other, &image->loader->images, link) {
        const struct bundle *bundle = &other->library.bundle;
        if (!bundle->opens_late || strcmp(other->feature, image->feature) == 0) continue;
        const char *theirs = bundle_file_named(bundle, name);
        if (theirs && strcmp(theirs, path) != 0) return other->feature;
    }
    return NULL;
}

/* The system remembers the bare name that a library was opened by, and answers by that first. */
static bool review_name(const struct opening *opening, const char *name, const char *path,
                        bool is_taken) {
    const char *rival = is_taken ? NULL : name_rival(opening->image, name, path);
    if (is_taken)
        warn(opening, DAVIT_DUPLICATE,
             "dlopen(\"%s\") will not give %s while an older version, or another feature, has a "
             "library that it opened by that name. Open it by a path from dladdr()",
             name, path);
    if (rival)
        warn(opening, DAVIT_DUPLICATE,
             "dlopen(\"%s\") may not give %s, since '%s' has a library of that name too, and both "
             "get the one that is opened first. Open it by a path from dladdr(), or rename it",
             name, path, rival);
    return is_taken || rival;
}

static void review_names(const struct opening *opening, const struct member *member) {
    const struct image *image = opening->image;
    VEC_EACH(alias, &image->library.bundle.aliases) {
        if (alias->member != member) continue;
        const char *other = process_find(alias->name).path;
        bool is_taken = other && !process_links(alias->name, &member->file);
        if (review_name(opening, alias->name, member->path, is_taken)) return;
    }
}

static void review_outsiders(const struct opening *opening, const struct member *member) {
    for (size_t i = 0; i < member->file.facts.dynamic.count; i++) {
        const struct need *need = &member->needs[i];
        const char *name = elf_text_at(&member->file, i, DT_NEEDED);
        if (need->found && !need->member && !need->borrowed &&
            process_has_other(opening->image->loader->base, name, need->found))
            warn(opening, DAVIT_RESIDENT,
                 "%s is not used, since the process has another build of %s. Only a library in the "
                 "feature's folder is its own, and reloads with it",
                 need->found, name);
    }
}

/* Warns of what will not be as the plugin's author expects. */
static void review(const struct opening *opening) {
    const struct library *library = &opening->image->library;
    VEC_EACH(item, &library->bundle.members) {
        const struct member *member = *item;
        if (member->held_by)
            warn(opening, DAVIT_RESIDENT,
                 "%s is linked by %s, from outside the feature's folder. So it is not copied or "
                 "reloaded, and must not be written over",
                 member->path, member->held_by);
        else if (!member->is_late)
            review_symbols(opening, member);
        review_outsiders(opening, member);
        if (library->bundle.opens_late && member->copy && member != library_plugin(library))
            review_names(opening, member);
    }
    VEC_EACH(path, &library->bundle.loose) {
        (void)review_name(opening, path_leaf(*path), *path, library_loose_is_taken(library, *path));
    }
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
    review(&opening);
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
