/* The inspector's server: what it lets in, and that no client holds it up. */
#include "../cli/refuse.h"
#include "client.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *line(const char *text) {
    return body_of(post("/api/command", text));
}

SERVED_TEST(a_line_gets_its_json_reply_and_shares_the_consoles_names_and_holds) {
    say("activate yard\nspawn Cart name=cart");
    ck_assert_str_eq(line("get cart Fuel.litres\r\n"), "{\"ok\":true,\"value\":10}\n");
    assert_contains(line("get cart Fuel.liters"), "\"code\":\"unknown_name\"");
    ck_assert_str_eq(line(""), "{\"ok\":true}\n");
    assert_contains(line("tick\ntick"), "one line at a time");
    assert_contains(line(":status"), "unknown command");
    assert_contains(line("deactivate yard"), "\"deactivate\":[\"yard\"]");
    ck_assert_str_eq(line("quit"), "{\"ok\":true}\n");
    assert_that(davit_host_should_quit(fx.host));
}

SERVED_TEST(it_has_a_world_of_its_own_unless_a_request_names_one) {
    davit_scope other = world_add("an other", DAVIT_SERVER);
    line("world \"an other\"");
    post("/api/command?world=main", "activate armour");
    line("activate lamps");
    say("activate yard");
    ck_assert_str_eq(active_in(other), "lamps yard");
    assert_active("armour yard");
    assert_contains(post("/api/command?world=an+other", "world"), "\"world\":\"an other\"");
    assert_http(post("/api/command?world=third", "tick"), 404);
}

SERVED_TEST(the_page_needs_no_token_and_has_a_policy) {
    const char *host = text_of("Host: localhost:%u\r\n", port);
    const char *page = request("GET /", host, "");
    assert_http(page, 200);
    assert_contains(page, "Content-Security-Policy: default-src 'none'; script-src 'self';");
    assert_lacks(page, token);
    ck_assert_str_eq(body_of(request("GET /main.js", host, "")),
                     file_read(DAVIT_TEST_SOURCE "/host/tools/inspector/page/main.js", NULL));
    assert_http(request("GET /../main.js", host, ""), 404);
    assert_http(request("POST /", host, ""), 405);
    assert_http(request("GET /api/command", good_headers(), ""), 405);
    assert_http(post("/api/comand", "quit"), 404);
}

SERVED_TEST(nothing_runs_without_the_token_or_for_a_foreign_host_or_origin) {
    const char *host = text_of("Host: 127.0.0.1:%u\r\n", port);
    const char *bearer = text_of("Authorization: Bearer %s\r\n", token);
    const char *const unknown[] = {"",
                                   "Authorization: Bearer \r\n",
                                   text_of("Authorization: Bearer %.31s\r\n", token),
                                   text_of("Authorization: Bearer %.31sx\r\n", token),
                                   text_of("Authorization: Bearer %s0\r\n", token),
                                   text_of("Authorization: Digest %s\r\n", token)};
    const char *const foreign[] = {text_of("Host: game.example:%u\r\n", port),
                                   text_of("Host: 127.0.0.1:%u.example\r\n", port),
                                   "Host: 127.0.0.1\r\n",
                                   text_of("%sOrigin: http://game.example\r\n", host),
                                   text_of("%sOrigin: null\r\n", host),
                                   text_of("%sOrigin: http://127.0.0.1:%u\r\n", host, port - 1),
                                   text_of("%sOrigin: https://127.0.0.1:%u\r\n", host, port)};
    for (int i = 0; i < LENGTH(unknown); i++)
        assert_http(request("POST /api/command", text_of("%s%s", host, unknown[i]), "quit"), 401);
    for (int i = 0; i < LENGTH(foreign); i++) {
        assert_http(request("POST /api/command", text_of("%s%s", foreign[i], bearer), "quit"), 403);
        assert_http(request("GET /", foreign[i], ""), 403);
    }
    assert_that(!davit_host_should_quit(fx.host));
    const char *own = text_of("%sOrigin: http://127.0.0.1:%u\r\n", good_headers(), port);
    assert_http(request("POST /api/command", own, "tick"), 200);
}

