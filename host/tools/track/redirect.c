#include "tools/track/redirect.h"

#include <dlfcn.h>
#include <link.h>
#include <stdbool.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

struct redirecting {
    const struct redirection *list;
    size_t count;
};

static uintptr_t original_of(const struct redirection *redirection) {
    uintptr_t address;
    memcpy(&address, redirection->original, sizeof address);
    return address;
}

/* The page stays writable. */
static bool unseal(const void *address, int rights) {
    size_t size = (size_t)sysconf(_SC_PAGESIZE);
    return !mprotect((char *)address - (uintptr_t)address % size, size, rights | PROT_WRITE);
}

/* It reads the padding between variables too. */
__attribute__((no_sanitize("address"))) static void
replace_pointers(const struct redirecting *redirecting, uintptr_t *word, size_t count) {
    uintptr_t least = UINTPTR_MAX, most = 0;
    for (size_t i = 0; i < redirecting->count; i++) {
        uintptr_t original = original_of(&redirecting->list[i]);
        if (original && original < least) least = original;
        if (original > most) most = original;
    }
    for (; count--; word++) {
        for (size_t i = 0; *word >= least && *word <= most && i < redirecting->count; i++) {
            if (*word == original_of(&redirecting->list[i]) && unseal(word, PROT_READ))
                *word = (uintptr_t)redirecting->list[i].replacement;
        }
    }
}

/* What a file gives values to holds its bound calls, and tables such as cJSON's. The originals'
 * pointers start as zero, so they lie beyond that. */
static int edit_object(struct dl_phdr_info *object, size_t size, void *redirecting) {
    (void)size;
    for (size_t i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        uintptr_t start = object->dlpi_addr + segment->p_vaddr;
        uintptr_t first = (start + sizeof start - 1) / sizeof start;
        uintptr_t end = (start + segment->p_filesz) / sizeof start;
        if (segment->p_type == PT_LOAD && (segment->p_flags & PF_W) && end > first)
            replace_pointers(redirecting, (uintptr_t *)(first * sizeof start), end - first);
    }
    return 0;
}

/* A function may have several names and versions. Each that is edited makes way for the next. The
 * symbols may share a page with code. */
static bool edit_symbols(const struct redirection *redirection) {
    void *original = (void *)original_of(redirection), *found;
    Dl_info info;
    while (original && dladdr1(original, &info, &found, RTLD_DL_SYMENT) &&
           info.dli_saddr == original) {
        ElfW(Sym) *symbol = found;
        if (!unseal(&symbol->st_value, PROT_READ | PROT_EXEC)) return false;
        symbol->st_value += (uintptr_t)redirection->replacement - (uintptr_t)original;
    }
    return true;
}

void redirect(const struct redirection *list, size_t count) {
    for (size_t i = 0; i < count; i++) {
        void *original = dlsym(RTLD_NEXT, list[i].name);
        memcpy(list[i].original, (const void *)&original, sizeof original);
    }
    (void)dlerror();
    for (size_t i = 0; i < count; i++) {
        if (!edit_symbols(&list[i])) return;
    }
    dl_iterate_phdr(edit_object, &(struct redirecting){list, count});
}

void function_find(void *pointer, const char *name) {
    void *function = dlsym(RTLD_DEFAULT, name);
    if (!function) (void)dlerror();
    memcpy(pointer, (const void *)&function, sizeof function);
}
