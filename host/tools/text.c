#include "tools/text.h"

#include "inspect/inspect.h"

#include <stdlib.h>
#include <string.h>

void *must_have(void *memory) {
    if (memory) return memory;
    fputs("error: out of memory\n", stderr);
    exit(EXIT_FAILURE);
}

static _Thread_local struct {
    unsigned depth;
    bool has_come;
} shortage;

void *should_have(void *memory) {
    if (!shortage.depth) return must_have(memory);
    if (!memory) shortage.has_come = true;
    return memory;
}

void shortage_begin(void) {
    shortage.depth++;
}

void shortage_end(void) {
    if (!--shortage.depth) shortage.has_come = false;
}

bool shortage_has_come(void) {
    return shortage.has_come;
}

/* The capacity is not stored: it is the next power of two. */
void *array_grow(void *items, size_t count, size_t size) {
    if ((count & (count - 1)) == 0)
        items = should_have(reallocarray(items, count ? 2 * count : 1, size));
    if (items) memset((char *)items + count * size, 0, size);
    return items;
}

bool array_try_grow(void *items_address, size_t count, size_t size) {
    void *items;
    memcpy((void *)&items, items_address, sizeof items);
    items = array_grow(items, count, size);
    if (items) memcpy(items_address, (void *)&items, sizeof items);
    return items;
}

char *text_copy(const char *text) {
    return should_have(text ? strdup(text) : NULL);
}

char *text_format_list(const char *format, va_list arguments) {
    char *text = NULL;
    return should_have(vasprintf(&text, format, arguments) < 0 ? NULL : text);
}

char *text_format(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = text_format_list(format, arguments);
    va_end(arguments);
    return text;
}

char *text_quote(const char *text, const char *quotes, const char *special, const char *escape) {
    char *quoted = must_have(malloc(strlen(text) * (strlen(escape) + 1) + 2 * strlen(quotes) + 1));
    char *end = stpcpy(quoted, quotes);
    for (; *text; *end++ = *text++) {
        if (strchr(special, *text)) end = stpcpy(end, escape);
    }
    stpcpy(end, quotes);
    return quoted;
}

char *text_for_shell(const char *text) {
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_./:,+-";
    if (*text && !text[strspn(text, plain)]) return must_have(strdup(text));
    char *word = must_have(calloc(strlen(text) + 1, sizeof "'\"$(printf '\\000')\"'"));
    char *end = stpcpy(word, "'");
    for (size_t length; *text; text += length) {
        uint32_t code = 0;
        length = davit_inspect_utf8(text, &code);
        /* A terminal would act on a control character, and $() would drop a line break. */
        if (!length || (code < ' ' && code != '\n') || (code >= 0x7f && code < 0xa0)) {
            end += sprintf(end, "'\"$(printf '\\%03o')\"'", (unsigned char)*text);
            length = 1;
        } else {
            end = code == '\'' ? stpcpy(end, "'\\''") : mempcpy(end, text, length);
        }
    }
    stpcpy(end, "'");
    return word;
}

char *text_folder(const char *path) {
    const char *slash = strrchr(path, '/');
    if (!slash) return text_copy(".");
    return should_have(strndup(path, slash == path ? 1 : (size_t)(slash - path)));
}

bool text_has_suffix(const char *text, const char *suffix) {
    size_t length = strlen(text), wanted = strlen(suffix);
    return length >= wanted && davit_text_equal(text + length - wanted, suffix);
}

bool text_to_count(const char *text, uint64_t *count) {
    uint64_t value = 0;
    for (const char *at = text; *at; at++) {
        if (*at < '0' || *at > '9' || __builtin_mul_overflow(value, 10, &value) ||
            __builtin_add_overflow(value, *at - '0', &value))
            return false;
    }
    if (*text) *count = value;
    return *text;
}

const char *plural(uint64_t count) {
    return count == 1 ? "" : "s";
}

