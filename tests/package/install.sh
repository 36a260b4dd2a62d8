#!/usr/bin/env bash
# The packages serve a new user when the source and the build folder have gone.
. "$(dirname "$0")/common.sh"
prefix="$work/moved here"

packages_build() {
    source_copy source
    # shellcheck disable=SC2086 # the flags are several words
    run cmake -S source -B build -DBUILD_TESTING=OFF ${DAVIT_CMAKE_FLAGS:-}
    run cmake --build build
    run cpack --config build/CPackConfig.cmake -B packages
    tar xf packages/*.tar.gz
    mv davit-*-Linux "$prefix"
    run cmake build "${no_options[@]}"
    run cmake --build build
    run cpack --config build/CPackConfig.cmake -G TGZ -B lean_packages
    tar xf lean_packages/*.tar.gz
    mv davit-*-Linux lean
    rm -rf source build lean_packages packages/_CPack_Packages
    PATH="$prefix/bin:$PATH"
}

the_deb_has_the_tree_and_its_dependencies() {
    command -v dpkg-shlibdeps >/dev/null || return 0
    run dpkg-deb --field packages/*.deb Depends
    has libcjson1
    if has_lua; then has liblua5.4; fi
    dpkg-deb --extract packages/*.deb deb
    run deb/usr/bin/davit run --frames 3 --json
    has '"gameplay"'
    run ls deb/usr/share/man/man1/davit.1 deb/usr/share/bash-completion/completions/davit \
        deb/usr/share/davit/lua/davit.lua
}

the_package_without_optional_libraries_plays_builds_and_soaks() {
    a_program_without_options_says_so lean/bin/davit
    run lean/bin/davit run lobby --script lean/lib*/davit/experiences/demo.txt
    has deathmatch
    run lean/bin/davit new lean_mod
    run cmake -S lean_mod -B lean_mod/build "-DCMAKE_PREFIX_PATH=$work/lean"
    run cmake --build lean_mod/build
    run ctest --test-dir lean_mod/build --no-tests=error --verbose
    has "$work/lean/bin/davit"
}

the_demo_runs() {
    run davit run lobby --script "$prefix"/lib*/davit/experiences/demo.txt
    has deathmatch
}

a_new_feature_builds_and_soaks_in_a_path_with_a_space() {
    run davit new "my games/glider" --lang c++
    run cmake -S "my games/glider" -B "my games/glider/build"
    run cmake --build "my games/glider/build"
    lacks warning
    run ctest --test-dir "my games/glider/build" --no-tests=error

    run davit new "my games/jet pack"
    run cmake -S "my games/jet pack" -B "my games/jet pack/build"
    run cmake --build "my games/jet pack/build"
    lacks warning
    run davit check "my games/jet pack"
    run davit soak "my games/jet pack"
    run ctest --test-dir "my games/jet pack/build" --no-tests=error
    run davit run "my games/jet pack/try.json" --frames 3 --json
    has '"Battery":3'
}

the_library_needs_no_lua() {
    run readelf -d "$prefix"/lib*/libdavit.so
    lacks liblua
    run nm -u "$prefix"/lib*/libdavit.a
    lacks " lua"
}

a_new_script_is_clean() {
    run davit new "my games/kite" --lang lua
    run cmp "my games/kite/davit.d.lua" "$prefix/share/davit/lua/davit.lua"
    run davit soak "my games/kite" --faults
    has "0 findings and 0 warnings"
    run env -C "my games/kite" luacheck .
}

# The suites run under AddressSanitizer, which has a malloc() of its own. These need the C library's.
fixtures=$source/tests/fixtures/soak

# twin_build FOLDER NAME [FLAG...]
twin_build() {
    mkdir -p "$1/$2"
    echo "{\"name\": \"$2\", \"library\": \"$2\", \"requires\": \"yard\"}" >"$1/$2/feature.json"
    run cc -g -shared -fPIC "-I$prefix/include" "$fixtures/code/$2.c" -o "$1/$2/$2.so" "${@:3}"
}

# soak_finds FOLDER NAME CODE [OPTION...]
soak_finds() {
    local line
    line=$(grep -n '/\* FAULT' "$fixtures/code/$2.c" | cut -d: -f1)
    if output=$(davit soak "$1/$2" --path "$fixtures/ground" "${@:4}" 2>&1); then fail "$output"; fi
    has "/$2.c:$line: "
    has "[$3]"
}

soak_names_the_line_in_a_plain_build() {
    local twin name
    for twin in own_block:use_after_free client_leak:heap_growth null_component:crash; do
        name=${twin%:*}
        twin_build faulty "$name" -O2
        twin_build fixed "$name" -O2 -DFIXED
        soak_finds faulty "$name" "${twin#*:}"
        run davit soak "fixed/$name" --path "$fixtures/ground"
    done
    twin_build fixed suspicious -O2
    run davit soak fixed/suspicious --path "$fixtures/ground"
    has "0 findings and 0 warnings"
}

soak_runs_a_sanitized_plugin_in_a_plain_build() {
    twin_build sanitized own_block -fsanitize=address
    soak_finds sanitized own_block use_after_free --sanitize
    has heap-use-after-free
    has "soak --sanitize --replay"
    run cmake -S "my games/jet pack" -B "my games/jet pack/build-asan" -DSANITIZE=ON
    run cmake --build "my games/jet pack/build-asan"
    run ctest --test-dir "my games/jet pack/build-asan" --no-tests=error --verbose
    has --sanitize
    run davit check "my games/jet pack"
}

soak_raises_no_alarm_under_valgrind() {
    run valgrind -q --leak-check=full --error-exitcode=9 davit soak fixed/own_block \
        --path "$fixtures/ground" --scenario cycles --cycles 64 --timeout 120
    has "0 findings and 0 warnings"
    lacks ==
}

