/* What EnTT's side of every row starts from. Storages are looked up once and keep their capacity
 * between runs, and callbacks are its signals, which only count. */
#ifndef BENCH_ENTT_SCENE_HPP
#define BENCH_ENTT_SCENE_HPP

#include "../bench.h"
#include "../shapes.h"

#include <entt/entity/registry.hpp>

#include <vector>

/* NOLINTBEGIN(misc-non-private-member-variables-in-classes): the rows work on these directly. */
struct scene {
    uint64_t calls = 0;
    entt::registry registry;
    std::vector<entt::entity> entities;

    explicit scene(size_t count) : entities(count) {
    }

    template <typename Type> void count_signals() {
        registry.on_construct<Type>().template connect<&scene::count>(*this);
        registry.on_destroy<Type>().template connect<&scene::count>(*this);
    }

    /* As the class Mover, by EnTT's range calls. */
    void spawn() {
        registry.create(entities.begin(), entities.end());
        registry.insert(entities.begin(), entities.end(), position{1, 0, 0, 0});
        registry.insert(entities.begin(), entities.end(), velocity{1, 0, 0, 0});
        registry.insert(entities.begin(), entities.end(), body{1, 0, 0, 0});
    }

    /* Of each position's `x`. */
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

struct movers : scene {
    explicit movers(size_t count) : scene(count) {
        spawn();
    }
};

/* What an override has to keep, at the least. */
struct kept_base {
    double base;
};
/* NOLINTEND(misc-non-private-member-variables-in-classes) */

template <typename Scene> void *open_scene(size_t count) {
    return new Scene(count);
}

template <typename Scene, sample (*work)(Scene &)> sample run_scene(void *state) {
    return work(*static_cast<Scene *>(state));
}

template <typename Scene> void close_scene(void *state) {
    delete static_cast<Scene *>(state);
}

/* Defines the side that ENTT(name) stands for: `work` on a Scene, which is made from the size. */
#define ENTT_SIDE(name, Scene, work)                                                               \
    extern "C" const side entt_##name = {open_scene<Scene>, run_scene<Scene, work>,                \
                                         close_scene<Scene>}

#endif
