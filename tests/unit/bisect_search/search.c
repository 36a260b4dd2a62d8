/* The search of `davit bisect` alone, with runs that are only worked out. */
#include "suite.h"
#include "tools/cli/bisect_search.h"

#include <stdlib.h>
#include <string.h>

enum { COUNT = 500, MOST_RUNS = 40, END = -1 };

/* Lists of places end with END. */
#define PLACES(...) ((const int[]){__VA_ARGS__, END})

struct game {
    struct graph graph;
    const int *cause, *second_cause; /* the fault shows with all of either */
    const int *needed;               /* the script does not run without all of these */
    const int *wanted;               /* the `expect` fails without these too, with another value */
    const int *hider;                /* the first hides the fault, unless the second is there */
    bool is_crash;
    bool has_spare_base; /* the first of the cause does for all that is `needed` */
    unsigned missed_percent;
    int runs, stop_at;
};

static uint64_t random_state = 1;

static int random_below(int limit) {
    random_state = random_state * 6364136223846793005U + 1442695040888963407U;
    return (int)((random_state >> 33) % (unsigned)limit);
}

enum shape { FLAT, ON_FIRST, TANGLED, CHAIN, SHAPE_COUNT };

static void require(struct game *game, int place) {
    graph_require(&game->graph, game->graph.features[place].name);
}

static void game_build(struct game *game, int count, enum shape shape) {
    for (int i = 0; i < count; i++) {
        graph_add(&game->graph, text_of("f%d", i));
        game->graph.features[i].is_listed = true;
        if (i && shape == ON_FIRST) require(game, 0);
        if (i && shape == CHAIN) require(game, i - 1);
        for (int edges = i && shape == TANGLED ? random_below(4) : 0; edges > 0; edges--)
            require(game, random_below(i));
    }
}

static bool has_all(const bool *set, const int *places) {
    for (; places && *places != END; places++) {
        if (!set[*places]) return false;
    }
    return true;
}

static enum sign sign_for(const struct game *game, const bool *set) {
    if (!has_all(set, game->needed) && !(game->has_spare_base && set[*game->cause]))
        return SIGN_NOTHING;
    if (!has_all(set, game->wanted)) return SIGN_SIMILAR;
    if (game->hider && set[game->hider[0]] && !set[game->hider[1]]) return SIGN_CLEAN;
    bool shows =
        has_all(set, game->cause) || (game->second_cause && has_all(set, game->second_cause));
    return shows ? SIGN_FAULT : SIGN_CLEAN;
}

static enum sign run(void *user, const bool *set) {
    struct game *game = user;
    assert_that(!game->stop_at || game->runs < game->stop_at);
    if (++game->runs == game->stop_at) return SIGN_STOP;
    for (size_t i = 0; i < game->graph.count; i++) {
        const struct graph_feature *feature = &game->graph.features[i];
        for (size_t j = 0; set[i] && j < feature->required_count; j++)
            assert_that(set[feature->required[j]]);
    }
    enum sign sign = sign_for(game, set);
    return sign == SIGN_FAULT && random_below(100) < (int)game->missed_percent ? SIGN_CLEAN : sign;
}

static struct search_result search(struct game *game, uint64_t tries) {
    game->runs = 1; /* the one that showed the fault */
    return search_run(&(struct search_desc){.graph = &game->graph,
                                            .run = run,
                                            .user = game,
                                            .is_expect = !game->is_crash,
                                            .tries = tries});
}

static bool is_exactly(const struct game *game, const bool *set, const int *places) {
    size_t count = 0;
    while (places[count] != END) count++;
    return has_all(set, places) && set_count(&game->graph, set) == count;
}

/* The result is the cause, what the script needs, what those require, and nothing else. */
static void assert_finds_cause(struct game *game) {
    bool *right = set_make(&game->graph, NULL);
    for (const int *at = game->cause; *at != END; at++) right[*at] = true;
    for (const int *at = game->needed; at && *at != END; at++) right[*at] |= !game->has_spare_base;
    set_close(&game->graph, right);

    struct search_result result = search(game, 1);

    assert_that(result.end == SEARCH_FOUND && !result.is_flaky && !result.has_other_cause);
    assert_that(!memcmp(result.least, right, game->graph.count));
    search_result_free(&result);
    free(right);
}

