#include "tools/soak/payloads.h"

#include "tools/child.h"
#include "tools/soak/sample.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* Small letters come first, since most keys are compared without regard to case. */
static const char letters[] = "abcdefghijklmnopqrstuvwxyz0123456789_.-ABCDEFGHIJKLMNOPQRSTUVWXYZ";

enum {
    LETTERS = sizeof letters - 1,
    MOST_KEYS = 8,
    LONGEST_KEY = 32,
    MOST_READ = 32,
    MOST_TEXTS = 64
};
/* What became of an event. A fault on the page after a letter gives that letter's index. */
enum { UNREAD = LETTERS, VALUE_READ, CRASHED, FIRST_STATUS = 100 };
static const double PROBE_SECONDS = 2;

/* In the order that they are tried. */
static const struct key_kind {
    davit_kind kind;
    const char *name, *value;
} kinds[] = {{DAVIT_KIND_F64, "f64", NUMBER_GAP},  {DAVIT_KIND_ACTOR, "actor", ACTOR_GAP},
             {DAVIT_KIND_TEXT, "text", WORD_GAP},  {DAVIT_KIND_NAME, "name", WORD_GAP},
             {DAVIT_KIND_VEC2, "vec2", "1,1"},     {DAVIT_KIND_VEC3, "vec3", "1,1,1"},
             {DAVIT_KIND_VEC4, "vec4", "1,1,1,1"}, {DAVIT_KIND_I32, "i32", NUMBER_GAP},
             {DAVIT_KIND_F32, "f32", NUMBER_GAP},  {DAVIT_KIND_I64, "i64", NUMBER_GAP},
             {DAVIT_KIND_U64, "u64", "1"},         {DAVIT_KIND_BOOL, "bool", "true"}};

/* A value may borrow its word. An actor that has gone is none. */
static davit_status read_value(struct test_host *tested, davit_kind kind, const char *word,
                               davit_value *value) {
    if (kind != DAVIT_KIND_ACTOR)
        return davit_inspect_parse(console_world(tested->console), word, kind, value);
    *value = davit_value_actor(NULL, nickname_find(tested->console, word));
    return DAVIT_OK;
}

static davit_status read_word(struct test_host *tested, char *word, davit_value *value) {
    char *rest = word, *key = strsep(&rest, ":"), *name = strsep(&rest, "=");
    const struct key_kind *kind = kinds, *end = kinds + COUNT_OF(kinds);
    while (rest && kind < end && word_compare(kind->name, name)) kind++;
    if (!rest || kind == end) return DAVIT_SYNTAX;
    DAVIT_TRY(read_value(tested, kind->kind, rest, value));
    value->key = key;
    return DAVIT_OK;
}

davit_status payload_send(struct test_host *tested, const char *event, char *const *words) {
    struct words copies = {0};
    for (; *words; words++) words_add(&copies, *words);
    davit_value *payload = must_have(calloc(copies.count + 1, sizeof *payload));
    davit_status status = DAVIT_OK;
    for (size_t i = 0; i < copies.count && !status; i++)
        status = read_word(tested, copies.items[i], &payload[i]);
    if (!status) test_host_send(tested, DAVIT_NAMES(event), payload, true);
    free(payload);
    words_free(&copies);
    return status;
}

struct learning {
    struct test_host *tested;
    /* A page and then one that cannot be read, for each letter and once more for a value. */
    char *pages;
    size_t page;
    char *const *events; /* the next probe sends each of `count`, until one is read */
    size_t count, reached;
    const davit_value *payload;
    bool has_probed;

    char keys[MOST_KEYS][LONGEST_KEY + 1];
    const struct key_kind *kinds[MOST_KEYS];
    davit_value values[MOST_KEYS + LETTERS + 1]; /* those that are known, and then the guesses */
    size_t known;
    int number;       /* for those that are numbers, */
    const char *text; /* and texts or names */
};

static const struct learning *probing;

