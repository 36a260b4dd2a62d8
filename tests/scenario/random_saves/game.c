#include "game.h"

#include "base/hash.h"

#include <string.h>

struct game game;
const char *const feature_names[FEATURES] = {"alpha", "beta", "gamma", "delta"};

static const char *const own_classes[FEATURES] = {"Ant", "Bee", "Gnat", "Drone"};
static const char *const own_types[FEATURES] = {"Armour", "Boots", "Glow", "Drill"};
static const char *level_paths[2];

enum { SITE_ACTIVATE, SITE_COMMIT, SITE_CLASS, SITE_TYPE };

int move_pick(struct move *move, int count) {
    return (int)(random_next(&move->random) % (uint64_t)count);
}

static int weight_of(const struct move_row *row) {
    bool is_left_out = hash_bytes(game.seed, row->name, strlen(row->name)) % 4 < game.seed % 3;
    return is_left_out && row->weight < 10 ? 0 : row->weight;
}

const struct move_row *move_draw(struct move *move, const struct move_row *rows, int count) {
    int total = 0;
    for (int i = 0; i < count; i++) total += weight_of(&rows[i]);
    for (int left = move_pick(move, total); (left -= weight_of(rows)) >= 0;) rows++;
    return rows;
}

static int move_feature(struct move *move) {
    return move->whose == GAME ? move_pick(move, FEATURES)
           : move->whose == 1  ? move_pick(move, 2)
                               : move->whose;
}

const char *move_class(struct move *move) {
    static const char *const classes[] = {"Cart", "Truck", "Crate", "Beacon"};
    return move_pick(move, 3) ? classes[move_pick(move, LENGTH(classes))]
                              : own_classes[move_feature(move)];
}

const char *move_type(struct move *move) {
    static const char *const types[] = {"Fuel", "Fuel", "Lamp", "Turret"};
    return move_pick(move, 3) ? types[move_pick(move, LENGTH(types))]
                              : own_types[move_feature(move)];
}

const char *move_word(struct move *move) {
    return move_pick(move, 3) ? "red" : "blue";
}

bool type_is_the_games(const char *name) {
    return strstr("Fuel Lamp Turret Id", name);
}

const char *level_path(int which) {
    return level_paths[which];
}

static const davit_field_desc cargo_fields[] = {
    DAVIT_F64(struct cargo, value, 1),
    DAVIT_ACTOR(struct cargo, friend, 0),
    DAVIT_TEXT(struct cargo, note, "new"),
    DAVIT_LIST_FIELD(struct cargo, crew,
                     DAVIT_OF_RECORDS(DAVIT_MEMBER(DAVIT_KIND_ACTOR, "who"),
                                      DAVIT_MEMBER(DAVIT_KIND_TEXT, "job"))),
    DAVIT_BOOL(struct cargo, flag, true),
    DAVIT_I32(struct cargo, small, 0),
    DAVIT_I64(struct cargo, debt, 0),
    DAVIT_U64(struct cargo, serial, 0),
    DAVIT_F32(struct cargo, size, 0),
    DAVIT_VEC2(struct cargo, at, 0, 0),
    DAVIT_VEC3(struct cargo, tint, 0, 0, 0),
    DAVIT_VEC4(struct cargo, turn, 0, 0, 0, 1),
    DAVIT_NAME(struct cargo, team, "none"),
    {0}};

static size_t count_save(const void *state, void *buffer, size_t capacity) {
    if (capacity >= sizeof(int32_t)) memcpy(buffer, state, sizeof(int32_t));
    return sizeof(int32_t);
}

static davit_status count_restore(void *state, uint32_t version, const void *buffer, size_t size) {
    assert_that(version == 1 && size == sizeof(int32_t));
    memcpy(state, buffer, size);
    return DAVIT_OK;
}

static size_t heat_save(const void *cargo, void *buffer, size_t capacity) {
    return count_save(&((const struct cargo *)cargo)->heat, buffer, capacity);
}

static davit_status heat_restore(void *cargo, uint32_t version, const void *buffer, size_t size) {
    return count_restore(&((struct cargo *)cargo)->heat, version, buffer, size);
}

static void on_begin_play(const davit_lifecycle *event) {
    start_actor(event->scope, event->actor, event->user);
}

/* What is destroyed leaves debris, but must not do so again in a load. */
static void on_end_play(const davit_lifecycle *event) {
    davit_spawn_desc debris = {0};
    davit_scope feature;
    if (event->reason == DAVIT_END_DESTROYED && game.seed % 4 == 0 &&
        !davit_feature_scope(event->scope, &feature) &&
        !davit_class_find(feature, "Crate", &debris.of))
        davit_actor_spawn(feature, debris, NULL);
}

static int whose_scope(davit_scope scope) {
    davit_feature_info info;
    int whose = 0;
    assert_ok(davit_feature_describe(scope, NULL, &info));
    while (strcmp(feature_names[whose], info.name) != 0) whose++;
    return whose;
}

