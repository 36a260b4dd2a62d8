#[[
davit_add_plugin(NAME [SOURCES file...] [option...])

Builds the feature NAME: a folder with feature.json, its data files and, if there are SOURCES,
NAME.so. The folder is NAME in DAVIT_PLUGIN_DIRECTORY, which is plugins/ in the build folder unless
set. The target is called NAME too, after DAVIT_PLUGIN_TARGET_PREFIX if that is set. If
DAVIT_PLUGIN_DESTINATION is set, as find_package(davit) does, the folder is installed there.

  SOURCES file...       C or C++. Without any, the feature has no library.
  FROM folder           Where the sources, manifest and data are; the current folder by default.
  MANIFEST file         feature.json by default; NONE for a library alone.
  FILES file...         Data files and Lua scripts, which keep their relative paths.
  LIBRARIES library...  To link. The project's own shared libraries are copied into the folder.
  BUNDLE                Says that its own copy is meant, of one that another plugin links too.
  NO_BUNDLE             Leaves the libraries where they are.
  DEFINITIONS macro...  To compile with.
  API folder            Headers of the feature's services, for itself and for USES.
  USES feature...       Features whose API headers the sources include.
  OUTPUT folder         The feature's folder, in place of the default.
  IN_PLACE              Puts the library beside the manifest, so that FROM is the feature's folder.
  SANITIZE              Builds with AddressSanitizer, which only `davit soak --sanitize` can load.
                        So it overrules IN_PLACE, and SOAK passes that option.
  STATIC                Makes a static library to link into a game. Its header NAME_plugin.h has
                        NAME_manifest and NAME_plugin_entry(), for davit_host_add_feature().
  SOAK [argument...]    Adds `davit soak` on the feature as the CTest test soak_NAME.
  SOAK_WITH program     The same with a game that calls davit_cli_main(): a target, or a path.
  TARGET target         Another name for the target.
]]
cmake_policy(PUSH)
cmake_policy(VERSION 3.25)
include("${CMAKE_CURRENT_LIST_DIR}/davit-bundle.cmake")

function(davit_add_plugin name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "IN_PLACE;SANITIZE;STATIC;BUNDLE;NO_BUNDLE"
                          "FROM;MANIFEST;API;OUTPUT;TARGET;SOAK_WITH"
                          "SOURCES;FILES;LIBRARIES;DEFINITIONS;USES;SOAK")
    if(arg_UNPARSED_ARGUMENTS)
        message(FATAL_ERROR "davit_add_plugin(${name}): unknown argument ${arg_UNPARSED_ARGUMENTS}")
    endif()
    set(soak OFF)
    if(DEFINED arg_SOAK OR arg_SOAK_WITH OR "SOAK" IN_LIST arg_KEYWORDS_MISSING_VALUES)
        set(soak ON)
    endif()
    if(arg_STATIC AND (NOT arg_SOURCES OR (soak AND NOT arg_SOAK_WITH)))
        message(FATAL_ERROR "davit_add_plugin(${name}): STATIC needs SOURCES, and is soaked only "
                            "by the game that links it, with SOAK_WITH")
    endif()
    _davit_fill_defaults()

    set(target ${arg_TARGET})
    if(arg_STATIC)
        _davit_add_code(STATIC)
        _davit_add_static_header()
    elseif(arg_SOURCES)
        _davit_add_code(MODULE)
        _davit_link_module()
        if(NOT arg_NO_BUNDLE)
            _davit_bundle(${target})
        endif()
    else()
        add_custom_target(${target} ALL)
    endif()
    if(NOT arg_STATIC AND NOT arg_OUTPUT PATH_EQUAL arg_FROM)
        _davit_add_data()
    endif()
    if(NOT arg_STATIC AND DAVIT_PLUGIN_DESTINATION)
        _davit_add_install()
    endif()
    if(arg_API)
        _davit_add_api()
    endif()
    if(soak)
        cmake_path(GET arg_OUTPUT PARENT_PATH siblings)
        set(soaked "${arg_OUTPUT}")
        if(arg_STATIC)
            set(soaked ${name})
        endif()
        add_test(NAME soak_${name}
                 COMMAND "${arg_SOAK_WITH}" soak "${soaked}" --path "${siblings}" ${arg_SOAK})
    endif()
    set_target_properties(${target} PROPERTIES DAVIT_FOLDER "${arg_OUTPUT}" DAVIT_API "${arg_API}"
        DAVIT_NAME "${name}" DAVIT_MANIFEST "${arg_MANIFEST}" DAVIT_BUNDLE ${arg_BUNDLE})
    set_property(GLOBAL APPEND PROPERTY DAVIT_PLUGIN_TARGETS ${target})
