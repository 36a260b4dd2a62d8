#include "os/elf.h"

#include "base/error.h"

#include <string.h>

enum { SEARCH_PATH_LIMIT = 1 << 16, DYNAMIC_LIMIT = 1 << 12 };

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
        if (segment.p_type == PT_GNU_RELRO) extent_include(&facts->sealed, &segment);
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

/* The bytes of the file from a loaded address to the end of its segment; none if it is in none. */
static struct elf_table bytes_at(const struct elf *elf, uint64_t address) {
    for (size_t i = 0; address && i < elf->header.e_phnum; i++) {
        elf_segment segment = segment_at(elf, i);
        uint64_t within = address - segment.p_vaddr;
        if (segment.p_type == PT_LOAD && address >= segment.p_vaddr && within < segment.p_filesz)
            return (struct elf_table){segment.p_offset + within, segment.p_filesz - within};
    }
    return (struct elf_table){0};
}

static uint64_t value_of(const struct elf_file *file, int64_t tag) {
    uint64_t value = 0;
    for (size_t i = 0; i < file->facts.dynamic.count; i++) {
        elf_dynamic entry = elf_dynamic_at(file, i);
        if (entry.d_tag == tag) value = entry.d_un.d_val;
    }
    return value;
}

static bool read_word(const struct elf *elf, struct elf_table bytes, uint64_t index,
                      uint32_t *word) {
    if (index >= bytes.count / sizeof *word) return false;
    memcpy(word, elf->bytes + bytes.offset + index * sizeof *word, sizeof *word);
    return true;
}

/* No entry says how many symbols there are. The last chain of the hash table ends with them. */
static bool count_symbols(const struct elf *elf, const struct elf_file *file, uint64_t *count) {
    uint32_t buckets, first, filter, word = 0;
    struct elf_table hash = bytes_at(elf, value_of(file, DT_GNU_HASH));
    if (!hash.count) {
        (void)read_word(elf, bytes_at(elf, value_of(file, DT_HASH)), 1, &word);
        *count = word;
        return true;
    }
    if (!read_word(elf, hash, 0, &buckets) || !read_word(elf, hash, 1, &first) ||
        !read_word(elf, hash, 2, &filter))
        return false;
    uint64_t at = 4 + (uint64_t)filter * (sizeof(ElfW(Addr)) / sizeof word), last = 0;
    for (uint32_t i = 0; i < buckets; i++) {
        if (!read_word(elf, hash, at++, &word)) return false;
        if (word > last) last = word;
    }
    *count = first;
    if (!last || last < first) return true;
    for (*count = last; read_word(elf, hash, at + (*count)++ - first, &word);) {
        if (word & 1) return true;
    }
    return false;
}

static bool find_version_needs(const struct elf *elf, struct elf_file *file) {
    uint64_t address = value_of(file, DT_VERNEED);
    if (!address) return true;
    struct elf_table room = bytes_at(elf, address), *needs = &file->facts.version_needs;
    needs->offset = room.offset;
    elf_version_need need;
    for (uint64_t at = 0; at + sizeof need <= room.count && needs->count++ < DYNAMIC_LIMIT;
         at += need.vn_next) {
        memcpy(&need, elf->bytes + room.offset + at, sizeof need);
        if (!need.vn_next) return true;
    }
    return false;
}

