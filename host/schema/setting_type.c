#include "schema/setting_type.h"

#include "base/names.h"
#include "schema/shape.h"

#include <math.h>

/* Of two numbers of one kind. */
static bool is_below(const davit_value *a, const davit_value *b) {
    if (a->kind == DAVIT_KIND_U64) return a->as.u64 < b->as.u64;
    if (a->kind == DAVIT_KIND_I64) return a->as.i64 < b->as.i64;
    return davit_value_number(a, 0) < davit_value_number(b, 0);
}

static const char *spell(const davit_value *number, struct printing *printing) {
    *printing = (struct printing){.kind = kind_of(number->kind), .bytes = &number->as};
    return printing->kind->print(printing);
}
#define SPELL(number) spell(number, &(struct printing){0})

/* Adds the range or the choices to the latest error. */
static davit_status refuse(struct base *base, const struct setting_type *type,
                           davit_status status) {
    enum { SHOWN_LIMIT = 12 };
    const davit_value *min = &type->min, *max = &type->max;
    if (min->kind && max->kind)
        error_set(base, "%s; it takes %s to %s", base->error, SPELL(min), SPELL(max));
    else if (min->kind || max->kind)
        error_set(base, "%s; it takes %s or %s", base->error, SPELL(min->kind ? min : max),
                  min->kind ? "more" : "less");
    DAVIT_VALUE_EACH(choice, type->choices) {
        bool is_cut = choice - type->choices == SHOWN_LIMIT;
        const char *before = choice == type->choices     ? "; it takes "
                             : choice[1].kind && !is_cut ? ", "
                                                         : " or ";
        error_set(base, is_cut ? "%s%s%s" : "%s%s'%s'", base->error, before,
                  is_cut ? "another of its choices" : EXCERPT(choice->as.text));
        if (is_cut) break;
    }
    return status;
}

static const davit_value *find_choice(const davit_value *choices, const char *text) {
    DAVIT_VALUE_EACH(choice, choices) {
        if (davit_text_equal(choice->as.text, text)) return choice;
    }
    return NULL;
}

static davit_status fit_name(struct base *base, const struct setting_type *type,
                             davit_value *value) {
    const char *text = value->as.text;
    if (!type->choices) return *text ? name_check(base, text, "") : DAVIT_OK;
    const davit_value *chosen = find_choice(type->choices, text);
    if (chosen) {
        *value = *chosen;
        return DAVIT_OK;
    }
    struct nearest nearest = {.wanted = text};
    DAVIT_VALUE_EACH(choice, type->choices) nearest_offer(&nearest, choice->as.text);
    return fail(base, DAVIT_OUT_OF_RANGE, "'%s' is not a choice (the nearest is '%s')",
                EXCERPT(text), nearest.best);
}

static davit_status fit(struct base *base, const struct setting_type *type,
                        const davit_value *given, davit_value *value) {
    davit_kind kind = type->kind == DAVIT_KIND_NAME ? DAVIT_KIND_TEXT : type->kind;
    davit_value from = *given;
    double number = davit_value_number(given, NAN);
    if (from.kind == DAVIT_KIND_NAME) TRY(value_convert(base, given, DAVIT_KIND_TEXT, &from));
    if (from.kind == DAVIT_KIND_TEXT && !from.as.text) from.as.text = "";
    if (kind == DAVIT_KIND_BOOL && (number == 0 || number == 1))
        from = davit_value_bool(NULL, number == 1);
    TRY(literal_convert(base, &from, kind, value));
    if (type->kind == DAVIT_KIND_NAME) return fit_name(base, type, value);
    if (isnan(davit_value_number(value, 0)) || (type->min.kind && is_below(value, &type->min)) ||
        (type->max.kind && is_below(&type->max, value)))
        return fail(base, DAVIT_OUT_OF_RANGE, "%s is out of range", SPELL(value));
    return DAVIT_OK;
}

