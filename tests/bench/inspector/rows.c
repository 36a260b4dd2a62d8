/* What the inspector adds to a frame of seven systems. A run is ten seconds of a game's loop at 60
 * frames a second, with the sleeps left out. A client asks what the page would, as often as the
 * host tells it to, and its own work is not counted. Both sides use one world. */
#include "../rows.h"
#include "../testbed.h"

#include <davit/tools.h>
#include <netinet/in.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { FRAMES = 600 };

static struct testbed *testbed;

static void *open_world(size_t count) {
    if (!testbed) testbed = testbed_open_systems(count);
    return testbed;
}

static void close_world(void *state) {
    if (testbed) testbed_close(state);
    testbed = NULL;
}

struct page {
    int socket;
    unsigned port;
    char token[64];
    const char *lines; /* a format, for the number of the first frame that it lacks */
    unsigned long next;
    char response[1 << 16];
    size_t size;
};

static void page_open(struct page *page, const char *address) {
    if (sscanf(address, "http://127.0.0.1:%u/#token=%63s", &page->port, page->token) != 2)
        bench_die("the address is '%s'", address);
    const struct sockaddr_in to = {.sin_family = AF_INET,
                                   .sin_port = htons(page->port),
                                   .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    page->socket = socket(AF_INET, SOCK_STREAM, 0);
    if (connect(page->socket, (const struct sockaddr *)&to, sizeof to)) bench_die("cannot connect");
}

static void page_ask(struct page *page) {
    char body[512];
    int size = snprintf(body, sizeof body, page->lines, page->next);
    dprintf(page->socket,
            "POST /api/lines HTTP/1.1\r\nHost: 127.0.0.1:%u\r\nAuthorization: Bearer %s\r\n"
            "Content-Length: %d\r\n\r\n%s",
            page->port, page->token, size, body);
}

/* How many frames to wait before asking again, or 0 if the answer is not whole yet. */
static int page_hear(struct page *page) {
    ssize_t got = recv(page->socket, page->response + page->size,
                       sizeof page->response - 1 - page->size, MSG_DONTWAIT);
    page->size += got > 0 ? got : 0;
    page->response[page->size] = '\0';
    const char *wait = strstr(page->response, "\"wait_ms\":"), *next;
    if (strstr(page->response, "\"ok\":false")) bench_die("%s", page->response);
    if (!wait) return 0;
    if ((next = strstr(page->response, "\"next\":")) != NULL)
        page->next = atol(strchr(next, ':') + 1);
    page->size = 0;
    return atoi(strchr(wait, ':') + 1) * 60 / 1000;
}

static double time_frame(davit_tools *tools) {
    uint64_t started = watch_start();
    if (tools) testbed_check(testbed, davit_tools_poll(tools));
    testbed_check(testbed, davit_host_tick(testbed->host, 1.0 / 60));
    return watch_stop(started, FRAMES) / 1000;
}

/* Without `lines`, no page is open. */
static struct sample run_frames(bool serves, const char *lines) {
    static struct page page;
    davit_tools *tools = NULL;
    const char *address;
    if (serves) testbed_check(testbed, davit_tools_open(testbed->host, NULL, &tools));
    if (serves) testbed_check(testbed, davit_tools_inspect(tools, 0, &address));
    if (serves) testbed_check(testbed, davit_tools_command(tools, "actors limit=1", NULL));
    page = (struct page){.lines = lines};
    if (serves && lines) page_open(&page, address);

    struct sample sample = {0};
    int answers = 0;
    for (int frame = 0, due = 0; frame < FRAMES; frame++, sample.proof++) {
        if (lines && frame == due) page_ask(&page);
        sample.figure += time_frame(tools);
        int wait = lines && frame >= due ? page_hear(&page) : 0;
        if (wait) due = frame + wait, answers++;
    }
    if (lines && answers < 3) bench_die("the page had only %d answers", answers);
    if (lines) close(page.socket);
    testbed_check(testbed, davit_tools_close(tools));
    return sample;
}

#define INSPECTOR_SIDE(name, serves, lines)                                                        \
    static struct sample run_##name(void *state) {                                                 \
        (void)state;                                                                               \
        return run_frames(serves, lines);                                                          \
    }                                                                                              \
    static const struct side name = {open_world, run_##name, close_world}

#define ON_ACTOR(command, field) ", \"" command " Class0Of4@1 " field "\""
#define BOOST(number) ON_ACTOR("why", "Boost" #number ".push")
INSPECTOR_SIDE(without, false, NULL);
INSPECTOR_SIDE(unwatched, true, NULL);
/* clang-format off */
INSPECTOR_SIDE(actors, true,
               "[\":status\", \":rows none 50 limit=25\"" ON_ACTOR("show", "") ON_ACTOR("explain", "")
               ON_ACTOR("why", "Position.x") ON_ACTOR("why", "Position.y")
               BOOST(0) BOOST(1) BOOST(2) BOOST(3) BOOST(4) "]");
/* clang-format on */
INSPECTOR_SIDE(
    features, true,
    "[\":status\", \"features\", \"settings\", \"ledger systems\", \":holders systems\"]");
INSPECTOR_SIDE(times, true, "[\":status\", \":history frames %lu\"]");

#define AGAINST "no tools", "us"

const struct row inspector_rows[] = {{"inspector-idle", "Frame, inspector with no page", AGAINST,
                                      &unwatched, &without, GOAL_WITHIN, 1.02, USUAL_SIZE},
                                     {"inspector-actors", "Frame, page open on actors", AGAINST,
                                      &actors, &without, GOAL_WITHIN, 1.05, USUAL_SIZE},
                                     {"inspector-features", "Frame, page open on features", AGAINST,
                                      &features, &without, GOAL_WITHIN, 1.05, USUAL_SIZE},
                                     {"inspector-time", "Frame, page open on time", AGAINST, &times,
                                      &without, GOAL_WITHIN, 1.05, USUAL_SIZE},
                                     {0}};
