/* The rows of the calls that are undone, that are held until the commit, and that stay. */
#include "files.h"
#include "game.h"

#define FOLLOWS(name, condition)                                                                   \
    static bool name(const struct call *earlier) {                                                 \
        return condition;                                                                          \
    }

FOLLOWS(opened, earlier->row == ROW_OF(scope_open) || earlier->row == ROW_OF(link_open))
FOLLOWS(acquired, earlier->row->behaviour == UNDONE && earlier->entry.id)
FOLLOWS(deferred, earlier->row == ROW_OF(actor_spawn) && earlier->is_deferred)
FOLLOWS(stated, earlier->row == ROW_OF(fact_state))
FOLLOWS(tagged, earlier->row == ROW_OF(tag_add))
FOLLOWS(requested, earlier->row->behaviour == UNDONE && earlier->request.id)
FOLLOWS(added, earlier->row == ROW_OF(component_add))
FOLLOWS(joined, earlier->row == ROW_OF(init_join))
FOLLOWS(subscribed, earlier->row == ROW_OF(event_subscribe) ||
                        earlier->row == ROW_OF(event_subscribe_struct) ||
                        earlier->row == ROW_OF(event_filter))
FOLLOWS(activated, earlier->row == ROW_OF(feature_activate))

/* The call is on its actor for a third of the numbers, and otherwise on its class or its world. */
static davit_actor one_actor(const struct call *call) {
    return call->number % 3 ? DAVIT_NO_ACTOR : call->actor;
}

static const char *or_class(const struct call *call) {
    return one_actor(call).id ? NULL : call->class_name;
}

/* A list lasts until the next is made. */
static davit_value field_value(const struct call *call) {
    static davit_value hand[3], crew[2];
    hand[0] = davit_value_actor("who", call->other);
    hand[1] = davit_value_text("job", call->word);
    crew[0] = davit_value_list(NULL, hand);
    if (call->twist < 2)
        return call->twist ? davit_value_list(NULL, crew) : davit_value_text(NULL, call->word);
    return call->number % 4 ? davit_value_f64(NULL, call->number)
                            : davit_value_actor(NULL, call->other);
}

/* Scopes */

CALL(scope_open, UNDONE, 4) {
    DAVIT_TRY(davit_scope_open(call->scope, call->word, &call->opened));
    call->answer = scope_number(call->opened);
    return DAVIT_OK;
}

CALL(link_open, UNDONE, 3) {
    DAVIT_TRY(davit_link_open(call->scope, call->actor, call->other, &call->opened));
    call->answer = scope_number(call->opened);
    return DAVIT_OK;
}

CALL(scope_close, HELD, 3, .follows = opened) {
    return davit_scope_close(call->followed ? call->opened : call->scope);
}

CALL(entry_release, HELD, 6, .follows = acquired) {
    return davit_entry_release(call->scope, call->entry);
}

CALL(undo_add, UNDONE, 5) {
    return davit_undo_add(call->scope, call->word, on_undo, call->user, &call->entry);
}

CALL(memory_alloc, UNDONE, 1) {
    return davit_memory_alloc(call->scope, 8, &call->entry) ? DAVIT_OK : DAVIT_FAILED;
}

/* Definitions and components */

CALL(component_define, UNDONE, 1) {
    return davit_component_define(game->fixture.game, type_desc(call->number ? "Extra" : "Unused"));
}

CALL(type_expect, UNDONE, 1) {
    davit_component_desc desc = type_desc(call->type_name);
    return davit_type_expect(call->scope, desc.name, desc.struct_size, desc.fields, NULL);
}

CALL(class_define, UNDONE, 1) {
    davit_class_desc desc = class_desc(call->number ? "Spare" : "Idle");
    desc.extends = call->number % 2 ? "Cart" : NULL;
    return davit_class_define(game->fixture.game, desc);
}

CALL(action_define, UNDONE, 1) {
    return davit_action_define(game->fixture.game, action_desc(call->word));
}

CALL(event_define, UNDONE, 1) {
    return davit_event_define(
        game->fixture.game,
        (davit_event_desc){.name = call->word,
                           DAVIT_FIELDS(DAVIT_MEMBER(DAVIT_KIND_F32, "amount"))});
}

CALL(component_activate, UNDONE, 8) {
    return davit_component_activate(call->scope, call->actor, call_type(call), call->number < 4);
}

CALL(field_set, UNDONE, 10) {
    return davit_field_set(call->scope, call->actor, call_field(call), field_value(call));
}

/* Actors */

