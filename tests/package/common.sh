# shellcheck shell=bash
# Shared by the scripts here. They work in a folder of their own, which stays if they fail.
set -euo pipefail
source=$(cd "$(dirname "$0")/../.." && pwd)
work=$(mktemp -d)
trap 'status=$?; if ((status == 0)); then rm -rf "$work"; else echo "see $work"; fi' EXIT
cd "$work"
unset DAVIT_PATH DAVIT_EXPERIENCE CMAKE_PREFIX_PATH CMAKE_BUILD_TYPE DISPLAY WAYLAND_DISPLAY
CMAKE_BUILD_PARALLEL_LEVEL=$(nproc)
export CMAKE_BUILD_PARALLEL_LEVEL

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

# Runs a command, keeps what it printed in $output, and shows that only if it fails.
run() {
    echo "${SECONDS}s: $*"
    output=$("$@" 2>&1) || fail "$output"
}

has() { [[ $output == *"$1"* ]] || fail "no '$1' in: $output"; }
lacks() { [[ $output != *"$1"* ]] || fail "'$1' in: $output"; }

# misses PACKAGE COMMAND... The command fails, and names the package that it lacks.
misses() {
    if output=$("${@:2}" 2>&1); then fail "it passed: ${*:2}"; fi
    has "$1"
}

no_options=(-DDAVIT_LUA=OFF -DDAVIT_INSPECTOR=OFF -DDAVIT_NET=OFF)

# a_program_without_options_says_so PROGRAM
a_program_without_options_says_so() {
    run readelf -d "$1"
    for library in liblua libmicrohttpd libenet; do lacks $library; done
    misses liblua5.4-dev "$1" new script --lang lua
    [[ ! -e script ]] || fail "new has left a folder"
    misses liblua5.4-dev "$1" run none --frames 1 --lua-bytes 1000000
    misses libmicrohttpd-dev "$1" run none --frames 1 --inspect 0
    misses libenet-dev "$1" run none --frames 1 --listen 0
}

# Copies what a build needs, and no tests, to a new folder.
source_copy() {
    mkdir "$1"
    (cd "$source" && cp -r CMakeLists.txt ./*.md docs experiences host packaging plugins sdk "$work/$1")
}

# Ends a project's CMakeLists.txt with a feature that uses a stock feature's header.
feature_write() {
    mkdir -p "$1"
    echo '{"name": "mine", "library": "mine", "requires": "gameplay"}' >"$1/feature.json"
    echo '{"features": ["mine"]}' >"$1/try.json"
    cat >"$1/mine.c" <<'END'
#include <davit/plugin.h>
#include <davit/stock/gameplay.h>
static davit_status greet(davit_scope feature) {
    davit_log(feature, DAVIT_LOG_INFO, "my own plugin runs");
    return DAVIT_OK;
}
DAVIT_PLUGIN(.on_activate = greet)
END
    cat >>"$1/CMakeLists.txt" <<'END'
enable_testing()
davit_add_plugin(mine SOURCES mine.c USES gameplay SOAK --cycles 20)
if(NOT EXISTS "${davit_STOCK_DIR}")
    message(FATAL_ERROR "davit_STOCK_DIR is '${davit_STOCK_DIR}'")
endif()
END
}

has_lua() { pkg-config lua5.4; }

# Writes a project with a script feature, and a game that runs it with each form of the library. It
# starts with the lines that are given.
lua_project_write() {
    mkdir -p "$1/rules"
    sed -n '/^```c file=game.c$/,/^```$/{/^```/!p}' "$source/docs/embedding.md" |
        sed 's|davit/host.h|davit/lua.h|; /davit_scope world;/a DAVIT_TRY(davit_lua_enable(host, NULL));' >"$1/game.c"
    echo '{"name": "scripted", "script": "main.lua"}' >"$1/feature.json"
    echo 'return {activate = function() print((require "rules.motto")) end}' >"$1/main.lua"
    echo 'return "my own script runs"' >"$1/rules/motto.lua"
    echo '{"features": ["scripted"]}' >"$1/try.json"
    printf '%s\n' "${@:2}" >"$1/CMakeLists.txt"
    cat >>"$1/CMakeLists.txt" <<'END'
davit_add_plugin(scripted FILES main.lua rules/motto.lua)
configure_file(try.json "${CMAKE_BINARY_DIR}/experiences/try.json" COPYONLY)
foreach(form davit static)
    add_executable(lua_${form} game.c)
    target_link_libraries(lua_${form} PRIVATE davit::${form} davit::lua)
    set_target_properties(lua_${form} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}")
endforeach()
END
}

# lua_games_run BUILD_FOLDER
lua_games_run() {
    local form
    for form in davit static; do
        run "$1/lua_$form" "$1/experiences/try.json"
        has "my own script runs"
    done
}

# a_game_runs_lua_with_find_package PREFIX
a_game_runs_lua_with_find_package() {
    lua_project_write lua_game 'cmake_minimum_required(VERSION 3.25)' 'project(lua_game C)' \
        'find_package(davit 1 REQUIRED COMPONENTS lua)'
    run cmake -S lua_game -B lua_game/build "-DCMAKE_PREFIX_PATH=$1"
    run cmake --build lua_game/build
    lua_games_run lua_game/build
}
