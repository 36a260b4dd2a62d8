/* The scenario that saves a world, loads it and plays on. */
#include "tools/soak/scenarios.h"
#include "tools/soak/script_builder.h"

#include <string.h>

/* A pointer, a static or a timer may show only in a new host, and a handle only in the same one. */
static const char *const resumes[] = {"resume afresh", "resume"};

static void expect_no_trace_of_load(struct script_builder *builder) {
    build_compare(builder, "unsaved");
    build_try(builder);
}

/* What comes before a load, and what follows. Time and new events can each show a difference, and
 * each hide one. */
static const struct sequel {
    int before, frames;
    bool plays;
} sequels[] = {{FEW_FRAMES, 0, false},
               {FEW_FRAMES, PLAY_FRAMES, false},
               {FEW_FRAMES, 4 * PLAY_FRAMES, false},
               {47, PLAY_FRAMES, false},
               {431, 5 * PLAY_FRAMES, false},
               {FEW_FRAMES, 1, true},
               {FEW_FRAMES, PLAY_FRAMES, true}};

static void try_resume(struct campaign *campaign, const char *resume, struct sequel sequel,
                       unsigned seconds) {
    struct script_builder builder = build_begin(campaign);
    build_enter_populated(&builder);
    build_play(&builder, sequel.before);
    words_add(&builder.script.lines, resume);
    if (seconds) script_add(&builder.script, "jump %u", seconds);
    if (sequel.frames) script_add(&builder.script, "tick %d", sequel.frames);
    if (sequel.plays) {
        build_events(&builder);
        build_cast(&builder, CLASSES_ALL);
        build_play(&builder, FEW_FRAMES);
    }
    expect_no_trace_of_load(&builder);
}

/* After each line, but for the names that the console makes up, which a load does not keep. */
static void try_resumes_in_own_script(struct campaign *campaign, const char *resume) {
    const struct words *lines = &campaign->interests.script;
    struct script_builder builder = build_begin(campaign);
    size_t first = 0;
    for (size_t i = 0; i < lines->count; i++) first = strchr(lines->items[i], '@') ? i : first;
    build_enter(&builder);
    for (size_t i = 0; i < lines->count; i++) {
        words_add(&builder.script.lines, lines->items[i]);
        if (i >= first) words_add(&builder.script.lines, resume);
    }
    script_add(&builder.script, "tick %d", PLAY_FRAMES);
    expect_no_trace_of_load(&builder);
}

/* What has no code gives the host nothing to lose, and is tried once. */
void soak_save_and_load(struct campaign *campaign) {
    const struct interests *interests = &campaign->interests;
    const struct sequel *playing_on = &sequels[COUNT_OF(sequels) - 1];
    if (!interests->is_saveable) campaign->leniency = LENIENT_OF_ALL;
    if (interests->is_data && !interests->is_saveable) {
        try_resume(campaign, resumes[0], *playing_on, 0);
        return;
    }
    for (size_t i = 0; i < COUNT_OF(resumes); i++) {
        for (size_t j = 0; j < COUNT_OF(sequels); j++)
            try_resume(campaign, resumes[i], sequels[j], 0);
        for (size_t j = 0; j < interests->delay_count; j++) {
            try_resume(campaign, resumes[i], *sequels, interests->delays[j]);
            try_resume(campaign, resumes[i], *playing_on, interests->delays[j]);
        }
        if (interests->script.count) try_resumes_in_own_script(campaign, resumes[i]);
    }
}
