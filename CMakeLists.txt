cmake_minimum_required(VERSION 3.25)

file(STRINGS host/include/davit/host.h version REGEX "^#define DAVIT_VERSION ")
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version}")
project(davit VERSION ${version} LANGUAGES C
        DESCRIPTION "A feature-plugin host for games and simulations")

option(DAVIT_WERROR "Treat warnings as errors" OFF)
option(DAVIT_STOCK "Build the stock features and experiences" ON)
option(DAVIT_LUA "Run features in Lua, if Lua 5.4 is found" ON)
option(DAVIT_INSPECTOR "Serve the inspector, if libmicrohttpd is found" ON)
option(DAVIT_NET "Build the network library, if ENet is found" ON)
option(DAVIT_INSTALL "Generate the install rules" ${PROJECT_IS_TOP_LEVEL})
option(DAVIT_COVERAGE "Count the lines of host/ that run" OFF)
set(DAVIT_HOST_OPTIONS "" CACHE STRING "Compiler options for host/ alone, and not for the tests")
option(DAVIT_FUZZ "Build the libFuzzer targets (see the fuzz preset)" OFF)

if(PROJECT_IS_TOP_LEVEL)
    option(BUILD_TESTING "Build the tests, which need Check" ON)
    set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
    if(NOT CMAKE_BUILD_TYPE)
        set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
    endif()
endif()

include(GNUInstallDirs)
find_package(PkgConfig REQUIRED)

# These settings belong to this directory, so a project that includes davit inherits none.
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
add_compile_options(-Wall -Wextra -Wconversion $<$<BOOL:${DAVIT_WERROR}>:-Werror>)

if(DAVIT_COVERAGE)
    # A child process writes its counts with __gcov_dump, which a weak reference does not link in.
    add_link_options(--coverage LINKER:-u,__gcov_dump)
endif()

add_subdirectory(sdk)
add_subdirectory(host)
if(DAVIT_STOCK)
    include(packaging/stock.cmake)
endif()
include(packaging/build_package.cmake)
if(DAVIT_INSTALL)
    include(packaging/install.cmake)
endif()
if(PROJECT_IS_TOP_LEVEL AND BUILD_TESTING)
    enable_testing()
    add_subdirectory(tests)
endif()
