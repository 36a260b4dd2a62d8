/* What the system's loader already has in this process. None of these loads anything. */
#ifndef DAVIT_OS_PROCESS_H
#define DAVIT_OS_PROCESS_H

#include "os/elf.h"

struct loaded {
    const char *path; /* NULL if there is none. It lasts while the library is loaded. */
    uintptr_t address;
    const struct link_map *map;
};

/* The library that this name or path would give. */
struct loaded process_find(const char *name);
/* An entry of a loaded library's dynamic section; 0 or NULL if it has none with this tag. */
uintptr_t process_dynamic_value(const struct link_map *map, int64_t tag);
const char *process_dynamic_address(const struct link_map *map, int64_t tag);
/* Whether a library is loaded from a path that is `start`, and then a '/' or a '.'. */
bool process_has_under(const char *start);
/* Keeps a loaded library, and all that it links, mapped for good. */
void process_pin(const char *name);
/* Whether the game links a library of this name, of which `file` is some version. One that is only
 * loaded, as for another feature, does not count. */
bool process_links(const char *name, const struct elf_file *file);
/* Whether the library of this name is loaded, and is another build than the file. It goes by their
 * first bytes, which have the sizes of their parts and the linker's build ID. */
bool process_has_other(struct base *base, const char *name, const char *path);
/* The file whose definition of a symbol comes ahead of any plugin's, or NULL. */
const char *process_definer(const char *symbol);

#endif
