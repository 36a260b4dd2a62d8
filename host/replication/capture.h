/* Finding out what has changed in a server world. Ticks write raw, so all is compared. */
#ifndef DAVIT_REPLICATION_CAPTURE_H
#define DAVIT_REPLICATION_CAPTURE_H

#include "replication/packet.h"
#include "replication/replicator.h"

/* Brings the picture up to date, and writes the differences. After a failure, which the writer
 * keeps, the picture is sound but may have changes that were not written. */
void capture_changes(struct replicator *replicator, struct packet_writer *writer);
/* Writes all of a picture. */
void capture_whole(const struct picture *picture, struct packet_writer *writer);

#endif
