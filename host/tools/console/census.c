#include "tools/console/census.h"

#include "inspect/inspect.h"

#include <inttypes.h>
#include <stdlib.h>

struct tally {
    struct count {
        char *name;
        uint64_t count;
    } * items;
    size_t length;
};

static void tally_add(void *user, const char *name, uint64_t count) {
    struct tally *tally = user;
    char *copy = text_copy(name);
    struct count *item = copy ? ARRAY_TRY_ADD(tally->items, tally->length) : NULL;
    if (item)
        *item = (struct count){copy, count};
    else
        free(copy);
}

static int compare_counts(const void *a, const void *b) {
    return word_compare(((const struct count *)a)->name, ((const struct count *)b)->name);
}

static void add_counts(cJSON *census, const char *key, davit_scope world,
                       void (*inspect)(davit_scope, davit_count_visitor, void *)) {
    struct tally tally = {0};
    inspect(world, tally_add, &tally);
    if (tally.length) qsort(tally.items, tally.length, sizeof *tally.items, compare_counts);
    cJSON *counts = json_add(census, key, cJSON_CreateObject());
    for (size_t i = 0; i < tally.length; i++) {
        struct count *item = &tally.items[i];
        if (i + 1 < tally.length && !compare_counts(item, item + 1))
            item[1].count += item->count;
        else
            json_add_count(counts, item->name, item->count);
        free(item->name);
    }
    free(tally.items);
}

void census_features(davit_scope world, struct words *features) {
    size_t count = davit_feature_list(world, NULL, 0);
    const char **names = should_have(calloc(count + 1, sizeof *names));
    if (!names) return;
    davit_feature_list(world, names, count);
    for (size_t i = 0; i < count; i++) words_add(features, names[i]);
    free((void *)names);
}

void census_take(davit_scope world, cJSON *census) {
    davit_experience_info experience = {0};
    davit_experience_describe(world, &experience);
    if (!json_add_text(census, "experience", experience.name))
        json_add(census, "experience", cJSON_CreateNull());

    struct words features = {0};
    census_features(world, &features);
    json_add_words(census, "features", &features);
    words_free(&features);

    add_counts(census, "actors", world, davit_inspect_actors);
    add_counts(census, "components", world, davit_inspect_components);
    json_add_count(census, "ledger", davit_inspect_ledger_count(world));

    uint64_t hash = 0;
    char text[DAVIT_NUMBER_SIZE];
    if (davit_world_hash(world, &hash) == DAVIT_NO_MEMORY) should_have(NULL);
    snprintf(text, sizeof text, "%016" PRIx64, hash);
    json_add_text(census, "hash", text);
}

void census_print(FILE *out, const cJSON *census) {
    for (const cJSON *row = census->child; row; row = row->next) {
        if (cJSON_IsBool(row)) continue;
        fprintf(out, "%-11s ", row->string);
        if (!row->child) fputs(row->valuestring ? row->valuestring : "none", out);
        for (const cJSON *item = row->child; item; item = item->next) {
            if (item->string) fprintf(out, "%s ", item->string);
            fprintf(out, "%s%s", item->valuestring, item->next ? ", " : "");
        }
        fputc('\n', out);
    }
}
