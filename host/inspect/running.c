/* What tools need to join a host that is running: listening to it, and calling its plugins. */
#include "base/names.h"
#include "inspect/survey.h"
#include "world/service.h"

void davit_inspect_worlds(davit_host *host, void (*visit)(void *user, davit_scope world),
                          void *user) {
    WORLDS_EACH(world, &host->runtime) visit(user, scope_handle(world->ledger, world->origin.home));
}

uint64_t davit_inspect_revision(const davit_host *host) {
    return host->queue.ended;
}

uint64_t davit_inspect_read_date(const davit_host *host) {
    return host->queue.read_date;
}

void davit_inspect_pin(davit_host *host, bool is_pinned) {
    host->is_pinned = is_pinned;
}

void davit_inspect_trace(davit_host *host,
                         void (*span)(void *user, bool begins, const char *category,
                                      const char *name, const char *feature),
                         void *user) {
    host->base.tracer.span = span;
    host->base.tracer.user = user;
}

void davit_inspect_events(davit_host *host,
                          void (*hear)(void *user, const char *world, const davit_event *event,
                                       bool is_consumed),
                          void *user) {
    host->base.tracer.event = hear;
    host->base.tracer.event_user = user;
}

void davit_inspect_swap_log(davit_host *host, davit_host_desc *sink) {
    const davit_host_desc given = *sink;
    sink->log = host->base.log;
    sink->user = host->base.log_user;
    host->base.log = given.log;
    host->base.log_user = given.user;
}

struct offers {
    const struct world *world;
    void (*visit)(void *user, const struct davit_offer *offer);
    void *user;
};

static void tell_offer(void *user, const struct entry *entry, davit_name name,
                       davit_service service) {
    const struct offers *offers = user;
    const struct world *world = offers->world;
    const struct contributor *holder = entry->scope->origin->holder;
    if (!contributor_is_in(holder, world->index)) return;
    const struct scope *scope =
        entry->scope->origin->world ? entry->scope : contributor_origin(holder, world->index)->home;
    offers->visit(offers->user, &(struct davit_offer){name_text(world->base, name),
                                                      name_text(world->base, holder->name),
                                                      scope_handle(world->ledger, scope), service});
}

void davit_inspect_services(davit_scope world,
                            void (*visit)(void *user, const struct davit_offer *offer),
                            void *user) {
    struct offers offers = {inspect_world(world), visit, user};
    if (offers.world) services_visit(offers.world, tell_offer, &offers);
}

davit_status davit_inspect_guard(davit_scope world, const char *what,
                                 davit_status (*work)(void *user), void *user) {
    struct ledger *ledger = callback_table_of(world)->ledger;
    dispatch_enter(ledger, what, (davit_name){0});
    hook_begin(ledger->base);
    davit_status status = hook_end(ledger->base, work(user), what);
    dispatch_leave(ledger);
    return status;
}
