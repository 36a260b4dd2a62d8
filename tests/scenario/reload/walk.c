/* However often its files were edited and reloaded, a world has the structure of a fresh load. */
#include "engine.h"

enum { SEEDS = 5, EDITS = 20 };

#define ADD(class, components)                                                                     \
    "{'type': 'add_components', 'class': '" class "', 'components': {" components "}"
#define OVERRIDE(class, field, members)                                                            \
    "{'type': 'override', 'class': '" class "', 'field': '" field "', " members "}"

static const char *const parents[] = {"Actor", "Crate", "Cart", "Truck", "Rocket"};
static const char *const components[] = {"", "'Sail': {}", "'Sail': {'area': 5}, 'Body': {}",
                                         "'Body': {'gear': 4}", "'Fuel': {'litres': 1}"};
static const char *const actions[] = {
    ADD("Boat", "'Body': {'mass': 3}") "}",
    ADD("Cart", "'Body': {}, 'Sail': {}") ", 'when': ['crewed']}",
    ADD("Cart", "'Plating': {'thickness': 9}") ", 'priority': 1}",
    ADD("Rocket", "'Fuel': {}") "}",
    ADD("Actor", "'Sail': {'area': 8}") "}",
    OVERRIDE("Actor", "Body.mass", "'multiply': 2"),
    OVERRIDE("Boat", "Sail.area", "'set': 3"),
    OVERRIDE("Cart", "Fuel.litres", "'add': 1, 'when': ['crewed']"),
    "{'type': 'spawn_actors', 'class': 'Boat', 'count': 2, 'tags': ['red']}",
    "{'type': 'spawn_actors', 'class': 'Rocket'}"};
static const char *const features[] = {"harbour", "harbour", "engine", "yard", "armour"};

static const char *some_actions(void) {
    return random_items(actions, LENGTH(actions), 4);
}

static void content_edit(void) {
    const char *parent = parents[random_below(LENGTH(parents))];
    const char *own = components[random_below(LENGTH(components))];
    manifest_write("harbour",
                   text_of("'requires': ['armour', 'engine'],"
                           "'components': {'Sail': {'area': {'type': 'f32', 'default': 1}}},"
                           "'classes': {'Boat': {'extends': '%s', 'components': {%s}},"
                           "            'Ferry': {'extends': 'Boat'}}, 'actions': [%s %s]",
                           parent, own, some_actions(), STEP("last")));
    library_write("engine", random_below(2) ? "engine1" : "engine2");
}

static const char *const classes[] = {"Boat", "Ferry", "Truck", "Rocket"};
static davit_actor residents[2 * LENGTH(classes)];

static davit_actor resident_spawn(davit_scope world, int place) {
    davit_actor actor = spawn_in(world, classes[place / 2]);
    if (place % 2) assert_ok(davit_fact_state(world, actor, "crewed", NULL));
    return actor;
}

static void residents_replace(void) {
    for (int left = 3; left > 0; left--) {
        int place = random_below(LENGTH(residents));
        assert_ok(davit_actor_destroy(fx.world, residents[place]));
        residents[place] = resident_spawn(fx.world, place);
        frames_run(1);
    }
}

/* Play goes on while it is paused, and then it is resumed or times out. */
static davit_status reload_with_pause(const char *feature, bool fails) {
    cue_set("last.activating", cue_pause);
    assert_ok(davit_feature_reload(fx.game, feature));
    frames_run(1);
    residents_replace();
    if (fails)
        clock_advance(11);
    else
        assert_ok(davit_pause_resume(fx.game, cue_paused));
    return settle();
}

static davit_status reload_at_random(bool fails) {
    const char *feature = features[random_below(LENGTH(features))];
    cue_set("last.activating", fails ? cue_fail : NULL);
    davit_status status = random_below(3) ? reload(feature) : reload_with_pause(feature, fails);
    cue_set("last.activating", NULL);
    return status;
}

static void fresh_compare(void) {
    int resources = resources_held();
    davit_scope fresh = world_add("fresh", DAVIT_STANDALONE);
    assert_ok(switch_in(fresh, "day"));
    for (int i = 0; i < LENGTH(residents); i++) resident_spawn(fresh, i);
    assert_unchanged(fx.world, snapshot_of(fresh));
    ck_assert_int_eq(resources_held(), 2 * resources);
    assert_ok(davit_world_destroy(fresh));
}

CHANGE_TEST_EACH(any_sequence_of_reloads_ends_with_the_structure_of_a_fresh_load, SEEDS) {
    random_seed(_i);
    plugin_write("engine", "engine1", "");
    experience_write("day",
                     text_of("'features': ['harbour', 'lamps'], 'actions': [%s]", some_actions()));
    content_edit();
    assert_ok(switch_to("day"));
    for (int i = 0; i < LENGTH(residents); i++) residents[i] = resident_spawn(fx.world, i);

    for (int edit = 0; edit < EDITS; edit++) {
        bool fails = random_below(4) == 0;
        const char *before = snapshot_of(fx.world);
        content_edit();

        assert_that((reload_at_random(fails) != DAVIT_OK) == fails);

        if (fails) assert_unchanged(fx.world, before);
        fresh_compare();
    }
}
