#include "world/service.h"

#include "base/names.h"

struct published {
    struct entry entry;
    const struct origin *origin;
    davit_name name;
    uint32_t version;
    davit_service service;
    uint64_t serial;
    uint64_t publication; /* its key */
    uint64_t replaced;    /* the entry that had that key, and whose release waits; or 0 */
};

static uint64_t list_key(const struct world *world, davit_name name) {
    return (uint64_t)(world ? world->index + 1 : 0) << 32 | name.key;
}

/* A publisher is a holder in one world, or in none. Its outermost scope there stands for it. */
static uint64_t publication_key(const struct origin *origin, davit_name name) {
    if (origin->world) origin = contributor_origin(origin->holder, origin->world->index);
    return origin->home->entry.id << 32 | name.key;
}

static struct map *publications_of(struct runtime *runtime, const struct origin *origin) {
    return origin->world ? &origin->world->publications : &runtime->publications;
}

static void withdraw(struct ledger *ledger, struct entry *entry) {
    const struct published *published = (struct published *)entry;
    struct map *publications = publications_of(runtime_of(ledger), published->origin);
    void **place = map_place(publications, published->publication);
    if (!place || *place != published) return;
    *place = entry_find(ledger, published->replaced);
    if (!*place) map_remove(publications, published->publication);
}

static davit_name service_label(const struct entry *entry) {
    return ((const struct published *)entry)->name;
}

static davit_status copy_service(const struct entry *entry, struct scope *to, davit_entry *copy) {
    const struct published *published = (const struct published *)entry;
    return service_publish(to->origin->world->runtime, to, published->name, published->version,
                           published->service, copy);
}

static const struct entry_kind service_kind = {
    .name = "service", .undo = withdraw, .label = service_label, .copy = copy_service};

static uint64_t publisher_key(const struct entry *entry, uint32_t n) {
    return n ? 0 : (uintptr_t)((const struct published *)entry)->origin->holder;
}

davit_status service_publish(struct runtime *runtime, struct scope *scope, davit_name name,
                             uint32_t version, davit_service service, davit_entry *handle) {
    struct base *base = runtime->base;
    uint64_t publication = publication_key(scope->origin, name);
    struct map *publications = publications_of(runtime, scope->origin);
    const struct entry *replaced = map_get(publications, publication);
    if (replaced && !entry_is_released(replaced))
        return fail(base, DAVIT_DUPLICATE, "the service '%s' is published twice",
                    name_text(base, name));
    struct published *published;
    TRY(ENTRY_ADD(&runtime->ledger, scope, &service_kind, &published));
    published->origin = scope->origin;
    published->name = name;
    published->version = version;
    published->service = service;
    published->serial = ++runtime->serial;
    published->publication = publication;
    published->replaced = replaced ? replaced->id : 0;
    struct link *list;
    if (map_put(base, publications, publication, published) ||
        map_list_open(base, &runtime->services, list_key(scope->origin->world, name), &list)) {
        entry_release(&runtime->ledger, &published->entry);
        return DAVIT_NO_MEMORY;
    }
    list_append(list, &published->entry.in_subject);
    if (index_add(&runtime->ledger, list, publisher_key)) {
        entry_release(&runtime->ledger, &published->entry);
        return DAVIT_NO_MEMORY;
    }
    entry_give(&published->entry, handle);
    return DAVIT_OK;
}

static bool may_use(const struct origin *user, const struct contributor *provider) {
    const uint32_t *world_index = user->world ? &user->world->index : NULL;
    return user->code->is_game || contributor_requires(user->code, provider, world_index) ||
           contributor_requires(user->holder, provider, world_index);
}

/* Among many namesakes, the usual answer comes sooner from the few that the user can see. NULL
 * leaves it to search_all(). */
static const struct published *search_required(const struct runtime *runtime,
                                               const struct origin *user,
                                               const struct link *const lists[2]) {
    if (user->code->is_game || (!list_is_indexed(lists[0]) && !list_is_indexed(lists[1])))
        return NULL;
    const struct contributor *visible[FEW_REQUIRED];
    uint32_t count = origin_list_required(user, &runtime->game,
                                          user->world ? &user->world->index : NULL, visible);
    const struct published *found = NULL;
    for (uint32_t i = 0; i < count; i++) {
        for (size_t list = 0; list < 2; list++) {
            SEARCH_EACH(&runtime->ledger, const struct published, published, lists[list],
                        (uintptr_t)visible[i]) {
                if (published->origin->holder != visible[i]) continue;
                if (found && found->origin->holder != visible[i]) return NULL;
                if (!found || published->serial < found->serial) found = published;
            }
        }
    }
    return found;
}

static davit_status search_all(struct base *base, const struct origin *user, const char *name,
                               const struct link *const lists[2], const struct published **result) {
    const struct published *found = NULL;
    const struct published *unseen = NULL;
    for (size_t i = 0; i < 2; i++) {
        LIST_EACH(const struct published, published, lists[i], entry.in_subject) {
            const struct contributor *provider = published->origin->holder;
            if (!may_use(user, provider))
                unseen = published;
            else if (found && found->origin->holder->name.key != provider->name.key)
                return fail(base, DAVIT_AMBIGUOUS_NAME,
                            "both '%s' and '%s' publish the service '%s'",
                            name_text(base, found->origin->holder->name),
                            name_text(base, provider->name), name);
            else if (!found || published->serial < found->serial)
                found = published;
        }
    }
    if (!found && unseen)
        return fail(base, DAVIT_MISSING_REQUIRES,
                    "the service '%s' belongs to the feature '%s': add that to \"requires\"", name,
                    name_text(base, unseen->origin->holder->name));
    if (!found) return fail(base, DAVIT_ABSENT, "nobody publishes the service '%s' here", name);
    *result = found;
    return DAVIT_OK;
}

davit_status service_find(struct runtime *runtime, const struct origin *origin, const char *name,
                          uint32_t version, davit_service *service) {
    struct base *base = runtime->base;
    davit_name wanted = name_lookup(base, name);
    const struct link *lists[] = {
        map_get(&runtime->services, list_key(NULL, wanted)),
        origin->world ? map_get(&runtime->services, list_key(origin->world, wanted)) : NULL};
    const struct published *found = search_required(runtime, origin, lists);
    if (!found) TRY(search_all(base, origin, name, lists, &found));
    if (found->version < version)
        return fail(base, DAVIT_WRONG_VERSION, "the service '%s' has version %u, and %u is needed",
                    name, found->version, version);
    *service = found->service;
    return DAVIT_OK;
}

static void visit_published(const struct map *publications, service_visitor visit, void *user) {
    MAP_EACH(const struct published, published, publications)
        visit(user, &published->entry, published->name, published->service);
}

void services_visit(const struct world *world, service_visitor visit, void *user) {
    visit_published(&world->runtime->publications, visit, user);
    visit_published(&world->publications, visit, user);
}
