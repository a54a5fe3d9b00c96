-- The ledger: who is charged for which log. Each primary has one, in three keys. They are not among
-- a script's KEYS, since in a cluster they lie in another slot of the same node.

local ledger, now = ARGV[#ARGV - 3], tonumber(ARGV[#ARGV - 2])
local clients = ledger .. 'clients' -- A hash: client -> bytes.
local charges = ledger .. 'charges' -- A hash: log's digest -> 'client:bytes,client:bytes'.
local expiries = ledger .. 'expiries' -- A sorted set: log's digest, by the second that it expires.

local function digest(name)
  return string.sub(redis.sha1hex(name), 1, 20)
end

local function charges_for(log)
  local found = {}
  for client, bytes in string.gmatch(redis.call('HGET', charges, log) or '', '(%d+):(%d+)') do
    found[client] = tonumber(bytes)
  end
  return found
end

local function give_back(client, bytes)
  if redis.call('HINCRBY', clients, client, 0 - bytes) <= 0 then
    redis.call('HDEL', clients, client)
  end
end

local function refund(log)
  local found = charges_for(log)
  redis.call('ZREM', expiries, log)
  redis.call('HDEL', charges, log)
  for client, bytes in pairs(found) do give_back(client, bytes) end
end

local function sweep(most)
  for _, log in ipairs(redis.call('ZRANGEBYSCORE', expiries, '-inf', now, 'LIMIT', 0, most)) do
    refund(log)
  end
end

local function held_by(client)
  return tonumber(redis.call('HGET', clients, client)) or 0
end

local function refusal_for(client, size, share)
  if held_by(client) + size <= share then return nil end
  sweep(500)
  local held = held_by(client)
  if held + size <= share then return nil end
  return held > 0 and SHARE_USED or FULL
end

-- Charges last as long as their log, and the ledger as long as its last charge.
local function keep(log, ttl)
  redis.call('ZADD', expiries, now + ttl, log)
  for _, key in ipairs({clients, charges, expiries}) do
    if redis.call('PTTL', key) < ttl * 1000 then redis.call('EXPIRE', key, ttl) end
  end
  sweep(8)
end

local function renew(name, ttl)
  local log = digest(name)
  if redis.call('HGET', charges, log) then keep(log, ttl) end
end

local function charge(name, client, size, ttl, is_new)
  local log = digest(name)
  if is_new then refund(log) end -- An expired log of this name may not have been swept.
  local found, parts = charges_for(log), {}
  found[client] = (found[client] or 0) + size
  for payer, bytes in pairs(found) do parts[#parts + 1] = payer .. ':' .. bytes end
  redis.call('HSET', charges, log, table.concat(parts, ','))
  redis.call('HINCRBY', clients, client, size)
  keep(log, ttl)
end

-- The tombstone stays charged, or creating and deleting in turn would fill the store.
local function charge_only_tombstone(name)
  local log = digest(name)
  local found, payer = charges_for(log), nil
  for client, bytes in pairs(found) do
    if not payer or bytes > found[payer] then payer = client end
  end
  if not payer then return end
  local kept = math.min(found[payer], LOG_OVERHEAD)
  redis.call('HSET', charges, log, payer .. ':' .. kept)
  found[payer] = found[payer] - kept
  for client, bytes in pairs(found) do give_back(client, bytes) end
end
