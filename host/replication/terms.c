#include "replication/terms.h"

#include "base/hash.h"
#include "base/names.h"
#include "schema/event_type.h"
#include "world/setting.h"

#include <string.h>

/* Members may be in any order, and have any defaults. */
static uint64_t hash_shape(const struct base *base, const struct shape *shape) {
    uint64_t hash = shape->item ? hash_shape(base, shape->item) : 0;
    for (uint32_t i = 0; i < shape->member_count; i++) {
        const struct shape *member = &shape->members[i];
        hash += hash_pair(name_hash(base, name_lookup(base, member->initial.key)),
                          hash_shape(base, member));
    }
    return hash_pair(shape->kind, hash);
}

uint64_t terms_hash_definition(const struct base *base, const struct definition *definition) {
    const struct event_type *event = (const struct event_type *)definition;
    uint64_t hash = 0;
    switch (definition->symbol->kind) {
    case SYMBOL_CLASS: return ((const struct class *)definition)->replicated;
    case SYMBOL_EVENT: return hash_pair(event->from, hash_shape(base, event->payload));
    case SYMBOL_TYPE:
        VEC_EACH(field, &((const struct type *)definition)->fields) {
            const struct shape shape = field_shape(field);
            if (field->replicated)
                hash += hash_pair(name_hash(base, field->name), hash_shape(base, &shape));
        }
        return hash;
    default: return 0;
    }
}

uint64_t terms_layout_of(const struct base *base, const struct contributor *feature) {
    uint64_t layout = 0;
    LIST_EACH(const struct definition, definition, &feature->definitions, in_contributor) {
        const uint64_t hash = terms_hash_definition(base, definition);
        if (hash) layout += hash_pair(name_hash(base, definition->name), hash);
    }
    return layout;
}

struct survey {
    struct snapshot *snapshot;
    struct packet_writer *writer;
    int32_t providers; /* that are held, so far */
};

/* As with an actor's properties, one is flagged once it has been seen to be still true. */
static void observe(const struct survey *survey, enum property_sort sort, davit_name name,
                    davit_value value) {
    struct packet_writer *writer = survey->writer;
    struct property term = {.sort = sort, .kind = value.kind, .name = name, .flagged = true};
    if (value.kind != DAVIT_KIND_TEXT)
        property_load(&term, &value.as, kinds[value.kind].width);
    else if (value_store(writer->base, &value, &term.value.id))
        writer->status = DAVIT_NO_MEMORY;
    struct property *known = term_find(survey->snapshot, sort, name);
    if (known && known->kind == term.kind && known->value.raw[0] == term.value.raw[0]) {
        known->flagged = true;
        return;
    }
    packet_put_property(writer, RECORD_SET, &term);
    if (term_set(writer->base, survey->snapshot, &term)) writer->status = DAVIT_NO_MEMORY;
}

static void observe_feature(void *user, const struct shared_feature *feature) {
    const struct survey *survey = user;
    const davit_name name = feature->contributor->name;
    observe(survey, PROPERTY_VERSION, name, davit_value_text(NULL, feature->version));
    observe(survey, PROPERTY_LAYOUT, name,
            davit_value_u64(NULL, terms_layout_of(survey->writer->base, feature->contributor)));
}

static void observe_hold(void *user, const struct shared_feature *feature) {
    struct survey *survey = user;
    if (!feature->is_held) return;
    observe(survey, PROPERTY_HOLD, feature->contributor->name,
            davit_value_i32(NULL, feature->is_provider ? ++survey->providers : 0));
}

static void observe_setting(const struct survey *survey, const struct setting *setting) {
    const struct setting_state state = setting_state_of(setting);
    if (state.value.kind) {
        observe(survey, setting_is_touched(setting) ? PROPERTY_SETTING : PROPERTY_DEFAULT,
                setting->name, state.value);
    } else if (setting_is_overridden(setting)) {
        observe(survey, PROPERTY_SETTING, setting->name, davit_value_f64(NULL, state.values[0]));
        observe(survey, PROPERTY_SLOPE, setting->name,
                davit_value_f64(NULL, state.values[1] - state.values[0]));
    }
}

void terms_capture(struct replicator *replicator, enum term_group group,
                   struct packet_writer *writer) {
    struct survey survey = {&replicator->snapshot, writer, 0};
    const struct world *world = replicator->world;
    if (group == TERMS_SETTINGS) {
        SETTINGS_EACH(setting, world) observe_setting(&survey, setting);
    } else {
        replicator->host->visit_features(
            world, group == TERMS_HOLDS ? observe_hold : observe_feature, &survey);
    }
    /* Removing one may move another into its slot. */
    const struct map *terms = &survey.snapshot->terms[group];
    for (uint32_t i = 0; i < terms->capacity; i++) {
        for (struct property *term; (term = terms->slots[i].value) && !term->flagged;) {
            packet_put_property(writer, RECORD_DROP, term);
            term_drop(writer->base, survey.snapshot, term);
        }
    }
    TERMS_EACH(term, survey.snapshot, group) term->flagged = false;
}

void terms_put_all(const struct snapshot *snapshot, enum term_group group,
                   struct packet_writer *writer) {
    TERMS_EACH(term, snapshot, group) packet_put_property(writer, RECORD_SET, term);
}