static char *trap_of(const struct learning *learning, size_t index) {
    return learning->pages + (2 * index + 1) * learning->page;
}

/* Past the value lies the end of the list, where a search for another key comes to. */
static void hear_fault(int number, siginfo_t *info, void *context) {
    size_t offset = (uintptr_t)info->si_addr - (uintptr_t)probing->pages;
    size_t index = offset / (2 * probing->page);
    (void)number, (void)context;
    if (index < LETTERS) _exit(FIRST_STATUS + (int)index);
    if (index > LETTERS) _exit(FIRST_STATUS + CRASHED);
    _exit(FIRST_STATUS +
          (offset % probing->page < sizeof probing->values->as ? VALUE_READ : UNREAD));
}

static int send_probe(void *user, FILE *to_parent) {
    const struct learning *learning = probing = user;
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = hear_fault, .sa_flags = SA_SIGINFO},
              NULL);
    test_host_disown(learning->tested, to_parent);
    for (size_t i = 0; i < learning->count; i++) {
        child_pulse(to_parent);
        test_host_send(learning->tested, DAVIT_NAMES(learning->events[i]), learning->payload, true);
    }
    return FIRST_STATUS + UNREAD;
}

static void hear_progress(void *learning, char *line) {
    ((struct learning *)learning)->reached += !*line;
}

static size_t probe(struct learning *learning, const davit_value *payload) {
    learning->payload = payload;
    learning->reached = 0;
    learning->tested->desc.pulse(learning->tested->desc.user);
    struct child_result result =
        child_run(&(struct child_desc){.work = send_probe,
                                       .hear_line = hear_progress,
                                       .user = learning,
                                       .timeout = PROBE_SECONDS,
                                       .quiet = true,
                                       .is_uncounted = learning->has_probed});
    learning->has_probed = true;
    bool has_status = result.end == CHILD_RETURNED || result.end == CHILD_EXITED;
    return has_status && result.code >= FIRST_STATUS ? (size_t)(result.code - FIRST_STATUS)
                                                     : CRASHED;
}

/* The letter that follows `start` in a key that is asked for and is not known, or no letter. */
static size_t probe_letters(struct learning *learning, const char *start, const char *barred) {
    davit_value *guess = learning->values + learning->known;
    size_t length = strlen(start);
    for (size_t i = 0; i < LETTERS; i++) {
        char *key = trap_of(learning, i) - length - 1;
        *stpcpy(key, start) = letters[i];
        if (!strchr(barred, letters[i])) *guess++ = davit_value_f64(key, 1);
    }
    *guess = (davit_value){0};
    return probe(learning, learning->values);
}

/* Whether the next key's value is looked at, if it is of this kind. */
static bool is_liked(struct learning *learning, davit_kind kind) {
    size_t size = learning->known * sizeof(davit_value) + offsetof(davit_value, as);
    learning->values[learning->known] =
        (davit_value){learning->keys[learning->known], kind, 0, {{0}}};
    return probe(learning, memcpy(trap_of(learning, LETTERS) - size, learning->values, size)) ==
           VALUE_READ;
}

static void fill_value(struct learning *learning, size_t index) {
    const struct words *names = &learning->tested->names;
    const struct key_kind *kind = learning->kinds[index];
    char *word = sample_fill(kind->value, (struct sample){names->count ? names->items[0] : "none",
                                                          learning->text, learning->number});
    read_value(learning->tested, kind->kind, kind->kind == DAVIT_KIND_TEXT ? learning->text : word,
               &learning->values[index]);
    learning->values[index].key = learning->keys[index];
    free(word);
}

static void take_kind(struct learning *learning, const struct key_kind *kind) {
    learning->kinds[learning->known] = kind;
    fill_value(learning, learning->known);
    learning->values[learning->known + 1] = (davit_value){0};
}

/* A plugin that does not check the kind likes them all, and crashes on most. If it crashes on each
 * that it likes, that is for a scenario to show. */
