if(NOT DAVIT_STOCK)
    return()
endif()
davit_add_suite(tables STOCK PROGRAM LIBRARIES davit_api::tables
                SOURCES shop.c changes.c files.c ranking.c)
