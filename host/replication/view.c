#include "replication/view.h"

#include "scope/billing.h"
#include "world/actor/hierarchy.h"
#include "world/actor/query.h"

/* A stamp is twice its pass, with this once the client has been told. */
enum { TOLD = 1, LAST_PASS = INT32_MAX };

static bool is_current(const struct peer *peer, uint32_t stamp) {
    return stamp / 2 == peer->pass;
}

static davit_status stamp(struct base *base, const struct peer *peer, struct map *stamps,
                          uint64_t id) {
    return map_put_number(base, stamps, id, 2 * peer->pass | (map_get_number(stamps, id) & TOLD));
}

bool view_hides(const struct peer *peer, uint64_t id) {
    return id && peer->hidden.count && is_current(peer, map_get_number(&peer->hidden, id));
}

/* Filters */

struct view_filter {
    struct entry entry;
    const struct symbol *class;
    davit_view_callback sees;
    void *user;
};

static davit_status copy_filter(const struct entry *entry, struct scope *to, davit_entry *copy);

static davit_name filter_label(const struct entry *entry) {
    return ((const struct view_filter *)entry)->class->name;
}

static const struct entry_kind view_filter_kind = {
    .name = "view filter", .label = filter_label, .copy = copy_filter};

static davit_status copy_filter(const struct entry *entry, struct scope *to, davit_entry *copy) {
    const struct view_filter *like = (const struct view_filter *)entry;
    struct world *world = to->origin->world;
    struct view_filter *filter;
    TRY(ENTRY_ADD(world->ledger, to, &view_filter_kind, &filter));
    *filter = (struct view_filter){filter->entry, like->class, like->sees, like->user};
    list_append(&world->view_filters, &filter->entry.in_subject);
    entry_give(&filter->entry, copy);
    return DAVIT_OK;
}

davit_status view_filter_add(struct scope *scope, const char *class_name, davit_view_callback sees,
                             void *user, davit_entry *handle) {
    const struct world *world = scope->origin->world;
    struct viewer viewer = origin_viewer(scope->origin);
    struct class *class;
    TRY(class_find(&world->runtime->registry, &viewer, class_name, &class));
    const struct view_filter like = {.class = class->definition.symbol, .sees = sees, .user = user};
    return copy_filter(&like.entry, scope, handle);
}

/* A client can have no actor without its owner. */
static davit_status hide(struct base *base, struct peer *peer, struct row top) {
    for (struct row at = top; at.page;) {
        const bool is_news =
            at.page->table->class->replicated && !view_hides(peer, row_actor(at).id);
        if (is_news) TRY(stamp(base, peer, &peer->hidden, row_actor(at).id));
        at = hierarchy_next(top, at, is_news);
    }
    return DAVIT_OK;
}

static davit_status ask_about_all(const struct server *server, struct view_filter *filter,
                                  const struct connection *connection) {
    const struct world *world = server->capture.replicator.world;
    const uint64_t filter_id = filter->entry.id, connection_id = connection->entry.id;
    const davit_scope scope = scope_handle(world->ledger, filter->entry.scope);
    struct peer *peer = connection->peer;
    VEC_EACH(actor, &server->asked) {
        if (!replicated_id((void *)world, *actor).id || view_hides(peer, actor->id)) continue;
        filter->entry.flags |= ENTRY_USED;
        WITNESS_RUN(world->base, filter->sees);
        const bool is_seen = filter->sees(scope, peer->number, *actor, filter->user);
        if (connection->entry.id != connection_id) break;
        const struct row row = directory_find_living(&world->runtime->directory, *actor);
        if (!is_seen && row.page) TRY(hide(world->base, peer, row));
        if (filter->entry.id != filter_id) break;
    }
    return DAVIT_OK;
}

static davit_status apply_filter(struct server *server, struct view_filter *filter) {
    struct world *world = server->capture.replicator.world;
    const struct query query = {.of = filter->class};
    const uint64_t id = filter->entry.id;
    const size_t count = query_run(world, &query, NULL, 0);
    TRY(VEC_RESERVE(world->base, &server->asked, count));
    server->asked.count = (uint32_t)query_run(world, &query, server->asked.items, count);

    davit_status status = DAVIT_OK;
    const struct bill bill =
        bill_open(world->base, filter->entry.scope->origin, "view", filter->class->name);
    CONNECTIONS_EACH(connection, server) {
        if (!status && filter->entry.id == id && connection->peer->pass == server->pass)
            status = ask_about_all(server, filter, connection);
    }
    bill_close(world->base, bill);
    return status;
}

/* Control */

/* One whose actor has ended goes in the next pass. */
struct control {
    struct entry entry;
    davit_actor actor;
};

static const struct entry_kind control_kind = {.name = "control"};

