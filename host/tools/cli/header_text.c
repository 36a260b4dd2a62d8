#include "tools/cli/header_text.h"

#include "tools/cli/identifier.h"
#include "tools/records.h"

#include <stdlib.h>
#include <string.h>

#define C_TYPE(KIND, T) [KIND] = {#KIND, #T, sizeof(T), _Alignof(T)}
static const struct c_type {
    const char *constant, *name;
    size_t width, alignment;
} c_types[] = {
    C_TYPE(DAVIT_KIND_BOOL, bool),         C_TYPE(DAVIT_KIND_I32, int32_t),
    C_TYPE(DAVIT_KIND_I64, int64_t),       C_TYPE(DAVIT_KIND_U64, uint64_t),
    C_TYPE(DAVIT_KIND_F32, float),         C_TYPE(DAVIT_KIND_F64, double),
    C_TYPE(DAVIT_KIND_VEC2, davit_vec2),   C_TYPE(DAVIT_KIND_VEC3, davit_vec3),
    C_TYPE(DAVIT_KIND_VEC4, davit_vec4),   C_TYPE(DAVIT_KIND_NAME, davit_name),
    C_TYPE(DAVIT_KIND_ACTOR, davit_actor), C_TYPE(DAVIT_KIND_TEXT, davit_text),
    C_TYPE(DAVIT_KIND_LIST, davit_list),
};

/* An event borrows its texts and lists. */
static const struct c_type borrowed_types[] = {C_TYPE(DAVIT_KIND_TEXT, const char *),
                                               C_TYPE(DAVIT_KIND_LIST, const davit_value *)};

struct member {
    const char *name;
    const struct c_type *type;
    size_t offset, listed;
    char *identifier; /* NULL if it shares bytes with an earlier one */
};

struct structure {
    char *identifier;
    size_t size, count, alignment;
    struct member *members; /* by offset */
    struct identifiers taken;
    bool is_packed, is_event;
};

struct header {
    FILE *out;
    const char *feature;
    char *prefix;
    struct identifiers taken;
    struct words types; /* their identifiers */
    size_t event_count;
};

static int compare_members(const void *first, const void *second) {
    const struct member *a = first, *b = second;
    if (a->offset != b->offset) return a->offset < b->offset ? -1 : 1;
    return a->listed < b->listed ? -1 : a->listed > b->listed;
}

/* Names that need no change go first, so that no other takes them. */
static void name_members(struct structure *structure, bool plain_ones) {
    size_t end = 0;
    for (size_t i = 0; i < structure->count; i++) {
        struct member *member = &structure->members[i];
        if (member->offset < end) continue;
        end = member->offset + member->type->width;
        if (identifier_is_plain(member->name) != plain_ones) continue;
        char *wanted =
            plain_ones ? text_copy(member->name) : identifier_from(member->name, "field", true);
        member->identifier = identifiers_take(&structure->taken, wanted, DAVIT_NAMES(""), i + 1);
        free(wanted);
        if (member->type->alignment > structure->alignment)
            structure->alignment = member->type->alignment;
        structure->is_packed |= member->offset % member->type->alignment != 0;
    }
}

static size_t round_up(size_t size, size_t alignment) {
    return (size + alignment - 1) / alignment * alignment;
}

/* A declaration has no offsets, so its fields go one after another. */
static void place_in_event(struct structure *structure, struct member *member, davit_kind kind) {
    if (kind == DAVIT_KIND_TEXT || kind == DAVIT_KIND_LIST) member->type = &borrowed_types[kind];
    member->offset = round_up(structure->size, member->type->alignment);
    structure->size = member->offset + member->type->width;
}

static void read_members(struct structure *structure, const davit_value *record) {
    DAVIT_VALUE_EACH(item, davit_values_list(record, "fields")) {
        const davit_value *field = item->as.items;
        struct member member = {.name = record_text(field, "name"),
                                .type = &c_types[record_kind(field)],
                                .offset = (size_t)davit_values_number(field, "offset", 0),
                                .listed = structure->count};
        if (structure->is_event) place_in_event(structure, &member, record_kind(field));
        *ARRAY_ADD(structure->members, structure->count) = member;
    }
    if (structure->count)
        qsort(structure->members, structure->count, sizeof(struct member), compare_members);
    name_members(structure, true);
    name_members(structure, false);
    if (structure->is_event) structure->size = round_up(structure->size, structure->alignment);
    structure->is_packed |= structure->size % structure->alignment != 0;
}

