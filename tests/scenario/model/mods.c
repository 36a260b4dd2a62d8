/* Random mods that require, use, provide and conflict with each other, under random changes. A
 * plain model says which changes fail and what is active. The rest must be as in a fresh load. */
#include "../saves/saving.h"
#include "seeds.h"

#include <string.h>

/* Mod 0 is `m0`, and so on. The next two may provide the name of mod 0. A set is a bit for each. */
enum { MODS = 8, PROVIDERS = 2, EXPERIENCES = 4, STEPS = 30, USUAL_SEEDS = 24, SHARDS = 2 };
#define HAS(set, i) ((set) >> (i)&1U)
#define MODS_EACH(i, set)                                                                          \
    for (int i = 0; i < MODS; i++)                                                                 \
        if (HAS(set, i))

static struct mod {
    unsigned required, conflicts;
    unsigned with[2]; /* for an action, and for a call */
    bool provides;
} mods[MODS];

static struct setup {
    unsigned listed, with;
    bool waives_all;
} setups[EXPERIENCES];

static struct state {
    int setup;
    unsigned held, active;
    int stand_in; /* what meets a requirement of mod 0 */
} state;

static unsigned some_of(unsigned set, int one_in) {
    unsigned chosen = 0;
    MODS_EACH(i, set) chosen |= (unsigned)!random_below(one_in) << i;
    return chosen;
}

static unsigned one_or_two(void) {
    return 1U << random_below(MODS) | (random_below(3) ? 0 : 1U << random_below(MODS));
}

static const char *names_of(unsigned set, const char *format) {
    const char *text = "";
    MODS_EACH(i, set) text = text_of(format, text, i);
    return text;
}

#define JSON_NAMES "%s'm%d',"

/* It adds to a setting of its own, gives carts a partner's type, and spawns a partner's class. */
static const char *actions_with(unsigned with, const char *setting, int value) {
    const char *names = names_of(with, JSON_NAMES);
    int partner = __builtin_ctz(with);
    return text_of("{'type': 'override', 'setting': '%s', 'add': 1, 'with': [%s]},"
                   "{'type': 'add_components', 'class': 'Cart', 'with': [%s],"
                   " 'components': {'m%d:Part': {'maker': %d}}},"
                   "{'type': 'spawn_actors', 'class': 'm%d:Thing', 'with': [%s]}",
                   setting, names, names, partner, value, partner, names);
}

static bool joints_fail;

static davit_status joint_open(davit_scope joint, void *user) {
    DAVIT_TRY(davit_vote_cast(joint, text_of("call%d", (int)((struct mod *)user - mods)), NULL));
    return joints_fail ? davit_fail(joint, "sabotaged") : DAVIT_OK;
}

static davit_status mod_activate(davit_scope feature) {
    davit_feature_info info = {0};
    const char *names[MODS + 1] = {0};
    int count = 0;
    assert_ok(davit_feature_describe(feature, NULL, &info));
    struct mod *mod = &mods[info.name[1] - '0'];
    MODS_EACH(i, mod->with[1]) names[count++] = text_of("m%d", i);
    return davit_feature_with(feature, names, joint_open, mod);
}

static void mods_add(void) {
    for (int i = 0; i < MODS; i++) {
        const struct mod *mod = &mods[i];
        feature_add(text_of("{'name': 'm%d', 'requires': [%s 'yard'], 'uses': [%s], 'conflicts':"
                            " [%s], 'provides': [%s], 'components': {'Part': {'maker': {'type':"
                            " 'i32'}}}, 'classes': {'Thing': {}}, 'actions': [%s]}",
                            i, names_of(mod->required, JSON_NAMES),
                            names_of(mod->with[0] | mod->with[1], JSON_NAMES),
                            names_of(mod->conflicts, JSON_NAMES), mod->provides ? "'m0'" : "",
                            actions_with(mod->with[0], text_of("action%d", i), i)),
                    PLUGIN(.on_activate = mod_activate));
    }
}

static void content_draw(void) {
    const char *all_pairs = "";
    for (int i = 0; i < MODS; i++) {
        bool is_provider = i && i <= PROVIDERS;
        mods[i] = (struct mod){.provides = is_provider && random_below(3)};
        mods[i].required = is_provider ? 0 : some_of((1U << i) - 1, 4);
        mods[i].conflicts = some_of((1U << MODS) - 1, 24);
        mods[i].with[0] = one_or_two();
        mods[i].with[1] = one_or_two();
        for (int j = 0; j < i; j++) all_pairs = text_of("%s['m%d', 'm%d'],", all_pairs, i, j);
    }
    for (int i = 0; i < EXPERIENCES; i++) {
        struct setup *setup = &setups[i];
        setup->listed = i ? some_of((1U << MODS) - 1, 3) : 0;
        setup->with = one_or_two();
        setup->waives_all = !random_below(3);
        experience_write(
            text_of("e%d", i),
            text_of("'features': [%s 'yard'], 'allow_conflicts': [%s], 'actions': [%s]",
                    names_of(setup->listed, JSON_NAMES), setup->waives_all ? all_pairs : "",
                    actions_with(setup->with, "listed", MODS)));
    }
}

static unsigned answering(unsigned among, int name) {
    unsigned found = among & 1U << name;
    MODS_EACH(i, name ? 0 : among) found |= (unsigned)mods[i].provides << i;
    return found;
}

static bool are_two(unsigned set) {
    return set & (set - 1);
}

