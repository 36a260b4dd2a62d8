#include "feature/pairing.h"

#include "base/names.h"

static void end_pairing(struct ledger *ledger, struct entry *entry) {
    const struct pairing *pairing = (struct pairing *)entry;
    if (!pairing->action) mem_free(ledger->base, pairing->partners);
}

static const struct entry_kind pairing_kind = {
    .name = "pairing", .flags = KIND_WEIGHTLESS, .undo = end_pairing};

static void make_due(struct pairing *pairing) {
    if (!pairing->entry.in_subject.next)
        list_append(&pairing->owner->world->active_set->due, &pairing->entry.in_subject);
}

/* Takes over a call's partners, whether it succeeds or not. */
static davit_status pairing_add(struct pairing wanted) {
    struct module_instance *owner = wanted.owner;
    struct ledger *ledger = owner->world->ledger;
    struct pairing *pairing;
    davit_status status = ENTRY_ADD(ledger, owner->origin.home, &pairing_kind, &pairing);
    if (status) {
        end_pairing(ledger, &wanted.entry);
        return status;
    }
    wanted.entry = pairing->entry;
    *pairing = wanted;
    for (uint32_t i = 0; i < pairing->partners->count; i++)
        TRY(active_set_relate(owner, RELATION_AWAITS, pairing->partners->names[i], pairing));
    make_due(pairing);
    return DAVIT_OK;
}

static davit_status relate_named(struct module_instance *instance, enum relation_kind kind,
                                 const struct requirement *other) {
    davit_name name;
    TRY(name_intern(instance->world->base, other->name, &name));
    return active_set_relate(instance, kind, name, instance);
}

davit_status instance_relate(struct module_instance *instance, const davit_name *stand_ins) {
    const struct module *module = instance->module;
    const struct manifest *manifest = module->manifest;
    for (uint32_t i = 0; i < manifest->name_count; i++) {
        if (i) TRY(active_set_relate(instance, RELATION_PROVIDES, manifest->names[i], instance));
        RELATIONS_EACH(relation, instance->world, RELATION_AWAITS, manifest->names[i])
            make_due(relation->subject);
    }
    for (uint32_t i = 0; i < manifest->required_count; i++) {
        if (!stand_ins[i].key) continue;
        TRY(relate_named(instance, RELATION_SUBSTITUTES, &manifest->required[i]));
        instance->has_options = true;
        active_set_note_unsure(instance);
    }
    for (uint32_t i = 0; i < manifest->conflict_count; i++)
        TRY(relate_named(instance, RELATION_RESTRICTS, &manifest->conflicts[i].other));
    for (uint32_t i = 0; i < manifest->used_count; i++) {
        if (manifest->used[i].range)
            TRY(relate_named(instance, RELATION_RESTRICTS, &manifest->used[i]));
    }
    for (uint32_t i = 0; i < module->action_count; i++) {
        const struct action *action = &module->actions[i];
        if (action->partners && (action->roles & role_mask(instance->world->role)))
            TRY(pairing_add((struct pairing){.owner = instance,
                                             .partners = action->partners,
                                             .action = action,
                                             .listed = action->origin.listed}));
    }
    return DAVIT_OK;
}

davit_status pairing_add_call(struct scope *scope, const char *const *names, struct opener opener) {
    struct base *base = scope->origin->world->base;
    struct module_instance *owner =
        scope->entry.kind == &instance_kind
            ? CONTAINER_OF(scope->origin, struct module_instance, origin)
            : NULL;
    if (!owner || !owner->is_entering)
        return fail(base, DAVIT_WRONG_STAGE,
                    "davit_feature_with is called from on_activate, with the feature's scope");
    uint32_t count = 0;
    while (names && names[count]) count++;
    if (!count) return fail(base, DAVIT_INVALID, "davit_feature_with needs a feature's name");
    struct partners *partners = partners_create(base, count);
    davit_status status = partners ? DAVIT_OK : DAVIT_NO_MEMORY;
    for (uint32_t i = 0; !status && i < count; i++) status = partners_add(base, partners, names[i]);
    if (status) mem_free(base, partners);
    TRY(status);
    return pairing_add((struct pairing){.owner = owner,
                                        .partners = partners,
                                        .opener = opener,
                                        .listed = owner->module->action_count + ++owner->calls});
}

static struct module_instance *joint_at(const struct pairing *pairing, size_t age) {
    const struct scope *home =
        entry_as_scope(entry_find(pairing->owner->world->ledger, pairing->joints[age]));
    return home ? CONTAINER_OF(home->origin, struct module_instance, origin) : NULL;
}

struct module_instance *pairing_joint(const struct pairing *pairing) {
    return joint_at(pairing, joint_at(pairing, 0) ? 0 : 1);
}

void pairing_set_joint(struct pairing *pairing, struct module_instance *joint) {
    if (joint_at(pairing, 0)) pairing->joints[1] = pairing->joints[0];
    pairing->joints[0] = joint->origin.home->entry.id;
    joint->is_listed = true;
}

void pairings_commit(struct world *world) {
    struct link *due = &world->active_set->due;
    for (struct pairing *pairing = LIST_FIRST(struct pairing, due, entry.in_subject), *next;
         pairing; pairing = next) {
        next = list_step(due, &pairing->entry.in_subject, offsetof(struct entry, in_subject));
        if (joint_at(pairing, 0)) active_set_unlist(joint_at(pairing, 1));
        if (!pairing->is_doubted) list_remove(&pairing->entry.in_subject);
    }
}
