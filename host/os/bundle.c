#include "os/bundle.h"

#include "base/error.h"
#include "os/file.h"
#include "os/path.h"
#include "os/process.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

struct finder {
    struct bundle *bundle;
    struct base *base;
    const struct bundle_desc *desc;
    const char *folder;             /* real; NULL until it is needed */
    VEC(struct member *) outsiders; /* libraries from outside that have been looked into */
    bool lacks_memory;
};

/* Inode numbers are reused, and `cp -p` keeps the time of modification, but not that of change. */
static struct file_version version_of(const struct stat *file) {
    return (struct file_version){{(int64_t)file->st_dev, (int64_t)file->st_ino, file->st_size,
                                  file->st_mtim.tv_sec, file->st_mtim.tv_nsec, file->st_ctim.tv_sec,
                                  file->st_ctim.tv_nsec}};
}

struct file_version file_version_of(const char *path) {
    struct stat file;
    return stat(path, &file) == 0 ? version_of(&file) : (struct file_version){0};
}

static size_t origin_length(const char *text, size_t length) {
    if (length >= 9 && memcmp(text, "${ORIGIN}", 9) == 0) return 9;
    if (length < 7 || memcmp(text, "$ORIGIN", 7) != 0) return 0;
    return length > 7 && (isalnum((unsigned char)text[7]) || text[7] == '_') ? 0 : 7;
}

size_t origin_expand(char *to, size_t room, const char *text, size_t length, const char *origin) {
    size_t used = 0;
    for (size_t at = 0; at < length;) {
        size_t token = origin_length(text + at, length - at), size = token ? strlen(origin) : 1;
        if (used + size < room) memcpy(to + used, token ? origin : text + at, size);
        used += size;
        at += token ? token : 1;
    }
    if (room) to[used < room ? used : 0] = '\0';
    return used;
}

/* Moves a path into the bundle's arena. */
static const char *keep(const struct finder *finder, char *path) {
    const char *kept = path ? arena_copy_text(finder->base, &finder->bundle->arena, path) : NULL;
    mem_free(finder->base, path);
    return kept;
}

static bool is_inside(const struct finder *finder, const char *path) {
    size_t length = strlen(finder->folder);
    return strncmp(path, finder->folder, length) == 0 && (path[length] == '/' || length == 1);
}

/* Its folder is resolved, as that is where its $ORIGIN leads. */
static davit_status member_locate(const struct finder *finder, const char *path,
                                  const struct member *loader, struct member **made) {
    struct base *base = finder->base;
    struct member *member = *made = arena_alloc(base, &finder->bundle->arena, sizeof *member);
    if (!member) return DAVIT_NO_MEMORY;
    member->loader = loader;
    member->path = keep(finder, path_absolute(base, path));
    if (!member->path) return DAVIT_NO_MEMORY;
    struct stat facts;
    bool is_link = lstat(member->path, &facts) == 0 && S_ISLNK(facts.st_mode);
    member->real = is_link ? keep(finder, path_real(base, path)) : member->path;
    member->origin = keep(finder, path_folder(base, member->path));
    return member->real && member->origin ? DAVIT_OK : DAVIT_NO_MEMORY;
}

static void member_trim(struct base *base, struct member *member) {
    mem_free(base, (void *)member->file.bytes);
    member->file.bytes = NULL;
}

/* What is checked is what is copied, whatever happens to the original meanwhile. */
static davit_status member_read(const struct finder *finder, struct member *member) {
    struct base *base = finder->base;
    struct elf_file *file = &member->file;
    int descriptor = -1;
    struct stat facts = {0};
    if (file_open(base, member->path, &descriptor, &facts)) return DAVIT_BAD_LIBRARY;
    member->version = version_of(&facts);
    char *bytes = NULL;
    file->size = (size_t)facts.st_size;
    davit_status status = descriptor_read(base, descriptor, &bytes, &file->size);
    (void)close(descriptor);
    file->bytes = bytes;
    if (!status) status = elf_check(base, bytes, file->size, &file->facts);
    if (status) member_trim(base, member);
    return status;
}

static struct member *member_named(const struct bundle *bundle, const char *name) {
    VEC_EACH(alias, &bundle->aliases) {
        if (strcmp(alias->name, name) == 0) return alias->member;
    }
    return NULL;
}