static davit_status on_register(davit_scope feature) {
    int whose = whose_scope(feature);
    DAVIT_TRY(DAVIT_COMPONENT(feature, struct cargo, .name = own_types[whose],
                              .flags = whose == 3 ? DAVIT_COMPONENT_REROOTS : 0,
                              .user = site_of(whose, SITE_TYPE), .version = 1, .save = heat_save,
                              .restore = heat_restore, .fields = cargo_fields,
                              .begin_play = whose % 2 ? NULL : on_begin_play));
    return davit_class_define(
        feature,
        (davit_class_desc){.name = own_classes[whose],
                           .extends = whose % 2 ? "Cart" : NULL,
                           .components = DAVIT_VALUES(davit_value_list(own_types[whose], NULL)),
                           .user = site_of(whose, SITE_CLASS),
                           .begin_play = on_begin_play,
                           .end_play = on_end_play});
}

static davit_status on_activate(davit_scope feature) {
    start_feature(feature, site_of(whose_scope(feature), SITE_ACTIVATE));
    return DAVIT_OK;
}

static void on_commit(davit_scope feature) {
    if (game.seed % 2) start_feature(feature, site_of(whose_scope(feature), SITE_COMMIT));
}

/* A Crate is the one class that no start code runs for, so that start code can spawn it. */
static void types_define(void) {
    static const davit_field_desc id_fields[] = {
        {.size = sizeof *id_fields, .kind = DAVIT_KIND_I32, .name = "number"}, {0}};
    const davit_component_desc types[] = {
        {.name = "Fuel", .struct_size = sizeof(struct cargo), .fields = cargo_fields},
        {.name = "Lamp",
         .struct_size = sizeof(struct cargo),
         .fields = cargo_fields,
         .flags = DAVIT_COMPONENT_MANUAL},
        {.name = "Turret",
         .struct_size = sizeof(struct cargo),
         .fields = cargo_fields,
         .flags = DAVIT_COMPONENT_REROOTS},
        {.name = "Id", .struct_size = sizeof(int32_t), .fields = id_fields}};
    const davit_value *id = DAVIT_VALUES(davit_value_list("Id", NULL));
    const davit_class_desc classes[] = {
        {.name = "Cart", .components = DAVIT_VALUES(davit_value_list("Fuel", NULL))},
        {.name = "Truck", .extends = "Cart"},
        {.name = "Crate", .components = id},
        {.name = "Beacon", .flags = DAVIT_CLASS_REPLICATED}};
    for (int i = 0; i < LENGTH(types); i++) assert_ok(davit_component_define(fx.game, types[i]));
    for (int i = 0; i < LENGTH(classes); i++) assert_ok(davit_class_define(fx.game, classes[i]));
    assert_ok(davit_component_request(
        fx.world, (davit_request_desc){.class_name = "Actor", .type = "Id"}, NULL));
}

static const char *listed(unsigned features) {
    const char *list = "";
    for (int i = 0; i < FEATURES; i++) {
        if (features & game.installed & 1U << i) list = text_of("%s'%s',", list, feature_names[i]);
    }
    return list;
}

#define SPAWN_CARTS "{'type': 'spawn_actors', 'class': 'Cart', 'count': 2, 'tags': ['red']}"
#define LOAD_DEPOT "{'type': 'load_level', 'path': '../depot.json'}"

void game_install(unsigned features) {
    static const davit_plugin plugin = {
        DAVIT_PLUGIN_HEADER,
        .host_state.size = 1,
        .world_state = {sizeof(int32_t), 1, count_save, count_restore},
        .on_register = on_register,
        .on_activate = on_activate,
        .on_commit = on_commit};
    for (int i = 0; i < FEATURES; i++) {
        uint64_t bits = hash_pair(game.seed, i);
        if (!(features & ~game.installed & 1U << i)) continue;
        feature_add(text_of("{'name': '%s', 'saveable': true, 'keep_actors': %s, 'requires': [%s],"
                            " 'actions': [%s]}",
                            feature_names[i], bits % 2 ? "true" : "false", i == 1 ? "'alpha'" : "",
                            bits % 3 ? "" : SPAWN_CARTS),
                    &plugin);
    }
    game.installed |= features;
    experience_write("day", text_of("'features': [%s], 'actions': [" LOAD_DEPOT "]", listed(5)));
    experience_write("night",
                     text_of("'features': [%s], 'actions': [" SPAWN_CARTS "]", listed(11)));
}

static void levels_write(void) {
    level_paths[0] = file_write(
        "depot.json",
        json_of("{'actors': [{'class': 'Cart', 'name': 'lead', 'tags': ['red']},"
                "            {'class': 'Truck', 'components': {'Fuel': {'friend': 'lead'}}},"
                "            {'class': 'Crate', 'owner': 'lead'}]}"));
    level_paths[1] = file_write("road.json", json_of("{'actors': [{'class': 'Truck'}]}"));
}

