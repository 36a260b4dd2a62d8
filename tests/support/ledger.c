/* Apart from fixture.c, which needs only the exported calls. */
#include "fixture.h"

#include "world/actor/scopes.h"

uint64_t ledger_count(davit_scope scope) {
    assert_that(davit_scope_is_open(scope));
    const struct scope *found = scope_find(scope);
    return found ? scope_count(found) : 0;
}
