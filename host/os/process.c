#include "os/process.h"

#include "os/file.h"

#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <sys/auxv.h>

/* A miss leaves an error behind, which the game would take for that of its own next call. */
static void *quietly(void *result) {
    if (!result) (void)dlerror();
    return result;
}

static void *open_loaded(const char *name, int flags, struct link_map **map) {
    void *handle = quietly(dlopen(name, RTLD_LAZY | RTLD_NOLOAD | flags));
    if (!handle || dlinfo(handle, RTLD_DI_LINKMAP, (void *)map) == 0) return handle;
    (void)dlclose(handle);
    return NULL;
}

struct loaded process_find(const char *name) {
    struct link_map *map = NULL;
    void *handle = open_loaded(name, 0, &map);
    if (!handle) return (struct loaded){0};
    struct loaded loaded = {map->l_name, map->l_addr, map};
    (void)dlclose(handle);
    return loaded;
}

static int is_under(struct dl_phdr_info *library, size_t size, void *start) {
    (void)size;
    size_t length = strlen(start);
    const char *path = library->dlpi_name;
    return strncmp(path, start, length) == 0 && (path[length] == '/' || path[length] == '.');
}

bool process_has_under(const char *start) {
    return dl_iterate_phdr(is_under, (void *)start) != 0;
}

void process_pin(const char *name) {
    struct link_map *map = NULL;
    void *handle = open_loaded(name, RTLD_NODELETE, &map);
    if (handle) (void)dlclose(handle);
}

static bool is_in(const void *address, const struct link_map *map) {
    Dl_info place;
    struct link_map *found = NULL;
    return address && dladdr1(address, &place, (void **)&found, RTLD_DL_LINKMAP) && found == map;
}

/* Libraries are listed in the order of loading, and the loader itself is among the program's. */
static bool came_with_program(const struct link_map *map) {
    uintptr_t loader = getauxval(AT_BASE);
    while (map && map->l_addr != loader) map = map->l_next;
    return loader && map;
}

/* RTLD_DEFAULT is what this code sees: the program and its libraries, and if the game is itself a
 * library, what that links. The program may have its own copy of every symbol, though. */
bool process_links(const char *name, const struct elf_file *file) {
    struct link_map *map = NULL;
    void *handle = open_loaded(name, 0, &map);
    if (!handle) return false;
    bool links = came_with_program(map);
    for (size_t i = 0; !links && i < file->facts.symbols.count; i++) {
        elf_symbol symbol = elf_symbol_at(file, i);
        if (elf_export_kind(&symbol) == EXPORT_NONE) continue;
        links = is_in(quietly(dlsym(RTLD_DEFAULT, elf_string(file, symbol.st_name))), map);
    }
    (void)dlclose(handle);
    return links;
}

bool process_has_other(struct base *base, const char *name, const char *path) {
    const struct link_map *map = process_find(name).map;
    char start[1024];
    size_t size;
    Dl_info place;
    return map && !came_with_program(map) && dladdr(map->l_ld, &place) &&
           !file_peek(base, path, start, sizeof start, &size) &&
           memcmp(place.dli_fbase, start, size < sizeof start ? size : sizeof start) != 0;
}

uintptr_t process_dynamic_value(const struct link_map *map, int64_t tag) {
    const elf_dynamic *entry = map->l_ld;
    while (entry->d_tag != tag && entry->d_tag != DT_NULL) entry++;
    return entry->d_tag == tag ? entry->d_un.d_val : 0;
}

/* Some of the dynamic section's addresses have been relocated, and some have not. */
const char *process_dynamic_address(const struct link_map *map, int64_t tag) {
    uintptr_t address = process_dynamic_value(map, tag);
    if (address && address < map->l_addr) address += map->l_addr;
    return (const char *)address; /* NOLINT(performance-no-int-to-ptr) */
}

/* The name of the C library's oldest version, which follows its own name; or NULL. */
static const char *oldest_version(void) {
    struct link_map *map = NULL;
    void *handle = open_loaded(LIBC_SO, 0, &map);
    if (!handle) return NULL;
    (void)dlclose(handle);
    const char *at = process_dynamic_address(map, DT_VERDEF);
    const char *strings = process_dynamic_address(map, DT_STRTAB);
    if (!at || !strings) return NULL;
    at += ((const ElfW(Verdef) *)(const void *)at)->vd_next;
    at += ((const ElfW(Verdef) *)(const void *)at)->vd_aux;
    return strings + ((const ElfW(Verdaux) *)(const void *)at)->vda_name;
}

const char *process_definer(const char *symbol) {
    void *program = quietly(dlopen(NULL, RTLD_LAZY));
    if (!program) return NULL;
    void *address = quietly(dlsym(program, symbol));
    /* dlsym() passes over a retired symbol, such as step(), but a plugin is still bound to it. */
    const char *version = address ? NULL : oldest_version();
    if (version) address = quietly(dlvsym(program, symbol, version));
    (void)dlclose(program);
    if (!address) return NULL;
    Dl_info place;
    return dladdr(address, &place) && place.dli_fname && *place.dli_fname ? place.dli_fname
                                                                          : "the game";
}
