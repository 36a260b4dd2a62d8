#include "game.h"

#include "harness.h"
#include "world/actor/scopes.h"

#include <davit/replication.h>
#include <string.h>

enum { MOST_CALLS_IN_A_HOOK = 24, CALLS_IN_A_ROLLBACK = 24 };

struct game *game;
const char *const world_names[WORLDS] = {"main", "other"};
const char *const feature_names[FEATURES] = {"alpha", "beta", "gamma"};
const char *const experience_names[EXPERIENCES] = {"day", "night"};

static const char *level_paths[2];

static int world_number(const struct world *world) {
    return world ? (int)world->index : NO_WORLD;
}

int scope_number(davit_scope scope) {
    for (int i = game->known.scopes; i-- > 0;)
        if (game->scopes[i].handle.id == scope.id && game->scopes[i].handle.table == scope.table)
            return i;
    if (!davit_scope_is_open(scope)) return -1;
    assert_that(game->known.scopes < MOST_KNOWN);
    game->scopes[game->known.scopes].handle = scope;
    game->scopes[game->known.scopes].world = world_number(scope_origin(scope)->world);
    return game->known.scopes++;
}

int actor_number(davit_actor actor) {
    for (int i = game->known.actors; i-- > 0;)
        if (davit_actor_equal(game->actors[i].handle, actor)) return i;
    struct runtime *runtime = runtime_of(callback_table_of(game->fixture.game)->ledger);
    struct row row = directory_find(&runtime->directory, actor);
    if (!row.page) return -1;
    assert_that(game->known.actors < MOST_KNOWN);
    game->actors[game->known.actors].handle = actor;
    game->actors[game->known.actors].world = world_number(row_world(row));
    return game->known.actors++;
}

/* Whether the callback is to go on. */
static bool note(const char *what, const char *detail, davit_actor actor, const void *user) {
    game->callback_count++;
    if (game->is_quiet) return false;
    transcript_add(&game->trace, "> %s %s a%d #%d", what, detail, actor_number(actor),
                   (int)(intptr_t)user);
    return true;
}

static void react(const char *what, const char *detail, davit_scope scope, davit_actor actor,
                  const void *user) {
    if (!note(what, detail, actor, user) || game->calls_left == 0 || random_below(3)) return;
    game->calls_left--;
    call_make_any(scope, actor);
}

void on_undo(void *user) {
    react("undo", "", (davit_scope){0}, DAVIT_NO_ACTOR, user);
}

void on_timer(davit_scope scope, void *user) {
    react("timer", "", scope, DAVIT_NO_ACTOR, user);
}

void on_setting(davit_scope scope, void *user) {
    react("watcher", "", scope, DAVIT_NO_ACTOR, user);
}

void on_loaded(davit_scope scope, void *user) {
    react("loaded", "", scope, DAVIT_NO_ACTOR, user);
}

void on_awaited(davit_scope scope, davit_actor actor, void *user) {
    react("awaited", "", scope, actor, user);
}

void on_reached(davit_scope scope, davit_actor actor, void *user) {
    react("reached", "", scope, actor, user);
}

davit_status on_attach(davit_scope scope, davit_actor actor, void *user) {
    if (!game->is_quiet) scope_number(scope);
    react("attach", "", scope, actor, user);
    return DAVIT_OK;
}

void on_detach(davit_scope scope, davit_actor actor, void *user) {
    react("detach", "", scope, actor, user);
}

davit_status on_join(davit_scope scope, uint64_t connection, void *user) {
    (void)connection;
    if (!game->is_quiet) scope_number(scope);
    react("join", "", scope, DAVIT_NO_ACTOR, user);
    return DAVIT_OK;
}

bool on_sight(davit_scope scope, uint64_t connection, davit_actor actor, void *user) {
    (void)connection;
    react("sight", "", scope, actor, user);
    return (intptr_t)user % 2;
}

void on_event(davit_scope scope, const davit_event *event, void *user) {
    react("event", event->text, scope, event->actor, user);
}

void on_filter(davit_scope scope, const davit_event *event, davit_event_editor *editor,
               void *user) {
    react("filter", event->text, scope, event->actor, user);
    if ((intptr_t)user % 3 == 0) davit_event_consume(editor);
    if ((intptr_t)user % 3 == 1) davit_event_set(editor, davit_value_text("seen", event->text));
}

void on_init_state(davit_scope scope, davit_actor actor, const char *part, const char *state,
                   void *user) {
    react(part, state, scope, actor, user);
}

void on_tick(const davit_batch *batch) {
    DAVIT_BATCH_EACH(i, batch) {
        if (i) note("tick", "", batch->actors[i], batch->user);
    }
    react("tick", "", batch->scope, batch->count ? batch->actors[0] : DAVIT_NO_ACTOR, batch->user);
}

