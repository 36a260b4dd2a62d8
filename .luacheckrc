-- What a script has: Lua 5.4 with `davit`, and without what reaches outside the game.
std = "lua54"
read_globals = { "davit.vec", "davit.wait", "davit.wait_for" }
not_globals = {
  "io", "os", "debug", "package", "dofile", "loadfile", "collectgarbage", "warn", "string.dump",
  "math.randomseed",
}

-- The annotations define `davit`, with functions that have no bodies.
files["sdk/lua/davit.lua"] = { globals = { "davit" }, unused = false }
