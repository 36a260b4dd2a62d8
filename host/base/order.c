#include "base/order.h"

#include "base/error.h"

#include <string.h>

enum { HEAD_SIZE = 200 };

bool order_add(struct order *order, struct order_node *node) {
    bool is_sound = true;
    if (node->pass == order->pass) return true;
    *node = (struct order_node){.pass = order->pass};
    while (node) {
        struct order_node *parent = node->parent = order->next_parent(order, node);
        if (!parent) {
            struct order_node *child = node->next;
            *node = (struct order_node){.pass = order->pass, .is_placed = true};
            *(order->last ? &order->last->next : &order->first) = node;
            order->last = node;
            node = child;
        } else if (parent->pass != order->pass) {
            *parent = (struct order_node){.next = node, .pass = order->pass};
            node = parent;
        } else if (!parent->is_placed) {
            is_sound = false;
            if (order->cycle) order->cycle(order, parent, node);
        }
    }
    return is_sound;
}

davit_status cycle_fail(struct base *base, const char *what, uint32_t length,
                        const char *(*name_at)(const void *user, uint32_t index),
                        const void *user) {
    char path[MESSAGE_SIZE / 2] = "";
    uint32_t shown = 0;
    size_t used = 0;
    for (; shown + 1 < length && used < HEAD_SIZE; shown++, used = strlen(path))
        (void)snprintf(path + used, sizeof path - used, "%s -> ", name_at(user, shown));
    if (shown + 1 < length)
        (void)snprintf(path + used, sizeof path - used, "(%u more) -> ", length - shown - 1);
    return fail(base, DAVIT_CYCLE, "%s form a cycle: %s%s -> %s", what, path,
                name_at(user, length - 1), name_at(user, 0));
}
