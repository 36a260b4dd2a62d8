/* New texts do not fit where the old ones are. So the file gains a segment at its end, with a
 * longer segment table and a longer string table. Nothing else moves.
 *
 * All is read from the original, since the tables of a damaged file may overlap. */
#include "os/elf_edit.h"

#include "base/error.h"
#include "base/memory.h"

#include <unistd.h>

struct editor {
    const struct elf_file *file;
    elf_header header;
    char *bytes;
    elf_segment added;
    size_t table_size;   /* of the segment table, with which the added segment starts */
    size_t strings_size; /* of the string table, which is the rest of it */
};

static void weaken_unique_symbols(const struct editor *editor) {
    const struct elf_table *symbols = &editor->file->facts.symbols;
    for (size_t i = 0; i < symbols->count; i++) {
        elf_symbol symbol = elf_symbol_at(editor->file, i);
        if (ELF64_ST_BIND(symbol.st_info) != STB_GNU_UNIQUE) continue;
        symbol.st_info = (unsigned char)ELF64_ST_INFO(STB_WEAK, ELF64_ST_TYPE(symbol.st_info));
        memcpy(editor->bytes + symbols->offset + i * sizeof symbol, &symbol, sizeof symbol);
    }
}

static davit_status plan_segment(struct base *base, struct editor *editor, size_t added_text) {
    const struct elf_file *file = editor->file;
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    editor->table_size = (editor->header.e_phnum + (size_t)1) * sizeof(elf_segment);
    editor->strings_size = file->facts.strings.count + added_text;
    if (editor->header.e_phnum + 1 >= PN_XNUM || editor->strings_size > UINT32_MAX ||
        file->facts.mapped.end > UINTPTR_MAX / 2)
        return fail(base, DAVIT_BAD_LIBRARY, "its segment table is damaged");
    size_t size = editor->table_size + editor->strings_size;
    uintptr_t address = (file->facts.mapped.end + page - 1) / page * page;
    editor->added = (elf_segment){.p_type = PT_LOAD,
                                  .p_flags = PF_R,
                                  .p_offset = (file->size + page - 1) / page * page,
                                  .p_vaddr = address,
                                  .p_paddr = address,
                                  .p_filesz = size,
                                  .p_memsz = size,
                                  .p_align = page};
    return DAVIT_OK;
}

static void write_segments(const struct editor *editor) {
    elf_header header = editor->header;
    char *to = editor->bytes + editor->added.p_offset;
    for (size_t i = 0; i < header.e_phnum; i++, to += sizeof(elf_segment)) {
        elf_segment segment;
        memcpy(&segment, editor->file->bytes + header.e_phoff + i * sizeof segment, sizeof segment);
        if (segment.p_type == PT_PHDR) {
            segment.p_offset = editor->added.p_offset;
            segment.p_vaddr = segment.p_paddr = editor->added.p_vaddr;
            segment.p_filesz = segment.p_memsz = editor->table_size;
        }
        memcpy(to, &segment, sizeof segment);
    }
    memcpy(to, &editor->added, sizeof editor->added);
    header.e_phoff = editor->added.p_offset;
    header.e_phnum++;
    memcpy(editor->bytes, &header, sizeof header);
}

/* Debuggers find the string table by its section. */
static void move_strings_section(const struct editor *editor) {
    for (size_t i = 0; i < editor->header.e_shnum; i++) {
        elf_section section;
        size_t at = editor->header.e_shoff + i * sizeof section;
        memcpy(&section, editor->file->bytes + at, sizeof section);
        if (section.sh_type != SHT_STRTAB ||
            section.sh_offset != editor->file->facts.strings.offset)
            continue;
        section.sh_offset = editor->added.p_offset + editor->table_size;
        section.sh_addr = editor->added.p_vaddr + editor->table_size;
        section.sh_size = editor->strings_size;
        memcpy(editor->bytes + at, &section, sizeof section);
    }
}

static void rename_version_needs(const struct editor *editor, const char *name, size_t renamed) {
    const struct elf_file *file = editor->file;
    size_t at = file->facts.version_needs.offset;
    for (size_t i = 0; i < file->facts.version_needs.count; i++) {
        elf_version_need need;
        memcpy(&need, file->bytes + at, sizeof need);
        if (strcmp(elf_string(file, need.vn_file), name) == 0) {
            need.vn_file = (uint32_t)renamed;
            memcpy(editor->bytes + at, &need, sizeof need);
        }
        at += need.vn_next;
    }
}

static void write_texts(const struct editor *editor, const struct elf_edit *edits) {
    const struct elf_file *file = editor->file;
    char *strings = editor->bytes + editor->added.p_offset + editor->table_size;
    size_t used = file->facts.strings.count;
    memcpy(strings, file->bytes + file->facts.strings.offset, used);
    for (size_t i = 0; i < file->facts.dynamic.count; i++) {
        elf_dynamic entry = elf_dynamic_at(file, i);
        if (entry.d_tag == DT_STRTAB) entry.d_un.d_ptr = editor->added.p_vaddr + editor->table_size;
        if (entry.d_tag == DT_STRSZ) entry.d_un.d_val = editor->strings_size;
        if (edits[i].text) {
            if (entry.d_tag == DT_NEEDED)
                rename_version_needs(editor, elf_string(file, entry.d_un.d_val), used);
            entry = (elf_dynamic){.d_tag = edits[i].tag, .d_un.d_val = used};
            size_t size = strlen(edits[i].text) + 1;
            memcpy(strings + used, edits[i].text, size);
            used += size;
        }
        memcpy(editor->bytes + file->facts.dynamic.offset + i * sizeof entry, &entry, sizeof entry);
    }
}

davit_status elf_edit(struct base *base, const struct elf_file *file, const struct elf_edit *edits,
                      char **bytes, size_t *size) {
    struct editor editor = {.file = file};
    memcpy(&editor.header, file->bytes, sizeof editor.header);
    size_t added_text = 0;
    for (size_t i = 0; i < file->facts.dynamic.count; i++)
        added_text += edits[i].text ? strlen(edits[i].text) + 1 : 0;
    *bytes = NULL;
    *size = file->size;
    if (!added_text && !file->facts.has_unique) return DAVIT_OK;
    if (added_text) {
        TRY(plan_segment(base, &editor, added_text));
        *size = editor.added.p_offset + editor.added.p_filesz;
    }
    *bytes = editor.bytes = mem_alloc(base, *size);
    if (!editor.bytes) return DAVIT_NO_MEMORY;
    memcpy(editor.bytes, file->bytes, file->size);
    weaken_unique_symbols(&editor);
    if (!added_text) return DAVIT_OK;
    write_segments(&editor);
    move_strings_section(&editor);
    write_texts(&editor, edits);
    return DAVIT_OK;
}
