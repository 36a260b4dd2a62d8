/* EnTT's side of each comparison. Storages are looked up once and keep their capacity between runs,
 * and callbacks are its signals, which only count. */
#include "bench.h"
#include "shapes.h"

#include <entt/entity/registry.hpp>
#include <entt/entity/snapshot.hpp>
#include <entt/signal/dispatcher.hpp>

#include <array>
#include <cstdlib>
#include <cstring>
#include <vector>

namespace {

/* An intrusive child list, which needs no allocation for each owner. */
struct kin {
    entt::entity first_child, next_sibling;
};

struct boost {
    double base;
};

struct ping {};

/* NOLINTBEGIN(misc-non-private-member-variables-in-classes): the rows work on these directly. */
struct counter {
    uint64_t *calls;
    void operator()() const {
        ++*calls;
    }
};

struct scene {
    uint64_t calls = 0;
    entt::registry registry;
    std::vector<entt::entity> entities;
    std::vector<unsigned char> saved;

    explicit scene(size_t count) : entities(count) {
    }

    template <typename Type> void count_signals() {
        registry.on_construct<Type>().template connect<&scene::count>(*this);
        registry.on_destroy<Type>().template connect<&scene::count>(*this);
    }

    void spawn() {
        auto &positions = registry.storage<position>();
        auto &velocities = registry.storage<velocity>();
        auto &bodies = registry.storage<body>();
        for (entt::entity &entity : entities) {
            entity = registry.create();
            positions.emplace(entity, position{1, 0, 0, 0});
            velocities.emplace(entity, velocity{1, 0, 0, 0});
            bodies.emplace(entity, body{1, 0, 0, 0});
        }
    }

    void add_glow() {
        registry.insert<glow>(entities.begin(), entities.end(), glow{1, 0, 0});
    }

    uint64_t sum() {
        int64_t total = 0;
        for (entt::entity entity : entities) {
            if (const position *found = registry.try_get<position>(entity))
                total += static_cast<int64_t>(found->x);
        }
        return static_cast<uint64_t>(total);
    }

    /* Times `work` for each entity, and counts its callbacks. */
    template <typename Work> sample time(Work work, size_t repeats = 1) {
        calls = 0;
        uint64_t started = watch_start();
        work();
        double figure = watch_stop(started, entities.size() * repeats);
        return {figure, calls};
    }

