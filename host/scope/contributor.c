#include "scope/contributor.h"

#include "base/error.h"
#include "base/names.h"

#include <string.h>

davit_status contributor_reserve_origin(struct base *base, struct contributor *contributor,
                                        uint32_t world_index) {
    uint32_t count = contributor->origins.count;
    if (!count) contributor->first_world = world_index;
    uint32_t first = contributor->first_world;
    if (world_index >= first)
        return VEC_EXTEND(base, &contributor->origins, world_index - first + 1);
    TRY(VEC_EXTEND(base, &contributor->origins, first + count));
    struct origin **origins = contributor->origins.items;
    memmove((void *)(origins + first), (void *)origins, count * sizeof(void *));
    memset((void *)origins, 0, first * sizeof(void *));
    contributor->first_world = 0;
    return DAVIT_OK;
}

/* Breadth first, queued through the links themselves, so that it needs no memory and no stack.
 * Many who ask for one target stay linear, since each remembers its latest answers. So does one who
 * asks for many: it signs all that it passes, and goes on for as far again as it had to. */
bool links_search(struct links *first, const struct links *wanted, const uint32_t *world_index) {
    bool found = false;
    struct links *last = first;
    first->next_to_visit = NULL;
    uint32_t steps_left = 1;
    for (struct links *at = first; at && steps_left; at = at->next_to_visit) {
        VEC_EACH(required, &at->required) {
            struct links *next = contributor_links(*required, world_index);
            found = found || known_to_require(next, wanted);
            if (next->visited) continue;
            next->visited = true;
            next->reached_by = first->id;
            next->next_to_visit = NULL;
            last = last->next_to_visit = next;
        }
        steps_left = found ? steps_left - 1 : steps_left + 1;
    }
    for (struct links *at = first; at; at = at->next_to_visit) at->visited = false;
    if (found) {
        first->reached[1] = first->reached[0];
        first->reached[0] = wanted;
    }
    return found;
}

bool contributor_provides(const struct contributor *contributor, davit_name feature) {
    for (uint32_t i = 1; i < contributor->name_count; i++) {
        if (contributor->names[i].key == feature.key) return true;
    }
    return false;
}

const struct contributor *contributor_stand_in(const struct contributor *contributor,
                                               davit_name feature) {
    const struct contributor *provider = NULL;
    VEC_EACH(required, &contributor->links.required) {
        if ((*required)->name.key == feature.key) return NULL;
        if (contributor_provides(*required, feature)) provider = *required;
    }
    return provider;
}

/* False if there is no room. */
static bool list_once(const struct contributor *contributor,
                      const struct contributor *list[FEW_REQUIRED], uint32_t *count) {
    for (uint32_t i = 0; i < *count; i++) {
        if (list[i] == contributor) return true;
    }
    if (*count == FEW_REQUIRED) return false;
    list[(*count)++] = contributor;
    return true;
}

uint32_t origin_list_required(const struct origin *origin, const struct contributor *game,
                              const uint32_t *world_index,
                              const struct contributor *required[FEW_REQUIRED]) {
    uint32_t count = 0;
    list_once(game, required, &count);
    list_once(origin->code, required, &count);
    list_once(origin->holder, required, &count);
    for (uint32_t i = 0; i < count; i++) {
        const struct links *links = contributor_links(required[i], world_index);
        VEC_EACH(next, &links->required) {
            if (!list_once(*next, required, &count)) return 0;
        }
    }
    return count;
}

void links_forget(struct links *links) {
    links->reached[0] = links->reached[1] = NULL;
    links->reached_by = 0;
}

void contributor_free(struct base *base, struct contributor *contributor) {
    map_free_blocks(base, &contributor->layouts);
    VEC_FREE(base, &contributor->links.required);
    VEC_FREE(base, &contributor->origins);
}

int rank_compare(const struct base *base, struct rank a, struct rank b) {
    if (a.specificity != b.specificity) return a.specificity < b.specificity ? -1 : 1;
    if (a.priority != b.priority) return a.priority > b.priority ? -1 : 1;
    const struct contributor *first = a.origin->holder;
    const struct contributor *second = b.origin->holder;
    int order = name_compare(base, first->name, second->name);
    if (order) return order;
    if (first->listed != second->listed) return first->listed < second->listed ? -1 : 1;
    return a.origin->listed == b.origin->listed ? 0 : a.origin->listed < b.origin->listed ? -1 : 1;
}
