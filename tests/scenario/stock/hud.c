#include "stock.h"

#include <davit/stock/hud.h>

static void layout_start(const char *name, int layer, const char *slot) {
    start_data(name, "'hud'",
               text_of("{'type': 'add_widgets', 'layouts': [{'layer': %d,"
                       " 'slots': [{'name': '%s', 'anchor': 'left'}]}]}",
                       layer, slot));
}

static void widget_start(const char *name, const char *slot, int order) {
    start_data(name, "'hud'",
               text_of("{'type': 'add_widgets', 'widgets': [{'name': '%s', 'slot': '%s',"
                       " 'order': %d, 'heading': '%s', 'source': '%s_lines'}]}",
                       name, slot, order, name, name));
}

STOCK_TEST(widgets_wait_for_their_slot_and_show_by_order_and_then_name) {
    widget_start("c", "side", 0);
    widget_start("a", "side", 1);
    widget_start("b", "side", 0);
    ck_assert_str_eq(hud_text(fx.world), "");

    layout_start("layout", 0, "side");

    ck_assert_str_eq(hud_text(fx.world), "left:b left:c left:a");
}

STOCK_TEST(a_higher_layer_hides_a_lower_one_while_it_lasts) {
    layout_start("menu", 1, "items");
    layout_start("game", 0, "side");
    widget_start("ammo", "side", 0);
    widget_start("resume", "items", 0);
    ck_assert_str_eq(hud_text(fx.world), "left:resume");

    stop("menu");

    ck_assert_str_eq(hud_text(fx.world), "left:ammo");
}

static void on_lines(davit_scope scope, const davit_event *event, void *user) {
    (void)event, (void)user;
    assert_ok(davit_hud_print(scope, (davit_hud_line){.label = "shells", .value = "7"}));
}

STOCK_TEST(the_source_of_a_widget_prints_its_lines_and_only_while_it_is_rendered) {
    layout_start("game", 0, "side");
    widget_start("ammo", "side", 0);

    assert_ok(davit_event_subscribe(fx.world, DAVIT_NO_ACTOR, "ammo_lines", on_lines, NULL, NULL));

    ck_assert_str_eq(hud_text(fx.world), "left:ammo left:shells=7");
    assert_fails(davit_hud_print(fx.world, (davit_hud_line){0}), DAVIT_FAILED, "no widget");
}

STOCK_TEST(an_unknown_anchor_fails_the_feature_and_lists_the_known_ones) {
    feature_add("{'name': 'bad', 'requires': ['hud'], 'actions': [{'type': 'add_widgets',"
                " 'layouts': [{'slots': [{'name': 's', 'anchor': 'middle'}]}]}]}",
                NULL);

    assert_fails(feature_start(fx.world, "bad"), DAVIT_FAILED, "\"middle\" is not left, right");

    ck_assert_uint_eq(ledger_count(fx.world), 0);
}