/* Fills the bytes between two places, unless they are the padding that a compiler would add. */
static void print_gap(FILE *out, struct structure *structure, size_t from, size_t to,
                      size_t alignment) {
    if (to - from < (structure->is_packed ? 1 : alignment)) return;
    char *identifier = identifiers_take(&structure->taken, "unnamed", DAVIT_NAMES(""), from);
    fprintf(out, "    unsigned char %s[%zu]; /* no field */\n", identifier, to - from);
    free(identifier);
}

static void print_struct(FILE *out, struct structure *structure) {
    fprintf(out, "typedef struct %s%s {\n", structure->is_packed ? "__attribute__((packed)) " : "",
            structure->identifier);
    size_t end = 0;
    for (size_t i = 0; i < structure->count; i++) {
        const struct member *member = &structure->members[i];
        char *name = string_literal(member->name);
        if (member->identifier) {
            print_gap(out, structure, end, member->offset, member->type->alignment);
            end = member->offset + member->type->width;
            fprintf(out, "    %s%s%s;", member->type->name,
                    strchr(member->type->name, '*') ? "" : " ", member->identifier);
            if (strcmp(member->name, member->identifier)) fprintf(out, " /* %s */", name);
            fputc('\n', out);
        } else {
            fprintf(out, "    /* %s shares bytes with the above. */\n", name);
        }
        free(name);
    }
    print_gap(out, structure, end, structure->size, structure->alignment);
    fprintf(out, "} %s;\n\n", structure->identifier);
}

static void print_find(FILE *out, const struct structure *structure, const char *qualified) {
    const char *own = structure->identifier;
    fprintf(out, "static inline davit_status %s_find(davit_scope scope, davit_%s *type) {\n", own,
            structure->is_event ? "event_type" : "type");
    if (structure->count) fputs("    const davit_field_desc fields[] = {\n", out);
    for (size_t i = 0; i < structure->count; i++) {
        const struct member *member = &structure->members[i];
        if (!member->identifier) continue;
        char *name = string_literal(member->name);
        fprintf(out, "        davit_field_at(%s, %s, offsetof(%s, %s)),\n", name,
                member->type->constant, own, member->identifier);
        free(name);
    }
    if (structure->count) fputs("        davit_field_at(NULL, DAVIT_KIND_NONE, 0)};\n", out);
    char *size = structure->size ? text_format("sizeof(%s)", own) : text_copy("0");
    fprintf(out, "    return davit_%s_expect(scope, %s, %s, %s, type);\n}\n\n",
            structure->is_event ? "event" : "type", qualified, size,
            structure->count ? "fields" : "NULL");
    free(size);
}

static void print_get(FILE *out, const char *own) {
    fprintf(out,
            "static inline %s *%s_get(davit_scope scope, davit_actor actor) {\n"
            "    davit_type type;\n"
            "    if (%s_find(scope, &type) != DAVIT_OK) return NULL;\n"
            "    return (%s *)davit_component_get(scope, actor, type);\n}\n\n",
            own, own, own, own);
}

static char *name_type(struct header *header, const char *name) {
    char *own = identifier_from(name, "type", false);
    char *wanted = text_format("%s_%s", header->prefix, own);
    char *safe = text_format("%s%s", wanted, identifier_is_reserved(wanted) ? "_type" : "");
    char *identifier = identifiers_take(&header->taken, safe, DAVIT_NAMES("", "_find", "_get"),
                                        header->types.count + 1);
    words_add(&header->types, identifier);
    free(safe);
    free(wanted);
    free(own);
    return identifier;
}

static void structure_free(struct structure *structure) {
    for (size_t i = 0; i < structure->count; i++) free(structure->members[i].identifier);
    free(structure->members);
    free(structure->identifier);
    identifiers_free(&structure->taken);
}

static davit_status print_type(const davit_value *record, void *user) {
    struct header *header = user;
    if (!davit_text_equal(record_text(record, "feature"), header->feature)) return DAVIT_OK;
    const char *name = record_text(record, "qualified");
    struct structure structure = {.identifier = name_type(header, strrchr(name, ':') + 1),
                                  .size = (size_t)davit_values_number(record, "size", 0),
                                  .alignment = 1};
    char *qualified = string_literal(name);
    read_members(&structure, record);
    fprintf(header->out, "/* The type %s%s. */\n", qualified,
            structure.size ? "" : ", which has no bytes");
    if (structure.size) print_struct(header->out, &structure);
    print_find(header->out, &structure, qualified);
    if (structure.size) print_get(header->out, structure.identifier);

    structure_free(&structure);
    free(qualified);
    return DAVIT_OK;
}

