// How a struct describes itself. It is part of davit.hpp.
#ifndef DAVIT_DETAIL_REFLECTION_HPP
#define DAVIT_DETAIL_REFLECTION_HPP

#include <davit/plugin.h>

#include <array>
#include <bit>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <vector>

namespace davit {

// A list field of numbers, vectors, names, actors or std::string; or of structs whose `reflection`
// has fields of those. See scope::read() and set().
template <class Item> struct list : davit_list {};

// A member that is a field: files, the console, overrides, reloads and saves know it by name. Its
// default is what the struct's constructor gives it. `more` has what its type does not say:
// `flags`, the `initial_name` of a name or a text, and the `of` and `initial_items` of a
// davit_list.
template <class T, class Member> struct field {
    constexpr field(const char *name_, Member T::*member_, davit_field_desc more_ = {})
        : name(name_), member(member_), more(more_) {
    }

    const char *name;
    Member T::*member;
    davit_field_desc more;
};

// A member that is no field, such as a std::vector, but whose contents cross a reload and, for a
// "saveable" feature, a save. If its name or its type has changed, it starts as constructed.
template <class T, class Member> struct keep {
    constexpr keep(const char *name_, Member T::*member_) : name(name_), member(member_) {
    }

    const char *name;
    Member T::*member;
};

// A struct's name, and its field{} and keep{} members. Those not listed start as constructed.
template <class... Members> struct type {
    constexpr explicit type(const char *name_, Members... members_)
        : name(name_), members(members_...) {
    }

    const char *name;
    std::tuple<Members...> members;
};

// The description of T. Specialise it for a struct that cannot have a member `reflection`.
template <class T>
constexpr auto reflection = [] {
    if constexpr (requires { T::reflection.members; })
        return T::reflection;
    else
        return type{nullptr};
}();

} // namespace davit

