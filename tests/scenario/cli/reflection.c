/* The commands show, types, why and expect, and what the tools do with declared events. */
#include "dialogue.h"

static void write_feature(const char *name, const char *keys) {
    file_write(text_of("mods/%s/feature.json", name),
               json_of(text_of("{'name': '%s', %s}", name, keys)));
}

#define WITH_MODS(script)                                                                          \
    dialogue_run(DAVIT_NAMES(DAY, "--path", BUILT, "--path", temp_path("mods")), script)

static void write_tuning(void) {
    const char *on = "'type': 'override', 'class': 'Cart', 'field': 'Fuel.litres'";
    write_feature("turbo", text_of("'requires': 'yard', 'actions': [{%s, 'multiply': 2},"
                                   " {%s, 'set': 7}]",
                                   on, on));
    write_feature("tank", text_of("'requires': 'yard', 'actions': [{%s, 'add': 5},"
                                  " {%s, 'set': 20, 'priority': 1}]",
                                  on, on));
}

TEST(show_gives_the_class_components_facts_and_tags) {
    DIALOGUE("activate kinds\nspawn Truck name=t\nready t parked\nready t crewed\ntag t red\n"
             "show t # => {`class`: `Truck`, `components`: {`Fuel`: {`litres`: 80}, `Plating`: "
             "{`thickness`: 5}}, `facts`: [`crewed`, `parked`], `tags`: [`red`]}\n"
             "spawn Sample name=s All.other=t All.flat=1,2 All.word=hi\n"
             "show s # => {`components`: {`All`: {`flag`: false, `small`: 0, `large`: 0, `single`: "
             "0, `double`: 0, `flat`: [1, 2], `solid`: [0, 0, 0], `word`: `hi`, `other`: `t`}}, "
             "`facts`: [], `tags`: []}\n"
             "show nobody # => {`error`: `unknown actor`}\n");
}

TEST(types_lists_those_of_the_active_features) {
    DIALOGUE("types # => {`types`: [{`name`: `Fuel`, `feature`: `yard`, `fields`: [{`name`: "
             "`litres`, `kind`: `i32`}]}, {`name`: `Plating`, `feature`: `armour`, `fields`: "
             "[{`name`: `thickness`, `kind`: `f32`}]}]}\n"
             "types Fule # => {`error`: `did you mean 'Fuel'`}\n"
             "switch none\ntypes # => {`types`: []}\n");
}

TEST(why_gives_the_steps_that_apply) {
    write_tuning();
    WITH_MODS("spawn Cart name=c\n"
              "why c Fuel.litres # => {`value`: 10, `base`: 10, `steps`: []}\n"
              "activate turbo\nactivate tank\n"
              "why c Fuel.litres # => {`value`: 50, `base`: 10, `source`: `yard`, `steps`: ["
              "{`op`: `set`, `value`: 20, `feature`: `tank`}, "
              "{`op`: `add`, `value`: 5, `feature`: `tank`}, "
              "{`op`: `multiply`, `value`: 2, `feature`: `turbo`}]}\n"
              "spawn Crate name=k\nwhy k Fuel.litres # => {`error`: `k: `, `code`: `absent`}\n");
}

static void write_override(const char *name, const char *field, const char *how) {
    write_feature(name, text_of("'requires': 'farm', 'actions': [{'type': 'override', 'class': "
                                "'Goat', 'field': 'Legs.%s', %s}]",
                                field, how));
}

static void write_farm(void) {
    write_feature("farm",
                  "'components': {'Legs': {'speed': {'type': 'i32', 'default': 10}, "
                  "'way': {'type': 'vec2'}, 'cry': {'type': 'text'}, 'steps': {'type': 'i64'}}, "
                  "'Bell': {'size': {'type': 'f32'}, 'tone': {'type': 'f32'}}}, "
                  "'classes': {'Goat': {'components': {'Legs': {}}}}");
    write_feature("alps", "'requires': 'farm', 'classes': {'Kid': {'extends': 'Ibex'}, 'Ibex': "
                          "{'extends': 'Goat', 'components': {'Legs': {'speed': 14}}}}");
    write_feature("bells", "'requires': 'farm', 'actions': [{'type': 'add_components', "
                           "'class': 'Goat', 'components': {'Bell': {'size': 0.1}}}]");
    write_override("boots", "speed", "'add': 5");
    write_override("mud", "speed", "'add': -2");
    write_override("frenzy", "speed", "'multiply': 2");
    write_override("wind", "way", "'add': [1, -2]");
    write_override("gale", "way", "'multiply': 3");
    write_override("cold", "cry", "'set': 'a cough'");
    write_override("debt", "steps", "'add': -9007199254740993");
}

