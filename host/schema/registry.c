#include "schema/registry.h"

#include "base/names.h"

#include <string.h>

static const char *const kind_words[SYMBOL_KINDS] = {"class", "component type", "action type",
                                                     "declared event", "setting"};

static uint64_t key_of(enum symbol_kind kind, davit_name name) {
    return (uint64_t)(kind + 1) << 32 | name.key;
}

struct symbol *registry_first_named(const struct registry *registry, enum symbol_kind kind,
                                    davit_name name) {
    return map_get(&registry->by_name, key_of(kind, name));
}

static bool has_own_name(const struct definition *definition, const struct symbol *symbol) {
    return definition->qualified.key == symbol->qualified.key;
}

/* What goes by the symbol's name. That is what it holds, unless a reload is renaming something. */
static struct definition *named_by(const struct symbol *symbol, enum reload_phase reload_phase) {
    struct definition *definition =
        symbol_view(symbol->borrowed ? symbol->borrowed : symbol, reload_phase);
    return definition && !definition->internal && has_own_name(definition, symbol) ? definition
                                                                                   : NULL;
}

struct definition *registry_lookup(const struct registry *registry, enum symbol_kind kind,
                                   davit_name qualified, enum reload_phase reload_phase) {
    const struct symbol *symbol = registry_first_named(registry, kind, qualified);
    return symbol && symbol->qualified.key == qualified.key ? named_by(symbol, reload_phase) : NULL;
}

static davit_status symbol_make(struct registry *registry, enum symbol_kind kind,
                                const struct definition *definition, struct symbol **result) {
    struct base *base = registry->ledger->base;
    *result = registry_first_named(registry, kind, definition->qualified);
    if (*result) return DAVIT_OK;

    TRY(VEC_RESERVE(base, &registry->symbols, registry->symbols.count + 1));
    struct symbol *symbol = mem_alloc(base, sizeof *symbol);
    if (!symbol) return DAVIT_NO_MEMORY;
    *symbol = (struct symbol){.id = registry->symbols.count + 1,
                              .kind = kind,
                              .name = definition->name,
                              .qualified = definition->qualified,
                              .feature = definition->contributor->name,
                              .namesake = registry_first_named(registry, kind, definition->name)};
    if (map_put(base, &registry->by_name, key_of(kind, symbol->qualified), symbol) ||
        map_put(base, &registry->by_name, key_of(kind, symbol->name), symbol)) {
        map_remove(&registry->by_name, key_of(kind, symbol->qualified));
        mem_free(base, symbol);
        return DAVIT_NO_MEMORY;
    }
    *result = registry->symbols.items[registry->symbols.count++] = symbol;
    return DAVIT_OK;
}

bool symbol_can_be_renamed(const struct symbol *symbol) {
    return symbol->kind == SYMBOL_CLASS || symbol->kind == SYMBOL_TYPE;
}

/* The symbol of the leaving definition that is renamed to this one; of several, the first by name.
 */
static struct symbol *renamed_symbol(const struct registry *registry, const struct symbol *symbol) {
    const struct base *base = registry->ledger->base;
    const struct link *renamings = map_get(&registry->renames.by_target, symbol->qualified.key);
    struct symbol *best = NULL;
    if (!symbol_can_be_renamed(symbol) || symbol->versions[0] || symbol->versions[1]) return NULL;
    LIST_EACH(const struct renaming, renaming, renamings, with_target) {
        davit_name from = renaming->rename->from;
        const struct definition *old = registry_lookup(registry, symbol->kind, from, RELOAD_STEADY);
        if (old && old->contributor->reload_phase == RELOAD_LEAVING &&
            rename_index_next(base, &registry->renames, ANY_WORLD, from).key ==
                symbol->qualified.key &&
            (!best || name_compare(base, from, best->qualified) < 0))
            best = old->symbol;
    }
    return best;
}

