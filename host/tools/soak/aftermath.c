/* The scenarios that play on when something has gone, to see who still reaches for it. */
#include "tools/soak/scenarios.h"
#include "tools/soak/script_builder.h"

/* Enough for pointers.h to see that each leaves more. */
enum { UNLOADINGS = 4 };

static void play_ground(struct script_builder *builder) {
    build_cast(builder, CLASSES_EARLY);
    script_add(&builder->script, "tick");
    build_events_for(builder, &builder->interests->others);
    build_play(builder, FEW_FRAMES);
    if (builder->interests->ground_delay)
        script_add(&builder->script, "jump %u", builder->interests->ground_delay);
}

void soak_left_behind(struct campaign *campaign) {
    struct script_builder builder = build_begin_fenced(campaign);
    for (int i = 0; i < UNLOADINGS; i++) {
        build_cast(&builder, CLASSES_EARLY);
        build_enter(&builder);
        build_cast(&builder, CLASSES_OWN);
        play_ground(&builder);
        script_say(&builder.script, "unload", campaign->target->name, NULL);
        play_ground(&builder);
        build_facts(&builder, "unready");
        build_destroy(&builder);
    }
    script_add(&builder.script, "tick %d", PLAY_FRAMES);
    build_try(&builder);
}

static struct words spawn_wave(struct script_builder *builder, int count) {
    for (int i = 0; i < count; i++) build_spawn(builder, CLASSES_ALL);
    build_facts(builder, "ready");
    build_play(builder, 1);
    struct words wave = builder->cast;
    builder->cast = (struct words){0};
    return wave;
}

static void play_on(struct script_builder *builder) {
    build_play(builder, FEW_FRAMES);
    for (size_t i = 0; i < builder->interests->delay_count; i++)
        script_add(&builder->script, "jump %u", builder->interests->delays[i]);
}

/* Each wave fills storage of its own, which is freed when the wave has gone while the other plays
 * on. A plugin may remember the first actor that it saw, or the last. */
static void try_waves(struct campaign *campaign, size_t leaving, bool only_facts) {
    struct script_builder builder = build_begin_fenced(campaign);
    build_enter(&builder);
    struct words waves[2];
    waves[0] = spawn_wave(&builder, DAVIT_PROBE_FIRST_ROWS);
    waves[1] = spawn_wave(&builder, DAVIT_PROBE_NEXT_ROWS);
    builder.cast = waves[leaving];
    if (only_facts)
        build_facts(&builder, "unready");
    else
        build_destroy(&builder);
    words_free(&builder.cast);
    builder.cast = waves[!leaving];
    play_on(&builder);
    build_destroy(&builder);
    play_on(&builder);
    build_cast(&builder, CLASSES_ALL);
    build_reload(&builder);
    play_on(&builder);
    build_try(&builder);
}

void soak_freed_memory(struct campaign *campaign) {
    bool has_facts = campaign->interests.facts.count || campaign->interests.other_facts.count;
    for (size_t leaving = 0; leaving < 2; leaving++) {
        try_waves(campaign, leaving, false);
        if (has_facts) try_waves(campaign, leaving, true);
    }
}
