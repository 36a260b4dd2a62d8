#include "tools/soak/verdict.h"

#include <string.h>

const struct code_texts codes[] = {{"none", NULL},
#define SOAK_CODE_TEXTS(constant, name, cure) {name, cure},
                                   SOAK_CODES(SOAK_CODE_TEXTS)
#undef SOAK_CODE_TEXTS
};

bool verdict_give(struct verdict *verdict, enum code code, const char *feature, const char *topic,
                  const char *format, ...) {
    if (verdict->code) return false;
    verdict->code = code;
    verdict->cure = codes[code].cure;
    snprintf(verdict->feature, sizeof verdict->feature, "%s", feature ? feature : "");
    snprintf(verdict->topic, sizeof verdict->topic, "%s", topic ? topic : "");
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(verdict->message, sizeof verdict->message, format, arguments);
    va_end(arguments);
    return true;
}

void verdict_place(struct verdict *verdict, const struct site *site) {
    if (!site) return;
    verdict->site = site->id;
    site_write(site, verdict->stack);
    if (!*verdict->feature)
        memcpy(verdict->feature, site_plugin(site)->feature, sizeof verdict->feature);
}

bool verdict_is_alike(const struct verdict *a, const struct verdict *b) {
    return a->code == b->code && a->is_warning == b->is_warning && a->site == b->site &&
           !strcmp(a->topic, b->topic);
}

void asides_add(struct asides *asides, const struct verdict *verdict) {
    for (size_t i = 0; i < asides->count; i++) {
        if (verdict_is_alike(&asides->items[i], verdict)) return;
    }
    if (asides->count < MOST_ASIDES) asides->items[asides->count++] = *verdict;
}