/* Puts `next` in the place that a symbol has among its namesakes. */
static void replace_namesake(struct registry *registry, const struct symbol *symbol,
                             struct symbol *next) {
    struct symbol *at = registry_first_named(registry, symbol->kind, symbol->name);
    if (at != symbol) {
        while (at->namesake != symbol) at = at->namesake;
        at->namesake = next;
    } else if (next) {
        *map_place(&registry->by_name, key_of(symbol->kind, symbol->name)) = next;
    } else {
        map_remove(&registry->by_name, key_of(symbol->kind, symbol->name));
    }
}

/* The symbol that had the new name is never found again, and has no definition. */
static void symbol_rename(struct registry *registry, struct symbol *symbol, davit_name qualified) {
    struct symbol *borrower = registry_first_named(registry, symbol->kind, qualified);
    replace_namesake(registry, symbol, symbol->namesake);
    map_remove(&registry->by_name, key_of(symbol->kind, symbol->qualified));
    replace_namesake(registry, borrower, symbol);
    *map_place(&registry->by_name, key_of(symbol->kind, qualified)) = symbol;
    symbol->name = borrower->name;
    symbol->qualified = borrower->qualified;
    symbol->feature = borrower->feature;
    symbol->namesake = borrower->namesake;
    borrower->borrowed = borrower->namesake = NULL;
}

struct defining {
    struct entry entry;
    struct registry *registry;
    struct definition *definition;
};

void definition_free(struct base *base, struct definition *definition) {
    if (definition->clear) definition->clear(base, definition);
    arena_free(base, &definition->arena);
    mem_free(base, definition);
}

static void undefine(struct ledger *ledger, struct entry *entry) {
    struct definition *definition = ((struct defining *)entry)->definition;
    struct registry *registry = ((struct defining *)entry)->registry;
    struct symbol *symbol = definition->symbol;
    const struct definition *twin = definition_twin(definition);
    if (!has_own_name(definition, symbol))
        registry_first_named(registry, symbol->kind, definition->qualified)->borrowed = NULL;
    else if (twin && !has_own_name(twin, symbol))
        symbol_rename(registry, symbol, twin->qualified);
    symbol->versions[definition->version] = NULL;
    list_remove(&definition->in_contributor);
    list_remove(&definition->in_change);
    definition_free(ledger->base, definition);
}

static davit_name defining_label(const struct entry *entry) {
    return ((const struct defining *)entry)->definition->name;
}

static const struct entry_kind defining_kinds[SYMBOL_KINDS] = {
    {.name = "class", .flags = KIND_DERIVED, .undo = undefine, .label = defining_label},
    {.name = "type", .flags = KIND_DERIVED, .undo = undefine, .label = defining_label},
    {.name = "action type", .flags = KIND_DERIVED, .undo = undefine, .label = defining_label},
    {.name = "event", .flags = KIND_DERIVED, .undo = undefine, .label = defining_label},
    {.name = "setting", .flags = KIND_DERIVED, .undo = undefine, .label = defining_label},
};

static davit_status refuse_second(struct base *base, const struct definition *first,
                                  const struct definition *second) {
    const struct symbol *symbol = first->symbol;
    if (first->qualified.key == second->qualified.key)
        return fail(base, DAVIT_DUPLICATE, "the %s '%s' is defined twice", kind_words[symbol->kind],
                    name_text(base, second->qualified));
    return fail(base, DAVIT_AMBIGUOUS_NAME, "the %s '%s' is renamed to '%s', but is still defined",
                kind_words[symbol->kind], name_text(base, symbol->qualified),
                name_text(base, (has_own_name(first, symbol) ? second : first)->qualified));
}

