/* What the probe's two visits share. */
#include "inspect/probe.h"

#include "base/names.h"
#include "experience/host.h"
#include "extension/column_request.h"
#include "extension/request.h"
#include "feature/active_set.h"
#include "world/actor/hierarchy.h"
#include "world/actor/label.h"
#include "world/event.h"
#include "world/setting.h"
#include "world/tick/tick.h"
#include "world/tick/timer.h"

#include <string.h>

enum { PROBE_TEXT_SIZE = 4 * NAME_LIMIT + 64 };

struct probe {
    struct world *world;
    davit_probe_visit visit;
    void *user;
};

/* Tells of the active features. False if the scope is in no world. */
bool probe_begin(struct probe *probe, davit_scope world, davit_probe_visit visit, void *user);
/* Fills in the item's feature from `contributor`, which may be NULL, and a count of 1 if it has
 * none. */
void probe_tell(const struct probe *probe, const struct contributor *contributor,
                davit_probe_item item);

const char *probe_text(const struct probe *probe, davit_name name);
const char *probe_display(const struct probe *probe, const struct definition *definition);
/* Its kind and label: "subscription 'hit'". */
void probe_describe(const struct probe *probe, const struct entry *entry,
                    char text[PROBE_TEXT_SIZE]);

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
    LIST_EACH(const struct module_instance, instance, &probe->world->active_set->present,
              in_active_set) {
        const struct module *module = instance->module;
        if (!module->manifest) continue;
        probe_tell(probe, &module->contributor,
                   (davit_probe_item){.kind = DAVIT_PROBE_FEATURE,
                                      .name = probe_text(probe, module->contributor.name),
                                      .flag = module->manifest->keep_mapped});
    }
    return true;
}

void probe_tell(const struct probe *probe, const struct contributor *contributor,
                davit_probe_item item) {
    item.feature = contributor ? probe_text(probe, contributor->name) : "";
    if (!item.count) item.count = 1;
    probe->visit(probe->user, &item);
}

const char *probe_text(const struct probe *probe, davit_name name) {
    return name_text(probe->world->base, name);
}

