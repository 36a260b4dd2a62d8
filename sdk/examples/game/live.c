/* `game_live FOLDER [TRACE]` flies a ship until `quit`, with davit's tools in the game's own loop:
 * a console on stdin, the inspector, a trace, and features that are reloaded as they change. */
#include "engine.h"

#include <davit/tools.h>
#include <stdio.h>
#include <threads.h>

static davit_status tell_speed(davit_call *call) {
    const struct flight *flight = call->user;
    call->result = davit_value_f64(NULL, flight->ship.speed);
    return DAVIT_OK;
}

static davit_status run_loop(struct flight *flight, davit_tools *tools, const char *trace) {
    static const davit_function speed = {"speed", NULL, "show the ship's speed", tell_speed};
    const char *address;
    DAVIT_TRY(davit_command_add(flight->world, &speed, flight, NULL));
    DAVIT_TRY(davit_tools_read(tools, 0, stdout)); /* the terminal */
    DAVIT_TRY(davit_tools_watch(tools));
    DAVIT_TRY(davit_tools_trace(tools, trace));
    bool is_served = davit_tools_inspect(tools, 0, &address) == DAVIT_OK;
    fprintf(stderr, "%s\n", is_served ? address : davit_error(flight->world));

    while (!davit_host_should_quit(flight->host)) {
        thrd_sleep(&(struct timespec){.tv_nsec = 1000000000 / FRAMES_A_SECOND}, NULL);
        DAVIT_TRY(davit_tools_poll(tools));
        if (!davit_tools_is_paused(tools)) DAVIT_TRY(engine_frame(flight));
    }
    return DAVIT_OK;
}

static davit_status fly(davit_host *host, const char *trace) {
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

int main(int argc, char **argv) {
    davit_host *host = NULL;
    if (argc < 2) return 2;
    davit_status status = engine_start(argv[1], &host);
    if (status == DAVIT_OK) status = fly(host, argv[2]);
    davit_host_destroy(host);
    return status != DAVIT_OK;
}
