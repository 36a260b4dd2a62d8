/* The arena across processes. */
#include "peer.h"

#include <stdlib.h>
#include <string.h>

/* No bots, so nothing moves but by a player's keys. */
static void write_quiet(void) {
    file_write(
        "experiences/quiet.json",
        json_of("{'features': ['fighters', 'movement', 'weapons'], 'default_pawn': 'Fighter',"
                " 'action_sets': ['" DAVIT_TEST_STOCK "/experiences/sets/interface.json']}"));
}

static const cJSON *value_of(const struct peer *peer, const char *actor, const char *field) {
    return cJSON_GetObjectItem(peer_try(peer, "get %s %s", actor, field), "value");
}

static int compare_texts(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* A line for each fighter: its player, and its place. */
static const char *places(const struct peer *peer) {
    const char *lines[16], *all = "";
    size_t count = 0;
    const cJSON *actors = cJSON_GetObjectItem(peer_ask(peer, "actors Controller"), "actors");
    for (const cJSON *actor = actors->child; actor && count < LENGTH(lines); actor = actor->next) {
        const char *name = text_at(actor, "name");
        const char *pawn = cJSON_GetStringValue(value_of(peer, name, "Player.pawn"));
        const cJSON *place = pawn ? value_of(peer, pawn, "Transform.position") : NULL;
        if (place)
            lines[count++] =
                text_of("%s %s\n", cJSON_GetStringValue(value_of(peer, name, "Player.name")),
                        (char *)test_keep(cJSON_PrintUnformatted(place)));
    }
    if (count) qsort((void *)lines, count, sizeof *lines, compare_texts);
    for (size_t i = 0; i < count; i++) all = text_of("%s%s", all, lines[i]);
    return all;
}

static int ledger_of(const struct peer *peer) {
    return cJSON_GetObjectItem(peer_ask(peer, "census"), "ledger")->valueint;
}

static bool runs(const struct peer *peer, const char *experience) {
    return !strcmp(text_at(peer_ask(peer, "census"), "experience"), experience);
}

static bool has_feature(const struct peer *peer, const char *feature) {
    const cJSON *features = cJSON_GetObjectItem(peer_ask(peer, "census"), "features");
    return strstr(test_keep(cJSON_PrintUnformatted(features)), text_of("\"%s\"", feature));
}

#define FIRST_AT_START "Player 1 [-330,0]\n"
#define SECOND_AT_START "Player 2 [330,0]\n"

TEST(input_moves_the_right_fighter_and_a_late_joiner_converges) {
    int port;
    write_quiet();
    struct peer *server = server_start("quiet", &port), *ada = client_start(port);
    AWAIT(!strcmp(places(server), FIRST_AT_START));
    struct peer *bram = client_start(port);
    AWAIT(!strcmp(places(bram), FIRST_AT_START SECOND_AT_START));

    peer_ask(server, "emit world key name=D down=true");
    peer_ask(bram, "emit world key name=W down=true");
    AWAIT(!strstr(places(server), SECOND_AT_START));
    peer_ask(bram, "emit world key name=W down=false");
    peer_ask(server, "pause");

    const char *truth = places(server);
    assert_contains(truth, FIRST_AT_START "Player 2 [330,-");
    AWAIT(!strcmp(places(ada), truth) && !strcmp(places(bram), truth));
    struct peer *cleo = peer_start(DAVIT_NAMES("--connect", text_of("localhost:%d", port)));
    AWAIT(strstr(peer_log(server), "client 3 has connected"));
    peer_ask(server, "tick");
    AWAIT(!strcmp(places(cleo), places(server)));

    ck_assert_int_eq(peer_quit(cleo), 0);
    AWAIT(strstr(peer_log(server), "client 3 has left"));
    ck_assert_int_eq(peer_quit(server), 0);
    ck_assert_int_eq(peer_finish(ada), 1);
    assert_contains(peer_log(ada), "has closed the connection");
}

/* Two matches, so that the two time-outs pass together. */
TEST(a_killed_client_s_things_go_and_a_killed_server_is_reported) {
    int port, doomed_port;
    write_quiet();
    struct peer *server = server_start("quiet", &port), *ada = client_start(port);
    struct peer *doomed = server_start("quiet", &doomed_port), *orphan = client_start(doomed_port);
    AWAIT(!strcmp(places(server), FIRST_AT_START));
    const int ledger = ledger_of(server);
    struct peer *bram = client_start(port);
    AWAIT(!strcmp(places(ada), FIRST_AT_START SECOND_AT_START));
    ck_assert_int_gt(ledger_of(server), ledger);

    peer_kill(bram);
    peer_kill(doomed);

    ck_assert_int_eq(peer_finish(orphan), 1);
    assert_contains(peer_log(orphan),
                    text_of("the server at 127.0.0.1:%d has stopped answering", doomed_port));
    AWAIT(!strcmp(places(ada), FIRST_AT_START));
    ck_assert_int_eq(ledger_of(server), ledger);
    assert_contains(peer_log(server), "client 2 has timed out");
    ck_assert_int_eq(peer_quit(ada), 0);
    ck_assert_int_eq(peer_quit(server), 0);
}

TEST(a_mismatch_is_refused_and_the_server_plays_on) {
    int port;
    file_write("experiences/flagged.json", json_of("{'features': ['flags']}"));
    file_write("plugins/flags/feature.json", json_of("{'name': 'flags', 'version': '1.0.0'}"));
    file_write("newer/flags/feature.json", json_of("{'name': 'flags', 'version': '9.0.0'}"));
    struct peer *server = server_start("flagged", &port);

    const struct outcome refused =
        DAVIT("run", "--connect", text_of("127.0.0.1:%d", port), "--path", "newer");

    assert_exit(refused, 1);
    assert_contains(refused.err,
                    "the feature 'flags' is version 1.0.0 on the server, and 9.0.0 here");
    AWAIT(strstr(peer_log(server), "client 1 is dropped: its 'flags' does not match the server's"));
    assert_that(runs(client_start(port), "flagged"));
}

TEST(one_player_s_keys_change_the_rules_for_all) {
    int port;
    struct peer *server = server_start("lobby", &port), *ada = client_start(port),
                *bram = client_start(port);
    AWAIT(strstr(places(server), "Player 2"));
    assert_lacks(places(server), "You");

    peer_ask(ada, "emit world key name=Tab");
    AWAIT(runs(ada, "deathmatch") && runs(bram, "deathmatch"));
    peer_ask(bram, "emit world toggle_mutator");
    AWAIT(has_feature(ada, "frenzy") && has_feature(bram, "frenzy"));
    peer_ask(server, "save match.save");
    peer_ask(server, "switch lobby");
    peer_ask(server, "load match.save");
    AWAIT(runs(ada, "deathmatch") && count_of(places(ada), "Player") == 2);

    ck_assert_int_eq(peer_quit(ada), 0);
    ck_assert_int_eq(peer_quit(bram), 0);
    ck_assert_int_eq(peer_quit(server), 0);
    assert_lacks(peer_log(server), "error");
    assert_lacks(peer_log(ada), "error");
}

TEST(the_states_converge_over_a_line_that_is_slow_and_loses_a_tenth) {
    int port;
    struct peer *server = server_start("lobby", &port), *ada = client_start(relay_start(port));
    AWAIT(strstr(places(ada), "Player 1"));

    peer_ask(ada, "emit world key name=S down=true");
    AWAIT(relay_dropped() >= 25 && !strstr(places(ada), FIRST_AT_START));
    peer_ask(server, "pause");

    const char *truth = places(server);
    ck_assert_int_eq(count_of(truth, "\n"), 6);
    AWAIT(!strcmp(places(ada), truth));
    ck_assert_int_eq(peer_quit(ada), 0);
}
