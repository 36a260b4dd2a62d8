#include "inspect/probe.h"

#include "base/names.h"
#include "extension/column_request.h"
#include "feature/active_set.h"
#include "inspect/survey.h"
#include "snapshot/hash.h"
#include "snapshot/visitor.h"
#include "world/actor/hierarchy.h"
#include "world/event.h"
#include "world/tick/tick.h"
#include "world/tick/timer.h"

enum { PROBE_TEXT_SIZE = 4 * NAME_LIMIT + 64 };

struct probe {
    struct world *world;
    davit_probe_visit visit;
    void *user;
    davit_actor actor; /* that the items are about, if any */
    const char *class_name;
};

static struct fuse *fuse_of(davit_host *host, davit_probe_fuse fuse) {
    return fuse == DAVIT_PROBE_ACTION ? &host->features.action_fuse : &host->base.heap.fuse;
}

void davit_probe_fail(davit_host *host, davit_probe_fuse fuse, uint64_t nth, bool from_then_on) {
    *fuse_of(host, fuse) = (struct fuse){.fail_at = nth, .stays_blown = from_then_on};
}

uint64_t davit_probe_count(davit_host *host, davit_probe_fuse fuse) {
    return fuse_of(host, fuse)->count;
}

static void ignore_span(void *user, bool begins, const char *category, const char *name,
                        const char *feature) {
    (void)user, (void)begins, (void)category, (void)name, (void)feature;
}

/* The quick way to deliver an event tells nobody, and is not taken while there is a tracer. */
void davit_probe_watch(davit_host *host, const davit_probe_witness *witness) {
    host->base.witness = witness;
    host->base.tracer.span = ignore_span;
}

void davit_probe_skip(davit_host *host, uint64_t nanoseconds) {
    WORLDS_EACH(world, &host->runtime) {
        world->now += nanoseconds;
        VEC_EACH(item, &world->ticks) {
            struct tick *tick = *item;
            tick->elapsed += nanoseconds;
            if (tick->elapsed > tick->interval) tick->elapsed = tick->interval;
        }
    }
}

bool davit_probe_has_lua(davit_host *host, const char *feature) {
    MODULES_EACH(module, &host->features) {
        const char *name = module_name(module);
        if (module->script && (!feature || davit_text_equal(name, feature))) return true;
    }
    return false;
}

davit_status davit_probe_identify(davit_host *host, const char *folder, const char **name) {
    struct report report = {.base = &host->base};
    struct manifest *manifest;
    if (manifest_read(&report, folder, &manifest)) return fault_raise(&report.first, &host->base);
    *name = name_text(&host->base, manifest->name);
    manifest_release(&host->base, manifest);
    return DAVIT_OK;
}

/* `contributor` may be NULL. */
static void probe_tell(const struct probe *probe, const struct contributor *contributor,
                       davit_probe_item item) {
    item.feature = contributor ? name_text(probe->world->base, contributor->name) : "";
    item.class_name = probe->class_name;
    if (probe->actor.id) item.actor = probe->actor;
    if (!item.count) item.count = 1;
    probe->visit(probe->user, &item);
}

/* An item with no value. */
static void tell(const struct probe *probe, const struct contributor *contributor,
                 davit_probe_kind kind, const char *name, bool flag) {
    if (name)
        probe_tell(probe, contributor,
                   (davit_probe_item){.kind = kind, .name = name, .flag = flag});
}

static const char *probe_text(const struct probe *probe, davit_name name) {
    return name_text(probe->world->base, name);
}

/* Its kind and label: "subscription 'hit'". */
static void probe_describe(const struct probe *probe, const struct entry *entry,
                           char text[PROBE_TEXT_SIZE]) {
    davit_name label = entry_label(entry);
    (void)snprintf(text, PROBE_TEXT_SIZE, label.key ? "%s '%s'" : "%s%s", entry->kind->name,
                   probe_text(probe, label));
}

