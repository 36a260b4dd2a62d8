#include "tools/profile.h"

#include "inspect/inspect.h"
#include "tools/child.h"
#include "tools/json.h"

#include <inttypes.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

/* The names are the host's, and last as long as it does. */
struct account {
    const char *world, *feature;
    double seconds;
    uint64_t frames, last_frame;
};

/* More than the host lets callbacks nest. Any beyond are billed as the one that they are inside. */
enum { DEEPEST = 512 };

struct profile {
    FILE *trace;
    double start;
    void *accounts;    /* a tsearch() tree */
    const char *world; /* whose frame is running, or NULL */
    uint64_t frame;    /* counts those of all worlds */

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
    struct account key = {.world = profile->world, .feature = feature};
    struct account *account = find_account(profile, &key);
    if (!account) {
        account = should_have(malloc(sizeof *account));
        if (account) *account = key;
        if (!account || !should_have(tsearch(account, &profile->accounts, compare_accounts))) {
            free(account);
            return NULL;
        }
    }
    account->frames += account->last_frame != profile->frame;
    account->last_frame = profile->frame;
    return account;
}

static struct account *innermost(const struct profile *profile) {
    return profile->running[profile->depth < DEEPEST ? profile->depth : DEEPEST - 1];
}

/* Bills the time since the last call to `account`, which may be NULL. */
static void charge(struct profile *profile, struct account *account) {
    double now = clock_seconds();
    if (account) account->seconds += now - profile->since;
    profile->since = now;
}

static void write_event(const struct profile *profile, double now, bool begins,
                        const char *category, const char *name, const char *feature) {
    uint64_t nanoseconds = (uint64_t)((now - profile->start) * 1e9);
    char microseconds[DAVIT_NUMBER_SIZE];
    snprintf(microseconds, sizeof microseconds, "%" PRIu64 ".%03" PRIu64, nanoseconds / 1000,
             nanoseconds % 1000);
    /* A viewer shows only the name, and "main" or "armour" alone would not say what is going on. */
    bool is_plain = !strcmp(category, "tick") || !strcmp(category, "group");
    char *title =
        is_plain ? text_copy(name) : text_format("%s%s%s", category, *name ? " " : "", name);

    cJSON *event = cJSON_CreateObject();
    json_add_text(event, "name", title);
    json_add_text(event, "cat", category);
    json_add_text(event, "ph", begins ? "B" : "E");
    json_add(event, "ts", cJSON_CreateRaw(microseconds));
    json_add_count(event, "pid", 1);
    json_add_count(event, "tid", 1);
    if (begins && feature)
        json_add_text(json_add(event, "args", cJSON_CreateObject()), "feature", feature);
    fputs(",\n", profile->trace);
    if (!json_write(profile->trace, event)) fputs("{}", profile->trace);
    cJSON_Delete(event);
    free(title);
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

static void hear_span(void *user, bool begins, const char *category, const char *name,
                      const char *feature) {
    struct profile *profile = user;
    if (profile->trace && (profile->world || !feature || is_step(category))) {
        charge(profile, innermost(profile));
        write_event(profile, profile->since, begins, category, name ? name : "", feature);
        charge(profile, NULL);
    }
    if (feature) {
        if (profile->world) hear_callback(profile, begins, feature);
    } else if (!strcmp(category, "frame")) {
        profile->world = begins ? name : NULL;
        profile->frame += begins;
    }
}

struct profile *profile_open(davit_host *host, FILE *trace) {
    struct profile *profile = must_have(calloc(1, sizeof *profile));
    profile->trace = trace;
    profile->start = clock_seconds();
    if (trace)
        fputs("{\"displayTimeUnit\":\"ms\",\"traceEvents\":[\n"
              "{\"name\":\"process_name\",\"ph\":\"M\",\"ts\":0,\"pid\":1,\"tid\":1,"
              "\"args\":{\"name\":\"davit\"}}",
              trace);
    davit_inspect_trace(host, hear_span, profile);
    return profile;
}

void profile_close(struct profile *profile) {
    if (!profile) return;
    if (profile->trace) fputs("\n]}\n", profile->trace);
    tdestroy(profile->accounts, free);
    free(profile);
}

double profile_tick_time(const struct profile *profile, const char *world, const char *feature) {
    const struct account *account =
        find_account(profile, &(struct account){.world = world, .feature = feature});
    return account ? account->seconds / (double)account->frames : 0;
}
