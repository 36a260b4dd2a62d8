if(NOT DAVIT_STOCK)
    return()
endif()
davit_add_suite(tables STOCK PROGRAM LIBRARIES davit_api::tables
                SOURCES shop.c changes.c files.c ranking.c)
if(TARGET davit_lua)
    target_sources(test_tables PRIVATE scripts.c)
    target_link_libraries(test_tables PRIVATE davit_lua)
endif()
