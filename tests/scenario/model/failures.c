/* One of the twins also tries changes that fail. That must not show, then or later. */
#include "harness.h"
#include "seeds.h"
#include "twins.h"

#include <string.h>

enum { SHARDS = 2, USUAL_SEEDS = 160, ROUNDS = 5, FIRST_STEPS = 10, STEPS = 3 };
enum { CALLS_BY_CALLBACKS = 30, LATEST_REFUSAL = 150 };
enum change_kind { ACTIVATION, SWITCH, RELOAD, CHANGE_KINDS };

struct attempt {
    enum change_kind kind;
    const char *name; /* of the feature or the experience */
    struct culprit culprit;
};

static bool is_active(int feature, int world) {
    const char *names[FEATURES];
    for (size_t i = davit_feature_list(game->worlds[world], names, FEATURES); i-- > 0;)
        if (!strcmp(names[i], feature_names[feature])) return true;
    return false;
}

/* Draws a change and a hook, and says whether that change would run that hook. */
static bool attempt_draw(struct attempt *attempt) {
    int world = random_below(WORLDS);
    int feature = random_below(FEATURES);
    int experience = random_below(EXPERIENCES);
    int culprit = random_below(FEATURES);
    int hook = random_below(1 + ACTIONS);
    *attempt = (struct attempt){
        random_below(CHANGE_KINDS), feature_names[feature], {feature_names[culprit], world, hook}};
    if (attempt->kind == RELOAD)
        return is_active(culprit, world) &&
               (culprit == feature || (culprit == BETA && feature == ALPHA));
    if (attempt->kind == ACTIVATION)
        return !is_active(culprit, world) &&
               (culprit == feature || (culprit == ALPHA && feature == BETA));

    attempt->name = experience_names[experience];
    if (random_below(2))
        return !is_active(culprit, world) && (experience == NIGHT || culprit == ALPHA);
    const char *running = experience_of(game->worlds[world]).name;
    attempt->culprit.source = attempt->name;
    return hook > 0 && (!running || strcmp(running, attempt->name));
}

static davit_status attempt_ask(const struct attempt *attempt) {
    static const char *const verbs[CHANGE_KINDS] = {"activate", "switch to", "reload"};
    davit_scope world = game->worlds[attempt->culprit.world];
    transcript_add(&game->trace, "ONLY HERE: %s %s, to fail in %s at hook %d of %s",
                   verbs[attempt->kind], attempt->name, world_names[attempt->culprit.world],
                   attempt->culprit.hook, attempt->culprit.source);
    return attempt->kind == ACTIVATION ? davit_feature_activate(world, attempt->name)
           : attempt->kind == SWITCH   ? davit_experience_switch(world, attempt->name)
                                       : davit_feature_reload(world, attempt->name);
}

/* A quarter of them may run out of memory before they come to the hook that fails. */
static void change_fail(void) {
    static struct transcript after;
    const char *before = twins_compare(WITH_ALL);
    turn_begin(SUBJECT, twins_draw());
    const struct known_counts known = game->known;
    struct attempt attempt;
    while (!attempt_draw(&attempt)) continue;
    assert_ok(attempt_ask(&attempt));
    bool lacks_memory = random_below(4) == 0;
    if (lacks_memory) {
        int nth = 1 + random_below(LATEST_REFUSAL);
        bool for_good = random_below(2);
        transcript_add(&game->trace, "allocation %d fails%s", nth,
                       for_good ? ", and all after it" : "");
        memory_refuse(&game->fixture, nth, for_good);
    } else {
        decoy_ask(random_below(WORLDS));
    }

    game->culprit = attempt.culprit;
    game->calls_left = CALLS_BY_CALLBACKS;
    davit_status status = davit_host_settle(game->fixture.host, FRAME_DT);
    game->culprit = (struct culprit){0};
    memory_allow(&game->fixture);
    transcript_add(&game->trace, "it ends as %s: %s", davit_status_name(status),
                   davit_error(game->fixture.game));
    twins_note(game->trace.text);

    game->known = known;
    twins_fail_if(status ? NULL : "", "the change did not fail");
    twins_fail_if(lines_difference(before, game_describe(&after, WITH_ALL)),
                  "a failed change left a trace");
    twins_fail_if(lacks_memory || decoy_was_tried() ? NULL : "",
                  "a failed change cancelled a switch");
}

TEST_EACH(a_host_that_tried_failing_changes_plays_like_one_that_did_not, SHARDS) {
    struct seeds seeds = seeds_wanted(USUAL_SEEDS);
    game_files_write();
    for (uint64_t seed = seeds.first + _i; seed < seeds.end; seed += SHARDS) {
        twins_open(seed);
        /* Some start early, when the change is the first to need a table, a column or a name. */
        twins_play(seed % 5 ? FIRST_STEPS : 1);
        for (int round = 0; round < ROUNDS; round++) {
            change_fail();
            twins_play(STEPS);
        }
        twins_compare(WITH_ALL);
        twins_close();
    }
    for (int i = 0; i < CALL_COUNT && seeds.end - seeds.first >= USUAL_SEEDS; i++)
        ck_assert_msg(successes_in_failing_changes[i], "%s never succeeded", call_rows[i].member);
}
