#include "os/copies.h"

#include "base/error.h"
#include "os/file.h"
#include "os/path.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#define FOLDER_TEMPLATE COPIES_PREFIX "XXXXXX"
#define ADVICE "set TMPDIR, or the host's temp_path, to another folder"

enum { LOCK_ATTEMPTS = 8, DEPTH_LIMIT = 64 };

davit_status copies_init(struct copies *copies, struct base *base, const char *temp_path) {
    if (!temp_path || !*temp_path) temp_path = secure_getenv("TMPDIR");
    if (!temp_path || !*temp_path) temp_path = "/tmp";
    *copies = (struct copies){.base = base, .temp_path = path_real(base, temp_path)};
    return copies->temp_path ? DAVIT_OK : DAVIT_NO_MEMORY;
}

static int open_folder(int parent, const char *name) {
    return openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
}

/* Never follows a link: the neighbours of a copy are links to the user's files. */
static void remove_tree(int parent, const char *name, unsigned depth) {
    if (unlinkat(parent, name, 0) == 0 || depth > DEPTH_LIMIT + 1) return;
    int descriptor = open_folder(parent, name);
    DIR *folder = descriptor >= 0 ? fdopendir(descriptor) : NULL;
    if (!folder && descriptor >= 0) (void)close(descriptor);
    if (!folder) return;
    for (const struct dirent *entry; (entry = readdir(folder)) != NULL;) {
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            remove_tree(descriptor, entry->d_name, depth + 1);
    }
    (void)closedir(folder);
    (void)unlinkat(parent, name, AT_REMOVEDIR);
}

static void remove_if_stale(int parent, const char *name) {
    int descriptor = open_folder(parent, name);
    if (descriptor < 0) return;
    struct stat facts;
    if (fstat(descriptor, &facts) == 0 && facts.st_uid == geteuid() &&
        flock(descriptor, LOCK_EX | LOCK_NB) == 0)
        remove_tree(parent, name, 0);
    (void)close(descriptor);
}

static void remove_stale_folders(const char *temp_path) {
    DIR *folder = opendir(temp_path);
    if (!folder) return;
    for (const struct dirent *entry; (entry = readdir(folder)) != NULL;) {
        if (strlen(entry->d_name) == strlen(FOLDER_TEMPLATE) &&
            strncmp(entry->d_name, COPIES_PREFIX, strlen(COPIES_PREFIX)) == 0)
            remove_if_stale(dirfd(folder), entry->d_name);
    }
    (void)closedir(folder);
}

/* Until it is locked, another host may take the new folder for a stale one: then this tries again.
 * Where the file system has no locks, nobody can lock it to remove it either. */
static int lock_new_folder(char *folder) {
    char *random_part = folder + strlen(folder) - strlen("XXXXXX");
    for (int attempt = 0; attempt < LOCK_ATTEMPTS; attempt++) {
        memset(random_part, 'X', strlen(random_part));
        if (!mkdtemp(folder)) return -1;
        int descriptor = open_folder(AT_FDCWD, folder);
        if (descriptor < 0 && errno != ENOENT) return -1;
        if (descriptor < 0) continue;
        bool is_taken = flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
        if (!is_taken && path_exists(folder)) return descriptor;
        (void)close(descriptor);
    }
    return -1;
}

static void forget_folder(struct copies *copies) {
    if (copies->folder) (void)close(copies->descriptor);
    mem_free(copies->base, copies->folder);
    copies->folder = NULL;
}

static davit_status fail_in_temp(const struct copies *copies, int number) {
    system_fail(copies->base, number, "write a private copy");
    return fail(copies->base, DAVIT_IO, "%s, in %s; " ADVICE, copies->base->error,
                copies->temp_path);
}

static davit_status prepare_folder(struct copies *copies) {
    struct base *base = copies->base;
    pid_t process = getpid();
    /* A cleaner of old temporary files may have removed the folder of a long-lived host. */
    struct stat facts;
    if (copies->folder && copies->process == process && fstat(copies->descriptor, &facts) == 0 &&
        facts.st_nlink)
        return DAVIT_OK;
    forget_folder(copies);
    struct statvfs system;
    if (statvfs(copies->temp_path, &system) == 0 && (system.f_flag & ST_NOEXEC))
        return fail(base, DAVIT_IO,
                    "its private copy cannot run in %s, which is mounted noexec; " ADVICE,
                    copies->temp_path);
    remove_stale_folders(copies->temp_path);
    char *folder = path_join(base, copies->temp_path, FOLDER_TEMPLATE);
    if (!folder) return DAVIT_NO_MEMORY;
    copies->descriptor = lock_new_folder(folder);
    if (copies->descriptor < 0) {
        davit_status status = fail_in_temp(copies, errno);
        mem_free(base, folder);
        return status;
    }
    copies->folder = folder;
    copies->process = process;
    return DAVIT_OK;
}

