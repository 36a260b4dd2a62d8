/* davit_inspect_explain(): who put each thing on an actor, and what still waits. */
#include "inspect/explain.h"

#include "base/names.h"
#include "extension/handler.h"
#include "extension/init_state.h"
#include "extension/table_match.h"
#include "extension/winner.h"
#include "inspect/survey.h"
#include "world/actor/hierarchy.h"
#include "world/actor/label.h"
#include "world/component/cover.h"

enum { DETAIL_SIZE = 4 * NAME_LIMIT };

struct explainer {
    struct world *world;
    struct row row;
    davit_reason_visitor visit;
    void *user;
    davit_status status; /* of tell_handler() */
};

static const char *text_of(const struct explainer *explainer, davit_name name) {
    return name_text(explainer->world->base, name);
}

static const char *symbol_display(const struct explainer *explainer, const struct symbol *symbol) {
    const struct definition *definition = symbol_view(symbol, RELOAD_STEADY);
    return definition ? inspect_display(explainer->world, definition)
                      : text_of(explainer, symbol->qualified);
}

static bool has_type(struct row row, const struct symbol *symbol) {
    const struct type *type = (const struct type *)symbol_view(symbol, RELOAD_STEADY);
    return type && component_find(row, type).bytes;
}

/* Adds what the request waits for, and who made it, to a reason. */
static davit_status tell_request(const struct explainer *explainer, const struct request *request,
                                 struct davit_reason reason) {
    struct base *base = explainer->world->base;
    const char **lacks =
        mem_alloc(base, ((size_t)request->when.count + request->needs.count + 1) * sizeof *lacks);
    if (!lacks) return DAVIT_NO_MEMORY;
    size_t count = 0;
    VEC_EACH(fact, &request->when) {
        if (!fact_holds(explainer->row, *fact)) lacks[count++] = text_of(explainer, *fact);
    }
    VEC_EACH(type, &request->needs) {
        if (!has_type(explainer->row, *type)) lacks[count++] = symbol_display(explainer, *type);
    }
    reason.holder = text_of(explainer, request->origin->holder->name);
    reason.lacks = count ? lacks : NULL;
    reason.outranked = reason.outranked && !count;
    explainer->visit(explainer->user, &reason);
    mem_free(base, (void *)lacks);
    return DAVIT_OK;
}

static const char *target_of(const struct explainer *explainer, const struct request *request) {
    return request->class ? symbol_display(explainer, request->class) : "this actor";
}

static davit_status tell_column_request(const struct explainer *explainer,
                                        const struct column_request *column_request,
                                        const struct column_request *winner) {
    char detail[DETAIL_SIZE];
    const struct request *request = column_request->request;
    struct davit_reason reason = {
        .kind = "component",
        .name = inspect_display(explainer->world, &column_request->column->type->definition),
        .detail = detail,
        .outranked = column_request != winner};
    if (request) {
        (void)snprintf(detail, sizeof detail,
                       request->priority ? "request on %s with priority %d" : "request on %s",
                       target_of(explainer, request), request->priority);
        return tell_request(explainer, request, reason);
    }
    const struct definition *class = &explainer->row.page->table->class->definition;
    (void)snprintf(detail, sizeof detail, "class %s", inspect_display(explainer->world, class));
    reason.holder = text_of(explainer, class->contributor->name);
    explainer->visit(explainer->user, &reason);
    return DAVIT_OK;
}

static davit_status tell_column(const struct explainer *explainer, const struct column *column) {
    const struct column_requests *requests = column->requests;
    const struct column_request *winner = column_winner(column, explainer->row);
    if (winner) TRY(tell_column_request(explainer, winner, winner));
    if (requests->own && requests->own != winner)
        TRY(tell_column_request(explainer, requests->own, winner));
    const struct link *lists[] = COLUMN_REQUEST_LISTS(requests);
    const struct column_request *plain = plain_request_on(column, explainer->row);
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        LIST_EACH(const struct column_request, column_request, lists[i], in_column) {
            bool applies = column_request->request->class || column_request == plain ||
                           row_equal(column_request->request->row, explainer->row);
            if (applies && column_request != winner)
                TRY(tell_column_request(explainer, column_request, winner));
        }
    }
    return DAVIT_OK;
}

static void tell_handler(struct request *handler, struct row row, void *context) {
    struct explainer *explainer = context;
    if (explainer->status) return;
    char name[DETAIL_SIZE];
    (void)snprintf(name, sizeof name, "on %s", target_of(explainer, handler));
    const struct scope *attachment = attachment_find(handler, row);
    bool has_failed = attachment && !(attachment->entry.flags & ENTRY_USED);
    explainer->status = tell_request(
        explainer, handler,
        (struct davit_reason){
            .kind = "handler", .name = name, .detail = has_failed ? "its attach failed" : ""});
}

static struct davit_reason reason_of(const struct explainer *explainer, const struct entry *entry) {
    return (struct davit_reason){
        .kind = entry->kind->name,
        .name = entry->kind->label ? text_of(explainer, entry->kind->label(entry)) : "",
        .holder = inspect_holder(explainer->world->base, entry->scope),
        .detail = ""};
}

