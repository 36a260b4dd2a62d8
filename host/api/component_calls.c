/* The calls of accessor.h, class.h, component.h and field.h. */
#include "api/checks.h"
#include "base/names.h"
#include "world/actor/actor.h"
#include "world/actor/hierarchy.h"
#include "world/component/override.h"
#include "world/storage/accessor.h"
#include "world/tick/tick.h"

static void witness_lifecycle(const struct base *base, const davit_lifecycle_callback *callbacks,
                              size_t count) {
    for (size_t i = 0; i < count; i++) WITNESS_GIVEN(base, "lifecycle", callbacks[i]);
}

static void witness_type(const struct base *base, const davit_component_desc *desc) {
    const davit_lifecycle_callback callbacks[] = {
        desc->created,       desc->post_load,    desc->registered, desc->initialized,
        desc->activated,     desc->begin_play,   desc->end_play,   desc->deactivated,
        desc->uninitialized, desc->unregistered, desc->destroyed,  desc->changed};
    WITNESS_GIVEN(base, "tick", desc->tick);
    witness_lifecycle(base, callbacks, COUNT_OF(callbacks));
}

static void witness_class(const struct base *base, const davit_class_desc *desc) {
    const davit_lifecycle_callback callbacks[] = {
        desc->construct,    desc->post_load,       desc->pre_register,   desc->post_register,
        desc->post_created, desc->on_construction, desc->pre_initialize, desc->post_initialize,
        desc->begin_play,   desc->end_play,        desc->destroyed};
    witness_lifecycle(base, callbacks, COUNT_OF(callbacks));
}

static davit_status call_component_define(davit_scope handle, const davit_component_desc *desc) {
    READ_DESC(davit_component_desc, desc);
    struct scope *scope;
    TRY(scope_take(handle, &scope));
    witness_type(base_of(handle), desc);
    return ticks_define_type(runtime_of_scope(handle), scope, desc);
}

static davit_status call_class_define(davit_scope handle, const davit_class_desc *desc) {
    READ_DESC(davit_class_desc, desc);
    struct scope *scope;
    TRY(scope_take(handle, &scope));
    witness_class(base_of(handle), desc);
    return class_define(&runtime_of_scope(handle)->registry, scope, desc, false, NULL);
}

static davit_status find(davit_scope scope, enum symbol_kind kind, const char *name,
                         struct definition **found) {
    struct origin *origin;
    TRY(need_origin(scope, &origin));
    struct viewer viewer = origin_viewer(origin);
    if (kind == SYMBOL_TYPE) witness_word(scope, DAVIT_ASKS_TYPE, name);
    return registry_find(&runtime_of_scope(scope)->registry, &viewer, kind, name, found);
}

static davit_status call_class_find(davit_scope scope, const char *name, davit_class *found) {
    struct definition *definition;
    NEED(scope, found);
    *found = (davit_class){0};
    TRY(find(scope, SYMBOL_CLASS, name, &definition));
    found->id = definition->symbol->id;
    return DAVIT_OK;
}

static davit_status call_type_find(davit_scope scope, const char *name, size_t size,
                                   davit_type *type) {
    struct definition *definition;
    NEED(scope, type);
    *type = (davit_type){0};
    TRY(find(scope, SYMBOL_TYPE, name, &definition));
    if (size) TRY(type_check_size(base_of(scope), (struct type *)definition, size));
    type->id = definition->symbol->id;
    return DAVIT_OK;
}

static davit_status call_type_expect(davit_scope handle, const char *name, size_t size,
                                     const davit_field_desc *fields, davit_type *type) {
    struct definition *definition;
    if (type) *type = (davit_type){0};
    TRY(find(handle, SYMBOL_TYPE, name, &definition));
    /* A lifecycle callback's scope is not made for this, which would cost one for each actor. */
    struct scope *scope = scope_look_up(handle);
    if (!scope) scope = scope_origin(handle)->home;
    TRY(ticks_expect_type(runtime_of_scope(handle), scope, (struct type *)definition, size,
                          fields));
    if (type) type->id = definition->symbol->id;
    return DAVIT_OK;
}

