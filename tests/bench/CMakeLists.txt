foreach(feature crowd glow plain boost ticks)
    davit_add_fixture(bench/${feature})
endforeach()

add_executable(davit_bench bare_side.c bench.c davit_side.c growth.c main.c report.c rows.c testbed.c)
target_sources(davit_bench PRIVATE growth_features.c growth_lists.c saves.c)
set_target_properties(davit_bench PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")
target_link_libraries(davit_bench PRIVATE davit::static davit_test_paths ${CMAKE_DL_LIBS})
target_sources(davit_bench PRIVATE growth_world.c)
target_include_directories(davit_bench PRIVATE ../../host)
davit_fixture_group(fixtures)
add_dependencies(davit_bench ${fixtures} davit)

find_package(EnTT CONFIG QUIET)
if(EnTT_FOUND)
    target_sources(davit_bench PRIVATE entt_side.cpp)
    set_target_properties(davit_bench PROPERTIES CXX_STANDARD 17 CXX_EXTENSIONS OFF)
    target_compile_definitions(davit_bench PRIVATE BENCH_HAS_ENTT)
    target_link_libraries(davit_bench PRIVATE EnTT::EnTT)
endif()

# It fails if the two sides of a row did different work. It does not judge time.
add_test(NAME bench COMMAND davit_bench --tiny)
