/* Finds the nested features of a search folder: those that are two or more levels down. A pack is
 * any folder on the way, which is to say one without a manifest. */
#ifndef DAVIT_MANIFEST_PACKS_H
#define DAVIT_MANIFEST_PACKS_H

#include "os/file.h"
#include "os/path.h"

/* How many packs of one search folder are looked into, the shallowest first. */
enum { PACK_LIMIT = 20000 };

struct pack {
    const char *path; /* from the search folder, which is itself the first, as "" */
    uint64_t stamp;
};

struct packs {
    struct listing features; /* the paths of their folders, from the search folder */
    VEC(struct pack) all;
    bool is_cut_short; /* by the limit */
};

/* Fills a zeroed `packs`, or leaves it so for want of memory. It passes over hidden folders and all
 * that is inside a feature, and takes a folder once however many links lead to it. */
davit_status packs_search(struct base *base, const char *folder, uint32_t limit,
                          struct packs *packs);
/* Whether one of them still has the entries that it had. */
bool pack_is_unchanged(const char *folder, const struct pack *pack);
void packs_free(struct base *base, struct packs *packs);

#endif