/* A file that was replaced since it was read is still known by its path. */
static struct member *member_at(const struct bundle *bundle, const char *path) {
    char real[PATH_MAX];
    if (!realpath(path, real)) return NULL;
    struct file_version version = file_version_of(real);
    VEC_EACH(member, &bundle->members) {
        if (strcmp((*member)->real, real) == 0 || strcmp((*member)->path, path) == 0 ||
            memcmp(&(*member)->version, &version, sizeof version) == 0)
            return *member;
    }
    return NULL;
}

static davit_status alias_add(const struct finder *finder, const char *name, const char *path,
                              struct member *member) {
    struct bundle *bundle = finder->bundle;
    if (!name || strchr(name, '/') || (!path && member_named(bundle, name))) return DAVIT_OK;
    struct alias alias = {arena_copy_text(finder->base, &bundle->arena, name), path, member};
    return alias.name ? VEC_PUSH(finder->base, &bundle->aliases, alias) : DAVIT_NO_MEMORY;
}

/* Takes over the bytes of a member that has been read, whether it succeeds or not. */
static davit_status member_add(const struct finder *finder, struct member *member) {
    struct bundle *bundle = finder->bundle;
    davit_status status = DAVIT_LIMIT;
    if (bundle->members.count > BUNDLE_LIMIT)
        error_set(finder->base, "it has more than the limit of %d bundled libraries", BUNDLE_LIMIT);
    else
        status = VEC_PUSH(finder->base, &bundle->members, member);
    if (status) member_trim(finder->base, member);
    TRY(status);
    if (member->file.facts.opens_late) bundle->opens_late = true;
    member->needs = arena_alloc(finder->base, &bundle->arena,
                                member->file.facts.dynamic.count * sizeof(struct need));
    if (!member->needs) return DAVIT_NO_MEMORY;
    return alias_add(finder, elf_text(&member->file, DT_SONAME), NULL, member);
}

static bool is_candidate(struct finder *finder, const char *path) {
    struct base *base = finder->base;
    const char *kept = arena_copy_text(base, &finder->bundle->arena, path);
    if (!kept || VEC_PUSH(base, &finder->bundle->sought, kept)) finder->lacks_memory = true;
    elf_header header;
    size_t size;
    return access(path, R_OK) == 0 &&
           (file_peek(base, path, &header, sizeof header, &size) || !elf_is_foreign(&header));
}

/* Gives the next folder of a search path, and steps past it. One that is too long comes as "". */
static bool next_folder(const char **list, const char *origin, char folder[PATH_MAX]) {
    if (!*list || !**list) return false;
    size_t length = strcspn(*list, ":");
    (void)origin_expand(folder, PATH_MAX, length ? *list : ".", length ? length : 1, origin);
    *list += length + ((*list)[length] == ':');
    return true;
}

static bool search_list(struct finder *finder, const char *list, const char *origin,
                        const char *name, char path[PATH_MAX]) {
    while (next_folder(&list, origin, path)) {
        size_t used = strlen(path), room = PATH_MAX - used;
        if (used && (size_t)snprintf(path + used, room, "/%s", name) < room &&
            is_candidate(finder, path))
            return true;
    }
    return false;
}

/* An RPATH serves all that is loaded for its file, and a RUNPATH only the file. The system tries
 * LD_LIBRARY_PATH between the two; here it is last, so that it cannot displace a feature's own. */
static bool search(struct finder *finder, const struct member *user, const char *name,
                   char path[PATH_MAX]) {
    if (strchr(name, '/'))
        return origin_expand(path, PATH_MAX, name, strlen(name), user->origin) < PATH_MAX &&
               is_candidate(finder, path);
    const char *runpath = elf_text(&user->file, DT_RUNPATH);
    for (const struct member *at = user; at && !runpath; at = at->loader) {
        if (!elf_text(&at->file, DT_RUNPATH) &&
            search_list(finder, elf_text(&at->file, DT_RPATH), at->origin, name, path))
            return true;
    }
    return search_list(finder, runpath, user->origin, name, path) ||
           search_list(finder, secure_getenv("LD_LIBRARY_PATH"), "$ORIGIN", name, path);
}

static davit_status find_folder(struct finder *finder) {
    const char *folder = finder->desc->folder;
    if (!finder->folder)
        finder->folder = folder ? keep(finder, path_real(finder->base, folder))
                                : finder->bundle->members.items[0]->origin;
    return finder->folder ? DAVIT_OK : DAVIT_NO_MEMORY;
}

static const char *borrow(const struct finder *finder, const char *name, const char *path) {
    return finder->desc->borrow ? finder->desc->borrow(finder->desc->user, name, path) : NULL;
}

