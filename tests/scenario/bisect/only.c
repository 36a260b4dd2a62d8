/* `davit run --only`. */
#include "mods.h"

#define ONLY(...) DAVIT("run", "game", "--script", "check.txt", "--only", __VA_ARGS__)

TEST(only_holds_for_that_experience_however_often_it_is_read) {
    const char *names = mods_write(3, "");
    file_write("experiences/other.json", json_of("{'features': ['m0', 'm2']}"));
    game_write(text_of("'features': [%s]", names), "switch other\nswitch game\nreload\ncensus\n");

    struct outcome outcome = ONLY("M1");

    assert_exit(outcome, 0);
    assert_contains(outcome.out, "m0, m2\n");
    assert_contains(outcome.out, "features    m1\n");
}

TEST(only_says_what_it_leaves_out_and_excuses_no_other_fault) {
    yard_write();
    game_write("'features': ['yard'], 'actions': [{'type': 'spawn_actors', 'class': 'Cart'}]", "");
    struct outcome outcome = ONLY("host");
    assert_exit(outcome, 0);
    assert_contains(outcome.err, "left out: ");
    assert_contains(outcome.err,
                    "actions[0].class: the class 'Cart' belongs to the feature 'yard'");

    game_write("'default_pawn': 'Cart', 'actions': [{'type': 'spawn_actors'}]", "");
    outcome = ONLY("host");
    assert_exit(outcome, 1);
    assert_contains(outcome.err, "actions[0]");
}

TEST(only_keeps_a_listed_range_and_refuses_what_is_no_feature) {
    yard_write();
    game_write("'features': [{'name': 'yard', 'version': '>=2'}]", "");

    assert_contains(ONLY("yard").err, ">=2 is required");
    assert_contains(ONLY("yrad").err, "unknown feature 'yrad'; did you mean 'yard'?");
    assert_exit(ONLY("../plugins/yard"), 1);
    assert_exit(DAVIT("run", "none", "--only", "yard"), 2);
}