static bool find_tables(const struct elf *elf, struct elf_file *file) {
    struct elf_facts *facts = &file->facts;
    size_t room = elf->dynamic.p_filesz / sizeof(elf_dynamic), count = 0;
    facts->dynamic = (struct elf_table){elf->dynamic.p_offset, room};
    while (count <= DYNAMIC_LIMIT && elf_dynamic_at(file, count).d_tag != DT_NULL) count++;
    facts->dynamic.count = count;

    facts->strings = bytes_at(elf, value_of(file, DT_STRTAB));
    uint64_t size = value_of(file, DT_STRSZ), symbols = 0;
    if (count > DYNAMIC_LIMIT || !size || size > facts->strings.count ||
        elf->bytes[facts->strings.offset + size - 1])
        return false;
    facts->strings.count = size;

    facts->symbols = bytes_at(elf, value_of(file, DT_SYMTAB));
    if (!count_symbols(elf, file, &symbols) || symbols > facts->symbols.count / sizeof(elf_symbol))
        return false;
    facts->symbols.count = symbols;
    return find_version_needs(elf, file);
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

static bool check_texts(struct elf_file *file) {
    for (size_t i = 0; i < file->facts.dynamic.count; i++) {
        elf_dynamic entry = elf_dynamic_at(file, i);
        if (entry.d_tag != DT_NEEDED && entry.d_tag != DT_RUNPATH && entry.d_tag != DT_RPATH &&
            entry.d_tag != DT_SONAME)
            continue;
        const char *text = elf_string(file, entry.d_un.d_val);
        if (entry.d_un.d_val >= file->facts.strings.count ||
            strnlen(text, SEARCH_PATH_LIMIT) == SEARCH_PATH_LIMIT)
            return false;
        note_origin(text, &file->facts);
    }
    return true;
}

static void note_symbols(struct elf_file *file) {
    static const char *const late_calls[] = {"dlopen", "dlmopen", "dladdr", "dladdr1", "dlinfo"};
    for (size_t i = 0; i < file->facts.symbols.count; i++) {
        elf_symbol symbol = elf_symbol_at(file, i);
        if (ELF64_ST_BIND(symbol.st_info) == STB_GNU_UNIQUE) file->facts.has_unique = true;
        if (symbol.st_shndx == SHN_UNDEF &&
            strcmp(elf_string(file, symbol.st_name), "dlclose") == 0)
            file->facts.dlclose_symbol = i;
        for (size_t call = 0; symbol.st_shndx == SHN_UNDEF && call < COUNT_OF(late_calls); call++) {
            if (strcmp(elf_string(file, symbol.st_name), late_calls[call]) == 0)
                file->facts.opens_late = true;
        }
    }
}

/* The paths that code makes from its own folder are in no table, but their text is in the file. */
static void note_late_paths(const struct elf *elf, struct elf_facts *facts) {
    size_t loaded = 0;
    for (size_t i = 0; i < elf->header.e_phnum; i++) {
        elf_segment segment = segment_at(elf, i);
        if (segment.p_type == PT_LOAD && segment.p_offset + segment.p_filesz > loaded)
            loaded = segment.p_offset + segment.p_filesz;
    }
    const char *at = elf->bytes, *end = at + loaded;
    for (uint32_t rise = 0; end - at >= 3;) {
        const char *next = memmem(at, (size_t)(end - at), "../", 3);
        if (!next) break;
        rise = next == at ? rise + 1 : 1;
        if (rise > facts->origin_rise) facts->origin_rise = rise;
        at = next + 3;
    }
}

davit_status elf_check(struct base *base, const void *bytes, size_t size, struct elf_facts *facts) {
    struct elf elf = {.base = base, .bytes = bytes, .size = size};
    struct elf_file file = {.bytes = bytes, .size = size};
    *facts = file.facts;
    TRY(check_header(&elf));
    TRY(check_segments(&elf, &file.facts));
    TRY(check_sections(&elf));
    if (!find_tables(&elf, &file) || !check_texts(&file))
        return refuse(&elf, "its dynamic section is damaged");
    note_symbols(&file);
    /* The compiler's start files bring one to every library. */
    file.facts.has_initialiser = value_of(&file, DT_INIT_ARRAYSZ) > sizeof(ElfW(Addr));
    if (file.facts.opens_late) note_late_paths(&elf, &file.facts);
    *facts = file.facts;
    return DAVIT_OK;
}

bool elf_is_foreign(const elf_header *header) {
    return memcmp(header->e_ident, ELFMAG, SELFMAG) == 0 && header->e_machine &&
           (header->e_ident[EI_CLASS] != __ehdr_start.e_ident[EI_CLASS] ||
            header->e_machine != __ehdr_start.e_machine);
}

elf_dynamic elf_dynamic_at(const struct elf_file *file, size_t index) {
    elf_dynamic entry = {0};
    if (index < file->facts.dynamic.count)
        memcpy(&entry, file->bytes + file->facts.dynamic.offset + index * sizeof entry,
               sizeof entry);
    return entry;
}

const char *elf_string(const struct elf_file *file, uint64_t offset) {
    const struct elf_table *strings = &file->facts.strings;
    return offset < strings->count ? file->bytes + strings->offset + offset : "";
}

const char *elf_text_at(const struct elf_file *file, size_t index, int64_t tag) {
    elf_dynamic entry = elf_dynamic_at(file, index);
    return entry.d_tag == tag ? elf_string(file, entry.d_un.d_val) : NULL;
}

const char *elf_text(const struct elf_file *file, int64_t tag) {
    for (size_t i = file->facts.dynamic.count; i-- > 0;) {
        elf_dynamic entry = elf_dynamic_at(file, i);
        if (entry.d_tag == tag) return elf_string(file, entry.d_un.d_val);
    }
    return NULL;
}

elf_symbol elf_symbol_at(const struct elf_file *file, size_t index) {
    elf_symbol symbol;
    memcpy(&symbol, file->bytes + file->facts.symbols.offset + index * sizeof symbol,
           sizeof symbol);
    return symbol;
}

enum export_kind elf_export_kind(const elf_symbol *symbol) {
    if (symbol->st_shndx == SHN_UNDEF || symbol->st_shndx == SHN_ABS ||
        ELF64_ST_TYPE(symbol->st_info) == STT_NOTYPE ||
        ELF64_ST_VISIBILITY(symbol->st_other) != STV_DEFAULT)
        return EXPORT_NONE;
    switch (ELF64_ST_BIND(symbol->st_info)) {
    case STB_GLOBAL: return EXPORT_STRONG;
    case STB_WEAK: return EXPORT_WEAK;
    case STB_GNU_UNIQUE: return EXPORT_UNIQUE;
    default: return EXPORT_NONE;
    }
}

bool elf_is_writable(const struct elf_file *file, uint64_t address) {
    struct elf elf = {.bytes = file->bytes};
    memcpy(&elf.header, file->bytes, sizeof elf.header);
    bool is_writable = false;
    for (size_t i = 0; i < elf.header.e_phnum; i++) {
        elf_segment segment = segment_at(&elf, i);
        if (address - segment.p_vaddr >= segment.p_memsz) continue;
        if (segment.p_type == PT_GNU_RELRO) return false;
        if (segment.p_type == PT_LOAD && (segment.p_flags & PF_W)) is_writable = true;
    }
    return is_writable;
}
