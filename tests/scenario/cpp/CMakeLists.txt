# Each plugin is built twice: as the tests are, with their sanitizers; and by the other compiler,
# with -O2 and no flag to hide its symbols.
if(CMAKE_CXX_COMPILER_ID MATCHES Clang)
    find_program(DAVIT_OTHER_CXX g++)
else()
    find_program(DAVIT_OTHER_CXX clang++)
endif()
set(other "${DAVIT_OTHER_CXX}")
if(NOT other)
    message(STATUS "Only one C++ compiler was found, so the C++ tests use that twice")
    set(other "${CMAKE_CXX_COMPILER}")
endif()

set(include "${PROJECT_SOURCE_DIR}/sdk/include")
file(GLOB_RECURSE headers CONFIGURE_DEPENDS "${include}/*")
set(libraries)
foreach(name hiker descs padding swarm)
    davit_add_fixture(cpp/${name})
    set(from "${fixture_sources}/cpp/${name}")
    set(to "${fixture_output}/cpp_other/${name}")
    configure_file("${from}/feature.json" "${to}/feature.json" COPYONLY)
    add_custom_command(OUTPUT "${to}/${name}.so" DEPENDS "${from}/${name}.cpp" ${headers} VERBATIM
        COMMAND "${other}" -std=c++20 -O2 -Wall -Wextra -Wconversion -Wshadow
                $<$<BOOL:${DAVIT_WERROR}>:-Werror> -shared -fPIC "-I${include}"
                "${from}/${name}.cpp" -o "${to}/${name}.so" COMMAND_EXPAND_LISTS)
    list(APPEND libraries "${to}/${name}.so")
endforeach()
add_custom_target(cpp_other DEPENDS ${libraries})
davit_add_fixture(cpp_upgraded/hiker FROM cpp/hiker DEFINITIONS UPGRADED)

davit_add_suite(cpp SOURCES compiling.c running.c PROGRAM DEPENDS cpp_other
                DEFINITIONS CXX="${CMAKE_CXX_COMPILER}" OTHER_CXX="${other}")
