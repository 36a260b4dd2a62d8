/* Each feature comes after what it requires, so any first part of the list can be run. Halving
 * finds the shortest that shows the fault, and its last feature is part of the cause. That one then
 * joins every run, and the search goes on among those before it. So each feature of the cause takes
 * about log2(N) + 1 runs, wherever it lies. */
#include "tools/cli/bisect_search.h"

#include <stdlib.h>
#include <string.h>

enum {
    EARLY_COUNT = 16, /* what a script needs is mostly among so many first features */
    FEW = 4,          /* a cause with more features is taken to have very many */
    FLAKY_TRIES = 8,
    MOST_TRIES = 32
};

struct memory {
    bool *set;
    enum sign sign;
};

struct search {
    const struct search_desc *desc;
    const struct graph *graph;
    struct memory *memories;
    size_t memory_count;
    uint64_t tries;
    const bool *base; /* what the script was found to need, while a cause is narrowed down */
    enum sign enough; /* the least sign that counts as the fault */
    bool is_flaky, is_stopped;
};

/* After a stop every set seems to show the fault, which ends each loop soonest. */
static enum sign run_afresh(struct search *search, const bool *set) {
    enum sign best = search->is_stopped ? SIGN_STOP : SIGN_NOTHING;
    for (uint64_t i = 0; i < search->tries && best < search->enough; i++) {
        enum sign sign = search->desc->run(search->desc->user, set);
        if (sign > best) best = sign;
        search->is_flaky |= i && sign >= search->enough;
    }
    search->is_stopped = best == SIGN_STOP;
    return best;
}

static enum sign sign_of(struct search *search, const bool *set) {
    for (size_t i = 0; i < search->memory_count; i++) {
        if (!memcmp(search->memories[i].set, set, search->graph->count * sizeof *set))
            return search->memories[i].sign;
    }
    enum sign sign = run_afresh(search, set);
    if (search->is_stopped) return sign;
    *ARRAY_ADD(search->memories, search->memory_count) =
        (struct memory){set_make(search->graph, set), sign};
    return sign;
}

static void forget(struct search *search) {
    while (search->memory_count) free(search->memories[--search->memory_count].set);
}

/* Adding features to `found` until it gives the sign that is wanted. */
struct growth {
    struct search *search;
    enum sign wanted;
    bool *found;
    size_t *suspects; /* in order. With all of them, `found` gives the sign. */
    size_t count;
};

static bool suffices(const struct growth *growth, size_t suspect_count) {
    const struct graph *graph = growth->search->graph;
    bool *set = set_make(graph, growth->found);
    for (size_t i = 0; i < suspect_count; i++) set[growth->suspects[i]] = true;
    set_close(graph, set);
    enum sign sign = sign_of(growth->search, set);
    free(set);
    return sign >= growth->wanted;
}

/* How many suspects it takes, which is at least `low`. A `stride` under half of them looks near the
 * end first, and doubles. */
static size_t count_needed(const struct growth *growth, size_t low, size_t stride) {
    size_t high = growth->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (stride < high - middle) {
            middle = high - stride;
            stride *= 2;
        }
        if (suffices(growth, middle))
            high = middle;
        else
            low = middle + 1;
    }
    return high;
}

/* Takes in the last of the first `needed` suspects, and goes on with the others. */
static void take_last(struct growth *growth, size_t needed) {
    growth->found[growth->suspects[needed - 1]] = true;
    set_close(growth->search->graph, growth->found);
    growth->count = 0;
    for (size_t i = 0; i + 1 < needed; i++) {
        if (!growth->found[growth->suspects[i]])
            growth->suspects[growth->count++] = growth->suspects[i];
    }
}

static size_t count_next(struct growth *growth, size_t taken) {
    if (taken >= FEW) return count_needed(growth, 0, 1);
    if (growth->wanted == SIGN_CLEAN && !taken && growth->count > EARLY_COUNT) {
        if (!suffices(growth, EARLY_COUNT)) return count_needed(growth, EARLY_COUNT + 1, SIZE_MAX);
        growth->count = EARLY_COUNT;
    }
    return !growth->count || suffices(growth, 0) ? 0 : count_needed(growth, 1, SIZE_MAX);
}

/* Adds to `found` from `pool`, with all of which it gives the sign. False if that takes more than
 * `most` features. */
