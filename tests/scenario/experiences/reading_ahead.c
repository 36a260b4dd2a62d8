/* On a budget, manifests and levels are read over many frames. The result is that of no budget. */
#include "harness.h"

#include "os/path.h"

#include <cjson/cJSON.h>
#include <stdlib.h>
#include <unistd.h>

enum { MODS = 120, PLACED = 150, FEW_PLACED = 3 };

/* Any budget is spent as soon as it is looked at, so each frame takes one step. */
static uint64_t clock_that_races(void *user) {
    static uint64_t now;
    (void)user;
    return now += 1000;
}

static void host_open(bool has_budget) {
    fixture_close(&fx);
    fixture_open(&fx, &(davit_host_desc){.stock_path = temp_folder(),
                                         .clock = clock_that_races,
                                         .load_budget = has_budget ? 1e-9 : 0});
}

/* A file is not read ahead while another write could leave its date as it is. */
static void files_age(void) {
    const char *marker = file_write("marker", "");
    while (!path_stamp(marker)) usleep(1000);
}

/* Each has a `first` member, and all but the last are owned by the next. */
static void level_write(const char *path, int count, const char *first) {
    const char *text = "";
    for (int i = count; i-- > 0;)
        text = text_of("{%s, 'name': 'c%d', 'tags': 'parked', 'owner': '%s'},\n%s", first, i,
                       i + 1 < count ? text_of("c%d", i + 1) : "none", text);
    file_write(path, json_of(text_of("{'actors': [%s]}", text)));
}

#define CART(litres) "'class': 'Cart', 'components': {'Fuel': {'litres': " #litres "}}"
#define DEPOT_LEVEL "plugins/depot/level.json"
#define LOAD_LEVEL(path) "'actions': [{'type': 'load_level', 'path': '" path "'}]"

/* The mods are in folders of their names, in others, and in a pack. Each requires the next. */
static void town_write(int mods, int placed) {
    static const char *const folders[] = {"mod", "other", "pack/mod"};
    harness_start();
    for (int i = 0; i < mods; i++)
        file_write(text_of("plugins/%s%d/feature.json", folders[i % LENGTH(folders)], i),
                   json_of(text_of("{'name': 'mod%d', 'requires': '%s'}", i,
                                   i + 1 < mods ? text_of("mod%d", i + 1) : "yard")));
    manifest_write("depot", "'requires': 'yard', " LOAD_LEVEL("level.json"));
    level_write(DEPOT_LEVEL, placed, CART(33));
    level_write("experiences/square.json", placed, "'class': 'Crate'");
    experience_write(
        "town", "'features': ['depot', 'mod0', {'name': 'extra', 'optional': true}]," LOAD_LEVEL(
                    "square.json"));
    files_age();
}

/* The world, and the error if the switch has failed. */
static const char *outcome(void) {
    const char *error = experience_of(fx.world).error;
    return text_of("%s\n%s", error ? error : "", snapshot_of(fx.world));
}

/* Gives how many frames it ran, which is fewer than `most` if the change has ended. */
static int frames_while_busy(int most) {
    int count = 0;
    for (; count < most && davit_host_is_busy(fx.host); count++)
        assert_ok(davit_host_update(fx.host));
    return count;
}

static int town_begin(int frames) {
    host_open(true);
    assert_ok(davit_experience_switch(fx.world, "town"));
    return frames_while_busy(frames);
}

static const char *outcome_of_the_rest(void) {
    frames_while_busy(INT32_MAX);
    return outcome();
}

static const char *outcome_without_budget(void) {
    host_open(false);
    (void)switch_to("town");
    return outcome();
}

static int values_parsed;

static void *count_allocation(size_t size) {
    values_parsed++;
    return malloc(size);
}

static int most_parsed_in_a_frame(void) {
    int most = 0;
    cJSON_InitHooks(&(cJSON_Hooks){count_allocation, free});
    for (values_parsed = 0; frames_while_busy(1); values_parsed = 0)
        most = values_parsed > most ? values_parsed : most;
    return most;
}

static void mods_ask(bool by_switch) {
    assert_ok(by_switch ? davit_experience_switch(fx.world, "town")
                        : davit_feature_activate(fx.world, "mod0"));
}

TEST_EACH(no_frame_reads_many_manifests_wherever_they_are, 2) {
    town_write(MODS, 1);
    host_open(false);
    mods_ask(_i);
    int whole = most_parsed_in_a_frame();
    size_t count = davit_feature_list(fx.world, NULL, 0);
    host_open(true);

    mods_ask(_i);

    ck_assert_int_lt(most_parsed_in_a_frame(), whole / 5);
    ck_assert_uint_gt(count, MODS);
    ck_assert_uint_eq(davit_feature_list(fx.world, NULL, 0), count);
}

TEST(no_frame_reads_the_whole_of_a_level) {
    town_write(1, 4 * PLACED);
    host_open(false);
    assert_ok(davit_experience_switch(fx.world, "town"));
    int whole = most_parsed_in_a_frame();
    uint64_t hash = state_hash(fx.world);

    town_begin(0);

    ck_assert_int_lt(most_parsed_in_a_frame(), whole / 10);
    ck_assert_uint_eq(state_hash(fx.world), hash);
}