static davit_status define(struct registry *registry, const struct origin *origin,
                           enum symbol_kind kind, const char *name, struct definition *definition) {
    struct base *base = registry->ledger->base;
    if (origin->world || origin->code != origin->holder)
        return fail(base, DAVIT_WRONG_STAGE,
                    "a %s is defined in on_register, or with the host's scope", kind_words[kind]);
    TRY(name_intern(base, name, &definition->name));
    bool is_shared_word = kind == SYMBOL_EVENT || kind == SYMBOL_SETTING;
    if (strpbrk(name, is_shared_word ? ":" : ":."))
        return fail(base, DAVIT_INVALID, "the %s name '%s' has a ':'%s", kind_words[kind], name,
                    is_shared_word ? "" : " or a '.'");
    definition->contributor = origin->code;
    TRY(name_qualify(base, origin->code->name, definition->name, &definition->qualified));
    struct symbol *named;
    TRY(symbol_make(registry, kind, definition, &named));

    bool is_arriving = origin->code->reload_phase == RELOAD_ARRIVING;
    struct symbol *borrowed = named->borrowed;
    if (!borrowed && is_arriving) borrowed = renamed_symbol(registry, named);
    struct symbol *symbol = definition->symbol = borrowed ? borrowed : named;
    definition->version = symbol->current ^ is_arriving;
    if (symbol->versions[definition->version])
        return refuse_second(base, symbol->versions[definition->version], definition);
    if (definition->has_callbacks) TRY(registry_need_callback_table(registry, definition));
    struct defining *defining;
    TRY(ENTRY_ADD(registry->ledger, origin->home, &defining_kinds[kind], &defining));
    list_append(&origin->code->definitions, &definition->in_contributor);
    defining->definition = symbol->versions[definition->version] = definition;
    defining->registry = registry;
    named->borrowed = borrowed;
    definition->entry = &defining->entry;
    if (registry->ledger->recording) list_append(&registry->tentative, &definition->in_change);
    return DAVIT_OK;
}

void registry_end_change(struct registry *registry, bool takes_back) {
    for (struct definition *newest;
         (newest = LIST_LAST(struct definition, &registry->tentative, in_change)) != NULL;) {
        list_remove(&newest->in_change);
        if (takes_back) entry_release(registry->ledger, newest->entry);
    }
}

davit_status registry_define(struct registry *registry, struct scope *scope, enum symbol_kind kind,
                             const char *name, struct definition *definition) {
    davit_status status = define(registry, scope->origin, kind, name, definition);
    if (status) definition_free(registry->ledger->base, definition);
    return status;
}

static struct definition *viewed(const struct symbol *symbol, const struct viewer *viewer) {
    return named_by(symbol, (viewer->holder ? viewer->holder : viewer->code)->reload_phase);
}

static inline bool sees(const struct viewer *viewer, struct contributor *from,
                        const struct contributor *contributor) {
    if (!from->is_game || viewer->own_only)
        return contributor_requires(from, contributor, viewer->world_index);
    return !viewer->world_index || contributor_origin(contributor, *viewer->world_index);
}

/* What a name could mean to one contributor. */
struct candidates {
    struct definition *first, *second, *unseen;
};

static void consider(struct candidates *found, const struct viewer *viewer,
                     struct contributor *from, struct definition *definition) {
    if (!sees(viewer, from, definition->contributor))
        found->unseen = definition;
    else if (found->first)
        found->second = definition;
    else
        found->first = definition;
}

/* What "feature:name" means where other features provide that one. */
static void gather_provided(const struct registry *registry, const struct viewer *viewer,
                            struct contributor *from, enum symbol_kind kind, const char *name,
                            struct candidates *found) {
    const struct base *base = registry->ledger->base;
    const char *colon = strchr(name, ':');
    davit_name feature = name_lookup_part(base, name, (size_t)(colon - name));
    for (const struct symbol *symbol =
             registry_first_named(registry, kind, name_lookup(base, colon + 1));
         symbol; symbol = symbol->namesake) {
        struct definition *definition = viewed(symbol, viewer);
        if (definition && contributor_provides(definition->contributor, feature))
            consider(found, viewer, from, definition);
    }
}

