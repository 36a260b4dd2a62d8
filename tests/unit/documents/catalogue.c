#include "desk.h"

#include "manifest/packs.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *order;

static void install(const char *name, const char *keys) {
    json_write(text_of("a/%s/feature.json", name), text_of("{'name':'%s',%s}", name, keys));
}

static const char *refuse_banned(void *user, const struct manifest *manifest) {
    (void)user;
    return strcmp(manifest->description, "banned") == 0 ? "not in this game" : NULL;
}

#define SHELVES                                                                                    \
    (&(struct catalogue_desc){.paths =                                                             \
                                  DAVIT_NAMES(temp_path("a"), temp_path("no"), temp_path("b")),    \
                              .refuse = refuse_banned})

static davit_status resolve_as(unsigned roles, const char *name) {
    return resolve_names(SHELVES, &(struct requirement){.name = name, .roles = ROLE_ANY}, 1, roles,
                         &order);
}

static davit_status resolve(const char *name) {
    return resolve_as(ROLE_ANY, name);
}

static void close_catalogue(void *catalogue) {
    catalogue_close(catalogue);
}

static struct catalogue *catalogue_of(const struct catalogue_desc *desc) {
    struct catalogue *catalogue = NULL;
    assert_good(catalogue_open(BASE, desc, &catalogue));
    test_defer(close_catalogue, catalogue);
    return catalogue;
}

static const char *folder_of(const char *name) {
    struct manifest *manifest = NULL;
    assert_good(catalogue_find(catalogue_of(SHELVES), &desk.report, name, &manifest));
    return manifest->folder + strlen(temp_folder()) + 1;
}

DESK_TEST(a_diamond_resolves_each_feature_once_after_what_it_requires) {
    install("top", "'requires':['right','left','RIGHT','host']");
    install("left", "'requires':'base'");
    install("right", "'requires':'Base'");
    install("base", "");
    assert_good(resolve("top"));
    ck_assert_str_eq(order, "base right left top");

    struct resolution resolution = {0};
    assert_good(catalogue_resolve(catalogue_of(SHELVES), &desk.report,
                                  &(struct requirement){.name = "top", .roles = ROLE_ANY}, 1,
                                  ROLE_ANY, &resolution));
    const struct resolved *top = &resolution.features.items[3];
    const uint32_t *edges = resolution.edges.items + top->first_edge;
    assert_that(top->is_root && !resolution.features.items[0].is_root);
    assert_that(top->edge_count == 2 && edges[0] == 1 && edges[1] == 2);
    resolution_free(BASE, &resolution);
}

DESK_TEST(the_first_path_with_a_name_wins_whatever_the_folder_is_called) {
    json_write("a/my armour/feature.json", "{'name':'Armour'}");
    json_write("b/armour/feature.json", "{'name':'armour'}");
    ck_assert_str_eq(folder_of("armour"), "a/my armour");
}

DESK_TEST(within_a_path_the_folder_of_that_name_wins) {
    json_write("a/Copy of yard/feature.json", "{'name':'yard'}");
    json_write("a/Yard/feature.json", "{'name':'yard'}");
    ck_assert_str_eq(folder_of("yard"), "a/Yard");
}

DESK_TEST(a_folder_is_not_the_feature_that_it_is_named_after) {
    json_write("a/yard/feature.json", "{'name':'garden'}");
    json_write("b/yard/feature.json", "{'name':'yard'}");
    ck_assert_str_eq(folder_of("yard"), "b/yard");
}

DESK_TEST(a_path_may_be_a_feature_folder) {
    json_write("a/feature.json", "{'name':'own'}");
    json_write("a/own/feature.json", "{'name':'own'}");
    ck_assert_str_eq(folder_of("own"), "a");
}

