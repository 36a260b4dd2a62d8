/* The game with the thruster linked in: it opens no file and no library. */
#include "engine.h"

#include <thruster_plugin.h>

static davit_status play(davit_host **host) {
    DAVIT_TRY(engine_start(NULL, host));
    DAVIT_TRY(davit_host_add_feature(*host, thruster_manifest, thruster_plugin_entry()));
    return engine_play(*host, "thruster");
}

int main(void) {
    davit_host *host = NULL;
    davit_status status = play(&host);
    davit_host_destroy(host);
    return status != DAVIT_OK;
}
