#include "tools/inspector/history.h"

#include "tools/child.h"
#include "tools/console/command.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MESSAGES = 500,
    EVENTS = 512,
    EVENTS_OF_A_NAME =
        8, /* in one step; the rest are only counted, so that rare ones stay in sight */
    TALLIES = 256,
    EVENT_VALUES = 6,
    SHORT_TEXT = 48,
    FRAMES = 600,
    FRAME_FEATURES = 8 /* the costliest; the rest are added up */
};

struct past_message {
    double time;
    davit_log_level level;
    char feature[SHORT_TEXT * 3], text[SESSION_MESSAGE_SIZE];
};

/* Here and below, names are the host's, and last as long as it does. */
struct past_event {
    double time;
    const char *world, *name;
    davit_actor actor;
    uint64_t unlisted; /* how many of its name came after it, and were not kept */
    bool is_consumed, has_more_values;
    uint32_t value_count;
    struct past_value {
        davit_value value;
        char key[SHORT_TEXT], text[SHORT_TEXT];
    } values[EVENT_VALUES];
};

struct past_frame {
    const char *world;
    float seconds, unlisted;
    struct past_cost {
        const char *feature;
        float seconds;
    } costs[FRAME_FEATURES]; /* the largest first */
};

struct history {
    double start;
    uint64_t message_count, event_count, frame_count, trouble;
    uint64_t step;
    struct tally {
        const char *world, *name;
        uint64_t step, count, latest;
    } tallies[TALLIES]; /* by name, modulo their number */
    struct past_message messages[MESSAGES];
    struct past_event events[EVENTS];
    struct past_frame frames[FRAMES];
};

struct history *history_make(void) {
    struct history *history = should_have(calloc(1, sizeof *history));
    if (history) history->start = clock_seconds();
    return history;
}

/* A text that is too long ends in dots. */
static void copy_text(char *to, size_t size, const char *text) {
    size_t length = text ? strnlen(text, size) : 0;
    if (length < size) {
        memcpy(to, length ? text : "", length + 1);
        return;
    }
    for (length = size - sizeof "..."; length && (text[length] & 0xc0) == 0x80;) length--;
    memcpy(mempcpy(to, text, length), "...", sizeof "...");
}

void history_note_message(void *user, const davit_message *message) {
    struct history *history = user;
    struct past_message *past = &history->messages[history->message_count++ % MESSAGES];
    past->time = clock_seconds() - history->start;
    past->level = message->level;
    copy_text(past->feature, sizeof past->feature, message->feature);
    copy_text(past->text, sizeof past->text, message->text);
    history->trouble += message->level >= DAVIT_LOG_WARNING;
}

uint64_t history_trouble(const struct history *history) {
    return history->trouble;
}

static void copy_value(struct past_value *to, const davit_value *value) {
    to->value = *value;
    copy_text(to->key, sizeof to->key, value->key);
    if (value->kind == DAVIT_KIND_TEXT) copy_text(to->text, sizeof to->text, value->as.text);
    if (value->kind == DAVIT_KIND_LIST) copy_text(to->text, sizeof to->text, "[...]");
    if (value->kind == DAVIT_KIND_TEXT || value->kind == DAVIT_KIND_LIST)
        to->value = davit_value_text(NULL, to->text);
}

void history_note_event(void *user, const char *world, const davit_event *event, bool is_consumed) {
    struct history *history = user;
    struct tally *tally = &history->tallies[event->name.key % TALLIES];
    if (tally->name != event->text || tally->world != world || tally->step != history->step ||
        history->event_count - tally->latest > EVENTS)
        *tally = (struct tally){world, event->text, .step = history->step};
    if (++tally->count > EVENTS_OF_A_NAME) {
        history->events[tally->latest % EVENTS].unlisted++;
        return;
    }
    tally->latest = history->event_count;
    struct past_event *past = &history->events[history->event_count++ % EVENTS];
    past->time = clock_seconds() - history->start;
    past->world = world;
    past->name = event->text;
    past->actor = event->actor;
    past->is_consumed = is_consumed;
    past->unlisted = past->value_count = 0;
    const davit_value *value = event->payload;
    while (value && value->kind && past->value_count < EVENT_VALUES)
        copy_value(&past->values[past->value_count++], value++);
    past->has_more_values = value && value->kind;
}

static void rank_cost(struct past_frame *frame, struct past_cost cost) {
    struct past_cost *place = &frame->costs[FRAME_FEATURES - 1];
    if (place->feature && place->seconds >= cost.seconds) {
        frame->unlisted += cost.seconds;
        return;
    }
    frame->unlisted += place->seconds;
    for (; place > frame->costs && (!place[-1].feature || place[-1].seconds < cost.seconds);
         place--)
        *place = place[-1];
    *place = cost;
}

