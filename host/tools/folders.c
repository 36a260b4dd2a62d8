#include "tools/folders.h"

#include "tools/text.h"

#include <ftw.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool folder_holds(const char *folder, const char *leaf) {
    char *path = text_format("%s/%s", folder, leaf);
    bool exists = !access(path, F_OK);
    free(path);
    return exists;
}

/* Cuts `path` down to its nearest part named plugins that has a pack and a feature below it. */
static bool cut_to_plugins(char *path) {
    int below = 0;
    for (char *slash; (slash = strrchr(path, '/')) != NULL;) {
        if (!strcmp(slash, "/..")) return false;
        if (slash[1] && strcmp(slash, "/.")) below++;
        *slash = '\0';
        if (below >= 2 && !strcmp(basename(path), "plugins")) return true;
    }
    return false;
}

static bool is_directly_in(const char *feature, const char *tree) {
    char *parent = text_folder(feature);
    char *real_parent = realpath(parent, NULL), *real_tree = realpath(tree, NULL);
    bool is_in = !real_parent || !real_tree || !strcmp(real_parent, real_tree) ||
                 !strcmp(basename(parent), "plugins");
    free(real_tree);
    free(real_parent);
    free(parent);
    return is_in;
}

/* The path is tried as it is written first, since a pack may be a link. */
char *pack_root(const char *feature, const char *tree) {
    char *written = text_copy(feature), *real = realpath(feature, NULL);
    const char *found = NULL;
    if (cut_to_plugins(written))
        found = written;
    else if (real && cut_to_plugins(real))
        found = real;
    else if (tree && !is_directly_in(feature, tree))
        found = tree;
    char *root = found ? realpath(found, NULL) : NULL;
    free(real);
    free(written);
    return root;
}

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
