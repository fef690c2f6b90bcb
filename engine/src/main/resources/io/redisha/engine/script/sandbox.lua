-- Builds all that scripts can see. Nothing of the real globals is reachable unless it is listed here.
--
-- Lua has no read-only tables, so each shared table is an empty proxy, and the functions that ignore metatables are
-- wrapped. Java's functions cannot raise errors: they return FAILURE and the error.
local host, version, FAILURE, NULL = ...

local error, next, pairs, pcall, rawget, rawset, select = error, next, pairs, pcall, rawget, rawset, select
local setfenv, setmetatable, tostring, type, xpcall = setfenv, setmetatable, tostring, type, xpcall
local collectgarbage, getinfo = collectgarbage, debug.getinfo
local concat, insert, sort, match = table.concat, table.insert, table.sort, string.match
local create, wrap = coroutine.create, coroutine.wrap
local abortion, call = host.abortion, host.call

local READ_ONLY = "Attempt to modify a readonly table"
local contents = {}

local function refuseChange()
  error(READ_ONLY, 2)
end

local function freeze(fields)
  local metatable = { __index = fields, __newindex = refuseChange }
  local proxy = setmetatable({}, metatable)
  contents[proxy] = fields
  return proxy, metatable
end

local HIDDEN, hiddenMetatable = freeze({})
hiddenMetatable.__metatable = HIDDEN

local function readOnly(fields)
  local proxy, metatable = freeze(fields)
  metatable.__metatable = HIDDEN
  return proxy, metatable
end

local STRICT = {
  __index = function(_, name)
    error("Script attempted to access nonexistent global variable '" .. tostring(name) .. "'", 2)
  end,
}

local function merge(...)
  local fields = {}
  for _, part in ipairs({ ... }) do
    for name, value in pairs(part) do
      fields[name] = value
    end
  end
  return fields
end

local function pick(from, names)
  local fields = {}
  for name in string.gmatch(names, "%S+") do
    fields[name] = from[name]
  end
  return fields
end

local function checked(...)
  if ... == FAILURE then
    error(select(2, ...), 2)
  end
  return ...
end

local function raising(hostFunction)
  return function(...)
    return checked(hostFunction(...))
  end
end

local function allRaising(hostFunctions)
  for name, hostFunction in pairs(hostFunctions) do
    hostFunctions[name] = raising(hostFunction)
  end
  return hostFunctions
end

-- The base library

local function guarded(change)
  return function(target, ...)
    if contents[target] then
      error(READ_ONLY, 0)
    end
    return change(target, ...)
  end
end

local function nextField(target, ...)
  return next(contents[target] or target, ...)
end

-- As in Redis, a command's error is caught as its text.
local function caught(ok, ...)
  if not ok and type((...)) == "table" and type(rawget((...), "err")) == "string" then
    return false, rawget((...), "err")
  end
  return ok, ...
end

local COLLECTOR_REQUESTS = { collect = true, count = true, step = true }

local base = merge(pick(_G, "_VERSION assert error gcinfo getmetatable ipairs rawequal select tonumber type unpack"), {
  rawset = guarded(rawset),
  setmetatable = guarded(setmetatable),
  next = nextField,
  -- LuaJIT jumps to __tostring. Were that its own tostring, the two would loop where no hook runs.
  tostring = function(...)
    if type((...)) == "table" then
      return (tostring(...))
    end
    return tostring(...)
  end,
  rawget = function(target, ...)
    return rawget(contents[target] or target, ...)
  end,
  pairs = function(target)
    if contents[target] then
      return nextField, target, nil
    end
    return pairs(target)
  end,
  pcall = function(...)
    return caught(pcall(...))
  end,
  -- The hook that ends a script is off while the handler of its error runs.
  xpcall = function(body, handler)
    return xpcall(body, function(problem)
      return abortion() or handler(problem)
    end)
  end,
  -- No script may stop or tune the collector for the others.
  collectgarbage = function(request, ...)
    if request == nil or COLLECTOR_REQUESTS[request] then
      return collectgarbage(request, ...)
    end
    return 0
  end,
})

local compile = raising(host.compile)

local function loaders(environment)
  local function loadstring(...)
    local chunk = compile(...)
    if type(chunk) == "string" then
      return nil, chunk
    end
    return setfenv(chunk, environment)
  end
  local function load(read, name)
    local pieces = {}
    for piece in read do
      if piece == "" then
        break
      end
      insert(pieces, piece)
    end
    return loadstring(concat(pieces), name or "=(load)")
  end
  return { loadstring = loadstring, load = load }
end

-- A chain of coroutines with no Lua code in it would nest on the C stack unseen.
local function ofLuaFunction(name, make)
  return function(body)
    if type(body) ~= "function" or getinfo(body, "S").what ~= "Lua" and getinfo(body, "S").what ~= "main" then
      error("bad argument #1 to '" .. name .. "' (Lua function expected)", 2)
    end
    return make(body)
  end
