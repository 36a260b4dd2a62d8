#include "walk.h"

#include "steps.h"

#include <string.h>

enum { REENTRIES_A_STEP = 6 };

/* The change that is under way. */
static struct change {
    int holder;
    bool fails;
    int reentries;
    int item_count; /* before it */
    bool was_in_force[MOST_ITEMS], was_alive[MOST_ACTORS], was_deferred[MOST_ACTORS];
} change;

static void change_remember(void) {
    const struct model *model = &play.model;
    for (int i = 0; i < model->item_count; i++) change.was_in_force[i] = model->items[i].in_force;
    for (int i = 0; i < model->actor_count; i++) {
        change.was_alive[i] = model->actors[i].alive;
        change.was_deferred[i] = model->actors[i].deferred;
    }
    change.item_count = model->item_count;
}

static void change_take_back(void) {
    struct model *model = &play.model;
    for (int i = 0; i < model->item_count; i++) model->items[i].in_force = change.was_in_force[i];
    for (int i = 0; i < model->actor_count; i++) {
        model->actors[i].alive = change.was_alive[i];
        model->actors[i].deferred = change.was_deferred[i];
    }
}

static davit_status on_activate(davit_scope feature) {
    play.holders[change.holder] = feature;
    play.reentries = change.reentries;
    for (int i = pick(4); i > 0; i--) step_acquire(change.holder);
    for (int i = pick(3); i > 0; i--) step_take();
    /* A step taken while a change is being undone would stand, and the model has no word for it. */
    if (change.fails || fx.refuse_from) play.reentries = 0;
    return change.fails ? davit_fail(feature, "as planned") : DAVIT_OK;
}

/* Starts, stops or reloads a feature. */
static void change_make(int holder) {
    const char *name = holder_names[holder];
    const davit_scope before = play.holders[holder];
    bool is_active = davit_scope_is_open(before);
    bool stops = is_active && pick(2);
    change = (struct change){.holder = holder, .fails = !stops && !pick(3)};
    change.reentries = play.reentries;
    if (!stops) play.reentries = 0;
    play.holds_back = !stops;
    change_remember();
    record("%s(%s%s){",
           stops       ? "stop"
           : is_active ? "reload"
                       : "start",
           name, change.fails ? ",fails" : "");
    davit_status status = stops       ? davit_feature_deactivate(fx.world, name)
                          : is_active ? davit_feature_reload(fx.world, name)
                                      : davit_feature_activate(fx.world, name);
    if (!status) status = davit_host_settle(fx.host, FRAME_DT);
    play.holds_back = false;
    record("}");
    if (status && status != DAVIT_NO_MEMORY && !change.fails)
        play_fail(text_of("%s", davit_error(fx.world)));
    if (status) {
        play.holders[holder] = before;
        change_take_back();
        return;
    }
    if (holder == DEFINER) play.model.has_definer = !stops;
    for (int i = 0; i < (stops ? play.model.item_count : change.item_count); i++)
        if (play.model.items[i].holder == holder) play.model.items[i].in_force = false;
}

static void steps_take_locked(void) {
    record("lock{");
    assert_ok(davit_world_lock(fx.world));
    play.holds_back = true;
    for (int i = pick(5); i > 0; i--) step_take();
    record("}");
    play.holds_back = false;
    assert_ok(davit_world_unlock(fx.world));
}

static void assert_agreement(void) {
    play.reentries = 0;
    /* What could not be done for want of memory is done when the next frame starts. */
    if (fx.refusals && fx.refuse_from) {
        memory_allow(&fx);
        frames_run(1);
    }
    for (int type = 0; type < TYPES && !fx.refuse_from; type++) {
        if (!play.model.accessors[type].type.id)
            davit_accessor_find(fx.world, play.model.types[type], &play.model.accessors[type]);
    }
    const char *fault = model_compare(&play.model);
    if (fault) play_fail(fault);
}

static void assert_all_is_undone(void) {
    for (int i = 0; i < play.model.actor_count; i++) {
        const struct model_actor *actor = &play.model.actors[i];
        if (actor->steps[OWN] || actor->steps[SCRIPTED]) play_fail("a component stayed");
        for (int item = 0; item < play.model.item_count; item++)
            if (play.model.items[item].attachments[i]) play_fail("an attachment stayed");
    }
}

static void walk_begin(const struct walk *walk) {
    memset(&play, 0, sizeof play);
    play.random = walk->seed;
    snprintf(play.title, sizeof play.title, "seed %llu, allocation %zu",
             (unsigned long long)walk->seed, walk->refuse_nth);
    record_clear();
    fixture_start();
    play.uses = walk->seed % 4 ? (unsigned)pick(USES_COUNT) : USES_COUNT - 1;
    play_define();
    play.holders[GAME] = fx.world;
    for (int holder = 0; holder < HOLDERS; holder++) {
        if (holder == GAME) continue;
        feature_add(text_of("{'name': '%s'}", holder_names[holder]),
                    PLUGIN(.on_register = holder == DEFINER ? foreign_define : NULL,
                           .on_activate = on_activate));
    }
    if (!walk->refuse_nth && !pick(4)) play_spread();
    if (walk->refuse_nth) memory_refuse(&fx, walk->refuse_nth, walk->for_the_step);
}

bool walk_run(struct walk walk) {
    walk_begin(&walk);
    for (int step = 0; step < walk.steps; step++) {
        play.reentries = walk.reenters ? REENTRIES_A_STEP : 0;
        int choice = pick(16);
        if (choice < 2)
            change_make(choice ? DEFINER : OTHER_FEATURE);
        else if (choice == 2)
            steps_take_locked();
        else if (choice == 3)
            frames_run(1);
        else
            step_take();
        assert_agreement();
    }
    bool refused = fx.refusals;
    if (!refused && strstr(fx.log, "handler")) play_fail(fx.log);
    fixture_close(&fx);
    assert_all_is_undone();
    return refused;
}