/* Tells of the active features. False if the scope is in no world. */
static bool probe_begin(struct probe *probe, davit_scope world, davit_probe_visit visit,
                        void *user) {
    *probe = (struct probe){.world = inspect_world(world), .visit = visit, .user = user};
    if (!probe->world) return false;
    INSTANCES_EACH(instance, probe->world) {
        const struct module *module = instance->module;
        if (!module->manifest) continue;
        tell(probe, &module->contributor, DAVIT_PROBE_FEATURE,
             probe_text(probe, module->contributor.name), module->manifest->keep_mapped);
    }
    return true;
}

static void tell_reference(const struct probe *probe, const struct contributor *contributor,
                           const char *name, struct row target) {
    if (!target.page) return;
    probe_tell(probe, contributor,
               (davit_probe_item){.kind = DAVIT_PROBE_REFERENCE,
                                  .name = name,
                                  .value = davit_value_actor(NULL, row_actor(target)),
                                  .likeness = actor_hash(target)});
}

static void tell_listed(const struct probe *probe, const struct contributor *contributor,
                        const char *name, const davit_value *items) {
    DAVIT_VALUE_EACH(item, items) {
        if (item->kind == DAVIT_KIND_LIST) tell_listed(probe, contributor, name, item->as.items);
        if (item->kind == DAVIT_KIND_ACTOR)
            tell_reference(
                probe, contributor, name,
                directory_find_living(&probe->world->runtime->directory, item->as.actor));
    }
}

static void tell_actor(void *user, struct row row, struct row owner, struct row root) {
    struct probe *probe = user;
    const struct definition *class = &row.page->table->class->definition;
    probe->actor = row_actor(row);
    probe->class_name = inspect_display(probe->world, class);
    tell(probe, class->contributor, DAVIT_PROBE_ACTOR, probe->class_name,
         !group_of(row) && !row_has(row, ROW_MIRRORED));
    tell_reference(probe, NULL, "the owner", owner);
    tell_reference(probe, NULL, "the root", root);
}

static void tell_component(void *user, const struct type *type) {
    const struct probe *probe = user;
    tell(probe, type->definition.contributor, DAVIT_PROBE_COMPONENT,
         inspect_display(probe->world, &type->definition), false);
}

static void tell_field(void *user, const struct field_state *state) {
    const struct probe *probe = user;
    const struct definition *type = &state->type->definition;
    char path[PROBE_TEXT_SIZE];
    (void)snprintf(path, sizeof path, "%s.%s", inspect_display(probe->world, type),
                   probe_text(probe, state->field->name));
    davit_probe_item item = {.kind = DAVIT_PROBE_FIELD,
                             .name = path,
                             .value = field_load(probe->world->base, state->field, state->value)};
    probe_tell(probe, type->contributor, item);
    tell_reference(probe, type->contributor, path, state->target);
    if (state->field->item) tell_listed(probe, type->contributor, path, item.value.as.items);
}

static void tell_label(void *probe, const struct label *label) {
    char text[PROBE_TEXT_SIZE];
    probe_describe(probe, &label->entry, text);
    tell(probe, NULL, DAVIT_PROBE_LABEL, text, false);
}

static void leave_actor(void *user) {
    struct probe *probe = user;
    probe->actor = DAVIT_NO_ACTOR;
    probe->class_name = NULL;
}

/* If each reader brings its own base, a setting is told as a reader with a base of 1 sees it. */
static void tell_setting(void *probe, const struct setting_state *state) {
    if (!state->rest && state->values[0] == 0 && state->values[1] == 1) return;
    probe_tell(probe, NULL,
               (davit_probe_item){.kind = DAVIT_PROBE_SETTING,
                                  .name = probe_text(probe, state->name),
                                  .value = state->value.kind
                                               ? state->value
                                               : davit_value_f64(NULL, state->values[1])});
}

