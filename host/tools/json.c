#include "tools/json.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* The length of the UTF-8 character at `at`; 0 if it is malformed, overlong or a surrogate. */
static size_t character_length(const unsigned char *at) {
    if (at[0] < 0x80) return 1;
    if (at[0] < 0xc2 || at[0] > 0xf4) return 0;
    size_t length = at[0] < 0xe0 ? 2 : at[0] < 0xf0 ? 3 : 4;
    int least = at[0] == 0xe0 ? 0xa0 : at[0] == 0xf0 ? 0x90 : 0x80;
    int most = at[0] == 0xed ? 0x9f : at[0] == 0xf4 ? 0x8f : 0xbf;
    if (at[1] < least || at[1] > most) return 0;
    for (size_t i = 2; i < length; i++) {
        if ((at[i] & 0xc0) != 0x80) return 0;
    }
    return length;
}

void json_write(FILE *out, const cJSON *item) {
    char *text = must_have(cJSON_PrintUnformatted(item));
    for (const unsigned char *at = (unsigned char *)text; *at;) {
        const unsigned char *start = at;
        for (size_t length; *at && (length = character_length(at)) != 0;) at += length;
        fwrite(start, 1, (size_t)(at - start), out);
        if (!*at) break;
        fputs("\\ufffd", out);
        at++;
    }
    cJSON_free(text);
}

void json_print(FILE *out, const cJSON *item) {
    json_write(out, item);
    fputc('\n', out);
    fflush(out);
}

cJSON *json_add(cJSON *to, const char *key, cJSON *item) {
    bool added = key ? cJSON_AddItemToObject(to, key, item) : cJSON_AddItemToArray(to, item);
    return must_have(added ? item : NULL);
}

cJSON *json_add_text(cJSON *to, const char *key, const char *text) {
    return text ? json_add(to, key, cJSON_CreateString(text)) : NULL;
}

cJSON *json_add_count(cJSON *to, const char *key, uint64_t count) {
    char text[DAVIT_NUMBER_SIZE];
    snprintf(text, sizeof text, "%" PRIu64, count);
    cJSON *item = json_add(to, key, cJSON_CreateRaw(text));
    item->valuedouble = (double)count;
    return item;
}

cJSON *json_add_words(cJSON *to, const char *key, const struct words *words) {
    cJSON *list = json_add(to, key, cJSON_CreateArray());
    for (size_t i = 0; i < words->count; i++) json_add_text(list, NULL, words->items[i]);
    return list;
}

const char *json_text(const cJSON *object, const char *key) {
    return cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(object, key));
}

cJSON *json_number(double number) {
    char text[DAVIT_NUMBER_SIZE];
    davit_inspect_number(text, number);
    return must_have(cJSON_CreateRaw(text));
}

void json_print_failure(FILE *out, davit_status status, const char *error) {
    cJSON *reply = must_have(cJSON_CreateObject());
    json_add(reply, "ok", cJSON_CreateFalse());
    json_add_text(reply, "error", error);
    json_add_text(reply, "code", davit_status_name(status));
    json_print(out, reply);
    cJSON_Delete(reply);
}
