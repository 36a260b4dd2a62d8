/* scope.state, timers and tasks, over reloads and saves. */
#include "scripted.h"

static const char keeper[] =
    "local state = feature.state\n"
    "state.scores = state.scores or {}\n"
    "local scores = state.scores\n"
    "feature:on('fill', function()\n"
    "  for i, cart in ipairs(feature:query{ class = 'Cart' }) do scores[cart] = i end\n"
    "  state.all = { 1, 2.0, math.maxinteger, false, 'a\\0\\xff', '', davit.vec(1, 2), {}, [2.5] = "
    "'half',\n"
    "    bytes = { 65 }, first = feature:query{ class = 'Cart' }[1] }\n"
    "end)\n"
    "feature:on('tell', function()\n"
    "  local all = state.all\n"
    "  record(('%s %s %s %s %d %q %s %s %s %s'):format(all[1], all[2], all[3], all[4], #all[5], "
    "all[6], all[7], all[8], all[2.5], all.bytes[1]))\n"
    "  record(all.first:get('Fuel').litres)\n"
    "  for cart, score in pairs(scores) do record(cart:get('Fuel').litres .. '=' .. score) end\n"
    "end)";

static const char told[] =
    "1 2.0 9223372036854775807 false 3 \"\" (1.0, 2.0) table half 65 10 10=1 80=2";

static void keeper_fill(void) {
    activate_write("mod", "", keeper);
    assert_ok(activate("yard"));
    assert_ok(activate("mod"));
    spawn("Cart");
    spawn("Truck");
    emit("fill");
}

LUA_TEST_EACH(state_crosses_a_reload_and_a_load_with_its_actors, 4) {
    keeper_fill();
    if (_i == 0) assert_ok(reload("mod"));
    if (_i == 1) assert_ok(reload("yard"));
    if (_i == 2) assert_ok(load(save()));
    if (_i == 3) round_trip(scripted_enable);
    emit("tell");
    assert_recorded(told);
    ck_assert_str_eq(fx.log, "");
}

LUA_TEST(it_is_parked_with_its_feature_and_comes_back) {
    keeper_fill();
    struct saved saved = save();
    feature_remove("mod");
    restart(scripted_enable);
    assert_ok(load(saved));
    assert_contains(load_report(), "mod parked");
    assert_ok(load(save()));

    activate_write("mod", "", keeper);
    assert_ok(activate("mod"));
    emit("tell");
    assert_recorded(told);
}

LUA_TEST(each_world_has_its_own_and_it_ends_with_the_feature) {
    activate_write("mod", "",
                   "feature.state.runs = (feature.state.runs or 0) + 1 record(feature.state.runs)");
    assert_ok(activate("mod"));
    assert_ok(reload("mod"));
    assert_ok(feature_start(world_add("other", DAVIT_STANDALONE), "mod"));
    assert_ok(deactivate("mod"));
    assert_ok(activate("mod"));
    assert_recorded("1 2 1 1");
}

LUA_TEST(what_cannot_cross_is_left_out_with_a_warning) {
    activate_write("mod", "",
                   "local state = feature.state\n"
                   "if state.kept then for key in pairs(state) do record(key) end return end\n"
                   "state.kept, state.act, state.scope, state[{}] = 1, print, feature, 1\n"
                   "state[davit.vec(1, 2)] = 1");
    assert_ok(activate("mod"));
    assert_ok(reload("mod"));
    assert_recorded("kept");
    assert_contains(fx.log, "its state has a function under 'act', which is left out, as are more");
}

LUA_TEST(tables_may_be_shared_and_contain_each_other_and_actors_may_have_ended) {
    activate_write(
        "mod", "",
        "local state = feature.state\n"
        "feature:on('fill', function()\n"
        "  local last, ended = state, feature:spawn('Cart') ended:destroy()\n"
        "  for _ = 1, 200 do last.a = { back = last } last.b, last = last.a, last.a end\n"
        "  state.list = { ended, feature:spawn('Cart'), [ended] = 'key' } end)\n"
        "feature:on('tell', function()\n"
        "  local at, depth = state, 0\n"
        "  while at.a and at.a == at.b and at.a.back == at do at, depth = at.a, depth + 1 end\n"
        "  local list = state.list\n"
        "  record(('%d %s %s %s'):format(depth, list[1]:is_alive(), list[2]:is_alive(), "
        "list[list[1]])) end)");
    assert_ok(activate("mod"));
    emit("fill");
    round_trip(scripted_enable);
    emit("tell");
    assert_recorded("200 false true key");
}

LUA_TEST_EACH(what_activate_adds_outlasts_a_load_only_if_the_script_has_been_edited, 2) {
    static const char body[] =
        "local state = feature.state state.intro, state.list = true, state.list or {} "
        "table.insert(state.list, 1)\n"
        "feature:on('bell', function() state.intro = nil end)\n"
        "feature:on('tell', function() record(tostring(state.intro) .. #state.list) end)";
    activate_write("mod", "", body);
    assert_ok(activate("mod"));
    ring_bell();
    struct saved saved = save();
    if (_i) activate_write("mod", "", text_of("%s -- edited", body));
    restart(scripted_enable);
    assert_ok(load(saved));
    emit("tell");
    assert_recorded(_i ? "true1" : "nil1");
}

LUA_TEST(a_state_near_the_limit_of_memory_can_be_saved_and_reloaded) {
    activate_write(
        "mod", "",
        "local state = feature.state record(#state) for i = 1, 30000 do state[i] = i end");
    assert_ok(activate("mod"));
    assert_ok(reload("mod"));
    assert_ok(load(save()));
    frames_run(1);
    assert_recorded("0 30000 30000");
    assert_active("mod yard");
}

LUA_TEST(timers_and_loops_go_on_exactly_and_one_timer_is_not_taken_for_another) {
    script_write(
        "mod", "",
        "local function tell(scope, word) scope:import('test').record(word .. scope:world().frame) "
        "end\n"
        "return { restore = function(feature, version) tell(feature, version .. '@') end,\n"
        "activate = function(feature)\n"
        "  feature:every(7 / 64, function() tell(feature, 'every') end)\n"
        "  local function again() feature:after(5 / 64, function() tell(feature, 'again') again() "
        "end) end\n"
        "  again()\n"
        "  feature:start(function() while true do davit.wait(6 / 64) tell(feature, 'task') end "
        "end)\n"
        "  feature:after(1 / 64, function() tell(feature, 'first')\n"
        "    feature:after(12 / 64, function() tell(feature, 'second') end) end)\n"
        "end }");
    assert_ok(activate("mod"));
    frames_run(11);
    assert_recorded("first1 again5 task6 every7 again10");
    assert_ok(load(save()));
    frames_run(9);
    assert_recorded("0.0.0@11 task12 every14 again15 task18 again20");
}

LUA_TEST(a_task_keeps_its_turn_among_the_listeners_over_a_load) {
    activate_write(
        "mod", "",
        "feature:start(function() while true do davit.wait_for('bell') record('task') end end)\n"
        "feature:on('bell', function() record('listener') end)");
    assert_ok(activate("mod"));
    ring_bell();
    ring_bell();
    assert_recorded("task listener listener task");
    assert_ok(load(save()));
    ring_bell();
    assert_recorded("listener task");
}