static davit_status call_field_find(davit_scope scope, const char *path, davit_field *field) {
    struct origin *origin;
    struct type *type;
    const struct field *found;
    NEED(scope, field);
    *field = (davit_field){0};
    TRY(need_origin(scope, &origin));
    struct viewer viewer = origin_viewer(origin);
    TRY(field_find(&runtime_of_scope(scope)->registry, &viewer, path, &type, &found));
    witness_word(scope, DAVIT_ASKS_TYPE, path);
    *field = field_handle(type, found);
    return DAVIT_OK;
}

static davit_status need_component(davit_scope scope, davit_actor actor, davit_type type,
                                   struct component *component) {
    struct row row;
    struct definition *definition;
    TRY(need_any_actor(scope, actor, &row));
    TRY(need_definition(scope, scope_origin(scope), SYMBOL_TYPE, type.id, &definition));
    return component_need(row, (struct type *)definition, component);
}

/* Absence is an ordinary answer, so it records no error for that. */
NO_INLINE static void *look_up_component(davit_scope scope, davit_actor actor, davit_type type) {
    struct runtime *runtime = runtime_of_scope(scope);
    const struct origin *origin = scope_origin(scope);
    const struct symbol *symbol = registry_symbol(&runtime->registry, SYMBOL_TYPE, type.id);
    struct row row = directory_find(&runtime->directory, actor);
    if (!origin || !symbol || !row.page || row_world(row) != origin->world) return NULL;
    if (UNLIKELY(runtime->constructing) && actor_find_any(origin->world, actor, &row)) return NULL;
    const struct type *viewed = (struct type *)symbol_view(symbol, origin->holder->reload_phase);
    return viewed ? component_find(row, viewed).bytes : NULL;
}

/* A row that has ended has no components, so its stage need not be read. */
ALWAYS_INLINE void *get_from(const struct shortcut *shortcut, const struct page *page,
                             davit_actor actor) {
    uint32_t row = actor.id % PAGE_ROWS;
    if (UNLIKELY(row >= page->rows || page->actors[row].id != actor.id ||
                 !bits_has(shortcut->chunk->present, row)))
        return NULL;
    return shortcut->chunk->bytes + (size_t)row * shortcut->stride;
}

ALWAYS_INLINE bool sees_as_it_is(const struct origin *origin, const struct page *page) {
    return origin->world == page->world && origin->holder->reload_phase == RELOAD_STEADY;
}

NO_INLINE static void *get_in_any_scope(davit_scope scope, davit_actor actor, davit_type type,
                                        const struct page *page) {
    const struct origin *origin = scope_origin(scope);
    if (!origin) return NULL;
    return sees_as_it_is(origin, page)
               ? get_from(&page->shortcuts[type.id % PAGE_SHORTCUTS], page, actor)
               : look_up_component(scope, actor, type);
}

/* It leaves a shortcut behind. A type that is absent takes only a place that is free. */
NO_INLINE static void *get_any_type(davit_scope scope, davit_actor actor, davit_type type,
                                    struct page *page) {
    struct shortcut *shortcut = &page->shortcuts[type.id % PAGE_SHORTCUTS];
    const struct column *column = map_get(&page->table->by_type, type.id);
    if (column && (column->twin || column->proxy || column_is_sliced(column) ||
                   !definition_is_current(&column->type->definition)))
        return look_up_component(scope, actor, type);
    const struct chunk *chunk = column ? column_chunk(column, page) : NULL;
    if (!chunk && (shortcut->type || type.id > UINT32_MAX)) return NULL;
    *shortcut = (struct shortcut){(uint32_t)type.id, chunk ? column->stride : 0, chunk};
    return chunk ? get_in_any_scope(scope, actor, type, page) : NULL;
}

/* The call that plugins make most. Where the page lacks the type, no check could change the answer.
 */
