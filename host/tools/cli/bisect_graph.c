#include "tools/cli/bisect_graph.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

struct place {
    const char *name;
    size_t index;
};

static int compare_places(const void *a, const void *b) {
    return strcmp(((const struct place *)a)->name, ((const struct place *)b)->name);
}

void graph_add(struct graph *graph, const char *name) {
    struct graph_feature *feature = ARRAY_ADD(graph->features, graph->count);
    feature->name = text_copy(name);
    struct place *place = must_have(malloc(sizeof *place));
    *place = (struct place){feature->name, graph->count - 1};
    must_have(tsearch(place, &graph->places, compare_places));
}

void graph_require(struct graph *graph, const char *name) {
    struct graph_feature *latest = &graph->features[graph->count - 1];
    struct place *const *place =
        tfind(&(struct place){.name = name}, &graph->places, compare_places);
    if (place) *ARRAY_ADD(latest->required, latest->required_count) = (*place)->index;
}

void graph_free(struct graph *graph) {
    tdestroy(graph->places, free);
    for (size_t i = 0; i < graph->count; i++) {
        free(graph->features[i].name);
        free(graph->features[i].required);
    }
    free(graph->features);
}

bool *set_make(const struct graph *graph, const bool *from) {
    bool *set = must_have(calloc(graph->count + 1, sizeof *set));
    return from ? memcpy(set, from, graph->count * sizeof *set) : set;
}

size_t set_count(const struct graph *graph, const bool *set) {
    size_t count = 0;
    for (size_t i = 0; i < graph->count; i++) count += set[i];
    return count;
}

void set_close(const struct graph *graph, bool *set) {
    for (size_t i = graph->count; i-- > 0;) {
        const struct graph_feature *feature = &graph->features[i];
        for (size_t j = 0; set[i] && j < feature->required_count; j++)
            set[feature->required[j]] = true;
    }
}

void set_add_dependants(const struct graph *graph, bool *set) {
    for (size_t i = 0; i < graph->count; i++) {
        const struct graph_feature *feature = &graph->features[i];
        for (size_t j = 0; j < feature->required_count; j++) set[i] |= set[feature->required[j]];
    }
}

bool *set_heads(const struct graph *graph, const bool *set) {
    bool *heads = set_make(graph, set);
    for (size_t i = 0; i < graph->count; i++) {
        const struct graph_feature *feature = &graph->features[i];
        for (size_t j = 0; set[i] && j < feature->required_count; j++)
            heads[feature->required[j]] = false;
    }
    return heads;
}

/* A feature, and all that require it. */
static bool *bringers_of(const struct graph *graph, size_t feature) {
    bool *bringers = set_make(graph, NULL);
    bringers[feature] = true;
    set_add_dependants(graph, bringers);
    return bringers;
}

/* For each feature, how many of the heads it is or requires. */
static size_t *count_brought(const struct graph *graph, const bool *heads) {
    size_t *brought = must_have(calloc(graph->count + 1, sizeof *brought));
    for (size_t head = 0; head < graph->count; head++) {
        if (!heads[head]) continue;
        bool *bringers = bringers_of(graph, head);
        for (size_t i = head; i < graph->count; i++) brought[i] += bringers[i];
        free(bringers);
    }
    return brought;
}

/* The listed feature that requires `wanted`, and brings the most. Each that is not listed has one.
 */
static size_t best_bringer(const struct graph *graph, size_t wanted, const size_t *brought) {
    bool *bringers = bringers_of(graph, wanted);
    size_t best = wanted;
    for (size_t i = wanted; i < graph->count; i++) {
        if (bringers[i] && graph->features[i].is_listed &&
            (best == wanted || brought[i] > brought[best]))
            best = i;
    }
    free(bringers);
    return best;
}

bool *set_widen_to_listed(const struct graph *graph, const bool *set) {
    bool *heads = set_heads(graph, set), *wide = set_make(graph, NULL);
    size_t *brought = count_brought(graph, heads);
    for (size_t i = graph->count; i-- > 0;) {
        if (!heads[i] || wide[i]) continue;
        wide[graph->features[i].is_listed ? i : best_bringer(graph, i, brought)] = true;
        set_close(graph, wide);
    }
    free(brought);
    free(heads);
    return wide;
}

void set_names(const struct graph *graph, const bool *set, struct words *names) {
    for (size_t i = 0; i < graph->count; i++) {
        if (set[i]) words_add(names, graph->features[i].name);
    }
}
