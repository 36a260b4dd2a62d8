/* The check of a library's bytes, which must stay inside them. */
#include "sandbox.h"

#include "base/names.h"
#include "os/elf.h"

void fuzz_one(const uint8_t *data, size_t size) {
    struct base base;
    base_init(&base, sandbox_host_desc());
    struct elf_facts facts;
    if (elf_check(&base, data, size, &facts) == DAVIT_OK)
        require(facts.mapped.start <= facts.mapped.end && facts.code.start <= facts.code.end);
    else
        require(*base.error);
    names_free(&base);
}
