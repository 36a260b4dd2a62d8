// A prospector who touches ore picks it up, if there is room in the pack.
#include <davit/davit.hpp>
#include <physics.h>

struct Lode {
    davit_name item;
    static constexpr davit::type reflection{
        "Lode", davit::field{"item", &Lode::item, {.initial_name = "iron"}}};
};

struct Stack {
    davit_name item;
    int32_t count = 1;
    static constexpr davit::type reflection{"Stack", davit::field{"item", &Stack::item},
                                            davit::field{"count", &Stack::count}};
};

struct Pack {
    davit::list<Stack> stacks;
    static constexpr davit::type reflection{"Pack", davit::field{"stacks", &Pack::stacks}};
};

struct Touch {
    davit_actor other;
    static constexpr davit::type reflection{"touch", davit::field{"other", &Touch::other}};
};

static bool stow(std::vector<Stack> &stacks, davit_name item, double room) {
    Stack *same = nullptr;
    for (Stack &stack : stacks) {
        room -= stack.count;
        if (stack.item.key == item.key) same = &stack;
    }
    if (room < 1) return false;
    if (same)
        same->count++;
    else
        stacks.push_back({item});
    return true;
}

static void describe(davit::scope feature) {
    feature.define<Lode>({.flags = DAVIT_COMPONENT_REPLICATED});
    feature.define<Pack>({.flags = DAVIT_COMPONENT_REPLICATED});
}

static void activate(davit::scope feature) {
    feature.handler({.class_name = "Ore"}, [](davit::scope attachment, davit_actor ore) {
        attachment.check(physics_add_disc(attachment, ore, 0.25F));
    });

    auto lodes = feature.find<const Lode>();
    auto equip = [lodes](davit::scope attachment, davit_actor miner, Pack &pack) {
        attachment.on<Touch>(miner, [=, &pack](const Touch &touch) {
            const Lode *lode = lodes(touch.other); // null too if another miner was first
            std::vector<Stack> stacks = attachment.read(pack.stacks);
            if (!lode || !stow(stacks, lode->item, davit_setting_get(attachment, "pack_size", 0)))
                return;
            attachment.set(miner, &Pack::stacks, stacks);
            attachment.destroy(touch.other);
        });
    };
    feature.handler({.class_name = "Prospector"}, equip);
}

DAVIT_PLUGIN(.on_register = davit::hook<describe>, .on_activate = davit::hook<activate>)
