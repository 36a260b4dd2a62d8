/* Calling the functions that others offer, and offering some: see davit/functions.h. A console
 * command is such a function. */
#include "lua/bindings.h"
#include "lua/callback.h"
#include "lua/order.h"
#include "lua/value.h"

#include "base/text.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* The upvalues of an imported function. They are found again at each call, so none can dangle. */
enum { SCOPE = 1, SERVICE, FUNCTION };

static davit_scope importer(lua_State *L) {
    return ((struct scope_object *)lua_touserdata(L, lua_upvalueindex(SCOPE)))->scope;
}

static davit_service need_service(lua_State *L, davit_scope scope) {
    davit_service service;
    guard_enter_host(L);
    guard_check(L,
                davit_service_find(scope, lua_tostring(L, lua_upvalueindex(SERVICE)), 1, &service));
    return service;
}

static const davit_function *need_offered(lua_State *L, davit_service service, const char *name) {
    struct nearest nearest = {.wanted = name};
    const davit_function *functions = service.functions;
    for (size_t i = 0; functions && functions[i].name; i++) {
        if (functions[i].run && strcmp(functions[i].name, name) == 0) return &functions[i];
    }
    for (size_t i = 0; functions && functions[i].name; i++)
        nearest_offer(&nearest, functions[i].name);
    guard_raise(L, DAVIT_UNKNOWN_NAME, "no function '%s' is offered there%s", name,
                nearest_hint(&nearest));
}

static float need_float(lua_State *L, int index, const char *what) {
    const double number = need_number(L, index, what);
    if (isfinite(number) && fabs(number) > FLT_MAX)
        guard_raise(L, DAVIT_OUT_OF_RANGE, "%s: %f does not fit an f32", what, number);
    return (float)number;
}

static davit_value need_argument(lua_State *L, int index, davit_scope scope, const char *key,
                                 davit_kind kind) {
    davit_value value;
    switch (kind) {
    case DAVIT_KIND_I32:
        return davit_value_i32(key, (int32_t)need_integer(L, index, key, INT32_MIN, INT32_MAX));
    case DAVIT_KIND_I64:
        return davit_value_i64(key, need_integer(L, index, key, INT64_MIN, INT64_MAX));
    case DAVIT_KIND_U64: /* whose upper half a script has as negative numbers */
        return davit_value_u64(key, (uint64_t)need_integer(L, index, key, INT64_MIN, INT64_MAX));
    case DAVIT_KIND_F32: return davit_value_f32(key, need_float(L, index, key));
    case DAVIT_KIND_F64: return davit_value_f64(key, need_number(L, index, key));
    case DAVIT_KIND_NAME:
        return davit_value_name(key, need_name(L, scope, need_text(L, index, key), key));
    case DAVIT_KIND_TEXT: return davit_value_text(key, need_text(L, index, key));
    case DAVIT_KIND_ACTOR: return davit_value_actor(key, need_actor_or_nil(L, index, key));
    default:
        if (!plain_value_at(L, index, &value) || value.kind != kind) {
            if (kind == DAVIT_KIND_BOOL) refuse_value(L, index, key, "a boolean");
            guard_raise(L, DAVIT_WRONG_TYPE, "%s: expected a vector of %d numbers", key,
                        kind == DAVIT_KIND_VEC2   ? 2
                        : kind == DAVIT_KIND_VEC3 ? 3
                                                  : 4);
        }
        value.key = key;
        return value;
    }
}

/* All that is on the stack from `first` on, as the function wants it. */
static const davit_value *need_declared(lua_State *L, int first, davit_scope scope,
                                        const davit_function *function) {
    const char *next =
        function->arguments ? function->arguments + strspn(function->arguments, " ") : "";
    if (strcmp(next, "...") == 0) return need_arguments(L, first);
    const int count = lua_gettop(L) - first + 1;
    int stated = count; /* without the nils at the end */
    while (stated && lua_isnil(L, first + stated - 1)) stated--;
    davit_value *list = scratch_push(L, (size_t)count + 1, sizeof *list);
    davit_detail_argument wanted;
    int taken = 0;
    for (; *next && !davit_detail_read_argument(&next, &wanted); taken++) {
        if (taken >= stated && wanted.is_optional) return list;
        if (taken == count)
            guard_raise(L, DAVIT_INVALID, "%s: %s is missing", function->name, wanted.key);
        luaL_checkstack(L, LUA_MINSTACK, NULL);
        list[taken] =
            need_argument(L, first + taken, scope, lua_pushstring(L, wanted.key), wanted.kind);
    }
    if (taken < stated)
        guard_raise(L, DAVIT_INVALID, "%s takes %d arguments at most", function->name, taken);
    return list;
}

static int call_offered(lua_State *L) {
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    const struct scope_object *owner = object_at(L, 1, OBJECT_SCOPE);
    davit_call call = {.size = sizeof call,
                       .scope = owner ? owner->scope : importer(L),
                       .name = lua_tostring(L, lua_upvalueindex(FUNCTION))};
    const davit_service service = need_service(L, call.scope);
    const davit_function *function = need_offered(L, service, call.name);
    call.arguments = need_declared(L, owner ? 2 : 1, call.scope, function);
    call.user = service.instance;
    (void)davit_fail(call.scope, "it gave no reason");
    davit_status status = function->run(&call);
    if (status) guard_raise(L, status, "%s: %s", call.name, davit_error(call.scope));
    push_value(L, &call.result);
    return 1;
}

