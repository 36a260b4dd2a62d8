pkg_check_modules(DAVIT_CJSON REQUIRED IMPORTED_TARGET libcjson)
pkg_check_modules(DAVIT_LIBEDIT IMPORTED_TARGET libedit)
pkg_check_modules(DAVIT_LUA IMPORTED_TARGET lua5.4)
pkg_check_modules(DAVIT_MICROHTTPD IMPORTED_TARGET libmicrohttpd>=0.9.74)
pkg_check_modules(DAVIT_ENET IMPORTED_TARGET libenet>=1.3.17)
find_package(Threads REQUIRED)

set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON) # for a dependency in a prefix of its own
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/bin>")
add_compile_options(${DAVIT_HOST_OPTIONS})
if(DAVIT_COVERAGE)
    add_compile_options(--coverage)
endif()

# Compiles the sources that match the patterns, with the internal headers in sight.
function(davit_add_objects target)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${ARGN})
    list(FILTER sources EXCLUDE REGEX "/cli/main\\.c$")
    add_library(${target} OBJECT ${sources})
    target_compile_definitions(${target} PUBLIC _GNU_SOURCE)
    target_include_directories(${target} PUBLIC . include)
    target_link_libraries(${target} PUBLIC davit::sdk)
    # objcopy can hide symbols only in machine code.
    set_target_properties(${target} PROPERTIES INTERPROCEDURAL_OPTIMIZATION OFF)
    target_compile_options(${target} PRIVATE -fno-lto)
endfunction()

# CMake picks lld for clang where it can, and lld cannot resolve section groups in a partial link.
set(partial_linker "${CMAKE_LINKER}")
if(partial_linker MATCHES "lld[^/]*$")
    find_program(DAVIT_GNU_LINKER NAMES ld.bfd ld REQUIRED)
    set(partial_linker "${DAVIT_GNU_LINKER}")
endif()

# An archive shows hidden symbols to the linker, where `vec_push` would clash with a game's own. So
# the objects are linked into one first, and those symbols made local.
function(davit_add_archive target objects)
    set(whole "${CMAKE_CURRENT_BINARY_DIR}/${target}$<CONFIG>.o")
    add_custom_command(OUTPUT "${whole}" DEPENDS ${objects} "$<TARGET_OBJECTS:${objects}>"
        COMMAND "${partial_linker}" -r --force-group-allocation -o "${whole}"
                "$<TARGET_OBJECTS:${objects}>"
        COMMAND "${CMAKE_OBJCOPY}" --localize-hidden "${whole}"
        COMMAND_EXPAND_LISTS VERBATIM)
    add_library(${target} STATIC "${whole}")
    set_target_properties(${target} PROPERTIES LINKER_LANGUAGE C)
endfunction()

# Offers `target` as davit::NAME, with the embedding headers.
function(davit_publish target name)
    add_library(davit::${name} ALIAS ${target})
    set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
    target_include_directories(${target} INTERFACE
        "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>")
    target_link_libraries(${target} INTERFACE davit::sdk)
endfunction()

set(layers base os scope schema world extension json snapshot replication manifest feature
           experience save inspect api)
list(TRANSFORM layers APPEND "/*.c")
set(system_libraries ${CMAKE_DL_LIBS} m Threads::Threads)
davit_add_objects(davit_objects ${layers})
target_link_libraries(davit_objects PUBLIC PkgConfig::DAVIT_CJSON ${system_libraries})

add_library(davit_shared SHARED $<TARGET_OBJECTS:davit_objects>)
davit_publish(davit_shared davit)
target_link_libraries(davit_shared PRIVATE PkgConfig::DAVIT_CJSON ${system_libraries})
target_link_options(davit_shared PRIVATE
    "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/libdavit.map")