the_examples_build_with_find_package() {
    run cmake -S "$prefix/share/doc/davit/sdk/examples" -B examples "-DCMAKE_PREFIX_PATH=$prefix"
    run cmake --build examples
    run examples/game play examples/plugins thruster
    has "speed 8, forces 0"
    run examples/game_live examples/plugins live.json <<<$'pause\nactivate thruster\ntick 64\nspeed\nquit'
    has $'\n8'
    grep -q '"activate thruster"' live.json || fail "the trace lacks the activation"
}

the_quarry_builds_plays_and_soaks() {
    run cmake -S "$prefix/share/doc/davit/sdk/examples/quarry" -B quarry "-DCMAKE_PREFIX_PATH=$prefix"
    run cmake --build quarry
    lacks warning
    run ctest --test-dir quarry --no-tests=error --output-on-failure
}

a_games_new_writes_a_project_that_soaks_with_the_game() {
    run "$1" new "$2"
    PATH=${PATH#*:} run cmake -S "$2" -B "$2/build"
    run cmake --build "$2/build"
    run ctest --test-dir "$2/build" --no-tests=error --verbose
    has "$(realpath "$1")"
}

a_feature_can_use_a_stock_one() {
    mkdir found
    printf '%s\n' 'cmake_minimum_required(VERSION 3.25)' 'project(found C)' \
        'find_package(davit 1 REQUIRED)' >found/CMakeLists.txt
    feature_write found
    run cmake -S found -B found/build
    run cmake --build found/build
    run davit run found/try.json --path found/build/plugins --frames 1
    has "my own plugin runs"
}

# pkg-config cannot pass a space through the shell, so this one moves the tree once more.
a_game_and_a_plugin_build_with_pkg_config() {
    local abi=$source/tests/abi
    mv "$prefix" plain
    PKG_CONFIG_PATH=$(echo "$work"/plain/lib*/pkgconfig)
    export PKG_CONFIG_PATH
    mkdir by_hand
    cp -r "$abi/v1/plugins/veteran" by_hand
    # shellcheck disable=SC2046 # the flags are several words
    run cc -shared -fPIC -fvisibility=hidden $(pkg-config --cflags davit) \
        -Wl,-z,defs,--version-script="$(pkg-config --variable=plugin_map davit)" \
        by_hand/veteran/veteran.c -o by_hand/veteran/veteran.so
    # shellcheck disable=SC2046
    run cc "$abi/embedder.c" "$abi/v1/game/parade.c" $(pkg-config --cflags --libs davit) \
        -Wl,-rpath,"$(pkg-config --variable=libdir davit)" -o game
    run ./game by_hand
    has "1 10 1 7 4"
}

a_game_with_the_commands_builds_with_pkg_config() {
    local example=plain/share/doc/davit/sdk/examples/game
    # shellcheck disable=SC2046
    run cc "$example"/{game,engine}.c -I"$example/include" $(pkg-config --cflags --libs davit-cli) -o game
    run ./game soak examples/plugins/thruster --cycles 2
    run ./game new by_game
    run cmake -S by_game -B by_game/build
}

the_game_on_the_embedding_page_runs() {
    sed -n '/^```c file=game.c$/,/^```$/{/^```/!p}' "$source/docs/embedding.md" >game.c
    # shellcheck disable=SC2046
    run cc -Wall -Wextra -Werror game.c $(pkg-config --cflags --libs davit) \
        -Wl,-rpath,"$(pkg-config --variable=libdir davit)" -o game
    run ./game "my games/jet pack/try.json"
    has ready
}

a_game_runs_lua_with_pkg_config() {
    # shellcheck disable=SC2046
    run cc lua_game/game.c $(pkg-config --cflags --libs davit-lua) \
        -Wl,-rpath,"$(pkg-config --variable=libdir davit)" -o game
    run ./game lua_game/try.json
    has "my own script runs"
    run pkg-config --static --libs davit
    lacks -llua
}

a_game_listens_with_pkg_config() {
    cat >listener.c <<'EOF'
#include <davit/net.h>
int main(void) {
    davit_host *host;
    davit_scope world;
    davit_net *net;
    return davit_host_create(NULL, &host) || davit_world_create(host, NULL, &world) ||
           davit_net_listen(world, NULL, &net) || davit_net_poll(net) || !davit_net_port(net) ||
           davit_host_destroy(host);
}
EOF
    # shellcheck disable=SC2046
    run cc listener.c $(pkg-config --cflags --libs davit-net) \
        -Wl,-rpath,"$(pkg-config --variable=libdir davit)" -o listener
    run ./listener
    run pkg-config --static --libs davit
    lacks -lenet
}

packages_build
the_deb_has_the_tree_and_its_dependencies
the_demo_runs
the_package_without_optional_libraries_plays_builds_and_soaks
a_new_feature_builds_and_soaks_in_a_path_with_a_space
soak_names_the_line_in_a_plain_build
soak_runs_a_sanitized_plugin_in_a_plain_build
soak_raises_no_alarm_under_valgrind
the_examples_build_with_find_package
a_games_new_writes_a_project_that_soaks_with_the_game examples/game mod
a_feature_can_use_a_stock_one
the_library_needs_no_lua
if has_lua; then
    a_new_script_is_clean
    the_quarry_builds_plays_and_soaks
    a_game_runs_lua_with_find_package "$prefix"
fi
a_game_and_a_plugin_build_with_pkg_config
a_game_with_the_commands_builds_with_pkg_config
the_game_on_the_embedding_page_runs
if has_lua; then a_game_runs_lua_with_pkg_config; fi
if pkg-config libenet; then a_game_listens_with_pkg_config; fi
