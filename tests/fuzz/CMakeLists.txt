if(NOT DAVIT_FUZZ)
    return()
endif()

# fuzz_NAME, from NAME.c. Seeds that are made and not written go where ./dev fuzz keeps its finds.
function(davit_add_fuzzer name)
    set(corpus "${PROJECT_BINARY_DIR}/corpus/${name}")
    file(MAKE_DIRECTORY "${corpus}")
    add_executable(fuzz_${name} ${name}.c sandbox.c)
    target_compile_definitions(fuzz_${name} PRIVATE FUZZ_CORPUS="${corpus}")
    target_link_libraries(fuzz_${name} PRIVATE davit_test_paths ${ARGN})
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer
        "LINKER:--wrap=open,--wrap=opendir,--wrap=fopen,--wrap=access")
endfunction()

davit_add_fuzzer(document davit_objects)
davit_add_fuzzer(packet davit_objects)
davit_add_fuzzer(message davit_objects)
davit_add_fuzzer(save davit_objects)
davit_add_fuzzer(console davit_cli_objects davit::static)
davit_add_fuzzer(elf davit_objects)

# A real library, as small as the linker makes one.
set(elf_seed "${PROJECT_BINARY_DIR}/corpus/elf/plugin")
set(elf_source "${fixture_sources}/loader/plain/plain.c")
add_custom_command(OUTPUT "${elf_seed}" DEPENDS "${elf_source}" VERBATIM
    COMMAND "${CMAKE_C_COMPILER}" -shared -fPIC -s -nostartfiles -I "${PROJECT_SOURCE_DIR}/sdk/include"
            "-Wl,-z,noseparate-code,-z,norelro,-rpath,$ORIGIN/../lib" -o "${elf_seed}" "${elf_source}"
            -Wl,--no-as-needed,-u,puts -lc)
target_sources(fuzz_elf PRIVATE "${elf_seed}")
