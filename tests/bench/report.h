/* The table of results, as plain columns or as Markdown. */
#ifndef BENCH_REPORT_H
#define BENCH_REPORT_H

#include "rows.h"

/* The figures of one side. With a count of 0 it did not run. */
struct series {
    double *figures;
    size_t count;
};

void report_head(bool markdown);
/* Sorts the figures. */
void report_row(bool markdown, const struct row *row, size_t size, struct series ours,
                struct series theirs);

#endif
