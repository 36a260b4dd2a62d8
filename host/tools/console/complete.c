/* Completion. What may stand at a place is read from the command's usage, such as "ACTOR|world". */
#include "inspect/inspect.h"
#include "tools/console/census.h"
#include "tools/console/command.h"
#include "tools/records.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>

/* Folders, and the files whose names end so. */
static void list_files(const char *typed, const char *suffix, struct words *words) {
    char *pattern = text_format("%s*", typed);
    glob_t found;
    if (!pattern) return;
    if (!glob(pattern, GLOB_MARK, NULL, &found)) {
        for (size_t i = 0; i < found.gl_pathc; i++) {
            const char *path = found.gl_pathv[i];
            if (text_has_suffix(path, "/") || text_has_suffix(path, suffix)) words_add(words, path);
        }
    }
    globfree(&found);
    free(pattern);
}

struct completion {
    struct console *console;
    const struct command *command;
    const struct words *before; /* the words of the line so far */
    struct words *candidates;
};

static davit_status collect_paths(const davit_value *type, void *words) {
    DAVIT_VALUE_EACH(field, davit_values_list(type, "fields"))
        words_take(words, text_format("%s.%s", record_text(type, "name"),
                                      record_text(field->as.items, "name")));
    return DAVIT_OK;
}

static void list_reflected(const struct completion *completion, const char *placeholder,
                           struct words *words) {
    static const struct {
        const char *placeholder;
        davit_topic topic;
    } topics[] = {{"CLASS", DAVIT_REFLECT_CLASSES},    {"TYPE", DAVIT_REFLECT_TYPES},
                  {"TYPE.FIELD", DAVIT_REFLECT_TYPES}, {"EVENT", DAVIT_REFLECT_EVENTS},
                  {"SETTING", DAVIT_REFLECT_SETTINGS}, {"FEATURE", DAVIT_REFLECT_FEATURES}};
    for (size_t i = 0; i < COUNT_OF(topics); i++) {
        if (strcmp(placeholder, topics[i].placeholder)) continue;
        davit_reflect_desc desc = {.topic = topics[i].topic,
                                   .visit = strchr(placeholder, '.') ? collect_paths
                                                                     : record_collect_name,
                                   .user = words};
        if (desc.topic == DAVIT_REFLECT_FEATURES && completion->command != command_find("activate"))
            desc.topic = DAVIT_REFLECT_ACTIVE_FEATURES;
        davit_reflect(completion->console->world, desc);
    }
}

static void list_meanings(const struct completion *completion, const char *placeholder,
                          const char *typed, struct words *words) {
    struct console *console = completion->console;
    list_reflected(completion, placeholder, words);
    if (!strcmp(placeholder, "FACT"))
        davit_inspect_awaited_facts(console->world, words_collect, words);
    if (!strcmp(placeholder, "EXPERIENCE"))
        davit_inspect_experiences(console->world, words_collect, words);
    /* Only `emit` has a FIELD by itself, after its actor and its event. */
    if (!strcmp(placeholder, "FIELD") && completion->command == command_find("emit"))
        event_fields_list(console, completion->before->items[2], words);
    if (!strcmp(placeholder, "VALUE") && completion->command == command_find("setting"))
        setting_choices_list(console, completion->before->items[1], words);
    for (size_t i = 0; !strcmp(placeholder, "OP") && expect_operators[i]; i++)
        words_add(words, expect_operators[i]);
    if (!strcmp(placeholder, "ACTOR") || !strcmp(placeholder, "ROOT") ||
        !strcmp(placeholder, "OWNER"))
        nicknames_list(console, words);
    if (!strcmp(placeholder, "COMMAND")) commands_list(console, words);
    if (!strcmp(placeholder, "WORLD")) worlds_list(console, words);
    bool is_save =
        completion->command == command_find("save") || completion->command == command_find("load");
    if (!strcmp(placeholder, "FILE") || (!strcmp(placeholder, "EXPERIENCE") && strchr(typed, '/')))
        list_files(typed, is_save ? "" : ".json", words);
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
        words_take(completion->candidates, text_format("%s%s", words.items[i], suffix));
    }
    free(copy);
    words_free(&words);
}

