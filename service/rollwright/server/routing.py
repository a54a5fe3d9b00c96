"""Takes a request to its endpoint."""

from collections.abc import Awaitable, Mapping

from starlette.responses import RedirectResponse
from starlette.routing import Router, WebSocketRoute, compile_path
from starlette.types import ASGIApp, Lifespan, Receive, Scope, Send

_PAGES = ("/docs", "/graphiql")


def routed(
    endpoints: Mapping[str, ASGIApp],
    not_found: ASGIApp,
    sockets: ASGIApp,
    prefix: str,
    lifespan: Lifespan[object],
) -> ASGIApp:
    """A gateway may strip the prefix or leave it on, so each path is served with and without it.

    Starlette's router would cost a tenth of a lookup, so it gets only WebSockets and the lifespan.
    """
    # A page's links are relative, so it has one address. So is the redirect, to keep any prefix.
    redirects = {f"{page}/": RedirectResponse(f"..{page}") for page in _PAGES}
    starts = dict.fromkeys(["", prefix])
    apps: dict[str, ASGIApp] = {prefix: RedirectResponse(f"{prefix}/")} if prefix else {}
    for paths in (redirects, endpoints):
        apps |= {start + path: app for path, app in paths.items() for start in starts}
    fixed = {path: app for path, app in apps.items() if "{" not in path}
    patterns = [(compile_path(path)[0].match, app) for path, app in apps.items() if "{" in path]
    others = Router(
        [WebSocketRoute(f"{start}/graphql", sockets) for start in starts],
        redirect_slashes=False,
        lifespan=lifespan,
    )

    def app(scope: Scope, receive: Receive, send: Send) -> Awaitable[None]:
        if scope["type"] != "http":
            return others(scope, receive, send)
        path = scope["path"].removeprefix(scope.get("root_path", ""))
        if endpoint := fixed.get(path):
            scope["path_params"] = {}
            return endpoint(scope, receive, send)
        for match, endpoint in patterns:
            if found := match(path):
                scope["path_params"] = found.groupdict()
                return endpoint(scope, receive, send)
        return not_found(scope, receive, send)

    return app
