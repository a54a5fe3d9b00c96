-- Writes to a log. This follows reads.lua and shares.lua.
-- ARGV has a write's own arguments, then four that ServerInfo.words adds to every write:
-- the ledger's prefix, the time, the free bytes and the client's share.

local record, ttl, after, client = ARGV[1], tonumber(ARGV[2]), tonumber(ARGV[3]), ARGV[4]
local free, share = tonumber(ARGV[#ARGV - 1]), tonumber(ARGV[#ARGV])
local own_arguments = #ARGV - 4

-- A user who may not publish has still written, and followers will find it by polling.
local function announce()
  redis.pcall('PUBLISH', name, '')
end

-- Runs `write` if it fits, and gives `outcome`. A ledger that Redis keeps from us stops no write,
-- and the reply says that it went uncounted.
local function store(size, write, outcome, is_new)
  if size > free then return FULL end
  local is_counted = share and client ~= ''
  if not is_counted then
    write()
    if not is_new then pcall(renew, name, ttl) end
    return outcome
  end
  local has_ledger, refusal = pcall(refusal_for, client, size, share)
  if has_ledger and refusal then return refusal end
  write()
  if has_ledger and pcall(charge, name, client, size, ttl, is_new) then return outcome end
  return outcome + UNCOUNTED
end

local function push()
  if record ~= '' then redis.call('RPUSH', name, record) end
  redis.call('EXPIRE', name, ttl)
end

local function create()
  if redis.call('EXISTS', name) == 1 then return 0 end
  return store(#record + LOG_OVERHEAD, push, 1, true)
end

local function append()
  local entries = length()
  if entries == 0 then return MISSING end
  if entries ~= after then return STALE end
  local size, revision = #record + ENTRY_OVERHEAD, tonumber(ARGV[6])
  if revision and revision ~= index_revision() then return STALE end
  for at = 7, own_arguments, 2 do
    local old = redis.call('HGET', index, ARGV[at])
    size = size + math.max(#ARGV[at + 1] - (old and #old or -#ARGV[at] - ENTRY_OVERHEAD), 0)
  end
  return store(tonumber(ARGV[5]) or size, function()
    push()
    if revision then
      redis.call('HSET', index, '', revision + 1)
      for at = 7, own_arguments, 2 do redis.call('HSET', index, ARGV[at], ARGV[at + 1]) end
      redis.call('EXPIRE', index, ttl)
    end
    if record ~= '' then announce() end
  end, STORED, false)
end

local function delete()
  local entries = length()
  if entries == 0 or (after and entries ~= after) then return 0 end
  local left = redis.call('PTTL', name)
  -- Removes the list. Once a script has written, Redis lets it go on even if it is out of memory.
  redis.call('PEXPIRE', name, 0)
  redis.call('RPUSH', name, record)
  if left >= 0 then redis.call('PEXPIRE', name, left) end
  redis.pcall('PEXPIRE', index, 0)
  announce()
  pcall(charge_only_tombstone, name)
  return 1
end

-- A write that changes nothing, and that Redis accepts even when it is out of memory.
-- Gives 1 if the entry at a position has this operation id.
local function touch()
  local left = redis.call('PTTL', name)
  if left > 0 then redis.call('PEXPIRE', name, left) end
  local operation, entry = ARGV[1], redis.call('LRANGE', name, ARGV[2], ARGV[2])[1] or ''
  return string.sub(entry, 1, #operation) == operation and 1 or 0
end
