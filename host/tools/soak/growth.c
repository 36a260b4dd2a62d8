#include "tools/soak/growth.h"

#include "inspect/inspect.h"
#include "inspect/probe.h"
#include "tools/soak/process.h"
#include "tools/track/track.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { READINGS = 4 };

/* Rounds of growth that make a leak. A cache may fill for a long while, and play may pile up timers
 * and actors. Descriptors would run out first, and so would memory past a point. */
enum { PROOF_OF_HANDLES = 32, PROOF_OF_MEMORY = 8192, MOST_BYTES = 1 << 27 };
/* Gauges may be of anything, such as GPU memory. */
enum { PROOF_OF_GAUGE = 2048 };

/* Each may explain the growth of those after it. The game's gauges follow. */
enum { THREADS, DESCRIPTORS, LEDGER, HOST_HEAP, HEAP, PAGES, OWN_METERS };

struct meter {
    enum code code;
    const char *name, *suffix;
    uint64_t proof;
    int64_t grain;              /* what one leak adds, at least */
    int64_t plenty;             /* growth that counts, however long the span */
    int64_t readings[READINGS]; /* oldest first */
};

void growth_open(struct growth *growth, const davit_cli_desc *game) {
    const struct meter own[OWN_METERS] = {
        {CODE_THREAD_GROWTH, "the number of threads", "", PROOF_OF_HANDLES, 1, 16, {0}},
        {CODE_DESCRIPTOR_GROWTH,
         "the number of open descriptors",
         "",
         PROOF_OF_HANDLES,
         1,
         16,
         {0}},
        {CODE_LEDGER_GROWTH, "the ledger", " entries", PROOF_OF_MEMORY, 1, 64, {0}},
        {CODE_HEAP_GROWTH, "the host's heap", " bytes", PROOF_OF_MEMORY, 8, 4096, {0}},
        {CODE_HEAP_GROWTH, "the heap", " bytes", PROOF_OF_MEMORY, process_heap_grain(), 4096, {0}},
        {CODE_MAPPING_GROWTH, "mapped memory", " pages", PROOF_OF_MEMORY, 2, INT32_MAX, {0}}};
    *growth = (struct growth){0};
    for (size_t i = 0; i < OWN_METERS; i++) *ARRAY_ADD(growth->meters, growth->count) = own[i];
    for (const davit_gauge_desc *gauge = game->gauges; gauge && gauge->name; gauge++) {
        *ARRAY_ADD(growth->meters, growth->count) =
            (struct meter){CODE_GAUGE, gauge->name, "", PROOF_OF_GAUGE, 1, 64, {0}};
    }
}

void growth_close(struct growth *growth) {
    free(growth->meters);
}

static int64_t read_meter(const struct session *session, size_t meter) {
    if (meter == THREADS) return process_threads();
    if (meter == DESCRIPTORS) return process_descriptors();
    if (meter == HEAP) return process_heap();
    if (meter == PAGES) return process_mapped_pages();
    if (!session) return 0;
    if (meter == HOST_HEAP) return (int64_t)davit_probe_heap(session->host);
    if (meter >= OWN_METERS) {
        const davit_cli_desc *game = &session->call->game;
        return game->gauges[meter - OWN_METERS].read(session->host, game->user);
    }
    uint64_t entries = 0;
    for (size_t i = 0; i < session->world_count; i++)
        entries += davit_inspect_ledger_count(session->worlds[i].scope);
    return (int64_t)entries;
}

void growth_measure(struct growth *growth, const struct session *session, uint64_t round) {
    if (round & (round - 1)) return;
    growth->round = round;
    if (session) davit_probe_collect(session->host);
    for (size_t i = 0; i < growth->count; i++) {
        int64_t *readings = growth->meters[i].readings;
        memmove(readings, readings + 1, (READINGS - 1) * sizeof *readings);
        readings[READINGS - 1] = read_meter(session, i);
    }
}

