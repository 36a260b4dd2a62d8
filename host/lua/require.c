/* `require`, for the files in a feature's folder. */
#include "lua/bindings.h"

#include "base/hash.h"

#include <string.h>

enum { NAME_MOST = 200 };

static bool is_letter(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' ||
           c == '-' || (c & 0x80);
}

/* How long the name is that starts there: words, with one dot or slash between two. */
static size_t name_length(const char *text, const char *end) {
    const char *at = text;
    while (at < end && (is_letter(*at) || (at > text && at + 1 < end && strchr("./", *at) && *at &&
                                           is_letter(at[1]))))
        at++;
    return (size_t)(at - text);
}

/* Where the long bracket ends that starts at `at`, as in [==[ ... ]==]; or NULL if none does. The
 * text has been compiled, so whatever starts in it ends too. */
static const char *skip_long_bracket(const char *at, const char *end) {
    const char *inside = at + 1;
    if (at == end || *at != '[') return NULL;
    while (inside < end && *inside == '=') inside++;
    if (inside == end || *inside != '[') return NULL;
    const ptrdiff_t length = inside - at;
    for (const char *last = NULL; inside < end; inside++) {
        if (*inside == ']' && last && inside - last == length) return inside + 1;
        if (*inside != '=') last = *inside == ']' ? inside : NULL;
    }
    return end;
}

/* Past one comment, string, word or other character. */
static const char *skip_token(const char *at, const char *end) {
    const bool is_comment = at + 1 < end && at[0] == '-' && at[1] == '-';
    const char *next = skip_long_bracket(is_comment ? at + 2 : at, end);
    if (next) return next;
    for (next = at + 1; next < end; next++) {
        if (is_comment) {
            if (*next == '\n' || *next == '\r') break;
        } else if (*at == '"' || *at == '\'') {
            if (*next == *at) return next + 1;
            next += *next == '\\';
        } else if (!is_letter(*at) || !is_letter(*next) || *at == '-' || *next == '-') {
            break;
        }
    }
    return next < end ? next : end;
}

/* Adds to the table on top the names that the text gives `require` as literals. */
static void list_required(lua_State *L, const char *at, const char *end) {
    static const char word[] = "require";
    bool follows_word = false;
    for (const char *next; at < end; at = next) {
        next = skip_token(at, end);
        const size_t length = (size_t)(next - at);
        if (follows_word && (*at == '"' || *at == '\'') && length > 2 && length - 2 <= NAME_MOST &&
            name_length(at + 1, end) == length - 2) {
            luaL_gsub(L, lua_pushlstring(L, at + 1, length - 2), "/", ".");
            lua_remove(L, -2);
            lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
        }
        if (*at != '(' && (unsigned char)*at > ' ')
            follows_word = length == sizeof word - 1 && memcmp(at, word, length) == 0;
    }
}

/* Pushes its function, and adds what it requires to the table at `required`. */
static bool compile(lua_State *L, const char *file, int required) {
    const char *text;
    size_t size;
    const char *name = lua_pushfstring(L, "@%s", file);
    davit_status status = davit_script_read(guard_enter_host(L)->home, file, &text, &size);
    if (status == DAVIT_ABSENT) {
        lua_pop(L, 1);
        return false;
    }
    guard_check(L, status);
    if (!size) text = "";
    for (; size >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0; size -= 3) text += 3;
    if (size >= 2 && (memcmp(text, "\xff\xfe", 2) == 0 || memcmp(text, "\xfe\xff", 2) == 0))
        lua_pushfstring(L, "%s:1: it is in UTF-16; save it as UTF-8", file);
    else if (size && *text == *LUA_SIGNATURE)
        lua_pushfstring(L, "%s:1: it is compiled, and a script has to be text", file);
    else
        (void)luaL_loadbufferx(L, text, size, name, "t");
    if (!lua_isfunction(L, -1)) {
        interpreter_of(L)->cause = DAVIT_SYNTAX;
        interpreter_of(L)->cause_text = lua_topointer(L, -1);
        guard_rethrow(L);
    }
    lua_remove(L, -2);
    struct interpreter *it = interpreter_of(L);
    if (!it->has_begun) it->source_hash = hash_bytes(it->source_hash, text, size);
    lua_pushvalue(L, required);
    list_required(L, text, text + size);
    lua_pop(L, 1);
    return true;
}