DESK_TEST(a_nested_feature_ranks_after_every_other_in_any_path) {
    json_write("a/pack/yard/feature.json", "{'name':'yard'}");
    json_write("b/pack/yard/feature.json", "{'name':'yard'}");
    ck_assert_str_eq(folder_of("yard"), "a/pack/yard");
    json_write("b/old yard/feature.json", "{'name':'yard'}");
    ck_assert_str_eq(folder_of("yard"), "b/old yard");
}

DESK_TEST(among_nested_features_the_folder_of_that_name_wins_and_then_the_first) {
    json_write("a/m/copy/feature.json", "{'name':'yard'}");
    json_write("a/k/deep/er/copy/feature.json", "{'name':'yard'}");
    ck_assert_str_eq(folder_of("yard"), "a/k/deep/er/copy");
    json_write("a/z/yard/feature.json", "{'name':'yard'}");
    json_write("a/y/Yard/feature.json", "{'name':'yard'}");
    ck_assert_str_eq(folder_of("yard"), "a/y/Yard");
}

DESK_TEST(the_search_stops_at_a_manifest_and_at_a_hidden_folder) {
    install("yard", "");
    json_write("a/yard/tests/one/feature.json", "{'name':'one'}");
    json_write("a/pack/.git/two/feature.json", "{'name':'two'}");
    json_write("a/.trash/three/feature.json", "{'name':'three'}");
    json_write("b/feature.json", "{'name':'own'}");
    json_write("b/assets/four/feature.json", "{'name':'four'}");
    for (const char *const *name = DAVIT_NAMES("one", "two", "three", "four"); *name; name++)
        assert_refused(resolve(*name), DAVIT_UNKNOWN_NAME, "unknown feature");
}

DESK_TEST(links_are_followed_and_each_folder_is_taken_once) {
    json_write("elsewhere/torch/feature.json", "{'name':'torch'}");
    folder_make("a/pack");
    assert_that(!symlink("../../elsewhere", temp_path("a/pack/first")));
    assert_that(!symlink("../../elsewhere", temp_path("a/pack/second")));
    assert_that(!symlink("..", temp_path("a/pack/up")) && !symlink(".", temp_path("a/pack/here")));
    assert_that(!symlink("self", temp_path("a/pack/self")));
    struct packs packs = {0};
    assert_good(packs_search(BASE, temp_path("a"), PACK_LIMIT, &packs));
    ck_assert_uint_eq(packs.features.names.count, 1);
    ck_assert_str_eq(packs.features.names.items[0], "pack/first/torch");
    packs_free(BASE, &packs);
    ck_assert_str_eq(folder_of("torch"), "elsewhere/torch");
}

DESK_TEST(the_limit_on_packs_hides_only_what_is_deepest) {
    json_write("a/pack/near/feature.json", "{'name':'near'}");
    json_write("a/pack/deep/far/feature.json", "{'name':'far'}");
    folder_make("a/assets/one");
    folder_make("a/assets/two");
    for (uint32_t limit = 2; limit <= 5; limit++) {
        struct packs packs = {0};
        assert_good(packs_search(BASE, temp_path("a"), limit, &packs));
        ck_assert_int_eq(packs.is_cut_short, limit < 5);
        ck_assert_uint_eq(packs.features.names.count, limit < 5 ? 1 : 2);
        ck_assert_str_eq(packs.features.names.items[packs.features.names.count - 1], "pack/near");
        packs_free(BASE, &packs);
    }
}

DESK_TEST(a_nested_feature_is_suggested_and_its_faults_are_told) {
    json_write("a/pack/torch/feature.json", "{'name':'torch','classes':{'Flame':null}}");
    json_write("a/pack/torn/feature.json", "{'name':");
    assert_refused(resolve("torchh"), DAVIT_UNKNOWN_NAME, "did you mean 'torch'?");
    assert_refused(resolve("torn"), DAVIT_SYNTAX, "pack/torn/feature.json:1:9: ");
    ck_assert_str_eq(catalogue_definer(catalogue_of(SHELVES), SYMBOL_CLASS, "Flame"), "torch");
}