CALL(actor_spawn, UNDONE, 18) {
    static const uint32_t flags[] = {0, DAVIT_SPAWN_DEFERRED, DAVIT_SPAWN_OWN_ROOT, 0};
    davit_spawn_desc desc = {.of = call_class(call),
                             .flags = flags[call->number % LENGTH(flags)],
                             .owner = call->number % 3 ? DAVIT_NO_ACTOR : call->actor,
                             .root = call->number < 9 ? DAVIT_NO_ACTOR : call->other,
                             .object = call->number < 8 ? call->user : NULL};
    DAVIT_TRY(davit_actor_spawn(call->scope, desc, &call->actor));
    call->is_deferred = desc.flags == DAVIT_SPAWN_DEFERRED;
    call->answer = actor_number(call->actor);
    return DAVIT_OK;
}

CALL(actor_spawn_many, UNDONE, 2) {
    const struct cargo *model = davit_component_get(call->scope, call->actor, call_type(call));
    struct cargo cargoes[3];
    for (int i = 0; model && i < LENGTH(cargoes); i++)
        cargoes[i] = (struct cargo){.value = i, .friend = call->other, .note = model->note};
    davit_actor actors[LENGTH(cargoes)];
    davit_spawn_desc desc = {.of = call_class(call),
                             .owner = call->number % 4 ? DAVIT_NO_ACTOR : call->actor};
    const davit_array *arrays =
        call->twist % 2 || !model ? NULL : DAVIT_ARRAYS(DAVIT_ARRAY(call_type(call), cargoes));
    DAVIT_TRY(davit_actor_spawn_many(call->scope, desc, arrays, actors, LENGTH(actors)));
    for (int i = 0; i < LENGTH(actors); i++) call->answer = actor_number(call->actor = actors[i]);
    return DAVIT_OK;
}

CALL(actor_finish, HELD, 3, .follows = deferred) {
    return davit_actor_finish(call->scope, call->actor);
}

CALL(actor_delay, UNDONE, 2, .follows = deferred) {
    return davit_actor_delay(call->scope, call->actor, &call->entry);
}

CALL(actor_await, UNDONE, 2, .follows = deferred) {
    return davit_actor_await(call->scope, call->actor, on_awaited, call->user, &call->entry);
}

CALL(actor_destroy, HELD, 4) {
    return davit_actor_destroy(call->scope, call->actor);
}

CALL(actor_destroy_many, HELD, 1) {
    const davit_actor actors[] = {call->actor, call->other};
    return call->actor.id ? davit_actor_destroy_many(call->scope, actors, LENGTH(actors))
                          : DAVIT_ABSENT;
}

CALL(owner_set, UNDONE, 7) {
    return davit_owner_set(call->scope, call->actor, call->other);
}

CALL(root_set, UNDONE, 3) {
    return davit_root_set(call->scope, call->actor, call->other);
}

CALL(fact_state, UNDONE, 9, .may_hold = true) {
    return davit_fact_state(call->scope, call->actor, call->word, &call->entry);
}

CALL(fact_withdraw, HELD, 3, .follows = stated) {
    return davit_fact_withdraw(call->scope, call->actor, call->word);
}

CALL(tag_add, UNDONE, 4) {
    return davit_tag_add(call->scope, call->actor, call->word, &call->entry);
}

CALL(tag_remove, HELD, 1, .follows = tagged) {
    return davit_tag_remove(call->scope, call->actor, call->word);
}

/* Requests and init states */

CALL(component_request, UNDONE, 12, .may_hold = true) {
    davit_request_desc desc = {.class_name = or_class(call),
                               .actor = one_actor(call),
                               .type = call->type_name,
                               .values = DAVIT_VALUES(davit_value_f64("value", call->number)),
                               .priority = call->number % 2,
                               .when = call->number < 8 ? NULL : DAVIT_NAMES(call->word)};
    if (call->twist < 3 && desc.actor.id)
        desc = (davit_request_desc){.actor = desc.actor, .type = desc.type};
    return davit_component_request(call->scope, desc, &call->request);
}

CALL(component_add, UNDONE, 6, .may_hold = true) {
    return davit_component_add(call->scope, call->actor, call_type(call));
}

CALL(component_remove, HELD, 3, .follows = added) {
    return davit_component_remove(call->scope, call->actor, call_type(call));
}

CALL(handler_add, UNDONE, 8) {
    davit_handler_desc desc = {.class_name = or_class(call),
                               .actor = one_actor(call),
                               .when = call->number < 8 ? NULL : DAVIT_NAMES(call->word),
                               .needs = call->number % 2 ? NULL : DAVIT_NAMES(call->type_name),
                               .attach = on_attach,
                               .detach = on_detach,
                               .event = call->number % 4 == 1 ? on_event : NULL,
                               .user = call->user};
    return davit_handler_add(call->scope, desc, &call->request);
}

