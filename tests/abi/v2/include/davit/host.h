/* The embedding API. A game makes a host and its worlds here, and does all else through the SDK,
 * with the scopes that these calls give it. The conventions of davit/types.h hold.
 *
 * A host belongs to one thread, and two hosts share nothing. The library never aborts, exits,
 * prints, forks, starts a thread or installs a signal handler. Calls that run frames or changes, or
 * make or destroy a world, are refused from inside a callback. */
#ifndef DAVIT_HOST_H
#define DAVIT_HOST_H

#include <davit/plugin.h>

#define DAVIT_VERSION "1.1.0"

typedef struct davit_host davit_host;

/* A line of the log. */
typedef struct davit_message {
    uint32_t size;
    davit_log_level level;
    davit_status code; /* DAVIT_OK unless it reports a fault */
    uint32_t reserved;
    const char *feature; /* or NULL */
    const char *text;
} davit_message;

/* Does the items of some work from `first` up to, but not including, `end`. */
typedef void (*davit_task)(void *work, uint32_t first, uint32_t end);

typedef struct davit_host_desc {
    uint32_t size;
    uint32_t max_actors; /* in one world; 16 million by default */
    void *user;          /* passed to each callback */

    /* As realloc, with a `new_size` of 0 to free. It does not cover cJSON or the system's loader.
     */
    void *(*allocate)(void *user, void *memory, size_t old_size, size_t new_size);
    void (*log)(void *user, const davit_message *message);
    /* Monotonic nanoseconds, for budgets and time-outs; the system's by default. */
    uint64_t (*clock)(void *user);
    /* Returns why a feature may not be used, or NULL. It is asked before the plugin is opened. */
    const char *(*policy)(void *user, const davit_feature_info *feature);
    /* Tries the private copy of a library that is new, changed or has static initialisers, before
     * it is opened, say in a child process. Returns why it is unfit, or NULL. */
    const char *(*try_library)(void *user, const char *path);

    /* Folders of feature folders. The first of a name wins, in this order: built-in features,
     * `feature_paths`, plugins/ beside the experience's folder, `stock_path`/plugins. */
    const char *const *feature_paths;
    /* Holds plugins/ and experiences/. An experience's name is looked for beside the running one,
     * in `experience_paths`, in experiences/ under the working folder, then here. */
    const char *stock_path;
    /* For the private copies of plugins; it must allow execution. TMPDIR, or /tmp, by default. */
    const char *temp_path;

    double pause_timeout; /* in seconds; 10 by default */
    /* A reload is never split. */
    double load_budget; /* seconds of loading in one davit_host_update(); no limit by default */
    uint64_t seed;
    uint32_t load_delay; /* for testing: a switch first waits up to this many updates, by `seed` */
    uint32_t reserved;

    /* A load has spawned an actor again that had an `object`: returns its new one. The actor has
     * its saved values, and none of its callbacks has run. The load may still fail. */
    void *(*restore_object)(void *user, davit_scope world, davit_actor actor);
    /* Folders of experiences, ending with NULL; see `stock_path` for the order. */
    const char *const *experience_paths;

    /* Lends the game's threads to ticks that have DAVIT_TICK_PARALLEL. It calls `task` for ranges
     * that cover the items below `count`, on any threads and in any order, and returns when those
     * calls have. The host then does any item that was left out. It may not call the host. */
    void (*parallel_for)(void *user, davit_task task, void *work, uint32_t count);
} davit_host_desc;

typedef struct davit_world_desc {
    uint32_t size;
    davit_role role;
    const char *name; /* unique in its host; "main" by default */
    uint64_t flags;   /* DAVIT_WORLD_... */
    uint64_t seed;    /* the host's by default */
} davit_world_desc;

/* Descs are passed by address here, with their size: DAVIT_DESC(davit_host_desc, .seed = 1). */
#ifdef __cplusplus
#define DAVIT_DESC(T, ...) DAVIT_DETAIL_ARRAY(T, T{.size = sizeof(T), __VA_ARGS__})
#else
#define DAVIT_DESC(T, ...) (&(const T){.size = sizeof(T), __VA_ARGS__})
#endif

/* Makes a host. `desc` may be NULL. The cause of a failure goes to the log sink. */
DAVIT_EXPORT davit_status davit_host_create(const davit_host_desc *desc, davit_host **host);

/* Drops changes that have not committed, destroys the worlds, newest first, and unloads all. No
 * scope of this host may be used afterwards, on any thread. NULL is fine. */
DAVIT_EXPORT davit_status davit_host_destroy(davit_host *host);

/* The game's scope in no world: for its types, classes, action types, services and observers.
 * They belong to the feature `host`, which every feature requires. */
DAVIT_EXPORT davit_scope davit_host_scope(davit_host *host);

/* Adds a feature that is linked in, from the text of its manifest. `plugin` may be NULL. */
DAVIT_EXPORT davit_status davit_host_add_feature(davit_host *host, const char *manifest,
                                                 const davit_plugin *plugin);

/* One frame of all: davit_host_update(), then davit_world_tick() on each world, oldest first. */
DAVIT_EXPORT davit_status davit_host_tick(davit_host *host, double dt);

/* Works on the changes that were asked for, within the load budget. Call it between frames. It
 * does nothing while a world is locked. A change that fails is logged, not returned. */
DAVIT_EXPORT davit_status davit_host_update(davit_host *host);

/* Finishes every change that was asked for, and returns the first failure among them. While one is
 * paused, it runs frames of `dt` seconds, a millisecond apart. */
DAVIT_EXPORT davit_status davit_host_settle(davit_host *host, double dt);

/* Whether a change is waiting or under way. */
DAVIT_EXPORT bool davit_host_is_busy(const davit_host *host);

/* Whether someone has called davit_world_quit(). */
DAVIT_EXPORT bool davit_host_should_quit(const davit_host *host);

/* Makes a world, and gives the game's scope in it, which also names it in the calls below. Actors
 * spawned with that very scope belong to the world, and take no room in the ledger. */
DAVIT_EXPORT davit_status davit_world_create(davit_host *host, const davit_world_desc *desc,
                                             davit_scope *world);

/* Cancels its changes, settles the others, ends its actors and deactivates its features. */
DAVIT_EXPORT davit_status davit_world_destroy(davit_scope world);

/* A whole frame: davit_frame_begin() and davit_frame_end(). */
DAVIT_EXPORT davit_status davit_world_tick(davit_scope world, double dt);

/* A frame in steps, for a game with its own physics. Beginning delivers queued events and fires
 * timers. Running takes the groups not yet run, up to and including `group`. Ending runs the rest.
 */
DAVIT_EXPORT davit_status davit_frame_begin(davit_scope world, double dt);
DAVIT_EXPORT davit_status davit_frame_run(davit_scope world, davit_tick_group group);
DAVIT_EXPORT davit_status davit_frame_end(davit_scope world);

/* A locked world holds back destroys, releases and scope closes until the last unlock. */
DAVIT_EXPORT davit_status davit_world_lock(davit_scope world);
DAVIT_EXPORT davit_status davit_world_unlock(davit_scope world);

/* A hash of the world's actors, their fields, facts and tags, the references between them, its
 * settings and its features' random streams. It does not depend on handles, addresses or the order
 * in which things arrived. It takes memory if there are references. */
DAVIT_EXPORT davit_status davit_world_hash(davit_scope world, uint64_t *hash);

#endif
