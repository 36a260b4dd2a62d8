// A C++ plugin. std::make_shared brings a unique symbol, which would keep a library mapped for
// ever; davit_add_plugin() hides it, so this one unloads.
#include <davit/davit.hpp>

#include <memory>

static void activate(davit::scope feature) {
    // The scope owns the lambda, and destroys its captures before the library closes.
    auto lines = std::make_shared<std::vector<std::string>>();
    feature.on("dawn", [feature, lines](const davit_event &event) {
        lines->emplace_back(event.text);
        if (lines->size() > 8) lines->erase(lines->begin());
        davit_log(feature, DAVIT_LOG_INFO, "entry %zu: %s", lines->size(), lines->back().c_str());
    });
}

DAVIT_PLUGIN(.on_activate = davit::hook<activate>)
