#include "trace.h"

#include <string.h>

static const char *trap_step;
static davit_lifecycle_callback trap_spring;
static unsigned reasons;

void trap_set(const char *step, davit_lifecycle_callback spring) {
    trap_step = step;
    trap_spring = spring;
}

unsigned reasons_take(void) {
    unsigned taken = reasons;
    reasons = 0;
    return taken;
}

static void trace(const davit_lifecycle *event, const char *stage) {
    const char *step = text_of("%s.%s", (const char *)event->user, stage);
    record("%s", step);
    assert_that(davit_scope_is_open(event->scope));
    if (event->reason) reasons |= 1U << event->reason;
    if (!trap_step || strcmp(trap_step, step)) return;
    trap_step = NULL;
    trap_spring(event);
}

/* clang-format off */
#define CLASS_STAGES(X)                                                                            \
    X(construct) X(pre_register) X(post_register) X(post_created) X(on_construction)               \
    X(pre_initialize) X(post_initialize)
#define TYPE_STAGES(X)                                                                             \
    X(created) X(registered) X(initialized) X(activated) X(deactivated) X(uninitialized)           \
    X(unregistered)
#define SHARED_STAGES(X) X(post_load) X(begin_play) X(end_play) X(destroyed)
#define DEFINE(stage) static void trace_##stage(const davit_lifecycle *event) { trace(event, #stage); }
#define MEMBER(stage) .stage = trace_##stage,

CLASS_STAGES(DEFINE)
TYPE_STAGES(DEFINE)
SHARED_STAGES(DEFINE)

static const davit_class_desc class_callbacks = {CLASS_STAGES(MEMBER) SHARED_STAGES(MEMBER)};
static const davit_component_desc type_callbacks = {TYPE_STAGES(MEMBER) SHARED_STAGES(MEMBER)};
/* clang-format on */

void traced_class(davit_scope scope, const char *name, const char *extends,
                  const davit_value *components) {
    davit_class_desc desc = class_callbacks;
    desc.name = desc.user = (char *)name;
    desc.extends = extends;
    desc.components = components;
    assert_ok(davit_class_define(scope, desc));
}

void traced_type(davit_scope scope, const char *name, uint64_t flags) {
    davit_component_desc desc = type_callbacks;
    desc.name = desc.user = (char *)name;
    desc.struct_size = sizeof(struct amount);
    desc.flags = flags;
    desc.fields = DAVIT_LIST(davit_field_desc, DAVIT_F64(struct amount, value, 1));
    assert_ok(davit_component_define(scope, desc));
}

void trace_start(void) {
    yard_start();
    traced_type(fx.game, "C", 0);
    traced_class(fx.game, "A", NULL, DAVIT_VALUES(COMPONENT("C", NULL)));
}
