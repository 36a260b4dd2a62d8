/* Folders: those of features and their packs, and temporary ones of the program's own. */
#ifndef DAVIT_TOOLS_FOLDERS_H
#define DAVIT_TOOLS_FOLDERS_H

#include <stdbool.h>

#define MANIFEST_FILE "feature.json"

bool folder_holds(const char *folder, const char *leaf);

/* Where to look for what a feature requires, when it is given as a folder and lies in a pack: the
 * nearest plugins/ above the pack, or else `tree`, the folder in which a walk found the feature, if
 * one did. Gives its real path, for free(); or NULL if `feature` is in no pack. */
char *pack_root(const char *feature, const char *tree);

/* Makes a new folder under TMPDIR, for free(); or gives NULL, with the cause in errno. */
char *scratch_make(const char *prefix);
/* Removes it with all that is in it. Links are not followed. */
void scratch_remove(const char *folder);

#endif
