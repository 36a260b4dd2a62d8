davit_add_suite(replication SOURCES following.c mirroring.c packets.c pair.c storm.c)
