/* `save`, `load`, `run --load`, `check SAVE` and `dump`. Each dialogue is a process of its own. */
#include "talk.h"

#include <stdio.h>
#include <string.h>

#define PLAY(script, ...) dialogue_run(DAVIT_NAMES(__VA_ARGS__), script)

static void write_json(const char *path, const char *json) {
    file_write(path, json_of(json));
}

static void list_features(const char *features) {
    write_json("experiences/game.json", text_of("{'features': [%s]}", features));
}

/* A game with the yard, and three mods that it does not list. */
static void install_game(void) {
    file_copy(PROJECT "/plugins/yard/feature.json", "plugins/yard/feature.json");
    file_copy(PROJECT "/plugins/lamps/feature.json", "plugins/lamps/feature.json");
    write_json("plugins/turbo/feature.json",
               "{'name': 'turbo', 'requires': ['yard'], 'actions': [{'type': 'override', "
               "'class': 'Cart', 'field': 'Fuel.litres', 'multiply': 2}]}");
    write_json("plugins/pets/feature.json",
               "{'name': 'pets', 'version': '1.0.0', 'requires': ['yard'], 'components': "
               "{'Fur': {'length': {'type': 'i32'}}}, 'classes': {'Dog': {'components': {'Fur': "
               "{}}}}, 'actions': [{'type': 'add_components', 'class': 'Cart', 'components': "
               "{'Fur': {}}}]}");
    list_features("'yard'");
}

static void save_with_pets(void) {
    install_game();
    list_features("'yard', 'pets'");
    PLAY("spawn Cart name=cart Fur.length=3\nspawn Dog name=rex Fur.length=7\nsave a.save\n",
         "game");
    list_features("'yard'");
}

TEST(a_field_of_10_under_a_doubling_is_20_after_a_load_and_10_if_that_mod_has_gone) {
    install_game();
    list_features("'yard', 'turbo'");
    PLAY("spawn Cart name=cart\nget cart Fuel.litres # => {`value`: 20}\nsave a.save\n", "game");

    PLAY("load a.save # => {`parked`: [], `kept`: [`turbo`, `yard`], `experience`: `game`}\n"
         "get cart Fuel.litres # => {`value`: 20}\n",
         "none");
    list_features("'yard'");
    PLAY("load a.save # => {`parked`: [`turbo`]}\nget cart Fuel.litres # => {`value`: 10}\n",
         "none");
}

TEST(a_mods_values_and_names_are_back_after_a_load_and_a_save_without_it) {
    save_with_pets();

    PLAY("load a.save # => {`parked`: [`pets`]}\n"
         "show rex # => {`error`: `unknown actor 'rex'`}\n"
         "set cart Fuel.litres 4\n"
         "save b.save\n",
         "game");

    list_features("'yard', 'pets'");
    PLAY("get rex Fur.length # => {`value`: 7}\n"
         "get cart Fur.length # => {`value`: 3}\n"
         "get cart Fuel.litres # => {`value`: 4}\n",
         "--load", "b.save");
}

TEST(parked_names_hold_again_when_their_mod_is_activated_and_go_into_the_next_save) {
    save_with_pets();

    PLAY("activate pets\nget rex Fur.length # => {`value`: 7}\nsave b.save\n", "--load", "a.save");

    PLAY("get rex Fur.length # => {`value`: 7}\n", "--load", "b.save");
    ck_assert_int_eq(count_of(DAVIT("dump", "b.save").out, "{\"name\": \"rex\""), 1);
}

TEST(a_name_that_was_given_while_another_was_parked_wins) {
    save_with_pets();

    PLAY("spawn Crate name=rex\nsave b.save\nactivate pets\nshow rex # => {`class`: `Crate`}\n",
         "--load", "a.save");

    list_features("'yard', 'pets'");
    PLAY("show rex # => {`class`: `Crate`}\nactors Dog # => {`count`: 1}\n", "--load", "b.save");
}

