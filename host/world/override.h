/* Overrides of fields and of settings, and the ranking that they share with component requests. */
#ifndef DAVIT_WORLD_OVERRIDE_H
#define DAVIT_WORLD_OVERRIDE_H

#include "world/component.h"

enum { SPECIFIC_TO_ACTOR = 0, SPECIFIC_TO_OWN_CLASS = 1 };

/* Of two, the more specific wins; then the higher priority, the first name and the first listed. */
struct rank {
    uint32_t specificity; /* lower is more specific */
    int32_t priority;
    const struct origin *origin;
};

static inline uint32_t class_specificity(uint32_t depth) {
    return UINT32_MAX - depth;
}

/* Below zero if `a` wins; zero if only their age can decide. */
int rank_compare(const struct base *base, struct rank a, struct rank b);

extern const struct entry_kind override_kind, setting_override_kind;

davit_status override_field(struct scope *scope, const struct component *component,
                            const struct field *field, const davit_override_desc *desc,
                            davit_entry *handle);
/* Checks an operand against a field's kind, and converts it. */
davit_status override_operand(struct base *base, davit_kind kind, davit_override_op op,
                              const davit_value *given, davit_value *operand);
/* The address of the base that overrides hide, or NULL if the field has none. */
void *override_base(struct component component, const struct field *field);
/* Sets that base and works the field out again. False if the field has no overrides. */
bool override_set_base(struct component component, const struct field *field, const void *value);
/* The component was made afresh, or is going. */
void overrides_rebase(struct component component);
void overrides_drop(struct component component);
/* Commits a reload: overrides that outlive it move to the new version of their type. */
void overrides_migrate(struct world *world);
/* Works out again all that is overridden from within `scope`, whose rank has changed. */
void overrides_rerank(struct scope *scope);

davit_status override_setting(struct scope *scope, davit_name name, const davit_override_desc *desc,
                              davit_entry *handle);
davit_status setting_vote(struct scope *scope, davit_name name, davit_entry *handle);
double setting_get(const struct world *world, davit_name name, double base);
davit_status setting_set(struct world *world, davit_name name, double base);
davit_status setting_watch(struct scope *scope, davit_name name, davit_callback changed, void *user,
                           davit_entry *handle);
uint64_t settings_hash(const struct world *world);
void settings_free(struct world *world);

#endif
