#include "tools/inspector/views.h"

#include "tools/console/census.h"
#include "tools/console/difference.h"
#include "tools/inspector/history.h"
#include "tools/records.h"

#include <stdlib.h>

enum { MOST_ROWS = 200, MOST_GENERATIONS = 64 };

static davit_status view_status(struct order *order) {
    const struct session *session = order->console->session;
    davit_world_info world;
    davit_experience_info experience;
    size_t actors;
    DAVIT_TRY(davit_world_describe(order->world, &world));
    DAVIT_TRY(davit_experience_describe(order->world, &experience));
    DAVIT_TRY(davit_actor_query(order->world, (davit_query_desc){0}, NULL, 0, &actors));
    json_add_count(order->json, "revision", davit_inspect_revision(session->host));
    json_add_count(order->json, "frame", world.frame);
    json_add_count(order->json, "actors", actors);
    json_add_count(order->json, "trouble", history_trouble(order->caller->user));
    json_add(order->json, "paused", cJSON_CreateBool(session->is_paused));
    json_add_text(order->json, "experience", experience.name);
    json_add_text(order->json, "path", experience.path);
    json_add_text(order->json, "error", experience.error);
    worlds_describe(order);
    return DAVIT_OK;
}

struct listing {
    struct console *console;
    cJSON *list;
};

static davit_status add_record(const davit_value *record, void *user) {
    const struct listing *listing = user;
    const davit_value whole = davit_value_list(NULL, record);
    json_add(listing->list, NULL, value_json(listing->console, &whole));
    return DAVIT_OK;
}

static davit_status view_installed(struct order *order) {
    struct listing listing = {order->console,
                              json_add(order->json, "features", cJSON_CreateArray())};
    return davit_reflect(order->world, (davit_reflect_desc){.topic = DAVIT_REFLECT_FEATURES,
                                                            .visit = add_record,
                                                            .user = &listing});
}

static void add_holder(void *list, const char *name, const char *kind) {
    cJSON *item = json_add(list, NULL, cJSON_CreateObject());
    json_add_text(item, "name", name);
    json_add_text(item, "kind", kind);
}

static davit_status view_holders(struct order *order) {
    davit_inspect_holders(order->world, order->words[0], add_holder,
                          json_add(order->json, "holders", cJSON_CreateArray()));
    return DAVIT_OK;
}

static davit_status view_complete(struct order *order) {
    struct words candidates = {0};
    const size_t start = console_complete(order->console, order->words[0], &candidates);
    json_add_text(order->json, "replaces", order->words[0] + start);
    json_add_words(order->json, "words", &candidates);
    words_free(&candidates);
    return DAVIT_OK;
}

static davit_status view_classes(struct order *order) {
    struct words names = {0};
    davit_status status =
        davit_reflect(order->world, (davit_reflect_desc){.topic = DAVIT_REFLECT_CLASSES,
                                                         .visit = record_collect_name,
                                                         .user = &names});
    json_add_words(order->json, "classes", &names);
    words_free(&names);
    return status;
}

static davit_status view_experiences(struct order *order) {
    struct words names = {0};
    davit_inspect_experiences(order->world, words_collect, &names);
    words_sort(&names);
    json_add_words(order->json, "experiences", &names);
    words_free(&names);
    return DAVIT_OK;
}

struct preview {
    cJSON *json, *findings;
    struct words planned, features;
    struct words sidelined; /* which no switch brings in */
};

static void hear_sidelined(void *user, const char *feature, const char *cause, const char *why) {
    (void)cause, (void)why;
    words_add(&((struct preview *)user)->sidelined, feature);
}

static void hear_planned(void *user, const char *feature, const char *required) {
    struct preview *preview = user;
    if (!required)
        words_add(&preview->planned, feature);
    else if (words_have(&preview->sidelined, required))
        words_add_new(&preview->sidelined, feature);
}

static void hear_held(void *user, const char *feature) {
    words_add(&((struct preview *)user)->features, feature);
}

static void hear_experience(void *user, const char *name, const char *path) {
    const struct preview *preview = user;
    json_add_text(preview->json, "name", name);
    json_add_text(preview->json, "path", path);
}

static void hear_description(void *user, const char *description) {
    json_add_text(((struct preview *)user)->json, "description", description);
}