TEST(a_purge_drops_what_would_be_parked) {
    save_with_pets();

    PLAY("load a.save purge=false # => {`parked`: [`pets`], `purged`: []}\n"
         "load a.save purge=true # => {`parked`: [], `purged`: [`pets`]}\n"
         "activate pets\n"
         "get cart Fur.length # => {`value`: 0}\n"
         "actors Dog # => {`count`: 0}\n",
         "none");
}

TEST(what_the_console_held_is_its_own_again_in_a_new_process) {
    install_game();
    file_copy(PROJECT "/levels/depot.json", "depot.json");
    file_copy(PROJECT "/levels/road.json", "road.json");
    file_write("bare.json", "{\"actors\": []}");
    PLAY("activate lamps\nspawn Cart name=cart\nready cart crewed\ntag cart red\n"
         "level travel road.json\nlevel in bare.json\nlevel in depot.json\nlevel in road.json\n"
         "save a.save\n",
         "game");

    PLAY("load a.save\n"
         "get cart Lamp.lit # => {`value`: true}\n"
         "unready cart crewed\n"
         "untag cart red\n"
         "deactivate lamps # => {`deactivate`: [`lamps`]}\n"
         "level out depot.json\n"
         "census # => {`actors`: {`Cart`: 3}}\n"
         "level out bare.json\n"
         "level out road.json\n"
         "level out road.json # => {`error`: `has not streamed`}\n"
         "census # => {`actors`: {`Cart`: 2}}\n",
         "none");
}

TEST(only_the_saves_names_hold_after_a_load_and_a_failed_one_changes_nothing) {
    install_game();
    file_write("junk.save", "junk");

    PLAY("spawn Cart name=old\n"
         "spawn Crate # => {`name`: `Crate@1`}\n"
         "save \"my \\\"best\\\" #1.save\"\n"
         "spawn Cart name=late\n"
         "destroy old\n"
         "load junk.save # => {`error`: `it is not a save`, `code`: `bad_save`}\n"
         "load absent.save # => {`error`: `absent.save`, `code`: `io`}\n"
         "load junk.save purge=1000 # => {`error`: `expected purge=true`}\n"
         "load junk.save purg=true # => {`error`: `did you mean 'purge'`}\n"
         "save nowhere/a.save # => {`error`: `cannot save to`}\n"
         "get late Fuel.litres # => {`value`: 10}\n"
         "load \"my \\\"best\\\" #1.save\"\n"
         "get old Fuel.litres # => {`value`: 10}\n"
         "show late # => {`error`: `unknown actor`}\n"
         "show Crate@1 # => {`error`: `unknown actor`}\n",
         "game");

    assert_contains(file_read("my \"best\" #1.save", NULL), "davit");
}

TEST(a_server_is_saved_and_loaded_and_its_client_follows) {
    file_copy(PROJECT "/plugins/convoy/feature.json", "far/plugins/convoy/feature.json");
    write_json("far/experiences/road.json", "{'features': ['convoy']}");
#define PAIR "--world", "c:client", "--world", "s:server"
    PLAY("save c.save # => {`error`: `client`, `code`: `wrong_role`}\n"
         "world s\nspawn Tanker name=tanker Fuel.litres=7\nsave s.save\n",
         "far/experiences/road.json", PAIR);

    PLAY("tick 3\n"
         "get tanker Fuel.litres # => {`value`: 7}\n"
         "load s.save # => {`error`: `client`}\n"
         "world s\nset tanker Fuel.litres 8\ntick 3\nload s.save\ntick 3\nworld c\n"
         "get tanker Fuel.litres # => {`value`: 7}\n",
         "--load", "s.save", PAIR);
    assert_exit(DAVIT("run", "--load", "s.save", "--world", "c:client", "--frames", "0"), 1);
}

