/* What the console calls actors. Each world has its own names, and a client also answers to the
 * names that its server's actors have. */
#include "tools/console/command.h"

#include <davit/replication.h>
#include <inttypes.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

enum { NICKNAME_LIMIT = 128, NAMES_BEFORE_PRUNING = 10000 };

struct nickname {
    davit_actor actor;
    const char *name;              /* follows it in memory */
    struct nickname *given_before; /* by the same line */
};

static int compare_names(const void *a, const void *b) {
    return word_compare(((const struct nickname *)a)->name, ((const struct nickname *)b)->name);
}

static int compare_actors(const void *a, const void *b) {
    uint64_t first = ((const struct nickname *)a)->actor.id;
    uint64_t second = ((const struct nickname *)b)->actor.id;
    return (first > second) - (first < second);
}

static struct nickname *find_name(const struct console_world *in, const char *name) {
    void *found = tfind(&(struct nickname){.name = name}, &in->by_name, compare_names);
    return found ? *(struct nickname **)found : NULL;
}

static const char *find_actor(const struct console_world *in, davit_actor actor) {
    void *found = tfind(&(struct nickname){.actor = actor}, &in->by_actor, compare_actors);
    return found ? (*(struct nickname **)found)->name : NULL;
}

static struct console_world *own_world(struct console *console) {
    return console_world_of(console, console_world(console));
}

/* NULL unless the console's world follows a server in which it has been. */
static struct console_world *server_world(struct console *console) {
    const davit_scope server = session_server_of(console->session, console->world);
    return davit_scope_is_open(server) ? console_world_find(console, server) : NULL;
}

davit_status nickname_check(struct console *console, const char *name) {
    if (!*name || strlen(name) > NICKNAME_LIMIT)
        return console_fail(console, DAVIT_LIMIT, "a name takes 1 to %d bytes", NICKNAME_LIMIT);
    if (davit_text_equal(name, "world") || davit_text_equal(name, "none") || strchr(name, '@'))
        return console_fail(console, DAVIT_INVALID,
                            "'%s' cannot be a name: 'world', 'none' and '@' are reserved", name);
    const struct nickname *taken = find_name(own_world(console), name);
    if (taken && davit_actor_is_alive(console->world, taken->actor))
        return console_fail(console, DAVIT_DUPLICATE, "an actor is named '%s' already", name);
    return DAVIT_OK;
}

static void forget(struct console_world *in, struct nickname *nickname) {
    tdelete(nickname, &in->by_name, compare_names);
    tdelete(nickname, &in->by_actor, compare_actors);
    free(nickname);
}

void nickname_give(struct console *console, const char *name, davit_actor actor) {
    if (shortage_has_come()) return;
    struct console_world *in = own_world(console);
    size_t size = strlen(name) + 1;
    struct nickname *nickname = should_have(malloc(sizeof *nickname + size));
    if (!nickname) return;
    *nickname = (struct nickname){actor, memcpy(nickname + 1, name, size), console->given};
    struct nickname *former = find_name(in, name);
    if (former) forget(in, former);
    if (!should_have(tsearch(nickname, &in->by_name, compare_names)) ||
        !should_have(tsearch(nickname, &in->by_actor, compare_actors))) {
        forget(in, nickname);
        return;
    }
    console->given = nickname;
    if (strchr(name, '@')) in->unnamed++;
}

void nicknames_take_back(struct console *console) {
    while (console->given) {
        struct nickname *nickname = console->given;
        console->given = nickname->given_before;
        if (strchr(nickname->name, '@')) own_world(console)->unnamed--;
        forget(own_world(console), nickname);
    }
}

/* The name that it has already, or NULL. Made-up names are not shared: each world counts its own.
 */
static const char *nickname_of(struct console *console, davit_actor actor) {
    const char *name = find_actor(own_world(console), actor);
    const struct console_world *server = name ? NULL : server_world(console);
    if (!server) return name;
    name = find_actor(server, davit_client_original(console->world, actor));
    return name && !strchr(name, '@') && !find_name(own_world(console), name) ? name : NULL;
}

const char *console_name(struct console *console, davit_actor actor) {
    if (!actor.id) return "none";
    const char *name = nickname_of(console, actor);
    if (name) return name;
    const char *class_name = davit_actor_class_name(console->world, actor);
    if (!class_name) return "(destroyed)";
    char *made_up = text_format("%s@%" PRIu64, class_name, own_world(console)->unnamed + 1);
    nickname_give(console, made_up, actor);
    free(made_up);
    name = find_actor(own_world(console), actor);
    return name ? name : "";
}

static const struct nickname *find_original(struct console *console, const char *name) {
    const struct console_world *server = strchr(name, '@') ? NULL : server_world(console);
    return server ? find_name(server, name) : NULL;
}

