#include "experience/read_ahead.h"

#include "base/names.h"
#include "feature/builtin_actions.h"
#include "os/path.h"
#include "snapshot/level.h"

struct sought {
    davit_name name;
    bool is_optional;
};

static davit_status seek(struct read_ahead *ahead, const struct requirement *wanted) {
    struct base *base = ahead->search.features->base;
    davit_name name;
    if (!requirement_applies(wanted, role_mask(ahead->search.world->role)) ||
        davit_text_equal(wanted->name, HOST_FEATURE))
        return DAVIT_OK;
    TRY(name_intern(base, wanted->name, &name));
    /* What is optional is looked for in fewer places. */
    uint64_t key = (uint64_t)name.key << 1 | wanted->optional;
    if (map_get(&ahead->seen, key)) return DAVIT_OK;
    TRY(map_put(base, &ahead->seen, key, ahead));
    return VEC_PUSH(base, &ahead->sought, (struct sought){name, wanted->optional});
}

static davit_status begin_switch(struct read_ahead *ahead, const char *wanted) {
    const struct features *features = ahead->search.features;
    struct base *base = features->base;
    struct report quiet = {.base = base};
    struct experience *experience;
    TRY(experience_open(&quiet, wanted,
                        experience_path_now(ahead->search.world->running->experience),
                        features->experience_paths, &experience));
    davit_status status =
        features_open_catalogue(&ahead->search, experience_nearby(experience), &ahead->catalogue);
    for (uint32_t i = 0; !status && i < experience->features.count; i++)
        status = seek(ahead, &experience->features.items[i]);
    experience_free(base, experience);
    return status;
}

static davit_status begin_activation(struct read_ahead *ahead, davit_name feature) {
    const struct world *world = ahead->search.adds_to = ahead->search.world;
    TRY(features_open_catalogue(&ahead->search, running_nearby(world), &ahead->catalogue));
    return seek(ahead, &(struct requirement){.name = name_text(world->base, feature)});
}

/* Passes over the features that need no reading. */
static davit_status read_next_manifest(struct read_ahead *ahead) {
    const struct features *features = ahead->search.features;
    for (bool is_known = true; is_known && ahead->next_sought < ahead->sought.count;) {
        struct sought sought = ahead->sought.items[ahead->next_sought];
        const struct manifest *manifest;
        davit_status status =
            catalogue_peek(ahead->catalogue, name_text(features->base, sought.name),
                           !sought.is_optional, &manifest);
        if (status) return status == DAVIT_BUSY ? DAVIT_OK : status;
        ahead->next_sought++;
        is_known = features_known(features, sought.name);
        if (!manifest || !(manifest->roles & role_mask(ahead->search.world->role)) ||
            catalogue_is_final(ahead->catalogue, manifest))
            continue;
        for (uint32_t i = 0; i < manifest->required_count; i++)
            TRY(seek(ahead, &manifest->required[i]));
    }
    return DAVIT_OK;
}

static void stop_seeking(struct read_ahead *ahead, struct base *base) {
    catalogue_close(ahead->catalogue);
    ahead->catalogue = NULL;
    VEC_FREE(base, &ahead->sought);
    map_free(base, &ahead->seen);
}

bool read_ahead_manifests(struct read_ahead *ahead, struct features *features,
                          const struct world *world, const char *experience, davit_name feature) {
    davit_status status = DAVIT_OK;
    if (!experience && !feature.key) return false;
    if (!ahead->catalogue) {
        ahead->search = (struct search){.features = features, .world = world, .reads_ahead = true};
        status = experience ? begin_switch(ahead, experience) : begin_activation(ahead, feature);
    }
    if (!status) status = read_next_manifest(ahead);
    if (!status && ahead->next_sought < ahead->sought.count) return true;
    stop_seeking(ahead, features->base);
    return false;
}

double read_ahead_progress(const struct read_ahead *ahead) {
    return ahead->sought.count ? (double)ahead->next_sought / ahead->sought.count : 1;
}

/* The next action that is to load a level in the world, or NULL. */
static struct action *next_level_action(struct read_ahead *ahead, const struct load_list *load_list,
                                        const struct world *world) {
    for (; ahead->next_item < load_list->items.count; ahead->next_item++, ahead->next_action = 0) {
        struct module *module = load_list->items.items[ahead->next_item].module;
        while (ahead->next_action < module->action_count) {
            struct action *action = &module->actions[ahead->next_action++];
            if (action->stage != ACTION_UNBOUND && (action->roles & role_mask(world->role)) &&
                builtin_level_path(&action->binding))
                return action;
        }
    }
    return NULL;
}

/* NULL if it is not to be read ahead. */
static struct early_level *open_level(struct world *world, const char *path) {
    struct base *base = world->base;
    uint64_t stamp = path_stamp(path);
    struct early_level *early = stamp ? mem_alloc(base, sizeof *early) : NULL;
    if (!early || map_put(base, &world->early_levels, (uintptr_t)path, early)) {
        mem_free(base, early);
        return NULL;
    }
    early->report.base = base;
    early->stamp = stamp;
    level_file_open(&early->file, &early->report, &world->runtime->registry, path, world->role);
    return early;
}

/* Its lister is not in the world yet, so this is a guess at what it will see there. */
static bool advance_level(const struct read_ahead *ahead, const struct registry *registry) {
    struct level_file *file = &ahead->level->file;
    const struct viewer viewer = {.code = ahead->lister, .holder = ahead->lister};
    return meanings_hold(&file->meanings, registry, &viewer) && level_file_advance(file, &viewer);
}

bool read_ahead_levels(struct read_ahead *ahead, const struct load_list *load_list,
                       struct world *world) {
    if (ahead->level) {
        if (!advance_level(ahead, &world->runtime->registry)) ahead->level = NULL;
        return true;
    }
    const struct action *action = next_level_action(ahead, load_list, world);
    if (!action) return false;
    ahead->level = open_level(world, builtin_level_path(&action->binding));
    ahead->lister = action->origin.holder;
    return true;
}

void read_ahead_free(struct read_ahead *ahead, struct features *features, struct world *world) {
    struct base *base = features->base;
    stop_seeking(ahead, base);
    manifest_cache_clear(base, &features->read_ahead);
    *ahead = (struct read_ahead){0};
    if (!world) return;
    for (uint32_t i = 0; i < world->early_levels.capacity; i++) {
        struct early_level *early = world->early_levels.slots[i].value;
        if (early) level_file_close(&early->file);
        mem_free(base, early);
    }
    map_free(base, &world->early_levels);
}