/* Makes a member of a file in the folder, unless the game links that library. */
static davit_status adopt(struct finder *finder, struct member *found, const char *name,
                          struct need *need) {
    davit_status status = member_read(finder, found);
    if (status == DAVIT_BAD_LIBRARY && process_links(name, &(struct elf_file){0})) return DAVIT_OK;
    if (status) return fail_within(finder->base, status, "its library %s", found->path);
    if (process_links(name, &found->file)) {
        member_trim(finder->base, found);
        return DAVIT_OK;
    }
    if (!is_inside(finder, found->path)) found->path = found->real;
    need->member = found;
    return member_add(finder, found);
}

static davit_status resolve(struct finder *finder, const struct member *user, const char *name,
                            struct need *need) {
    char path[PATH_MAX];
    need->member = member_named(finder->bundle, name);
    if (need->member) return DAVIT_OK;
    if (!search(finder, user, name, path)) {
        need->borrowed = borrow(finder, name, NULL);
        return DAVIT_OK;
    }
    struct member *found;
    TRY(find_folder(finder));
    TRY(member_locate(finder, path, user, &found));
    need->found = found->path;
    need->member = member_at(finder->bundle, found->path);
    if (!need->member) need->borrowed = borrow(finder, name, found->path);
    if (!need->member && !need->borrowed &&
        (is_inside(finder, found->path) || is_inside(finder, found->real)))
        TRY(adopt(finder, found, name, need));
    return need->member ? alias_add(finder, name, NULL, need->member) : DAVIT_OK;
}

/* Breadth first, as the system goes. */
static davit_status resolve_from(struct finder *finder, uint32_t first) {
    for (uint32_t at = first; at < finder->bundle->members.count; at++) {
        struct member *member = finder->bundle->members.items[at];
        for (size_t i = 0; i < member->file.facts.dynamic.count; i++) {
            const char *name = elf_text_at(&member->file, i, DT_NEEDED);
            if (name) TRY(resolve(finder, member, name, &member->needs[i]));
        }
    }
    return DAVIT_OK;
}

/* One that cannot be read is left for the system to complain of. */
static davit_status outsider_add(struct finder *finder, const char *path,
                                 const struct member *loader) {
    struct member *outsider;
    TRY(member_locate(finder, path, loader, &outsider));
    VEC_EACH(known, &finder->outsiders) {
        if (strcmp((*known)->real, outsider->real) == 0) return DAVIT_OK;
    }
    TRY(VEC_RESERVE(finder->base, &finder->outsiders, finder->outsiders.count + 1));
    davit_status status = member_read(finder, outsider);
    if (!status) finder->outsiders.items[finder->outsiders.count++] = outsider;
    return status == DAVIT_NO_MEMORY ? status : DAVIT_OK;
}

static davit_status look_into(struct finder *finder, const struct member *outsider) {
    for (size_t i = 0; i < outsider->file.facts.dynamic.count; i++) {
        char path[PATH_MAX];
        const char *name = elf_text_at(&outsider->file, i, DT_NEEDED);
        if (!name) continue;
        bool is_found = search(finder, outsider, name, path);
        struct member *member =
            is_found ? member_at(finder->bundle, path) : member_named(finder->bundle, name);
        if (member && member->loader) member->held_by = outsider->path;
        if (!member && is_found) TRY(outsider_add(finder, path, outsider));
    }
    return DAVIT_OK;
}

static bool hold_needs(const struct member *member) {
    bool changed = false;
    for (size_t i = 0; member->held_by && i < member->file.facts.dynamic.count; i++) {
        struct member *needed = member->needs[i].member;
        if (!needed || needed->held_by || !needed->loader) continue;
        needed->held_by = member->held_by;
        changed = true;
    }
    return changed;
}

/* A library from outside is not edited, so it would never find a copy. What it links stays put. */
static davit_status find_held(struct finder *finder) {
    VEC_EACH(member, &finder->bundle->members) {
        for (size_t i = 0; i < (*member)->file.facts.dynamic.count; i++) {
            const struct need *need = &(*member)->needs[i];
            if (need->found && !need->member && !need->borrowed)
                TRY(outsider_add(finder, need->found, *member));
        }
    }
    for (uint32_t at = 0; at < finder->outsiders.count; at++)
        TRY(look_into(finder, finder->outsiders.items[at]));
    for (bool changed = true; changed;) {
        changed = false;
        VEC_EACH(member, &finder->bundle->members) changed |= hold_needs(*member);
    }
    return DAVIT_OK;
}

