/* Work that a feature does only while certain others are active.
 *
 * A *pairing* asks for such work in one world: it is an action with "with", or a call of
 * davit_feature_with(). While all that it names are there, it has a *joint*: a module that requires
 * them and the pairing's owner, its *parties*, and so can use their names. Nothing requires a
 * joint, and it keeps none of its parties, so two features can use each other. Its scope lies in
 * its owner's. experience/joint.h opens joints. */
#ifndef DAVIT_FEATURE_PAIRING_H
#define DAVIT_FEATURE_PAIRING_H

#include "feature/active_set.h"

/* While it is due, `in_subject` is in the active set's list of those. */
struct pairing {
    struct entry entry;
    struct module_instance *owner;
    struct partners *partners;
    const struct action *action; /* NULL for a call, which owns `partners` */
    struct opener opener;        /* of a call */
    uint64_t joints[2];          /* the scopes of its latest joint, and of the one before */
    uint32_t listed;             /* its place among the owner's actions and then its calls */
    bool is_doubted;             /* all were there, but one was expected to leave */
};

/* For a feature that has just been opened in a world, with a stand-in or zero for each of its
 * requirements. Adds its relations, and a pairing for each of
 * its actions that has "with", and makes due the pairings that wait for it. */
davit_status instance_relate(struct module_instance *instance, const davit_name *stand_ins);
/* `names` ends with NULL. */
davit_status pairing_add_call(struct scope *scope, const char *const *names, struct opener opener);

/* NULL if it has none. */
struct module_instance *pairing_joint(const struct pairing *pairing);
void pairing_set_joint(struct pairing *pairing, struct module_instance *joint);
/* The change is certain. Joints that were replaced are let go, and only the doubted stay due. */
void pairings_commit(struct world *world);

#endif
