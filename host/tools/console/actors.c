/* The commands about actors that exist: facts, tags, owners, roots, and finding them. */
#include "tools/console/command.h"

#include <stdlib.h>

enum { LISTED_BY_DEFAULT = 100 };

davit_status order_destroy(struct order *order) {
    davit_actor actor;
    DAVIT_TRY(console_actor(order->console, order->words[0], &actor));
    return davit_actor_destroy(order->world, actor);
}

static davit_status add_label(struct order *order,
                              davit_status (*add)(davit_scope, davit_actor, const char *,
                                                  davit_entry *)) {
    davit_actor actor;
    davit_scope scope;
    DAVIT_TRY(console_actor(order->console, order->words[0], &actor));
    DAVIT_TRY(console_scope(order->console, &scope));
    return add(scope, actor, order->words[1], NULL);
}

static davit_status remove_label(struct order *order, const char *kind,
                                 davit_status (*take)(davit_scope, davit_actor, const char *)) {
    davit_actor actor;
    davit_scope scope;
    DAVIT_TRY(console_actor(order->console, order->words[0], &actor));
    DAVIT_TRY(console_scope(order->console, &scope));
    davit_status status = take(scope, actor, order->words[1]);
    if (status != DAVIT_ABSENT) return status;
    return console_fail(order->console, status, "the console has put no %s '%.200s' on %s", kind,
                        order->words[1], order->words[0]);
}

davit_status order_ready(struct order *order) {
    return add_label(order, davit_fact_state);
}

davit_status order_unready(struct order *order) {
    return remove_label(order, "fact", davit_fact_withdraw);
}

davit_status order_tag(struct order *order) {
    return add_label(order, davit_tag_add);
}

davit_status order_untag(struct order *order) {
    return remove_label(order, "tag", davit_tag_remove);
}

static davit_status take_name(const davit_value *record, void *name) {
    *(const char **)name = davit_values_text(record, "name", NULL);
    return DAVIT_OK;
}

davit_status class_name_of(davit_scope world, davit_actor actor, const char **name) {
    *name = NULL;
    return davit_reflect(world, (davit_reflect_desc){.topic = DAVIT_REFLECT_CLASSES,
                                                     .actor = actor,
                                                     .visit = take_name,
                                                     .user = (void *)name});
}

/* The host's own actors are of no class that extends Actor. */
static bool is_ordinary(davit_scope world, davit_actor actor) {
    davit_class any;
    return !davit_class_find(world, "host:Actor", &any) && davit_actor_is_a(world, actor, any);
}

void context_describe(struct order *order, davit_actor actor, cJSON *json) {
    davit_actor owner = davit_owner_get(order->world, actor);
    bool is_owned = owner.id && is_ordinary(order->world, owner);
    const char *root = console_name(order->console, davit_root_get(order->world, actor));
    const char *owner_name = is_owned ? console_name(order->console, owner) : "world";
    json_add_text(json, "root", root);
    json_add_text(json, "owner", owner_name);
    fprintf(order->text, "root %s, owner %s\n", root, owner_name);
}

davit_status order_context(struct order *order) {
    davit_actor actor;
    DAVIT_TRY(console_actor(order->console, order->words[0], &actor));
    context_describe(order, actor, order->json);
    return DAVIT_OK;
}

static davit_status relate(struct order *order,
                           davit_status (*set)(davit_scope, davit_actor, davit_actor)) {
    davit_actor actor, other = DAVIT_NO_ACTOR;
    DAVIT_TRY(console_actor(order->console, order->words[0], &actor));
    if (order->count > 1) DAVIT_TRY(console_actor(order->console, order->words[1], &other));
    DAVIT_TRY(set(order->world, actor, other));
    order->has_acted = true;
    context_describe(order, actor, order->json);
    return DAVIT_OK;
}

davit_status order_reroot(struct order *order) {
    return relate(order, davit_root_set);
}

davit_status order_own(struct order *order) {
    return relate(order, davit_owner_set);
}

static davit_status read_filter(struct order *order, char *key, struct actor_filter *filter) {
    davit_query_desc *query = &filter->query;
    const char *value = word_cut(key);
    if (!value) return davit_class_find(order->world, key, &query->of);
    if (davit_text_equal(key, "with"))
        return davit_type_find(order->world, filter->with = value, 0, &query->with);
    if (davit_text_equal(key, "root")) return console_actor(order->console, value, &query->root);
    if (davit_text_equal(key, "limit")) return console_count(order->console, value, &filter->limit);
    if (!davit_text_equal(key, "tag"))
        return console_refuse_option(order->console, key,
                                     DAVIT_NAMES("tag", "with", "root", "limit"));
    query->tag = value;
    return DAVIT_OK;
}

davit_status actor_filter_read(struct order *order, size_t first, struct actor_filter *filter) {
    *filter = (struct actor_filter){.limit = LISTED_BY_DEFAULT};
    for (size_t i = first; i < order->count; i++)
        DAVIT_TRY(read_filter(order, order->words[i], filter));
    return DAVIT_OK;
}

static davit_status list_actors(struct order *order, const davit_actor *actors, size_t count) {
    /* First, so that made-up names count up in the order of the list. */
    for (size_t i = 0; i < count && !shortage_has_come(); i++)
        console_name(order->console, actors[i]);
    cJSON *list = json_add(order->json, "actors", cJSON_CreateArray());
    for (size_t i = 0; i < count && !shortage_has_come(); i++) {
        cJSON *item = json_add(list, NULL, cJSON_CreateObject());
        const char *name = console_name(order->console, actors[i]);
        const char *class_name;
        DAVIT_TRY(class_name_of(order->world, actors[i], &class_name));
        json_add_text(item, "name", name);
        json_add_text(item, "class", class_name);
        fprintf(order->text, "%-16s %-16s ", name, class_name ? class_name : "");
        context_describe(order, actors[i], item);
    }
    return DAVIT_OK;
}

davit_status order_actors(struct order *order) {
    struct actor_filter filter;
    DAVIT_TRY(actor_filter_read(order, 0, &filter));
    size_t count;
    DAVIT_TRY(davit_actor_query(order->world, filter.query, NULL, 0, &count));

    size_t listed = count < filter.limit ? count : (size_t)filter.limit;
    davit_actor *actors = should_have(calloc(listed + 1, sizeof *actors));
    if (!actors) return DAVIT_NO_MEMORY;
    davit_status status = davit_actor_query(order->world, filter.query, actors, listed, &count);
    json_add_count(order->json, "count", count);
    if (status == DAVIT_OK) status = list_actors(order, actors, listed);
    if (listed < count) fprintf(order->text, "and %zu more\n", count - listed);
    if (!count) fputs("no actors\n", order->text);
    free(actors);
    return status;
}
