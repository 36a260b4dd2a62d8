/* However a world came to an experience, it has the structure that a fresh load gives. */
#include "harness.h"

enum { SEEDS = 8, EXPERIENCES = 6, SETS = 3, SWITCHES = 25, RESIDENTS = 4 };

#define PLATING(class, members)                                                                    \
    "{'type': 'add_components', 'class': '" class "', 'components': {'Plating': " members "}"
#define OVERRIDE(field, members)                                                                   \
    "{'type': 'override', 'class': 'Cart', 'field': '" field "', " members "}"

/* Many of these tie, so that the names and the order of their listers decide. */
static const char *const actions[] = {
    PLATING("Cart", "{'thickness': 3}") "}",
    PLATING("Cart", "{'thickness': 4}") "}",
    PLATING("Cart", "{'thickness': 6}") ", 'priority': 1}",
    PLATING("Cart", "{'thickness': 7}") ", 'priority': 1, 'when': ['crewed']}",
    PLATING("Truck", "{'thickness': 8}") ", 'phase': -1}",
    PLATING("Crate", "{}") "}",
    OVERRIDE("Fuel.litres", "'set': 1"),
    OVERRIDE("Fuel.litres", "'set': 2"),
    OVERRIDE("Fuel.litres", "'add': 5, 'when': ['crewed']"),
    OVERRIDE("Plating.thickness", "'multiply': 2"),
    "{'type': 'override', 'setting': 'gravity', 'set': 3}",
    "{'type': 'override', 'setting': 'gravity', 'set': 4}",
    "{'type': 'spawn_actors', 'class': 'Crate', 'count': 2}",
    "{'type': 'spawn_actors', 'class': 'Truck', 'tags': ['red']}"};

static const char *const features[] = {"'lamps'", "'everything'", "'bolts'", "'rivets'"};
static const char *const sets[SETS] = {"'a_set.json'", "'m_set.json'", "'z_set.json'"};
static const char *const names[EXPERIENCES] = {"abbey", "castle", "field", "peak", "town", "zoo"};

static const char *some_actions(void) {
    return text_of("'actions': [%s]", random_items(actions, LENGTH(actions), 6));
}

static void content_write(void) {
    plugin_write("everything", "everything", "'requires': ['yard']");
    manifest_write("bolts", text_of("'requires': ['armour'], %s", some_actions()));
    manifest_write("rivets", text_of("'requires': ['armour'], %s", some_actions()));
    for (int i = 0; i < SETS; i++) experience_write(text_of("%c_set", sets[i][1]), some_actions());
    for (int i = 0; i < EXPERIENCES; i++) {
        const char *chosen = random_items(features, LENGTH(features), 3);
        const char *listed = random_items(sets, SETS, 2);
        experience_write(names[i], text_of("'features': [%s 'armour'], 'action_sets': [%s], %s",
                                           chosen, listed, some_actions()));
    }
    experience_write("doomed", text_of("'features': ['bolts', 'everything'], 'actions': [%s %s]",
                                       random_items(actions, LENGTH(actions), 6), STEP("last")));
    cue_set("last.activating", cue_fail);
}

static void residents_spawn(davit_scope world) {
    for (int i = 0; i < RESIDENTS; i++) {
        davit_actor actor = spawn_in(world, i % 2 ? "Truck" : "Cart");
        if (i / 2) assert_ok(davit_fact_state(world, actor, "crewed", NULL));
    }
    spawn_in(world, "Crate");
}

static const char *structure_of(davit_scope world) {
    return text_of("%s, gravity %g", snapshot_of(world), davit_setting_get(world, "gravity", 10));
}

static const char *fresh_structure(const char *experience) {
    davit_scope world = world_add("fresh", DAVIT_STANDALONE);
    assert_ok(switch_in(world, experience));
    residents_spawn(world);
    const char *structure = structure_of(world);
    assert_ok(davit_world_destroy(world));
    return structure;
}

CHANGE_TEST_EACH(any_sequence_of_changes_ends_with_the_structure_of_a_fresh_load, SEEDS) {
    const char *fresh[EXPERIENCES];
    random_seed(_i);
    content_write();
    for (int i = 0; i < EXPERIENCES; i++) fresh[i] = fresh_structure(names[i]);
    int running = 0;
    assert_ok(switch_to(names[running]));
    residents_spawn(fx.world);

    for (int step = 0; step < SWITCHES; step++) {
        int kind = random_below(8);
        if (kind == 0)
            assert_status(switch_to("doomed"), DAVIT_FAILED);
        else if (kind == 1)
            assert_ok(reload(random_below(2) ? "yard" : "armour"));
        else
            assert_ok(switch_to(names[running = random_below(EXPERIENCES)]));

        ck_assert_str_eq(structure_of(fx.world), fresh[running]);
    }
}
