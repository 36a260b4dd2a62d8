#include "shop.h"

#include "experience/host.h"
#include "inspect/inspect.h"

#include <davit/replication.h>

#include <stdlib.h>

davit_actor stall;

void shop_write(const char *stock_members) {
    manifest_write(
        "shop",
        text_of(
            "'components': {'Sign': {"
            " 'words': {'type': 'text', 'default': 'Closed', 'replicated': true},"
            " 'marks': {'type': 'list', 'of': 'i32', 'replicated': true},"
            " 'rows': {'type': 'list', 'of': {'type': 'list', 'of': 'text'}, 'transient': true},"
            " 'stock': {'type': 'list', 'of': {%s}, 'replicated': true}}},"
            " 'classes': {'Stall': {'replicated': true, 'components': {'Sign': {}}},"
            " 'Kiosk': {'extends': 'Stall', 'components': {'Sign': {'words': 'News'}}}}",
            stock_members));
}

void shop_open(void) {
    shop_write(STOCK_MEMBERS);
    experience_write("market", "'features': ['shop']");
    assert_ok(switch_to("market"));
    stall = spawn("Stall");
}

void shop_start(void) {
    harness_start();
    shop_open();
}

sign *sign_of(davit_actor actor) {
    davit_type type;
    assert_ok(davit_type_find(fx.world, "Sign", sizeof(sign), &type));
    return davit_component_get(fx.world, actor, type);
}

davit_field field_named(const char *path) {
    davit_field field;
    assert_ok(davit_field_find(fx.world, path, &field));
    return field;
}

davit_status text_set(davit_actor actor, const char *words) {
    return davit_field_set(fx.world, actor, field_named("Sign.words"),
                           davit_value_text(NULL, words));
}

static davit_actor find_tagged(void *user, const char *tag) {
    (void)user;
    davit_actor actor = DAVIT_NO_ACTOR;
    size_t count;
    assert_ok(davit_actor_query(fx.world, (davit_query_desc){.tag = tag}, &actor, 1, &count));
    return actor;
}

static void *allocate(void *user, size_t size) {
    (void)user;
    return test_keep(malloc(size));
}

davit_status list_set(davit_actor actor, const char *path, const char *json) {
    davit_value value;
    davit_list_source source = {path, json_of(json), find_tagged, allocate, NULL, NULL};
    DAVIT_TRY(davit_inspect_parse_list(fx.world, source, &value));
    return davit_field_set(fx.world, actor, field_named(path), value);
}

static const char *spell(davit_scope world, const davit_value *value) {
    if (value->kind == DAVIT_KIND_TEXT) return value->as.text;
    if (value->kind == DAVIT_KIND_NAME) return davit_name_text(world, value->as.name);
    if (value->kind == DAVIT_KIND_ACTOR)
        return davit_actor_is_alive(world, value->as.actor)
                   ? spell(world, field_in(world, value->as.actor, "Sign.marks").as.items)
                   : "none";
    if (value->kind != DAVIT_KIND_LIST) return text_of("%g", davit_value_number(value, NO_VALUE));
    const char *text = "";
    DAVIT_VALUE_EACH(item, value->as.items)
        text = text_of("%s%s%s%s%s", text, item == value->as.items ? "" : ",",
                       item->key ? item->key : "", item->key ? ":" : "", spell(world, item));
    return value->as.items->key ? text_of("{%s}", text) : text_of("[%s]", text);
}

const char *list_in(davit_scope world, davit_actor actor, const char *path) {
    davit_value list = field_in(world, actor, path);
    return spell(world, &list);
}

davit_actor stall_named(const char *tag, int mark) {
    davit_actor actor = spawn("Stall");
    assert_ok(davit_tag_add(fx.world, actor, tag, NULL));
    assert_ok(list_set(actor, "Sign.marks", text_of("[%d]", mark)));
    return actor;
}

davit_scope client_connect(davit_scope server) {
    davit_scope client = world_add("client", DAVIT_CLIENT);
    assert_ok(davit_loopback_connect(server, client, NULL, NULL));
    frames_run(4);
    return client;
}

void collect_now(void) {
    host_collect(fx.host, 0);
}
