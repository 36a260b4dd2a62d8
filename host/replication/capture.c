#include "replication/capture.h"

#include "base/names.h"
#include "world/component.h"
#include "world/kin.h"
#include "world/mark.h"

#include <string.h>

/* The capture of one actor. A trait is flagged once it has been seen to be still true. */
struct sitting {
    struct world *world;
    struct packet_writer *writer;
    struct portrait *portrait;
    bool announced;
};

static void announce(struct sitting *sitting) {
    if (!sitting->announced) packet_put_actor(sitting->writer, sitting->portrait);
    sitting->announced = true;
}

static void observe(struct sitting *sitting, struct trait trait) {
    struct trait *known = portrait_find(sitting->portrait, &trait);
    if (known && known->kind == trait.kind && known->value.raw[0] == trait.value.raw[0] &&
        known->value.raw[1] == trait.value.raw[1]) {
        known->flagged = true;
        return;
    }
    trait.flagged = true;
    announce(sitting);
    packet_put_trait(sitting->writer, RECORD_SET, &trait);
    if (known)
        *known = trait;
    else if (VEC_PUSH(sitting->world->base, &sitting->portrait->traits, trait))
        sitting->writer->status = DAVIT_NO_MEMORY;
}

/* What clients know the actor by, or 0 if they cannot know it. */
static uint64_t id_of(const struct world *world, struct row row) {
    if (!row.page || row_world(row) != world || row_has(row, ROW_DEAD) ||
        !row.page->table->class->replicated)
        return 0;
    return row_actor(row).id == world->anchor.id ? ANCHOR_ID : row_actor(row).id;
}

static void observe_kin(struct sitting *sitting, struct row row) {
    uint64_t owner = id_of(sitting->world, kin_owner(row));
    uint64_t root = id_of(sitting->world, kin_root(row));
    if (owner > ANCHOR_ID)
        observe(sitting, (struct trait){
                             .sort = TRAIT_OWNER, .kind = DAVIT_KIND_ACTOR, .value.raw = {owner}});
    if (root && root != sitting->portrait->id)
        observe(sitting,
                (struct trait){.sort = TRAIT_ROOT, .kind = DAVIT_KIND_ACTOR, .value.raw = {root}});
}

/* A raw write can leave anything in a name. */
static bool is_word(const struct base *base, davit_name name) {
    return name_is_valid(base, name) && strlen(name_text(base, name)) <= NAME_LIMIT;
}

static void observe_fields(struct sitting *sitting, const struct type *type, const char *bytes) {
    const struct world *world = sitting->world;
    VEC_EACH(field, &type->fields) {
        if (!field->replicated) continue;
        struct trait trait = {.sort = TRAIT_FIELD,
                              .kind = field->kind,
                              .name = field->name,
                              .type = type->definition.name,
                              .feature = type->definition.symbol->feature};
        memcpy(trait.value.raw, bytes + field->offset, field->width);
        if (field->kind == DAVIT_KIND_ACTOR)
            trait.value.id = id_of(
                world, directory_find(&world->realm->directory, (davit_actor){trait.value.id}));
        if (field->kind == DAVIT_KIND_NAME && !is_word(world->base, trait.value.name))
            trait.value.name = (davit_name){0};
        observe(sitting, trait);
    }
}

static void drop_unseen(struct sitting *sitting) {
    struct portrait *portrait = sitting->portrait;
    uint32_t kept = 0;
    VEC_EACH(trait, &portrait->traits) {
        if (trait->flagged) {
            trait->flagged = false;
            portrait->traits.items[kept++] = *trait;
        } else {
            announce(sitting);
            packet_put_trait(sitting->writer, RECORD_DROP, trait);
        }
    }
    portrait->traits.count = kept;
}

static void capture_actor(struct replicator *replicator, struct packet_writer *writer,
                          struct row row) {
    const struct table *table = row.page->table;
    struct sitting sitting = {.world = replicator->world, .writer = writer};
    if (picture_need(writer->base, &replicator->picture, row_actor(row).id, &sitting.portrait)) {
        writer->status = DAVIT_NO_MEMORY;
        return;
    }
    sitting.portrait->gone = false;
    if (!sitting.portrait->class.key) {
        sitting.portrait->class = table->class->definition.name;
        sitting.portrait->feature = table->class->definition.symbol->feature;
        announce(&sitting);
    }
    observe_kin(&sitting, row);
    VEC_EACH(column, &table->columns) {
        const struct type *type = (*column)->type;
        bool is_sent = type->replicated && definition_is_current(&type->definition);
        const void *bytes = is_sent ? component_find(row, type).bytes : NULL;
        if (bytes) observe_fields(&sitting, type, bytes);
    }
    LIST_EACH(const struct mark, mark, row_ties(row, TIE_MARKS), entry.tie) {
        enum trait_sort sort = mark->entry.kind == &fact_kind ? TRAIT_FACT : TRAIT_TAG;
        observe(&sitting, (struct trait){.sort = sort, .name = mark->name});
    }
    drop_unseen(&sitting);
}

static void capture_experience(struct replicator *replicator, struct packet_writer *writer) {
    char title[NAME_LIMIT + 1];
    experience_title(replicator->experiences->view(replicator->world).path, title);
    if (strcmp(title, replicator->picture.experience) == 0) return;
    memcpy(replicator->picture.experience, title, strlen(title) + 1);
    packet_put_experience(writer, title);
}

/* Those that stay are marked as gone, until the next capture finds them. */
static void remove_unseen(struct picture *picture, struct packet_writer *writer) {
    struct portrait *next = picture_next(picture, NULL);
    for (struct portrait *at; (at = next) != NULL;) {
        next = picture_next(picture, at);
        if (at->gone) {
            packet_put_gone(writer, at->id);
            picture_remove(writer->base, picture, at);
        } else {
            at->gone = true;
        }
    }
}

void capture_changes(struct replicator *replicator, struct packet_writer *writer) {
    capture_experience(replicator, writer);
    VEC_EACH(table, &replicator->world->tables) {
        if (!(*table)->class->replicated || !(*table)->class->receiver) continue;
        VEC_EACH(page, &(*table)->pages) {
            if (!*page) continue;
            ROWS_EACH(index, &(*page)->playing) {
                capture_actor(replicator, writer, (struct row){*page, index});
            }
        }
    }
    remove_unseen(&replicator->picture, writer);
}

void capture_whole(const struct picture *picture, struct packet_writer *writer) {
    packet_put_experience(writer, picture->experience);
    LIST_EACH(const struct portrait, portrait, &picture->portraits, in_picture) {
        packet_put_actor(writer, portrait);
        VEC_EACH(trait, &portrait->traits) packet_put_trait(writer, RECORD_SET, trait);
    }
}
