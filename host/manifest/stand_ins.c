#include "manifest/stand_ins.h"

static davit_status add_candidate(struct stand_ins *stand_ins, const char *name, bool with_nested) {
    const struct manifest *manifest;
    TRY(catalogue_peek(stand_ins->catalogue, name, with_nested, &manifest));
    return manifest && manifest->name_count > 1 && (manifest->roles & stand_ins->roles) &&
                   !catalogue_refusal(stand_ins->catalogue, manifest)
               ? feature_set_add(&stand_ins->candidates, manifest)
               : DAVIT_OK;
}

davit_status stand_ins_add_roots(struct stand_ins *stand_ins, const struct requirement *roots,
                                 uint32_t count) {
    for (uint32_t i = 0; i < count && !catalogue_judges_apart(stand_ins->catalogue); i++) {
        if (!roots[i].roles || (roots[i].roles & stand_ins->roles))
            TRY(add_candidate(stand_ins, roots[i].name, !roots[i].optional || !roots[i].document));
    }
    return DAVIT_OK;
}

/* Whoever lists a feature beside one that rules it out should hear of the conflict. */
static davit_status spare_rival(const struct stand_ins *stand_ins, const struct requirement *listed,
                                const struct manifest **provider) {
    const struct manifest *namesake;
    TRY(catalogue_peek(stand_ins->catalogue, listed->name, !listed->optional, &namesake));
    if (namesake && manifest_rules_out(stand_ins->candidates.base, *provider, namesake))
        *provider = NULL;
    return DAVIT_OK;
}

/* A hold is on the very feature that it names. And one that requires a name which it provides is a
 * wrapper around the feature of that name. */
davit_status stand_ins_find(struct stand_ins *stand_ins, const struct manifest *asker,
                            const struct requirement *wanted, const struct manifest **provider) {
    struct catalogue *catalogue = stand_ins->catalogue;
    davit_name name;
    *provider = NULL;
    TRY(name_intern(stand_ins->candidates.base, wanted->name, &name));
    if (!wanted->document || (asker && manifest_version_as(asker, name))) return DAVIT_OK;
    if (catalogue_judges_apart(catalogue)) {
        if (!wanted->optional) TRY(catalogue_peek_any(catalogue, wanted->name, provider));
        if (*provider && (*provider)->name.key == name.key) *provider = NULL;
        return DAVIT_OK;
    }
    const char *held;
    for (uint32_t i = 0; (held = catalogue_held_provider(catalogue, name, i)) != NULL; i++)
        TRY(add_candidate(stand_ins, held, true));
    TRY(feature_set_find(&stand_ins->candidates, name, true, provider));
    return *provider && !asker ? spare_rival(stand_ins, wanted, provider) : DAVIT_OK;
}
