"""What is said to Redis, and what its replies mean. A log is a list of operation id + data."""

import hashlib
from collections.abc import Callable
from typing import Any, NamedTuple, cast

import hiredis

from rollwright import limits
from rollwright.store.failures import Problem, UnavailableError, log_too_long
from rollwright.store.interface import OPERATION_BYTES, TOMBSTONE, Appended

PREFIX = b"rollwright:1:"

# hiredis declares a tuple of one word, and takes any number.
pack = cast("Callable[[tuple[bytes | str | int, ...]], bytes]", hiredis.pack_command)

CREATE_LUA = """
if redis.call('EXISTS', KEYS[1]) == 1 then return 0 end
redis.call('RPUSH', KEYS[1], ARGV[1])
redis.call('EXPIRE', KEYS[1], ARGV[2])
return 1
"""

# Stands in for the script above near capacity, so that a retry still finds its first result.
CREATE_WHEN_FULL_LUA = "return redis.call('EXISTS', KEYS[1]) - 1"

LENGTH_LUA = f"""
local function length()
  local first = redis.call('LRANGE', KEYS[1], 0, 0)[1]
  if not first or string.sub(first, 1, {OPERATION_BYTES}) == '{TOMBSTONE.decode()}' then
    return 0
  end
  return redis.call('LLEN', KEYS[1])
end
"""

MEASURE_LUA = LENGTH_LUA + "return length()"

DELETE_LUA = f"""{LENGTH_LUA}
if length() == 0 or (ARGV[2] ~= '' and length() ~= tonumber(ARGV[2])) then return 0 end
local left = redis.call('PTTL', KEYS[1])
redis.call('PEXPIRE', KEYS[1], 0)
redis.call('RPUSH', KEYS[1], ARGV[1])
if left >= 0 then redis.call('PEXPIRE', KEYS[1], left) end
redis.pcall('PUBLISH', KEYS[1], '')
return 1
"""

APPEND_LUA = f"""{LENGTH_LUA}
local records = redis.call('LRANGE', KEYS[1], 0, -1)
if length() == 0 then return {Appended.MISSING.value} end
local operation = string.sub(ARGV[1], 1, {OPERATION_BYTES})
for _, record in ipairs(records) do
  if string.sub(record, 1, {OPERATION_BYTES}) == operation then
    return {Appended.DUPLICATE.value}
  end
end
if #records ~= tonumber(ARGV[3]) then return {Appended.MOVED.value} end
if #records >= {limits.LOG_ENTRIES} then return -1 end
redis.call('RPUSH', KEYS[1], ARGV[1])
redis.call('EXPIRE', KEYS[1], ARGV[2])
-- A user who may not publish has still written, and followers will find it by polling.
redis.pcall('PUBLISH', KEYS[1], '')
return {Appended.STORED.value}
"""

# A write that changes nothing, and that Redis accepts even when it is out of memory.
TOUCH_LUA = """
local left = redis.call('PTTL', KEYS[1])
if left > 0 then redis.call('PEXPIRE', KEYS[1], left) end
return 0
"""

SCRIPTS = (CREATE_LUA, CREATE_WHEN_FULL_LUA, APPEND_LUA, TOUCH_LUA, DELETE_LUA, MEASURE_LUA)
CREATE_SHA, CREATE_WHEN_FULL_SHA, APPEND_SHA, TOUCH_SHA, DELETE_SHA, MEASURE_SHA = (
    hashlib.sha1(script.encode(), usedforsecurity=False).hexdigest().encode() for script in SCRIPTS
)


class Command(NamedTuple):
    decode: Callable[[Any], object]
    writes: bool


def _decode_created(reply: int) -> object:
    return UnavailableError(Problem.FULL) if reply < 0 else reply == 1


def _decode_appended(reply: int) -> object:
    return log_too_long() if reply < 0 else Appended(reply)


CREATE = Command(_decode_created, writes=True)
APPEND = Command(_decode_appended, writes=True)
TOUCH = Command(int, writes=True)
DELETE = Command(bool, writes=True)
READ = Command(list, writes=False)
MEASURE = Command(int, writes=False)
# Counts as a write because it is sent after the checks that a write must pass.
PING = Command(bool, writes=True)
