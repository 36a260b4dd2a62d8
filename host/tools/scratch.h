/* Temporary folders of the program's own. */
#ifndef DAVIT_TOOLS_SCRATCH_H
#define DAVIT_TOOLS_SCRATCH_H

/* Makes a new folder under TMPDIR, for free(); or gives NULL, with the cause in errno. */
char *scratch_make(const char *prefix);
/* Removes it with all that is in it. Links are not followed. */
void scratch_remove(const char *folder);

#endif
