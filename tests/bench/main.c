#include "report.h"

#include <fnmatch.h>
#include <getopt.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SMALLEST = 10, TINY = 100, LARGEST = 1000000, RUN_LIMIT = 1000 };

struct options {
    const char *row;
    bool skips_ours, skips_theirs, markdown, only_growth;
    size_t size, runs;
};

static const struct row *const lists[] = {actor_rows,     component_rows,   feature_rows, tick_rows,
                                          event_rows,     replication_rows, save_rows,
#ifdef BENCH_HAS_LUA
                                          lua_rows,
#endif
#ifdef BENCH_HAS_NET
                                          net_rows,
#endif
#ifdef BENCH_HAS_INSPECTOR
                                          inspector_rows,
#endif
                                          growth_rows};

#define ROWS_EACH(item)                                                                            \
    for (size_t list = 0; list < sizeof lists / sizeof(void *); list++)                            \
        for (const struct row *item = lists[list]; (item)->name; (item)++)

static _Noreturn void exit_with_usage(int status) {
    FILE *out = status ? stderr : stdout;
    fputs("usage: davit_bench [OPTION]...\n"
          "  --row NAME          only the rows whose names match, as a file name would\n"
          "  --growth            only the rows that compare a size with a tenth of it\n"
          "  --side davit|other  only this side, say under valgrind --tool=callgrind\n"
          "                      --collect-atstart=no, which then counts just the timed work\n"
          "  --size N            for every row, from 10 to 1000000\n"
          "  --runs N            of each side, after one that is left out; 9 by default\n"
          "  --tiny              everything once at a size of 100, to see that it works\n"
          "  --markdown          print the table as Markdown\n"
          "rows:",
          out);
    ROWS_EACH(row) fprintf(out, " %s", row->name);
    fputc('\n', out);
    exit(status);
}

static size_t parse_count(const char *text, size_t least, size_t most) {
    char *end;
    size_t count = strtoul(text, &end, 10);
    if (*end || count < least || count > most) exit_with_usage(2);
    return count;
}

static struct options parse_options(int count, char **arguments) {
    static const struct option known[] = {{"row", required_argument, NULL, 'r'},
                                          {"side", required_argument, NULL, 's'},
                                          {"size", required_argument, NULL, 'n'},
                                          {"runs", required_argument, NULL, 'k'},
                                          {"tiny", no_argument, NULL, 't'},
                                          {"markdown", no_argument, NULL, 'm'},
                                          {"help", no_argument, NULL, 'h'},
                                          {"growth", no_argument, NULL, 'g'},
                                          {0}};
    struct options options = {.runs = 9};
    for (int option; (option = getopt_long(count, arguments, "", known, NULL)) != -1;) {
        switch (option) {
        case 'r': options.row = optarg; break;
        case 's':
            options.skips_theirs = strcmp(optarg, "davit") == 0;
            options.skips_ours = strcmp(optarg, "other") == 0;
            if (!options.skips_ours && !options.skips_theirs) exit_with_usage(2);
            break;
        case 'n': options.size = parse_count(optarg, SMALLEST, LARGEST); break;
        case 'k': options.runs = parse_count(optarg, 1, RUN_LIMIT); break;
        case 't':
            options.size = TINY;
            options.runs = 1;
            break;
        case 'g': options.only_growth = true; break;
        case 'm': options.markdown = true; break;
        default: exit_with_usage(option == 'h' ? 0 : 2);
        }
    }
    if (optind < count) exit_with_usage(2);
    return options;
}

/* The sides take turns, and turns at going first, so that a drift in speed falls on both. */
static void measure(const struct options *options, const struct row *row, size_t size) {
    const struct side *sides[] = {options->skips_ours ? NULL : row->ours,
                                  options->skips_theirs ? NULL : row->theirs};
    void *states[2];
    double figures[2][RUN_LIMIT];
    struct series series[] = {{figures[0], 0}, {figures[1], 0}};
    for (int i = 0; i < 2; i++) states[i] = sides[i] ? sides[i]->open(size) : NULL;

    for (size_t run = 0; run <= options->runs; run++) {
        struct sample samples[2] = {{0}};
        for (size_t turn = run; turn < run + 2; turn++) {
            size_t i = turn % 2;
            if (!sides[i]) continue;
            watch_count_own_time(true);
            samples[i] = sides[i]->run(states[i]);
            if (!samples[i].proof) bench_die("%s: a side did no work", row->name);
            if (run) figures[i][series[i].count++] = samples[i].figure;
        }
        if (sides[0] && sides[1] && samples[0].proof != samples[1].proof)
            bench_die("%s: the sides did different work: %" PRIu64 " against %" PRIu64, row->name,
                      samples[0].proof, samples[1].proof);
    }
    for (int i = 0; i < 2; i++) {
        if (sides[i]) sides[i]->close(states[i]);
    }
    report_row(options->markdown, row, size, series[0], series[1]);
}

static bool is_chosen(const struct options *options, const struct row *row) {
    return (!options->row || fnmatch(options->row, row->name, 0) == 0) &&
           (!options->only_growth || row->goal == GOAL_IN_STEP);
}

int main(int count, char **arguments) {
    struct options options = parse_options(count, arguments);
    size_t chosen = 0;
    ROWS_EACH(row) chosen += is_chosen(&options, row);
    if (!chosen) exit_with_usage(2);
#ifndef BENCH_HAS_ENTT
    if (!options.only_growth)
        puts("EnTT was not found, so its figures are left out. Name its prefix in "
             "CMAKE_PREFIX_PATH.\n");
#endif
    report_head(options.markdown);
    ROWS_EACH(row) {
        if (is_chosen(&options, row))
            measure(&options, row, options.size ? options.size : row->size);
    }
    return 0;
}
