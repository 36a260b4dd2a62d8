davit_add_fixture(cli/plugins/chatter FROM cli/chatter)
davit_add_fixture(cli/plugins/trap FROM cli/trap)
davit_add_fixture(cli/plugins/meter FROM cli/meter)

add_executable(cli_game game.c)
target_link_libraries(cli_game PRIVATE davit::cli)

set(sources check.c console.c dialogue.c options.c plan.c run.c talk.c watch.c)
if(DAVIT_LIBEDIT_FOUND)
    list(APPEND sources terminal.c)
endif()
davit_add_suite(cli SOURCES ${sources} PROGRAM DEPENDS cli_game
    DEFINITIONS GAME="$<TARGET_FILE:cli_game>")
