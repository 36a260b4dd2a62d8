#include "sandbox.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

static char scratch[PATH_MAX], game[PATH_MAX];
static _Thread_local bool confined;

void sandbox_fail(const char *condition) {
    fprintf(stderr, "not true: %s\n", condition);
    abort();
}

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *walk) {
    (void)facts, (void)kind, (void)walk;
    return remove(path);
}

static void remove_scratch(void) {
    nftw(scratch, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

static int remove_below(const char *path, const struct stat *facts, int kind, struct FTW *walk) {
    return walk->level ? remove_entry(path, facts, kind, walk) : 0;
}

void sandbox_empty_scratch(void) {
    require(!nftw(sandbox_scratch(), remove_below, 8, FTW_DEPTH | FTW_PHYS));
}

const char *sandbox_scratch(void) {
    if (*scratch) return scratch;
    char made[PATH_MAX];
    const char *temp = getenv("TMPDIR");
    snprintf(made, sizeof made, "%s/davit-fuzz-XXXXXX", temp ? temp : "/tmp");
    require(mkdtemp(made) && realpath(made, scratch));
    atexit(remove_scratch);
    return scratch;
}

static void hear(void *user, const davit_message *message) {
    (void)user;
    require(strlen(message->text) > 0);
}

const davit_host_desc *sandbox_host_desc(void) {
    static const davit_host_desc desc = {
        .size = sizeof desc, .max_actors = 256, .log = hear, .stock_path = GAME};
    return &desc;
}

static bool is_within(const char *path, const char *folder) {
    size_t length = strlen(folder);
    return length && strncmp(path, folder, length) == 0 && (!path[length] || path[length] == '/');
}

static bool is_hidden(const char *path) {
    char real[PATH_MAX];
    if (!confined || (realpath(path, real) && (is_within(real, game) || is_within(real, scratch))))
        return false;
    errno = ENOENT;
    return true;
}

/* A new file, such as the draft of a save, can be made only in the scratch folder itself. */
static bool is_read_only(const char *path) {
    char copy[PATH_MAX], real[PATH_MAX];
    snprintf(copy, sizeof copy, "%s", path);
    if (realpath(dirname(copy), real) && *scratch && !strcmp(real, scratch)) return false;
    errno = EROFS;
    return true;
}

/* The linker sends the host's calls through these; see CMakeLists.txt. */
int __real_open(const char *path, int flags, ...);
DIR *__real_opendir(const char *path);
FILE *__real_fopen(const char *path, const char *mode);
int __real_access(const char *path, int mode);

int __wrap_open(const char *path, int flags, ...) {
    bool is_draft = confined && (flags & O_CREAT) && (flags & O_EXCL);
    return (is_draft ? is_read_only(path) : is_hidden(path)) ? -1 : __real_open(path, flags, 0600);
}

DIR *__wrap_opendir(const char *path) {
    return is_hidden(path) ? NULL : __real_opendir(path);
}

/* Only libFuzzer uses "wb", as it keeps an input that has crashed in the midst of a run. */
FILE *__wrap_fopen(const char *path, const char *mode) {
    return strcmp(mode, "wb") != 0 && is_hidden(path) ? NULL : __real_fopen(path, mode);
}

int __wrap_access(const char *path, int mode) {
    return is_hidden(path) ? -1 : __real_access(path, mode);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (!*game) require(realpath(GAME, game));
    confined = true;
    fuzz_one(data, size);
    confined = false;
    return 0;
}
