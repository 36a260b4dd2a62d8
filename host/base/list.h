/* An intrusive, circular, doubly linked list. A zeroed head is empty; a zeroed link is in none. */
#ifndef DAVIT_BASE_LIST_H
#define DAVIT_BASE_LIST_H

#include "base/base.h"

struct link {
    struct link *next, *previous;
};

static inline bool list_is_empty(const struct link *head) {
    return !head->next || head->next == head;
}

/* Whether a link is the only one of its list. */
static inline bool list_is_alone(const struct link *link) {
    return link->next == link->previous;
}

static inline void list_insert_before(struct link *at, struct link *link) {
    link->next = at;
    link->previous = at->previous;
    at->previous->next = link;
    at->previous = link;
}

static inline void list_append(struct link *head, struct link *link) {
    if (!head->next) head->next = head->previous = head;
    list_insert_before(head, link);
}

static inline void list_remove(struct link *link) {
    if (!link->next) return;
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): both are set, or neither is. */
    link->previous->next = link->next;
    link->next->previous = link->previous;
    link->next = link->previous = NULL;
}

/* `item` is each T in turn. `head` may be NULL. The list must not change meanwhile. */
#define LIST_EACH(T, item, head, member)                                                           \
    for (T *item = list_step(head, head, offsetof(T, member)); item;                               \
         item = list_step(head, &(item)->member, offsetof(T, member)))

/* The same, from the last to the first. */
#define LIST_EACH_BACK(T, item, head, member)                                                      \
    for (T *item = list_step_back(head, head, offsetof(T, member)); item;                          \
         item = list_step_back(head, &(item)->member, offsetof(T, member)))

static inline void *list_step_back(const struct link *head, const struct link *at, size_t offset) {
    return at && at->previous && at->previous != head ? (char *)at->previous - offset : NULL;
}

static inline void *list_step(const struct link *head, const struct link *at, size_t offset) {
    return at && at->next && at->next != head ? (char *)at->next - offset : NULL;
}

/* The first or last T, or NULL. `head` may be NULL. */
#define LIST_FIRST(T, head, member) ((T *)list_step(head, head, offsetof(T, member)))
#define LIST_LAST(T, head, member) ((T *)list_step_back(head, head, offsetof(T, member)))

#endif