CALL(request_retain, UNDONE, 2, .follows = requested) {
    if (call->number % 2) call->scope = game->worlds[game->scopes[scope_number(call->scope)].world];
    return davit_request_retain(call->scope, call->request);
}

CALL(request_release, HELD, 4, .follows = requested) {
    return davit_request_release(call->scope, call->request);
}

CALL(init_state_insert, UNDONE, 2) {
    return davit_init_state_insert(call->scope, "inserted",
                                   call->number % 4 ? "data_available" : "spawned", &call->entry);
}

CALL(init_join, UNDONE, 5) {
    return davit_init_join(call->scope, call->actor, call->word, &call->entry);
}

CALL(init_advance, UNDONE, 4, .follows = joined, .may_hold = true) {
    return davit_init_advance(call->scope, call->actor, call->word, call_init_state(call));
}

CALL(init_wait, UNDONE, 4, .follows = joined) {
    return davit_init_wait(call->scope, call->actor, call->number < 9 ? NULL : call->word,
                           call_init_state(call), on_reached, call->user, &call->entry);
}

CALL(init_listen, UNDONE, 2) {
    davit_init_listener_desc desc = {.flags = call->number % 2 ? DAVIT_INIT_PRESENT : 0,
                                     .class_name = or_class(call),
                                     .actor = one_actor(call),
                                     .changed = on_init_state,
                                     .user = call->user};
    return davit_init_listen(call->scope, desc, &call->entry);
}

/* Events and time */

CALL(event_subscribe, UNDONE, 4) {
    return davit_event_subscribe(call->scope, one_actor(call), call->word, on_event, call->user,
                                 &call->entry);
}

CALL(event_filter, UNDONE, 2, .follows = subscribed) {
    davit_filter_desc desc = {.event = call->word,
                              .actor = one_actor(call),
                              .class_name = call->twist % 2 ? or_class(call) : NULL,
                              .priority = call->twist / 2,
                              .run = on_filter,
                              .user = call->user};
    return davit_event_filter(call->scope, desc, &call->entry);
}

CALL(event_emit, STAYS, 3, .follows = subscribed) {
    return davit_event_emit(call->scope, one_actor(call),
                            davit_name_intern(call->scope, call->word), NULL);
}

CALL(event_queue, UNDONE, 2, .follows = subscribed) {
    return davit_event_queue(call->scope, one_actor(call),
                             davit_name_intern(call->scope, call->word),
                             DAVIT_VALUES(field_value(call)));
}

CALL(event_post, UNDONE, 2, .follows = subscribed) {
    return davit_event_post(call->scope, one_actor(call),
                            davit_name_intern(call->scope, call->word), NULL);
}

CALL(event_subscribe_struct, UNDONE, 2) {
    return davit_event_subscribe_struct(call->scope, one_actor(call), call_event(call), on_event,
                                        call->user, &call->entry);
}

CALL(event_emit_struct, STAYS, 2, .follows = subscribed) {
    return davit_event_emit_struct(call->scope, one_actor(call), call_event(call),
                                   (const float[2]){1, 2});
}

CALL(event_queue_struct, UNDONE, 1, .follows = subscribed) {
    return davit_event_queue_struct(call->scope, one_actor(call), call_event(call),
                                    (const float[2]){1, 2});
}

CALL(timer_start, UNDONE, 4) {
    davit_timer_desc desc = {.delay = call->number / 2.0 * FRAME_DT,
                             .period = call->number % 3 * FRAME_DT,
                             .fire = on_timer,
                             .user = call->user};
    return davit_timer_start(call->scope, desc, &call->entry);
}

CALL(tick_add, UNDONE, 3) {
    davit_tick_desc desc = {.name = call->word,
                            .types = call->number % 2 ? NULL : DAVIT_NAMES(call->type_name),
                            .after = call->number % 3 ? NULL : call->type_name,
                            .interval = call->number < 9 ? 0 : 2 * FRAME_DT,
                            .run = on_tick,
                            .user = call->user,
                            .before_all = call->number % 4 ? NULL : DAVIT_NAMES("Lamp", "blue")};
    if (desc.types && call->twist % 2) desc.flags = DAVIT_TICK_MASKED;
    return davit_tick_add(call->scope, desc, &call->entry);
}

CALL(tick_disable, UNDONE, 1) {
    return davit_tick_disable(call->scope, call->number % 2 ? call->word : call->type_name,
                              &call->entry);
}

/* Overrides, settings and services */

CALL(override_add, UNDONE, 10) {
    davit_override_desc desc = {.op = call->number % 3,
                                .value = davit_value_f64(NULL, 1 + call->number % 2)};
    if (call->number % 4) {
        desc.actor = call->actor;
        desc.field = call_field(call);
        if (call->twist < 2)
            desc = (davit_override_desc){
                .actor = desc.actor, .field = desc.field, .value = field_value(call)};
        if (call->number > 6) {
            desc.actor = DAVIT_NO_ACTOR;
            desc.class_name = call->class_name;
        }
    } else {
        desc.setting = call->word;
    }
    return davit_override_add(call->scope, desc, &call->entry);
}

