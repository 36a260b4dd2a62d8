/* The calls of actor.h and context.h. */
#include "api/checks.h"
#include "base/names.h"
#include "inspect/inspect.h"
#include "world/actor/bulk.h"
#include "world/actor/hierarchy.h"
#include "world/actor/query.h"

/* None is no error here. */
static inline davit_status find_optional(struct world *world, davit_actor actor, struct row *row) {
    *row = (struct row){0};
    return actor.id ? actor_find(world, actor, row) : DAVIT_OK;
}

static davit_status read_spawn(davit_scope handle, const davit_spawn_desc *desc,
                               struct scope **scope, struct spawn *spawn) {
    READ_DESC(davit_spawn_desc, desc);
    struct definition *class;
    TRY(take_in_world(handle, NULL, scope));
    TRY(need_definition(handle, (*scope)->origin, SYMBOL_CLASS, desc->of.id, &class));
    *spawn = (struct spawn){.class = (struct class *)class,
                            .components = desc->components,
                            .object = desc->object,
                            .flags = desc->flags & DAVIT_SPAWN_DEFERRED ? ROW_DEFERRED : 0,
                            .own_root = desc->flags & DAVIT_SPAWN_OWN_ROOT};
    TRY(find_optional((*scope)->origin->world, desc->owner, &spawn->owner));
    return find_optional((*scope)->origin->world, desc->root, &spawn->root);
}

NO_INLINE static davit_status spawn_checked(davit_scope handle, const davit_spawn_desc *desc,
                                            davit_actor *actor) {
    struct scope *scope;
    struct spawn spawn;
    if (actor) *actor = DAVIT_NO_ACTOR;
    TRY(read_spawn(handle, desc, &scope, &spawn));
    davit_status status = actor_spawn(scope, &spawn, actor);
    return spawn.components ? host_tidy(host_of(handle), status) : status;
}

static davit_status call_actor_spawn(davit_scope handle, const davit_spawn_desc *desc,
                                     davit_actor *actor) {
    struct scope *scope = scope_look_up(handle);
    if (scope && desc && desc->size == sizeof *desc &&
        !(desc->flags | desc->owner.id | desc->root.id) && !desc->object) {
        const struct symbol *class =
            registry_symbol(&runtime_of_scope(handle)->registry, SYMBOL_CLASS, desc->of.id);
        davit_status status;
        if (class && actor_spawn_again(scope, class, desc->components, actor, &status))
            return desc->components ? host_tidy(host_of(handle), status) : status;
    }
    return spawn_checked(handle, desc, actor);
}

static davit_status check_array(davit_scope scope, const davit_array *array, size_t count) {
    struct definition *type;
    if (count && !array->items)
        return fail(base_of(scope), DAVIT_INVALID, "an array's `items` is NULL");
    TRY(need_definition(scope, scope_origin(scope), SYMBOL_TYPE, array->type.id, &type));
    return type_check_size(base_of(scope), (struct type *)type, array->item_size);
}

static davit_status call_actor_spawn_many(davit_scope handle, const davit_spawn_desc *desc,
                                          const davit_array *arrays, davit_actor *actors,
                                          size_t count) {
    struct scope *scope;
    struct spawn spawn;
    davit_status status = read_spawn(handle, desc, &scope, &spawn);
    for (const davit_array *array = arrays; !status && array && array->item_size; array++)
        status = check_array(handle, array, count);
    if (!status) status = actors_spawn(scope, &spawn, arrays, actors, count);
    if (status) clear_actors(handle, actors, count);
    return host_tidy(host_of(handle), status);
}

static davit_status call_actor_finish(davit_scope scope, davit_actor actor) {
    struct row row;
    TRY(need_actor(scope, actor, &row));
    return actor_finish(row);
}

static davit_status call_actor_delay(davit_scope handle, davit_actor actor, davit_entry *entry) {
    struct scope *scope;
    struct row row;
    TRY(take_with_actor(handle, actor, entry, &scope, &row));
    return actor_delay(scope, row, entry);
}

static davit_status call_actor_await(davit_scope handle, davit_actor actor,
                                     davit_actor_callback constructed, void *user,
                                     davit_entry *entry) {
    struct scope *scope;
    struct row row;
    davit_entry made = {0};
    TRY(take_with_actor(handle, actor, entry, &scope, &row));
    NEED(handle, constructed);
    TRY(actor_await(scope, row, constructed, user, &made));
    return hand_over(handle, (uintptr_t)constructed, made, entry);
}

static davit_status call_actor_destroy(davit_scope scope, davit_actor actor) {
    struct origin *origin;
    struct row row;
    TRY(need_world(scope, &origin));
    TRY(actor_find(origin->world, actor, &row));
    return actor_destroy(row);
}

static davit_status call_actor_destroy_many(davit_scope scope, const davit_actor *actors,
                                            size_t count) {
    struct origin *origin;
    TRY(need_world(scope, &origin));
    if (count) NEED(scope, actors);
    return actors_destroy(origin->world, actors, count);
}