static struct candidates gather(const struct registry *registry, const struct viewer *viewer,
                                struct contributor *from, enum symbol_kind kind, const char *name) {
    struct base *base = registry->ledger->base;
    struct candidates found = {0};
    bool qualified = strchr(name, ':');
    struct symbol *symbol = registry_first_named(registry, kind, name_lookup(base, name));

    /* Its own is looked up directly, as there may be thousands of namesakes. */
    if (symbol && symbol->namesake && !qualified) {
        char own_name[2 * NAME_LIMIT + 2];
        (void)snprintf(own_name, sizeof own_name, "%s:%s", name_text(base, from->name), name);
        const struct symbol *own =
            registry_first_named(registry, kind, name_lookup(base, own_name));
        struct definition *definition = own ? viewed(own, viewer) : NULL;
        if (definition && definition->contributor == from)
            return (struct candidates){.first = definition};
    }
    for (; symbol; symbol = qualified ? NULL : symbol->namesake) {
        struct definition *definition = viewed(symbol, viewer);
        if (definition) consider(&found, viewer, from, definition);
    }
    if (qualified && !found.first) gather_provided(registry, viewer, from, kind, name, &found);
    return found;
}

davit_status registry_refuse_inactive(struct registry *registry, enum symbol_kind kind,
                                      const char *name, const char *feature, const char *where) {
    error_set(registry->ledger->base,
              "the %s '%s' belongs to the feature '%s', which is not active%s", kind_words[kind],
              name, feature, where);
    if (registry->explain) registry->explain(registry, feature);
    return DAVIT_ABSENT;
}

static davit_status refuse_unknown(struct registry *registry, const struct viewer *viewer,
                                   enum symbol_kind kind, const char *name,
                                   const struct definition *unseen) {
    struct base *base = registry->ledger->base;
    bool is_game = viewer->code->is_game;
    const char *definer = unseen ? name_text(base, unseen->contributor->name) : NULL;
    if (!definer && registry->definer) definer = registry->definer(registry->user, kind, name);
    if (definer && is_game && !viewer->own_only)
        return registry_refuse_inactive(registry, kind, name, definer, "");
    if (unseen || (definer && !strchr(name, ':') &&
                   !davit_text_equal(definer, name_text(base, viewer->code->name))))
        return fail(base, DAVIT_MISSING_REQUIRES,
                    "the %s '%s' belongs to the feature '%s', which '%s' does not require: add it "
                    "to \"requires\" (in an experience, to \"features\"), or work \"with\" it",
                    kind_words[kind], name, definer, name_text(base, viewer->code->name));

    struct nearest nearest = {.wanted = name};
    VEC_EACH(symbol, &registry->symbols) {
        const struct definition *known = (*symbol)->kind == kind ? viewed(*symbol, viewer) : NULL;
        if (known)
            nearest_offer(&nearest,
                          name_text(base, strchr(name, ':') ? known->qualified : known->name));
    }
    if (definer && !nearest.best)
        return fail(base, DAVIT_UNKNOWN_NAME, "unknown %s '%s'; is '%s' in \"requires\"?",
                    kind_words[kind], name, definer);
    return fail(base, DAVIT_UNKNOWN_NAME, "unknown %s '%s'%s", kind_words[kind], name,
                nearest_hint(&nearest));
}

static struct candidates gather_seen(const struct registry *registry, const struct viewer *viewer,
                                     enum symbol_kind kind, const char *name) {
    struct contributor *first = viewer->code, *second = viewer->holder;
    if (!second || second == first) return gather(registry, viewer, first, kind, name);
    /* With one candidate the order is free. It takes a long search to find that a feature does not
     * require its partner, and none to find that their joint does. */
    const struct symbol *symbol =
        registry_first_named(registry, kind, name_lookup(registry->ledger->base, name));
    if (!first->is_game && symbol && (!symbol->namesake || strchr(name, ':'))) {
        first = viewer->holder;
        second = viewer->code;
    }
    struct candidates seen = gather(registry, viewer, first, kind, name);
    return seen.first ? seen : gather(registry, viewer, second, kind, name);
}

