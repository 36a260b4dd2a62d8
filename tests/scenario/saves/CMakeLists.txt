davit_add_suite(saves LIBRARIES change_harness
    SOURCES edits.c facts.c files.c forged.c game.c keep_actors.c mods.c returns.c runs.c
            saving.c start_code.c state.c transaction.c)
