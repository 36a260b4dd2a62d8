/* Changing what a library asks of the system's loader, in the bytes of its private copy. */
#ifndef DAVIT_OS_ELF_EDIT_H
#define DAVIT_OS_ELF_EDIT_H

#include "os/elf.h"

/* What an entry of the dynamic section becomes. Without a text, it stays. */
struct elf_edit {
    int64_t tag;
    const char *text;
};

/* Gives the edited file, for mem_free(); or NULL if nothing has to change. There is one edit for
 * each entry. The versions that it needs of a library follow that library's new name.
 *
 * GNU_UNIQUE symbols become weak, as other compilers make them. The system binds a unique symbol to
 * its first definition for good, which after a reload is that of the old version. */
davit_status elf_edit(struct base *base, const struct elf_file *file, const struct elf_edit *edits,
                      char **bytes, size_t *size);

#endif
