/* A scope is written only once it has something to save, so the many that have not take no room. */
#include "save/capture.h"

#include "base/names.h"
#include "experience/running.h"
#include "extension/init_state.h"
#include "extension/request.h"
#include "save/entry_record.h"
#include "snapshot/level.h"
#include "world/actor/hierarchy.h"
#include "world/event.h"

#include <stdlib.h>

/* One of the scopes above the entry that the walk is at. */
struct above {
    struct saved_scope saved;
    uint32_t number;
};

struct ordered {
    uint64_t serial;
    struct saved_entry saved;
};

struct ledger_capture {
    struct capture *capture;
    struct base *base;
    struct writer *writer;
    VEC(struct above) stack; /* from the world's */
    uint32_t written;        /* how many of those have their numbers */
    struct map counts;
    VEC(struct ordered) ordered;
};

static uint32_t innermost_number(struct ledger_capture *walk) {
    for (; walk->written < walk->stack.count; walk->written++) {
        struct above *above = &walk->stack.items[walk->written];
        above->saved.parent = above[-1].number;
        above->number = writer_scope(walk->writer, &above->saved);
    }
    return walk->stack.items[walk->stack.count - 1].number;
}

static void climb_to(struct ledger_capture *walk, uint32_t depth) {
    walk->stack.count = depth;
    if (walk->written > depth) walk->written = depth;
}

static void put_state(struct ledger_capture *walk, const struct contributor *code,
                      const davit_state_desc *desc, const void *state) {
    if (!code->is_saveable || !desc->save || !state) return;
    uint32_t blob = capture_state(walk->capture, desc, state, code->name);
    writer_entry(walk->writer, &(struct saved_entry){.sort = SAVED_STATE,
                                                     .scope = innermost_number(walk),
                                                     .numbers = {desc->version, blob}});
}

static void put_script(struct ledger_capture *walk, const struct module *module,
                       const struct scope *home) {
    struct output_state *output = &walk->writer->state;
    const davit_value *state;
    if (output->status) return;
    output->status =
        module_blame(module, NULL,
                     script_save(walk->base, module->script,
                                 scope_handle(walk->capture->world->ledger, home), &state));
    if (output->status || !state) return;
    davit_value list = davit_value_list(NULL, state);
    writer_entry(walk->writer, &(struct saved_entry){.sort = SAVED_SCRIPT,
                                                     .scope = innermost_number(walk),
                                                     .value = capture_value(walk->capture, &list)});
}

static bool has_unsaved_state(const struct module *module) {
    bool has_state = module->plugin.world_state.size;
    LIST_EACH(const struct definition, definition, &module->contributor.definitions,
              in_contributor) {
        enum symbol_kind kind = definition->symbol->kind;
        if (kind == SYMBOL_TYPE && ((const struct type *)definition)->desc.save) has_state = true;
        if (kind == SYMBOL_ACTION && ((const struct action_type *)definition)->desc.state.size)
            has_state = true;
    }
    return has_state && !module->contributor.is_saveable;
}

/* Whether a load could not tell from the experience that it stands in. */
static bool is_unlisted_provider(const struct module_instance *instance) {
    const struct contributor *feature = &instance->module->contributor;
    const struct experience *experience = instance->world->running->experience;
    if (active_set_offers(instance)) return true;
    if (feature->name_count == 1 || !instance->is_listed) return false;
    VEC_EACH(listed, &experience->features) {
        if (!listed->is_reserve &&
            davit_text_equal(listed->name, name_text(instance->world->base, feature->name)))
            return false;
    }
    return true;
}

static void put_feature(struct ledger_capture *walk, const struct origin *origin) {
    const struct module *module = module_of(origin->holder);
    const bool is_provider = is_unlisted_provider(instance_in(module, origin->world));
    davit_value version = davit_value_text(NULL, module->manifest->version);
    writer_entry(walk->writer,
                 &(struct saved_entry){
                     .sort = SAVED_FEATURE,
                     .scope = innermost_number(walk),
                     .value = capture_value(walk->capture, &version),
                     .feature = {has_unsaved_state(module), origin->stream->draws.at,
                                 is_provider ? FEATURE_WAS_UNLISTED_PROVIDER : FEATURE_WAS_PLAIN}});
    put_state(walk, origin->holder, &module->plugin.world_state, origin->state);
    put_script(walk, module, origin->home);
}

static void put_ended(struct ledger_capture *walk, const struct named_actors *named) {
    uint32_t scope = innermost_number(walk);
    for (uint32_t i = 0; named && i < named->count; i++) {
        if (!capture_number(walk->capture, named->items[i].actor))
            writer_entry(walk->writer, &(struct saved_entry){SAVED_ENDED, scope,
                                                             .numbers = {named->items[i].stamp}});
    }
}

static davit_status enter_scope(struct ledger_capture *walk, const struct scope *scope) {
    struct saved_scope saved = {.flags = scope->entry.flags, .step = scope_step_of(scope)};
    if (saved.step.sort)
        TRY(scope_step_count(walk->base, &walk->counts, scope->entry.scope, &saved.step));
    for (size_t i = 0; i < COUNT_OF(saved.step.actors); i++)
        saved.step.actors[i].id = capture_number(walk->capture, saved.step.actors[i]);
    TRY(VEC_PUSH(walk->base, &walk->stack, (struct above){saved, 0}));
    if (saved.step.sort == SCOPE_ACTION || (saved.flags & ENTRY_LOST)) innermost_number(walk);
    if (saved.step.sort == SCOPE_FEATURE) put_feature(walk, scope->origin);
    if (saved.step.sort == SCOPE_LEVEL) put_ended(walk, scope->subject);
    if (saved.step.sort != SCOPE_ACTION) return DAVIT_OK;
    const struct activation *activation = CONTAINER_OF(scope->origin, struct activation, origin);
    put_state(walk, scope->origin->code, &activation->action->binding.type->desc.state,
              activation->state);
    return DAVIT_OK;
}

