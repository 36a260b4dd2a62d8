#include "model.h"

const char *const class_names[CLASSES] = {"Actor", "Wagon", "Lorry", "Barrel"};
const char *const type_names[TYPES] = {"Own", "Scripted", "Plain", "Rerooted", "Foreign"};

#define ITEMS_EACH(item, model)                                                                    \
    for (const struct item *item = (model)->items; item < (model)->items + (model)->item_count;    \
         item++)

bool model_is_alive(const struct model_actor *actor) {
    return actor->alive && (!actor->keeper || actor->keeper->in_force) &&
           (!actor->owner || model_is_alive(actor->owner));
}

static bool is_a(int of, int ancestor) {
    return ancestor == ANY_CLASS || of == ancestor || (of == LORRY && ancestor == WAGON);
}

static bool reaches(const struct item *item, const struct model_actor *actor) {
    return item->in_force && (item->actor ? item->actor == actor : is_a(actor->of, item->of));
}

static bool is_ready(const struct item *item, const struct model_actor *actor, unsigned facts) {
    bool waits = item->when || item->kind == ITEM_HANDLER;
    return reaches(item, actor) && !(waits && actor->deferred) && !(item->when & ~facts);
}

static unsigned facts_of(const struct model *model, const struct model_actor *actor) {
    unsigned facts = 0;
    ITEMS_EACH(item, model) {
        if (item->kind == ITEM_FACT && reaches(item, actor)) facts |= 1U << item->fact;
    }
    ITEMS_EACH(item, model) {
        if (item->derives && is_ready(item, actor, facts)) facts |= 1U << DERIVED_FACT;
    }
    return facts;
}

/* Of two that tie in all of this, the older wins. */
static bool outranks(const struct item *a, const struct item *b) {
    static const int depths[CLASSES] = {0, 1, 2, 1};
    if (!b) return true;
    if (!a->actor != !b->actor) return a->actor;
    if (!a->actor && a->of != b->of) return depths[a->of] > depths[b->of];
    return a->priority != b->priority ? a->priority > b->priority : a->holder < b->holder;
}

/* What an actor should be like. A base of 0 stands for no component. */
struct expected {
    unsigned facts;
    double bases[TYPES];
};

static struct expected expected_of(const struct model *model, const struct model_actor *actor) {
    struct expected expected = {.facts = facts_of(model, actor)};
    const struct item *winners[TYPES] = {0};
    ITEMS_EACH(item, model) {
        if (item->kind == ITEM_REQUEST && is_ready(item, actor, expected.facts) &&
            outranks(item, winners[item->type]))
            winners[item->type] = item;
    }
    for (int type = 0; type < TYPES; type++)
        expected.bases[type] = winners[type] ? winners[type]->value : 0;
    if (is_a(actor->of, WAGON) && !(winners[OWN] && winners[OWN]->actor)) expected.bases[OWN] = 10;
    if (!model->has_definer) expected.bases[FOREIGN] = 0;
    return expected;
}

static bool is_attached(const struct item *item, const struct model_actor *actor,
                        const struct expected *expected) {
    return item->kind == ITEM_HANDLER && model_is_alive(actor) &&
           is_ready(item, actor, expected->facts) &&
           (!item->overrides || expected->bases[item->type] != 0);
}

static double value_of(const struct model *model, const struct model_actor *actor,
                       const struct expected *expected, int type) {
    const struct item *set = NULL;
    double sum = 0;
    double product = 1;
    ITEMS_EACH(item, model) {
        bool applies = item->kind == ITEM_OVERRIDE
                           ? reaches(item, actor)
                           : item->overrides && is_attached(item, actor, expected);
        if (!applies || item->type != type) continue;
        if (item->op == DAVIT_OVERRIDE_ADD) sum += item->value;
        if (item->op == DAVIT_OVERRIDE_MULTIPLY) product *= item->value;
        if (item->op == DAVIT_OVERRIDE_SET && outranks(item, set)) set = item;
    }
    return ((set ? set->value : expected->bases[type]) + sum) * product;
}

static const char *actor_compare(const struct model *model, int index) {
    const struct model_actor *actor = &model->actors[index];
    bool lives = model_is_alive(actor);
    struct expected expected = lives ? expected_of(model, actor) : (struct expected){0};
    if (alive(actor->handle) != lives) return lives ? "is dead" : "is alive";
    for (int type = 0; type < TYPES; type++) {
        const struct amount *has = davit_component_get(fx.world, actor->handle, model->types[type]);
        if (model->accessors[type].type.id &&
            davit_accessor_get(&model->accessors[type], actor->handle) != has)
            return text_of("has another %s through an accessor", type_names[type]);
        if (!has != (expected.bases[type] == 0))
            return text_of("%s %s", has ? "has" : "lacks", type_names[type]);
        unsigned steps = has ? model->steps[type] & (actor->deferred ? DEFERRED_STEPS : ~0U) : 0;
        if (actor->steps[type] != steps)
            return text_of("has taken the steps %#x of %s, not %#x", actor->steps[type],
                           type_names[type], steps);
        double value = has ? value_of(model, actor, &expected, type) : 0;
        if (has && has->value != value)
            return text_of("has %s at %g, not %g", type_names[type], has->value, value);
    }
    ITEMS_EACH(item, model) {
        if (item->attachments[index] != (!item->is_on_class && is_attached(item, actor, &expected)))
            return text_of("has %d attachments of item %d", item->attachments[index],
                           (int)(item - model->items));
    }
    return NULL;
}

const char *model_compare(const struct model *model) {
    for (int i = 0; i < model->actor_count; i++) {
        const char *fault = actor_compare(model, i);
        if (fault) return text_of("actor %d %s", i, fault);
    }
    return NULL;
}
