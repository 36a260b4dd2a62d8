#include "api/probe_visit.h"

#include "base/names.h"
#include "feature/roster.h"

static struct fuse *fuse_of(davit_host *host, davit_probe_fuse fuse) {
    return fuse == DAVIT_PROBE_ACTION ? &host->features.action_fuse : &host->base.heap.fuse;
}

void davit_probe_fail(davit_host *host, davit_probe_fuse fuse, uint64_t nth, bool from_then_on) {
    *fuse_of(host, fuse) = (struct fuse){.fail_at = nth, .stays_blown = from_then_on};
}

uint64_t davit_probe_count(davit_host *host, davit_probe_fuse fuse) {
    return fuse_of(host, fuse)->count;
}

size_t davit_probe_heap(davit_host *host) {
    return host->base.heap.bytes;
}

davit_status davit_probe_identify(davit_host *host, const char *folder, const char **name) {
    struct report report = {.base = &host->base};
    struct manifest *manifest;
    if (manifest_read(&report, folder, &manifest)) return fault_raise(&report.first, &host->base);
    *name = name_text(&host->base, manifest->name);
    manifest_release(&host->base, manifest);
    return DAVIT_OK;
}

bool probe_begin(struct probe *probe, davit_scope world, davit_probe_visit visit, void *user) {
    const struct origin *origin = scope_origin(world);
    if (!origin || !origin->world) return false;
    *probe = (struct probe){origin->world, visit, user};
    LIST_EACH(const struct presence, presence, &probe->world->roster->present, in_roster) {
        const struct unit *unit = presence->unit;
        if (!unit->manifest) continue;
        probe_tell(probe, &unit->owner,
                   (davit_probe_item){.kind = DAVIT_PROBE_FEATURE,
                                      .name = probe_text(probe, unit->owner.name),
                                      .flag = unit->manifest->keep_mapped});
    }
    return true;
}

void probe_tell(const struct probe *probe, const struct owner *owner, davit_probe_item item) {
    item.feature = owner ? probe_text(probe, owner->name) : "";
    if (!item.count) item.count = 1;
    probe->visit(probe->user, &item);
}

const char *probe_text(const struct probe *probe, davit_name name) {
    return name_text(probe->world->base, name);
}

const char *probe_display(const struct probe *probe, const struct definition *definition) {
    struct viewer viewer = origin_viewer(&probe->world->origin);
    return registry_display(&probe->world->realm->registry, &viewer, definition);
}

void probe_describe(const struct probe *probe, const struct entry *entry,
                    char text[PROBE_TEXT_SIZE]) {
    const struct scope *scope = entry_as_scope(entry);
    davit_name label = entry->kind->label ? entry->kind->label(entry)
                       : scope            ? scope->label
                                          : (davit_name){0};
    (void)snprintf(text, PROBE_TEXT_SIZE, label.key ? "%s '%s'" : "%s%s", entry->kind->name,
                   probe_text(probe, label));
}
