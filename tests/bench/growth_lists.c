/* davit against itself: ten times as many of one thing on one class, actor or setting. Each run has
 * a host of its own, and times setting up, using and tearing down, the last in a shuffled order. */
#include "growth_lists.h"

#include <davit/host.h>

#include <stdio.h>
#include <stdlib.h>

enum { WORD_SIZE = 24 };

struct trial {
    size_t count;
    char (*words)[WORD_SIZE]; /* w0, w1 and so on */
    size_t *shuffled;         /* the numbers below `count` */
    davit_scope *scopes;      /* one for each */
    davit_scope game, world;
    davit_actor actor; /* a Cart, which has Fuel */
    size_t calls;
};

#define EACH(i, trial) for (size_t i = 0; i < (trial)->count; i++)
#define MUST(call) ((call) ? bench_die("%s: %s", __func__, davit_error(trial->game)) : (void)0)

static davit_actor spawn(struct trial *trial, const char *class_name) {
    davit_spawn_desc desc = {0};
    davit_actor actor;
    MUST(davit_class_find(trial->world, class_name, &desc.of));
    MUST(davit_actor_spawn(trial->world, desc, &actor));
    return actor;
}

static void define_type(struct trial *trial, const char *name) {
    MUST(davit_component_define(
        trial->game, (davit_component_desc){.name = name,
                                            .struct_size = sizeof(double),
                                            DAVIT_FIELDS({.size = sizeof(davit_field_desc),
                                                          .kind = DAVIT_KIND_F64,
                                                          .name = "level"})}));
}

static davit_status count_attach(davit_scope scope, davit_actor actor, void *user) {
    (void)scope, (void)actor;
    ((struct trial *)user)->calls++;
    return DAVIT_OK;
}

static void count_actor(davit_scope scope, davit_actor actor, void *user) {
    count_attach(scope, actor, user);
}

static void count_event(davit_scope scope, const davit_event *event, void *user) {
    count_attach(scope, event->actor, user);
}

static void count_call(davit_scope scope, void *user) {
    count_attach(scope, DAVIT_NO_ACTOR, user);
}

static void count_change(davit_scope scope, davit_actor actor, const char *part, const char *state,
                         void *user) {
    (void)part, (void)state;
    count_attach(scope, actor, user);
}

static void emit_each(struct trial *trial, davit_actor actor) {
    EACH(i, trial)
    MUST(davit_event_emit(trial->world, actor, davit_name_intern(trial->game, trial->words[i]),
                          NULL));
}

static void state_and_withdraw_each(struct trial *trial) {
    EACH(i, trial) MUST(davit_fact_state(trial->world, trial->actor, trial->words[i], NULL));
    EACH(i, trial)
    MUST(davit_fact_withdraw(trial->world, trial->actor, trial->words[trial->shuffled[i]]));
}

static void add_handlers(struct trial *trial, davit_handler_desc desc, bool waits) {
    desc.attach = count_attach;
    desc.user = trial;
    EACH(i, trial) {
        const char *when[] = {trial->words[i], NULL};
        desc.when = waits ? when : NULL;
        MUST(davit_handler_add(trial->scopes[i], desc, NULL));
    }
}

static void add_requests(struct trial *trial, davit_request_desc desc, bool waits) {
    desc.type = "Lamp";
    EACH(i, trial) {
        const char *when[] = {trial->words[i], NULL};
        desc.when = waits ? when : NULL;
        desc.priority = (int32_t)trial->shuffled[i];
        MUST(davit_component_request(trial->scopes[trial->shuffled[i]], desc, NULL));
    }
    trial->calls = trial->count;
}

static void class_handlers(struct trial *trial) {
    add_handlers(trial, (davit_handler_desc){.class_name = "Cart"}, false);
    MUST(davit_actor_destroy(trial->world, spawn(trial, "Cart")));
    emit_each(trial, trial->actor);
}

static void actor_handlers(struct trial *trial) {
    add_handlers(trial, (davit_handler_desc){.actor = trial->actor}, false);
    emit_each(trial, trial->actor);
}

static void actor_requests(struct trial *trial) {
    add_requests(trial, (davit_request_desc){.actor = trial->actor}, false);
}

static void class_requests(struct trial *trial) {
    add_requests(trial, (davit_request_desc){.class_name = "Cart"}, false);
    for (size_t i = trial->count; i-- > trial->count / 2;)
        MUST(davit_scope_close(trial->scopes[i]));
}

static void fact_handlers(struct trial *trial) {
    add_handlers(trial, (davit_handler_desc){.class_name = "Cart"}, true);
    state_and_withdraw_each(trial);
}

