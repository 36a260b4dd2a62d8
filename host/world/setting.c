#include "world/setting.h"

#include "base/hash.h"
#include "base/names.h"
#include "base/store.h"
#include "scope/billing.h"
#include "scope/journal.h"

#include <math.h>
#include <string.h>

struct watcher {
    struct entry entry;
    davit_name name;
    davit_callback changed;
    void *user;
};

static double override_number_of(const struct setting *setting, double number) {
    uint64_t value[2] = {0, 0};
    if (setting->mirrored.is_relative)
        return value_load(setting->world->base, DAVIT_KIND_F64, &setting->mirrored.bytes).as.f64 +
               setting->mirrored.slope * number;
    if (setting->source == SOURCE_SERVER || list_is_empty(&setting->overrides)) return number;
    memcpy(value, &number, sizeof number);
    modifier_apply(setting->world->ledger, &setting->overrides, NULL, value);
    memcpy(&number, value, sizeof number);
    return number;
}

static davit_value override_text_of(const struct setting *setting,
                                    const struct setting_type *type) {
    struct base *base = setting->world->base;
    uint64_t id[2] = {0, 0};
    if (!type || list_is_empty(&setting->text_overrides)) return setting->base;
    modifier_apply(setting->world->ledger, &setting->text_overrides, NULL, id);
    davit_value winner = value_load(base, DAVIT_KIND_TEXT, id);
    davit_value value;
    return setting_type_fit(base, type, &winner, &value) ? setting->base : value;
}

davit_value setting_value(const struct setting *setting) {
    const struct setting_type *type = setting_type_of(setting);
    if (setting->source == SOURCE_SERVER) return setting->base;
    if (setting->base.kind == DAVIT_KIND_TEXT) return override_text_of(setting, type);
    if (!setting->base.kind ||
        (list_is_empty(&setting->overrides) && !setting->mirrored.is_relative))
        return setting->base;
    double number = override_number_of(setting, davit_value_number(&setting->base, 0));
    if (!type) return davit_value_f64(NULL, number);
    return isnan(number) ? setting->base : setting_type_clamp(type, number);
}

/* What one who reads a number, and brings `base`, makes of the setting's value. */
static double number_of(const struct setting *setting, const davit_value *value, double base) {
    if (value->kind && value->kind != DAVIT_KIND_TEXT) return davit_value_number(value, base);
    return setting_type_of(setting) ? base : override_number_of(setting, base);
}

double setting_get(const struct world *world, davit_name name, double base) {
    struct setting *setting = setting_find(world, name);
    if (!setting) return base;
    davit_value value = setting_value(setting);
    if (value.kind != DAVIT_KIND_TEXT) setting->is_known = true;
    return number_of(setting, &value, base);
}

davit_status setting_export(const struct setting *setting, davit_value *value) {
    const struct setting_type *type = setting_type_of(setting);
    davit_value text = *value;
    return type && type->kind == DAVIT_KIND_NAME
               ? value_convert(setting->world->base, &text, DAVIT_KIND_NAME, value)
               : DAVIT_OK;
}

davit_status setting_read(const struct world *world, const char *name, davit_value *value) {
    struct setting *setting = setting_find(world, name_lookup(world->base, name));
    if (setting && !setting->base.kind &&
        override_number_of(setting, 0) == override_number_of(setting, 1)) {
        *value = davit_value_f64(NULL, setting_get(world, setting->name, 0));
        return DAVIT_OK;
    }
    if (!setting || !setting->base.kind)
        return fail(world->base, DAVIT_ABSENT, "the setting '%s' is not declared, and has no value",
                    EXCERPT(name));
    setting->is_known = true;
    davit_value read = setting_value(setting);
    TRY(setting_export(setting, &read));
    *value = read;
    return DAVIT_OK;
}

static uint64_t hash_rest(const struct setting_type *type, const davit_value *value) {
    if (kind_is_wide(kind_of(value->kind)))
        return fabs(davit_value_number(value, 0)) < 0x1p53 ? 0 : value->as.u64;
    if (value->kind != DAVIT_KIND_TEXT) return 0;
    bool is_name = type && type->kind == DAVIT_KIND_NAME;
    uint64_t hash = 1;
    for (const char *at = value->as.text; *at; at++)
        hash = hash_pair(hash, is_name ? fold_case(*at) : (unsigned char)*at);
    return hash | 1;
}

