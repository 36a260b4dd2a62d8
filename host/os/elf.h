/* Checking and reading a library before the system's loader sees it. That maps a truncated file
 * without a word, and the process dies of SIGBUS. */
#ifndef DAVIT_OS_ELF_H
#define DAVIT_OS_ELF_H

#include "base/base.h"

#include <elf.h>
#include <link.h>

typedef ElfW(Ehdr) elf_header;
typedef ElfW(Phdr) elf_segment;
typedef ElfW(Shdr) elf_section;
typedef ElfW(Dyn) elf_dynamic;
typedef ElfW(Sym) elf_symbol;
typedef ElfW(Verneed) elf_version_need;

/* Offsets from where the library is loaded. */
struct extent {
    uintptr_t start, end;
};

static inline bool extent_has(struct extent extent, uintptr_t offset) {
    return offset - extent.start < extent.end - extent.start;
}

/* Where some items are in the file. */
struct elf_table {
    size_t offset, count;
};

struct elf_facts {
    struct extent mapped, code;
    struct extent sealed;  /* read-only once it is relocated */
    size_t dlclose_symbol; /* the index by which it imports that, or 0 */
    bool uses_origin;      /* it looks for other libraries by $ORIGIN */
    bool opens_late;       /* it calls dlopen(), or asks where it is */
    bool has_unique;       /* it has GNU_UNIQUE symbols */
    bool has_initialiser;  /* code of its own runs as it loads */
    uint32_t origin_rise;  /* the most ".." in a path that it may look along */
    struct elf_table dynamic, strings, symbols;
    struct elf_table version_needs; /* a chain, and not an array */
};

/* Reads nothing outside `bytes`, which need not be aligned. The error gives only the cause. */
davit_status elf_check(struct base *base, const void *bytes, size_t size, struct elf_facts *facts);
/* Whether a header is for another processor. The system's loader passes over such a file. */
bool elf_is_foreign(const elf_header *header);

/* A library that has passed the check. */
struct elf_file {
    const char *bytes;
    size_t size;
    struct elf_facts facts;
};

/* Gives DT_NULL past the end. */
elf_dynamic elf_dynamic_at(const struct elf_file *file, size_t index);
/* The text of that entry if it has this tag, which is one of a name or a search path; or NULL. */
const char *elf_text_at(const struct elf_file *file, size_t index, int64_t tag);
/* The same for the last entry that has the tag, which is the one that counts. */
const char *elf_text(const struct elf_file *file, int64_t tag);
/* Gives "" for an offset outside the string table. */
const char *elf_string(const struct elf_file *file, uint64_t offset);
elf_symbol elf_symbol_at(const struct elf_file *file, size_t index);

enum export_kind {
    EXPORT_NONE,   /* not a function or a variable that another library could stand in for */
    EXPORT_STRONG, /* meant to be the only one */
    EXPORT_WEAK,   /* such as an inline function */
    EXPORT_UNIQUE  /* such as a static variable of one, from g++ */
};

enum export_kind elf_export_kind(const elf_symbol *symbol);
/* Whether the code can change what is at an address, once it is loaded. */
bool elf_is_writable(const struct elf_file *file, uint64_t address);

#endif
