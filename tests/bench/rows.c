#include "rows.h"

#include "growth_lists.h"
#include "growth_world.h"

#ifdef BENCH_HAS_ENTT
#define ENTT(side) &entt_##side
const bool has_entt = true;
#else
#define ENTT(side) NULL
const bool has_entt = false;
#endif

const struct row rows[] = {
    {"activate", "Activate, one callback each", "EnTT insert", "ns", &davit_activate,
     ENTT(activate), GOAL_FASTER, 2, 0},
    {"deactivate", "Deactivate, one callback each", "EnTT clear", "ns", &davit_deactivate,
     ENTT(deactivate), GOAL_FASTER, 1.5, 0},
    {"fill", "Activate, no callback", "memcpy", "ns", &davit_fill, &bare_fill, GOAL_WITHIN, 2, 0},
    {"attach", "Handler and override, on and off", "EnTT emplace, remove", "ns", &davit_attach,
     ENTT(attach), GOAL_WITHIN, 3, 0},
    {"spawn", "Spawn, three callbacks each", "EnTT registry", "ns", &davit_spawn, ENTT(spawn),
     GOAL_FASTER, 2, 0},
    {"destroy", "Destroy, three callbacks each", "EnTT registry", "ns", &davit_destroy,
     ENTT(destroy), GOAL_FASTER, 2, 0},
    {"cascade", "Cascade destroy, ten children a root", "EnTT, child list", "ns", &davit_cascade,
     ENTT(cascade), GOAL_FASTER, 1.5, 0},
    {"tick", "Tick", "plain array", "ns", &davit_tick, &bare_tick, GOAL_WITHIN, 1.15, 0},
    {"tick-group", "Tick", "EnTT owning group", "ns", &davit_tick, ENTT(tick), GOAL_NONE, 0, 0},
    {"holes", "Tick, half destroyed at random", "EnTT view", "ns", &davit_tick_holes,
     ENTT(tick_holes), GOAL_WITHIN, 1.5, 0},
    {"get", "Random get by handle", "EnTT try_get", "ns", &davit_get, ENTT(get), GOAL_FASTER, 1.2,
     0},
    {"get-storage", "Random get by handle", "EnTT, storage in hand", "ns", &davit_get,
     ENTT(get_storage), GOAL_NONE, 0, 0},
    {"event", "Event, eight listeners", "EnTT dispatcher", "ns", &davit_emit, ENTT(emit),
     GOAL_WITHIN, 1.25, 0},
    {"actor-bytes", "Memory for an actor", "EnTT", "B", &davit_actor_bytes, ENTT(actor_bytes),
     GOAL_AT_MOST, 96, 0},
    {"feature-bytes", "Memory for the feature", "EnTT", "B", &davit_feature_bytes,
     ENTT(feature_bytes), GOAL_AT_MOST, 25, 0},
    {"reload", "Reload a small plugin", "dlopen, dlsym, dlclose", "us", &davit_reload, &bare_reload,
     GOAL_WITHIN, 3, 100},

    WORLD_ROWS(WORLD_ROW) /* ten times the size */
    {"lone-bytes", "Memory, classes with an actor each", "", "KiB", &lone_actor_bytes, NULL,
     GOAL_AT_MOST, 2048, 200},

    {"among", "On and off, 100 actors among others", "1/100 of the others", "us", &among_many,
     &among_few, GOAL_WITHIN, 1.25, 1000000},
    {"switch", "Switch, keeping 500 features on actors", "1/100 of the actors", "us", &switch_many,
     &switch_few, GOAL_WITHIN, 1.25, 100000},
    {"requests", "Spawn, 1,000 unrelated requests", "no requests", "ns", &spawn_requested,
     &spawn_unrequested, GOAL_WITHIN, 1.25, 100000},
    {"load", "Load data features", "1/10 of the features", "ms", &load_many, &load_few, GOAL_WITHIN,
     13, 5000},
    {"staged", "Worst frame of a load, 2 ms budget", "", "ms", &staged_load, NULL, GOAL_NONE, 0,
     500},
    {"reload-fan", "Reload under dependants that request", "1/10 as many", "ms", &reload_fan_many,
     &reload_fan_few, GOAL_IN_STEP, 15, 200},
    {"reload-kinds", "Reload under dependants that define", "1/10 as many", "ms",
     &reload_kinds_many, &reload_kinds_few, GOAL_IN_STEP, 15, 200},
    {"reload-fails", "A reload of those that fails", "1/10 as many", "ms", &reload_fails_many,
     &reload_fails_few, GOAL_IN_STEP, 15, 200},
    {"held", "Hold features one by one, and let go", "1/10 as many", "ms", &held_many, &held_few,
     GOAL_IN_STEP, 15, 200},
    {"held-queued", "Hold features all at once, and let go", "1/10 as many", "ms",
     &held_queued_many, &held_queued_few, GOAL_IN_STEP, 15, 200},
    {"held-chain", "Hold a chain of requirements", "1/10 as many", "ms", &held_chain_many,
     &held_chain_few, GOAL_IN_STEP, 15, 200},
    {"holders", "Features that each hold the next", "1/10 as many", "ms", &holders_many,
     &holders_few, GOAL_IN_STEP, 15, 200},
    {"list", "List the active features", "1/10 as many", "ms", &list_many, &list_few, GOAL_IN_STEP,
     15, 200},
    {"optional", "Activate, an optional feature absent", "1/10 as many", "ms", &optional_many,
     &optional_few, GOAL_IN_STEP, 15, 1000},
    {"services", "Publish, find and remove services", "1/10 as many", "ms", &services_many,
     &services_few, GOAL_IN_STEP, 15, 1000},
    {"providers", "Find the service of each requirement", "1/10 as many", "ms", &providers_many,
     &providers_few, GOAL_IN_STEP, 15, 200},
    {"worlds", "Worlds, from creation to destruction", "1/10 as many", "ms", &worlds_many,
     &worlds_few, GOAL_IN_STEP, 15, 200},
    {"world-services", "A service and an observer a world", "1/10 as many", "ms",
     &world_services_many, &world_services_few, GOAL_IN_STEP, 15, 200},
    {"load-listeners", "Experience listeners", "1/10 as many", "ms", &load_listeners_many,
     &load_listeners_few, GOAL_IN_STEP, 15, 1000},
    {"actions", "Switch between lists of actions", "1/10 as many", "ms", &actions_many,
     &actions_few, GOAL_IN_STEP, 15, 200},
    {"soak", "Soak cycles a second", "", "/s", &soak_rate, NULL, GOAL_NONE, 0, 10000},
    {"reload-each", "Reload each of unrelated features", "1/10 as many", "ms", &reload_each_many,
     &reload_each_few, GOAL_IN_STEP, 15, 500},
    {"same-service", "Features with one name of service", "1/10 as many", "ms", &same_service_many,
     &same_service_few, GOAL_IN_STEP, 15, 500},
    {"same-tick", "Features with one name of tick", "1/10 as many", "ms", &same_tick_many,
     &same_tick_few, GOAL_IN_STEP, 15, 500},
    LIST_ROWS(LIST_ROW)};

const size_t row_count = sizeof rows / sizeof *rows;
