#include "api/inspect_ties.h"

#include "base/names.h"
#include "base/values.h"
#include "world/world.h"

#include <stdlib.h>
#include <string.h>

static davit_status add_component(struct ties *ties, const davit_value *component,
                                  struct contender who) {
    struct base *base = ties->registry->ledger->base;
    struct viewer everyone = origin_viewer(&realm_of(ties->registry->ledger)->origin);
    struct type *type;
    TRY(type_find(ties->registry, &everyone, component->key, &type));
    void *bytes = mem_copy(base, type->defaults, type->size);
    if (!bytes) return DAVIT_NO_MEMORY;
    type_write_values(base, type, component->as.items, bytes);
    who.subject = component->key;
    who.fingerprint = type_fingerprint(type, bytes);
    mem_free(base, bytes);
    return VEC_PUSH(base, &ties->contenders, who);
}

davit_status ties_add(struct ties *ties, const struct binding *binding, struct contender who) {
    struct base *base = ties->registry->ledger->base;
    const davit_value *params = binding->params;
    const char *action = name_text(base, binding->type->definition.qualified);
    who.class_name = davit_values_text(params, "class", "");
    who.priority = (int32_t)davit_values_number(params, "priority", 0);
    if (!strcmp(action, "host:add_components")) {
        DAVIT_VALUE_EACH(component, davit_values_list(params, "components"))
            TRY(add_component(ties, component, who));
    }
    const davit_value *set = davit_values_find(params, "set");
    if (strcmp(action, "host:override") || !set) return DAVIT_OK;
    const davit_value *setting = davit_values_find(params, "setting");
    who.subject =
        setting ? name_text(base, setting->as.name) : davit_values_text(params, "field", "");
    who.operand[0] = *set;
    return VEC_PUSH(base, &ties->contenders, who);
}

static int compare_targets(const struct contender *a, const struct contender *b) {
    int order = text_compare(a->class_name, b->class_name);
    return order ? order : text_compare(a->subject, b->subject);
}

/* Within one target, as the host ranks them. */
static int compare_contenders(const void *first, const void *second) {
    const struct contender *a = first, *b = second;
    int order = compare_targets(a, b);
    if (!order) order = (a->priority < b->priority) - (a->priority > b->priority);
    return order ? order : text_compare(a->holder, b->holder);
}

static bool are_rivals(const struct contender *a, const struct contender *b, bool only_related) {
    if (!text_compare(a->holder, b->holder)) return false;
    if (a->fingerprint == b->fingerprint && values_equal(a->operand, b->operand)) return false;
    return !only_related || owner_reaches(a->owner, b->owner) || owner_reaches(b->owner, a->owner);
}

static const char *bare(const char *qualified) {
    const char *colon = strrchr(qualified, ':');
    return colon ? colon + 1 : qualified;
}

void ties_report(struct ties *ties, struct report *report, bool only_related) {
    if (!ties->contenders.count) return;
    qsort(ties->contenders.items, ties->contenders.count, sizeof(struct contender),
          compare_contenders);
    const struct contender *leader = ties->contenders.items;
    VEC_EACH(other, &ties->contenders) {
        if (compare_targets(leader, other) || leader->priority != other->priority) leader = other;
        if (!are_rivals(leader, other, only_related)) continue;
        report->feature = other->owner ? other->holder : NULL;
        report_warning(report, DAVIT_TIE, other->file,
                       "'%s' and '%s' give different values for %s%s%s at the same priority; '%s' "
                       "wins only because its name sorts first: set a \"priority\"",
                       leader->holder, other->holder, bare(other->subject),
                       *other->class_name ? " on " : "", bare(other->class_name), leader->holder);
    }
    report->feature = NULL;
}

void ties_free(struct ties *ties) {
    VEC_FREE(ties->registry->ledger->base, &ties->contenders);
}
