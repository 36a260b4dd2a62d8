#include "tools/soak/sample.h"

#include "tools/records.h"

#include <stdlib.h>
#include <string.h>

/* As JSON, which the console reads for a list, and takes for any other value too. */
/* NOLINTNEXTLINE(misc-no-recursion): records nest only so deep. */
static void write_sample(FILE *out, const davit_value *shape) {
    const davit_value *fields = davit_values_list(shape, "fields");
    switch (record_kind(shape)) {
    case DAVIT_KIND_BOOL: fputs("true", out); break;
    case DAVIT_KIND_VEC2: fputs("[1,1]", out); break;
    case DAVIT_KIND_VEC3: fputs("[1,1,1]", out); break;
    case DAVIT_KIND_VEC4: fputs("[1,1,1,1]", out); break;
    case DAVIT_KIND_NAME:
    case DAVIT_KIND_TEXT: fputs("\"" WORD_GAP "\"", out); break;
    case DAVIT_KIND_ACTOR: fputs("\"" ACTOR_GAP "\"", out); break;
    case DAVIT_KIND_LIST:
        fputc('[', out);
        write_sample(out, davit_values_list(shape, "of"));
        fputc(']', out);
        break;
    case DAVIT_KIND_RECORD:
        fputc('{', out);
        DAVIT_VALUE_EACH(field, fields) {
            char *key = text_quote(record_text(field->as.items, "name"), "\"", "\"\\", "\\");
            fprintf(out, "%s%s:", field == fields ? "" : ",", key);
            write_sample(out, field->as.items);
            free(key);
        }
        fputc('}', out);
        break;
    case DAVIT_KIND_U64: fputc('1', out); break;
    default: fputs(NUMBER_GAP, out); break;
    }
}

char *sample_payload(const davit_value *event) {
    struct buffer text = {0};
    FILE *out = buffer_open(&text);
    DAVIT_VALUE_EACH(field, davit_values_list(event, "fields")) {
        fprintf(out, " %s=", record_text(field->as.items, "name"));
        write_sample(out, field->as.items);
    }
    return buffer_close(&text, out);
}

char *sample_fill(const char *payload, struct sample sample) {
    struct buffer text = {0};
    FILE *out = buffer_open(&text);
    for (; *payload; payload++) {
        if (*payload == *ACTOR_GAP)
            fputs(sample.actor, out);
        else if (*payload == *WORD_GAP)
            fputs(sample.word ? sample.word : SAMPLE_WORD, out);
        else if (*payload == *NUMBER_GAP)
            fprintf(out, "%d", sample.number ? sample.number : 1);
        else
            fputc(*payload, out);
    }
    return buffer_close(&text, out);
}
