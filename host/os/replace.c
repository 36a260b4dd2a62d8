#include "os/replace.h"

#include "base/error.h"
#include "os/file.h"
#include "os/path.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

/* Not mkstemp(), whose files only their owner can read. */
static davit_status open_part(struct replacement *file, mode_t mode) {
    for (unsigned attempt = 0;; attempt++) {
        char leaf[64];
        (void)snprintf(leaf, sizeof leaf, ".davit-%ld-%u.part", (long)getpid(), attempt);
        char *part = path_join(file->base, file->folder, leaf);
        if (!part) return DAVIT_NO_MEMORY;
        file->descriptor = open(part, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
        int number = errno;
        if (file->descriptor >= 0) {
            file->part = part;
            return DAVIT_OK;
        }
        mem_free(file->base, part);
        if (number != EEXIST) return system_fail(file->base, number, "write in its folder");
    }
}

davit_status replacement_begin(struct base *base, const char *path, struct replacement *file) {
    *file = (struct replacement){.base = base, .path = path_real(base, path), .descriptor = -1};
    file->folder = file->path ? path_folder(base, file->path) : NULL;
    if (!file->folder) return DAVIT_NO_MEMORY;
    struct stat old;
    if (stat(file->path, &old) != 0) return open_part(file, 0666);
    if (!S_ISREG(old.st_mode))
        return fail(base, DAVIT_IO, "it is %s, not a regular file",
                    S_ISDIR(old.st_mode) ? "a folder" : "a device or a pipe");
    if (access(file->path, W_OK) != 0) return system_fail(base, errno, "write it");
    return open_part(file, old.st_mode & 0777);
}

davit_status replacement_write(struct replacement *file, const void *bytes, size_t size) {
    return descriptor_write(file->descriptor, bytes, size)
               ? DAVIT_OK
               : system_fail(file->base, errno, "write it");
}

/* So that the new name outlasts a loss of power. The file is whole either way. */
static void sync_folder(const char *folder) {
    int descriptor = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0) return;
    (void)fsync(descriptor);
    (void)close(descriptor);
}

davit_status replacement_finish(struct replacement *file, davit_status status) {
    struct base *base = file->base;
    if (file->part) {
        if (!status && fsync(file->descriptor) != 0) status = system_fail(base, errno, "write it");
        if (close(file->descriptor) != 0 && !status) status = system_fail(base, errno, "write it");
        if (!status && rename(file->part, file->path) != 0)
            status = system_fail(base, errno, "replace it");
        if (status)
            (void)unlink(file->part);
        else
            sync_folder(file->folder);
    }
    mem_free(base, file->part);
    mem_free(base, file->folder);
    mem_free(base, file->path);
    return status;
}
