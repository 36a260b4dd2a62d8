-- A cart to push about, which wears as it is pushed.

---@type davit.Hooks
return {
  activate = function(feature)
    local physics = feature:import("physics")
    feature:handler({ class = "Cart" }, function(attachment, cart)
      physics.add_disc(attachment, cart, 0.5) -- so the disc ends with the cart
      local wear = assert(cart:get("Wear"))
      attachment:on(cart, "touch", function() wear.dents = wear.dents + 1 end)
    end)
  end,
}