TEST(a_run_from_a_save_goes_on_as_one_that_never_stopped) {
    install_game();
    file_write("s.txt", "spawn Truck\ntick 7\nsave a.save\n");
    struct outcome whole =
        DAVIT("run", "game", "--seed", "5", "--script", "s.txt", "--frames", "9");

    struct outcome resumed = DAVIT("run", "--load", "a.save", "--frames", "9");

    assert_exit(resumed, 0);
    ck_assert_str_eq(strstr(resumed.out, "hash"), strstr(whole.out, "hash"));
    ck_assert_str_eq(resumed.err, "");
}

TEST(a_run_from_a_save_tells_of_changes_and_fails_if_it_does_not_load) {
    save_with_pets();

    struct outcome parking = DAVIT("run", "--load", "a.save", "--frames", "0");
    struct outcome failing = DAVIT("run", "game", "--load", "b.save", "--frames", "0", "--json");

    assert_contains(parking.err, "parked     pets 1.0.0\n");
    assert_contains(parking.err, "1 Dog actor is parked\n");
    assert_exit(failing, 1);
    reply_check(failing.out, "{`error`: `cannot load 'b.save'`}", "run");
}

TEST(a_run_from_a_save_may_open_a_window) {
    write_json("chatty.json", "{'features': ['chatter']}");
    PLAY("save a.save\n", "chatty.json", "--path", BUILT);

    struct outcome outcome =
        DAVIT("run", "--load", "a.save", "--path", BUILT, "--window", "--frames", "0");

    ck_assert_int_eq(count_of(outcome.out, "chatter is watched"), 1);
}

TEST(the_watch_follows_the_files_of_a_loaded_world) {
    install_game();
    PLAY("spawn Cart name=cart\nsave a.save\n", "game");
    TALK("run", "--load", "a.save", "--watch", "--json", "--script", "-");
    talk_ask("load a.save", "{}");

    list_features("'yard', 'turbo'");

    talk_ask("get cart Fuel.litres", "{`value`: 20}");
    talk_close_input();
    ck_assert_int_eq(talk_finish(), 0);
}

TEST(check_tells_what_a_load_would_keep_migrate_default_and_park) {
    install_game();
    list_features("'yard', 'pets', 'turbo'");
    PLAY("spawn Dog\nsave slot\n", "game");
    list_features("'yard', 'pets', 'lamps'");
    write_json("plugins/pets/feature.json",
               "{'name': 'pets', 'version': '2.0.0', 'components': {'Fur': {'shine': {'type': "
               "'f32'}}}, 'classes': {'Dog': {'components': {'Fur': {}}}}}");

    struct outcome text = DAVIT("check", "slot"), json = DAVIT("check", "slot", "--json");

    assert_exit(text, 0);
    assert_contains(text.out, "migrated   pets 1.0.0 to 2.0.0\n");
    assert_contains(text.out, "Fur.shine is new, and has its default\n");
    reply_check(json.out, "{`findings`: []}", "check");
    assert_contains(json.out, json_of("'kept':['yard'],'added':['lamps'],'migrated':['pets'],"
                                      "'parked':['turbo']"));
}

TEST(check_finds_once_that_a_saves_experience_no_longer_loads) {
    save_with_pets();
    list_features("'yard', 'pest'");

    struct outcome outcome = DAVIT("check", "a.save");

    assert_exit(outcome, 1);
    ck_assert_int_eq(count_of(outcome.err, "unknown feature 'pest'"), 1);
}

static const struct {
    int size, flipped; /* or -1 */
    const char *name, *code, *cause;
} damages[] = {{0, -1, "b.save", "bad_save", "it is empty"},
               {3, -1, "b", "bad_save", "it is truncated"},
               {100, -1, "b.json", "bad_save", "it is truncated"},
               {-1, 0, "b", "bad_save", "it is not a save"},
               {-1, 9, "b", "newer_format", "from a newer davit"},
               {-1, 70, "b", "bad_save", "it is damaged"}};

