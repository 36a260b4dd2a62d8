add_library(davit_sdk INTERFACE)
add_library(davit::sdk ALIAS davit_sdk)
set_target_properties(davit_sdk PROPERTIES EXPORT_NAME sdk)
target_include_directories(davit_sdk INTERFACE
    "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>"
    "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")

include(cmake/davit-plugin.cmake)
