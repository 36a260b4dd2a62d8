#include "tools/soak/pointers.h"

#include "inspect/probe.h"
#include "tools/track/resources.h"

#include <stdlib.h>
#include <string.h>

enum { USES = DAVIT_PROBE_IN_ENTRY + 1, PROOF = 4, LARGEST_SCANNED = 1 << 26 };

/* A feature, the game or a library. */
struct holder {
    char *name;
    uint64_t hashes[USES], earlier_hashes[USES]; /* of its memory */
    size_t counts[USES], earlier_count;          /* of such pointers */
    unsigned streak;                             /* of unloadings that have left more */
    struct location example;
};

static struct holder *holder_of(struct pointers *pointers, const char *name) {
    for (size_t i = 0; i < pointers->count; i++) {
        if (!strcmp(pointers->holders[i].name, name)) return &pointers->holders[i];
    }
    struct holder *holder = ARRAY_ADD(pointers->holders, pointers->count);
    holder->name = text_copy(name);
    return holder;
}

static void scan(void *pointers, const char *feature, davit_probe_use use, const void *bytes,
                 size_t size) {
    struct holder *holder = holder_of(pointers, feature);
    char *copy = size <= LARGEST_SCANNED ? memory_copy(bytes, size) : NULL;
    if (!copy) return;
    holder->hashes[use] += hash_bytes(0, copy, size);
    uintptr_t word;
    for (size_t at = -(uintptr_t)bytes % sizeof word; at + sizeof word <= size; at += sizeof word) {
        memcpy(&word, copy + at, sizeof word);
        struct location place = word ? code_locate_in_plugins(word) : (struct location){0};
        if (place.is_unloaded && !holder->counts[use]++) holder->example = place;
    }
    free(copy);
}

static void scan_variables(void *pointers, const char *feature, const void *bytes, size_t size) {
    scan(pointers, feature, DAVIT_PROBE_IN_STATE, bytes, size);
}

static void scan_all(struct pointers *pointers, davit_host *host) {
    for (size_t i = 0; i < pointers->count; i++) {
        struct holder *holder = &pointers->holders[i];
        memcpy(holder->earlier_hashes, holder->hashes, sizeof holder->hashes);
        memset(holder->hashes, 0, sizeof holder->hashes);
        memset(holder->counts, 0, sizeof holder->counts);
    }
    davit_probe_memory(host, scan, pointers);
    code_visit(PLUGIN_VARIABLES, scan_variables, pointers);
    code_visit(LIBRARY_VARIABLES, scan_variables, pointers);
    size_t count;
    struct resource *blocks = resources_list(RESOURCE_BLOCK, &count);
    for (const struct resource *at = blocks; at < blocks + count; at++) {
        const struct plugin_file *plugin = site_plugin(at->site);
        if (at->site->via != OWNER_LOADER && plugin_address(plugin))
            scan_variables(pointers, plugin->feature, (const void *)at->key, at->size);
    }
    free(blocks);
}

void pointers_prepare(struct pointers *pointers, davit_host *host) {
    scan_all(pointers, host);
}

static bool is_unchanged(const struct holder *holder, davit_probe_use use) {
    return holder->hashes[use] == holder->earlier_hashes[use];
}

static void judge_holder(struct holder *holder, struct asides *asides) {
    const size_t *counts = holder->counts;
    size_t count = counts[DAVIT_PROBE_IN_STATE] + counts[DAVIT_PROBE_IN_COMPONENT] +
                   counts[DAVIT_PROBE_IN_ENTRY];
    bool is_first = count && !holder->earlier_count;
    holder->streak = count > holder->earlier_count ? holder->streak + 1 : 0;
    holder->earlier_count = count;
    /* All that the C++ library keeps of a plugin's are handlers, which it will call. */
    bool is_sure = counts[DAVIT_PROBE_IN_ENTRY] || holder->streak >= PROOF ||
                   (count && strstr(holder->name, "c++.so"));
    bool is_likely =
        is_first && is_unchanged(holder, DAVIT_PROBE_IN_STATE) &&
        (counts[DAVIT_PROBE_IN_STATE] || is_unchanged(holder, DAVIT_PROBE_IN_COMPONENT));
    if (!is_sure && !is_likely) return;
    struct verdict verdict = {.is_warning = !is_sure};
    verdict_give(&verdict, CODE_DANGLING, holder->example.plugin->feature, holder->name,
                 "%s holds %zu pointer%s into the plugin after it has been unloaded%s",
                 holder->name, count, plural(count),
                 holder->streak >= PROOF ? ", and more each time" : "");
    stack_add(verdict.stack, holder->example);
    asides_add(asides, &verdict);
}

void pointers_judge(struct pointers *pointers, davit_host *host, struct asides *asides) {
    scan_all(pointers, host);
    for (size_t i = 0; i < pointers->count; i++) judge_holder(&pointers->holders[i], asides);
}

void pointers_free(struct pointers *pointers) {
    for (size_t i = 0; i < pointers->count; i++) free(pointers->holders[i].name);
    free(pointers->holders);
    *pointers = (struct pointers){0};
}
