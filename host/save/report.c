#include "save/report.h"

#include "base/names.h"
#include "feature/active_set.h"
#include "save/values.h"

#include <stdarg.h>

static davit_status feature_named(struct load_report *report, davit_name name,
                                  struct feature_report **feature) {
    *feature = map_get(&report->by_name, name.key);
    if (*feature) return DAVIT_OK;
    *feature = arena_alloc(report->base, &report->arena, sizeof **feature);
    if (!*feature) return DAVIT_NO_MEMORY;
    (*feature)->told = (davit_loaded_feature){.size = sizeof(davit_loaded_feature),
                                              .name = name_text(report->base, name)};
    TRY(VEC_PUSH(report->base, &report->features, *feature));
    return map_put(report->base, &report->by_name, name.key, *feature);
}

/* The feature that a qualified name starts with; the game, if the report has no such. */
static davit_status feature_of(struct load_report *report, davit_name qualified,
                               struct feature_report **feature) {
    davit_name name = name_feature(report->base, qualified);
    if (!name.key || !map_get(&report->by_name, name.key))
        name = name_lookup(report->base, HOST_FEATURE);
    return feature_named(report, name, feature);
}

DAVIT_PRINTF(3, 4)
static davit_status add_detail(struct load_report *report, struct feature_report *feature,
                               const char *format, ...) {
    char text[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    const char *copy = arena_copy_text(report->base, &report->arena, text);
    return copy ? VEC_PUSH(report->base, &feature->details, copy) : DAVIT_NO_MEMORY;
}

static davit_status list_features(struct load_report *report, const struct restoration *restoration,
                                  bool purges) {
    const struct save *save = &restoration->save;
    struct feature_report *feature;
    VEC_EACH(entry, &save->entries) {
        if (entry->sort != SAVED_FEATURE) continue;
        TRY(feature_named(report, save->scopes.items[entry->scope].step.label, &feature));
        feature->told.outcome = purges ? DAVIT_LOAD_PURGED : DAVIT_LOAD_PARKED;
        feature->told.saved_version =
            arena_copy_text(report->base, &report->arena, saved_text(save, entry->value));
        if (!feature->told.saved_version) return DAVIT_NO_MEMORY;
        if (entry->feature.has_unsaved_state && restored_scope(restoration, entry->scope))
            TRY(add_detail(
                report, feature,
                "it was not \"saveable\", so its state, but for its fields, starts from zero"));
    }
    INSTANCES_EACH(instance, restoration->world) {
        const struct manifest *manifest = instance->module->manifest;
        if (!manifest) continue;
        TRY(feature_named(report, manifest->name, &feature));
        davit_loaded_feature *told = &feature->told;
        told->version = manifest->version;
        told->outcome = !told->saved_version                              ? DAVIT_LOAD_ADDED
                        : strcmp(told->saved_version, told->version) != 0 ? DAVIT_LOAD_MIGRATED
                                                                          : DAVIT_LOAD_KEPT;
    }
    return DAVIT_OK;
}

static const char *bare(const struct base *base, davit_name qualified) {
    const char *text = name_text(base, qualified);
    return strchr(text, ':') ? strchr(text, ':') + 1 : text;
}

static davit_status describe_field(struct load_report *report, struct feature_report *feature,
                                   const char *type, const struct carried_field *field) {
    const char *name = name_text(report->base, field->from->name);
    if (!field->to)
        return add_detail(report, feature, "%s.%s is no more, and is dropped", type, name);
    if (field->to->name.key != field->from->name.key)
        TRY(add_detail(report, feature, "%s.%s is renamed to %s", type, name,
                       name_text(report->base, field->to->name)));
    if (field->to->kind != field->from->kind)
        TRY(add_detail(report, feature, "%s.%s is converted from %s to %s", type, name,
                       kind_name(field->from->kind), kind_name(field->to->kind)));
    if (field->is_reshaped)
        TRY(add_detail(
            report, feature,
            "%s.%s has other items now: they are converted, and their members matched by name",
            type, name));
    if (field->lost_member)
        TRY(add_detail(report, feature, "%s.%s: its member '%s' is no more, and is dropped", type,
                       name, field->lost_member));
    if (!field->losses) return DAVIT_OK;
    return add_detail(report, feature,
                      "%s.%s: %u of its values would not convert whole, and start again", type,
                      name, field->losses);
}

static davit_status describe_new_fields(struct load_report *report, struct feature_report *feature,
                                        const struct column_plan *plan) {
    struct base *base = report->base;
    const struct type *type = plan->type;
    bool *is_carried = mem_alloc(base, type->fields.count);
    if (!is_carried) return DAVIT_NO_MEMORY;
    davit_status status = DAVIT_OK;
    VEC_EACH(field, &plan->fields) {
        if (field->to) is_carried[field->to - type->fields.items] = true;
    }
    VEC_EACH(field, &type->fields) {
        if (!status && !field->transient && !is_carried[field - type->fields.items])
            status =
                add_detail(report, feature, "%s.%s is new, and has its default",
                           name_text(base, type->definition.name), name_text(base, field->name));
    }
    mem_free(base, is_carried);
    return status;
}

static davit_status describe_migration(struct load_report *report,
                                       const struct saved_column *column,
                                       const struct column_plan *plan) {
    struct base *base = report->base;
    const struct definition *type = &plan->type->definition;
    struct feature_report *feature;
    TRY(feature_of(report, type->qualified, &feature));
    uint32_t before = feature->details.count;
    if (type->qualified.key != column->type.key)
        TRY(add_detail(report, feature, "%s is renamed to %s", name_text(base, column->type),
                       name_text(base, type->name)));
    VEC_EACH(field, &plan->fields)
        TRY(describe_field(report, feature, bare(base, column->type), field));
    TRY(describe_new_fields(report, feature, plan));
    if (feature->details.count != before && feature->told.outcome == DAVIT_LOAD_KEPT)
        feature->told.outcome = DAVIT_LOAD_MIGRATED;
    return DAVIT_OK;
}

static davit_status describe_left(struct load_report *report, davit_name qualified, uint32_t count,
                                  const char *thing, bool purges) {
    struct feature_report *feature;
    if (!count) return DAVIT_OK;
    TRY(feature_of(report, qualified, &feature));
    return add_detail(report, feature, "%u %s %s%s %s", count, bare(report->base, qualified), thing,
                      count == 1 ? " is" : "s are", purges ? "dropped" : "parked");
}

static davit_status describe_data(struct load_report *report, const struct restoration *restoration,
                                  bool purges) {
    const struct save *save = &restoration->save;
    VEC_EACH(table, &save->tables) {
        uint32_t left =
            table->sort == TABLE_CLASS ? actors_parked(restoration, table->first, table->count) : 0;
        TRY(describe_left(report, table->name, left, "actor", purges));
    }
    for (uint32_t i = 0; i < save->columns.count; i++) {
        const struct saved_column *column = &save->columns.items[i];
        if (restoration->columns[i].type)
            TRY(describe_migration(report, column, &restoration->columns[i]));
        TRY(describe_left(report, column->type, records_parked(restoration, i), "component",
                          purges));
    }
    return DAVIT_OK;
}

static bool is_named_before(const void *a, const void *b, const void *context) {
    (void)context;
    return text_compare(((const struct feature_report *)a)->told.name,
                        ((const struct feature_report *)b)->told.name) < 0;
}

davit_status report_load(struct load_report *report, const struct restoration *restoration,
                         bool purges) {
    const struct save *save = &restoration->save;
    report->base = restoration->base;
    TRY(list_features(report, restoration, purges));
    TRY(describe_data(report, restoration, purges));
    sort_pointers((void *)report->features.items, report->features.count, is_named_before, NULL);
    VEC_EACH(feature, &report->features) {
        TRY(VEC_PUSH(report->base, &(*feature)->details, NULL));
        (*feature)->told.details = (*feature)->details.items;
    }
    VEC_EACH(entry, &save->entries) {
        if (entry->sort != SAVED_NOTE || !entry_is_settled(restoration, entry)) continue;
        TRY(VEC_PUSH(report->base, &report->notes, NULL));
        TRY(restoration_value(restoration, save->values.items[entry->value],
                              &report->notes.items[report->notes.count - 1]));
    }
    return DAVIT_OK;
}

void report_log_migrations(const struct restoration *restoration) {
    struct load_report report = {.base = restoration->base};
    for (uint32_t i = 0; i < restoration->save.columns.count; i++) {
        const struct saved_column *column = &restoration->save.columns.items[i];
        const struct column_plan *plan = &restoration->columns[i];
        if (plan->type && plan->type == restored_type(restoration, column))
            (void)describe_migration(&report, column, plan);
    }
    VEC_EACH(feature, &report.features) {
        VEC_EACH(detail, &(*feature)->details)
            base_log(report.base, DAVIT_LOG_WARNING, DAVIT_OK, NULL, "in the parked data, %s",
                     *detail);
    }
    report_free(&report);
}

void report_tell(const struct load_report *report, const davit_load_desc *desc) {
    VEC_EACH(feature, &report->features) {
        if (desc->report) desc->report(desc->user, &(*feature)->told);
    }
    VEC_EACH(note, &report->notes) {
        if (desc->note) desc->note(desc->user, *note);
    }
}

void report_free(struct load_report *report) {
    struct base *base = report->base;
    if (!base) return;
    VEC_EACH(feature, &report->features) VEC_FREE(base, &(*feature)->details);
    VEC_EACH(note, &report->notes) mem_free(base, *note);
    VEC_FREE(base, &report->features);
    VEC_FREE(base, &report->notes);
    map_free(base, &report->by_name);
    arena_free(base, &report->arena);
}
