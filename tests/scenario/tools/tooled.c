#include "tooled.h"

#include <string.h>

davit_tools *tools;
davit_status (*game_frame)(void);
davit_reply reply;

static davit_status plain_frame(void) {
    return davit_host_tick(fx.host, FRAME_DT);
}

static davit_status run_frame(void *frame) {
    return (*(davit_status(**)(void))frame)();
}

void tooled_start(void) {
    harness_start();
    game_frame = plain_frame;
    assert_ok(davit_tools_open(
        fx.host, DAVIT_DESC(davit_tools_desc, .user = &game_frame, .run_frame = run_frame),
        &tools));
}

davit_status command(const char *line) {
    return davit_tools_command(tools, line, &reply);
}

const char *say(const char *lines) {
    char *rest = text_of("%s", lines);
    for (const char *line; (line = strsep(&rest, "\n")) != NULL;) assert_ok(command(line));
    return reply.text;
}
