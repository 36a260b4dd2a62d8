/* Each call has a behaviour in a change, the manual states it, and the host keeps to it. That
 * nothing but what stays outlasts a failed change is for failures.c. */
#include "harness.h"
#include "seeds.h"
#include "twins.h"

#include <string.h>

enum { USUAL_SEEDS = 16, STEPS = 24, MOST_CALLS = 6, TRIES = 8 };

#define ROWS(row) for (const struct call_row *row = call_rows; row < call_rows + CALL_COUNT; row++)

static struct transcript before, after;
/* How often each row has been seen to do what is stated. */
static int proofs[CALL_COUNT];

WORLD_TEST(every_member_of_the_table_has_a_row) {
    const struct call_row *row = call_rows;
    for (size_t at = FIRST_CALL_OFFSET; at < fx.game.table->size;
         at += sizeof(void (*)(void)), row++)
        ck_assert_msg(
            row < call_rows + CALL_COUNT && row->offset == at,
            "the member of davit_table after %s has no CALL(): state its behaviour in a change",
            row > call_rows ? row[-1].member : "abi");
}

static const char *public_name(const struct call_row *row) {
    const char *name = row == ROW_OF(error_get)        ? "error"
                       : row == ROW_OF(error_set)      ? "fail"
                       : row == ROW_OF(log_write)      ? "log"
                       : row == ROW_OF(accessor_fetch) ? "accessor_get"
                                                       : row->member;
    return text_of("`davit_%s`", name);
}

static int occurrences(const char *text, const char *part) {
    const char *at = strstr(text, part);
    return at ? 1 + occurrences(at + 1, part) : 0;
}

TEST(the_manual_gives_each_call_the_behaviour_of_its_row) {
    static const char *const starts[BEHAVIOURS] = {"| Reads |", "| Undone |", "| Held |",
                                                   "| Stays |"};
    const char *listed[BEHAVIOURS] = {"", "", "", ""};
    char *rest = strstr(file_read(DAVIT_TEST_SOURCE "/docs/changes.md", NULL), "## Every call");
    int count = 0;
    for (const char *line; (line = strsep(&rest, "\n")) != NULL;) {
        for (int i = 0; i < BEHAVIOURS; i++) {
            if (strstr(line, starts[i]) != line) continue;
            listed[i] = text_of("%s%s", listed[i], line);
            count += occurrences(line, "`davit_");
        }
    }
    ROWS(row)
    ck_assert_msg(strstr(listed[row->behaviour], public_name(row)),
                  "docs/changes.md lacks %s in a row %s", public_name(row), starts[row->behaviour]);
    ck_assert_int_eq(count, CALL_COUNT);
}

static const struct call_row *first_unproved(bool (*suits)(const struct call_row *)) {
    ROWS(row) {
        if (suits(row) && !proofs[row - call_rows]) return row;
    }
    return NULL;
}

/* Tries each row that `suits` in the twins, after ordinary play, and wants a proof of each. Some
 * seldom find an actor that they work on, so it takes more seeds while a proof is missing. */
static void rows_try(bool (*suits)(const struct call_row *), void (*try)(const struct call_row *)) {
    struct seeds seeds = seeds_wanted(USUAL_SEEDS);
    bool wants_proofs = seeds.end - seeds.first >= USUAL_SEEDS;
    game_files_write();
    for (uint64_t seed = seeds.first;
         seed < seeds.end || (wants_proofs && seed < 5 * seeds.end && first_unproved(suits));
         seed++) {
        twins_open(seed);
        twins_play(STEPS);
        twins_compare(WITH_ALL);
        games[SUBJECT].is_quiet = games[TWIN].is_quiet = true;
        for (uint64_t i = 0, first = twins_draw() % CALL_COUNT; i < CALL_COUNT; i++) {
            const struct call_row *row = &call_rows[(first + i) % CALL_COUNT];
            if (suits(row)) try(row);
        }
        twins_close();
    }
    const struct call_row *unproved = wants_proofs ? first_unproved(suits) : NULL;
    ck_assert_msg(!unproved, "%s was never seen to work", unproved ? unproved->member : "");
}

static bool reads(const struct call_row *row) {
    return row->behaviour == READS;
}

