#include "world/tick/name.h"

#include "base/names.h"
#include "scope/journal.h"

#include <string.h>

static davit_status need_name(struct world *world, davit_name name, struct tick_name **found) {
    *found = map_open(world->base, &world->tick_names, name.key, sizeof **found);
    if (!*found) return DAVIT_NO_MEMORY;
    if (!(*found)->name.key)
        **found = (struct tick_name){.end.step = STEP_END, .start.step = STEP_START, .name = name};
    return DAVIT_OK;
}

davit_status tick_names_make(const struct origin *origin, davit_name name, struct tick_name **bare,
                             struct tick_name **own) {
    davit_name qualified;
    TRY(need_name(origin->world, name, bare));
    TRY(name_qualify(origin->world->base, origin->code->name, name, &qualified));
    return need_name(origin->world, qualified, own);
}

void tick_names_free(struct world *world) {
    map_free_blocks(world->base, &world->tick_names);
}

/* "climate:rain" means "weather:rain" to one for whom that stands in. */
static davit_status follow_stand_in(const struct origin *user, davit_name *name) {
    struct base *base = user->world->base;
    const char *text = name_text(base, *name), *colon = strchr(text, ':');
    davit_name feature = name_lookup_part(base, text, (size_t)(colon - text)), bare;
    const struct contributor *provider = contributor_stand_in(user->code, feature);
    if (!provider) provider = contributor_stand_in(user->holder, feature);
    if (!provider || !colon[1]) return DAVIT_OK;
    TRY(name_intern(base, colon + 1, &bare));
    return name_qualify(base, provider->name, bare, name);
}

davit_status tick_reference_make(const struct origin *user, davit_name name, enum tick_use use,
                                 struct tick_reference *reference) {
    *reference = (struct tick_reference){.user = user, .use = use};
    if (strchr(name_text(user->world->base, name), ':')) TRY(follow_stand_in(user, &name));
    return need_name(user->world, name, &reference->name);
}

void tick_reference_use(struct tick_reference *reference) {
    struct tick_name *name = reference->name;
    list_append(reference->use == USE_BEFORE ? &name->leaders : &name->uses, &reference->in_name);
    tick_name_doubt(reference->user->world, name);
}

struct disabler {
    struct entry entry;
    davit_name label;
    struct tick_reference ticks;
};

static void remove_disabler(struct ledger *ledger, struct entry *entry) {
    struct disabler *disabler = (struct disabler *)entry;
    (void)ledger;
    list_remove(&disabler->ticks.in_name);
    disabler->ticks.name->disablers--;
}

static davit_name disabler_label(const struct entry *entry) {
    return ((const struct disabler *)entry)->label;
}

static davit_status copy_disabler(const struct entry *entry, struct scope *to, davit_entry *copy) {
    return tick_disable(to, disabler_label(entry), copy);
}

static const struct entry_kind disabler_kind = {.name = "disabled tick",
                                                .undo = remove_disabler,
                                                .label = disabler_label,
                                                .copy = copy_disabler};

davit_status tick_disable(struct scope *scope, davit_name name, davit_entry *handle) {
    struct world *world = scope->origin->world;
    struct tick_reference ticks;
    struct disabler *disabler;
    TRY(tick_reference_make(scope->origin, name, USE_DISABLE, &ticks));
    TRY(ENTRY_ADD(world->ledger, scope, &disabler_kind, &disabler));
    disabler->ticks = ticks;
    disabler->label = name;
    tick_reference_use(&disabler->ticks);
    ticks.name->disablers++;
    entry_give(&disabler->entry, handle);
    return DAVIT_OK;
}

static const char *hint(const struct world *world, struct nearest *nearest) {
    bool is_qualified = strchr(nearest->wanted, ':');
    MAP_EACH(const struct tick_name, name, &world->tick_names) {
        if (!list_is_empty(is_qualified ? &name->ticks : &name->qualified))
            nearest_offer(nearest, name_text(world->base, name->name));
    }
    return nearest_hint(nearest);
}

static void learn_noted(struct ledger *ledger, const struct note *note) {
    struct tick_name *name = note->subject;
    (void)ledger;
    name->is_known = name->bare->is_known = true;
}

davit_status tick_name_learn(struct world *world, struct tick_name *name) {
    struct note note = {.commit = learn_noted, .subject = name};
    if (!world->ledger->recording) learn_noted(world->ledger, &note);
    return name->is_known && name->bare->is_known ? DAVIT_OK : journal_note(world->ledger, note);
}

void tick_name_doubt(struct world *world, struct tick_name *name) {
    if (!name->is_known && !name->in_unknown.next)
        list_append(&world->unknown_ticks, &name->in_unknown);
}

void tick_names_warn(struct world *world) {
    enum { HINTS_A_FRAME = 16 }; /* each looks at every name */
    static const char *const purposes[] = {"disable", "run after", "run before"};
    uint32_t warnings = 0;
    for (struct tick_name *name;
         (name = LIST_FIRST(struct tick_name, &world->unknown_ticks, in_unknown)) != NULL;) {
        const struct tick_reference *use = LIST_FIRST(struct tick_reference, &name->uses, in_name);
        if (!use) use = LIST_FIRST(struct tick_reference, &name->leaders, in_name);
        list_remove(&name->in_unknown);
        if (name->is_known || !use || !list_is_empty(&name->ticks) ||
            !list_is_empty(&name->qualified))
            continue;
        name->is_known = true;
        struct nearest nearest = {.wanted = name_text(world->base, name->name)};
        const struct contributor *holder = use->user->holder;
        base_log(world->base, DAVIT_LOG_WARNING, DAVIT_UNKNOWN_NAME,
                 holder->is_game ? NULL : name_text(world->base, holder->name),
                 "there is no tick '%s' to %s yet%s", nearest.wanted, purposes[use->use],
                 warnings++ < HINTS_A_FRAME ? hint(world, &nearest) : "");
    }
}
