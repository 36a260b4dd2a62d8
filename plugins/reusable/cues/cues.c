/* add_cue_path has no hooks: it is pure data, which an observer carries out. */
#include "folder.h"

#include <davit/stock/cues.h>
#include <davit/stock/scene.h>

#include <string.h>

typedef struct {
    davit_name name, source, form, colour;
    float radius, seconds;
} look;

typedef struct {
    float radius, seconds, age;
} fade;

typedef struct {
    davit_scope scope;
    davit_class cue, effect;
    davit_type look;
} cues;

/* The transition's scope closes when its subject leaves, and the cues go with it. */
static void observe(const davit_transition *transition, void *user) {
    (void)user;
    if (transition->to != DAVIT_FEATURE_ACTIVE) return;
    for (uint32_t i = 0; i < transition->action_count; i++) {
        const davit_action *action = transition->actions[i];
        if (!davit_text_equal(action->type, "cues:add_cue_path")) continue;
        const char *folder = davit_values_text(action->params, "path", NULL);
        davit_status_report(transition->scope,
                            folder_load(transition->scope, folder, transition->name));
    }
}

/* Of two cues with one name, that of the source whose name sorts first. */
static const look *cue_find(const cues *self, const char *name, davit_actor *cue) {
    davit_scope scope = self->scope;
    davit_found found = davit_actors_find(scope, (davit_query_desc){.of = self->cue});
    const look *best = NULL;
    for (size_t i = 0; i < found.count; i++) {
        const look *each = davit_component_get(scope, found.actors[i], self->look);
        if (!davit_text_equal(davit_name_text(scope, each->name), name)) continue;
        if (best &&
            strcmp(davit_name_text(scope, best->source), davit_name_text(scope, each->source)) <= 0)
            continue;
        best = each;
        *cue = found.actors[i];
    }
    return best;
}

static davit_status play(void *instance, const char *name, davit_vec2 position) {
    const cues *self = instance;
    davit_actor cue;
    const look *found = name ? cue_find(self, name, &cue) : NULL;
    if (!found) return DAVIT_ABSENT;

    const davit_value *transform = DAVIT_VALUES(davit_value_vec2("position", position));
    const davit_value *shape = DAVIT_VALUES(
        davit_value_name("form", found->form), davit_value_name("colour", found->colour),
        davit_value_f64("radius", found->radius / 3), davit_value_i32("layer", 100));
    const davit_value *timing = DAVIT_VALUES(davit_value_f64("radius", found->radius),
                                             davit_value_f64("seconds", found->seconds));
    davit_spawn_desc effect = {.of = self->effect,
                               .owner = davit_world_anchor(self->scope),
                               .components = DAVIT_VALUES(davit_value_list("Transform", transform),
                                                          davit_value_list("Shape", shape),
                                                          davit_value_list("Fade", timing))};
    davit_scope while_cue_lasts;
    DAVIT_TRY(davit_actor_scope(self->scope, cue, &while_cue_lasts));
    return davit_actor_spawn(while_cue_lasts, effect, NULL);
}

static void grow_and_fade(const davit_batch *batch) {
    fade *fades = batch->columns[0];
    davit_shape *shapes = batch->columns[1];
    for (uint32_t i = 0; i < batch->count; i++) {
        fades[i].age += batch->dt;
        if (fades[i].age >= fades[i].seconds) {
            (void)davit_actor_destroy(batch->scope, batch->actors[i]);
            continue;
        }
        float left = 1 - fades[i].age / fades[i].seconds;
        shapes[i].radius = fades[i].radius * (1 - left * left * 2 / 3);
        shapes[i].opacity = left;
    }
}

static const davit_cues_functions functions = {play};

static davit_status describe(davit_scope feature) {
    DAVIT_TRY(
        DAVIT_COMPONENT(feature, look, .name = "Look",
                        DAVIT_FIELDS(DAVIT_NAME(look, name, NULL), DAVIT_NAME(look, source, NULL),
                                     DAVIT_NAME(look, form, NULL), DAVIT_NAME(look, colour, NULL),
                                     DAVIT_F32(look, radius, 0), DAVIT_F32(look, seconds, 0))));
    DAVIT_TRY(DAVIT_COMPONENT(feature, fade, .name = "Fade",
                              DAVIT_FIELDS(DAVIT_F32(fade, radius, 0), DAVIT_F32(fade, seconds, 0),
                                           DAVIT_F32(fade, age, 0))));
    davit_action_desc action = {.name = "add_cue_path",
                                DAVIT_PARAMS(DAVIT_PARAM("path", PATH, DAVIT_PARAM_REQUIRED))};
    return davit_action_define(feature, action);
}

static davit_status activate(davit_scope feature) {
    cues *self = davit_world_state(feature);
    self->scope = feature;
    DAVIT_TRY(davit_class_find(feature, "Cue", &self->cue));
    DAVIT_TRY(davit_class_find(feature, "CueEffect", &self->effect));
    DAVIT_TRY(davit_type_find(feature, "Look", sizeof(look), &self->look));
    DAVIT_TRY(davit_service_publish(feature, "cues", 1, (davit_service){&functions, self}, NULL));
    if (!davit_world_decides(feature)) return DAVIT_OK;

    davit_tick_desc tick = {
        .name = "cues", .types = DAVIT_NAMES("Fade", "Shape"), .run = grow_and_fade};
    DAVIT_TRY(davit_tick_add(feature, tick, NULL));
    return davit_feature_observe(feature, observe, NULL, NULL);
}

DAVIT_PLUGIN(.world_state = {.size = sizeof(cues)}, .on_register = describe,
             .on_activate = activate)
