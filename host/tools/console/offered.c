/* The commands that features and the game have added: see davit/functions.h. */
#include "tools/console/command.h"

#include <stdlib.h>
#include <string.h>

static davit_status order_offered(struct order *order);

static void add_offered(void *user, const struct davit_offer *offer) {
    struct offered_list *list = user;
    const davit_function *given = offer->service.functions;
    if (!given || !text_has_suffix(offer->name, DAVIT_DETAIL_COMMAND_SUFFIX)) return;
    struct offered *offered = ARRAY_TRY_ADD(list->items, list->count);
    if (!offered) return;
    offered->offer = *offer;
    offered->command = (struct command){given->name, given->arguments ? given->arguments : "",
                                        given->summary ? given->summary : "", order_offered, true};
}

static int compare_offered(const void *a, const void *b) {
    const struct offered *first = a, *second = b;
    int order = word_compare(first->command.name, second->command.name);
    return order ? order : word_compare(first->offer.holder, second->offer.holder);
}

static bool are_namesakes(const struct offered *a, const struct offered *b) {
    return davit_text_equal(a->command.name, b->command.name);
}

/* While a reload is paused, both versions of a feature have theirs. */
struct offered_list offered_list(struct console *console) {
    struct offered_list list = {0};
    const davit_scope world = console_world(console);
    if (davit_scope_is_open(world)) davit_inspect_services(world, add_offered, &list);
    if (list.count) qsort(list.items, list.count, sizeof *list.items, compare_offered);
    size_t kept = 0;
    for (size_t i = 0; i < list.count; i++) {
        struct offered *item = &list.items[i], *before = kept ? &list.items[kept - 1] : NULL;
        if (before && !compare_offered(before, item)) continue;
        item->is_shared = command_find(item->command.name);
        if (before && are_namesakes(before, item)) item->is_shared = before->is_shared = true;
        list.items[kept++] = *item;
    }
    list.count = kept;
    return list;
}

char *offered_name(const struct offered *offered) {
    return offered->is_shared ? text_format("%s:%s", offered->offer.holder, offered->command.name)
                              : text_copy(offered->command.name);
}

static bool is_named(const struct offered *offered, const char *word) {
    const char *colon = strchr(word, ':');
    if (!colon) return davit_text_equal(offered->command.name, word);
    const size_t length = strlen(offered->offer.holder);
    return word + length == colon && word_shared_length(word, offered->offer.holder) == length &&
           davit_text_equal(offered->command.name, colon + 1);
}

davit_status offered_find(struct console *console, const char *word, struct offered *found) {
    struct offered_list list = offered_list(console);
    davit_status status = DAVIT_ABSENT;
    for (size_t i = 0; i < list.count && status != DAVIT_AMBIGUOUS_NAME; i++) {
        if (!is_named(&list.items[i], word)) continue;
        if (status == DAVIT_OK) {
            status = console_fail(console, DAVIT_AMBIGUOUS_NAME,
                                  "both '%s' and '%s' have that command; write '%s:%s' or the like",
                                  found->offer.holder, list.items[i].offer.holder,
                                  found->offer.holder, word);
        } else {
            *found = list.items[i];
            status = DAVIT_OK;
        }
    }
    free(list.items);
    return status;
}

static void ignore_part(void *user, const char *part, bool is_text) {
    (void)user, (void)part, (void)is_text;
}

static davit_status check_result(struct console *console, const davit_value *value, int depth) {
    enum { DEEPEST = 64 };
    if (value->kind == DAVIT_KIND_ACTOR) return DAVIT_OK;
    if (value->kind != DAVIT_KIND_LIST)
        return davit_inspect_print(console->world, value, ignore_part, NULL)
                   ? DAVIT_OK
                   : console_fail(
                         console, DAVIT_WRONG_TYPE,
                         "the command ran, but its result has a kind that no value can have");
    if (depth == DEEPEST)
        return console_fail(console, DAVIT_LIMIT,
                            "the command ran, but its result nests more than %d deep; does a list "
                            "contain itself?",
                            DEEPEST);
    DAVIT_VALUE_EACH(item, value->as.items) DAVIT_TRY(check_result(console, item, depth + 1));
    return DAVIT_OK;
}

struct invoking {
    struct order *order;
    davit_call call;
};

/* The result may point at what the end of the guard frees. */
static davit_status invoke(void *user) {
    struct invoking *invoking = user;
    const davit_function *given = invoking->order->console->offered.offer.service.functions;
    DAVIT_TRY(given->run(&invoking->call));
    if (!invoking->call.result.kind) return DAVIT_OK;
    DAVIT_TRY(check_result(invoking->order->console, &invoking->call.result, 0));
    reply_value(invoking->order, invoking->call.result, true);
    return DAVIT_OK;
}

static davit_status order_offered(struct order *order) {
    const struct offered *offered = &order->console->offered;
    const char *usage = offered->command.arguments;
    char *name = text_copy(offered->command.name);
    davit_value *arguments = should_have(calloc(order->count + 1, sizeof *arguments));
    davit_detail_argument *wanted = should_have(calloc(order->count + 1, sizeof *wanted));
    davit_status status = name && arguments && wanted ? DAVIT_OK : DAVIT_NO_MEMORY;
    for (size_t i = 0; status == DAVIT_OK && i < order->count; i++) {
        const char *fault = davit_detail_read_argument(&usage, &wanted[i]);
        if (fault)
            status = console_fail(order->console, DAVIT_INVALID, "argument %zu of %s %s", i + 1,
                                  name, fault);
        else
            status = value_of_kind(order->console, wanted[i].kind, NULL, wanted[i].key,
                                   order->words[i], &arguments[i]);
        arguments[i].key = wanted[i].key;
    }
    struct invoking invoking = {order,
                                {.size = sizeof(davit_call),
                                 .scope = offered->offer.scope,
                                 .name = name,
                                 .arguments = arguments,
                                 .user = offered->offer.service.instance}};
    if (status == DAVIT_OK)
        status = davit_inspect_guard(order->world, "the command", invoke, &invoking);
    free(arguments);
    free(name);
    free(wanted);
    return status;
}