static void fact_requests(struct trial *trial) {
    add_requests(trial, (davit_request_desc){.class_name = "Cart"}, true);
    state_and_withdraw_each(trial);
}

static void need_handlers(struct trial *trial) {
    EACH(i, trial) {
        define_type(trial, trial->words[i]);
        MUST(davit_handler_add(trial->world,
                               (davit_handler_desc){.class_name = "Cart",
                                                    .needs = DAVIT_NAMES(trial->words[i]),
                                                    .attach = count_attach,
                                                    .user = trial},
                               NULL));
    }
    EACH(i, trial)
    MUST(davit_component_request(
        trial->scopes[i], (davit_request_desc){.actor = trial->actor, .type = trial->words[i]},
        NULL));
}

static void labels(struct trial *trial) {
    state_and_withdraw_each(trial);
    EACH(i, trial) MUST(davit_tag_add(trial->scopes[i], trial->actor, trial->words[i], NULL));
    EACH(i, trial) trial->calls += davit_tag_holds(trial->world, trial->actor, trial->words[i]);
}

static void one_fact(struct trial *trial) {
    EACH(i, trial) MUST(davit_fact_state(trial->scopes[i], trial->actor, "lit", NULL));
    EACH(i, trial) trial->calls += !davit_fact_holds(trial->world, trial->actor, "w0");
}

static void listeners(struct trial *trial) {
    const davit_actor subjects[] = {DAVIT_NO_ACTOR, trial->actor};
    for (int subject = 0; subject < 2; subject++) {
        EACH(i, trial)
        MUST(davit_event_subscribe(trial->scopes[i], subjects[subject], trial->words[i],
                                   count_event, trial, NULL));
        emit_each(trial, subjects[subject]);
    }
}

static void watchers(struct trial *trial) {
    EACH(i, trial)
    MUST(davit_setting_watch(trial->scopes[i], trial->words[i], count_call, trial, NULL));
    EACH(i, trial) MUST(davit_setting_set(trial->world, trial->words[i], 2));
}

static void init_parts(struct trial *trial) {
    EACH(i, trial) MUST(davit_init_join(trial->scopes[i], trial->actor, trial->words[i], NULL));
    EACH(i, trial) {
        davit_init_listener_desc desc = {.flags = DAVIT_INIT_PRESENT,
                                         .part = trial->words[i],
                                         .changed = count_change,
                                         .user = trial};
        if (i % 2)
            desc.actor = trial->actor;
        else
            desc.class_name = "Cart";
        MUST(davit_init_listen(trial->scopes[i], desc, NULL));
        MUST(davit_init_wait(trial->scopes[i], trial->actor, trial->words[i], "data_available",
                             count_actor, trial, NULL));
    }
    EACH(i, trial)
    MUST(davit_init_advance(trial->world, trial->actor, trial->words[i], "data_available"));
}

static void class_depth(struct trial *trial) {
    davit_class base;
    MUST(davit_class_find(trial->world, "Cart", &base));
    EACH(i, trial)
    MUST(davit_class_define(
        trial->game,
        (davit_class_desc){.name = trial->words[i], .extends = i ? trial->words[i - 1] : "Cart"}));
    MUST(davit_handler_add(
        trial->world,
        (davit_handler_desc){.class_name = "Cart", .attach = count_attach, .user = trial}, NULL));
    EACH(i, trial)
    trial->calls +=
        davit_actor_is_a(trial->world, spawn(trial, trial->words[trial->shuffled[i]]), base);
    MUST(davit_component_request(
        trial->world, (davit_request_desc){.class_name = "Actor", .type = "Lamp"}, NULL));
    size_t found;
    MUST(davit_actor_query(trial->world, (davit_query_desc){.of = base}, NULL, 0, &found));
}

static void votes(struct trial *trial) {
    EACH(i, trial) MUST(davit_vote_cast(trial->scopes[i], "alarm", NULL));
    trial->calls = (size_t)davit_setting_get(trial->world, "alarm", 0);
}

static void add_override(struct trial *trial, size_t i, davit_override_desc desc) {
    desc.op = (davit_override_op)(i % 3);
    desc.value = davit_value_f64(NULL, 1 + (double)i / 1e9);
    MUST(davit_override_add(trial->scopes[i], desc, NULL));
    trial->calls++;
}

static void setting_overrides(struct trial *trial) {
    EACH(i, trial) add_override(trial, i, (davit_override_desc){.setting = "gravity"});
}

static void field_overrides(struct trial *trial) {
    davit_override_desc desc = {.actor = trial->actor};
    MUST(davit_field_find(trial->world, "Fuel.level", &desc.field));
    EACH(i, trial) add_override(trial, i, desc);
    EACH(i, trial)
    MUST(davit_field_set(trial->world, trial->actor, desc.field, davit_value_f64(NULL, (double)i)));
}

