#include "os/elf.h"

#include "base/error.h"

#include <elf.h>
#include <link.h>
#include <string.h>

enum { SEARCH_PATH_LIMIT = 1 << 16, DYNAMIC_LIMIT = 1 << 12 };

typedef ElfW(Ehdr) elf_header;
typedef ElfW(Phdr) elf_segment;
typedef ElfW(Shdr) elf_section;
typedef ElfW(Dyn) elf_dynamic;

/* The linker's name for the header of the file that this code is in. */
extern const elf_header __ehdr_start __attribute__((visibility("hidden")));

struct elf {
    struct base *base;
    const char *bytes;
    size_t size;
    elf_header header;
    elf_segment dynamic;
};

#define refuse(elf, ...) fail((elf)->base, DAVIT_BAD_LIBRARY, __VA_ARGS__)

static davit_status check_fits(const struct elf *elf, uint64_t offset, uint64_t length,
                               const char *what) {
    if (offset <= elf->size && length <= elf->size - offset) return DAVIT_OK;
    return refuse(elf, "it is truncated, or still being written: %s does not fit in its %zu bytes",
                  what, elf->size);
}

static const char *machine_name(unsigned machine) {
    switch (machine) {
    case EM_X86_64: return "x86-64";
    case EM_AARCH64: return "AArch64";
    case EM_386: return "x86";
    case EM_ARM: return "ARM";
    case EM_RISCV: return "RISC-V";
    case EM_PPC64: return "PowerPC";
    default: return "another processor";
    }
}

static davit_status check_header(struct elf *elf) {
    const elf_header *header = &elf->header, *own = &__ehdr_start;
    if (!elf->size) return refuse(elf, "it is empty: truncated, or still being written");
    if (memcmp(elf->bytes, ELFMAG, elf->size < SELFMAG ? elf->size : SELFMAG) != 0)
        return refuse(elf, "it is not an ELF shared object");
    TRY(check_fits(elf, 0, sizeof *header, "the ELF header"));
    memcpy(&elf->header, elf->bytes, sizeof *header);
    if (header->e_ident[EI_CLASS] != own->e_ident[EI_CLASS])
        return refuse(elf, "wrong architecture: it is not a %zu-bit library", 8 * sizeof(void *));
    if (header->e_ident[EI_DATA] != own->e_ident[EI_DATA])
        return refuse(elf, "wrong architecture: it has another byte order");
    if (header->e_machine != own->e_machine)
        return refuse(elf, "wrong architecture: it was built for %s, and this host for %s",
                      machine_name(header->e_machine), machine_name(own->e_machine));
    if (header->e_type != ET_DYN)
        return refuse(elf, "it is an ELF file, but not a shared object; link it with -shared");
    if (header->e_phentsize != sizeof(elf_segment) ||
        (header->e_shnum && header->e_shentsize != sizeof(elf_section)))
        return refuse(elf, "its ELF header is damaged");
    return check_fits(elf, header->e_phoff, header->e_phnum * sizeof(elf_segment),
                      "the segment table");
}

static elf_segment segment_at(const struct elf *elf, size_t index) {
    elf_segment segment;
    memcpy(&segment, elf->bytes + elf->header.e_phoff + index * sizeof segment, sizeof segment);
    return segment;
}

static void extent_include(struct extent *extent, const elf_segment *segment) {
    uintptr_t end = segment->p_vaddr + segment->p_memsz;
    if (!extent->end || segment->p_vaddr < extent->start) extent->start = segment->p_vaddr;
    if (end > extent->end) extent->end = end;
}

static davit_status check_segments(struct elf *elf, struct elf_facts *facts) {
    for (size_t i = 0; i < elf->header.e_phnum; i++) {
        elf_segment segment = segment_at(elf, i);
        if (segment.p_type != PT_LOAD && segment.p_type != PT_DYNAMIC) continue;
        TRY(check_fits(elf, segment.p_offset, segment.p_filesz, "a segment"));
        if (segment.p_filesz > segment.p_memsz || segment.p_memsz > UINTPTR_MAX - segment.p_vaddr)
            return refuse(elf, "its segment table is damaged");
        if (segment.p_type == PT_DYNAMIC) elf->dynamic = segment;
        if (segment.p_type == PT_LOAD) extent_include(&facts->mapped, &segment);
        if (segment.p_flags & PF_X) extent_include(&facts->code, &segment);
    }
    if (facts->mapped.end && elf->dynamic.p_filesz) return DAVIT_OK;
    return refuse(elf, "it is damaged, or holds only debugging data: it has nothing to load");
}

