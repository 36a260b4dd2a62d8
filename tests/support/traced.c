#include "traced.h"

#include <string.h>

void (*traced_hook)(const davit_lifecycle *event, const char *step);

struct trace *trace_of(davit_scope world, davit_actor actor) {
    davit_type type;
    assert_ok(davit_type_find(world, "Trace", sizeof(struct trace), &type));
    return davit_component_get(world, actor, type);
}

static void note(const davit_lifecycle *event, const char *stage) {
    static const char *const reasons[] = {
        "",      ":destroyed",       ":level_transition", ":preview_ended", ":removed_from_world",
        ":quit", ":feature_removed", ":reloaded"};
    davit_world_info world;
    assert_ok(davit_world_describe(event->scope, &world));
    if (world.role == DAVIT_SERVER) return;
    const struct trace *trace =
        event->component ? event->component : trace_of(event->scope, event->actor);
    const char *label =
        trace && trace->label.key ? davit_name_text(event->scope, trace->label) : "?";
    const char *step = text_of("%s.%s%s%s", label, event->component ? "Trace." : "", stage,
                               reasons[event->reason]);
    record("%s", step);
    if (traced_hook) traced_hook(event, step);
}

#define SHARED_STAGES(X) X(post_load) X(begin_play) X(end_play) X(destroyed)
#define CLASS_STAGES(X)                                                                            \
    X(construct)                                                                                   \
    X(pre_register)                                                                                \
    X(post_register) X(post_created) X(on_construction) X(pre_initialize) X(post_initialize)
#define TYPE_STAGES(X)                                                                             \
    X(created)                                                                                     \
    X(registered)                                                                                  \
    X(initialized) X(activated) X(deactivated) X(uninitialized) X(unregistered) X(changed)
#define DEFINE(stage)                                                                              \
    static void stage(const davit_lifecycle *event) {                                              \
        note(event, #stage);                                                                       \
    }
#define MEMBER(stage) .stage = (stage),

SHARED_STAGES(DEFINE)
CLASS_STAGES(DEFINE)
TYPE_STAGES(DEFINE)

davit_status traced_define(davit_scope scope) {
    DAVIT_TRY(davit_component_define(
        scope,
        (davit_component_desc){
            .name = "Trace",
            .struct_size = sizeof(struct trace),
            DAVIT_FIELDS(DAVIT_NAME(struct trace, label, NULL, .flags = DAVIT_FIELD_REPLICATED),
                         DAVIT_I32(struct trace, level, 0, .flags = DAVIT_FIELD_REPLICATED),
                         DAVIT_ACTOR(struct trace, friend, DAVIT_FIELD_REPLICATED),
                         DAVIT_I32(struct trace, secret, 0)),
            SHARED_STAGES(MEMBER) TYPE_STAGES(MEMBER)}));
    davit_class_desc class = {.name = "Local",
                              .components = DAVIT_VALUES(davit_value_list("Trace", NULL)),
                              SHARED_STAGES(MEMBER) CLASS_STAGES(MEMBER)};
    DAVIT_TRY(davit_class_define(scope, class));
    class.name = "Shared";
    class.flags = DAVIT_CLASS_REPLICATED;
    return davit_class_define(scope, class);
}

davit_actor traced_find(davit_scope world, const char *label) {
    davit_actor actors[256];
    davit_query_desc query = {0};
    size_t count;
    assert_ok(davit_type_find(world, "Trace", 0, &query.with));
    assert_ok(davit_actor_query(world, query, actors, LENGTH(actors), &count));
    assert_that(count <= LENGTH(actors));
    for (size_t i = 0; i < count; i++) {
        if (strcmp(davit_name_text(world, trace_of(world, actors[i])->label), label) == 0)
            return actors[i];
    }
    return DAVIT_NO_ACTOR;
}

void record_keep(const char *part) {
    char *rest = text_of("%s", record_text());
    record_clear();
    for (const char *step; (step = strsep(&rest, " ")) != NULL;) {
        if (strstr(step, part)) record("%s", step);
    }
}