TEST_EACH(check_and_dump_say_what_is_wrong_with_a_bad_save, LENGTH(damages)) {
    save_with_pets();
    size_t size;
    char *bytes = file_read("a.save", &size);
    if (damages[_i].flipped >= 0) bytes[damages[_i].flipped] ^= 1;
    file_write_bytes(damages[_i].name, bytes,
                     damages[_i].size < 0 ? size : (size_t)damages[_i].size);

    struct outcome checked = DAVIT("check", damages[_i].name, "--json");
    struct outcome dumped = DAVIT("dump", damages[_i].name);

    assert_exit(checked, 1);
    const cJSON *findings = cJSON_GetObjectItem(json_parsed(checked.out), "findings");
    ck_assert_int_eq(cJSON_GetArraySize(findings), 1);
    ck_assert_str_eq(text_at(findings->child, "code"), damages[_i].code);
    assert_contains(text_at(findings->child, "message"), damages[_i].cause);
    assert_exit(dumped, 1);
    ck_assert_str_eq(dumped.out, "");
    assert_contains(dumped.err, damages[_i].cause);
}

static const char *dump_of(const char *save) {
    struct outcome outcome = DAVIT("dump", save);
    assert_exit(outcome, 0);
    cJSON *json = cJSON_ParseWithOpts(outcome.out, NULL, true);
    ck_assert_msg(json, "not JSON: %.2000s", outcome.out);
    cJSON_Delete(json);
    return outcome.out;
}

TEST(a_dump_says_that_an_actors_root_has_ended) {
    install_game();
    PLAY("spawn Cart name=cart\nspawn Cart name=lead\nreroot cart lead\nsave a.save\n"
         "destroy lead\nsave b.save\n",
         "game");

    ck_assert_int_eq(count_of(dump_of("a.save"), "\"root_ended\": true"), 0);
    ck_assert_int_eq(count_of(dump_of("b.save"), "\"root_ended\": true"), 1);
}

TEST(a_dump_has_every_kind_of_value_exactly_and_needs_no_feature) {
    write_json("plugins/odd/feature.json",
               "{'name': 'odd', 'version': '1.2.3', 'classes': {'Thing': {'components': {'All': "
               "{}}}}, 'components': {'All': {'large': {'type': 'u64'}, 'low': {'type': 'i64'}, "
               "'flat': {'type': 'vec2'}, 'far': {'type': 'f64'}, 'other': {'type': 'actor'}, "
               "'words': {'type': 'text', 'default': 'a\\u0001\\n\\\\é'}, "
               "'stock': {'type': 'list', 'of': {'item': 'name', 'on': 'bool'}}}}}");
    list_features("'odd'");
    PLAY("spawn Thing name=caf\xe9\n"
         "spawn Thing name=b owner=caf\xe9 All.large=18446744073709551615 All.flat=0.1,2 "
         "All.low=-9223372036854775807 All.far=-inf All.other=caf\xe9\n"
         "set b All.stock [{\"item\": \"a \\\"rope\\\"\", \"on\": true}]\n"
         "tag b red\nready b lit\nsetting gravity 1.5\ntick 3\nsave a.save\n",
         "game");
    assert_that(!remove(temp_path("plugins/odd/feature.json")));

    const char *dump = dump_of("a.save");

    static const char *const parts[] = {
        "'experience': 'game'",
        "'clock': {'frame': 3, 'time_ns': 5000000",
        "{'name': 'odd', 'version': '1.2.3'}",
        "{'name': 'gravity', 'value': 1.5}",
        "{'name': 'caf\\ufffd', 'kind': 'actor', 'value': 1}",
        "{'id': 2, 'name': 'b', 'class': 'odd:Thing', 'owner': 1,",
        "'facts': [{'name': 'lit', 'scope': 'scope console'}], 'tags': [{'name': 'red',",
        "{'odd:All': {'large': '18446744073709551615', 'low': '-9223372036854775807', "
        "'flat': [0.1, 2], 'far': '-inf', 'other': 1, 'words': 'a\\u0001\\n\\\\é', "
        "'stock': [{'item': 'a \\'rope\\'', 'on': true}]}}"};
    for (int i = 0; i < LENGTH(parts); i++) assert_contains(dump, json_of(parts[i]));
}

