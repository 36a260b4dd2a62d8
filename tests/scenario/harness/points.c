#include "points.h"

#include "fixtures/change/witness.h"

#include <fnmatch.h>
#include <string.h>

enum { MAX_CUES = 32, MAX_RESOURCES = 1 << 18 };

davit_pause cue_paused;
davit_scope cue_scope;
const davit_action *cue_action;

static char watched[256];
static struct {
    char point[64];
    cue run;
} cues[MAX_CUES];

static bool is_held[MAX_RESOURCES];
static int acquired, released;

void points_watch(const char *globs) {
    snprintf(watched, sizeof watched, "@(%s)", globs);
    for (char *space = watched; (space = strchr(space, ' ')) != NULL;) *space = '|';
    record_clear();
}

static int cue_slot(const char *point) {
    int i = 0;
    while (*cues[i].point && strcmp(cues[i].point, point)) assert_that(++i < MAX_CUES);
    return i;
}

void cue_set(const char *point, cue run) {
    int i = cue_slot(point);
    snprintf(cues[i].point, sizeof cues[i].point, "%s", point);
    cues[i].run = run;
}

davit_status cue_fail(davit_scope scope) {
    return davit_fail(scope, "sabotaged");
}

davit_status cue_pause(davit_scope scope) {
    assert_ok(davit_pause_begin(scope, "streaming", &cue_paused));
    return DAVIT_OK;
}

davit_status cue_keep_scope(davit_scope scope) {
    cue_scope = scope;
    return DAVIT_OK;
}

static davit_status point_reach(davit_scope scope, const char *who, const char *what) {
    char point[256];
    snprintf(point, sizeof point, "%s.%s", who, what);
    if (*watched && fnmatch(watched, point, FNM_EXTMATCH) == 0) record("%s", point);
    cue run = cues[cue_slot(point)].run;
    return run ? run(scope) : DAVIT_OK;
}

static uint64_t resource_acquire(void) {
    assert_that(++acquired < MAX_RESOURCES);
    is_held[acquired] = true;
    return acquired;
}

static void resource_release(uint64_t resource) {
    assert_that(resource < MAX_RESOURCES && is_held[resource]);
    is_held[resource] = false;
    released++;
}

int resources_held(void) {
    return acquired - released;
}

static davit_status step_reach(const davit_action *action, const char *hook) {
    cue_action = action;
    return point_reach(action->scope, davit_values_text(action->params, "name", ""), hook);
}

#define FALLIBLE_HOOK(hook)                                                                        \
    static davit_status hook(const davit_action *action) {                                         \
        return step_reach(action, #hook);                                                          \
    }
#define HOOK(hook)                                                                                 \
    static void hook(const davit_action *action) {                                                 \
        step_reach(action, #hook);                                                                 \
    }
FALLIBLE_HOOK(registering)
FALLIBLE_HOOK(loading)
FALLIBLE_HOOK(activating)
HOOK(committed)
HOOK(deactivating)
HOOK(unloading)
HOOK(unregistering)

void points_install(davit_scope game) {
    static const struct witness witness = {point_reach, resource_acquire, resource_release};
    assert_ok(davit_service_publish(game, "witness", 1, (davit_service){&witness, NULL}, NULL));
    assert_ok(davit_action_define(
        game, (davit_action_desc){.name = "step",
                                  .state.size = sizeof(int),
                                  .registering = registering,
                                  .loading = loading,
                                  .activating = activating,
                                  .committed = committed,
                                  .deactivating = deactivating,
                                  .unloading = unloading,
                                  .unregistering = unregistering,
                                  DAVIT_PARAMS(DAVIT_PARAM("name", TEXT, DAVIT_PARAM_REQUIRED),
                                               DAVIT_PARAM("amount", F64, 0))}));
}
