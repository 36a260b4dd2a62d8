// A C++ plugin. std::make_shared brings a unique symbol, which would keep a library mapped for
// ever; davit_add_plugin() hides it, so this one unloads. No exception may leave a callback.
#include <davit/plugin.h>

#include <memory>
#include <new>
#include <string>
#include <vector>

namespace {

struct diary {
    std::vector<std::shared_ptr<std::string>> lines;
};

void write(davit_scope scope, const davit_event *event, void *user) noexcept try {
    auto &lines = static_cast<diary *>(user)->lines;
    lines.push_back(std::make_shared<std::string>(event->text));
    if (lines.size() > 8) lines.erase(lines.begin());
    davit_log(scope, DAVIT_LOG_INFO, "entry %zu: %s", lines.size(), lines.back()->c_str());
} catch (const std::bad_alloc &) {
    davit_log(scope, DAVIT_LOG_WARNING, "no memory for an entry");
}

davit_status activate(davit_scope feature) noexcept {
    auto *book = new (std::nothrow) diary;
    if (!book) return DAVIT_NO_MEMORY;
    // The ledger runs the destructor, and does so before the library closes.
    auto destroy = [](void *data) { delete static_cast<diary *>(data); };
    DAVIT_TRY(davit_undo_add(feature, "diary", destroy, book, nullptr));
    return davit_event_subscribe(feature, DAVIT_NO_ACTOR, "dawn", write, book, nullptr);
}

} // namespace

DAVIT_PLUGIN(.on_activate = activate)