struct definition *registry_search(const struct registry *registry, const struct viewer *viewer,
                                   enum symbol_kind kind, const char *name) {
    struct candidates seen = gather_seen(registry, viewer, kind, name);
    return seen.second ? NULL : seen.first;
}

NO_INLINE static davit_status find_among_rivals(struct registry *registry,
                                                const struct viewer *viewer, enum symbol_kind kind,
                                                const char *name, struct definition **found) {
    struct base *base = registry->ledger->base;
    *found = NULL;
    if (!name || !*name) return fail(base, DAVIT_INVALID, "no %s was named", kind_words[kind]);
    struct candidates seen = gather_seen(registry, viewer, kind, name);
    if (!seen.first) return refuse_unknown(registry, viewer, kind, name, seen.unseen);
    if (seen.second)
        return fail(base, DAVIT_AMBIGUOUS_NAME, "the %s '%s' is ambiguous: write '%s' or '%s'",
                    kind_words[kind], name, name_text(base, seen.second->qualified),
                    name_text(base, seen.first->qualified));
    *found = seen.first;
    return DAVIT_OK;
}

davit_status registry_find(struct registry *registry, const struct viewer *viewer,
                           enum symbol_kind kind, const char *name, struct definition **found) {
    const struct symbol *symbol =
        registry_first_named(registry, kind, name_lookup(registry->ledger->base, name));
    struct contributor *from = viewer->holder ? viewer->holder : viewer->code;
    *found = symbol && !symbol->namesake ? viewed(symbol, viewer) : NULL;
    return *found && ((*found)->contributor == from || sees(viewer, from, (*found)->contributor))
               ? DAVIT_OK
               : find_among_rivals(registry, viewer, kind, name, found);
}

const char *registry_display(struct registry *registry, const struct viewer *viewer,
                             const struct definition *definition) {
    const struct symbol *rival =
        registry_first_named(registry, definition->symbol->kind, definition->name);
    for (; rival; rival = rival->namesake) {
        const struct definition *other =
            has_own_name(definition, rival) ? NULL : viewed(rival, viewer);
        if (other && sees(viewer, viewer->code, other->contributor)) break;
    }
    return name_text(registry->ledger->base, rival ? definition->qualified : definition->name);
}

void registry_swap(const struct contributor *contributor) {
    LIST_EACH(const struct definition, definition, &contributor->definitions, in_contributor)
        definition->symbol->current =
            definition->version ^ (contributor->reload_phase == RELOAD_LEAVING);
}

davit_status registry_need_callback_table(struct registry *registry,
                                          struct definition *definition) {
    struct symbol *symbol = definition->symbol;
    for (size_t version = 0; version < COUNT_OF(symbol->callback_tables); version++) {
        if (symbol->callback_tables[version]) continue;
        symbol->callback_tables[version] = mem_copy(
            registry->ledger->base, &registry->ledger->calls, sizeof(struct callback_table));
        if (!symbol->callback_tables[version]) return DAVIT_NO_MEMORY;
        symbol->callback_tables[version]->subject = &symbol->versions[version];
        symbol->callback_tables[version]->recent = &registry->ledger->nobody;
        symbol->callback_tables[version]->next = NULL;
    }
    struct callback_table *calls = symbol->callback_tables[definition->version];
    if (!calls->next) {
        calls->next = registry->ledger->calls.next;
        registry->ledger->calls.next = calls;
    }
    definition->calls = &calls->table;
    return DAVIT_OK;
}

void registry_free(struct registry *registry) {
    struct base *base = registry->ledger->base;
    VEC_EACH(symbol, &registry->symbols) {
        mem_free(base, (*symbol)->callback_tables[0]);
        mem_free(base, (*symbol)->callback_tables[1]);
        mem_free(base, *symbol);
    }
    VEC_FREE(base, &registry->symbols);
    map_free(base, &registry->by_name);
    rename_index_free(base, &registry->renames);
}
