file(GLOB manifests CONFIGURE_DEPENDS RELATIVE "${fixture_sources}" "${fixture_sources}/bench/*/feature.json")
foreach(manifest IN LISTS manifests)
    cmake_path(GET manifest PARENT_PATH feature)
    davit_add_fixture(${feature})
endforeach()

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(davit_bench ${sources} ../../host/tools/task_pool.c)
set_target_properties(davit_bench PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")
target_link_libraries(davit_bench PRIVATE davit::static davit_test_paths ${CMAKE_DL_LIBS})
target_include_directories(davit_bench PRIVATE ../../host)
davit_fixture_group(fixtures)
add_dependencies(davit_bench ${fixtures} davit)

if(TARGET davit::lua)
    target_sources(davit_bench PRIVATE lua/rows.c)
    target_compile_definitions(davit_bench PRIVATE BENCH_HAS_LUA)
    target_include_directories(davit_bench SYSTEM PRIVATE ${DAVIT_LUA_INCLUDE_DIRS})
    target_link_libraries(davit_bench PRIVATE davit::lua davit::static)
    target_link_options(davit_bench PRIVATE LINKER:--wrap=realloc)
endif()

find_package(EnTT CONFIG QUIET)
if(EnTT_FOUND)
    file(GLOB sources CONFIGURE_DEPENDS entt/*.cpp)
    target_sources(davit_bench PRIVATE ${sources})
    set_target_properties(davit_bench PROPERTIES CXX_STANDARD 17 CXX_EXTENSIONS OFF)
    target_compile_definitions(davit_bench PRIVATE BENCH_HAS_ENTT)
    target_link_libraries(davit_bench PRIVATE EnTT::EnTT)
endif()

# It fails if the two sides of a row did different work. It does not judge time.
add_test(NAME bench COMMAND davit_bench --tiny)
