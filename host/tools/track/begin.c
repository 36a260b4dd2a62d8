#include "tools/track/track.h"

#include "tools/track/process_state.h"

void track_begin(void) {
    static bool has_begun;
    if (has_begun) return;
    has_begun = true;
    code_begin();
    sites_begin();
    resources_begin();
    heap_track();
    descriptors_track();
    threads_track();
    handles_track();
    throws_track();
    chance_track();
    process_state_track();
}
