#include "description.h"

#include "experience/host.h"
#include "game.h"
#include "snapshot/visitor.h"
#include "world/actor/hierarchy.h"

#include <inttypes.h>

struct describer {
    struct transcript *lines;
    unsigned parts;
    davit_scope world;
    struct row row; /* the actor that is being visited, and its number */
    int actor;
};

static const char *text(davit_name name) {
    return davit_name_text(game->fixture.game, name);
}

static int row_number(struct row row) {
    return actor_number(row_actor(row));
}

static void parts_describe(const struct describer *to) {
    static const char *const parts[] = {"red", "blue"};
    static const char *const states[] = {"gameplay_ready", "data_initialized", "inserted",
                                         "data_available", "spawned"};
    for (int part = 0; part < LENGTH(parts); part++) {
        if (!davit_init_reached(to->world, row_actor(to->row), parts[part], "spawned")) continue;
        int state = 0;
        while (!davit_init_reached(to->world, row_actor(to->row), parts[part], states[state]))
            state++;
        transcript_add(to->lines, "a%d has the part %s at %s", to->actor, parts[part],
                       states[state]);
    }
}

static void actor_describe(void *user, struct row row, struct row owner, struct row root) {
    struct describer *to = user;
    const struct entry *group = group_of(row);
    void *object = to->parts & WITH_OBJECTS ? davit_actor_object(to->world, row_actor(row)) : NULL;
    to->row = row;
    to->actor = row_number(row);
    int owner_number = row_number(owner);
    transcript_add(to->lines, "a%d is a %s at %s, held by %s, owner a%d, root a%d, object #%d",
                   to->actor, davit_actor_class_name(to->world, row_actor(row)),
                   stage_name(row_state(row)->stage),
                   group ? text(group->scope->origin->holder->name) : "host", owner_number,
                   row_number(root), (int)(intptr_t)object);
    for (struct row child = actor_newest_child(row); child.page && (to->parts & WITH_ORDER);
         child = actor_older_sibling(child))
        transcript_add(to->lines, "a%d owns a%d", to->actor, row_number(child));
    parts_describe(to);
}

static void component_describe(void *user, const struct type *type) {
    const struct describer *to = user;
    struct component component = component_find(to->row, type);
    const struct chunk *chunk = column_chunk(component.column, component.row.page);
    bool is_tracked = component.column->steps & 1U << STEP_ACTIVATE;
    bool is_active = bits_has(chunk_steps(chunk, STEP_ACTIVATE), component.row.index) == is_tracked;
    transcript_add(to->lines, "a%d has %s, %s, on a%d", to->actor, text(type->definition.name),
                   is_active ? "active" : "inactive", row_number(component.row));
}

/* Nothing here writes raw, so a handle that reads as empty has been collected too soon. */
static void stored_describe(const struct describer *to, const struct field_state *state,
                            const char *what, const void *bytes) {
    const char *type = text(state->type->definition.name);
    davit_value value = field_load(base_of(to->world), state->field, bytes);
    if (value.kind == DAVIT_KIND_TEXT) {
        assert_that(*value.as.text);
        transcript_add(to->lines, "a%d %s.note %s %s", to->actor, type, what, value.as.text);
        return;
    }
    assert_that(value.count == (((const davit_list *)bytes)->id != 0));
    DAVIT_VALUE_EACH(hand, value.as.items) {
        davit_actor who = davit_values_actor(hand->as.items, "who");
        transcript_add(to->lines, "a%d %s.crew %s a%d as %s", to->actor, type, what,
                       davit_actor_is_alive(to->world, who) ? actor_number(who) : -1,
                       davit_values_text(hand->as.items, "job", NULL));
    }
}

static void field_describe(void *user, const struct field_state *state) {
    const struct describer *to = user;
    const char *type = text(state->type->definition.name);
    if (state->target.page)
        transcript_add(to->lines, "a%d %s.friend is a%d", to->actor, type,
                       row_number(state->target));
    if (field_is_stored(state->field)) {
        stored_describe(to, state, "is", state->value);
        stored_describe(to, state, "hides", state->base);
    }
    if (state->field->kind == DAVIT_KIND_F64)
        transcript_add(to->lines, "a%d %s.value is %g over %g", to->actor, type,
                       *(const double *)state->value, *(const double *)state->base);
}

static void label_describe(void *user, const struct label *label) {
    const struct describer *to = user;
    transcript_add(to->lines, "a%d has the %s %s", to->actor, label->entry.kind->name,
                   text(label->name));
}

