/* The console's commands, through scripts. */
#include "dialogue.h"

#include <string.h>

TEST(the_tour_gives_every_answer_written_in_it) {
    assert_exit(DIALOGUE(file_read(PROJECT "/tour.txt", NULL)), 1);
}

TEST(a_bad_line_is_explained_and_the_script_goes_on) {
    DIALOGUE(
        "spwan Cart             # => {`error`: `unknown command 'spwan'; did you mean 'spawn'`}\n"
        "spawn                  # => {`error`: `usage: spawn CLASS`}\n"
        "census now             # => {`error`: `usage: census`}\n"
        "spawn Crat             # => {`error`: `did you mean`, `code`: `unknown_name`}\n"
        "spawn Cart cuont=2     # => {`error`: `did you mean 'count'`}\n"
        "spawn Cart 2           # => {`error`: `expected KEY=VALUE`}\n"
        "spawn Cart count=-1    # => {`error`: `expected a whole number`}\n"
        "tick 99999999999999999999 # => {`error`: `expected a whole number`}\n"
        "spawn \"Cart           # => {`error`: `quote is not closed`}\n"
        "emit world hit at=[1,  # => {`error`: `'[' is not closed`}\n"
        "spawn \x01             # => {`error`: `control character`}\n"
        "destroy nobody         # => {`error`: `unknown actor 'nobody'`}\n"
        "world moon             # => {`error`: `unknown world 'moon'`}\n"
        "help spwan             # => {`error`: `did you mean 'spawn'`}\n"
        "census                 # => {`actors`: {}}\n");
}

TEST(replies_are_valid_utf8_whatever_was_typed) {
    DIALOGUE("\xff\xed\xa0\x80\xc3\xa9\xe2\x82 # => {`error`: "
             "`'\\ufffd\\ufffd\\ufffd\\ufffd\xc3\xa9\\ufffd\\ufffd'`}\n");
}

TEST(a_script_may_have_a_bom_crlf_tabs_other_case_and_no_last_newline) {
    struct outcome outcome =
        script_run("\xef\xbb\xbfSPAWN cart NAME=\"my #1\"\r\n\r\n\tGet \"MY #1\"  fuel.LITRES");

    assert_exit(outcome, 0);
    ck_assert_str_eq(outcome.out, "10\n");
}

TEST(names_are_unique_among_living_actors) {
    DIALOGUE("spawn Cart name=a\n"
             "spawn Truck name=A      # => {`error`: `named 'A' already`}\n"
             "spawn Cart name=world   # => {`error`: `reserved`}\n"
             "destroy a\n"
             "get a Fuel.litres       # => {`error`: `'a' has been destroyed`}\n"
             "spawn Truck name=a\n"
             "get a Fuel.litres       # => {`value`: 80}\n"
             "spawn Cart name=b count=3\n"
             "destroy b3\n"
             "spawn Crate             # => {`name`: `Crate@1`}\n"
             "destroy crate@1\n"
             "census                  # => {`actors`: {`Cart`: 2, `Truck`: 1}}\n");
}

TEST(spawn_makes_all_that_was_asked_for_or_nothing) {
    dialogue_run(DAVIT_NAMES(DAY, "--max-actors", "10"),
                 "spawn Cart count=8\n"
                 "spawn Cart count=3 # => {`error`: `limit of 10`}\n"
                 "spawn Crate Fuel.litres=1 # => {`error`: `has no Fuel`}\n"
                 "spawn Truck name=t Fuel.litres=7 Plating.thickness=0.5\n"
                 "get t Fuel.litres # => {`value`: 7}\n"
                 "get t Plating.thickness # => {`value`: 0.5}\n"
                 "census # => {`actors`: {`Cart`: 8, `Truck`: 1}}\n");
}

TEST(values_print_in_the_shortest_form_that_reads_back) {
    static const char *const rows[][3] = {
        {"flag", "TRUE", "true"},
        {"small", "-2147483648", "-2147483648"},
        {"large", "9007199254740992", "9007199254740992"},
        {"large", "18446744073709551615", "18446744073709551615"},
        {"single", "0.1", "0.1"},
        {"single", "1500000", "1500000"},
        {"single", "3.4028235e38", "3.4028235e+38"},
        {"double", "0.30000000000000004", "0.30000000000000004"},
        {"double", "0.00001", "0.00001"},
        {"double", "5e-324", "5e-324"},
        {"single", "inf", "inf"},
        {"double", "-Infinity", "-inf"},
        {"flat", "[\"inf\",1]", "[\"inf\",1]"},
        {"flat", "1.5,-2", "[1.5,-2]"},
        {"solid", "[1, 2, 0.3]", "[1,2,0.3]"},
        {"word", "\"two \\\"words\\\"\"", "two \"words\""},
        {"other", "s", "s"},
        {"other", "none", "none"},
    };
    const char *script = "activate kinds\nspawn Sample name=s\n", *wanted = "activated kinds\n";
    for (int i = 0; i < LENGTH(rows); i++) {
        script = text_of("%sset s All.%s %s\nget s All.%s\n", script, rows[i][0], rows[i][1],
                         rows[i][0]);
        wanted = text_of("%s%s\n", wanted, rows[i][2]);
    }

    ck_assert_str_eq(script_run(script).out, wanted);
}