static davit_status number_request(const struct ledger_capture *walk, const struct request *request,
                                   uint32_t *number) {
    davit_value *facts = mem_alloc(walk->base, (request->when.count + 1) * sizeof *facts);
    if (!facts) return DAVIT_NO_MEMORY;
    for (uint32_t i = 0; i < request->when.count; i++)
        facts[i] = davit_value_name(NULL, request->when.items[i]);
    davit_value both =
        davit_value_list(NULL, DAVIT_VALUES(davit_value_list("when", facts),
                                            davit_value_list("values", request->values)));
    *number = capture_value(walk->capture, &both);
    mem_free(walk->base, facts);
    return DAVIT_OK;
}

static davit_status number_value(const struct ledger_capture *walk, const struct entry *entry,
                                 struct saved_entry *saved) {
    davit_value value = {.kind = DAVIT_KIND_NAME};
    if (saved->sort == SAVED_REQUEST)
        return number_request(walk, ((const struct request_reference *)entry)->request,
                              &saved->value);
    if (saved->sort == SAVED_EVENT)
        value = davit_value_list(NULL, ((const struct queued *)entry)->payload);
    else if (!init_part_read(entry, &(struct row){0}, &value.as.name))
        return DAVIT_OK;
    saved->value = capture_value(walk->capture, &value);
    return DAVIT_OK;
}

static davit_status put_entry(struct ledger_capture *walk, const struct entry *entry) {
    struct entry_record record;
    if (entry_as_scope(entry)) TRY(enter_scope(walk, entry_as_scope(entry)));
    if (entry->kind == &group_kind)
        return map_put_number(walk->base, &walk->capture->group_scopes, (uint32_t)entry->id,
                              innermost_number(walk));
    if (!entry_record_of(entry, &record)) return DAVIT_OK;
    record.saved.actor = capture_number(walk->capture, record.actor);
    if (record.actor.id && !record.saved.actor)
        return DAVIT_OK; /* an event for one that has gone */
    record.saved.scope = innermost_number(walk);
    TRY(number_value(walk, entry, &record.saved));
    if (record.serial)
        return VEC_PUSH(walk->base, &walk->ordered, (struct ordered){record.serial, record.saved});
    writer_entry(walk->writer, &record.saved);
    return DAVIT_OK;
}

/* An entry of the world's scope, and all below it. */
static davit_status put_tree(struct ledger_capture *walk, const struct entry *top) {
    const struct scope *scope = entry_as_scope(top);
    uint32_t depth = 1;
    for (const struct entry *at = top; at; at = scope ? scope_next(scope, at, &depth) : NULL) {
        climb_to(walk, depth);
        TRY(put_entry(walk, at));
    }
    return DAVIT_OK;
}

static void put_clock(struct ledger_capture *walk) {
    const struct world *world = walk->capture->world;
    const struct experience *experience = world->running->experience;
    struct saved_entry entry = {SAVED_WORLD, .clock = {world->frame, world->now, world->random.at}};
    if (experience) {
        davit_value path = davit_value_text(NULL, experience->path);
        entry.name = experience->name;
        entry.value = capture_value(walk->capture, &path);
    }
    writer_entry(walk->writer, &entry);
    if (world->seed || world->game_stream.draws.at)
        writer_entry(walk->writer,
                     &(struct saved_entry){SAVED_SEED,
                                           .numbers = {world->seed, world->game_stream.draws.at}});
    walk->writer->world_flags = world->origin.home->entry.flags;
}

static int compare_ordered(const void *a, const void *b) {
    uint64_t first = ((const struct ordered *)a)->serial;
    uint64_t second = ((const struct ordered *)b)->serial;
    return (first > second) - (first < second);
}

/* The experience's actions are counted as it lists them, since a switch keeps older ones. */
static davit_status put_ledger(struct ledger_capture *walk) {
    const struct world *world = walk->capture->world;
    put_clock(walk);
    TRY(VEC_EXTEND(walk->base, &walk->stack, 1));
    LIST_EACH(const struct entry, entry, &world->origin.home->entries, in_scope) {
        const struct scope *scope = entry_as_scope(entry);
        if (!scope || scope_step_of(scope).sort != SCOPE_LISTED) TRY(put_tree(walk, entry));
    }
    VEC_EACH(action, &world->running->contents.actions)
        TRY(put_tree(walk, &instance_in(*action, world)->origin.home->entry));
    if (walk->ordered.count)
        qsort(walk->ordered.items, walk->ordered.count, sizeof(struct ordered), compare_ordered);
    VEC_EACH(ordered, &walk->ordered) writer_entry(walk->writer, &ordered->saved);
    return DAVIT_OK;
}

void capture_ledger(struct capture *capture) {
    struct ledger_capture walk = {capture, capture->base, capture->writer, .written = 1};
    output_check(&capture->writer->state, put_ledger(&walk));
    VEC_FREE(walk.base, &walk.stack);
    VEC_FREE(walk.base, &walk.ordered);
    map_free(walk.base, &walk.counts);
}