endfunction()

# The steps below read the variables of davit_add_plugin().

macro(_davit_fill_defaults)
    if(NOT arg_TARGET)
        set(arg_TARGET ${DAVIT_PLUGIN_TARGET_PREFIX}${name})
    endif()
    if(NOT arg_SOAK_WITH)
        set(arg_SOAK_WITH davit::program)
    endif()
    if(NOT arg_MANIFEST)
        set(arg_MANIFEST feature.json)
    endif()
    if(NOT DAVIT_PLUGIN_DIRECTORY)
        set(DAVIT_PLUGIN_DIRECTORY "${CMAKE_BINARY_DIR}/plugins")
    endif()
    get_filename_component(arg_FROM "${arg_FROM}" ABSOLUTE)
    cmake_path(ABSOLUTE_PATH arg_MANIFEST BASE_DIRECTORY "${arg_FROM}")
    if(arg_SANITIZE)
        list(APPEND arg_SOAK --sanitize)
    endif()
    if(arg_IN_PLACE AND arg_SANITIZE)
        cmake_path(GET arg_FROM PARENT_PATH neighbours)
        list(APPEND arg_SOAK --path "${neighbours}")
        set(arg_OUTPUT "${DAVIT_PLUGIN_DIRECTORY}/${name}")
    elseif(arg_IN_PLACE)
        set(arg_OUTPUT "${arg_FROM}")
    elseif(NOT arg_OUTPUT)
        set(arg_OUTPUT "${DAVIT_PLUGIN_DIRECTORY}/${name}")
    endif()
    get_filename_component(arg_OUTPUT "${arg_OUTPUT}" ABSOLUTE BASE_DIR "${CMAKE_CURRENT_BINARY_DIR}")
    if(arg_API)
        get_filename_component(arg_API "${arg_API}" ABSOLUTE BASE_DIR "${arg_FROM}")
    endif()
endmacro()

function(_davit_add_code kind)
    add_library(${target} ${kind})
    foreach(source IN LISTS arg_SOURCES)
        cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY "${arg_FROM}" NORMALIZE)
        target_sources(${target} PRIVATE "${source}")
    endforeach()
    list(TRANSFORM arg_USES PREPEND davit_api::)
    target_link_libraries(${target} PRIVATE davit::sdk ${arg_USES} ${arg_LIBRARIES} m)
    target_compile_definitions(${target} PRIVATE ${arg_DEFINITIONS})
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON
        C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)

    if(arg_SANITIZE)
        target_compile_options(${target} PRIVATE -fsanitize=address -fno-omit-frame-pointer -g)
        target_link_options(${target} PUBLIC -fsanitize=address)
    endif()

    # The SDK's macros use designated initialisers, and leave the other members zero on purpose.
    if(arg_SOURCES MATCHES "\\.(cc|cpp|cxx)(;|$)")
        target_compile_features(${target} PRIVATE cxx_std_20)
        target_compile_options(${target} PRIVATE -Wno-missing-field-initializers)
    endif()
endfunction()

function(_davit_link_module)
    set(exports "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/plugin.map")
    # The generator expression stops a multi-config generator from adding a subfolder.
    set_target_properties(${target} PROPERTIES PREFIX "" OUTPUT_NAME "${name}" DEBUG_POSTFIX ""
        LIBRARY_OUTPUT_DIRECTORY "$<1:${arg_OUTPUT}>" LINK_DEPENDS "${exports}")
    target_link_options(${target} PRIVATE "LINKER:--version-script=${exports}")

    # An undefined import fails the link and not the load. Clang leaves a sanitizer's runtime to the
    # program, so there the check has to go.
    get_target_property(options ${target} LINK_OPTIONS)
    if(NOT "${CMAKE_C_COMPILER_ID}${CMAKE_CXX_COMPILER_ID}" MATCHES Clang
       OR NOT "${CMAKE_C_FLAGS} ${CMAKE_CXX_FLAGS} ${options}" MATCHES -fsanitize=)
        target_link_options(${target} PRIVATE "LINKER:-z,defs")
    endif()
endfunction()

