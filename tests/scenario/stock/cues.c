#include "stock.h"

#include <davit/stock/cues.h>

static void folder_start(const char *feature, const char *cue) {
    file_write(text_of("%s/boom.cue", feature), cue);
    start_data(feature, "'cues'",
               text_of("{'type': 'add_cue_path', 'path': '%s'}", temp_path(feature)));
}

static const char *colour_played(void) {
    assert_ok(davit_cue_play(fx.world, "boom", (davit_vec2){3, 4}));
    davit_actor effect = actors_of(fx.world, "CueEffect").actors[0];
    return davit_name_text(fx.world, field_of(fx.world, effect, "Shape.colour").as.name);
}

STOCK_TEST(a_cue_plays_as_its_file_says_and_then_goes) {
    folder_start("bombs", "colour #102030\r\n\r\nmilliseconds 250\r\n");

    ck_assert_str_eq(colour_played(), "#102030");

    frames_run(15);
    ck_assert_int_eq(count_of("CueEffect"), 1);
    frames_run(1);
    ck_assert_int_eq(count_of("CueEffect"), 0);
    assert_status(davit_cue_play(fx.world, "fizz", (davit_vec2){0, 0}), DAVIT_ABSENT);
}

STOCK_TEST_EACH(of_two_cues_with_one_name_the_first_feature_by_name_wins, 2) {
    if (_i == 0) folder_start("early", "colour #111111");
    folder_start("late", "colour #222222");
    if (_i == 1) folder_start("early", "colour #111111");

    ck_assert_str_eq(colour_played(), "#111111");
    stop("early");
    ck_assert_str_eq(colour_played(), "#222222");
}

static const char *const bad_lines[] = {"radius big", "radius -1", "radius", "size 3", "form a b"};

STOCK_TEST_EACH(a_bad_cue_is_reported_with_its_file_and_line, LENGTH(bad_lines)) {
    folder_start("bombs", text_of("form disc\n%s\n", bad_lines[_i]));

    assert_contains(fx.log, "boom.cue:2: expected");
    ck_assert_int_eq(count_of("Cue"), 0);
}
