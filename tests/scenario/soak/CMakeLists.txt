# Builds fixtures/soak/code/NAME.c as the feature soak/SHELF/NAME, which requires `ground`. Its
# manifest ends with the text in the variable `more`.
function(add_soak_fixture shelf name ground)
    set(manifest "${CMAKE_CURRENT_BINARY_DIR}/${name}.json")
    set(required)
    if(ground)
        set(required "\"${ground}\"")
    endif()
    file(CONFIGURE OUTPUT "${manifest}" @ONLY CONTENT
         "{\"name\": \"@name@\", \"library\": \"@name@\", \"requires\": [@required@]@more@}\n")
    file(GLOB source "${fixture_sources}/soak/code/${name}.c*")
    set(definitions)
    if(shelf STREQUAL fixed)
        set(definitions FIXED)
    endif()
    if(EXISTS "${fixture_sources}/soak/manifests/${shelf}/${name}.json")
        set(manifest "${fixture_sources}/soak/manifests/${shelf}/${name}.json")
    endif()
    davit_add_fixture(soak/${shelf}/${name} FROM soak/code SOURCES "${source}"
                      MANIFEST "${manifest}" DEFINITIONS ${definitions})
endfunction()

function(add_soak_twins ground)
    foreach(name IN LISTS ARGN)
        add_soak_fixture(faulty ${name} "${ground}")
        add_soak_fixture(fixed ${name} "${ground}")
    endforeach()
endfunction()

add_soak_fixture(honest depot yard)
add_soak_fixture(honest careless depot)
add_soak_fixture(honest wrecker yard)
add_soak_fixture(honest siren yard)
add_soak_fixture(honest suspicious yard)
add_soak_twins(siren left_callback left_slot)
add_soak_twins(weather timed_setting)
add_soak_twins(yard client_leak default_back dry_pool init_flag join_leak looked_once low_fuel
               named_event payload_leak stacking_buff stale_leader stale_memory timed_write)
add_soak_twins("" cached_scope load_scope meddler second_world slow_timer)
add_soak_twins(depot dropped_handle stray_actor)
add_soak_twins(yard double_removal early_write empty_remove fact_order first_time gives_up hoarder
               never_attached never_ran new_root null_component partial_reset play_write
               static_state unfilled_list wrong_scope hidden_event)
set(more ", \"saveable\": true")
add_soak_twins(yard lost_timer unsaved_state)
set(more ", \"uses\": [\"depot\"]")
add_soak_twins(yard kept_partner)
unset(more)
add_soak_twins("" activation_order endless_wait leak_on_error resident singleton stray_body
               stray_mapping stray_thread stuck_pause unchecked_memory)

add_executable(soak_game "${fixture_sources}/soak/game.c")
target_link_libraries(soak_game PRIVATE davit::cli)

set(game DEFINITIONS "SOAK_GAME=\"$<TARGET_FILE:soak_game>\"" DEPENDS soak_game)
davit_add_suite(soak_twins SOURCES soak.c twins_test.c PROGRAM ${game} TIMEOUT 900)
davit_add_suite(soak SOURCES soak.c findings_test.c process_test.c command_test.c PROGRAM STOCK
                ${game} TIMEOUT 900)
if(TARGET davit_lua)
    davit_add_suite(soak_lua SOURCES soak.c lua_test.c PROGRAM STOCK)
endif()
set_tests_properties(soak_twins soak PROPERTIES COST 100) # the longest start first
