/* The game's own loop, with davit's tools in it. */
#define _POSIX_C_SOURCE 200809L
#include "engine.h"

#include <davit/tools.h>
#include <poll.h>

static davit_status tell_speed(davit_call *call) {
    const struct flight *flight = call->user;
    call->result = davit_value_f64(NULL, flight->ship.speed);
    return DAVIT_OK;
}

/* Waits for about a frame, and runs a line if one comes. A real game has a console of its own. */
static void read_console(davit_tools *tools) {
    char line[256];
    davit_reply reply;
    if (poll(&(struct pollfd){.fd = 0, .events = POLLIN}, 1, 1000 / FRAMES_A_SECOND) <= 0) return;
    davit_tools_command(tools, fgets(line, sizeof line, stdin) ? line : "quit", &reply);
    fputs(reply.text, stdout);
    fflush(stdout);
}

static davit_status run_loop(struct flight *flight, davit_tools *tools, const char *trace) {
    static const davit_command speed = {"speed", NULL, "show the ship's speed", tell_speed};
    const char *address;
    DAVIT_TRY(davit_command_add(flight->world, &speed, flight, NULL));
    DAVIT_TRY(davit_tools_watch(tools));
    DAVIT_TRY(davit_tools_trace(tools, trace));
    bool is_served = davit_tools_inspect(tools, 0, &address) == DAVIT_OK;
    fprintf(stderr, "%s\n", is_served ? address : davit_error(flight->world));

    setvbuf(stdin, NULL, _IONBF, 0); /* so that poll() sees all that is left */
    while (!davit_host_should_quit(flight->host)) {
        read_console(tools);
        DAVIT_TRY(davit_tools_poll(tools));
        if (!davit_tools_is_paused(tools)) DAVIT_TRY(engine_frame(flight));
    }
    return DAVIT_OK;
}

davit_status engine_live(davit_host *host, const char *trace) {
    struct flight flight = {.host = host};
    davit_tools *tools = NULL;
    davit_status status = engine_launch(&flight);
    if (status == DAVIT_OK)
        status = davit_tools_open(
            host, DAVIT_DESC(davit_tools_desc, .user = &flight, .run_frame = engine_frame), &tools);
    if (status == DAVIT_OK) status = run_loop(&flight, tools, trace);
    if (status != DAVIT_OK) fprintf(stderr, "%s\n", davit_error(davit_host_scope(host)));
    davit_tools_close(tools);
    if (flight.world.table) davit_world_destroy(flight.world); /* while the ship still exists */
    return status;
}
