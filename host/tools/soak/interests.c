#include "tools/soak/interests.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Other classes are spawned too, since a feature may go looking for actors. */
enum { MOST_CLASSES = 32, ENOUGH_CLASSES = 6, MOST_WORDS = 32, MOST_NAMES = 256 };
/* Ordinary play outlasts a shorter timer. */
static const double SHORTEST_DELAY = 0.5, LONGEST_DELAY = 100000;

bool note_is_own(const struct target *target, const struct note *note) {
    return target->is_experience || !word_compare(note->feature, target->name);
}

static bool learn_word(struct words *words, const char *word, size_t most) {
    return words->count < most && words_add_new(words, word);
}

/* Each feature tells of its folder, and then of being saveable. */
static bool is_saveable(const struct target *target, const struct notes *notes) {
    const struct note *end = notes->items + notes->count;
    bool has_any = false;
    for (const struct note *note = notes->items; note < end; note++) {
        if (note->kind != DAVIT_PROBE_FOLDER || !note_is_own(target, note)) continue;
        bool says_so = note + 1 < end && note[1].kind == DAVIT_PROBE_SAVEABLE;
        if (!says_so && !note->flag) return false;
        has_any |= says_so;
    }
    return has_any;
}

static bool is_early(const struct target *target, const struct note *class) {
    return !word_compare(class->feature, "host") || !note_is_own(target, class);
}

static void learn_classes(struct interests *interests, const struct target *target,
                          const struct notes *notes) {
    const struct note *end = notes->items + notes->count;
    struct words chosen = {0};
    for (const struct note *note = notes->items; note < end; note++) {
        if (note->kind == DAVIT_PROBE_TARGET && note_is_own(target, note))
            learn_word(&chosen, note->name, MOST_CLASSES);
    }
    for (const struct note *note = notes->items; note < end; note++) {
        if (note->kind == DAVIT_PROBE_CLASS && !is_early(target, note))
            learn_word(&chosen, note->name, MOST_CLASSES);
    }
    for (const struct note *note = end; note-- > notes->items;) {
        if (note->kind == DAVIT_PROBE_CLASS) learn_word(&chosen, note->name, ENOUGH_CLASSES);
    }
    words_free(&interests->classes);
    for (int early = 1; early >= 0; early--) {
        for (const struct note *note = notes->items; note < end; note++) {
            if (note->kind == DAVIT_PROBE_CLASS && is_early(target, note) == early &&
                words_have(&chosen, note->name))
                learn_word(&interests->classes, note->name, MOST_CLASSES);
        }
        if (early) interests->early_classes = interests->classes.count;
    }
    words_free(&chosen);
}

/* Those of an experience are itself and its action sets, as they are before any play: its features
 * are targets themselves, and play may switch to another. */
static void learn_holders(struct words *holders, const struct target *target,
                          const struct notes *notes) {
    if (!target->is_experience) {
        words_add(holders, target->name);
        return;
    }
    NOTES_EACH(note, notes) {
        if (note_tells_of_use(note) && !words_have(&target->peers, note->feature) &&
            word_compare(note->feature, "host"))
            words_add_new(holders, note->feature);
    }
}

/* A ground without code has nothing to be blamed for, so scripts name only what holds the rest. */
static void learn_footing(struct interests *interests, const struct target *target,
                          const struct notes *notes) {
    struct words held = {0};
    NOTES_EACH(note, notes) {
        if (note->kind == DAVIT_PROBE_REQUIRED && !note_is_own(target, note) &&
            !interests->ground_has_code)
            words_add(&held, note->name);
    }
    words_sort(&held);
    for (size_t i = 0; i < interests->ground.count; i++) {
        const char *feature = interests->ground.items[i];
        if (!words_search(&held, feature) || words_have(&interests->providers, feature) ||
            words_have(&interests->partners, feature))
            words_add(&interests->footing, feature);
    }
    words_free(&held);
}

void interests_learn_features(struct interests *interests, const struct target *target,
                              const struct notes *notes) {
    words_free(&interests->ground);
    words_free(&interests->footing);
    interests->is_data = true;
    NOTES_EACH(note, notes) {
        bool is_own = note_is_own(target, note);
        if (note->kind == DAVIT_PROBE_FEATURE) interests->keeps_mapped |= note->flag;
        if (note->kind == DAVIT_PROBE_FEATURE && !is_own) words_add(&interests->ground, note->name);
        if (note->kind != DAVIT_PROBE_FOLDER) continue;
        if (is_own)
            interests->is_data &= note->flag;
        else
            interests->ground_has_code |= !note->flag;
    }
    learn_footing(interests, target, notes);
    learn_holders(&interests->holders, target, notes);
    interests->is_saveable = is_saveable(target, notes);
}

