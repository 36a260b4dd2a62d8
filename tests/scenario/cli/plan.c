/* `davit plan`. */
#include "dialogue.h"

TEST(a_plan_lists_what_is_kept_activated_and_deactivated) {
    reply_check(DAVIT("plan", DAY, "night", "--json").out,
                "{`keep`: [`armour`, `yard`], `activate`: [`lamps`], `deactivate`: []}", "plan");
    ck_assert_str_eq(DAVIT("plan", NIGHT, "day").out,
                     "night -> day\n  keep       armour, yard\n  deactivate lamps\n");
    reply_check(DAVIT("plan", "none", DAY, "--json").out, "{`activate`: [`armour`, `yard`]}",
                "plan");
}

TEST(a_plan_opens_no_library_and_minds_roles) {
    file_write("plugins/ghost/feature.json",
               json_of("{'name': 'ghost', 'library': 'absent', 'roles': ['client']}"));
    file_write("experiences/haunted.json", json_of("{'features': ['ghost']}"));

    reply_check(DAVIT("plan", "none", "haunted", "--json").out, "{`activate`: [`ghost`]}", "plan");
    reply_check(DAVIT("plan", "none", "haunted", "--json", "--role", "server").out,
                "{`activate`: []}", "plan");
}

TEST(a_drawn_plan_has_each_feature_and_each_requirement_once) {
    struct outcome outcome = DAVIT("plan", DAY, NIGHT, "--dot");

    assert_exit(outcome, 0);
    assert_contains(outcome.out, "digraph plan {\n");
    assert_contains(outcome.out, "\"lamps\" [tooltip=\"activate\"");
    assert_contains(outcome.out, "\"yard\" [tooltip=\"keep\"");
    assert_contains(outcome.out, ";\n    \"armour\" -> \"yard\";\n    \"lamps\" -> \"yard\";\n}\n");
    ck_assert_int_eq(count_of(outcome.out, "\" -> \""), 2);
}

TEST(a_plan_that_cannot_be_made_gives_the_faults_of_both_sides) {
    struct outcome outcome = DAVIT("plan", PROJECT "/experiences/typo.json", "nihgt", "--json");

    assert_exit(outcome, 1);
    reply_check(outcome.out, "{`error`: `did you mean 'armour'`}", "plan");
    assert_contains(outcome.err, "unknown experience 'nihgt'; did you mean 'night'?");
}

TEST(a_drawn_plan_labels_each_name_so_that_graphviz_shows_it_as_written) {
    file_write("plugins/a/feature.json", json_of("{'name': '%bonus'}"));
    file_write("plugins/b/feature.json", json_of("{'name': 'R&amp;D'}"));
    file_write("experiences/&lt;.json", json_of("{'features': ['%bonus', 'R&amp;D']}"));

    struct outcome outcome = DAVIT("plan", "none", "&lt;", "--dot");

    assert_contains(outcome.out, "label=\"%bonus\"]");
    assert_contains(outcome.out, "label=\"R&amp;amp;D\"]");
    assert_contains(outcome.out, "label=\"none -> &amp;lt;: ");
}