static davit_value given_value(const struct setting *setting) {
    const struct given *given = &setting->given;
    return given->kind ? value_load(setting->world->base, given->kind, &given->bytes)
                       : (davit_value){0};
}

struct setting_state setting_state_of(const struct setting *setting) {
    davit_value value = setting_value(setting);
    return (struct setting_state){
        .name = setting->name,
        .given = given_value(setting),
        .value = value,
        .values = {number_of(setting, &value, 0), number_of(setting, &value, 1)},
        .rest = hash_rest(setting_type_of(setting), &value)};
}

static uint64_t fingerprint(const struct setting *setting) {
    struct setting_state state = setting_state_of(setting);
    uint64_t bits[2];
    memcpy(bits, state.values, sizeof bits);
    return hash_pair(hash_pair(bits[0], bits[1]), state.rest);
}

davit_status setting_open(struct world *world, davit_name name, struct setting **setting) {
    TRY(dispatch_check(world->ledger));
    *setting = setting_find(world, name);
    if (*setting) return DAVIT_OK;
    *setting = map_open(world->base, &world->settings, name.key, sizeof **setting);
    if (!*setting) return DAVIT_NO_MEMORY;
    **setting = (struct setting){.world = world, .name = name, .source = SOURCE_READER};
    (*setting)->announced = fingerprint(*setting);
    return DAVIT_OK;
}

static void tell_watchers(struct setting *setting, bool only_game) {
    struct ledger *ledger = setting->world->ledger;
    dispatch_enter(ledger, "setting", setting->name);
    WALK_EACH(ledger, struct watcher, watcher, &setting->watchers) {
        if ((watcher->entry.flags & ENTRY_HELD) ||
            (only_game && !watcher->entry.scope->origin->holder->is_game))
            continue;
        watcher->entry.flags |= ENTRY_USED;
        WITNESS_RUN(ledger->base, watcher->changed);
        const struct bill bill =
            bill_open(ledger->base, watcher->entry.scope->origin, "watcher", setting->name);
        watcher->changed(scope_handle(ledger, watcher->entry.scope), watcher->user);
        bill_close(ledger->base, bill);
    }
    dispatch_leave(ledger);
}

void setting_announce(struct setting *setting) {
    uint64_t now = fingerprint(setting);
    setting->world->settings_revision++;
    if (setting->announced == now) return;
    setting->announced = now;
    tell_watchers(setting, false);
}

/* With no declaration a number is an f64, and a text is whatever it spells. */
static davit_value as_undeclared(struct base *base, davit_value given) {
    if (kind_is_number(given.kind)) return davit_value_f64(NULL, davit_value_number(&given, 0));
    if (given.kind != DAVIT_KIND_TEXT) return given;
    const char *text = given.as.text;
    davit_value number;
    if (davit_text_equal(text, "true") || davit_text_equal(text, "false"))
        return davit_value_bool(NULL, davit_text_equal(text, "true"));
    bool is_number = *text && !text[literal_real_length(text)];
    return is_number && !literal_parse(base, text, DAVIT_KIND_F64, &number) ? number : given;
}

/* One of the things that its base follows from has changed. It needs no memory. */
static void rebase(struct setting *setting) {
    struct base *base = setting->world->base;
    const struct setting_type *type = setting_type_of(setting);
    davit_value layers[SOURCE_READER] = {[SOURCE_GIVEN] = given_value(setting)};
    const struct mirrored *mirrored = &setting->mirrored;
    if (mirrored->kind && !mirrored->is_relative)
        layers[SOURCE_SERVER] = value_load(base, mirrored->kind, &mirrored->bytes);
    if (setting->listed) layers[SOURCE_LISTED] = davit_value_text(NULL, setting->listed);
    if (type) layers[SOURCE_DEFAULT] = type->initial;
    setting->base = (davit_value){0};
    for (setting->source = 0; setting->source < SOURCE_READER; setting->source++) {
        const davit_value *layer = &layers[setting->source];
        if (!layer->kind) continue;
        if (!type) setting->base = as_undeclared(base, *layer);
        if (!type || !setting_type_fit(base, type, layer, &setting->base)) break;
    }
    setting_announce(setting);
}

void setting_mirror(struct setting *setting, struct mirrored mirrored) {
    if (!mirrored.kind && !setting->mirrored.kind) return;
    setting->mirrored = mirrored;
    rebase(setting);
}

_Static_assert(sizeof(struct given) <= sizeof(uint64_t[2]), "it fits in a note");

