cmake_minimum_required(VERSION 3.25)
project(davit_examples LANGUAGES C CXX)
if(NOT TARGET davit::sdk)
    find_package(davit 1 REQUIRED)
endif()
enable_testing()

davit_add_plugin(shield FROM shield SOURCES shield.c SOAK)
davit_add_plugin(muster FROM muster SOURCES muster.c SOAK)
davit_add_plugin(power FROM power SOURCES power.c API include SOAK)
davit_add_plugin(heater FROM heater SOURCES heater.c USES power SOAK)
davit_add_plugin(diary FROM diary SOURCES diary.cpp SOAK)

add_library(engine STATIC game/engine.c)
target_include_directories(engine PUBLIC game/include)
target_link_libraries(engine PUBLIC davit::static)
add_library(engine_api INTERFACE)
target_include_directories(engine_api INTERFACE game/include)

# The game loads the plugin, and soaks it against its own physics.
davit_add_plugin(thruster FROM thruster SOURCES thruster.c LIBRARIES engine_api SOAK_WITH game)
add_executable(game game/game.c)
target_link_libraries(game PRIVATE engine davit::cli)

# The same engine, with the console and the inspector in its loop.
add_executable(game_live game/live.c)
target_link_libraries(game_live PRIVATE engine davit::cli)

# The same source, linked in.
davit_add_plugin(thruster STATIC TARGET thruster_static FROM thruster SOURCES thruster.c
                 LIBRARIES engine_api)
add_executable(game_static game/game_static.c)
target_link_libraries(game_static PRIVATE engine thruster_static)
