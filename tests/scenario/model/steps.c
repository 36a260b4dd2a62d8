#include "steps.h"

#include "base/hash.h"
#include "world/storage/table.h"

#include <string.h>

enum { SHOWN = 3000 };

struct play play;
const char *const holder_names[HOLDERS] = {"alpha", "host", "omega"};

static const char *const fact_names[FACTS] = {"f0", "f1", "derived"};
static davit_class classes[CLASSES];

int pick(int count) {
    return (int)(random_next(&play.random) % (uint64_t)count);
}

void play_fail(const char *fault) {
    size_t length = strlen(record_text());
    test_fail(__FILE__, __LINE__, "%s: %s, after: %s", play.title, fault,
              record_text() + (length > SHOWN ? length - SHOWN : 0));
}

static bool succeeded(davit_status status) {
    if (status && status != DAVIT_NO_MEMORY) play_fail(text_of("%s", davit_error(fx.world)));
    if (status) record("(no memory)");
    return !status;
}

static void reenter(const char *from) {
    if (play.reentries == 0 || pick(3)) return;
    play.reentries--;
    record("%s{", from);
    step_take();
    record("}");
}

/* An actor whose spawn has not returned is known by its object. */
static int index_of(davit_actor handle) {
    struct model_actor *spawning = davit_actor_object(fx.world, handle);
    if (spawning) spawning->handle = handle;
    for (int i = 0; i < play.model.actor_count; i++) {
        if (play.spawned[i].id == handle.id) play.model.actors[i].handle = handle;
    }
    int index = 0;
    while (index < play.model.actor_count && play.model.actors[index].handle.id != handle.id)
        index++;
    assert_that(index < play.model.actor_count);
    return index;
}

static void count(int *counter, int change, const char *what) {
    *counter += change;
    if (*counter != (change > 0)) play_fail(text_of("%s twice", what));
    reenter(what);
}

static void on_undo(UNUSED void *data) {
    reenter("undo");
}

static void on_one_step(const davit_lifecycle *event, davit_actor actor, unsigned step, bool starts,
                        const char *name) {
    intptr_t type = (intptr_t)event->user;
    if (type <= SCRIPTED) {
        int index = index_of(actor);
        unsigned *taken = &play.model.actors[index].steps[type];
        if (*taken != (play.model.steps[type] & ((starts ? step : 2 * step) - 1)))
            play_fail(text_of("actor %d: %s.%s after the steps %#x", index, type_names[type], name,
                              *taken));
        *taken ^= step;
    }
    if (starts && (play.uses & USES_SCOPES) && !event->count)
        succeeded(davit_undo_add(event->scope, NULL, on_undo, NULL, NULL));
    reenter(name);
}

static void on_step(const davit_lifecycle *event, unsigned step, bool starts, const char *name) {
    bool held_back = play.holds_back;
    play.holds_back = held_back || event->count;
    for (size_t i = 0; i == 0 || i < event->count; i++)
        on_one_step(event, i ? event->actors[i] : event->actor, step, starts, name);
    play.holds_back = held_back;
}

/* clang-format off */
#define STEP_PAIRS(X)                                                                              \
    X(1, created, destroyed) X(2, registered, unregistered) X(4, initialized, uninitialized)       \
    X(8, activated, deactivated) X(16, begin_play, end_play)
#define DEFINE(step, start, stop)                                                                  \
    static void on_##start(const davit_lifecycle *event) { on_step(event, step, true, #start); }   \
    static void on_##stop(const davit_lifecycle *event) { on_step(event, step, false, #stop); }
#define INSTALL(step, start, stop)                                                                 \
    if (steps & (step)) desc.start = on_##start, desc.stop = on_##stop;
STEP_PAIRS(DEFINE)
/* clang-format on */

static void on_stage(const davit_lifecycle *event) {
    reenter(event->reason ? "ending" : "stage");
}

static davit_status override_add(davit_scope scope, const struct item *item, davit_actor actor) {
    davit_override_desc desc = {.op = item->op,
                                .actor = actor,
                                .field = play.model.fields[item->type],
                                .value = davit_value_f64(NULL, item->value),
                                .priority = item->priority};
    return davit_override_add(scope, desc, NULL);
}

