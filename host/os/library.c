#include "os/library.h"

#include "base/error.h"
#include "os/elf_edit.h"
#include "os/late_close.h"
#include "os/path.h"
#include "os/process.h"
#include "os/system.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>

enum { RISE_LIMIT = 16 };

/* How much of the plugin's path is a folder that has every member, and all that they look in. */
static size_t mirror_root(const struct bundle *bundle) {
    const char *plugin = bundle->members.items[0]->path;
    size_t root = strlen(plugin);
    VEC_EACH(member, &bundle->members) {
        const char *path = (*member)->path;
        size_t length = strlen(path);
        for (uint32_t i = 0; i <= (*member)->file.facts.origin_rise && i <= RISE_LIMIT; i++) {
            while (length && path[--length] != '/') continue;
        }
        while (length && (length > root || strncmp(path, plugin, length + 1) != 0)) {
            while (path[--length] != '/') continue;
        }
        root = length;
    }
    return root;
}

/* Whether a dlopen() by name has copies to find. */
static bool has_names(const struct library *library) {
    return library->bundle.opens_late && library->bundle.members.count > 1 &&
           !strpbrk(library->site.path, ":$");
}

/* A search path that leads to the copies by their names, and then to the real folders. What is
 * loaded from those may outlast the mirror, so its own $ORIGIN must not be in that. */
static char *real_search_path(const struct library *library, struct arena *arena,
                              const struct member *member, const char *list) {
    const char *origin = strpbrk(member->origin, ":$") ? "$ORIGIN" : member->origin;
    size_t size = strlen(library->site.path) + sizeof SITE_NAMES ":" +
                  origin_expand(NULL, 0, list, strlen(list), origin);
    char *text = arena_alloc(library->site.copies->base, arena, size);
    if (!text) return NULL;
    if (has_names(library))
        (void)snprintf(text, size, "%s" SITE_NAMES "%s", library->site.path, *list ? ":" : "");
    size_t used = strlen(text);
    (void)origin_expand(text + used, size - used, list, strlen(list), origin);
    return text;
}

/* The name to link a library by, if it is not the one that was written. */
static const char *new_name(const struct need *need, const char *name) {
    if (need->member && need->member->copy) return need->member->copy;
    if (need->borrowed) return need->borrowed;
    return strchr(name, '$') ? need->found : NULL;
}

static davit_status plan_edit(const struct library *library, struct arena *arena,
                              const struct member *member, size_t index, struct elf_edit *edit) {
    const struct elf_file *file = &member->file;
    int64_t tag = edit->tag = elf_dynamic_at(file, index).d_tag;
    const char *text = elf_text_at(file, index, tag);
    if (tag == DT_NEEDED) edit->text = new_name(&member->needs[index], text);
    if (tag == DT_SONAME && member != library_plugin(library)) {
        edit->text = member->copy;
        /* A file with no search path gets one in the place of its name. */
        if (has_names(library) && !elf_text(file, DT_RUNPATH) && !elf_text(file, DT_RPATH))
            tag = edit->tag = DT_RPATH, text = "";
    }
    if ((tag != DT_RUNPATH && tag != DT_RPATH) || !library->site.is_mirror) return DAVIT_OK;
    edit->text = real_search_path(library, arena, member, text);
    return edit->text ? DAVIT_OK : DAVIT_NO_MEMORY;
}

static davit_status write_member(const struct library *library, const struct member *member) {
    struct base *base = library->site.copies->base;
    const struct elf_file *file = &member->file;
    struct arena arena = {0};
    struct elf_edit *edits = arena_alloc(base, &arena, file->facts.dynamic.count * sizeof *edits);
    davit_status status = edits ? DAVIT_OK : DAVIT_NO_MEMORY;
    for (size_t i = 0; !status && i < file->facts.dynamic.count; i++)
        status = plan_edit(library, &arena, member, i, &edits[i]);
    char *edited = NULL;
    size_t size = 0;
    if (!status) status = elf_edit(base, file, edits, &edited, &size);
    if (!status)
        status = site_write(&library->site, member->path, member->copy,
                            edited ? edited : file->bytes, size);
    mem_free(base, edited);
    arena_free(base, &arena);
    return status;
}