static int index_import(lua_State *L) {
    need_table(L, 1, "an import");
    need_offered(L, need_service(L, importer(L)), need_text(L, 2, "the name of a function"));
    lua_settop(L, 2);
    lua_pushvalue(L, lua_upvalueindex(SCOPE));
    lua_pushvalue(L, lua_upvalueindex(SERVICE));
    lua_pushvalue(L, 2);
    lua_pushcclosure(L, call_offered, 3);
    lua_pushvalue(L, 2);
    lua_pushvalue(L, 3);
    lua_rawset(L, 1);
    return 1;
}

static int import(lua_State *L) {
    davit_scope scope = need_self(L);
    char name[TEXT_SIZE];
    (void)snprintf(name, sizeof name, "%.200s" DAVIT_DETAIL_FUNCTIONS_SUFFIX,
                   need_text(L, 2, "name"));
    guard_check(L, davit_service_find(scope, name, 1, &(davit_service){0}));
    lua_newtable(L);
    lua_newtable(L);
    lua_pushvalue(L, 1);
    lua_pushstring(L, name);
    lua_pushcclosure(L, index_import, 2);
    lua_setfield(L, -2, "__index");
    lua_setmetatable(L, -2);
    return 1;
}

static void answer(lua_State *L, void *context) {
    davit_call *call = context;
    anchor_push(L, call->user);
    option_push(L, 1, call->name);
    DAVIT_VALUE_EACH(argument, call->arguments) {
        luaL_checkstack(L, LUA_MINSTACK, NULL);
        push_value(L, argument);
    }
    lua_call(L, lua_gettop(L) - 2, 1);
    call->result = need_value(L, 2, "the result");
    guard_keep_answer(L);
}

static davit_status on_call(davit_call *call) {
    const struct anchor *anchor = call->user;
    davit_scope_info feature;
    const davit_scope home = anchor->it->home;
    davit_status status = guard_call(anchor->it, anchor->scope, CALL_HOOK, answer, call);
    if (status && !davit_scope_describe(home, &feature))
        (void)davit_fail(home, "in '%s', %s", feature.holder, davit_error(home));
    return status;
}

/* Its anchor has a copy of the table, which also holds the list that the host is given. */
static int offer(lua_State *L) {
    enum { NAME = 2, GIVEN, KEYS, COPY };
    davit_scope scope = need_self(L);
    const char *name = need_text(L, NAME, "name");
    need_table(L, GIVEN, "functions");
    lua_settop(L, GIVEN);
    const lua_Integer count = keys_push(L, GIVEN);
    lua_newtable(L);
    davit_function *functions = scratch_push(L, (size_t)count + 1, sizeof *functions);
    hold(L, COPY);
    for (lua_Integer i = 0; i < count; i++) {
        lua_rawgeti(L, KEYS, i + 1);
        functions[i] =
            (davit_function){need_text(L, -1, "the name of a function"), "...", NULL, on_call};
        option_function(L, GIVEN, functions[i].name);
        lua_rawset(L, COPY);
    }
    struct anchor *anchor = anchor_add(L, COPY, scope);
    guard_check(L, davit_undo_add(scope, "Lua functions", anchor_drop, anchor, NULL));
    guard_check(L, davit_functions_offer(scope, name, functions, anchor, NULL));
    return 0;
}

/* The call's scope is in a world, though the command may have been added in none. Then the script
 * has only its `home` to name that scope by. */
static void answer_command(lua_State *L, void *context) {
    const davit_call *call = context;
    const struct anchor *anchor = call->user;
    anchor->it->now.lends_world = call->scope.id != anchor->scope.id;
    answer(L, context);
}

static davit_status on_command(davit_call *call) {
    const struct anchor *anchor = call->user;
    DAVIT_TRY(guard_call(anchor->it, call->scope, CALL_HOOK, answer_command, call));
    if (call->result.kind == DAVIT_KIND_ACTOR && !call->result.as.actor.id)
        call->result = (davit_value){0};
    return DAVIT_OK;
}

static const char *hold_text(lua_State *L, int holder, const char *text) {
    if (!text) return NULL;
    text = lua_pushstring(L, text);
    hold(L, holder);
    return text;
}

/* Its anchor is a table, as for offer(). */
static int add_command(lua_State *L) {
    enum { OPTIONS = 2, FUNCTION_GIVEN, KEPT };
    davit_scope scope = need_self(L);
    options_check(L, OPTIONS, DAVIT_NAMES("name", "arguments", "summary"), false);
    need_function(L, FUNCTION_GIVEN, "the command");
    lua_settop(L, FUNCTION_GIVEN);
    lua_newtable(L);
    davit_function *command = scratch_push(L, 1, sizeof *command);
    hold(L, KEPT);
    command->name = hold_text(L, KEPT, option_needed(L, OPTIONS, "name"));
    command->arguments = hold_text(L, KEPT, option_text(L, OPTIONS, "arguments"));
    command->summary = hold_text(L, KEPT, option_text(L, OPTIONS, "summary"));
    command->run = on_command;
    lua_pushvalue(L, FUNCTION_GIVEN);
    lua_setfield(L, KEPT, command->name);
    struct anchor *anchor = anchor_add(L, KEPT, scope);
    guard_check(L, davit_undo_add(scope, "Lua command", anchor_drop, anchor, NULL));
    guard_check(L, davit_command_add(scope, command, anchor, NULL));
    return 0;
}

const luaL_Reg function_methods[] = {
    {"import", import}, {"offer", offer}, {"command", add_command}, {0}};
