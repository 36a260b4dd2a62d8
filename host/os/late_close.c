#include "os/late_close.h"

#include "os/copies.h"
#include "os/path.h"
#include "os/process.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { LINKED_LIMIT = 512 };

static bool starts_threads(const struct link_map *map) {
    static const char *const calls[] = {"pthread_create", "thrd_create", "_M_start_thread"};
    const char *strings = process_dynamic_address(map, DT_STRTAB);
    size_t size = process_dynamic_value(map, DT_STRSZ);
    for (size_t i = 0; strings && i < COUNT_OF(calls); i++) {
        if (memmem(strings, size, calls[i], strlen(calls[i]))) return true;
    }
    return false;
}

/* dlclose() does not say which host it is for, so the answer has to be on disk. */
static bool is_of_a_feature(const char *library) {
    char path[PATH_MAX + sizeof "/" MANIFEST_FILE];
    if (!realpath(library, path)) (void)snprintf(path, PATH_MAX, "%s", library);
    if (strstr(path, "/" COPIES_PREFIX)) return true;
    for (char *slash; (slash = strrchr(path, '/')) != NULL; *slash = '\0') {
        memcpy(slash + 1, MANIFEST_FILE, sizeof MANIFEST_FILE);
        if (path_exists(path)) return true;
    }
    return false;
}

static void pin_threaded(const struct link_map *first) {
    const struct link_map *linked[LINKED_LIMIT] = {first};
    for (size_t at = 0, count = 1; at < count; at++) {
        const struct link_map *map = linked[at];
        if (starts_threads(map) && !is_of_a_feature(map->l_name)) process_pin(map->l_name);
        const char *strings = process_dynamic_address(map, DT_STRTAB);
        for (const elf_dynamic *entry = map->l_ld; strings && entry->d_tag != DT_NULL; entry++) {
            if (entry->d_tag != DT_NEEDED || count == LINKED_LIMIT) continue;
            linked[count] = process_find(strings + entry->d_un.d_val).map;
            size_t known = 0;
            while (linked[known] != linked[count]) known++;
            if (known == count && linked[count]) count++;
        }
    }
}

static int close_guarded(void *handle) {
    struct link_map *map = NULL;
    if (dlinfo(handle, RTLD_DI_LINKMAP, (void *)&map) == 0) pin_threaded(map);
    return dlclose(handle);
}

/* After relocating, the system takes away the right to write to the whole pages of one extent. */
static void redirect(const struct link_map *map, const struct elf_file *file, uintptr_t offset) {
    int (*guard)(void *) = close_guarded;
    size_t size = (size_t)sysconf(_SC_PAGESIZE);
    bool is_sealed = extent_has(file->facts.sealed, offset);
    if (!is_sealed && !elf_is_writable(file, offset)) return;
    is_sealed = is_sealed && (offset | (size - 1)) < file->facts.sealed.end;
    char *slot = (char *)(map->l_addr + offset); /* NOLINT(performance-no-int-to-ptr) */
    char *page = slot - offset % size;
    if (is_sealed && mprotect(page, size, PROT_READ | PROT_WRITE) != 0) return;
    memcpy(slot, (const void *)&guard, sizeof guard);
    if (is_sealed) (void)mprotect(page, size, PROT_READ);
}

/* Relocations with an addend begin as those without one do. */
static void redirect_table(const struct link_map *map, const struct elf_file *file, int64_t table,
                           int64_t size, bool has_addends) {
    const char *items = process_dynamic_address(map, table);
    size_t end = items ? process_dynamic_value(map, size) : 0;
    size_t step = has_addends ? sizeof(ElfW(Rela)) : sizeof(ElfW(Rel));
    for (size_t at = 0; at + step <= end; at += step) {
        ElfW(Rel) item;
        memcpy(&item, items + at, sizeof item);
        size_t index =
            sizeof item.r_info == 8 ? ELF64_R_SYM((uint64_t)item.r_info) : ELF32_R_SYM(item.r_info);
        if (index && index == file->facts.dlclose_symbol) redirect(map, file, item.r_offset);
    }
}

void late_close_guard(const char *path, const struct elf_file *file) {
    const struct link_map *map = file->facts.dlclose_symbol ? process_find(path).map : NULL;
    if (!map) return;
    redirect_table(map, file, DT_JMPREL, DT_PLTRELSZ,
                   process_dynamic_value(map, DT_PLTREL) == DT_RELA);
    redirect_table(map, file, DT_RELA, DT_RELASZ, true);
    redirect_table(map, file, DT_REL, DT_RELSZ, false);
}

void late_close_keep(void) {
    static const char anchor = 0;
    Dl_info place;
    struct link_map *map = NULL;
    if (dladdr1(&anchor, &place, (void **)&map, RTLD_DL_LINKMAP) && map) process_pin(map->l_name);
}
