/* davit against itself: ten times as many classes, ticks or roots. Each run has a host of its own.
 */
#include "growth_world.h"

#include <davit/host.h>

#include <stdio.h>
#include <stdlib.h>

enum { WORD_SIZE = 24, FRAMES = 4, PARTS = 10, PART_SIZE = 64, MEMBERS = 4 };

struct trial {
    size_t count;
    char (*words)[WORD_SIZE]; /* w0, w1 and so on, to a few past `count` */
    size_t *shuffled;         /* the numbers below `count` */
    uint64_t *ids;            /* room for an entry or an actor for each */
    davit_host *host;
    davit_scope game, world;
    size_t bytes;        /* that the host holds */
    size_t done, wanted; /* ticks that ran, or actors that were found */
};

#define EACH(i, trial) for (size_t i = 0; i < (trial)->count; i++)
#define MUST(call) ((call) ? bench_die("%s: %s", __func__, davit_error(trial->game)) : (void)0)

static void count_batch(const davit_batch *batch) {
    ((struct trial *)batch->user)->done++;
}

static davit_actor spawn(struct trial *trial, const char *class_name, davit_spawn_desc desc) {
    davit_actor actor;
    MUST(davit_class_find(trial->world, class_name, &desc.of));
    MUST(davit_actor_spawn(trial->world, desc, &actor));
    return actor;
}

static void run_frames(struct trial *trial, size_t ticks) {
    for (int i = 0; i < FRAMES; i++) MUST(davit_host_tick(trial->host, 1.0 / 60));
    trial->wanted += FRAMES * ticks;
}

static void define_ticking(struct trial *trial, const char *name) {
    MUST(DAVIT_COMPONENT(trial->game, float, .name = name, .tick = count_batch, .user = trial));
}

static double frame_types(struct trial *trial) {
    EACH(i, trial) {
        const char *name = trial->words[i];
        define_ticking(trial, name);
        MUST(davit_class_define(
            trial->game,
            (davit_class_desc){.name = name,
                               .components = DAVIT_VALUES(davit_value_list(name, NULL))}));
        spawn(trial, name, (davit_spawn_desc){0});
    }
    run_frames(trial, trial->count);
    uint64_t started = watch_start();
    run_frames(trial, trial->count);
    return watch_stop(started, 1) / 1e6;
}

static double ticking_types(struct trial *trial) {
    davit_scope second;
    uint64_t started = watch_start();
    EACH(i, trial) define_ticking(trial, trial->words[i]);
    MUST(davit_world_create(trial->host, DAVIT_DESC(davit_world_desc, .name = "second"), &second));
    run_frames(trial, 0);
    MUST(davit_world_destroy(second));
    return watch_stop(started, 1) / 1e6;
}

static uint64_t add_tick(struct trial *trial, const char *name, const char *after) {
    davit_entry entry;
    davit_tick_desc desc = {.name = name, .after = after, .run = count_batch, .user = trial};
    MUST(davit_tick_add(trial->world, desc, &entry));
    return entry.id;
}

/* Runs frames, and then releases the entries in a shuffled order. */
static double use_and_release(struct trial *trial, uint64_t started, size_t ticks) {
    run_frames(trial, ticks);
    EACH(i, trial)
    MUST(davit_entry_release(trial->world, (davit_entry){trial->ids[trial->shuffled[i]]}));
    return watch_stop(started, 1) / 1e6;
}

static uint64_t add_link(struct trial *trial, size_t at) {
    return add_tick(trial, trial->words[at + 1], trial->words[at]);
}

static double chain_forward(struct trial *trial) {
    uint64_t started = watch_start();
    EACH(i, trial) trial->ids[i] = add_link(trial, i);
    return use_and_release(trial, started, trial->count);
}

static double chain_backward(struct trial *trial) {
    uint64_t started = watch_start();
    EACH(i, trial) trial->ids[i] = add_link(trial, trial->count - 1 - i);
    return use_and_release(trial, started, trial->count);
}