static davit_status print_event(const davit_value *record, void *user) {
    struct header *header = user;
    const davit_value *fields = davit_values_list(record, "fields");
    if (!davit_text_equal(record_text(record, "feature"), header->feature) || !fields ||
        !fields->kind)
        return DAVIT_OK;
    if (!header->event_count++) fputs("#include <davit/event.h>\n\n", header->out);
    char *own = identifier_from(record_text(record, "name"), "unnamed", false);
    char *wanted = text_format("%s_%s_event", header->prefix, own);
    char *qualified = string_literal(record_text(record, "qualified"));
    struct structure structure = {
        .identifier =
            identifiers_take(&header->taken, wanted, DAVIT_NAMES("", "_find"), header->event_count),
        .alignment = 1,
        .is_event = true};
    read_members(&structure, record);
    fprintf(header->out, "/* The event %s. Its _find() gives the type to send and hear it by. */\n",
            qualified);
    print_struct(header->out, &structure);
    print_find(header->out, &structure, qualified);

    structure_free(&structure);
    free(qualified);
    free(wanted);
    free(own);
    return DAVIT_OK;
}

/* It spells out the name, so features whose identifiers clash cannot hide each other's header. */
static void print_guard(const struct header *header, const char *directive) {
    fprintf(header->out, "#%s DAVIT_TYPES_%s_OF_", directive, header->prefix);
    for (const char *at = header->feature; *at; at++)
        fprintf(header->out, *at >= 'a' && *at <= 'z' ? "%c" : "%02X", (unsigned char)*at);
    fputc('\n', header->out);
}

static void print_opening(const struct header *header) {
    char *feature = string_literal(header->feature);
    fprintf(header->out,
            "/* The component types of the feature %s. Written by `davit header`: do not edit.\n"
            " *\n"
            " * Call %s_expect() in on_register. Then this code is refused, ticks and all, if the\n"
            " * feature's layouts are not these. Each _find() does that for one type, and each\n"
            " * _get() does it too, and gives an actor's component or NULL. */\n",
            feature, header->prefix);
    free(feature);
    print_guard(header, "ifndef");
    print_guard(header, "define");
    fputs("\n#include <davit/component.h>\n\n", header->out);
}

static void print_closing(const struct header *header) {
    fprintf(header->out, "static inline davit_status %s_expect(davit_scope scope) {\n",
            header->prefix);
    for (size_t i = 0; i < header->types.count; i++)
        fprintf(header->out, "    DAVIT_TRY(%s_find(scope, NULL));\n", header->types.items[i]);
    if (!header->types.count) fputs("    (void)scope;\n", header->out);
    fputs("    return DAVIT_OK;\n}\n\n#endif\n", header->out);
}

/* Identifiers that start with davit_ are the SDK's. */
static char *prefix_for(const char *feature) {
    char *own = identifier_from(feature, "feature", true);
    bool is_ours = !strcmp(own, "davit") || !strncmp(own, "davit_", 6);
    char *prefix = text_format("%s%s", is_ours ? "feature_" : "", own);
    free(own);
    return prefix;
}

davit_status header_print(FILE *out, davit_scope game, const char *feature, const char *prefix,
                          size_t *count) {
    struct header header = {
        .out = out, .feature = feature, .prefix = prefix ? text_copy(prefix) : prefix_for(feature)};
    char *expect = text_format("%s_expect", header.prefix);
    free(identifiers_take(&header.taken, expect, DAVIT_NAMES(""), 0));
    print_opening(&header);
    davit_status status = davit_reflect(
        game,
        (davit_reflect_desc){.topic = DAVIT_REFLECT_TYPES, .visit = print_type, .user = &header});
    davit_reflect_desc events = {
        .topic = DAVIT_REFLECT_EVENTS, .visit = print_event, .user = &header};
    if (!status) status = davit_reflect(game, events);
    print_closing(&header);
    *count = header.types.count + header.event_count;
    free(expect);
    free(header.prefix);
    words_free(&header.types);
    identifiers_free(&header.taken);
    return status;
}