bool buffer_add(struct buffer *buffer, const char *bytes, size_t size) {
    const size_t needed = buffer->size + size + 1;
    if (needed > buffer->capacity) {
        char *grown = should_have(realloc(buffer->bytes, 2 * needed));
        if (!grown) return false;
        buffer->bytes = grown;
        buffer->capacity = 2 * needed;
    }
    memcpy(buffer->bytes + buffer->size, bytes, size);
    buffer->size += size;
    buffer->bytes[buffer->size] = '\0';
    return true;
}

static ssize_t write_bytes(void *buffer, const char *bytes, size_t size) {
    return buffer_add(buffer, bytes, size) ? (ssize_t)size : 0;
}

FILE *buffer_open(struct buffer *buffer) {
    return should_have(fopencookie(buffer, "w", (cookie_io_functions_t){.write = write_bytes}));
}

char *buffer_close(struct buffer *buffer, FILE *stream) {
    fclose(stream);
    return buffer->bytes ? buffer->bytes : text_copy("");
}

static int lower(char letter) {
    return letter >= 'A' && letter <= 'Z' ? letter | 0x20 : (unsigned char)letter;
}

size_t word_shared_length(const char *a, const char *b) {
    size_t length = 0;
    while (a[length] && lower(a[length]) == lower(b[length])) length++;
    return length;
}

int word_compare(const char *a, const char *b) {
    size_t shared = word_shared_length(a, b);
    return lower(a[shared]) - lower(b[shared]);
}

void words_take(struct words *words, char *word) {
    if (!words->items) words->items = array_grow(NULL, 0, sizeof *words->items);
    if (word && words->items &&
        array_try_grow((void *)&words->items, words->count + 1, sizeof *words->items))
        words->items[words->count++] = word;
    else
        free(word);
}

void words_add(struct words *words, const char *word) {
    words_take(words, text_copy(word));
}

void words_add_all(struct words *words, const struct words *more) {
    for (size_t i = 0; i < more->count; i++) words_add(words, more->items[i]);
}

void words_collect(void *words, const char *word) {
    words_add(words, word);
}

bool words_have(const struct words *words, const char *word) {
    for (size_t i = 0; i < words->count; i++) {
        if (davit_text_equal(words->items[i], word)) return true;
    }
    return false;
}

bool words_add_new(struct words *words, const char *word) {
    if (words_have(words, word)) return false;
    words_add(words, word);
    return true;
}

static int compare_items(const void *a, const void *b) {
    const char *first = *(char *const *)a, *second = *(char *const *)b;
    int order = word_compare(first, second);
    return order ? order : strcmp(first, second);
}

void words_sort(struct words *words) {
    if (!words->count) return;
    qsort(words->items, words->count, sizeof *words->items, compare_items);
    size_t kept = 1;
    for (size_t i = 1; i < words->count; i++) {
        if (strcmp(words->items[i], words->items[kept - 1]))
            words->items[kept++] = words->items[i];
        else
            free(words->items[i]);
    }
    words->items[kept] = NULL;
    words->count = kept;
}

bool words_search(const struct words *sorted, const char *word) {
    return sorted->count &&
           bsearch(&word, sorted->items, sorted->count, sizeof *sorted->items, compare_items);
}

char *words_join(const struct words *words, const char *between) {
    size_t size = 1;
    for (size_t i = 0; i < words->count; i++) size += strlen(words->items[i]) + strlen(between);
    char *text = should_have(calloc(size, 1)), *end = text;
    for (size_t i = 0; text && i < words->count; i++)
        end = stpcpy(stpcpy(end, i ? between : ""), words->items[i]);
    return text;
}

char *words_hint(const struct words *words, const char *mistyped) {
    char hint[320] = "";
    if (words->count)
        davit_inspect_hint(mistyped, (const char *const *)words->items, hint, sizeof hint);
    return text_copy(hint);
}

void words_free(struct words *words) {
    for (size_t i = 0; i < words->count; i++) free(words->items[i]);
    free(words->items);
    *words = (struct words){0};
}
