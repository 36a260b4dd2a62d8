#include "tools/soak/verdict.h"

const struct code_texts codes[] = {{"none", NULL},
#define SOAK_CODE_TEXTS(constant, name, cure) {name, cure},
                                   SOAK_CODES(SOAK_CODE_TEXTS)
#undef SOAK_CODE_TEXTS
};

void verdict_give(struct verdict *verdict, enum code code, const char *feature, const char *topic,
                  const char *format, ...) {
    if (verdict->code) return;
    verdict->code = code;
    snprintf(verdict->feature, sizeof verdict->feature, "%s", feature ? feature : "");
    snprintf(verdict->topic, sizeof verdict->topic, "%s", topic ? topic : "");
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(verdict->message, sizeof verdict->message, format, arguments);
    va_end(arguments);
}

const char *verdict_cure(const struct verdict *verdict) {
    if (verdict->code == CODE_FIELD && verdict->is_of_hierarchy)
        return "give the old owner or root back in a davit_undo_add()";
    return codes[verdict->code].cure;
}
