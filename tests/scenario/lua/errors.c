/* Errors in play, and what stays within the limits. */
#include "scripted.h"

static const char *const callbacks[] = {
    "feature:tick({ 'Fuel' }, FAIL)",
    "feature:tick({}, FAIL)",
    "feature:every(0.001, FAIL)",
    "feature:on('bell', FAIL)",
    "feature:filter({ event = 'bell' }, FAIL)",
    "feature:handler({ class = 'Cart' }, FAIL)",
    "feature:handler({ class = 'Cart', event = FAIL })",
    "feature:on('bell', function() feature:start(function() davit.wait() ;(FAIL)() end) end)",
    "feature:on('bell', function() local own = feature:open() own:undo(FAIL) own:close() end)",
};

static void callback_write(int which, const char *body) {
    activate_write("mod", "",
                   text_of("local calls = 0 local function FAIL(...) calls = calls + 1\n%s end\n%s",
                           body, callbacks[which]));
    assert_ok(activate("yard"));
    assert_ok(activate("mod"));
}

static void play(int frames) {
    for (int i = 0; i < frames; i++) {
        spawn("Cart");
        spawn("Cart");
        ring_bell();
        frames_run(1);
    }
}

LUA_TEST_EACH(an_error_is_logged_once_and_play_goes_on, LENGTH(callbacks)) {
    callback_write(_i, "record('ran') error('call ' .. calls)");
    play(TEST_FAILURES - 2);
    ck_assert_int_eq(fx.errors, 1);
    assert_contains(fx.log, "main.lua:3: call 1");
    ck_assert_int_ge(record_count("ran"), _i ? 2 : 2 + 4 + 6);
    assert_active("mod yard");
}

static const char *const excesses[][2] = {
    {"error('again')", "it has failed in 5 frames, last with: main.lua:3: again"},
    {"while true do pcall(function() while true do end end) end",
     "main.lua:3: one callback has passed the limit of 300000"},
    {"local all = {} while true do all[#all + 1] = {} end",
     "main.lua:3: it has passed its memory limit"},
};

LUA_TEST_EACH(any_callback_that_passes_any_limit_is_quarantined,
              LENGTH(callbacks) * LENGTH(excesses)) {
    const char *const *excess = excesses[_i % LENGTH(excesses)];
    callback_write(_i / LENGTH(excesses), excess[0]);
    play(TEST_FAILURES + 3);
    assert_active("yard");
    ck_assert_int_eq(log_count("'mod' is quarantined"), 1);
    assert_contains(fx.log, excess[1]);
    ck_assert_int_le(fx.errors, 2);
}

static const char *const escapes[] = {
    "while true do xpcall(function() while true do end end, function() while true do end end) end",
    "while true do coroutine.resume(coroutine.create(function() while true do end end)) end",
    "local _ <close> = setmetatable({}, { __close = function() while true do end end }) while true "
    "do end",
    "while true do feature:start(function() end) end",
    "while true do pcall(string.rep, 'x', 1 << 40) end",
    "local text = 'x' while true do text = text .. text end",
    "while true do feature:emit('nothing') end",
    "table.sort(setmetatable({}, { __len = function() return math.maxinteger end }))",
    "local wide = {} for _ = 1, 29 do wide = { wide, wide } end feature:emit('nothing', wide)",
    "local function split() pcall(feature.emit, feature, 'ring') pcall(feature.emit, feature, "
    "'ring') end feature:on('ring', split) split()",
    "table.sort({ 1, 2 }, function() while true do end end)",
    "string.gsub('x', 'x', function() while true do end end)",
    "load('while true do end')()",
};

LUA_TEST_EACH(no_way_of_looping_gets_past_the_limits, LENGTH(escapes)) {
    activate_write("mod", "", text_of("feature:on('bell', function() %s end)", escapes[_i]));
    assert_ok(activate("mod"));
    ring_bell();
    frames_run(1);
    assert_active("yard");
}

LUA_TEST(deep_recursion_is_an_error_like_any_other) {
    activate_write("mod", "",
                   "local loop = setmetatable({}, { __index = function(self, key) return self[key] "
                   "+ 1 end })\n"
                   "feature:on('bell', function() return loop.x end)\n"
                   "feature:on('ring', function() feature:emit('ring') end)");
    assert_ok(activate("mod"));
    ring_bell();
    emit("ring");
    frames_run(1);
    assert_contains(fx.log, "stack overflow");
    assert_active("mod yard");
}

LUA_TEST(rare_errors_and_garbage_and_ended_timers_do_not_add_up) {
    activate_write(
        "mod", "",
        "feature:every(10, function() error('rare') end)\n"
        "feature:every(0.1, function() for _ = 1, 4 do\n"
        "  local garbage = ('x'):rep(20000) feature:after(0, function() return garbage end)\n"
        "  feature:open():close() end end)");
    assert_ok(activate("mod"));
    frames_run(640 * (TEST_FAILURES + 1));
    assert_active("mod yard");
    ck_assert_int_eq(fx.errors, 1);
}

LUA_TEST(a_tick_has_the_limit_for_each_actor) {
    activate_write(
        "mod", "",
        "feature:tick({ 'Fuel' }, function(_, fuel) for _ = 1, 200000 do end fuel.litres = 1 end)");
    assert_ok(activate("mod"));
    davit_actor last = DAVIT_NO_ACTOR;
    for (int i = 0; i < 3; i++) last = spawn("Cart");
    frames_run(2);
    assert_value(last, "Fuel.litres", 1);
    assert_active("mod yard");
}

TEST(any_limit_of_memory_is_passed_cleanly) {
    int passed = 0;
    for (uint64_t bytes = 1; bytes < 200000 && !passed; bytes += 211) {
        harness_start();
        assert_ok(davit_lua_enable(fx.host, DAVIT_DESC(davit_lua_desc, .max_bytes = bytes)));
        script_copy("case", "", "cases/events.lua");
        if (!activate("case")) frames_run(5);
        passed = log_count("passed\n");
        if (!passed) assert_contains(fx.log, "memory limit");
        if (!passed) ck_assert_int_eq(count_of("Actor"), 0);
        fixture_close(&fx);
    }
    assert_that(passed);
}