set_target_properties(davit_shared PROPERTIES OUTPUT_NAME davit LINKER_LANGUAGE C
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
    LINK_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/libdavit.map")

# Whoever links the archive `target` needs what pkg_check_modules() found as `module`. The packages
# read the two properties, and look for those libraries again where they are used.
function(davit_archive_needs target module)
    target_link_libraries(${target} INTERFACE "$<BUILD_INTERFACE:${${module}_LINK_LIBRARIES}>")
    set(folders ${${module}_LIBRARY_DIRS})
    list(REMOVE_ITEM folders ${CMAKE_C_IMPLICIT_LINK_DIRECTORIES})
    set_property(TARGET ${target} APPEND PROPERTY DAVIT_NEEDS ${${module}_LIBRARIES})
    set_property(TARGET ${target} APPEND PROPERTY DAVIT_NEEDS_IN ${folders})
endfunction()

davit_add_archive(davit_static davit_objects)
davit_publish(davit_static static)
davit_archive_needs(davit_static DAVIT_CJSON)
target_link_libraries(davit_static INTERFACE ${system_libraries})
set_target_properties(davit_static PROPERTIES OUTPUT_NAME davit)

# It uses the public API alone, so it goes with either form of the library.
if(DAVIT_LUA AND DAVIT_LUA_FOUND AND CMAKE_SIZEOF_VOID_P EQUAL 8)
    davit_add_objects(davit_lua_objects "lua/*.c" base/text.c)
    target_link_libraries(davit_lua_objects PUBLIC PkgConfig::DAVIT_LUA)
    target_compile_options(davit_lua_objects PRIVATE -fno-plt)
    davit_add_archive(davit_lua davit_lua_objects)
    davit_publish(davit_lua lua)
    davit_archive_needs(davit_lua DAVIT_LUA)
    target_link_libraries(davit_lua INTERFACE m)
elseif(DAVIT_LUA)
    message(STATUS "Without Lua 5.4 (liblua5.4-dev) and a 64-bit target, scripts are left out")
endif()

if(DAVIT_NET AND DAVIT_ENET_FOUND) # likewise
    davit_add_objects(davit_net_objects "net/*.c")
    target_link_libraries(davit_net_objects PUBLIC PkgConfig::DAVIT_ENET)
    davit_add_archive(davit_net davit_net_objects)
    davit_publish(davit_net net)
    davit_archive_needs(davit_net DAVIT_ENET)
elseif(DAVIT_NET)
    message(STATUS "Without ENet (libenet-dev), the network library is left out")
endif()

davit_add_objects(davit_cli_objects "tools/*.c")
target_link_libraries(davit_cli_objects PUBLIC PkgConfig::DAVIT_CJSON)
file(RELATIVE_PATH installed_stock
     "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}/davit")
target_compile_definitions(davit_cli_objects PRIVATE DAVIT_BUILDING_CLI
    DAVIT_INSTALLED_STOCK="${installed_stock}")
set_property(SOURCE tools/cli/new.c APPEND PROPERTY COMPILE_DEFINITIONS
    DAVIT_INSTALLED_LIBRARIES="${CMAKE_INSTALL_LIBDIR}" DAVIT_BUILD_FOLDER="${PROJECT_BINARY_DIR}")

include(../sdk/templates/embed.cmake)
davit_embed_templates(davit_cli_objects)

# It uses private symbols of the host, so it comes with the static library of its own release.
davit_add_archive(davit_cli davit_cli_objects)
davit_publish(davit_cli cli)
if(TARGET davit_lua)
    set_property(SOURCE tools/scripting.c APPEND PROPERTY COMPILE_DEFINITIONS DAVIT_HAVE_LUA)
    target_link_libraries(davit_cli_objects INTERFACE davit::lua)
    target_link_libraries(davit_cli INTERFACE davit::lua)
endif()
if(TARGET davit_net)
    set_property(SOURCE tools/cli/network.c APPEND PROPERTY COMPILE_DEFINITIONS DAVIT_HAVE_NET)
    target_link_libraries(davit_cli_objects INTERFACE davit::net)
    target_link_libraries(davit_cli INTERFACE davit::net)
endif()
target_link_libraries(davit_cli INTERFACE davit::static)
if(DAVIT_LIBEDIT_FOUND)
    target_compile_definitions(davit_cli_objects PRIVATE DAVIT_HAVE_LIBEDIT)
    target_link_libraries(davit_cli_objects PUBLIC PkgConfig::DAVIT_LIBEDIT)
    davit_archive_needs(davit_cli DAVIT_LIBEDIT)
endif()
if(DAVIT_INSPECTOR AND DAVIT_MICROHTTPD_FOUND)
    include(tools/inspector/embed.cmake)
    davit_embed_page()
    set_property(SOURCE tools/inspector/server.c APPEND PROPERTY COMPILE_DEFINITIONS
        DAVIT_HAVE_MICROHTTPD)
    target_link_libraries(davit_cli_objects PUBLIC PkgConfig::DAVIT_MICROHTTPD)
    davit_archive_needs(davit_cli DAVIT_MICROHTTPD)
elseif(DAVIT_INSPECTOR)
    message(STATUS "Without libmicrohttpd (libmicrohttpd-dev), the inspector is left out")
endif()

add_executable(davit tools/cli/main.c)
add_executable(davit::program ALIAS davit)
set_target_properties(davit PROPERTIES EXPORT_NAME program)
target_link_libraries(davit PRIVATE davit::cli)
