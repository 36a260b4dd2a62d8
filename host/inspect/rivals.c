#include "inspect/rivals.h"

#include "base/names.h"
#include "base/values.h"
#include "feature/builtin_actions.h"
#include "world/storage/table.h"

#include <stdlib.h>
#include <string.h>

static davit_status add_component(struct rivals *rivals, const davit_value *component,
                                  struct rival who) {
    struct base *base = rivals->registry->ledger->base;
    struct viewer everyone = origin_viewer(&runtime_of(rivals->registry->ledger)->origin);
    struct type *type;
    TRY(type_find(rivals->registry, &everyone, component->key, &type));
    void *bytes = mem_copy(base, type->defaults, type->size);
    if (!bytes) return DAVIT_NO_MEMORY;
    davit_status status = type_write_values(base, type, component->as.items, bytes);
    who.subject = component->key;
    who.fingerprint = type_fingerprint(base, type, bytes);
    mem_free(base, bytes);
    TRY(status);
    return VEC_PUSH(base, &rivals->all, who);
}

davit_status rivals_add(struct rivals *rivals, const struct binding *binding, struct rival who) {
    struct base *base = rivals->registry->ledger->base;
    const davit_value *params = binding->params;
    who.class_name = davit_values_text(params, "class", "");
    who.priority = (int32_t)davit_values_number(params, "priority", 0);
    if (builtin_adds_components(binding)) {
        DAVIT_VALUE_EACH(component, davit_values_list(params, "components"))
            TRY(add_component(rivals, component, who));
    }
    const davit_value *set = davit_values_find(params, "set");
    if (!builtin_overrides(binding) || !set) return DAVIT_OK;
    const davit_value *setting = davit_values_find(params, "setting");
    who.subject =
        setting ? name_text(base, setting->as.name) : davit_values_text(params, "field", "");
    who.operand[0] = *set;
    return VEC_PUSH(base, &rivals->all, who);
}

static int compare_targets(const struct rival *a, const struct rival *b) {
    int order = text_compare(a->class_name, b->class_name);
    return order ? order : text_compare(a->subject, b->subject);
}

/* Within one target, as the host ranks them. */
static int compare_rivals(const void *first, const void *second) {
    const struct rival *a = first, *b = second;
    int order = compare_targets(a, b);
    if (!order) order = (a->priority < b->priority) - (a->priority > b->priority);
    return order ? order : text_compare(a->holder, b->holder);
}

bool are_related(struct contributor *a, struct contributor *b) {
    return contributor_requires(a, b, NULL) || contributor_requires(b, a, NULL);
}

static bool are_rivals(const struct rival *a, const struct rival *b, bool only_related) {
    if (!text_compare(a->holder, b->holder)) return false;
    if (a->fingerprint == b->fingerprint && values_equal(a->operand, b->operand)) return false;
    return !only_related || are_related(a->contributor, b->contributor);
}

static const char *bare(const char *qualified) {
    const char *colon = strrchr(qualified, ':');
    return colon ? colon + 1 : qualified;
}

void rivals_report(struct rivals *rivals, struct report *report, bool only_related) {
    if (!rivals->all.count) return;
    qsort(rivals->all.items, rivals->all.count, sizeof(struct rival), compare_rivals);
    const struct rival *leader = rivals->all.items;
    VEC_EACH(other, &rivals->all) {
        if (compare_targets(leader, other) || leader->priority != other->priority) leader = other;
        if (!are_rivals(leader, other, only_related)) continue;
        report->feature = other->contributor ? other->holder : NULL;
        report_warning(report, DAVIT_TIE, other->file,
                       "'%s' and '%s' give different values for %s%s%s at the same priority; '%s' "
                       "wins only because its name sorts first: set a \"priority\"",
                       leader->holder, other->holder, bare(other->subject),
                       *other->class_name ? " on " : "", bare(other->class_name), leader->holder);
    }
    report->feature = NULL;
}

void rivals_free(struct rivals *rivals) {
    VEC_FREE(rivals->registry->ledger->base, &rivals->all);
}
