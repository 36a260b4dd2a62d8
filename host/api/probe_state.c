/* The state of a world, item by item. */
#include "api/probe_visit.h"

#include "world/kin.h"
#include "world/mark.h"
#include "world/override.h"
#include "world/timer.h"

#include <string.h>

/* `item` names the actor. */
static void tell_component(const struct probe *probe, davit_probe_item item,
                           const struct type *type, const void *bytes) {
    const char *type_name = probe_display(probe, &type->definition);
    item.kind = DAVIT_PROBE_COMPONENT;
    item.name = type_name;
    probe_tell(probe, type->definition.owner, item);
    char path[PROBE_TEXT_SIZE];
    item.kind = DAVIT_PROBE_FIELD;
    item.name = path;
    VEC_EACH(field, &type->fields) {
        if (field->transient) continue;
        (void)snprintf(path, sizeof path, "%s.%s", type_name, probe_text(probe, field->name));
        item.value = field_read(field, bytes);
        probe_tell(probe, type->definition.owner, item);
    }
}

static void tell_actor(const struct probe *probe, struct row row, const char *class_name) {
    const struct table *table = row.page->table;
    davit_probe_item item = {.kind = DAVIT_PROBE_ACTOR,
                             .name = class_name,
                             .actor = row_actor(row),
                             .class_name = class_name,
                             .flag = !group_of(row) && !row_has(row, ROW_MIRRORED)};
    probe_tell(probe, table->class->definition.owner, item);
    item.flag = false;
    VEC_EACH(column, &table->columns) {
        const void *bytes = component_find(row, (*column)->type).bytes;
        if (bytes) tell_component(probe, item, (*column)->type, bytes);
    }
    char text[PROBE_TEXT_SIZE];
    item.kind = DAVIT_PROBE_MARK;
    item.name = text;
    LIST_EACH(const struct mark, mark, row_ties(row, TIE_MARKS), entry.tie) {
        if (mark_find(NULL, mark->entry.kind, row, mark->name) != mark) continue;
        probe_describe(probe, &mark->entry, text);
        probe_tell(probe, NULL, item);
    }
}

static void tell_table(const struct probe *probe, const struct table *table) {
    const char *class_name = probe_display(probe, &table->class->definition);
    VEC_EACH(page, &table->pages) {
        if (!*page) continue;
        ROWS_EACH(index, &(*page)->live) tell_actor(probe, (struct row){*page, index}, class_name);
    }
}

/* Each reader brings its own base, so a setting is told as a reader with a base of 1 sees it. */
static void tell_settings(const struct probe *probe) {
    const struct map *settings = &probe->world->settings;
    for (uint32_t i = 0; i < settings->capacity; i++) {
        uint32_t key = (uint32_t)settings->slots[i].key;
        davit_name name = {key, key};
        double value = setting_get(probe->world, name, 1);
        if (value == 1 && setting_get(probe->world, name, 0) == 0) continue;
        probe_tell(probe, NULL,
                   (davit_probe_item){.kind = DAVIT_PROBE_SETTING,
                                      .name = probe_text(probe, name),
                                      .value = davit_value_f64(NULL, value)});
    }
}

/* Timers and queued events come and go with time, and not with features. */
static void tell_ledger(const struct probe *probe) {
    const struct scope *top = probe->world->origin.home;
    char text[PROBE_TEXT_SIZE];
    for (const struct entry *at = &top->entry; (at = scope_next(top, at, NULL)) != NULL;) {
        const struct entry_kind *kind = at->kind;
        uint64_t count = kind->weight ? kind->weight(at) : 1;
        if (!count || (kind->flags & KIND_WEIGHTLESS) || kind == &timer_kind ||
            !strcmp(kind->name, "queued event"))
            continue;
        const struct scope *scope = entry_as_scope(at);
        probe_describe(probe, at, text);
        probe_tell(probe, (scope ? scope : at->scope)->origin->holder,
                   (davit_probe_item){.kind = DAVIT_PROBE_ENTRY, .name = text, .count = count});
    }
}

void davit_probe_state(davit_scope world, davit_probe_visit visit, void *user) {
    struct probe probe;
    if (!probe_begin(&probe, world, visit, user)) return;
    VEC_EACH(table, &probe.world->tables) {
        if ((*table)->class->receiver) tell_table(&probe, *table);
    }
    tell_settings(&probe);
    tell_ledger(&probe);
}
