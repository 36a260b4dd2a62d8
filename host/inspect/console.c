/* What a console needs to read and complete a line. */
#include "base/kind.h"
#include "base/names.h"
#include "extension/request.h"
#include "inspect/survey.h"
#include "os/file.h"
#include "os/path.h"
#include "schema/event_type.h"
#include "world/setting.h"
#include "json/shaped.h"

#include <inttypes.h>
#include <string.h>

const struct entry_kind inspect_scope_kind = {
    .name = "scope", .flags = KIND_SCOPE | KIND_WEIGHTLESS | KIND_PORTABLE};

davit_status davit_inspect_scope_open(davit_scope world, const char *label, davit_scope *child) {
    struct ledger *ledger = callback_table_of(world)->ledger;
    struct scope *parent, *opened;
    davit_name name;
    *child = (davit_scope){0};
    TRY(scope_take(world, &parent));
    TRY(name_intern(ledger->base, label, &name));
    TRY(scope_open(ledger, parent, &inspect_scope_kind, &opened));
    opened->label = name;
    *child = scope_handle(ledger, opened);
    return DAVIT_OK;
}

void davit_inspect_scope_close(davit_scope child) {
    struct scope *scope = child.table ? scope_find(child) : NULL;
    if (scope) entry_release(callback_table_of(child)->ledger, &scope->entry);
}

davit_status davit_inspect_room(davit_scope world, uint64_t count) {
    struct origin *origin;
    TRY(need_world(world, &origin));
    uint32_t limit = origin->world->runtime->max_actors;
    if (count <= limit - origin->world->actor_count) return DAVIT_OK;
    return fail(base_of(world), DAVIT_LIMIT,
                "%" PRIu64 " more would take the world over its limit of %u actors", count, limit);
}

davit_status davit_inspect_field(davit_scope world, const char *path, davit_field *field,
                                 davit_kind *kind) {
    struct origin *origin;
    struct type *type;
    const struct field *found;
    TRY(need_origin(world, &origin));
    struct viewer viewer = origin_viewer(origin);
    TRY(field_find(&runtime_of_scope(world)->registry, &viewer, path, &type, &found));
    *field = field_handle(type, found);
    *kind = found->kind;
    return DAVIT_OK;
}

davit_status davit_inspect_parse(davit_scope world, const char *word, davit_kind kind,
                                 davit_value *value) {
    return literal_parse(base_of(world), word, kind, value);
}

davit_status davit_inspect_setting_preset(davit_scope world, const char *setting,
                                          davit_value value) {
    struct origin *origin;
    davit_name name;
    TRY(need_world(world, &origin));
    TRY(name_intern(base_of(world), setting, &name));
    return setting_preset(origin->world, name, &value);
}

bool davit_inspect_setting_is_unknown(davit_scope world, const char *setting) {
    const struct world *inside = inspect_world(world);
    const struct setting *found =
        inside ? setting_find(inside, name_lookup(inside->base, setting)) : NULL;
    return found && !found->is_known;
}

struct list_reading {
    struct base *base;
    davit_list_source source;
};

static davit_status find_listed(void *user, const struct node *name, davit_actor *actor) {
    const struct list_reading *reading = user;
    if (davit_text_equal(name->text, "none")) return DAVIT_OK;
    *actor = reading->source.find_actor(reading->source.user, name->text);
    return actor->id
               ? DAVIT_OK
               : fail(reading->base, DAVIT_UNKNOWN_NAME, "unknown actor '%s'", EXCERPT(name->text));
}

static davit_status find_shape(davit_scope world, const davit_list_source *source,
                               struct shape *shape) {
    struct registry *registry = &runtime_of_scope(world)->registry;
    struct origin *origin;
    TRY(need_origin(world, &origin));
    struct viewer viewer = origin_viewer(origin);
    if (source->event) {
        struct definition *event;
        TRY(registry_find(registry, &viewer, SYMBOL_EVENT, source->event, &event));
        const struct shape *payload = ((struct event_type *)event)->payload;
        const struct shape *member = shape_member(payload, source->path, 0);
        if (member) *shape = *member;
        return member ? DAVIT_OK : shape_refuse_member(base_of(world), payload, source->path);
    }
    struct type *type;
    const struct field *field;
    TRY(field_find(registry, &viewer, source->path, &type, &field));
    *shape = field_shape(field);
    return DAVIT_OK;
}

