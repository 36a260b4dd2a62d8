#include "tools/track/code.h"

#include "tools/text.h"

#include <fcntl.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MOST_FILES = 2048, MOST_IMAGES = 4096, MOST_UNLOADED = 64, RECENT_LIBRARIES = 8 };

struct extent {
    uintptr_t base, start, end;
};

/* One load of a plugin's file. */
struct image {
    const struct plugin_file *file; /* NULL if the slot is free */
    uint64_t copy;                  /* a hash of its path */
    struct extent extent;           /* empty until it is seen in the process */
    bool is_unloaded;
};

static struct {
    struct plugin_file *files;
    struct image *images;
    size_t file_count, image_count, open_count;
    struct image *unloaded[MOST_UNLOADED]; /* a ring */
    size_t unloads;
    struct extent own; /* the program, or the library of the game's that has davit in it */
    char program[PATH_MAX];
} code;

void *pages_reserve(size_t size) {
    void *pages = mmap(NULL, size, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return must_have(pages == MAP_FAILED ? NULL : pages);
}

/* FNV-1a, but that zeroes count too. */
uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const unsigned char *)bytes)[i]) * 0x100000001b3U + 1;
    return hash;
}

uint64_t hash_text(uint64_t hash, const char *text) {
    return hash_bytes(hash, text, strlen(text));
}

static bool extent_has(struct extent extent, uintptr_t address) {
    return address - extent.start < extent.end - extent.start;
}

static struct extent extent_of(const struct dl_phdr_info *object) {
    struct extent extent = {object->dlpi_addr, UINTPTR_MAX, 0};
    for (size_t i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        uintptr_t start = object->dlpi_addr + segment->p_vaddr;
        if (segment->p_type != PT_LOAD) continue;
        if (start < extent.start) extent.start = start;
        if (start + segment->p_memsz > extent.end) extent.end = start + segment->p_memsz;
    }
    return extent;
}

static struct image *image_of_copy(const char *copy) {
    uint64_t hash = hash_text(0, copy);
    for (struct image *image = code.images; image < code.images + code.image_count; image++) {
        if (image->file && !image->is_unloaded && image->copy == hash) return image;
    }
    return NULL;
}

struct search {
    uintptr_t address;
    const char *path;
    struct extent extent;
};

/* By the path if one is given, or else by the address. */
static int find_object(struct dl_phdr_info *object, size_t size, void *user) {
    struct search *search = user;
    (void)size;
    if (search->path && strcmp(search->path, object->dlpi_name)) return 0;
    struct extent extent = extent_of(object);
    if (!search->path && !extent_has(extent, search->address)) return 0;
    search->path = object->dlpi_name;
    search->extent = extent;
    return 1;
}

void code_begin(void) {
    code.files = pages_reserve(MOST_FILES * sizeof *code.files);
    code.images = pages_reserve(MOST_IMAGES * sizeof *code.images);
    struct search search = {.address = (uintptr_t)&code};
    dl_iterate_phdr(find_object, &search);
    code.own = search.extent;
    if (!realpath("/proc/self/exe", code.program)) *code.program = '\0';
}

static const struct plugin_file *file_of(const char *feature, const char *path, bool stays) {
    struct plugin_file *file = code.files, *end = file + code.file_count;
    while (file < end && (strcmp(file->path, path) || strcmp(file->feature, feature))) file++;
    if (file < end) return file;
    if (code.file_count == MOST_FILES) return NULL;
    snprintf(file->feature, sizeof file->feature, "%s", feature);
    snprintf(file->path, sizeof file->path, "%s", path);
    file->stays = stays;
    code.file_count++;
    return file;
}

void plugin_opening(const char *feature, const char *path, const char *copy, bool stays) {
    struct image *image = code.images, *end = image + code.image_count;
    while (image < end && image->file) image++;
    const struct plugin_file *file = file_of(feature, path, stays);
    if (!file || image == code.images + MOST_IMAGES) return;
    *image = (struct image){.file = file, .copy = hash_text(0, copy)};
    code.image_count += image == end;
    code.open_count++;
}

void plugin_opened(const char *copy) {
    struct image *image = image_of_copy(copy);
    struct search search = {.path = copy};
    if (image && dl_iterate_phdr(find_object, &search)) image->extent = search.extent;
}

static bool hold_addresses(struct extent extent) {
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
    void *held = mmap((void *)extent.start, extent.end - extent.start, PROT_NONE, flags, -1, 0);
    if (held != MAP_FAILED && held != (void *)extent.start) munmap(held, extent.end - extent.start);
    return held == (void *)extent.start;
}

void plugin_closed(const char *copy) {
    struct image *image = image_of_copy(copy);
    if (!image) return;
    code.open_count--;
    image->is_unloaded = true;
    if (!image->extent.end || !hold_addresses(image->extent)) {
        *image = (struct image){0};
        return;
    }
    struct image **place = &code.unloaded[code.unloads++ % MOST_UNLOADED], *oldest = *place;
    *place = image;
    if (!oldest) return;
    munmap((void *)oldest->extent.start, oldest->extent.end - oldest->extent.start);
    *oldest = (struct image){0};
}

bool plugins_are_open(void) {
    return code.open_count;
}

uintptr_t plugin_address(const struct plugin_file *file) {
    uintptr_t address = 0;
    for (const struct image *at = code.images; at < code.images + code.image_count; at++) {
        if (at->file != file || at->is_unloaded) continue;
        if (address) return 0;
        address = at->extent.start;
    }
    return address;
}

