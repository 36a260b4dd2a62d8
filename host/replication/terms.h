/* Terms are what a server says of its world as a whole: the versions and layouts of its features,
 * those that are held by hand, and its settings. Each is a property that belongs to no actor. */
#ifndef DAVIT_REPLICATION_TERMS_H
#define DAVIT_REPLICATION_TERMS_H

#include "replication/packet.h"
#include "replication/replicator.h"

/* A hash of what the two sides have to agree on: its replicated classes and fields, and its events.
 */
uint64_t terms_layout_of(const struct base *base, const struct contributor *feature);

/* The part of that for one definition; 0 if it never crosses. */
uint64_t terms_hash_definition(const struct base *base, const struct definition *definition);

/* Brings one group of the snapshot's up to date with the world, and writes the differences. */
void terms_capture(struct replicator *replicator, enum term_group group,
                   struct packet_writer *writer);
void terms_put_all(const struct snapshot *snapshot, enum term_group group,
                   struct packet_writer *writer);

#endif
