/* The pieces that scenarios make their scripts of. */
#ifndef DAVIT_TOOLS_SOAK_SCRIPT_BUILDER_H
#define DAVIT_TOOLS_SOAK_SCRIPT_BUILDER_H

#include "tools/soak/campaign.h"
#include "tools/soak/sample.h"

/* Frames of play; and the least rounds in which a small array cannot double within the blocks that
 * malloc rounds to. */
enum { PLAY_FRAMES = 90, FEW_FRAMES = 5, LEAST_ROUNDS = 16 };

struct script_builder {
    struct campaign *campaign;
    const struct interests *interests;
    struct script script;
    struct words cast; /* the named actors that facts and destroys go to */
    unsigned spawned;  /* numbers their names */
    uint64_t random;
    struct sample sample; /* for payloads, whose actor is the first of the cast */

    /* For a script that goes back and forth between two worlds. */
    bool in_second;
    struct words other_cast;
};

/* Classes to spawn: those that are there without the target, its own, or both. */
enum classes { CLASSES_EARLY = 1, CLASSES_OWN = 2, CLASSES_ALL = 3 };

struct script_builder build_blank(struct campaign *campaign);
/* One that starts by activating the ground: all that the target requires. */
struct script_builder build_begin(struct campaign *campaign);
/* The same, with the fence (track/fence.h) raised first if there is any code to catch. */
struct script_builder build_begin_fenced(struct campaign *campaign);
/* One that first keeps the target loaded, with its statics, in a world of its own. */
struct script_builder build_begin_kept(struct campaign *campaign);
/* Hands it to campaign_judge(), and frees it. */
struct trial build_judge(struct script_builder *builder);
/* The same if it is this shard's turn. Gives the figures of its loop, if it has passed. */
struct loop_figures build_try(struct script_builder *builder);
void build_discard(struct script_builder *builder);
/* Deactivates the target, and tries the script against one without it. It gives the tally's
 * `first_failure`. */
struct verdict build_expect_baseline(struct script_builder *builder);

/* The least that the target needs before it can be activated. */
void build_providers(struct script_builder *builder);
void build_ground(struct script_builder *builder);
/* Makes a world and goes there, with a new cast, and activates the ground. */
void build_world(struct script_builder *builder, const char *name, const char *role);

/* Activates the target or switches to it, and the reverse. */
void build_enter(struct script_builder *builder);
void build_leave(struct script_builder *builder);
void build_reload(struct script_builder *builder);
/* Where there is no code, only the host could make two runs differ, and they are not compared. */
void build_compare(struct script_builder *builder, const char *way);

/* Spawns one named actor of a class, and adds it to the cast. */
void build_spawn_one(struct script_builder *builder, const char *class_name);
/* The same for each class. */
void build_spawn(struct script_builder *builder, enum classes classes);
/* The same, and then states their facts. */
void build_cast(struct script_builder *builder, enum classes classes);
/* The same, and before the facts the rest of --actors, without names. */
void build_populate(struct script_builder *builder, enum classes classes);
/* Populates the early classes, enters, and populates the target's own. */
void build_enter_populated(struct script_builder *builder);
/* These concern the whole cast. Destroying empties it. */
void build_facts(struct script_builder *builder, const char *verb);
void build_tags(struct script_builder *builder, const char *verb);
void build_destroy(struct script_builder *builder);
/* Sends an event, with values if it is declared: to an actor, to "world", or with NULL to each
 * actor that has a subscription to it. */
void build_event(struct script_builder *builder, const char *actor, const char *event);
/* Sends one to the world and to each of the cast, for a handler that picks it out by name. */
void build_event_to_all(struct script_builder *builder, const char *event);
/* Sends one with the payload that it was found to read, if it was. */
void build_event_as_read(struct script_builder *builder, const char *event);
/* Sends each name that a handler may pick out, without a payload. */
void build_shout(struct script_builder *builder, const struct audience *audience, bool backwards);
/* Sends each event that the target, or the audience, may listen to. */
void build_events(struct script_builder *builder);
void build_events_for(struct script_builder *builder, const struct audience *audience);
/* A frame, the events, and more frames. */
void build_play(struct script_builder *builder, int frames);
/* One frame in which each of its timers fires, if it has any. */
void build_longest_wait(struct script_builder *builder);
/* A line of the verb and all the words, which need no quotes. */
void build_list(struct script_builder *builder, const char *verb, const struct words *words,
                bool backwards);
/* Starts a loop of so many times --cycles, or the least rounds. A great many are not multiplied. */
void build_loop(struct script_builder *builder, unsigned times);
/* The manifest's own script. */
void build_own_script(struct script_builder *builder);

/* The next of a sequence that depends only on `random`, from 0 to below `bound`. */
size_t random_below(struct script_builder *builder, size_t bound);

#endif
