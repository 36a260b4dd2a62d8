#include "os/path.h"

#include "base/hash.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

const char *path_leaf(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool path_has_suffix(const char *path, const char *suffix) {
    size_t length = strlen(path);
    return length >= strlen(suffix) && davit_text_equal(path + length - strlen(suffix), suffix);
}

bool path_is_folder(const char *path) {
    struct stat facts;
    return stat(path, &facts) == 0 && S_ISDIR(facts.st_mode);
}

/* Files are dated by the coarse clock, and on some file systems only to every other second. */
uint64_t path_stamp(const char *path) {
    struct timespec now;
    struct stat facts;
    clock_gettime(CLOCK_REALTIME_COARSE, &now);
    if (stat(path, &facts)) return 1;
    struct timespec changed = facts.st_ctim;
    time_t certain = changed.tv_sec + (changed.tv_nsec ? 0 : 2);
    if (now.tv_sec < certain || (now.tv_sec == certain && now.tv_nsec <= changed.tv_nsec)) return 0;
    return hash_pair(hash_pair(facts.st_dev, facts.st_ino),
                     hash_pair((uint64_t)changed.tv_sec, (uint64_t)changed.tv_nsec)) |
           2;
}

uint64_t folder_identity(const char *path) {
    struct stat facts;
    if (stat(path, &facts) || !S_ISDIR(facts.st_mode)) return 0;
    return hash_pair(facts.st_dev, facts.st_ino) | 1;
}

bool path_exists(const char *path) {
    return access(path, F_OK) == 0 || errno == EACCES;
}

char *path_join(struct base *base, const char *folder, const char *leaf) {
    size_t size = strlen(folder) + strlen(leaf) + sizeof "/";
    char *path = mem_alloc(base, size);
    bool separated = !*folder || path_has_suffix(folder, "/");
    if (path) (void)snprintf(path, size, "%s%s%s", folder, separated ? "" : "/", leaf);
    return path;
}

char *path_folder(struct base *base, const char *path) {
    size_t length = (size_t)(path_leaf(path) - path);
    char *folder = mem_copy_text(base, length ? path : ".");
    if (folder && length) folder[length > 1 ? length - 1 : 1] = '\0';
    return folder;
}

char *path_anchor(struct base *base, const char *path) {
    char working[PATH_MAX];
    bool is_relative = *path != '/' && getcwd(working, sizeof working);
    return path_join(base, is_relative ? working : "", path);
}

char *path_real(struct base *base, const char *path) {
    char resolved[PATH_MAX];
    return realpath(path, resolved) ? mem_copy_text(base, resolved) : path_anchor(base, path);
}

char *path_absolute(struct base *base, const char *path) {
    const char *leaf = path_leaf(path);
    if (!*leaf || strcmp(leaf, ".") == 0 || strcmp(leaf, "..") == 0) return path_real(base, path);
    char *folder = path_folder(base, path);
    char *real = folder ? path_real(base, folder) : NULL;
    char *absolute = real ? path_join(base, real, leaf) : NULL;
    mem_free(base, real);
    mem_free(base, folder);
    return absolute;
}

/* Respells `leaf`, the last part of `path`, as the first entry of its folder that differs from it
 * only in case. */
static bool respell_leaf(char *path, char *leaf) {
    char first = *leaf;
    *leaf = '\0';
    DIR *folder = opendir(*path ? path : ".");
    *leaf = first;
    if (!folder) return false;
    bool found = false;
    for (const struct dirent *entry; (entry = readdir(folder)) != NULL;) {
        if (!davit_text_equal(entry->d_name, leaf) || (found && strcmp(entry->d_name, leaf) > 0))
            continue;
        memcpy(leaf, entry->d_name, strlen(leaf) + 1);
        found = true;
    }
    (void)closedir(folder);
    return found;
}

/* Where a part of the path exists only in another ASCII case, spells it that way. */
static void path_respell(char *path) {
    bool found = strlen(path) < PATH_MAX && !path_exists(path);
    for (char *part = path + strspn(path, "/"); found && *part; part += strspn(part, "/")) {
        char *end = part + strcspn(part, "/");
        char separator = *end;
        *end = '\0';
        found = path_exists(path) || respell_leaf(path, part);
        *end = separator;
        part = end;
    }
}

char *path_as_written(struct base *base, const char *file, const char *written) {
    char *folder = file && *written != '/' ? path_folder(base, file) : mem_copy_text(base, "");
    char *joined = folder ? path_join(base, folder, written) : NULL;
    mem_free(base, folder);
    if (!joined) return NULL;
    for (char *at = joined + strlen(joined) - strlen(written); *at; at++) {
        if (*at == '\\') *at = '/';
    }
    path_respell(joined);
    return joined;
}

char *path_resolve(struct base *base, const char *file, const char *written) {
    char *joined = path_as_written(base, file, written);
    if (!joined) return NULL;
    /* Resolving links takes a system call for each part, and the file's folder has none. */
    if (file && !strpbrk(written, "/\\") && *written != '.') return joined;
    char *path = path_absolute(base, joined);
    mem_free(base, joined);
    return path;
}