static bool links_copy(const struct bundle *bundle, const struct elf_file *file) {
    for (size_t i = 0; i < file->facts.dynamic.count; i++) {
        const char *name = elf_text_at(file, i, DT_NEEDED);
        const struct member *member = name ? member_named(bundle, name) : NULL;
        if (member && !member->held_by) return true;
    }
    return false;
}

/* A library that may never be opened cannot fail the load. */
static davit_status consider_late(struct finder *finder, const char *path) {
    struct bundle *bundle = finder->bundle;
    struct member *found, *known = member_at(bundle, path);
    TRY(member_locate(finder, path, NULL, &found));
    if (bundle->members.count == 1)
        return known ? DAVIT_OK : VEC_PUSH(finder->base, &bundle->loose, found->path);
    if (known) return alias_add(finder, path_leaf(path), found->path, known);
    davit_status status = member_read(finder, found);
    if (status) return status == DAVIT_NO_MEMORY ? status : DAVIT_OK;
    if (!links_copy(bundle, &found->file)) {
        member_trim(finder->base, found);
        return VEC_PUSH(finder->base, &bundle->loose, found->path);
    }
    uint32_t first = bundle->members.count;
    TRY(member_add(finder, found));
    TRY(alias_add(finder, path_leaf(path), found->path, found));
    status = resolve_from(finder, first);
    for (uint32_t i = first; i < bundle->members.count; i++)
        bundle->members.items[i]->is_late = true;
    return status == DAVIT_BAD_LIBRARY ? DAVIT_OK : status;
}

/* Links to folders are not followed. */
static davit_status find_late(struct finder *finder, const char *folder, unsigned depth) {
    enum { DEPTH_LIMIT = 3 };
    struct listing listing = {0};
    davit_status status = folder_list(finder->base, folder, &listing);
    for (uint32_t i = 0; !status && i < listing.names.count; i++) {
        const char *name = listing.names.items[i];
        char *path = path_join(finder->base, folder, name);
        struct stat facts;
        if (!path)
            status = DAVIT_NO_MEMORY;
        else if (path_has_suffix(name, ".so") || strstr(name, ".so."))
            status = consider_late(finder, path);
        else if (depth < DEPTH_LIMIT && *name != '.' && !lstat(path, &facts) &&
                 S_ISDIR(facts.st_mode))
            status = find_late(finder, path, depth + 1);
        mem_free(finder->base, path);
    }
    listing_free(finder->base, &listing);
    return status;
}

static davit_status find_all(struct finder *finder) {
    struct member *plugin;
    TRY(member_locate(finder, finder->desc->plugin, NULL, &plugin));
    TRY(member_read(finder, plugin));
    TRY(member_add(finder, plugin));
    TRY(resolve_from(finder, 0));
    if (finder->bundle->members.count > 1) TRY(find_held(finder));
    if (!finder->bundle->opens_late) return DAVIT_OK;
    TRY(find_folder(finder));
    return find_late(finder, finder->folder, 0);
}

davit_status bundle_find(struct bundle *bundle, struct base *base, const struct bundle_desc *desc) {
    struct finder finder = {.bundle = bundle, .base = base, .desc = desc};
    davit_status status = find_all(&finder);
    VEC_EACH(outsider, &finder.outsiders) member_trim(base, *outsider);
    VEC_FREE(base, &finder.outsiders);
    return finder.lacks_memory ? DAVIT_NO_MEMORY : status;
}

const struct member *bundle_lend(const struct bundle *bundle, const char *name, const char *path) {
    const struct member *member = path ? member_at(bundle, path) : member_named(bundle, name);
    return member && member->copy ? member : NULL;
}

const char *bundle_file_named(const struct bundle *bundle, const char *name) {
    const struct member *member = member_named(bundle, name);
    if (member && member != bundle->members.items[0]) return member->path;
    VEC_EACH(path, &bundle->loose) {
        if (strcmp(path_leaf(*path), name) == 0) return *path;
    }
    return NULL;
}

void bundle_trim(struct bundle *bundle, struct base *base) {
    VEC_EACH(member, &bundle->members) member_trim(base, *member);
}

void bundle_free(struct bundle *bundle, struct base *base) {
    bundle_trim(bundle, base);
    VEC_FREE(base, &bundle->members);
    VEC_FREE(base, &bundle->aliases);
    VEC_FREE(base, &bundle->loose);
    VEC_FREE(base, &bundle->sought);
    arena_free(base, &bundle->arena);
}
