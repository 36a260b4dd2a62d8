# The build folder is a package too, so that `davit new` works without an install, also in a game
# that builds davit as a part of itself.
include(CMakePackageConfigHelpers)
set(generated "${PROJECT_BINARY_DIR}/lib/cmake/davit")
file(MAKE_DIRECTORY "${generated}")

set(exported davit davit_sdk davit_shared davit_static davit_cli)
if(TARGET davit_lua)
    list(APPEND exported davit_lua)
endif()
export(TARGETS ${exported} NAMESPACE davit::
       FILE "${generated}/davit-targets.cmake")
if(DAVIT_STOCK)
    get_target_property(features davit_stock DAVIT_FEATURES)
    set(apis)
    foreach(feature IN LISTS features)
        if(TARGET ${feature}_api)
            list(APPEND apis ${feature}_api)
        endif()
    endforeach()
    export(TARGETS ${apis} NAMESPACE davit_api:: FILE "${generated}/davit-api-targets.cmake")
endif()

set(plugin_tools davit-plugin.cmake davit-bundle.cmake davit-copy.cmake plugin.map)
list(TRANSFORM plugin_tools PREPEND sdk/cmake/)
foreach(file IN LISTS plugin_tools)
    configure_file(${file} "${generated}/" COPYONLY)
endforeach()

# What each archive needs, for the CMake package and as flags for pkg-config.
foreach(archive static cli)
    get_property(${archive}_needs TARGET davit_${archive} PROPERTY DAVIT_NEEDS)
    get_property(${archive}_needs_in TARGET davit_${archive} PROPERTY DAVIT_NEEDS_IN)
    list(TRANSFORM ${archive}_needs PREPEND -l OUTPUT_VARIABLE names)
    list(TRANSFORM ${archive}_needs_in PREPEND -L OUTPUT_VARIABLE flags)
    list(APPEND flags ${names})
    list(JOIN flags " " ${archive}_flags)
endforeach()

set(stock_from_config ../../..)
configure_file(packaging/davit-config.cmake.in "${generated}/davit-config.cmake" @ONLY)
write_basic_package_version_file("${generated}/davit-config-version.cmake"
    COMPATIBILITY SameMajorVersion)
