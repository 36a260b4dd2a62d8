#include "description.h"

#include "experience/host.h"
#include "extension/init_state.h"
#include "extension/plain_request.h"
#include "extension/request.h"
#include "feature/module_instance.h"
#include "feature/scope_path.h"
#include "snapshot/visitor.h"
#include "world/actor/actor.h"
#include "world/actor/hierarchy.h"
#include "world/actor/scopes.h"
#include "world/event.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static struct row rows[MOST_ACTORS];
static int row_count;
static bool by_number, only_parked, is_gone[MOST_ACTORS];
static char stayed[64]; /* the names of those whose types are there */
static struct transcript lines, unordered;
static char line[4096];

DAVIT_PRINTF(1, 2) static void put(const char *format, ...) {
    size_t length = strlen(line);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line + length, sizeof line - length, format, arguments);
    va_end(arguments);
}

static void line_end(struct transcript *to) {
    transcript_add(to, "%s", line);
    *line = '\0';
}

static struct world *the_world(void) {
    return scope_origin(fx.world)->world;
}

static const char *text(davit_name name) {
    return davit_name_text(fx.game, name);
}

static void row_note(void *user, struct row row, struct row owner, struct row root) {
    (void)user, (void)owner, (void)root;
    assert_that(row_count < MOST_ACTORS);
    rows[row_count++] = row;
}

static void rows_find(void) {
    row_count = 0;
    visit_world(the_world(), &(struct visitor){.actor = row_note});
}

static int32_t *id_of(struct row row) {
    davit_type type;
    assert_ok(davit_type_find(fx.world, "Id", sizeof(int32_t), &type));
    return davit_component_get(fx.world, row_actor(row), type);
}

static int number_of(struct row row) {
    for (int i = 0; i < row_count; i++) {
        if (row_equal(rows[i], row)) return !by_number ? i + 1 : id_of(row) ? *id_of(row) : -1;
    }
    return 0;
}

static struct row row_of(davit_actor actor) {
    return directory_find_living(&the_world()->runtime->directory, actor);
}

static void row_put(struct row row) {
    if (row.page && row.page->table->carried) {
        put("the %s of ", text(row.page->table->carried->definition.name));
        row = actor_bearer(row);
    }
    if (row.page && !row.page->table->class->receiver)
        put("the anchor");
    else
        put("a%d", number_of(row));
}

static void reference_put(struct row row) {
    int number = row.page ? number_of(actor_bearer(row)) : 0;
    row_put(by_number && number > 0 && is_gone[number] ? (struct row){0} : row);
}

static void value_put(davit_value value) {
    if (value.kind == DAVIT_KIND_LIST) {
        put("[");
        DAVIT_VALUE_EACH(item, value.as.items) value_put(*item);
        put("]");
    } else if (value.kind == DAVIT_KIND_ACTOR) {
        reference_put(row_of(value.as.actor));
    } else if (value.kind == DAVIT_KIND_TEXT || value.kind == DAVIT_KIND_NAME) {
        put("'%s'", value.kind == DAVIT_KIND_TEXT ? value.as.text : text(value.as.name));
    } else if (value.kind == DAVIT_KIND_F64) {
        put("%g", value.as.f64);
    } else {
        put("%" PRIx64, value.as.raw[0] ^ value.as.raw[1] * 3);
    }
}

static void component_describe(struct row row, struct component component) {
    const struct type *type = component.column->type;
    const char *name = text(type->definition.name);
    if (only_parked && !is_gone[abs(number_of(row))] &&
        strstr(stayed, text(type->definition.contributor->name)))
        return;
    put("a%d has %s, %s", number_of(row), name, component_is_active(component) ? "on" : "off");
    if (!type_is_the_games(name)) put(", heat %d", ((struct cargo *)component.bytes)->heat);
    VEC_EACH(field, &type->fields) {
        const void *bytes = (const char *)component.bytes + field->offset;
        const void *base = field_base(component, field);
        put(" ");
        value_put(field_load(the_world()->base, field, bytes));
        if (base != bytes) put("/");
        if (base != bytes) value_put(field_load(the_world()->base, field, base));
    }
    line_end(&unordered);
}

static void actor_describe(struct row row) {
    int root = number_of(actor_bearer(actor_root(row)));
    put("a%d is a %s at %s, owner ", number_of(row), row_class_name(row),
        stage_name(row_state(row)->stage));
    reference_put(actor_owner(row));
    if (!by_number) put(", row %u, root a%d", page_position(row.page->index) + row.index, root);
    for (struct row child = actor_newest_child(row); child.page && !by_number;
         child = actor_older_sibling(child)) {
        put(", owns ");
        row_put(child);
    }
    line_end(&lines);
    VEC_EACH(column, &row.page->table->columns) {
        struct component component = component_find(row, (*column)->type);
        if (component.bytes) component_describe(row, component);
    }
}

static void scope_put(const struct scope *scope) {
    if (scope == the_world()->origin.home) return;
    struct scope_step step = scope_step_of(scope);
    scope_put(scope->entry.scope);
    put("/%s %s%s", scope->entry.kind->name, text(step.label), text(step.about));
    for (int i = 0; i < LENGTH(step.actors) && step.actors[i].id; i++) {
        put(" ");
        row_put(row_of(step.actors[i]));
    }
}

