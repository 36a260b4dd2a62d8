#include "os/library.h"

#include "base/error.h"
#include "os/path.h"

#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#define FOLDER_PREFIX "davit-images-"
#define FOLDER_TEMPLATE FOLDER_PREFIX "XXXXXX"
#define ADVICE "set TMPDIR, or the host's temp_path, to another folder"

enum { LOCK_ATTEMPTS = 8, RISE_LIMIT = 16, NUMBER_SIZE = 24 };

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
    if (unlinkat(parent, name, 0) == 0 || depth > RISE_LIMIT + 2) return;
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
            strncmp(entry->d_name, FOLDER_PREFIX, strlen(FOLDER_PREFIX)) == 0)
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

/* These three leave the cause in errno. */
static bool append(char path[PATH_MAX], const char *part, size_t length) {
    size_t used = strlen(path);
    errno = ENAMETOOLONG;
    return snprintf(path + used, PATH_MAX - used, "/%.*s", (int)length, part) <
           (int)(PATH_MAX - used);
}

static bool write_file(const char *path, const char *bytes, size_t size) {
    int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRWXU);
    if (descriptor < 0) return false;
    while (size) {
        ssize_t count = write(descriptor, bytes, size);
        if (count < 0 && errno == EINTR) continue;
        if (count <= 0) break;
        bytes += count;
        size -= (size_t)count;
    }
    int number = errno;
    bool closed = close(descriptor) == 0;
    if (size) errno = number;
    return closed && !size;
}

/* Makes the folder `mirror`, with links to what lies beside `part`, a part of `original`. */
static bool mirror_folder(const char *mirror, const char *original, const char *part) {
    char target[PATH_MAX];
    size_t length = (size_t)(part - original);
    (void)snprintf(target, sizeof target, "%.*s", (int)length, original);
    if (mkdir(mirror, S_IRWXU) != 0) return false;
    DIR *folder = opendir(target);
    bool good = true;
    size_t part_length = strcspn(part, "/");
    for (const struct dirent *entry; good && folder && (entry = readdir(folder)) != NULL;) {
        const char *name = entry->d_name;
        if (strlen(name) == part_length && memcmp(name, part, part_length) == 0) continue;
        char link[PATH_MAX];
        (void)snprintf(link, sizeof link, "%s", mirror);
        target[length - 1] = '\0';
        good = append(link, name, strlen(name)) && append(target, name, strlen(name)) &&
               (symlink(target, link) == 0 || errno == EEXIST);
    }
    int number = errno;
    if (folder) (void)closedir(folder);
    errno = number;
    return good;
}

/* $ORIGIN is the folder of the copy. So that it finds the same libraries, this rebuilds at `path`
 * the last folders of `original`, as far up as it looks, and extends `path` to the copy's. */
static bool mirror_neighbours(char path[PATH_MAX], const char *original, uint32_t rise) {
    const char *part = path_leaf(original);
    for (uint32_t i = 0; i < rise && i < RISE_LIMIT && part > original + 1; i++) {
        for (part--; part[-1] != '/';) part--;
    }
    for (; *part; part += strspn(part, "/")) {
        size_t length = strcspn(part, "/");
        if (!mirror_folder(path, original, part) || !append(path, part, length)) return false;
        part += length;
    }
    return true;
}

static bool write_copy(char path[PATH_MAX], const char *original, const void *bytes, size_t size,
                       const struct elf_facts *facts) {
    size_t used = strlen(path);
    if (!facts->uses_origin)
        (void)snprintf(path + used, PATH_MAX - used, "-%.200s", path_leaf(original));
    else if (!mirror_neighbours(path, original, facts->origin_rise))
        return false;
    return write_file(path, bytes, size);
}

static void copy_remove(const struct copies *copies, const struct copy *copy) {
    if (copy->process != getpid()) return;
    (void)unlink(copy->path);
    if (!copy->has_neighbours || !copies->folder) return;
    char name[NUMBER_SIZE];
    (void)snprintf(name, sizeof name, "%" PRIu64, copy->number);
    remove_tree(copies->descriptor, name, 0);
}

