/* In each frame the shadow finds the actors that may have changed. Each is compared with the
 * snapshot, which is brought up to date, and the differences are written. A property is flagged
 * once it has been seen to be still true. */
#include "replication/capture.h"

#include "base/names.h"
#include "base/store.h"
#include "replication/terms.h"
#include "replication/transmission.h"
#include "snapshot/visitor.h"
#include "world/actor/hierarchy.h"

#include <davit/replication.h>
#include <string.h>

/* An actor whose root has died goes by its owners' roots, so it names this in place of them all. */
enum { ANY_OWNER = ANCHOR_ID };

static void begin_actor_part(struct frame_records *capture, uint64_t id) {
    struct packet_writer *writer = &capture->writer;
    if (VEC_PUSH(writer->base, &capture->by_actor, (struct actor_part){id, writer->bytes.count}))
        writer->status = DAVIT_NO_MEMORY;
}

static void announce(struct frame_records *capture) {
    if (capture->announced) return;
    begin_actor_part(capture, capture->actor->id);
    packet_put_actor(&capture->writer, capture->actor);
    capture->announced = true;
}

static void put_change(struct frame_records *capture, struct property *known,
                       const struct property *property) {
    announce(capture);
    packet_put_property(&capture->writer, RECORD_SET, property);
    if (known)
        *known = *property;
    else if (VEC_PUSH(capture->writer.base, &capture->actor->properties, *property))
        capture->writer.status = DAVIT_NO_MEMORY;
}

ALWAYS_INLINE void observe(struct frame_records *capture, struct property *property) {
    struct property *known = property_find(capture->actor, property);
    property->flagged = true;
    if (known && known->kind == property->kind && known->value.raw[0] == property->value.raw[0] &&
        known->value.raw[1] == property->value.raw[1])
        known->flagged = true;
    else
        put_change(capture, known, property);
}

/* For what can change with no sign in the shadow. */
static void capture_again(struct frame_records *capture) {
    snapshot_make_due(&capture->replicator.snapshot, capture->actor, DUE_ALL);
}

/* The one being captured names it. */
static davit_actor sent_actor(void *user, davit_actor actor) {
    struct frame_records *capture = user;
    struct world *world = capture->replicator.world;
    if (actor.id > ANCHOR_ID && actor.id != world->anchor.id)
        restating_add(&capture->named, actor.id);
    return replicated_id(world, actor);
}

static void capture_actor(void *user, struct row row, struct row owner, struct row root) {
    struct frame_records *capture = user;
    const struct definition *class = &row.page->table->class->definition;
    if (capture->actor->class.key != class->name.key ||
        capture->actor->feature.key != class->contributor->name.key) {
        capture->actor->class = class->name;
        capture->actor->feature = class->contributor->name;
        announce(capture);
    }
    struct property property = {.sort = PROPERTY_OWNER, .kind = DAVIT_KIND_ACTOR};
    property.value.id = sent_actor(capture, row_actor(owner)).id;
    if (property.value.id > ANCHOR_ID) observe(capture, &property);
    property.sort = PROPERTY_ROOT;
    property.value.id = sent_actor(capture, row_actor(root)).id;
    if (property.value.id)
        observe(capture, &property);
    else if (root.page)
        capture_again(capture); /* its end will show in no shadow, and give this another root */
    if (actor_root_has_ended(row)) restating_add(&capture->named, ANY_OWNER);
}

static void capture_stored(struct frame_records *capture, struct property *property) {
    struct base *base = capture->writer.base;
    const struct stored *stored = store_find_in(base, property->kind, &property->value);
    if (!stored) property->value.id = 0;
    if (stored && stored->has_actors &&
        value_store_mapped(base, stored->value, sent_actor, capture, &property->value.id))
        capture->writer.status = DAVIT_NO_MEMORY;
}

