/* What saves promise, for random worlds. */
#include "../model/seeds.h"
#include "description.h"
#include "experience/host.h"
#include "world/actor/scopes.h"

#include <davit/save.h>

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { STEPS_BEFORE = 30, STEPS_AFTER = 12 };

struct saved {
    unsigned char bytes[1 << 18];
    size_t size;
};

static struct saved first, second;
static struct transcript history;
static size_t refused; /* the allocation, for a failure's message */

#define SEEDS_EACH(seed, usual)                                                                    \
    for (uint64_t seed = seeds_wanted(usual).first; (seed) < seeds_wanted(usual).end; (seed)++)

static void expect_no(const char *fault, const char *what) {
    if (!fault) return;
    file_write("trace.txt", history.text);
    test_fail(__FILE__, __LINE__,
              "DAVIT_TEST_SEED=%" PRIu64 ", allocation %zu: %s:\n%.2500s\n%.500s", game.seed,
              refused, what, fault, fx.log);
}

static const char *files_to_see(const char *wanted, const char *got) {
    return text_of("See %s and %s", file_write("wanted.txt", wanted), file_write("got.txt", got));
}

static void expect(const char *wanted, const char *got, const char *what) {
    if (!strcmp(wanted, got)) return;
    expect_no(text_of("%s%s", lines_difference(wanted, got), files_to_see(wanted, got)), what);
}

static void expect_ok(davit_status status, const char *what) {
    expect_no(status ? davit_error(fx.world) : NULL, what);
}

static const char *keep(struct transcript *kept, const char *text) {
    transcript_cut(kept, (size_t)(stpcpy(kept->text, text) - kept->text));
    return kept->text;
}

static bool append(void *user, const void *bytes, size_t size) {
    struct saved *saved = user;
    assert_that(saved->size + size <= sizeof saved->bytes);
    memcpy(saved->bytes + saved->size, bytes, size);
    saved->size += size;
    return true;
}

static void save(struct saved *saved) {
    saved->size = 0;
    expect_ok(
        davit_world_save(fx.world, DAVIT_DESC(davit_save_desc, .write = append, .user = saved)),
        "it cannot be saved");
}

static davit_status load(const struct saved *saved) {
    return davit_world_load(
        fx.world, DAVIT_DESC(davit_load_desc, .bytes = saved->bytes, .byte_count = saved->size));
}

/* Some seeds stop early, when tables and names have yet to be made. */
static void history_play(uint64_t seed) {
    game_open(seed, ALL_FEATURES);
    transcript_cut(&game.trace, 0);
    game_play(seed % 5 ? STEPS_BEFORE : STEPS_BEFORE / 5);
    keep(&history, game.trace.text);
}

/* The world as it is now, the calls and callbacks of more play, and the world after that. */
static const char *future(void) {
    transcript_cut(&game.trace, 0);
    transcript_add(&game.trace, "%s--- it plays on", world_describe(AS_IT_IS));
    game_play(STEPS_AFTER);
    transcript_add(&game.trace, "--- and comes to\n%s", world_describe(AS_IT_IS));
    return game.trace.text;
}

TEST(a_loaded_world_is_the_saved_one_and_plays_on_as_that_did) {
    static struct transcript wanted, wanted_later;
    SEEDS_EACH(seed, 150) {
        history_play(seed);
        save(&first);
        keep(&wanted, future());
        keep(&wanted_later, future());

        expect_ok(load(&first), "it does not load");
        expect(wanted.text, future(), "in the same host");
        game_open(seed, ALL_FEATURES);
        expect_ok(load(&first), "it does not load in a new host");
        expect(wanted.text, future(), "in a new host");
        save(&second);
        expect_ok(load(&second), "a loaded world's save does not load");
        expect(wanted_later.text, future(), "after a second load");
    }
}

