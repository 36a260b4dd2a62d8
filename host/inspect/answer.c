#include "inspect/answer.h"

#include "base/text.h"

#include <stdlib.h>

davit_value *answer_list(struct answer *answer, size_t count) {
    davit_value *list = answer->lacked_memory
                            ? NULL
                            : arena_alloc(answer->base, &answer->arena, (count + 1) * sizeof *list);
    answer->lacked_memory = !list;
    return list;
}

const davit_value *answer_record(struct answer *answer, const davit_value *values, size_t count) {
    davit_value *record = answer_list(answer, count);
    davit_value *next = record;
    for (const davit_value *value = values; record && value < values + count; value++) {
        if (value->kind && (value->kind != DAVIT_KIND_TEXT || value->as.text)) *next++ = *value;
    }
    return record;
}

void answer_add(struct answer *answer, const davit_value *record) {
    if (record && VEC_PUSH(answer->base, &answer->records, record)) answer->lacked_memory = true;
}

davit_value list_value(const char *key, const davit_value *items) {
    davit_value list = davit_value_list(key, items);
    DAVIT_VALUE_EACH(item, items) list.count++;
    return list;
}

static int compare_texts(const void *a, const void *b) {
    return text_compare(((const davit_value *)a)->as.text, ((const davit_value *)b)->as.text);
}

davit_value *texts_sort(davit_value *texts) {
    uint32_t count = list_value(NULL, texts).count;
    if (!count) return texts;
    qsort(texts, count, sizeof *texts, compare_texts);
    davit_value *last = texts;
    for (uint32_t i = 1; i < count; i++) {
        if (compare_texts(last, &texts[i])) *++last = texts[i];
    }
    last[1] = (davit_value){0};
    return texts;
}

const char *answer_display(const struct answer *answer, const struct definition *definition) {
    return registry_display(&answer->host->runtime.registry, &answer->viewer, definition);
}

bool answer_sees(const struct answer *answer, const struct definition *definition) {
    return !definition->internal &&
           symbol_view(definition->symbol, answer->viewer.holder->reload_phase) == definition;
}

static davit_status take_and_visit(struct answer *answer) {
    static davit_status (*const topics[])(struct answer *) = {
        [DAVIT_REFLECT_FEATURES] = reflect_features,
        [DAVIT_REFLECT_ACTIVE_FEATURES] = reflect_active_features,
        [DAVIT_REFLECT_CLASSES] = reflect_classes,
        [DAVIT_REFLECT_TYPES] = reflect_types,
        [DAVIT_REFLECT_EVENTS] = reflect_events,
        [DAVIT_REFLECT_ACTOR] = reflect_actor,
        [DAVIT_REFLECT_CHILDREN] = reflect_children,
        [DAVIT_REFLECT_FIELD] = reflect_field,
        [DAVIT_REFLECT_LEDGER] = reflect_ledger,
        [DAVIT_REFLECT_SETTINGS] = reflect_settings};
    TRY(topics[answer->desc->topic](answer));
    if (answer->lacked_memory) return fail(answer->base, DAVIT_NO_MEMORY, "out of memory");
    VEC_EACH(record, &answer->records) TRY(answer->desc->visit(*record, answer->desc->user));
    return DAVIT_OK;
}

davit_status answer_give(struct answer *answer) {
    struct ledger *ledger = &answer->host->runtime.ledger;
    TRY(dispatch_check(ledger));
    dispatch_enter(ledger, "reflection", (davit_name){0});
    davit_status status = take_and_visit(answer);
    catalogue_close(answer->catalogue);
    VEC_FREE(answer->base, &answer->records);
    arena_free(answer->base, &answer->arena);
    dispatch_leave(ledger);
    return status;
}
