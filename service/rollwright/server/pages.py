"""Serves the page, the JavaScript client and the API explorers."""

from rollwright.api.messages import Endpoint


def page_endpoints() -> list[Endpoint]:
    return []
