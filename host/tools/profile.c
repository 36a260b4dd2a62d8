#include "tools/profile.h"

#include "inspect/inspect.h"
#include "tools/child.h"
#include "tools/json.h"

#include <inttypes.h>
#include <limits.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

/* The names are the host's, and last as long as it does. */
struct account {
    const char *world, *feature;
    double seconds;
    uint64_t frames, last_frame;
    struct feature_time latest; /* in that frame */
};

/* More than the host lets callbacks nest. Any beyond are billed as the one that they are inside. */
enum { DEEPEST = 512 };

struct profile {
    davit_host *host;
    uint32_t holds;
    FILE *trace;
    double start;
    void *accounts;         /* a tsearch() tree */
    uint64_t frame;         /* counts those of all worlds */
    struct frame_times now; /* its world is NULL between frames */
    double frame_start;
    void (*hear)(void *user, const struct frame_times *frame);
    void *user;

    /* Whose callbacks are running, from 1 with the innermost last. NULL is nobody's. */
    struct account *running[DEEPEST];
    size_t depth;
    double since; /* when the innermost last took over */
};

static int compare_accounts(const void *a, const void *b) {
    const struct account *first = a, *second = b;
    int order = word_compare(first->feature, second->feature);
    return order ? order : word_compare(first->world, second->world);
}

static struct account *find_account(const struct profile *profile, const struct account *key) {
    struct account *const *found = tfind(key, &profile->accounts, compare_accounts);
    return found ? *found : NULL;
}

/* NULL without memory. */
static struct account *open_account(struct profile *profile, const char *feature) {
    struct account key = {.world = profile->now.world, .feature = feature};
    struct account *account = find_account(profile, &key);
    if (!account) {
        account = malloc(sizeof *account);
        if (account) *account = key;
        if (!account || !tsearch(account, &profile->accounts, compare_accounts)) {
            free(account);
            return NULL;
        }
    }
    if (account->last_frame == profile->frame) return account;
    account->frames++;
    account->last_frame = profile->frame;
    account->latest = (struct feature_time){profile->now.features, feature, 0};
    profile->now.features = &account->latest;
    return account;
}

static struct account *innermost(const struct profile *profile) {
    return profile->running[profile->depth < DEEPEST ? profile->depth : DEEPEST - 1];
}

/* Bills the time since the last call to `account`, which may be NULL. */
static void charge(struct profile *profile, struct account *account) {
    double now = clock_seconds();
    if (account) {
        account->seconds += now - profile->since;
        account->latest.seconds += now - profile->since;
    }
    profile->since = now;
}

/* It takes no memory, since it runs inside a game's frames. */
static void write_event(const struct profile *profile, double now, bool begins,
                        const char *category, const char *name, const char *feature) {
    FILE *out = profile->trace;
    uint64_t nanoseconds = (uint64_t)((now - profile->start) * 1e9);
    /* A viewer shows only the name, and "main" or "armour" alone would not say what is going on. */
    char title[PATH_MAX];
    snprintf(title, sizeof title, "%s%s%s", category, *name ? " " : "", name);
    bool is_plain = !strcmp(category, "tick") || !strcmp(category, "group");
    fputs(",\n{\"name\":", out);
    json_write_text(out, is_plain ? name : title);
    fprintf(out,
            ",\"cat\":\"%s\",\"ph\":\"%c\",\"ts\":%" PRIu64 ".%03" PRIu64 ",\"pid\":1,\"tid\":1",
            category, begins ? 'B' : 'E', nanoseconds / 1000, nanoseconds % 1000);
    if (begins && feature) {
        fputs(",\"args\":{\"feature\":", out);
        json_write_text(out, feature);
        fputc('}', out);
    }
    fputc('}', out);
}

/* The clock is read only when another feature takes over. */
static void hear_callback(struct profile *profile, bool begins, const char *feature) {
    struct account *before = innermost(profile);
    if (!begins)
        profile->depth--;
    else if (++profile->depth < DEEPEST)
        profile->running[profile->depth] =
            before && before->feature == feature ? before : open_account(profile, feature);
    if (innermost(profile) != before) charge(profile, before);
}

/* Whether a span that has a feature is a step in its life, and so is no callback of a frame's. */
static bool is_step(const char *category) {
    return !strcmp(category, "load") || !strcmp(category, "activate") ||
           !strcmp(category, "deactivate");
}

static void hear_frame(struct profile *profile, bool begins, const char *world) {
    const double now = profile->hear ? clock_seconds() : 0;
    if (profile->hear && !begins && profile->now.world) {
        profile->now.seconds = now - profile->frame_start;
        profile->hear(profile->user, &profile->now);
    }
    profile->now = (struct frame_times){.world = begins ? world : NULL};
    profile->frame_start = now;
    profile->frame += begins;
}

static void hear_span(void *user, bool begins, const char *category, const char *name,
                      const char *feature) {
    struct profile *profile = user;
    if (profile->trace && (profile->now.world || !feature || is_step(category))) {
        charge(profile, innermost(profile));
        write_event(profile, profile->since, begins, category, name ? name : "", feature);
        charge(profile, NULL);
    }
    if (feature) {
        if (profile->now.world) hear_callback(profile, begins, feature);
    } else if (!strcmp(category, "frame")) {
        hear_frame(profile, begins, name);
    }
}

struct profile *profile_open(davit_host *host) {
    struct profile *profile = should_have(calloc(1, sizeof *profile));
    if (profile) profile->host = host;
    return profile;
}

void profile_hold(struct profile *profile) {
    if (!profile->holds++) davit_inspect_trace(profile->host, hear_span, profile);
}

void profile_release(struct profile *profile) {
    if (!--profile->holds) davit_inspect_trace(profile->host, NULL, NULL);
}

static void end_trace(const struct profile *profile) {
    if (profile->trace) fputs("\n]}\n", profile->trace);
}

void profile_trace(struct profile *profile, FILE *trace) {
    end_trace(profile);
    if (profile->trace) profile_release(profile);
    profile->trace = trace;
    if (!trace) return;
    profile->start = clock_seconds();
    profile_hold(profile);
    fputs("{\"displayTimeUnit\":\"ms\",\"traceEvents\":[\n"
          "{\"name\":\"process_name\",\"ph\":\"M\",\"ts\":0,\"pid\":1,\"tid\":1,"
          "\"args\":{\"name\":\"davit\"}}",
          trace);
}

void profile_hear_frames(struct profile *profile,
                         void (*hear)(void *user, const struct frame_times *frame), void *user) {
    profile->hear = hear;
    profile->user = user;
}

void profile_close(struct profile *profile) {
    if (!profile) return;
    end_trace(profile);
    tdestroy(profile->accounts, free);
    free(profile);
}

double profile_tick_time(const struct profile *profile, const char *world, const char *feature) {
    const struct account *account =
        find_account(profile, &(struct account){.world = world, .feature = feature});
    return account ? account->seconds / (double)account->frames : 0;
}
