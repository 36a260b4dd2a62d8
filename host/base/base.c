#include "base/base.h"

#include "base/memory.h"
#include "base/names.h"
#include "base/system.h"

#include <stdlib.h>
#include <string.h>

static void *system_allocate(void *user, void *memory, size_t old_size, size_t new_size) {
    (void)user;
    (void)old_size;
    if (new_size) return realloc(memory, new_size);
    free(memory);
    return NULL;
}

void base_init(struct base *base, const davit_host_desc *desc) {
    *base = (struct base){
        .heap.allocate = desc->allocate ? desc->allocate : system_allocate,
        .user = desc->user,
        .log = desc->log,
        .clock = desc->clock,
    };
}

void base_free(struct base *base) {
    mem_collect(base);
    names_free(base);
}

uint64_t base_now(const struct base *base) {
    return base->clock ? base->clock(base->user) : system_now();
}

void desc_copy(void *to, size_t size, const void *from) {
    uint32_t given = 0;
    if (from) memcpy(&given, from, sizeof given);
    memset(to, 0, size);
    if (given) memcpy(to, from, given < size ? given : size);
}
