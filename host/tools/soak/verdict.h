/* What soak can find. */
#ifndef DAVIT_TOOLS_SOAK_VERDICT_H
#define DAVIT_TOOLS_SOAK_VERDICT_H

#include "tools/text.h"
#include "tools/track/site.h"

/* Each with its stable code and its usual cure. */
#define SOAK_CODES(X)                                                                              \
    X(LEDGER, "ledger", "acquire through the caller's scope, so that it goes with the caller")     \
    X(CENSUS, "census", "spawn, tag and state facts in the feature's own scopes")                  \
    X(FIELD, "field", "use an override; if play is meant to change it, list it in soak.changes")   \
    X(REACTIVATION, "reactivation", "keep per-activation state in the world's or action's state")  \
    X(ORDER, "order", "wait with `when` or `needs`, instead of looking once")                      \
    X(SHARED_STATE, "shared_state", "move statics to the plugin's world_state")                    \
    X(ROLLBACK, "rollback", "leave raw writes and events to the `committed` hook")                 \
    X(SAVE, "save",                                                                                \
      "keep it in a field, or in state that has `save` and `restore`; start play's timers and "    \
      "overrides again in `on_restore`")                                                           \
    X(LEDGER_GROWTH, "ledger_growth", "acquire through the scope that ends with the subject")      \
    X(HEAP_GROWTH, "heap_growth", "use davit_memory_alloc(), or free it in a davit_undo_add()")    \
    X(DESCRIPTOR_GROWTH, "descriptor_growth", "close it in a davit_undo_add()")                    \
    X(THREAD_GROWTH, "thread_growth", "stop and join it in a davit_undo_add()")                    \
    X(MAPPING_GROWTH, "mapping_growth", "unmap it, or join its thread, in a davit_undo_add()")     \
    X(PROCESS, "process", "put it back in a davit_undo_add(), or leave it to the game")            \
    X(DANGLING, "dangling",                                                                        \
      "take it back in a davit_undo_add(), or have the service do so in its caller's scope")       \
    X(USE_AFTER_FREE, "use_after_free",                                                            \
      "keep a handle in place of the pointer, or drop the pointer with the scope that it came "    \
      "from")                                                                                      \
    X(LOGGED_ERROR, "logged_error", NULL)                                                          \
    X(QUARANTINE, "quarantine", NULL)                                                              \
    X(GAUGE, "gauge", "give it back in a davit_undo_add()")                                        \
    X(PAUSE, "pause", "call davit_pause_resume() on every path")                                   \
    X(RESIDENT, "resident", "build with davit_add_plugin(), or set keep_mapped in the manifest")   \
    X(CHANGE_FAILED, "change_failed", NULL)                                                        \
    X(CRASH, "crash",                                                                              \
      "if the stack does not show why, build with AddressSanitizer and replay it with --sanitize") \
    X(HANG, "hang", "replay it in a debugger; if it is only slow, raise --timeout")                \
    X(NEVER_ATTACHED, "never_attached", NULL)                                                      \
    X(NEVER_RAN, "never_ran", NULL)

enum code {
    CODE_NONE,
#define SOAK_CODE_CONSTANT(constant, name, cure) CODE_##constant,
    SOAK_CODES(SOAK_CODE_CONSTANT)
#undef SOAK_CODE_CONSTANT
};

/* By code. There is no cure where the message says it all. */
extern const struct code_texts { const char *name, *cure; } codes[];

/* It points only at constants, so that a child process can fill it in. A zeroed one finds nothing.
 */
struct verdict {
    enum code code;
    bool is_warning;
    const char *cure;                /* NULL if the message says it all */
    char feature[FEATURE_NAME_SIZE]; /* "" until someone is blamed */
    char topic[400];                 /* tells findings of one code apart: a field, a gauge */
    uint64_t site;                   /* so does the id of a site; or 0 */
    char message[1280];
    char stack[STACK_SIZE];
};

/* Does nothing, and gives false, if it has a code already: the first thing that goes wrong explains
 * the rest. */
DAVIT_PRINTF(5, 6)
bool verdict_give(struct verdict *verdict, enum code code, const char *feature, const char *topic,
                  const char *format, ...);
/* Says where, and blames that plugin unless someone is blamed. `site` may be NULL. */
void verdict_place(struct verdict *verdict, const struct site *site);
bool verdict_is_alike(const struct verdict *a, const struct verdict *b);

/* What a script finds on its way, and goes on. */
enum { MOST_ASIDES = 6 };
struct asides {
    size_t count;
    struct verdict items[MOST_ASIDES];
};

/* Unless there is no room, or it has one that is alike. */
void asides_add(struct asides *asides, const struct verdict *verdict);

#endif
