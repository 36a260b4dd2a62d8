-- Counts what ripens on each tree, in its state, and tells the total.
return {
  activate = function(feature)
    local state = feature.state
    state.seen = state.seen or {}
    feature:handler({ class = "Tree" }, function(attachment, tree)
      attachment:on(tree, "ripe", function() state.seen[tree] = (state.seen[tree] or 0) + 1 end)
    end)
    feature:command({ name = "hoot", arguments = "ACTOR" }, function(tree) return state.seen[tree] or 0 end)
  end,
}