static void restore_given(struct ledger *ledger, const struct note *note) {
    (void)ledger;
    struct setting *setting = note->subject;
    memcpy(&setting->given, note->bytes, sizeof setting->given);
    rebase(setting);
}

static davit_status give(struct setting *setting, const davit_value *value, bool is_preset) {
    struct world *world = setting->world;
    struct field field = {.kind = value->kind == DAVIT_KIND_NAME ? DAVIT_KIND_TEXT : value->kind};
    uint64_t bytes[2];
    if (!setting_kind_is_value(field.kind))
        return fail(world->base, DAVIT_WRONG_TYPE,
                    "expected a number, a bool, text or a name, not %s", kind_name(field.kind));
    TRY(field_store(world->base, &field, value, CONVERT_GIVEN, bytes));
    struct note note = {.rollback = restore_given, .subject = setting};
    memcpy(note.bytes, &setting->given, sizeof setting->given);
    note.place = journal_place(restore_given, (uintptr_t)setting, 0);
    TRY(journal_note(world->ledger, note));
    journal_overrule(world->ledger, note.place);
    setting->given = (struct given){field.kind, is_preset, bytes[0]};
    rebase(setting);
    return DAVIT_OK;
}

static davit_status blame(const struct setting *setting, bool is_preset, davit_status status) {
    struct base *base = setting->world->base;
    return status ? fail_within(base, status, is_preset ? "--set %s" : "the setting '%s'",
                                name_text(base, setting->name))
                  : DAVIT_OK;
}

static davit_status set(struct world *world, davit_name name, const davit_value *given,
                        bool is_preset) {
    struct setting *setting;
    TRY(setting_open(world, name, &setting));
    const struct setting_type *type = setting_type_of(setting);
    davit_value value = *given;
    davit_status status = type ? setting_type_fit(world->base, type, given, &value) : DAVIT_OK;
    return blame(setting, is_preset, status ? status : give(setting, &value, is_preset));
}

davit_status setting_set(struct world *world, davit_name name, const davit_value *value) {
    return set(world, name, value, false);
}

davit_status setting_preset(struct world *world, davit_name name, const davit_value *value) {
    return set(world, name, value, true);
}

davit_status setting_restore(struct world *world, davit_name name, const davit_value *value) {
    struct setting *setting;
    TRY(setting_open(world, name, &setting));
    return setting->given.is_preset ? DAVIT_OK : blame(setting, false, give(setting, value, false));
}

davit_status settings_inherit_presets(struct world *world) {
    const struct world *old = map_get(&world->runtime->worlds_by_name, world->name.key);
    if (old == world) return DAVIT_OK;
    SETTINGS_EACH(setting, old) {
        davit_value value = given_value(setting);
        if (setting->given.is_preset) TRY(setting_preset(world, setting->name, &value));
    }
    return DAVIT_OK;
}

void settings_tell_game(struct world *world, const struct world *old) {
    SETTINGS_EACH(before, old) {
        struct setting *setting = setting_find(world, before->name);
        if (setting && setting->announced != before->announced) tell_watchers(setting, true);
    }
}

static void restore_listed(struct ledger *ledger, const struct note *note) {
    (void)ledger;
    struct setting *setting = note->subject;
    memcpy((void *)&setting->listed, note->bytes, sizeof setting->listed);
    rebase(setting);
}

davit_status setting_list(struct world *world, davit_name name, const char *text) {
    struct setting *setting;
    TRY(setting_open(world, name, &setting));
    struct note note = {.rollback = restore_listed, .subject = setting};
    memcpy(note.bytes, (const void *)&setting->listed, sizeof setting->listed);
    TRY(journal_note(world->ledger, note));
    setting->listed = text;
    rebase(setting);
    return DAVIT_OK;
}

davit_status setting_review(const struct setting *setting, const struct setting_type *type) {
    struct base *base = setting->world->base;
    davit_value given = given_value(setting);
    if (!given.kind) return DAVIT_OK;
    davit_status status = blame(setting, setting->given.is_preset,
                                setting_type_fit(base, type, &given, &(davit_value){0}));
    if (!status || setting->given.is_preset) return status;
    base_log(base, DAVIT_LOG_WARNING, status, name_text(base, type->definition.contributor->name),
             "%s, so the value that was set is passed over", base->error);
    return DAVIT_OK;
}