/* Loading needs no sections. But linkers put their table last, so it shows the end is there. */
static davit_status check_sections(const struct elf *elf) {
    const elf_header *header = &elf->header;
    if (!header->e_shnum) return DAVIT_OK;
    elf_section names;
    TRY(check_fits(elf, header->e_shoff, header->e_shnum * sizeof names, "the section table"));
    if (header->e_shstrndx == SHN_UNDEF || header->e_shstrndx >= header->e_shnum) return DAVIT_OK;
    memcpy(&names, elf->bytes + header->e_shoff + header->e_shstrndx * sizeof names, sizeof names);
    if (names.sh_type == SHT_STRTAB) return DAVIT_OK;
    return refuse(elf, "it is damaged, or still being written: its section table is not filled in");
}

/* Gives DT_NULL past the end. */
static elf_dynamic dynamic_at(const struct elf *elf, size_t index) {
    elf_dynamic entry = {0};
    if (index < elf->dynamic.p_filesz / sizeof entry && index < DYNAMIC_LIMIT)
        memcpy(&entry, elf->bytes + elf->dynamic.p_offset + index * sizeof entry, sizeof entry);
    return entry;
}

/* The text that will be loaded at an address, or NULL. */
static const char *text_at(const struct elf *elf, uint64_t address) {
    for (size_t i = 0; i < elf->header.e_phnum; i++) {
        elf_segment segment = segment_at(elf, i);
        uint64_t within = address - segment.p_vaddr;
        if (segment.p_type != PT_LOAD || address < segment.p_vaddr || within >= segment.p_filesz)
            continue;
        const char *text = elf->bytes + segment.p_offset + within;
        uint64_t room = segment.p_filesz - within;
        return memchr(text, '\0', room < SEARCH_PATH_LIMIT ? room : SEARCH_PATH_LIMIT) ? text
                                                                                       : NULL;
    }
    return NULL;
}

static void note_origin(const char *paths, struct elf_facts *facts) {
    if (!strstr(paths, "$ORIGIN") && !strstr(paths, "${ORIGIN}")) return;
    facts->uses_origin = true;
    uint32_t rise = 0;
    for (const char *at = paths; *at; at++) {
        if (*at == ':') rise = 0;
        if (strncmp(at, "/..", 3) == 0 && ++rise > facts->origin_rise) facts->origin_rise = rise;
    }
}

static davit_status check_dynamic(const struct elf *elf, struct elf_facts *facts) {
    uint64_t strings = 0;
    elf_dynamic entry;
    for (size_t i = 0; (entry = dynamic_at(elf, i)).d_tag != DT_NULL; i++) {
        if (entry.d_tag == DT_STRTAB) strings = entry.d_un.d_ptr;
    }
    bool sound = strings && text_at(elf, strings);
    for (size_t i = 0; sound && (entry = dynamic_at(elf, i)).d_tag != DT_NULL; i++) {
        if (entry.d_tag != DT_NEEDED && entry.d_tag != DT_RUNPATH && entry.d_tag != DT_RPATH)
            continue;
        const char *text = text_at(elf, strings + entry.d_un.d_val);
        sound = text != NULL;
        if (text) note_origin(text, facts);
    }
    return sound ? DAVIT_OK : refuse(elf, "its dynamic section is damaged");
}

davit_status elf_check(struct base *base, const void *bytes, size_t size, struct elf_facts *facts) {
    struct elf elf = {.base = base, .bytes = bytes, .size = size};
    *facts = (struct elf_facts){0};
    TRY(check_header(&elf));
    TRY(check_segments(&elf, facts));
    TRY(check_sections(&elf));
    return check_dynamic(&elf, facts);
}