static davit_status on_attach(davit_scope attachment, davit_actor actor, void *user) {
    struct item *item = user;
    int *attachments = &item->attachments[index_of(actor)];
    if (item->closed) play_fail("a removed handler attached");
    if (item->overrides && item->type <= SCRIPTED &&
        (play.model.steps[item->type] & DEFERRED_STEPS &
         ~play.model.actors[index_of(actor)].steps[item->type]))
        play_fail("a handler attached before the component that it needs was constructed");
    count(attachments, 1, "attach");
    if (!davit_scope_is_open(attachment) || !alive(actor)) return DAVIT_OK;
    davit_status status = item->overrides ? override_add(attachment, item, actor)
                          : item->derives ? davit_fact_state(attachment, actor, "derived", NULL)
                                          : DAVIT_OK;
    if (!succeeded(status)) --*attachments;
    return status;
}

static void on_detach(UNUSED davit_scope attachment, davit_actor actor, void *user) {
    count(&((struct item *)user)->attachments[index_of(actor)], -1, "detach");
}

static void on_event(UNUSED davit_scope scope, const davit_event *event, void *user) {
    bool is_farewell = !strcmp(event->text, "extension_removed");
    if (((struct item *)user)->closed && !is_farewell)
        play_fail("a removed handler heard an event");
    reenter(event->text);
}

static void on_tick(UNUSED const davit_batch *batch) {
    reenter("tick");
}

static struct model_actor *actor_pick(void) {
    for (int i = 0, first = pick(MOST_ACTORS); i < play.model.actor_count; i++) {
        struct model_actor *actor = &play.model.actors[(first + i) % play.model.actor_count];
        if (actor->handle.id && model_is_alive(actor) && alive(actor->handle)) return actor;
    }
    return NULL;
}

static struct item *item_pick(void) {
    for (int i = 0, first = pick(MOST_ITEMS); i < play.model.item_count; i++) {
        struct item *item = &play.model.items[(first + i) % play.model.item_count];
        if (item->in_force) return item;
    }
    return NULL;
}

static void step_spawn(int of) {
    if (play.model.actor_count == MOST_ACTORS) return;
    const struct model_actor *owner = pick(4) ? NULL : actor_pick();
    struct model_actor *actor = &play.model.actors[play.model.actor_count++];
    *actor = (struct model_actor){.of = of, .alive = true, .owner = owner};
    actor->deferred = !pick(5);
    actor->keeper = pick(4) ? NULL : item_pick();
    davit_scope scope = actor->keeper ? actor->keeper->scope : fx.world;
    if (actor->keeper) record("in(i%d)", (int)(actor->keeper - play.model.items));
    record("spawn(a%d,%s%s,owner=%d)", play.model.actor_count - 1, class_names[actor->of],
           actor->deferred ? ",deferred" : "", owner ? (int)(owner - play.model.actors) : -1);
    davit_spawn_desc desc = {.of = classes[actor->of],
                             .flags = actor->deferred ? DAVIT_SPAWN_DEFERRED : 0,
                             .owner = owner ? owner->handle : DAVIT_NO_ACTOR,
                             .object = actor};
    if (!davit_scope_is_open(scope) || !succeeded(davit_actor_spawn(scope, desc, &actor->handle)))
        actor->alive = false;
}

static void step_spawn_many(int of) {
    int first = play.model.actor_count;
    int many = 2 + pick(3);
    if (first + many > MOST_ACTORS) return;
    record("spawn(a%d to a%d,%s)", first, first + many - 1, class_names[of]);
    play.model.actor_count += many;
    for (int i = first; i < first + many; i++)
        play.model.actors[i] = (struct model_actor){.of = of, .alive = true};
    bool has_spawned = succeeded(davit_actor_spawn_many(
        fx.world, (davit_spawn_desc){.of = classes[of]}, NULL, &play.spawned[first], (size_t)many));
    for (int i = first; i < first + many; i++) {
        play.model.actors[i].handle = play.spawned[i];
        play.model.actors[i].alive &= has_spawned;
    }
}

/* The model has the second die only when its turn comes, so nothing may come between. */
static void step_destroy_many(void) {
    struct model_actor *first = actor_pick();
    struct model_actor *second = actor_pick();
    int reentries = play.reentries;
    if (!first || !second) return;
    record("destroy(a%d,a%d)", (int)(first - play.model.actors), (int)(second - play.model.actors));
    first->alive = second->alive = false;
    play.reentries = 0;
    assert_ok(
        davit_actor_destroy_many(fx.world, (davit_actor[]){first->handle, second->handle}, 2));
    play.reentries = reentries;
}

