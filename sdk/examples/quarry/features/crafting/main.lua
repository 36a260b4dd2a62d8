-- Prospectors turn what they carry into tools. A recipe is a row whose cells are its ingredients,
-- so that a mod can patch each amount.

---@alias Stack { item: string, count: integer }

---@param stacks Stack[]
---@param needs table<string, number> It is used up.
---@param product string
---@return Stack[]? after What the pack then has, or nil if it has too little.
local function craft(stacks, needs, product)
  local after, made = {}, { item = product, count = 1 }
  for _, stack in ipairs(stacks) do
    local item = stack.item:lower() -- davit's names ignore case, and Lua's keys do not
    local left = stack.count - math.ceil(needs[item] or 0)
    if left >= 0 then needs[item] = nil end
    if item == product then
      made.count = left + 1
    elseif left > 0 then
      after[#after + 1] = { item = item, count = left }
    end
  end
  after[#after + 1] = made
  return next(needs) == nil and after or nil
end

---@type davit.Hooks
return {
  activate = function(feature)
    local tables = feature:import("tables")
    feature:handler({ class = "Prospector", needs = "Pack" }, function(attachment, prospector)
      local pack = assert(prospector:get("Pack"))
      attachment:on(prospector, "craft", function(order)
        local needs = tables.row("recipes", order.recipe) -- read now: mods come and go
        local after = needs and craft(pack.stacks, needs, order.recipe:lower())
        if after then pack.stacks = after end
      end)
    end)
  end,
}
