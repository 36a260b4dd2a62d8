#include "tools/soak/scenarios.h"

enum { MOST_PARTS = 32, WALKS_A_PART = 16 };

const struct scenario scenarios[] = {
    {"survey", soak_survey, SUITS_ALL},
    {"freed_memory", soak_freed_memory, SUITS_PLUGINS},
    {"earlier_actors", soak_earlier_actors, SUITS_ALL},
    {"later_actors", soak_later_actors, SUITS_ALL},
    {"dead_actors", soak_dead_actors, SUITS_ALL},
    {"withdrawn_facts", soak_withdrawn_facts, SUITS_FEATURES},
    {"reactivation", soak_reactivation, SUITS_ALL},
    {"arrival_order", soak_arrival_order, SUITS_FEATURES},
    {"activation_order", soak_activation_order, SUITS_FEATURES},
    {"partners", soak_partners, SUITS_FEATURES},
    {"fact_order", soak_fact_order, SUITS_FEATURES},
    {"play", soak_play, SUITS_ALL},
    {"own_script", soak_own_script, SUITS_FEATURES},
    {"cut_short", soak_cut_short, SUITS_PLUGINS},
    {"long_waits", soak_long_waits, SUITS_PLUGINS},
    {"varied_values", soak_varied_values, SUITS_PLUGINS},
    {"left_behind", soak_left_behind, SUITS_PLUGINS},
    {"two_worlds", soak_two_worlds, SUITS_ALL},
    {"server_and_client", soak_server_and_client, SUITS_ALL},
    {"shared_feature", soak_shared_feature, SUITS_FEATURES},
    {"failed_action", soak_actions, SUITS_ALL},
    {"cycles", soak_cycles, SUITS_ALL},
    {"churn", soak_churn, SUITS_ALL},
    {"flickering_facts", soak_flickering_facts, SUITS_PLUGINS},
    {"other_worlds", soak_other_worlds, SUITS_PLUGINS},
    {"reload", soak_reload, SUITS_FEATURES},
    {"save_and_load", soak_save_and_load, SUITS_ALL},
    {"random_walk", soak_walks, SUITS_ALL},
    {"failed_allocation", soak_allocations, SUITS_ALL},
};
const size_t scenario_count = COUNT_OF(scenarios);

size_t scenario_parts(const struct scenario *scenario, const struct campaign *campaign) {
    if ((campaign->chosen.count && !words_have(&campaign->chosen, scenario->name)) ||
        (scenario->suits != SUITS_ALL && campaign->target->is_experience) ||
        (scenario->suits == SUITS_PLUGINS && campaign->interests.is_data))
        return 0;
    uint64_t parts = 1;
    if (scenario->run == soak_walks) parts = (walks_count(campaign) - 1) / WALKS_A_PART + 1;
    if (scenario->run == soak_allocations && allocations_all_fail(campaign))
        parts = (MOST_PARTS - 1) / campaign->shard_count + 1;
    return parts < MOST_PARTS ? (size_t)parts : MOST_PARTS;
}