/* By one leak in four rounds, or more. */
static bool keeps_growing(const struct growth *growth, const struct meter *meter) {
    int64_t span = (int64_t)(growth->round >> (READINGS - 1));
    for (size_t i = 1; i < READINGS; i++, span *= 2) {
        int64_t grown = meter->readings[i] - meter->readings[i - 1];
        if (!span || (grown * 4 < span * meter->grain && grown < meter->plenty)) return false;
    }
    return true;
}

static void count_entry(void *amounts, const char *feature, davit_probe_use use, const void *entry,
                        size_t size) {
    struct resource found;
    (void)feature, (void)size;
    if (use == DAVIT_PROBE_IN_ENTRY && resource_find(RESOURCE_ENTRY, (uintptr_t)entry, &found) &&
        found.site)
        ((int64_t *)amounts)[found.site->index]++;
}

static void count_resources(int64_t *amounts, enum resource_kind kind, bool by_size) {
    size_t count;
    struct resource *list = resources_list(kind, &count);
    for (size_t i = 0; i < count; i++) {
        bool is_closed = kind == RESOURCE_DESCRIPTOR && !descriptor_site((int)list[i].key);
        if (!is_closed) amounts[list[i].site->index] += by_size ? (int64_t)list[i].size : 1;
    }
    free(list);
}

/* The site that holds the most of what a meter reads, if that is a good part of its growth. */
static const struct site *find_culprit(const struct session *session, size_t meter, int64_t grown) {
    int64_t *amounts = must_have(calloc(MOST_SITES, sizeof *amounts));
    if (meter == THREADS) count_resources(amounts, RESOURCE_THREAD, false);
    if (meter == DESCRIPTORS) count_resources(amounts, RESOURCE_DESCRIPTOR, false);
    if (meter == LEDGER && session) davit_probe_memory(session->host, count_entry, amounts);
    if (meter == HOST_HEAP || meter == HEAP) count_resources(amounts, RESOURCE_BLOCK, true);
    if (meter == PAGES) count_resources(amounts, RESOURCE_MAPPING, true);
    uint32_t most = 0;
    for (uint32_t i = 1; i < MOST_SITES; i++) most = amounts[i] > amounts[most] ? i : most;
    /* What a script takes has no site, and must not be put down to a plugin that holds a little. */
    bool may_be_lua = meter == HEAP && session && davit_probe_has_lua(session->host, NULL);
    bool is_enough = amounts[most] > grown / (may_be_lua ? 2 : 64);
    free(amounts);
    return is_enough ? site_at(most) : NULL;
}

static const struct meter *first_suspect(const struct growth *growth) {
    for (const struct meter *meter = growth->meters; meter < growth->meters + growth->count;
         meter++) {
        if (keeps_growing(growth, meter)) return meter;
    }
    return NULL;
}

/* As it would be after `times` the growth so far. */
static uint64_t proof_of(const struct meter *meter, bool haste, int64_t times) {
    int64_t grown = meter->readings[READINGS - 1] - meter->readings[0];
    bool is_vast = meter->code == CODE_HEAP_GROWTH && grown > MOST_BYTES / times;
    return haste || is_vast ? PROOF_OF_HANDLES : meter->proof;
}

bool growth_is_ending(const struct growth *growth, uint64_t round, bool haste) {
    const struct meter *meter = first_suspect(growth);
    uint64_t next = 2 * growth->round;
    return meter && next >= proof_of(meter, haste, 4) && round >= next - next / 8;
}

bool growth_judge(const struct growth *growth, const struct session *session, bool haste,
                  struct verdict *verdict) {
    const struct meter *meter = first_suspect(growth);
    if (!meter || verdict->code || growth->round < proof_of(meter, haste, 1)) return meter;
    uint64_t first = growth->round >> (READINGS - 1);
    int64_t grown = meter->readings[READINGS - 1] - meter->readings[0];
    verdict_give(verdict, meter->code, NULL, meter->code == CODE_GAUGE ? meter->name : NULL,
                 "%s keeps growing: by %" PRId64 "%s from round %" PRIu64 " to round %" PRIu64
                 ", or %.1f a round",
                 meter->name, grown, meter->suffix, first, growth->round,
                 (double)grown / (double)(growth->round - first));
    verdict_place(verdict, find_culprit(session, (size_t)(meter - growth->meters), grown));
    return true;
}
