#ifndef CUES_FOLDER_H
#define CUES_FOLDER_H

#include <davit/plugin.h>

/* Spawns a Cue in `scope` for each NAME.cue in the folder, which `source` listed. */
davit_status folder_load(davit_scope scope, const char *folder, const char *source);

#endif
