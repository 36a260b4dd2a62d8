/* Looking inside a host, for the command-line library of the same release. It is not installed, and
 * promises no compatibility.
 *
 * Call these between frames. `world` is the scope that davit_world_create() gave. A visitor must
 * not change the host, and the texts that it is given last until it returns. */
#ifndef DAVIT_INSPECT_INSPECT_H
#define DAVIT_INSPECT_INSPECT_H

#include <davit/host.h>

/* Names are bare unless that is ambiguous. One name may be told several times, with part of its
 * count each time. Zero counts and the host's own actors are left out. */
typedef void (*davit_count_visitor)(void *user, const char *name, uint64_t count);
DAVIT_EXPORT void davit_inspect_actors(davit_scope world, davit_count_visitor visit, void *user);
DAVIT_EXPORT void davit_inspect_components(davit_scope world, davit_count_visitor visit,
                                           void *user);
/* How many entries the world's ledger holds. */
DAVIT_EXPORT uint64_t davit_inspect_ledger_count(davit_scope world);

/* As davit_actor_query(), for part of its answer. `count` includes those that are skipped. */
struct davit_query_part {
    size_t skip;
    bool is_unowned; /* only the actors that belong to the world */
};
DAVIT_EXPORT davit_status davit_inspect_query(davit_scope scope, const davit_query_desc *desc,
                                              struct davit_query_part part, davit_actor *actors,
                                              size_t capacity, size_t *count);
/* Likewise for the actors that one owns, oldest first. It gives how many there are. */
DAVIT_EXPORT size_t davit_inspect_children(davit_scope world, davit_actor owner, size_t skip,
                                           davit_actor *actors, size_t capacity);

/* Visits the game's scope in each world, oldest first. */
DAVIT_EXPORT void davit_inspect_worlds(davit_host *host,
                                       void (*visit)(void *user, davit_scope world), void *user);
/* How many changes have ended, well or not. */
DAVIT_EXPORT uint64_t davit_inspect_revision(const davit_host *host);
/* When the latest change that reads files began, in nanoseconds as files are dated; or 0. */
DAVIT_EXPORT uint64_t davit_inspect_read_date(const davit_host *host);
/* Refuses `call` inside a callback or a frame, and while a world is locked. */
DAVIT_EXPORT davit_status davit_inspect_need_idle(davit_host *host, const char *call);
/* While it is pinned, a host refuses to be destroyed. */
DAVIT_EXPORT void davit_inspect_pin(davit_host *host, bool is_pinned);
/* As davit_host_settle(), with the caller's frames. If one fails, it stops waiting. */
DAVIT_EXPORT davit_status davit_inspect_settle(davit_host *host, davit_status (*frame)(void *user),
                                               void *user);

/* A service, with the scope that holds it or, if that is in no world, its holder's in this one. */
struct davit_offer {
    const char *name, *holder; /* good for the life of the host */
    davit_scope scope;
    davit_service service;
};
/* Visits the services of those who are in a world, in no order. */
DAVIT_EXPORT void davit_inspect_services(davit_scope world,
                                         void (*visit)(void *user, const struct davit_offer *offer),
                                         void *user);
/* Runs `work` as the host runs a hook: it may call a plugin, and a failure has a message. */
DAVIT_EXPORT davit_status davit_inspect_guard(davit_scope world, const char *what,
                                              davit_status (*work)(void *user), void *user);

/* Asks for a feature that is active in any world to be taken out as by a quarantine. */
DAVIT_EXPORT davit_status davit_inspect_disable(davit_scope world, const char *feature);
/* Visits the features that the world would have but for a quarantine. `cause` is the quarantined
 * one, which is the feature or one that it requires. `why` is what its script did, or NULL if it is
 * disabled. */
typedef void (*davit_quarantine_visitor)(void *user, const char *feature, const char *cause,
                                         const char *why);
DAVIT_EXPORT void davit_inspect_quarantined(davit_scope world, davit_quarantine_visitor visit,
                                            void *user);

/* Visits those who hold a feature in a world, or would but for a quarantine. One may be told twice.
 * `kind` is "experience", "feature" or "game", which takes in the console. */
DAVIT_EXPORT void
davit_inspect_holders(davit_scope world, const char *feature,
                      void (*visit)(void *user, const char *name, const char *kind), void *user);

/* One thing on an actor, and one of those who put it there. */
struct davit_reason {
    const char *kind; /* component, handler, fact, tag, override and so on */
    const char *name;
    const char *holder;
    const char *detail;       /* such as "request on Cart", or "" */
    const char *const *lacks; /* what it still waits for, ending with NULL; NULL if nothing */
    bool outranked;           /* another's values are the ones in use */
};

typedef void (*davit_reason_visitor)(void *user, const struct davit_reason *reason);
DAVIT_EXPORT davit_status davit_inspect_explain(davit_scope world, davit_actor actor,
                                                davit_reason_visitor visit, void *user);

typedef void (*davit_word_visitor)(void *user, const char *word);
/* These visit words to complete with. One may be told twice. */
DAVIT_EXPORT void davit_inspect_awaited_facts(davit_scope world, davit_word_visitor visit,
                                              void *user);