end

-- So would a sort that has sort itself as its comparison.
local function watchedSort(...)
  return sort(...)
end

local strings = merge(string, { gfind = string.gmatch })
local cjson = merge(allRaising(host.cjson), {
  encode = raising(host.encode),
  decode = raising(host.decode),
  null = NULL,
  _NAME = "cjson",
  _VERSION = "2.1.0",
})
cjson.new = function()
  return merge(cjson)
end

local libraries = {
  bit = readOnly(bit),
  cjson = readOnly(cjson),
  cmsgpack = readOnly(allRaising(host.cmsgpack)),
  coroutine = readOnly(merge(pick(coroutine, "resume running status yield"), {
    create = ofLuaFunction("create", create),
    wrap = ofLuaFunction("wrap", wrap),
  })),
  math = readOnly(merge(math, { mod = math.fmod, random = raising(host.random), randomseed = raising(host.randomseed) })),
  string = readOnly(strings),
  struct = readOnly(allRaising(host.struct)),
  table = (readOnly(merge(pick(table, "concat foreach foreachi getn maxn remove"), {
    insert = guarded(insert),
    sort = watchedSort,
  }))),
}

debug.setmetatable("", { __index = strings, __metatable = readOnly({ __index = libraries.string }) })

-- The redis table

local function onlyString(make)
  return function(...)
    if select("#", ...) ~= 1 or type((...)) ~= "string" then
      return { err = "ERR wrong number or type of arguments" }
    end
    return make(...)
  end
end

local major, minor, patch = match(version, "(%d+)%.(%d+)%.(%d+)")

local common = {
  log = raising(host.log),
  LOG_DEBUG = 0,
  LOG_VERBOSE = 1,
  LOG_NOTICE = 2,
  LOG_WARNING = 3,
  REDIS_VERSION = version,
  REDIS_VERSION_NUM = major * 65536 + minor * 256 + patch,
}

local redis = merge(common, allRaising(pick(host, "acl_check_cmd set_repl setresp sha1hex")), {
  call = function(...)
    local reply, problem = call(...)
    if problem then
      error(problem, 2)
    end
    return reply
  end,
  pcall = function(...)
    local reply, problem = call(...)
    if type(problem) == "string" then
      error(problem, 2)
    end
    return problem or reply
  end,
  status_reply = onlyString(function(text)
    return { ok = text }
  end),
  error_reply = onlyString(function(text)
    local code, message = match(text, "^%-?([^ ]*) (.*)")
    message = match(message or match(text, "^%-?(.*)"), "^[\r\n]*(.*[^\r\n])") or ""
    return { err = (code or "ERR") .. " " .. message }
  end),
  REPL_NONE = 0,
  REPL_AOF = 1,
  REPL_REPLICA = 2,
  REPL_SLAVE = 2,
  REPL_ALL = 3,
})

-- The environments

local function environment(api)
  local globals = setmetatable(merge(base, libraries, { redis = readOnly(api) }), STRICT)
  local proxy, metatable = readOnly(globals)
  globals._G = proxy
  for name, loader in pairs(loaders(proxy)) do
    globals[name] = loader
  end
  return proxy, globals, metatable
end

local forScripts, scriptGlobals = environment(merge(redis, {
  replicate_commands = function()
    return true
  end,
  breakpoint = function()
    return false
  end,
  debug = function() end,
}))
local forFunctions, functionGlobals, functionMetatable = environment(redis)

local loadingApi = setmetatable(merge(common, { register_function = raising(host.register_function) }), STRICT)
local loadingGlobals = setmetatable({ redis = readOnly(loadingApi) }, STRICT)

local function position()
  for level = 3, 30 do
    local frame = getinfo(level, "Sl")
    if frame and frame.currentline > 0 and frame.source ~= "=sandbox" then
      return frame.source .. ":" .. frame.currentline
    end
  end
end

local function describeError(problem)
  if type(problem) ~= "table" then
    return { "ERR " .. tostring(problem), position() }
  end
  return { rawget(problem, "err"), position(), rawget(problem, "ignore_error_stats_update") == true }
end

local function adopt(script)
  return setfenv(script, forScripts)
end

local function runLibrary(library)
  functionMetatable.__index = loadingGlobals
  setfenv(library, forFunctions)()
end

local function endLibrary()
  functionMetatable.__index = functionGlobals
end

-- Java takes this hook, and puts it back when a script must end.
debug.sethook(function()
  local reason = abortion()
  if reason then
    error({ err = reason })
  end
end, "", 1000)

return describeError, scriptGlobals, adopt, runLibrary, endLibrary, "KEYS", "ARGV"