/* A scope that holds nothing is not saved, so most show only in the paths of what they hold. Nor is
 * an event that nobody can hear any more. */
static bool is_shown(const struct entry *entry) {
    const struct queued *queued = (const struct queued *)entry;
    if (entry->flags & ENTRY_CACHE) return false;
    if (entry_as_scope(entry))
        return entry->kind == &instance_kind ||
               scope_step_of(entry_as_scope(entry)).sort == SCOPE_ATTACHMENT;
    if (entry->kind == &queued_kind) return !queued->actor.id || is_alive(queued->actor);
    if (entry->kind == &hold_kind) return !by_number;
    return entry->kind != &group_kind && strcmp(entry->kind->name, "link end") != 0;
}

static void entry_describe(const struct entry *entry) {
    const struct scope *scope = entry_as_scope(entry);
    struct row row = {0};
    davit_name state = {0};
    if (!is_shown(entry)) return;
    if (entry->kind == &fact_kind || entry->kind == &tag_kind)
        row = ((const struct label *)entry)->row;
    init_part_read(entry, &row, &state);
    scope_put(scope ? scope : entry->scope);
    put(" holds %s %s %s", entry->kind->name, text(entry_label(entry)), text(state));
    if (entry->kind == &queued_kind) row = row_of(((const struct queued *)entry)->actor);
    if (entry->kind == &subscription_kind)
        row = row_of(((const struct subscription *)entry)->actor);
    if (entry->kind == &reference_kind)
        row = ((const struct request_reference *)entry)->request->row;
    if (entry->kind == &plain_reference_kind) row = ((const struct plain_reference *)entry)->row;
    if (row.page) row_put(row);
    if ((entry->kind == &fact_kind || entry->kind == &tag_kind) && (entry->flags & ENTRY_STARTED))
        put(", from its start");
    if (entry->kind == &instance_kind && scope->origin->state)
        put(", state %d", *(int32_t *)scope->origin->state);
    if (entry->kind == &timer_kind)
        put("#%d, due in %" PRIu64, (int)(intptr_t)((const struct timer *)entry)->user,
            timer_left((const struct timer *)entry));
    line_end(&unordered);
}

static bool is_from_start(struct row row) {
    const struct entry *group = group_of(row);
    return group && group->scope != the_world()->origin.home && (group->flags & ENTRY_STARTED);
}

static void ledger_describe(void) {
    const struct scope *home = the_world()->origin.home;
    for (const struct entry *at = &home->entry; (at = scope_next(home, at, NULL)) != NULL;)
        entry_describe(at);
    for (int i = 0; i < row_count; i++) {
        const struct entry *group = group_of(rows[i]);
        put("a%d is in ", number_of(rows[i]));
        scope_put(group ? group->scope : home);
        struct row started = rows[i];
        while (started.page && !is_from_start(started)) started = actor_owner(started);
        if (started.page)
            put(row_equal(started, rows[i]) ? ", from its start" : ", under one from its start");
        line_end(&unordered);
    }
}

const char *world_describe(enum view view) {
    const struct world *world = the_world();
    const char *experience = experience_of(fx.world).name;
    by_number = view != AS_IT_IS;
    only_parked = view == WHAT_WAS_PARKED;
    transcript_cut(&lines, 0);
    transcript_cut(&unordered, 0);
    rows_find();
    for (int i = 0; i < row_count; i++) actor_describe(rows[i]);
    if (by_number) transcript_sort(&lines);
    VEC_EACH(table, &world->tables) {
        if (!by_number && (*table)->class->receiver)
            transcript_add(&lines, "the next table is %s", text((*table)->class->definition.name));
    }
    ledger_describe();
    transcript_sort(&unordered);
    transcript_add(&lines, "%sit runs %s", unordered.text, experience ? experience : "nothing");
    transcript_add(&lines, "red is %g and blue %g", davit_setting_get(fx.world, "red", -1),
                   davit_setting_get(fx.world, "blue", -1));
    if (!by_number)
        transcript_add(&lines,
                       "frame %" PRIu64 ", time %" PRIu64 ", stream %" PRIx64 ", hash %" PRIx64,
                       world->frame, world->now, world->random.at, state_hash(fx.world));
    return lines.text;
}

void actors_number(void) {
    rows_find();
    for (int i = 0; i < row_count; i++) *id_of(rows[i]) = i + 1;
}

void world_note_parked(void) {
    rows_find();
    memset(is_gone, true, sizeof is_gone);
    snprintf(stayed, sizeof stayed, "host %s", active_in(fx.world));
    for (int i = 0; i < row_count; i++) is_gone[*id_of(rows[i])] = false;
}

davit_actor actor_unfinished(int which) {
    rows_find();
    for (int i = 0; i < row_count; i++) {
        struct row row = rows[(which + i) % row_count];
        if (row_has(row, ROW_DEFERRED)) return row_actor(row);
    }
    return DAVIT_NO_ACTOR;
}
