/* Moving actors from the old version of their class to the new, when a reload commits. */
#include "scope/start.h"
#include "world/actor/actor.h"
#include "world/storage/table_search.h"

/* The classes that are reloaded are the last of a line, since each requires its parent's feature.
 */
static void stop_row(struct row row, const struct class *class) {
    static const enum stage undone[] = {STAGE_BEGIN_PLAY, STAGE_CONSTRUCT};
    for (size_t pass = 0; pass < COUNT_OF(undone); pass++) {
        for (uint32_t i = row_classes_reached(row, undone[pass]); i-- > 0;) {
            const struct class *level = class->scripted[i];
            davit_lifecycle_callback callback = pass ? level->destroyed : level->end_play;
            if (callback && level->definition.contributor->reload_phase == RELOAD_LEAVING)
                class_call(level, callback, row, DAVIT_END_RELOADED);
        }
    }
}

static void start_row(struct row row, const struct class *class) {
    enum stage skipped = row_has(row, ROW_PLACED) ? STAGE_POST_CREATED : STAGE_POST_LOAD;
    struct ledger *ledger = row_world(row)->ledger;
    struct start outer = start_begin(ledger, STAGE_CONSTRUCT);
    for (enum stage stage = STAGE_CONSTRUCT; stage <= row_state(row)->stage; stage++) {
        ledger->start.occasion = stage_occasion(stage);
        for (uint32_t i = 0; i < class->scripted_count && stage != skipped; i++) {
            const struct class *level = class->scripted[i];
            if (level->on[stage] && level->definition.contributor->reload_phase == RELOAD_ARRIVING)
                class_call(level, level->on[stage], row, DAVIT_END_RELOADED);
        }
    }
    start_end(ledger, outer);
}

/* Every row that has yet to end, dead ones too: what they end with must be what they started. */
static void visit_rows(struct table *table,
                       void (*visit)(struct row row, const struct class *class)) {
    if (!table->class->scripted_count) return;
    PAGES_EACH(page, table) {
        ROWS_EACH(index, &page->used) {
            if (page->states[index].stage != STAGE_FREE)
                visit((struct row){page, index}, table->class);
        }
    }
}

/* The world is locked and the table closed, so that no actor ends or starts half way through. */
static void rebind(struct table *table, struct class *successor) {
    struct world *world = table->world;
    dispatch_enter(world->ledger, "reload of", successor->definition.name);
    world->locks++;
    table->closing = true;
    table->cache_revision++;
    visit_rows(table, stop_row);
    table->class = successor;
    table->was_rebound = true;
    table->cache_revision++;
    table->has_successor = table->is_migrated = table->spawns_successor = false;
    visit_rows(table, start_row);
    table->closing = false;
    table->cache_revision++;
    world_unlock(world);
    dispatch_leave(world->ledger);
}

void tables_rebind_classes(struct table *chosen) {
    CHOSEN_TABLES_EACH(table, chosen) table_forget_shortcuts(table);
    if (chosen) accessors_forget(&chosen->world->runtime->directory);
    CHOSEN_TABLES_EACH(table, chosen) {
        struct class *successor = table_successor(table);
        if (successor) rebind(table, successor);
    }
}