DESK_TEST(an_optional_requirement_never_finds_a_nested_feature) {
    json_write("a/disabled/old/feature.json", "{'name':'old'}");
    json_write("a/disabled/torn/feature.json", "{'name':");
    install("game", "'requires':[{'name':'old','version':'9','optional':true},"
                    "{'name':'torn','optional':true}]");
    install("before", "'requires':['old','game']");
    install("after", "'requires':['game','old']");
    assert_good(resolve("game"));
    ck_assert_str_eq(order, "game");
    assert_good(resolve("before"));
    ck_assert_str_eq(order, "old game before");
    assert_good(resolve("after"));
    ck_assert_str_eq(order, "game old after");
}

DESK_TEST(a_broken_feature_stops_only_those_who_ask_for_it) {
    json_write("a/torn/feature.json", "{'name':");
    json_write("a/elsewhere/feature.json", "{'name':'misspelt','verison':'1'}");
    json_write("a/third/feature.json", "{'name':'hidden' 'version':'1'}");
    json_write("b/good/feature.json", "{'name':'good'}");
    json_write("b/torn/feature.json", "{'name':'torn'}");

    assert_good(resolve("good"));
    ck_assert_str_eq(desk.findings, "");
    assert_refused(resolve("torn"), DAVIT_SYNTAX, "a/torn/feature.json:1:9: ");
    assert_refused(resolve("misspelt"), DAVIT_UNKNOWN_KEY, "did you mean 'version'?");
    assert_refused(resolve("hidden"), DAVIT_UNKNOWN_NAME, "third/feature.json:1:18: expected ','");
}

DESK_TEST(an_unknown_feature_is_refused_where_it_was_written_with_the_nearest) {
    install("armour", "");
    install("tank", "'requires':['armuor','../a/armour2']");
    assert_refused(resolve("tank"), DAVIT_INVALID, "cannot contain '/'");
    install("tank", "'requires':['armuor','paint','armour']");
    desk.report.errors = 0;
    assert_refused(
        resolve("tank"), DAVIT_UNKNOWN_NAME,
        "feature.json:1:28: requires[0]: unknown feature 'armuor'; did you mean 'armour'?");
    ck_assert_uint_eq(desk.report.errors, 2);
    ck_assert_str_eq(order, "armour");
}

DESK_TEST(a_cycle_is_reported_as_a_path) {
    install("start", "'requires':'x'");
    install("x", "'requires':'y'");
    install("y", "'requires':'z'");
    install("z", "'requires':'x'");
    assert_refused(resolve("start"), DAVIT_CYCLE, "requirements form a cycle: x -> y -> z -> x");
    ck_assert_uint_eq(desk.report.errors, 1);
}

DESK_TEST(a_version_out_of_range_is_refused_naming_both) {
    install("paint", "'version':'2.0.1'");
    install("old", "'requires':{'name':'paint','version':'>=1.1 <2','optional':true}");
    install("new", "'requires':{'name':'paint','version':'^2'}");
    assert_good(resolve("new"));
    assert_refused(resolve("old"), DAVIT_WRONG_VERSION,
                   "'paint' is version 2.0.1, but >=1.1 <2 is required");
}

DESK_TEST(an_optional_feature_may_be_missing_or_refused) {
    install("gore", "'description':'banned'");
    install("music", "");
    install("game", "'requires':[{'name':'gone','optional':true},{'name':'gore','optional':true},"
                    "{'name':'music','optional':true}]");
    assert_good(resolve("game"));
    ck_assert_str_eq(order, "music game");
    assert_refused(resolve("gore"), DAVIT_REFUSED, "'gore' is refused: not in this game");
}

DESK_TEST(roles_leave_out_features_and_requirements_unresolved) {
    install("window", "'roles':'client','requires':'fonts'");
    install("game", "'requires':['window',{'name':'audio','roles':'client'}]");
    assert_good(resolve_as(ROLE_SERVER, "game"));
    ck_assert_str_eq(order, "game");
    assert_refused(resolve_as(ROLE_CLIENT, "game"), DAVIT_UNKNOWN_NAME, "'fonts'");
    assert_contains(desk.findings, "'audio'");
}