davit_actor nickname_find(struct console *console, const char *name) {
    const struct nickname *own = find_name(own_world(console), name);
    if (own) return davit_actor_is_alive(console->world, own->actor) ? own->actor : DAVIT_NO_ACTOR;
    const struct nickname *original = find_original(console, name);
    return original ? davit_client_mirror(console->world, original->actor) : DAVIT_NO_ACTOR;
}

davit_status console_actor(struct console *console, const char *word, davit_actor *actor) {
    *actor = nickname_find(console, word);
    if (actor->id) return DAVIT_OK;
    if (find_name(own_world(console), word))
        return console_fail(console, DAVIT_STALE, "actor '%s' has been destroyed", word);
    if (find_original(console, word))
        return console_fail(console, DAVIT_ABSENT, "the server's '%s' has no mirror in this world",
                            word);
    struct words known = {0};
    nicknames_list(console, &known);
    console_refuse(console, "actor", word, &known);
    return DAVIT_UNKNOWN_NAME;
}

struct gathering {
    davit_scope world;
    bool through_mirror;
    struct words *names;
};

static void gather_name(const void *node, VISIT visit, void *user) {
    const struct gathering *gathering = user;
    const struct nickname *nickname = *(struct nickname *const *)node;
    if (visit != postorder && visit != leaf) return;
    davit_actor actor = nickname->actor;
    if (gathering->through_mirror) {
        if (strchr(nickname->name, '@')) return;
        actor = davit_client_mirror(gathering->world, actor);
    }
    if (davit_actor_is_alive(gathering->world, actor)) words_add(gathering->names, nickname->name);
}

void nicknames_list(struct console *console, struct words *names) {
    const struct console_world *in = own_world(console), *server = server_world(console);
    twalk_r(in->by_name, gather_name, &(struct gathering){in->world, false, names});
    if (server) twalk_r(server->by_name, gather_name, &(struct gathering){in->world, true, names});
}

static void keep(void *nickname) {
    (void)nickname;
}

void nicknames_free(struct console_world *in) {
    tdestroy(in->by_actor, keep);
    tdestroy(in->by_name, free);
    in->by_actor = in->by_name = NULL;
}

struct noting {
    davit_scope world;
    davit_value **notes;
    size_t *count;
};

static void add_note(const void *node, VISIT visit, void *user) {
    const struct noting *noting = user;
    const struct nickname *nickname = *(struct nickname *const *)node;
    if ((visit == postorder || visit == leaf) && !strchr(nickname->name, '@') &&
        davit_actor_is_alive(noting->world, nickname->actor))
        values_add(noting->notes, noting->count,
                   davit_value_actor(nickname->name, nickname->actor));
}

void nicknames_add_notes(struct console *console, davit_value **notes, size_t *count) {
    twalk_r(own_world(console)->by_name, add_note, &(struct noting){console->world, notes, count});
}

/* The name is no part of the present line, so a failure of that does not take it back. */
void nickname_from_note(void *user, const davit_value *note) {
    struct console *console = user;
    if (note->kind != DAVIT_KIND_ACTOR || !note->key ||
        !davit_actor_is_alive(console->world, note->as.actor) ||
        find_actor(own_world(console), note->as.actor))
        return;
    if (nickname_check(console, note->key) == DAVIT_OK)
        nickname_give(console, note->key, note->as.actor);
    *console->error = '\0';
    console->given = NULL;
}

void nicknames_take_up(struct console *console) {
    davit_inspect_take_notes(console->world, nickname_from_note, console);
}

struct pruning {
    davit_scope world;
    struct nickname *ended; /* a list, through `given_before` */
    uint64_t kept;
};

static void note_if_ended(const void *node, VISIT visit, void *user) {
    struct pruning *pruning = user;
    struct nickname *nickname = *(struct nickname *const *)node;
    if (visit != postorder && visit != leaf) return;
    if (!strchr(nickname->name, '@') || davit_actor_is_alive(pruning->world, nickname->actor)) {
        pruning->kept++;
        return;
    }
    nickname->given_before = pruning->ended;
    pruning->ended = nickname;
}

/* Or an inspector that is left open on a busy world would grow for ever. */
void nicknames_prune(struct console *console) {
    struct console_world *in = own_world(console);
    if (in->unnamed < in->pruned + NAMES_BEFORE_PRUNING) return;
    struct pruning pruning = {.world = in->world};
    twalk_r(in->by_name, note_if_ended, &pruning);
    for (struct nickname *next; pruning.ended; pruning.ended = next) {
        next = pruning.ended->given_before;
        forget(in, pruning.ended);
    }
    in->pruned = in->unnamed + pruning.kept;
}
