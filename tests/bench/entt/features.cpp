#include "scene.hpp"

#include <cstdlib>

namespace {

struct glowing : movers {
    explicit glowing(size_t count) : movers(count) {
        count_signals<glow>();
    }
};

void add_glow(scene &at) {
    at.registry.insert(at.entities.begin(), at.entities.end(), glow{1, 0, 0});
}

sample glow_on_and_off(glowing &at) {
    return at.time([&] {
        add_glow(at);
        at.registry.clear<glow>();
    });
}

/* It keeps each base and puts it back. */
sample boost_on_and_off(movers &at) {
    auto &boosts = at.registry.storage<kept_base>();
    auto &bodies = at.registry.storage<body>();
    return at.time([&] {
        for (auto [entity, its] : bodies.each()) boosts.emplace(entity, kept_base{its.mass++});
        at.calls = boosts.size();
        for (auto [entity, kept] : boosts.each()) bodies.get(entity).mass = kept.base;
        boosts.clear();
    });
}

sample weigh(void *size) {
    movers at(*static_cast<size_t *>(size));
    size_t before = heap_in_use();
    add_glow(at);
    double bytes = static_cast<double>(heap_in_use()) - static_cast<double>(before);
    return {bytes / static_cast<double>(at.entities.size()), at.registry.storage<glow>().size()};
}

} // namespace

ENTT_SIDE(glow, glowing, glow_on_and_off);
ENTT_SIDE(boost, movers, boost_on_and_off);
extern "C" const side entt_feature_bytes = {open_size, weigh, std::free};