TEST(values_have_json_types_and_bad_ones_are_refused) {
    DIALOGUE("activate kinds\n"
             "spawn Sample name=s\n"
             "set s All.large 7                    # => {`value`: 7}\n"
             "set s All.large 18446744073709551615 # => {`value`: `18446744073709551615`}\n"
             "set s All.flat 1,2                   # => {`value`: [1, 2]}\n"
             "set s All.word 12                    # => {`value`: `12`}\n"
             "get s All.other                      # => {`value`: null}\n"
             "set s All.small 1.5                  # => {`error`: `All.small`}\n"
             "set s All.small 2147483648           # => {`error`: `All.small`}\n"
             "set s All.flag maybe                 # => {`error`: `maybe`}\n"
             "set s All.other t                    # => {`error`: `unknown actor 't'`}\n"
             "set s All.smal 1                     # => {`error`: `did you mean 'small'`}\n"
             "get s All.small                      # => {`value`: 0}\n");
}

TEST(an_ambiguous_name_is_shown_and_asked_for_in_full) {
    DIALOGUE("spawn Cart name=cart\n"
             "activate convoy\n"
             "spawn Tanker\n"
             "census # => {`components`: {`convoy:Fuel`: 1, `yard:Fuel`: 1, `Plating`: 1}}\n"
             "get cart Fuel.litres # => {`error`: `ambiguous`}\n"
             "get cart yard:Fuel.litres # => {`value`: 10}\n"
             "deactivate convoy\n"
             "census # => {`components`: {`Fuel`: 1, `Plating`: 1}}\n");
}

TEST(owners_and_roots_are_set_apart) {
    DIALOGUE("spawn Truck name=truck\n"
             "spawn Cart name=cart owner=truck\n"
             "spawn Crate name=crate owner=cart\n"
             "context truck      # => {`root`: `truck`, `owner`: `world`}\n"
             "context crate      # => {`root`: `truck`, `owner`: `cart`}\n"
             "reroot crate cart  # => {`root`: `cart`}\n"
             "reroot crate       # => {`root`: `crate`, `owner`: `cart`}\n"
             "own truck crate    # => {`error`: `own`, `code`: `cycle`}\n"
             "own crate          # => {`owner`: `world`}\n"
             "destroy truck\n"
             "census             # => {`actors`: {`Crate`: 1}}\n");
}

TEST(actors_are_found_by_class_tag_type_and_root) {
    DIALOGUE("spawn Truck name=truck\n"
             "spawn Cart name=cart\n"
             "spawn Crate name=a owner=truck\n"
             "spawn Crate name=b owner=cart\n"
             "tag a fragile\n"
             "tag b fragile\n"
             "actors # => {`count`: 4}\n"
             "actors Cart limit=0 # => {`count`: 2, `actors`: []}\n"
             "actors with=Fuel # => {`count`: 2}\n"
             "actors tag=fragile root=cart # => {`actors`: [{`name`: `b`, `class`: `Crate`, "
             "`root`: `cart`, `owner`: `cart`}]}\n"
             "untag b fragile\n"
             "untag b fragile # => {`error`: `no tag 'fragile' on b`}\n"
             "actors tag=fragile # => {`count`: 1}\n"
             "actors colour=red # => {`error`: `unknown option 'colour'`}\n");
}

TEST(the_console_is_one_holder_and_leaves_no_entry_behind) {
    DIALOGUE("switch none # => {`deactivate`: [`armour`, `yard`]}\n"
             "switch " DAY "\n"
             "activate lamps # => {`activate`: [`lamps`]}\n"
             "activate lamps # => {`activate`: []}\n"
             "activate lmaps # => {`error`: `did you mean 'lamps'`}\n"
             "deactivate yard # => {`error`: `the feature 'armour', the feature 'lamps'`}\n"
             "spawn Cart name=cart\n"
             "ready cart crewed\n"
             "switch none\n"
             "census # => {`experience`: null, `components`: {`Fuel`: 1, `Lamp`: 1}}\n"
             "deactivate lamps # => {`deactivate`: [`lamps`, `yard`]}\n"
             "census # => {`features`: [], `actors`: {}, `ledger`: 0}\n");
}

