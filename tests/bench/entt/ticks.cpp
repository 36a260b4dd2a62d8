/* Every loop is over a group, which owns all that it can. */
#include "../../fixtures/bench/systems/scenes.h"
#include "scene.hpp"

#include <tuple>
#include <utility>

namespace {

template <size_t Percent> struct thinned : scene {
    explicit thinned(size_t count) : scene(count) {
        registry.group<position, velocity>();
        spawn();
        if (Percent) bench_shuffle(entities.data(), count, sizeof(entt::entity));
        registry.destroy(entities.begin(), entities.begin() + count * Percent / 100);
        entities.erase(entities.begin(), entities.begin() + count * Percent / 100);
    }
};

template <typename Movers> sample move(Movers &at) {
    auto group = at.registry.template group<position, velocity>();
    auto frames = [&] {
        for (int i = 0; i < TICKS; i++)
            group.each([](position &place, const velocity &speed) { move_one(&place, &speed); });
    };
    double figure = at.time(frames, TICKS).figure;
    return {figure, at.sum()};
}

template <unsigned Number> struct numbered : boost {};

/* Only one group can own the positions, so each owns its boost and looks the position up. */
template <const cast &Cast, typename = std::make_integer_sequence<unsigned, Cast.boosts>>
class systems;

template <const cast &Cast, unsigned... Number>
class systems<Cast, std::integer_sequence<unsigned, Number...>> : public scene {
  public:
    explicit systems(size_t count) : scene(count) {
        for (unsigned of = 0; of < Cast.classes; of++) {
            size_t start = cast_start(Cast, of, count), end = cast_start(Cast, of + 1, count);
            make(of, &entities[start], end - start);
            bench_shuffle(&entities[start], end - start, sizeof(entt::entity));
        }
    }

    void churn() {
        for (unsigned of = 0; of < Cast.classes; of++) {
            victims chosen = cast_victims(Cast, of, entities.size(), frame);
            entt::entity *first = &entities[chosen.first];
            registry.destroy(first, first + chosen.count);
            make(of, first, chosen.count);
        }
        frame++;
    }

    void tick() {
        (std::get<Number>(groups).each([](boost &by, position &at) { boost_one(&at, &by); }), ...);
    }

  private:
    template <unsigned Which> static auto group_of(entt::registry &registry) {
        return registry.group<numbered<Which>>(entt::get<position>);
    }

    void make(unsigned of, entt::entity *first, size_t count) {
        registry.create(first, first + count);
        registry.insert(first, first + count, position{1, 0, 0, 0});
        ((cast_has_boost(Cast, of, Number)
              ? registry.insert(first, first + count, numbered<Number>{{1, 0}})
              : void()),
         ...);
    }

    std::tuple<decltype(group_of<Number>(registry))...> groups{group_of<Number>(registry)...};
    size_t frame = 0;
};

template <typename Systems, bool Churns> sample play(Systems &at) {
    auto frames = [&] {
        for (int i = 0; i < TICKS; i++) {
            if constexpr (Churns) at.churn();
            at.tick();
        }
    };
    double figure = at.time(frames, TICKS).figure;
    return {figure, at.sum()};
}

constexpr cast many_classes = MANY_CLASSES, seven_systems = SEVEN_SYSTEMS;
using many = systems<many_classes>;
using seven = systems<seven_systems>;

} // namespace

ENTT_SIDE(tick, thinned<0>, move);
ENTT_SIDE(few_holes, thinned<10>, move);
ENTT_SIDE(many_holes, thinned<50>, move);
ENTT_SIDE(classes, many, (play<many, false>));
ENTT_SIDE(systems, seven, (play<seven, false>));
ENTT_SIDE(churn, seven, (play<seven, true>));
