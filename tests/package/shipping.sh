#!/usr/bin/env bash
# The folders that davit_add_plugin() builds and installs work when their project has gone.
. "$(dirname "$0")/common.sh"
PATH="$1:$PATH"

mkdir -p "my mods"/{vendor,libraries,data,api}
cd "my mods"
cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.25)
project(mods C)
find_package(davit 1 REQUIRED)
add_library(bought SHARED IMPORTED)
set_target_properties(bought PROPERTIES IMPORTED_LOCATION "${CMAKE_SOURCE_DIR}/vendor/libbought.so")
davit_add_plugin(solo MANIFEST solo.json SOURCES mod.c FILES data/map.txt LIBRARIES upper
                 DEFINITIONS "VALUE=upper() + bought()")
target_link_libraries(solo PRIVATE bought)
foreach(name left apart)
    davit_add_plugin(${name} MANIFEST ${name}.json SOURCES mod.c LIBRARIES counter ${CHOICE}
                     DEFINITIONS "VALUE=count()")
endforeach()
davit_add_plugin(between MANIFEST between.json)
davit_add_plugin(right MANIFEST right.json SOURCES mod.c LIBRARIES relay DEFINITIONS "VALUE=relay()")
davit_add_plugin(tables MANIFEST NONE API api) # as a stock feature is named
davit_add_plugin(user MANIFEST NONE SOURCES user.c USES tables)
davit_add_plugin(unbuilt MANIFEST solo.json SOURCES user.c)
set_target_properties(unbuilt PROPERTIES EXCLUDE_FROM_ALL ON)
add_subdirectory(libraries)
END
cat >libraries/CMakeLists.txt <<'END'
foreach(name upper lower counter relay)
    add_library(${name} SHARED ${name}.c)
endforeach()
set_target_properties(lower PROPERTIES VERSION 2.1 SOVERSION 2)
target_link_libraries(upper PRIVATE lower)
target_link_libraries(relay PRIVATE counter)
END
cat >mod.c <<'END'
#include <davit/plugin.h>
int upper(void), bought(void), count(void), relay(void);
static davit_status activate(davit_scope feature) {
    davit_log(feature, DAVIT_LOG_INFO, "value %d", VALUE);
    return DAVIT_OK;
}
DAVIT_PLUGIN(.on_activate = activate)
END
for name in solo left; do echo "{\"name\": \"$name\", \"library\": \"$name\"}" >$name.json; done
echo '{"name": "apart", "library": "apart", "requires": [{"name": "left", "optional": true}]}' >apart.json
echo '{"name": "between", "requires": [{"name": "left"}]} // a comment' >between.json
echo '{"name": "right", "library": "right", "requires": "between",}' >right.json
echo 'int count(void); int relay(void) { return count(); }' >libraries/relay.c
echo map >data/map.txt
echo '#define LEGS 4' >api/legs.h
printf '#include <legs.h>\nint legs = LEGS;\n' >user.c
echo 'int lower(void); int upper(void) { return 100 + lower(); }' >libraries/upper.c
echo 'int lower(void) { return 10; }' >libraries/lower.c
echo 'int count(void) { static int n; return ++n; }' >libraries/counter.c
echo 'int bought(void) { return 1; }' |
    cc -shared -fPIC -xc - -Wl,-soname,libbought.so.7 -o vendor/libbought.so
cd ..

# Activates features from a folder.
play() { run davit run none --path "$1" --script - < <(printf 'activate %s\n' "${@:2}"); }

run cmake -S "my mods" -B build -G Ninja
has "left, apart share counter in the build folder"
run cmake --build build
play build/plugins left right apart
has "apart: value 3"
cp -r build/plugins "$work/my mods/shipped"
play "my mods/shipped" left right apart
has "right: value 2"
has "apart: value 1"
run cmake build -DCHOICE=BUNDLE
lacks "own copy"
run cmake --build build
play build/plugins solo left right apart
has "apart: value 1"
has "solo: value 111"
has "right: value 2"
run readelf -d build/plugins/solo/solo.so build/plugins/left/left.so
lacks "$work"

sed -i s/10/20/ "my mods/libraries/lower.c"
# A rebuild of a library that the plugin links indirectly is taken up while it runs.
rebuild_when_active() {
    echo activate solo
    for _ in {1..600}; do if grep -qs value watch.log; then break; else sleep 0.1; fi; done
    cmake --build build --target lower >&2
    cp build/libraries/liblower.so.2 build/plugins/solo/
    echo tick
}
rebuild_when_active | davit run none --path build/plugins --watch --script - >watch.log 2>&1
run cat watch.log
has "solo: value 121"

# So is a rebuild of one that several plugins link.
sed -i 's/int n;/int n = 50;/' "my mods/libraries/counter.c"
rebuild_and_reload() {
    printf 'activate %s\n' right apart
    for _ in {1..600}; do if grep -qs apart: reload.log; then break; else sleep 0.1; fi; done
    cmake --build build >&2
    printf 'reload %s\n' left apart
}
rebuild_and_reload | davit run none --path build/plugins --script - >reload.log 2>&1
run cat reload.log
has "right: value 52"
has "apart: value 51"

run cmake --install build --prefix installed
mkdir alone
cp -r build/plugins/{solo,left} alone
rm -r build "my mods"

play alone solo left
has "solo: value 121"
has "left: value 51"
play installed/lib*/davit/plugins solo left right
has "solo: value 121"
has "right: value 52"
run ls installed/lib*/davit/plugins/solo/data/map.txt
