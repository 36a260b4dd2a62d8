if(NOT TARGET davit::lua)
    return()
endif()
davit_add_suite(lua LIBRARIES change_harness davit::lua
    SOURCES annotations.c cases.c errors.c features.c functions.c quarantine.c scripted.c state.c
            wrong.c ../model/seeds.c ../saves/saving.c)
target_include_directories(test_lua PRIVATE ../saves)
target_include_directories(test_lua SYSTEM PRIVATE ${DAVIT_LUA_INCLUDE_DIRS})