static double chain_shuffled(struct trial *trial) {
    uint64_t started = watch_start();
    EACH(i, trial) trial->ids[i] = add_link(trial, trial->shuffled[i]);
    return use_and_release(trial, started, trial->count);
}

static double namesakes(struct trial *trial) {
    uint64_t started = watch_start();
    EACH(i, trial) trial->ids[i] = add_tick(trial, trial->words[i % 3 + 1], trial->words[i % 3]);
    return use_and_release(trial, started, trial->count);
}

/* Half of them name a tick. */
static double disables(struct trial *trial) {
    EACH(i, trial) add_tick(trial, i % 2 ? "other" : trial->words[i], NULL);
    uint64_t started = watch_start();
    EACH(i, trial) {
        davit_entry entry;
        MUST(davit_tick_disable(trial->world, trial->words[i], &entry));
        trial->ids[i] = entry.id;
    }
    return use_and_release(trial, started, trial->count / 2);
}

/* Each root owns a few actors, whose root is it or else `other`. */
static void spawn_families(struct trial *trial, davit_actor other) {
    EACH(i, trial) {
        davit_actor root = spawn(trial, "Actor", (davit_spawn_desc){0});
        trial->ids[i] = root.id;
        for (int member = 1; member < MEMBERS; member++)
            spawn(trial, "Actor", (davit_spawn_desc){.owner = root, .root = other});
    }
}

static double query_families(struct trial *trial) {
    uint64_t started = watch_start();
    EACH(i, trial) {
        davit_actor found[MEMBERS];
        size_t count;
        MUST(davit_actor_query(trial->world, (davit_query_desc){.root = {trial->ids[i]}}, found,
                               MEMBERS, &count));
        trial->done += count;
        trial->wanted += MEMBERS;
    }
    return watch_stop(started, 1) / 1e6;
}

static double root_queries(struct trial *trial) {
    spawn_families(trial, DAVIT_NO_ACTOR);
    return query_families(trial);
}

static double heir_queries(struct trial *trial) {
    davit_actor other = spawn(trial, "Actor", (davit_spawn_desc){0});
    spawn_families(trial, other);
    MUST(davit_actor_destroy(trial->world, other));
    return query_families(trial);
}

static double heir_chain(struct trial *trial) {
    davit_spawn_desc desc = {.root = spawn(trial, "Actor", (davit_spawn_desc){0})};
    EACH(i, trial) desc.owner = spawn(trial, "Actor", desc);
    MUST(davit_actor_destroy(trial->world, desc.root));
    uint64_t started = watch_start();
    MUST(davit_world_hash(trial->world, &(uint64_t){0}));
    return watch_stop(started, 1) / 1e6;
}

static davit_actor spawn_of_new_class(struct trial *trial, const char *name) {
    MUST(davit_class_define(trial->game, (davit_class_desc){.name = name}));
    return spawn(trial, name, (davit_spawn_desc){0});
}

static double class_queries(struct trial *trial) {
    EACH(i, trial) spawn_of_new_class(trial, trial->words[i]);
    trial->wanted = trial->count;
    uint64_t started = watch_start();
    EACH(i, trial) {
        davit_query_desc desc = {0};
        size_t count;
        MUST(davit_class_find(trial->world, trial->words[i], &desc.of));
        MUST(davit_actor_query(trial->world, desc, NULL, 0, &count));
        trial->done += count;
    }
    return watch_stop(started, 1) / 1e6;
}

static void count_part(davit_scope scope, davit_actor actor, const char *part, const char *state,
                       void *trial) {
    (void)scope, (void)actor, (void)part, (void)state;
    ((struct trial *)trial)->done++;
}

static double class_listeners(struct trial *trial) {
    davit_init_listener_desc desc = {
        .changed = count_part, .user = trial, .flags = DAVIT_INIT_PRESENT};
    EACH(i, trial)
    MUST(davit_init_join(trial->world, spawn_of_new_class(trial, trial->words[i]), "body", NULL));
    trial->wanted = trial->count;
    uint64_t started = watch_start();
    EACH(i, trial) {
        desc.class_name = trial->words[i];
        MUST(davit_init_listen(trial->world, desc, NULL));
    }
    return watch_stop(started, 1) / 1e6;
}

