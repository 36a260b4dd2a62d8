#include "replication/transmission.h"

#include "base/names.h"

#include <davit/connection.h>

static bool has_fields(const struct event_type *type, const davit_value *payload) {
    DAVIT_VALUE_EACH(item, payload) {
        if (!item->key || !shape_member(type->payload, item->key, 0)) return false;
    }
    return true;
}

static bool is_better(const struct base *base, const struct event_type *type,
                      const struct event_type *other, const davit_value *payload) {
    if (has_fields(type, payload) != has_fields(other, payload)) return has_fields(type, payload);
    return text_compare(name_text(base, type->definition.symbol->feature),
                        name_text(base, other->definition.symbol->feature)) < 0;
}

const struct event_type *transmission_find_type(const struct world *world, davit_name name,
                                                bool is_from_client, const davit_value *payload,
                                                enum reload_phase reload_phase) {
    const struct event_type *found = NULL;
    for (const struct symbol *symbol =
             registry_first_named(&world->runtime->registry, SYMBOL_EVENT, name);
         symbol; symbol = symbol->namesake) {
        const struct event_type *type = (struct event_type *)symbol_view(symbol, reload_phase);
        if (!type || type->definition.name.key != name.key ||
            (type->from == DAVIT_CLIENT) != is_from_client ||
            !contributor_is_in(type->definition.contributor, world->index))
            continue;
        if (!found || is_better(world->base, type, found, payload)) found = type;
    }
    return found;
}

/* A field that is declared for it gives way. */
static davit_status add_sender(struct base *base, struct arena *arena, uint64_t sender,
                               const davit_value **items) {
    size_t count = 0;
    DAVIT_VALUE_EACH(item, *items) count++;
    davit_value *all = arena_alloc(base, arena, (count + 2) * sizeof *all), *next = all;
    if (!all) return DAVIT_NO_MEMORY;
    DAVIT_VALUE_EACH(item, *items) {
        if (!davit_text_equal(item->key, DAVIT_SENDER)) *next++ = *item;
    }
    *next = davit_value_u64(DAVIT_SENDER, sender);
    *items = all;
    return DAVIT_OK;
}

davit_status transmission_shape(struct base *base, const struct event_type *type,
                                const davit_value *payload, enum conversion how,
                                const uint64_t *sender, davit_value **shaped) {
    struct arena arena = {0};
    const davit_value given = davit_value_list(NULL, payload);
    davit_value record;
    davit_status status = shape_convert(base, &arena, type->payload, &given, how, &record);
    if (!status && sender) status = add_sender(base, &arena, *sender, &record.as.items);
    if (!status) status = values_copy(base, record.as.items, shaped);
    arena_free(base, &arena);
    return status
               ? fail_within(base, status, "the event '%s'", name_text(base, type->definition.name))
               : DAVIT_OK;
}

static void drop(struct ledger *ledger, struct entry *entry) {
    dispatch_retire(ledger, ((struct transmission *)entry)->payload);
}

static davit_name label(const struct entry *entry) {
    return ((const struct transmission *)entry)->name;
}

static const struct entry_kind transmission_kind = {
    .name = "transmitted event", .undo = drop, .label = label};

davit_status transmission_add(struct scope *scope, struct transmission like) {
    struct world *world = scope->origin->world;
    struct transmission *added;
    davit_status status = ENTRY_ADD(world->ledger, scope, &transmission_kind, &added);
    if (status) {
        mem_free(world->base, like.payload);
        return status;
    }
    like.entry = added->entry;
    *added = like;
    list_append(&world->transmissions, &added->entry.in_subject);
    return DAVIT_OK;
}

void transmissions_take(struct world *world, void (*visit)(void *user, struct transmission *sent),
                        void *user) {
    WALK_EACH(world->ledger, struct transmission, sent, &world->transmissions) {
        const uint64_t id = sent->entry.id;
        if (visit) visit(user, sent);
        if (sent->entry.id == id) entry_release(world->ledger, &sent->entry);
    }
}
