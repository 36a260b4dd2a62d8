#include "save/worklist.h"

struct item_list {
    uint32_t first, last;
};

struct worklist {
    struct item_list turns[TURN_COUNT];
    bool awaits_actors; /* something has waited for one; until then `waiting` is unset for them */
    uint32_t *next;     /* by item: in the one list that it is in */
    uint32_t *waiting;  /* by item: the newest of those that wait for it */
};

static enum turn turn_of_scope(const struct restoration *restoration, uint32_t number) {
    const struct saved_scope *scope = &restoration->save.scopes.items[number];
    if (!(restoration->flags[scope_item(restoration, number)] & ITEM_NEEDED)) return TURN_COUNT;
    switch (scope->step.sort) {
    case SCOPE_CLIENT:
    case SCOPE_ACTOR: return TURN_FIRST;
    case SCOPE_COMPONENT: return TURN_STARTED;
    case SCOPE_CHILD:
    case SCOPE_LINK:
    case SCOPE_LEVEL:
    case SCOPE_TAGS: return scope->flags & ENTRY_STARTED ? TURN_STARTED : TURN_FIRST;
    default: return TURN_COUNT;
    }
}

static enum turn turn_of_entry(const struct saved_entry *entry) {
    switch (entry->sort) {
    case SAVED_HOLD: return TURN_FIRST;
    case SAVED_FACT:
    case SAVED_TAG: return entry->is_started ? TURN_STARTED : TURN_PLAY;
    case SAVED_REQUEST: return TURN_PLAY;
    case SAVED_PART: return TURN_STARTED;
    default: return TURN_COUNT;
    }
}

/* An item's turn, or TURN_COUNT if the host never makes it; and the items that it needs, or 0. */
struct needs {
    enum turn turn;
    uint32_t items[3];
};

enum { NEED_OWNER = 1 }; /* of an actor's */

static inline struct needs needs_of(const struct restoration *restoration, uint32_t item) {
    const struct save *save = &restoration->save;
    uint32_t scopes = scope_item(restoration, 0);
    if (item < scopes)
        return (struct needs){
            save->actors[ACTOR_STAMP][item] ? TURN_STARTED : TURN_PLAY,
            {scopes + save->actors[ACTOR_SCOPE][item], save->actors[ACTOR_OWNER][item]}};
    if (item - scopes < save->scopes.count) {
        const struct saved_scope *scope = &save->scopes.items[item - scopes];
        return (struct needs){turn_of_scope(restoration, item - scopes),
                              {scopes + scope->parent, (uint32_t)scope->step.actors[0].id,
                               (uint32_t)scope->step.actors[1].id}};
    }
    const struct saved_entry *entry = &save->entries.items[item - scopes - save->scopes.count];
    return (struct needs){turn_of_entry(entry), {scopes + entry->scope, entry->actor}};
}

davit_status items_spread(const struct restoration *restoration, bool *is_lost) {
    enum { NEEDS = COUNT_OF(((struct needs *)0)->items) };
    size_t count = restoration->item_count;
    /* By item: those that need it, through whichever of their needs; and the lost yet to follow. */
    struct {
        uint32_t first, next[NEEDS], below;
    } *links = mem_alloc(restoration->base, count * sizeof *links);
    uint32_t top = 0;
    if (!links) return DAVIT_NO_MEMORY;
    for (uint32_t item = 1; item < count; item++) {
        struct needs needs = needs_of(restoration, item);
        bool is_free = item <= restoration->save.actor_count &&
                       (item_is_settled(restoration, item) || restored_row(restoration, item).page);
        for (size_t i = 0; i < NEEDS && !is_free; i++) {
            links[item].next[i] = links[needs.items[i]].first;
            if (links[item].next[i] != item) links[needs.items[i]].first = item;
        }
        if (is_lost[item]) links[item].below = top, top = item;
    }
    while (top) {
        uint32_t lost = top;
        top = links[lost].below;
        for (uint32_t item = links[lost].first, i; item; item = links[item].next[i]) {
            struct needs needs = needs_of(restoration, item);
            for (i = 0; needs.items[i] != lost;) i++;
            if (!is_lost[item]) links[item].below = top, top = item;
            is_lost[item] = true;
        }
    }
    mem_free(restoration->base, links);
    return DAVIT_OK;
}

static inline bool is_there(const struct restoration *restoration, uint32_t item) {
    if (!restoration->made[item]) return false;
    return item <= restoration->save.actor_count
               ? restored_row(restoration, item).page != NULL
               : entry_find(restoration->world->ledger, restoration->made[item]) != NULL;
}

