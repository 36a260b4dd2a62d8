/* Vectors never change, so that `body.at.x = 1` is an error and not a write to a lost copy. */
#include "lua/value.h"

#include <math.h>
#include <string.h>

enum { MOST_PARTS = 4 };

struct vector {
    struct object object;
    int count;
    float parts[MOST_PARTS];
};

static const davit_kind kinds[] = {[2] = DAVIT_KIND_VEC2, DAVIT_KIND_VEC3, DAVIT_KIND_VEC4};

static struct vector *vector_push(lua_State *L, int count) {
    struct vector *vector = object_push(L, OBJECT_VECTOR, sizeof *vector);
    vector->count = count;
    return vector;
}

void push_vector(lua_State *L, const davit_value *value) {
    int count = value->kind == DAVIT_KIND_VEC2 ? 2 : value->kind == DAVIT_KIND_VEC3 ? 3 : 4;
    memcpy(vector_push(L, count)->parts, &value->as, (size_t)count * sizeof(float));
}

bool vector_at(lua_State *L, int index, davit_value *value) {
    const struct vector *vector = object_at(L, index, OBJECT_VECTOR);
    if (!vector) return false;
    *value = (davit_value){.kind = kinds[vector->count]};
    memcpy(&value->as, vector->parts, sizeof vector->parts);
    return true;
}

int vector_make(lua_State *L) {
    const int count = lua_gettop(L);
    if (count < 2 || count > MOST_PARTS)
        guard_raise(L, DAVIT_INVALID, "a vector has 2, 3 or 4 parts");
    struct vector *vector = vector_push(L, count);
    for (int i = 0; i < count; i++)
        vector->parts[i] = (float)need_number(L, i + 1, "a vector's part");
    return 1;
}

static const struct vector *need_vector(lua_State *L, int index) {
    const struct vector *vector = object_at(L, index, OBJECT_VECTOR);
    if (!vector) refuse_value(L, index, "a vector's operand", "a vector");
    return vector;
}

/* A number counts for each part, if `takes_number`. */
static struct vector operand(lua_State *L, int index, int count, bool takes_number) {
    if (takes_number && lua_type(L, index) == LUA_TNUMBER) {
        float part = (float)lua_tonumber(L, index);
        return (struct vector){.count = count, .parts = {part, part, part, part}};
    }
    const struct vector *vector = need_vector(L, index);
    if (vector->count != count)
        guard_raise(L, DAVIT_WRONG_TYPE, "one vector has %d parts, and the other %d", count,
                    vector->count);
    return *vector;
}

static int calculate(lua_State *L, char sign) {
    const int count = need_vector(L, object_at(L, 1, OBJECT_VECTOR) ? 1 : 2)->count;
    const bool scales = sign == '*' || sign == '/';
    const struct vector a = operand(L, 1, count, scales), b = operand(L, 2, count, scales);
    struct vector *result = vector_push(L, count);
    for (int i = 0; i < count; i++)
        result->parts[i] = sign == '+'   ? a.parts[i] + b.parts[i]
                           : sign == '-' ? a.parts[i] - b.parts[i]
                           : sign == '*' ? a.parts[i] * b.parts[i]
                                         : a.parts[i] / b.parts[i];
    return 1;
}

static int add(lua_State *L) {
    return calculate(L, '+');
}

static int subtract(lua_State *L) {
    return calculate(L, '-');
}

static int multiply(lua_State *L) {
    return calculate(L, '*');
}

static int divide(lua_State *L) {
    return calculate(L, '/');
}

static int scale(lua_State *L, double factor) {
    lua_settop(L, 1);
    lua_pushnumber(L, factor);
    return multiply(L);
}

static int negate(lua_State *L) {
    return scale(L, -1);
}

static double dot_product(lua_State *L, int other) {
    const struct vector *a = need_vector(L, 1);
    const struct vector b = operand(L, other, a->count, false);
    double sum = 0;
    for (int i = 0; i < a->count; i++) sum += (double)a->parts[i] * (double)b.parts[i];
    return sum;
}

static int dot(lua_State *L) {
    lua_pushnumber(L, dot_product(L, 2));
    return 1;
}

static int length(lua_State *L) {
    lua_pushnumber(L, sqrt(dot_product(L, 1)));
    return 1;
}

static int normalized(lua_State *L) {
    double square = dot_product(L, 1);
    return scale(L, square > 0 ? 1 / sqrt(square) : 0);
}

static int equals(lua_State *L) {
    const struct vector *a = object_at(L, 1, OBJECT_VECTOR), *b = object_at(L, 2, OBJECT_VECTOR);
    bool is_same = a && b && a->count == b->count;
    for (int i = 0; is_same && i < a->count; i++) is_same = a->parts[i] == b->parts[i];
    lua_pushboolean(L, is_same);
    return 1;
}

static int read_part(lua_State *L) {
    static const char names[] = "xyzw";
    const struct vector *vector = need_vector(L, 1);
    const char *key = need_text(L, 2, "a vector's part");
    const char *name = key[0] && !key[1] ? strchr(names, key[0]) : NULL;
    if (!name) return object_find_method(L);
    if (name - names >= vector->count)
        guard_raise(L, DAVIT_UNKNOWN_NAME, "a vector of %d parts has no %s", vector->count, key);
    lua_pushnumber(L, (double)vector->parts[name - names]);
    return 1;
}

static int refuse_write(lua_State *L) {
    guard_raise(L, DAVIT_INVALID, "a vector cannot be changed; assign a new one, from davit.vec()");
}

static int describe(lua_State *L) {
    const struct vector *vector = need_vector(L, 1);
    for (int i = 0; i < vector->count; i++)
        lua_pushfstring(L, i ? ", %f" : "(%f", (double)vector->parts[i]);
    lua_pushliteral(L, ")");
    lua_concat(L, vector->count + 1);
    return 1;
}

void vectors_define(lua_State *L) {
    static const luaL_Reg methods[] = {
        {"dot", dot}, {"length", length}, {"normalized", normalized}, {0}};
    static const luaL_Reg metamethods[] = {{"__index", read_part},
                                           {"__newindex", refuse_write},
                                           {"__add", add},
                                           {"__sub", subtract},
                                           {"__mul", multiply},
                                           {"__div", divide},
                                           {"__unm", negate},
                                           {"__eq", equals},
                                           {"__tostring", describe},
                                           {"__concat", object_concatenate},
                                           {0}};
    lua_newtable(L);
    luaL_setfuncs(L, methods, 0);
    object_kind_define(L, OBJECT_VECTOR, metamethods);
}
