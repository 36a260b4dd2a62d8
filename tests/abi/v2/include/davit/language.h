/* Running features that are scripts. This is for whoever binds a language, as davit/lua.h does; a
 * game only turns one on.
 *
 * A feature with "script" in its manifest has that file opened by the host's language, once for
 * each version. The language gives hooks, and does all else through the SDK, as a plugin would. */
#ifndef DAVIT_LANGUAGE_H
#define DAVIT_LANGUAGE_H

#include <davit/host.h>

/* Each hook is optional. Those of a davit_plugin run just after the feature's library's own. */
typedef struct davit_script {
    uint32_t size;
    uint32_t reserved;
    void *user;
    davit_status (*on_register)(davit_scope feature, void *user);
    davit_status (*on_load)(davit_scope feature, void *user);
    davit_status (*on_activate)(davit_scope feature, void *user);
    void (*on_commit)(davit_scope feature, void *user);
    davit_status (*on_restore)(davit_scope feature, const char *saved_version, void *user);

    /* Gives its state in one world, for a reload or a save, as a list that nests at most 32 deep.
     * That has to last until its next hook or callback. */
    davit_status (*save)(davit_scope feature, const davit_value **state, void *user);
    /* Takes that back, before on_activate. A load calls it again once the actors are in place; the
     * first time, those that are not there yet are none. */
    davit_status (*restore)(davit_scope feature, const davit_value *state, void *user);

    /* Frees its garbage, so that a tool can measure memory. */
    void (*collect)(void *user);
} davit_script;

typedef struct davit_language_desc {
    uint32_t size;
    uint32_t options_size;
    const void *options; /* copied, and given to `open` */
    /* Reads `file`, which is as the manifest names it, and fills in the zeroed `script`. The scope
     * is that of on_register, and still empty, so an undo added now is the script's last. */
    davit_status (*open)(davit_scope feature, const char *file, const void *options,
                         davit_script *script);
} davit_language_desc;

/* A host has one language, and this replaces it for the scripts that are opened from now on. */
DAVIT_EXPORT davit_status davit_host_set_language(davit_host *host,
                                                  const davit_language_desc *desc);

/* In the calls below, the script is the one whose code runs in `scope`. */

/* Its `user`; NULL if the scope has closed, or is no script's. `feature` may be NULL, and gets the
 * scope of its on_activate in that world or, for a scope in no world, that of its on_register. */
DAVIT_EXPORT void *davit_script_find(davit_scope scope, davit_scope *feature);

/* Reads a file of at most 16 MiB, by its path from the feature's folder; DAVIT_ABSENT if there is
 * none. The bytes last until the script reads another. `davit run --watch` follows the path. */
DAVIT_EXPORT davit_status davit_script_read(davit_scope scope, const char *file, const char **bytes,
                                            size_t *size);

/* Has the feature leave every world between frames, with those that require it, until it is
 * reloaded. If a change is bringing it in, that fails instead. It needs no memory. */
DAVIT_EXPORT void davit_script_quarantine(davit_scope scope, const char *why);

/* Whether the entry, request or scope with this id is still in the ledger, and so may call back. */
DAVIT_EXPORT bool davit_script_holds(davit_scope scope, uint64_t id);

/* This struct never grows. */
typedef struct davit_field_place {
    void *bytes;
    uint32_t stride; /* from there to the same field of the next actor in a batch */
    davit_kind kind;
    /* 1 if a raw write does all that davit_field_set() would, for any actor of that batch. */
    uint64_t is_plain;
} davit_field_place;

/* Finds a field as davit_field_get() does, so that a tick need not ask for each actor. What it says
 * holds until the next call that changes anything. */
DAVIT_EXPORT davit_status davit_script_locate(davit_scope scope, davit_actor actor,
                                              davit_field field, davit_field_place *place);

/* A number that sorts actors as queries list them. Unlike that of handles, this order outlasts a
 * load. 0 for an actor that has ended. */
DAVIT_EXPORT uint64_t davit_script_rank(davit_scope scope, davit_actor actor);

#endif
