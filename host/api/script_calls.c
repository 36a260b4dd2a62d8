/* The calls of davit/language.h. */
#include "api/checks.h"
#include "experience/quarantine.h"
#include "world/component/override.h"

davit_status davit_host_set_language(davit_host *host, const davit_language_desc *desc) {
    READ_DESC(davit_language_desc, desc);
    TRY(refuse_in_parallel(host, __func__));
    NEED(davit_host_scope(host), desc->open);
    return scripts_set_language(&host->base, &host->features.scripts, desc);
}

static struct module *script_module(davit_scope scope, const struct origin **origin) {
    *origin = refuse_in_parallel(host_of(scope), "a call for scripts") ? NULL : scope_origin(scope);
    struct module *module = *origin ? module_of((*origin)->code) : NULL;
    return module && module->script ? module : NULL;
}

void *davit_script_find(davit_scope scope, davit_scope *feature) {
    const struct origin *origin;
    const struct module *module = script_module(scope, &origin);
    if (!feature) return module ? module->script->hooks.user : NULL;
    if (module)
        origin = origin->world ? contributor_origin(origin->code, origin->world->index)
                               : &module->origin;
    *feature = (davit_scope){0};
    if (!module || !origin) return NULL;
    *feature = scope_handle(&runtime_of_scope(scope)->ledger, origin->home);
    return module->script->hooks.user;
}

davit_status davit_script_read(davit_scope scope, const char *file, const char **bytes,
                               size_t *size) {
    const struct origin *origin;
    const struct module *module = script_module(scope, &origin);
    NEED(scope, file);
    NEED(scope, bytes);
    NEED(scope, size);
    *bytes = NULL;
    *size = 0;
    return module ? script_read(base_of(scope), module->script, file, bytes, size)
                  : fail(base_of(scope), DAVIT_INVALID, "the scope is not an open one of a script");
}

void davit_script_quarantine(davit_scope scope, const char *why) {
    const struct origin *origin;
    struct module *module = script_module(scope, &origin);
    if (module) quarantine_begin(module, why ? why : "no reason was given");
}

bool davit_script_holds(davit_scope scope, uint64_t id) {
    return !refuse_in_parallel(host_of(scope), __func__) &&
           entry_find(&runtime_of_scope(scope)->ledger, id);
}

davit_status davit_script_locate(davit_scope scope, davit_actor actor, davit_field handle,
                                 davit_field_place *place) {
    struct component component;
    const struct field *field;
    TRY(refuse_in_parallel(host_of(scope), __func__));
    NEED(scope, place);
    *place = (davit_field_place){0};
    TRY(need_field_of(scope, actor, handle, &component, &field));
    const struct world *world = row_world(component.row);
    *place = (davit_field_place){
        (char *)component.bytes + field->offset, component.column->stride, field->kind,
        .is_plain = !field_is_stored(field) && !component.column->type->desc.changed &&
                    !page_may_be_overridden(component.row.page, component.column) &&
                    !(field->replicated && world->role == DAVIT_CLIENT) &&
                    list_is_empty(&world->runtime->changing)};
    return DAVIT_OK;
}

uint64_t davit_script_rank(davit_scope scope, davit_actor actor) {
    if (refuse_in_parallel(host_of(scope), __func__)) return 0;
    struct row row = directory_find(&runtime_of_scope(scope)->directory, actor);
    return row.page
               ? (row.page->table->serial + 1) << 32 | (page_position(row.page->index) + row.index)
               : 0;
}