static void read_try(const struct call_row *row) {
    turn_begin(SUBJECT, twins_draw());
    int callback_count = game->callback_count;
    game_describe(&before, WITH_ALL);
    for (int i = 0; i < TRIES; i++) {
        struct call call = call_draw(row, (davit_scope){0}, DAVIT_NO_ACTOR);
        proofs[row - call_rows] += call_make(&call) == DAVIT_OK;
    }
    twins_note(game->trace.text);
    twins_fail_if(lines_difference(before.text, game_describe(&after, WITH_ALL)),
                  "reading changed something");
    twins_fail_if(game->callback_count == callback_count && !*game->fixture.log ? NULL
                                                                                : game->fixture.log,
                  "reading called back");
}

TEST(a_call_that_reads_changes_nothing_even_outside_a_change) {
    rows_try(reads, read_try);
}

/* Calls that the twin makes outside a change, and the subject inside one that succeeds. What is
 * held takes effect after the calls that follow it, so only the last may be or bring on such. */
static struct script {
    int count;
    const struct call_row *rows[MOST_CALLS];
    uint64_t seeds[MOST_CALLS];
    bool succeeded[MOST_CALLS]; /* outside */
    bool showed;                /* the last changed the description there */
    davit_scope feature;
} script;

static struct call script_draw(int i) {
    random_seed(script.seeds[i]);
    return call_draw(script.rows[i], script.feature, DAVIT_NO_ACTOR);
}

/* Describing numbers the actors that it meets, and the twins are described at different times. */
static const char *peek(struct transcript *into, unsigned parts) {
    const struct known_counts known = game->known;
    game_describe(into, parts);
    game->known = known;
    return into->text;
}

static void script_keep_scope(davit_scope feature) {
    scope_number(script.feature = feature);
}

static void script_run_outside(void) {
    for (int i = 0; i < script.count; i++) {
        if (script.count == 1) peek(&before, WITH_ORDER);
        struct call call = script_draw(i);
        script.succeeded[i] = call_make(&call) == DAVIT_OK;
    }
    script.showed = script.count == 1 && strcmp(before.text, peek(&after, WITH_ORDER));
}

/* With no call before it, its subject is older than the change. A level that is travelled to is
 * placed at once, and an actor that is destroyed loses its object; the rest must still be there. */
static void lone_call_check(const struct call_row *row, bool called_back) {
    const char *now = peek(&after, WITH_ORDER);
    twins_note(game->trace.text);
    transcript_cut(&game->trace, 0);
    if (row->behaviour == HELD) {
        twins_fail_if(row == ROW_OF(level_travel) ? lines_first_lost(before.text, now)
                                                  : lines_difference(before.text, now),
                      "a held call showed before the commit");
        twins_fail_if(called_back ? "" : NULL, "a held call called back before the commit");
    }
    proofs[row - call_rows] +=
        script.showed && (row->behaviour == HELD || strcmp(before.text, now));
}

static void script_run_inside(davit_scope feature) {
    script_keep_scope(feature);
    for (int i = 0; i < script.count; i++) {
        struct call call = script_draw(i);
        if (!script.succeeded[i]) continue;
        int callback_count = game->callback_count;
        if (script.count == 1) peek(&before, WITH_ORDER);
        twins_fail_if(call_make(&call) ? game->trace.text : NULL, "a call failed only in a change");
        if (script.count == 1) lone_call_check(call.row, game->callback_count != callback_count);
    }
}

/* Activates the feature `script` in a game, and gives the scope that holds it. */
static davit_scope script_ask(int which, int world, void (*run)(davit_scope feature)) {
    turn_begin(which, 0);
    transcript_add(&game->trace, "activate script in %s", world_names[world]);
    game->script = run;
    assert_ok(davit_feature_activate(game->worlds[world], "script"));
    return game->worlds[world];
}

static void script_end(int world) {
    twins_note(games[SUBJECT].trace.text);
    twins_compare(WITH_OBJECTS);
    for (game = games; game < games + GAMES; game++) {
        assert_ok(davit_feature_deactivate(game->worlds[world], "script"));
        assert_ok(davit_host_tick(game->fixture.host, FRAME_DT));
    }
}

static void script_try(void) {
    int world = (int)(twins_draw() % WORLDS);
    script_ask(TWIN, world, script_keep_scope);
    assert_ok(davit_host_settle(game->fixture.host, FRAME_DT));
    decoy_ask(world);
    script_run_outside();
    davit_host_settle(game->fixture.host, FRAME_DT);
    bool was_tried = decoy_was_tried();

    script_ask(SUBJECT, world, script_run_inside);
    decoy_ask(world);
    davit_host_settle(game->fixture.host, FRAME_DT);
    twins_fail_if(decoy_was_tried() == was_tried ? NULL : game->trace.text,
                  "only one of the twins cancelled a switch");
    script_end(world);
}

