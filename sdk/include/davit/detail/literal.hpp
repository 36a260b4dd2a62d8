// What C++11 and later need to write a desc as C does. Nothing here is for direct use.
#ifndef DAVIT_DETAIL_LITERAL_HPP
#define DAVIT_DETAIL_LITERAL_HPP

#include <stddef.h>

// A desc leaves members out on purpose, which C++ compilers warn of where C compilers do not.
// Default member initialisers would silence that too, but a desc would no longer be a C struct.
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"

// Lets this object file link and load without these symbols of the C++ runtime.
#if defined(__ELF__) && defined(__cpp_exceptions)
#define DAVIT_DETAIL_WEAK(symbols) __asm__(".weak " symbols)
#else
#define DAVIT_DETAIL_WEAK(symbols) (void)0
#endif

extern "C++" {
#include <initializer_list> // which source written for 1.0 may count on

namespace davit_detail {
// Unnamed, since g++ would otherwise export the statics as unique symbols, which pin a library.
namespace { // NOLINT(cert-dcl59-cpp)

// C keeps a compound literal to the end of its block, but C++ only to the end of its expression. So
// each place in the source has storage of its own to copy its items to.
template <class T, int Place> class literal {
  public:
    ~literal() {
        if (in_use_) *in_use_ = false;
    }

    literal *self() noexcept {
        return this;
    }

    template <size_t Count> const T *davit_keep(const T (&items)[Count]) noexcept {
        DAVIT_DETAIL_WEAK("__gxx_personality_v0"); // which the destructor makes the caller name

        // The alignment also keeps LeakSanitizer from misreading a small thread-local block.
        struct storage {
            alignas(32) alignas(T) unsigned char bytes[sizeof(T) * Count];
            bool in_use;
        };
        if (!__is_trivially_copyable(T)) return items;

        // The first copy stays for good, since it may be for a static desc.
        static storage first;
        if (!__atomic_load_n(&first.in_use, __ATOMIC_RELAXED) &&
            !__atomic_test_and_set(&first.in_use, __ATOMIC_RELAXED))
            return copy(first.bytes, items);

        // If it is in use, these items are an argument of a call that has come back here, and the
        // temporary lasts long enough.
        static thread_local storage later;
        if (later.in_use) {
            const T *temporary = items;
            __asm__("" : "+r"(temporary)); // or g++ warns of this path wherever a list is named
            return temporary;
        }
        in_use_ = &later.in_use;
        *in_use_ = true;
        return copy(later.bytes, items);
    }

  private:
    template <size_t Count> static const T *copy(void *to, const T (&items)[Count]) noexcept {
        return static_cast<const T *>(__builtin_memcpy(to, items, sizeof items));
    }

    bool *in_use_ = nullptr;
};

// A constant expression has no place, and uses the items where they are.
template <class T, int Place, size_t Count>
constexpr const T *davit_keep(literal<T, Place> *place, const T (&items)[Count]) noexcept {
    return place ? place->davit_keep(items) : items;
}

constexpr bool is_constant() noexcept {
#if (defined(__clang__) && __clang_major__ >= 9) || __GNUC__ >= 9
    return __builtin_is_constant_evaluated();
#else
    return false;
#endif
}

} // namespace
} // namespace davit_detail
}

#define DAVIT_DETAIL_ARRAY(T, ...)                                                                 \
    (::davit_detail::davit_keep<T>(::davit_detail::is_constant()                                   \
                                       ? nullptr                                                   \
                                       : ::davit_detail::literal<T, __COUNTER__>().self(),         \
                                   {__VA_ARGS__}))

#endif
