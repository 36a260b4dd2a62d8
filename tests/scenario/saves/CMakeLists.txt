davit_add_suite(saves LIBRARIES change_harness
    SOURCES edits.c facts.c files.c game.c keep_actors.c mods.c runs.c saving.c start_code.c
            state.c transaction.c)