/* The other transitions come before a change activates, or when it is over. */
void on_transition(const davit_transition *transition, void *user) {
    if (transition->to == DAVIT_FEATURE_ACTIVE)
        react("active", transition->name, transition->scope, DAVIT_NO_ACTOR, user);
    else
        note("transition", transition->name, DAVIT_NO_ACTOR, user);
}

/* clang-format off */
#define SHARED_STAGES(X) X(post_load) X(begin_play) X(end_play) X(destroyed)
#define CLASS_STAGES(X) X(construct) X(post_created) X(on_construction) X(post_initialize)
#define TYPE_STAGES(X)                                                                             \
    X(created) X(initialized) X(activated) X(deactivated) X(uninitialized) X(changed)
#define DEFINE(stage)                                                                              \
    static void on_##stage(const davit_lifecycle *event) {                                         \
        for (size_t i = 0; i == 0 || i < event->count; i++)                                        \
            react(#stage, event->user, event->scope, i ? event->actors[i] : event->actor,          \
                  (void *)(intptr_t)event->reason);                                                \
    }
#define MEMBER(stage) .stage = on_##stage,
SHARED_STAGES(DEFINE) CLASS_STAGES(DEFINE) TYPE_STAGES(DEFINE)

static const davit_field_desc cargo_fields[] = {
    DAVIT_F64(struct cargo, value, 1), DAVIT_ACTOR(struct cargo, friend, 0),
    DAVIT_TEXT(struct cargo, note, "new"),
    DAVIT_LIST_FIELD(struct cargo, crew, DAVIT_OF_RECORDS(DAVIT_MEMBER(DAVIT_KIND_ACTOR, "who"),
                                                          DAVIT_MEMBER(DAVIT_KIND_TEXT, "job"))),
    {0}};
/* clang-format on */

static void on_type_tick(const davit_batch *batch) {
    for (uint32_t i = 0; i < batch->count; i++)
        react("tick", batch->user, batch->scope, batch->actors[i], NULL);
}

davit_component_desc type_desc(const char *name) {
    return (davit_component_desc){.name = name,
                                  .struct_size = sizeof(struct cargo),
                                  .fields = cargo_fields,
                                  .user = (void *)name,
                                  .tick = on_type_tick,
                                  SHARED_STAGES(MEMBER) TYPE_STAGES(MEMBER)};
}

davit_class_desc class_desc(const char *name) {
    return (davit_class_desc){
        .name = name, .user = (void *)name, SHARED_STAGES(MEMBER) CLASS_STAGES(MEMBER)};
}

/* A pause would let frames run, and those stand. So only a hook that fails leaves one open. */
static davit_status hook_run(davit_scope scope, const char *source, int hook) {
    if (!note("hook", source, DAVIT_NO_ACTOR, (void *)(intptr_t)hook)) return DAVIT_OK;
    const struct culprit *culprit = &game->culprit;
    int world = game->scopes[scope_number(scope)].world;
    game->may_pause = true;
    for (int i = random_below(culprit->source ? MOST_CALLS_IN_A_HOOK : 3); i > 0; i--) {
        if (!culprit->source && game->calls_left == 0) break;
        game->calls_left -= !culprit->source;
        call_make_any(scope, DAVIT_NO_ACTOR);
    }
    game->may_pause = false;
    bool fails = culprit->source && !strcmp(culprit->source, source) && culprit->hook == hook &&
                 culprit->world == world;
    if (!fails) davit_pause_resume(scope, game->pause);
    game->pause = (davit_pause){0};
    if (!fails) return DAVIT_OK;
    transcript_add(&game->trace, "> the hook fails");
    game->calls_left = CALLS_IN_A_ROLLBACK;
    return davit_fail(scope, "as planned");
}

static davit_status on_activate(davit_scope feature) {
    davit_feature_info info;
    assert_ok(davit_feature_describe(feature, NULL, &info));
    return hook_run(feature, info.name, 0);
}

static davit_status on_activating(const davit_action *action) {
    return hook_run(action->scope, action->source,
                    (int)davit_values_number(action->params, "hook", 0));
}

static void on_deactivating(const davit_action *action) {
    react("deactivating", action->source, action->scope, DAVIT_NO_ACTOR, NULL);
}

static void on_committed(const davit_action *action) {
    react("committed", action->source, action->scope, DAVIT_NO_ACTOR, NULL);
}

davit_action_desc action_desc(const char *name) {
    static const davit_param_desc params[] = {
        DAVIT_PARAM("hook", I32, 0), DAVIT_PARAM("of", TEXT, 0), {0}};
    return (davit_action_desc){.name = name,
                               .params = params,
                               .activating = on_activating,
                               .committed = on_committed,
                               .deactivating = on_deactivating};
}

static davit_status alpha_register(davit_scope feature) {
    davit_class_desc ghost = class_desc("Ghost");
    ghost.components = DAVIT_VALUES(davit_value_list("Aura", NULL));
    DAVIT_TRY(davit_component_define(feature, type_desc("Aura")));
    return davit_class_define(feature, ghost);
}