function(_davit_add_static_header)
    string(MAKE_C_IDENTIFIER "${name}" id)
    set(folder "${CMAKE_CURRENT_BINARY_DIR}/${target}_include")
    _davit_read_literal("${arg_MANIFEST}" manifest)
    file(CONFIGURE OUTPUT "${folder}/${name}_plugin.h" @ONLY CONTENT [[
#pragma once
#include <davit/plugin.h>
DAVIT_EXPORT const davit_plugin *@id@_plugin_entry(void);
static const char @id@_manifest[] = @manifest@;
]])
    target_include_directories(${target} SYSTEM INTERFACE "${folder}")
    target_link_libraries(${target} INTERFACE davit::sdk)
    target_compile_definitions(${target} PRIVATE DAVIT_PLUGIN_ENTRY=${id}_plugin_entry)
endfunction()

function(_davit_add_data)
    set(copies)
    if(NOT arg_MANIFEST MATCHES "/NONE$")
        _davit_copy("${arg_MANIFEST}" "${arg_OUTPUT}/feature.json" copies)
    endif()
    foreach(file IN LISTS arg_FILES)
        cmake_path(ABSOLUTE_PATH file BASE_DIRECTORY "${arg_FROM}")
        cmake_path(RELATIVE_PATH file BASE_DIRECTORY "${arg_FROM}" OUTPUT_VARIABLE relative)
        _davit_copy("${file}" "${arg_OUTPUT}/${relative}" copies)
    endforeach()
    add_custom_target(${target}_data DEPENDS ${copies})
    add_dependencies(${target} ${target}_data)
endfunction()

function(_davit_add_install)
    set(folder "${DAVIT_PLUGIN_DESTINATION}/${name}")
    set(is_built "$<NOT:$<BOOL:$<TARGET_PROPERTY:${target},EXCLUDE_FROM_ALL>>>")
    if(NOT arg_MANIFEST MATCHES "/NONE$")
        install(FILES "$<${is_built}:${arg_OUTPUT}/feature.json>" DESTINATION "${folder}")
    endif()
    foreach(file IN LISTS arg_FILES)
        cmake_path(ABSOLUTE_PATH file BASE_DIRECTORY "${arg_FROM}")
        cmake_path(RELATIVE_PATH file BASE_DIRECTORY "${arg_FROM}")
        cmake_path(GET file PARENT_PATH below)
        install(FILES "$<${is_built}:${arg_OUTPUT}/${file}>" DESTINATION "${folder}/${below}")
    endforeach()
    if(arg_SOURCES)
        set(bundled "$<GENEX_EVAL:$<TARGET_PROPERTY:${target},DAVIT_BUNDLED>>")
        install(FILES "$<${is_built}:$<TARGET_FILE:${target}>>" "$<${is_built}:${bundled}>"
                DESTINATION "${folder}")
    endif()
endfunction()

function(_davit_add_api)
    add_library(${target}_api INTERFACE)
    set_target_properties(${target}_api PROPERTIES EXPORT_NAME ${name})
    target_include_directories(${target}_api INTERFACE "$<BUILD_INTERFACE:${arg_API}>")
    list(TRANSFORM arg_USES PREPEND davit_api::)
    target_link_libraries(${target}_api INTERFACE davit::sdk ${arg_USES})
    if(NOT TARGET davit_api::${name})
        add_library(davit_api::${name} ALIAS ${target}_api)
    endif()
    get_target_property(is_stock davit_api::${name} IMPORTED)
    if(is_stock) # which may be newer than the project's feature of that name
        set_property(TARGET davit_api::${name} APPEND PROPERTY INTERFACE_LINK_LIBRARIES ${target}_api)
    endif()
    if(arg_SOURCES)
        target_include_directories(${target} PRIVATE "${arg_API}")
    endif()
endfunction()

# Copies at build time, and adds the copy to the list named `list`. The rename means that a host
# that watches the file never reads half of it.
function(_davit_copy from to list)
    add_custom_command(OUTPUT "${to}" DEPENDS "${from}" VERBATIM
        COMMAND "${CMAKE_COMMAND}" -E copy "${from}" "${to}.part"
        COMMAND "${CMAKE_COMMAND}" -E rename "${to}.part" "${to}")
    set(${list} ${${list}} "${to}" PARENT_SCOPE)
endfunction()

# A file as a C string literal. A change to the file configures the project again.
function(_davit_read_literal file result)
    file(READ "${file}" bytes HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${bytes}")
    set(${result} "\"${escaped}\"" PARENT_SCOPE)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${file}")
endfunction()

cmake_policy(POP)
