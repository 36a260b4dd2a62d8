/* JSON output. Trees are built with cJSON, and printed here. */
#ifndef DAVIT_TOOLS_JSON_H
#define DAVIT_TOOLS_JSON_H

#include "inspect/inspect.h"
#include "tools/text.h"

#include <cJSON.h>

/* Prints one line of valid UTF-8, whatever bytes the texts hold, and flushes it. In a shortage it
 * may print nothing, and give false. */
bool json_print(FILE *out, const cJSON *item);
/* The same, without the newline and the flush. */
bool json_write(FILE *out, const cJSON *item);
/* A text in its quotes, likewise. It takes no memory. */
void json_write_text(FILE *out, const char *text);
/* Prints {"ok":false,"error":...,"code":...}. */
void json_print_failure(FILE *out, davit_status status, const char *error);

#define JSON_OUT_OF_MEMORY "{\"ok\":false,\"error\":\"out of memory\",\"code\":\"no_memory\"}\n"

/* These add to an object or, with a NULL key, to an array, and give what they added. */
cJSON *json_add(cJSON *to, const char *key, cJSON *item);
/* Adds nothing if `text` is NULL. */
cJSON *json_add_text(cJSON *to, const char *key, const char *text);
cJSON *json_add_count(cJSON *to, const char *key, uint64_t count);
cJSON *json_add_words(cJSON *to, const char *key, const struct words *words);

/* A member's text, or NULL. */
const char *json_text(const cJSON *object, const char *key);
/* A member's number, or 0. */
double json_number_of(const cJSON *object, const char *key);

/* It must be finite. */
cJSON *json_number(double number);

#endif
