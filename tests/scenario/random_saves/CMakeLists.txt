davit_add_suite(random_saves LIBRARIES change_harness
    SOURCES description.c game.c play.c properties.c start.c ../model/seeds.c ../model/transcript.c)
