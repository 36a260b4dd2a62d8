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
