#include "tools/soak/script.h"

#include "tools/lines.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct script script_blank(const struct script *like) {
    return (struct script){.seed = like->seed, .luck = like->luck, .paths = like->paths};
}

struct script script_copy(const struct script *script) {
    struct script copy = script_blank(script);
    words_add_all(&copy.lines, &script->lines);
    return copy;
}

void script_free(struct script *script) {
    words_free(&script->lines);
}

void script_add(struct script *script, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    words_take(&script->lines, text_format_list(format, arguments));
    va_end(arguments);
}

/* In quotes if it needs them, for free(); "" for NULL. */
static char *spell_word(const char *word) {
    bool is_plain = !word || (*word && !strpbrk(word, " \t#\"[]"));
    return text_quote(word ? word : "", is_plain ? "" : "\"", "\"", "\\");
}

void script_say(struct script *script, const char *verb, const char *first, const char *second) {
    char *one = spell_word(first), *two = spell_word(second);
    script_add(script, "%s%s%s%s%s", verb, first ? " " : "", one, second ? " " : "", two);
    free(one);
    free(two);
}

void script_extend(struct script *script, const char *word) {
    char **line = &script->lines.items[script->lines.count - 1];
    char *whole = text_format("%s%s%s", *line, *word ? " " : "", word);
    free(*line);
    *line = whole;
}

size_t script_find(const struct script *script, const char *verb) {
    for (size_t i = script->lines.count; i-- > 0;) {
        if (line_is(script->lines.items[i], verb, NULL)) return i;
    }
    return script->lines.count;
}

char *script_text(const struct script *script) {
    struct buffer text = {0};
    FILE *out = buffer_open(&text);
    fprintf(out, "seed %" PRIu64 "\n", script->seed);
    for (size_t i = 0; i < script->paths->count; i++) {
        char *path = spell_word(script->paths->items[i]);
        fprintf(out, "path %s\n", path);
        free(path);
    }
    bool in_loop = false;
    for (size_t i = 0; i < script->lines.count; i++) {
        const char *line = script->lines.items[i];
        if (line_is(line, "end", NULL)) in_loop = false;
        fprintf(out, "%s%s\n", in_loop ? "    " : "", line);
        if (line_is(line, "repeat", NULL)) in_loop = true;
    }
    return buffer_close(&text, out);
}

static void take_line(struct script *script, struct words *paths, char *line) {
    line += strspn(line, " \t");
    line[strcspn(line, "\r\n")] = '\0';
    if (!*line || *line == '#') return;
    struct words words = {0};
    line_split(line, &words);
    if (words.count == 2 && line_is(line, "path", NULL))
        words_add(paths, words.items[1]);
    else if (!(words.count == 2 && line_is(line, "seed", NULL) &&
               text_to_count(words.items[1], &script->seed)))
        words_add(&script->lines, line);
    words_free(&words);
}

bool script_read(struct script *script, struct words *paths, const char *file) {
    struct lines lines = {.descriptor = open(file, O_RDONLY | O_CLOEXEC)};
    if (lines.descriptor < 0) return false;
    while (!lines.ended) {
        lines_fill(&lines);
        for (char *line; (line = lines_next(&lines)) != NULL;) take_line(script, paths, line);
    }
    lines_free(&lines);
    close(lines.descriptor);
    errno = lines.error;
    return !lines.error;
}

bool line_runs_frames(const char *line) {
    return line_is(line, "tick", NULL) || line_is(line, "jump", NULL);
}

bool line_is(const char *line, const char *verb, const char *word) {
    size_t length = strlen(verb);
    if (strncasecmp(line, verb, length) || !strchr(" \t", line[length])) return false;
    if (!word) return true;
    struct words words = {0};
    line_split(line, &words);
    bool matches = words.count > 1 && !word_compare(words.items[1], word);
    words_free(&words);
    return matches;
}