static davit_status script_activate(davit_scope feature) {
    game->script(feature);
    return DAVIT_OK;
}

#define HOOKS(of)                                                                                  \
    "\"actions\": [{\"type\": \"hook\", \"hook\": 1, \"of\": \"" of "\"},"                         \
    "              {\"type\": \"hook\", \"hook\": 2, \"of\": \"" of "\"}]"

void game_files_write(void) {
    experience_write("day", "'features': ['alpha']," HOOKS("day"));
    experience_write("night", "'features': ['beta', 'gamma']," HOOKS("night"));
    level_paths[0] = file_write(
        "depot.json", json_of("{'actors': [{'class': 'Cart', 'name': 'lead', 'tags': ['red']},"
                              "            {'class': 'Crate', 'owner': 'lead'}]}"));
    level_paths[1] = file_write("road.json", json_of("{'actors': [{'class': 'Truck'}]}"));
}

const char *level_path(bool second) {
    return level_paths[second];
}

/* A Crate and a Plain have no callbacks, since the host has shortcuts for those. */
static void types_define(davit_scope scope) {
    davit_component_desc types[] = {
        type_desc("Fuel"),
        type_desc("Lamp"),
        type_desc("Turret"),
        {.name = "Plain", .struct_size = sizeof(struct cargo), .fields = cargo_fields},
        type_desc("Herd")};
    types[1].flags = DAVIT_COMPONENT_MANUAL;
    types[4].flags = DAVIT_COMPONENT_BATCHED;
    types[2].flags = DAVIT_COMPONENT_REROOTS;
    for (int i = 0; i < LENGTH(types); i++) assert_ok(davit_component_define(scope, types[i]));

    davit_class_desc classes[] = {
        class_desc("Cart"),
        {.name = "Truck", .extends = "Cart", .user = "Truck", .end_play = on_end_play},
        {.name = "Crate", .components = DAVIT_VALUES(davit_value_list("Plain", NULL))},
        {.name = "Beacon", .flags = DAVIT_CLASS_REPLICATED}};
    classes[0].components = DAVIT_VALUES(davit_value_list("Fuel", NULL));
    for (int i = 0; i < LENGTH(classes); i++) assert_ok(davit_class_define(scope, classes[i]));
    assert_ok(davit_action_define(scope, action_desc("hook")));
    assert_ok(davit_event_define(
        scope,
        (davit_event_desc){.name = "red", DAVIT_FIELDS(DAVIT_MEMBER(DAVIT_KIND_F32, "amount"))}));
}

static void features_add(davit_host *host) {
    static const davit_plugin alpha = {DAVIT_PLUGIN_HEADER, .host_state.size = 1,
                                       .world_state.size = 1, .on_register = alpha_register,
                                       .on_activate = on_activate};
    static const davit_plugin other = {DAVIT_PLUGIN_HEADER, .host_state.size = 1,
                                       .world_state.size = 1, .on_activate = on_activate};
    static const davit_plugin script = {DAVIT_PLUGIN_HEADER, .host_state.size = 1,
                                        .world_state.size = 1, .on_activate = script_activate};
    assert_ok(davit_host_add_feature(host, "{\"name\": \"alpha\"," HOOKS("alpha") "}", &alpha));
    assert_ok(davit_host_add_feature(
        host, "{\"name\": \"beta\", \"requires\": [\"alpha\"]," HOOKS("beta") "}", &other));
    assert_ok(davit_host_add_feature(host, "{\"name\": \"gamma\"," HOOKS("gamma") "}", &other));
    assert_ok(davit_host_add_feature(host, "{\"name\": \"script\"}", &script));
}

static bool drop_packet(void *user, const void *packet, size_t size) {
    (void)user, (void)packet, (void)size;
    return true;
}

static void player_add(davit_scope world) {
    static const char ready[] = {'d', 'c', 1, 1};
    davit_entry connection;
    assert_ok(davit_server_connect(world,
                                   DAVIT_DESC(davit_connection_desc, .send = drop_packet,
                                              .flags = DAVIT_CONNECTION_PLAYS |
                                                       DAVIT_CONNECTION_SETTINGS |
                                                       DAVIT_CONNECTION_FEATURES),
                                   &connection));
    assert_ok(davit_server_receive(world, connection, ready, sizeof ready));
}

void game_open(void) {
    struct fixture *fixture = &game->fixture;
    fixture_open(fixture, &(davit_host_desc){.stock_path = temp_folder()});
    game->worlds[0] = fixture->world;
    assert_ok(davit_world_create(
        fixture->host, DAVIT_DESC(davit_world_desc, .name = world_names[1]), &game->worlds[1]));
    game->known = (struct known_counts){0};
    game->is_quiet = false;
    transcript_cut(&game->trace, 0);
    for (int world = 0; world < WORLDS; world++) scope_number(game->worlds[world]);
    types_define(fixture->game);
    features_add(fixture->host);
    player_add(game->worlds[1]);
}
