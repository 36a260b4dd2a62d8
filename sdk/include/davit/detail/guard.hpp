// Keeps exceptions out of the host, in C++11 and later. It is part of plugin.h, and nothing here is
// for direct use.
#ifndef DAVIT_DETAIL_GUARD_HPP
#define DAVIT_DETAIL_GUARD_HPP

extern "C++" {
#include <exception>
#include <new>

namespace davit_detail {

// An exception that knows which status it stands for.
class failure : public std::exception {
  public:
    failure(davit_status status, const char *cause) noexcept : status_(status) {
        (void)snprintf(cause_, sizeof cause_, "%s", *cause ? cause : davit_status_name(status));
    }
    davit_status status() const noexcept {
        return status_;
    }
    const char *what() const noexcept override {
        return cause_;
    }

  private:
    davit_status status_;
    char cause_[516]; // room for any cause, and no padding
};

// From a catch block: records the exception as the cause of a failure, and gives its status.
inline davit_status fail(davit_scope scope) noexcept {
    try {
        throw;
    } catch (const failure &error) {
        scope.table->error_set(scope, error.what());
        return error.status();
    } catch (const std::bad_alloc &error) {
        scope.table->error_set(scope, error.what());
        return DAVIT_NO_MEMORY;
    } catch (const std::exception &error) {
        return davit_fail(scope, "exception: %s", error.what());
    } catch (...) {
        return davit_fail(scope, "an exception that is no std::exception");
    }
}

// The same, for a callback that has no way to fail.
inline void report(davit_scope scope, const char *callback) noexcept {
    fail(scope);
    davit_log(scope, DAVIT_LOG_ERROR, "%s failed: %s", callback, davit_error(scope));
}

// The same, for a `save` hook. With no buffer there is no scope, so it asks to be called again.
inline size_t fail_save(const void *buffer, size_t capacity) noexcept {
    if (!buffer) return 0;
    fail(davit_state_scope(buffer, capacity));
    return capacity + 1;
}

// The `version` of what davit.hpp saves. State of this version is an object, which its `restore`
// constructs.
enum : uint32_t { object_version = 0xc0b1ec01 };

// The plugin that Source::get() gives, with a try block around each hook.
template <class Source> class guarded {
  public:
    static davit_plugin plugin() noexcept {
        davit_plugin made = Source::get();
        if (made.on_register || is_object(made.host_state)) made.on_register = on_register;
        if (made.on_load) made.on_load = on_load;
        if (made.on_activate || is_object(made.world_state)) made.on_activate = on_activate;
        if (made.on_commit) made.on_commit = on_commit;
        if (made.on_restore) made.on_restore = on_restore;
        guard<&davit_plugin::host_state>(made);
        guard<&davit_plugin::world_state>(made);
        return made;
    }

  private:
    typedef davit_state_desc davit_plugin::*state_member;

    static bool is_object(const davit_state_desc &desc) {
        return desc.version == object_version;
    }

    // Restoring no bytes makes the object if it is not there, and otherwise leaves it alone.
    static davit_status construct(const davit_state_desc &desc, void *state, davit_scope home) {
        return desc.restore(state, desc.version, &home, 0);
    }

    static davit_status run(davit_status (*hook)(davit_scope), davit_scope feature) noexcept try {
        return hook ? hook(feature) : DAVIT_OK;
    } catch (...) {
        return fail(feature);
    }

    static davit_status on_register(davit_scope feature) noexcept {
        if (is_object(Source::get().host_state))
            DAVIT_TRY(construct(Source::get().host_state, davit_host_state(feature), feature));
        return run(Source::get().on_register, feature);
    }

    static davit_status on_load(davit_scope feature) noexcept {
        return run(Source::get().on_load, feature);
    }

    static davit_status on_activate(davit_scope feature) noexcept {
        if (is_object(Source::get().world_state))
            DAVIT_TRY(construct(Source::get().world_state, davit_world_state(feature), feature));
        return run(Source::get().on_activate, feature);
    }

    static void on_commit(davit_scope feature) noexcept try {
        Source::get().on_commit(feature);
    } catch (...) {
        report(feature, "on_commit");
    }

    static davit_status on_restore(davit_scope feature, const char *saved_version) noexcept try {
        return Source::get().on_restore(feature, saved_version);
    } catch (...) {
        return fail(feature);
    }

    template <state_member Which>
    static size_t save(const void *state, void *buffer, size_t capacity) noexcept try {
        return (Source::get().*Which).save(state, buffer, capacity);
    } catch (...) {
        return fail_save(buffer, capacity);
    }

    template <state_member Which>
    static davit_status restore(void *state, uint32_t version, const void *buffer,
                                size_t size) noexcept try {
        return (Source::get().*Which).restore(state, version, buffer, size);
    } catch (...) {
        return fail(davit_state_scope(buffer, size));
    }

    template <state_member Which> static void guard(davit_plugin &made) {
        if ((made.*Which).save) (made.*Which).save = save<Which>;
        if ((made.*Which).restore) (made.*Which).restore = restore<Which>;
    }
};

} // namespace davit_detail
}

#endif
