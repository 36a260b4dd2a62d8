#include "tools/cli/identifier.h"

#include "inspect/inspect.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

static bool is_lower(char c) {
    return c >= 'a' && c <= 'z';
}

static bool is_upper(char c) {
    return c >= 'A' && c <= 'Z';
}

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static bool is_alphanumeric(char c) {
    return is_lower(c) || is_upper(c) || is_digit(c);
}

/* `at` is not the first character. "maxHP" and "HPBar" each have two words. */
static bool starts_word(const char *at) {
    return !is_alphanumeric(at[-1]) || (is_upper(*at) && (is_lower(at[-1]) || is_lower(at[1])));
}

char *identifier_from(const char *name, const char *noun, bool leads) {
    char *words = must_have(calloc(2 * strlen(name) + 1, 1)), *end = words;
    for (const char *at = name; *at; at++) {
        if (!is_alphanumeric(*at)) continue;
        if (end != words && starts_word(at)) *end++ = '_';
        *end++ = (char)(is_upper(*at) ? *at - 'A' + 'a' : *at);
    }
    if (*words && !(leads && is_digit(*words))) return words;
    char *whole = text_format("%s%s%s", noun, *words ? "_" : "", words);
    free(words);
    return whole;
}

bool identifier_is_reserved(const char *identifier) {
    static const char reserved[] =
        /* The keywords of C and C++. */
        " alignas alignof and and_eq asm auto bitand bitor bool break case catch char class"
        " co_await co_return co_yield compl concept const const_cast consteval constexpr constinit"
        " continue contract_assert decltype default delete do double dynamic_cast else enum"
        " explicit export extern false float for friend goto if inline int long mutable namespace"
        " new noexcept not not_eq nullptr operator or or_eq private protected public register"
        " reinterpret_cast requires restrict return short signed sizeof static static_assert"
        " static_cast struct switch template this thread_local throw true try typedef typeid"
        " typename typeof typeof_unqual union unsigned using virtual void volatile while xor xor_eq"
        /* Macros and other names of compilers and of the C library. */
        " complex errno h_addr h_errno i386 imaginary linux math_errhandling noreturn s6_addr"
        " sa_handler sa_sigaction sched_priority st_atime st_ctime st_mtime stderr stdin stdout"
        " unix va_arg va_copy va_end va_list va_start ";
    char *word = text_format(" %s ", identifier);
    bool is_listed = strstr(reserved, word);
    free(word);
    return is_listed || text_has_suffix(identifier, "_t") || !strncmp(identifier, "davit_", 6);
}

bool identifier_is_plain(const char *name) {
    for (const char *at = name; *at; at++) {
        if (!is_alphanumeric(*at) && (*at != '_' || at[1] == '_')) return false;
    }
    return is_lower(*name) && !identifier_is_reserved(name);
}

static int compare_texts(const void *a, const void *b) {
    return strcmp(a, b);
}

static bool is_free(const struct identifiers *taken, const char *stem,
                    const char *const *suffixes) {
    bool is_taken = false;
    for (; *suffixes && !is_taken; suffixes++) {
        char *whole = text_format("%s%s", stem, *suffixes);
        is_taken = tfind(whole, &taken->tree, compare_texts);
        free(whole);
    }
    return !is_taken;
}

char *identifiers_take(struct identifiers *taken, const char *wanted, const char *const *suffixes,
                       size_t number) {
    char *stem = text_format("%s%s", wanted, identifier_is_reserved(wanted) ? "_" : "");
    while (!is_free(taken, stem, suffixes)) {
        free(stem);
        stem = text_format("%s_%zu", wanted, number++);
    }
    for (; *suffixes; suffixes++)
        must_have(tsearch(text_format("%s%s", stem, *suffixes), &taken->tree, compare_texts));
    return stem;
}

void identifiers_free(struct identifiers *taken) {
    tdestroy(taken->tree, free);
}

/* Controls, and what ends a line or turns the direction of text. */
static bool is_invisible(uint32_t code) {
    return code < 0x20 || (code >= 0x7f && code < 0xa0) || code == 0x61c ||
           (code >= 0x200e && code <= 0x200f) || (code >= 0x2028 && code <= 0x202e) ||
           (code >= 0x2066 && code <= 0x2069);
}

char *string_literal(const char *text) {
    char *literal = must_have(calloc(4 * strlen(text) + 3, 1)), *end = literal;
    *end++ = '"';
    for (const char *at = text; *at;) {
        uint32_t code = 0;
        size_t length = davit_inspect_utf8(at, &code);
        bool bounds_comment = *at == '/' && (end[-1] == '*' || at[1] == '*');
        bool is_octal = !length || is_invisible(code) || bounds_comment;
        bool may_be_trigraph = *at == '?' && end[-1] == '?';
        if (*at == '"' || *at == '\\' || may_be_trigraph) *end++ = '\\';
        for (const char *next = at + (length ? length : 1); at < next; at++) {
            if (is_octal)
                end += snprintf(end, sizeof "\\377", "\\%03o", (unsigned char)*at);
            else
                *end++ = *at;
        }
    }
    *end = '"';
    return literal;
}