static void append(struct worklist *worklist, struct item_list *list, uint32_t item) {
    worklist->next[item] = 0;
    *(list->first ? &worklist->next[list->last] : &list->first) = item;
    list->last = item;
}

/* If it lacks something, it now waits for that. */
static inline bool is_ready(struct restoration *restoration, uint32_t item, struct needs needs) {
    struct worklist *worklist = restoration->worklist;
    for (size_t i = 0; i < COUNT_OF(needs.items); i++) {
        uint32_t needed = needs.items[i];
        if (!needed || is_there(restoration, needed) ||
            (i == NEED_OWNER && (restoration->flags[item] & ITEM_BEFORE_OWNER)))
            continue;
        if (needed <= restoration->save.actor_count && !worklist->awaits_actors) {
            memset(worklist->waiting, 0, scope_item(restoration, 0) * sizeof *worklist->waiting);
            worklist->awaits_actors = true;
        }
        worklist->next[item] = worklist->waiting[needed];
        worklist->waiting[needed] = item;
        return false;
    }
    return true;
}

static void offer(struct restoration *restoration, uint32_t item) {
    if (item_is_settled(restoration, item) || is_there(restoration, item)) return;
    struct needs needs = needs_of(restoration, item);
    if (needs.turn != TURN_COUNT && is_ready(restoration, item, needs))
        append(restoration->worklist, &restoration->worklist->turns[needs.turn], item);
}

static inline bool repeats(const struct save *save, enum actor_number which, uint32_t first,
                           uint32_t count) {
    const uint32_t *numbers = save->actors[which] + first;
    return !save_may_have(save, which) ||
           memcmp(numbers, numbers - 1, count * sizeof *numbers) == 0;
}

/* Whether each of these is like the actor before it, and has not been made. */
ALWAYS_INLINE bool are_alike(const struct restoration *restoration, uint32_t first,
                             uint32_t count) {
    const struct save *save = &restoration->save;
    const uint8_t *flags = save->bytes + save->actor_flags + first;
    const uint64_t *made = restoration->made + first;
    return repeats(save, ACTOR_SCOPE, first, count) && repeats(save, ACTOR_OWNER, first, count) &&
           repeats(save, ACTOR_STAMP, first, count) && memcmp(flags, flags - 1, count) == 0 &&
           memcmp(made, made - 1, count * sizeof *made) == 0;
}

uint32_t actors_alike(const struct restoration *restoration, uint32_t first) {
    enum { BLOCK = 256 };
    const struct save *save = &restoration->save;
    if (restoration->made[first] || save->actors[ACTOR_STAMP][first]) return 1;
    const struct saved_table *table = saved_table_of(save, first);
    uint32_t end = table->first + table->count;
    uint32_t next = first + 1;
    while (next < end && are_alike(restoration, next, 1)) {
        /* Having got this far, the run is likely to be long. */
        if (++next - first != BLOCK) continue;
        while (end - next >= BLOCK && are_alike(restoration, next, BLOCK)) next += BLOCK;
    }
    return next - first;
}

davit_status worklist_fill(struct restoration *restoration) {
    size_t count = restoration->item_count;
    worklist_free(restoration);
    struct worklist *worklist =
        mem_resize(restoration->base, NULL, sizeof *worklist + 2 * count * sizeof(uint32_t));
    if (!worklist) return DAVIT_NO_MEMORY;
    uint32_t *lists = (uint32_t *)(worklist + 1);
    uint32_t scopes = scope_item(restoration, 0);
    *worklist = (struct worklist){.next = lists + count, .waiting = lists};
    memset(worklist->waiting + scopes, 0, (count - scopes) * sizeof *lists);
    restoration->worklist = worklist;
    for (uint32_t item = 1; item < count;) {
        uint32_t alike =
            item <= restoration->save.actor_count ? actors_alike(restoration, item) : 1;
        offer(restoration, item);
        item += alike;
    }
    return DAVIT_OK;
}

void worklist_free(struct restoration *restoration) {
    mem_free(restoration->base, restoration->worklist);
    restoration->worklist = NULL;
}

uint32_t worklist_take(struct restoration *restoration, enum turn turn) {
    struct item_list *list = &restoration->worklist->turns[turn];
    while (list->first) {
        uint32_t item = list->first;
        list->first = restoration->worklist->next[item];
        if (!is_there(restoration, item) &&
            is_ready(restoration, item, needs_of(restoration, item)))
            return item;
    }
    return 0;
}

