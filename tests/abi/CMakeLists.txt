set(built "${CMAKE_CURRENT_BINARY_DIR}")
set(frozen "${CMAKE_CURRENT_SOURCE_DIR}/v1/include")

# Each public header compiles by itself as C11 and as C++17, and no struct has implicit padding.
file(GLOB headers CONFIGURE_DEPENDS ../../sdk/include/davit/*.h ../../host/include/davit/*.h)
set(units)
set(all)
foreach(header IN LISTS headers)
    cmake_path(GET header STEM name)
    file(CONFIGURE OUTPUT headers/${name}.c CONTENT "#include <davit/${name}.h>\n")
    list(APPEND units "${built}/headers/${name}.c")
    string(APPEND all "#include <davit/${name}.h>\n")
endforeach()
file(CONFIGURE OUTPUT headers/all.cpp CONTENT "${all}")
add_library(abi_headers OBJECT ${units} "${built}/headers/all.cpp")
target_compile_options(abi_headers PRIVATE -Wpedantic -Wconversion -Wshadow -Werror
                       $<$<EQUAL:${CMAKE_SIZEOF_VOID_P},8>:-Wpadded>)
set_target_properties(abi_headers PROPERTIES CXX_STANDARD 17 CXX_EXTENSIONS OFF)

# The frozen layouts, and C++20 for the macros and for the stock headers, which use them.
file(GLOB stock CONFIGURE_DEPENDS ../../plugins/include/davit/stock/*.h)
list(TRANSFORM stock REPLACE ".*/(.*)" "#include <davit/stock/\\1>\n")
string(JOIN "" stock ${stock})
file(CONFIGURE OUTPUT headers/stock.cpp CONTENT "${stock}")
add_library(abi_macros OBJECT layout.c macros.cpp "${built}/headers/stock.cpp")
target_include_directories(abi_macros PRIVATE ../../plugins/include)
target_compile_options(abi_macros PRIVATE -Wno-missing-field-initializers)
set_target_properties(abi_macros PROPERTIES CXX_STANDARD 20 CXX_EXTENSIONS OFF)
foreach(target abi_headers abi_macros)
    target_include_directories(${target} PRIVATE ../../sdk/include ../../host/include)
endforeach()

foreach(age v1 today)
    davit_add_plugin(veteran TARGET veteran_${age} FROM v1/plugins/veteran SOURCES veteran.c
                     OUTPUT ${age}/veteran)
endforeach()
target_include_directories(veteran_v1 BEFORE PRIVATE "${frozen}")

add_library(parade OBJECT v1/game/parade.c)
target_include_directories(parade PUBLIC "${frozen}")
set_target_properties(parade PROPERTIES POSITION_INDEPENDENT_CODE ON)
add_library(parade_library MODULE)
target_link_libraries(parade_library PRIVATE parade davit::static)

foreach(embedding shared static rdynamic dlopen)
    add_executable(embedder_${embedding} embedder.c)
    list(APPEND embedders embedder_${embedding})
endforeach()
target_link_libraries(embedder_shared PRIVATE parade davit::davit)
target_link_libraries(embedder_static PRIVATE parade davit::static)
target_link_libraries(embedder_rdynamic PRIVATE parade davit::static -rdynamic)
target_link_libraries(embedder_dlopen PRIVATE ${CMAKE_DL_LIBS})
target_include_directories(embedder_dlopen PRIVATE "${frozen}")
target_compile_definitions(embedder_dlopen PRIVATE PARADE_LIBRARY="$<TARGET_FILE:parade_library>")

davit_add_suite(abi SOURCES abi_test.c PROGRAM
    DEPENDS ${embedders} parade_library veteran_v1 veteran_today abi_headers abi_macros
    DEFINITIONS ABI_BUILT="${built}" ABI_SHARED="$<TARGET_FILE:davit::davit>"
                ABI_STATIC="$<TARGET_FILE:davit::static>" ABI_CLI="$<TARGET_FILE:davit::cli>")
if(TARGET davit::lua)
    target_compile_definitions(test_abi PRIVATE ABI_LUA="$<TARGET_FILE:davit::lua>")
endif()
if(TARGET davit::net)
    target_compile_definitions(test_abi PRIVATE ABI_NET="$<TARGET_FILE:davit::net>")
endif()
davit_add_suite(two_hosts SOURCES threads_test.c $<TARGET_OBJECTS:parade> LABELS tsan
                DEPENDS veteran_v1 DEFINITIONS ABI_BUILT="${built}")

# Version 2's plugins and game, built with its own headers and with today's.
if(DAVIT_STOCK)
    set(frozen "${CMAKE_CURRENT_SOURCE_DIR}/v2/include")
    set(programs)
    foreach(age v2 today)
        davit_add_plugin(picker TARGET picker_${age} FROM v2/plugins/picker SOURCES picker.c
                         USES tables OUTPUT since_v2/${age}/picker)
        davit_add_plugin(scribe TARGET scribe_${age} FROM v2/plugins/scribe SOURCES scribe.cpp
                         OUTPUT since_v2/${age}/scribe)
        add_executable(fair_${age} v2/game/fair.c)
        target_link_libraries(fair_${age} PRIVATE davit::davit)
        list(APPEND programs picker_${age} scribe_${age} fair_${age})
    endforeach()
    foreach(target picker_v2 scribe_v2 fair_v2)
        target_include_directories(${target} BEFORE PRIVATE "${frozen}")
    endforeach()
    davit_add_suite(abi_v2 SOURCES v2_test.c ../scenario/cli/dialogue.c PROGRAM STOCK DEPENDS ${programs}
        DEFINITIONS ABI_BUILT="${built}" $<$<TARGET_EXISTS:davit::lua>:HAVE_LUA>)
endif()