CALL(setting_set, UNDONE, 2) {
    return davit_setting_set(call->scope, call->word, call->number);
}

CALL(setting_write, UNDONE, 2) {
    static const char *const texts[] = {"3", "true", "some words"};
    return davit_setting_write(call->scope, call->word,
                               davit_value_text(NULL, texts[call->number % 3]));
}

CALL(setting_define, UNDONE, 1) {
    davit_setting_desc desc = {.name = call->word, .kind = DAVIT_KIND_TEXT};
    if (call->number % 3) desc.kind = DAVIT_KIND_I32, desc.max = davit_value_i32(NULL, 9);
    return davit_setting_define(game->fixture.game, desc);
}

CALL(setting_watch, UNDONE, 2) {
    return davit_setting_watch(call->scope, call->word, on_setting, call->user, &call->entry);
}

CALL(vote_cast, UNDONE, 3) {
    return davit_vote_cast(call->scope, call->word, &call->entry);
}

CALL(service_publish, UNDONE, 1) {
    return davit_service_publish(call->scope, call->word, 1, (davit_service){call_rows, call->user},
                                 &call->entry);
}

/* Changes */

/* Only directly in a hook, which then sees to it that no frame runs. */
CALL(pause_begin, UNDONE, 1, .only_in_hook = true) {
    if (game->pause.id || !game->may_pause) return DAVIT_BUSY;
    return davit_pause_begin(call->scope, call->word, &game->pause);
}

CALL(pause_resume, UNDONE, 1, .only_in_hook = true) {
    davit_pause pause;
    DAVIT_TRY(davit_pause_begin(call->scope, call->word, &pause));
    return davit_pause_resume(call->scope, pause);
}

static davit_status joint_open(davit_scope joint, void *word) {
    return davit_vote_cast(joint, word, NULL);
}

CALL(feature_with, UNDONE, 2, .only_in_hook = true) {
    return davit_feature_with(call->scope, DAVIT_NAMES(call_feature(call)), joint_open,
                              (void *)call->word);
}

CALL(feature_activate, UNDONE, 3) {
    return davit_feature_activate(call->scope, call_feature(call));
}

CALL(feature_deactivate, HELD, 1, .follows = activated) {
    return davit_feature_deactivate(call->scope, call_feature(call));
}

CALL(feature_reload, UNDONE, 1) {
    return davit_feature_reload(call->scope, call_feature(call));
}

CALL(feature_observe, UNDONE, 1) {
    return davit_feature_observe(call->scope, on_transition, call->user, &call->entry);
}

CALL(experience_switch, UNDONE, 2) {
    return davit_experience_switch(
        call->scope, call->number ? experience_names[call->number % EXPERIENCES] : NULL);
}

CALL(experience_reload, UNDONE, 1) {
    return davit_experience_reload(call->scope);
}

CALL(experience_cancel, HELD, 1) {
    return davit_experience_cancel(call->scope);
}

CALL(experience_listen, UNDONE, 1) {
    return davit_experience_listen(call->scope, call->number % 3 - 1, on_loaded, call->user,
                                   &call->entry);
}

/* Worlds */

CALL(level_load, UNDONE, 2) {
    return davit_level_load(call->scope, level_path(call->number % 2), &call->entry);
}

CALL(level_travel, HELD, 1) {
    return davit_level_travel(call->scope, level_path(call->number % 2));
}

CALL(world_random, UNDONE, 2) {
    call->answer = davit_world_random(call->scope) % 1000;
    return DAVIT_OK;
}

CALL(feature_random, UNDONE, 2) {
    call->answer = davit_feature_random(call->scope) % 1000;
    return DAVIT_OK;
}

CALL(world_queue_save, UNDONE, 1) {
    return davit_world_queue_save(call->scope, temp_path("quick.save"));
}

/* There is no such file, since a load would end all that a test has in hand. */
CALL(world_queue_load, UNDONE, 1) {
    return davit_world_queue_load(call->scope, temp_path("missing.save"));
}

/* Never in ordinary play, since nothing takes it back there. */
CALL(world_quit, HELD) {
    return davit_world_quit(call->scope);
}

CALL(error_set, STAYS) {
    return davit_fail(call->scope, "%s", call->word) == DAVIT_FAILED ? DAVIT_OK : DAVIT_INVALID;
}

CALL(log_write, STAYS) {
    davit_log(call->scope, DAVIT_LOG_INFO, "%s", call->word);
    return DAVIT_OK;
}