static void undeclare(struct ledger *ledger, struct entry *entry) {
    (void)ledger;
    struct declaration *declaration = (struct declaration *)entry;
    list_remove(&declaration->in_type);
    rebase(declaration->setting);
}

static davit_name declaration_label(const struct entry *entry) {
    return ((const struct declaration *)entry)->setting->name;
}

const struct entry_kind declaration_kind = {.name = "setting",
                                            .flags = KIND_DERIVED | KIND_WEIGHTLESS,
                                            .undo = undeclare,
                                            .label = declaration_label};

static davit_status declare(const struct origin *origin, struct setting_type *type) {
    struct setting *setting;
    struct declaration *declaration;
    TRY(setting_open(origin->world, type->definition.name, &setting));
    TRY(ENTRY_ADD(origin->world->ledger, origin->home, &declaration_kind, &declaration));
    declaration->type = type;
    declaration->setting = setting;
    list_append(&type->declarations, &declaration->in_type);
    list_append(&setting->declarations, &declaration->entry.in_subject);
    setting->is_known = true;
    rebase(setting);
    return DAVIT_OK;
}

davit_status settings_declare(const struct origin *origin) {
    LIST_EACH(struct definition, definition, &origin->holder->definitions, in_contributor) {
        if (definition->symbol->kind == SYMBOL_SETTING)
            TRY(declare(origin, (struct setting_type *)definition));
    }
    return DAVIT_OK;
}

/* No commit is to check it, so it has to agree with all that are in force. A change that fails
 * takes it back sooner than other definitions, while what its watchers then do can still be undone.
 */
static davit_status declare_late(struct runtime *runtime, struct setting_type *type) {
    const struct contributor *definer = type->definition.contributor;
    TRY(journal_note(&runtime->ledger, (struct note){.rollback = entry_release_noted,
                                                     .id = type->definition.entry->id}));
    WORLDS_EACH(world, runtime) {
        const struct setting *setting = setting_find(world, type->definition.name);
        if (!setting || !contributor_is_in(definer, world->index)) continue;
        DECLARATIONS_EACH(other, setting) TRY(setting_types_check(world->base, other->type, type));
        davit_value listed = davit_value_text(NULL, setting->listed);
        davit_status status = setting->listed
                                  ? setting_type_fit(world->base, type, &listed, &(davit_value){0})
                                  : DAVIT_OK;
        if (status)
            return fail_within(world->base, status, "the experience's value for the setting '%s'",
                               name_text(world->base, setting->name));
        TRY(setting_review(setting, type));
    }
    WORLDS_EACH(world, runtime) {
        if (contributor_is_in(definer, world->index) && !world->ending)
            TRY(declare(contributor_origin(definer, world->index), type));
    }
    return DAVIT_OK;
}

davit_status setting_define(struct runtime *runtime, struct scope *scope,
                            const davit_setting_desc *desc) {
    struct setting_type *type;
    struct fault fault = {0};
    TRY(setting_type_define(&runtime->registry, scope, desc, &type));
    dispatch_enter(&runtime->ledger, "declaration of", type->definition.name);
    fault_keep(&fault, runtime->base, declare_late(runtime, type));
    if (fault.status) entry_release(&runtime->ledger, type->definition.entry);
    dispatch_leave(&runtime->ledger);
    return fault_raise(&fault, runtime->base);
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
    setting->is_known = true;
    watcher->name = name;
    watcher->changed = changed;
    watcher->user = user;
    list_append(&setting->watchers, &watcher->entry.in_subject);
    entry_give(&watcher->entry, handle);
    return DAVIT_OK;
}

void settings_visit(const struct world *world,
                    void (*visit)(void *user, const struct setting_state *state), void *user) {
    SETTINGS_EACH(setting, world) {
        if (!setting_is_touched(setting)) continue;
        struct setting_state state = setting_state_of(setting);
        visit(user, &state);
    }
}

void settings_keep_texts(const struct world *world) {
    SETTINGS_EACH(setting, world) {
        if (setting->given.kind == DAVIT_KIND_TEXT) store_keep(world->base, &setting->given.bytes);
        if (setting->mirrored.kind == DAVIT_KIND_TEXT)
            store_keep(world->base, &setting->mirrored.bytes);
        LIST_EACH(const struct override, override, &setting->text_overrides, entry.in_subject)
            store_keep(world->base, &override->operand);
    }
}

void settings_free(struct world *world) {
    map_free_blocks(world->base, &world->settings);
}
