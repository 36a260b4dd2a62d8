#include "manifest/version.h"

#include "base/error.h"
#include "base/text.h"

#include <string.h>

#define DIGITS "0123456789"
#define WORD_CHARACTERS DIGITS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ-_"

enum { PARTS = 4, SEMANTIC_PARTS = 3, PART_DIGITS = 18 };

struct version {
    uint64_t parts[PARTS];
    uint32_t given; /* how many were written, before any wildcard */
    bool has_wildcard;
    const char *label; /* of a pre-release */
    size_t label_length;
};

static bool take(const char **at, const char *prefix) {
    bool found = strncmp(*at, prefix, strlen(prefix)) == 0;
    if (found) *at += strlen(prefix);
    return found;
}

static bool take_part(const char **at, struct version *version) {
    if (take(at, "*") || take(at, "x") || take(at, "X")) return version->has_wildcard = true;
    size_t length = strspn(*at, DIGITS);
    if (!length || length > PART_DIGITS || version->has_wildcard) return false;
    uint64_t *part = &version->parts[version->given++];
    for (; length; length--) *part = 10 * *part + (uint64_t)(*(*at)++ - '0');
    return true;
}

static size_t take_label(const char **at) {
    size_t length = strspn(*at, WORD_CHARACTERS ".");
    *at += length;
    return length;
}

static bool take_version(const char **at, struct version *version) {
    *version = (struct version){0};
    if (!take(at, "v")) take(at, "V");
    for (int i = 0; i < PARTS && (i == 0 || take(at, ".")); i++) {
        if (!take_part(at, version)) return false;
    }
    if (take(at, "-")) {
        version->label = *at;
        version->label_length = take_label(at);
        if (!version->label_length || version->has_wildcard) return false;
    }
    return !take(at, "+") || take_label(at);
}

static int compare_numbers(uint64_t a, uint64_t b) {
    return (a > b) - (a < b);
}

/* Numbers compare as numbers, and come before words. */
static int compare_identifiers(const char *a, size_t a_length, const char *b, size_t b_length) {
    bool a_is_number = strspn(a, DIGITS) >= a_length;
    bool b_is_number = strspn(b, DIGITS) >= b_length;
    if (a_is_number != b_is_number) return a_is_number ? -1 : 1;
    if (a_is_number && a_length != b_length) return compare_numbers(a_length, b_length);
    int order = memcmp(a, b, a_length < b_length ? a_length : b_length);
    return order ? order : compare_numbers(a_length, b_length);
}

static int compare_labels(const struct version *a, const struct version *b) {
    if (!a->label || !b->label) return compare_numbers(!a->label, !b->label);
    for (size_t at = 0; at < a->label_length && at < b->label_length;) {
        size_t length = strspn(a->label + at, WORD_CHARACTERS);
        int order = compare_identifiers(a->label + at, length, b->label + at,
                                        strspn(b->label + at, WORD_CHARACTERS));
        if (order) return order;
        at += length + 1;
    }
    return compare_numbers(a->label_length, b->label_length);
}

static int compare_parts(const struct version *a, const struct version *b, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (a->parts[i] != b->parts[i]) return compare_numbers(a->parts[i], b->parts[i]);
    }
    return 0;
}

/* How many parts "^" holds fixed: up to the first that is not zero. */
static uint32_t caret_parts(const struct version *bound) {
    uint32_t count = 0;
    while (count < bound->given && !bound->parts[count]) count++;
    return count < bound->given ? count + 1 : count;
}

/* Only the parts that the bound gives are compared, so "1.2" stands for every 1.2.x and for their
 * pre-releases. One of three parts or more comes after its own pre-releases, and one that is a
 * pre-release is a single version. */
static int compare_to_bound(const struct version *version, const struct version *bound) {
    bool is_exact = bound->label || (bound->given >= SEMANTIC_PARTS && !bound->has_wildcard);
    if (is_exact && !compare_parts(version, bound, PARTS)) return compare_labels(version, bound);
    return compare_parts(version, bound, bound->label ? PARTS : bound->given);
}

/* What one comparison, or all those of one alternative, make of a version. */
struct verdict {
    bool holds;
    bool is_slip;  /* it is "<2.0.0", and the version is a pre-release of 2.0.0 */
    bool is_meant; /* it names a pre-release of the same release as the version */
};

/* Narrows `verdict` by the next comparison. */
static bool take_comparison(const char **at, const struct version *version,
                            struct verdict *verdict) {
    bool caret = take(at, "^");
    bool tilde = !caret && take(at, "~");
    bool above = caret || tilde || take(at, ">");
    bool below = !above && take(at, "<");
    bool equal = take(at, "==") || take(at, "=") || caret || tilde || (!above && !below);
    *at += strspn(*at, " ");
    struct version bound;
    if (!take_version(at, &bound) || (**at && !strchr(" ,|", **at))) return false;

    int order = compare_to_bound(version, &bound);
    uint32_t fixed = caret ? caret_parts(&bound) : 0;
    if (tilde) fixed = bound.given < 2 ? bound.given : 2;
    bool fits = order > 0 ? above : order < 0 ? below : equal;
    if (!fits || compare_parts(version, &bound, fixed)) verdict->holds = false;
    if (version->label && !compare_parts(version, &bound, PARTS)) {
        if (bound.label) verdict->is_meant = true;
        if (below && !equal) verdict->is_slip = true;
    }
    return true;
}

/* Raises `fit` to that of the best alternative. */
static bool range_read(const char *at, const struct version *version, enum fit *fit) {
    do {
        struct verdict verdict = {.holds = true};
        at += strspn(at, " ");
        do {
            if (!take_comparison(&at, version, &verdict)) return false;
            at += strspn(at, " ,");
        } while (*at && *at != '|');
        if (verdict.holds && *fit != FIT_WITHIN)
            *fit = verdict.is_slip && !verdict.is_meant ? FIT_AS_PRE_RELEASE : FIT_WITHIN;
    } while (take(&at, "||"));
    return !*at;
}

davit_status version_check(struct base *base, const char *version) {
    const char *at = version;
    struct version parsed;
    if (take_version(&at, &parsed) && !*at && !parsed.has_wildcard) return DAVIT_OK;
    return fail(base, DAVIT_INVALID, "'%s' is not a version, such as 1.2.0", EXCERPT(version));
}

davit_status range_check(struct base *base, const char *range) {
    enum fit fit = FIT_NONE;
    if (range_read(range, &(struct version){0}, &fit)) return DAVIT_OK;
    return fail(base, DAVIT_INVALID,
                "'%s' is not a range of versions, such as '>=1.1 <2' or '^1.1'", EXCERPT(range));
}

enum fit range_fit(const char *range, const char *version) {
    struct version parsed;
    enum fit fit = FIT_NONE;
    return take_version(&version, &parsed) && range_read(range, &parsed, &fit) ? fit : FIT_NONE;
}
