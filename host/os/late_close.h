/* What a plugin opens with dlopen() is unknown to the host, and its dlclose() may take along a
 * library whose threads are still running, as OpenMP's are. So that call comes here first. */
#ifndef DAVIT_OS_LATE_CLOSE_H
#define DAVIT_OS_LATE_CLOSE_H

#include "os/elf.h"

/* From now on, a dlclose() by the library that is loaded from `path` leaves mapped whatever can
 * start a thread and is in no feature's folder. */
void late_close_guard(const char *path, const struct elf_file *file);
/* For when such a library stays mapped, and so may outlast the host's own code. */
void late_close_keep(void);

#endif
