/* What a call answers. Each status has a stable name, which reports use as their `code`. */
#ifndef DAVIT_STATUS_H
#define DAVIT_STATUS_H

/* The one list of diagnostics. It grows at the end only. */
#define DAVIT_STATUSES(X)                                                                          \
    X(DAVIT_OK, "ok")                                                                              \
    X(DAVIT_FAILED, "failed")                     /* a plugin said so, with davit_fail() */        \
    X(DAVIT_NO_MEMORY, "no_memory")               /* the allocator refused */                      \
    X(DAVIT_INVALID, "invalid")                   /* an argument or value makes no sense */        \
    X(DAVIT_STALE, "stale")                       /* a handle's subject has ended */               \
    X(DAVIT_ABSENT, "absent")                     /* the thing asked for is not there now */       \
    X(DAVIT_WRONG_STAGE, "wrong_stage")           /* not safe at this point of a lifecycle */      \
    X(DAVIT_WRONG_ROLE, "wrong_role")             /* only a server may do this */                  \
    X(DAVIT_UNKNOWN_NAME, "unknown_name")         /* no such feature, class, type or field */      \
    X(DAVIT_AMBIGUOUS_NAME, "ambiguous_name")     /* two features define it */                     \
    X(DAVIT_MISSING_REQUIRES, "missing_requires") /* its feature is not required */                \
    X(DAVIT_DUPLICATE, "duplicate")               /* defined or written twice */                   \
    X(DAVIT_SIZE_MISMATCH, "size_mismatch")       /* built against another struct */               \
    X(DAVIT_LIMIT, "limit")                       /* over a documented limit */                    \
    X(DAVIT_CYCLE, "cycle")                       /* of requirements, classes, owners or ticks */  \
    X(DAVIT_RECURSION, "recursion")               /* callbacks that cause each other for ever */   \
    X(DAVIT_BUSY, "busy")                         /* someone still holds it */                     \
    X(DAVIT_IO, "io")                             /* the system refused a file */                  \
    X(DAVIT_SYNTAX, "syntax")                     /* not JSON */                                   \
    X(DAVIT_UNKNOWN_KEY, "unknown_key")                                                            \
    X(DAVIT_MISSING_KEY, "missing_key")                                                            \
    X(DAVIT_WRONG_TYPE, "wrong_type")                                                              \
    X(DAVIT_OUT_OF_RANGE, "out_of_range")                                                          \
    X(DAVIT_NEWER_FORMAT, "newer_format")   /* a file from a later davit */                        \
    X(DAVIT_BAD_LIBRARY, "bad_library")     /* a plugin that cannot be opened */                   \
    X(DAVIT_WRONG_VERSION, "wrong_version") /* of a feature, a service or the ABI */               \
    X(DAVIT_REFUSED, "refused")             /* by the game's policy */                             \
    X(DAVIT_TIMED_OUT, "timed_out")         /* a pause was never resumed */                        \
    X(DAVIT_CANCELLED, "cancelled")                                                                \
    X(DAVIT_BAD_PACKET, "bad_packet")                                                              \
    X(DAVIT_RESIDENT, "resident") /* warning: a closed plugin stays mapped */                      \
    X(DAVIT_TIE, "tie")           /* warning: only a name decided a ranking */                     \
    X(DAVIT_BAD_SAVE, "bad_save") /* not a save, or a damaged one */                               \
    X(DAVIT_CONFLICT, "conflict") /* two features cannot be active together */                     \
    X(DAVIT_REPEATED, "repeated") /* from an `attach`: it failed, and has logged that before */

typedef enum davit_status {
#define DAVIT_STATUS_CONSTANT(constant, name) constant,
    DAVIT_STATUSES(DAVIT_STATUS_CONSTANT)
#undef DAVIT_STATUS_CONSTANT
        DAVIT_STATUS_MAX = 0x7fffffff /* leaves room for the statuses of later releases */
} davit_status;

/* Returns from the calling function unless `call` succeeds. The scope undoes what came before. */
#define DAVIT_TRY(call)                                                                            \
    do {                                                                                           \
        davit_status davit_tried = (call);                                                         \
        if (davit_tried != DAVIT_OK) return davit_tried;                                           \
    } while (0)

/* The stable name of a status, as a string literal. Any thread. */
static inline const char *davit_status_name(davit_status status) {
    switch (status) {
#define DAVIT_STATUS_CASE(constant, name)                                                          \
    case constant: return name;
        DAVIT_STATUSES(DAVIT_STATUS_CASE)
#undef DAVIT_STATUS_CASE
    default: return "unknown";
    }
}

#endif