/* Timers and queued events come and go with time, and not with features. */
static void tell_ledger(const struct probe *probe) {
    char text[PROBE_TEXT_SIZE];
    ENTRIES_EACH(at, probe->world->origin.home) {
        uint64_t count = entry_weight(at);
        if (!count || at->kind == &timer_kind || at->kind == &queued_kind) continue;
        const struct scope *scope = entry_as_scope(at);
        probe_describe(probe, at, text);
        probe_tell(probe, (scope ? scope : at->scope)->origin->holder,
                   (davit_probe_item){.kind = DAVIT_PROBE_ENTRY, .name = text, .count = count});
    }
}

void davit_probe_state(davit_scope world, davit_probe_visit visit, void *user) {
    struct probe probe;
    if (!probe_begin(&probe, world, visit, user)) return;
    visit_world(probe.world, &(struct visitor){.user = &probe,
                                               .actor = tell_actor,
                                               .component = tell_component,
                                               .field = tell_field,
                                               .label = tell_label,
                                               .actor_done = leave_actor,
                                               .setting = tell_setting});
    tell_ledger(&probe);
}

static void tell_manifest(const struct probe *probe, const struct module *module) {
    const struct manifest *manifest = module->manifest;
    tell(probe, &module->contributor, DAVIT_PROBE_FOLDER, manifest->folder ? manifest->folder : "",
         !module->plugin.size && !module->script);
    if (manifest->is_saveable)
        tell(probe, &module->contributor, DAVIT_PROBE_SAVEABLE, probe_text(probe, manifest->name),
             false);
    if (module->script) {
        VEC_EACH(path, &module->script->files.paths)
            tell(probe, &module->contributor, DAVIT_PROBE_SOURCE, *path, false);
    }
    tell(probe, &module->contributor, DAVIT_PROBE_SCRIPT, manifest->soak_script, false);
    for (uint32_t i = 0; i < manifest->soak_change_count; i++)
        tell(probe, &module->contributor, DAVIT_PROBE_CHANGES, manifest->soak_changes[i], false);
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
            tell(probe, class->definition.contributor, DAVIT_PROBE_CLASS,
                 inspect_display(probe->world, &class->definition), false);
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
            tell(probe, contributor, DAVIT_PROBE_TARGET,
                 inspect_display(probe->world, &class->definition), false);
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
            tell(probe, contributor, DAVIT_PROBE_AWAITED, probe_text(probe, *fact), false);
    }
    VEC_EACH(type, &request->needs)
        tell(probe, contributor, DAVIT_PROBE_TYPE, probe_text(probe, (*type)->name), false);
    char text[PROBE_TEXT_SIZE];
    (void)snprintf(text, sizeof text, "%s%s on %s%s%s%s%s",
                   request->type ? "request for " : "handler",
                   request->type ? probe_text(probe, request->type->name) : "",
                   request->class ? probe_text(probe, request->class->name) : "one actor",
                   request->when.count ? " when " : "",
                   request->when.count ? probe_text(probe, request->when.items[0]) : "",
                   request->needs.count ? " that needs " : "",
                   request->needs.count ? probe_text(probe, request->needs.items[0]->name) : "");
    tell(probe, contributor, DAVIT_PROBE_REQUEST, text, has_reached_actor(request));
    const struct module *module = module_of(contributor);
    if (request->event && module && module->script)
        tell(probe, contributor, DAVIT_PROBE_HEARER, text, false);
}

static void tell_callback(const struct probe *probe, const struct entry *entry, uintptr_t code) {
    char text[PROBE_TEXT_SIZE];
    probe_describe(probe, entry, text);
    probe_tell(probe, entry->scope->origin->holder,
               (davit_probe_item){.kind = DAVIT_PROBE_CALLBACK,
                                  .name = text,
                                  .flag = entry->flags & ENTRY_USED,
                                  .code = code});
}

