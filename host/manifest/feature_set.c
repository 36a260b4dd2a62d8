#include "manifest/feature_set.h"

#include "manifest/version.h"

static void read_waiver(struct reader *reader, const struct node *pair, struct waivers *waivers) {
    struct waiver waiver = {0};
    if (pair->type != NODE_ARRAY || pair->count != COUNT_OF(waiver.names)) {
        reader_fail(reader, pair, DAVIT_WRONG_TYPE,
                    "expected a pair of features, such as [\"rain\", \"drought\"]");
        return;
    }
    for (uint32_t i = 0; i < pair->count; i++) {
        const char *name = read_name(reader, &pair->items[i], NOT_IN_FEATURE_NAME);
        if (!name || !reader_check(reader, pair, name_intern(reader->base, name, &waiver.names[i])))
            return;
    }
    reader_check(reader, pair, VEC_PUSH(reader->base, waivers, waiver));
}

void waivers_read(struct reader *reader, const struct node *list, struct waivers *waivers) {
    bool is_lone = node_list_count(list) && node_list_at(list, 0)->type != NODE_ARRAY;
    for (uint32_t i = 0; i < (is_lone ? 1 : node_list_count(list)); i++)
        read_waiver(reader, is_lone ? list : node_list_at(list, i), waivers);
}

struct answerer {
    const struct manifest *manifest;
    const char *version; /* under the name of its chain */
    const struct answerer *next;
};

davit_status feature_set_add(struct feature_set *set, const struct manifest *manifest) {
    struct base *base = set->base;
    if (map_get(&set->by_name, manifest->name.key)) return DAVIT_OK;
    TRY(map_put(base, &set->by_name, manifest->name.key, (void *)manifest));
    for (uint32_t i = 0; i < manifest->name_count; i++) {
        uint64_t key = manifest->names[i].key;
        struct answerer *answerer = arena_alloc(base, &set->arena, sizeof *answerer);
        if (!answerer) return DAVIT_NO_MEMORY;
        *answerer =
            (struct answerer){manifest, manifest->versions[i], map_get(&set->answering, key)};
        TRY(map_put(base, &set->answering, key, answerer));
    }
    return VEC_PUSH(base, &set->members, manifest);
}

davit_status feature_set_add_resolved(struct feature_set *set,
                                      const struct resolution *resolution) {
    VEC_EACH(resolved, &resolution->features) TRY(feature_set_add(set, resolved->manifest));
    return DAVIT_OK;
}

void feature_set_free(struct feature_set *set) {
    VEC_FREE(set->base, &set->members);
    map_free(set->base, &set->by_name);
    map_free(set->base, &set->answering);
    arena_free(set->base, &set->arena);
}

davit_status feature_set_find(const struct feature_set *set, davit_name name, bool only_providers,
                              const struct manifest **found) {
    struct base *base = set->base;
    *found = NULL;
    for (const struct answerer *at = map_get(&set->answering, name.key); at; at = at->next) {
        bool is_namesake = at->manifest->name.key == name.key;
        if (only_providers ? is_namesake
                           : !is_namesake && map_get(&set->by_name, name.key) &&
                                 manifest_requires(base, at->manifest, name))
            continue;
        if (*found) {
            davit_name both[] = {(*found)->name, at->manifest->name};
            bool is_reversed = name_compare(base, both[0], both[1]) > 0;
            return fail(base, DAVIT_AMBIGUOUS_NAME,
                        "both '%s' and '%s' could be '%s'; keep only one",
                        name_text(base, both[is_reversed]), name_text(base, both[!is_reversed]),
                        name_text(base, name));
        }
        *found = at->manifest;
    }
    return DAVIT_OK;
}

struct checker {
    const struct feature_set *set;
    unsigned roles;
    struct map waived; /* by pair_key() */
    struct reader reader;
};

static uint64_t pair_key(davit_name a, davit_name b) {
    return a.key < b.key ? (uint64_t)a.key << 32 | b.key : (uint64_t)b.key << 32 | a.key;
}

static const struct answerer *answering(const struct checker *checker,
                                        const struct requirement *wanted) {
    const struct feature_set *set = checker->set;
    return requirement_applies(wanted, checker->roles)
               ? map_get(&set->answering, name_lookup(set->base, wanted->name).key)
               : NULL;
}

static void check_use(struct checker *checker, const struct manifest *user,
                      const struct requirement *used) {
    const struct base *base = checker->set->base;
    for (const struct answerer *at = used->range ? answering(checker, used) : NULL; at;
         at = at->next) {
        if (range_allows(used->range, at->version)) continue;
        reader_fail(&checker->reader, used->node, DAVIT_WRONG_VERSION,
                    "'%s' works only with '%s' %s, and '%s' is version %s",
                    name_text(base, user->name), used->name, used->range,
                    name_text(base, at->manifest->name), at->version);
    }
}

/* A feature that both provides a name and conflicts with it wants to be the only one. */
static void check_conflict(struct checker *checker, const struct manifest *own,
                           const struct conflict *conflict) {
    struct base *base = checker->set->base;
    const struct requirement *other = &conflict->other;
    for (const struct answerer *at = answering(checker, other);
         at && !reader_is_spent(&checker->reader); at = at->next) {
        if (at->manifest == own || (other->range && !range_allows(other->range, at->version)) ||
            map_get(&checker->waived, pair_key(own->name, at->manifest->name)))
            continue;
        error_set(base, "'%s' conflicts with '%s'", name_text(base, own->name),
                  name_text(base, at->manifest->name));
        if (!davit_text_equal(other->name, name_text(base, at->manifest->name)))
            error_set(base, "%s, which provides '%s'", base->error, other->name);
        if (other->range) error_set(base, "%s %s", base->error, at->version);
        if (conflict->reason) error_set(base, "%s: %s", base->error, conflict->reason);
        reader_check(&checker->reader, other->node, DAVIT_CONFLICT);
    }
}

static davit_status index_waivers(struct checker *checker, const struct waivers *waivers) {
    VEC_EACH(waiver, waivers)
        TRY(map_put(checker->set->base, &checker->waived,
                    pair_key(waiver->names[0], waiver->names[1]), waiver));
    return DAVIT_OK;
}

davit_status feature_set_check(const struct feature_set *set, struct report *report, unsigned roles,
                               const struct waivers *waivers) {
    struct checker checker = {set, roles, .waived = {0}};
    const char *outer_feature = report->feature;
    reader_init(&checker.reader, report, NULL);
    bool can_check =
        !waivers || reader_check(&checker.reader, NULL, index_waivers(&checker, waivers));
    for (uint32_t at = 0; can_check && at < set->members.count; at++) {
        const struct manifest *member = set->members.items[at];
        checker.reader.document = member->document;
        report->feature = name_text(set->base, member->name);
        for (uint32_t i = 0; i < member->conflict_count; i++)
            check_conflict(&checker, member, &member->conflicts[i]);
        for (uint32_t i = 0; i < member->used_count; i++)
            check_use(&checker, member, &member->used[i]);
    }
    report->feature = outer_feature;
    map_free(set->base, &checker.waived);
    return reader_finish(&checker.reader);
}

davit_status feature_set_check_resolved(const struct resolution *resolution, struct report *report,
                                        unsigned roles, const struct waivers *waivers) {
    struct feature_set set = {.base = report->base};
    davit_status status = report_error(report, feature_set_add_resolved(&set, resolution), NULL);
    if (!status) status = feature_set_check(&set, report, roles, waivers);
    feature_set_free(&set);
    return status;
}
