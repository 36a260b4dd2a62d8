cmake_minimum_required(VERSION 3.25)
project(quarry LANGUAGES C CXX)
if(NOT TARGET davit::sdk)
    find_package(davit 1.1 REQUIRED COMPONENTS lua net)
endif()
find_package(box2d 2.4 REQUIRED)
enable_testing()
set(DAVIT_PLUGIN_DIRECTORY "${PROJECT_BINARY_DIR}/plugins")

# Each feature is soaked by the game's own binary, so against the real physics.
set(soak SOAK_WITH quarry SOAK --cycles 16 --path "${DAVIT_PLUGIN_DIRECTORY}")

# The engine. Its physics is a feature too, but linked in.
davit_add_plugin(physics STATIC FROM engine/physics SOURCES physics.cpp API include
                 LIBRARIES box2d::box2d ${soak})
add_executable(quarry engine/main.cpp)
target_compile_features(quarry PRIVATE cxx_std_20)
target_compile_definitions(quarry PRIVATE STOCK_DIR="${davit_STOCK_DIR}")
target_link_libraries(quarry PRIVATE physics davit_api::physics davit::cli)

davit_add_plugin(prospectors FROM features/prospectors SOURCES prospectors.c USES physics ${soak})
davit_add_plugin(mining FROM features/mining SOURCES mining.cpp USES physics ${soak})
davit_add_plugin(crafting FROM features/crafting FILES main.lua ${soak})
davit_add_plugin(bellows FROM mods/bellows ${soak})
davit_add_plugin(cold_forge FROM mods/cold_forge ${soak})

# Two versions of one mod, kept out of plugins/ so that the story can install and remove them.
foreach(version 1 2)
    davit_add_plugin(carts-${version} FROM mods/carts-${version} FILES main.lua
                     OUTPUT shelf/${version}/carts ${soak})
endforeach()

add_test(NAME story COMMAND "${PROJECT_SOURCE_DIR}/play.sh" "${PROJECT_BINARY_DIR}")