static void tell_subscription(const struct probe *probe, const struct subscription *subscription) {
    probe_tell(probe, subscription->entry.scope->origin->holder,
               (davit_probe_item){.kind = DAVIT_PROBE_EVENT,
                                  .name = probe_text(probe, subscription->name),
                                  .actor = subscription->actor,
                                  .flag = subscription->actor.id != 0});
    tell_callback(probe, &subscription->entry, (uintptr_t)subscription->hear);
}

/* Soak sends its event to each actor that it covers. */
static void tell_filter(const struct probe *probe, const struct filter *filter) {
    const struct contributor *holder = filter->entry.scope->origin->holder;
    davit_probe_item item = {.kind = DAVIT_PROBE_EVENT,
                             .name = probe_text(probe, filter->event),
                             .actor = filter->actor,
                             .flag = filter->actor.id || filter->class};
    probe_tell(probe, holder, item);
    tell_callback(probe, &filter->entry, (uintptr_t)filter->run);
    if (!filter->class) return;
    tell_targets(probe, holder, filter->class);
    VEC_EACH(table, &probe->world->tables) {
        if (!class_is_a((*table)->class, filter->class)) continue;
        VEC_EACH(page, &(*table)->pages) {
            if (!*page) continue;
            ROWS_EACH(index, &(*page)->live) {
                item.actor = row_actor((struct row){*page, index});
                probe_tell(probe, holder, item);
            }
        }
    }
}

static void tell_delay(const struct probe *probe, const struct origin *origin, const char *what,
                       uint64_t nanoseconds) {
    if (!nanoseconds) return;
    probe_tell(probe, origin->holder,
               (davit_probe_item){.kind = DAVIT_PROBE_DELAY,
                                  .name = what,
                                  .value = davit_value_f64(NULL, (double)nanoseconds / 1e9)});
}

static void tell_tick(const struct probe *probe, const struct tick *tick) {
    const struct contributor *holder = tick->origin->holder;
    if (!tick->run) return;
    for (uint32_t i = 0; i < tick->type_count; i++) {
        tell_targets(probe, holder, tick->types[i]);
        tell(probe, holder, DAVIT_PROBE_TYPE, probe_text(probe, tick->types[i]->name), false);
    }
    tell_callback(probe, tick->entry, (uintptr_t)tick->run);
    tell_delay(probe, tick->origin, "a tick", tick->interval);
}

static void tell_timer(const struct probe *probe, const struct timer *timer) {
    tell_delay(probe, timer->entry.scope->origin, "a timer", timer_left(timer));
    tell_delay(probe, timer->entry.scope->origin, "a timer", timer->period);
}

void davit_probe_manifests(davit_scope world, davit_probe_visit visit, void *user) {
    const struct probe probe = {.world = inspect_world(world), .visit = visit, .user = user};
    if (!probe.world) return;
    INSTANCES_EACH(instance, probe.world) {
        if (instance->module->manifest) tell_manifest(&probe, instance->module);
    }
}

void davit_probe_interests(davit_scope world, davit_probe_visit visit, void *user) {
    struct probe probe;
    if (!probe_begin(&probe, world, visit, user)) return;
    davit_probe_manifests(world, visit, user);
    INSTANCES_EACH(instance, probe.world) {
        VEC_EACH(required, &instance->links.required)
            tell(&probe, &instance->module->contributor, DAVIT_PROBE_REQUIRED,
                 probe_text(&probe, (*required)->name), false);
    }
    tell_classes(&probe);
    LIST_EACH(const struct request, request, &probe.world->manager->requests, in_manager)
        tell_request(&probe, request);
    VEC_EACH(tick, &probe.world->ticks) tell_tick(&probe, *tick);
    ENTRIES_EACH(at, probe.world->origin.home) {
        if (at->kind == &subscription_kind)
            tell_subscription(&probe, (const struct subscription *)at);
        if (at->kind == &timer_kind) tell_timer(&probe, (const struct timer *)at);
        if (at->kind == &filter_kind) tell_filter(&probe, (const struct filter *)at);
    }
}
