/* A handler that waits for a fact, and state that each world has for itself. */
#include <davit/plugin.h>

typedef struct {
    int on_duty;
} muster;

/* Runs once the actor is crewed, whether the fact, the actor or this feature came last. The tag
 * belongs to `attachment`, so it goes when any of the three does. */
static davit_status report(davit_scope attachment, davit_actor actor, void *user) {
    muster *roll = user;
    DAVIT_TRY(davit_tag_add(attachment, actor, "on_duty", NULL));
    davit_log(attachment, DAVIT_LOG_INFO, "%d on duty", ++roll->on_duty);
    return DAVIT_OK;
}

/* The count is a raw write, which the ledger cannot see. */
static void stand_down(davit_scope attachment, davit_actor actor, void *user) {
    (void)attachment, (void)actor;
    muster *roll = user;
    roll->on_duty--;
}

static davit_status activate(davit_scope feature) {
    davit_handler_desc handler = {.class_name = "Actor",
                                  .when = DAVIT_NAMES("crewed"),
                                  .attach = report,
                                  .detach = stand_down,
                                  .user = davit_world_state(feature)};
    return davit_handler_add(feature, handler, NULL);
}

DAVIT_PLUGIN(.world_state = {.size = sizeof(muster)}, .on_activate = activate)
