#include "tools/soak/company.h"

#include "tools/child.h"
#include "tools/session.h"

enum { SAYS_PROVIDER = 'v', SAYS_PARTNER = 'p', SAYS_LATECOMER = 'l', SAYS_MISFIT = 'm' };

static void tell_provider(void *to_parent, const char *name) {
    child_tell(to_parent, SAYS_PROVIDER, "%s", name);
}

static void tell_partner(void *to_parent, const char *name, bool is_late) {
    child_tell(to_parent, is_late ? SAYS_LATECOMER : SAYS_PARTNER, "%s", name);
}

static void tell_misfit(void *to_parent, const char *name) {
    child_tell(to_parent, SAYS_MISFIT, "%s", name);
}

static int find_company(void *user, FILE *to_parent) {
    const struct campaign *campaign = user;
    const struct target *target = campaign->target;
    struct invocation call = *campaign->lab.conditions.call;
    call.paths = target->paths;
    struct session *session = session_open(&call, NULL);
    if (!session) return DAVIT_FAILED;
    davit_status status = davit_probe_company(
        session->host, target->name,
        target->peers.count ? (const char *const *)target->peers.items : DAVIT_NAMES(NULL),
        &(struct davit_company_visitor){tell_provider, tell_partner, tell_misfit, to_parent});
    session_close(session);
    return (int)status;
}

static void hear_company(void *user, char subject, const char *name) {
    struct interests *interests = &((struct campaign *)user)->interests;
    if (subject == SAYS_PROVIDER || subject == SAYS_PARTNER) words_add(&interests->footing, name);
    if (subject == SAYS_PROVIDER) words_add(&interests->providers, name);
    if (subject == SAYS_PARTNER) words_add(&interests->partners, name);
    if (subject == SAYS_LATECOMER) words_add(&interests->latecomers, name);
    if (subject == SAYS_MISFIT) words_add(&interests->misfits, name);
}

/* It needs the game's set-up, and so a child. What fails there fails again, aloud, in the survey.
 */
void company_learn(struct campaign *campaign) {
    child_run(&(struct child_desc){.work = find_company,
                                   .hear = hear_company,
                                   .user = campaign,
                                   .timeout = campaign->lab.conditions.timeout});
}