static bool changes(const struct call_row *row) {
    return (row->behaviour == UNDONE || row->behaviour == HELD) && !row->only_in_hook;
}

static void lone_call_try(const struct call_row *row) {
    script = (struct script){.count = 1, .rows = {row}, .seeds = {twins_draw()}};
    script_try();
}

TEST(a_call_shows_at_once_if_it_is_undone_and_at_the_commit_if_it_is_held) {
    rows_try(changes, lone_call_try);
}

static bool holds(const struct call_row *row) {
    return row->behaviour == HELD || row->may_hold;
}

static void last_call_try(const struct call_row *last) {
    script = (struct script){.count = MOST_CALLS};
    for (int i = 0; i < MOST_CALLS; i++) {
        const struct call_row *row = last;
        while (i < MOST_CALLS - 1 &&
               (!changes(row) || holds(row) || twins_draw() % 16 >= (uint64_t)row->weight))
            row = &call_rows[twins_draw() % CALL_COUNT];
        script.rows[i] = row;
        script.seeds[i] = twins_draw();
    }
    script_try();
    proofs[last - call_rows] += script.succeeded[MOST_CALLS - 1];
}

TEST(a_change_that_succeeds_ends_as_its_calls_would_outside_one) {
    rows_try(holds, last_call_try);
}

static bool counts_once(const struct call_row *row) {
    return row == ROW_OF(fact_state) || row == ROW_OF(tag_add) || row == ROW_OF(vote_cast) ||
           row == ROW_OF(feature_activate);
}

static void script_state_again(davit_scope feature) {
    const struct call_row *row = script.rows[0];
    const struct known_counts known = game->known;
    (void)feature;
    for (int i = 0; i < known.calls; i++) {
        struct call again = game->calls[i];
        struct call withdrawal = again;
        if (again.row != row) continue;
        withdrawal.row = row == ROW_OF(fact_state)  ? ROW_OF(fact_withdraw)
                         : row == ROW_OF(tag_add)   ? ROW_OF(tag_remove)
                         : row == ROW_OF(vote_cast) ? ROW_OF(entry_release)
                                                    : ROW_OF(feature_deactivate);
        if (call_make(&withdrawal)) continue;
        assert_ok(call_make(&again));
        proofs[row - call_rows]++;
    }
    game->known = known;
}

static void script_do_nothing(davit_scope feature) {
    (void)feature;
}

static void state_again_try(const struct call_row *row) {
    script = (struct script){.rows = {row}};
    for (int which = 0; which < GAMES; which++) {
        script_ask(which, 0, which == SUBJECT ? script_state_again : script_do_nothing);
        assert_ok(davit_host_settle(game->fixture.host, FRAME_DT));
    }
    script_end(0);
}

TEST(what_a_change_withdraws_and_states_again_is_kept) {
    rows_try(counts_once, state_again_try);
}

static void on_heard(davit_scope scope, const davit_event *event, void *user) {
    (void)scope, (void)user;
    record("%s", event->text);
}

static davit_status do_what_stays(davit_scope feature) {
    davit_type fuel;
    assert_ok(davit_type_find(feature, "Fuel", sizeof(int32_t), &fuel));
    *(int32_t *)davit_component_get(feature, first_of("Cart"), fuel) = 7;
    assert_ok(davit_event_emit(feature, DAVIT_NO_ACTOR, davit_name_intern(feature, "bang"), NULL));
    davit_log(feature, DAVIT_LOG_INFO, "a line");
    return davit_fail(feature, "a cause");
}

CHANGE_TEST(events_log_lines_errors_and_raw_writes_stay_and_no_other_call_does) {
    assert_ok(activate("yard"));
    davit_actor cart = spawn("Cart");
    assert_ok(davit_event_subscribe(fx.world, DAVIT_NO_ACTOR, "bang", on_heard, NULL, NULL));
    feature_add("{'name': 'loud', 'requires': ['yard']}", PLUGIN(.on_activate = do_what_stays));
    assert_fails(activate("loud"), DAVIT_FAILED, "a cause");
    assert_contains(fx.log, "a line");
    ck_assert_int_eq(record_count("bang"), 1);
    assert_value(cart, "Fuel.litres", 7);
    ROWS(row)
    assert_that((row->behaviour == STAYS) ==
                (row == ROW_OF(event_emit) || row == ROW_OF(event_emit_struct) ||
                 row == ROW_OF(log_write) || row == ROW_OF(error_set)));
}
