#include "tools/soak/control.h"

#include <stdlib.h>

bool comparison_parse(const char *line, struct comparison *comparison) {
    static const char *const ways[WAY_COUNT] = {"without", "once",  "last",
                                                "sorted",  "alone", "unsaved"};
    *comparison = (struct comparison){0};
    while (comparison->way < WAY_COUNT && !line_is(line, "compare", ways[comparison->way]))
        comparison->way++;
    struct words words = {0};
    line_split(line, &words);
    if (words.count > 2)
        snprintf(comparison->feature, sizeof comparison->feature, "%s", words.items[2]);
    words_free(&words);
    return comparison->way < WAY_COUNT;
}

char *comparison_text(const struct comparison *comparison) {
    const char *feature = *comparison->feature ? comparison->feature : "the experience";
    switch (comparison->way) {
    case WAY_WITHOUT: return text_format("when %s has never been active", feature);
    case WAY_ONCE: return text_format("when %s is activated for the first time", feature);
    case WAY_LAST: return text_format("when %s is activated last", feature);
    case WAY_SORTED: return text_copy("when the facts come in alphabetical order");
    case WAY_UNSAVED: return text_copy("when the world has not been saved and loaded");
    default: return text_copy("when the other world is left empty");
    }
}

/* A number for the world that each line runs in. For free(). */
static size_t *number_worlds(const struct words *lines) {
    size_t *worlds = must_have(calloc(lines->count + 1, sizeof *worlds));
    for (size_t i = 0, current = 0; i < lines->count; worlds[i++] = current) {
        if (!line_is(lines->items[i], "world", NULL)) continue;
        struct words words = {0};
        line_split(lines->items[i], &words);
        for (size_t first = 0; words.count > 1 && first <= i; first++) {
            if (!line_is(lines->items[first], "world", words.items[1])) continue;
            bool exists = first < i || words.count > 2;
            if (exists) current = first + 1;
            break;
        }
        words_free(&words);
    }
    return worlds;
}

static bool is_entry(const char *line, const char *feature) {
    return line_is(line, "activate", feature) ||
           (line_is(line, "switch", NULL) && !line_is(line, "switch", "none"));
}

static bool is_change(const char *line, const char *feature) {
    return is_entry(line, feature) || line_is(line, "deactivate", feature) ||
           line_is(line, "unload", feature) || line_is(line, "reload", feature) ||
           line_is(line, "switch", NULL);
}

static bool is_kept(const struct comparison *comparison, const char *line, bool here,
                    bool is_last) {
    if (line_is(line, "fail", NULL)) return false;
    switch (comparison->way) {
    case WAY_WITHOUT: return !is_change(line, comparison->feature);
    case WAY_ONCE: return !here || is_last || !is_change(line, comparison->feature);
    case WAY_LAST: return !line_is(line, "activate", comparison->feature);
    case WAY_ALONE: return here || line_is(line, "world", NULL) || line_runs_frames(line);
    case WAY_UNSAVED: return !line_is(line, "resume", NULL);
    default: return true;
    }
}

/* Moves the last line up among the facts that were just stated of the same actor. */
static void sort_last_fact(struct words *lines) {
    size_t at = lines->count - 1;
    struct words words = {0};
    if (line_is(lines->items[at], "ready", NULL)) line_split(lines->items[at], &words);
    for (; words.count > 1 && at > 0 && line_is(lines->items[at - 1], "ready", words.items[1]) &&
           word_compare(lines->items[at - 1], lines->items[at]) > 0;
         at--) {
        char *line = lines->items[at];
        lines->items[at] = lines->items[at - 1];
        lines->items[at - 1] = line;
    }
    words_free(&words);
}

struct script control_derive(const struct script *script, const struct comparison *comparison) {
    char *const *lines = script->lines.items;
    size_t end = script_find(script, "compare");
    size_t *worlds = number_worlds(&script->lines);
    size_t last_entry = end;
    for (size_t i = 0; i < end; i++) {
        if (worlds[i] == worlds[end] && is_entry(lines[i], comparison->feature)) last_entry = i;
    }
    struct script control = script_blank(script);
    for (size_t i = 0; i < end; i++) {
        if (!is_kept(comparison, lines[i], worlds[i] == worlds[end], i == last_entry)) continue;
        words_add(&control.lines, lines[i]);
        if (comparison->way == WAY_SORTED) sort_last_fact(&control.lines);
    }
    if (comparison->way == WAY_LAST && last_entry < end)
        words_add(&control.lines, lines[last_entry]);
    words_add(&control.lines, lines[end]);
    free(worlds);
    return control;
}
