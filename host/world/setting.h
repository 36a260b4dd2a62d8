/* A world's named values: where the base of each comes from, and who declares and watches it. Their
 * overrides and votes are in setting_override.c.
 *
 * What is set, and what an experience lists, is kept apart from the declarations, and made to fit
 * whichever is in force. So it does not matter which of them came first. */
#ifndef DAVIT_WORLD_SETTING_H
#define DAVIT_WORLD_SETTING_H

#include "schema/setting_type.h"
#include "world/component/override.h"

/* The base is the first of these that there is, and that fits. */
enum setting_source { SOURCE_SERVER, SOURCE_GIVEN, SOURCE_LISTED, SOURCE_DEFAULT, SOURCE_READER };

/* A number, a bool or a text, as the bytes of a field. */
struct given {
    davit_kind kind; /* none if nothing has been set */
    bool is_preset;  /* see setting_preset() */
    uint64_t bytes;
};

/* On a client: the server's value, which stands in for its own overrides too. */
struct mirrored {
    davit_kind kind; /* none if there is none */
    bool is_touched; /* there */
    /* The server has only overrides, which add `bytes` as an f64 to a base times `slope`. */
    bool is_relative;
    uint64_t bytes;
    double slope;
};

/* It lasts with its world. */
struct setting {
    struct world *world;
    davit_name name;
    struct mirrored mirrored;
    struct given given;
    const char *listed; /* as the experience spells it, and owns it; or NULL */

    enum setting_source source;
    davit_value base;   /* of no kind if each reader brings its own */
    uint64_t announced; /* what its watchers last heard of */
    bool is_known;      /* it has been declared or watched, or its value has been used */
    struct link declarations, watchers;
    struct link overrides, text_overrides; /* the operands of the second are ids in the store */
};

#define SETTINGS_EACH(item, world) MAP_EACH(const struct setting, item, &(world)->settings)

#define DECLARATIONS_EACH(item, setting)                                                           \
    LIST_EACH(const struct declaration, item, &(setting)->declarations, entry.in_subject)

static inline struct setting *setting_find(const struct world *world, davit_name name) {
    return name.key ? map_get(&world->settings, name.key) : NULL;
}

/* The one in force, or NULL. `setting` may be NULL. Declarations can differ only in the middle of a
 * change, and then it is the newest. */
static inline const struct setting_type *setting_type_of(const struct setting *setting) {
    const struct declaration *newest =
        setting ? LIST_LAST(struct declaration, &setting->declarations, entry.in_subject) : NULL;
    return newest ? newest->type : NULL;
}

static inline bool setting_is_overridden(const struct setting *setting) {
    return !list_is_empty(&setting->overrides) || !list_is_empty(&setting->text_overrides);
}

/* Whether it has been given a value or an override. */
static inline bool setting_is_touched(const struct setting *setting) {
    if (setting->mirrored.kind) return setting->mirrored.is_touched;
    return setting->given.kind || setting->listed || setting_is_overridden(setting);
}

extern const struct entry_kind declaration_kind;

davit_status setting_open(struct world *world, davit_name name, struct setting **setting);
/* Tells the watchers, if its value has changed. */
void setting_announce(struct setting *setting);
void settings_free(struct world *world);
/* For a collection of the store. */
void settings_keep_texts(const struct world *world);

/* With its overrides; of no kind if it has no base. A name comes as TEXT. */
davit_value setting_value(const struct setting *setting);
/* The same, as a number. */
double setting_get(const struct world *world, davit_name name, double base);
/* The same, for a caller, in the kind that was declared. */
davit_status setting_read(const struct world *world, const char *name, davit_value *value);
/* Gives a value of the setting the kind that was declared. */
davit_status setting_export(const struct setting *setting, davit_value *value);

/* Refuses what does not fit the declaration in force. */
davit_status setting_set(struct world *world, davit_name name, const davit_value *value);
/* The same, for a value from the command line. Until the setting is set again, it fails a change
 * that brings a declaration that it does not fit, and it takes the place of a saved value. */
davit_status setting_preset(struct world *world, davit_name name, const davit_value *value);
/* Sets what a save held, whether it fits or not. */
davit_status setting_restore(struct world *world, davit_name name, const davit_value *value);
/* It needs no memory. */
void setting_mirror(struct setting *setting, struct mirrored mirrored);
/* Copies those of the world that it is to replace. */
davit_status settings_inherit_presets(struct world *world);
/* A load has replaced `old`, whose features have left. The game's watchers have outlived it, so
 * they hear of each value that is not what they last heard of there. */
void settings_tell_game(struct world *world, const struct world *old);
/* The experience's value, or NULL. It must last until it is replaced, or the world has closed. */
davit_status setting_list(struct world *world, davit_name name, const char *text);
/* Warns if what was set does not fit the type, or fails if that is a preset. */
davit_status setting_review(const struct setting *setting, const struct setting_type *type);

/* Defines a type, and declares it in each world that its definer is in. */
davit_status setting_define(struct runtime *runtime, struct scope *scope,
                            const davit_setting_desc *desc);
/* Declares all that a feature, or the game, has defined, as it enters a world. */
davit_status settings_declare(const struct origin *origin);

davit_status setting_watch(struct scope *scope, davit_name name, davit_callback changed, void *user,
                           davit_entry *handle);

struct setting_state {
    davit_name name;
    davit_value given, value; /* what was set, and setting_value(); either may be of no kind */
    double values[2]; /* for a reader that brings 0, and 1; it is linear, so these say all of it */
    uint64_t rest;    /* a hash of what they cannot say, a text or a large integer; or 0 */
};

struct setting_state setting_state_of(const struct setting *setting);
/* Those that are touched, in no order. */
void settings_visit(const struct world *world,
                    void (*visit)(void *user, const struct setting_state *state), void *user);

/* setting_override.c */
davit_status override_setting(struct scope *scope, davit_name name, const davit_override_desc *desc,
                              davit_entry *handle);
/* Whether an override is a set that only a declaration of this type, which may be NULL, allows. */
bool override_needs_type(const struct setting_type *type, const davit_override_desc *desc);
davit_status setting_vote(struct scope *scope, davit_name name, davit_entry *handle);
/* Works out again all that is overridden from within `scope`, whose rank has changed. */
void overrides_rerank(struct scope *scope);

#endif
