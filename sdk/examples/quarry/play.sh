#!/usr/bin/env bash
# Plays the whole story and asserts its outcomes: play.sh BUILD_DIR
set -euo pipefail
build=$(realpath "${1:?usage: play.sh BUILD_DIR}")
cd "$(dirname "$0")" # experiences/ is looked for in the working folder
work=$(mktemp -d)
mkdir "$work/mods"
declare -A pid console url
trap 'kill "${pid[@]}" 2>/dev/null || true; wait; rm -rf "$work"' EXIT

fail() { echo "FAILED: $*" >&2; tail -n 20 "$work"/*.log >&2; exit 1; }

# Tries until another process has caught up. The limit only stops a hang.
eventually() {
    for _ in {1..400}; do "$@" && return; sleep 0.05; done
    fail "$*"
}

# start WHO serve|join PORT: runs the game, with its console on a pipe.
start() {
    local fd
    rm -f "$work/$1.in" "$work/$1.log"
    mkfifo "$work/$1.in"
    "$build/quarry" "$2" "$3" "$build/plugins" "$work/mods" >"$work/$1.log" 2>&1 <"$work/$1.in" &
    pid[$1]=$!
    exec {fd}>"$work/$1.in"
    console[$1]=$fd
    eventually grep -qs '^inspector ' "$work/$1.log"
    url[$1]=$(sed -n 's/^inspector //p' "$work/$1.log")
}

# stop WHO: quits at the console, and expects a clean exit.
stop() {
    echo quit >&"${console[$1]}"
    wait "${pid[$1]}" || fail "$1 exited with $?"
    unset "pid[$1]"
}

# ask WHO LINE: posts a console line to the inspector, and prints its JSON reply.
ask() {
    curl -sS --noproxy '*' --max-time 20 -H "Authorization: Bearer ${url[$1]#*token=}" \
        --data-raw "$2" "${url[$1]%%/#*}/api/command"
}
holds() { ask "$1" "$2" | tee "$work/reply.log" | jq -e "$3" >/dev/null; }
check() { holds host "$1" "$2" || fail "$1: $2"; }
carries() { eventually holds "$1" "get $2 Pack.stacks" "(.value | map({(.item): .count}) | add) == $3"; }
run() { for line; do check "$line" .ok; done; }

# The host is paused for most of the story, so that only `tick` runs frames.
serve() { start host serve 0; run pause; }

echo "Ada mines three lumps of iron"
serve
run 'spawn Prospector name=ada Body.at=0,5' 'emit ada steer to=1,0' 'tick 150' 'emit ada steer to=0,0'
carries host ada '{iron: 3}'
check discs '.value == 2'
check 'setting walk_speed 99' '.code == "out_of_range"'

echo "A cold forge wants six for a pick, and rules out the bellows, which want two"
run 'activate cold_forge' 'emit ada craft recipe=pick'
carries host ada '{iron: 3}'
before=$(ask host census)
check 'activate bellows' '.code == "conflict"'
check census ". == $before"
run 'deactivate cold_forge' 'activate bellows' 'emit ada craft recipe=pick'
carries host ada '{iron: 1, pick: 1}'

echo "The carts mod brings a cart to push and, since there is crafting, a recipe"
cp -r "$build/shelf/1/carts" "$work/mods"
run 'activate carts' 'emit ada craft recipe=wheel'
carries host ada '{pick: 1, wheel: 1}'
run 'emit ada steer to=1,0' 'tick 90' 'emit ada steer to=0,0' 'tick 200'
cart() { ask host 'actors Cart' | jq -r '.actors[0].name'; }
check "get $(cart) Body.at" '.value[0] > 11'
check "get $(cart) Wear.scuffs" '.value > 0'
scuffs=$(ask host "get $(cart) Wear.scuffs" | jq .value)
cart_at=$(ask host "get $(cart) Body.at" | jq -c .value)
ada_at=$(ask host 'get ada Body.at' | jq -c .value)
run "save $work/first.save"
stop host

echo "Without the mod, the save loads and the cart is parked"
rm -r "$work/mods/carts"
serve
check "load $work/first.save" '.parked == ["carts"]'
run tick "expect ada Body.at == $ada_at"
carries host ada '{pick: 1, wheel: 1}'
check discs '.value == 2'
run "save $work/second.save"
stop host

echo "Version 2 takes the cart up again, where it was, with its scuffs as dents"
cp -r "$build/shelf/2/carts" "$work/mods"
serve
check "load $work/second.save" '.migrated == ["carts"]'
run "expect $(cart) Body.at == $cart_at" "expect $(cart) Wear.dents == $scuffs"
check discs '.value == 3'
run tick "expect ada Body.at == $ada_at"

echo "A guest joins from another process, mines the copper and crafts a lamp"
run resume
start guest join "$(sed -n 's/^port //p' "$work/host.log")"
eventually holds guest 'actors tag=guest' '.count == 1'
me=$(ask guest 'actors tag=guest' | jq -r '.actors[0].name')
eventually holds guest "emit $me steer to=0,-1" .ok
carries guest "$me" '{copper: 1}'
eventually holds guest "emit $me craft recipe=lamp" .ok
carries guest "$me" '{lamp: 1}'
stop guest
eventually holds host 'actors Prospector' '.count == 1'

echo "With every feature gone, Box2D is empty"
run 'deactivate carts' 'deactivate bellows' 'switch none'
check discs '.value == 0'
stop host
echo "The story holds"
