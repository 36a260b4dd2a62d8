/* Defines the types and classes that a manifest declares. */
#include "base/names.h"
#include "manifest/manifest.h"
#include "schema/class.h"
#include "json/components.h"

davit_status manifest_define_types(struct report *report, const struct manifest *manifest,
                                   struct registry *registry, struct scope *scope) {
    struct reader reader;
    reader_init(&reader, report, manifest->document);
    for (uint32_t i = 0; i < manifest->declared.type_count && !reader_is_spent(&reader); i++) {
        const struct declared_type *type = &manifest->declared.types[i];
        if (type->desc.name)
            reader_check_key(&reader, type->node,
                             type_define(registry, scope, &type->desc, type->defaults));
    }
    return reader_finish(&reader);
}

/* A class with a fault in its parts is still defined, without them, so that its subclasses are
 * checked and are not blamed for it. */
static void define_class(const struct lookup *lookup, const struct declared_class *class,
                         struct scope *scope) {
    davit_class_desc desc = {.size = sizeof desc, .name = class->name};
    if (class->replicated) desc.flags = DAVIT_CLASS_REPLICATED;
    const struct definition *parent = read_definition(lookup, class->extends, SYMBOL_CLASS);
    if (parent) desc.extends = name_text(lookup->reader->base, parent->qualified);
    desc.components = read_components(lookup, class->components);
    if (!class->name) return;
    reader_check_key(lookup->reader, class->node,
                     class_define(lookup->registry, scope, &desc, false, NULL));
}

davit_status manifest_define_classes(struct report *report, const struct manifest *manifest,
                                     struct registry *registry, struct scope *scope) {
    struct reader reader;
    reader_init(&reader, report, manifest->document);
    struct viewer viewer = {.code = scope->origin->code, .holder = scope->origin->holder};
    struct arena arena = {0};
    struct lookup lookup = {
        .reader = &reader, .registry = registry, .viewer = &viewer, .arena = &arena};
    for (uint32_t i = 0; i < manifest->declared.class_count && !reader_is_spent(&reader); i++) {
        define_class(&lookup, manifest->declared.classes[i], scope);
        arena_free(reader.base, &arena);
    }
    return reader_finish(&reader);
}
