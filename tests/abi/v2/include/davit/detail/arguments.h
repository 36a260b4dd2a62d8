/* Reading the `arguments` of a davit_function. Nothing here is for direct use. It does without
 * <string.h>, whose names a plugin for 1.0 may have for its own. */
#ifndef DAVIT_DETAIL_ARGUMENTS_H
#define DAVIT_DETAIL_ARGUMENTS_H

#include <davit/log.h>
#include <davit/value.h>

typedef struct davit_detail_argument {
    char key[79];
    bool is_optional;
    davit_kind kind;
} davit_detail_argument;

/* Reads the next word of `*arguments`. Gives what is wrong with it, or NULL. */
static inline const char *davit_detail_read_argument(const char **arguments,
                                                     davit_detail_argument *argument) {
    static const struct {
        char name[8];
        davit_kind kind;
    } kinds[] = {{"bool", DAVIT_KIND_BOOL}, {"i32", DAVIT_KIND_I32},     {"i64", DAVIT_KIND_I64},
                 {"u64", DAVIT_KIND_U64},   {"f32", DAVIT_KIND_F32},     {"f64", DAVIT_KIND_F64},
                 {"vec2", DAVIT_KIND_VEC2}, {"vec3", DAVIT_KIND_VEC3},   {"vec4", DAVIT_KIND_VEC4},
                 {"name", DAVIT_KIND_NAME}, {"actor", DAVIT_KIND_ACTOR}, {"text", DAVIT_KIND_TEXT}};
    const char *word = *arguments + __builtin_strspn(*arguments, " ");
    char *key = argument->key;
    size_t length = __builtin_strcspn(word, " ");
    *arguments = word + length + __builtin_strspn(word + length, " ");
    argument->is_optional = *word == '[' && word[length - 1] == ']';
    if (argument->is_optional) {
        word++;
        length -= 2;
    }
    if (length >= sizeof argument->key) return "is too long";
    __builtin_memcpy(key, word, length);
    key[length] = '\0';
    char *kind = __builtin_strchr(key, ':');
    if (kind) *kind++ = '\0';
    if (!*key || __builtin_strpbrk(key, "[]\t\r\n") || __builtin_strstr(key, "..."))
        return "is not WORD or WORD:KIND, alone or in brackets";
    argument->kind = __builtin_strcmp(key, "ACTOR") ? DAVIT_KIND_TEXT : DAVIT_KIND_ACTOR;
    for (size_t i = 0; kind && i < sizeof kinds / sizeof *kinds; i++) {
        if (!davit_text_equal(kind, kinds[i].name)) continue;
        argument->kind = kinds[i].kind;
        kind = NULL;
    }
    return kind ? "has no kind that an argument can have" : NULL;
}

static inline davit_status davit_detail_check_arguments(davit_scope scope, const char *name,
                                                        const char *arguments) {
    const char *first = arguments ? arguments + __builtin_strspn(arguments, " ") : "";
    for (const char *next = first; *next;) {
        davit_detail_argument argument, earlier = {"", false, DAVIT_KIND_NONE};
        const char *word = next, *fault = davit_detail_read_argument(&next, &argument);
        for (const char *before = first; !fault && before < word;) {
            (void)davit_detail_read_argument(&before, &earlier);
            if (earlier.is_optional && !argument.is_optional)
                fault = "follows one that may be left out";
            if (davit_text_equal(argument.key, earlier.key))
                fault = "has the word of an earlier one";
        }
        if (!fault) continue;
        (void)davit_fail(scope, "the argument '%.*s' of '%s' %s", (int)__builtin_strcspn(word, " "),
                         word, name, fault);
        return DAVIT_INVALID;
    }
    return DAVIT_OK;
}

#endif