void game_open(uint64_t seed, unsigned installed) {
    if (!level_paths[0]) levels_write();
    fixture_close(&fx);
    fixture_open(&fx, &(davit_host_desc){.stock_path = temp_folder(), .seed = seed + 1});
    game.seed = seed;
    game.installed = 0;
    types_define();
    game_install(installed);
    davit_scope rules;
    assert_ok(davit_scope_open(fx.world, "rules", &rules));
    start_game(rules);
    for (int i = 0; i < ZONES; i++)
        assert_ok(davit_scope_open(fx.world, i ? "south" : "north", &game.zones[i]));
}

/* The moves that start code and play share */

davit_status move_spawn(struct move *move, const char *class_name) {
    static const uint32_t flags[] = {0, 0, 0, 0, DAVIT_SPAWN_DEFERRED, DAVIT_SPAWN_OWN_ROOT};
    davit_spawn_desc desc = {.flags = flags[move_pick(move, LENGTH(flags))]};
    if (!move_pick(move, 3)) desc.owner = move->actor;
    if (!move_pick(move, 8)) desc.root = move->other;
    DAVIT_TRY(davit_class_find(move->scope, class_name, &desc.of));
    move->other = move->actor;
    if (desc.flags || move_pick(move, 6)) return davit_actor_spawn(move->scope, desc, &move->actor);
    davit_actor many[2];
    davit_status status = davit_actor_spawn_many(move->scope, desc, NULL, many, LENGTH(many));
    move->actor = many[1];
    return status;
}

davit_status move_enter(struct move *move) {
    char label[32];
    snprintf(label, sizeof label, "raid %d", move_pick(move, 1000));
    davit_scope inner;
    int sort = move_pick(move, 3);
    if (sort == 0) DAVIT_TRY(davit_scope_open(move->scope, label, &inner));
    if (sort == 1) DAVIT_TRY(davit_link_open(move->scope, move->actor, move->other, &inner));
    if (sort == 2) DAVIT_TRY(davit_actor_scope(move->scope, move->actor, &inner));
    move->scope = inner;
    return DAVIT_OK;
}

davit_status move_set(struct move *move) {
    int number = move_pick(move, 100);
    float part = (float)number / 8;
    const davit_value *hand = DAVIT_VALUES(davit_value_actor("who", move->other),
                                           davit_value_text("job", move_word(move)));
    const davit_value values[] = {
        davit_value_f64("value", number),
        davit_value_actor("friend", move->other),
        davit_value_text("note", number % 4 ? move_word(move) : ""),
        davit_value_list("crew", DAVIT_VALUES(davit_value_list(NULL, hand))),
        davit_value_bool("flag", number % 2),
        davit_value_i32("small", -number),
        davit_value_i64("debt", INT64_MIN + number),
        davit_value_u64("serial", UINT64_MAX - number),
        davit_value_f64("size", part),
        davit_value_vec2("at", (davit_vec2){part, 2}),
        davit_value_vec3("tint", (davit_vec3){1, part, 3}),
        davit_value_vec4("turn", (davit_vec4){1, 2, 3, part}),
        davit_value_name("team", davit_name_intern(move->scope, move_word(move)))};
    const char *type = move_type(move);
    for (int i = 0; i < LENGTH(values); i++) {
        char path[32];
        davit_field field;
        if (move_pick(move, 2)) continue;
        snprintf(path, sizeof path, "%s.%s", type, values[i].key);
        DAVIT_TRY(davit_field_find(move->scope, path, &field));
        DAVIT_TRY(davit_field_set(move->scope, move->actor, field, values[i]));
    }
    return DAVIT_OK;
}

davit_status move_state(struct move *move) {
    return davit_fact_state(move->scope, move->actor, move_word(move), NULL);
}

davit_status move_tag(struct move *move) {
    return davit_tag_add(move->scope, move->actor, move_word(move), NULL);
}

davit_status move_request(struct move *move) {
    const char *when[] = {move_pick(move, 2) ? move_word(move) : NULL, NULL};
    davit_request_desc desc = {.actor = move->actor, .type = move_type(move), .when = when};
    davit_value values[] = {davit_value_f64("value", move_pick(move, 100)), {0}};
    /* The game's would outlast a feature's type, and a load would then park it. */
    if (move->whose == GAME && !type_is_the_games(desc.type)) return DAVIT_INVALID;
    if (!move_pick(move, 3)) {
        davit_type type;
        DAVIT_TRY(davit_type_find(move->scope, desc.type, 0, &type));
        return davit_component_add(move->scope, move->actor, type);
    }
    desc.priority = move_pick(move, 1000) * 2 - 999; /* never that of one that is added */
    desc.values = values;
    return davit_component_request(move->scope, desc, NULL);
}

davit_status move_queue(struct move *move) {
    davit_actor to = move_pick(move, 2) ? move->actor : DAVIT_NO_ACTOR;
    return davit_event_queue(move->scope, to, davit_name_intern(move->scope, move_word(move)),
                             DAVIT_VALUES(davit_value_actor("from", move->other)));
}

davit_status move_load_level(struct move *move) {
    return davit_level_load(move->scope, level_path(move_pick(move, 2)), NULL);
}