static bool is_hosts_event(const char *name) {
    static const char *const names[] = {DAVIT_ACTOR_READY, "receiver_added", "receiver_removed",
                                        "extension_added", "extension_removed"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (!word_compare(name, names[i])) return true;
    }
    return false;
}

/* A fact's event comes only with the fact. A name has to be one plain word of a script. */
static bool learn_name(const struct interests *interests, struct audience *audience,
                       const char *name) {
    return !is_hosts_event(name) && !words_have(&interests->facts, name) &&
           !words_have(&interests->needy, name) && !words_have(&interests->other_facts, name) &&
           !strpbrk(name, " #\"[]=\\") && learn_word(&audience->names, name, MOST_NAMES);
}

static bool is_stated(const struct notes *sights, const struct note *asked) {
    NOTES_EACH(note, sights) {
        if (note->kind == DAVIT_PROBE_ASKED && note->count == DAVIT_STATES_FACT &&
            !strcmp(note->feature, asked->feature) && !word_compare(note->name, asked->name))
            return true;
    }
    return false;
}

/* A fact that it states itself is not for soak to state. */
static bool learn_question(struct interests *interests, const struct notes *sights,
                           const struct note *note) {
    switch (note->count) {
    case DAVIT_ASKS_FACT:
        return !is_hosts_event(note->name) && !is_stated(sights, note) &&
               learn_word(&interests->facts, note->name, MOST_WORDS);
    case DAVIT_ASKS_TAG: return learn_word(&interests->tags, note->name, MOST_WORDS);
    case DAVIT_ASKS_SETTING: return learn_word(&interests->settings, note->name, MOST_WORDS);
    case DAVIT_ASKS_TYPE: return learn_word(&interests->types, note->name, MOST_WORDS);
    default: return false;
    }
}

/* Names that are interned come first, since there may not be room for all. */
static bool learn_names(struct interests *interests, const struct target *target,
                        const struct notes *sights) {
    bool learnt = false;
    for (int spelled = 0; spelled < 2; spelled++) {
        NOTES_EACH(note, sights) {
            struct audience *audience =
                note_is_own(target, note) ? &interests->own : &interests->others;
            if (note->kind == DAVIT_PROBE_GIVEN && !strcmp(note->value, "event"))
                audience->has_handler = true;
            if (spelled ? note->kind == DAVIT_PROBE_WORD
                        : note->kind == DAVIT_PROBE_ASKED && note->count == DAVIT_ASKS_NAME)
                learnt |= learn_name(interests, audience, note->name);
        }
    }
    return learnt;
}

/* One delay serves for all that are between a half of it and it. */
static bool learn_delay(struct interests *interests, const struct note *note, bool is_own) {
    double seconds = strtod(note->value, NULL);
    if (seconds < SHORTEST_DELAY || seconds > LONGEST_DELAY) return false;
    unsigned delay = (unsigned)ceil(seconds), *delays = interests->delays;
    if (!is_own && delay > interests->ground_delay) interests->ground_delay = delay;
    size_t at = 0;
    while (at < interests->delay_count && delays[at] < delay) at++;
    if (!is_own || interests->delay_count == MOST_DELAYS ||
        (at < interests->delay_count && delays[at] < 2 * delay))
        return false;
    memmove(delays + at + 1, delays + at, (interests->delay_count++ - at) * sizeof *delays);
    delays[at] = delay;
    return true;
}

static bool learn_note(struct interests *interests, const struct note *note, bool is_own) {
    struct audience *audience = is_own ? &interests->own : &interests->others;
    struct words *events = note->flag ? &audience->actor_events : &audience->world_events;
    const bool is_needy = words_have(&interests->needy, note->name);
    switch (note->kind) {
    case DAVIT_PROBE_EVENT:
        if (words_have(&interests->in_lua, note->feature))
            words_add_new(&interests->lua_events, note->name);
        return !is_needy && learn_word(events, note->name, MOST_WORDS) && is_own;
    case DAVIT_PROBE_DECLARED:
        return !is_needy && learn_word(&audience->declared, note->name, MOST_WORDS) && is_own;
    case DAVIT_PROBE_HEARER: audience->has_handler = audience->has_lua_handler = true; return false;
    case DAVIT_PROBE_AWAITED:
        return is_own && learn_word(&interests->facts, note->name, MOST_WORDS);
    case DAVIT_PROBE_TYPE: return is_own && learn_word(&interests->types, note->name, MOST_WORDS);
    case DAVIT_PROBE_DELAY: return learn_delay(interests, note, is_own);
    default: return false;
    }
}