/* Writes `bytes`, which were read from `original`, under a name that was never used. */
static davit_status copy_make(struct copies *copies, const char *original, const void *bytes,
                              size_t size, const struct elf_facts *facts, struct copy *copy) {
    TRY(prepare_folder(copies));
    char *absolute = facts->uses_origin ? path_absolute(copies->base, original) : NULL;
    if (facts->uses_origin && !absolute) return DAVIT_NO_MEMORY;
    char path[PATH_MAX];
    *copy = (struct copy){path, ++copies->made, copies->process, facts->uses_origin};
    (void)snprintf(path, sizeof path, "%s/%" PRIu64, copies->folder, copy->number);
    davit_status status = DAVIT_OK;
    if (!write_copy(path, absolute ? absolute : original, bytes, size, facts))
        status = fail_in_temp(copies, errno);
    mem_free(copies->base, absolute);
    char *kept = status ? NULL : mem_copy_text(copies->base, path);
    if (!kept) copy_remove(copies, copy);
    copy->path = kept;
    return status || kept ? status : DAVIT_NO_MEMORY;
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

/* Inode numbers are reused, and `cp -p` keeps the time of modification, but not that of change. */
static struct file_version version_of(const struct stat *file) {
    return (struct file_version){{(int64_t)file->st_ino, file->st_size, file->st_mtim.tv_sec,
                                  file->st_mtim.tv_nsec, file->st_ctim.tv_sec,
                                  file->st_ctim.tv_nsec}};
}

bool library_is_outdated(const struct library *library, const char *original) {
    struct stat file;
    if (stat(original, &file) != 0) return true;
    struct file_version now = version_of(&file);
    return memcmp(&now, &library->source, sizeof now) != 0;
}

davit_status library_copy(struct library *library, struct copies *copies, const char *original) {
    int descriptor = -1;
    struct stat file = {0};
    if (file_open(copies->base, original, &descriptor, &file)) return DAVIT_BAD_LIBRARY;
    library->source = version_of(&file);
    char *bytes = NULL;
    size_t size = (size_t)file.st_size;
    davit_status status = descriptor_read(copies->base, descriptor, &bytes, &size);
    (void)close(descriptor);
    if (!status) status = elf_check(copies->base, bytes, size, &library->facts);
    if (!status) status = copy_make(copies, original, bytes, size, &library->facts, &library->copy);
    mem_free(copies->base, bytes);
    return status;
}

davit_status library_map(struct library *library, struct base *base) {
    struct link_map *map = NULL;
    library->handle = dlopen(library->copy.path, RTLD_NOW | RTLD_LOCAL);
    if (library->handle && dlinfo(library->handle, RTLD_DI_LINKMAP, &map) == 0) {
        library->address = map->l_addr;
        return DAVIT_OK;
    }
    const char *cause = dlerror();
    if (!cause) cause = "the system's loader refused it";
    /* The copy's path would mean nothing to the reader. */
    size_t length = strlen(library->copy.path);
    if (strncmp(cause, library->copy.path, length) == 0)
        cause += length + strspn(cause + length, ": ");
    return fail(base, DAVIT_BAD_LIBRARY, "%s", cause);
}

void *library_function(const struct library *library, const char *name) {
    void *symbol = dlsym(library->handle, name);
    if (!symbol) (void)dlerror();
    /* dlsym() also searches the libraries that this one links. */
    return extent_has(library->facts.code, (uintptr_t)symbol - library->address) ? symbol : NULL;
}

bool library_close(struct library *library, const struct copies *copies, bool keep_mapped) {
    bool closes = library->handle && !keep_mapped;
    if (closes) (void)dlclose(library->handle);
    if (library->copy.path) copy_remove(copies, &library->copy);
    if (!closes) return false;
    /* dlclose() succeeds whether or not it unmaps. The copy has gone, which makes this quick. */
    void *probe = dlopen(library->copy.path, RTLD_LAZY | RTLD_NOLOAD);
    if (probe) (void)dlclose(probe);
    if (!probe) (void)dlerror();
    return probe != NULL;
}
