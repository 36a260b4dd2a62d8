davit_add_fixture(bisect/plugins/mine FROM bisect/mine)

davit_add_suite(bisect SOURCES crashes.c expectations.c mods.c only.c PROGRAM DEPENDS cli_game
    DEFINITIONS GAME="$<TARGET_FILE:cli_game>")