TEST(why_reads_as_a_sum_and_says_who_gave_the_base) {
    static const char *const rows[][2] = {
        {"why g Legs.speed", "10 = 10 from farm"},
        {"activate boots\nwhy g Legs.speed", "15 = 10 from farm + 5 from boots"},
        {"activate frenzy\nwhy g Legs.speed", "30 = (10 from farm + 5 from boots) x 2 from frenzy"},
        {"deactivate boots\nwhy g Legs.speed", "20 = 10 from farm x 2 from frenzy"},
        {"deactivate frenzy\nactivate mud\nwhy g Legs.speed", "8 = 10 from farm - 2 from mud"},
        {"set g Legs.speed 7\nwhy g Legs.speed",
         "5 = 7 from its spawn, a level or play - 2 from mud"},
        {"activate alps\nspawn Kid name=k\nwhy k Legs.speed", "12 = 14 from alps - 2 from mud"},
        {"activate bells\nwhy g Bell.size", "0.1 = 0.1 from bells"},
        {"why g Bell.tone", "0 = 0 from farm"},
        {"activate wind\nactivate gale\nwhy g Legs.way",
         "[3,-6] = ([0,0] from farm + [1,-2] from wind) x [3,3] from gale"},
        {"activate cold\nwhy g Legs.cry",
         "\"a cough\" = \"a cough\" from cold; the set hides \"\" from farm"},
        {"activate debt\nwhy g Legs.steps",
         "-9007199254740993 = 0 from farm - 9007199254740993 from debt"}};
    const char *script = "activate farm\nspawn Goat name=g\n";
    for (int i = 0; i < LENGTH(rows); i++) script = text_of("%s%s\n", script, rows[i][0]);
    write_farm();

    struct outcome outcome = command_run((struct command){
        ARGUMENTS("run", "none", "--path", "mods", "--script", "-"), .input = script});

    assert_exit(outcome, 0);
    for (int i = 0; i < LENGTH(rows); i++)
        assert_contains(outcome.out, text_of("\n%s\n", rows[i][1]));
}

TEST(show_types_and_why_read_well_as_text) {
    write_tuning();
    struct outcome outcome = command_run((struct command){
        ARGUMENTS("run", DAY, "--path", "mods", "--script", "-"),
        .input =
            "spawn Cart name=c\nready c a\nready c b\nactivate tank\nshow c\nwhy c Fuel.litres\n"
            "activate convoy\ntypes convoy:Fuel\n"});

    assert_contains(outcome.out, "c: Cart\n"
                                 "  Fuel\n"
                                 "    litres           25\n"
                                 "  Plating\n"
                                 "    thickness        2\n"
                                 "facts: a, b\n"
                                 "25 = 20 from tank + 5 from tank; the set hides 10 from yard\n");
    assert_contains(outcome.out,
                    "convoy:Fuel, from convoy\n  litres           i32 = 1, replicated\n");
}

TEST(each_operator_of_expect_holds_just_when_it_should) {
    static const char *const rows[][2] = {{"==", "-+-"}, {"!=", "+-+"}, {"<", "--+"},
                                          {"<=", "-++"}, {">", "+--"},  {">=", "++-"}};
    const char *script = "spawn Cart name=c\n";
    for (int row = 0; row < LENGTH(rows); row++) {
        for (int i = 0; i < 3; i++)
            script = text_of(
                "%sexpect c Fuel.litres %s %d%s\n", script, rows[row][0], 9 + i,
                rows[row][1][i] == '+' ? "" : " # => {`error`: `but it is 10`, `code`: `failed`}");
    }
    assert_exit(DIALOGUE(script), 1);
}

TEST(expect_compares_each_kind_as_that_kind) {
    DIALOGUE(
        "activate kinds\nspawn Crate name=k\n"
        "spawn Sample name=s All.single=0.1 All.large=18446744073709551615 All.flat=-0,2 "
        "All.word=Red All.other=k All.flag=true\n"
        "expect s All.single == 0.1\n"
        "expect s All.large > 18446744073709551614\n"
        "expect s All.large > -1\n"
        "expect s All.small < 0.5\n"
        "expect s All.flag != false\n"
        "expect s All.flat == [0, 2]\n"
        "expect s All.flat == 0,3  # => {`error`: `s: expected All.flat == 0,3, but it is [`}\n"
        "expect s All.word == RED\n"
        "expect s All.other == k\n"
        "destroy k\n"
        "expect s All.other == none\n"
        "expect s All.word < z     # => {`error`: `takes only == and !=`}\n"
        "expect s All.small = 0    # => {`error`: `unknown operator '='`}\n"
        "expect s All.small == few # => {`error`: `All.small: `}\n"
        "expect s Fuel.litres != 1 # => {`error`: `has no Fuel`, `code`: `absent`}\n");
}

static void write_signs(void) {
    write_feature("signs",
                  "'components': {'Sign': {'words': {'type': 'text', 'default': 'Closed'},"
                  " 'stock': {'type': 'list', 'of': {'item': 'name', 'count': 'i32'}},"
                  " 'debt': {'type': 'i64'}, 'tint': {'type': 'vec4', 'default': [1, 2, 3, 4]}}},"
                  " 'classes': {'Post': {'components': {'Sign': {}}}}, 'actions': ["
                  " {'type': 'override', 'class': 'Post', 'field': 'Sign.words', 'set': 'Open'},"
                  " {'type': 'override', 'class': 'Post', 'field': 'Sign.tint', 'multiply': 2},"
                  " {'type': 'override', 'class': 'Post', 'field': 'Sign.debt',"
                  "  'add': -9007199254740993}],"
                  " 'events': {'echo': {'fields': {'word': {'type': 'text', 'default': 'hi'},"
                  " 'stock': {'type': 'list', 'of': {'by': 'actor', 'count': 'i32'}}}}}");
}

