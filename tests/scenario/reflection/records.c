#include "records.h"

#include <inttypes.h>
#include <string.h>

struct printer {
    davit_scope scope;
    const char *keys;
    FILE *out;
};

static void print_list(const struct printer *printer, const davit_value *list);

static void print_value(const struct printer *printer, const davit_value *value) {
    FILE *out = printer->out;
    uint32_t count = 0;
    switch (value->kind) {
    case DAVIT_KIND_TEXT: fputs(value->as.text, out); break;
    case DAVIT_KIND_NAME: fputs(davit_name_text(printer->scope, value->as.name), out); break;
    case DAVIT_KIND_BOOL: fputs(value->as.boolean ? "yes" : "no", out); break;
    case DAVIT_KIND_U64: fprintf(out, "%" PRIu64, value->as.u64); break;
    case DAVIT_KIND_ACTOR:
        fputs(value->as.actor.id ? name_of(value->as.actor) : "none", out);
        break;
    case DAVIT_KIND_VEC2:
        fprintf(out, "%g,%g", (double)value->as.vec2.x, (double)value->as.vec2.y);
        break;
    case DAVIT_KIND_LIST:
        DAVIT_VALUE_EACH(item, value->as.items) count++;
        assert_that(value->count == count);
        print_list(printer, value->as.items);
        break;
    default: fprintf(out, "%g", davit_value_number(value, -1)); break;
    }
}

static void print_list(const struct printer *printer, const davit_value *list) {
    const char *gap = "";
    fputc('{', printer->out);
    DAVIT_VALUE_EACH(item, list) {
        if (item->key && printer->keys && !strstr(printer->keys, text_of("|%s|", item->key)))
            continue;
        fprintf(printer->out, "%s%s%s", gap, item->key ? item->key : "", item->key ? "=" : "");
        print_value(printer, item);
        gap = " ";
    }
    fputc('}', printer->out);
}

static davit_status print_record(const davit_value *record, void *printer) {
    print_list(printer, record);
    return DAVIT_OK;
}

const char *records_of(davit_scope scope, const char *keys, davit_reflect_desc desc) {
    char *text;
    size_t size;
    struct printer printer = {scope, keys ? text_of("|%s|", keys) : NULL,
                              open_memstream(&text, &size)};
    desc.visit = print_record;
    desc.user = &printer;
    assert_ok(davit_reflect(scope, desc));
    fclose(printer.out);
    return test_keep(text);
}

davit_status count_record(const davit_value *record, void *count) {
    (void)record;
    ++*(int *)count;
    return DAVIT_OK;
}
