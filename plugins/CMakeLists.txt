# The features sit one folder down, so that a program run from this checkout does not take these
# manifests, which have no libraries beside them, for the features beside experiences/.

function(add_reusable name)
    davit_add_plugin(${name} FROM reusable/${name} API ../../include ${ARGN})
endfunction()

add_reusable(scene SOURCES scene.c)
add_reusable(gameplay SOURCES gameplay.c match.c players.c possession.c)
add_reusable(abilities SOURCES abilities.c actions.c modifiers.c)
add_reusable(input SOURCES input.c keys.c remote.c USES gameplay)
add_reusable(hud SOURCES hud.c)
add_reusable(cues SOURCES cues.c folder.c USES scene)
add_reusable(splitscreen SOURCES splitscreen.c)
add_reusable(tables SOURCES tables.c actions.c functions.c layers.c lookup.c tree.c)

pkg_check_modules(SDL IMPORTED_TARGET sdl2>=2.0.18 SDL2_ttf)
if(SDL_FOUND)
    add_reusable(window SOURCES window.c canvas.c draw_hud.c draw_scene.c quick_save.c smoothing.c
                 USES scene hud input LIBRARIES PkgConfig::SDL)
else()
    message(STATUS "Without SDL2 and SDL2_ttf, the feature window is left out")
endif()

add_library(davit_arena_headers INTERFACE)
target_include_directories(davit_arena_headers INTERFACE arena/include include)

function(add_arena name)
    davit_add_plugin(${name} FROM arena/${name} SOURCES ${name}.c LIBRARIES davit_arena_headers ${ARGN})
endfunction()

foreach(name fighters movement bots teams score banner playlist inspector deathmatch capture horde)
    add_arena(${name})
endforeach()
add_arena(body_armour)
add_arena(weapons FILES cues/impact.cue)
add_arena(health FILES cues/death.cue)
add_arena(pickups FILES cues/pickup.cue spots.json)
davit_add_plugin(frenzy FROM arena/frenzy)
davit_add_plugin(autopilot FROM arena/autopilot)

# Scripts need no build, so these are there even if this build of davit cannot run them.
davit_add_plugin(crown FROM arena/crown FILES main.lua)
davit_add_plugin(meteors FROM arena/meteors FILES main.lua)