/* These three come in no order, so they go among the lines that are always sorted. */
static struct transcript unordered;

static void setting_describe(void *user, const struct setting_state *state) {
    const struct describer *to = user;
    transcript_add(&unordered, "s%d setting %s is %g or %g or #%" PRIx64 ", over %g or '%s'",
                   scope_number(to->world), text(state->name), state->values[0], state->values[1],
                   state->rest, davit_value_number(&state->given, -1),
                   state->given.kind == DAVIT_KIND_TEXT ? state->given.as.text : "");
}

static void timer_describe(void *user, const struct timer *timer) {
    const struct describer *to = user;
    transcript_add(&unordered, "s%d timer #%d is due at %" PRIu64 ", and each %" PRIu64,
                   scope_number(to->world), (int)(intptr_t)timer->user, timer->due, timer->period);
}

static void stream_describe(void *user, davit_name feature, uint64_t state) {
    const struct describer *to = user;
    transcript_add(&unordered, "s%d stream of %s is at %" PRIx64, scope_number(to->world),
                   text(feature), state);
}

static void clock_describe(void *user, uint64_t frame, uint64_t now, uint64_t random) {
    const struct describer *to = user;
    transcript_add(to->lines, "s%d is at frame %" PRIu64 ", time %" PRIu64 ", generator %" PRIx64,
                   scope_number(to->world), frame, now, random);
}

static void world_describe(struct describer *to) {
    int world = scope_number(to->world);
    visit_world(scope_origin(to->world)->world, &(struct visitor){.user = to,
                                                                  .actor = actor_describe,
                                                                  .component = component_describe,
                                                                  .field = field_describe,
                                                                  .label = label_describe,
                                                                  .setting = setting_describe,
                                                                  .timer = timer_describe,
                                                                  .stream = stream_describe,
                                                                  .clock = clock_describe});
    davit_actor found[MOST_KNOWN];
    size_t count;
    assert_ok(davit_actor_query(to->world, (davit_query_desc){0}, found, MOST_KNOWN, &count));
    for (size_t i = 0; i < count; i++)
        transcript_add(to->lines, "s%d finds a%d", world, actor_number(found[i]));

    const char *features[FEATURES + 1];
    count = davit_feature_list(to->world, features, LENGTH(features));
    for (size_t i = 0; i < count; i++) transcript_add(to->lines, "s%d has %s", world, features[i]);
    davit_experience_info experience;
    assert_ok(davit_experience_describe(to->world, &experience));
    if (experience.name) transcript_add(to->lines, "s%d runs %s", world, experience.name);
}

/* Only a change puts the world's own actors in groups, so groups count as order. */
static void ledger_describe(const struct describer *to, const struct scope *root) {
    uint32_t depth = 0;
    for (const struct entry *at = &root->entry; (at = scope_next(root, at, &depth)) != NULL;) {
        bool counts = entry_weight(at) || !strcmp(at->kind->name, "layout");
        if (!counts || (at->kind == &group_kind && !(to->parts & WITH_ORDER))) continue;
        transcript_add(to->lines, "entry at depth %u of %s, for a%d: %s %s x%" PRIu64, depth,
                       text(at->scope->origin->holder->name), actor_number(at->scope->actor),
                       at->kind->name, text(entry_label(at)), entry_weight(at));
    }
}

static void host_describe(const struct describer *to, const davit_host *host) {
    LIST_EACH(const struct change, change, &host->queue.waiting, in_queue)
        transcript_add(to->lines, "a change waits: %s",
                       change->experience ? change->experience
                       : change->file     ? change->file
                                          : text(change->feature));
    const struct link *mailbox = &host->runtime.mailbox;
    for (const struct link *at = mailbox->next; at && at != mailbox; at = at->next)
        transcript_add(to->lines, "an event is in the post");
    transcript_add(to->lines, "should quit: %d", davit_host_should_quit(host));
    ledger_describe(to, host->runtime.ledger.root);
}

const char *game_describe(struct transcript *into, unsigned parts) {
    struct describer to = {.lines = into, .parts = parts};
    transcript_cut(into, 0);
    transcript_cut(&unordered, 0);
    for (int world = 0; world < WORLDS; world++) {
        to.world = game->worlds[world];
        world_describe(&to);
    }
    host_describe(&to, game->fixture.host);
    transcript_sort(&unordered);
    transcript_add(into, "%sthat is all", unordered.text);
    if (!(parts & WITH_ORDER)) transcript_sort(into);
    return into->text;
}
