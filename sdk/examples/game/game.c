/* `game play FOLDER FEATURE` runs the game's own loop. Any other command is davit's, with the
 * game's physics present: `game soak FEATURE-FOLDER`. */
#include "engine.h"

#include <davit/cli.h>
#include <string.h>

static int play(const char *folder, const char *feature) {
    davit_host *host = NULL;
    davit_status status = engine_start(folder, &host);
    if (status == DAVIT_OK) status = engine_play(host, feature);
    davit_host_destroy(host);
    return status != DAVIT_OK;
}

static davit_status set_up(davit_host *host, void *user) {
    (void)user;
    return engine_set_up(host);
}

static int64_t count_forces(davit_host *host, void *user) {
    (void)host, (void)user;
    return engine_force_count();
}

int main(int argc, char **argv) {
    if (argc == 4 && strcmp(argv[1], "play") == 0) return play(argv[2], argv[3]);
    return davit_cli_main(argc, argv,
                          DAVIT_DESC(davit_cli_desc, .setup_host = set_up,
                                     DAVIT_GAUGES(DAVIT_GAUGE("forces", count_forces))));
}