DAVIT_EXPORT void davit_inspect_experiences(davit_scope world, davit_word_visitor visit,
                                            void *user);
/* Writes "; did you mean 'WORD'?" or the like. `known` ends with NULL. */
DAVIT_EXPORT void davit_inspect_hint(const char *wanted, const char *const *known, char *hint,
                                     size_t size);
/* Reads the UTF-8 character that a text starts with, and gives its length; 0 if it is malformed. */
DAVIT_EXPORT size_t davit_inspect_utf8(const char *text, uint32_t *code);

/* As davit_scope_open(), for a scope that does not itself count in the ledger. */
DAVIT_EXPORT davit_status davit_inspect_scope_open(davit_scope world, const char *label,
                                                   davit_scope *child);
/* One that is closed or zeroed is fine. */
DAVIT_EXPORT void davit_inspect_scope_close(davit_scope child);
/* Fails as spawning would, at once, if the world has no room for that many more actors. */
DAVIT_EXPORT davit_status davit_inspect_room(davit_scope world, uint64_t count);
/* As davit_field_find(), which also gives its kind. */
DAVIT_EXPORT davit_status davit_inspect_field(davit_scope world, const char *path,
                                              davit_field *field, davit_kind *kind);
/* Reads a word as files spell a value of that kind. DAVIT_KIND_ANY guesses; TEXT borrows `word`. */
DAVIT_EXPORT davit_status davit_inspect_parse(davit_scope world, const char *word, davit_kind kind,
                                              davit_value *value);

/* As davit_setting_write(), for --set. Until the setting is set again, the value also fails a
 * change that brings a declaration that it does not fit, and takes the place of the one in a save.
 */
DAVIT_EXPORT davit_status davit_inspect_setting_preset(davit_scope world, const char *setting,
                                                       davit_value value);
/* Whether it has been given a value, which nobody has declared, watched or used. */
DAVIT_EXPORT bool davit_inspect_setting_is_unknown(davit_scope world, const char *setting);

/* What reading a list needs from its caller. */
typedef struct davit_list_source {
    const char *path; /* "Type.field" */
    const char *json;
    davit_actor (*find_actor)(void *user, const char *name); /* none if there is no such actor */
    void *(*allocate)(void *user, size_t size);              /* for the result; called once */
    void *user;
    const char *event; /* "feature:event", if `path` is just the name of one of its fields */
} davit_list_source;
/* Reads a JSON array as a value of a list field. */
DAVIT_EXPORT davit_status davit_inspect_parse_list(davit_scope world, davit_list_source source,
                                                   davit_value *value);

/* Spells each part of a value of a field's kind, as that reads it. An actor and a list have none.
 * `is_text` says that JSON quotes it. Gives the number of parts. */
DAVIT_EXPORT uint32_t davit_inspect_print(davit_scope world, const davit_value *value,
                                          void (*visit)(void *user, const char *part, bool is_text),
                                          void *user);
enum { DAVIT_NUMBER_SIZE = 32 };
/* The shortest spelling that reads back as the same number. */
DAVIT_EXPORT void davit_inspect_number(char text[DAVIT_NUMBER_SIZE], double number);

/* Has `span` told when work begins and ends; NULL stops that. `feature` is a feature, or NULL. */
DAVIT_EXPORT void davit_inspect_trace(davit_host *host,
                                      void (*span)(void *user, bool begins, const char *category,
                                                   const char *name, const char *feature),
                                      void *user);

/* Has `hear` told of each event after its filters, while there is a `span`; NULL stops that. */
DAVIT_EXPORT void davit_inspect_events(davit_host *host,
                                       void (*hear)(void *user, const char *world,
                                                    const davit_event *event, bool is_consumed),
                                       void *user);
/* Exchanges the `log` and `user` of `sink` with the host's. Its other callbacks keep their `user`.
 */
DAVIT_EXPORT void davit_inspect_swap_log(davit_host *host, davit_host_desc *sink);

/* Visits, once each, the notes that were parked with actors which have come back since. Later saves
 * have them only if they are given again. */
DAVIT_EXPORT void davit_inspect_take_notes(davit_scope world,
                                           void (*visit)(void *user, const davit_value *note),
                                           void *user);

/* Visits the levels that were streamed into a scope, oldest first. */
DAVIT_EXPORT void davit_inspect_levels(davit_scope scope,
                                       void (*visit)(void *user, davit_entry level), void *user);

/* A tree, as JSON has it. What is in a list has no key. */
struct davit_tree_visitor {
    void (*open)(void *user, const char *key, bool is_list);
    void (*close)(void *user);
    /* `is_text` says that JSON quotes it. */
    void (*leaf)(void *user, const char *key, const char *text, bool is_text);
    void *user;
};

/* Whether a file is a save, or was one before it was damaged. */
DAVIT_EXPORT bool davit_inspect_is_save(davit_host *host, const char *path);
/* Visits all that a save holds or, on failure, none of it. It needs no feature. */
DAVIT_EXPORT davit_status davit_inspect_save(davit_host *host, const char *path,
                                             const struct davit_tree_visitor *visitor);

