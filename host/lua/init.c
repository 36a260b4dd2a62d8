/* Getting actors ready in step: delays of their construction, and init states. */
#include "lua/bindings.h"
#include "lua/callback.h"

static int delay(lua_State *L) {
    davit_scope scope = need_self(L);
    davit_entry entry;
    guard_check(L, davit_actor_delay(scope, need_actor(L, 2, "actor"), &entry));
    return push_entry(L, scope, entry);
}

static int await(lua_State *L) {
    davit_scope scope = need_self(L);
    davit_actor actor = need_actor(L, 2, "actor");
    davit_entry entry;
    need_function(L, 3, "the callback");
    void *user = callback_add(L, 3);
    davit_status status = davit_actor_await(scope, actor, callback_with_actor, user, &entry);
    callback_confirm(L, user, status, entry.id);
    return push_entry(L, scope, entry);
}

static int insert_state(lua_State *L) {
    davit_scope scope = need_self(L);
    const char *state = need_text(L, 2, "state");
    davit_entry entry;
    guard_check(L, davit_init_state_insert(scope, state, need_text(L, 3, "after"), &entry));
    return push_entry(L, scope, entry);
}

static int join(lua_State *L) {
    return acquire_word(L, davit_init_join);
}

/* The arguments that several of these start with. */
struct step {
    davit_scope scope;
    davit_actor actor;
    const char *part, *state;
};

static struct step need_step(lua_State *L) {
    struct step step = {.scope = need_self(L)};
    step.actor = need_actor(L, 2, "actor");
    step.part = lua_isnil(L, 3) ? NULL : need_text(L, 3, "part");
    step.state = need_text(L, 4, "state");
    return step;
}

static int advance(lua_State *L) {
    struct step step = need_step(L);
    guard_check(L, davit_init_advance(step.scope, step.actor, step.part, step.state));
    return 0;
}

static int has_reached(lua_State *L) {
    struct step step = need_step(L);
    lua_pushboolean(L, davit_init_reached(step.scope, step.actor, step.part, step.state));
    return 1;
}

static int wait_for_parts(lua_State *L) {
    struct step step = need_step(L);
    davit_entry entry;
    need_function(L, 5, "the callback");
    void *user = callback_add(L, 5);
    davit_status status = davit_init_wait(step.scope, step.actor, step.part, step.state,
                                          callback_with_actor, user, &entry);
    callback_confirm(L, user, status, entry.id);
    return push_entry(L, step.scope, entry);
}

static void call_listener(lua_State *L, void *context) {
    const struct step *step = context;
    push_scope(L, step->scope);
    push_actor(L, step->actor);
    lua_pushstring(L, step->part);
    lua_pushstring(L, step->state);
    lua_call(L, 4, 0);
}

static void on_changed(davit_scope scope, davit_actor actor, const char *part, const char *state,
                       void *user) {
    (void)callback_run(scope, user, CALL_PLAY, call_listener,
                       &(struct step){scope, actor, part, state});
}

static int listen_to_parts(lua_State *L) {
    davit_scope scope = need_self(L);
    davit_entry entry;
    options_check(L, 2, DAVIT_NAMES("class", "actor", "part", "present"), false);
    need_function(L, 3, "the listener");
    davit_init_listener_desc desc = {.class_name = option_text(L, 2, "class"),
                                     .changed = on_changed};
    desc.actor = option_actor(L, 2, "actor");
    desc.part = option_text(L, 2, "part");
    desc.flags = option_flag(L, 2, "present") ? DAVIT_INIT_PRESENT : 0;
    desc.user = callback_add(L, 3);
    davit_status status = davit_init_listen(scope, desc, &entry);
    callback_confirm(L, desc.user, status, entry.id);
    return push_entry(L, scope, entry);
}

const luaL_Reg init_methods[] = {{"delay", delay},
                                 {"await", await},
                                 {"init_insert", insert_state},
                                 {"init_join", join},
                                 {"init_advance", advance},
                                 {"init_reached", has_reached},
                                 {"init_wait", wait_for_parts},
                                 {"init_listen", listen_to_parts},
                                 {0}};
