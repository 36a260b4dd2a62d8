#include "lua/declaration.h"

#include "lua/order.h"
#include "lua/value.h"

#include <string.h>

/* clang-format off */
/* From BOOL on, in the order of davit_kind. */
static const char *const kind_names[] = {
    "bool", "i32", "u64", "f32", "f64", "vec2", "vec3", "name", "actor", "text", "list",
    "class", "type", "field", "path", "record", "components", "any", "i64", "vec4", NULL};
/* clang-format on */

static uint32_t width_of(davit_kind kind) {
    switch (kind) {
    case DAVIT_KIND_BOOL: return sizeof(bool);
    case DAVIT_KIND_I32:
    case DAVIT_KIND_F32: return sizeof(float);
    case DAVIT_KIND_VEC3: return sizeof(davit_vec3);
    case DAVIT_KIND_VEC4: return sizeof(davit_vec4);
    default: return sizeof(uint64_t);
    }
}

/* Of the declaration on top, which becomes a table if it was only the name of a kind. */
static davit_kind read_kind(lua_State *L, const char *name, const char *const *keys) {
    if (!lua_istable(L, -1)) {
        lua_newtable(L);
        lua_insert(L, -2);
        lua_setfield(L, -2, "type");
    }
    options_check(L, -1, keys, false);
    option_push(L, -1, "type");
    int kind = DAVIT_KIND_BOOL + need_choice(L, -1, name, kind_names);
    lua_pop(L, 1);
    return (davit_kind)kind;
}

/* Reads one declaration, which is on top, into an item of a list. */
typedef void item_reader(lua_State *L, int holder, const char *name, int depth, void *item);

static void *read_each(lua_State *L, int holder, int depth, size_t size, item_reader *read) {
    const int table = lua_gettop(L), keys = table + 1;
    if (depth > NESTING_LIMIT) guard_raise(L, DAVIT_LIMIT, "a declaration nests too deep");
    const lua_Integer count = keys_push(L, table);
    char *items = scratch_push(L, (size_t)count + 1, size);
    hold(L, holder);
    for (lua_Integer i = 0; i < count; i++, lua_settop(L, keys)) {
        lua_rawgeti(L, keys, i + 1);
        const char *name = need_text(L, -1, "the name of a field or a parameter");
        option_push(L, table, name);
        read(L, holder, name, depth, items + (size_t)i * size);
    }
    hold(L, holder);
    return items;
}

static void read_default(lua_State *L, int holder, const char *name, davit_field_desc *field) {
    const davit_value value = need_value(L, -1, name);
    hold(L, holder);
    const davit_kind kind = field->kind == DAVIT_KIND_NAME ? DAVIT_KIND_TEXT : field->kind;
    const bool is_whole =
        kind == DAVIT_KIND_I32 || kind == DAVIT_KIND_I64 || kind == DAVIT_KIND_U64;
    const bool is_real = kind == DAVIT_KIND_F32 || kind == DAVIT_KIND_F64;
    int fits = lua_type(L, -1) == LUA_TNUMBER;
    if (is_whole && fits) field->initial_u64 = (uint64_t)lua_tointegerx(L, -1, &fits);
    if (!(is_whole || is_real ? fits : value.kind == kind && kind != DAVIT_KIND_ACTOR))
        guard_raise(L, DAVIT_WRONG_TYPE, "%s: its default does not suit the type %s", name,
                    kind_names[field->kind - DAVIT_KIND_BOOL]);
    field->initial =
        kind == DAVIT_KIND_U64 ? (double)field->initial_u64 : davit_value_number(&value, 0);
    if (kind == DAVIT_KIND_I32) field->initial_u64 = 0;
    if (kind == DAVIT_KIND_TEXT) field->initial_name = value.as.text;
    if (kind == DAVIT_KIND_LIST) field->initial_items = value.as.items;
    if (lua_type(L, -1) != LUA_TUSERDATA) return;
    field->initial = (double)value.as.vec4.x;
    field->initial_y = (double)value.as.vec4.y;
    field->initial_z = (double)value.as.vec4.z;
    field->initial_w = (double)value.as.vec4.w;
}

static item_reader read_field;

/* As in a manifest: a kind, another list, or else the members of a record. */
static const davit_field_desc *read_items(lua_State *L, int holder, const char *name, int depth) {
    const int of = lua_gettop(L);
    bool is_record = lua_istable(L, of);
    if (is_record && option_push(L, of, "of") && option_push(L, of, "type") &&
        lua_type(L, -1) == LUA_TSTRING)
        is_record = strcmp(lua_tostring(L, -1), "list") != 0;
    lua_settop(L, of);
    if (is_record) return read_each(L, holder, depth + 1, sizeof(davit_field_desc), read_field);
    if (depth > NESTING_LIMIT) guard_raise(L, DAVIT_LIMIT, "a declaration nests too deep");
    davit_field_desc *item = scratch_push(L, 2, sizeof *item);
    hold(L, holder);
    read_field(L, holder, name, depth + 1, item);
    item->name = NULL;
    return item;
}

static void read_field(lua_State *L, int holder, const char *name, int depth, void *item) {
    davit_field_desc *field = item;
    *field = (davit_field_desc){.size = sizeof *field, .name = name};
    field->kind =
        read_kind(L, name, DAVIT_NAMES("type", "default", "of", "transient", "replicated"));
    const int declaration = lua_gettop(L);
    if (option_flag(L, declaration, "transient")) field->flags |= DAVIT_FIELD_TRANSIENT;
    if (option_flag(L, declaration, "replicated")) field->flags |= DAVIT_FIELD_REPLICATED;
    if (option_push(L, declaration, "default")) read_default(L, holder, name, field);
    if (option_push(L, declaration, "of")) field->of = read_items(L, holder, name, depth);
}

static void read_param(lua_State *L, int holder, const char *name, int depth, void *item) {
    davit_param_desc *param = item;
    *param = (davit_param_desc){.size = sizeof *param, .name = name};
    param->kind = read_kind(L, name, DAVIT_NAMES("type", "required", "list", "members"));
    const int declaration = lua_gettop(L);
    if (option_flag(L, declaration, "required")) param->flags |= DAVIT_PARAM_REQUIRED;
    if (option_flag(L, declaration, "list")) param->flags |= DAVIT_PARAM_LIST;
    if (!option_push(L, declaration, "members")) return;
    need_table(L, -1, "members");
    param->members = read_each(L, holder, depth + 1, sizeof *param, read_param);
}

static void *read_all(lua_State *L, const char *what, size_t size, item_reader *read) {
    need_table(L, -1, what);
    lua_newtable(L);
    lua_insert(L, -2);
    return read_each(L, lua_gettop(L) - 1, 0, size, read);
}

const davit_field_desc *fields_read(lua_State *L, uint32_t *struct_size) {
    davit_field_desc *fields = read_all(L, "fields", sizeof *fields, read_field);
    uint32_t end = 0, widest = 1;
    for (davit_field_desc *field = fields; field->size; field++) {
        field->width = width_of(field->kind);
        uint32_t alignment = field->width > sizeof(uint64_t) ? sizeof(float) : field->width;
        field->offset = (end + alignment - 1) / alignment * alignment;
        end = field->offset + field->width;
        if (alignment > widest) widest = alignment;
    }
    *struct_size = (end + widest - 1) / widest * widest;
    return fields;
}

const davit_param_desc *params_read(lua_State *L) {
    return read_all(L, "params", sizeof(davit_param_desc), read_param);
}
