// The SDK for C++20: lambdas as callbacks, and structs with constructors as components and state.
// For all else, use the C calls: a davit::scope is a davit_scope. See docs/cpp.md.
//
// A call here throws davit::error where the C call would fail. No exception reaches the host: from
// a hook or a handler it is a failure, and from any other callback it is logged.
#ifndef DAVIT_DAVIT_HPP
#define DAVIT_DAVIT_HPP

#if !defined(__cplusplus) || __cplusplus < 202002L || !defined(__cpp_exceptions)
#error "davit.hpp needs C++20 with exceptions; without them, use <davit/plugin.h>"
#else

#include "handles.hpp"

#include <vector>

namespace davit {

// A handle, to copy and capture freely. The scope owns each callable that it is given, and destroys
// that when it closes, newest first.
class scope : public davit_scope {
  public:
    scope() : davit_scope{} {
    }
    scope(davit_scope handle) : davit_scope(handle) {
    }

    // Throws if a C call has failed: feature.check(davit_tag_add(feature, actor, "hot", nullptr)).
    void check(davit_status status) const {
        davit_detail::check(*this, status);
    }

    // Opens a scope inside this one. davit_scope_close() closes it early.
    scope open(const char *label) const {
        scope child;
        check(davit_scope_open(*this, label, &child));
        return child;
    }

    // Runs run_once() when the scope closes or, if this call fails, before it returns.
    template <class F> entry undo(F run_once) const {
        struct deferred {
            F function;
            davit_scope owner;
        };
        auto run = [](void *data) noexcept {
            auto *self = static_cast<deferred *>(data);
            try {
                self->function();
            } catch (...) {
                davit_detail::report(self->owner, "an undo");
            }
            delete self;
        };
        auto *data = new (std::nothrow) deferred{std::move(run_once), *this};
        if (!data) {
            run_once(); // NOLINT(bugprone-use-after-move): a failed `new` has moved nothing
            throw std::bad_alloc();
        }
        entry made;
        made.home_ = *this;
        check(davit_undo_add(*this, "deferred", run, data, &made.undo_));
        return made;
    }

    // Defines the component type T, from on_register. T gives its name, fields, `created`,
    // `post_load`, `destroyed`, `save` and `restore`; `desc` may give the rest.
    template <class T> void define(davit_component_desc desc = {}) const {
        davit_detail::component<T>::define(*this, desc);
    }

    // The same, with the type's own tick. Its first component is T, and the others are defined.
    template <class T, class F> void define(davit_component_desc desc, F run) const {
        using typed = davit_detail::tick<F>;
        static_assert(typed::template starts_with<T>(),
                      "davit: the first component of a type's tick is that type");
        const typename typed::needs needs(*this, true);
        desc.tick = typed::run;
        desc.tick_flags = typed::flags(desc.tick_flags);
        desc.tick_with = needs.names.data() + 1;
        connect(std::move(run), DAVIT_NO_ACTOR, [&](entry &, void *user) {
            desc.user = user;
            define<T>(desc);
        });
    }

    template <class T, class F>
    requires(!std::is_same_v<F, davit_component_desc>) void define(F run) const {
        define<T>({}, std::move(run));
    }

    // Adds a tick. The parameters of `run`, in any order, say what it is over:
    //
    //   T &, const T &, davit_actor                  once for each actor that has every T
    //   std::span<T>, std::span<const davit_actor>   once for each run of such actors
    //   none of those                                once a frame
    //
    // It may also take a davit::frame and a davit::scope. The layout of each T is checked.
    // With DAVIT_TICK_PARALLEL, `run` is called on several threads at once, so it is not mutable.
    template <class F> entry tick(davit_tick_desc desc, F run) const {
        using typed = davit_detail::tick<F>;
        const typename typed::needs needs(*this, false);
        desc.run = typed::run;
        desc.flags = typed::flags(desc.flags);
        desc.types = needs.names.data();
        return connect(std::move(run), DAVIT_NO_ACTOR, [&](entry &made, void *user) {
            desc.user = user;
            check(davit_tick_add(*this, desc, &made.entry_));
        });
    }

