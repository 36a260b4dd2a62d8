davit_add_suite(replication
    SOURCES finding.c fleet.c following.c mirroring.c naive.c packets.c pair.c storm.c ../model/seeds.c)