static void capture_field(void *user, const struct field_state *state) {
    struct frame_records *capture = user;
    struct property property = {.sort = PROPERTY_FIELD,
                                .kind = state->field->kind,
                                .name = state->field->name,
                                .type = state->type->definition.name,
                                .feature = state->type->definition.contributor->name};
    property_load(&property, state->value, state->field->width);
    if (property.kind == DAVIT_KIND_ACTOR)
        property.value.id = sent_actor(capture, (davit_actor){property.value.id}).id;
    if (field_is_stored(state->field)) capture_stored(capture, &property);
    observe(capture, &property);
}

static void capture_label(void *user, const struct label *label) {
    enum property_sort sort = label->entry.kind == &fact_kind ? PROPERTY_FACT : PROPERTY_TAG;
    observe(user, &(struct property){.sort = sort, .name = label->name});
}

static void drop_unseen(void *user) {
    struct frame_records *capture = user;
    struct actor_snapshot *actor = capture->actor;
    uint32_t kept = 0;
    VEC_EACH(property, &actor->properties) {
        if (property->flagged) {
            struct property *place = &actor->properties.items[kept++];
            if (place != property) *place = *property;
            place->flagged = false;
        } else {
            announce(capture);
            packet_put_property(&capture->writer, RECORD_DROP, property);
        }
    }
    actor->properties.count = kept;
}

static void capture_row(struct frame_records *capture, struct row row,
                        const struct visitor *visitor) {
    struct snapshot *snapshot = &capture->replicator.snapshot;
    struct base *base = capture->writer.base;
    if (snapshot_need(base, snapshot, row_actor(row).id, &capture->actor)) {
        capture->writer.status = DAVIT_NO_MEMORY;
        shadow_touch(&capture->replicator.shadow, row);
        return;
    }
    capture->announced = false;
    capture->named = restating_begin(base, &snapshot->references, &capture->actor->referrer);
    visit_actor(row, visitor);
    if (restating_end(&capture->named) || capture->writer.status) capture_again(capture);
}

static void capture_batch(struct frame_records *capture) {
    const struct visitor visitor = {.user = capture,
                                    .only_replicated = true,
                                    .actor = capture_actor,
                                    .field = capture_field,
                                    .label = capture_label,
                                    .actor_done = drop_unseen};
    uint64_t ids[SNAPSHOT_BATCH];
    size_t count = capture->batch_count;
    for (size_t i = 0; i < count; i++) {
        struct row row = capture->batch[i];
        ids[i] = row_actor(row).id;
        if (!row.page->sides[SIDE_HIERARCHY]) continue;
        __builtin_prefetch(&hierarchy_of(row)->owner);
        __builtin_prefetch(&hierarchy_of(row)->root);
    }
    if (count) snapshot_prefetch(&capture->replicator.snapshot, ids, count);
    for (size_t i = 0; i < count; i++) capture_row(capture, capture->batch[i], &visitor);
    capture->batch_count = 0;
}

static void add_to_batch(void *user, struct row row) {
    struct frame_records *capture = user;
    if (mask_has(&row.page->playing, row.index)) capture->batch[capture->batch_count++] = row;
    if (capture->batch_count == SNAPSHOT_BATCH) capture_batch(capture);
}

static void capture_experience(struct replicator *replicator, struct packet_writer *writer) {
    char title[NAME_LIMIT + 1];
    experience_title(experience_path_in(replicator->world), title);
    if (strcmp(title, replicator->snapshot.experience) == 0) return;
    memcpy(replicator->snapshot.experience, title, strlen(title) + 1);
    packet_put_text(writer, RECORD_EXPERIENCE, title);
}

static void note_move(void *user, davit_actor actor) {
    struct snapshot *snapshot = user;
    snapshot_make_due(snapshot, map_get(&snapshot->by_id, actor.id), DUE_ALL);
    snapshot_make_referrers_due(snapshot, actor.id);
}