static const struct edit {
    const char *path, *json; /* with NULL, it is removed */
    bool is_level;
} edits[] = {
    {"plugins/mod0/feature.json", "{'name': 'mod0', 'requires': 'armour'}", false},
    {"plugins/other1/feature.json", "{'name': 'mod1', 'requires'}", false},
    {"plugins/pack/mod2/feature.json", NULL, false},
    {"plugins/mod1/feature.json", "{'name': 'mod1', 'requires': 'lamps'}", false},
    {"plugins/new/feature.json", "{'name': 'extra'}", false},
    {"experiences/town.json", "{'features': ['mod1', 'armour']}", false},
    {DEPOT_LEVEL, "{'actors': [{" CART(44) "}]}", true},
    {DEPOT_LEVEL, "{'actors': [{'class': 'Crat'}]}", true},
    {"experiences/square.json", NULL, true},
};

static void file_put(const char *path, const char *text) {
    if (text)
        file_write(path, text);
    else
        assert_that(remove(temp_path(path)) == 0);
}

/* The plan fixes the features, and the activation the levels. */
TEST_EACH(a_file_that_changes_meanwhile_counts_as_it_is_when_it_is_needed, LENGTH(edits)) {
    const struct edit *edit = &edits[_i];
    town_write(3, FEW_PLACED);
    const char *path = temp_path(edit->path);
    const char *before = path_exists(path) ? file_read(path, NULL) : NULL;
    const char *after = edit->json ? json_of(edit->json) : NULL;
    const char *unedited = outcome_without_budget();
    file_put(edit->path, after);
    const char *edited = outcome_without_budget();
    ck_assert_str_ne(edited, unedited);

    for (int frames = 0;; frames++) {
        file_put(edit->path, before);
        files_age();
        town_begin(frames);
        if (!davit_host_is_busy(fx.host)) break;
        bool counts = edit->is_level || experience_of(fx.world).state == DAVIT_EXPERIENCE_LOADING;
        file_put(edit->path, after);
        if (frames % 2) files_age();
        ck_assert_str_eq(outcome_of_the_rest(), counts ? edited : unedited);
    }
}

TEST(a_link_that_comes_to_lead_elsewhere_is_followed_even_to_the_same_manifest) {
    town_write(1, FEW_PLACED);
    assert_that(rename(temp_path("plugins/depot"), temp_path("first")) == 0);
    level_write("second/level.json", 1, CART(44));
    assert_that(link(temp_path("first/feature.json"), temp_path("second/feature.json")) == 0);
    assert_that(symlink("../first", temp_path("plugins/depot")) == 0);
    files_age();
    town_begin(4);

    file_put("plugins/depot", NULL);
    assert_that(symlink("../second", temp_path("plugins/depot")) == 0);

    const char *found = outcome_of_the_rest();
    ck_assert_str_eq(found, outcome_without_budget());
}

static void rival_define(void) {
    assert_ok(davit_class_define(fx.game, (davit_class_desc){.name = "Crate"}));
}

TEST(the_names_in_a_level_mean_what_they_do_when_it_loads) {
    town_write(1, FEW_PLACED);
    host_open(false);
    const char *empty = snapshot_of(fx.world);

    for (int frames = 0; town_begin(frames), davit_host_is_busy(fx.host); frames++) {
        rival_define();
        assert_contains(outcome_of_the_rest(),
                        "square.json:1:23: actors[0].class: the class 'Crate' is ambiguous");
        assert_unchanged(fx.world, empty);
    }
}

/* Closing the host checks that it has given all its memory back. */
TEST_EACH(it_can_be_cut_short_at_any_frame, 4) {
    enum { CANCEL, OVERTAKE, SETTLE, DESTROY };
    town_write(3, _i == CANCEL ? PLACED : FEW_PLACED);
    const char *loaded = _i == CANCEL ? "" : outcome_without_budget();
    host_open(true);
    const char *empty = snapshot_of(fx.world);

    for (int frames = 0; town_begin(frames), davit_host_is_busy(fx.host); frames++) {
        if (_i == CANCEL || _i == OVERTAKE) assert_ok(davit_experience_cancel(fx.world));
        if (_i == OVERTAKE) assert_ok(davit_experience_switch(fx.world, "town"));
        if (_i == SETTLE) assert_ok(settle());
        if (_i == DESTROY) assert_ok(davit_world_destroy(fx.world));
        frames_while_busy(INT32_MAX);
        if (_i == CANCEL) assert_unchanged(fx.world, empty);
        if (_i == OVERTAKE || _i == SETTLE) ck_assert_str_eq(outcome(), loaded);
    }
}

TEST_EACH(a_lack_of_memory_changes_all_or_nothing, 2) {
    town_write(2, FEW_PLACED);
    const char *loaded = outcome_without_budget();
    host_open(true);
    const char *empty = snapshot_of(fx.world);

    for (size_t nth = 1;; nth++) {
        town_begin(0);
        memory_refuse(&fx, nth, _i);
        frames_while_busy(INT32_MAX);
        memory_allow(&fx);
        if (experience_of(fx.world).error)
            assert_unchanged(fx.world, empty);
        else
            ck_assert_str_eq(outcome(), loaded);
        if (!fx.refusals) break;
    }
}

static davit_status take_half_a_second(davit_scope scope) {
    (void)scope;
    clock_advance(0.5);
    return DAVIT_OK;
}

TEST(an_activation_does_not_begin_late_in_an_update) {
    harness_open((davit_host_desc){.load_budget = 1});
    puppet_write("radio", "");
    cue_set("radio.on_load", take_half_a_second);
    points_watch("*.on_load *.on_activate");
    assert_ok(davit_feature_activate(fx.world, "radio"));

    frames_run(1);
    assert_recorded("radio.on_load");
    frames_run(1);
    assert_recorded("radio.on_activate");
}
