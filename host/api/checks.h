/* The checks that begin nearly every call. */
#ifndef DAVIT_API_CHECKS_H
#define DAVIT_API_CHECKS_H

#include "base/names.h"
#include "experience/host.h"
#include "world/actor/actor.h"
#include "world/component/component.h"

/* Each file of calls fills in its part of the table. */
void install_scope_calls(davit_table *table);
void install_component_calls(davit_table *table);
void install_override_calls(davit_table *table);
void install_actor_calls(davit_table *table);
void install_extension_calls(davit_table *table);
void install_event_calls(davit_table *table);
void install_world_calls(davit_table *table);
void install_feature_calls(davit_table *table);
void install_reflect_calls(davit_table *table);
void install_connection_calls(davit_table *table);
void install_save_calls(davit_table *table);

/* What takes their place while a parallel tick runs. */
extern const davit_table refused_calls;

/* The same for an embedding call, which no table leads to. It comes before any other check. */
static inline davit_status refuse_in_parallel(davit_host *host, const char *call) {
    struct workers *workers = &host->runtime.workers;
    return UNLIKELY(workers->are_running) ? worker_refuse(workers, call) : DAVIT_OK;
}

/* For the embedding calls that need all worlds at rest, but for the locks of one that may be NULL.
 */
davit_status refuse_in_use(davit_host *host, const struct world *but_for_locks, const char *call);

/* An open scope in a world, for a call that acquires. `entry` may be NULL, and is zeroed. */
static inline davit_status take_in_world(davit_scope handle, davit_entry *entry,
                                         struct scope **scope) {
    struct origin *origin;
    if (entry) *entry = (davit_entry){0};
    TRY(scope_take(handle, scope));
    return (*scope)->origin->world ? DAVIT_OK : need_world(handle, &origin);
}

/* take_in_world() and need_actor(). */
davit_status take_with_actor(davit_scope handle, davit_actor actor, davit_entry *entry,
                             struct scope **scope, struct row *row);

COLD void witness_tell_word(davit_scope scope, davit_probe_question question, const char *word);
COLD void refuse_definition(struct base *base, enum symbol_kind kind, const struct symbol *symbol);

/* What a handle stands for, as `origin` sees it. */
static inline davit_status need_definition(davit_scope scope, const struct origin *origin,
                                           enum symbol_kind kind, uint64_t id,
                                           struct definition **definition) {
    const struct symbol *symbol = registry_symbol(&runtime_of_scope(scope)->registry, kind, id);
    *definition = symbol ? symbol_view(symbol, origin->holder->reload_phase) : NULL;
    if (*definition && !(*definition)->internal) return DAVIT_OK;
    bool is_stale = symbol && !*definition;
    refuse_definition(base_of(scope), kind, is_stale ? symbol : NULL);
    return is_stale ? DAVIT_STALE : DAVIT_INVALID;
}

static inline davit_status need_field(davit_scope scope, const struct origin *origin,
                                      davit_field handle, struct type **type,
                                      const struct field **field) {
    struct definition *definition;
    if (!handle.id) return fail(base_of(scope), DAVIT_INVALID, "no field was given");
    TRY(need_definition(scope, origin, SYMBOL_TYPE, handle.id >> 32, &definition));
    *type = (struct type *)definition;
    *field = type_field_of(*type, handle);
    return *field ? DAVIT_OK
                  : fail(base_of(scope), DAVIT_STALE, "%s no longer has that field",
                         name_text(base_of(scope), definition->name));
}

ALWAYS_INLINE davit_status need_field_of(davit_scope scope, davit_actor actor, davit_field handle,
                                         struct component *component, const struct field **field) {
    struct origin *origin;
    struct row row;
    struct type *type;
    TRY(need_world(scope, &origin));
    TRY(actor_find_any(origin->world, actor, &row));
    TRY(need_field(scope, origin, handle, &type, field));
    return component_need(row, type, component);
}

/* Tells the witness, if there is one, of a word that a plugin has used. */
static inline void witness_word(davit_scope scope, davit_probe_question question,
                                const char *word) {
    if (UNLIKELY(base_of(scope)->witness)) witness_tell_word(scope, question, word);
}

/* `function` is named as the host has it: call_actor_query() is davit_actor_query() to its user. */
COLD void refuse_null(davit_scope scope, const char *function, const char *argument);

#define NEED(scope, argument)                                                                      \
    do {                                                                                           \
        if (!(argument)) return refuse_null(scope, __func__, #argument), DAVIT_INVALID;            \
    } while (0)

/* Points a caller's desc at a copy of today's size, unless it has that size already. */
#define READ_DESC(T, desc)                                                                         \
    T desc##_widened;                                                                              \
    if (UNLIKELY(!(desc) || (desc)->size != sizeof(T))) {                                          \
        desc_copy(&desc##_widened, sizeof(T), desc);                                               \
        (desc) = &desc##_widened;                                                                  \
    }

/* For a call that fails. A count past the limit may be a wild one, that `actors` has no room for.
 */
static inline void clear_actors(davit_scope scope, davit_actor *actors, size_t count) {
    if (actors && count <= runtime_of_scope(scope)->max_actors)
        memset(actors, 0, count * sizeof *actors);
}

/* Writes as much of an info struct as the caller's version has room for. */
void info_copy(void *to, const void *from, size_t size);

/* Finishes a call that put `callback` in the ledger as `made`, and gives the entry to the caller.
 * A game's scope may outlive a plugin whose service used it, so there the entry also ends when the
 * callback's feature leaves. */
davit_status hand_over(davit_scope scope, uintptr_t callback, davit_entry made, davit_entry *entry);

#endif