void history_note_frame(void *user, const struct frame_times *frame) {
    struct history *history = user;
    struct past_frame *past = &history->frames[history->frame_count++ % FRAMES];
    *past = (struct past_frame){.world = frame->world, .seconds = (float)frame->seconds};
    for (const struct feature_time *time = frame->features; time; time = time->next)
        rank_cost(past, (struct past_cost){time->feature, (float)time->seconds});
}

void history_begin_step(struct history *history) {
    history->step++;
}

/* The first that is still there, of a ring of `kept` that has had `count`. */
static uint64_t oldest_from(uint64_t first, uint64_t count, uint64_t kept) {
    return count > kept && first < count - kept ? count - kept : first;
}

static cJSON *begin_items(cJSON *json, uint64_t count) {
    json_add_count(json, "next", count);
    return json_add(json, "items", cJSON_CreateArray());
}

static void add_time(cJSON *item, double seconds) {
    json_add_count(item, "ms", (uint64_t)(seconds * 1e3));
}

void history_add_messages(const struct history *history, uint64_t first, cJSON *json) {
    static const char *const levels[] = {"debug", "info", "warning", "error"};
    cJSON *items = begin_items(json, history->message_count);
    for (uint64_t i = oldest_from(first, history->message_count, MESSAGES);
         i < history->message_count; i++) {
        const struct past_message *past = &history->messages[i % MESSAGES];
        cJSON *item = json_add(items, NULL, cJSON_CreateObject());
        json_add_count(item, "id", i);
        add_time(item, past->time);
        json_add_text(item, "level", levels[past->level % COUNT_OF(levels)]);
        json_add_text(item, "feature", past->feature);
        json_add_text(item, "text", past->text);
    }
}

static const char *world_name(struct console *console) {
    davit_world_info info = {0};
    davit_world_describe(console_world(console), &info);
    return info.name;
}

void history_add_events(const struct history *history, struct console *console, uint64_t first,
                        cJSON *json) {
    const char *world = world_name(console);
    cJSON *items = begin_items(json, history->event_count);
    for (uint64_t i = oldest_from(first, history->event_count, EVENTS); i < history->event_count;
         i++) {
        const struct past_event *past = &history->events[i % EVENTS];
        if (past->world != world) continue;
        cJSON *item = json_add(items, NULL, cJSON_CreateObject());
        json_add_count(item, "id", i);
        add_time(item, past->time);
        json_add_text(item, "name", past->name);
        const davit_value actor = davit_value_actor(NULL, past->actor);
        if (past->actor.id) json_add(item, "actor", value_json(console, &actor));
        cJSON *payload = json_add(item, "payload", cJSON_CreateObject());
        for (const struct past_value *at = past->values; at < past->values + past->value_count;
             at++)
            json_add(payload, at->key, value_json(console, &at->value));
        if (past->has_more_values) json_add(item, "has_more", cJSON_CreateTrue());
        if (past->is_consumed) json_add(item, "consumed", cJSON_CreateTrue());
        if (past->unlisted) json_add_count(item, "unlisted", past->unlisted);
    }
}

static unsigned long nanoseconds(float seconds) {
    return (unsigned long)lroundf(seconds * 1e9F);
}

/* There are hundreds of numbers each time, which as a tree would cost more than the frames did. So
 * "items" is written as text. A frame is its nanoseconds, those of the features that it does not
 * list, and then a name and nanoseconds for each that it does. */
void history_add_frames(const struct history *history, struct console *console, uint64_t first,
                        cJSON *json) {
    const char *world = world_name(console), *comma = "";
    struct buffer text = {0};
    FILE *out = buffer_open(&text);
    if (!out) return;
    fputc('[', out);
    for (uint64_t i = oldest_from(first, history->frame_count, FRAMES); i < history->frame_count;
         i++) {
        const struct past_frame *past = &history->frames[i % FRAMES];
        if (past->world != world) continue;
        fprintf(out, "%s[%lu,%lu", comma, nanoseconds(past->seconds), nanoseconds(past->unlisted));
        for (size_t at = 0; at < FRAME_FEATURES && past->costs[at].feature; at++) {
            fputc(',', out);
            json_write_text(out, past->costs[at].feature);
            fprintf(out, ",%lu", nanoseconds(past->costs[at].seconds));
        }
        fputc(']', out);
        comma = ",";
    }
    fputc(']', out);
    fclose(out);
    json_add_count(json, "next", history->frame_count);
    if (!shortage_has_come()) json_add(json, "items", cJSON_CreateRaw(text.bytes));
    free(text.bytes);
}
