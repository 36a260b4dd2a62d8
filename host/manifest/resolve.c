/* catalogue_resolve(): a depth-first walk over requirements, on a stack of its own. */
#include "base/order.h"
#include "manifest/catalogue.h"
#include "manifest/feature_set.h"
#include "manifest/version.h"

enum progress { UNSOUGHT, NOT_INSTALLED, LEFT_OUT, REFUSED, UNVISITED, ENTERED, RESOLVED, FAILED };

/* What is known of one name. */
struct visit {
    enum progress progress;
    struct manifest *manifest;
    const char *refusal;
    bool is_no_option;          /* an optional requirement has found it absent */
    uint32_t index;             /* on the stack while ENTERED; in the resolution once RESOLVED */
    const struct visit *lister; /* the latest to take it as an edge */
};

struct descent {
    struct visit *visit;
    uint32_t next;       /* of its requirements */
    uint32_t first_edge; /* in `pending` */
    uint32_t first_outcome;
    bool failed;
};

struct resolver {
    struct base *base;
    struct catalogue *catalogue;
    struct resolution *resolution;
    unsigned roles;
    struct reader reader;
    struct arena arena;
    struct map visits;
    /* Those that may stand in: each provides a name, and is a root or is held in the world. One
     * that is only installed, or only required, is none. */
    struct feature_set candidates;
    VEC(struct descent) stack;
    VEC(struct visit *) pending; /* what the features on the stack require so far */
};

static davit_status visit_fill(struct resolver *resolver, const char *name, struct visit *visit) {
    struct reader *reader = &resolver->reader;
    visit->progress = FAILED;
    if (!reader_absorb(reader, catalogue_search(resolver->catalogue, reader->report, name,
                                                &visit->manifest))) {
        resolver->resolution->lacks_broken = true;
        return DAVIT_OK;
    }
    if (!visit->manifest || !(visit->manifest->roles & resolver->roles)) {
        visit->progress = visit->manifest ? LEFT_OUT : NOT_INSTALLED;
        return DAVIT_OK;
    }
    const char *refusal = catalogue_refusal(resolver->catalogue, visit->manifest);
    if (refusal) {
        visit->refusal = arena_copy_text(resolver->base, &resolver->arena, refusal);
        if (!visit->refusal) return DAVIT_NO_MEMORY;
    }
    visit->progress = refusal ? REFUSED : UNVISITED;
    return DAVIT_OK;
}

static davit_status visit_get(struct resolver *resolver, const char *text, struct visit **visit) {
    davit_name name;
    TRY(name_intern(resolver->base, text, &name));
    *visit = map_get(&resolver->visits, name.key);
    if (*visit) return DAVIT_OK;
    *visit = arena_alloc(resolver->base, &resolver->arena, sizeof **visit);
    if (!*visit) return DAVIT_NO_MEMORY;
    return map_put(resolver->base, &resolver->visits, name.key, *visit);
}

/* "optional" in a file never finds a nested feature, even one that something else has brought in.
 * If it did, it would keep that feature after the other had gone. A requirement that was written
 * nowhere stands for a hold, which may be on any. */
static davit_status find_option(struct resolver *resolver, const struct requirement *wanted,
                                struct visit *visit, bool *is_there) {
    bool is_written = wanted->document;
    *is_there = false;
    if (is_written && visit->is_no_option) return DAVIT_OK;
    TRY(catalogue_is_installed(resolver->catalogue, wanted->name, !is_written, is_there));
    if (!*is_there) visit->is_no_option = true;
    return DAVIT_OK;
}

static davit_status add_candidate(struct resolver *resolver, const char *name, bool with_nested) {
    const struct manifest *manifest;
    TRY(catalogue_peek(resolver->catalogue, name, with_nested, &manifest));
    return manifest && manifest->name_count > 1 && (manifest->roles & resolver->roles) &&
                   !catalogue_refusal(resolver->catalogue, manifest)
               ? feature_set_add(&resolver->candidates, manifest)
               : DAVIT_OK;
}