    // Adds a handler. `attach` may take the attachment as a davit::scope, the davit_actor, and
    // components as T &, which it then needs. In place of `detach`, use the attachment's undo().
    template <class F> entry handler(davit_handler_desc desc, F attach) const {
        using typed = davit_detail::handler<F>;
        const typename typed::needs needs(*this, false);
        std::vector<const char *> names(needs.names.begin(), needs.names.end());
        for (const char *const *name = desc.needs; name && *name; name++)
            names.insert(names.end() - 1, *name);
        desc.attach = typed::attach;
        desc.needs = names.data();
        if (typed::needs::count) desc.flags |= DAVIT_HANDLER_KEEPS_POINTERS;
        return connect(typed{std::move(attach), needs.types}, desc.actor,
                       [&](entry &made, void *user) {
                           desc.user = user;
                           check(davit_handler_add(made.home_, desc, &made.request_));
                       });
    }

    // Calls hear(const davit_event &), or hear(), for each such event of the actor or the world.
    template <class F> entry on(davit_actor actor, const char *event, F hear) const {
        auto run = [](davit_scope home, const davit_event *heard, void *user) noexcept {
            try {
                const typename davit_detail::closure<F>::hold held(user);
                if constexpr (std::is_invocable_v<F &, const davit_event &>)
                    held->function(*heard);
                else
                    held->function();
            } catch (...) {
                davit_detail::report(home, "a subscriber");
            }
        };
        return connect(std::move(hear), actor, [&](entry &made, void *user) {
            check(davit_event_subscribe(made.home_, actor, event, run, user, &made.entry_));
        });
    }

    template <class F> entry on(const char *event, F hear) const {
        return on(DAVIT_NO_ACTOR, event, std::move(hear));
    }

    // Declares the event T, from on_register. T gives its name, fields and defaults.
    template <class T> void define_event(davit_event_desc desc = {}) const {
        davit_detail::event<T>::define(*this, desc);
    }

    // Looks the event T up and checks its fields. Keep the result, which is quick to call.
    template <class T> sender<T> event() const {
        return {*this, davit_detail::event<T>::expect(*this)};
    }

    // Calls hear(const T &) for each event T of the actor or the world, however it was sent.
    template <class T, class F> entry on(davit_actor actor, F hear) const {
        auto run = [](davit_scope home, const davit_event *heard, void *user) noexcept {
            try {
                const typename davit_detail::closure<F>::hold held(user);
                held->function(*static_cast<const T *>(heard->data));
            } catch (...) {
                davit_detail::report(home, "a subscriber");
            }
        };
        const davit_event_type type = davit_detail::event<T>::expect(*this);
        return connect(std::move(hear), actor, [&](entry &made, void *user) {
            check(davit_event_subscribe_struct(made.home_, actor, type, run, user, &made.entry_));
        });
    }

    template <class T, class F> entry on(F hear) const {
        return on<T>(DAVIT_NO_ACTOR, std::move(hear));
    }

    // Calls open(davit::scope) whenever all these features are active too, with a scope that closes
    // before any of them leaves. Call it from on_activate; see davit_feature_with().
    template <class F> void with(std::vector<const char *> features, F open) const {
        auto run = [](davit_scope joint, void *user) noexcept {
            try {
                const typename davit_detail::closure<F>::hold held(user);
                held->function(scope(joint));
                return DAVIT_OK;
            } catch (...) {
                return davit_detail::fail(joint);
            }
        };
        features.push_back(nullptr);
        connect(std::move(open), DAVIT_NO_ACTOR, [&](entry &, void *user) {
            check(davit_feature_with(*this, features.data(), run, user));
        });
    }

    // Adds a filter: run(const davit_event &, davit::editor). If that throws, the event goes on.
    template <class F> entry filter(davit_filter_desc desc, F run) const {
        desc.run = [](davit_scope home, const davit_event *event, davit_event_editor *edits,
                      void *user) noexcept {
            try {
                const typename davit_detail::closure<F>::hold held(user);
                held->function(*event, editor(home, edits));
            } catch (...) {
                davit_detail::report(home, "a filter");
            }
        };
        return connect(std::move(run), desc.actor, [&](entry &made, void *user) {
            desc.user = user;
            check(davit_event_filter(made.home_, desc, &made.entry_));
        });
    }

