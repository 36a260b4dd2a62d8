/* Checking a library before the system's loader sees it. That maps a truncated file without a word,
 * and the process dies of SIGBUS. */
#ifndef DAVIT_OS_ELF_H
#define DAVIT_OS_ELF_H

#include "base/base.h"

/* Offsets from where the library is loaded. */
struct extent {
    uintptr_t start, end;
};

static inline bool extent_has(struct extent extent, uintptr_t offset) {
    return offset - extent.start < extent.end - extent.start;
}

struct elf_facts {
    struct extent mapped, code;
    bool uses_origin;     /* it looks for other libraries by $ORIGIN */
    uint32_t origin_rise; /* the most ".." in one such path */
};

/* Reads nothing outside `bytes`, which need not be aligned. The error gives only the cause. */
davit_status elf_check(struct base *base, const void *bytes, size_t size, struct elf_facts *facts);

#endif
