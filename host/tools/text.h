/* Memory, texts and lists of texts. What these give is for free().
 *
 * The program exits with status 1 when its memory runs out, so none of them fails, except between
 * shortage_begin() and shortage_end(). There they give NULL or leave an item out, and take NULL in
 * the same way. So code can go on to its end, as after a failed write, and then ask once. */
#ifndef DAVIT_TOOLS_TEXT_H
#define DAVIT_TOOLS_TEXT_H

#include <davit/host.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Gives `memory` back, unless it is NULL. */
void *must_have(void *memory);
/* The same, but where a shortage may be survived it notes one and gives NULL. */
void *should_have(void *memory);
/* These nest, and a shortage is remembered until the outermost ends. */
void shortage_begin(void);
void shortage_end(void);
bool shortage_has_come(void);

/* Makes room for one more item after `count`, zeroed, and gives the array's new address. It must
 * have been grown only by this call. */
void *array_grow(void *items, size_t count, size_t size);
/* The address of a new, zeroed last item. */
#define ARRAY_ADD(items, count)                                                                    \
    ((items) = must_have(array_grow(items, count, sizeof *(items))), &(items)[(count)++])
/* The same, or NULL in a shortage. */
#define ARRAY_TRY_ADD(items, count)                                                                \
    (array_try_grow(&(items), count, sizeof *(items)) ? &(items)[(count)++] : NULL)
bool array_try_grow(void *items_address, size_t count, size_t size);

char *text_copy(const char *text);
DAVIT_PRINTF(1, 2) char *text_format(const char *format, ...);
char *text_format_list(const char *format, va_list arguments);
/* A copy between two `quotes`, with `escape` before each of the `special` characters. */
char *text_quote(const char *text, const char *quotes, const char *special, const char *escape);
/* One word of a POSIX shell's command that means exactly `text`. It is printable UTF-8, but for
 * line breaks. */
char *text_for_shell(const char *text);
/* The folder that holds `path`: "." if it names none. */
char *text_folder(const char *path);
bool text_has_suffix(const char *text, const char *suffix);
/* Reads a whole decimal number, and nothing else. */
bool text_to_count(const char *text, uint64_t *count);
/* "s" unless `count` is 1. */
const char *plural(uint64_t count);

/* A text that grows. A zeroed one is empty, and its `bytes` are NULL until some are added. */
struct buffer {
    char *bytes;
    size_t size, capacity;
};

/* False in a shortage. */
bool buffer_add(struct buffer *buffer, const char *bytes, size_t size);
/* A stream whose bytes are added as it is flushed. Unlike that of open_memstream(), it says when it
 * has had to drop some. */
FILE *buffer_open(struct buffer *buffer);
/* Closes that, and gives the bytes, even if there are none. */
char *buffer_close(struct buffer *buffer, FILE *stream);

/* A list that owns its texts. A zeroed one is empty. */
struct words {
    char **items; /* ends with NULL, unless it is NULL itself */
    size_t count;
};

void words_add(struct words *words, const char *word);
/* Adds the text itself, which is for free(), and not a copy. */
void words_take(struct words *words, char *word);
void words_add_all(struct words *words, const struct words *more);
/* words_add() as a davit_word_visitor. */
void words_collect(void *words, const char *word);
/* Without regard to ASCII case. */
bool words_have(const struct words *words, const char *word);
/* Adds it unless words_have() it. Returns whether it did. */
bool words_add_new(struct words *words, const char *word);
/* Sorts without regard to ASCII case, and drops exact repeats. */
void words_sort(struct words *words);
/* Whether a sorted list has exactly this word. */
bool words_search(const struct words *sorted, const char *word);
char *words_join(const struct words *words, const char *between);
/* "; did you mean 'WORD'?", or "" if the list is empty. */
char *words_hint(const struct words *words, const char *mistyped);
void words_free(struct words *words);

/* As strcmp, without regard to ASCII case, in any locale. */
int word_compare(const char *a, const char *b);
/* How many bytes they start with in common, likewise. */
size_t word_shared_length(const char *a, const char *b);

#endif
