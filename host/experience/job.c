#include "experience/job.h"

#include "base/names.h"
#include "base/values.h"
#include "extension/manager.h"
#include "feature/builtin.h"
#include "world/kin.h"

#include <string.h>

davit_status job_set_experience(struct job *job, struct experience *experience) {
    job->experience = experience;
    job->has_lineup = true;
    if (!experience) return DAVIT_OK;
    VEC_EACH(feature, &experience->features) TRY(VEC_PUSH(job->world->base, &job->roots, *feature));
    job->listed_count = job->roots.count;
    return DAVIT_OK;
}

davit_status job_add_root(struct job *job, davit_name feature) {
    struct base *base = job->world->base;
    return VEC_PUSH(base, &job->roots,
                    (struct requirement){.name = name_text(base, feature), .roles = ROLE_ANY});
}

davit_status job_resolve(struct job *job, struct intake *intake) {
    struct world *world = job->world;
    struct report report = {.base = world->base};
    unsigned roles = role_mask(world->role);
    const struct experience *near = job->experience ? job->experience : world->program->experience;
    job->search = (struct search){intake->features, &intake->manifests, near ? near->home : NULL};
    TRY(features_open_catalogue(&job->search, near ? near->plugins : NULL, &job->catalogue));
    davit_status status = catalogue_resolve(job->catalogue, &report, job->roots.items,
                                            job->roots.count, roles, &job->resolution);
    if (status) return report.first.status ? fault_raise(&report.first, world->base) : status;
    job->units = mem_alloc(world->base, job->resolution.features.count * sizeof(void *));
    if (!job->units) return DAVIT_NO_MEMORY;
    return intake_add(intake, &job->resolution, world, roles, job->units);
}

/* The experience as an owner that requires its features, for the sake of finding names. */
static davit_status list_features(struct job *job, const struct intake *intake,
                                  struct owner *owner) {
    struct base *base = job->world->base;
    for (uint32_t i = 0; i < job->listed_count; i++) {
        const struct requirement *listed = &job->roots.items[i];
        davit_name name = name_lookup(base, listed->name);
        struct unit *unit = name.key ? map_get(&intake->units, name.key) : NULL;
        if (!unit && roster_find(job->world, name)) unit = features_find(intake->features, name);
        if (!unit || !(listed->roles & unit->manifest->roles & role_mask(job->world->role)))
            continue;
        TRY(VEC_PUSH(base, &job->lineup.features, unit->owner.name));
        TRY(VEC_PUSH(base, &owner->required, &unit->owner));
    }
    return DAVIT_OK;
}

static bool says_the_same(const struct unit *a, const struct unit *b) {
    const struct binding *first = &a->actions[0].binding;
    const struct binding *second = &b->actions[0].binding;
    if (first->type->definition.symbol != second->type->definition.symbol || !a->set != !b->set)
        return false;
    return (!a->set || strcmp(a->set, b->set) == 0) && values_equal(first->params, second->params);
}

/* Takes the running action that says the same out of `running`, which has NULL for those taken.
 * It looks first after the last match, so an unchanged list takes linear time. */
static struct unit *take_match(struct unit **running, uint32_t count, uint32_t *from,
                               const struct unit *unit) {
    for (uint32_t i = 0; i < count; i++) {
        uint32_t at = (*from + i) % count;
        struct unit *match = running[at];
        if (!match || !says_the_same(match, unit)) continue;
        running[at] = NULL;
        *from = at + 1;
        return match;
    }
    return NULL;
}

static bool holds_actors_of(const struct unit *unit, const struct table *table) {
    VEC_EACH(page, &table->pages) {
        if (!*page) continue;
        ROWS_EACH(index, &(*page)->live) {
            const struct entry *group = group_of((struct row){*page, index});
            if (group && group->scope->origin->holder == &unit->owner) return true;
        }
    }
    return false;
}

/* A level's names are in its file, so only its actors show that they have come to mean others. */
static bool loses_actors(const struct unit *unit, const struct world *world,
                         struct owner *experience) {
    if (experience->era != ERA_STEADY || !builtin_reads_names(unit->actions[0].binding.type))
        return false;
    VEC_EACH(table, &world->tables) {
        if (!owner_reaches(experience, (*table)->class->definition.owner) &&
            holds_actors_of(unit, *table))
            return true;
    }
    return false;
}

/* In a reload, an action starts again if its type is reloaded, or a field that it depends on. */
static bool can_stay(const struct unit *running, const struct unit *unit) {
    const struct binding *binding = &unit->actions[0].binding;
    if (running->actions[0].binding.type != binding->type) return false;
    VEC_EACH(owner, &binding->mentions) {
        if ((*owner)->era == ERA_ARRIVING && builtin_depends_on_layout(binding->type)) return false;
    }
    return true;
}

/* Lets the action see, and keep loaded, all that the experience does. */
static davit_status require_all(struct unit *unit, const struct owner *experience) {
    VEC_EACH(feature, &experience->required) TRY(unit_require(unit, unit_of(*feature)));
    return DAVIT_OK;
}

static davit_status list_action(struct job *job, struct intake *intake, struct unit *unit,
                                struct unit *match) {
    struct base *base = job->world->base;
    bool is_kept = match && can_stay(match, unit);
    if (is_kept) {
        davit_status status = VEC_PUSH(base, &job->kept, (struct kept){match, unit});
        if (status) unit_release(unit);
        TRY(status);
    } else {
        unit->predecessor = match;
        TRY(intake_push(intake, unit, role_mask(job->world->role)));
        TRY(VEC_PUSH(base, &job->actions, unit));
    }
    return VEC_PUSH(base, &job->lineup.actions, is_kept ? match : unit);
}

