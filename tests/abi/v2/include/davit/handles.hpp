// What a davit::scope hands out, and what its callbacks are given. It is part of davit.hpp.
#ifndef DAVIT_HANDLES_HPP
#define DAVIT_HANDLES_HPP

#include "detail/callbacks.hpp"
#include "detail/events.hpp"

namespace davit {

// A call has failed: status() says how, and what() why.
using error = davit_detail::failure;

struct frame {
    float dt; // seconds since this tick last ran
};

// A callback that a scope holds. Keep this only to end it early; dropping it ends nothing.
class entry {
  public:
    entry() = default;

    // Ends the callback, as by davit_entry_release(), and destroys its captures. It may be called
    // from that callback, and is harmless if that has ended.
    void release() const noexcept {
        const entry self = *this; // which may be one of the captures
        if (!self.home_.table) return;
        if (self.is_link_) {
            davit_scope_close(self.home_);
            return;
        }
        if (self.request_.id) davit_request_release(self.home_, self.request_);
        if (self.entry_.id) davit_entry_release(self.home_, self.entry_);
        if (self.undo_.id) davit_entry_release(self.home_, self.undo_);
    }

  private:
    friend class scope;

    davit_scope home_{};
    davit_entry entry_{}, undo_{};
    davit_request request_{};
    bool is_link_ = false;
};

// Gives the T of any actor, for as long as the scope that made it is open.
template <class T> class accessor {
  public:
    accessor() = default;

    // The actor's component, or null. It is good until the component is removed.
    T *operator()(davit_actor actor) const {
        void *bytes = accessor_.entry.id ? davit_accessor_get(&accessor_, actor)
                      : scope_.table     ? davit_component_get(scope_, actor, type_)
                                         : nullptr;
        return davit_detail::component<std::remove_const_t<T>>::at(bytes);
    }

    // As davit_component_add(). It gives null only if a callback has taken the component away.
    T *add(davit_actor actor) const {
        davit_detail::check(scope_, davit_component_add(made(), actor, type_));
        return (*this)(actor);
    }

    void remove(davit_actor actor) const {
        davit_detail::check(scope_, davit_component_remove(made(), actor, type_));
    }

  private:
    friend class scope;

    // The host's accessor lasts with the feature, so it serves only one that does too.
    accessor(davit_scope scope, davit_type type) : scope_(scope), type_(type) {
        davit_scope feature;
        if (davit_feature_scope(scope, &feature) == DAVIT_OK && feature.table == scope.table &&
            feature.id == scope.id)
            davit_accessor_find(scope, type, &accessor_);
    }

    davit_scope made() const {
        if (!scope_.table) throw error(DAVIT_INVALID, "an accessor comes from scope::find()");
        return scope_;
    }

    davit_scope scope_{};
    davit_type type_{};
    davit_accessor accessor_{};
};

// Sends the event T, for as long as the scope that made it is open. With no actor, to the world.
template <class T> class sender {
  public:
    sender() = default;

    void emit(davit_actor actor, const T &event) const {
        davit_detail::check(scope_, davit_event_emit_struct(made(), actor, type_, &event));
    }

    void queue(davit_actor actor, const T &event) const {
        davit_detail::check(scope_, davit_event_queue_struct(made(), actor, type_, &event));
    }

    void emit(const T &event) const {
        emit(DAVIT_NO_ACTOR, event);
    }

    void queue(const T &event) const {
        queue(DAVIT_NO_ACTOR, event);
    }

  private:
    friend class scope;
    sender(davit_scope scope, davit_event_type type) : scope_(scope), type_(type) {
    }

    davit_scope made() const {
        if (!scope_.table) throw error(DAVIT_INVALID, "a sender comes from scope::event()");
        return scope_;
    }

    davit_scope scope_{};
    davit_event_type type_{};
};

// What a filter changes its event with. It lasts until the filter returns.
class editor {
  public:
    // As by davit_event_set(): set(davit_value_f64("amount", 5)).
    void set(davit_value value) const {
        davit_detail::check(scope_, davit_event_set(editor_, value));
    }

    void consume() const noexcept {
        davit_event_consume(editor_);
    }

  private:
    friend class scope;
    editor(davit_scope scope, davit_event_editor *edits) : scope_(scope), editor_(edits) {
    }

    davit_scope scope_;
    davit_event_editor *editor_;
};

// The components that a lifecycle callback is for: one or, with DAVIT_COMPONENT_BATCHED, many.
template <class T> std::span<T> components(const davit_lifecycle *event) {
    static_assert(davit_detail::plain<std::remove_const_t<T>>,
                  "davit: a component with a destructor or a kept member has no span");
    return {static_cast<T *>(event->component), event->count ? event->count : 1};
}

} // namespace davit

#endif
