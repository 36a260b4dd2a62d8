---@meta
-- All that davit gives a script, for editors that use the Lua language server. No script loads this
-- file. The manual is docs/lua.md.

---A number, a boolean, a string, a vector, an actor, or a table of those.
---@alias davit.Value number|boolean|string|davit.Vector|davit.Actor|table
---@alias davit.Values table<string, davit.Value>
---@alias davit.Names string|string[]

---What a script returns.
---@class davit.Hooks
---@field register? fun(feature: davit.Scope) Defines types, classes and action types, in no world.
---@field load? fun(feature: davit.Scope) Gets ready, in that same scope.
---@field activate? fun(feature: davit.Scope) Enters a world. The change may still fail.
---@field commit? fun(feature: davit.Scope) The change is certain.
---@field restore? fun(feature: davit.Scope, saved_version: string) A save has been loaded.

davit = {}

---A vector of 2, 3 or 4 parts.
---@param x number
---@param y number
---@param z? number
---@param w? number
---@return davit.Vector
function davit.vec(x, y, z, w) end

---In a task: waits so many seconds, or until the next frame.
---@param seconds? number
function davit.wait(seconds) end

---In a task: waits for an event of an actor, or of the world.
---@param actor davit.Actor
---@param name string
---@return davit.Values payload
---@return davit.Actor? actor
---@overload fun(name: string): davit.Values
function davit.wait_for(actor, name) end

---It never changes. Arithmetic gives a new one.
---@class davit.Vector
---@field x number
---@field y number
---@field z number
---@field w number
---@operator add(davit.Vector): davit.Vector
---@operator sub(davit.Vector): davit.Vector
---@operator mul(number|davit.Vector): davit.Vector
---@operator div(number|davit.Vector): davit.Vector
---@operator unm: davit.Vector
local Vector = {}

---@param other davit.Vector
---@return number
function Vector:dot(other) end

---@return number
function Vector:length() end

---One of length 1 in the same direction; or zero, for zero.
---@return davit.Vector
function Vector:normalized() end

---One actor's component. Its fields are read and written by name.
---@class davit.Component
---@field [string] any

---Something that a scope holds. Keep it only to release it early.
---@class davit.Entry
local Entry = {}

---Undoes it now.
function Entry:release() end

---False once it has been released or has ended, as a timer does when it fires.
---@return boolean
function Entry:is_held() end

---It compares with ==, and can be the key of a table.
---@class davit.Actor
local Actor = {}

---The one method that an actor still has after it has ended.
---@return boolean
function Actor:is_alive() end

---Whether it is of this class or of a subclass.
---@param class string
---@return boolean
function Actor:is_a(class) end

---The name of its class.
---@return string
function Actor:class() end

---Its component of this type, or nil. It can be kept for as long as the actor has one.
---@param type string
---@return davit.Component?
function Actor:get(type) end

---Activates or deactivates a component. Only active ones tick.
---@param type string
---@param active boolean
function Actor:set_active(type, active) end

---Destroys it and all that it owns.
function Actor:destroy() end

---Goes on with a deferred spawn.
function Actor:finish() end

---The actor whose end destroys it.
---@return davit.Actor?
function Actor:owner() end

---The actor that it is a part of, which may be itself.
---@return davit.Actor
function Actor:root() end

---@param owner? davit.Actor With nil, the world.
function Actor:set_owner(owner) end

---@param root? davit.Actor With nil, itself.
function Actor:set_root(root) end

---@param fact string
---@return boolean
function Actor:has_fact(fact) end

---@param tag string
---@return boolean
function Actor:has_tag(tag) end

---It owns what is acquired through it, and undoes all that when it closes.
---@class davit.Scope
---@field state table The feature's own values in this world. They cross a reload and a save.
local Scope = {}

---Opens a scope inside this one.
---@param label? string It shows in the ledger, and a save finds the scope by it.
---@return davit.Scope
function Scope:open(label) end

---Opens a scope inside this one that also closes when either actor ends.
---@param first davit.Actor
---@param second davit.Actor
---@return davit.Scope
function Scope:link(first, second) end

---The feature's one scope for an actor. It closes when either leaves the world.
---@param actor davit.Actor
---@return davit.Scope
function Scope:for_actor(actor) end

---The scope that lasts while the feature is in this world.
---@return davit.Scope
function Scope:feature() end

---Closes a scope from open() or link().
function Scope:close() end

---@return boolean
function Scope:is_open() end

---@param text string
---@param level? "debug"|"info"|"warning"|"error"
function Scope:log(text, level) end

---Calls a function when the scope closes, for what davit cannot undo by itself.
---@param undo fun()
---@return davit.Entry
function Scope:undo(undo) end