const char *payload_for(const struct payloads *payloads, const char *event) {
    for (size_t i = 0; i < payloads->events.count; i++) {
        if (!word_compare(payloads->events.items[i], event)) return payloads->payloads.items[i];
    }
    return NULL;
}

static bool learn_payload(struct payloads *payloads, const struct note *note) {
    bool is_new = words_add_new(&payloads->events, note->name);
    if (is_new) words_add(&payloads->payloads, note->value);
    return is_new;
}

bool audience_may_pick(const struct audience *audience, const char *event) {
    return words_have(&audience->declared, event) ||
           (audience->has_handler && words_have(&audience->names, event));
}

bool audience_may_hear(const struct audience *audience, const char *event) {
    return audience_may_pick(audience, event) || words_have(&audience->actor_events, event) ||
           words_have(&audience->world_events, event);
}

/* `path` is "Type.field". Either may have its feature before it. */
static bool is_asked_about(const struct words *types, const char *path) {
    path = name_without_feature(path);
    for (size_t i = 0; i < types->count; i++) {
        const char *type = name_without_feature(types->items[i]);
        size_t length = word_shared_length(type, path);
        if (!type[length] && strchr(".", path[length])) return true;
    }
    return false;
}

/* It is known by the first value that it is seen with. */
static void learn_field(struct interests *interests, const struct note *note, bool is_own) {
    NOTES_EACH(known, &interests->fields) {
        if (!strcmp(known->name, note->name)) return;
    }
    bool is_plain = note->count != DAVIT_KIND_ACTOR && note->count != DAVIT_KIND_LIST;
    if (is_plain && interests->fields.count < MOST_WORDS &&
        (is_own || is_asked_about(&interests->types, note->name)))
        notes_add_copy(&interests->fields, note);
}

/* What depends on the rest. Only the events that will be sent need a payload, and the first
 * declaration of one gives it. */
static bool learn_late_note(struct interests *interests, const struct note *note, bool is_own) {
    if (note->kind == DAVIT_PROBE_INITIAL) learn_field(interests, note, is_own);
    if (note->kind == DAVIT_PROBE_DECLARED && (audience_may_hear(&interests->own, note->name) ||
                                               audience_may_hear(&interests->others, note->name)))
        learn_payload(&interests->declared, note);
    if (note->kind == DAVIT_PROBE_READ) return learn_payload(&interests->read, note);
    return note->kind == DAVIT_PROBE_AWAITED && !words_have(&interests->facts, note->name) &&
           learn_word(&interests->other_facts, note->name, MOST_WORDS);
}

static void forget_word(struct words *words, const char *word) {
    struct words kept = {0};
    for (size_t i = 0; i < words->count; i++) {
        if (word_compare(words->items[i], word)) words_add(&kept, words->items[i]);
    }
    words_free(words);
    *words = kept;
}

/* Sent again and again, it would have the script quarantined. */
static bool learn_needy(struct interests *interests, const char *event) {
    struct audience *audiences[] = {&interests->own, &interests->others};
    for (size_t i = 0; i < COUNT_OF(audiences); i++) {
        forget_word(&audiences[i]->actor_events, event);
        forget_word(&audiences[i]->world_events, event);
        forget_word(&audiences[i]->declared, event);
        forget_word(&audiences[i]->names, event);
    }
    return words_add_new(&interests->needy, event);
}

/* The features of an experience are soaked by themselves, for what only their code shows. */
bool interests_learn(struct interests *interests, const struct target *target,
                     const struct trial *trial) {
    bool learnt = false;
    learn_classes(interests, target, &trial->notes);
    NOTES_EACH(note, &trial->sights) {
        if (note->kind == DAVIT_PROBE_NEEDY) learnt |= learn_needy(interests, note->name);
    }
    NOTES_EACH(note, &trial->notes)
    learnt |= learn_note(interests, note, note_is_own(target, note));
    NOTES_EACH(note, &trial->sights) {
        if (note->kind == DAVIT_PROBE_ASKED && !target->is_experience && note_is_own(target, note))
            learnt |= learn_question(interests, &trial->sights, note);
    }
    NOTES_EACH(note, &trial->notes)
    learnt |= learn_late_note(interests, note, note_is_own(target, note));
    return (!target->is_experience && learn_names(interests, target, &trial->sights)) || learnt;
}
