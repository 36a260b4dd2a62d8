-- Meteors. A red ring shows where one will land, and a moment later it does.

local WARNING_SECONDS = 1.2
local RADII = { 40, 50, 60, 80, 130 } -- of one shower's meteors, in turn

---@param actor davit.Actor
---@return davit.Vector
local function position(actor) return actor:get("Transform").position end

---A task in the meteor's own scope.
---@param scope davit.Scope
---@param meteor davit.Actor
local function fall(scope, meteor)
  davit.wait(WARNING_SECONDS)
  local centre, radius = position(meteor), meteor:get("Shape").radius
  for _, fighter in ipairs(scope:query{ class = "Fighter" }) do
    if fighter:is_alive() and (position(fighter) - centre):length() < radius then
      scope:emit(fighter, "damage", { amount = scope:setting("meteors.damage") })
    end
  end
  meteor:destroy()
end

---A task that aims each meteor at a random fighter. Its count is in the state, so a shower goes on
---from where it was after a reload or a load.
---@param feature davit.Scope
local function shower(feature)
  local state = feature.state
  while true do
    davit.wait(feature:setting("meteors.interval"))
    local fighters = feature:query{ class = "Fighter" }
    if #fighters > 0 then
      state.turn = (state.turn or 0) % #RADII + 1
      feature:spawn("Meteor", {
        owner = feature:anchor(),
        components = {
          Transform = { position = position(fighters[math.random(#fighters)]) },
          Shape = { radius = RADII[state.turn] },
        },
      })
    end
  end
end

---@param scope davit.Scope
local function decides(scope) return scope:world().role ~= "client" end

---@type davit.Hooks
return {
  register = function(feature)
    feature:class{
      name = "Meteor",
      replicated = true,
      components = { Transform = {}, Shape = { form = "zone", colour = "#ff7a6b", layer = -4 } },
      begin_play = function(scope, meteor)
        if decides(scope) then scope:start(fall, meteor) end
      end,
    }
  end,

  activate = function(feature)
    if decides(feature) then feature:start(shower) end
  end,
}
