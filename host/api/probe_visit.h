/* What the probe's two visits share. */
#ifndef DAVIT_API_PROBE_VISIT_H
#define DAVIT_API_PROBE_VISIT_H

#include "api/host.h"
#include "api/probe.h"

enum { PROBE_TEXT_SIZE = 4 * NAME_LIMIT + 64 };

struct probe {
    struct world *world;
    davit_probe_visit visit;
    void *user;
};

/* Tells of the active features. False if the scope is in no world. */
bool probe_begin(struct probe *probe, davit_scope world, davit_probe_visit visit, void *user);
/* Fills in the item's feature from `owner`, which may be NULL, and a count of 1 if it has none. */
void probe_tell(const struct probe *probe, const struct owner *owner, davit_probe_item item);

const char *probe_text(const struct probe *probe, davit_name name);
const char *probe_display(const struct probe *probe, const struct definition *definition);
/* Its kind and label: "subscription 'hit'". */
void probe_describe(const struct probe *probe, const struct entry *entry,
                    char text[PROBE_TEXT_SIZE]);

#endif