/* Leaves due only those that are gone. */
static enum fate touch_if_there(void *user, struct actor_snapshot *actor) {
    struct replicator *replicator = user;
    struct row row =
        directory_find_living(&replicator->world->runtime->directory, (davit_actor){actor->id});
    actor->gone = !row.page || !shadow_touch(&replicator->shadow, row);
    return actor->gone ? FATE_DUE : FATE_SETTLED;
}

static enum fate remove_if_gone(void *user, struct actor_snapshot *actor) {
    struct frame_records *capture = user;
    if (!actor->gone) return FATE_DUE;
    begin_actor_part(capture, actor->id);
    packet_put_gone(&capture->writer, RECORD_GONE, actor->id);
    return FATE_REMOVED;
}

static void capture_actors(struct frame_records *capture) {
    struct replicator *replicator = &capture->replicator;
    struct snapshot *snapshot = &replicator->snapshot;
    const struct world *world = replicator->world;
    if (shadow_compare(&replicator->shadow, world, note_move, snapshot)) {
        capture->writer.status = DAVIT_NO_MEMORY;
        return;
    }
    if (capture->root_revision != world->root_revision)
        snapshot_make_referrers_due(snapshot, ANY_OWNER);
    capture->root_revision = world->root_revision;
    snapshot_sift(world->base, snapshot, touch_if_there, replicator);
    snapshot_sort_due(snapshot);
    shadow_take_touched(&replicator->shadow, add_to_batch, capture);
    capture_batch(capture);
    snapshot_sift(world->base, snapshot, remove_if_gone, capture);
}

static void capture_terms(struct frame_records *capture, enum term_group group, bool is_wanted) {
    struct replicator *replicator = &capture->replicator;
    const struct world *world = replicator->world;
    const uint64_t revision = 1 + (group == TERMS_SETTINGS ? world->settings_revision
                                                           : replicator->host->revision(world));
    if (is_wanted && capture->revisions[group] != revision) {
        terms_capture(replicator, group, &capture->writer);
        capture->revisions[group] = capture->writer.status ? 0 : revision;
    }
    capture->terms[group] =
        (struct part){group ? capture->terms[group - 1].end : 0, capture->writer.bytes.count};
}

static void capture_event(void *user, struct transmission *sent) {
    struct frame_records *capture = user;
    struct world *world = capture->replicator.world;
    struct packet_writer *writer = &capture->writer;
    struct event_part event = {sent->connection, replicated_id(world, sent->actor).id,
                               .part.start = writer->bytes.count};
    if (sent->actor.id && !event.actor) return;
    values_map_actors(sent->payload, replicated_id, world);
    packet_put_event(writer, sent->name, event.actor, sent->payload);
    event.part.end = writer->bytes.count;
    if (VEC_PUSH(world->base, &capture->events, event)) writer->status = DAVIT_NO_MEMORY;
}

void capture_frame(struct frame_records *capture, uint64_t flags) {
    struct packet_writer *writer = &capture->writer;
    packet_writer_cut(writer, 0);
    capture->by_actor.count = capture->events.count = 0;
    capture->known_serial = capture->replicator.snapshot.serial;
    capture_experience(&capture->replicator, writer);
    capture_terms(capture, TERMS_FEATURES, true);
    capture_terms(capture, TERMS_HOLDS, flags & DAVIT_CONNECTION_FEATURES);
    capture_terms(capture, TERMS_SETTINGS, flags & DAVIT_CONNECTION_SETTINGS);
    capture->actors.start = writer->bytes.count;
    capture_actors(capture);
    capture->actors.end = writer->bytes.count;
    transmissions_take(capture->replicator.world, capture_event, capture);
}

void capture_clear(struct frame_records *capture) {
    struct base *base = capture->replicator.world->base;
    snapshot_clear(base, &capture->replicator.snapshot);
    shadow_clear(base, &capture->replicator.shadow);
    packet_writer_free(&capture->writer);
    VEC_FREE(base, &capture->by_actor);
    VEC_FREE(base, &capture->events);
    memset(capture->revisions, 0, sizeof capture->revisions);
}
