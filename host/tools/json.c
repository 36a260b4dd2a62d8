#include "tools/json.h"

#include <inttypes.h>
#include <string.h>

bool json_write(FILE *out, const cJSON *item) {
    char *text = should_have(cJSON_PrintUnformatted(item));
    if (!text) return false;
    uint32_t code = 0;
    for (const char *at = text; *at;) {
        const char *start = at;
        for (size_t length; *at && (length = davit_inspect_utf8(at, &code)) != 0;) at += length;
        fwrite(start, 1, (size_t)(at - start), out);
        if (!*at) break;
        fputs("\\ufffd", out);
        at++;
    }
    cJSON_free(text);
    return true;
}

void json_write_text(FILE *out, const char *text) {
    static const char special[] = "\"\\\n\r\t", escapes[] = "\"\\nrt";
    uint32_t code = 0;
    fputc('"', out);
    for (const char *at = text; *at; at++) {
        const char *start = at;
        for (size_t length; (unsigned char)*at >= ' ' && *at != '"' && *at != '\\' &&
                            (length = davit_inspect_utf8(at, &code)) != 0;)
            at += length;
        fwrite(start, 1, (size_t)(at - start), out);
        if (!*at) break;
        if (strchr(special, *at))
            fprintf(out, "\\%c", escapes[strchr(special, *at) - special]);
        else
            fprintf(out, "\\u%04x", (unsigned char)*at < ' ' ? (unsigned)*at : 0xfffdU);
    }
    fputc('"', out);
}

bool json_print(FILE *out, const cJSON *item) {
    if (!json_write(out, item)) return false;
    fputc('\n', out);
    fflush(out);
    return true;
}

cJSON *json_add(cJSON *to, const char *key, cJSON *item) {
    bool added = key ? cJSON_AddItemToObject(to, key, item) : cJSON_AddItemToArray(to, item);
    if (!added) cJSON_Delete(item);
    return should_have(added ? item : NULL);
}

cJSON *json_add_text(cJSON *to, const char *key, const char *text) {
    return text ? json_add(to, key, cJSON_CreateString(text)) : NULL;
}

cJSON *json_add_count(cJSON *to, const char *key, uint64_t count) {
    char text[DAVIT_NUMBER_SIZE];
    snprintf(text, sizeof text, "%" PRIu64, count);
    cJSON *item = json_add(to, key, cJSON_CreateRaw(text));
    if (item) item->valuedouble = (double)count;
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
    return should_have(cJSON_CreateRaw(text));
}

void json_print_failure(FILE *out, davit_status status, const char *error) {
    cJSON *reply = cJSON_CreateObject();
    if (!json_add(reply, "ok", cJSON_CreateFalse()) || !json_add_text(reply, "error", error) ||
        !json_add_text(reply, "code", davit_status_name(status)) || !json_print(out, reply)) {
        fputs(JSON_OUT_OF_MEMORY, out);
        fflush(out);
    }
    cJSON_Delete(reply);
}

double json_number_of(const cJSON *object, const char *key) {
    const cJSON *member = cJSON_GetObjectItem(object, key);
    return member ? member->valuedouble : 0;
}
