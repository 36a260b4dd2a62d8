if(NOT DAVIT_STOCK OR NOT TARGET davit::net)
    return()
endif()
davit_add_suite(network STOCK PROGRAM SOURCES arena.c options.c peer.c relay.c ../cli/dialogue.c)
