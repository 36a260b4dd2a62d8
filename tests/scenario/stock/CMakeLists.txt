if(NOT DAVIT_STOCK)
    return()
endif()
davit_add_suite(stock STOCK PROGRAM LIBRARIES davit_api::gameplay m
    SOURCES stock.c abilities.c arena.c cues.c gameplay.c hud.c input.c program.c saves.c
            teardown.c)
if(TARGET davit_window)
    target_compile_definitions(test_stock PRIVATE STOCK_HAS_WINDOW)
    pkg_check_modules(SDL REQUIRED IMPORTED_TARGET sdl2)
    davit_add_fixture(stock/gamepad LIBRARIES PkgConfig::SDL)
endif()