static davit_status bind_actions(struct job *job, struct intake *intake,
                                 const struct viewer *viewer, struct unit **running) {
    struct world *world = job->world;
    struct report report = {.base = world->base};
    uint32_t from = 0;
    if (experience_find_pawn(&report, job->experience, &world->realm->registry, viewer,
                             &job->lineup.default_pawn))
        return fault_raise(&report.first, world->base);
    VEC_EACH(listed, &job->experience->actions) {
        if (!(listed->source.roles & role_mask(world->role))) continue;
        struct binding binding = {0};
        if (action_bind(&report, &world->realm->registry, viewer, &listed->source, &binding)) {
            binding_free(world->base, &binding);
            return fault_raise(&report.first, world->base);
        }
        struct unit *unit;
        TRY(unit_create_action(intake->features, &binding, &listed->source, listed->lister,
                               listed->set, intake->era, &unit));
        unit->owner.listed = (uint32_t)(listed - job->experience->actions.items) + 1;
        struct unit *match = take_match(running, world->program->lineup.actions.count, &from, unit);
        if (match && loses_actors(match, world, viewer->code)) match = NULL;
        TRY(list_action(job, intake, unit, match));
        if (builtin_reads_names(unit->actions[0].binding.type))
            TRY(require_all(unit, viewer->code));
    }
    return DAVIT_OK;
}

static bool runs_before(const void *a, const void *b, const void *context) {
    (void)context;
    return ((const struct unit *)a)->actions[0].phase < ((const struct unit *)b)->actions[0].phase;
}

davit_status job_bind(struct job *job, struct intake *intake) {
    struct base *base = job->world->base;
    if (!job->experience) return DAVIT_OK;
    const struct lineup *present = &job->world->program->lineup;
    struct unit **running =
        mem_copy(base, (void *)present->actions.items, present->actions.count * sizeof(void *));
    if (!running) return DAVIT_NO_MEMORY;
    struct owner owner = {.name = job->experience->name, .era = intake->era};
    davit_status status = list_features(job, intake, &owner);
    if (!status)
        status =
            bind_actions(job, intake, &(struct viewer){.code = &owner, .holder = &owner}, running);
    sort_pointers((void *)job->actions.items, job->actions.count, runs_before, NULL);
    owner_free(base, &owner);
    mem_free(base, (void *)running);
    return status;
}

static davit_status open_presence(struct job *job) {
    const struct resolution *resolution = &job->resolution;
    uint32_t feature_count = resolution->features.count;
    if (job->next >= feature_count)
        return presence_open(job->actions.items[job->next - feature_count], job->world,
                             &job->entering);

    const struct resolved *resolved = &resolution->features.items[job->next];
    struct unit *unit = job->units[job->next];
    if (!unit || presence_in(unit, job->world)) return DAVIT_OK;
    TRY(presence_open(unit, job->world, &job->entering));
    for (uint32_t i = 0; i < resolved->edge_count; i++) {
        const struct unit *required = job->units[resolution->edges.items[resolved->first_edge + i]];
        TRY(VEC_PUSH(job->world->base, &job->entering->required, required->owner.name));
    }
    return DAVIT_OK;
}

davit_status job_advance(struct job *job) {
    if (!job->entering) TRY(open_presence(job));
    struct presence *presence = job->entering;
    if (presence) {
        const char *name = name_text(job->world->base, presence->unit->owner.name);
        base_trace(job->world->base, true, "activate", name, name);
        davit_status status = presence_advance(presence);
        base_trace(job->world->base, false, "activate", name, name);
        if (status || !presence->is_announced) return status;
    }
    job->entering = NULL;
    job->next++;
    return DAVIT_OK;
}

/* It takes the name and place that a fresh load would give it, and the versions that it now names.
 */
static void renew(const struct world *world, struct kept kept) {
    struct owner *owner = &kept.unit->owner;
    struct owner *twin = &kept.twin->owner;
    const struct owner before = *owner;
    owner->name = twin->name;
    owner->listed = twin->listed;
    owner->required = twin->required;
    owner->reached[0] = owner->reached[1] = NULL;
    twin->required = before.required;
    kept.unit->actions[0].view.source = kept.twin->actions[0].view.source;
    struct presence *presence = presence_in(kept.unit, world);
    presence->origin.home->label = kept.unit->origin.home->label = owner->name;
}

void job_commit(struct job *job) {
    struct program *program = job->world->program;
    if (!job->has_lineup) return;
    const struct lineup lineup = program->lineup;
    program->lineup = job->lineup;
    job->lineup = lineup;
    struct experience *before = program->experience;
    program->experience = job->experience;
    job->experience = before;

    VEC_EACH(kept, &job->kept) renew(job->world, *kept);
    VEC_EACH(kept, &job->kept) manager_rerank(&presence_in(kept->unit, job->world)->origin);
    while (job->kept.count) unit_release(job->kept.items[--job->kept.count].twin);
}

void job_free(struct job *job) {
    struct base *base = job->world->base;
    VEC_EACH(kept, &job->kept) unit_release(kept->twin);
    VEC_FREE(base, &job->kept);
    lineup_free(base, &job->lineup);
    VEC_FREE(base, &job->roots);
    VEC_FREE(base, &job->actions);
    mem_free(base, (void *)job->units);
    resolution_free(base, &job->resolution);
    catalogue_close(job->catalogue);
    if (job->experience && job->experience != job->world->program->experience)
        experience_free(base, job->experience);
}
