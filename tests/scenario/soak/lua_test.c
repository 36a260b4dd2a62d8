/* Soaking features that are Lua scripts. */
#include "soak.h"

#define LUA_FAULTY(name) DAVIT_TEST_FIXTURES "/soak/lua/faulty/" name

static const struct {
    const char *name, *scenario, *code, *message, *cure;
} faults[] = {{"siphon", "earlier_actors", "field", "Fuel.litres", "scope:override{}"},
              {"ticket", "reactivation", "reactivation", "Fuel.litres", "scope.state"},
              {"ticket", "two_worlds", "shared_state", "Fuel.litres", "scope.state"},
              {"guest_book", "other_worlds", "heap_growth", "the heap keeps growing", "a table"},
              {"diary", "churn", "heap_growth", "the heap keeps growing", "a table"},
              {"horn", "play", "field", "Fuel.litres", "scope:override{}"},
              {"typo", "survey", "logged_error", "main.lua:4: Fuel has no field 'liters'", ""},
              {"spinner", "survey", "quarantine", "does it loop without end?", ""}};

TEST_EACH(a_fault_is_found_once_with_its_feature_and_a_cure_in_lua, LENGTH(faults)) {
    const char *folder = text_of(LUA_FAULTY("%s"), faults[_i].name);

    const cJSON *report = report_of(SOAK(folder, "--json", "--scenario", faults[_i].scenario), 1);

    assert_finding(report, faults[_i].code, faults[_i].name);
    assert_contains(text_in(item_of(report, "findings", 0), "message"), faults[_i].message);
    assert_contains(text_in(item_of(report, "findings", 0), "cure"), faults[_i].cure);
}

TEST(an_error_and_the_quarantine_that_it_leads_to_are_one_finding) {
    const cJSON *report = report_of(SOAK(LUA_FAULTY("typo"), "--json", "--scenario", "churn"), 1);

    assert_finding(report, "logged_error", "typo");
}

TEST(garbage_a_bounded_table_and_a_task_that_waits_for_an_event_raise_no_alarm) {
    const cJSON *report =
        report_of(SOAK(DAVIT_TEST_FIXTURES "/soak/lua/honest/almanac", "--json"), 0);

    ck_assert_int_eq(count_of(report, "findings"), 0);
}

TEST(an_event_whose_payload_is_not_declared_is_a_warning_and_is_not_sent_again) {
    const cJSON *report =
        report_of(SOAK(LUA_FAULTY("barometer"), "--json", "--scenario", "churn"), 0);

    assert_finding(report, "logged_error", "barometer");
    assert_contains(text_in(item_of(report, "findings", 0), "message"), "payload of 'storm'");
    assert_contains(text_in(item_of(report, "findings", 0), "cure"), "declare the event");
}

TEST(of_two_ticks_only_the_one_that_never_ran_is_named) {
    const cJSON *report = report_of(SOAK(LUA_FAULTY("idler"), "--json", "--scenario", "survey"), 0);

    assert_finding(report, "never_ran", "idler");
    assert_contains(text_in(item_of(report, "findings", 0), "message"), "idle'");
}

TEST(an_error_is_not_placed_in_the_plugin_that_sent_the_event) {
    const char *script = file_write(
        "kill.txt", "activate mourner\nspawn Fighter name=f\nemit f damage amount=1000\n");

    const cJSON *report =
        report_of(SOAK("--path", LUA_FAULTY(""), "--json", "--replay", script), 1);

    assert_finding(report, "logged_error", "mourner");
    ck_assert_int_eq(count_of(item_of(report, "findings", 0), "stack"), 0);
}

TEST(growth_is_not_put_down_to_the_plugin_that_sent_the_event) {
    const char *script = file_write("kill.txt", "activate shrine\nrepeat 16\nspawn Fighter "
                                                "name=f\nemit f damage amount=1000\njump 1\nend\n");

    const cJSON *report =
        report_of(SOAK("--path", LUA_FAULTY(""), "--json", "--replay", script), 1);

    assert_finding(report, "ledger_growth", "shrine");
    assert_contains(text_in(item_of(report, "findings", 0), "cure"), "release()");
}

/* `tables` keeps a block as large as the longest list that it has given. */
TEST(a_growing_table_is_not_put_down_to_a_plugin_that_holds_some_memory) {
    const char *rows = "'r': {}";
    for (int i = 0; i < 600; i++) rows = text_of("%s, 'r%d': {}", rows, i);
    file_write("mods/stock/feature.json",
               json_of(text_of("{'name': 'stock', 'requires': 'tables', 'actions': "
                               "[{'type': 'add_rows', 'table': 'items', 'rows': {%s}}]}",
                               rows)));
    file_write("mods/shop/feature.json",
               json_of("{'name': 'shop', 'requires': 'stock', 'script': 'main.lua'}"));
    file_write("mods/shop/main.lua",
               "return { activate = function(feature)\n"
               "  local sold = feature:import('tables').rows('items')\n"
               "  feature:on('sale', function(sale) sold[#sold + 1] = sale end)\n"
               "end }");
    const char *script = file_write("sell.txt", "activate shop\nrepeat 16\nemit world sale\nend\n");

    const cJSON *report = report_of(SOAK("--path", "mods", "--json", "--replay", script), 1);

    assert_finding(report, "heap_growth", "shop");
}

TEST(the_arenas_scripts_raise_no_alarm) {
    const cJSON *report = report_of(
        SOAK(DAVIT_TEST_STOCK "/plugins/crown", DAVIT_TEST_STOCK "/plugins/meteors", "--json",
             "--scenario", "play", "--scenario", "reload", "--scenario", "two_worlds"),
        0);

    ck_assert_int_eq(count_of(report, "findings"), 0);
}