static void *call_component_get(davit_scope scope, davit_actor actor, davit_type type) {
    const struct runtime *runtime = runtime_of_scope(scope);
    struct page *page = directory_page(&runtime->directory, actor);
    if (UNLIKELY(!page || runtime->constructing)) return look_up_component(scope, actor, type);
    const struct shortcut *shortcut = &page->shortcuts[type.id % PAGE_SHORTCUTS];
    if (UNLIKELY(shortcut->type != type.id)) return get_any_type(scope, actor, type, page);
    if (!shortcut->chunk) return NULL;
    const struct scope *last = callback_table_of(scope)->recent;
    if (UNLIKELY(last->entry.id != scope.id || !sees_as_it_is(last->origin, page)))
        return get_in_any_scope(scope, actor, type, page);
    return get_from(shortcut, page, actor);
}

static davit_status call_accessor_find(davit_scope scope, davit_type type,
                                       davit_accessor *accessor) {
    struct origin *origin;
    struct definition *definition;
    NEED(scope, accessor);
    *accessor = (davit_accessor){0};
    TRY(need_world(scope, &origin));
    TRY(need_definition(scope, origin, SYMBOL_TYPE, type.id, &definition));
    return accessor_find(origin->home, definition->symbol, accessor);
}

static void *call_accessor_fetch(davit_scope scope, davit_entry cache, davit_type type,
                                 davit_actor actor) {
    struct runtime *runtime = runtime_of_scope(scope);
    struct row row = directory_find(&runtime->directory, actor);
    if (row.page) accessor_learn(runtime, cache, row.page);
    return call_component_get(scope, actor, type);
}

static davit_status call_component_activate(davit_scope scope, davit_actor actor, davit_type type,
                                            bool active) {
    struct component component;
    TRY(need_component(scope, actor, type, &component));
    return component_activate(component, active);
}

static davit_actor call_component_actor(davit_scope scope, davit_actor actor, davit_type type) {
    struct component component;
    return need_component(scope, actor, type, &component) ? DAVIT_NO_ACTOR
                                                          : row_actor(component.row);
}

static davit_status call_field_get(davit_scope scope, davit_actor actor, davit_field handle,
                                   davit_value *value) {
    struct component component;
    const struct field *field;
    NEED(scope, value);
    *value = (davit_value){0};
    TRY(need_field_of(scope, actor, handle, &component, &field));
    *value = field_load(base_of(scope), field, (char *)component.bytes + field->offset);
    value->key = name_text(base_of(scope), field->name);
    return DAVIT_OK;
}

static davit_status call_field_set(davit_scope scope, davit_actor actor, davit_field handle,
                                   const davit_value *given) {
    struct base *base = base_of(scope);
    struct component component;
    const struct field *field;
    uint64_t bytes[2];
    NEED(scope, given);
    TRY(need_field_of(scope, actor, handle, &component, &field));
    if (field->replicated)
        TRY(actor_check_authority(actor_bearer(component.row), "set its replicated fields"));
    davit_status status = field_store(base, field, given, CONVERT_GIVEN, bytes);
    if (status)
        return fail_within(base, status, "%s.%s",
                           name_text(base, component.column->type->definition.name),
                           name_text(base, field->name));
    /* Before the old value is let go, so that the caller can still give it to another field. */
    if (field_is_stored(field) && store_is_due(base)) host_collect(host_of(scope), bytes[0]);
    return field_set(component, field, bytes);
}

static const char *call_text_get(davit_scope scope, davit_text text) {
    return value_load(base_of(scope), DAVIT_KIND_TEXT, &text).as.text;
}

static const davit_value *call_list_get(davit_scope scope, davit_list list, size_t *count) {
    davit_value value = value_load(base_of(scope), DAVIT_KIND_LIST, &list);
    if (count) *count = value.count;
    return value.as.items;
}

void install_component_calls(davit_table *table) {
    table->component_define = call_component_define;
    table->class_define = call_class_define;
    table->class_find = call_class_find;
    table->type_find = call_type_find;
    table->type_expect = call_type_expect;
    table->field_find = call_field_find;
    table->component_get = call_component_get;
    table->accessor_find = call_accessor_find;
    table->accessor_fetch = call_accessor_fetch;
    table->component_activate = call_component_activate;
    table->component_actor = call_component_actor;
    table->field_get = call_field_get;
    table->field_set = call_field_set;
    table->text_get = call_text_get;
    table->list_get = call_list_get;
}
