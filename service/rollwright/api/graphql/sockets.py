"""GraphQL over WebSocket: Strawberry speaks the protocol, and the planner runs the operations."""

import asyncio
from collections.abc import AsyncGenerator, Callable, Sequence
from contextlib import aclosing, suppress
from datetime import timedelta
from sys import getsizeof
from typing import Annotated, Any, Literal

import msgspec
from graphql import GraphQLError
from msgspec.json import encode
from starlette.types import Message, Receive, Scope, Send
from starlette.websockets import WebSocketDisconnect
from strawberry.asgi import GraphQL
from strawberry.subscriptions import GRAPHQL_TRANSPORT_WS_PROTOCOL
from strawberry.types.execution import ExecutionResult, PreExecutionError

from rollwright import limits
from rollwright.api.graphql.http import GraphQLRequest
from rollwright.api.messages import DECODED_PER_BYTE, LARGE_REQUEST_BYTES
from rollwright.callers import holding
from rollwright.errors import Code
from rollwright.memory import Charge
from rollwright.planner import LocatedError, Planner, RequestError, Scheduler, masked
from rollwright.planner.variables import MALFORMED_JSON
from rollwright.turns import next_turn

Observe = Callable[[str | None, Sequence[Code]], None]
_OPERATION_BYTES = 6 * 1024
"""Its task and generators. A socket's first operation counts as part of the socket."""


class _Frame(msgspec.Struct):
    type: Literal["connection_init", "ping", "pong", "subscribe", "complete"]
    # A close reason may quote it, and has room for 123 bytes.
    id: Annotated[str, msgspec.Meta(pattern=r"^[ -~]{1,90}$")] | None = None
    payload: msgspec.Raw = msgspec.Raw(b"null")


class _SocketError(GraphQLError):
    def __init__(self, located: LocatedError) -> None:
        super().__init__(located.error.message)
        self._located = located

    @property
    def formatted(self) -> Any:
        return self._located.formatted


class _Socket:
    operations = 0


def _forget_cancellation(task: asyncio.Task[Any]) -> None:
    """Until it is asked for, its traceback keeps the task's frames and answer in a cycle."""
    with suppress(asyncio.CancelledError):
        task.exception()


class _PlannedSchema:
    """The one method of a schema that Strawberry's protocol handler calls."""

    def __init__(self, planner: Planner, observe: Observe) -> None:
        self._planner = planner
        self._observe = observe

    async def stream(
        self, query: str, *, variable_values: Any, context_value: _Socket, **named: Any
    ) -> AsyncGenerator[ExecutionResult]:
        if task := asyncio.current_task():
            task.add_done_callback(_forget_cancellation)
        json = variable_values["json"]
        return self._results(context_value, query, named["operation_name"], json)

    async def _results(
        self, socket: _Socket, query: str, name: str | None, json: msgspec.Raw
    ) -> AsyncGenerator[ExecutionResult]:
        socket.operations += 1
        try:
            if socket.operations > limits.SUBSCRIPTIONS_PER_SOCKET:
                message = f"A socket runs at most {limits.SUBSCRIPTIONS_PER_SOCKET} operations."
                raise RequestError.of(Code.LIMIT_EXCEEDED, message)
            size = getsizeof(query) + getsizeof(name) + DECODED_PER_BYTE * len(json)
            size += _OPERATION_BYTES * (socket.operations > 1)
            with holding(Charge(size)):
                operation = await self._planner.operation(query, name)
                answers = operation.subscribe(operation.variables.read(json))
                async with aclosing(answers):
                    async for answer in answers:
                        errors = self._observed(answer.operation, answer.errors)
                        yield ExecutionResult(answer.data, errors)
        except Exception as error:
            refusal = (
                error.errors if isinstance(error, RequestError) else [LocatedError(masked(error))]
            )
        else:
            return
        finally:
            socket.operations -= 1
        yield PreExecutionError(None, self._observed(None, refusal))

    def _observed(
        self, operation: str | None, errors: Sequence[LocatedError]
    ) -> list[GraphQLError]:
        self._observe(operation, [located.error.code for located in errors])
        return [_SocketError(located) for located in errors]


class GraphQLOverWebSocket(GraphQL[_Socket, None]):
    def __init__(
        self, planner: Planner, scheduler: Scheduler, origins: Sequence[str], observe: Observe
    ) -> None:
        planned: Any = _PlannedSchema(planner, observe)
        super().__init__(
            planned,
            subscription_protocols=[GRAPHQL_TRANSPORT_WS_PROTOCOL],
            connection_init_wait_timeout=timedelta(seconds=10),
            # Counted above instead, so that the refusal has a code.
            max_subscriptions_per_connection=None,
        )
        self._origins = origins
        self._scheduler = scheduler

    def is_websocket_origin_allowed(self, request: Any, origin: str) -> bool:
        return "*" in self._origins or origin in self._origins

    async def get_context(self, request: Any, response: Any) -> _Socket:
        return _Socket()

    def encode_json(self, data: object) -> str:
        return encode(data).decode()

    def decode_json(self, data: str | bytes) -> object:
        """Checks more than Strawberry's handler does, and leaves the variables undecoded."""
        try:
            frame = msgspec.json.decode(data, type=_Frame)
            message: dict[str, object] = {"type": frame.type}
            if frame.id is not None:
                message["id"] = frame.id
            if frame.type == "subscribe":
                request = msgspec.json.decode(frame.payload, type=GraphQLRequest)
                message["payload"] = {
                    "query": request.query or "",
                    "operationName": request.operation_name,
                    # The handler wants a dict. A copy, or it would hold the whole message.
                    "variables": {"json": request.variables.copy()},
                }
        except msgspec.ValidationError:
            return None  # The handler refuses this as a message, and not as JSON.
        except MALFORMED_JSON:
            raise ValueError("Malformed message") from None
        return message

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Takes a caller's messages one at a time, and no faster than it reads the answers."""
        sending = asyncio.Lock()

        async def send_in_turn(message: Message) -> None:
            try:
                async with sending:
                    await send(message)
            except OSError:
                pass  # The caller has gone, as `receive` is about to say.

        async def send_charged(message: Message) -> None:
            text = message.get("text", "")
            if len(text) < LARGE_REQUEST_BYTES:
                return await send_in_turn(message)
            with holding(Charge(len(text) + getsizeof(text))):  # The answer, and its text.
                return await send_in_turn(message)

        async def receive_in_turn() -> Message:
            async with sending:
                pass
            message = await receive()
            is_large = len(message.get("text") or "") > LARGE_REQUEST_BYTES // 4
            await (self._scheduler.take_turn() if is_large else next_turn())
            return message

        with suppress(WebSocketDisconnect):
            await super().__call__(scope, receive_in_turn, send_charged)
