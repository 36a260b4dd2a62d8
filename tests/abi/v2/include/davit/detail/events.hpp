// Structs as the payloads of events. Nothing here is for direct use.
#ifndef DAVIT_DETAIL_EVENTS_HPP
#define DAVIT_DETAIL_EVENTS_HPP

#include "objects.hpp"

namespace davit_detail {

template <class T> class event {
    static_assert(
        plain<T> && alignof(T) <= alignof(std::max_align_t),
        "davit: an event is trivially copyable, keeps nothing, and is aligned as by malloc");

  public:
    static void define(davit_scope scope, davit_event_desc desc) {
        const T sample{};
        const auto fields = describe(&sample);
        desc.name = name_of<T>();
        desc.fields = fields.data();
        check(scope, davit_event_define(scope, desc));
    }

    // States the layout that this code was built with.
    static davit_event_type expect(davit_scope scope) {
        davit_event_type type;
        check(scope,
              davit_event_expect(scope, name_of<T>(), sizeof(T), describe(nullptr).data(), &type));
        return type;
    }

  private:
    // With the defaults of `sample`, if that is given.
    static auto describe(const T *sample) {
        std::array<davit_field_desc, count_members<T, false>() + 1> fields{};
        size_t index = 0;
        each_member<T, false>(
            [&](const auto &field) { fields[index++] = describe(field, sample); });
        return fields;
    }

    template <class Base, class Member>
    static davit_field_desc describe(const davit::field<Base, Member> &field, const T *sample) {
        constexpr davit_kind kind = kind_of<Member>();
        constexpr bool is_text = is_any<Member, const char *>;
        constexpr bool is_list = is_any<Member, const davit_value *>;
        static_assert(
            is_text || is_list ||
                (kind != DAVIT_KIND_NONE && kind != DAVIT_KIND_TEXT && kind != DAVIT_KIND_LIST),
            "davit: an event's field is a bool, int32_t, int64_t, uint64_t, float, double, "
            "vector, name, actor, const char * or const davit_value *");
        davit_field_desc desc = field.more;
        desc.size = sizeof desc;
        desc.kind = is_text ? DAVIT_KIND_TEXT : is_list ? DAVIT_KIND_LIST : kind;
        desc.name = field.name;
        desc.offset = static_cast<uint32_t>(offset_in<T>(field.member));
        if (sample) set_default(desc, sample->*field.member);
        if constexpr (is_text) {
            if (sample && sample->*field.member) desc.initial_name = sample->*field.member;
        }
        return desc;
    }
};

} // namespace davit_detail

#endif
