#include "tools/scratch.h"

#include "tools/text.h"

#include <ftw.h>
#include <stdlib.h>

char *scratch_make(const char *prefix) {
    const char *temp = getenv("TMPDIR");
    char *path = text_format("%s/%s-XXXXXX", temp && *temp ? temp : "/tmp", prefix);
    char *absolute = mkdtemp(path) ? realpath(path, NULL) : NULL;
    free(path);
    return absolute;
}

static int remove_entry(const char *path, const struct stat *about, int type, struct FTW *walk) {
    (void)about;
    (void)type;
    (void)walk;
    remove(path);
    return 0;
}

void scratch_remove(const char *folder) {
    nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}
