/* A world, and the runtime: what all the worlds of one host share. */
#ifndef DAVIT_WORLD_WORLD_H
#define DAVIT_WORLD_WORLD_H

#include "os/system.h"
#include "schema/event_layout.h"
#include "world/restorer.h"
#include "world/storage/page.h"
#include "world/tick/workers.h"

/* How the component manager hears from this layer. None is called for an actor that is no receiver.
 */
struct world_hooks {
    davit_status (*table_opened)(struct table *table);
    void (*table_closing)(struct table *table);
    /* A reload's new version of the table's class is about to spawn, ahead of the migration. */
    davit_status (*class_arrived)(struct table *table, const struct class *class);
    void (*receiver_added)(struct row row);
    void (*receiver_removed)(struct row row);
    void (*fact_changed)(struct row row, davit_name fact, bool holds);
    /* After a component has started, and before one ends. */
    void (*component_changed)(struct row row, const struct type *type, bool present);
    void (*event)(struct row row, const davit_event *event);
    /* A component is about to be given a field's value, or with no field to be switched on or off,
     * in a world that a change has touched. */
    davit_status (*setting_component)(struct row row, const struct type *type,
                                      const struct field *field, const void *value);
    /* Tries again what could not be done for want of memory. */
    void (*retry)(struct world *world);
};

struct runtime {
    struct ledger ledger;
    struct base *base;
    struct registry registry;
    struct event_layouts event_layouts;
    struct directory directory;
    const struct world_hooks *hooks;
    struct link worlds; /* oldest first */
    struct map worlds_by_name;
    uint32_t world_count;
    VEC(uint32_t) free_indices; /* of destroyed worlds; it has room for those of all the others */
    struct link in_use;         /* has every world that the game has locked or begun a frame of */
    struct link holding_back;   /* the worlds with endings or releases to take up */
    uint32_t max_actors;
    uint64_t serial;            /* counts up, to say which of two things came first */
    uint64_t listener_revision; /* changes when a subscription comes, goes or moves */

    struct contributor game;
    struct origin origin; /* the game's, in no world */
    struct class *anchor_class, *carrier_class;
    davit_name actor_ready;

    struct map services;     /* lists, by world and name */
    struct map publications; /* those in no world, by publisher and name */
    /* For the layer above: a reference, by the handle of each plain request that has been retained.
     */
    struct map retained_requests;
    struct mutex mailbox_lock;
    uintptr_t thread;         /* that the latest change ran on; under the lock */
    struct link mailbox;      /* events posted from other threads */
    struct removal *removals; /* components that are ending, innermost first */
    uint32_t constructing;    /* the dispatch depth of a running construct callback, or 0 */
    davit_actor constructed;  /* its actor */
    bool should_quit;
    struct held held;     /* releases from too deep, in no world */
    struct link changing; /* the worlds that the change under way has touched */
    struct workers workers;
};

/* How far a sequence of random numbers has got, which a failed change takes back. */
struct draws {
    uint64_t at;
    /* As it was at its first draw during a change. */
    struct draws_before {
        uint64_t at;
        uint32_t epoch;
        bool has_play_drawn; /* since then, so the draws stand */
    } before;
};

/* See stream.h. */
struct stream {
    struct link in_world;
    davit_name name;
    struct draws draws; /* how many */
    uint32_t users;     /* two, during a reload */
};

enum { EVENT_BUCKETS = 64 };

struct world {
    struct runtime *runtime;
    struct ledger *ledger;
    struct base *base;
    struct link in_runtime, in_use, in_holding_back;
    uint32_t index; /* small, and used again once it is destroyed */
    davit_name name;
    davit_role role;
    uint64_t flags;
    struct origin origin; /* the game's; its home is the world's outermost scope */

    VEC(struct table *) tables; /* oldest first */
    VEC(struct table *) found;  /* for table_search.h; it has room for them all */
    struct map table_by_key;
    struct map columns_by_type; /* see world_columns() */
    uint64_t column_revision;   /* counts up whenever a column comes or goes */
    uint32_t actor_count;
    uint32_t
        departures; /* changes whenever a loop over rows has to look again at those it has left */
    davit_actor anchor;
    uint32_t dying;         /* the first slot of a list; see hierarchy.c */
    uint64_t root_revision; /* changes when an owner gets another owner or root */

    uint64_t frame;
    uint64_t now, dt; /* nanoseconds */
    uint64_t seed;
    struct draws random; /* the state of the sequence that all in the world share */
    struct link streams; /* the game's, and the features' */
    struct stream game_stream;
    bool in_frame;
    uint32_t next_group; /* in this frame */

    VEC(struct timer *) timers; /* a binary heap */
    struct timer *fired; /* a copy of the one-shot timer whose callback is running, or NULL */
    VEC(struct tick *) ticks;
    struct map tick_names;                      /* to struct tick_name */
    struct link unknown_ticks;                  /* names that were used when no tick had had them */
    VEC(uint64_t) tick_order;                   /* ids, as they run in this frame */
    uint32_t group_ends[DAVIT_POST_UPDATE + 1]; /* in that order */
    bool ticks_changed;
    struct link listeners, queued;
    struct subscription *first_listeners[EVENT_BUCKETS]; /* see subscriptions_first() */
    uint32_t hearing_handlers;                           /* how many have an `event` callback */
    struct link filters;                                 /* but for those on one actor */
    uint32_t filter_counts[EVENT_BUCKETS]; /* of them all, by the keys of their events */
    bool has_reloaded; /* a reload has committed, and its old versions have yet to leave */
    struct map settings;
    struct link levels;      /* their scopes */
    struct map early_levels; /* of the change under way; see snapshot/level.h */
    struct map publications; /* its services, by publisher and name */

