/* From a line to its words. Double quotes and square brackets keep blanks inside a word. */
#include "tools/console/command.h"

#include <stdlib.h>
#include <string.h>

#define BLANKS " \t\r\n"

/* Copies the word at `*at` without its quotes. A backslash is plain, for the sake of paths, but
 * before a quote inside quotes. */
static const char *read_word(const char **at, char *word) {
    bool quoted = false, bracketed = false;
    for (; **at && (quoted || bracketed || !strchr(BLANKS "#", **at)); ++*at) {
        char letter = **at;
        if ((unsigned char)letter < ' ' && !strchr(BLANKS, letter))
            return "the line has a control character; a script must be UTF-8 text";
        if (letter == '"') {
            quoted = !quoted;
            continue;
        }
        if (quoted && letter == '\\' && (*at)[1] == '"') letter = *++*at;
        if (!quoted && (letter == '[' || letter == ']')) bracketed = letter == '[';
        *word++ = letter;
    }
    *word = '\0';
    return quoted ? "a quote is not closed" : bracketed ? "a '[' is not closed" : NULL;
}

const char *line_split(const char *line, struct words *words) {
    char *word = must_have(malloc(strlen(line) + 1));
    const char *fault = NULL;
    for (line += strspn(line, BLANKS); *line && *line != '#' && !fault;
         line += strspn(line, BLANKS)) {
        fault = read_word(&line, word);
        if (!fault) words_add(words, word);
    }
    free(word);
    return fault;
}

char *word_cut(char *word) {
    char *sign = strchr(word, '=');
    if (!sign || sign == word) return NULL;
    *sign = '\0';
    return sign + 1;
}