/* So that a dlopen() of a member, by any of its names, gives the copy. */
static davit_status write_alias(struct library *library, const struct alias *alias) {
    const struct member *member = alias->member;
    const struct site *site = &library->site;
    if (!member->copy) return DAVIT_OK;
    TRY(site_name(site, alias->name, member->copy));
    if (!alias->path || strcmp(alias->path, member->path) == 0 ||
        strncmp(alias->path, member->path, site->root + 1) != 0)
        return DAVIT_OK;
    const char *place = site_place(site, &library->bundle.arena, alias->path);
    return place ? site_link(site, alias->path, place, member->copy) : DAVIT_NO_MEMORY;
}

davit_status library_copy(struct library *library, struct copies *copies,
                          const struct bundle_desc *desc) {
    struct bundle *bundle = &library->bundle;
    TRY(bundle_find(bundle, copies->base, desc));
    bool is_mirror = bundle->members.count > 1 || bundle->opens_late ||
                     library_plugin(library)->file.facts.uses_origin;
    TRY(site_open(&library->site, copies, &bundle->arena, is_mirror, mirror_root(bundle)));
    VEC_EACH(member, &bundle->members) {
        if ((*member)->held_by) continue;
        (*member)->copy = site_place(&library->site, &bundle->arena, (*member)->path);
        if (!(*member)->copy) return DAVIT_NO_MEMORY;
    }
    VEC_EACH(member, &bundle->members) {
        if ((*member)->copy) TRY(write_member(library, *member));
    }
    if (!has_names(library)) return DAVIT_OK;
    VEC_EACH(alias, &bundle->aliases) TRY(write_alias(library, alias));
    return DAVIT_OK;
}

static bool is_linked_copy(const struct member *member) {
    return member->copy && !member->is_late;
}

/* Visits each library that a copy links and that is no copy itself. */
static void visit_outside(const struct bundle *bundle,
                          void (*visit)(const char *name, const char *found)) {
    VEC_EACH(member, &bundle->members) {
        const struct elf_file *file = &(*member)->file;
        for (size_t i = 0; is_linked_copy(*member) && i < file->facts.dynamic.count; i++) {
            const struct need *need = &(*member)->needs[i];
            const char *name = elf_text_at(file, i, DT_NEEDED);
            if (!name || need->borrowed || (need->member && need->member->copy)) continue;
            visit(strchr(name, '$') && need->found ? need->found : name, need->found);
        }
    }
}

