#include "world/tick/workers.h"

#define REFUSAL "a parallel tick cannot call"

void workers_init(struct workers *workers, const davit_host_desc *desc,
                  const davit_table *refusals) {
    *workers = (struct workers){
        .parallel_for = desc->parallel_for, .refusals = refusals, .lock = {MUTEX_UNLOCKED}};
}

#define START_OF(member) offsetof(davit_table, member)
#define END_OF(member) (START_OF(member) + sizeof(((davit_table *)0)->member))

ALWAYS_INLINE void copy_part(davit_table *to, const davit_table *from, size_t start, size_t end) {
    memcpy((char *)to + start, (const char *)from + start, end - start);
}

/* Leaves out the two calls that any thread may be reading at any time. */
static void install(struct ledger *ledger, const davit_table *from) {
    struct callback_table *calls = &ledger->calls;
    do {
        copy_part(&calls->table, from, END_OF(abi), START_OF(event_post));
        copy_part(&calls->table, from, END_OF(event_post), START_OF(pause_resume));
        copy_part(&calls->table, from, END_OF(pause_resume), sizeof *from);
    } while ((calls = calls->next) != &ledger->calls);
}

void workers_start(struct workers *workers, struct ledger *ledger, davit_table *usual) {
    *usual = ledger->calls.table;
    workers->are_running = true;
    workers->refusal.count = workers->failure.count = 0;
    install(ledger, workers->refusals);
}

void workers_stop(struct workers *workers, struct ledger *ledger, const davit_table *usual) {
    install(ledger, usual);
    workers->are_running = false;
}

void worker_join(struct workers *workers, struct worker *worker) {
    worker->thread = thread_id();
    mutex_lock(&workers->lock);
    list_append(&workers->all, &worker->link);
    mutex_unlock(&workers->lock);
}

void worker_leave(struct workers *workers, struct worker *worker) {
    mutex_lock(&workers->lock);
    list_remove(&worker->link);
    mutex_unlock(&workers->lock);
}

/* NULL if this thread is in no batch. The newest is the one, if a pool has nested two ranges. */
static struct worker *find_own(struct workers *workers) {
    const uintptr_t thread = thread_id();
    struct worker *own = NULL;
    mutex_lock(&workers->lock);
    LIST_EACH(struct worker, worker, &workers->all, link) {
        if (worker->thread == thread) own = worker;
    }
    mutex_unlock(&workers->lock);
    return own;
}

static void note(struct workers *workers, struct mishap *mishap, const char text[MESSAGE_SIZE]) {
    struct worker *own = find_own(workers);
    uint64_t place = own ? own->place : UINT64_MAX;
    if (own) memcpy(own->error, text, strlen(text) + 1);
    mutex_lock(&workers->lock);
    if (!mishap->count++ || place < mishap->place) {
        mishap->place = place;
        memcpy(mishap->text, text, strlen(text) + 1);
    }
    mutex_unlock(&workers->lock);
}

davit_status worker_refuse(struct workers *workers, const char *call) {
    char text[MESSAGE_SIZE];
    (void)snprintf(text, sizeof text, REFUSAL " %s()", call);
    note(workers, &workers->refusal, text);
    return DAVIT_WRONG_STAGE;
}

davit_status worker_fail(struct workers *workers, const char *cause) {
    char text[MESSAGE_SIZE];
    (void)snprintf(text, sizeof text, "%s", cause);
    note(workers, &workers->failure, text);
    return DAVIT_FAILED;
}

const char *worker_error(struct workers *workers) {
    const struct worker *own = find_own(workers);
    return own ? own->error : REFUSAL " the host";
}

struct link *worker_outbox(struct workers *workers, struct link *mailbox) {
    const struct worker *own = find_own(workers);
    return own ? own->letters : mailbox;
}