/* These leave the cause in errno. */
static bool append(char path[PATH_MAX], const char *part, size_t length) {
    size_t used = strlen(path);
    errno = ENAMETOOLONG;
    return snprintf(path + used, PATH_MAX - used, "/%.*s", (int)length, part) <
           (int)(PATH_MAX - used);
}

static bool write_file(const char *path, const char *bytes, size_t size) {
    int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRWXU);
    if (descriptor < 0) return false;
    bool written = descriptor_write(descriptor, bytes, size);
    int number = errno;
    bool closed = close(descriptor) == 0;
    if (!written) errno = number;
    return written && closed;
}

/* Makes the folder `mirror`, with a link to each thing in the first `length` bytes of `original`,
 * unless it has been made. A link that stands in its place gives way. */
static bool mirror_folder(const char *mirror, const char *original, size_t length) {
    struct stat facts;
    if (lstat(mirror, &facts) == 0 && S_ISDIR(facts.st_mode)) return true;
    (void)unlink(mirror);
    if (mkdir(mirror, S_IRWXU) != 0) return false;
    char target[PATH_MAX];
    if (length + 1 >= sizeof target) return true;
    (void)snprintf(target, sizeof target, "%.*s/", (int)length, original);
    DIR *folder = opendir(target);
    bool good = true;
    for (const struct dirent *entry; good && folder && (entry = readdir(folder)) != NULL;) {
        const char *name = entry->d_name;
        char link[PATH_MAX];
        (void)snprintf(link, sizeof link, "%s", mirror);
        target[length] = '\0';
        good = append(link, name, strlen(name)) && append(target, name, strlen(name)) &&
               (symlink(target, link) == 0 || errno == EEXIST);
    }
    int number = errno;
    if (folder) (void)closedir(folder);
    errno = number;
    return good;
}

/* Makes the folders on the way to the place of `original`, and leaves that free. */
static bool make_way(const struct site *site, const char *original) {
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s", site->path);
    const char *slash = original + site->root;
    for (unsigned depth = 0; *slash; depth++) {
        size_t length = strcspn(slash + 1, "/");
        errno = ENAMETOOLONG;
        if (depth == DEPTH_LIMIT || !mirror_folder(path, original, (size_t)(slash - original)) ||
            !append(path, slash + 1, length))
            return false;
        slash += 1 + length;
    }
    (void)unlink(path);
    return true;
}

davit_status site_open(struct site *site, struct copies *copies, struct arena *arena,
                       bool is_mirror, size_t root) {
    TRY(prepare_folder(copies));
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/%" PRIu64, copies->folder, ++copies->made);
    *site = (struct site){.copies = copies,
                          .path = arena_copy_text(copies->base, arena, path),
                          .process = copies->process,
                          .is_mirror = is_mirror,
                          .root = root};
    return site->path ? DAVIT_OK : DAVIT_NO_MEMORY;
}

char *site_place(const struct site *site, struct arena *arena, const char *original) {
    char path[2 * PATH_MAX];
    if (site->is_mirror)
        (void)snprintf(path, sizeof path, "%s%s", site->path, original + site->root);
    else
        (void)snprintf(path, sizeof path, "%s-%.200s", site->path, path_leaf(original));
    return arena_copy_text(site->copies->base, arena, path);
}

davit_status site_write(const struct site *site, const char *original, const char *place,
                        const void *bytes, size_t size) {
    bool good = (!site->is_mirror || make_way(site, original)) && write_file(place, bytes, size);
    return good ? DAVIT_OK : fail_in_temp(site->copies, errno);
}

davit_status site_link(const struct site *site, const char *original, const char *place,
                       const char *target) {
    bool good = make_way(site, original) && symlink(target, place) == 0;
    return good ? DAVIT_OK : fail_in_temp(site->copies, errno);
}

davit_status site_name(const struct site *site, const char *name, const char *target) {
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s" SITE_NAMES, site->path);
    bool good = (mkdir(path, S_IRWXU) == 0 || errno == EEXIST) &&
                append(path, name, strlen(name)) && (symlink(target, path) == 0 || errno == EEXIST);
    return good ? DAVIT_OK : fail_in_temp(site->copies, errno);
}

void site_erase(const struct site *site, const char *place) {
    if (site->process == getpid()) (void)unlink(place);
}

void site_close(const struct site *site) {
    if (!site->path || !site->is_mirror || site->process != getpid()) return;
    char names[PATH_MAX];
    (void)snprintf(names, sizeof names, "%s" SITE_NAMES, site->path);
    remove_tree(AT_FDCWD, site->path, 0);
    remove_tree(AT_FDCWD, names, 0);
}

void copies_free(struct copies *copies) {
    if (copies->folder && copies->process == getpid()) {
        remove_tree(AT_FDCWD, copies->folder, 0);
        /* For the children of this process that crashed, or left without destroying a host. */
        remove_stale_folders(copies->temp_path);
    }
    forget_folder(copies);
    mem_free(copies->base, copies->temp_path);
}