static bool is_unclear(unsigned active, unsigned with) {
    return HAS(with, 0) && are_two(answering(active, 0));
}

static bool all_there(unsigned with) {
    MODS_EACH(i, with) if (!answering(state.active, i)) return false;
    return true;
}

static unsigned dependants_in(unsigned set) {
    unsigned found = 0;
    MODS_EACH(i, set) found |= HAS(mods[i].required, 0) << i;
    return found;
}

/* Works out the rest of `next` from its setup and holds. False if the host has to refuse it. */
static bool model_resolve(struct state *next, bool is_switch) {
    const struct setup *setup = &setups[next->setup];
    unsigned candidates = answering((setup->listed | next->held) & ~1U, 0);
    next->stand_in = candidates ? __builtin_ctz(candidates) : 0;
    unsigned replaced = candidates ? 1 : 0;
    bool relists = HAS(setup->listed, 0) && replaced && !HAS(mods[next->stand_in].conflicts, 0);
    next->active = (setup->listed & ~(relists ? 1U : 0)) | next->held;
    if (relists && !is_switch && !state.stand_in) return false;
    for (int i = MODS - 1; i > 0; i--) {
        if (HAS(next->active, i)) next->active |= mods[i].required & ~replaced;
    }
    if (are_two(candidates) && (dependants_in(next->active) || HAS(setup->listed, 0))) return false;
    if (dependants_in(next->active & state.active) && next->stand_in != state.stand_in)
        return false;
    MODS_EACH(i, next->active) {
        if (is_unclear(next->active, mods[i].with[0] | mods[i].with[1])) return false;
        MODS_EACH(other, setup->waives_all ? 0 : mods[i].conflicts) {
            if (answering(next->active & ~(1U << i), other)) return false;
        }
    }
    return !is_unclear(next->active, setup->with);
}

static void world_check(davit_scope world) {
    ck_assert_str_eq(active_in(world), text_of("%syard", names_of(state.active, "%sm%d ")));
    int things = all_there(setups[state.setup].with);
    ck_assert_double_eq(davit_setting_get(world, "listed", 0), things);
    for (int i = 0; i < MODS; i++) {
        bool acts = HAS(state.active, i) && all_there(mods[i].with[0]);
        ck_assert_double_eq(davit_setting_get(world, text_of("action%d", i), 0), acts);
        ck_assert_double_eq(davit_setting_get(world, text_of("call%d", i), 0),
                            HAS(state.active, i) && all_there(mods[i].with[1]));
        things += acts;
    }
    ck_assert_int_eq(count_in(world, "Actor"), things + 1);
}

/* Providers first, since a dependant that is there cannot be given another. */
static void fresh_compare(void) {
    davit_scope fresh = world_add("fresh", DAVIT_STANDALONE);
    unsigned first = answering(state.held & ~1U, 0) & 1U << state.stand_in;
    MODS_EACH(i, first) assert_ok(feature_start(fresh, text_of("m%d", i)));
    assert_ok(switch_in(fresh, text_of("e%d", state.setup)));
    MODS_EACH(i, state.held) assert_ok(feature_start(fresh, text_of("m%d", i)));
    spawn_in(fresh, "Cart");
    world_check(fresh);
    ck_assert_str_eq(snapshot_of(fx.world), snapshot_of(fresh));
    assert_ok(davit_world_destroy(fresh));
}

/* Letting go cannot fail, so a provider that is let go stays for those it stands in for. */
static bool would_linger(int mod) {
    return mod && mod == state.stand_in && !HAS(setups[state.setup].listed, mod) &&
           (dependants_in(state.active) || HAS(setups[state.setup].listed, 0));
}

static void step(void) {
    struct state next = state;
    int kind = random_below(8), mod = random_below(MODS);
    const char *name = text_of("m%d", mod), *before = snapshot_of(fx.world);
    joints_fail = kind < 7 && !random_below(6);
    log_clear(&fx);
    davit_status status = DAVIT_OK;
    if (kind < 2) {
        status = switch_to(text_of("e%d", next.setup = random_below(EXPERIENCES)));
    } else if (kind == 6) {
        status = reload(HAS(state.active, mod) ? name : "yard");
    } else if (kind == 7) {
        status = load(save());
    } else if (!HAS(state.held, mod)) {
        next.held |= 1U << mod;
        status = activate(name);
    } else if (!would_linger(mod)) {
        next.held &= ~(1U << mod);
        status = deactivate(name);
    }
    bool is_sabotaged = joints_fail && status == DAVIT_FAILED;
    joints_fail = false;
    ck_assert_msg(is_sabotaged || !status == model_resolve(&next, kind < 2),
                  "step %d on %s in e%d: %s", kind, name, next.setup,
                  status ? fx.log : "it should have failed");
    if (status)
        assert_unchanged(fx.world, before);
    else
        state = next;
    world_check(fx.world);
    fresh_compare();
}

TEST_EACH(mods_end_as_in_a_fresh_load_or_fail_as_the_model_says, SHARDS) {
    struct seeds seeds = seeds_wanted(USUAL_SEEDS);
    for (uint64_t seed = seeds.first + (uint64_t)_i; seed < seeds.end; seed += SHARDS) {
        harness_start();
        random_seed(seed);
        content_draw();
        mods_add();
        state = (struct state){0};
        assert_ok(switch_to("e0"));
        spawn("Cart");
        for (int i = 0; i < STEPS; i++) step();
        fixture_close(&fx);
    }
}