---@alias davit.Kind
---| "bool"
---| "i32"
---| "i64"
---| "u64"
---| "f32"
---| "f64"
---| "vec2"
---| "vec3"
---| "vec4"
---| "name"
---| "actor"
---| "text"
---| "list"
---@alias davit.EndReason
---| "destroyed"
---| "level_transition"
---| "preview_ended"
---| "removed_from_world"
---| "quit"
---| "feature_removed"
---| "reloaded"

---@class davit.Field
---@field type davit.Kind
---@field default? davit.Value
---@field of? davit.Kind|davit.Field|table<string, davit.Kind|davit.Field> What a list holds.
---@field transient? boolean
---@field replicated? boolean

---@alias davit.Step fun(scope: davit.Scope, actor: davit.Actor, component: davit.Component, reason: davit.EndReason?)

---@class davit.ComponentOptions
---@field name string
---@field fields? table<string, davit.Kind|davit.Field>
---@field manual? boolean Not active until actor:set_active().
---@field reroots? boolean
---@field replicated? boolean
---@field created? davit.Step
---@field post_load? davit.Step
---@field registered? davit.Step
---@field initialized? davit.Step
---@field activated? davit.Step
---@field begin_play? davit.Step
---@field end_play? davit.Step
---@field deactivated? davit.Step
---@field uninitialized? davit.Step
---@field unregistered? davit.Step
---@field destroyed? davit.Step
---@field changed? fun(scope: davit.Scope, actor: davit.Actor, component: davit.Component, field: string)

---Defines a component type. Call it from `register`.
---@param options davit.ComponentOptions
function Scope:component(options) end

---@alias davit.Stage fun(scope: davit.Scope, actor: davit.Actor, reason: davit.EndReason?)

---@class davit.ClassOptions
---@field name string
---@field extends? string
---@field components? table<string, davit.Values>
---@field replicated? boolean
---@field construct? davit.Stage
---@field post_load? davit.Stage
---@field pre_register? davit.Stage
---@field post_register? davit.Stage
---@field post_created? davit.Stage
---@field on_construction? davit.Stage
---@field pre_initialize? davit.Stage
---@field post_initialize? davit.Stage
---@field begin_play? davit.Stage
---@field end_play? davit.Stage
---@field destroyed? davit.Stage

---Defines a class. Call it from `register`.
---@param options davit.ClassOptions
function Scope:class(options) end

---@alias davit.ParamKind davit.Kind|"class"|"type"|"field"|"path"|"record"|"components"|"any"

---@class davit.Param
---@field type davit.ParamKind
---@field required? boolean
---@field list? boolean
---@field members? table<string, davit.ParamKind|davit.Param> Of a record.

---@alias davit.ActionHook fun(scope: davit.Scope, params: davit.Values, source: string)

---@class davit.ActionOptions
---@field name string
---@field params? table<string, davit.ParamKind|davit.Param>
---@field registering? davit.ActionHook
---@field loading? davit.ActionHook
---@field activating? davit.ActionHook
---@field committed? davit.ActionHook
---@field deactivating? davit.ActionHook
---@field unloading? davit.ActionHook
---@field unregistering? davit.ActionHook

---Defines an action type, which manifests and experiences can list. Call it from `register`.
---@param options davit.ActionOptions
function Scope:action(options) end

---@class davit.SpawnOptions
---@field components? table<string, davit.Values> First values, by type.
---@field owner? davit.Actor
---@field root? davit.Actor
---@field own_root? boolean
---@field deferred? boolean Stop before its construction, until actor:finish().

---Spawns an actor that ends, at the latest, with this scope.
---@param class string
---@param options? davit.SpawnOptions
---@return davit.Actor
function Scope:spawn(class, options) end

---@class davit.QueryOptions
---@field class? string
---@field with? string A component type.
---@field tag? string
---@field root? davit.Actor

---The living actors that match all the options.
---@param options? davit.QueryOptions
---@return davit.Actor[]
function Scope:query(options) end

---@class davit.RequestOptions
---@field type string
---@field class? string
---@field actor? davit.Actor In place of `class`.
---@field values? davit.Values
---@field when? davit.Names Facts that must all hold.
---@field priority? integer

---Gives a component to each actor of a class, present or future, or to one actor.
---@param options davit.RequestOptions
---@return davit.Entry
function Scope:request(options) end

---Gives one actor a component, with the type's defaults.
---@param actor davit.Actor
---@param type string
function Scope:add(actor, type) end

---Takes back what this scope has asked for of that type on that actor.
---@param actor davit.Actor
---@param type string
function Scope:remove(actor, type) end

---@class davit.HandlerOptions
---@field class? string
---@field actor? davit.Actor In place of `class`.
---@field when? davit.Names Facts that must all hold.
---@field needs? davit.Names Component types that it must all have.
---@field detach? fun(attachment: davit.Scope, actor: davit.Actor)
---@field event? fun(scope: davit.Scope, actor: davit.Actor, name: string, payload: davit.Values)

