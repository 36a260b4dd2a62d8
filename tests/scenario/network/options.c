/* The command line of --listen and --connect. */
#include "peer.h"

#include <signal.h>
#include <string.h>

TEST_EACH(a_bad_address_or_pairing_is_a_usage_error, 8) {
    static const char *const cases[][5] = {
        {"[ADDRESS:]PORT", "--listen", "65536"},
        {"[ADDRESS:]PORT", "--listen", ":80"},
        {"[ADDRESS:]PORT", "--listen", "localhost"},
        {"HOST:PORT", "--connect", "7777"},
        {"HOST:PORT", "--connect", "localhost:0"},
        {"do not go together", "--listen", "0", "--connect", "localhost:1"},
        {"needs a server", "--listen", "0", "--world", "main:standalone"},
        {"does not go with a server world", "--connect", "localhost:1", "--world", "main:server"}};

    const struct outcome run = DAVIT("run", cases[_i][1], cases[_i][2], cases[_i][3], cases[_i][4]);

    assert_exit(run, 2);
    assert_contains(run.err, cases[_i][0]);
}

TEST(a_port_that_is_taken_is_named) {
    int port;
    server_start("none", &port);

    const struct outcome run = DAVIT("run", "none", "--listen", text_of("127.0.0.1:%d", port));

    assert_exit(run, 1);
    assert_contains(run.err,
                    text_of("cannot listen on 127.0.0.1:%d: Address already in use", port));
}

TEST(a_client_joins_before_it_counts_frames) {
    int port;
    server_start("deathmatch", &port);

    const struct outcome run =
        DAVIT("run", "--json", "--frames", "1", "--connect", text_of("127.0.0.1:%d", port));

    assert_exit(run, 0);
    assert_contains(run.out, "\"Bot\":5");
}

static bool is_in_lobby(const struct peer *server) {
    return !strcmp(text_at(peer_ask(server, "census"), "experience"), "lobby");
}

TEST(a_script_s_last_event_reaches_the_server) {
    int port;
    const struct peer *server = server_start("lobby", &port);
    const char *script = file_write("tab.txt", "emit world next_mode\n");

    assert_exit(DAVIT("run", "--script", script, "--connect", text_of("127.0.0.1:%d", port)), 0);

    AWAIT(!is_in_lobby(server));
}

TEST(a_client_that_is_stopped_before_it_has_joined_fails) {
    int port;
    const struct peer *server = server_start("none", &port);
    peer_ask(server, "pause");
    struct peer *client = peer_start(DAVIT_NAMES("--connect", text_of("127.0.0.1:%d", port)));
    AWAIT(strstr(peer_log(server), "client 1 has connected"));

    kill(client->process, SIGINT);

    ck_assert_int_ne(peer_finish(client), 0);
    assert_contains(peer_log(client), "before the client joined");
}