    /* Loading a save makes a second world, which then takes the place of the first. */
    struct world *replacement;
    struct map copy_numbers; /* by the id of an entry that the game had before: its copy's place */
    struct entry_ids copies;
    struct restorer *restorer; /* while saved things are being brought back */
    struct restorer *parked;   /* has what could not be brought back */

    uint32_t locks;
    uint32_t game_locks; /* of those, the ones that are not the host's own */
    struct held held;    /* what was released while locked, or from too deep */
    struct pin *pins;    /* innermost first */
    bool has_doomed;
    bool needs_retry;
    bool ending;
    davit_end_reason reason; /* for what ends because a scope closes */

    /* As it was when the change under way first touched it. */
    struct {
        struct link in_changing;
        uint32_t table_count;
    } before;

    /* Kept by the layers above. */
    struct manager *manager;
    struct init_states *init_states;
    struct replicator *replicator;
    struct link connection_handlers, vacant_scopes, view_filters, transmissions;
    uint64_t settings_revision; /* changes when a setting may have */
    struct active_set *active_set;
    struct running_experience *running;
    /* While a hook of a switch runs: whether the holder of an origin will outlast it. Optional. */
    bool (*will_stay)(void *outlook, const struct origin *origin);
    void *outlook;
    /* For replication: before a frame's timers, and after its last tick. Optional. */
    void (*frame_begins)(struct world *world);
    void (*frame_ends)(struct world *world);
    /* A mirrored actor has gained a component, which is active and has yet to begin play. */
    void (*mirror_component)(struct row row, const struct type *type);
    /* An actor's owner, root, facts or tags are changing. Optional. */
    void (*actor_changed)(struct row row);
};

#define WORLDS_EACH(item, runtime) LIST_EACH(struct world, item, &(runtime)->worlds, in_runtime)

davit_status runtime_init(struct runtime *runtime, struct base *base, const davit_table *table,
                          const struct world_hooks *hooks, uint32_t max_actors);
/* Its worlds must have been destroyed. */
void runtime_free(struct runtime *runtime);

/* Inside a change, it waits for the commit. */
davit_status runtime_quit(struct runtime *runtime);

static inline struct runtime *runtime_of(struct ledger *ledger) {
    return CONTAINER_OF(ledger, struct runtime, ledger);
}

davit_status world_create(struct runtime *runtime, const davit_world_desc *desc,
                          struct world **world);
/* A world like `old`, next to it, and with its name, which it takes over when `old` is freed. */
davit_status world_create_replacement(struct world *old, struct world **world);
/* Refuses new actors, and ends those that there are. */
void world_end(struct world *world);
/* After world_end(), and after its features have left. Closes its scope. */
void world_close(struct world *world);
void world_free(struct world *world);

davit_status world_frame_begin(struct world *world, double dt);
/* Runs the groups before `end` that have not run. */
void world_frame_run(struct world *world, uint32_t end);
void world_frame_end(struct world *world);
void world_unlock(struct world *world);
/* The same, but what has to wait for a pin, or is too deep, is left for the outermost callback. */
void world_unlock_in_callback(struct world *world);

/* A change may reach any world, through a scope of the game's. Each that it does joins it. */
void world_join_change(struct world *world);

/* The epoch of the change that the world has joined, or 0. Call it before doing what a failure
 * could not take back by the journal alone. */
static inline uint32_t world_touch(struct world *world) {
    if (UNLIKELY(world->ledger->recording)) world_join_change(world);
    return world->before.in_changing.next ? world->ledger->epoch : 0;
}

/* The change has failed. With `is_as_it_was`, no play went on meanwhile. */
void world_take_back(struct world *world, bool is_as_it_was);

/* Has what the world holds back taken up when the outermost callback has returned. */
void world_ask_clean_up(struct world *world);
/* Releases it at the unlock or, without a lock, when the outermost callback has returned. */
void world_hold_back(struct world *world, struct entry *entry);
/* Releases for a caller: held back by a lock, or until the commit if a change did not make it. */
davit_status world_release(struct ledger *ledger, struct entry *entry);

/* Whatever changes an actor's owner, root, facts or tags calls this, or clients will not see it. */
static inline void row_note_change(struct row row) {
    if (UNLIKELY(row_world(row)->actor_changed)) row_world(row)->actor_changed(row);
}

static inline struct viewer origin_viewer(const struct origin *origin) {
    return (struct viewer){origin->code, origin->holder,
                           origin->world ? &origin->world->index : NULL, false};
}

/* The id of the copy that a load made of one of the game's entries, or 0. */
uint64_t world_find_copy(const struct world *world, uint64_t id);
davit_status world_note_copy(struct world *world, uint64_t id, uint64_t copy);
/* The entry that a handle stands for: one from before a load stands for its copy. NULL if that has
 * gone. `world` is the caller's, and may be NULL. */
struct entry *runtime_find_entry(struct runtime *runtime, const struct world *world, uint64_t id);

/* The end of all actors of a contributor's classes, with their tables. */
void world_remove_classes(struct world *world, const struct contributor *contributor);

/* After the components of its types have gone: the tables that its re-rooting types lived in. */
void world_remove_carriers(struct world *world, const struct contributor *contributor);

#endif
