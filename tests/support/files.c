#include "files.h"

#include <dirent.h>
#include <errno.h>
#include <ftw.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static char *temporary;

static int entry_remove(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

static void temp_folder_remove(void *path) {
    assert_that(nftw(path, entry_remove, 16, FTW_DEPTH | FTW_PHYS) == 0);
    temporary = NULL;
}

const char *temp_folder(void) {
    if (temporary) return temporary;
    const char *parent = getenv("TMPDIR");
    temporary = mkdtemp(text_of("%s/davit-test-XXXXXX", parent ? parent : "/tmp"));
    assert_that(temporary);
    test_defer(temp_folder_remove, temporary);
    return temporary;
}

static char *path_resolve(const char *path) {
    return path[0] == '/' ? text_of("%s", path) : text_of("%s/%s", temp_folder(), path);
}

const char *temp_path(const char *relative) {
    return path_resolve(relative);
}

static char *parents_make(char *path) {
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        assert_that(mkdir(path, 0777) == 0 || errno == EEXIST);
        *slash = '/';
    }
    return path;
}

const char *folder_make(const char *path) {
    char *whole = path_resolve(path);
    parents_make(text_of("%s/", whole));
    return whole;
}

static FILE *file_open(const char *path, const char *mode) {
    FILE *file = fopen(path, mode);
    if (!file) test_fail(__FILE__, __LINE__, "cannot open %s: %s", path, strerror(errno));
    return file;
}

const char *file_write_bytes(const char *path, const void *bytes, size_t size) {
    const char *whole = parents_make(path_resolve(path));
    FILE *file = file_open(whole, "wb");
    assert_that(fwrite(bytes, 1, size, file) == size);
    assert_that(fclose(file) == 0);
    return whole;
}

const char *file_write(const char *path, const char *text) {
    return file_write_bytes(path, text, strlen(text));
}

char *file_read(const char *path, size_t *size) {
    FILE *file = file_open(path[0] == '/' ? path : path_resolve(path), "rb");
    char *text = NULL;
    size_t length = 0;
    FILE *memory = open_memstream(&text, &length);
    assert_that(memory);
    char chunk[4096];
    for (size_t got; (got = fread(chunk, 1, sizeof chunk, file)) > 0;)
        fwrite(chunk, 1, got, memory);
    fclose(file);
    assert_that(fclose(memory) == 0);
    if (size) *size = length;
    return test_keep(text);
}

const char *file_copy(const char *from, const char *to) {
    size_t size = 0;
    const char *bytes = file_read(from, &size);
    return file_write_bytes(to, bytes, size);
}

int folder_count(const char *path) {
    DIR *folder = opendir(path_resolve(path));
    assert_that(folder);
    int count = 0;
    for (const struct dirent *entry; (entry = readdir(folder)) != NULL;)
        count += strcmp(entry->d_name, ".") && strcmp(entry->d_name, "..");
    closedir(folder);
    return count;
}

char *json_of(const char *text) {
    char *json = text_of("%s", text);
    for (char *quote = json; (quote = strchr(quote, '\'')) != NULL;) *quote = '"';
    return json;
}
