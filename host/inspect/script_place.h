/* Where an error in a script is. A language starts one with "FILE:LINE: ", with the path from the
 * feature's folder, which tells an editor nothing. */
#ifndef DAVIT_INSPECT_SCRIPT_PLACE_H
#define DAVIT_INSPECT_SCRIPT_PLACE_H

#include "feature/script.h"

/* If the text names one of the script's files as a place, gives that file's whole path, for
 * mem_free(), and writes the text again with it. Otherwise, or without memory, NULL. */
char *script_place_spell(struct base *base, const struct script *script, const char *text,
                         char spelled[MESSAGE_SIZE]);

#endif
