/* Counting and listing what a world holds. */
#include "base/names.h"
#include "experience/quarantine.h"
#include "inspect/survey.h"
#include "save/restore.h"
#include "snapshot/level.h"
#include "snapshot/visitor.h"
#include "world/actor/hierarchy.h"

const char *inspect_display(struct world *world, const struct definition *definition) {
    struct viewer viewer = origin_viewer(&world->origin);
    return registry_display(&world->runtime->registry, &viewer, definition);
}

const char *inspect_holder(const struct base *base, const struct scope *scope) {
    const struct origin *origin = scope->origin;
    if (!origin->holder->is_game || scope == origin->home)
        return name_text(base, origin->holder->name);
    while (scope->entry.scope && scope->entry.scope != origin->home) scope = scope->entry.scope;
    bool is_console = scope->entry.kind == &inspect_scope_kind;
    return name_text(base, is_console ? scope->label : origin->holder->name);
}

const char *inspect_keeper(const struct base *base, const struct keeper *keeper) {
    if (keeper->by) return module_name(keeper->by->module);
    return inspect_holder(base, CONTAINER_OF(keeper, const struct hold, keeper)->entry.scope);
}

struct counter {
    bool of_components;
    davit_count_visitor visit;
    void *user;
};

static void count_rows(void *user, const struct page *page, const struct column *column,
                       const struct mask *rows) {
    const struct counter *counter = user;
    uint64_t count = 0;
    for (size_t i = 0; i < PAGE_WORDS; i++) count += (uint64_t)__builtin_popcountll(rows->words[i]);
    const struct definition *what =
        column ? &column->type->definition : &page->table->class->definition;
    if (count && counter->of_components == (column != NULL))
        counter->visit(counter->user, inspect_display(page->world, what), count);
}

static void count_all(davit_scope world, struct counter counter) {
    if (inspect_world(world))
        visit_world(inspect_world(world),
                    &(struct visitor){.user = &counter, .column = count_rows});
}

void davit_inspect_actors(davit_scope world, davit_count_visitor visit, void *user) {
    count_all(world, (struct counter){false, visit, user});
}

void davit_inspect_components(davit_scope world, davit_count_visitor visit, void *user) {
    count_all(world, (struct counter){true, visit, user});
}

uint64_t davit_inspect_ledger_count(davit_scope world) {
    const struct world *inside = inspect_world(world);
    return inside ? scope_count(inside->origin.home) : 0;
}

static struct row next_child(struct row child) {
    while (child.page && (!row_is_visible(child) || !child.page->table->class->receiver))
        child = actor_older_sibling(child);
    return child;
}

#define CHILDREN_EACH(child, owner)                                                                \
    for (struct row child = next_child(actor_newest_child(owner)); (child).page;                   \
         (child) = next_child(actor_older_sibling(child)))

size_t davit_inspect_children(davit_scope world, davit_actor owner, size_t skip,
                              davit_actor *actors, size_t capacity) {
    const struct row row = directory_find_living(&runtime_of_scope(world)->directory, owner);
    size_t count = 0;
    if (!row.page) return 0;
    CHILDREN_EACH(child, row) count++;
    if (!capacity) return count;
    size_t place = count;
    CHILDREN_EACH(child, row) {
        if (--place >= skip && place - skip < capacity) actors[place - skip] = row_actor(child);
    }
    return count;
}

davit_status davit_inspect_disable(davit_scope world, const char *feature) {
    struct base *base = base_of(world);
    WORLDS_EACH(each, &host_of(world)->runtime) {
        const struct module_instance *instance = active_set_find(each, name_lookup(base, feature));
        if (!instance || !instance->is_committed) continue;
        quarantine_begin(instance->module, NULL);
        return DAVIT_OK;
    }
    return fail(base, DAVIT_ABSENT, "the feature '%s' is not active", EXCERPT(feature));
}

void davit_inspect_quarantined(davit_scope world, davit_quarantine_visitor visit, void *user) {
    const struct world *inside = inspect_world(world);
    if (!inside) return;
    MODULES_EACH(module, &host_of(world)->features) {
        const struct module *cause = quarantine_cause(module);
        if (cause && quarantine_needs(module, inside))
            visit(user, module_name(module), module_name(cause), module_script_fault(cause));
    }
}

static bool is_listed(const struct world *world, davit_name feature) {
    const struct module_instance *instance = active_set_find(world, feature);
    return instance ? instance->is_listed : running_lists(world, feature);
}

static bool requires_directly(const struct module *module, davit_name feature) {
    VEC_EACH(required, &module->contributor.links.required) {
        if ((*required)->name.key == feature.key) return true;
    }
    return false;
}

void davit_inspect_holders(davit_scope world, const char *feature,
                           void (*visit)(void *user, const char *name, const char *kind),
                           void *user) {
    const struct world *inside = inspect_world(world);
    const davit_name name = name_lookup(base_of(world), feature);
    if (!inside || !name.key) return;
    const struct base *base = inside->base;
    if (inside->running->experience && is_listed(inside, name))
        visit(user, name_text(base, inside->running->experience->name), "experience");
    const struct link *keepers = active_set_keepers(inside, name);
    LIST_EACH(const struct keeper, keeper, keepers, in_feature)
        visit(user, inspect_keeper(base, keeper), keeper->by ? "feature" : "game");
    MODULES_EACH(module, &host_of(world)->features) {
        if (requires_directly(module, name) && quarantine_cause(module) &&
            quarantine_needs(module, inside))
            visit(user, module_name(module), "feature");
    }
}

void davit_inspect_take_notes(davit_scope world, void (*visit)(void *user, const davit_value *note),
                              void *user) {
    if (inspect_world(world)) restore_take_notes(inspect_world(world), visit, user);
}

void davit_inspect_levels(davit_scope scope, void (*visit)(void *user, davit_entry level),
                          void *user) {
    struct scope *inside;
    if (!scope.table || scope_take(scope, &inside)) return;
    LIST_EACH(const struct entry, entry, &inside->entries, in_scope) {
        if (entry->kind == &level_kind) visit(user, (davit_entry){entry->id});
    }
}