static void step_finish_or_destroy(void) {
    struct model_actor *actor = actor_pick();
    if (!actor) return;
    bool finishes = actor->deferred && pick(4);
    record("%s(a%d)", finishes ? "finish" : "destroy", (int)(actor - play.model.actors));
    *(finishes ? &actor->deferred : &actor->alive) = false;
    if (finishes)
        actor->deferred = !succeeded(davit_actor_finish(fx.world, actor->handle));
    else
        assert_ok(davit_actor_destroy(fx.world, actor->handle));
}

static bool item_invent(struct item *item, int holder) {
    *item = (struct item){.kind = (enum item_kind)pick(ITEM_KINDS), .holder = holder};
    item->actor = item->kind >= ITEM_FACT || !pick(4) ? actor_pick() : NULL;
    item->of = pick(CLASSES);
    item->type = item->kind == ITEM_OVERRIDE ? OWN : pick(TYPES);
    item->fact = pick(FACTS);
    item->value = 1 + pick(3);
    item->op = (davit_override_op)pick(3);
    /* Two sets of one rank go by age, which an attachment does not keep. */
    item->priority = item->kind == ITEM_REQUEST ? pick(2) : play.model.item_count;
    if (item->kind <= ITEM_HANDLER && pick(2)) item->when = (unsigned)pick(1 << FACTS);
    item->overrides = item->kind == ITEM_HANDLER && pick(2);
    item->is_on_class = item->overrides && !item->actor && !item->when && pick(3);
    item->is_plain = item->kind == ITEM_REQUEST && item->actor && pick(2);
    if (item->is_plain) item->value = 1, item->priority = 0, item->when = 0;
    item->derives = item->kind == ITEM_HANDLER && !item->overrides &&
                    !(item->when & 1U << DERIVED_FACT) && pick(2);
    if (item->type == FOREIGN &&
        davit_type_find(play.holders[holder], "Foreign", 0, &(davit_type){0}))
        item->type = PLAIN;
    if ((item->kind == ITEM_HANDLER && !(play.uses & USES_HANDLERS)) ||
        ((item->kind == ITEM_FACT || item->when) && !(play.uses & USES_FACTS)) ||
        (item->actor && item->kind != ITEM_FACT && !(play.uses & USES_ONE_ACTOR)))
        return item_invent(item, holder);
    if (item->type == REROOTED && !(play.uses & USES_REROOTING)) item->type = SCRIPTED;
    if (item->kind == ITEM_OVERRIDE) return item->actor && item->actor->of != BARREL;
    return item->actor || item->kind != ITEM_FACT;
}

static davit_status item_acquire(struct item *item) {
    const char *when[FACTS + 1] = {0};
    for (int fact = 0, listed = 0; fact < FACTS; fact++)
        if (item->when & 1U << fact) when[listed++] = fact_names[fact];
    davit_actor actor = item->actor ? item->actor->handle : DAVIT_NO_ACTOR;
    const char *class_name = item->actor ? NULL : class_names[item->of];
    const char *type = type_names[item->type];
    if (item->kind == ITEM_FACT)
        return davit_fact_state(item->scope, actor, fact_names[item->fact], NULL);
    if (item->kind == ITEM_OVERRIDE) return override_add(item->scope, item, actor);
    if (item->is_on_class)
        return davit_override_add(item->scope,
                                  (davit_override_desc){.op = item->op,
                                                        .field = play.model.fields[item->type],
                                                        .value = davit_value_f64(NULL, item->value),
                                                        .priority = item->priority,
                                                        .class_name = class_name},
                                  NULL);
    if (item->is_plain)
        return davit_component_add(item->scope, actor, play.model.types[item->type]);
    davit_request_desc request = {.class_name = class_name,
                                  .actor = actor,
                                  .when = when,
                                  .type = type,
                                  .values = NUMBER("value", item->value),
                                  .priority = item->priority};
    if (item->kind == ITEM_REQUEST) return davit_component_request(item->scope, request, NULL);
    davit_handler_desc handler = {.class_name = class_name,
                                  .actor = actor,
                                  .when = when,
                                  .needs = item->overrides ? DAVIT_NAMES(type) : NULL,
                                  .attach = on_attach,
                                  .detach = on_detach,
                                  .event = play.model.item_count % 2 ? on_event : NULL,
                                  .user = item};
    return davit_handler_add(item->scope, handler, NULL);
}

