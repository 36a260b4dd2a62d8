/* Completion. What may stand at a place is read from the command's usage, such as "ACTOR|world". */
#include "inspect/inspect.h"
#include "tools/census.h"
#include "tools/console/command.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>

static void list_files(const char *typed, struct words *words) {
    char *pattern = text_format("%s*", typed);
    glob_t found;
    if (!glob(pattern, GLOB_MARK, NULL, &found)) {
        for (size_t i = 0; i < found.gl_pathc; i++) {
            const char *path = found.gl_pathv[i];
            if (text_has_suffix(path, "/") || text_has_suffix(path, ".json"))
                words_add(words, path);
        }
    }
    globfree(&found);
    free(pattern);
}

struct completion {
    struct console *console;
    const struct command *command;
    struct words *candidates;
};

static void list_meanings(const struct completion *completion, const char *placeholder,
                          const char *typed, struct words *words) {
    static const char *const vocabularies[] = {
        [DAVIT_WORDS_CLASSES] = "CLASS",     [DAVIT_WORDS_TYPES] = "TYPE",
        [DAVIT_WORDS_FIELDS] = "TYPE.FIELD", [DAVIT_WORDS_FACTS] = "FACT",
        [DAVIT_WORDS_FEATURES] = "FEATURE",  [DAVIT_WORDS_EXPERIENCES] = "EXPERIENCE"};
    struct console *console = completion->console;
    if (!strcmp(placeholder, "FEATURE") && completion->command != command_find("activate")) {
        census_features(console->world, words);
        return;
    }
    for (size_t i = 0; i < COUNT_OF(vocabularies); i++) {
        if (!strcmp(placeholder, vocabularies[i]))
            davit_inspect_words(console->world, (enum davit_vocabulary)i, words_collect, words);
    }
    if (!strcmp(placeholder, "ACTOR") || !strcmp(placeholder, "ROOT") ||
        !strcmp(placeholder, "OWNER"))
        nicknames_list(console, words);
    if (!strcmp(placeholder, "COMMAND")) commands_list(words);
    if (!strcmp(placeholder, "WORLD")) worlds_list(console, words);
    if (!strcmp(placeholder, "FILE") || (!strcmp(placeholder, "EXPERIENCE") && strchr(typed, '/')))
        list_files(typed, words);
    if (*placeholder >= 'a') words_add(words, placeholder);
}

static void offer(const struct completion *completion, const char *choices, const char *typed,
                  const char *suffix) {
    struct words words = {0};
    char *copy = text_copy(choices), *rest = copy;
    for (const char *choice; (choice = strsep(&rest, "|")) != NULL;)
        list_meanings(completion, choice, typed, &words);
    for (size_t i = 0; i < words.count; i++) {
        if (word_shared_length(words.items[i], typed) < strlen(typed)) continue;
        char *candidate = text_format("%s%s", words.items[i], suffix);
        words_add(completion->candidates, candidate);
        free(candidate);
    }
    free(copy);
    words_free(&words);
}

/* `place` counts the arguments before the one being typed, which may be "key=" and more. */
static void offer_argument(const struct completion *completion, size_t place, const char *typed) {
    const char *sign = strchr(typed, '=');
    char *usage = text_copy(completion->command->arguments), *rest = usage;
    bool may_be_option = false;
    for (size_t at = 0; rest; at++) {
        char *part = strsep(&rest, " ");
        bool is_optional = *part == '[';
        part += is_optional;
        part[strcspn(part, "]")] = '\0';
        may_be_option |= at <= place && is_optional;
        const char *value = word_cut(part);
        size_t length = strlen(part);
        if (!value && !sign && at == place) offer(completion, part, typed, "");
        if (value && !sign && may_be_option) offer(completion, part, typed, "=");
        if (value && sign && sign == typed + length && word_shared_length(part, typed) == length)
            offer(completion, value, sign + 1, "");
    }
    free(usage);
}

size_t console_complete(struct console *console, const char *line, struct words *candidates) {
    size_t start = strlen(line);
    while (start && line[start - 1] != ' ' && line[start - 1] != '\t') start--;
    char *before = must_have(strndup(line, start));
    struct words words = {0};
    struct completion completion = {.console = console, .candidates = candidates};

    if (!line_split(before, &words) && davit_scope_is_open(console_world(console))) {
        completion.command = words.count ? command_find(words.items[0]) : NULL;
        if (!words.count) offer(&completion, "COMMAND", line + start, "");
        if (completion.command) offer_argument(&completion, words.count - 1, line + start);
    }
    words_sort(candidates);
    words_free(&words);
    free(before);
    const char *sign = strchr(line + start, '=');
    return sign ? (size_t)(sign + 1 - line) : start;
}