---Calls `attach` for each actor that matches, with a scope that closes when it no longer does.
---@param options davit.HandlerOptions
---@param attach? fun(attachment: davit.Scope, actor: davit.Actor)
---@return davit.Entry
function Scope:handler(options, attach) end

---@class davit.OverrideOptions
---@field actor? davit.Actor
---@field class? string In place of `actor`.
---@field field? string As "Type.field".
---@field setting? string In place of those three.
---@field set? davit.Value
---@field add? number|davit.Vector
---@field multiply? number|davit.Vector
---@field priority? integer

---Changes a field or a setting for as long as this scope is open.
---@param options davit.OverrideOptions
---@return davit.Entry
function Scope:override(options) end

---States a fact about an actor. Requests and handlers can wait for one.
---@param actor davit.Actor
---@param fact string
---@return davit.Entry
function Scope:fact(actor, fact) end

---@param actor davit.Actor
---@param fact string
function Scope:withdraw(actor, fact) end

---Tags an actor. Queries can look for a tag.
---@param actor davit.Actor
---@param tag string
---@return davit.Entry
function Scope:tag(actor, tag) end

---@param actor davit.Actor
---@param tag string
function Scope:untag(actor, tag) end

---@class davit.TickOptions
---@field [integer] string The component types.
---@field name? string
---@field group? "pre_physics"|"start_physics"|"during_physics"|"end_physics"|"post_physics"|"post_update"
---@field after? davit.Names
---@field before? davit.Names
---@field interval? number Least seconds between runs.

---In each frame, calls `run(actor, component..., dt)` for each actor that has the types; or, with no
---types, `run(dt)` once. The components last only for that call.
---@param options davit.TickOptions
---@param run fun(actor: davit.Actor, ...: any)|fun(dt: number)
---@return davit.Entry
function Scope:tick(options, run) end

---Keeps the ticks of this name from running.
---@param name string
---@return davit.Entry
function Scope:disable_tick(name) end

---Calls a function once, after so many seconds.
---@param seconds number
---@param fire fun(scope: davit.Scope)
---@return davit.Entry
function Scope:after(seconds, fire) end

---Calls a function each time that so many seconds have passed.
---@param seconds number
---@param fire fun(scope: davit.Scope)
---@return davit.Entry
function Scope:every(seconds, fire) end

---Runs a function, at once, as a task: it can wait, and it ends with this scope.
---@param task fun(scope: davit.Scope, ...: any)
---@param ... any
function Scope:start(task, ...) end

---@alias davit.Listener fun(payload: davit.Values, actor: davit.Actor?)

---Listens for an event of an actor, or of the world.
---@param actor davit.Actor
---@param name string
---@param listener davit.Listener
---@return davit.Entry
---@overload fun(self: davit.Scope, name: string, listener: davit.Listener): davit.Entry
function Scope:on(actor, name, listener) end

---Sends an event now, to an actor or to the world.
---@param actor davit.Actor
---@param name string
---@param payload? davit.Values
---@overload fun(self: davit.Scope, name: string, payload?: davit.Values)
function Scope:emit(actor, name, payload) end

---Sends an event when the next frame starts.
---@param actor davit.Actor
---@param name string
---@param payload? davit.Values
---@overload fun(self: davit.Scope, name: string, payload?: davit.Values)
function Scope:queue(actor, name, payload) end

---Sends a declared event from a client to its server, or from a server to all its clients.
---@param actor davit.Actor
---@param name string
---@param payload? davit.Values
---@overload fun(self: davit.Scope, name: string, payload?: davit.Values)
function Scope:transmit(actor, name, payload) end

---Sends a declared event from a server to one client.
---@param connection integer
---@param actor davit.Actor
---@param name string
---@param payload? davit.Values
---@overload fun(self: davit.Scope, connection: integer, name: string, payload?: davit.Values)
function Scope:transmit_to(connection, actor, name, payload) end

---Calls `join` for each client that plays, with a scope that closes when that client leaves.
---@param join fun(player: davit.Scope, connection: integer)
---@return davit.Entry
function Scope:on_join(join) end

---Lets a client send events to a replicated actor.
---@param connection integer
---@param actor davit.Actor
---@return davit.Entry
function Scope:control(connection, actor) end

---Decides in each frame which actors of a class each client sees. After an error it does not.
---@param class string
---@param sees fun(connection: integer, actor: davit.Actor): boolean
---@return davit.Entry
function Scope:view(class, sees) end

---@class davit.FilterOptions
---@field event string
---@field class? string
---@field actor? davit.Actor With neither this nor `class`, the world's events.
---@field priority? integer Higher runs first.

