/* The feature `usher` gives each player a ship, which only they see, and greets them. */
#include "party.h"

#include <davit/lua.h>

static void try_usher(void) {
    struct guest *ada = guest_join(LINE_OWN), *bram = guest_join(LINE_OWN);
    hear(ada->world, DAVIT_NO_ACTOR, "cheer");
    const uint64_t ledger = ledger_count(party.server);

    assert_ok(feature_start(party.server, "usher"));
    party_settle();
    assert_recorded("a:cheer");
    assert_that(ship_count(party.server) == 2 && ship_count(ada->world) == 1);
    ck_assert_int_eq(fx.errors, 0);

    spawn_in(party.server, "Ship"); /* the filter fails on it */
    party_settle();
    ck_assert_uint_eq(ship_count(bram->world), 1);
    ck_assert_int_gt(fx.errors, 0);

    guest_leave(bram);
    ck_assert_uint_eq(ship_count(party.server), 2);
    assert_ok(feature_stop(party.server, "usher"));
    ck_assert_uint_eq(ledger_count(party.server), ledger);
}

PARTY_TEST(in_cpp) {
    file_copy(DAVIT_TEST_BUILT "/cpp/usher/usher.so", "plugins/usher/usher.so");
    file_copy(DAVIT_TEST_BUILT "/cpp/usher/feature.json", "plugins/usher/feature.json");
    try_usher();
}

#ifdef HAVE_LUA
PARTY_TEST(in_lua) {
    assert_ok(davit_lua_enable(fx.host, NULL));
    file_write(
        "plugins/usher/feature.json",
        json_of(
            "{'name': 'usher', 'script': 'main.lua', 'requires': ['ships'], 'roles': ['server']}"));
    file_write("plugins/usher/main.lua", "return { activate = function(feature)\n"
                                         "  local captains = {}\n"
                                         "  feature:on_join(function(player, connection)\n"
                                         "    local ship = player:spawn('Ship')\n"
                                         "    captains[ship] = connection\n"
                                         "    player:control(connection, ship)\n"
                                         "    player:transmit_to(connection, 'cheer')\n"
                                         "  end)\n"
                                         "  feature:view('Ship', function(connection, ship)\n"
                                         "    return captains[ship] - connection == 0\n"
                                         "  end)\n"
                                         "end }\n");
    try_usher();
}
#endif
