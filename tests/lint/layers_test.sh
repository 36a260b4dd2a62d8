#!/bin/sh
# The layer check refuses each kind of wrong include, and takes each kind of right one.
. "$(dirname "$0")/expect.sh"

takes() { put "$1" "#include $2"; passes; }
refuses() { put "$1" "#include $2"; fails_with "^$1:1: "; }

takes host/world/a.c '"scope/ledger.h"'
takes host/world/a.c '<sys/stat.h>'
takes host/tools/soak/a.c '"inspect/inspect.h"'
takes host/inspect/inspect.h '"inspect/probe.h"'
takes plugins/hud/a.c '<davit/plugin.h>'
refuses host/scope/a.h '"world/world.h"'
refuses host/scope/a.h '"../world/world.h"'
refuses host/scope/a.h '"./world/world.h"'
refuses host/api/a.c '<davit/cli.h>'
refuses host/tools/a.c '"base/vec.h"'
refuses host/inspect/inspect.h '"world/world.h"'
refuses host/extra/a.c '<stdio.h>'
refuses plugins/hud/a.c '<davit/host.h>'
refuses sdk/include/davit/a.h '"base/base.h"'

before=
for layer in base os scope schema world extension json snapshot replication manifest feature \
    experience inspect api; do
    if [ "$before" ]; then
        takes "host/$layer/a.c" "\"$before/b.h\""
        refuses "host/$before/a.c" "\"$layer/b.h\""
    fi
    before=$layer
done
refuses host/api/a.c '"tools/text.h"'

takes host/lua/a.c '<davit/language.h>'
takes host/lua/a.c '"lua/object.h"'
takes host/lua/a.c '"base/text.h"'
takes host/tools/a.c '<davit/lua.h>'
refuses host/lua/a.c '"base/vec.h"'
refuses host/lua/a.c '"feature/script.h"'
refuses host/lua/a.c '"inspect/inspect.h"'
refuses host/lua/a.c '"tools/text.h"'
refuses host/api/a.c '"lua/object.h"'
refuses host/tools/a.c '"lua/object.h"'
refuses plugins/hud/a.c '"lua/object.h"'
takes host/lua/a.c '<lauxlib.h>'
refuses host/feature/a.c '<lua.h>'
refuses host/api/a.c '<davit/lua.h>'
refuses host/tools/a.c '<lauxlib.h>'

takes host/tools/console/a.c '"tools/text.h"'
takes host/tools/soak/a.c '"tools/console/console.h"'
takes host/tools/cli/a.c '"tools/soak/campaign.h"'
refuses host/tools/a.c '"tools/console/console.h"'
refuses host/tools/a.c '"console/console.h"'
refuses host/tools/console/a.c '"tools/soak/campaign.h"'
refuses host/tools/soak/a.c '"tools/cli/commands.h"'
refuses host/tools/extra/a.c '<stdio.h>'

takes host/world/storage/a.c '"world/world.h"'
takes host/world/a.c '"world/tick/tick.h"'
takes host/world/actor/a.c '"world/component/component.h"'
takes host/world/component/a.c '"world/actor/actor.h"'
takes host/world/tick/a.c '"world/storage/table.h"'
refuses host/world/storage/a.c '"world/actor/actor.h"'
refuses host/world/storage/a.c '"world/component/component.h"'
refuses host/world/component/a.c '"world/tick/tick.h"'