static void item_release(struct item *item) {
    record("release(i%d)", (int)(item - play.model.items));
    item->in_force = false;
    item->closed = davit_scope_close(item->scope) == DAVIT_OK && !play.holds_back;
}

void step_acquire(int holder) {
    static const char *const kinds[ITEM_KINDS] = {"request", "handler", "fact", "override"};
    struct item *item = &play.model.items[play.model.item_count];
    if (play.model.item_count == MOST_ITEMS || !davit_scope_is_open(play.holders[holder]) ||
        !item_invent(item, holder) ||
        !succeeded(davit_scope_open(play.holders[holder], NULL, &item->scope)))
        return;
    record("%s(i%d,%s,%s,%s,when=%u%s%s)", kinds[item->kind], play.model.item_count++,
           holder_names[holder],
           item->actor ? text_of("a%d", (int)(item->actor - play.model.actors))
                       : class_names[item->of],
           item->kind == ITEM_FACT ? fact_names[item->fact] : type_names[item->type], item->when,
           item->is_on_class ? ",on class"
           : item->overrides ? ",overrides"
           : item->is_plain  ? ",plain"
                             : "",
           item->derives ? ",derives" : "");
    item->in_force = true;
    if (!succeeded(item_acquire(item))) item_release(item);
}

static void step_release(void) {
    struct item *item = item_pick();
    if (item) item_release(item);
}

void step_take(void) {
    int choice = pick(12);
    if (choice < 2)
        (pick(4) ? step_spawn : step_spawn_many)(1 + pick(CLASSES - 1));
    else if (choice < 3)
        (pick(4) ? step_finish_or_destroy : step_destroy_many)();
    else if (choice < 8)
        step_acquire(pick(HOLDERS));
    else
        step_release();
}

static davit_status model_type_define(davit_scope scope, int type) {
    davit_component_desc desc = {.name = type_names[type],
                                 .struct_size = sizeof(struct amount),
                                 .flags = type == REROOTED ? DAVIT_COMPONENT_REROOTS : 0,
                                 .user = (void *)(intptr_t)type,
                                 .tick = on_tick,
                                 AMOUNT_FIELD("value", 1)};
    unsigned steps = type == PLAIN ? 0 : pick(2) ? 1U << pick(STEPS) : (unsigned)pick(1 << STEPS);
    STEP_PAIRS(INSTALL)
    if (type <= SCRIPTED) play.model.steps[type] = steps;
    if (type != PLAIN) desc.changed = on_stage;
    if ((play.uses & USES_BATCHES) && pick(2)) desc.flags |= DAVIT_COMPONENT_BATCHED;
    DAVIT_TRY(davit_component_define(scope, desc));
    DAVIT_TRY(davit_type_find(scope, desc.name, 0, &play.model.types[type]));
    return davit_field_find(scope, text_of("%s.value", desc.name), &play.model.fields[type]);
}

davit_status foreign_define(davit_scope feature) {
    return model_type_define(feature, FOREIGN);
}

void play_define(void) {
    for (int type = 0; type < FOREIGN; type++) assert_ok(model_type_define(fx.game, type));
    davit_lifecycle_callback stage = play.uses & USES_CLASS_CALLBACKS ? on_stage : NULL;
    const davit_class_desc descs[] = {
        {.name = "Wagon", .components = DAVIT_VALUES(COMPONENT("Own", NUMBER("value", 10)))},
        {.name = "Lorry", .extends = "Wagon", .pre_initialize = stage, .end_play = stage},
        {.name = "Barrel", .post_register = stage, .destroyed = stage}};
    for (int i = 0; i < LENGTH(descs); i++) assert_ok(davit_class_define(fx.game, descs[i]));
    for (int of = 0; of < CLASSES; of++) classes[of] = class_named(class_names[of]);
}

void play_spread(void) {
    davit_scope fillers = scope_in(fx.world);
    for (int i = 0; i < PAGE_ROWS; i++)
        spawn_with(fillers, NULL, (davit_spawn_desc){.of = classes[BARREL]});
    for (int i = 0; i < 3; i++) step_spawn(BARREL);
    assert_ok(davit_scope_close(fillers));
}
