#include "scene.hpp"

namespace {

struct stunned {
    double seconds;
};

struct shuffled : movers {
    explicit shuffled(size_t count) : movers(count) {
        bench_shuffle(entities.data(), count, sizeof(entt::entity));
    }
};

struct readers : movers {
    explicit readers(size_t count) : movers(count) {
        registry.on_construct<glow>().connect<&readers::read>(*this);
    }

    void read(entt::registry &in, entt::entity entity) {
        calls += static_cast<uint64_t>(in.try_get<position>(entity)->x);
    }
};

struct all_stunned : movers {
    explicit all_stunned(size_t count) : movers(count) {
        registry.insert(entities.begin(), entities.end(), stunned{1});
    }
};

sample try_get(shuffled &at) {
    return at.time([&] { at.calls = at.sum(); });
}

template <typename Scene> sample get(Scene &at) {
    const auto &positions = at.registry.template storage<position>();
    return at.time([&] {
        int64_t total = 0;
        for (entt::entity entity : at.entities) {
            if (positions.contains(entity)) total += static_cast<int64_t>(positions.get(entity).x);
        }
        at.calls = static_cast<uint64_t>(total);
    });
}

sample get_absent(movers &at) {
    at.registry.storage<stunned>();
    return at.time([&] {
        uint64_t absent = 0;
        for (entt::entity entity : at.entities) absent += !at.registry.try_get<stunned>(entity);
        at.calls = absent;
    });
}

sample get_two_absent(movers &at) {
    at.registry.storage<stunned>();
    at.registry.storage<glow>();
    return at.time([&] {
        uint64_t absent = 0;
        for (entt::entity entity : at.entities)
            absent += !at.registry.try_get<stunned>(entity) && !at.registry.try_get<glow>(entity);
        at.calls = absent;
    });
}

sample get_in_signals(readers &at) {
    return at.time([&] {
        at.registry.insert(at.entities.begin(), at.entities.end(), glow{});
        at.registry.clear<glow>();
    });
}

sample toggle(all_stunned &at) {
    auto &stuns = at.registry.storage<stunned>();
    sample timed = at.time([&] {
        for (entt::entity entity : at.entities) {
            stuns.remove(entity);
            stuns.emplace(entity, stunned{1});
        }
    });
    return {timed.figure, 1 + stuns.size()};
}

sample toggle_alone(movers &at) {
    auto &stuns = at.registry.storage<stunned>();
    sample timed = at.time([&] {
        for (size_t left = at.entities.size(); left; left--) {
            stuns.emplace(at.entities.back(), stunned{1});
            stuns.remove(at.entities.back());
        }
    });
    return {timed.figure, 1 + stuns.size()};
}

} // namespace

ENTT_SIDE(try_get, shuffled, try_get);
ENTT_SIDE(get, movers, get<movers>);
ENTT_SIDE(get_shuffled, shuffled, get<shuffled>);
ENTT_SIDE(get_absent, movers, get_absent);
ENTT_SIDE(get_two_absent, movers, get_two_absent);
ENTT_SIDE(get_in_signals, readers, get_in_signals);
ENTT_SIDE(toggle, all_stunned, toggle);
ENTT_SIDE(toggle_alone, movers, toggle_alone);
