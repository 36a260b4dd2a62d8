#include "world/setting.h"

#include "base/hash.h"
#include "base/names.h"
#include "scope/journal.h"

#include <string.h>

struct setting {
    struct world *world;
    davit_name name;
    bool has_base;
    double base;
    uint64_t announced; /* what its watchers last heard of */
    struct link overrides, watchers;
};

struct watcher {
    struct entry entry;
    davit_name name;
    davit_callback changed;
    void *user;
};

static uint64_t evaluate(const struct setting *setting, double base) {
    uint64_t value[2] = {0, 0};
    memcpy(value, setting->has_base ? &setting->base : &base, sizeof base);
    if (!list_is_empty(&setting->overrides))
        modifier_apply(setting->world->ledger, &setting->overrides, NULL, value);
    return value[0];
}

/* Its value is linear in the base that the reader supplies, so two points say all about it. */
static uint64_t fingerprint(const struct setting *setting) {
    return hash_pair(evaluate(setting, 0), evaluate(setting, 1));
}

static davit_status setting_open(struct world *world, davit_name name, struct setting **setting) {
    TRY(dispatch_check(world->ledger));
    *setting = map_get(&world->settings, name.key);
    if (*setting) return DAVIT_OK;
    *setting = mem_alloc(world->base, sizeof **setting);
    if (!*setting || map_put(world->base, &world->settings, name.key, *setting)) {
        mem_free(world->base, *setting);
        return DAVIT_NO_MEMORY;
    }
    **setting = (struct setting){.world = world, .name = name};
    (*setting)->announced = fingerprint(*setting);
    return DAVIT_OK;
}

static void setting_update(struct setting *setting) {
    struct ledger *ledger = setting->world->ledger;
    uint64_t now = fingerprint(setting);
    if (setting->announced == now) return;
    setting->announced = now;
    dispatch_enter(ledger, "setting", setting->name);
    WALK_EACH(ledger, struct watcher, watcher, &setting->watchers) {
        if (watcher->entry.flags & ENTRY_HELD) continue;
        watcher->entry.flags |= ENTRY_USED;
        watcher->changed(scope_handle(ledger, watcher->entry.scope), watcher->user);
    }
    dispatch_leave(ledger);
}

static void undo_override(struct ledger *ledger, struct entry *entry) {
    struct override *override = (struct override *)entry;
    if (override->is_piled) modifier_leave(ledger->base, override);
    setting_update(override->subject);
}

static davit_name override_label(const struct entry *entry) {
    return ((const struct setting *)((const struct override *)entry)->subject)->name;
}

static davit_status copy_override(const struct entry *entry, struct scope *to, davit_entry *copy) {
    const struct override *old = (const struct override *)entry;
    davit_override_desc desc = {.op = old->op,
                                .priority = old->priority,
                                .value = davit_value_f64(NULL, old->operand.number)};
    return override_setting(to, override_label(entry), &desc, copy);
}

static davit_status copy_vote(const struct entry *entry, struct scope *to, davit_entry *copy) {
    return setting_vote(to, override_label(entry), copy);
}

static const struct entry_kind setting_override_kind = {.name = "setting override",
                                                        .undo = undo_override,
                                                        .label = override_label,
                                                        .copy = copy_override};
static const struct entry_kind vote_kind = {
    .name = "vote", .undo = undo_override, .label = override_label, .copy = copy_vote};

static davit_status add_override(struct scope *scope, const struct entry_kind *kind,
                                 struct setting *setting, const davit_override_desc *desc,
                                 davit_entry *handle) {
    struct world *world = setting->world;
    union operand operand;
    davit_status status = override_operand(world->base, NULL, desc->op, &desc->value, &operand);
    if (status)
        return fail_within(world->base, status, "override of the setting '%s'",
                           name_text(world->base, setting->name));
    struct override *override;
    TRY(ENTRY_ADD(world->ledger, scope, kind, &override));
    override->operand = operand;
    override->subject = setting;
    override->priority = desc->priority;
    override->op = (uint8_t)desc->op;
    list_append(&setting->overrides, &override->entry.in_subject);
    TRY(modifier_join(world->ledger, &setting->overrides, override));
    entry_give(&override->entry, handle);
    setting_update(setting);
    return DAVIT_OK;
}

davit_status override_setting(struct scope *scope, davit_name name, const davit_override_desc *desc,
                              davit_entry *handle) {
    struct setting *setting;
    TRY(setting_open(scope->origin->world, name, &setting));
    return add_override(scope, &setting_override_kind, setting, desc, handle);
}

