// Goes through davit.hpp, and keeps members whose bytes are in the stored saves.
#include <davit/davit.hpp>

#include <map>

struct Page {
    int32_t ticks = 0;
    std::vector<float> weights;
    static constexpr davit::type reflection{"Page", davit::field{"ticks", &Page::ticks},
                                            davit::keep{"weights", &Page::weights}};
};

struct Ripe {
    float weight = 0;
    static constexpr davit::type reflection{"ripe", davit::field{"weight", &Ripe::weight}};
};

struct Book {
    std::map<std::string, int> counts;
    static constexpr davit::type reflection{"Book", davit::keep{"counts", &Book::counts}};
};

static void describe(davit::scope feature) {
    feature.define<Page>([](Page &page) { page.ticks++; });
}

static void activate(davit::scope feature) {
    feature.handler({.class_name = "Tree"},
                    [feature](davit::scope attachment, davit_actor tree, Page &page) {
                        attachment.on<Ripe>(tree, [feature, &page](const Ripe &ripe) {
                            page.weights.push_back(ripe.weight);
                            feature.world_state<Book>().counts["ripe"]++;
                        });
                    });
    feature.command(
        {"page", "ACTOR"}, [feature, pages = feature.find<Page>()](const davit_value *arguments) {
            std::string line = std::to_string(feature.world_state<Book>().counts["ripe"]) + ":";
            for (const float weight : pages(arguments->as.actor)->weights)
                line += " " + std::to_string(static_cast<int>(weight));
            return line;
        });
}

DAVIT_PLUGIN(.world_state = davit::state<Book>, .on_register = davit::hook<describe>,
             .on_activate = davit::hook<activate>)
