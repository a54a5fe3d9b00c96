-- Makes wrk send a fresh request each time, check every answer, and finish the requests that are
-- under way when the time is up, so that all of the server's work is counted.
local ffi = require("ffi")
ffi.cdef([[
  typedef struct { long seconds, nanoseconds; } moment;
  int clock_gettime(int, moment *);
  int getpid(void);
  int kill(int, int);
]])
local MONOTONIC, INTERRUPT = 1, 2
local moment = ffi.new("moment")

local function now()
  ffi.C.clock_gettime(MONOTONIC, moment)
  return tonumber(moment.seconds) + tonumber(moment.nanoseconds) / 1e9
end

-- Returns a function that fills in each <name> of the text.
local function template(text, draws)
  local parts, holes = {}, {}
  for before, name in text:gmatch("(.-)<(%a+)>") do
    parts[#parts + 1] = before
    parts[#parts + 1] = ""
    holes[#holes + 1] = draws[name]
  end
  parts[#parts + 1] = text:match("([^>]*)$")
  return function()
    for index, draw in ipairs(holes) do parts[2 * index] = draw() end
    return table.concat(parts)
  end
end

local seconds, connections, opening, head, path, body, top_score, sets, stride, set, digits
local count, resting = 0, 0

function init(arguments)
  local given = {}
  for _, argument in ipairs(arguments) do
    local name, value = argument:match("^([%w_]+)=(.*)$")
    given[name] = value
  end
  local attributes = {}
  for name in given.attributes:gmatch("%S+") do attributes[#attributes + 1] = name end
  seconds, connections = tonumber(given.seconds), tonumber(given.connections)
  opening, top_score = given.opening, tonumber(given.top_score)
  local sessions = tonumber(given.sessions)
  math.randomseed(tonumber(given.run))
  -- A set of scores is the digits of one number. A stride that shares no factor with the count of
  -- sets visits every set before it repeats one.
  sets = top_score ^ #attributes
  stride = math.floor(sets * 0.6180339887 / top_score) * top_score + 7
  set = math.floor(math.random() * sets)
  local draws = {
    attribute = function() return attributes[math.random(#attributes)] end,
    seed = function() return given.run .. "-" .. count end,
    session = function() return string.format("%032x", math.random(sessions) - 1) end,
    score = function()
      local digit = digits % top_score
      digits = (digits - digit) / top_score
      return digit + 1
    end,
  }
  path, body = template(given.method .. " " .. given.path, draws), template(given.body, draws)
  head = " HTTP/1.1\r\nHost: " .. wrk.headers.Host .. "\r\n" .. given.headers .. "Content-Length: "
  failures, first_failure, elapsed = 0, "", 0
end

local started

function request()
  -- wrk asks for one request that it only inspects.
  if count <= 1 then started = now() end
  if now() - started > seconds then
    resting = resting + 1
    if resting == connections then
      elapsed = now() - started
      ffi.C.kill(ffi.C.getpid(), INTERRUPT) -- wrk's own way to stop early and report.
    end
    return ""
  end
  count, set = count + 1, (set + stride) % sets
  digits = set
  local text = body()
  return path() .. head .. #text .. "\r\n\r\n" .. text
end

-- A GraphQL server puts "errors" before or after "data", so all of an answer is searched.
-- Only an answer of some kilobytes is compressed, which no refusal of these requests is.
function response(status, _, answer)
  if status == 200 and answer:sub(1, 2) == "\31\139" then return end
  if status ~= 200 or answer:sub(1, #opening) ~= opening or answer:find('"errors":', 1, true) then
    failures = failures + 1
    if failures == 1 then first_failure = status .. " " .. answer:sub(1, 400) end
  end
end

local worker

function setup(thread) worker = thread end

function done(summary, latency)
  local errors = summary.errors
  local failed = worker:get("failures") + errors.connect + errors.read + errors.write + errors.timeout
  print("RESULT", summary.requests, worker:get("elapsed"), latency:percentile(99), failed)
  print(worker:get("first_failure"))
end