static void hear_finding(void *user, const struct davit_finding *finding) {
    if (finding->level == DAVIT_LOG_ERROR)
        json_add_text(((struct preview *)user)->findings, NULL, finding->message);
}

static void add_fates(struct order *order, struct preview *preview) {
    struct words active = {0}, out = {0};
    words_sort(&preview->planned);
    for (size_t i = 0; i < preview->planned.count; i++) {
        const char *feature = preview->planned.items[i];
        words_add(words_have(&preview->sidelined, feature) ? &out : &preview->features, feature);
    }
    json_add_words(order->json, "out", &out);
    census_features(order->world, &active);
    struct difference difference = difference_of(&active, &preview->features);
    difference_add_json(&difference, order->json);
    difference_free(&difference);
    words_free(&active);
    words_free(&out);
}

/* What is wrong with the experience is part of the answer. */
static davit_status view_preview(struct order *order) {
    const struct session *session = order->console->session;
    const char *wanted = davit_text_equal(order->words[0], "none") ? NULL : order->words[0];
    davit_world_info world;
    DAVIT_TRY(davit_world_describe(order->world, &world));
    struct preview preview = {.json = order->json,
                              .findings = json_add(order->json, "faults", cJSON_CreateArray())};
    for (size_t i = 0; i < session->world_count; i++)
        davit_inspect_quarantined(session->worlds[i].scope, hear_sidelined, &preview);
    davit_inspect_plan(session->host, wanted, NULL, world.role,
                       &(struct davit_plan_visitor){.experience = hear_experience,
                                                    .feature = hear_planned,
                                                    .description = hear_description,
                                                    .held = hear_held,
                                                    .world = order->world,
                                                    .finding = hear_finding,
                                                    .user = &preview});
    add_fates(order, &preview);
    words_free(&preview.planned);
    words_free(&preview.features);
    words_free(&preview.sidelined);
    return DAVIT_OK;
}

struct row {
    struct console *console;
    const char *with; /* the type whose fields are wanted, or NULL */
    cJSON *json;
};

static davit_status describe_row(const davit_value *record, void *user) {
    const struct row *row = user;
    json_add_text(row->json, "class", record_text(record, "class"));
    cJSON *types = json_add(row->json, "types", cJSON_CreateArray());
    DAVIT_VALUE_EACH(component, davit_values_list(record, "components")) {
        json_add_text(types, NULL, component->key);
        if (row->with && davit_text_equal(component->key, row->with))
            json_add(row->json, "fields", value_json(row->console, component));
    }
    const davit_value *tags = davit_values_find(record, "tags");
    if (tags) json_add(row->json, "tags", value_json(row->console, tags));
    return DAVIT_OK;
}

static davit_status add_rows(struct order *order, const davit_actor *actors, size_t count,
                             const struct actor_filter *filter) {
    cJSON *list = json_add(order->json, "rows", cJSON_CreateArray());
    for (size_t i = 0; i < count && i < filter->limit; i++) {
        struct row row = {order->console, filter->with, json_add(list, NULL, cJSON_CreateObject())};
        json_add_text(row.json, "name", console_name(order->console, actors[i]));
        context_describe(order, actors[i], row.json);
        json_add_count(row.json, "owns",
                       davit_inspect_children(order->world, actors[i], 0, NULL, 0));
        DAVIT_TRY(davit_reflect(order->world, (davit_reflect_desc){.topic = DAVIT_REFLECT_ACTOR,
                                                                   .actor = actors[i],
                                                                   .visit = describe_row,
                                                                   .user = &row}));
    }
    return DAVIT_OK;
}

/* After the first word: how many to skip, and the conditions of `actors`. */
static davit_status view_rows(struct order *order) {
    const char *among = order->words[0];
    struct actor_filter filter;
    davit_actor owner, actors[MOST_ROWS];
    uint64_t skip;
    size_t count;
    DAVIT_TRY(actor_filter_read(order, 2, &filter));
    DAVIT_TRY(console_count(order->console, order->words[1], &skip));
    if (filter.limit > MOST_ROWS) filter.limit = MOST_ROWS;
    const struct davit_query_part part = {skip, davit_text_equal(among, "world")};
    if (part.is_unowned || davit_text_equal(among, "none")) {
        DAVIT_TRY(
            davit_inspect_query(order->world, &filter.query, part, actors, filter.limit, &count));
    } else {
        DAVIT_TRY(console_actor(order->console, among, &owner));
        count = davit_inspect_children(order->world, owner, skip, actors, filter.limit);
    }
    json_add_count(order->json, "count", count);
    return add_rows(order, actors, count > skip ? count - skip : 0, &filter);
}

