# Lays out the stock features and experiences as plugins/ and experiences/ in the build folder.
block()
    set(DAVIT_PLUGIN_DIRECTORY "${PROJECT_BINARY_DIR}/plugins")
    set(DAVIT_PLUGIN_TARGET_PREFIX davit_)
    add_subdirectory(plugins stock)

    set(source "${PROJECT_SOURCE_DIR}/experiences")
    file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE "${source}" "${source}/*.json"
         "${source}/*.txt")
    set(copies)
    foreach(file IN LISTS files)
        _davit_copy("${source}/${file}" "${PROJECT_BINARY_DIR}/experiences/${file}" copies)
    endforeach()

    add_custom_target(davit_stock ALL DEPENDS ${copies})
    get_property(features GLOBAL PROPERTY DAVIT_PLUGIN_TARGETS)
    list(FILTER features INCLUDE REGEX "^davit_")
    add_dependencies(davit_stock ${features})
    set_target_properties(davit_stock PROPERTIES DAVIT_FEATURES "${features}")
endblock()

if(NOT PROJECT_IS_TOP_LEVEL)
    set(davit_STOCK_DIR "${PROJECT_BINARY_DIR}" CACHE INTERNAL "As from find_package(davit)")
endif()