TEST(texts_lists_and_wide_kinds_are_shown_explained_and_compared) {
    write_signs();
    WITH_MODS("activate signs\nspawn Post name=p\n"
              "set p Sign.stock [{\"item\": \"Ale\", \"count\": 2}]\n"
              "show p # => {`components`: {`Sign`: {`words`: `Open`, `stock`: [{`item`: `Ale`, "
              "`count`: 2}], `debt`: `-9007199254740993`, `tint`: [2, 4, 6, 8]}}}\n"
              "types Sign # => {`types`: [{`name`: `Sign`, `feature`: `signs`, `fields`: [{`name`: "
              "`words`, `kind`: `text`}, {`name`: `stock`, `kind`: `list`}, {`name`: `debt`, "
              "`kind`: `i64`}, {`name`: `tint`, `kind`: `vec4`}]}]}\n"
              "why p Sign.words # => {`value`: `Open`, `base`: `Closed`, `steps`: [{`op`: `set`, "
              "`value`: `Open`, `feature`: `signs`}]}\n"
              "why p Sign.debt # => {`steps`: [{`op`: `add`, `value`: `-9007199254740993`, "
              "`feature`: `signs`}]}\n"
              "expect p Sign.words == Open\n"
              "expect p Sign.words != open\n"
              "expect p Sign.debt < -9007199254740992\n"
              "expect p Sign.tint != [2, 4, 6, 9]\n"
              "expect p Sign.stock == [{\"count\": 2, \"item\": \"ale\"}]\n"
              "expect p Sign.stock != [{\"count\": 3, \"item\": \"ale\"}]\n"
              "expect p Sign.stock == [] # => {`code`: `failed`, `error`: `Ale`}\n");
}

TEST(emit_reads_a_list_as_json_and_sends_the_defaults_of_what_is_left_out) {
    write_signs();

    struct outcome outcome =
        WITH_MODS("activate chatter\nactivate signs\nspawn Post name=p\n"
                  "emit world echo stock=[{\"by\": \"p\"}, {\"count\": 1}]\n"
                  "emit world echo stock=[{\"by\": \"q\"}] # => {`error`: `unknown actor 'q'`}\n"
                  "emit world echo stock=[{\"cuont\": 1}] # => {`error`: `'count'`}\n"
                  "emit world echo stock=5 # => {`error`: `expected a list`}\n");

    ck_assert_int_eq(count_of(outcome.err, "echo -1 'hi'"), 1);
}

TEST(emit_reads_a_declared_event_by_its_fields) {
    write_feature("a", "'events': {'echo': {'fields': {'amount': 'i32', 'word': 'text'}}}");
    write_feature("b", "'events': {'echo': {'fields': {'at': 'vec2', 'by': 'actor'}}}");

    struct outcome outcome =
        WITH_MODS("activate chatter\nactivate a\nactivate b\nspawn Cart name=c\n"
                  "emit world echo amount=2 word=12 at=1,3 by=c\n"
                  "emit world echo word=c by=none\n"
                  "emit world echo amount=2.5 # => {`error`: `amount: `}\n"
                  "emit world echo amuont=2   # => {`error`: `did you mean 'amount'`}\n"
                  "emit world echo by=nobody  # => {`error`: `unknown actor`}\n"
                  "emit world echo at=1,2 AT=1,2 # => {`error`: `given twice`}\n"
                  "deactivate a\ndeactivate b\n"
                  "emit world echo amount=2.5 word=12 more=1\n");

    assert_contains(outcome.err, "echo 2 '12' 3 Cart\n");
    assert_contains(outcome.err, "echo 0 'c' 0 nobody\n");
    assert_contains(outcome.err, "echo 2.5 '' -1 nobody\n");
    ck_assert_int_eq(count_of(outcome.err, "chatter: echo"), 3);
}

TEST(check_warns_where_features_that_meet_disagree_about_an_event) {
    write_feature("a", "'events': {'hit': {'from': 'server', 'fields': {'n': 'i32'}}}");
    write_feature("b", "'events': {'hit': {'fields': {'n': 'f32'}}}");
    write_feature("c", "'requires': 'a', 'events': {'hit': {'fields': {'n': 'i32', 'm': 'f32'}}}");
    write_feature("d", "'events': {'hit': {'from': 'client'}}");
    file_write("all.json", json_of("{'features': ['a', 'b', 'd']}"));

    assert_contains(DAVIT("check", "mods").out, "0 errors, 0 warnings");
    struct outcome outcome = DAVIT("check", "all.json", "--path", "mods");

    assert_exit(outcome, 0);
    assert_contains(outcome.err,
                    "'a' and 'b' declare the event 'hit' with different types for 'n'");
    assert_contains(outcome.err, "'a' and 'd' declare the event 'hit' with different \"from\"");
}