/* The ends and the middle, where halving is at its worst or turns, or else any. */
static int random_place(void) {
    static const int edges[] = {0, 1, 15, 16, 17, 249, 250, 251, 255, 256, 496, 497, 498, 499};
    return random_below(2) ? edges[random_below(LENGTH(edges))] : random_below(COUNT);
}

static bool brings(const struct game *game, int feature, int other) {
    bool *set = set_make(&game->graph, NULL);
    set[feature] = true;
    set_close(&game->graph, set);
    bool has_it = set[other];
    free(set);
    return has_it;
}

enum base { NO_BASE, FIRST_BASE, ANY_BASE, UNLISTED_BASE, SPARE_BASE, BASE_COUNT };

/* DAVIT_TEST_SEEDS gives the number of placements, and has the worst printed. */
TEST_EACH(a_pair_among_500_takes_at_most_40_runs, SHAPE_COUNT *BASE_COUNT) {
    const char *asked = getenv("DAVIT_TEST_SEEDS");
    enum base base = _i / SHAPE_COUNT;
    struct game game = {.has_spare_base = base == SPARE_BASE};
    game_build(&game, COUNT, _i % SHAPE_COUNT);
    int worst = 0;
    for (long left = asked ? strtol(asked, NULL, 10) : 50; left > 0; left--) {
        int needed[] = {base == NO_BASE ? END : base == FIRST_BASE ? 0 : random_place(), END};
        struct graph_feature *bringer = &game.graph.features[COUNT - 1];
        bool is_unlisted = base == UNLISTED_BASE && needed[0] != COUNT - 1;
        if (is_unlisted) {
            game.graph.features[needed[0]].is_listed = false;
            require(&game, needed[0]);
        }
        game.cause = PLACES(random_place(), random_place());
        game.needed = needed;
        game.is_crash = left % 2;

        assert_finds_cause(&game);

        /* Telling a spare base from a culprit that it requires is a search of its own. */
        bool is_bounded = base != SPARE_BASE || !brings(&game, needed[0], game.cause[1]);
        if (is_bounded && game.runs > worst) worst = game.runs;
        if (is_unlisted) game.graph.features[needed[0]].is_listed = true;
        bringer->required_count -= is_unlisted;
    }
    if (asked) printf("shape %d, base %d: at most %d runs\n", _i % SHAPE_COUNT, base, worst);
    ck_assert_int_le(worst, MOST_RUNS);
    graph_free(&game.graph);
}

TEST_EACH(every_cause_among_a_few_is_found, SHAPE_COUNT) {
    enum { FEW = 8 };
    struct game game = {0};
    game_build(&game, FEW, _i);
    for (unsigned members = 0; members < 1U << FEW; members++) {
        int cause[FEW + 1], count = 0;
        for (int i = 0; i < FEW; i++) {
            if (members >> i & 1) cause[count++] = i;
        }
        cause[count] = END;
        game.cause = cause;
        assert_finds_cause(&game);
    }
    graph_free(&game.graph);
}

TEST(a_trio_takes_about_ten_runs_more) {
    struct game game = {0};
    game_build(&game, COUNT, FLAT);
    for (int i = 0; i < 200; i++) {
        game.cause = PLACES(random_place(), random_place(), random_place());
        assert_finds_cause(&game);
        assert_that(game.runs <= MOST_RUNS);
    }
    graph_free(&game.graph);
}

TEST(a_cause_of_very_many_takes_a_few_runs_for_each) {
    int cause[COUNT / 2 + 1] = {[COUNT / 2] = END};
    for (int i = 0; i < COUNT / 2; i++) cause[i] = 2 * i;
    struct game game = {.cause = cause};
    game_build(&game, COUNT, FLAT);

    assert_finds_cause(&game);

    ck_assert_int_le(game.runs, 5 * COUNT / 2);
    graph_free(&game.graph);
}

/* The game of one test, and what a search of it gives. */
static struct game game;
static struct search_result found;