/* `place` counts the arguments before the one being typed. If that is "key=" and more, `sign` is at
 * its '='. */
static void offer_argument(const struct completion *completion, size_t place, const char *typed,
                           const char *sign) {
    char *usage = text_copy(completion->command->arguments), *rest = usage;
    bool may_be_option = false;
    for (size_t at = 0; rest; at++) {
        char *part = strsep(&rest, " ");
        bool is_optional = *part == '[';
        part += is_optional;
        part[strcspn(part, "]")] = '\0';
        char *kind = strchr(part, ':'); /* of an offered command's argument */
        if (kind && davit_text_equal(kind + 1, "actor"))
            part = memcpy(kind + 1, "ACTOR", sizeof "ACTOR");
        else if (kind)
            part = kind;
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

/* The word at the end of a line. Its quote may be open, and a '#' in it starts no comment. */
struct last_word {
    size_t start, replaced; /* in the line: where it starts, and where its value does */
    char *text;             /* without its quotes, for free(); NULL in a shortage */
    const char *sign;       /* in that, the first '=' that was outside them; or NULL */
};

static struct last_word last_word_of(const char *line) {
    struct last_word word = {.text = text_copy(line)};
    char *end = word.text;
    if (!end) return word;
    bool is_quoted = false;
    for (size_t at = 0; line[at]; at++) {
        if (line[at] == '"') {
            is_quoted = !is_quoted;
        } else if (!is_quoted && (line[at] == ' ' || line[at] == '\t')) {
            word = (struct last_word){.start = at + 1, .replaced = at + 1, .text = word.text};
            end = word.text;
        } else {
            if (is_quoted && line[at] == '\\' && line[at + 1] == '"') at++;
            if (!is_quoted && line[at] == '=' && !word.sign) {
                word.sign = end;
                word.replaced = at + 1;
            }
            *end++ = line[at];
        }
    }
    *end = '\0';
    return word;
}

/* What quotes would hold. After them come a last '=' or '/', which say that the word goes on, and a
 * last backslash, which would escape the quote. */
static size_t quotable_length(const char *word) {
    size_t length = strlen(word);
    while (length && strchr("=/\\", word[length - 1])) length--;
    return length;
}

static void add_quoted(struct words *words, const char *word) {
    char *quoted = should_have(malloc(2 * strlen(word) + sizeof "\"\""));
    if (!quoted) return;
    char *end = quoted;
    *end++ = '"';
    for (const char *last = word + quotable_length(word); word < last; *end++ = *word++) {
        if (*word == '"') *end++ = '\\';
    }
    *end++ = '"';
    memcpy(end, word, strlen(word) + 1);
    words_take(words, quoted);
}

/* Quotes all or none, so that they still start alike. */
static void add_spelled(struct words *candidates, const struct words *meant, bool has_quote) {
    for (size_t i = 0; i < meant->count && !has_quote; i++)
        has_quote = strcspn(meant->items[i], " \t\r\n\"#[]=") < quotable_length(meant->items[i]);
    for (size_t i = 0; i < meant->count; i++)
        (has_quote ? add_quoted : words_add)(candidates, meant->items[i]);
}

size_t console_complete(struct console *console, const char *line, struct words *candidates) {
    const struct last_word last = last_word_of(line);
    char *before = last.text ? should_have(strndup(line, last.start)) : NULL;
    struct words words = {0}, meant = {0};
    struct completion completion = {.console = console, .before = &words, .candidates = &meant};

    struct offered offered;
    if (before && !line_split(before, &words) && davit_scope_is_open(console_world(console))) {
        completion.command = words.count ? command_find(words.items[0]) : NULL;
        if (words.count && !completion.command &&
            offered_find(console, words.items[0], &offered) == DAVIT_OK)
            completion.command = &offered.command;
        if (!words.count) offer(&completion, "COMMAND", last.text, "");
        if (completion.command) offer_argument(&completion, words.count - 1, last.text, last.sign);
    }
    add_spelled(candidates, &meant, strchr(line + last.replaced, '"'));
    words_sort(candidates);
    words_free(&meant);
    words_free(&words);
    free(before);
    free(last.text);
    return last.replaced;
}
