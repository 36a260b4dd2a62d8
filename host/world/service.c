#include "world/service.h"

#include "base/names.h"

struct published {
    struct entry entry;
    const struct origin *origin;
    davit_name name;
    uint32_t version;
    davit_service service;
};

static davit_name service_label(const struct entry *entry) {
    return ((const struct published *)entry)->name;
}

static const struct entry_kind service_kind = {.name = "service", .label = service_label};

davit_status service_publish(struct runtime *runtime, struct scope *scope, davit_name name,
                             uint32_t version, davit_service service, davit_entry *handle) {
    const struct origin *origin = scope->origin;
    LIST_EACH(const struct published, other, &runtime->services, entry.in_subject) {
        if (other->name.key == name.key && other->origin->holder == origin->holder &&
            other->origin->world == origin->world && !entry_is_released(&other->entry))
            return fail(runtime->base, DAVIT_DUPLICATE, "the service '%s' is published twice",
                        name_text(runtime->base, name));
    }
    struct published *published;
    TRY(ENTRY_ADD(&runtime->ledger, scope, &service_kind, &published));
    published->origin = origin;
    published->name = name;
    published->version = version;
    published->service = service;
    list_append(&runtime->services, &published->entry.in_subject);
    entry_give(&published->entry, handle);
    return DAVIT_OK;
}

static bool may_use(const struct origin *user, const struct contributor *provider) {
    if (user->code->is_game) return true;
    return contributor_requires(user->code, provider) ||
           contributor_requires(user->holder, provider);
}

davit_status service_find(struct runtime *runtime, const struct origin *origin, const char *name,
                          uint32_t version, davit_service *service) {
    struct base *base = runtime->base;
    uint32_t key = name_lookup(base, name).key;
    const struct published *found = NULL;
    const struct published *unseen = NULL;
    LIST_EACH(const struct published, published, &runtime->services, entry.in_subject) {
        const struct contributor *provider = published->origin->holder;
        if (published->name.key != key ||
            (published->origin->world && published->origin->world != origin->world))
            continue;
        if (!may_use(origin, provider))
            unseen = published;
        else if (!found)
            found = published;
        else if (found->origin->holder->name.key != provider->name.key)
            return fail(base, DAVIT_AMBIGUOUS_NAME, "both '%s' and '%s' publish the service '%s'",
                        name_text(base, found->origin->holder->name),
                        name_text(base, provider->name), name);
    }
    if (!found && unseen)
        return fail(base, DAVIT_MISSING_REQUIRES,
                    "the service '%s' belongs to the feature '%s': add that to \"requires\"", name,
                    name_text(base, unseen->origin->holder->name));
    if (!found) return fail(base, DAVIT_ABSENT, "nobody publishes the service '%s' here", name);
    if (found->version < version)
        return fail(base, DAVIT_WRONG_VERSION, "the service '%s' has version %u, and %u is needed",
                    name, found->version, version);
    *service = found->service;
    return DAVIT_OK;
}