static davit_status add_root_candidates(struct resolver *resolver, const struct requirement *roots,
                                        uint32_t count) {
    for (uint32_t i = 0; i < count && !catalogue_judges_apart(resolver->catalogue); i++) {
        if (requirement_applies(&roots[i], resolver->roles))
            TRY(add_candidate(resolver, roots[i].name, !roots[i].optional || !roots[i].document));
    }
    return DAVIT_OK;
}

/* Whoever lists a feature beside one that rules it out should hear of the conflict. */
static davit_status spare_rival(const struct resolver *resolver, const struct requirement *listed,
                                const struct manifest **provider) {
    const struct manifest *namesake;
    TRY(catalogue_peek(resolver->catalogue, listed->name, !listed->optional, &namesake));
    if (namesake && manifest_rules_out(resolver->base, *provider, namesake)) *provider = NULL;
    return DAVIT_OK;
}

/* Gives NULL if the name means the feature that has it. `asker` is NULL for a root.
 *
 * A hold is on the very feature that it names. And one that requires a name which it provides is a
 * wrapper around the feature of that name. */
static davit_status find_stand_in(struct resolver *resolver, const struct manifest *asker,
                                  const struct requirement *wanted,
                                  const struct manifest **provider) {
    struct catalogue *catalogue = resolver->catalogue;
    davit_name name;
    *provider = NULL;
    TRY(name_intern(resolver->base, wanted->name, &name));
    if (!wanted->document || (asker && manifest_version_as(asker, name))) return DAVIT_OK;
    if (catalogue_judges_apart(catalogue)) {
        if (!wanted->optional) TRY(catalogue_peek_any(catalogue, wanted->name, provider));
        if (*provider && (*provider)->name.key == name.key) *provider = NULL;
        return DAVIT_OK;
    }
    const char *held;
    for (uint32_t i = 0; (held = catalogue_held_provider(catalogue, name, i)) != NULL; i++)
        TRY(add_candidate(resolver, held, true));
    TRY(feature_set_find(&resolver->candidates, name, true, provider));
    return *provider && !asker ? spare_rival(resolver, wanted, provider) : DAVIT_OK;
}

/* Without memory the error goes without it. */
static const struct feature_copy *find_fitting(struct catalogue *catalogue, davit_name name,
                                               const char *range) {
    const struct map *copies;
    if (catalogue_copies(catalogue, &copies)) return NULL;
    const struct feature_copy *copy = map_get(copies, name.key);
    while (copy && !(copy->version && range_allows(range, copy->version))) copy = copy->next;
    return copy;
}

/* DAVIT_WRONG_VERSION unless `found` is in the range. The error names a copy that would fit. */
static davit_status check_range(struct base *base, struct catalogue *catalogue,
                                const struct requirement *wanted, const struct manifest *found) {
    davit_name name = name_lookup(base, wanted->name);
    const char *version = manifest_version_as(found, name);
    if (!wanted->range || !version || range_allows(wanted->range, version)) return DAVIT_OK;
    if (name.key != found->name.key)
        return fail(base, DAVIT_WRONG_VERSION,
                    "'%s' provides version %s of '%s', but %s is required",
                    name_text(base, found->name), version, wanted->name, wanted->range);
    const struct feature_copy *copy =
        found->folder ? find_fitting(catalogue, found->name, wanted->range) : NULL;
    error_set(base, "feature '%s' is version %s, but %s is required", wanted->name, found->version,
              wanted->range);
    if (copy && strcmp(copy->folder, found->folder) == 0)
        error_set(base, "%s; its folder now has %s, which would fit after a reload", base->error,
                  copy->version);
    else if (copy)
        error_set(base, "%s; %s in %s would fit, but was passed over for %s", base->error,
                  copy->version, copy->folder, found->folder);
    return DAVIT_WRONG_VERSION;
}