/* It lacks the other parts that have not reached its state. */
static davit_status tell_init_wait(const struct explainer *explainer, const struct entry *wait,
                                   davit_name part) {
    struct base *base = explainer->world->base;
    const struct link *entries = row_entries(explainer->row, ON_ACTOR_INIT);
    size_t count = 0;
    LIST_EACH(const struct entry, entry, entries, in_subject) count++;
    const char **lacks = mem_alloc(base, (count + 1) * sizeof *lacks);
    if (!lacks) return DAVIT_NO_MEMORY;
    count = 0;
    LIST_EACH(const struct entry, entry, entries, in_subject) {
        if (init_part_delays(entry, wait))
            lacks[count++] = text_of(explainer, entry->kind->label(entry));
    }
    char detail[DETAIL_SIZE] = "";
    if (part.key) (void)snprintf(detail, sizeof detail, "part %s", text_of(explainer, part));
    struct davit_reason reason = reason_of(explainer, wait);
    reason.detail = detail;
    reason.lacks = count ? lacks : NULL;
    explainer->visit(explainer->user, &reason);
    mem_free(base, (void *)lacks);
    return DAVIT_OK;
}

static void tell_entry(const struct explainer *explainer, const struct entry *entry) {
    char path[DETAIL_SIZE];
    struct davit_reason reason = reason_of(explainer, entry);
    struct row row;
    davit_name state;
    if (init_part_read(entry, &row, &state)) reason.detail = text_of(explainer, state);
    if (entry->kind == &override_kind || entry->kind == &class_override_kind) {
        const struct override *override = (const struct override *)entry;
        const struct type *type = override_column(override)->type;
        (void)snprintf(path, sizeof path, "%s.%s",
                       inspect_display(explainer->world, &type->definition),
                       text_of(explainer, override->field->name));
        reason.name = path;
        reason.detail = override_op_name(override->op);
    }
    explainer->visit(explainer->user, &reason);
}

static void tell_class_overrides(const struct explainer *explainer) {
    VEC_EACH(column, &explainer->row.page->table->columns) {
        LIST_EACH(const struct cover, cover, &(*column)->covers, in_column) {
            LIST_EACH(const struct entry, entry,
                      cover_has(cover, explainer->row) ? &cover->overrides : NULL, in_subject)
                tell_entry(explainer, entry);
        }
    }
}

static davit_status tell_entries(const struct explainer *explainer) {
    static const enum actor_list lists[] = {ON_ACTOR_LABELS,    ON_ACTOR_OVERRIDES,
                                            ON_ACTOR_LISTENERS, ON_ACTOR_FILTERS,
                                            ON_ACTOR_INIT,      ON_ACTOR_WAITS};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        if (lists[i] == ON_ACTOR_OVERRIDES) tell_class_overrides(explainer);
        LIST_EACH(const struct entry, entry, row_entries(explainer->row, lists[i]), in_subject) {
            davit_name part;
            if (init_wait_read(entry, &part))
                TRY(tell_init_wait(explainer, entry, part));
            else
                tell_entry(explainer, entry);
        }
    }
    return DAVIT_OK;
}

static void tell_spawner(const struct explainer *explainer) {
    const struct entry *group = group_of(explainer->row);
    enum stage stage = row_state(explainer->row)->stage;
    if (!group) return;
    explainer->visit(
        explainer->user,
        &(struct davit_reason){.kind = "actor",
                               .name = row_has(explainer->row, ROW_PLACED) ? "placed" : "spawned",
                               .holder = inspect_holder(explainer->world->base, group->scope),
                               .detail = stage == STAGE_PLAYING ? "" : stage_name(stage)});
}

davit_status davit_inspect_explain(davit_scope world, davit_actor actor, davit_reason_visitor visit,
                                   void *user) {
    struct explainer explainer = {.world = inspect_world(world), .visit = visit, .user = user};
    TRY(need_actor(world, actor, &explainer.row));
    const struct table *table = explainer.row.page->table;
    tell_spawner(&explainer);
    VEC_EACH(column, &table->columns) {
        if ((*column)->requests) TRY(tell_column(&explainer, *column));
    }
    if (table->class->receiver)
        requests_visit(explainer.row, HANDLERS, true, tell_handler, &explainer);
    TRY(explainer.status);
    return tell_entries(&explainer);
}

static bool gives(const struct type *type, const davit_value *values, const struct field *field,
                  const struct base *base) {
    DAVIT_VALUE_EACH(value, values) {
        if (type_field(type, name_lookup(base, value->key).key) == field) return true;
    }
    return false;
}

/* The most derived class of a line that gives the field a value, or NULL. */
static const struct class *class_giving(const struct class *class, const struct type *type,
                                        const struct field *field, const struct base *base) {
    for (; class; class = class->furnisher) {
        VEC_EACH(component, &class->components) {
            if (component->type == type && gives(type, component->values, field, base))
                return class;
        }
    }
    return NULL;
}

const char *explain_base(struct component component, const struct field *field) {
    const struct column *column = component.column;
    const struct base *base = column->table->world->base;
    struct row bearer = actor_bearer(component.row);
    const struct column *asked =
        bearer.page ? table_column(bearer.page->table, column->type) : NULL;
    const struct column_request *winner =
        asked && asked->requests ? column_winner(asked, bearer) : NULL;
    if (!winner ||
        memcmp(field_base(component, field), winner->recipe.bytes + field->offset, field->width))
        return NULL;
    const struct contributor *giver = column->type->definition.contributor;
    if (!winner->request) {
        const struct class *class =
            class_giving(bearer.page->table->class, column->type, field, base);
        if (class) giver = class->definition.contributor;
    } else if (gives(column->type, winner->request->values, field, base)) {
        return inspect_holder(base, winner->request->scope);
    }
    return name_text(base, giver->name);
}
