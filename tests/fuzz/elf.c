/* Checking, reading and editing a library's bytes, which must stay inside them. */
#include "sandbox.h"

#include "base/memory.h"
#include "base/names.h"
#include "os/elf_edit.h"

static void read_and_edit(struct base *base, const struct elf_file *file) {
    for (size_t i = 0; i < file->facts.symbols.count; i++) {
        elf_symbol symbol = elf_symbol_at(file, i);
        require(strlen(elf_string(file, symbol.st_name)) < file->size);
        if (elf_export_kind(&symbol)) (void)elf_is_writable(file, symbol.st_value);
    }
    struct elf_edit *edits = mem_alloc(base, (file->facts.dynamic.count + 1) * sizeof *edits);
    require(edits);
    for (size_t i = 0; i < file->facts.dynamic.count; i++) {
        int64_t tag = elf_dynamic_at(file, i).d_tag;
        if (tag == DT_NEEDED || tag == DT_RUNPATH) edits[i] = (struct elf_edit){tag, "/another"};
    }
    char *bytes;
    size_t size;
    require(elf_edit(base, file, edits, &bytes, &size) ? *base->error : size >= file->size);
    mem_free(base, bytes);
    mem_free(base, edits);
}

void fuzz_one(const uint8_t *data, size_t size) {
    struct base base;
    base_init(&base, sandbox_host_desc());
    struct elf_facts facts;
    if (elf_check(&base, data, size, &facts) == DAVIT_OK) {
        require(facts.mapped.start <= facts.mapped.end && facts.code.start <= facts.code.end);
        read_and_edit(&base, &(struct elf_file){(const char *)data, size, facts});
    } else {
        require(*base.error);
    }
    names_free(&base);
}
