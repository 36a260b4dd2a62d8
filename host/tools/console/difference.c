#include "tools/console/difference.h"

#include <string.h>

enum { LINE_WIDTH = 80, LABEL_WIDTH = 10 };

struct difference difference_of(struct words *before, struct words *after) {
    struct difference difference = {0};
    words_sort(before);
    words_sort(after);
    for (size_t i = 0; i < after->count; i++) {
        const char *name = after->items[i];
        words_add(words_search(before, name) ? &difference.keep : &difference.activate, name);
    }
    for (size_t i = 0; i < before->count; i++) {
        if (!words_search(after, before->items[i]))
            words_add(&difference.deactivate, before->items[i]);
    }
    return difference;
}

void difference_free(struct difference *difference) {
    words_free(&difference->keep);
    words_free(&difference->activate);
    words_free(&difference->deactivate);
}

void difference_add_json(const struct difference *difference, cJSON *object) {
    json_add_words(object, "keep", &difference->keep);
    json_add_words(object, "activate", &difference->activate);
    json_add_words(object, "deactivate", &difference->deactivate);
}

static void print_list(FILE *out, const char *label, const struct words *names) {
    size_t column = 0;
    for (size_t i = 0; i < names->count; i++) {
        size_t width = strlen(names->items[i]) + 2;
        if (!i || column + width > LINE_WIDTH) {
            fprintf(out, "%s  %-*s", i ? "\n" : "", LABEL_WIDTH, i ? "" : label);
            column = 2 + LABEL_WIDTH;
        }
        fprintf(out, " %s%s", names->items[i], i + 1 < names->count ? "," : "\n");
        column += width;
    }
}

void difference_print(const struct difference *difference, FILE *out, const char *const *labels) {
    print_list(out, labels[0], &difference->keep);
    print_list(out, labels[1], &difference->activate);
    print_list(out, labels[2], &difference->deactivate);
}