/* `feature` is NULL for an experience, and for its action sets and levels. */
typedef void (*davit_file_visitor)(void *user, const char *path, const char *feature);
/* Visits the files that a world runs from: each feature's after those of all that it requires.
 * A feature's bundled libraries are among them, each by the path that it was found at. */
DAVIT_EXPORT void davit_inspect_files(davit_scope world, davit_file_visitor visit, void *user);
/* If an action has loaded that as a level, the next reload of its lister does not keep it. */
DAVIT_EXPORT void davit_inspect_file_changed(davit_scope world, const char *path);

/* `folder` is real, and `version` is NULL if the manifest is broken. */
typedef void (*davit_copy_visitor)(void *user, const char *feature, const char *folder,
                                   const char *version);
/* Visits each folder of each feature that a world could find in more than one. It reads every
 * manifest. */
DAVIT_EXPORT davit_status davit_inspect_duplicates(davit_scope world, davit_copy_visitor visit,
                                                   void *user);
/* Visits the folder that an active feature came from. It reads nothing. */
DAVIT_EXPORT void davit_inspect_origin(davit_scope world, const char *feature,
                                       davit_copy_visitor visit, void *user);
/* Visits each feature folder that is two or more levels below `folder`, by its path from there. */
DAVIT_EXPORT davit_status davit_inspect_nested(davit_host *host, const char *folder,
                                               davit_word_visitor visit, void *user);

struct davit_finding {
    davit_log_level level;
    davit_status code;
    const char *feature, *file; /* either may be NULL */
    const char *message;
};

typedef void (*davit_finding_visitor)(void *user, const struct davit_finding *finding);

/* Every member is optional. */
struct davit_plan_visitor {
    void (*experience)(void *user, const char *name, const char *path);
    davit_word_visitor route; /* its path again, with the links that decide what is beside it */
    /* Each feature, after all that it requires: first with NULL, then with each of those. */
    void (*feature)(void *user, const char *name, const char *required);
    davit_word_visitor listed; /* follows the first of those, if the experience lists it */
    /* Each of its requirements that a provider meets, but for optional ones. */
    void (*stand_in)(void *user, const char *name, const char *required, const char *provider);
    davit_word_visitor description;
    /* Each active feature of `world` that would stay, the ones that are only held among them. */
    davit_word_visitor held;
    davit_scope world; /* if there is one, a name is looked for as a switch there would */
    davit_finding_visitor finding;
    void *user;
};

/* Visits what an experience, by path or name, needs in a world of this role. It opens no library. A
 * name is looked for beside the file `beside` first, unless that is NULL. NULL is no experience. */
DAVIT_EXPORT davit_status davit_inspect_plan(davit_host *host, const char *experience,
                                             const char *beside, davit_role role,
                                             const struct davit_plan_visitor *visitor);

/* From now on that experience lists only `features`, which ends with NULL. An action of its, or its
 * default pawn, that names what they lack is left out. */
DAVIT_EXPORT davit_status davit_inspect_select(davit_host *host, const char *experience,
                                               const char *const *features);

/* Visits the files that a world would run from if its experience were read again, as far as they
 * can be found, and those with faults. `experience` is for a world that has none. */
DAVIT_EXPORT void davit_inspect_needs(davit_scope world, const char *experience,
                                      davit_file_visitor visit, void *user);

enum davit_subject {
    DAVIT_SUBJECT_FEATURES,
    DAVIT_SUBJECT_EXPERIENCE,
    DAVIT_SUBJECT_ACTION_SET,
    DAVIT_SUBJECT_LEVEL
};

/* Tells what a file is by its keys, and visits the action sets that it lists. What has only the
 * keys of an action set may still be an experience. */
DAVIT_EXPORT enum davit_subject davit_inspect_file(davit_host *host, const char *path,
                                                   davit_word_visitor set, void *user);

struct davit_check {
    enum davit_subject subject;
    const char *const *paths; /* one file, or any number of feature folders; ends with NULL */
    const char *plugins;      /* a folder of features, searched as an experience's plugins/ is */
    const char *const *unfit; /* features that are not to be opened; may be NULL */
    davit_role role;

    davit_finding_visitor finding;
    /* Told before a feature's library is opened or its code is run. */
    davit_file_visitor opening;
    /* Told of each level that an action names, which is checked too. */
    davit_word_visitor level;
    void *user;
};

/* Finds all that is wrong with a subject in a world of that role. It registers features, so it runs
 * plugins' code; it activates none. The host must have no feature loaded. */
DAVIT_EXPORT void davit_inspect_check(davit_host *host, const struct davit_check *check);

struct davit_types {
    const char *feature; /* its name, or its folder */
    const char *plugins; /* as in struct davit_check */
    bool is_folder;
    bool runs_code; /* registers it and what it requires; otherwise only its manifest is read */
    /* While this runs, davit_reflect() on the host's scope lists the types. */
    davit_status (*defined)(void *user, const char *feature, bool has_code);
    void *user;
};

/* Defines a feature's component types for a moment. The host must have no feature loaded. */
DAVIT_EXPORT davit_status davit_inspect_types(davit_host *host, const struct davit_types *types);

#endif
