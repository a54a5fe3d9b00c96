"""Takes a request to its gate."""

from collections.abc import Awaitable, Mapping

from starlette.responses import RedirectResponse
from starlette.routing import Route, Router, WebSocketRoute
from starlette.types import ASGIApp, Lifespan, Receive, Scope, Send


def routed(
    gates: Mapping[str, ASGIApp], sockets: ASGIApp, prefix: str, lifespan: Lifespan[object]
) -> ASGIApp:
    """A gateway may strip the prefix or leave it on.

    Starlette's router tries its patterns one by one, so paths without a variable are looked up.
    """
    fixed = {
        start + path: gate
        for path, gate in gates.items()
        for start in ("", prefix)
        if "{" not in path
    }
    if prefix:
        fixed[prefix] = RedirectResponse(f"{prefix}/")
    patterns = [Route(path, gate) for path, gate in gates.items() if "{" in path]
    router = Router(
        [*patterns, WebSocketRoute("/graphql", sockets)], redirect_slashes=False, lifespan=lifespan
    )

    def app(scope: Scope, receive: Receive, send: Send) -> Awaitable[None]:
        if scope["type"] == "http" and (gate := fixed.get(scope["path"])):
            return gate(scope, receive, send)
        scope["root_path"] = prefix
        return router(scope, receive, send)

    return app