    // Calls join(davit::scope, uint64_t client) for each client that plays, with a scope that
    // closes when it leaves; see davit_connection_on_join().
    template <class F> entry on_join(F join) const {
        auto run = [](davit_scope player, uint64_t client, void *user) noexcept {
            try {
                const typename davit_detail::closure<F>::hold held(user);
                held->function(scope(player), client);
                return DAVIT_OK;
            } catch (...) {
                return davit_detail::fail(player);
            }
        };
        return connect(std::move(join), DAVIT_NO_ACTOR, [&](entry &made, void *user) {
            check(davit_connection_on_join(*this, run, user, &made.entry_));
        });
    }

    // Asks sees(uint64_t client, davit_actor) which actors of a class each client sees. If that
    // throws, it does not see that one.
    template <class F> entry view(const char *class_name, F sees) const {
        auto run = [](davit_scope home, uint64_t client, davit_actor actor,
                      void *user) noexcept -> bool {
            try {
                const typename davit_detail::closure<F>::hold held(user);
                return held->function(client, actor);
            } catch (...) {
                davit_detail::report(home, "a view filter");
                return false;
            }
        };
        return connect(std::move(sees), DAVIT_NO_ACTOR, [&](entry &made, void *user) {
            check(davit_connection_view(*this, class_name, run, user, &made.entry_));
        });
    }

    // Adds a console command: run(const davit_value *arguments), or run(). What that returns, such
    // as a number or a std::string, is the reply. What it throws is the command's failure.
    template <class F> entry command(davit_function desc, F run) const {
        using typed = davit_detail::command<F>;
        return connect(typed(desc, std::move(run)), DAVIT_NO_ACTOR, [&](entry &made, void *user) {
            check(davit_command_add(*this, typed::describe(user), user, &made.entry_));
        });
    }

    // Calls fire() once, and then destroys it.
    template <class F> entry after(double seconds, F fire) const {
        return start_timer<true>({.delay = seconds}, std::move(fire));
    }

    // Calls fire() each time that `seconds`, which must be more than 0, have passed.
    template <class F> entry every(double seconds, F fire) const {
        if (!(seconds > 0)) throw error(DAVIT_OUT_OF_RANGE, "a period must be more than 0 seconds");
        return start_timer<false>({.delay = seconds, .period = seconds}, std::move(fire));
    }

    // The next 64 bits of the feature's own stream.
    uint64_t random() const {
        return davit_feature_random(*this);
    }

    // Looks T up and checks its layout. Keep the result, which is quick to call.
    template <class T> accessor<T> find() const {
        return {*this, davit_detail::component<std::remove_const_t<T>>::expect(*this)};
    }

    // Spawns an actor of the class with this name. `desc` may give the rest.
    davit_actor spawn(const char *class_name, davit_spawn_desc desc = {}) const {
        davit_actor actor;
        check(davit_class_find(*this, class_name, &desc.of));
        check(davit_actor_spawn(*this, desc, &actor));
        return actor;
    }

    // Spawns an actor for each place in `actors`, as by davit_actor_spawn_many(). Each of `arrays`
    // is a vector, an array or a span of components, and has as many.
    template <class... Arrays>
    void spawn(davit_spawn_desc desc, std::span<davit_actor> actors,
               const Arrays &...arrays) const {
        const davit_array list[] = {array_of(std::span(arrays), actors.size())..., {}};
        check(davit_actor_spawn_many(*this, desc, list, actors.data(), actors.size()));
    }

    void destroy(davit_actor actor) const {
        check(davit_actor_destroy(*this, actor));
    }

    void destroy(std::span<const davit_actor> actors) const {
        check(davit_actor_destroy_many(*this, actors.data(), actors.size()));
    }

    // A text field's text, which lasts as for davit_text_get(); and a copy of a list field's items.
    std::string_view read(davit_text text) const {
        return davit_text_get(*this, text);
    }

    template <class Item> std::vector<Item> read(list<Item> items) const {
        std::vector<Item> copy;
        DAVIT_VALUE_EACH(item, davit_list_get(*this, items, nullptr)) {
            copy.push_back(davit_detail::from_value<Item>(*item));
        }
        return copy;
    }

    // Sets a field, as by davit_field_set(): set(actor, &Sign::words, "Open").
    template <class T>
    void set(davit_actor actor, davit_text T::*member, std::string_view text) const {
        set_value(actor, member, davit_detail::to_value(std::string(text)));
    }