    void count() {
        calls++;
    }
};
/* NOLINTEND(misc-non-private-member-variables-in-classes) */

void *open_movers(size_t count) {
    auto *made = new scene(count);
    made->spawn();
    made->count_signals<glow>();
    return made;
}

void *open_counted(size_t count) {
    auto *made = new scene(count);
    made->count_signals<position>();
    made->count_signals<velocity>();
    made->count_signals<body>();
    return made;
}

void *open_shuffled(size_t count) {
    auto *made = static_cast<scene *>(open_movers(count));
    bench_shuffle(made->entities.data(), count, sizeof(entt::entity));
    return made;
}

void *open_holes(size_t count) {
    auto *made = static_cast<scene *>(open_shuffled(count));
    for (size_t i = count / 2; i < count; i++) made->registry.destroy(made->entities[i]);
    made->entities.resize(count / 2);
    return made;
}

void close_scene(void *state) {
    delete static_cast<scene *>(state);
}

sample activate(scene &at) {
    sample result = at.time([&] { at.add_glow(); });
    at.registry.clear<glow>();
    return result;
}

sample deactivate(scene &at) {
    at.add_glow();
    return at.time([&] { at.registry.clear<glow>(); });
}

/* It keeps the base and puts it back, which is the least that an override must do. */
sample attach(scene &at) {
    auto &boosts = at.registry.storage<boost>();
    auto &bodies = at.registry.storage<body>();
    return at.time([&] {
        for (entt::entity entity : at.entities) {
            at.calls++;
            boosts.emplace(entity, boost{bodies.get(entity).mass++});
        }
        for (entt::entity entity : at.entities) {
            bodies.get(entity).mass = boosts.get(entity).base;
            boosts.remove(entity);
        }
    });
}

void destroy_all(scene &at) {
    for (entt::entity entity : at.entities) at.registry.destroy(entity);
}

sample spawn(scene &at) {
    sample result = at.time([&] { at.spawn(); });
    destroy_all(at);
    return result;
}

sample destroy(scene &at) {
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

sample cascade(scene &at) {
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

template <typename Movers> sample tick(scene &at, Movers movers) {
    auto frames = [&] {
        for (int i = 0; i < TICKS; i++)
            movers.each([](position &place, const velocity &speed) { move_one(&place, &speed); });
    };
    double figure = at.time(frames, TICKS).figure;
    return {figure, at.sum()};
}

sample tick_group(scene &at) {
    return tick(at, at.registry.group<position, velocity>());
}

sample tick_view(scene &at) {
    return tick(at, at.registry.view<position, velocity>());
}

sample get(scene &at) {
    return at.time([&] { at.calls = at.sum(); });
}

sample get_from_storage(scene &at) {
    const auto &positions = at.registry.storage<position>();
    return at.time([&] {
        int64_t total = 0;
        for (entt::entity entity : at.entities) {
            if (positions.contains(entity)) total += static_cast<int64_t>(positions.get(entity).x);
        }
        at.calls = static_cast<uint64_t>(total);
    });
}

sample emit(scene &at) {
    entt::dispatcher dispatcher;
    std::array<counter, LISTENERS> listeners{};
    for (counter &listener : listeners) {
        listener.calls = &at.calls;
        dispatcher.sink<ping>().connect<&counter::operator()>(listener);
    }
    return at.time([&] {
        for (size_t left = at.entities.size(); left; left--) dispatcher.trigger(ping{});
    });
}

template <bool the_feature> sample weigh(void *state) {
    size_t count = *static_cast<size_t *>(state);
    scene at(count);
    size_t before = heap_in_use();
    at.spawn();
    if (the_feature) {
        before = heap_in_use();
        at.add_glow();
    }
    double bytes = static_cast<double>(heap_in_use()) - static_cast<double>(before);
    return {bytes / static_cast<double>(count),
            the_feature ? at.registry.storage<glow>().size() : at.registry.storage<body>().size()};
}

/* Archives that only copy, over memory that is there already and is known to be enough. */
class output {
  public:
    explicit output(unsigned char *start) : at(start) {
    }
    template <typename Type> void operator()(const Type &value) {
        std::memcpy(at, &value, sizeof value);
        at += sizeof value;
    }
    const unsigned char *end() const {
        return at;
    }

  private:
    unsigned char *at;
};

class input {
  public:
    explicit input(const unsigned char *start) : at(start) {
    }
    template <typename Type> void operator()(Type &value) {
        std::memcpy(&value, at, sizeof value);
        at += sizeof value;
    }

  private:
    const unsigned char *at;
};

template <typename Snapshot, typename Archive>
void archive_all(Snapshot snapshot, Archive &archive) {
    snapshot.template get<entt::entity>(archive)
        .template get<position>(archive)
        .template get<velocity>(archive)
        .template get<body>(archive);
}

constexpr size_t field_bytes = sizeof(position) + sizeof(velocity) + sizeof(body);

sample save(scene &at) {
    output archive(at.saved.data());
    sample timed = at.time([&] { archive_all(entt::snapshot(at.registry), archive); });
    return {timed.figure, static_cast<size_t>(archive.end() - at.saved.data()) >
                              at.entities.size() * field_bytes};
}

void *open_saved(size_t count) {
    auto *made = static_cast<scene *>(open_movers(count));
    for (size_t i = 0; i < count; i++)
        made->registry.get<position>(made->entities[i]).x = static_cast<float>(i % 1000);
    made->saved.resize(2 * count * field_bytes + 4096);
    save(*made);
    return made;
}

/* The registry is emptied first, and keeps its memory. */
sample load(scene &at) {
    at.registry.clear();
    at.registry.storage<entt::entity>().clear();
    input archive(at.saved.data());
    sample timed = at.time([&] { archive_all(entt::snapshot_loader(at.registry), archive); });
    return {timed.figure, at.sum()};
}

template <sample (*work)(scene &)> sample run(void *state) {
    return work(*static_cast<scene *>(state));
}

} // namespace

const side entt_activate = {open_movers, run<activate>, close_scene};
const side entt_deactivate = {open_movers, run<deactivate>, close_scene};
const side entt_attach = {open_movers, run<attach>, close_scene};
const side entt_spawn = {open_counted, run<spawn>, close_scene};
const side entt_destroy = {open_counted, run<destroy>, close_scene};
const side entt_cascade = {open_counted, run<cascade>, close_scene};
const side entt_tick = {open_movers, run<tick_group>, close_scene};
const side entt_tick_holes = {open_holes, run<tick_view>, close_scene};
const side entt_get = {open_shuffled, run<get>, close_scene};
const side entt_get_storage = {open_shuffled, run<get_from_storage>, close_scene};
const side entt_emit = {open_counted, run<emit>, close_scene};
const side entt_save = {open_saved, run<save>, close_scene};
const side entt_load = {open_saved, run<load>, close_scene};
const side entt_actor_bytes = {open_size, weigh<false>, std::free};
const side entt_feature_bytes = {open_size, weigh<true>, std::free};