/* Leaves `first` in a host that lacks some features, and gives the world that should come back. */
static const char *features_remove(uint64_t seed, enum view view, unsigned *active) {
    static struct transcript wanted;
    /* Those that are to be activated come in one change, or the later would alter the earlier. */
    unsigned installed = view == WHAT_WAS_PARKED ? ALL_FEATURES & ~(1U << seed / 3 % FEATURES)
                                                 : (unsigned)(seed / 3 % ALL_FEATURES);
    if (!(installed & 1)) installed &= ~2U;
    history_play(seed);
    actors_number();
    save(&first);
    *active = 0;
    for (int i = 0; i < FEATURES; i++)
        *active |= (unsigned)(feature_of(feature_names[i]).state == DAVIT_FEATURE_ACTIVE) << i;

    game_open(seed, installed);
    expect_ok(load(&first), "it does not load without some features");
    world_note_parked();
    save(&second);
    game_open(seed, ALL_FEATURES);
    expect_ok(load(&first), "it does not load");
    keep(&wanted, world_describe(view));
    game_open(seed, installed);
    expect_ok(load(seed % 2 ? &first : &second), "it does not load again without some features");
    return wanted.text;
}

static davit_status features_activate(unsigned features) {
    for (int i = FEATURES; i-- > 0;) {
        if (features & 1U << i) DAVIT_TRY(activate(feature_names[i]));
    }
    return DAVIT_OK;
}

/* There may be more, since start code meets what was not parked as it does in any activation. */
static void expect_all_back(const char *wanted) {
    const char *got = world_describe(WHAT_WAS_PARKED);
    const char *lost = lines_first_lost(wanted, got);
    if (lost) expect_no(text_of("%s%s", lost, files_to_see(wanted, got)), "this was not taken up");
}

TEST(parked_data_comes_back_in_a_later_load) {
    SEEDS_EACH(seed, 60) {
        const char *wanted = features_remove(seed, BY_NUMBER, &(unsigned){0});
        save(&second);
        game_open(seed, ALL_FEATURES);
        expect_ok(load(&second), "it does not load with them again");
        expect(wanted, world_describe(BY_NUMBER), "after parking");
    }
}

TEST(parked_data_comes_back_when_its_features_are_activated) {
    SEEDS_EACH(seed, 60) {
        unsigned active;
        const char *wanted = features_remove(seed, WHAT_WAS_PARKED, &active);
        game_install(ALL_FEATURES);
        expect_ok(features_activate(active), "they do not activate");
        expect_all_back(wanted);
    }
}

/* Says whether any was refused, and allows them all again. */
static bool memory_was_refused(void) {
    memory_allow(&fx);
    return fx.refusals;
}

static davit_status save_to(const char *path) {
    return davit_world_save(fx.world, DAVIT_DESC(davit_save_desc, .path = path));
}

TEST_EACH(a_save_that_lacks_memory_leaves_the_file_and_the_world_as_they_were, 2) {
    static struct transcript before;
    const char *path = temp_path("slots/one.save");
    SEEDS_EACH(seed, 4) {
        features_remove(seed, BY_NUMBER, &(unsigned){0});
        keep(&before, world_describe(AS_IT_IS));
        save(&first);
        for (refused = 1;; refused++) {
            size_t bytes = fx.bytes;
            size_t size;
            file_write(path, "old");
            memory_refuse(&fx, refused, _i);
            davit_status status = save_to(path);
            bool lacked = memory_was_refused();
            const char *file = file_read(path, &size);
            if (status != DAVIT_NO_MEMORY) expect_ok(status, "a save fails for another cause");
            bool is_whole = status ? !strcmp(file, "old")
                                   : size == first.size && !memcmp(file, first.bytes, size);
            expect_no(is_whole && folder_count("slots") == 1 ? NULL : "", "the file is wrong");
            expect_no(fx.bytes <= bytes ? NULL : "", "a save has kept memory");
            if (!lacked) break;
        }
        expect(before.text, world_describe(AS_IT_IS), "after saves that failed");
    }
}

static uint64_t handles_hash(void) {
    static davit_actor actors[MOST_ACTORS];
    size_t count;
    uint64_t hash = ledger_count(fx.world);
    assert_ok(davit_actor_query(fx.world, (davit_query_desc){0}, actors, MOST_ACTORS, &count));
    for (int i = 0; i < ZONES; i++) hash = hash * 31 + ledger_count(game.zones[i]);
    for (size_t i = 0; i < count; i++) hash = hash * 31 + actors[i].id;
    return hash;
}