bool code_is_programs(uintptr_t address) {
    return extent_has(code.own, address);
}

struct location code_locate_in_plugins(uintptr_t address) {
    for (const struct image *at = code.images; at < code.images + code.image_count; at++) {
        const struct plugin_file *file = at->file;
        if (file && extent_has(at->extent, address))
            return (struct location){OWNER_PLUGIN, file, at->is_unloaded, file->path,
                                     address - at->extent.base};
    }
    return (struct location){0};
}

static bool is_sanitizer(const char *name) {
    return strstr(name, "san.") || strstr(name, "libclang_rt.");
}

static enum code_owner owner_of(const struct search *found) {
    if (!*found->path || code_is_programs(found->address)) return OWNER_PROGRAM;
    if (found->extent.base == getauxval(AT_BASE)) return OWNER_LOADER;
    const char *name = basename(found->path);
    return strstr(name, "c++.") || is_sanitizer(name) ? OWNER_RUNTIME : OWNER_LIBRARY;
}

static int count_unloads(struct dl_phdr_info *object, size_t size, void *count) {
    (void)size;
    *(unsigned long long *)count = object->dlpi_subs;
    return 1;
}

/* A process may have a hundred libraries, and a stack goes through the same few again and again. */
static bool find_library(struct search *search) {
    static _Thread_local struct {
        struct search found[RECENT_LIBRARIES];
        unsigned count;
        unsigned long long unloads;
    } recent;
    unsigned long long unloads = 0;
    dl_iterate_phdr(count_unloads, &unloads);
    if (unloads != recent.unloads) recent.count = 0;
    recent.unloads = unloads;
    for (size_t i = 0; i < recent.count && i < RECENT_LIBRARIES; i++) {
        if (!extent_has(recent.found[i].extent, search->address)) continue;
        *search = (struct search){search->address, recent.found[i].path, recent.found[i].extent};
        return true;
    }
    if (!dl_iterate_phdr(find_object, search)) return false;
    /* A plugin's initialisers run before it is said to be open, and it may open a library later. */
    struct image *image = image_of_copy(search->path);
    if (image)
        image->extent = search->extent;
    else
        recent.found[recent.count++ % RECENT_LIBRARIES] = *search;
    return !image;
}

struct location code_locate(uintptr_t address) {
    struct location location = code_locate_in_plugins(address);
    struct search search = {.address = address};
    if (location.owner) return location;
    if (!find_library(&search)) return code_locate_in_plugins(address);
    return (struct location){.owner = owner_of(&search),
                             .path = *search.path ? search.path : code.program,
                             .offset = address - search.extent.base};
}

struct tour {
    enum code_part part;
    memory_visitor visit;
    void *user;
};

/* The names of the symbols that it imports are none of its own constants. */
static void visit_constants(const struct tour *tour, const char *feature, const char *start,
                            size_t size, const struct dl_phdr_info *object) {
    const ElfW(Dyn) *entry = NULL;
    for (size_t i = 0; i < object->dlpi_phnum; i++) {
        if (object->dlpi_phdr[i].p_type == PT_DYNAMIC)
            entry = (const ElfW(Dyn) *)(object->dlpi_addr + object->dlpi_phdr[i].p_vaddr);
    }
    uintptr_t names_end = 0;
    for (; entry && entry->d_tag != DT_NULL; entry++)
        names_end += entry->d_tag == DT_STRTAB || entry->d_tag == DT_STRSZ ? entry->d_un.d_val : 0;
    size_t skipped = names_end - (uintptr_t)start <= size ? names_end - (uintptr_t)start : 0;
    tour->visit(tour->user, feature, start + skipped, size - skipped);
}

static const char *owner_for(const struct tour *tour, const char *path) {
    const struct image *image = image_of_copy(path);
    if (tour->part != LIBRARY_VARIABLES) return image ? image->file->feature : NULL;
    const char *name = basename(path);
    bool is_wanted = !image && !strncmp(name, "lib", 3) && strncmp(name, "libc.", 5) &&
                     !is_sanitizer(name) && !strstr(name, "libgcc_s.");
    return is_wanted ? name : NULL;
}

/* Some linkers put the constants with the code, in the first segment. */
static int visit_object(struct dl_phdr_info *object, size_t size, void *user) {
    const struct tour *tour = user;
    const char *owner = owner_for(tour, object->dlpi_name);
    (void)size;
    for (size_t i = 0; owner && i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        const char *start = (const char *)(object->dlpi_addr + segment->p_vaddr);
        bool is_variable = segment->p_flags & PF_W;
        if (segment->p_type != PT_LOAD || is_variable == (tour->part == PLUGIN_CONSTANTS)) continue;
        if (is_variable && !code_is_programs((uintptr_t)start))
            tour->visit(tour->user, owner, start, segment->p_memsz);
        else if (!is_variable && (!(segment->p_flags & PF_X) || !segment->p_offset))
            visit_constants(tour, owner, start, segment->p_memsz, object);
    }
    return 0;
}

void code_visit(enum code_part part, memory_visitor visit, void *user) {
    dl_iterate_phdr(visit_object, &(struct tour){part, visit, user});
}

void *memory_copy(const void *bytes, size_t size) {
    int memory = open("/proc/self/mem", O_RDONLY | O_CLOEXEC);
    if (memory < 0) return NULL;
    char *copy = calloc(size + 1, 1);
    if (copy && pread(memory, copy, size, (off_t)(uintptr_t)bytes) < 0) {
        free(copy);
        copy = NULL;
    }
    close(memory);
    return copy;
}
