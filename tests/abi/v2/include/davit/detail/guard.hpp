// Keeps exceptions out of the host, in C++11 and later. It is part of plugin.h, and nothing here is
// for direct use.
#ifndef DAVIT_DETAIL_GUARD_HPP
#define DAVIT_DETAIL_GUARD_HPP

extern "C++" {
#include <exception>

namespace davit_detail {

// From a catch block: as fail(), for an exception with a status of its own, and otherwise DAVIT_OK.
// It is null unless the plugin uses davit.hpp, since it needs more of the C++ runtime.
__attribute__((weak, visibility("hidden"))) davit_status fail_with_status(davit_scope) noexcept;

// From a catch block: records the exception as the cause of a failure, and gives its status.
inline davit_status fail(davit_scope scope) noexcept {
    if (fail_with_status) DAVIT_TRY(fail_with_status(scope));
    try {
        throw;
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
    static const davit_plugin *plugin() noexcept {
        // A plugin that is linked without the C++ runtime cannot throw, so it never reaches these.
        // Whatever throws brings in all of them, even from a static runtime.
        DAVIT_DETAIL_WEAK("__gxx_personality_v0, __cxa_begin_catch, __cxa_end_catch, "
                          "__cxa_rethrow, __cxa_call_terminate, _ZSt9terminatev, _ZTISt9exception");
#ifndef __cpp_rtti // the compiler then makes its own typeinfo for std::exception
        DAVIT_DETAIL_WEAK("_ZTVN10__cxxabiv117__class_type_infoE");
#endif

        // By hand, because a static with an initialiser would call the runtime for its lock.
        static davit_plugin made;
        static bool locked;
        while (__atomic_test_and_set(&locked, __ATOMIC_ACQUIRE)) continue;
        if (!made.size) made = make();
        __atomic_clear(&locked, __ATOMIC_RELEASE);
        return &made;
    }

  private:
    typedef davit_state_desc davit_plugin::*state_member;

    static davit_plugin make() noexcept {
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