davit_status setting_type_fit(struct base *base, const struct setting_type *type,
                              const davit_value *given, davit_value *value) {
    davit_status status = fit(base, type, given, value);
    return status ? refuse(base, type, status) : DAVIT_OK;
}

davit_value setting_type_clamp(const struct setting_type *type, double number) {
    if (type->kind == DAVIT_KIND_BOOL) return davit_value_bool(NULL, number > 0);
    davit_value value = {.kind = type->kind};
    kind_of(type->kind)->store(&value.as, 0, number);
    if (type->min.kind && is_below(&value, &type->min)) return type->min;
    return type->max.kind && is_below(&type->max, &value) ? type->max : value;
}

/* Of two defaults or two bounds, for types of that kind. */
static bool are_same(davit_kind kind, const davit_value *a, const davit_value *b) {
    if (!a->kind || !b->kind) return a->kind == b->kind;
    if (kind == DAVIT_KIND_NAME) return davit_text_equal(a->as.text, b->as.text);
    if (kind == DAVIT_KIND_TEXT) return kinds[kind].equal(a, b);
    return !is_below(a, b) && !is_below(b, a);
}

static bool has_all(const davit_value *choices, const davit_value *wanted) {
    DAVIT_VALUE_EACH(choice, wanted) {
        if (!find_choice(choices, choice->as.text)) return false;
    }
    return true;
}

const char *setting_types_clash(const struct setting_type *a, const struct setting_type *b) {
    if (a->kind != b->kind) return "type";
    if (!are_same(a->kind, &a->min, &b->min)) return "min";
    if (!are_same(a->kind, &a->max, &b->max)) return "max";
    if (!has_all(a->choices, b->choices) || !has_all(b->choices, a->choices)) return "choices";
    return are_same(a->kind, &a->initial, &b->initial) ? NULL : "default";
}

davit_status setting_types_check(struct base *base, const struct setting_type *a,
                                 const struct setting_type *b) {
    const char *key = setting_types_clash(a, b);
    if (!key) return DAVIT_OK;
    davit_name features[] = {a->definition.contributor->name, b->definition.contributor->name};
    bool is_swapped = name_compare(base, features[0], features[1]) > 0;
    return fail(base, DAVIT_DUPLICATE,
                "'%s' and '%s' both declare the setting '%s', and disagree on its \"%s\"",
                name_text(base, features[is_swapped]), name_text(base, features[!is_swapped]),
                name_text(base, a->definition.name), key);
}

static davit_status keep_text(struct base *base, struct setting_type *type, const char *text,
                              const char **kept) {
    static const struct shape shape = {.kind = DAVIT_KIND_TEXT};
    davit_value value = davit_value_text(NULL, text);
    TRY(shape_convert(base, &type->definition.arena, &shape, &value, CONVERT_GIVEN,
                      &(davit_value){0}));
    *kept = arena_copy_text(base, &type->definition.arena, text);
    return *kept ? DAVIT_OK : DAVIT_NO_MEMORY;
}

static davit_status take_choices(struct base *base, struct setting_type *type,
                                 const char *const *names) {
    size_t count = 0;
    while (names[count]) count++;
    if (type->kind != DAVIT_KIND_NAME)
        return fail(base, DAVIT_INVALID, "only a name has \"choices\"");
    if (!count || count > CHOICES_LIMIT)
        return fail(base, count ? DAVIT_LIMIT : DAVIT_INVALID,
                    "it has %zu choices, and can have 1 to %d", count, CHOICES_LIMIT);
    davit_value *choices =
        arena_alloc(base, &type->definition.arena, (count + 1) * sizeof *choices);
    if (!choices) return DAVIT_NO_MEMORY;
    for (size_t i = 0; i < count; i++) {
        TRY(name_check(base, names[i], ""));
        if (find_choice(choices, names[i]))
            return fail(base, DAVIT_DUPLICATE, "the choice '%s' is listed twice", names[i]);
        choices[i].kind = DAVIT_KIND_TEXT;
        TRY(keep_text(base, type, names[i], &choices[i].as.text));
    }
    type->choices = choices;
    return DAVIT_OK;
}

