davit_add_suite(model SOURCES found.c model.c property.c seeds.c steps.c walk.c)
davit_add_suite(changes LIBRARIES change_harness
    SOURCES behaviours.c calls.c changing_calls.c connection_calls.c description.c failures.c game.c
            reading_calls.c seeds.c transcript.c twins.c)
davit_add_suite(model_mods LIBRARIES change_harness SOURCES mods.c seeds.c ../saves/saving.c)