DESK_TEST(a_salvaging_catalogue_keeps_all_but_what_needs_an_unreadable_feature) {
    install("old", "'version':'1','colour':1");
    install("hopeful", "'requires':['gone',{'name':'old','version':'2'}]");
    install("torn", "'version':");
    install("needy", "'requires':'torn'");
    struct catalogue *catalogue = catalogue_of(SHELVES);
    catalogue_salvage(catalogue);
    const struct requirement roots[] = {{.name = "hopeful"}, {.name = "needy"}};
    struct resolution resolution = {0};
    assert_refused(catalogue_resolve(catalogue, &desk.report, roots, 2, ROLE_ANY, &resolution),
                   DAVIT_UNKNOWN_NAME, "'gone'");
    ck_assert_uint_eq(desk.report.errors, 4);
    assert_that(resolution.features.count == 2 && resolution.features.items[1].edge_count == 1);
    assert_that(resolution.lacks_broken);
    resolution_free(BASE, &resolution);
}

DESK_TEST(the_definer_of_a_name_is_found_among_installed_features) {
    install("yard", "'classes':{'Cart':null},'components':{'Fuel':{}}");
    struct catalogue *catalogue = catalogue_of(SHELVES);
    ck_assert_str_eq(catalogue_definer(catalogue, SYMBOL_CLASS, "cart"), "yard");
    ck_assert_str_eq(catalogue_definer(catalogue, SYMBOL_ACTION, "yard:dig"), "yard");
    ck_assert_ptr_null(catalogue_definer(catalogue, SYMBOL_CLASS, "Fuel"));
}

enum { CHAIN = 100000, CROWD = 2000 };

struct link_of_chain {
    struct manifest manifest;
    struct requirement next;
    char name[8];
};

static struct manifest *find_link(void *chain, const char *name) {
    return &((struct link_of_chain *)chain)[strtol(name, NULL, 10)].manifest;
}

DESK_TEST(a_chain_of_100000_features_resolves_without_recursion) {
    struct link_of_chain *chain = test_keep(calloc(CHAIN, sizeof *chain));
    for (int i = 0; i < CHAIN; i++) {
        snprintf(chain[i].name, sizeof chain[i].name, "%d", i);
        chain[i].manifest = (struct manifest){.references = 1,
                                              .roles = ROLE_ANY,
                                              .required = &chain[i].next,
                                              .required_count = i > 0};
        chain[i].next = (struct requirement){.name = chain[i ? i - 1 : 0].name, .roles = ROLE_ANY};
        assert_that(name_intern(BASE, chain[i].name, &chain[i].manifest.name) == DAVIT_OK);
    }
    assert_good(resolve_names(&(struct catalogue_desc){.known = find_link, .user = chain},
                              &(struct requirement){.name = "99999", .roles = ROLE_ANY}, 1,
                              ROLE_ANY, &order));
    assert_that(strncmp(order, "0 1 2 ", 6) == 0 && strstr(order, " 99998 99999"));
}

static uint64_t allocations_to_resolve(int count) {
    uint64_t before = desk.base.heap.fuse.count;
    for (int i = 0; i < count; i++)
        json_write(
            text_of("a/folder%d/feature.json", i),
            text_of("{'name':'f%d','requires':'%s'}", i, i ? text_of("f%d", i - 1) : "host"));
    assert_good(resolve(text_of("f%d", count - 1)));
    return desk.base.heap.fuse.count - before;
}

DESK_TEST(work_grows_in_step_with_the_number_of_features) {
    uint64_t few = allocations_to_resolve(CROWD / 10);
    ck_assert_uint_lt(allocations_to_resolve(CROWD), 11 * few);
}
