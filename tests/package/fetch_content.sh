#!/usr/bin/env bash
# A project takes davit in with FetchContent, and gets none of its tests, flags or install rules.
. "$(dirname "$0")/common.sh"

source_copy repository
git -C repository init -q -b main
git -C repository add .
git -C repository -c user.name=test -c user.email=test@example.invalid -c commit.gpgsign=false \
    commit -qm snapshot

mkdir game
cat >game/CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.25)
project(game C)
include(CTest)
include(FetchContent)
FetchContent_Declare(davit GIT_REPOSITORY "file://$work/repository" GIT_TAG main)
FetchContent_MakeAvailable(davit)
add_executable(game main.c)
target_link_libraries(game PRIVATE davit::cli)
set_target_properties(game PROPERTIES EXPORT_COMPILE_COMMANDS ON)
END
feature_write game
if has_lua; then
    lua_project_write game/scripted
    printf '%s\n' 'if(TARGET davit::lua)' 'add_subdirectory(scripted)' 'endif()' >>game/CMakeLists.txt
fi
# This game has a function with the name of one inside libdavit.
cat >game/main.c <<'END'
#include <davit/cli.h>
int base_init(int argc, char **argv) {
    return davit_cli_main(argc, argv, NULL);
}
int main(int argc, char **argv) {
    return base_init(argc, argv);
}
END

# cJSON is in a prefix of its own, and under another name so that the system's cannot stand in.
mkdir -p own/lib/pkgconfig
cp -L "$(pkg-config --variable=libdir libcjson)/libcjson.so" own/lib/libown_cjson.so
printf '%s\n' 'Name: libcjson' 'Description: cJSON' 'Version: 1.7' \
    "Cflags: $(pkg-config --cflags libcjson)" "Libs: -L$work/own/lib -lown_cjson" \
    >own/lib/pkgconfig/libcjson.pc

PKG_CONFIG_PATH=$work/own/lib/pkgconfig run cmake -S game -B build -G Ninja
run cmake --build build
run build/game run game/try.json --frames 1 --path build/plugins --path build/_deps/davit-build/plugins
has "my own plugin runs"
run ctest --test-dir build
has "0 tests failed out of 1"
run build/game new mod
run cmake -S mod -B mod/build
if has_lua; then
    lua_games_run build
    a_game_runs_lua_with_find_package "$work/build/_deps/davit-build"
fi

run grep '"command"' build/compile_commands.json
has main.c
lacks " -W"
lacks " -std"
lacks " -D"
run grep CMAKE_BUILD_TYPE: build/CMakeCache.txt
lacks Release
run cmake --install build --prefix installed
[[ ! -e installed ]] || fail "the project installs davit"

# Without the optional libraries the rest works, and whatever asks for one names its package.
run cmake build "${no_options[@]}"
run cmake --build build
run build/game run game/try.json --frames 1 --path build/plugins --path build/_deps/davit-build/plugins
has "my own plugin runs"
run ctest --test-dir build
a_program_without_options_says_so build/game
if has_lua; then
    misses liblua5.4-dev build/game run game/scripted/try.json --frames 1
    misses liblua5.4-dev build/game check game/scripted
    misses liblua5.4-dev cmake lua_game/build
fi
