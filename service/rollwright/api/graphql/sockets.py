"""GraphQL over WebSocket: Strawberry speaks the protocol, and the planner runs the operations."""

import asyncio
from collections.abc import AsyncGenerator, Callable, Sequence
from contextlib import aclosing, suppress
from datetime import timedelta
from json import JSONDecodeError
from typing import Annotated, Any, Literal

import msgspec
from graphql import GraphQLError
from starlette.types import Message, Receive, Scope, Send
from starlette.websockets import WebSocketDisconnect
from strawberry.asgi import GraphQL
from strawberry.subscriptions import GRAPHQL_TRANSPORT_WS_PROTOCOL
from strawberry.types.execution import ExecutionResult, PreExecutionError

from rollwright import limits
from rollwright.api.graphql.http import GraphQLRequest
from rollwright.api.messages import encode
from rollwright.errors import Code
from rollwright.planner import Answer, Fault, Planner, RequestError, masked
from rollwright.planner.variables import MALFORMED_JSON

Observe = Callable[[str | None, Sequence[Code]], None]
SLOWEST_SEND_SECONDS = 10


class _Frame(msgspec.Struct):
    type: Literal["connection_init", "ping", "pong", "subscribe", "complete"]
    # A close reason may quote it, and has room for 123 bytes.
    id: Annotated[str, msgspec.Meta(pattern=r"^[ -~]{1,90}$")] | None = None
    payload: msgspec.Raw = msgspec.Raw(b"null")


class _SocketError(GraphQLError):
    def __init__(self, fault: Fault) -> None:
        super().__init__(fault.error.message)
        self._fault = fault

    @property
    def formatted(self) -> Any:
        return self._fault.formatted


class _Socket:
    operations = 0


class _PlannedSchema:
    """The one method of a schema that Strawberry's protocol handler calls."""

    def __init__(self, planner: Planner, observe: Observe) -> None:
        self._planner = planner
        self._observe = observe

    async def stream(
        self, query: str, *, variable_values: Any, context_value: _Socket, **named: Any
    ) -> AsyncGenerator[ExecutionResult, None]:
        return self._results(context_value, query, named["operation_name"], variable_values)

    async def _results(
        self, socket: _Socket, query: str, name: str | None, json: msgspec.Raw
    ) -> AsyncGenerator[ExecutionResult, None]:
        socket.operations += 1
        try:
            if socket.operations > limits.SUBSCRIPTIONS_PER_SOCKET:
                message = f"A socket runs at most {limits.SUBSCRIPTIONS_PER_SOCKET} operations."
                raise RequestError.of(Code.LIMIT_EXCEEDED, message)
            operation = await self._planner.operation(query, name)
            variables = operation.variables.read(json)
            plan = await operation.plan(variables)
            if operation.kind != "subscription":
                yield self._result(plan.only_field, await plan.run(variables))
                return
            async with aclosing(plan.stream(variables)) as answers:
                async for answer in answers:
                    yield self._result(plan.only_field, answer)
        except Exception as error:
            faults = error.faults if isinstance(error, RequestError) else [Fault(masked(error))]
            yield PreExecutionError(None, self._observed(None, faults))
        finally:
            socket.operations -= 1

    def _result(self, operation: str | None, answer: Answer) -> ExecutionResult:
        return ExecutionResult(answer.data, self._observed(operation, answer.faults))

    def _observed(self, operation: str | None, faults: Sequence[Fault]) -> list[GraphQLError]:
        self._observe(operation, [fault.error.code for fault in faults])
        return [_SocketError(fault) for fault in faults]


class GraphQLOverWebSocket(GraphQL[_Socket, None]):
    def __init__(self, planner: Planner, origins: Sequence[str], observe: Observe) -> None:
        planned: Any = _PlannedSchema(planner, observe)
        super().__init__(
            planned,
            subscription_protocols=[GRAPHQL_TRANSPORT_WS_PROTOCOL],
            connection_init_wait_timeout=timedelta(seconds=10),
            # Counted above instead, so that the refusal has a code.
            max_subscriptions_per_connection=None,
        )
        self._origins = origins

    def is_websocket_origin_allowed(self, request: Any, origin: str) -> bool:
        return "*" in self._origins or origin in self._origins

    async def get_context(self, request: Any, response: Any) -> _Socket:
        return _Socket()

    def encode_json(self, data: object) -> str:
        return encode(data).decode()

    def decode_json(self, data: str | bytes) -> object:
        """Strawberry's handler trusts a message's shape, so it is checked here."""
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
                    "variables": request.variables,
                }
        except MALFORMED_JSON:
            raise JSONDecodeError("Malformed message", "", 0) from None
        return message

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Drops a listener that does not read what it is sent."""

        async def send_or_drop(message: Message) -> None:
            try:
                async with asyncio.timeout(SLOWEST_SEND_SECONDS):
                    await send(message)
            except TimeoutError:
                if not connection.expired():
                    connection.reschedule(0)
                raise WebSocketDisconnect from None

        with suppress(TimeoutError, WebSocketDisconnect):
            async with asyncio.timeout(None) as connection:
                await super().__call__(scope, receive, send_or_drop)
