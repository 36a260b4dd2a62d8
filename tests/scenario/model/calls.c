#include "game.h"

#include "harness.h"
#include "world/actor/scopes.h"

#define ONE_OF(list) (list)[random_below(LENGTH(list))]

enum { RECENT = 6 };

struct call_row call_rows[CALL_COUNT];
int successes_in_failing_changes[CALL_COUNT];
static int emphases[CALL_COUNT];

/* Ghost and Aura are alpha's. Spare and Extra are there once a call has defined them. */
static const char *const class_names[] = {"Cart",  "Cart",  "Cart",  "Truck",  "Truck", "Crate",
                                          "Crate", "Actor", "Ghost", "Beacon", "Spare"};
static const char *const type_names[] = {"Fuel",  "Fuel",   "Fuel", "Lamp",  "Lamp",
                                         "Plain", "Turret", "Aura", "Extra", "Herd"};
static const char *const words[] = {"red", "red", "blue"};

/* Where to start looking among `count` things: often among the newest, which a change has made. */
static int start_draw(int count) {
    int from = count > RECENT && random_below(3) == 0 ? count - RECENT : 0;
    return count ? from + random_below(count - from) : 0;
}

static davit_scope scope_draw(void) {
    if (random_below(3) == 0) return ONE_OF(game->worlds);
    for (int at = start_draw(game->known.scopes);; at--)
        if (davit_scope_is_open(game->scopes[at].handle)) return game->scopes[at].handle;
}

static davit_actor actor_draw(int world) {
    int count = game->known.actors;
    for (int i = 0, start = start_draw(count); i < count; i++) {
        int at = (start + i) % count;
        if (game->actors[at].world == world &&
            davit_actor_is_alive(game->fixture.game, game->actors[at].handle))
            return game->actors[at].handle;
    }
    return DAVIT_NO_ACTOR;
}

static bool still_stands(const struct call *call) {
    return davit_scope_is_open(call->scope) &&
           (!call->entry.id || entry_find(callback_table_of(call->scope)->ledger, call->entry.id));
}

static const struct call *earlier_draw(const struct call_row *row) {
    int count = game->known.calls;
    for (int i = 0, start = start_draw(count); i < count; i++) {
        const struct call *earlier = &game->calls[(start + i) % count];
        if ((!row->follows || row->follows(earlier)) && still_stands(earlier)) return earlier;
    }
    return NULL;
}

static bool wants_component(const struct call_row *row) {
    return row == ROW_OF(field_set) || row == ROW_OF(override_add) || row == ROW_OF(text_get) ||
           row == ROW_OF(list_get) || row == ROW_OF(component_activate) ||
           row == ROW_OF(component_scope);
}

/* Any call now and then takes the arguments of another, so that they meet on one subject. */
struct call call_draw(const struct call_row *row, davit_scope scope, davit_actor actor) {
    bool follows = random_below(8) < (row->follows ? 7 : 2);
    const struct call *earlier = follows ? earlier_draw(row) : NULL;
    struct call call = {.row = row};
    if (earlier) {
        call = *earlier;
        call.row = row;
        call.followed = earlier->row;
    } else {
        call.scope = davit_scope_is_open(scope) && random_below(3) ? scope : scope_draw();
        int world = game->scopes[scope_number(call.scope)].world;
        bool suits = actor.id && game->actors[actor_number(actor)].world == world;
        call.actor = suits && random_below(3) ? actor : actor_draw(world);
        call.other = random_below(4) ? actor_draw(world) : DAVIT_NO_ACTOR;
        call.class_name = ONE_OF(class_names);
        call.type_name = ONE_OF(type_names);
        call.word = ONE_OF(words);
    }
    for (int tries = wants_component(row) ? 8 : 0;
         tries > 0 && !davit_component_get(call.scope, call.actor, call_type(&call)); tries--)
        call.type_name = ONE_OF(type_names);
    if (!earlier || row != ROW_OF(feature_deactivate)) call.number = random_below(12);
    if (!row->follows || !earlier) call.entry.id = call.request.id = call.opened.id = 0;
    call.twist = random_below(6);
    call.user = (void *)(intptr_t)(100 + random_below(900));
    return call;
}

davit_status call_make(struct call *call) {
    const struct call_row *row = call->row;
    int scope = scope_number(call->scope);
    int actor = actor_number(call->actor);
    game->trace.depth++;
    transcript_add(&game->trace, "%s(s%d in %s, a%d, a%d, %s, %s, %s, %d, %d, #%d)%s%s",
                   row->member, scope, world_names[game->scopes[scope].world], actor,
                   actor_number(call->other), call->class_name, call->type_name, call->word,
                   call->number, call->twist, (int)(intptr_t)call->user,
                   call->followed ? " as in " : "", call->followed ? call->followed->member : "");
    call->answer = 0;
    game->trace.depth++;
    davit_status status = row->make(call);
    if (status || call->answer)
        transcript_add(&game->trace, "= %s %lld", davit_status_name(status),
                       (long long)call->answer);
    game->trace.depth -= 2;
    if (status) return status;
    successes_in_failing_changes[row - call_rows] += game->culprit.source != NULL;
    if (row->behaviour != READS && game->known.calls < MOST_KNOWN)
        game->calls[game->known.calls++] = *call;
    return DAVIT_OK;
}

void calls_emphasize(void) {
    static const int factors[] = {0, 1, 1, 1, 2, 6};
    for (int i = 0; i < CALL_COUNT; i++) emphases[i] = ONE_OF(factors);
    emphases[CALL_INDEX(actor_spawn)] = 1;
}

static int weight_of(int index) {
    const struct call_row *row = &call_rows[index];
    return row->make ? emphases[index] * (row->weight + (game->culprit.source != NULL)) : 0;
}

void call_make_any(davit_scope scope, davit_actor actor) {
    int total = 0;
    int index = 0;
    for (int i = 0; i < CALL_COUNT; i++) total += weight_of(i);
    for (int left = random_below(total); (left -= weight_of(index)) >= 0;) index++;
    struct call call = call_draw(&call_rows[index], scope, actor);
    call_make(&call);
}

davit_class call_class(const struct call *call) {
    davit_class of;
    davit_class_find(call->scope, call->class_name, &of);
    return of;
}

davit_type call_type(const struct call *call) {
    davit_type type;
    davit_type_find(call->scope, call->type_name, sizeof(struct cargo), &type);
    return type;
}

const char *call_field_name(const struct call *call) {
    if (call->twist < 2) return call->twist ? "crew" : "note";
    return call->number % 4 ? "value" : "friend";
}

davit_field call_field(const struct call *call) {
    char path[32];
    davit_field field;
    snprintf(path, sizeof path, "%s.%s", call->type_name, call_field_name(call));
    davit_field_find(call->scope, path, &field);
    return field;
}

davit_event_type call_event(const struct call *call) {
    const davit_field_desc fields[2] = {
        davit_field_at("amount", DAVIT_KIND_F32, call->twist % 2 * sizeof(float))};
    davit_event_type type;
    davit_event_expect(call->scope, call->word, 2 * sizeof(float), fields, &type);
    return type;
}

const char *call_init_state(const struct call *call) {
    static const char *const states[] = {"data_available", "inserted", "data_initialized",
                                         "gameplay_ready"};
    return states[call->number % LENGTH(states)];
}

const char *call_feature(const struct call *call) {
    return feature_names[call->number % FEATURES];
}
