-- Hold the crown. The mode's own actor is the crown, and bots chase it since it is the objective.
--
-- What clients show is in replicated fields. Who is king is the server's business, so that is in
-- feature.state, which crosses a reload and a save.

---@param actor davit.Actor
---@return davit.Vector
local function position(actor) return actor:get("Transform").position end

---@param feature davit.Scope
---@return davit.Actor?
local function living_king(feature)
  local king = feature.state.king
  return king and king:is_alive() and king or nil
end

---Crowns the nearest fighter that touches the crown, if one does.
---@param feature davit.Scope
---@param crown davit.Actor
---@return davit.Actor?
local function crown_heir(feature, crown)
  local heir, reach = nil, crown:get("Shape").radius
  for _, fighter in ipairs(feature:query{ class = "Fighter" }) do
    local gap = (position(fighter) - position(crown)):length()
    if gap < reach then heir, reach = fighter, gap end
  end
  feature.state.king = heir
  if heir then feature:fact(heir, "crowned") end
  return heir
end

---All this ends with the reign, whether the king dies, a new match begins or the mode leaves.
---@param reign davit.Scope
---@param king davit.Actor
local function enthrone(reign, king)
  reign:override{ actor = king, field = "Motion.speed", multiply = 0.75 }
  reign:override{ actor = king, field = "Shape.radius", add = 5 }
  reign:filter({ event = "damage", actor = king }, function(hit)
    if hit.amount > 0 then hit.amount = hit.amount * (1 - reign:setting("crown.armour")) end
  end)
end

---@param feature davit.Scope
---@param crown davit.Actor
---@param dt number
local function play(feature, crown, dt)
  local king = living_king(feature) or crown_heir(feature, crown)
  if not king then return end
  crown:get("Transform").position = position(king)

  local player, match = king:get("Possession").controller, crown:get("Match")
  if not player or match.over then return end
  local reign = player:get("Reign")
  reign.seconds = reign.seconds + dt
  if reign.seconds >= match.goal then
    feature:import("gameplay").finish(crown, player:get("Player").name)
  end
end

---@param feature davit.Scope
---@param crown davit.Actor
local function begin_match(feature, crown)
  local king = living_king(feature)
  if king then feature:withdraw(king, "crowned") end
  feature.state.king = nil
  crown:get("Transform").position = davit.vec(0, 0)
  for _, player in ipairs(feature:query{ with = "Reign" }) do player:get("Reign").seconds = 0 end
end

---@param feature davit.Scope
---@param crown davit.Actor
local function show_progress(feature, crown)
  local hud, goal = feature:import("hud"), crown:get("Match").goal
  for _, player in ipairs(feature:query{ with = "Reign" }) do
    local seconds = player:get("Reign").seconds
    hud.print{
      label = player:get("Player").name,
      value = ("%.0f / %d"):format(seconds // 1, goal),
      fill = seconds / math.max(goal, 1),
    }
  end
end

---@type davit.Hooks
return {
  activate = function(feature)
    ---Calls `act` with the crown, once there is one.
    local function with_crown(act, ...)
      local crown = feature:query{ class = "CrownMode" }[1]
      if crown then act(feature, crown, ...) end
    end

    feature:on("crown_progress", function() with_crown(show_progress) end)
    if feature:world().role == "client" then return end

    feature:on("match_began", function() with_crown(begin_match) end)
    feature:tick({ name = "crown", group = "post_update" }, function(dt) with_crown(play, dt) end)
    feature:handler({ class = "Fighter", when = "crowned", needs = "Motion" }, enthrone)

    -- A save has its facts, but in a reload they go with the old version.
    local king = living_king(feature)
    if king and not feature:world().loading then feature:fact(king, "crowned") end
  end,
}
