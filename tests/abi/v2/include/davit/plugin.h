/* All of the SDK, and a plugin's one exported symbol. Start at types.h for the conventions. */
#ifndef DAVIT_PLUGIN_H
#define DAVIT_PLUGIN_H

#include "accessor.h"
#include "action.h"
#include "actor.h"
#include "class.h"
#include "component.h"
#include "connection.h"
#include "context.h"
#include "event.h"
#include "experience.h"
#include "fact.h"
#include "feature.h"
#include "functions.h"
#include "init_state.h"
#include "level.h"
#include "log.h"
#include "name.h"
#include "override.h"
#include "reflect.h"
#include "request.h"
#include "scope.h"
#include "service.h"
#include "timer.h"
#include "world.h"

/* Every hook is optional, and none has a counterpart: its scope closes. */
typedef struct davit_plugin {
    uint32_t size;
    uint32_t abi;
    davit_state_desc host_state;
    davit_state_desc world_state;
    /* Defines types, classes, events and action types. The manifest's component types are defined
     * before it, and its classes and events after it. The scope is in no world. */
    davit_status (*on_register)(davit_scope feature);
    /* Gets resources ready, in the same scope. */
    davit_status (*on_load)(davit_scope feature);
    /* Enters a world, before the manifest's actions. The change may still fail. In a reload,
     * existing actors get the new version's components after it returns. */
    davit_status (*on_activate)(davit_scope feature);
    /* As an action's `committed` hook, in the scope of on_activate. */
    void (*on_commit)(davit_scope feature);
    /* A save that this feature is in has been loaded, and all is in place. Here it acquires again
     * what play had acquired. What it writes stands. A failure fails the load. */
    davit_status (*on_restore)(davit_scope feature, const char *saved_version);
} davit_plugin;

/* To link several plugins into one program, give each its own name with -DDAVIT_PLUGIN_ENTRY=. */
#ifndef DAVIT_PLUGIN_ENTRY
#define DAVIT_PLUGIN_ENTRY davit_plugin_entry
#endif

#ifdef __cplusplus
#define DAVIT_EXPORT extern "C" __attribute__((visibility("default")))
#else
#define DAVIT_EXPORT __attribute__((visibility("default")))
#endif

/* A descriptor's first members, for one that is written by hand. */
#define DAVIT_PLUGIN_HEADER .size = sizeof(davit_plugin), .abi = DAVIT_ABI

/* Defines the entry point, from the members of a davit_plugin. In C++, an exception that leaves one
 * of these hooks becomes its failure, with what() as the cause; from on_commit, it is logged. */
#if defined(__cplusplus) && defined(__cpp_exceptions)
#include "detail/guard.hpp"
#define DAVIT_PLUGIN(...)                                                                          \
    DAVIT_EXPORT const davit_plugin *DAVIT_PLUGIN_ENTRY(void);                                     \
    DAVIT_EXPORT const davit_plugin *DAVIT_PLUGIN_ENTRY(void) {                                    \
        static const davit_plugin davit_written = {DAVIT_PLUGIN_HEADER, __VA_ARGS__};              \
        struct davit_source {                                                                      \
            static const davit_plugin &get() {                                                     \
                return davit_written;                                                              \
            }                                                                                      \
        };                                                                                         \
        return ::davit_detail::guarded<davit_source>::plugin();                                    \
    }
#else
#define DAVIT_PLUGIN(...)                                                                          \
    DAVIT_EXPORT const davit_plugin *DAVIT_PLUGIN_ENTRY(void);                                     \
    DAVIT_EXPORT const davit_plugin *DAVIT_PLUGIN_ENTRY(void) {                                    \
        static const davit_plugin plugin = {DAVIT_PLUGIN_HEADER, __VA_ARGS__};                     \
        return &plugin;                                                                            \
    }
#endif

#endif