/* SIZE_MAX if it is not among them. */
static size_t place_among(davit_actor actor, const davit_actor *actors, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (actors[i].id == actor.id) return i;
    }
    return SIZE_MAX;
}

/* Adds the actor and then its owners, up to the first that is among the `tops`. Each has its place
 * among those, or else among what its owner owns. False if it has not got there. */
static bool add_lineage(struct order *order, davit_actor actor, const davit_actor *tops,
                        size_t top_count, davit_actor *scratch, size_t capacity) {
    cJSON *list = json_add(order->json, "lineage", cJSON_CreateArray());
    for (int generation = 0; actor.id && generation < MOST_GENERATIONS; generation++) {
        const davit_actor owner = davit_owner_get(order->world, actor);
        size_t place = place_among(actor, tops, top_count);
        const bool is_top = place != SIZE_MAX;
        if (!is_top) {
            const size_t count = davit_inspect_children(order->world, owner, 0, scratch, capacity);
            place = place_among(actor, scratch, count < capacity ? count : capacity);
        }
        if (place == SIZE_MAX) return false;
        cJSON *item = json_add(list, NULL, cJSON_CreateObject());
        json_add_text(item, "name", console_name(order->console, actor));
        json_add_count(item, "place", place);
        if (is_top) return true;
        actor = owner;
    }
    return false;
}

/* Where an actor is in a tree whose top rows are as `:rows` has them. It reads all of those. */
static davit_status view_lineage(struct order *order) {
    const struct davit_query_part part = {.is_unowned = davit_text_equal(order->words[1], "world")};
    struct actor_filter filter;
    davit_actor actor;
    size_t all, count;
    DAVIT_TRY(console_actor(order->console, order->words[0], &actor));
    DAVIT_TRY(actor_filter_read(order, 2, &filter));
    DAVIT_TRY(davit_actor_query(order->world, (davit_query_desc){0}, NULL, 0, &all));
    davit_actor *actors = should_have(calloc(2 * all + 1, sizeof *actors));
    if (!actors) return DAVIT_NO_MEMORY;
    davit_status status =
        davit_inspect_query(order->world, &filter.query, part, actors, all, &count);
    if (status == DAVIT_OK && !add_lineage(order, actor, actors, count, actors + all, all))
        status = console_fail(order->console, DAVIT_ABSENT, "it is not in that tree");
    free(actors);
    return status;
}

static davit_status view_history(struct order *order) {
    const struct history *history = order->caller->user;
    uint64_t first;
    DAVIT_TRY(console_count(order->console, order->words[1], &first));
    if (davit_text_equal(order->words[0], "log"))
        history_add_messages(history, first, order->json);
    else if (davit_text_equal(order->words[0], "events"))
        history_add_events(history, order->console, first, order->json);
    else
        history_add_frames(history, order->console, first, order->json);
    return DAVIT_OK;
}

/* No command has a colon in its name, nor any feature an empty one. */
const struct command inspector_views[] = {
    {":status", "", "the world, and whether a change has ended", view_status, false},
    {":installed", "", "every feature's record; it reads the disk", view_installed, false},
    {":holders", "FEATURE", "who holds it, even while it is out", view_holders, false},
    {":classes", "", "their names", view_classes, false},
    {":experiences", "", "the names that can be switched to", view_experiences, false},
    {":preview", "EXPERIENCE|none", "what a switch would do", view_preview, false},
    {":rows", "OWNER|world|none SKIP [CONDITION]...", "actors; none is any owner", view_rows,
     false},
    {":lineage", "ACTOR world|none [CONDITION]...", "where it is in the tree", view_lineage, false},
    {":history", "log|events|frames FIRST", "what has happened lately", view_history, false},
    {":complete", "LINE", "what its last word could be", view_complete, false},
    {0},
};
