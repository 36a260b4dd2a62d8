/* The scenarios that go where plain play does not: into long waits, other values, and the middle of
 * something that takes time. */
#include "tools/soak/scenarios.h"
#include "tools/soak/script_builder.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A plugin may count the seconds itself, in a tick. */
enum { COUNTED_SECONDS = 660 };

static struct script_builder begin_playing(struct campaign *campaign) {
    struct script_builder builder = build_begin(campaign);
    build_enter_populated(&builder);
    script_add(&builder.script, "tick");
    return builder;
}

/* The frame lets a tick act on what an event has only noted. */
static void leave_at_once(struct script_builder *builder) {
    script_add(&builder->script, "tick");
    build_expect_baseline(builder);
}

/* One event at a time, since another might end what it begins. */
void soak_cut_short(struct campaign *campaign) {
    const struct interests *interests = &campaign->interests;
    const struct audience *own = &interests->own;
    const struct words *lists[] = {&own->actor_events, &own->world_events,
                                   &interests->declared.events, &interests->read.events};
    struct script_builder builder = begin_playing(campaign);
    build_expect_baseline(&builder);
    for (size_t list = 0; list < COUNT_OF(lists); list++) {
        for (size_t i = 0; i < lists[list]->count; i++) {
            const char *event = lists[list]->items[i];
            if (!(list == 2 ? audience_may_pick : audience_may_hear)(own, event)) continue;
            builder = begin_playing(campaign);
            if (list < 2) build_event(&builder, list ? "world" : NULL, event);
            if (list == 2) build_event_to_all(&builder, event);
            if (list == 3) build_event_as_read(&builder, event);
            leave_at_once(&builder);
        }
    }
    for (int backwards = 0; own->has_handler && backwards < 2; backwards++) {
        builder = begin_playing(campaign);
        build_shout(&builder, own, backwards);
        leave_at_once(&builder);
    }
}

/* It leaves just after each timer, which may have begun something too; and after a long time. */
void soak_long_waits(struct campaign *campaign) {
    const struct interests *interests = &campaign->interests;
    for (size_t count = 0; count <= interests->delay_count; count++) {
        struct script_builder builder = begin_playing(campaign);
        build_events(&builder);
        for (size_t i = 0; i < count; i++)
            script_add(&builder.script, "jump %u", interests->delays[i]);
        if (!count) {
            script_add(&builder.script, "jump 1 %d", COUNTED_SECONDS);
            build_events(&builder);
        }
        leave_at_once(&builder);
    }
}

enum level { USUAL, OTHER, LOW, ZERO, HIGH };

static bool is_whole(const struct note *field) {
    return field->count == DAVIT_KIND_I32 || field->count == DAVIT_KIND_I64 ||
           field->count == DAVIT_KIND_U64;
}

/* Its own fields may hold an index or a handle, so only what looks like an amount is touched, and
 * only lowered. NAN leaves one alone. */
static double number_at(const struct note *field, bool is_own, enum level level) {
    double usual = strtod(field->value, NULL);
    bool is_number =
        is_whole(field) || field->count == DAVIT_KIND_F32 || field->count == DAVIT_KIND_F64;
    if (!is_number || !(fabs(usual) < 1e8) || (is_own && (level == OTHER || level == HIGH)) ||
        ((is_own || level == LOW) && usual <= is_whole(field)))
        return NAN;
    switch (level) {
    case OTHER: return usual + 3;
    case LOW: return is_whole(field) ? ceil(usual / 20) : usual / 20;
    case ZERO: return 0;
    case HIGH: return usual > 10 ? usual * 10 : 100;
    default: return usual;
    }
}

/* For a field that is no number; or NULL. */
static const char *other_value(const struct note *field) {
    switch (field->count) {
    case DAVIT_KIND_BOOL: return strcmp(field->value, "true") ? "true" : "false";
    case DAVIT_KIND_NAME:
    case DAVIT_KIND_TEXT: return SAMPLE_WORD;
    case DAVIT_KIND_VEC2: return "3,3";
    case DAVIT_KIND_VEC3: return "3,3,3";
    case DAVIT_KIND_VEC4: return "3,3,3,3";
    default: return NULL;
    }
}

/* All of them, or `only` one: a branch may go by how one compares with another. */
static void set_fields(struct script_builder *builder, enum level level, bool own_ones,
                       const struct note *only) {
    NOTES_EACH(field, &builder->interests->fields) {
        bool is_own = note_is_own(builder->campaign->target, field);
        if (is_own != own_ones || (only && only != field)) continue;
        char digits[DAVIT_NUMBER_SIZE];
        const char *value = level == OTHER && !is_own ? other_value(field) : NULL;
        if (!isnan(number_at(field, is_own, level))) {
            davit_inspect_number(digits, number_at(field, is_own, level));
            value = digits;
        }
        for (size_t i = 0; value && i < builder->cast.count; i++) {
            script_say(&builder->script, "set", builder->cast.items[i], field->name);
            script_extend(&builder->script, value);
        }
    }
}

