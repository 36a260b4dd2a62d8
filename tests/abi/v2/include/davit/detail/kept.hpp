// The bytes that carry davit::keep members over a reload or a save. Nothing here is for direct use.
//
// For each member there are three strings, each after its 64-bit length: its name, the signature of
// its type, and its contents. Saves hold these, so the format does not change.
#ifndef DAVIT_DETAIL_KEPT_HPP
#define DAVIT_DETAIL_KEPT_HPP

#include "failure.hpp"
#include "reflection.hpp"

#include <utility>

namespace davit_detail {

// Counts what it is given, and writes what fits.
struct writer {
    char *buffer;
    size_t capacity, size = 0;

    void put(const void *bytes, size_t count) {
        if (count && size + count <= capacity) __builtin_memcpy(buffer + size, bytes, count);
        size += count;
    }
    void put_count(uint64_t count) {
        put(&count, sizeof count);
    }
    void put_string(std::string_view text) {
        put_count(text.size());
        put(text.data(), text.size());
    }
};

struct reader {
    std::string_view rest;

    std::string_view take(uint64_t count) {
        if (count > rest.size()) throw failure(DAVIT_BAD_SAVE, "a kept member is cut short");
        std::string_view taken = rest.substr(0, count);
        rest.remove_prefix(count);
        return taken;
    }
    uint64_t take_count() {
        uint64_t count;
        __builtin_memcpy(&count, take(sizeof count).data(), sizeof count);
        return count;
    }
    std::string_view take_string() {
        return take(take_count());
    }
};

template <class T>
concept container = requires(T &all, typename T::value_type item) {
    all.size();
    all.clear();
    all.insert(all.end(), std::move(item));
};

// In a constant expression, bit_cast refuses whatever has a pointer or a union anywhere in it.
template <class T>
concept without_pointers = std::is_trivially_copyable_v<T> && requires {
    typename std::bool_constant<((void)std::bit_cast<T>(std::array<char, sizeof(T)>()), true)>;
};

// The host frees such a value once no field holds it.
template <class T>
concept stored_by_host = is_any<T, davit_text> || std::is_base_of_v<davit_list, T>;

template <class T> constexpr bool is_plain_data() {
    if constexpr (std::is_scalar_v<T>)
        return std::is_arithmetic_v<T> || std::is_enum_v<T>;
    else if constexpr (std::is_array_v<T>)
        return is_plain_data<std::remove_extent_t<T>>();
    else if constexpr (stored_by_host<T> || !std::is_aggregate_v<T> || !without_pointers<T>)
        return false;
    else if constexpr (requires { typename T::value_type; })
        return is_plain_data<typename T::value_type>();
    else
        return true;
}

template <class T> struct codec {
    static_assert(is_plain_data<T>(), "davit: davit::keep takes numbers, plain structs, and "
                                      "strings and containers of those; no pointers or views, "
                                      "and no unions");
    using value = T;

    static std::string signature() {
        char text[32];
        char sort = std::is_floating_point_v<T> ? 'f'
                    : std::is_signed_v<T>       ? 'i'
                    : std::is_scalar_v<T>       ? 'u'
                                                : 's';
        (void)snprintf(text, sizeof text, "%c%zu", is_any<T, char> ? 'c' : sort, sizeof(T));
        return text;
    }
    static void write(writer &out, const T &item) {
        out.put(&item, sizeof item);
    }
    static void read(reader &in, T &item) {
        __builtin_memcpy(static_cast<void *>(&item), in.take(sizeof item).data(), sizeof item);
    }
};

template <class A, class B> struct codec<std::pair<A, B>> {
    using first = codec<std::remove_const_t<A>>;
    using value = std::pair<std::remove_const_t<A>, B>;

    static std::string signature() {
        return std::string("(").append(first::signature()) + ":" + codec<B>::signature() + ")";
    }
    static void write(writer &out, const std::pair<A, B> &pair) {
        first::write(out, pair.first);
        codec<B>::write(out, pair.second);
    }
    static void read(reader &in, value &pair) {
        first::read(in, pair.first);
        codec<B>::read(in, pair.second);
    }
};

template <container T> struct codec<T> {
    using items = codec<typename T::value_type>;
    using value = T;

    static std::string signature() {
        return items::signature().append("[]");
    }
    static void write(writer &out, const T &all) {
        out.put_count(all.size());
        for (const auto &item : all) items::write(out, item);
    }
    static void read(reader &in, T &all) {
        all.clear();
        for (uint64_t left = in.take_count(); left; left--) {
            typename items::value item{};
            items::read(in, item);
            all.insert(all.end(), std::move(item));
        }
    }
};

template <class T> size_t write_kept(const T &object, void *buffer, size_t capacity) {
    writer out = {static_cast<char *>(buffer), capacity};
    each_member<T, true>([&]<class Base, class Member>(const davit::keep<Base, Member> &kept) {
        writer counter = {};
        codec<Member>::write(counter, object.*kept.member);
        out.put_string(kept.name);
        out.put_string(codec<Member>::signature());
        out.put_count(counter.size);
        codec<Member>::write(out, object.*kept.member);
    });
    return out.size;
}

template <class T> void read_kept(T &object, uint32_t version, const void *buffer, size_t size) {
    if (version != object_version) return;
    for (reader in = {{static_cast<const char *>(buffer), size}}; !in.rest.empty();) {
        std::string_view name = in.take_string();
        std::string_view signature = in.take_string();
        reader contents = {in.take_string()};
        each_member<T, true>([&]<class Base, class Member>(const davit::keep<Base, Member> &kept) {
            if (name == kept.name && signature == codec<Member>::signature())
                codec<Member>::read(contents, object.*kept.member);
        });
    }
}

} // namespace davit_detail

#endif