davit_status davit_inspect_parse_list(davit_scope world, davit_list_source source,
                                      davit_value *value) {
    struct shape shape = {0};
    TRY(find_shape(world, &source, &shape));
    struct list_reading reading = {base_of(world), source};
    struct report report = {.base = reading.base};
    struct reader reader;
    struct document *document = reader_parse_value(&reader, &report, source.path, source.json);
    if (!document) return reader_finish(&reader);
    struct value_reader from = {&reader, &document->arena, find_listed, &reading};
    if (document->root.type != NODE_ARRAY) {
        reader_fail(&reader, &document->root, DAVIT_WRONG_TYPE, "expected a list, not %s",
                    node_describe(&document->root));
    } else if (read_shaped(&from, &document->root, &shape, value)) {
        void *memory = source.allocate(source.user, values_measure(value->as.items));
        value->as.items = memory ? values_pack(value->as.items, memory) : NULL;
        if (!memory) reader_fail(&reader, NULL, DAVIT_NO_MEMORY, "out of memory");
    }
    document_free(reading.base, document);
    return reader_finish(&reader);
}

uint32_t davit_inspect_print(davit_scope world, const davit_value *value,
                             void (*visit)(void *user, const char *part, bool is_text),
                             void *user) {
    struct printing printing = {base_of(world), kind_of(value->kind), .bytes = &value->as};
    for (; printing.kind->print && printing.part < printing.kind->parts; printing.part++) {
        const char *text = printing.kind->print(&printing);
        visit(user, text, printing.is_text);
    }
    return printing.part;
}

void davit_inspect_number(char text[DAVIT_NUMBER_SIZE], double number) {
    real_print(text, number, false);
}

void davit_inspect_hint(const char *wanted, const char *const *known, char *hint, size_t size) {
    struct nearest nearest = {.wanted = wanted};
    for (; *known; known++) nearest_offer(&nearest, *known);
    (void)snprintf(hint, size, "%s", nearest_hint(&nearest));
}

size_t davit_inspect_utf8(const char *text, uint32_t *code) {
    return utf8_read(text, code);
}

struct listener {
    struct world *world;
    davit_word_visitor visit;
    void *user;
};

void davit_inspect_awaited_facts(davit_scope world, davit_word_visitor visit, void *user) {
    const struct world *inside = inspect_world(world);
    if (!inside) return;
    LIST_EACH(const struct request, request, &inside->manager->requests, in_manager) {
        VEC_EACH(fact, &request->when) visit(user, name_text(inside->base, *fact));
    }
}

/* Frees `folder`, which may be NULL. */
static void tell_experiences_in(const struct listener *listener, char *folder) {
    struct base *base = listener->world->base;
    struct listing listing = {0};
    if (folder) (void)folder_list(base, folder, &listing);
    VEC_EACH(leaf, &listing.names) {
        if (!path_has_suffix(*leaf, ".json") || !strcmp(*leaf, MANIFEST_FILE)) continue;
        *strrchr(*leaf, '.') = '\0';
        listener->visit(listener->user, *leaf);
    }
    listing_free(base, &listing);
    mem_free(base, folder);
}

void davit_inspect_experiences(davit_scope world, davit_word_visitor visit, void *user) {
    struct listener listener = {inspect_world(world), visit, user};
    if (!listener.world) return;
    struct base *base = listener.world->base;
    const struct experience *running = listener.world->running->experience;
    if (running) tell_experiences_in(&listener, path_folder(base, experience_path_now(running)));
    for (const char **folder = host_of(world)->features.experience_paths; *folder; folder++)
        tell_experiences_in(&listener, mem_copy_text(base, *folder));
}