TEST(reload_takes_a_feature_or_the_experience) {
    DIALOGUE("spawn Cart name=cart Plating.thickness=7\n"
             "reload armour\n"
             "reload # => {`keep`: [`armour`, `yard`]}\n"
             "reload lamps # => {`error`: `cannot reload 'lamps'`}\n"
             "get cart Plating.thickness # => {`value`: 7}\n");
}

TEST(levels_stream_in_and_out_and_are_travelled_to) {
    file_copy(PROJECT "/levels/depot.json", "depot.json");
    file_copy(PROJECT "/levels/road.json", "road.json");

    DIALOGUE("level in depot.json\n"
             "level in road.json\n"
             "actors tag=parked # => {`count`: 1}\n"
             "level out ./depot.json\n"
             "census # => {`actors`: {`Cart`: 1}}\n"
             "level travel depot.json\n"
             "census # => {`actors`: {`Crate`: 1, `Truck`: 1}}\n"
             "level out road.json # => {`error`: `has not streamed 'road.json' in`}\n"
             "level in moon.json # => {`error`: `moon.json`}\n"
             "level up road.json # => {`error`: `unknown option 'up'`}\n");
}

TEST(a_setting_shows_its_overrides) {
    const char *heavy = file_write(
        "heavy.json",
        json_of("{'actions': [{'type': 'override', 'setting': 'gravity', 'multiply': 2}]}"));

    DIALOGUE(text_of("setting gravity 9.5 # => {`value`: 9.5}\n"
                     "switch %s\n"
                     "setting gravity # => {`value`: 19}\n"
                     "setting gravity high # => {`error`: `high`}\n",
                     heavy));
}

TEST(an_event_carries_numbers_words_vectors_and_actors) {
    struct outcome outcome = DIALOGUE("activate chatter\n"
                                      "spawn Truck name=truck\n"
                                      "emit world echo amount=2.5 word=\"a b\" at=1,7 by=truck\n"
                                      "emit truck echo amount=3\n"
                                      "emit world echo 3 # => {`error`: `FIELD=VALUE`}\n");

    assert_contains(outcome.err, "chatter: echo 2.5 'a b' 7 Truck\n");
    ck_assert_int_eq(count_of(outcome.err, "echo"), 1);
}

TEST(a_command_returns_once_the_changes_that_it_caused_are_complete) {
    file_write("slow.json", json_of("{'features': ['chatter'], 'actions': [{'type': 'pause'}]}"));

    struct outcome outcome = DIALOGUE("activate chatter\n"
                                      "emit world go to=night\n"
                                      "census # => {`experience`: `night`}\n"
                                      "tick 0 # => {`frame`: 0}\n"
                                      "switch slow.json\n"
                                      "census # => {`experience`: `slow`}\n"
                                      "tick 0\n");

    ck_assert_int_eq(count_of(outcome.out, "\"frame\":0}"), 1);
}

TEST(each_world_has_its_own_actors_names_and_holds) {
    dialogue_run(DAVIT_NAMES(DAY, "--world", "a:standalone", "--world", "b"),
                 "spawn Cart name=x\n"
                 "activate lamps\n"
                 "world B # => {`world`: `b`}\n"
                 "get x Fuel.litres # => {`error`: `unknown actor`}\n"
                 "spawn Truck name=x\n"
                 "census # => {`features`: [`armour`, `yard`], `actors`: {`Truck`: 1}}\n"
                 "world # => {`world`: `b`}\n"
                 "world a\n"
                 "get x Fuel.litres # => {`value`: 10}\n");
}

TEST(a_client_follows_its_server_and_knows_its_actors_by_name) {
    file_write("road.json", json_of("{'features': ['convoy']}"));

    dialogue_run(DAVIT_NAMES(DAY, "--path", PROJECT "/plugins", "--world", "s:server", "--world",
                             "c:client", "--link-delay", "3"),
                 "switch road.json\n"
                 "spawn Tanker name=tanker Fuel.litres=40\n"
                 "world c\n"
                 "get tanker Fuel.litres # => {`error`: `no mirror`}\n"
                 "tick 10\n"
                 "census # => {`experience`: `road`, `actors`: {`Tanker`: 1}}\n"
                 "get tanker Fuel.litres # => {`value`: 40}\n"
                 "context tanker # => {`root`: `tanker`, `owner`: `world`}\n"
                 "set tanker Fuel.litres 1 # => {`error`: `server`}\n");
}

