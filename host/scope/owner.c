#include "scope/owner.h"

static bool known_to_reach(const struct owner *owner, const struct owner *target) {
    return owner == target || owner->reached[0] == target || owner->reached[1] == target;
}

/* Breadth first, queued through the owners themselves, so that it needs no memory and no stack.
 * Each owner remembers its latest answers, which keeps a long chain of features linear. */
bool owner_reaches(struct owner *owner, const struct owner *target) {
    if (target->is_game || known_to_reach(owner, target)) return true;
    bool found = false;
    struct owner *last = owner;
    owner->next_to_visit = NULL;
    for (struct owner *at = owner; at && !found; at = at->next_to_visit) {
        VEC_EACH(required, &at->required) {
            found = found || known_to_reach(*required, target);
            if ((*required)->visited) continue;
            (*required)->visited = true;
            (*required)->next_to_visit = NULL;
            last = last->next_to_visit = *required;
        }
    }
    for (struct owner *at = owner; at; at = at->next_to_visit) at->visited = false;
    if (found) {
        owner->reached[1] = owner->reached[0];
        owner->reached[0] = target;
    }
    return found;
}

void owner_free(struct base *base, struct owner *owner) {
    VEC_FREE(base, &owner->required);
    VEC_FREE(base, &owner->origins);
}