/* For the calls that only ask about a handle: they work with any scope, and record no error. */
static struct row peek(davit_scope scope, davit_actor actor) {
    return directory_find(&runtime_of_scope(scope)->directory, actor);
}

static bool call_actor_is_alive(davit_scope scope, davit_actor actor) {
    struct row row = peek(scope, actor);
    return row.page && !row_has(row, ROW_DEAD);
}

static bool call_actor_is_a(davit_scope scope, davit_actor actor, davit_class of) {
    struct row row = peek(scope, actor);
    return row.page &&
           class_is_a(row.page->table->class,
                      registry_symbol(&runtime_of_scope(scope)->registry, SYMBOL_CLASS, of.id));
}

static const char *call_actor_class_name(davit_scope scope, davit_actor actor) {
    struct row row = peek(scope, actor);
    return row.page ? row_class_name(row) : NULL;
}

static void *call_actor_object(davit_scope scope, davit_actor actor) {
    struct row row = peek(scope, actor);
    void **object = row.page ? ROW_SIDE(void *, row, SIDE_OBJECT) : NULL;
    return object ? *object : NULL;
}

static davit_actor call_owner_get(davit_scope scope, davit_actor actor) {
    struct row row = peek(scope, actor);
    return row.page ? row_actor(actor_owner(row)) : DAVIT_NO_ACTOR;
}

static davit_actor call_root_get(davit_scope scope, davit_actor actor) {
    struct row row = peek(scope, actor);
    return row.page ? row_actor(actor_root(row)) : DAVIT_NO_ACTOR;
}

static davit_status find_pair(davit_scope scope, davit_actor actor, davit_actor other,
                              struct row *row, struct row *other_row) {
    TRY(need_actor(scope, actor, row));
    TRY(actor_check_authority(*row, "change its owner or its root"));
    return find_optional(row_world(*row), other, other_row);
}

static davit_status call_owner_set(davit_scope scope, davit_actor actor, davit_actor owner) {
    struct row row;
    struct row owner_row;
    TRY(find_pair(scope, actor, owner, &row, &owner_row));
    return actor_set_owner(row, owner_row);
}

static davit_status call_root_set(davit_scope scope, davit_actor actor, davit_actor root) {
    struct row row;
    struct row root_row;
    TRY(find_pair(scope, actor, root, &row, &root_row));
    return actor_set_root(row, root_row);
}

davit_status davit_inspect_query(davit_scope scope, const davit_query_desc *desc,
                                 struct davit_query_part part, davit_actor *actors, size_t capacity,
                                 size_t *count) {
    struct origin *origin;
    struct definition *of = NULL;
    struct definition *with = NULL;
    NEED(scope, count);
    *count = 0;
    if (capacity) NEED(scope, actors);
    TRY(need_world(scope, &origin));
    TRY(actor_check_constructing(origin->world->runtime, "look for others"));
    if (desc->of.id) TRY(need_definition(scope, origin, SYMBOL_CLASS, desc->of.id, &of));
    if (desc->with.id) TRY(need_definition(scope, origin, SYMBOL_TYPE, desc->with.id, &with));
    witness_word(scope, DAVIT_ASKS_TAG, desc->tag);
    davit_name tag = name_lookup(base_of(scope), desc->tag);
    struct query query = {.of = of ? of->symbol : NULL,
                          .with = (struct type *)with,
                          .tag = desc->tag ? &tag : NULL,
                          .is_unowned = part.is_unowned,
                          .skip = part.skip,
                          .reload_phase = origin->holder->reload_phase};
    TRY(find_optional(origin->world, desc->root, &query.root));
    *count = query_run(origin->world, &query, actors, capacity);
    return DAVIT_OK;
}

static davit_status call_actor_query(davit_scope scope, const davit_query_desc *desc,
                                     davit_actor *actors, size_t capacity, size_t *count) {
    READ_DESC(davit_query_desc, desc);
    return davit_inspect_query(scope, desc, (struct davit_query_part){0}, actors, capacity, count);
}

void install_actor_calls(davit_table *table) {
    table->actor_spawn = call_actor_spawn;
    table->actor_spawn_many = call_actor_spawn_many;
    table->actor_destroy_many = call_actor_destroy_many;
    table->actor_finish = call_actor_finish;
    table->actor_delay = call_actor_delay;
    table->actor_await = call_actor_await;
    table->actor_destroy = call_actor_destroy;
    table->actor_is_alive = call_actor_is_alive;
    table->actor_is_a = call_actor_is_a;
    table->actor_class_name = call_actor_class_name;
    table->actor_object = call_actor_object;
    table->owner_get = call_owner_get;
    table->owner_set = call_owner_set;
    table->root_get = call_root_get;
    table->root_set = call_root_set;
    table->actor_query = call_actor_query;
}