TEST(a_client_is_told_that_its_server_decides_what_it_runs) {
    const char *script = file_write("script", "world c\ntick 3\ndeactivate yard\nswitch none\n");
#define WORLDS(first) DAVIT("run", DAY, "--script", script, "--world", first, "--world", "c:client")
    struct outcome led = WORLDS("s:server"), alone = WORLDS("s:standalone");

    assert_contains(led.err, "this world is a client, and its server decides");
    assert_contains(led.out, "this world is a client, and its server decides");
    assert_lacks(alone.err, "server");
    assert_lacks(alone.out, "server");
}

TEST(explain_says_who_put_each_thing_there_and_what_waits_for_what) {
    file_write("tuned.json",
               json_of("{'features': ['armour', 'lamps'], 'actions': [{'type': 'override', 'class':"
                       "'Cart', 'field': 'Fuel.litres', 'add': 1}, {'type': 'override', 'class':"
                       "'Cart', 'field': 'Lamp.lit', 'set': false, 'when': ['parked', 'late']}]}"));
    struct outcome outcome = command_run((struct command){
        ARGUMENTS("run", "tuned.json", "--path", PROJECT "/plugins", "--script", "-"),
        .input = "spawn Truck name=t\nready t parked\nexplain t\n"});

    ck_assert_str_eq(outcome.out,
                     "t: Truck, root t, owner world\n"
                     "has:\n"
                     "  component  Fuel                 from yard, class Truck\n"
                     "  component  Plating              from armour, request on Truck\n"
                     "  component  Plating              from armour, request on Cart, outranked\n"
                     "  handler    on Cart              from tuned\n"
                     "  fact       parked               from console\n"
                     "  override   Fuel.litres          from tuned, add\n"
                     "waiting:\n"
                     "  component  Lamp                 from lamps, request on Cart; lacks crewed\n"
                     "  handler    on Cart              from tuned; lacks late, Lamp\n");
}

TEST(the_ledger_is_a_tree_that_adds_up_to_the_census) {
    const char *script = "spawn Cart name=c count=8\nactivate lamps\n";
    for (int i = 2; i <= 8; i++) script = text_of("%sready c%d crewed\n", script, i);

    struct outcome outcome =
        script_run(text_of("%sledger\ncensus\nledger lamps\nledger lmaps\n", script));

    assert_contains(outcome.out, "world main (17)\n");
    assert_contains(outcome.out, "ledger      17\n");
    assert_contains(outcome.out, "  scope console (8)\n    hold lamps\n    fact crewed on c2\n");
    assert_contains(outcome.out, "    fact crewed on c6\n    and 2 more like that (2)\n");
    assert_contains(outcome.out, "world main (3)\n"
                                 "  feature lamps (3)\n"
                                 "    activation add_components (2)\n"
                                 "      request reference Lamp\n");
    assert_contains(outcome.err, "stdin:13: error: unknown active feature 'lmaps'");
}

TEST(features_shows_holders_and_charges_tick_time_to_the_feature_that_ticks) {
    struct outcome outcome = DIALOGUE("activate chatter\nactivate yard\ntick 3\nfeatures\n");

    const cJSON *list = cJSON_GetObjectItem(
        json_parsed(strstr(outcome.out, "{\"ok\":true,\"features\"")), "features");
    const cJSON *chatter = cJSON_GetArrayItem(list, 1), *yard = cJSON_GetArrayItem(list, 2);
    ck_assert_str_eq(text_at(chatter, "name"), "chatter");
    assert_that(cJSON_GetNumberValue(cJSON_GetObjectItem(chatter, "tick_us")) > 0);
    assert_that(cJSON_GetNumberValue(cJSON_GetObjectItem(yard, "tick_us")) == 0);
    assert_contains(outcome.out, "\"holders\":[\"armour\",\"console\"]");
}

TEST(the_manual_has_each_command_that_help_lists) {
    const char *manual = file_read(DAVIT_TEST_SOURCE "/docs/console.md", NULL);
    const cJSON *commands = cJSON_GetObjectItem(json_parsed(DIALOGUE("help\n").out), "commands");

    assert_that(commands->child);
    for (const cJSON *command = commands->child; command; command = command->next) {
        const char *usage = text_at(command, "usage");
        assert_contains(manual, text_of("| `%.*s", (int)strcspn(usage, " "), usage));
    }
}

TEST(without_json_a_failure_is_said_once_with_its_line) {
    struct outcome outcome = script_run("\nswitch typo\nswitch night\nquit\nswitch typo\n");

    assert_exit(outcome, 1);
    ck_assert_int_eq(count_of(outcome.err, "\n"), 1);
    assert_contains(outcome.err, "stdin:2: error: cannot switch to 'typo'");
    ck_assert_str_eq(outcome.out,
                     "switched to night\n  kept       armour, yard\n  added      lamps\n");
}
