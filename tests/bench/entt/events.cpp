/* A dispatcher has no events for one entity, so these stand against an actor's too. */
#include "scene.hpp"

#include <entt/signal/dispatcher.hpp>

#include <array>

namespace {

struct ping {};

struct hit {
    int32_t amount;
    entt::entity source;
};

void on_ping(uint64_t &total) {
    total++;
}

void on_hit(uint64_t &total, const hit &heard) {
    total += static_cast<uint64_t>(heard.amount);
}

template <typename Event, auto hear, typename Make> sample trigger(scene &at, Make make) {
    entt::dispatcher dispatcher;
    std::array<uint64_t, LISTENERS> totals{};
    for (uint64_t &total : totals) dispatcher.sink<Event>().template connect<hear>(total);
    sample result = at.time([&] {
        for (auto left = static_cast<int32_t>(at.entities.size()); left; left--)
            dispatcher.trigger(make(left));
    });
    for (uint64_t total : totals) result.proof += total;
    return result;
}

sample trigger_pings(scene &at) {
    return trigger<ping, on_ping>(at, [](int32_t) { return ping{}; });
}

sample trigger_hits(scene &at) {
    return trigger<hit, on_hit>(at, [](int32_t amount) { return hit{amount, entt::null}; });
}

} // namespace

ENTT_SIDE(event_bare, scene, trigger_pings);
ENTT_SIDE(event_struct, scene, trigger_hits);