davit_status setting_vote(struct scope *scope, davit_name name, davit_entry *handle) {
    struct setting *setting;
    TRY(setting_open(scope->origin->world, name, &setting));
    SEARCH_EACH(setting->world->ledger, struct entry, entry, &setting->overrides,
                (uintptr_t)scope) {
        if (entry->kind != &vote_kind || entry->scope != scope) continue;
        entry_keep(setting->world->ledger, entry, handle);
        return DAVIT_OK;
    }
    davit_override_desc one = {.op = DAVIT_OVERRIDE_ADD, .value = davit_value_f64(NULL, 1)};
    return add_override(scope, &vote_kind, setting, &one, handle);
}

double setting_get(const struct world *world, davit_name name, double base) {
    const struct setting *setting = name.key ? map_get(&world->settings, name.key) : NULL;
    if (setting) memcpy(&base, &(uint64_t){evaluate(setting, base)}, sizeof base);
    return base;
}

static void restore_base(struct ledger *ledger, const struct note *note) {
    (void)ledger;
    struct setting *setting = note->subject;
    setting->has_base = note->detail;
    memcpy(&setting->base, note->bytes, sizeof setting->base);
    setting_update(setting);
}

davit_status setting_set(struct world *world, davit_name name, double base) {
    struct setting *setting;
    TRY(setting_open(world, name, &setting));
    struct note note = {.rollback = restore_base, .subject = setting, .detail = setting->has_base};
    memcpy(note.bytes, &setting->base, sizeof setting->base);
    note.place = journal_place(restore_base, (uintptr_t)setting, 0);
    TRY(journal_note(world->ledger, note));
    journal_overrule(world->ledger, note.place);
    setting->has_base = true;
    setting->base = base;
    setting_update(setting);
    return DAVIT_OK;
}

static davit_name watcher_label(const struct entry *entry) {
    return ((const struct watcher *)entry)->name;
}

static davit_status copy_watcher(const struct entry *entry, struct scope *to, davit_entry *copy) {
    const struct watcher *old = (const struct watcher *)entry;
    return setting_watch(to, old->name, old->changed, old->user, copy);
}

static const struct entry_kind watcher_kind = {
    .name = "setting watcher", .label = watcher_label, .copy = copy_watcher};

davit_status setting_watch(struct scope *scope, davit_name name, davit_callback changed, void *user,
                           davit_entry *handle) {
    struct setting *setting;
    struct watcher *watcher;
    TRY(setting_open(scope->origin->world, name, &setting));
    TRY(ENTRY_ADD(setting->world->ledger, scope, &watcher_kind, &watcher));
    watcher->name = name;
    watcher->changed = changed;
    watcher->user = user;
    list_append(&setting->watchers, &watcher->entry.in_subject);
    entry_give(&watcher->entry, handle);
    return DAVIT_OK;
}

void settings_visit(const struct world *world,
                    void (*visit)(void *user, const struct setting_state *state), void *user) {
    for (uint32_t i = 0; i < world->settings.capacity; i++) {
        const struct setting *setting = world->settings.slots[i].value;
        if (!setting || (!setting->has_base && list_is_empty(&setting->overrides))) continue;
        visit(user, &(struct setting_state){setting->name,
                                            setting->has_base ? &setting->base : NULL,
                                            {setting_get(world, setting->name, 0),
                                             setting_get(world, setting->name, 1)}});
    }
}

void settings_free(struct world *world) {
    for (uint32_t i = 0; i < world->settings.capacity; i++)
        mem_free(world->base, world->settings.slots[i].value);
    map_free(world->base, &world->settings);
}

/* The lock keeps the walk's entries where they are, whatever the `changed` callbacks ask for. */
void overrides_rerank(struct scope *scope) {
    struct world *world = scope->origin->world;
    for (struct entry *at = &scope->entry; (at = scope_next(scope, at, NULL)) != NULL;) {
        if (at->kind == &override_kind || at->kind == &setting_override_kind)
            modifier_rerank((struct override *)at);
    }
    world->locks++;
    for (struct entry *at = &scope->entry; (at = scope_next(scope, at, NULL)) != NULL;) {
        struct override *override = (struct override *)at;
        uint64_t id = at->id;
        if (at->kind == &override_kind) override_refresh(override);
        if (at->kind == &setting_override_kind) setting_update(override->subject);
        if (at->id != id) at = &scope->entry;
    }
    world_unlock(world);
}