SERVED_TEST(each_run_has_a_token_of_its_own_and_a_port_in_use_is_named) {
    const char *first = text_of("%s", token), *address;
    ck_assert_uint_eq(strlen(token), 32);
    assert_fails(davit_tools_inspect(tools, 0, &address), DAVIT_DUPLICATE, "already");

    davit_host *host;
    davit_tools *others;
    assert_ok(davit_host_create(NULL, &host));
    assert_ok(davit_tools_open(host, NULL, &others));
    assert_status(davit_tools_inspect(others, port, &address), DAVIT_IO);
    assert_contains(davit_error(davit_host_scope(host)), text_of("%u: Address already", port));
    assert_ok(davit_tools_close(tools));
    assert_ok(davit_tools_inspect(others, port, &address));
    assert_lacks(address, first);
    assert_ok(davit_host_destroy(host));
}

static const char *send_raw(const char *head, const char *body, size_t size, const char *end) {
    int socket = client_connect();
    head = text_of("POST /api/command HTTP/1.1\r\n%sConnection: close\r\n%s\r\n", good_headers(),
                   head);
    client_send(socket, head, strlen(head));
    client_send(socket, body, size);
    client_send(socket, end, strlen(end));
    return client_read(socket);
}

SERVED_TEST(a_request_has_limits) {
    enum { MOST = 1 << 20 };
    const char *large = text_of("%-*s", MOST + 1, "tick");
    assert_contains(line(text_of("%.*s", MOST, large)), "\"frame\":1");
    assert_http(send_raw("Content-Length: 1048577\r\n", "", 0, ""), 413);
    assert_http(
        send_raw("Transfer-Encoding: chunked\r\n\r\n100001", large, MOST + 1, "\r\n0\r\n\r\n"),
        413);
    assert_http(send_raw("Content-Length: 6\r\n", "tick\0x", 6, ""), 400);
    assert_lacks(send_raw(text_of("Long: x%*sx\r\n", 40000, ""), "", 0, ""), " 200 ");
    assert_contains(line("tick"), "\"frame\":2");
}

/* If a poll waited for any of them, this would never end. */
SERVED_TEST(clients_that_stall_or_vanish_hold_nobody_up) {
    say("activate yard\nspawn Cart count=20000");
    const char *whole =
        text_of("POST /api/command HTTP/1.1\r\n%sContent-Length: 18\r\n\r\nactors limit=20000",
                good_headers());
    int stalled[8];
    for (int i = 0; i < LENGTH(stalled); i++) {
        stalled[i] = client_connect();
        client_send(stalled[i], whole, i < 6 ? strlen(whole) * i / 5 - i % 5 : strlen(whole));
    }
    assert_contains(line("tick"), "\"frame\":1");
    for (int i = 0; i < LENGTH(stalled); i += 2) close(stalled[i]);
    assert_contains(line("tick"), "\"frame\":2");
    assert_ok(davit_tools_close(tools));
    for (int i = 1; i < LENGTH(stalled); i += 2) close(stalled[i]);
}

SERVED_TEST(a_request_that_lacks_memory_fails_alone) {
    say("activate armour\nspawn Cart name=cart");
    const char *body = json_of("[':status', ':installed', ':rows none 0', ':preview none', "
                               "':history frames 0', ':complete get', ':experiences']");
    const char *text =
        text_of("POST /api/lines HTTP/1.1\r\n%sConnection: close\r\nContent-Length: %zu\r\n\r\n%s",
                good_headers(), strlen(body), body);
    int failures = 0;
    for (int nth = 1, was_refused = true; was_refused; nth += 1 + nth / 100) {
        int socket = client_connect();
        client_send(socket, text, strlen(text));
        refuse_begin(nth, false);
        const char *response = client_read(socket);
        was_refused = refuse_end();
        failures += !!strstr(response, "no_memory");
        if (!was_refused) assert_lacks(response, "\"ok\":false");
    }
    assert_that(failures > 50);
}
