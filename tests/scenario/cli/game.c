/* A game's own binary, with a class, a built-in feature and a setting that davit alone lacks. */
#include <davit/cli.h>
#include <davit/lua.h>

#include <stdlib.h>

static davit_status set_up_host(davit_host *host, void *class_name) {
    davit_scope game = davit_host_scope(host);
    if (getenv("GAME_HAS_NO_DISK")) return davit_fail(game, "no disk");
#ifdef HAVE_LUA
    if (getenv("GAME_IS_STRICT"))
        DAVIT_TRY(davit_lua_enable(host, DAVIT_DESC(davit_lua_desc, .max_instructions = 5000)));
#endif
    DAVIT_TRY(davit_class_define(game, (davit_class_desc){.name = class_name}));
    return davit_host_add_feature(host, "{\"name\": \"physics\"}", NULL);
}

static davit_status set_up_world(davit_scope world, void *user) {
    (void)user;
    if (getenv("GAME_HAS_NO_ROOM")) return davit_fail(world, "no room");
    return davit_setting_set(world, "gravity", 9.81);
}

int main(int argc, char **argv) {
    return davit_cli_main(argc, argv,
                          DAVIT_DESC(davit_cli_desc, .user = "Ship", .setup_host = set_up_host,
                                     .setup_world = set_up_world, .stock_path = "assets"));
}
