#include "scene.hpp"

#include <cstdlib>

namespace {

/* An intrusive child list, which needs no allocation for each owner. */
struct kin {
    entt::entity first_child, next_sibling;
};

/* NOLINTBEGIN(misc-non-private-member-variables-in-classes): the rows work on these directly. */
struct counted : scene {
    explicit counted(size_t count) : scene(count) {
        count_signals<position>();
        count_signals<velocity>();
        count_signals<body>();
    }
};

struct varied : scene {
    std::vector<position> positions;
    std::vector<velocity> velocities;

    explicit varied(size_t count) : scene(count), positions(count), velocities(count) {
        vary_motion(positions.data(), velocities.data(), count);
    }
};

struct watched : scene {
    explicit watched(size_t count) : scene(count) {
        registry.on_construct<body>().connect<&scene::count>(*this);
    }
};

struct boosted : scene {
    entt::storage_for_t<kept_base> &boosts = registry.storage<kept_base>();
    entt::storage_for_t<body> &bodies = registry.storage<body>();

    explicit boosted(size_t count) : scene(count) {
        registry.on_construct<body>().connect<&boosted::attach>(*this);
    }

    void attach(entt::entity entity) {
        calls++;
        boosts.emplace(entity, kept_base{bodies.get(entity).mass++});
    }
};
/* NOLINTEND(misc-non-private-member-variables-in-classes) */

void destroy_all(scene &at) {
    at.registry.destroy(at.entities.begin(), at.entities.end());
}

/* One at a time, as the things of a game come. */
template <typename Position, typename Velocity>
void spawn_each(scene &at, Position place, Velocity speed) {
    auto &positions = at.registry.storage<position>();
    auto &velocities = at.registry.storage<velocity>();
    auto &bodies = at.registry.storage<body>();
    for (size_t i = 0; i < at.entities.size(); i++) {
        entt::entity entity = at.entities[i] = at.registry.create();
        positions.emplace(entity, place(i));
        velocities.emplace(entity, speed(i));
        bodies.emplace(entity, body{1, 0, 0, 0});
    }
}

sample spawn(counted &at) {
    sample result = at.time([&] { at.spawn(); });
    destroy_all(at);
    return result;
}

sample destroy(counted &at) {
    at.spawn();
    return at.time([&] { destroy_all(at); });
}

template <typename Storage> void destroy_tree(scene &at, Storage &kins, entt::entity top) {
    for (entt::entity child = kins.get(top).first_child; child != entt::null;) {
        entt::entity next = kins.get(child).next_sibling;
        destroy_tree(at, kins, child);
        child = next;
    }
    at.registry.destroy(top);
}

sample cascade(counted &at) {
    auto &kins = at.registry.storage<kin>();
    at.spawn();
    for (size_t i = 0; i < at.entities.size(); i++) {
        kin &added = kins.emplace(at.entities[i], kin{entt::null, entt::null});
        if (i % FAMILY == 0) continue;
        kin &owner = kins.get(at.entities[i - i % FAMILY]);
        added.next_sibling = owner.first_child;
        owner.first_child = at.entities[i];
    }
    return at.time([&] {
        for (size_t i = 0; i < at.entities.size(); i += FAMILY)
            destroy_tree(at, kins, at.entities[i]);
    });
}

template <typename Work> sample spawn_by(scene &at, Work work) {
    double figure = at.time(work).figure;
    sample result = {figure, at.sum()};
    destroy_all(at);
    return result;
}

sample spawn_values(varied &at) {
    return spawn_by(at, [&] {
        spawn_each(
            at, [&](size_t i) { return at.positions[i]; },
            [&](size_t i) { return at.velocities[i]; });
    });
}

template <typename Scene> sample come_and_go(Scene &at) {
    return at.time([&] {
        spawn_each(
            at,
            [](size_t) {
                return position{1, 0, 0, 0};
            },
            [](size_t) {
                return velocity{1, 0, 0, 0};
            });
        for (entt::entity entity : at.entities) at.registry.destroy(entity);
    });
}

sample spawn_many(varied &at) {
    return spawn_by(at, [&] {
        at.registry.create(at.entities.begin(), at.entities.end());
        at.registry.insert<position>(at.entities.begin(), at.entities.end(), at.positions.begin());
        at.registry.insert<velocity>(at.entities.begin(), at.entities.end(), at.velocities.begin());
        at.registry.insert(at.entities.begin(), at.entities.end(), body{1, 0, 0, 0});
    });
}

sample destroy_many(scene &at) {
    at.spawn();
    sample timed = at.time([&] { destroy_all(at); });
    return {timed.figure, 1 + at.registry.storage<body>().size()};
}

sample weigh(void *size) {
    scene at(*static_cast<size_t *>(size));
    size_t before = heap_in_use();
    at.spawn();
    double bytes = static_cast<double>(heap_in_use()) - static_cast<double>(before);
    return {bytes / static_cast<double>(at.entities.size()), at.registry.storage<body>().size()};
}

} // namespace

ENTT_SIDE(spawn, counted, spawn);
ENTT_SIDE(destroy, counted, destroy);
ENTT_SIDE(cascade, counted, cascade);
ENTT_SIDE(spawn_values, varied, spawn_values);
ENTT_SIDE(watched, watched, come_and_go<watched>);
ENTT_SIDE(boosted, boosted, come_and_go<boosted>);
ENTT_SIDE(spawn_many, varied, spawn_many);
ENTT_SIDE(destroy_many, scene, destroy_many);
extern "C" const side entt_actor_bytes = {open_size, weigh, std::free};
