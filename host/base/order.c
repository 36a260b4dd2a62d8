#include "base/order.h"

#include "base/error.h"

#include <string.h>

enum { HEAD_SIZE = 200 };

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
