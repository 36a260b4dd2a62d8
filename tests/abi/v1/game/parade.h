/* A game of version 1, which never changes. */
#ifndef PARADE_H
#define PARADE_H

#include <davit/host.h>

enum { PARADE_REPORT_SIZE = 256 };

/* Runs the feature `veteran` from `folder` in a host of its own, reloads it, and writes what it
 * counted. Errors go to stderr. */
DAVIT_EXPORT davit_status parade_run(const char *folder, char report[PARADE_REPORT_SIZE]);

#endif