const char *probe_display(const struct probe *probe, const struct definition *definition) {
    struct viewer viewer = origin_viewer(&probe->world->origin);
    return registry_display(&probe->world->runtime->registry, &viewer, definition);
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

/* `item` names the actor. */
static void tell_component(const struct probe *probe, davit_probe_item item,
                           const struct type *type, const void *bytes) {
    const char *type_name = probe_display(probe, &type->definition);
    item.kind = DAVIT_PROBE_COMPONENT;
    item.name = type_name;
    probe_tell(probe, type->definition.contributor, item);
    char path[PROBE_TEXT_SIZE];
    item.kind = DAVIT_PROBE_FIELD;
    item.name = path;
    VEC_EACH(field, &type->fields) {
        if (field->transient) continue;
        (void)snprintf(path, sizeof path, "%s.%s", type_name, probe_text(probe, field->name));
        item.value = field_read(field, bytes);
        probe_tell(probe, type->definition.contributor, item);
    }
}

static void tell_actor(const struct probe *probe, struct row row, const char *class_name) {
    const struct table *table = row.page->table;
    davit_probe_item item = {.kind = DAVIT_PROBE_ACTOR,
                             .name = class_name,
                             .actor = row_actor(row),
                             .class_name = class_name,
                             .flag = !group_of(row) && !row_has(row, ROW_MIRRORED)};
    probe_tell(probe, table->class->definition.contributor, item);
    item.flag = false;
    VEC_EACH(column, &table->columns) {
        const void *bytes = component_find(row, (*column)->type).bytes;
        if (bytes) tell_component(probe, item, (*column)->type, bytes);
    }
    char text[PROBE_TEXT_SIZE];
    item.kind = DAVIT_PROBE_LABEL;
    item.name = text;
    LIST_EACH(const struct label, label, row_entries(row, ON_ACTOR_LABELS), entry.in_subject) {
        if (label_find(NULL, label->entry.kind, row, label->name) != label) continue;
        probe_describe(probe, &label->entry, text);
        probe_tell(probe, NULL, item);
    }
}

static void tell_table(const struct probe *probe, const struct table *table) {
    const char *class_name = probe_display(probe, &table->class->definition);
    VEC_EACH(page, &table->pages) {
        if (!*page) continue;
        ROWS_EACH(index, &(*page)->live) tell_actor(probe, (struct row){*page, index}, class_name);
    }
}

/* Each reader brings its own base, so a setting is told as a reader with a base of 1 sees it. */
static void tell_settings(const struct probe *probe) {
    const struct map *settings = &probe->world->settings;
    for (uint32_t i = 0; i < settings->capacity; i++) {
        uint32_t key = (uint32_t)settings->slots[i].key;
        davit_name name = {key, key};
        double value = setting_get(probe->world, name, 1);
        if (value == 1 && setting_get(probe->world, name, 0) == 0) continue;
        probe_tell(probe, NULL,
                   (davit_probe_item){.kind = DAVIT_PROBE_SETTING,
                                      .name = probe_text(probe, name),
                                      .value = davit_value_f64(NULL, value)});
    }
}

/* Timers and queued events come and go with time, and not with features. */
static void tell_ledger(const struct probe *probe) {
    const struct scope *top = probe->world->origin.home;
    char text[PROBE_TEXT_SIZE];
    for (const struct entry *at = &top->entry; (at = scope_next(top, at, NULL)) != NULL;) {
        const struct entry_kind *kind = at->kind;
        uint64_t count = kind->weight ? kind->weight(at) : 1;
        if (!count || (kind->flags & KIND_WEIGHTLESS) || kind == &timer_kind ||
            !strcmp(kind->name, "queued event"))
            continue;
        const struct scope *scope = entry_as_scope(at);
        probe_describe(probe, at, text);
        probe_tell(probe, (scope ? scope : at->scope)->origin->holder,
                   (davit_probe_item){.kind = DAVIT_PROBE_ENTRY, .name = text, .count = count});
    }
}

void davit_probe_state(davit_scope world, davit_probe_visit visit, void *user) {
    struct probe probe;
    if (!probe_begin(&probe, world, visit, user)) return;
    VEC_EACH(table, &probe.world->tables) {
        if ((*table)->class->receiver) tell_table(&probe, *table);
    }
    tell_settings(&probe);
    tell_ledger(&probe);
}

static void tell_name(const struct probe *probe, const struct contributor *contributor,
                      davit_probe_kind kind, const char *name) {
    if (name) probe_tell(probe, contributor, (davit_probe_item){.kind = kind, .name = name});
}

static void tell_manifest(const struct probe *probe, const struct module *module) {
    const struct manifest *manifest = module->manifest;
    if (manifest->folder)
        probe_tell(probe, &module->contributor,
                   (davit_probe_item){.kind = DAVIT_PROBE_FOLDER,
                                      .name = manifest->folder,
                                      .flag = !manifest->library});
    tell_name(probe, &module->contributor, DAVIT_PROBE_SCRIPT, manifest->soak_script);
    for (uint32_t i = 0; i < manifest->soak_change_count; i++)
        tell_name(probe, &module->contributor, DAVIT_PROBE_CHANGES, manifest->soak_changes[i]);
}

/* The class, if that is what the symbol is and the game could spawn it here. */
static const struct class *spawnable(const struct probe *probe, const struct symbol *symbol) {
    const struct definition *definition = symbol_view(symbol, RELOAD_STEADY);
    if (symbol->kind != SYMBOL_CLASS || !definition || definition->internal) return NULL;
    const struct contributor *contributor = definition->contributor;
    return contributor->is_game || contributor_origin(contributor, probe->world->index)
               ? CONTAINER_OF(definition, const struct class, definition)
               : NULL;
}

static void tell_classes(const struct probe *probe) {
    VEC_EACH(symbol, &probe->world->runtime->registry.symbols) {
        const struct class *class = spawnable(probe, *symbol);
        if (class)
            tell_name(probe, class->definition.contributor, DAVIT_PROBE_CLASS,
                      probe_display(probe, &class->definition));
    }
}

static bool carries(const struct class *class, const struct symbol *type) {
    for (; class; class = class->parent) {
        VEC_EACH(component, &class->components) {
            if (component->type->definition.symbol == type) return true;
        }
    }
    return false;
}

/* Tells of the classes that are a `target`, or that carry one if it is a type. */
static void tell_targets(const struct probe *probe, const struct contributor *contributor,
                         const struct symbol *target) {
    VEC_EACH(symbol, &probe->world->runtime->registry.symbols) {
        const struct class *class = spawnable(probe, *symbol);
        if (class &&
            (target->kind == SYMBOL_TYPE ? carries(class, target) : class_is_a(class, target)))
            tell_name(probe, contributor, DAVIT_PROBE_TARGET,
                      probe_display(probe, &class->definition));
    }
}

/* A plain request on a class fills whole columns, and takes no note of it. */
static bool has_reached_actor(const struct request *request) {
    if (request->scope->entry.flags & ENTRY_USED) return true;
    if (request->is_handler || request->when.count) return false;
    LIST_EACH(const struct column_request, column_request, &request->columns, in_request) {
        if (column_request->column->table->pages.count) return true;
    }
    return false;
}

static void tell_request(const struct probe *probe, const struct request *request) {
    const struct contributor *contributor = request->origin->holder;
    if (request->class) tell_targets(probe, contributor, request->class);
    VEC_EACH(fact, &request->when) {
        if (!davit_name_equal(*fact, probe->world->runtime->actor_ready))
            tell_name(probe, contributor, DAVIT_PROBE_AWAITED, probe_text(probe, *fact));
    }
    char text[PROBE_TEXT_SIZE];
    (void)snprintf(text, sizeof text, "%s%s on %s%s%s%s%s",
                   request->type ? "request for " : "handler",
                   request->type ? probe_text(probe, request->type->name) : "",
                   request->class ? probe_text(probe, request->class->name) : "one actor",
                   request->when.count ? " when " : "",
                   request->when.count ? probe_text(probe, request->when.items[0]) : "",
                   request->needs.count ? " that needs " : "",
                   request->needs.count ? probe_text(probe, request->needs.items[0]->name) : "");
    probe_tell(probe, contributor,
               (davit_probe_item){
                   .kind = DAVIT_PROBE_REQUEST, .name = text, .flag = has_reached_actor(request)});
}

static void tell_callback(const struct probe *probe, const struct entry *entry) {
    char text[PROBE_TEXT_SIZE];
    probe_describe(probe, entry, text);
    probe_tell(probe, entry->scope->origin->holder,
               (davit_probe_item){
                   .kind = DAVIT_PROBE_CALLBACK, .name = text, .flag = entry->flags & ENTRY_USED});
}

static void tell_subscription(const struct probe *probe, const struct subscription *subscription) {
    probe_tell(probe, subscription->entry.scope->origin->holder,
               (davit_probe_item){.kind = DAVIT_PROBE_EVENT,
                                  .name = probe_text(probe, subscription->name),
                                  .actor = subscription->actor,
                                  .flag = subscription->actor.id != 0});
    tell_callback(probe, &subscription->entry);
}

static void tell_tick(const struct probe *probe, const struct tick *tick) {
    if (!tick->run) return;
    for (uint32_t i = 0; i < tick->type_count; i++)
        tell_targets(probe, tick->origin->holder, tick->types[i]);
    tell_callback(probe, tick->entry);
}

void davit_probe_interests(davit_scope world, davit_probe_visit visit, void *user) {
    struct probe probe;
    if (!probe_begin(&probe, world, visit, user)) return;
    LIST_EACH(const struct module_instance, instance, &probe.world->active_set->present,
              in_active_set) {
        if (instance->module->manifest) tell_manifest(&probe, instance->module);
    }
    tell_classes(&probe);
    LIST_EACH(const struct request, request, &probe.world->manager->requests, in_manager)
        tell_request(&probe, request);
    VEC_EACH(tick, &probe.world->ticks) tell_tick(&probe, *tick);
    const struct scope *top = probe.world->origin.home;
    for (const struct entry *at = &top->entry; (at = scope_next(top, at, NULL)) != NULL;) {
        if (at->kind == &subscription_kind)
            tell_subscription(&probe, (const struct subscription *)at);
    }
}
