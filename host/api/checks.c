#include "api/checks.h"

#include "base/names.h"
#include "scope/holdings.h"
#include "world/actor/actor.h"

#include <string.h>

davit_status take_with_actor(davit_scope handle, davit_actor actor, davit_entry *entry,
                             struct scope **scope, struct row *row) {
    TRY(take_in_world(handle, entry, scope));
    return actor_find((*scope)->origin->world, actor, row);
}

void witness_tell_word(davit_scope scope, davit_probe_question question, const char *word) {
    const struct base *base = base_of(scope);
    const struct origin *origin = scope_origin(scope);
    if (origin && word && !origin->code->is_game)
        WITNESS(base, asks, name_text(base, origin->code->name), question, word);
}

void refuse_null(davit_scope scope, const char *function, const char *argument) {
    static const char inner[] = "call_";
    bool is_inner = strncmp(function, inner, strlen(inner)) == 0;
    error_set(base_of(scope), "%s%s: `%s` is NULL", is_inner ? "davit_" : "",
              function + (is_inner ? strlen(inner) : 0), argument);
}

void refuse_definition(struct base *base, enum symbol_kind kind, const struct symbol *symbol) {
    if (symbol)
        error_set(base, "'%s' is no longer defined", name_text(base, symbol->qualified));
    else
        error_set(base, "no %s was given", kind == SYMBOL_CLASS ? "class" : "component type");
}

void info_copy(void *to, const void *from, size_t size) {
    uint32_t room;
    memcpy(&room, to, sizeof room);
    memcpy(to, from, room < size ? room : size);
    memcpy(to, &room, sizeof room);
}

davit_status hand_over(davit_scope scope, uintptr_t callback, davit_entry made,
                       davit_entry *entry) {
    struct davit_host *host = host_of(scope);
    struct entry *added = entry_find(&host->runtime.ledger, made.id);
    const struct origin *origin = added ? added->scope->origin : NULL;
    if (added) WITNESS_GIVEN(&host->base, added->kind->name, callback);
    const struct module *module =
        origin && origin->holder->is_game ? features_find_code(&host->features, callback) : NULL;
    if (module) {
        const struct module_instance *instance =
            origin->world ? instance_in(module, origin->world) : NULL;
        davit_status status = entry_bind(&host->runtime.ledger, added,
                                         instance ? instance->origin.home : module->origin.home);
        if (status) entry_release(&host->runtime.ledger, added);
        TRY(status);
    }
    if (entry) *entry = made;
    return DAVIT_OK;
}