/* One that cannot be loaded alone is loaded with the plugin. */
static void load_ahead(const char *name, const char *found) {
    if (process_find(name).path) return;
    void *handle = dlopen(found ? found : name, RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
    if (handle) (void)dlclose(handle);
    if (!handle) (void)dlerror();
}

static void pin(const char *name, const char *found) {
    (void)found;
    process_pin(name);
}

/* A library that is loaded with the copies takes their templates and inline functions for its own,
 * and so keeps them mapped. That is only meant if they replace operator new. */
static bool would_be_captured(const struct bundle *bundle) {
    bool has_weak = false;
    VEC_EACH(member, &bundle->members) {
        const struct elf_file *file = &(*member)->file;
        for (size_t i = 0; is_linked_copy(*member) && i < file->facts.symbols.count; i++) {
            elf_symbol symbol = elf_symbol_at(file, i);
            enum export_kind kind = elf_export_kind(&symbol);
            if (kind == EXPORT_WEAK || kind == EXPORT_UNIQUE) has_weak = true;
            if (kind == EXPORT_STRONG && strncmp(elf_string(file, symbol.st_name), "_Znw", 4) == 0)
                return false;
        }
    }
    return has_weak;
}

/* The path of a copy would mean nothing to the reader, and the caller names the plugin. */
static davit_status fail_as_system(const struct library *library, struct base *base,
                                   const char *cause) {
    size_t length = strlen(library_plugin(library)->copy);
    if (strncmp(cause, library_plugin(library)->copy, length) == 0 && cause[length] == ':')
        cause += length + strspn(cause + length, ": ");
    char text[MESSAGE_SIZE] = "";
    for (size_t used = 0; *cause && used < sizeof text; used += length) {
        const struct member *named = NULL;
        VEC_EACH(member, &library->bundle.members) {
            const char *copy = (*member)->copy;
            if (copy && strncmp(cause, copy, strlen(copy)) == 0) named = *member;
        }
        length = named ? strlen(named->path) : 1;
        (void)snprintf(text + used, sizeof text - used, "%.*s", (int)length,
                       named ? named->path : cause);
        cause += named ? strlen(named->copy) : 1;
    }
    return fail(base, DAVIT_BAD_LIBRARY, "%s", text);
}

davit_status library_map(struct library *library, struct base *base) {
    struct bundle *bundle = &library->bundle;
    /* A library that was linked with -ffast-math sets flush-to-zero as it loads. */
    const struct float_mode mode = float_mode_get();
    if (would_be_captured(bundle)) visit_outside(bundle, load_ahead);
    library->handle = dlopen(library_plugin(library)->copy, RTLD_NOW | RTLD_LOCAL);
    float_mode_set(&mode);
    if (!library->handle) {
        const char *cause = dlerror();
        return fail_as_system(library, base, cause ? cause : "the system's loader refused it");
    }
    visit_outside(bundle, pin);
    VEC_EACH(member, &bundle->members) {
        if (!is_linked_copy(*member)) continue;
        (*member)->address = process_find((*member)->copy).address;
        late_close_guard((*member)->copy, &(*member)->file);
    }
    return DAVIT_OK;
}

const struct member *library_close(struct library *library, bool keep_mapped) {
    bool closes = library->handle && !keep_mapped;
    if (closes) (void)dlclose(library->handle);
    const struct member *resident = NULL;
    VEC_EACH(member, &library->bundle.members) {
        if (!(*member)->copy) continue;
        site_erase(&library->site, (*member)->copy);
        /* dlclose() succeeds whether or not it unmaps. The copy has gone, which makes this quick.
         */
        if (closes && !resident && process_find((*member)->copy).path) resident = *member;
        if ((keep_mapped || resident) && (*member)->file.facts.dlclose_symbol) late_close_keep();
    }
    /* What is still loaded from a mirror may yet look for its neighbours there. */
    if (library->site.is_mirror && !(library->bundle.opens_late && library->site.path &&
                                     process_has_under(library->site.path)))
        site_close(&library->site);
    return resident;
}

static void *find_symbol(const struct library *library, const char *name) {
    void *symbol = dlsym(library->handle, name);
    if (!symbol) (void)dlerror();
    return symbol;
}

void *library_function(const struct library *library, const char *name) {
    const struct member *plugin = library_plugin(library);
    void *symbol = find_symbol(library, name);
    /* dlsym() also searches the libraries that this one links. */
    return extent_has(plugin->file.facts.code, (uintptr_t)symbol - plugin->address) ? symbol : NULL;
}

bool library_defines(const struct library *library, const char *name) {
    return library_contains(library, (uintptr_t)find_symbol(library, name));
}

bool library_contains(const struct library *library, uintptr_t address) {
    VEC_EACH(member, &library->bundle.members) {
        if ((*member)->address &&
            extent_has((*member)->file.facts.mapped, address - (*member)->address))
            return true;
    }
    return false;
}

/* Asked for a path that it has never seen, as one in this mirror, the system goes by the file. */
bool library_loose_is_taken(const struct library *library, const char *path) {
    const struct site *site = &library->site;
    const struct link_map *named = process_find(path_leaf(path)).map;
    if (!named || process_links(path_leaf(path), &(struct elf_file){0})) return false;
    if (strncmp(path, library_plugin(library)->path, site->root + 1) != 0) return true;
    char place[2 * PATH_MAX];
    (void)snprintf(place, sizeof place, "%s%s", site->path, path + site->root);
    return process_find(place).map != named;
}

bool library_is_outdated(const struct library *library) {
    VEC_EACH(member, &library->bundle.members) {
        struct file_version now = file_version_of((*member)->path);
        if (memcmp(&now, &(*member)->version, sizeof now) != 0) return true;
    }
    return false;
}

bool library_has_initialiser(const struct library *library) {
    VEC_EACH(member, &library->bundle.members) {
        if (is_linked_copy(*member) && (*member)->file.facts.has_initialiser) return true;
    }
    return false;
}
