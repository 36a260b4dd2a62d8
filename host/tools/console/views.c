/* The commands that only look: census, features and explain. */
#include "inspect/inspect.h"
#include "tools/console/census.h"
#include "tools/console/command.h"
#include "tools/profile.h"
#include "tools/records.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

davit_status order_census(struct order *order) {
    census_take(order->world, order->json);
    if (!shortage_has_come()) census_print(order->text, order->json);
    return DAVIT_OK;
}

static davit_status describe_feature(const davit_value *record, void *user) {
    struct order *order = user;
    davit_world_info world;
    davit_feature_info info;
    DAVIT_TRY(davit_world_describe(order->world, &world));
    DAVIT_TRY(davit_feature_describe(order->world, record_text(record, "name"), &info));
    const struct profile *profile = order->console->desc.profile;
    double seconds = profile ? profile_tick_time(profile, world.name, info.name) : 0;
    struct words holders = {0};
    DAVIT_VALUE_EACH(holder, davit_values_list(record, "holders"))
        words_add(&holders, holder->as.text);
    words_sort(&holders);

    cJSON *item =
        json_add(cJSON_GetObjectItem(order->json, "features"), NULL, cJSON_CreateObject());
    json_add_text(item, "name", info.name);
    json_add_text(item, "version", info.version);
    json_add_count(item, "ledger", info.entries);
    json_add(item, "tick_us", json_number(round(seconds * 1e9) / 1e3));
    json_add_words(item, "holders", &holders);
    json_add_text(item, "error", info.error);

    char time[DAVIT_NUMBER_SIZE] = "-", *held_by = words_join(&holders, ", ");
    if (seconds > 0) snprintf(time, sizeof time, "%.1f", seconds * 1e6);
    fprintf(order->text, "%-18s %-9s %6" PRIu64 " %9s  %s\n", info.name, info.version, info.entries,
            time, held_by ? held_by : "");
    if (info.error) fprintf(order->text, "  its latest reload failed: %s\n", info.error);
    free(held_by);
    words_free(&holders);
    return DAVIT_OK;
}

static void describe_quarantined(void *user, const char *feature, const char *cause,
                                 const char *why) {
    struct order *order = user;
    cJSON *item =
        json_add(cJSON_GetObjectItem(order->json, "quarantined"), NULL, cJSON_CreateObject());
    json_add_text(item, "name", feature);
    json_add_text(item, "cause", cause);
    json_add_text(item, "error", why);
    if (davit_text_equal(feature, cause) && !why)
        fprintf(order->text, "%s is disabled until it is reloaded\n", feature);
    else if (davit_text_equal(feature, cause))
        fprintf(order->text, "%s is quarantined until it is reloaded: %s\n", feature, why);
    else
        fprintf(order->text, "%s is out, since it requires %s\n", feature, cause);
}

davit_status order_features(struct order *order) {
    json_add(order->json, "features", cJSON_CreateArray());
    if (davit_feature_list(order->world, NULL, 0))
        fprintf(order->text, "%-18s %-9s %6s %9s  %s\n", "feature", "version", "ledger", "us/frame",
                "held by");
    else
        fputs("no features\n", order->text);
    const davit_reflect_desc active = {
        .topic = DAVIT_REFLECT_ACTIVE_FEATURES, .visit = describe_feature, .user = order};
    DAVIT_TRY(davit_reflect(order->world, active));
    json_add(order->json, "quarantined", cJSON_CreateArray());
    davit_inspect_quarantined(order->world, describe_quarantined, order);
    return DAVIT_OK;
}

struct explanation {
    cJSON *has, *waiting;
};

static void add_reason(void *user, const struct davit_reason *reason) {
    const struct explanation *explanation = user;
    struct words lacks = {0};
    for (const char *const *lack = reason->lacks; lack && *lack; lack++) words_add(&lacks, *lack);

    cJSON *item =
        json_add(lacks.count ? explanation->waiting : explanation->has, NULL, cJSON_CreateObject());
    json_add_text(item, "kind", reason->kind);
    json_add_text(item, "name", reason->name);
    json_add_text(item, "holder", reason->holder);
    if (*reason->detail) json_add_text(item, "detail", reason->detail);
    if (reason->outranked) json_add(item, "outranked", cJSON_CreateTrue());
    if (lacks.count) json_add_words(item, "lacks", &lacks);
    words_free(&lacks);
}

static void print_reasons(FILE *out, const char *heading, const cJSON *list) {
    if (list->child) fprintf(out, "%s:\n", heading);
    for (const cJSON *item = list->child; item; item = item->next) {
        fprintf(out, "  %-10s %-20s from %s", json_text(item, "kind"), json_text(item, "name"),
                json_text(item, "holder"));
        if (json_text(item, "detail")) fprintf(out, ", %s", json_text(item, "detail"));
        if (cJSON_HasObjectItem(item, "outranked")) fputs(", outranked", out);
        const cJSON *lacks = cJSON_GetObjectItem(item, "lacks");
        for (const cJSON *lack = lacks ? lacks->child : NULL; lack; lack = lack->next)
            fprintf(out, "%s%s", lack == lacks->child ? "; lacks " : ", ", lack->valuestring);
        fputc('\n', out);
    }
}

davit_status order_explain(struct order *order) {
    davit_actor actor;
    DAVIT_TRY(console_actor(order->console, order->words[0], &actor));
    const char *class_name;
    DAVIT_TRY(class_name_of(order->world, actor, &class_name));
    json_add_text(order->json, "class", class_name);
    fprintf(order->text, "%s: %s, ", order->words[0], class_name ? class_name : "the host's own");
    context_describe(order, actor, order->json);

    struct explanation explanation;
    explanation.has = json_add(order->json, "has", cJSON_CreateArray());
    explanation.waiting = json_add(order->json, "waiting", cJSON_CreateArray());
    DAVIT_TRY(davit_inspect_explain(order->world, actor, add_reason, &explanation));
    if (shortage_has_come()) return DAVIT_NO_MEMORY;
    print_reasons(order->text, "has", explanation.has);
    print_reasons(order->text, "waiting", explanation.waiting);
    return DAVIT_OK;
}
