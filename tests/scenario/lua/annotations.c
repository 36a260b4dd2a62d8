/* sdk/lua/davit.lua against the bindings, both ways. */
#include "scripted.h"

#include "lua/object.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST = 160, WORD = 200 };

static davit_value *list_make(void) {
    return test_keep(calloc(MOST, sizeof(davit_value)));
}

static void list_add(davit_value *list, davit_value item) {
    int count = 0;
    while (list[count].kind) count++;
    assert_that(count + 1 < MOST);
    list[count] = item;
}

static davit_value text_value(const char *key, const char *text) {
    return davit_value_text(key, text_of("%s", text));
}

const davit_value *annotations_read(void) {
    davit_value *methods = list_make(), *options = list_make(), *params = list_make(),
                *fields = NULL, *all = list_make();
    char *rest = file_read(DAVIT_TEST_SOURCE "/sdk/lua/davit.lua", NULL);
    char first[WORD], second[WORD];
    for (const char *line; (line = strsep(&rest, "\n")) != NULL;) {
        if (sscanf(line, "---@class %199s", first) == 1) {
            fields = strstr(first, "Options") || !strcmp(first, "davit.Hooks") ? list_make() : NULL;
            if (fields) list_add(options, davit_value_list(text_of("%s", first), fields));
        } else if (fields && sscanf(line, "---@field %199[^? ]%*[? ]%199s", first, second) == 2) {
            davit_value *field = list_make();
            list_add(field, text_value(NULL, first));
            list_add(field, text_value(NULL, second));
            list_add(fields, davit_value_list(NULL, field));
        } else if (sscanf(line, "---@param %*s %199s", first) == 1) {
            list_add(params, text_value(NULL, first));
        } else if (sscanf(line, "function %199[^:.]%*[:.]%199[^(]", first, second) == 2) {
            davit_value *method = list_make();
            list_add(method, text_value("of", first));
            list_add(method, text_value("name", second));
            list_add(method, davit_value_list("params", params));
            list_add(methods, davit_value_list(NULL, method));
            params = list_make();
        }
    }
    list_add(all, davit_value_list("methods", methods));
    list_add(all, davit_value_list("options", options));
    return all;
}

static lua_State *lua;

static davit_status note_state(davit_call *call) {
    lua = ((struct interpreter *)davit_script_find(call->scope, NULL))->main;
    return DAVIT_OK;
}

/* Pushes the table that has the functions of a class. */
static void functions_push(int kind) {
    if (kind < 0) {
        lua_getglobal(lua, "davit");
        return;
    }
    lua_rawgeti(lua, LUA_REGISTRYINDEX, METATABLES);
    lua_rawgeti(lua, -1, kind);
    lua_getfield(lua, -1, "__index");
    lua_getupvalue(lua, -1, 1);
}

LUA_TEST(the_annotations_have_each_function_and_no_other) {
    static const davit_function functions[] = {{"note", NULL, NULL, note_state}, {0}};
    static const struct {
        const char *name;
        int kind;
    } classes[] = {{"davit", -1},
                   {"Actor", OBJECT_LIGHT},
                   {"Scope", OBJECT_SCOPE},
                   {"Entry", OBJECT_ENTRY},
                   {"Vector", OBJECT_VECTOR}};
    assert_ok(davit_functions_offer(fx.game, "host", functions, NULL, NULL));
    activate_write("mod", "", "feature:import('host').note()");
    assert_ok(activate("mod"));
    const davit_value *methods = davit_values_list(annotations_read(), "methods");
    int unmatched = 0;
    DAVIT_VALUE_EACH(method, methods) unmatched++;
    for (int i = 0; i < LENGTH(classes); i++, lua_settop(lua, 0)) {
        functions_push(classes[i].kind);
        for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1), unmatched--) {
            int found = 0;
            DAVIT_VALUE_EACH(method, methods) {
                found +=
                    !strcmp(davit_values_text(method->as.items, "of", ""), classes[i].name) &&
                    !strcmp(davit_values_text(method->as.items, "name", ""), lua_tostring(lua, -2));
            }
            ck_assert_msg(found == 1, "%s:%s is annotated %d times", classes[i].name,
                          lua_tostring(lua, -2), found);
        }
    }
    ck_assert_msg(unmatched == 0, "%d annotated functions do not exist", unmatched);
}

static davit_status give_api(davit_call *call) {
    call->result = davit_value_list(NULL, annotations_read());
    return DAVIT_OK;
}

static davit_status give_source(davit_call *call) {
    glob_t files;
    const char *all = "";
    assert_that(glob(DAVIT_TEST_SOURCE "/host/lua/*.c", 0, NULL, &files) == 0);
    for (size_t i = 0; i < files.gl_pathc; i++)
        all = text_of("%s %s", all, file_read(files.gl_pathv[i], NULL));
    globfree(&files);
    call->result = davit_value_text(NULL, all);
    return DAVIT_OK;
}

LUA_TEST(a_word_is_an_option_of_a_call_just_if_it_is_annotated) {
    static const davit_function functions[] = {
        {"api", NULL, NULL, give_api}, {"source", NULL, NULL, give_source}, {0}};
    assert_ok(davit_lua_enable(fx.host, NULL));
    assert_ok(davit_functions_offer(fx.game, "host", functions, NULL, NULL));
    script_copy("mod", "", "options.lua");
    assert_ok(activate("mod"));
    assert_contains(fx.log, "12 calls have options");
}

LUA_TEST(a_script_may_have_each_annotated_hook) {
    const char *hooks = "";
    DAVIT_VALUE_EACH(
        hook, davit_values_list(davit_values_list(annotations_read(), "options"), "davit.Hooks"))
        hooks = text_of("%s%s = print, ", hooks, hook->as.items->as.text);
    script_write("mod", "", text_of("return { %s }", hooks));
    assert_ok(activate("mod"));
    assert_ok(load(save()));
    ck_assert_int_eq(log_count("scope"), 7);
}