#define STORED DAVIT_TEST_FIXTURES "/cli/stored"

/* It was written by make.txt, and must never be written again. */
TEST(a_stored_save_of_format_1_loads_whole) {
    const char *wanted = file_read(STORED "/format1.json", NULL);

    PLAY("save again.save\n", "--path", STORED "/plugins", "--load", STORED "/format1.save");

    ck_assert_str_eq(dump_of(STORED "/format1.save"), wanted);
    ck_assert_str_eq(dump_of("again.save"), wanted);
}

TEST(a_dump_is_the_same_after_a_load_and_a_save_and_has_what_is_parked) {
    install_game();
    list_features("'yard', 'pets'");
    PLAY("activate lamps\nspawn Dog name=rex Fur.length=7\nspawn Cart count=3 name=cart\n"
         "tag cart z\ntag cart a\nready cart2 crewed\nsave a.save\n",
         "game");

    PLAY("save b.save\n", "--load", "a.save");
    list_features("'yard'");
    PLAY("save c.save\n", "--load", "a.save");

    ck_assert_str_eq(dump_of("a.save"), dump_of("b.save"));
    ck_assert_int_eq(count_of(dump_of("a.save"), "\"lamps:Lamp\": {"), 1);
    assert_contains(dump_of("c.save"), json_of("'components': {'pets:Fur': {'length': 7}}"));
}

TEST_EACH(a_reload_keeps_what_a_plugin_spawned_in_play_only_with_keep_actors, 2) {
    char *manifest = file_read(BUILT "/raids/feature.json", NULL);
    if (!_i) memset(strstr(manifest, "\"keep_actors\""), ' ', strlen("\"keep_actors\": true,"));
    file_write("plugins/raids/feature.json", manifest);
    file_copy(BUILT "/raids/raids.so", "plugins/raids/raids.so");
    list_features("'raids'");

    PLAY(text_of("emit world raid\nactors Raider\nset Raider@1 Loot.coins 9\nreload raids\n"
                 "actors Camp # => {`count`: 1}\n"
                 "actors tag=angry # => {`count`: %d}\n"
                 "get Raider@1 Loot.coins # => %s\n"
                 "switch none\n"
                 "census # => {`actors`: {}}\n",
                 _i, _i ? "{`value`: 9}" : "{`error`: `destroyed`}"),
         "game");
}

/* `pets` is held by hand, and `kennel` requires it. */
static void save_with_held_pets(void) {
    install_game();
    write_json("plugins/kennel/feature.json",
               "{'name': 'kennel', 'requires': [{'name': 'pets', 'version': '<2.0.0'}]}");
    write_json("plugins/cats/feature.json", "{'name': 'cats', 'conflicts': ['pets']}");
    PLAY("activate kennel\nspawn Dog name=rex Fur.length=7\nsave a.save\n", "game");
}

static void move(const char *from, const char *to) {
    ck_assert_int_eq(rename(temp_path(from), temp_path(to)), 0);
}

TEST_EACH(a_held_mod_is_parked_if_what_it_requires_has_gone_or_no_longer_suits, 2) {
    save_with_held_pets();
    move("plugins/pets", "pets");
    if (_i) write_json("plugins/newer/feature.json", "{'name': 'pets', 'version': '2.0.0'}");

    const struct outcome without =
        PLAY("load a.save # => {`parked`: [`kennel`, `pets`]}\nsave b.save\n", "game");
    assert_contains(without.err, "cannot activate 'kennel'");

    if (_i) move("plugins/newer", "newer");
    move("pets", "plugins/pets");
    PLAY("load b.save # => {`parked`: []}\nexpect rex Fur.length == 7\n", "game");
}

