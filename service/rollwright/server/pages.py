"""Serves the page, the JavaScript client and the API explorers."""

import gzip
import re
from functools import cache
from hashlib import sha256
from pathlib import Path

from rollwright.api.messages import GZIPPED, Endpoint, Request, Response, takes_gzip
from rollwright.errors import Code, RollwrightError

WEB_FOLDER = Path(__file__).parents[1] / "web"
_FOLDERS = ("client", "page", "styles", "explorers", "vendor")
_CONTENT_TYPES = {
    ".css": b"text/css; charset=utf-8",
    ".html": b"text/html; charset=utf-8",
    ".js": b"text/javascript; charset=utf-8",
    ".svg": b"image/svg+xml",
}
_OWN_FILES_ONLY = b"default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'none'; "
_PAGE_POLICY = _OWN_FILES_ONLY + b"require-trusted-types-for 'script'"
# The explorers write style attributes, and their style sheets hold their fonts and icons.
_EXPLORER_POLICY = (
    _OWN_FILES_ONLY + b"style-src 'self' 'unsafe-inline'; font-src data:; img-src 'self' data:"
)
# In HTML, a link that ends in `?v=` gets its file's hash, and browsers then keep that file.
_VERSIONED_LINK = re.compile(rb'(?<=")([\w./-]+)\?v=(?=")')
_FOR_GOOD = b"public, max-age=31536000, immutable"


def page_endpoints() -> list[Endpoint]:
    return [
        file_endpoint("/", "index.html"),
        file_endpoint("/worker.js", "worker.js"),
        file_endpoint("/client.js", "client.js"),
        file_endpoint("/graphiql", "graphiql.html", _EXPLORER_POLICY),
        file_endpoint("/docs", "docs.html", _EXPLORER_POLICY),
        *map(_folder_endpoint, _FOLDERS),
    ]


def file_endpoint(path: str, name: str, policy: bytes = _PAGE_POLICY) -> Endpoint:
    async def answer(request: Request) -> Response:
        return _response(request, WEB_FOLDER / name, policy)

    return Endpoint(path, "other", {"GET": answer})


def _folder_endpoint(folder: str) -> Endpoint:
    async def answer(request: Request) -> Response:
        file = _files_in(folder).get(request.path_values["name"])
        if file is None:
            raise RollwrightError(Code.NOT_FOUND, f"There is no such file in /{folder}.")
        return _response(request, file, _PAGE_POLICY)

    return Endpoint(f"/{folder}/{{name}}", "other", {"GET": answer})


@cache
def _files_in(folder: str) -> dict[str, Path]:
    return {_served_name(file): file for file in (WEB_FOLDER / folder).iterdir()}


def _served_name(file: Path) -> str:
    return file.name.removesuffix(".gz")


@cache
def _content(file: Path, decompress: bool) -> bytes:
    content = file.read_bytes()
    if file.suffix == ".html":
        return _VERSIONED_LINK.sub(
            lambda link: link[0] + _version(file.parent / link[1].decode()), content
        )
    return gzip.decompress(content) if decompress else content


@cache
def _version(file: Path) -> bytes:
    return sha256(file.read_bytes()).hexdigest()[:12].encode()


def _response(request: Request, file: Path, policy: bytes) -> Response:
    headers = [
        b"content-security-policy: " + policy,
        b"x-content-type-options: nosniff",
        b"referrer-policy: no-referrer",
    ]
    is_gzipped = file.suffix == ".gz"
    takes_gzipped = takes_gzip(request.headers)
    if is_gzipped and takes_gzipped:
        headers.append(GZIPPED)
    body = _content(file, is_gzipped and not takes_gzipped)
    # During an upgrade, a replica may be asked for another version than its own.
    is_versioned = request.query == b"v=" + _version(file)
    content_type = _CONTENT_TYPES.get(Path(_served_name(file)).suffix, b"text/plain; charset=utf-8")
    cache_control = _FOR_GOOD if is_versioned else b"no-cache"
    return Response(body, 200, content_type, cache_control, headers=headers, is_constant=True)