---Sees an event before anyone hears it. It may change the payload, or return false to stop it.
---@param options davit.FilterOptions
---@param filter fun(payload: davit.Values, actor: davit.Actor?): boolean?
---@return davit.Entry
function Scope:filter(options, filter) end

---A setting's value, with its overrides. Without a fallback, one that has no value is an error.
---@param name string
---@param fallback? davit.Value
---@return any
function Scope:setting(name, fallback) end

---Sets a setting for good. Most features want override() instead.
---@param name string
---@param value davit.Value
function Scope:set_setting(name, value) end

---Calls a function whenever a setting has changed.
---@param name string
---@param changed fun(scope: davit.Scope)
---@return davit.Entry
function Scope:watch(name, changed) end

---Adds 1 to a setting, once for each scope.
---@param name string
---@return davit.Entry
function Scope:vote(name) end

---@class davit.World
---@field name string
---@field role "standalone"|"server"|"client"
---@field frame integer
---@field time number In seconds.
---@field loading boolean A save is being loaded.
---@field experience? string

---@return davit.World
function Scope:world() end

---The replicated actor that owns those that have no other owner.
---@return davit.Actor
function Scope:anchor() end

---Asks for a feature, and holds it until this scope closes.
---@param feature string
function Scope:activate(feature) end

---@param feature string
function Scope:deactivate(feature) end

---@param feature string
function Scope:reload(feature) end

---Asks for a switch to another experience.
---@param experience string
function Scope:switch(experience) end

---Asks the program to stop.
function Scope:quit() end

---Calls a function each time that an experience has loaded.
---@param loaded fun(scope: davit.Scope)
---@param priority? "low"|"normal"|"high"
---@return davit.Entry
function Scope:on_experience(loaded, priority) end

---Calls a function with a scope that is open while those features are active too. Call it from
---`activate`.
---@param features davit.Names
---@param open fun(joint: davit.Scope)
function Scope:with(features, open) end

---Streams a level in.
---@param path string From the feature's folder.
---@return davit.Entry
function Scope:load_level(path) end

---Replaces every level by this one.
---@param path string From the feature's folder.
function Scope:travel(path) end

---@alias davit.Topic
---| "features"
---| "active_features"
---| "classes"
---| "types"
---| "events"
---| "actor"
---| "children"
---| "field"
---| "ledger"
---| "settings"

---Lists what is defined, or what the world holds: see docs/reflection.md.
---@param topic davit.Topic
---@param subject? string|davit.Actor
---@param field? string As "Type.field".
---@return table[]
function Scope:reflect(topic, subject, field) end

---The functions that the game or a required feature offers under this name. Each acquires through this
---scope, or through one that it is given before its arguments.
---@param name string
---@return table<string, function>
function Scope:import(name) end

---Offers functions to the features that require this one.
---@param name string
---@param functions table<string, function>
function Scope:offer(name, functions) end

---@class davit.CommandOptions
---@field name string
---@field arguments? string Such as "ACTOR [AMOUNT:f32]". A word without a kind is text.
---@field summary? string For `help`.

---Adds a console command. Its function gets the arguments in order, and what it returns is the reply.
---@param options davit.CommandOptions
---@param run function
function Scope:command(options, run) end

---Keeps an actor from ending its construction until the entry is released.
---@param actor davit.Actor
---@return davit.Entry
function Scope:delay(actor) end

---Calls a function once an actor's construction has ended.
---@param actor davit.Actor
---@param constructed fun(scope: davit.Scope, actor: davit.Actor)
---@return davit.Entry
function Scope:await(actor, constructed) end

---Inserts an init state after another: see docs/init-states.md.
---@param state string
---@param after string
---@return davit.Entry
function Scope:init_insert(state, after) end

---@param actor davit.Actor
---@param part string
---@return davit.Entry
function Scope:init_join(actor, part) end

---@param actor davit.Actor
---@param part string
---@param state string
function Scope:init_advance(actor, part, state) end

---@param actor davit.Actor
---@param part? string With nil, all its parts.
---@param state string
---@return boolean
function Scope:init_reached(actor, part, state) end

---Calls a function once all the other parts have reached a state.
---@param actor davit.Actor
---@param part? string
---@param state string
---@param reached fun(scope: davit.Scope, actor: davit.Actor)
---@return davit.Entry
function Scope:init_wait(actor, part, state, reached) end

---@class davit.InitListenOptions
---@field class? string
---@field actor? davit.Actor In place of `class`.
---@field part? string
---@field present? boolean Also hear the state that each part is in now.

---@param options davit.InitListenOptions
---@param changed fun(scope: davit.Scope, actor: davit.Actor, part: string, state: string)
---@return davit.Entry
function Scope:init_listen(options, changed) end