TEST(a_parked_mod_stays_parked_if_it_conflicts_with_what_has_come_since) {
    save_with_held_pets();
    move("plugins/pets", "pets");
    PLAY("load a.save\nactivate cats\nsave b.save\n", "game");
    move("pets", "plugins/pets");

    PLAY("load b.save # => {`parked`: [`kennel`, `pets`]}\ndeactivate cats\nactivate kennel\n"
         "expect rex Fur.length == 7\n",
         "game");
}

TEST(a_parked_provider_stays_parked_if_another_has_taken_its_place) {
    install_game();
    write_json("plugins/oil/feature.json", "{'name': 'oil', 'provides': ['power']}");
    write_json("plugins/gas/feature.json", "{'name': 'gas', 'provides': ['power']}");
    write_json("plugins/mill/feature.json", "{'name': 'mill', 'requires': ['power']}");
    PLAY("activate oil\nactivate mill\nsave a.save\n", "game");
    move("plugins/oil", "oil");
    PLAY("load a.save\nactivate gas\nactivate mill\nsave b.save\n", "game");
    move("oil", "plugins/oil");

    PLAY("load b.save # => {`parked`: [`oil`], `kept`: [`gas`, `mill`, `yard`]}\n", "game");
}

TEST(a_save_does_not_warn_of_a_disabled_mod_whose_data_is_parked) {
    save_with_held_pets();

    const struct outcome run =
        PLAY("load a.save\ndisable pets\nload a.save\nsave b.save\n", "game");

    assert_lacks(run.err, "the save lacks");
    PLAY("load b.save\nexpect rex Fur.length == 7\n", "game");
}

TEST(a_conflict_among_what_was_active_fails_the_load_and_is_told_once) {
    save_with_held_pets();
    list_features("'yard', 'cats'");

    const struct outcome run = PLAY("load a.save # => {`error`: `conflicts with`}\n", "game");

    assert_lacks(run.err, "cannot activate");
}

TEST_EACH(a_disabled_mod_keeps_its_conflicts_and_a_save_warns_that_it_is_out, 2) {
    save_with_held_pets();
    if (_i) list_features("'yard', 'pets'");

    const struct outcome run = PLAY(
        text_of("%sdisable pets\nactivate cats # => {`error`: `conflicts with`}\nsave b.save\n",
                _i ? "" : "activate kennel\n"),
        "game");

    assert_contains(run.err, "'pets' is out until it is reloaded, so the save lacks");
}

TEST(parked_data_that_comes_back_outside_a_load_tells_what_it_loses) {
    static const char *const pouch =
        "{'name': 'pouch', 'requires': ['yard'], 'components': {'Pouch': {'%s': {'type': 'i32'}, "
        "'gems': {'type': "
        "'list', 'of': {'%s': 'name'}}}}, 'actions': [{'type': 'add_components', 'class': 'Cart', "
        "'components': {'Pouch': {}}}]}";
    install_game();
    write_json("plugins/pouch/feature.json", text_of(pouch, "coins", "gem"));
    list_features("'yard', 'pouch'");
    PLAY("spawn Cart name=cart\nset cart Pouch.gems [{\"gem\": \"ruby\"}]\nsave a.save\n", "game");
    write_json("plugins/pouch/feature.json", text_of(pouch, "gold", "stone"));
    list_features("'yard'");

    const struct outcome run =
        PLAY("load a.save # => {`parked`: [`pouch`]}\nactivate pouch\n", "game");

    assert_contains(run.err, "Pouch.coins is no more, and is dropped");
    assert_contains(run.err, "Pouch.gems: its member 'gem' is no more, and is dropped");
}
