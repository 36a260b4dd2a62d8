#include "tools/soak/remains.h"

#include "tools/track/process_state.h"
#include "tools/track/track.h"

#include <dlfcn.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>

enum { PASSES = 3, MOST_OPENINGS = 1024 };

void remains_judge_threads(struct verdict *verdict) {
    size_t count;
    struct resource *threads = resources_list(RESOURCE_THREAD, &count);
    for (size_t i = 0; i < count; i++) {
        if (thread_is_orphan(&threads[i]) &&
            verdict_give(verdict, CODE_THREAD_GROWTH, NULL, NULL, ORPHAN_THREAD))
            verdict_place(verdict, threads[i].site);
    }
    free(threads);
}

struct state_hearing {
    const struct words *excused;
    bool overlapped;
    struct asides *asides;
};

static void judge_topic(void *user, const char *topic, const char *was, const char *is) {
    const struct state_hearing *hearing = user;
    const struct site *site;
    if (words_have(hearing->excused, topic) || process_state_is_librarys(topic, &site) ||
        (site && site_plugin(site)->stays))
        return;
    struct verdict verdict = {.is_warning = hearing->overlapped};
    verdict_give(&verdict, CODE_PROCESS, NULL, topic,
                 "with everything unloaded, %s is %s, and was %s at the start", topic, is, was);
    verdict_place(&verdict, site);
    if (hearing->overlapped)
        verdict.cure =
            "leave it to the game: with two worlds, or in a reload, the feature does not "
            "leave in the order that it came";
    asides_add(hearing->asides, &verdict);
}

void remains_judge_state(const struct words *before, const struct words *excused, bool overlapped,
                         struct asides *asides) {
    struct words after = process_state_read();
    process_state_compare(before, &after, judge_topic,
                          &(struct state_hearing){excused, overlapped, asides});
    words_free(&after);
}

/* What one site holds. */
struct remnant {
    size_t count, bytes, running;
    size_t earlier, earlier_bytes; /* after the pass before */
    unsigned streak;               /* of passes that have left more */
};

static const struct leak {
    enum code code;
    const char *noun, *state, *cure;
} leaks[] = {
    [RESOURCE_THREAD] = {CODE_THREAD_GROWTH, "thread", "still running", NULL},
    [RESOURCE_DESCRIPTOR] = {CODE_DESCRIPTOR_GROWTH, "descriptor", "still open", NULL},
    [RESOURCE_MAPPING] = {CODE_MAPPING_GROWTH, "mapping", "still there", NULL},
    [RESOURCE_THREAD_KEY] = {CODE_PROCESS, "thread key", "still there",
                             "delete it in a davit_undo_add()"},
    [RESOURCE_TIMER] = {CODE_PROCESS, "system timer", "still there",
                        "use davit_timer_start(), or delete it in a davit_undo_add()"},
    [RESOURCE_EXIT_HANDLER] = {CODE_PROCESS, "exit handler", "still there",
                               "use a davit_undo_add() in its place: nothing can take it back"},
    [RESOURCE_BLOCK] = {CODE_HEAP_GROWTH, "heap block", "still allocated", NULL}};

static void report_leak(enum resource_kind kind, const struct site *site,
                        const struct remnant *remnant, struct asides *asides) {
    static const struct leak unjoined = {CODE_MAPPING_GROWTH, "thread", "over but not joined",
                                         NULL};
    const struct leak *leak =
        kind == RESOURCE_THREAD && !remnant->running ? &unjoined : &leaks[kind];
    size_t count = remnant->count - remnant->earlier;
    size_t size =
        remnant->bytes > remnant->earlier_bytes ? remnant->bytes - remnant->earlier_bytes : 0;
    char bytes[64] = "";
    if (kind == RESOURCE_BLOCK || kind == RESOURCE_MAPPING)
        snprintf(bytes, sizeof bytes, " of %zu byte%s%s", size, plural(size),
                 count > 1 ? " in all" : "");
    struct verdict verdict = {0};
    verdict_give(&verdict, leak->code, NULL, leak->code == CODE_PROCESS ? leak->noun : NULL,
                 "with everything unloaded, %zu %s%s%s %s %s", count, leak->noun, plural(count),
                 bytes, count == 1 ? "is" : "are", leak->state);
    verdict_place(&verdict, site);
    if (leak->cure) verdict.cure = leak->cure;
    asides_add(asides, &verdict);
}

