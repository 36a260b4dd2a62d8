#include "report.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WORK, SIZE, OURS, AGAINST, THEIRS, RATIO, TARGET, MET, COLUMNS, CELL_SIZE = 64 };

static void print_cells(bool markdown, char cells[COLUMNS][CELL_SIZE]) {
    static const int widths[COLUMNS] = {-44, 5, 17, -26, 17, 6, 9, 0};
    for (int i = 0; i < COLUMNS; i++)
        printf(markdown ? "| %*s " : "%*s  ", markdown ? 0 : widths[i], cells[i]);
    puts(markdown ? "|" : "");
    fflush(stdout);
}

void report_head(bool markdown) {
    char cells[COLUMNS][CELL_SIZE] = {"Work",  "Size",  "davit",  "Against",
                                      "Takes", "Ratio", "Target", "Met"};
    puts("Medians. Nanoseconds and bytes are for one actor or event. The spread is half the\n"
         "interquartile range. The ratio is davit's figure over the other: under 1 is ahead.\n");
    print_cells(markdown, cells);
    if (markdown) puts("|---|--:|--:|---|--:|--:|--:|---|");
}

static int compare_figures(const void *left, const void *right) {
    double a = *(const double *)left;
    double b = *(const double *)right;
    return (a > b) - (a < b);
}

/* Gives the median, or 0. */
static double describe_series(char cell[CELL_SIZE], struct series series, const char *unit) {
    if (!series.count) return 0;
    const double *sorted = series.figures;
    qsort(series.figures, series.count, sizeof *sorted, compare_figures);
    size_t last = series.count - 1;
    double median = (sorted[last / 2] + sorted[series.count / 2]) / 2;
    double spread = median > 0 ? (sorted[last - last / 4] - sorted[last / 4]) / 2 / median : 0;
    int decimals = median < 0.1 ? 3 : median < 10 ? 2 : median < 100;
    snprintf(cell, CELL_SIZE, "%.*f %s +-%.0f%%", decimals, median, unit, 100 * spread);
    return median;
}

static void describe_size(char cell[CELL_SIZE], size_t size) {
    if (size % 1000000 == 0)
        snprintf(cell, CELL_SIZE, "%zuM", size / 1000000);
    else if (size % 1000 == 0)
        snprintf(cell, CELL_SIZE, "%zuk", size / 1000);
    else
        snprintf(cell, CELL_SIZE, "%zu", size);
}

static const char *verdict(const struct row *row, double ours, double theirs) {
    if (row->goal == GOAL_NONE || (theirs <= 0 && row->goal != GOAL_AT_MOST)) return "";
    double most = row->goal == GOAL_AT_MOST ? row->target : theirs * row->target;
    return ours <= most ? "yes" : "no";
}

void report_row(bool markdown, const struct row *row, size_t size, struct series ours,
                struct series theirs) {
    char cells[COLUMNS][CELL_SIZE] = {{0}};
    snprintf(cells[WORK], CELL_SIZE, "%s", row->work);
    snprintf(cells[AGAINST], CELL_SIZE, "%s", row->against);
    describe_size(cells[SIZE], size);
    double our_median = describe_series(cells[OURS], ours, row->unit);
    double their_median = describe_series(cells[THEIRS], theirs, row->unit);

    if (our_median > 0 && their_median > 0)
        snprintf(cells[RATIO], CELL_SIZE, "%.2f", our_median / their_median);
    if (row->goal != GOAL_NONE)
        snprintf(cells[TARGET], CELL_SIZE, "%g %s", row->target,
                 row->goal == GOAL_AT_MOST ? row->unit : "");
    snprintf(cells[MET], CELL_SIZE, "%s", ours.count ? verdict(row, our_median, their_median) : "");
    print_cells(markdown, cells);
}
