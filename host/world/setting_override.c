/* Overrides of settings, and votes. Those of numbers and those of texts are in two lists, and the
 * setting's kind says which of them counts. */
#include "base/names.h"
#include "world/component/cover.h"
#include "world/setting.h"

static void undo_override(struct ledger *ledger, struct entry *entry) {
    struct override *override = (struct override *)entry;
    if (override->is_piled) modifier_leave(ledger->base, override);
    setting_announce(override->subject);
}

static davit_name setting_label(const struct entry *entry) {
    return ((const struct setting *)((const struct override *)entry)->subject)->name;
}

static davit_status copy_override(const struct entry *entry, struct scope *to, davit_entry *copy);

static davit_status copy_vote(const struct entry *entry, struct scope *to, davit_entry *copy) {
    return setting_vote(to, setting_label(entry), copy);
}

#define OVERRIDE_KIND(NAME, COPY)                                                                  \
    { .name = (NAME), .undo = undo_override, .label = setting_label, .copy = (COPY) }
static const struct entry_kind number_kind = OVERRIDE_KIND("setting override", copy_override);
static const struct entry_kind text_kind = OVERRIDE_KIND("setting override", copy_override);
static const struct entry_kind vote_kind = OVERRIDE_KIND("vote", copy_vote);

/* `like` has the operation, the operand and the priority. */
static davit_status add_override(struct scope *scope, const struct entry_kind *kind,
                                 struct setting *setting, const struct override *like,
                                 davit_entry *handle) {
    struct link *list = kind == &text_kind ? &setting->text_overrides : &setting->overrides;
    struct override *override;
    TRY(modifier_add(scope, kind, list, setting, like, &override));
    entry_give(&override->entry, handle);
    setting_announce(setting);
    return DAVIT_OK;
}

static davit_status copy_override(const struct entry *entry, struct scope *to, davit_entry *copy) {
    struct setting *setting;
    TRY(setting_open(to->origin->world, setting_label(entry), &setting));
    return add_override(to, entry->kind, setting, (const struct override *)entry, copy);
}

bool override_needs_type(const struct setting_type *type, const davit_override_desc *desc) {
    return type && !kind_is_number(type->kind) && desc->op == DAVIT_OVERRIDE_SET &&
           !kind_is_number(desc->value.kind);
}

static davit_status take_operand(const struct setting *setting, const davit_override_desc *desc,
                                 const struct entry_kind **kind, union operand *operand) {
    static const struct field text = {.kind = DAVIT_KIND_TEXT};
    struct base *base = setting->world->base;
    const struct setting_type *type = setting_type_of(setting);
    davit_value value = desc->value;
    *kind = &number_kind;
    if (override_needs_type(type, desc)) {
        TRY(setting_type_fit(base, type, &desc->value, &value));
        if (value.kind == DAVIT_KIND_TEXT)
            *kind = &text_kind;
        else
            value = davit_value_f64(NULL, value.as.boolean);
    }
    return override_operand(base, *kind == &text_kind ? &text : NULL, desc->op, &value, operand);
}

davit_status override_setting(struct scope *scope, davit_name name, const davit_override_desc *desc,
                              davit_entry *handle) {
    struct base *base = scope->origin->world->base;
    struct setting *setting;
    const struct entry_kind *kind;
    struct override like = {.priority = desc->priority, .op = (uint8_t)desc->op};
    TRY(setting_open(scope->origin->world, name, &setting));
    davit_status status = take_operand(setting, desc, &kind, &like.operand);
    if (status)
        return fail_within(base, status, "override of the setting '%s'",
                           name_text(base, setting->name));
    return add_override(scope, kind, setting, &like, handle);
}

davit_status setting_vote(struct scope *scope, davit_name name, davit_entry *handle) {
    static const struct override one = {.op = DAVIT_OVERRIDE_ADD, .operand.number = 1};
    struct setting *setting;
    TRY(setting_open(scope->origin->world, name, &setting));
    SEARCH_EACH(setting->world->ledger, struct entry, entry, &setting->overrides,
                (uintptr_t)scope) {
        if (entry->kind != &vote_kind || entry->scope != scope) continue;
        entry_keep(setting->world->ledger, entry, handle);
        return DAVIT_OK;
    }
    return add_override(scope, &vote_kind, setting, &one, handle);
}

static bool can_be_set(const struct entry *entry) {
    return entry->kind == &number_kind || entry->kind == &text_kind;
}

/* The lock keeps the walk's entries where they are, whatever the `changed` callbacks ask for. */
void overrides_rerank(struct scope *scope) {
    struct world *world = scope->origin->world;
    for (struct entry *at = &scope->entry; (at = scope_next(scope, at, NULL)) != NULL;) {
        if (at->kind == &override_kind || at->kind == &class_override_kind || can_be_set(at))
            modifier_rerank((struct override *)at);
    }
    world->locks++;
    for (struct entry *at = &scope->entry; (at = scope_next(scope, at, NULL)) != NULL;) {
        struct override *override = (struct override *)at;
        uint64_t id = at->id;
        if (at->kind == &override_kind) override_refresh(override);
        if (at->kind == &class_override_kind) cover_refresh(override->subject);
        if (can_be_set(at)) setting_announce(override->subject);
        if (at->id != id) at = &scope->entry;
    }
    world_unlock(world);
}