static bool grow(struct search *search, bool *found, const bool *pool, enum sign wanted,
                 size_t most) {
    struct growth growth = {.search = search, .wanted = wanted};
    growth.found = found;
    for (size_t i = 0; i < search->graph->count; i++) {
        if (pool[i] && !found[i]) *ARRAY_ADD(growth.suspects, growth.count) = i;
    }
    size_t taken = 0;
    for (size_t needed; taken < most && (needed = count_next(&growth, taken)) != 0; taken++)
        take_last(&growth, needed);
    bool is_done = taken < most || suffices(&growth, 0);
    free(growth.suspects);
    return is_done;
}

static bool *all_but(const struct graph *graph, const bool *heads, size_t head) {
    bool *others = set_make(graph, heads);
    others[head] = false;
    set_close(graph, others);
    return others;
}

/* A head that was taken for the script's sake, and that the script can do without, may only be
 * bringing culprits in. If so, this adds those to the `others`. */
static bool replace(struct search *search, const bool *least, size_t head, bool *others) {
    bool *pool = set_make(search->graph, least);
    pool[head] = false;
    bool is_replaced = sign_of(search, pool) >= search->enough &&
                       grow(search, others, pool, search->enough, SIZE_MAX);
    free(pool);
    return is_replaced;
}

/* Where the script cannot run without such a head, that is for the sake of what it requires. */
static bool is_beyond_base(const struct search *search, size_t head) {
    return set_count(search->graph, search->base) && !search->base[head];
}

/* Drops a head of the cause, if the fault shows with the other heads. With a `base` it tries only
 * those in that. Without, and if none can go, it fills in the culprits. */
static bool drop_one(struct search *search, const bool *base, struct search_result *cause) {
    const struct graph *graph = search->graph;
    size_t size = graph->count * sizeof(bool);
    bool *heads = set_heads(graph, cause->least), has_dropped = false;
    memset(cause->culprits, 0, size);
    for (size_t i = 0; i < graph->count && !has_dropped; i++) {
        if (!heads[i] || (base && !base[i])) continue;
        bool *others = all_but(graph, heads, i);
        enum sign sign = sign_of(search, others);
        cause->culprits[i] = sign != SIGN_NOTHING || is_beyond_base(search, i);
        has_dropped = sign >= search->enough ||
                      (base && sign != SIGN_NOTHING && replace(search, cause->least, i, others));
        if (has_dropped) memcpy(cause->least, others, size);
        free(others);
    }
    if (!set_count(graph, cause->culprits)) memcpy(cause->culprits, heads, size);
    free(heads);
    return has_dropped;
}

static size_t count_heads(const struct graph *graph, const bool *set) {
    bool *heads = set_heads(graph, set);
    size_t count = set_count(graph, heads);
    free(heads);
    return count;
}

/* Takes a cause in `pool` as the result, unless it is no smaller than the one there. */
static void find_cause(struct search *search, const bool *base, const bool *pool,
                       struct search_result *result) {
    const struct graph *graph = search->graph;
    size_t to_beat = result->least ? count_heads(graph, result->least) : SIZE_MAX;
    size_t most = result->least ? set_count(graph, result->culprits) - 1 : SIZE_MAX;
    struct search_result cause = {.least = set_make(graph, base),
                                  .culprits = set_make(graph, NULL)};
    if (grow(search, cause.least, pool, search->enough, most)) {
        /* The base first, since the culprits may do its job. */
        while (drop_one(search, base, &cause) || drop_one(search, NULL, &cause)) continue;
        if (count_heads(graph, cause.least) < to_beat) {
            search_result_free(result);
            result->least = cause.least;
            result->culprits = cause.culprits;
            return;
        }
    }
    search_result_free(&cause);
}

/* Runs all but the culprits. If the fault shows there too, that may have a smaller cause. */
static void try_the_rest(struct search *search, const bool *base, struct search_result *result) {
    const struct graph *graph = search->graph;
    size_t count = set_count(graph, result->culprits);
    bool *rest = set_make(graph, result->culprits), *rest_base = set_make(graph, NULL);
    set_add_dependants(graph, rest);
    for (size_t i = 0; i < graph->count; i++) {
        rest[i] = !rest[i];
        rest_base[i] = base[i] && rest[i];
    }
    result->has_other_cause = count && sign_of(search, rest) >= search->enough;
    if (result->has_other_cause && count > 1) find_cause(search, rest_base, rest, result);
    free(rest_base);
    free(rest);
}

