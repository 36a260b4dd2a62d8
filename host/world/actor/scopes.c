#include "world/actor/scopes.h"

#include "scope/start.h"
#include "world/actor/actor.h"

enum { MADE_ON_DEMAND = KIND_SCOPE | KIND_DERIVED | KIND_WEIGHTLESS | KIND_LINGERS };

const struct entry_kind actor_scope_kind = {.name = "actor scope", .flags = MADE_ON_DEMAND};
const struct entry_kind component_scope_kind = {.name = "component scope", .flags = MADE_ON_DEMAND};
const struct entry_kind link_kind = {
    .name = "link", .flags = KIND_SCOPE, .undo = scope_note_closed};

/* What a scope that is named by an actor stands for. */
struct subject {
    struct row row;
    struct origin *origin; /* NULL if it has ended */
    struct column *column; /* NULL for a class */
};

ALWAYS_INLINE struct subject subject_of(davit_scope handle) {
    const struct callback_table *calls = callback_table_of(handle);
    const struct definition *definition = callback_table_definition(calls);
    struct row row =
        directory_find(&runtime_of(calls->ledger)->directory, (davit_actor){handle.id});
    if (!definition || !row.page) return (struct subject){0};
    if (definition->symbol->kind == SYMBOL_CLASS)
        return (struct subject){
            row, contributor_origin(definition->contributor, row_world(row)->index), NULL};
    struct column *column = table_column(row.page->table, (const struct type *)definition);
    return column_bytes(column, row) ? (struct subject){row, column->origin, column}
                                     : (struct subject){0};
}

struct origin *lazy_scope_origin(davit_scope handle) {
    return callback_table_of(handle)->subject ? subject_of(handle).origin : NULL;
}

uint64_t scope_on_actor_key(const struct entry *entry, uint32_t n) {
    const struct scope *scope = (const struct scope *)entry;
    return n ? 0 : scope->subject ? (uintptr_t)scope->subject : (uintptr_t)scope->origin->home;
}

static struct scope *find_on_actor(struct row row, const struct origin *origin,
                                   const struct column *column) {
    SEARCH_EACH(row_world(row)->ledger, struct scope, scope, row_entries(row, ON_ACTOR_SCOPES),
                column ? (uintptr_t)column : (uintptr_t)origin->home) {
        if (scope->entry.kind != (column ? &component_scope_kind : &actor_scope_kind) ||
            scope->subject != column)
            continue;
        if (scope->origin->home == origin->home && scope->origin->code == origin->code)
            return scope;
    }
    return NULL;
}

/* It has no epoch, as if it had always been there: a failed change takes out just what it put in.
 */
static davit_status take_on_actor(struct subject subject, struct scope **scope) {
    *scope = find_on_actor(subject.row, subject.origin, subject.column);
    if (*scope) return DAVIT_OK;
    const struct entry_kind *kind = subject.column ? &component_scope_kind : &actor_scope_kind;
    TRY(ACTOR_ENTRY_ADD(subject.origin->home, kind, subject.row, ON_ACTOR_SCOPES, scope));
    (*scope)->entry.epoch = 0;
    (*scope)->origin = subject.origin;
    (*scope)->actor = row_actor(subject.row);
    (*scope)->subject = subject.column;
    if (subject.column) (*scope)->label = subject.column->type->definition.name;
    return entry_index(row_world(subject.row)->ledger, row_entries(subject.row, ON_ACTOR_SCOPES),
                       scope_on_actor_key);
}

struct scope *lazy_scope_find(davit_scope handle) {
    struct subject subject = subject_of(handle);
    return subject.origin ? find_on_actor(subject.row, subject.origin, subject.column) : NULL;
}

davit_status scope_make(davit_scope handle, struct scope **scope) {
    const struct callback_table *calls = callback_table_of(handle);
    struct subject subject = calls->subject ? subject_of(handle) : (struct subject){0};
    return subject.origin ? take_on_actor(subject, scope)
                          : fail(calls->ledger->base, DAVIT_STALE, "the scope has closed");
}

davit_status actor_scope(struct origin *origin, struct row row, struct scope **scope) {
    return take_on_actor((struct subject){row, origin, NULL}, scope);
}

davit_status component_scope(struct column *column, struct row row, struct scope **scope) {
    return take_on_actor((struct subject){row, column->origin, column}, scope);
}

struct scope *component_scope_find(const struct column *column, struct row row) {
    return find_on_actor(row, column->origin, column);
}

/* An entry has one subject, so the link's second actor holds it through this. */
struct link_end {
    struct entry entry;
    davit_actor actor;
};

static void close_link(struct ledger *ledger, struct entry *entry) {
    entry_release(ledger, &entry->scope->entry);
}

static const struct entry_kind link_end_kind = {
    .name = "link end", .flags = KIND_WEIGHTLESS, .undo = close_link};

davit_status link_open(struct scope *parent, struct row a, struct row b, struct scope **link) {
    TRY(ACTOR_ENTRY_ADD(parent, &link_kind, a, ON_ACTOR_LINKS, link));
    (*link)->origin = parent->origin;
    (*link)->actor = row_actor(a);
    (*link)->specificity = parent->specificity;
    struct link_end *end;
    davit_status status = ACTOR_ENTRY_ADD(*link, &link_end_kind, b, ON_ACTOR_LINKS, &end);
    if (status)
        entry_release(row_world(a)->ledger, &(*link)->entry);
    else
        end->actor = row_actor(b);
    return status;
}

davit_actor link_second(const struct scope *link) {
    const struct link_end *end = LIST_FIRST(const struct link_end, &link->entries, entry.in_scope);
    return end && end->entry.kind == &link_end_kind ? end->actor : DAVIT_NO_ACTOR;
}

davit_status need_actor(davit_scope scope, davit_actor actor, struct row *row) {
    struct origin *origin;
    TRY(need_world(scope, &origin));
    return actor_find(origin->world, actor, row);
}

davit_status need_any_actor(davit_scope scope, davit_actor actor, struct row *row) {
    struct origin *origin;
    TRY(need_world(scope, &origin));
    return actor_find_any(origin->world, actor, row);
}
