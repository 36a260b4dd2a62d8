// Lambdas as the host's callbacks. Nothing here is for direct use.
#ifndef DAVIT_DETAIL_CALLBACKS_HPP
#define DAVIT_DETAIL_CALLBACKS_HPP

#include "objects.hpp"

#include <span>

namespace davit {
class scope;
struct frame;
} // namespace davit

namespace davit_detail {

// A hook or a handler may return a status, or nothing.
template <class F> davit_status status_of(F function) {
    if constexpr (std::is_void_v<decltype(function())>) {
        function();
        return DAVIT_OK;
    } else {
        return function();
    }
}

// A callable that a scope owns. It may end that scope as it runs, and then lasts until it returns.
template <class F> struct closure {
    F function;
    davit_entry undo = {}; // that owns it
    size_t holds = 1;

    static closure *make(F function, davit_scope home) {
        auto *made = new closure{std::move(function)};
        davit_entry undo;
        check(home, davit_undo_add(home, "closure", drop, made, &undo));
        made->undo = undo;
        return made;
    }

    static void drop(void *user) noexcept {
        auto *self = static_cast<closure *>(user);
        if (--self->holds == 0) delete self;
    }

    struct hold {
        explicit hold(void *user) : self(static_cast<closure *>(user)) {
            self->holds++;
        }
        hold(const hold &) = delete;
        ~hold() {
            drop(self);
        }
        closure *operator->() const {
            return self;
        }

        closure *self;
    };
};

template <class... Parameters> struct parameters {};

template <class R, class... P> parameters<P...> parameters_of(R (*)(P...));
template <class R, class F, class... P> parameters<P...> parameters_of(R (F::*)(P...));
template <class R, class F, class... P> parameters<P...> parameters_of(R (F::*)(P...) const);

template <class F> auto deduce_parameters() {
    if constexpr (std::is_pointer_v<F>)
        return decltype(parameters_of(F())){};
    else if constexpr (requires { &F::operator(); })
        return decltype(parameters_of(&F::operator())){};
    else
        static_assert(never<F>, "davit: write the types of this callback's parameters, not auto");
}

// What a parameter of a tick or a handler asks for. `type` is its component, or void.
template <class P> struct parameter {
    using bare = std::remove_cvref_t<P>;
    static constexpr bool is_context =
        is_any<bare, davit_actor, davit_scope, davit::scope, davit::frame>;
    static_assert(is_context || std::is_lvalue_reference_v<P>,
                  "davit: take a component as T &, const T & or std::span<T>");
    using type = std::conditional_t<is_context, void, bare>;
    static constexpr bool is_span = false;
    static constexpr bool is_one = !is_context || is_any<bare, davit_actor>;
};

template <class T> struct parameter<std::span<T>> {
    using bare = std::span<T>;
    using type = std::conditional_t<is_any<T, const davit_actor>, void, std::remove_const_t<T>>;
    static_assert(plain<std::remove_const_t<T>>,
                  "davit: a component with a destructor or a kept member has no span; take a T &");
    static constexpr bool is_span = true;
    static constexpr bool is_one = false;
};

template <class T> struct parameter<const std::span<T> &> : parameter<std::span<T>> {};

template <class P> using component_of = typename parameter<P>::type;
template <class P> constexpr bool is_component = !std::is_void_v<component_of<P>>;

// The components among a callback's parameters.
template <class... P> struct columns {
    static constexpr size_t count = (size_t{0} + ... + is_component<P>);

    // Of the parameter at `index`.
    static constexpr size_t column(size_t index) {
        size_t at = 0, before = 0;
        ((before += at++ < index && is_component<P>), ...);
        return before;
    }

    std::array<const char *, count + 1> names{};
    std::array<davit_type, count> types{};

    // With `own`, the first is a type that is about to be defined.
    columns([[maybe_unused]] davit_scope scope, [[maybe_unused]] bool own) {
        [[maybe_unused]] size_t at = 0;
        (add<component_of<P>>(scope, own, at), ...);
    }

  private:
    template <class T> void add(davit_scope scope, bool own, size_t &at) {
        if constexpr (!std::is_void_v<T>) {
            names[at] = name_of<T>();
            if (at || !own) types[at] = component<T>::expect(scope);
            at++;
        }
    }
};

inline bool has_actor(const davit_batch &batch, uint32_t row) {
    return row < batch.count && (batch.mask[row / 64] >> row % 64 & 1);
}

// Visits just the actors that batches without holes would have. So once an actor may have left, it
// finishes the run that it is in and hands the rest back, and an exception loses only that run.
template <class Visit> void visit_masked(const davit_batch &batch, const Visit &visit) {
    static constexpr uint32_t none = 0;
    const uint32_t &departures = batch.progress->departures ? *batch.progress->departures : none;
    const uint32_t before = departures;
    uint32_t last = 0;
    try {
        DAVIT_BATCH_EACH(row, &batch) {
            visit(last = row);
            if (departures != before) [[unlikely]]
                break;
        }
        while (has_actor(batch, last + 1)) visit(++last);
        batch.progress->done = last + 1;
    } catch (...) {
        while (has_actor(batch, last + 1)) last++;
        batch.progress->done = last + 1;
        throw;
    }
}

template <class F, class = decltype(deduce_parameters<F>())> struct tick;

template <class F, class... P> struct tick<F, parameters<P...>> {
    using needs = columns<P...>;
    static constexpr bool has_spans = (parameter<P>::is_span || ...);
    static constexpr bool is_for_each = (parameter<P>::is_one || ...);
    static_assert(!(has_spans && is_for_each), "davit: a tick takes spans or references, not both");
    static_assert(needs::count || !(has_spans || is_for_each),
                  "davit: a tick over actors needs a component");
    static_assert(needs::count <= DAVIT_TICK_COLUMNS, "davit: a tick has at most 8 components");

    template <class T> static constexpr bool starts_with() {
        size_t at = 0;
        return ((needs::column(at++) == 0 && is_any<component_of<P>, T>) || ...);
    }

    // The flags for the host. A loop over references steps over holes, and a span cannot.
    static uint64_t flags(uint64_t wanted) {
        if ((wanted & DAVIT_TICK_MASKED) && has_spans)
            throw failure(DAVIT_INVALID, "a tick that takes spans cannot be masked");
        if ((wanted & DAVIT_TICK_PARALLEL) && !std::is_invocable_v<const F &, P...>)
            throw failure(DAVIT_INVALID, "a parallel tick cannot be mutable");
        return is_for_each ? wanted | DAVIT_TICK_MASKED : wanted;
    }

    static void run(const davit_batch *batch) noexcept {
        // A parallel tick cannot end its closure, and its threads may not count their holds.
        const bool is_parallel = !batch->progress->departures;
        auto *const held = static_cast<closure<F> *>(batch->user);
        if (!is_parallel) held->holds++;
        try {
            call(held->function, *batch, std::index_sequence_for<P...>());
        } catch (...) {
            if (is_parallel)
                fail(batch->scope);
            else
                report(batch->scope, "a tick");
        }
        if (!is_parallel) closure<F>::drop(held);
    }

  private:
    // The batch is a copy, so that the compiler knows that no write changes it.
    template <size_t... I>
    static void call(F &function, const davit_batch batch, std::index_sequence<I...>) {
        const auto visit = [&]([[maybe_unused]] size_t row) {
            if ((is_there<P, needs::column(I)>(batch, row) && ...))
                function(argument<P, needs::column(I)>(batch, row)...);
        };
        if (is_for_each && batch.mask) return visit_masked(batch, visit);
        for (size_t row = 0; row < (is_for_each ? batch.count : 1); row++) visit(row);
    }

    template <class T, size_t Column> static void *cell(const davit_batch &batch, size_t row) {
        return static_cast<typename component<T>::stored *>(batch.columns[Column]) + row;
    }

    // An earlier row's turn may have ended this one's object.
    template <class Q, size_t Column> static bool is_there(const davit_batch &batch, size_t row) {
        using T = component_of<Q>;
        if constexpr (is_component<Q>)
            return plain<T> || component<T>::at(cell<T, Column>(batch, row));
        else
            return true;
    }

    template <class Q, size_t Column>
    static decltype(auto) argument(const davit_batch &batch, size_t row) {
        using T = component_of<Q>;
        using bare = typename parameter<Q>::bare;
        if constexpr (parameter<Q>::is_span && is_component<Q>)
            return bare(static_cast<T *>(batch.columns[Column]), batch.count);
        else if constexpr (parameter<Q>::is_span)
            return bare(batch.actors, batch.count);
        else if constexpr (is_component<Q>)
            return *static_cast<T *>(cell<T, Column>(batch, row));
        else if constexpr (is_any<bare, davit_actor>)
            return davit_actor(batch.actors[row]);
        else if constexpr (is_any<bare, davit::frame>)
            return bare{batch.dt};
        else
            return bare(batch.scope);
    }
};

template <class F, class = decltype(deduce_parameters<F>())> struct handler;

template <class F, class... P> struct handler<F, parameters<P...>> {
    using needs = columns<P...>;
    static_assert(!((parameter<P>::is_span || is_any<std::remove_cvref_t<P>, davit::frame>) || ...),
                  "davit: a handler takes a davit::scope, a davit_actor and components");

    F function;
    std::array<davit_type, needs::count> types;

    static davit_status attach(davit_scope attachment, davit_actor actor, void *user) noexcept try {
        const typename closure<handler>::hold held(user);
        return held->function.call(attachment, actor, std::index_sequence_for<P...>());
    } catch (...) {
        return fail(attachment);
    }

  private:
    template <size_t... I>
    davit_status call([[maybe_unused]] davit_scope attachment, [[maybe_unused]] davit_actor actor,
                      std::index_sequence<I...>) {
        return status_of(
            [&] { return function(argument<P, needs::column(I)>(attachment, actor)...); });
    }

    template <class Q, size_t Column>
    decltype(auto) argument(davit_scope attachment, davit_actor actor) const {
        using T = component_of<Q>;
        if constexpr (is_component<Q>) {
            T *object = component<T>::at(davit_component_get(attachment, actor, types[Column]));
            if (!object) throw failure(DAVIT_ABSENT, "a component's constructor had failed");
            return *object;
        } else if constexpr (is_any<std::remove_cvref_t<Q>, davit_actor>) {
            return davit_actor(actor);
        } else {
            return std::remove_cvref_t<Q>(attachment);
        }
    }
};

// A console command, with its own copies of the texts.
template <class F> struct command {
    F function;
    std::string name, arguments, summary, reply;
    davit_function described = {};

    command(davit_function desc, F run)
        : function(std::move(run)), name(desc.name ? desc.name : ""),
          arguments(desc.arguments ? desc.arguments : ""),
          summary(desc.summary ? desc.summary : "") {
    }

    static const davit_function *describe(void *user) {
        command &self = static_cast<closure<command> *>(user)->function;
        self.described = {self.name.c_str(), self.arguments.c_str(), self.summary.c_str(), run};
        return &self.described;
    }

    decltype(auto) call_with([[maybe_unused]] const davit_value *given) {
        if constexpr (std::is_invocable_v<F &, const davit_value *>)
            return function(given);
        else
            return function();
    }

    // One that has ended itself can keep no text, and so has no reply.
    static davit_status run(davit_call *call) noexcept {
        try {
            const typename closure<command>::hold held(call->user);
            command &self = held->function;
            using result = decltype(self.call_with(nullptr));
            if constexpr (std::is_void_v<result>) {
                self.call_with(call->arguments);
            } else if constexpr (std::is_convertible_v<result, std::string_view>) {
                const result &text = self.call_with(call->arguments);
                if constexpr (std::is_pointer_v<std::remove_reference_t<result>>) {
                    if (!text) return DAVIT_OK;
                }
                self.reply = text;
                if (held->holds > 1) call->result = davit_value_text(nullptr, self.reply.c_str());
            } else {
                call->result = to_value(self.call_with(call->arguments));
            }
            return DAVIT_OK;
        } catch (...) {
            return fail(call->scope);
        }
    }
};

} // namespace davit_detail

#endif