/* What a listed feature brings in beside the cause may do another's part. */
static bool drop_listed(struct search *search, bool *listed) {
    const struct graph *graph = search->graph;
    bool *heads = set_heads(graph, listed), has_dropped = false;
    for (size_t i = 0; i < graph->count && !has_dropped; i++) {
        if (!heads[i]) continue;
        bool *others = all_but(graph, heads, i);
        has_dropped = sign_of(search, others) >= search->enough;
        if (has_dropped) memcpy(listed, others, graph->count * sizeof *others);
        free(others);
    }
    free(heads);
    return has_dropped;
}

/* The listed features that bring in the cause may happen to hide it. Then they are searched. */
static bool *find_listed(struct search *search, const bool *least) {
    const struct graph *graph = search->graph;
    bool *listed = set_widen_to_listed(graph, least);
    if (sign_of(search, listed) >= search->enough) {
        bool is_wider = set_count(graph, listed) > set_count(graph, least);
        while (is_wider && drop_listed(search, listed)) continue;
        return listed;
    }
    bool *pool = set_make(graph, NULL);
    for (size_t i = 0; i < graph->count; i++) {
        pool[i] = graph->features[i].is_listed;
        listed[i] = false;
    }
    grow(search, listed, pool, search->enough, SIZE_MAX);
    free(pool);
    return listed;
}

/* Finds what the script needs to run at all, and gives its sign. If the `expect` holds with just
 * that, features break it, and any failure of it is the fault. If not, it also fails for want of
 * features, and only the value that was first seen tells the fault from that. */
static enum sign find_base(struct search *search, const bool *all, bool *base) {
    grow(search, base, all, SIGN_CLEAN, SIZE_MAX);
    enum sign sign = sign_of(search, base);
    if (sign == SIGN_CLEAN) search->enough = SIGN_SIMILAR;
    return sign;
}

/* False if a set that showed the fault did not do so again. A run that misses it adds an innocent
 * feature, so the more culprits there are, the more often the result is run again. */
static bool narrow(struct search *search, const bool *all, struct search_result *result) {
    search->enough = SIGN_FAULT;
    forget(search);
    enum sign again = sign_of(search, all);
    if (again < SIGN_SIMILAR) return false;
    bool *base = set_make(search->graph, NULL);
    result->follows_value = search->desc->is_expect && find_base(search, all, base) == SIGN_SIMILAR;
    bool is_steady = again >= search->enough;
    search->base = base;
    if (is_steady) {
        find_cause(search, base, all, result);
        try_the_rest(search, base, result);
        result->listed = find_listed(search, result->least);
        size_t repeats = set_count(search->graph, result->culprits);
        /* A wider set of listed features has had its own run, which was one repeat. */
        size_t done =
            set_count(search->graph, result->listed) > set_count(search->graph, result->least);
        for (size_t i = done; is_steady && i < repeats && i < FEW; i++)
            is_steady = run_afresh(search, result->least) >= search->enough;
    }
    free(base);
    return is_steady;
}

struct search_result search_run(const struct search_desc *desc) {
    struct search search = {.desc = desc, .graph = desc->graph, .tries = desc->tries};
    struct search_result result = {.end = SEARCH_FOUND};
    bool *all = set_make(desc->graph, NULL);
    for (size_t i = 0; i < desc->graph->count; i++) all[i] = true;
    while (!narrow(&search, all, &result)) {
        search_result_free(&result);
        search.is_flaky = true;
        if (search.tries >= MOST_TRIES) {
            result.end = SEARCH_TOO_RARE;
            break;
        }
        search.tries = search.tries < FLAKY_TRIES ? FLAKY_TRIES : MOST_TRIES;
    }
    if (search.is_stopped) {
        search_result_free(&result);
        result.end = SEARCH_STOPPED;
    }
    result.tries = search.tries;
    result.is_flaky = search.is_flaky;
    forget(&search);
    free(search.memories);
    free(all);
    return result;
}

void search_result_free(struct search_result *result) {
    free(result->least);
    free(result->listed);
    free(result->culprits);
    result->least = result->listed = result->culprits = NULL;
}
