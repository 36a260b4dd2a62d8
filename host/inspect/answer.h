/* The answer to one davit_reflect(): records, which are all taken before any is visited.
 *
 * Running out of memory is remembered, and gives NULL, which is an empty list. So a record can be
 * built in one expression. What a record borrows lasts while the host is in a callback. */
#ifndef DAVIT_INSPECT_ANSWER_H
#define DAVIT_INSPECT_ANSWER_H

#include "inspect/survey.h"
#include "world/component/component.h"

struct answer {
    const davit_reflect_desc *desc;
    davit_host *host;
    struct base *base;
    struct world *world;  /* NULL if the caller is in none */
    struct viewer viewer; /* sees every feature there, in the caller's reload phase */
    struct row row;       /* of the desc's actor */
    struct component component;
    const struct field *field;

    struct arena arena;
    VEC(const davit_value *) records;
    struct catalogue *catalogue; /* keeps the manifests that records borrow from */
    struct search search;
    bool lacked_memory;
};

/* Takes the records of the desc's topic, visits them, and frees them. All before `arena` is set. */
davit_status answer_give(struct answer *answer);

/* Room for that many values, and the end of their list. */
davit_value *answer_list(struct answer *answer, size_t count);
/* A list of the values, but for those of no kind and the texts that are NULL. */
#define RECORD(answer, ...)                                                                        \
    answer_record(answer, (const davit_value[]){__VA_ARGS__},                                      \
                  sizeof((const davit_value[]){__VA_ARGS__}) / sizeof(davit_value))
const davit_value *answer_record(struct answer *answer, const davit_value *values, size_t count);
void answer_add(struct answer *answer, const davit_value *record);

/* As davit_value_list(), with its count. */
davit_value list_value(const char *key, const davit_value *items);
/* Sorts a list of texts, and drops the repeats. */
davit_value *texts_sort(davit_value *texts);

static inline davit_value value_keyed(const char *key, davit_value value) {
    value.key = key;
    return value;
}

/* A value that RECORD() leaves out, unless it `is_there`. */
static inline davit_value value_if(bool is_there, davit_value value) {
    return is_there ? value : (davit_value){0};
}

/* Its bare name, unless that is ambiguous. */
const char *answer_display(const struct answer *answer, const struct definition *definition);
/* Whether it is the version that the caller sees. */
bool answer_sees(const struct answer *answer, const struct definition *definition);

/* The topics, in the files reflect_*.c. */
davit_status reflect_features(struct answer *answer);
davit_status reflect_active_features(struct answer *answer);
davit_status reflect_classes(struct answer *answer);
davit_status reflect_types(struct answer *answer);
davit_status reflect_events(struct answer *answer);
davit_status reflect_actor(struct answer *answer);
davit_status reflect_children(struct answer *answer);
davit_status reflect_field(struct answer *answer);
davit_status reflect_ledger(struct answer *answer);
davit_status reflect_settings(struct answer *answer);

#endif