/* The loader frees what it takes in its own time. */
static bool is_left(const struct resource *resource) {
    if (site_plugin(resource->site)->stays || resource->site->via == OWNER_LOADER) return false;
    return resource->kind != RESOURCE_DESCRIPTOR || descriptor_site((int)resource->key);
}

static bool judge_kind(struct remains *remains, enum resource_kind kind, struct asides *asides) {
    struct remnant *remnants = remains->remnants + (size_t)kind * MOST_SITES;
    size_t count;
    struct resource *list = resources_list(kind, &count);
    uint32_t end = 0;
    for (const struct resource *at = list; at < list + count; at++) {
        if (!is_left(at)) continue;
        struct remnant *remnant = &remnants[at->site->index];
        remnant->count++;
        remnant->bytes += at->size;
        remnant->running += kind == RESOURCE_THREAD && thread_is_running(at);
        if (at->site->index >= end) end = at->site->index + 1;
    }
    free(list);
    bool wants_pass = false;
    for (uint32_t index = 0; index < end; index++) {
        struct remnant *remnant = &remnants[index];
        const struct site *site = site_at(index);
        remnant->streak += remnant->count > remnant->earlier;
        if (remnant->streak == remains->passes && remains->passes == (site->via ? PASSES : 1))
            report_leak(kind, site, remnant, asides);
        else
            wants_pass |= site->via && remnant->streak == remains->passes;
        *remnant = (struct remnant){
            .earlier = remnant->count, .earlier_bytes = remnant->bytes, .streak = remnant->streak};
    }
    return wants_pass;
}

bool remains_judge(struct remains *remains, struct asides *asides) {
    if (!remains->passes++)
        remains->remnants = pages_reserve(COUNT_OF(leaks) * MOST_SITES * sizeof *remains->remnants);
    bool wants_pass = false;
    for (size_t kind = 0; kind < COUNT_OF(leaks); kind++)
        wants_pass |= judge_kind(remains, (enum resource_kind)kind, asides);
    return wants_pass;
}

static bool is_loaded(const struct link_map *wanted) {
    const struct link_map *map = _r_debug.r_map;
    while (map && map != wanted) map = map->l_next;
    return map;
}

/* The system does not say how often a library is open. One that closing does not take away is
 * another's too, or is kept for good, and then it is no matter. */
static void judge_library(struct link_map *map, const struct site *site, struct asides *asides) {
    char *name = text_copy(basename(map->l_name));
    for (int i = 0; i < MOST_OPENINGS && is_loaded(map) && !dlclose(map); i++) continue;
    if (!is_loaded(map)) {
        struct verdict verdict = {0};
        verdict_give(&verdict, CODE_PROCESS, NULL, name,
                     "with everything unloaded, the library %s is still open", name);
        verdict_place(&verdict, site);
        verdict.cure = "call dlclose() in a davit_undo_add()";
        asides_add(asides, &verdict);
    }
    free(name);
}

/* A replacement for dlopen() would change where it searches, which goes by its caller. But a handle
 * is a block that the loader took in that call. */
void remains_judge_libraries(struct asides *asides) {
    size_t count;
    struct resource *blocks = resources_list(RESOURCE_BLOCK, &count);
    for (const struct resource *at = blocks; at < blocks + count; at++) {
        if (at->site->via == OWNER_LOADER && !site_plugin(at->site)->stays &&
            is_loaded((const struct link_map *)at->key) &&
            text_has_suffix(site_callee(at->site), "dlopen"))
            judge_library((struct link_map *)at->key, at->site, asides);
    }
    free(blocks);
}