    template <class T, class Item>
    void set(davit_actor actor, list<Item> T::*member,
             const std::type_identity_t<std::vector<Item>> &items) const {
        const std::vector<davit_value> values = davit_detail::to_values(items);
        set_value(actor, member, davit_value_list(nullptr, values.data()));
    }

    template <class T, class Member>
    void set(davit_actor actor, Member T::*member, std::type_identity_t<Member> value) const {
        set_value(actor, member, davit_detail::to_value(value));
    }

    // The objects that DAVIT_PLUGIN() declared with davit::state<T>.
    template <class T> T &host_state() const {
        return davit_detail::state<T>::get(davit_host_state(*this));
    }

    template <class T> T &world_state() const {
        return davit_detail::state<T>::get(davit_world_state(*this));
    }

  private:
    // The closure is acquired first, so it ends after what add() acquires. One that is about an
    // actor lives in a link, and so does not outlast that.
    template <class F, class Add> entry connect(F function, davit_actor actor, Add add) const {
        entry made;
        made.home_ = *this;
        made.is_link_ = actor.id != 0;
        if (made.is_link_) check(davit_link_open(*this, actor, actor, &made.home_));
        try {
            auto *closure = davit_detail::closure<F>::make(std::move(function), made.home_);
            made.undo_ = closure->undo;
            add(made, closure);
        } catch (...) {
            made.release();
            throw;
        }
        return made;
    }

    template <class T, size_t N> davit_array array_of(std::span<T, N> items, size_t count) const {
        using item = std::remove_const_t<T>;
        static_assert(davit_detail::plain<item>,
                      "davit: a component with a destructor or a kept member has no array");
        if (!davit_detail::component<item>::keeps_bytes())
            throw error(DAVIT_INVALID, "a component that has to be constructed has no array: make "
                                       "each member a field, or start it as zero");
        if (items.size() != count)
            throw error(DAVIT_INVALID, "an array needs an item for each actor");
        return {sizeof(T), items.data(), davit_detail::component<item>::expect(*this)};
    }

    template <bool Once, class F> entry start_timer(davit_timer_desc desc, F fire) const {
        desc.fire = [](davit_scope home, void *user) noexcept {
            const typename davit_detail::closure<F>::hold held(user);
            if (Once) davit_entry_release(home, held->undo);
            try {
                held->function();
            } catch (...) {
                davit_detail::report(home, "a timer");
            }
        };
        return connect(std::move(fire), DAVIT_NO_ACTOR, [&](entry &made, void *user) {
            desc.user = user;
            check(davit_timer_start(*this, desc, &made.entry_));
        });
    }

    template <class T, class Member>
    void set_value(davit_actor actor, Member T::*member, davit_value value) const {
        std::string path;
        davit_detail::each_member<T, false>([&](const auto &listed) {
            if (davit_detail::offset_in<T>(listed.member) == davit_detail::offset_in<T>(member))
                path.append(davit_detail::name_of<T>()).append(".").append(listed.name);
        });
        if (path.empty()) throw error(DAVIT_UNKNOWN_NAME, "that member is no davit::field");
        davit_field found;
        check(davit_field_find(*this, path.c_str(), &found));
        check(davit_field_set(*this, actor, found, value));
    }
};

// For DAVIT_PLUGIN(.host_state = ...) or (.world_state = ...): a T that is constructed before
// on_register or on_activate, and destroyed after all else in that scope. Its davit::keep members
// are carried over.
template <class T>
constexpr davit_state_desc state = {sizeof(davit_detail::state_slot), davit_detail::object_version,
                                    davit_detail::state<T>::save, davit_detail::state<T>::restore};

} // namespace davit

namespace davit_detail {

template <auto Function> struct hook {
    template <class Result, class... More> using pointer = Result (*)(davit_scope, More...);

    template <class Result, class... More> constexpr operator pointer<Result, More...>() const {
        return [](davit_scope feature, More... more) -> Result {
            davit_status status =
                status_of([&] { return Function(davit::scope(feature), more...); });
            if constexpr (std::is_void_v<Result>)
                check(feature, status);
            else
                return status;
        };
    }
};

} // namespace davit_detail

namespace davit {

// For a hook of DAVIT_PLUGIN(): a function that takes a davit::scope, and need return nothing.
template <auto Function> constexpr davit_detail::hook<Function> hook{};

} // namespace davit

#endif
#endif