bool worklist_promote(struct restoration *restoration) {
    struct item_list *turns = restoration->worklist->turns;
    turns[TURN_PLAY] = turns[TURN_STARTED];
    turns[TURN_STARTED] = (struct item_list){0};
    return turns[TURN_PLAY].first;
}

/* It is not there, though it waits for nothing or has no class. */
static bool cannot_come(const struct restoration *restoration, uint32_t item) {
    const struct save *save = &restoration->save;
    if (is_there(restoration, item)) return false;
    const struct saved_table *table = item <= save->actor_count ? saved_table_of(save, item) : NULL;
    if (item_is_settled(restoration, item) ||
        (table && table->sort == TABLE_CLASS &&
         !restoration->tables[table - save->tables.items].class))
        return true;
    struct needs needs = needs_of(restoration, item);
    for (size_t i = 0; i < COUNT_OF(needs.items); i++) {
        if (needs.items[i] && !is_there(restoration, needs.items[i])) return false;
    }
    return true;
}

davit_status worklist_break_rings(struct restoration *restoration, bool *has_any) {
    uint32_t actors = restoration->save.actor_count;
    uint32_t owner = 1;
    *has_any = false;
    if (!restoration->worklist->awaits_actors) return DAVIT_OK;
    while (owner <= actors && !restoration->worklist->waiting[owner]) owner++;
    if (owner > actors) return DAVIT_OK;
    bool *is_lost = mem_alloc(restoration->base, restoration->item_count * sizeof *is_lost);
    if (!is_lost) return DAVIT_NO_MEMORY;
    for (uint32_t item = 1; item < restoration->item_count; item++)
        is_lost[item] = cannot_come(restoration, item);
    davit_status status = items_spread(restoration, is_lost);
    for (uint32_t actor = 1; actor <= actors && !status; actor++) {
        if (is_lost[actor] || is_there(restoration, actor) ||
            (restoration->flags[actor] & ITEM_BEFORE_OWNER))
            continue;
        restoration->flags[actor] |= ITEM_BEFORE_OWNER;
        *has_any = true;
    }
    mem_free(restoration->base, is_lost);
    return *has_any ? worklist_fill(restoration) : status;
}

bool worklist_has_lost(const struct restoration *restoration) {
    uint32_t actors = scope_item(restoration, 0);
    uint32_t lost = 0;
    uint32_t next = 1;
    STRETCHES_EACH(stretch, restoration, 1, actors) {
        for (; next < stretch.first; next++) lost += restoration->made[next] != 0;
        next += stretch.count;
    }
    for (; next < actors; next++) lost += restoration->made[next] != 0;
    for (uint32_t item = actors; item < restoration->item_count; item++)
        lost += restoration->made[item] && !is_there(restoration, item);
    return lost;
}

bool worklist_forget_lost(struct restoration *restoration) {
    bool has_lost = false;
    for (uint32_t item = 1; item < restoration->item_count; item++) {
        if (!restoration->made[item] || item_is_settled(restoration, item) ||
            is_there(restoration, item))
            continue;
        restoration->made[item] = 0;
        has_lost = true;
    }
    return has_lost;
}

/* Oldest first, as they were listed. */
NO_INLINE static void wake(struct restoration *restoration, uint32_t item) {
    struct worklist *worklist = restoration->worklist;
    uint32_t oldest = 0;
    for (uint32_t at; (at = worklist->waiting[item]) != 0; oldest = at) {
        worklist->waiting[item] = worklist->next[at];
        worklist->next[at] = oldest;
    }
    for (uint32_t at = oldest, next; at; at = next) {
        next = worklist->next[at];
        offer(restoration, at);
    }
}

void item_made(struct restoration *restoration, uint32_t item, uint64_t id) {
    const struct worklist *worklist = restoration->worklist;
    restoration->made[item] = id;
    if (worklist && (item > restoration->save.actor_count || worklist->awaits_actors) &&
        worklist->waiting[item])
        wake(restoration, item);
}

void actors_made(struct restoration *restoration, uint32_t first, const davit_actor *actors,
                 uint32_t count) {
    if (restoration->worklist && restoration->worklist->awaits_actors) {
        for (uint32_t i = 0; i < count; i++) item_made(restoration, first + i, actors[i].id);
    } else {
        memcpy(restoration->made + first, actors, count * sizeof *actors);
    }
}
