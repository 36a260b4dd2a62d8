#include "desk.h"

#include <string.h>
#include <unistd.h>

static struct experience *loaded;

static void free_experience(void *experience) {
    experience_free(BASE, experience);
}

static davit_status read_json(const char *json) {
    TRY(experience_read(&desk.report, json_write("game/modes/Night.json", json), &loaded));
    test_defer(free_experience, loaded);
    return DAVIT_OK;
}

DESK_TEST(an_experience_is_named_after_its_file_by_default) {
    assert_good(read_json("{}"));
    ck_assert_str_eq(name_text(BASE, loaded->name), "Night");
    ck_assert_str_eq(loaded->plugins, temp_path("game/plugins"));
    ck_assert_ptr_null(loaded->home);

    json_write("game/modes/feature.json", "{'name':'modes'}");
    assert_good(read_json("{'name':'dusk'}"));
    ck_assert_str_eq(name_text(BASE, loaded->name), "dusk");
    ck_assert_str_eq(loaded->home, temp_path("game/modes"));
}

DESK_TEST(a_set_applies_once_however_it_is_spelled) {
    const char *set = json_write("game/modes/sets/dark.json",
                                 "{'features':'lamps','actions':{'type':'from_set'}}");
    assert_that(symlink(set, temp_path("game/link.json")) == 0);
    assert_good(read_json("{'actions':{'type':'own'},'features':'armour','action_sets':["
                          "'sets/dark.json','.\\\\Sets\\\\DARK.json','../link.json']}"));
    assert_that(loaded->features.count == 2 && loaded->actions.count == 2);
    ck_assert_str_eq(loaded->features.items[1].name, "lamps");
    ck_assert_str_eq(loaded->actions.items[0].set, set);
    ck_assert_str_eq(name_text(BASE, loaded->actions.items[0].lister), "dark");
    ck_assert_str_eq(loaded->actions.items[1].source.type, "own");
    ck_assert_ptr_null(loaded->actions.items[1].set);
}

DESK_TEST(extends_is_refused_pointing_to_action_sets) {
    assert_refused(read_json("{'extends':'day'}"), DAVIT_UNKNOWN_KEY, "\"action_sets\"");
    ck_assert_uint_eq(desk.report.errors, 1);
}

DESK_TEST(a_set_cannot_list_sets_so_none_can_list_itself) {
    assert_refused(read_json("{'action_sets':'Night.json'}"), DAVIT_UNKNOWN_KEY,
                   "this file is an action set");
}

DESK_TEST(the_faults_of_all_sets_are_reported) {
    json_write("game/modes/dark.json", "{'default_pawn':'Cart'}");
    json_write("game/modes/torn.json", "{");
    assert_refused(read_json("{'action_sets':['drak.json','dark.json','torn.json']}"),
                   DAVIT_UNKNOWN_NAME, "Night.json:1:17: action_sets[0]: ");
    assert_contains(desk.findings, "did you mean 'dark.json'?");
    assert_contains(desk.findings, "dark.json:1:2: default_pawn: ");
    assert_contains(desk.findings, "torn.json:1:2: ");
}

DESK_TEST(the_default_pawn_is_resolved_with_its_place) {
    davit_class pawn;
    assert_good(read_json("{'default_pawn':'Hero'}"));
    assert_refused(experience_find_pawn(&desk.report, loaded, &desk.registry, &desk.viewer, &pawn),
                   DAVIT_UNKNOWN_NAME, "Night.json:1:17: default_pawn: ");
    assert_good(define_all("{'name':'x','classes':{'Hero':{}}}"));
    assert_good(experience_find_pawn(&desk.report, loaded, &desk.registry, &desk.viewer, &pawn));
    ck_assert_str_eq(name_text(BASE, registry_symbol(&desk.registry, SYMBOL_CLASS, pawn.id)->name),
                     "Hero");
}

/* Gives the path within the temporary folder, or the error. */
static const char *located(const char *wanted) {
    assert_that(chdir(temp_folder()) == 0);
    char *path = NULL;
    if (experience_locate(BASE, wanted, temp_path("running/now.json"),
                          DAVIT_NAMES("experiences", temp_path("stock/experiences")), &path))
        return desk.base.error;
    const char *relative = text_of("%s", path + strlen(temp_folder()) + 1);
    mem_free(BASE, path);
    return relative;
}

DESK_TEST(a_name_is_looked_for_beside_the_running_one_then_here_then_in_stock) {
    const char *const places[] = {"stock/experiences/day.json", "experiences/day.json",
                                  "running/day.json"};
    folder_make("day");
    for (int i = 0; i < LENGTH(places); i++) {
        file_write(places[i], "{}");
        ck_assert_str_eq(located("day"), places[i]);
        ck_assert_str_eq(located("DAY.json"), places[i]);
    }
    ck_assert_str_eq(located("experiences\\day.json"), "experiences/day.json");
}

DESK_TEST(an_experience_is_also_found_by_the_name_that_it_declares) {
    json_write("experiences/01.json", "{'name':'lobby'}");
    ck_assert_str_eq(located("lobby"), "experiences/01.json");
}

DESK_TEST(an_unknown_experience_names_the_nearest) {
    file_write("stock/experiences/night.json", "{}");
    ck_assert_str_eq(located("nihgt"), "unknown experience 'nihgt'; did you mean 'night'?");
    assert_contains(located("stock/experiences/nite.json"), "did you mean 'night.json'?");
}