struct loop {
    const struct base *base;
    const struct descent *first;
};

static const char *loop_name_at(const void *user, uint32_t index) {
    const struct loop *loop = user;
    return name_text(loop->base, loop->first[index].visit->manifest->name);
}

/* Gives the feature that a requirement means, even of the wrong version; or NULL. */
static davit_status meet(struct resolver *resolver, const struct manifest *asker,
                         const struct requirement *wanted, uint32_t outcome, struct visit **met) {
    struct base *base = resolver->base;
    if (!requirement_applies(wanted, resolver->roles)) return DAVIT_OK;
    if (davit_text_equal(wanted->name, HOST_FEATURE)) return DAVIT_OK;
    struct visit *visit = NULL;
    const struct manifest *provider;
    TRY(find_stand_in(resolver, asker, wanted, &provider));
    if (provider) resolver->resolution->stand_ins.items[outcome] = provider->name;
    const char *name = provider ? name_text(base, provider->name) : wanted->name;
    TRY(visit_get(resolver, name, &visit));
    bool is_there = true;
    if (wanted->optional && !provider) TRY(find_option(resolver, wanted, visit, &is_there));
    if (is_there && visit->progress == UNSOUGHT) TRY(visit_fill(resolver, name, visit));
    if (visit->progress == NOT_INSTALLED && !wanted->optional &&
        catalogue_look_harder(resolver->catalogue))
        TRY(visit_fill(resolver, name, visit));
    if (is_there && visit->progress == LEFT_OUT) return DAVIT_OK;
    is_there = is_there && visit->progress != NOT_INSTALLED && visit->progress != REFUSED;
    resolver->resolution->outcomes.items[outcome] = is_there ? OUTCOME_MET : OUTCOME_ABSENT;
    if (!is_there && wanted->optional) return DAVIT_OK;
    if (visit->progress == NOT_INSTALLED)
        return catalogue_fail_unknown(resolver->catalogue, wanted->name);
    if (visit->progress == REFUSED)
        return fail(base, DAVIT_REFUSED, "feature '%s' is refused: %s", wanted->name,
                    visit->refusal);
    if (visit->progress == ENTERED)
        return cycle_fail(base, "requirements", resolver->stack.count - visit->index, loop_name_at,
                          &(struct loop){base, &resolver->stack.items[visit->index]});
    *met = visit;
    return visit->manifest ? check_range(base, resolver->catalogue, wanted, visit->manifest)
                           : DAVIT_OK;
}

/* Reports a fault where the requirement was written, in the name of the feature that has it. Gives
 * whether that one can go on. */
static bool meet_or_report(struct resolver *resolver, const struct manifest *asker,
                           const struct requirement *wanted, uint32_t outcome, struct visit **met) {
    *met = NULL;
    davit_status status = meet(resolver, asker, wanted, outcome, met);
    struct report *report = resolver->reader.report;
    const char *outer_feature = report->feature;
    if (asker) report->feature = name_text(resolver->base, asker->name);
    resolver->reader.document = wanted->document;
    reader_check(&resolver->reader, wanted->node, status);
    resolver->reader.document = NULL;
    report->feature = outer_feature;
    return !status || catalogue_is_salvaging(resolver->catalogue);
}

static davit_status add_outcomes(struct resolver *resolver, uint32_t count) {
    struct resolution *resolution = resolver->resolution;
    TRY(VEC_EXTEND(resolver->base, &resolution->stand_ins, resolution->outcomes.count + count));
    return VEC_EXTEND(resolver->base, &resolution->outcomes, resolution->stand_ins.count);
}

static davit_status enter(struct resolver *resolver, struct visit *visit) {
    struct resolution *resolution = resolver->resolution;
    uint32_t count = visit->manifest->required_count;
    struct descent descent = {
        .visit = visit,
        .next = catalogue_is_final(resolver->catalogue, visit->manifest) ? count : 0,
        .first_edge = resolver->pending.count,
        .first_outcome = resolution->outcomes.count};
    visit->progress = ENTERED;
    visit->index = resolver->stack.count;
    TRY(add_outcomes(resolver, count));
    return VEC_PUSH(resolver->base, &resolver->stack, descent);
}

