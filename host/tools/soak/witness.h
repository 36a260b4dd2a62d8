/* Listens to a host under test, in the child process. It keeps track/ up to date on the plugins
 * that come and go, and sends the parent a note, once, on each thing that a plugin does: the words
 * that it asks about, the callbacks that it gives, and those that run. */
#ifndef DAVIT_TOOLS_SOAK_WITNESS_H
#define DAVIT_TOOLS_SOAK_WITNESS_H

#include "tools/soak/notes.h"
#include "tools/soak/verdict.h"

struct witness {
    davit_probe_witness calls; /* for davit_probe_watch() */
    FILE *to_parent;
    struct verdict *verdict;
    uint64_t *told; /* a set of hashes */
    size_t told_count;
    const struct site *failure; /* of the latest davit_fail(), or of the throw behind it; or NULL */
    /* Something grows, so it is worth the time to note who takes what from the host. */
    bool is_suspicious;
};

/* It must stay where it is. A thread that outlives its plugin gives the verdict. */
void witness_open(struct witness *witness, FILE *to_parent, struct verdict *verdict);

/* The host has made its `nth` allocation since a `fail`, or with 0 has made one at another time. */
void witness_allocation(struct witness *witness, const void *memory, size_t size, uint64_t nth);
/* Sends the words that are spelled out in the plugins that are loaded, and in the world's Lua
 * scripts. */
void witness_tell_words(struct witness *witness, davit_scope world);
/* Sends the names of the world's features that have a Lua script. */
void witness_tell_lua(struct witness *witness, davit_scope world);

#endif
