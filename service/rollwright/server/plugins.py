"""Serves the Foundry VTT module and the Owlbear Rodeo extension."""

import re
from functools import cache
from io import BytesIO
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from msgspec.json import encode

from rollwright.api.messages import Endpoint, Request, Response
from rollwright.errors import invalid_input
from rollwright.server.pages import WEB_FOLDER, file_endpoint
from rollwright.server.settings import Settings
from rollwright.version import __version__

_DESCRIPTION = "Characters and dice for the whole table. Every player's browser verifies each roll."
_MODULE_FILES = ("foundry/rollwright.js", "foundry/rollwright.css", "client/licenses.txt")
_EXTENSION_FILES = (
    "action.svg",
    "popover.html",
    "popover.js",
    "popover.css",
    "background.html",
    "background.js",
)
_HOST = re.compile(r"([\w.-]{1,253}|\[[\da-fA-F:.]{2,45}\])(:\d{1,5})?", re.ASCII)


def plugin_endpoints(settings: Settings) -> list[Endpoint]:
    def prefix_of(request: Request) -> str:
        return settings.prefix or request.root_path

    def module_manifest(request: Request) -> bytes:
        origin = settings.public_origin.removesuffix("/") or _origin_called(request)
        return encode(_foundry_manifest(origin + prefix_of(request)))

    # These two may hold an address from the caller's headers, so no cache may store them.
    async def module_json(request: Request) -> Response:
        return Response(module_manifest(request))

    async def module_zip(request: Request) -> Response:
        archive = _zipped({"module.json": module_manifest(request)}, onto=_zipped_module_files())
        return Response(archive, content_type=b"application/zip")

    async def extension_json(request: Request) -> Response:
        return Response(encode(_owlbear_manifest(prefix_of(request))), cache_control=b"no-cache")

    return [
        Endpoint("/foundry/module.json", "other", {"GET": module_json}),
        Endpoint("/foundry/module.zip", "other", {"GET": module_zip}),
        Endpoint("/owlbear/manifest.json", "other", {"GET": extension_json}),
        *(file_endpoint(f"/owlbear/{name}", f"owlbear/{name}") for name in _EXTENSION_FILES),
    ]


def _origin_called(request: Request) -> str:
    """The origin that the caller used. A gateway that changes it says what it was."""

    def first(name: bytes) -> str:
        return request.headers.get(name, b"").decode("latin-1").partition(",")[0].strip()

    host = first(b"x-forwarded-host") or first(b"host")
    if not _HOST.fullmatch(host):
        raise invalid_input(
            "The request names no valid host. The operator can set --public-origin."
        )
    scheme = "https" if first(b"x-forwarded-proto").lower() == "https" else "http"
    return f"{scheme}://{host}"


def _foundry_manifest(service: str) -> dict[str, Any]:
    return {
        "id": "rollwright",
        "title": "Rollwright",
        "description": _DESCRIPTION,
        "version": __version__,
        "compatibility": {"minimum": "13"},
        "esmodules": ["rollwright.js"],
        "styles": ["rollwright.css"],
        # The module finds the service here.
        "url": f"{service}/",
        "manifest": f"{service}/foundry/module.json",
        "download": f"{service}/foundry/module.zip",
    }


def _owlbear_manifest(prefix: str) -> dict[str, Any]:
    """Owlbear Rodeo puts the manifest's own origin before each path."""
    return {
        "name": "Rollwright",
        "description": _DESCRIPTION,
        "version": __version__,
        "manifest_version": 1,
        "icon": f"{prefix}/styles/icon.svg",
        "action": {
            "title": "Rollwright",
            "icon": f"{prefix}/owlbear/action.svg",
            "popover": f"{prefix}/owlbear/popover.html",
            "width": 420,
            "height": 720,
        },
        "background_url": f"{prefix}/owlbear/background.html",
        "permissions": [{"name": "clipboard-write", "reason": "To copy sheets and links."}],
    }


@cache
def _zipped_module_files() -> bytes:
    return _zipped({Path(name).name: (WEB_FOLDER / name).read_bytes() for name in _MODULE_FILES})


def _zipped(files: dict[str, bytes], onto: bytes = b"") -> bytes:
    buffer = BytesIO(onto)
    with ZipFile(buffer, "a") as archive:
        for name, content in files.items():
            # A fixed date, so that every replica gives the same bytes.
            entry = ZipInfo(name)
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, content, ZIP_DEFLATED)
    return buffer.getvalue()
