/* EnTT's snapshot and snapshot loader, with archives that only copy, over memory that is there
 * already and is known to be enough. */
#include "scene.hpp"

#include <entt/entity/snapshot.hpp>

#include <cstring>

namespace {

constexpr size_t field_bytes = sizeof(position) + sizeof(velocity) + sizeof(body);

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

/* NOLINTBEGIN(misc-non-private-member-variables-in-classes): the rows work on these directly. */
struct saved_scene : scene {
    std::vector<unsigned char> saved;

    explicit saved_scene(size_t count) : scene(count), saved(2 * count * field_bytes + 4096) {
        spawn();
        for (size_t i = 0; i < count; i++)
            registry.get<position>(entities[i]).x = static_cast<float>(i % 1000);
        output archive(saved.data());
        archive_all(entt::snapshot(registry), archive);
    }
};
/* NOLINTEND(misc-non-private-member-variables-in-classes) */

sample save(saved_scene &at) {
    output archive(at.saved.data());
    sample timed = at.time([&] { archive_all(entt::snapshot(at.registry), archive); });
    return {timed.figure, static_cast<size_t>(archive.end() - at.saved.data()) >
                              at.entities.size() * field_bytes};
}

/* The registry is emptied first, and keeps its memory. */
sample load(saved_scene &at) {
    at.registry.clear();
    at.registry.storage<entt::entity>().clear();
    input archive(at.saved.data());
    sample timed = at.time([&] { archive_all(entt::snapshot_loader(at.registry), archive); });
    return {timed.figure, at.sum()};
}

} // namespace

ENTT_SIDE(save, saved_scene, save);
ENTT_SIDE(load, saved_scene, load);