namespace davit_detail {

template <class T> constexpr bool never = false;
template <class T, class... Others> constexpr bool is_any = (std::is_same_v<T, Others> || ...);

template <class T> struct list_item { using type = void; };
template <class Item> struct list_item<davit::list<Item>> { using type = Item; };

template <class T> constexpr davit_kind kind_of() {
    if constexpr (std::is_enum_v<T>) return kind_of<std::underlying_type_t<T>>();
    if (is_any<T, bool>) return DAVIT_KIND_BOOL;
    if (is_any<T, int32_t>) return DAVIT_KIND_I32;
    if (is_any<T, int64_t, long long>) return DAVIT_KIND_I64;
    if (is_any<T, uint64_t, unsigned long long>) return DAVIT_KIND_U64;
    if (is_any<T, float>) return DAVIT_KIND_F32;
    if (is_any<T, double>) return DAVIT_KIND_F64;
    if (is_any<T, davit_vec2>) return DAVIT_KIND_VEC2;
    if (is_any<T, davit_vec3>) return DAVIT_KIND_VEC3;
    if (is_any<T, davit_vec4>) return DAVIT_KIND_VEC4;
    if (is_any<T, davit_name>) return DAVIT_KIND_NAME;
    if (is_any<T, davit_actor>) return DAVIT_KIND_ACTOR;
    if (is_any<T, davit_text>) return DAVIT_KIND_TEXT;
    return std::is_base_of_v<davit_list, T> ? DAVIT_KIND_LIST : DAVIT_KIND_NONE;
}

template <class Item> constexpr davit_kind item_kind_of() {
    constexpr davit_kind kind = kind_of<Item>();
    static_assert(is_any<Item, std::string> || (kind != DAVIT_KIND_NONE &&
                                                kind != DAVIT_KIND_TEXT && kind != DAVIT_KIND_LIST),
                  "davit: a davit::list holds numbers, vectors, names, actors or std::string, or "
                  "structs of those");
    return is_any<Item, std::string> ? DAVIT_KIND_TEXT : kind;
}

template <class Member> constexpr bool is_kept = false;
template <class T, class Member> inline constexpr bool is_kept<davit::keep<T, Member>> = true;

// Calls visit(member) for each field{} of T, or with Kept for each keep{}. It works on a copy,
// since g++ would export the original as a unique symbol.
template <class T, bool Kept, class Visit>
constexpr void each_member([[maybe_unused]] Visit visit) {
    if constexpr (std::tuple_size_v<decltype(davit::reflection<T>.members)> != 0) {
        constexpr auto described = davit::reflection<T>;
        auto offer = [&]<class Member>(const Member &member) {
            if constexpr (is_kept<Member> == Kept) visit(member);
        };
        std::apply([&](const auto &...members) { (offer(members), ...); }, described.members);
    }
}

template <class T, bool Kept> constexpr size_t count_members() {
    size_t count = 0;
    each_member<T, Kept>([&](const auto &) { count++; });
    return count;
}

template <class T> constexpr const char *name_of() {
    constexpr auto described = davit::reflection<T>;
    static_assert(described.name != nullptr,
                  "davit: a component needs `static constexpr davit::type reflection{...}`");
    return described.name;
}

// In the Itanium ABI, a pointer to a data member is its offset.
template <class T, class Base, class Member> size_t offset_in(Member Base::*member) {
    return std::bit_cast<size_t>(static_cast<Member T::*>(member));
}

template <class Member> void set_default(davit_field_desc &desc, const Member &value) {
    if constexpr (std::is_enum_v<Member>) {
        set_default(desc, static_cast<std::underlying_type_t<Member>>(value));
    } else if constexpr (std::is_arithmetic_v<Member>) {
        desc.initial = static_cast<double>(value);
        if constexpr (std::is_integral_v<Member> && sizeof value == sizeof desc.initial_u64)
            desc.initial_u64 = static_cast<uint64_t>(value);
    } else if constexpr (is_any<Member, davit_vec2, davit_vec3, davit_vec4>) {
        desc.initial = static_cast<double>(value.x);
        desc.initial_y = static_cast<double>(value.y);
        if constexpr (requires { value.z; }) desc.initial_z = static_cast<double>(value.z);
        if constexpr (requires { value.w; }) desc.initial_w = static_cast<double>(value.w);
    }
}

template <class Item> constexpr bool is_record() {
    if constexpr (std::is_class_v<Item>) {
        constexpr auto described = davit::reflection<Item>;
        return described.name != nullptr;
    }
    return false;
}

// How many descs the items of any one list field of T take.
template <class T> constexpr size_t most_item_descs() {
    size_t most = 1;
    each_member<T, false>([&]<class Base, class Member>(const davit::field<Base, Member> &) {
        using Item = typename list_item<Member>::type;
        if constexpr (is_record<Item>()) {
            if (count_members<Item, false>() > most) most = count_members<Item, false>();
        }
    });
    return most;
}

// `texts` keeps the default of each member that is a string.
template <class Item>
void describe_items(davit_field_desc *desc, [[maybe_unused]] std::string *texts) {
    if constexpr (is_record<Item>()) {
        const Item sample{};
        each_member<Item, false>(
            [&]<class Base, class Member>(const davit::field<Base, Member> &field) {
                *desc = field.more;
                desc->size = sizeof *desc;
                desc->kind = item_kind_of<Member>();
                desc->name = field.name;
                if constexpr (is_any<Member, std::string>) {
                    *texts = sample.*field.member;
                    if (!texts->empty()) desc->initial_name = texts++->c_str();
                }
                set_default(*desc++, sample.*field.member);
            });
    } else {
        *desc = {.size = sizeof *desc, .kind = item_kind_of<Item>()};
    }
}

// The fields of T as the host takes them, with the defaults of `sample` if that is given.
template <class T> class field_descs {
  public:
    explicit field_descs(const T *sample = nullptr) {
        size_t index = 0;
        each_member<T, false>([&](const auto &field) { add(index++, field, sample); });
    }
    field_descs(const field_descs &) = delete;

    const davit_field_desc *data() const {
        return fields_.data();
    }

  private:
    template <class Base, class Member>
    void add(size_t index, const davit::field<Base, Member> &field, const T *sample) {
        static_assert(
            kind_of<Member>() != DAVIT_KIND_NONE,
            "davit: a field is a bool, int32_t, int64_t, uint64_t, float, double, vector, "
            "name, actor, text or list; for any other member use davit::keep");
        davit_field_desc &desc = fields_[index] = field.more;
        desc.size = sizeof desc;
        desc.kind = kind_of<Member>();
        desc.name = field.name;
        desc.offset = static_cast<uint32_t>(offset_in<T>(field.member));
        desc.width = sizeof(Member);
        if (sample) set_default(desc, sample->*field.member);
        using Item = typename list_item<Member>::type;
        if constexpr (!std::is_void_v<Item>) {
            describe_items<Item>(items_[index].data(), texts_[index].data());
            desc.of = items_[index].data();
        }
    }

    std::array<davit_field_desc, count_members<T, false>() + 1> fields_{};
    std::array<std::array<davit_field_desc, most_item_descs<T>() + 1>, count_members<T, false>()>
        items_{};
    std::array<std::array<std::string, most_item_descs<T>()>, count_members<T, false>()> texts_;
};

// It borrows the characters of a text.
template <class T> davit_value to_value(const T &content) {
    if constexpr (std::is_convertible_v<const T &, const char *>) {
        return davit_value_text(nullptr, content);
    } else if constexpr (is_any<T, std::string>) {
        return davit_value_text(nullptr, content.c_str());
    } else {
        davit_value value = {.kind = item_kind_of<T>()};
        __builtin_memcpy(&value.as, &content, sizeof content);
        return value;
    }
}

// The items of a list, and after their end the members of its records. It borrows their texts.
template <class Item> std::vector<davit_value> to_values(const std::vector<Item> &items) {
    size_t members = 0;
    if constexpr (is_record<Item>()) members = count_members<Item, false>() + 1;
    std::vector<davit_value> values(items.size() * (1 + members) + 1);
    for (size_t i = 0; i < items.size(); i++) {
        if constexpr (is_record<Item>()) {
            davit_value *member = &values[items.size() + 1 + i * members];
            values[i] = davit_value_list(nullptr, member);
            each_member<Item, false>([&](const auto &field) {
                *member = to_value(items[i].*field.member);
                member++->key = field.name;
            });
        } else {
            values[i] = to_value<Item>(items[i]);
        }
    }
    return values;
}

// A member that the record lacks, or has with another kind, stays as constructed.
template <class T> T from_value(const davit_value &value) {
    if constexpr (is_record<T>()) {
        T record{};
        each_member<T, false>(
            [&]<class Base, class Member>(const davit::field<Base, Member> &field) {
                const davit_value *member = davit_values_find(
                    value.kind == DAVIT_KIND_LIST ? value.as.items : nullptr, field.name);
                if (member && member->kind == item_kind_of<Member>())
                    record.*field.member = from_value<Member>(*member);
            });
        return record;
    } else if constexpr (is_any<T, std::string>) {
        return value.as.text;
    } else {
        T content;
        __builtin_memcpy(&content, &value.as, sizeof content);
        return content;
    }
}

} // namespace davit_detail

#endif