static void set_settings(struct script_builder *builder, enum level level) {
    static const char *const values[] = {[OTHER] = "3", [LOW] = "1", [ZERO] = "0", [HIGH] = "100"};
    const struct words *settings = &builder->interests->settings;
    for (size_t i = 0; i < settings->count; i++)
        script_say(&builder->script, "setting", settings->items[i], values[level]);
}

/* What belongs to others is set before the feature comes, and has to be the same when it has gone.
 */
static void try_level(struct campaign *campaign, enum level level, const struct note *only,
                      bool plays) {
    static const int amounts[] = {[OTHER] = -5, [LOW] = 30, [ZERO] = 95, [HIGH] = 1000};
    struct script_builder builder = build_begin(campaign);
    builder.sample.number = amounts[level];
    build_populate(&builder, CLASSES_EARLY);
    build_tags(&builder, "tag");
    set_fields(&builder, level, false, only);
    if (!only) set_settings(&builder, level);
    build_enter(&builder);
    build_populate(&builder, CLASSES_OWN);
    set_fields(&builder, level, true, only);
    if (plays) build_play(&builder, FEW_FRAMES);
    build_expect_baseline(&builder);
}

static void try_each_at(struct campaign *campaign, enum level level) {
    try_level(campaign, level, NULL, true);
    NOTES_EACH(field, &campaign->interests.fields) {
        if (!isnan(number_at(field, note_is_own(campaign->target, field), level)))
            try_level(campaign, level, field, true);
    }
}

/* A branch is entered and left, again and again. */
static void try_swings(struct campaign *campaign) {
    static const enum level levels[] = {LOW, USUAL, ZERO, USUAL};
    struct script_builder builder = begin_playing(campaign);
    build_loop(&builder, 0);
    NOTES_EACH(field, &campaign->interests.fields) {
        bool is_own = note_is_own(campaign->target, field);
        for (size_t i = 0; i < COUNT_OF(levels) && !isnan(number_at(field, is_own, LOW)); i++) {
            set_fields(&builder, levels[i], is_own, field);
            build_play(&builder, 1);
            build_longest_wait(&builder);
        }
    }
    script_add(&builder.script, "end");
    build_try(&builder);
}

/* Reading a setting once may be meant, as for one that a restart is needed for. */
static void try_late_settings(struct campaign *campaign) {
    struct script_builder builder = build_begin(campaign);
    build_cast(&builder, CLASSES_EARLY);
    build_enter(&builder);
    set_settings(&builder, OTHER);
    build_compare(&builder, "last");
    build_try(&builder);
}

static bool takes_word(const struct audience *own, const struct payloads *payloads, size_t index) {
    return audience_may_hear(own, payloads->events.items[index]) &&
           strstr(payloads->payloads.items[index], WORD_GAP);
}

/* A text in a payload may be compared with any that the plugin spells out. */
static void try_words(struct campaign *campaign, int number) {
    const struct interests *interests = &campaign->interests;
    const struct audience *own = &interests->own;
    struct script_builder builder = begin_playing(campaign);
    size_t length = builder.script.lines.count;
    builder.sample.number = number;
    for (size_t word = 0; word < own->names.count; word++) {
        builder.sample.word = own->names.items[word];
        for (size_t i = 0; i < interests->read.events.count; i++) {
            if (takes_word(own, &interests->read, i))
                build_event_as_read(&builder, interests->read.events.items[i]);
        }
        for (size_t i = 0; i < interests->declared.events.count; i++) {
            if (!takes_word(own, &interests->declared, i)) continue;
            build_event(&builder, "world", interests->declared.events.items[i]);
            build_event_to_all(&builder, interests->declared.events.items[i]);
        }
    }
    if (builder.script.lines.count > length)
        leave_at_once(&builder);
    else
        build_discard(&builder);
}

/* Each event comes twice in a row, as a start may without a stop. */
static void try_doubles(struct campaign *campaign) {
    struct script_builder builder = begin_playing(campaign), events = build_blank(campaign);
    events.cast = builder.cast;
    build_events(&events);
    for (size_t i = 0; i < events.script.lines.count; i++) {
        struct words words = {0};
        const char *line = events.script.lines.items[i];
        if (line_is(line, "shout", NULL)) line_split(line, &words);
        for (size_t word = 1; word < words.count; word++)
            script_add(&builder.script, "shout %s %s", words.items[word], words.items[word]);
        for (int twice = 0; !words.count && twice < 2; twice++)
            words_add(&builder.script.lines, line);
        words_free(&words);
    }
    if (events.script.lines.count)
        build_try(&builder);
    else
        build_discard(&builder);
    script_free(&events.script);
}

void soak_varied_values(struct campaign *campaign) {
    try_level(campaign, OTHER, NULL, false);
    try_each_at(campaign, LOW);
    campaign->leniency = LENIENT_OF_FAILURES;
    try_words(campaign, 1);
    try_words(campaign, 95);
    try_doubles(campaign);
    try_level(campaign, OTHER, NULL, true);
    try_each_at(campaign, ZERO);
    try_each_at(campaign, HIGH);
    if (campaign->interests.fields.count) try_swings(campaign);
    campaign->leniency = LENIENT_OF_ALL;
    if (campaign->interests.settings.count) try_late_settings(campaign);
}