/* Each is held to the bounds that were taken before it. */
static davit_status take_value(struct base *base, const struct setting_type *type, const char *key,
                               const davit_value *given, davit_value *taken) {
    davit_value value;
    if (!given->kind) return DAVIT_OK;
    davit_status status = setting_type_fit(base, type, given, &value);
    if (status) return fail_within(base, status, "\"%s\"", key);
    *taken = value;
    return DAVIT_OK;
}

static davit_status fill(struct base *base, struct setting_type *type,
                         const davit_setting_desc *desc) {
    bool is_text = setting_kind_is_text(desc->kind);
    type->kind = desc->kind;
    TRY(name_check(base, desc->name ? desc->name : "", NOT_IN_SETTING_NAME));
    if (!setting_kind_is_value(desc->kind))
        return fail(base, DAVIT_WRONG_TYPE, "it can be a number, a bool, text or a name, not %s",
                    kind_name(desc->kind));
    if (!kind_is_number(desc->kind) && (desc->min.kind || desc->max.kind))
        return fail(base, DAVIT_INVALID, "only a number has \"min\" and \"max\"");
    if (desc->choices) TRY(take_choices(base, type, desc->choices));
    if (desc->description) TRY(keep_text(base, type, desc->description, &type->description));
    TRY(take_value(base, type, "min", &desc->min, &type->min));
    TRY(take_value(base, type, "max", &desc->max, &type->max));
    type->initial = type->choices ? type->choices[0]
                    : is_text     ? davit_value_text(NULL, "")
                                  : setting_type_clamp(type, 0);
    TRY(take_value(base, type, "default", &desc->initial, &type->initial));
    return is_text ? keep_text(base, type, type->initial.as.text, &type->initial.as.text)
                   : DAVIT_OK;
}

static void setting_type_clear(struct base *base, struct definition *definition) {
    struct setting_type *type = CONTAINER_OF(definition, struct setting_type, definition);
    (void)base;
    while (!list_is_empty(&type->declarations))
        entry_release(type->ledger,
                      &LIST_FIRST(struct declaration, &type->declarations, in_type)->entry);
}

davit_status setting_type_define(struct registry *registry, struct scope *scope,
                                 const davit_setting_desc *desc, struct setting_type **result) {
    struct base *base = registry->ledger->base;
    struct setting_type *type = mem_alloc(base, sizeof *type);
    if (!type) return DAVIT_NO_MEMORY;
    type->definition.clear = setting_type_clear;
    type->ledger = registry->ledger;
    davit_status status = fill(base, type, desc);
    if (status) {
        definition_free(base, &type->definition);
        return fail_within(base, status, "the setting '%s'", desc->name ? EXCERPT(desc->name) : "");
    }
    TRY(registry_define(registry, scope, SYMBOL_SETTING, desc->name, &type->definition));
    if (result) *result = type;
    return DAVIT_OK;
}

/* By their qualified names, since those that agree are no ambiguity. */
const struct setting_type *setting_type_find(struct registry *registry, const struct viewer *viewer,
                                             davit_name name) {
    enum reload_phase phase = (viewer->holder ? viewer->holder : viewer->code)->reload_phase;
    const struct symbol *symbol = registry_first_named(registry, SYMBOL_SETTING, name);
    for (; symbol && symbol->name.key == name.key; symbol = symbol->namesake) {
        if (!symbol_view(symbol, phase)) continue;
        const struct definition *found = registry_search(
            registry, viewer, SYMBOL_SETTING, name_text(registry->ledger->base, symbol->qualified));
        if (found) return (const struct setting_type *)found;
    }
    return NULL;
}