static void count_end(const davit_lifecycle *event) {
    ((struct trial *)event->user)->done++;
}

static double class_columns(struct trial *trial) {
    spawn(trial, "Actor", (davit_spawn_desc){0});
    EACH(i, trial) {
        const char *name = trial->words[i];
        davit_request request;
        MUST(DAVIT_COMPONENT(trial->game, float, .name = name, .end_play = count_end,
                             .user = trial));
        MUST(davit_component_request(
            trial->world, (davit_request_desc){.class_name = "Actor", .type = name}, &request));
        trial->ids[i] = request.id;
    }
    trial->wanted = trial->count;
    uint64_t started = watch_start();
    EACH(i, trial) MUST(davit_request_release(trial->world, (davit_request){trial->ids[i]}));
    return watch_stop(started, 1) / 1e6;
}

/* In KiB, of actors that have ten components. */
static double weigh(struct trial *trial, bool has_classes) {
    for (int i = 0; i < PARTS; i++) {
        char name[WORD_SIZE];
        snprintf(name, sizeof name, "Part%d", i);
        MUST(davit_component_define(
            trial->game, (davit_component_desc){.name = name, .struct_size = PART_SIZE}));
        MUST(davit_component_request(
            trial->world, (davit_request_desc){.class_name = "Actor", .type = name}, NULL));
    }
    size_t before = trial->bytes;
    EACH(i, trial) {
        if (has_classes)
            MUST(davit_class_define(trial->game, (davit_class_desc){.name = trial->words[i]}));
        spawn(trial, has_classes ? trial->words[i] : "Actor", (davit_spawn_desc){0});
    }
    return (double)(trial->bytes - before) / 1024;
}

static double class_bytes(struct trial *trial) {
    return weigh(trial, true);
}

static double crowd_bytes(struct trial *trial) {
    return weigh(trial, false);
}

static void *allocate(void *user, void *memory, size_t old_size, size_t size) {
    ((struct trial *)user)->bytes += size - old_size;
    if (size) return realloc(memory, size);
    free(memory);
    return NULL;
}

/* The proof is 1 if all the work was done. */
static struct sample run_trial(size_t count, double (*work)(struct trial *trial)) {
    struct trial *trial = &(struct trial){.count = count,
                                          .words = bench_alloc(count + 4, WORD_SIZE),
                                          .shuffled = bench_alloc(count, sizeof(size_t)),
                                          .ids = bench_alloc(count, sizeof(uint64_t))};
    for (size_t i = 0; i < count + 4; i++) snprintf(trial->words[i], WORD_SIZE, "w%zu", i);
    EACH(i, trial) trial->shuffled[i] = i;
    bench_shuffle(trial->shuffled, count, sizeof(size_t));
    if (davit_host_create(DAVIT_DESC(davit_host_desc, .allocate = allocate, .user = trial),
                          &trial->host))
        bench_die("cannot make a host");
    trial->game = davit_host_scope(trial->host);
    MUST(davit_world_create(trial->host, NULL, &trial->world));

    double figure = work(trial);
    if (davit_host_destroy(trial->host)) bench_die("cannot destroy the host");
    free(trial->words);
    free(trial->shuffled);
    free(trial->ids);
    return (struct sample){figure, trial->done == trial->wanted};
}

static void *open_tenth(size_t count) {
    return open_size(count / 10);
}

#define WORLD_SIDES(work, name, title, unit, size)                                                 \
    static struct sample run_##work(void *count) {                                                 \
        return run_trial(*(size_t *)count, work);                                                  \
    }                                                                                              \
    const struct side work##_many = {open_size, run_##work, free};                                 \
    const struct side work##_few = {open_tenth, run_##work, free};
WORLD_ROWS(WORLD_SIDES)

const struct side lone_actor_bytes = {open_size, run_class_bytes, free};
