#include "os/file.h"

#include "base/error.h"
#include "base/names.h"
#include "os/path.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static int compare_names(const void *left, const void *right) {
    return strcmp(*(char *const *)left, *(char *const *)right);
}

void listing_sort(struct listing *listing) {
    if (listing->names.count)
        qsort(listing->names.items, listing->names.count, sizeof(char *), compare_names);
}

static bool may_be_folder(const struct dirent *entry) {
    return entry->d_type == DT_DIR || entry->d_type == DT_LNK || entry->d_type == DT_UNKNOWN;
}

static davit_status list_entries(struct base *base, const char *folder, bool with_files,
                                 struct listing *listing) {
    DIR *stream = opendir(folder);
    if (!stream) return DAVIT_OK;
    davit_status status = DAVIT_OK;
    for (const struct dirent *entry; !status && (entry = readdir(stream)) != NULL;) {
        if (strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0) continue;
        if (!with_files && !may_be_folder(entry)) continue;
        char *name = arena_copy_text(base, &listing->arena, entry->d_name);
        status = name ? VEC_PUSH(base, &listing->names, name) : DAVIT_NO_MEMORY;
    }
    (void)closedir(stream);
    if (status) listing_free(base, listing);
    listing_sort(listing);
    return status;
}

davit_status folder_list(struct base *base, const char *folder, struct listing *listing) {
    return list_entries(base, folder, true, listing);
}

davit_status folder_list_subfolders(struct base *base, const char *folder,
                                    struct listing *listing) {
    return list_entries(base, folder, false, listing);
}

void listing_free(struct base *base, struct listing *listing) {
    VEC_FREE(base, &listing->names);
    arena_free(base, &listing->arena);
}

davit_status file_check_exists(struct base *base, const char *what, const char *path) {
    if (path_exists(path)) return DAVIT_OK;
    char *folder = path_folder(base, path);
    if (!folder) return DAVIT_NO_MEMORY;
    struct listing listing = {0};
    davit_status status = folder_list(base, folder, &listing);
    struct nearest nearest = {.wanted = path_leaf(path)};
    VEC_EACH(name, &listing.names) nearest_offer(&nearest, *name);
    if (!status)
        status = fail(base, DAVIT_UNKNOWN_NAME, "unknown %s: no such file as %.400s%s", what, path,
                      nearest_hint(&nearest));
    listing_free(base, &listing);
    mem_free(base, folder);
    return status;
}

davit_status system_fail(struct base *base, int number, const char *action) {
    char words[128];
    return fail(base, DAVIT_IO, "cannot %s: %s", action, strerror_r(number, words, sizeof words));
}

davit_status file_open(struct base *base, const char *path, int *descriptor, struct stat *facts) {
    /* Without O_NONBLOCK, opening a pipe waits for a writer. */
    *descriptor = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (*descriptor < 0) return system_fail(base, errno, "open it");
    davit_status status = DAVIT_OK;
    if (fstat(*descriptor, facts) != 0)
        status = system_fail(base, errno, "open it");
    else if (!S_ISREG(facts->st_mode))
        status = fail(base, DAVIT_IO, "it is %s, not a regular file",
                      S_ISDIR(facts->st_mode)    ? "a folder"
                      : S_ISFIFO(facts->st_mode) ? "a pipe"
                                                 : "a device");
    if (status) (void)close(*descriptor);
    return status;
}

davit_status descriptor_read(struct base *base, int descriptor, char **bytes, size_t *size) {
    size_t wanted = *size;
    char *buffer = mem_resize(base, NULL, wanted + 1);
    if (!buffer) return DAVIT_NO_MEMORY;
    for (*size = 0; *size < wanted;) {
        ssize_t count = read(descriptor, buffer + *size, wanted - *size);
        if (count == 0) break;
        if (count > 0) *size += (size_t)count;
        if (count > 0 || errno == EINTR) continue;
        davit_status status = system_fail(base, errno, "read it");
        mem_free(base, buffer);
        return status;
    }
    buffer[*size] = '\0';
    *bytes = buffer;
    return DAVIT_OK;
}

bool descriptor_write(int descriptor, const void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t count = write(descriptor, (const char *)bytes + done, size - done);
        if (count > 0)
            done += (size_t)count;
        else if (count == 0 || errno != EINTR)
            return false;
    }
    return true;
}

davit_status file_load(struct base *base, const char *path, size_t limit, char **bytes,
                       size_t *size) {
    int descriptor = -1;
    struct stat facts = {0};
    TRY(file_open(base, path, &descriptor, &facts));
    *size = (size_t)facts.st_size;
    davit_status status = DAVIT_LIMIT;
    if (*size > limit)
        error_set(base, "it is larger than the limit of %zu MiB", limit >> 20);
    else
        status = descriptor_read(base, descriptor, bytes, size);
    (void)close(descriptor);
    return status;
}

davit_status file_peek(struct base *base, const char *path, void *start, size_t room,
                       size_t *size) {
    int descriptor = -1;
    struct stat facts = {0};
    TRY(file_open(base, path, &descriptor, &facts));
    *size = (size_t)facts.st_size;
    davit_status status = read(descriptor, memset(start, 0, room), room) < 0
                              ? system_fail(base, errno, "read it")
                              : DAVIT_OK;
    (void)close(descriptor);
    return status;
}
