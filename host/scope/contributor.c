#include "scope/contributor.h"

#include "base/names.h"

static bool known_to_require(const struct contributor *contributor,
                             const struct contributor *target) {
    return contributor == target || contributor->reached[0] == target ||
           contributor->reached[1] == target;
}

/* Breadth first, queued through the contributors themselves, so that it needs no memory and no
 * stack. Each contributor remembers its latest answers, which keeps a long chain of features
 * linear. */
bool contributor_requires(struct contributor *contributor, const struct contributor *target) {
    if (target->is_game || known_to_require(contributor, target)) return true;
    bool found = false;
    struct contributor *last = contributor;
    contributor->next_to_visit = NULL;
    for (struct contributor *at = contributor; at && !found; at = at->next_to_visit) {
        VEC_EACH(required, &at->required) {
            found = found || known_to_require(*required, target);
            if ((*required)->visited) continue;
            (*required)->visited = true;
            (*required)->next_to_visit = NULL;
            last = last->next_to_visit = *required;
        }
    }
    for (struct contributor *at = contributor; at; at = at->next_to_visit) at->visited = false;
    if (found) {
        contributor->reached[1] = contributor->reached[0];
        contributor->reached[0] = target;
    }
    return found;
}

void contributor_free(struct base *base, struct contributor *contributor) {
    VEC_FREE(base, &contributor->required);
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
