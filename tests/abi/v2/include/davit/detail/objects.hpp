// C++ objects in the host's memory: components and state. Nothing here is for direct use.
#ifndef DAVIT_DETAIL_OBJECTS_HPP
#define DAVIT_DETAIL_OBJECTS_HPP

#include "kept.hpp"

#include <cstddef>

namespace davit_detail {

inline void check(davit_scope scope, davit_status status) {
    if (status != DAVIT_OK) throw failure(status, davit_error(scope));
}

// A component whose bytes are all there is to it. Its column is an array of T.
template <class T>
concept plain = std::is_trivially_copyable_v<T> && count_members<T, true>()
== 0;

// Any other has a flag after it, since the host's bytes are there before and after the object.
template <class T> struct flagged {
    alignas(T) unsigned char bytes[sizeof(T)];
    bool is_alive;
};

template <class T> class component {
    static_assert(std::is_default_constructible_v<T>,
                  "davit: a component needs a default constructor");
    static_assert(std::is_nothrow_destructible_v<T>,
                  "davit: a component's destructor may not throw");
    static_assert(alignof(T) <= alignof(std::max_align_t),
                  "davit: a component is aligned as by malloc, and no more");

  public:
    using stored = std::conditional_t<plain<T>, T, flagged<T>>;

    // The object in a component's bytes, or null.
    static T *at(void *bytes) {
        if constexpr (plain<T>)
            return static_cast<T *>(bytes);
        else
            return bytes && is_alive(bytes) ? std::launder(static_cast<T *>(bytes)) : nullptr;
    }

    // States the layout that this code was built with.
    static davit_type expect(davit_scope scope) {
        davit_type type;
        check(scope, davit_type_expect(scope, name_of<T>(), sizeof(stored), field_descs<T>().data(),
                                       &type));
        // With no fields the size has to be exact, as it must for the flag to be where it was.
        if (!plain<T>)
            check(scope, davit_type_expect(scope, name_of<T>(), sizeof(stored), nullptr, &type));
        return type;
    }

    static void define(davit_scope scope, davit_component_desc desc) {
        if (desc.created || desc.post_load || desc.destroyed || desc.save || desc.restore)
            throw failure(DAVIT_INVALID, "a C++ component has its constructor, its destructor and "
                                         "davit::keep in place of those callbacks");
        const sample_object sample;
        const field_descs<T> fields(sample.object);

        desc.struct_size = sizeof(stored);
        desc.name = name_of<T>();
        desc.fields = fields.data();
        if (!plain<T> || !is_made_by_its_fields(sample.bytes, fields.data()))
            desc.created = desc.post_load = created;
        if constexpr (!plain<T>) {
            desc.flags |= DAVIT_COMPONENT_ALWAYS_DESTROYED;
            desc.destroyed = destroyed;
            desc.version = object_version;
            desc.save = save;
            desc.restore = restore;
        }
        check(scope, davit_component_define(scope, desc));
    }

    // Whether the bytes that a spawn is given stay, since no constructor runs over them.
    static bool keeps_bytes() {
        const sample_object sample;
        return is_made_by_its_fields(sample.bytes, field_descs<T>(sample.object).data());
    }

  private:
    // A T that is constructed over zeroes.
    struct sample_object {
        struct memory {
            void *start = __builtin_memset(::operator new(sizeof(T)), 0, sizeof(T));
            ~memory() {
                ::operator delete(start);
            }
        } held;
        void *bytes = held.start;
        T *object = ::new (bytes) T();
        ~sample_object() {
            object->~T();
        }
    };

    static bool &is_alive(void *bytes) {
        return static_cast<flagged<T> *>(bytes)->is_alive;
    }

    // Whether constructing leaves zero all that is no field. The host then needs no callback.
    static bool is_made_by_its_fields(const void *sample, const davit_field_desc *fields) {
        if (!std::is_aggregate_v<T>) return false;
        std::string bytes(static_cast<const char *>(sample), sizeof(T));
        for (; fields->size; fields++)
            bytes.replace(fields->offset, fields->width, fields->width, 0);
        return bytes.find_first_not_of('\0') == std::string::npos;
    }

    // The host has written the fields already, so they are put back over what T() gives them.
    static void construct(void *bytes) {
        struct values {
            char *object;
            std::array<davit_vec4, count_members<T, false>()> held;

            void copy(bool is_back) {
                size_t index = 0;
                each_member<T, false>([&]<class Base, class M>(const davit::field<Base, M> &field) {
                    void *there = object + offset_in<T>(field.member), *here = &held[index++];
                    __builtin_memcpy(is_back ? there : here, is_back ? here : there, sizeof(M));
                });
            }
            ~values() {
                copy(true);
            }
        } values = {static_cast<char *>(bytes), {}};
        values.copy(false);
        ::new (bytes) T();
        if constexpr (!plain<T>) is_alive(bytes) = true;
    }

    static void destruct(void *bytes) noexcept {
        T *object = at(bytes);
        if (!object) return;
        is_alive(bytes) = false;
        object->~T();
    }

    template <class F> static void each_in(const davit_lifecycle *event, F visit) {
        for (size_t i = 0; i == 0 || i < event->count; i++)
            visit(static_cast<stored *>(event->component) + i);
    }

    static void created(const davit_lifecycle *event) noexcept {
        each_in(event, [&](void *bytes) noexcept {
            try {
                if (plain<T> || !at(bytes)) construct(bytes);
            } catch (...) {
                report(event->scope, name_of<T>());
            }
        });
    }

    static void destroyed(const davit_lifecycle *event) noexcept {
        each_in(event, destruct);
    }

    static size_t save(const void *bytes, void *buffer, size_t capacity) noexcept try {
        const T *object = at(const_cast<void *>(bytes));
        return object ? write_kept(*object, buffer, capacity) : 0;
    } catch (...) {
        return fail_save(buffer, capacity);
    }

    // It comes before `created`. If it fails in a reload, the host never counts the component.
    static davit_status restore(void *bytes, uint32_t version, const void *buffer,
                                size_t size) noexcept {
        const bool is_new = !at(bytes);
        try {
            if (is_new) construct(bytes);
            read_kept(*at(bytes), version, buffer, size);
            return DAVIT_OK;
        } catch (...) {
            if (is_new) destruct(bytes);
            return fail(davit_state_scope(buffer, size));
        }
    }
};

// What the host keeps for a davit::state: the object belongs to the scope, as its first entry.
struct state_slot {
    void *object;
    void (*end)(void *slot); // which also tells its type
};

template <class T> struct state {
    static_assert(std::is_default_constructible_v<T>, "davit: state needs a default constructor");
    static_assert(std::is_nothrow_destructible_v<T>, "davit: state's destructor may not throw");
    static_assert(count_members<T, false>() == 0, "davit: state has no fields; use davit::keep");

    static T *find(const void *bytes) {
        const auto *slot = static_cast<const state_slot *>(bytes);
        return slot && slot->end == end ? static_cast<T *>(slot->object) : nullptr;
    }

    static T &get(const void *bytes) {
        if (T *object = find(bytes)) return *object;
        throw failure(DAVIT_ABSENT, "the plugin has no davit::state of that type here");
    }

    static void end(void *slot) noexcept {
        delete static_cast<T *>(std::exchange(*static_cast<state_slot *>(slot), {}).object);
    }

    static size_t save(const void *slot, void *buffer, size_t capacity) noexcept try {
        return find(slot) ? write_kept(get(slot), buffer, capacity) : 0;
    } catch (...) {
        return fail_save(buffer, capacity);
    }

    static davit_status restore(void *slot, uint32_t version, const void *buffer,
                                size_t size) noexcept {
        const davit_scope home = davit_state_scope(buffer, size);
        try {
            if (!find(slot)) {
                *static_cast<state_slot *>(slot) = {new T(), end};
                DAVIT_TRY(davit_undo_add(home, "state", end, slot, nullptr));
            }
            read_kept(get(slot), version, buffer, size);
            return DAVIT_OK;
        } catch (...) {
            return fail(home);
        }
    }
};

} // namespace davit_detail

#endif