/* Says whether the load failed, as it must if it lacked memory that it needed. */
static bool load_is_refused(const char *before, bool for_good) {
    uint64_t handles = handles_hash();
    memory_refuse(&fx, refused, for_good);
    davit_status status = load(&first);
    memory_allow(&fx);
    log_clear(&fx);
    if (!status) return false;
    expect_no(fx.refusals ? NULL : davit_error(fx.world), "it does not load");
    expect_no(status == DAVIT_NO_MEMORY ? NULL : davit_error(fx.world), "the cause is wrong");
    expect(before, world_describe(AS_IT_IS), "after a load that failed");
    expect_no(handles == handles_hash() && !davit_host_is_busy(fx.host) ? NULL : "",
              "a load that failed has changed a handle, or left a change waiting");
    return true;
}

static void history_play_on(uint64_t seed) {
    history_play(seed);
    game_play(STEPS_AFTER);
}

TEST_EACH(a_load_that_lacks_memory_either_changes_nothing_or_succeeds, 2) {
    static struct transcript loaded, before, unloaded;
    SEEDS_EACH(seed, 2) {
        history_play(seed);
        save(&first);
        keep(&loaded, future());
        keep(&before, world_describe(AS_IT_IS));
        keep(&unloaded, future());

        history_play_on(seed);
        for (refused = 1; refused == 1 || fx.refusals || refused == 0; refused++) {
            if (load_is_refused(before.text, _i)) continue;
            bool lacked = fx.refusals;
            expect(loaded.text, future(), "after a load that did without some memory");
            history_play_on(seed);
            if (!lacked) break;
            fx.refusals = 1;
        }

        /* A host keeps some memory for use again, so it is the later failures that take none. */
        size_t count = refused;
        for (refused = 1 + seed % 7; refused < count; refused += count / 7 + 1) {
            size_t bytes = 0;
            int failures = 0;
            for (; failures < 4 && load_is_refused(before.text, true); failures++) {
                host_collect(fx.host, 0); /* text and lists are otherwise freed in batches */
                expect_no(failures < 3 || fx.bytes <= bytes ? NULL
                                                            : text_of("%zu", fx.bytes - bytes),
                          "failed loads keep taking memory");
                bytes = fx.bytes;
            }
            if (failures < 4) history_play_on(seed);
        }
        expect(unloaded.text, future(), "after loads that failed");
    }
}

/* Those that the host spawns, which do not depend on what start code could do. */
static void expect_spawned_back(const char *wanted) {
    const char *got = world_describe(WHAT_WAS_PARKED);
    for (int number = 1; number < MOST_ACTORS; number++) {
        char line[64];
        snprintf(line, sizeof line, "\na%d is in ", number);
        const char *place = strstr(wanted, line);
        if (!place || strstr(text_of("%.*s", (int)strcspn(place + 1, "\n"), place + 1), "from its"))
            continue;
        expect_no(strstr(got, line) ? NULL : text_of("%s%s", line, files_to_see(wanted, got)),
                  "this actor was lost");
    }
}

TEST_EACH(taking_up_parked_data_without_memory_loses_none_or_says_so, 2) {
    SEEDS_EACH(seed, 5) {
        unsigned active;
        const char *wanted = features_remove(seed, WHAT_WAS_PARKED, &active);
        unsigned installed = game.installed;
        bool lacked = true;
        for (refused = 1; lacked; refused++) {
            game_open(seed, installed);
            expect_ok(load(&first), "it does not load");
            game_install(ALL_FEATURES);
            memory_refuse(&fx, refused, _i);
            features_activate(active);
            lacked = memory_was_refused();
            bool says_so = strstr(fx.log, "cannot take up all the parked data");
            expect_ok(features_activate(active), "they do not activate");
            save(&second);
            expect_ok(load(&second), "it does not load after that");
            /* The first two worlds lose nothing even then, though that is not promised. */
            (says_so && seed >= 2 ? expect_spawned_back : expect_all_back)(wanted);
        }
    }
}