static davit_status leave(struct resolver *resolver) {
    struct resolution *resolution = resolver->resolution;
    struct descent top = resolver->stack.items[--resolver->stack.count];
    struct resolved resolved = {.manifest = top.visit->manifest,
                                .first_edge = resolution->edges.count,
                                .first_outcome = top.first_outcome};
    for (uint32_t i = top.first_edge; !top.failed && i < resolver->pending.count; i++) {
        struct visit *required = resolver->pending.items[i];
        top.failed = required->progress == FAILED;
        if (top.failed || required->lister == top.visit) continue;
        required->lister = top.visit;
        TRY(VEC_PUSH(resolver->base, &resolution->edges, required->index));
        resolved.edge_count++;
    }
    resolver->pending.count = top.first_edge;
    top.visit->progress = top.failed ? FAILED : RESOLVED;
    top.visit->index = resolution->features.count;
    return top.failed ? DAVIT_OK : VEC_PUSH(resolver->base, &resolution->features, resolved);
}

static davit_status advance(struct resolver *resolver) {
    struct descent *top = &resolver->stack.items[resolver->stack.count - 1];
    const struct manifest *manifest = top->visit->manifest;
    if (top->next == manifest->required_count) return leave(resolver);
    struct visit *met = NULL;
    uint32_t next = top->next++;
    if (!meet_or_report(resolver, manifest, &manifest->required[next], top->first_outcome + next,
                        &met))
        top->failed = true;
    if (!met) return DAVIT_OK;
    TRY(VEC_PUSH(resolver->base, &resolver->pending, met));
    return met->progress == UNVISITED ? enter(resolver, met) : DAVIT_OK;
}

static davit_status resolve_root(struct resolver *resolver, const struct requirement *roots,
                                 uint32_t index) {
    struct visit *met = NULL;
    if (roots[index].is_reserve) return DAVIT_OK;
    if (!meet_or_report(resolver, NULL, &roots[index], index, &met) || !met) return DAVIT_OK;
    if (met->progress == UNVISITED) TRY(enter(resolver, met));
    while (resolver->stack.count && !reader_is_spent(&resolver->reader)) TRY(advance(resolver));
    if (met->progress == RESOLVED) resolver->resolution->features.items[met->index].is_root = true;
    return DAVIT_OK;
}

davit_status catalogue_resolve(struct catalogue *catalogue, struct report *report,
                               const struct requirement *roots, uint32_t root_count, unsigned roles,
                               struct resolution *resolution) {
    struct base *base = report->base;
    struct resolver resolver = {.base = base,
                                .catalogue = catalogue,
                                .resolution = resolution,
                                .roles = roles,
                                .candidates.base = base};
    reader_init(&resolver.reader, report, NULL);
    bool goes_on =
        reader_check(&resolver.reader, NULL, add_outcomes(&resolver, root_count)) &&
        reader_check(&resolver.reader, NULL, add_root_candidates(&resolver, roots, root_count));
    for (uint32_t i = 0; goes_on && i < root_count && !reader_is_spent(&resolver.reader); i++)
        goes_on = reader_check(&resolver.reader, NULL, resolve_root(&resolver, roots, i));
    VEC_FREE(base, &resolver.stack);
    VEC_FREE(base, &resolver.pending);
    feature_set_free(&resolver.candidates);
    map_free(base, &resolver.visits);
    arena_free(base, &resolver.arena);
    return reader_finish(&resolver.reader);
}

void resolution_free(struct base *base, struct resolution *resolution) {
    VEC_FREE(base, &resolution->features);
    VEC_FREE(base, &resolution->edges);
    VEC_FREE(base, &resolution->outcomes);
    VEC_FREE(base, &resolution->stand_ins);
}