static void learn_kind(struct learning *learning) {
    const struct key_kind *first = NULL;
    for (const struct key_kind *kind = kinds; kind < kinds + COUNT_OF(kinds); kind++) {
        if (!is_liked(learning, kind->kind)) continue;
        if (!first) first = kind;
        take_kind(learning, kind);
        if (probe(learning, learning->values) != CRASHED) return;
    }
    take_kind(learning, first ? first : kinds);
}

static bool is_known(const struct learning *learning, const char *key) {
    for (size_t i = 0; i < learning->known; i++) {
        if (!strcmp(learning->keys[i], key)) return true;
    }
    return false;
}

/* Code that copies the keys reads them without end. Code that goes through the whole payload asks
 * for a known key again, and then that key's first letter is barred. */
static void learn_keys(struct learning *learning) {
    char barred[LETTERS + 1] = "";
    while (learning->known < MOST_KEYS) {
        char *key = memset(learning->keys[learning->known], 0, sizeof *learning->keys);
        size_t length = 0;
        for (size_t letter;
             length < LONGEST_KEY &&
             (letter = probe_letters(learning, key, length ? "" : barred)) < LETTERS;)
            key[length++] = letters[letter];
        if (!length || length == LONGEST_KEY) return;
        if (is_known(learning, key)) {
            barred[strlen(barred)] = *key;
        } else {
            learn_kind(learning);
            learning->known++;
        }
    }
}

static void learn_keys_with(struct learning *learning, int number, const char *text) {
    learning->number = number;
    learning->text = text;
    for (size_t key = 0; key < learning->known; key++) fill_value(learning, key);
    learn_keys(learning);
}

static bool has_text(const struct learning *learning) {
    size_t key = 0;
    while (key < learning->known && strcmp(learning->kinds[key]->value, WORD_GAP)) key++;
    return key < learning->known;
}

/* Some are looked for only if a number is large enough, or a text is the right one. */
static void learn_all_keys(struct learning *learning, char *const *texts) {
    static const int numbers[] = {1, 30, 1000};
    for (size_t i = 0; i < COUNT_OF(numbers) && (!i || learning->known); i++)
        learn_keys_with(learning, numbers[i], SAMPLE_WORD);
    for (size_t i = 0; i < MOST_TEXTS && texts[i] && has_text(learning); i++)
        learn_keys_with(learning, numbers[1], texts[i]);
}

static void tell_payload(const struct learning *learning, FILE *to_parent) {
    char payload[MOST_KEYS * (LONGEST_KEY + 32)] = "", *end = payload;
    for (size_t i = 0; i < learning->known; i++)
        end += sprintf(end, " %s:%s=%s", learning->keys[i], learning->kinds[i]->name,
                       learning->kinds[i]->value);
    if (*payload) note_print(to_parent, DAVIT_PROBE_READ, "", *learning->events, payload, 1);
}

/* Most events read nothing, so one probe goes through as many as it can. */
void payloads_learn(struct test_host *tested, char *const *events, FILE *to_parent) {
    struct learning learning = {.tested = tested, .page = (size_t)sysconf(_SC_PAGESIZE)};
    learning.pages = pages_reserve(2 * (LETTERS + 1) * learning.page);
    for (size_t i = 0; i <= LETTERS; i++) mprotect(trap_of(&learning, i), learning.page, PROT_NONE);
    char *const *end = events;
    while (*end && strcmp(*end, LEARN_WITH)) end++;
    char *const *texts = end + (*end != NULL);
    for (size_t read = 0; events < end && read < MOST_READ; read++) {
        learning.events = events;
        learning.known = 0;
        learning.count = (size_t)(end - events);
        size_t answer = probe_letters(&learning, "", "");
        if (answer == UNREAD || !learning.reached) break;
        learning.events = events + learning.reached - 1;
        learning.count = 1;
        events = learning.events + 1;
        if (answer < LETTERS) learn_all_keys(&learning, texts);
        tell_payload(&learning, to_parent);
    }
    munmap(learning.pages, 2 * (LETTERS + 1) * learning.page);
}
