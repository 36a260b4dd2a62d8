davit_add_fixture(cli/plugins/chatter FROM cli/chatter)
davit_add_fixture(cli/plugins/trap FROM cli/trap)
davit_add_fixture(cli/plugins/meter FROM cli/meter)
davit_add_fixture(cli/plugins/raids FROM cli/raids)

add_executable(cli_game game.c)
target_link_libraries(cli_game PRIVATE davit::cli)

add_executable(cli_starved starved.c refuse.c)
target_link_libraries(cli_starved PRIVATE davit_cli_objects davit::static)
target_link_options(cli_starved PRIVATE LINKER:--wrap=console_execute
                    "LINKER:@${CMAKE_CURRENT_SOURCE_DIR}/refuse.flags")

set(sources check.c console.c dialogue.c memory.c options.c plan.c reflection.c run.c saves.c
            talk.c watch.c)
if(DAVIT_LIBEDIT_FOUND)
    list(APPEND sources terminal.c)
endif()
if(TARGET davit::lua)
    list(APPEND sources scripts.c watch_scripts.c)
    target_compile_definitions(cli_game PRIVATE HAVE_LUA)
endif()
davit_add_suite(cli SOURCES ${sources} PROGRAM DEPENDS cli_game cli_starved
    DEFINITIONS GAME="$<TARGET_FILE:cli_game>" STARVED="$<TARGET_FILE:cli_starved>")