static void many_fields(struct trial *trial) {
    EACH(i, trial) {
        char path[2 * WORD_SIZE];
        davit_override_desc desc = {.actor = trial->actor};
        snprintf(path, sizeof path, "%s.level", trial->words[i]);
        define_type(trial, trial->words[i]);
        MUST(davit_component_request(
            trial->world, (davit_request_desc){.actor = trial->actor, .type = trial->words[i]},
            NULL));
        MUST(davit_field_find(trial->world, path, &desc.field));
        add_override(trial, i, desc);
    }
}

static davit_status count_record(const davit_value *record, void *user) {
    (void)record;
    ((struct trial *)user)->calls++;
    return DAVIT_OK;
}

static void reflection(struct trial *trial) {
    davit_override_desc override = {.actor = trial->actor};
    davit_spawn_desc child = {.owner = trial->actor};
    MUST(davit_field_find(trial->world, "Fuel.level", &override.field));
    MUST(davit_class_find(trial->world, "Cart", &child.of));
    EACH(i, trial) {
        const char *word = trial->words[trial->shuffled[i]];
        define_type(trial, word);
        MUST(davit_event_define(trial->game, (davit_event_desc){.name = word}));
        MUST(davit_fact_state(trial->scopes[i], trial->actor, word, NULL));
        MUST(davit_actor_spawn(trial->world, child, NULL));
        add_override(trial, i, override);
    }
    const davit_reflect_desc questions[] = {
        {.topic = DAVIT_REFLECT_TYPES},
        {.topic = DAVIT_REFLECT_EVENTS},
        {.topic = DAVIT_REFLECT_ACTOR, .actor = trial->actor},
        {.topic = DAVIT_REFLECT_CHILDREN, .actor = trial->actor},
        {.topic = DAVIT_REFLECT_FIELD, .actor = trial->actor, .field = override.field},
        {.topic = DAVIT_REFLECT_LEDGER}};
    for (size_t i = 0; i < sizeof questions / sizeof *questions; i++) {
        davit_reflect_desc desc = questions[i];
        desc.visit = count_record;
        desc.user = trial;
        MUST(davit_reflect(trial->world, desc));
    }
}

static void *open_many(size_t count) {
    struct trial *trial = bench_alloc(1, sizeof *trial);
    trial->count = count;
    trial->words = bench_alloc(count, sizeof *trial->words);
    trial->shuffled = bench_alloc(count, sizeof *trial->shuffled);
    trial->scopes = bench_alloc(count, sizeof *trial->scopes);
    EACH(i, trial) {
        snprintf(trial->words[i], WORD_SIZE, "w%zu", i);
        trial->shuffled[i] = i;
    }
    bench_shuffle(trial->shuffled, count, sizeof *trial->shuffled);
    return trial;
}

static void *open_few(size_t count) {
    return open_many(count / 10);
}

static void close_trial(void *state) {
    struct trial *trial = state;
    free(trial->words);
    free(trial->shuffled);
    free(trial->scopes);
    free(trial);
}

/* The proof is the callbacks, or the answers, for each of `count`. */
static struct sample run(struct trial *trial, void (*work)(struct trial *trial)) {
    davit_host *host;
    if (davit_host_create(NULL, &host)) bench_die("cannot make a host");
    trial->game = davit_host_scope(host);
    trial->calls = 0;
    define_type(trial, "Fuel");
    define_type(trial, "Lamp");
    MUST(davit_class_define(trial->game, (davit_class_desc){.name = "Cart",
                                                            .components = DAVIT_VALUES(
                                                                davit_value_list("Fuel", NULL))}));
    MUST(davit_world_create(host, NULL, &trial->world));
    trial->actor = spawn(trial, "Cart");

    uint64_t started = watch_start();
    EACH(i, trial) MUST(davit_scope_open(trial->world, NULL, &trial->scopes[i]));
    work(trial);
    EACH(i, trial) davit_scope_close(trial->scopes[trial->shuffled[i]]);
    davit_host_destroy(host);
    return (struct sample){watch_stop(started, 1) / 1e6, trial->calls / trial->count};
}

#define LIST_SIDES(work, name, title, size)                                                        \
    static struct sample run_##work(void *state) {                                                 \
        return run(state, work);                                                                   \
    }                                                                                              \
    const struct side work##_many = {open_many, run_##work, close_trial};                          \
    const struct side work##_few = {open_few, run_##work, close_trial};
LIST_ROWS(LIST_SIDES)
