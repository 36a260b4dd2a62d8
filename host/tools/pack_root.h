/* Where to look for what a feature requires, when it is given as a folder and lies in a pack. */
#ifndef DAVIT_TOOLS_PACK_ROOT_H
#define DAVIT_TOOLS_PACK_ROOT_H

/* The real path of the folder of features that the pack is in, for free(); or NULL if `feature` is
 * in no pack. That is the nearest plugins/ above the pack, or else `tree`: the folder in which a
 * walk found the feature, if one did. */
char *pack_root(const char *feature, const char *tree);

#endif
