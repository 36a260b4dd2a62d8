/* Where C++ exceptions are thrown. The SDK catches them, and fails from a line of its own. */
#include "tools/track/redirect.h"
#include "tools/track/track.h"

#include <unwind.h>

REAL(_Unwind_RaiseException);

static _Thread_local const struct site *thrown_at;

static _Unwind_Reason_Code watched__Unwind_RaiseException(struct _Unwind_Exception *exception) {
    if (!thrown_at) thrown_at = site_of_call();
    return real__Unwind_RaiseException(exception);
}

void throws_track(void) {
    redirect(&(struct redirection)REDIRECTION(_Unwind_RaiseException), 1);
}

const struct site *throw_take_site(void) {
    const struct site *site = thrown_at;
    thrown_at = NULL;
    return site;
}