static void clean_up(void *unused) {
    (void)unused;
    search_result_free(&found);
    graph_free(&game.graph);
}

static void begin(struct game given) {
    game = given;
    game_build(&game, COUNT, FLAT);
    test_defer(clean_up, NULL);
}

TEST(what_the_script_needs_is_no_culprit) {
    begin((struct game){.cause = PLACES(70, 300), .needed = PLACES(2, 400)});

    found = search(&game, 1);

    assert_that(is_exactly(&game, found.listed, PLACES(2, 70, 300, 400)));
    assert_that(is_exactly(&game, found.culprits, PLACES(70, 300)));
}

TEST(an_expect_that_fails_for_want_of_a_feature_is_not_the_fault) {
    begin((struct game){.cause = PLACES(70, 300), .wanted = PLACES(120)});

    found = search(&game, 1);

    assert_that(is_exactly(&game, found.least, PLACES(70, 120, 300)));
}

TEST(a_smaller_cause_is_preferred_and_the_other_is_told_of) {
    begin((struct game){.cause = PLACES(10, 20), .second_cause = PLACES(450)});

    found = search(&game, 1);

    assert_that(is_exactly(&game, found.least, PLACES(450)));
    assert_that(found.has_other_cause);
}

TEST(of_two_pairs_one_is_found) {
    begin((struct game){.cause = PLACES(10, 20), .second_cause = PLACES(450, 460)});

    found = search(&game, 1);

    assert_that(is_exactly(&game, found.least, PLACES(10, 20)));
    assert_that(found.has_other_cause);
}

static void bring_by(int bringer, int brought) {
    struct graph_feature *feature = &game.graph.features[bringer];
    *ARRAY_ADD(feature->required, feature->required_count) = (size_t)brought;
    game.graph.features[brought].is_listed = false;
}

TEST(culprits_that_are_only_required_come_with_the_fewest_listed_features) {
    begin((struct game){.cause = PLACES(10, 20)});
    bring_by(100, 10);
    bring_by(200, 20);
    bring_by(300, 10);
    bring_by(300, 20);

    found = search(&game, 1);

    assert_that(is_exactly(&game, found.culprits, PLACES(10, 20)));
    assert_that(is_exactly(&game, found.listed, PLACES(10, 20, 300)));
}

TEST(a_listed_feature_that_hides_the_fault_of_what_it_requires_is_not_enough) {
    begin((struct game){.cause = PLACES(10), .hider = PLACES(400, 450)});
    bring_by(400, 10);

    found = search(&game, 1);

    assert_that(is_exactly(&game, found.least, PLACES(10)));
    assert_that(is_exactly(&game, found.listed, PLACES(10, 400, 450)));
}

TEST_EACH(a_fault_that_shows_every_other_run_is_mostly_found, 2) {
    begin((struct game){.missed_percent = 50});
    int right = 0;
    for (int i = 0; i < 200; i++) {
        game.cause = PLACES(random_below(250), 250 + random_below(250));
        found = search(&game, _i ? 8 : 1);
        assert_that(found.end == SEARCH_FOUND && has_all(found.least, game.cause));
        right += is_exactly(&game, found.least, game.cause) && found.is_flaky;
        search_result_free(&found);
    }
    if (getenv("DAVIT_TEST_SEEDS")) printf("tries %d: %d of 200\n", _i ? 8 : 1, right);
    ck_assert_int_ge(right, _i ? 196 : 180);
}

TEST(a_fault_that_never_comes_back_is_given_up) {
    begin((struct game){.cause = PLACES(7), .missed_percent = 100});

    found = search(&game, 1);

    ck_assert_int_eq(found.end, SEARCH_TOO_RARE);
    ck_assert_int_eq(game.runs, 1 + 1 + 8 + 32);
}

TEST(no_run_follows_a_stop) {
    begin((struct game){.cause = PLACES(70, 300), .needed = PLACES(400)});
    found = search(&game, 1);
    search_result_free(&found);
    for (int stop_at = game.runs; stop_at > 1; stop_at--) {
        game.stop_at = stop_at;
        found = search(&game, 1);
        assert_that(found.end == SEARCH_STOPPED && !found.least && game.runs == stop_at);
    }
}
