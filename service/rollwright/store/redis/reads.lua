-- Reads of a log, which is the list KEYS[1]. commands.py puts the constants before this, and one
-- call after it.

local name = KEYS[1]
-- A hash in the log's slot. Its field '' is its revision.
local index = 'rollwright:index:1:{' .. name .. '}'

local function index_revision()
  return tonumber(redis.call('HGET', index, '')) or 0
end

-- 0 for a log that is missing or deleted.
local function length()
  local first = redis.call('LRANGE', name, 0, 0)[1]
  if not first or string.sub(first, 1, #TOMBSTONE) == TOMBSTONE then return 0 end
  return redis.call('LLEN', name)
end

-- The two reads give false if they would give more bytes than their first argument allows.
local function read_small()
  local found, left = {}, tonumber(ARGV[1])
  for at = tonumber(ARGV[2]), tonumber(ARGV[3]) do
    local entry = redis.call('LRANGE', name, at, at)[1]
    if not entry then break end
    left = left - #entry - ENTRY_OVERHEAD
    if left < 0 then return false end
    found[#found + 1] = entry
  end
  return found
end

local function look_up()
  local found, left = {length(), index_revision()}, tonumber(ARGV[1]) or math.huge
  for at = 2, #ARGV do
    found[at + 1] = redis.call('HGET', index, ARGV[at])
    left = left - #(found[at + 1] or '')
  end
  return left >= 0 and found
end