/* Beside the first script, and then from the feature's folder. It pushes the function, or false. */
static void compile_module(lua_State *L, const char *name, int required) {
    const char *first = interpreter_of(L)->file;
    const char *slash = strrchr(first, '/');
    const int top = lua_gettop(L);
    const char *folders[] = {lua_pushlstring(L, first, slash ? (size_t)(slash + 1 - first) : 0),
                             ""};
    const char *path = luaL_gsub(L, name, ".", "/");
    bool is_found = false;
    for (int i = 0; !is_found && i < (slash ? 4 : 2); i++)
        is_found = compile(
            L, lua_pushfstring(L, i % 2 ? "%s%s/init.lua" : "%s%s.lua", folders[i / 2], path),
            required);
    if (!is_found) lua_pushboolean(L, false);
    lua_replace(L, top + 1);
    lua_settop(L, top + 1);
}

/* So a version has all its files from the start: one that is broken fails `check` or the reload,
 * and not a callback an hour later. */
static void compile_required(lua_State *L, int required) {
    lua_rawgeti(L, LUA_REGISTRYINDEX, COMPILED);
    const int compiled = lua_gettop(L);
    for (lua_Integer i = 1; lua_rawgeti(L, required, i) != LUA_TNIL; lua_settop(L, compiled)) {
        const char *name = lua_tostring(L, -1);
        i++;
        if (lua_getfield(L, compiled, name) != LUA_TNIL) continue;
        compile_module(L, name, required);
        lua_setfield(L, compiled, name);
    }
    lua_settop(L, compiled - 1);
}

bool require_compile(lua_State *L, const char *file) {
    lua_newtable(L);
    const int required = lua_gettop(L);
    if (!compile(L, file, required)) return false;
    compile_required(L, required);
    interpreter_of(L)->has_begun = true;
    return true;
}

int require_module(lua_State *L) {
    enum { NAME = 1, GIVEN, FUNCTIONS, FUNCTION };
    const char *name = need_text(L, NAME, "require");
    const size_t length = strlen(name);
    if (!length || length > NAME_MOST || name_length(name, name + length) != length)
        guard_raise(
            L, DAVIT_INVALID,
            "require: '%s' is no name of a file in the feature's folder, as 'rules.combat' is",
            name);
    name = luaL_gsub(L, name, "/", ".");
    lua_replace(L, NAME);
    lua_settop(L, NAME);
    lua_rawgeti(L, LUA_REGISTRYINDEX, MODULES);
    if (lua_getfield(L, GIVEN, name) != LUA_TNIL) return 1;
    lua_pop(L, 1);
    lua_rawgeti(L, LUA_REGISTRYINDEX, COMPILED);
    if (lua_getfield(L, FUNCTIONS, name) == LUA_TNIL) {
        lua_newtable(L);
        compile_module(L, name, FUNCTION + 1);
        lua_replace(L, FUNCTION);
    }
    if (!lua_toboolean(L, FUNCTION))
        guard_raise(L, DAVIT_UNKNOWN_NAME, "require: the feature's folder has no %s.lua",
                    luaL_gsub(L, name, ".", "/"));
    if (!lua_isfunction(L, FUNCTION))
        guard_raise(L, DAVIT_CYCLE, "require: '%s' requires itself, perhaps through others", name);

    lua_pushboolean(L, true);
    lua_setfield(L, FUNCTIONS, name);
    lua_pushvalue(L, FUNCTION);
    lua_pushvalue(L, NAME);
    const int result = lua_pcall(L, 1, 1, 0);
    lua_pushvalue(L, FUNCTION);
    lua_setfield(L, FUNCTIONS, name);
    if (result) guard_rethrow(L);
    if (lua_isnil(L, -1)) lua_pushboolean(L, true);
    lua_pushvalue(L, -1);
    lua_setfield(L, GIVEN, name);
    return 1;
}
