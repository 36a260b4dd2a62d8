/* Compiling plugins and libraries in a test. Paths are in the harness's folder of features. */
#ifndef TESTS_WORKSHOP_H
#define TESTS_WORKSHOP_H

#include "harness.h"

#define ORIGIN "-Wl,-rpath,'$ORIGIN'"

const char *workshop_path(const char *path);
/* Writes a shared object as a linker does. The flags go through a shell, in that object's folder.
 */
void compile_with(const char *compiler, const char *path, const char *source, const char *flags);
void compile(const char *path, const char *source, const char *flags);

/* A plugin that, after `source`, logs the integer `value` when it activates. */
const char *teller_source(const char *source, const char *value);
void teller_write(const char *feature, const char *members, const char *source, const char *value,
                  const char *flags);
/* What a feature tells when the change is made. The log then holds only that change's lines. */
int told_by(davit_status (*change)(const char *feature), const char *feature);
/* What it told last. */
int told(const char *feature);

#endif
