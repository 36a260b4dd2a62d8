#include "feature/library_warnings.h"

#include "base/error.h"
#include "os/path.h"
#include "os/process.h"

#include <stdio.h>

#define warn(desc, code, ...)                                                                      \
    base_log((desc)->base, DAVIT_LOG_WARNING, code, (desc)->feature, __VA_ARGS__)

/* The first few symbols of some kind, as a message lists them. */
struct symbol_list {
    char text[MESSAGE_SIZE / 2];
    size_t shown, count;
};

static void symbol_list_add(struct symbol_list *list, const char *symbol, const char *definer) {
    size_t used = strlen(list->text), room = sizeof list->text - used;
    list->count++;
    if ((size_t)snprintf(list->text + used, room, "%s'%.200s' (%.100s)", used ? ", " : "", symbol,
                         path_leaf(definer)) < room)
        list->shown++;
    else
        list->text[used] = '\0';
}

static const char *symbol_list_rest(const struct symbol_list *list) {
    return list->count > list->shown ? " and more" : "";
}

/* Some toolchains export these from every library. */
static bool is_in_every_library(const char *symbol) {
    return strcmp(symbol, ENTRY_SYMBOL) == 0 || strcmp(symbol, "_init") == 0 ||
           strcmp(symbol, "_fini") == 0 || strncmp(symbol, "__", 2) == 0;
}

static void warn_of_symbols(const struct warning_desc *desc, const struct member *member) {
    const struct elf_file *file = &member->file;
    struct symbol_list taken = {0}, split = {0};
    for (size_t i = 0; i < file->facts.symbols.count; i++) {
        elf_symbol symbol = elf_symbol_at(file, i);
        enum export_kind kind = elf_export_kind(&symbol);
        const char *name = elf_string(file, symbol.st_name), *definer = NULL;
        if (kind == EXPORT_STRONG && !is_in_every_library(name)) definer = process_definer(name);
        if (kind == EXPORT_UNIQUE && elf_is_writable(file, symbol.st_value) &&
            !process_definer(name))
            definer = desc->required_definer(desc->user, name);
        if (definer) symbol_list_add(kind == EXPORT_STRONG ? &taken : &split, name, definer);
    }
    if (taken.count)
        warn(desc, DAVIT_DUPLICATE,
             "%s exports what the process already defines, and may get that in place of its own: "
             "%s%s. Rename it, make it static, or compile with -fvisibility=hidden",
             member->path, taken.text, symbol_list_rest(&taken));
    if (split.count)
        warn(desc, DAVIT_DUPLICATE,
             "%s has its own copy of a unique C++ variable that a required feature has too: %s%s. "
             "To share it, define it in one library and not in a header",
             member->path, split.text, symbol_list_rest(&split));
}

/* The system remembers the bare name that a library was opened by, and answers by that first. */
static bool warn_of_name(const struct warning_desc *desc, const char *name, const char *path,
                         bool is_taken) {
    const char *rival = is_taken ? NULL : desc->name_rival(desc->user, name, path);
    if (is_taken)
        warn(desc, DAVIT_DUPLICATE,
             "dlopen(\"%s\") will not give %s while an older version, or another feature, has a "
             "library that it opened by that name. Open it by a path from dladdr()",
             name, path);
    if (rival)
        warn(desc, DAVIT_DUPLICATE,
             "dlopen(\"%s\") may not give %s, since '%s' has a library of that name too, and both "
             "get the one that is opened first. Open it by a path from dladdr(), or rename it",
             name, path, rival);
    return is_taken || rival;
}

static void warn_of_aliases(const struct warning_desc *desc, const struct member *member) {
    VEC_EACH(alias, &desc->library->bundle.aliases) {
        if (alias->member != member) continue;
        const char *other = process_find(alias->name).path;
        bool is_taken = other && !process_links(alias->name, &member->file);
        if (warn_of_name(desc, alias->name, member->path, is_taken)) return;
    }
}

static void warn_of_other_builds(const struct warning_desc *desc, const struct member *member) {
    for (size_t i = 0; i < member->file.facts.dynamic.count; i++) {
        const struct need *need = &member->needs[i];
        const char *name = elf_text_at(&member->file, i, DT_NEEDED);
        if (need->found && !need->member && !need->borrowed &&
            process_has_other(desc->base, name, need->found))
            warn(desc, DAVIT_RESIDENT,
                 "%s is not used, since the process has another build of %s. Only a library in the "
                 "feature's folder is its own, and reloads with it",
                 need->found, name);
    }
}

void library_warn(const struct warning_desc *desc) {
    const struct library *library = desc->library;
    VEC_EACH(item, &library->bundle.members) {
        const struct member *member = *item;
        if (member->held_by)
            warn(desc, DAVIT_RESIDENT,
                 "%s is linked by %s, from outside the feature's folder. So it is not copied or "
                 "reloaded, and must not be written over",
                 member->path, member->held_by);
        else if (!member->is_late)
            warn_of_symbols(desc, member);
        warn_of_other_builds(desc, member);
        if (library->bundle.opens_late && member->copy && member != library_plugin(library))
            warn_of_aliases(desc, member);
    }
    VEC_EACH(path, &library->bundle.loose) {
        (void)warn_of_name(desc, path_leaf(*path), *path, library_loose_is_taken(library, *path));
    }
}
