/* Pages are cut into pieces, which are the items of the game's `parallel_for`. The cuts depend only
 * on the rows, so a tick gets the same batches on any number of threads. The pieces are gathered on
 * the stack, a round at a time, so that nothing here can fail. */
#include "base/names.h"
#include "world/tick/batch.h"
#include "world/tick/match.h"

enum { PIECE_WORDS = 4, ROUND_PIECES = 256 };

struct piece {
    const struct page *page;
    uint32_t first_word;
    bool is_taken; /* atomic */
    uint64_t due[PIECE_WORDS];
    struct link letters; /* the events that it has posted */
};

struct round {
    const struct tick_pass *pass;
    struct runtime *runtime;
    struct float_mode float_mode; /* of the host's thread */
    uint64_t place;               /* of its first piece in the tick */
    uint32_t count;
    struct piece pieces[ROUND_PIECES];
};

/* A davit_task. Whatever ranges a game gives it, no piece runs twice. */
static void run_pieces(void *work, uint32_t first, uint32_t end) {
    struct round *round = work;
    const struct column *columns[DAVIT_TICK_COLUMNS];
    const struct table *table = NULL;
    struct tick_pass pass = *round->pass;
    pass.columns = columns;
    pass.batch.progress = &pass.progress;

    struct worker worker;
    struct float_mode own = float_mode_get();
    float_mode_set(&round->float_mode);
    worker_join(&round->runtime->workers, &worker);
    for (uint32_t i = first; i < end && i < round->count; i++) {
        struct piece *piece = &round->pieces[i];
        if (__atomic_test_and_set(&piece->is_taken, __ATOMIC_RELAXED)) continue;
        if (table != piece->page->table)
            (void)tick_match_table(pass.tick, piece->page->table, columns);
        table = piece->page->table;
        worker.place = round->place + i;
        worker.letters = &piece->letters;
        worker.error[0] = '\0';
        struct mask due = {{0}};
        memcpy(&due.words[piece->first_word], piece->due, sizeof piece->due);
        tick_pass_run_rows(&pass, piece->page, &due);
    }
    worker_leave(&round->runtime->workers, &worker);
    float_mode_set(&own);
}

static void send_letters(struct round *round) {
    mutex_lock(&round->runtime->mailbox_lock);
    for (uint32_t i = 0; i < round->count; i++) {
        for (struct link *letters = &round->pieces[i].letters; !list_is_empty(letters);) {
            struct link *letter = letters->next;
            list_remove(letter);
            list_append(&round->runtime->mailbox, letter);
        }
    }
    mutex_unlock(&round->runtime->mailbox_lock);
}

static void finish_round(struct round *round) {
    const struct runtime *runtime = round->runtime;
    if (runtime->workers.parallel_for && round->count > 1)
        runtime->workers.parallel_for(runtime->base->user, run_pieces, round, round->count);
    uint32_t left_out = 0;
    while (left_out < round->count && round->pieces[left_out].is_taken) left_out++;
    if (left_out < round->count) run_pieces(round, left_out, round->count);
    send_letters(round);
    round->place += round->count;
    round->count = 0;
}

static void add_page(struct round *round, const struct page *page, const struct mask *due) {
    for (uint32_t word = 0; word < page->words; word += PIECE_WORDS) {
        if (bits_next(&due->words[word], PIECE_WORDS, 0) == PAGE_ROWS) continue;
        if (round->count == ROUND_PIECES) finish_round(round);
        struct piece *piece = &round->pieces[round->count++];
        *piece = (struct piece){.page = page, .first_word = word};
        memcpy(piece->due, &due->words[word], sizeof piece->due);
    }
}

static void report(const struct tick_pass *pass, const char *feature, const struct mishap *mishap,
                   davit_status code) {
    if (!mishap->count) return;
    const struct base *base = pass->world->base;
    char more[64] = "";
    if (mishap->count > 1)
        (void)snprintf(more, sizeof more, " (the first of %llu)",
                       (unsigned long long)mishap->count);
    base_log(base, DAVIT_LOG_ERROR, code, feature, "the tick '%s' failed: %s%s",
             name_text(base, pass->tick->name), mishap->text, more);
}

void tick_pass_run_parallel(struct tick_pass *pass) {
    struct runtime *runtime = pass->world->runtime;
    struct workers *workers = &runtime->workers;
    davit_table usual;
    struct round round;
    round.pass = pass;
    round.runtime = runtime;
    round.place = round.count = 0;

    struct match_walk walk;
    match_walk_begin(&walk, pass->tick);
    while ((pass->columns = match_walk_next(&walk, pass->world)) != NULL) {
        PAGES_EACH(page, pass->columns[0]->table) {
            struct mask due = {{0}};
            if (!tick_pass_find_rows(pass, page, &due)) continue;
            if (!pass->has_run) {
                tick_pass_announce(pass);
                round.float_mode = float_mode_get();
                workers_start(workers, &runtime->ledger, &usual);
                accessors_suspend(&runtime->directory);
            }
            add_page(&round, page, &due);
        }
    }
    if (!pass->has_run) return;
    finish_round(&round);
    workers_stop(workers, &runtime->ledger, &usual);

    const char *feature = name_text(runtime->base, pass->tick->origin->code->name);
    if (workers->failure.count) WITNESS(runtime->base, fails, workers->failure.text);
    report(pass, feature, &workers->refusal, DAVIT_WRONG_STAGE);
    report(pass, feature, &workers->failure, DAVIT_OK);
}
