/* What the features in a world target, wait for and listen to. */
#include "api/probe_visit.h"

#include "extension/claim.h"
#include "feature/roster.h"
#include "world/event.h"
#include "world/tick.h"

static void tell_name(const struct probe *probe, const struct owner *owner, davit_probe_kind kind,
                      const char *name) {
    if (name) probe_tell(probe, owner, (davit_probe_item){.kind = kind, .name = name});
}

static void tell_manifest(const struct probe *probe, const struct unit *unit) {
    const struct manifest *manifest = unit->manifest;
    if (manifest->folder)
        probe_tell(probe, &unit->owner,
                   (davit_probe_item){.kind = DAVIT_PROBE_FOLDER,
                                      .name = manifest->folder,
                                      .flag = !manifest->library});
    tell_name(probe, &unit->owner, DAVIT_PROBE_SCRIPT, manifest->soak_script);
    for (uint32_t i = 0; i < manifest->soak_change_count; i++)
        tell_name(probe, &unit->owner, DAVIT_PROBE_CHANGES, manifest->soak_changes[i]);
}

/* The class, if that is what the symbol is and the game could spawn it here. */
static const struct class *spawnable(const struct probe *probe, const struct symbol *symbol) {
    const struct definition *definition = symbol_view(symbol, ERA_STEADY);
    if (symbol->kind != SYMBOL_CLASS || !definition || definition->internal) return NULL;
    const struct owner *owner = definition->owner;
    return owner->is_game || owner_origin(owner, probe->world->index)
               ? CONTAINER_OF(definition, const struct class, definition)
               : NULL;
}

static void tell_classes(const struct probe *probe) {
    VEC_EACH(symbol, &probe->world->realm->registry.symbols) {
        const struct class *class = spawnable(probe, *symbol);
        if (class)
            tell_name(probe, class->definition.owner, DAVIT_PROBE_CLASS,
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
static void tell_targets(const struct probe *probe, const struct owner *owner,
                         const struct symbol *target) {
    VEC_EACH(symbol, &probe->world->realm->registry.symbols) {
        const struct class *class = spawnable(probe, *symbol);
        if (class &&
            (target->kind == SYMBOL_TYPE ? carries(class, target) : class_is_a(class, target)))
            tell_name(probe, owner, DAVIT_PROBE_TARGET, probe_display(probe, &class->definition));
    }
}

/* A plain request on a class fills whole columns, and takes no note of it. */
static bool has_reached_actor(const struct request *request) {
    if (request->scope->entry.flags & ENTRY_USED) return true;
    if (request->is_handler || request->when.count) return false;
    LIST_EACH(const struct claim, claim, &request->claims, in_request) {
        if (claim->column->table->pages.count) return true;
    }
    return false;
}

static void tell_request(const struct probe *probe, const struct request *request) {
    const struct owner *owner = request->origin->holder;
    if (request->class) tell_targets(probe, owner, request->class);
    VEC_EACH(fact, &request->when) {
        if (!davit_name_equal(*fact, probe->world->realm->actor_ready))
            tell_name(probe, owner, DAVIT_PROBE_AWAITED, probe_text(probe, *fact));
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
    probe_tell(probe, owner,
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
    LIST_EACH(const struct presence, presence, &probe.world->roster->present, in_roster) {
        if (presence->unit->manifest) tell_manifest(&probe, presence->unit);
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