davit_status view_control_add(struct scope *scope, uint64_t connection, struct row row,
                              davit_entry *handle) {
    const struct world *world = scope->origin->world;
    const struct class *class = row.page->table->class;
    struct control *control;
    struct peer *peer;
    TRY(connection_find(world, connection, &peer));
    if (!(peer->desc.flags & DAVIT_CONNECTION_PLAYS))
        return fail(world->base, DAVIT_WRONG_ROLE,
                    "that client only watches, and can control nothing");
    if (!class->replicated || !class->receiver)
        return fail(world->base, DAVIT_INVALID,
                    "a client cannot control a %s: it is not replicated",
                    name_text(world->base, class->definition.name));
    TRY(ENTRY_ADD(world->ledger, scope, &control_kind, &control));
    control->actor = row_actor(row);
    list_append(&peer->controls, &control->entry.in_subject);
    entry_give(&control->entry, handle);
    return DAVIT_OK;
}

bool view_controls(const struct peer *peer, davit_actor actor) {
    LIST_EACH(const struct control, control, &peer->controls, entry.in_subject) {
        if (control->actor.id == actor.id && !(control->entry.flags & ENTRY_HELD)) return true;
    }
    return false;
}

static davit_status stamp_controlled(const struct world *world, struct peer *peer) {
    davit_status status = DAVIT_OK;
    WALK_EACH(world->ledger, struct control, control, &peer->controls) {
        if (!directory_find_living(&world->runtime->directory, control->actor).page)
            entry_release(world->ledger, &control->entry);
        else if (!status)
            status = stamp(world->base, peer, &peer->controlled, control->actor.id);
    }
    return status;
}

davit_status views_update(struct server *server) {
    struct world *world = server->capture.replicator.world;
    davit_status status = DAVIT_OK;
    server->pass = server->pass % LAST_PASS + 1;
    CONNECTIONS_EACH(connection, server) connection->peer->pass = server->pass;
    WALK_EACH(world->ledger, struct view_filter, filter, &world->view_filters) {
        if (!status && !(filter->entry.flags & ENTRY_HELD)) status = apply_filter(server, filter);
    }
    CONNECTIONS_EACH(connection, server) {
        if (!status) status = stamp_controlled(world, connection->peer);
    }
    return status;
}

/* Telling the client */

/* Gives the new stamp of an actor, or 0 for none. `actor` is NULL if it is not in the snapshot. */
typedef uint32_t stamp_teller(struct frame_records *capture, const struct peer *peer, uint64_t id,
                              const struct actor_snapshot *actor, uint32_t stamp);

static uint32_t tell_hidden(struct frame_records *capture, const struct peer *peer, uint64_t id,
                            const struct actor_snapshot *actor, uint32_t stamp) {
    if (!is_current(peer, stamp)) {
        if (actor && peer->sequence) packet_put_whole_actor(&capture->writer, actor);
        return 0;
    }
    const bool may_have_it = peer->sequence && (!actor || actor->serial <= capture->known_serial);
    if (!(stamp & TOLD) && may_have_it) packet_put_gone(&capture->writer, RECORD_HIDDEN, id);
    return stamp | TOLD;
}

static uint32_t tell_controlled(struct frame_records *capture, const struct peer *peer, uint64_t id,
                                const struct actor_snapshot *actor, uint32_t stamp) {
    const bool is_seen = actor && !view_hides(peer, id), holds = is_current(peer, stamp);
    const bool is_told = (stamp & TOLD) && peer->sequence;
    if (is_seen && holds != is_told) {
        const struct property fact = {.sort = PROPERTY_FACT,
                                      .name = capture->replicator.controlled};
        packet_put_actor(&capture->writer, actor);
        packet_put_property(&capture->writer, holds ? RECORD_SET : RECORD_DROP, &fact);
    }
    return holds ? 2 * peer->pass | is_seen : 0;
}

/* Removing a stamp may move another into its slot, and one may so be met twice. */
static void tell_stamps(struct frame_records *capture, const struct peer *peer, struct map *stamps,
                        stamp_teller *tell) {
    for (uint32_t i = 0; stamps->count && i < stamps->capacity; i++) {
        for (uint64_t id; (id = stamps->slots[i].key) != 0; map_remove(stamps, id)) {
            const uint32_t stamp =
                tell(capture, peer, id, map_get(&capture->replicator.snapshot.by_id, id),
                     map_get_number(stamps, id));
            if (!stamp) continue;
            (void)map_put_number(capture->writer.base, stamps, id, stamp);
            break;
        }
    }
}

void view_put_changes(struct server *server, struct peer *peer) {
    tell_stamps(&server->capture, peer, &peer->hidden, tell_hidden);
    tell_stamps(&server->capture, peer, &peer->controlled, tell_controlled);
}
