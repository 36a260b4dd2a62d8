/* The probe's calls about memory. */
#include "inspect/probe.h"

#include "base/names.h"
#include "experience/host.h"
#include "extension/plain_request.h"
#include "feature/active_set.h"
#include "scope/holdings.h"
#include "world/component/cover.h"
#include "world/storage/accessor.h"

void davit_probe_collect(davit_host *host) {
    MODULES_EACH(module, &host->features) {
        const davit_script *script = module_script_hooks(module);
        if (script->collect) script->collect(script->user);
    }
    host_collect(host, 0);
}

size_t davit_probe_heap(davit_host *host) {
    return host->base.heap.bytes;
}

static void free_vacant_chunks(struct column *column) {
    for (uint32_t i = 0; !column->standing && i < column->chunks.count; i++) {
        const struct chunk *chunk = column->chunks.items[i];
        if (chunk && bits_next(chunk->present, chunk->words, 0) == PAGE_ROWS)
            column_free_chunk(column, i, false);
    }
}

void davit_probe_trim(davit_host *host) {
    dispatch_enter(&host->runtime.ledger, "trim", (davit_name){0});
    accessors_trim(&host->runtime);
    WORLDS_EACH(world, &host->runtime) {
        VEC_EACH(table, &world->tables) {
            plain_requests_trim(*table);
            table_trim(*table, 0);
            VEC_EACH(column, &(*table)->columns) {
                free_vacant_chunks(*column);
                covers_trim(*column);
            }
        }
    }
    dispatch_leave(&host->runtime.ledger);
}

struct tour {
    const struct base *base;
    davit_probe_memory_visit visit;
    void *user;
};

static void show(const struct tour *tour, const struct contributor *owner, davit_probe_use use,
                 const void *bytes, size_t size) {
    if (size) tour->visit(tour->user, name_text(tour->base, owner->name), use, bytes, size);
}

static void show_block(const struct tour *tour, const struct contributor *owner, void *memory) {
    show(tour, owner, DAVIT_PROBE_IN_STATE, memory, mem_size(memory));
}

static void show_column(const struct tour *tour, const struct column *column) {
    VEC_EACH(chunk, &column->chunks) {
        if (!*chunk) continue;
        BITS_EACH(row, (*chunk)->present, (*chunk)->words) {
            show(tour, column->type->definition.contributor, DAVIT_PROBE_IN_COMPONENT,
                 chunk_bytes(column, *chunk, row), column->stride);
        }
    }
}

static void show_world(const struct tour *tour, const struct world *world) {
    INSTANCES_EACH(instance, world) {
        const struct contributor *owner = &instance->module->contributor;
        if (!instance->module->owner) show_block(tour, owner, instance->origin.state);
        for (uint32_t i = 0; i < instance->started; i++)
            show_block(tour, owner, instance->activations[i].state);
    }
    VEC_EACH(table, &world->tables) {
        VEC_EACH(column, &(*table)->columns) show_column(tour, *column);
    }
}

void davit_probe_memory(davit_host *host, davit_probe_memory_visit visit, void *user) {
    const struct tour tour = {&host->base, visit, user};
    MODULES_EACH(module, &host->features) {
        show_block(&tour, &module->contributor, module->contributor.host_state);
    }
    WORLDS_EACH(world, &host->runtime) show_world(&tour, world);
    ENTRIES_EACH(at, host->runtime.ledger.root) {
        const struct contributor *holder = at->scope->origin->holder;
        show(&tour, holder, DAVIT_PROBE_IN_ENTRY, at, ENTRY_SIZE);
        show_block(&tour, holder, scoped_memory(at));
    }
}
