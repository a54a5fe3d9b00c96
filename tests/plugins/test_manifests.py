"""The manifests name addresses that work, wherever the service stands."""

import re
from io import BytesIO
from urllib.parse import urljoin
from zipfile import ZipFile

import pytest
from starlette.applications import Starlette
from starlette.routing import Mount
from starlette.testclient import TestClient

import rollwright
from tests.support.nginx import Gateway
from tests.support.server import Server, run_command

MODULE, EXTENSION = "/foundry/module.json", "/owlbear/manifest.json"


def assert_installable(http, service):
    """Fetches all that each tabletop would."""
    answer = http.get(service + MODULE)
    module = answer.json()
    assert (module["url"], module["manifest"]) == (f"{service}/", service + MODULE)
    with ZipFile(BytesIO(http.get(module["download"]).content)) as archive:
        assert archive.read("module.json") == answer.content
        assert all(map(archive.read, [*module["esmodules"], *module["styles"], "licenses.txt"]))

    extension = http.get(service + EXTENSION).json()
    pages = [extension["action"]["popover"], extension["background_url"]]
    for path in [*pages, extension["icon"], extension["action"]["icon"]]:
        address = urljoin(service, path)
        assert address.startswith(f"{service}/")
        for link in re.findall(r'(?:src|href)="(.*?)"', http.get(address).raise_for_status().text):
            http.get(urljoin(address, link)).raise_for_status()


def test_both_install_with_no_settings(server):
    assert_installable(server.http, server.url)


def test_owlbear_takes_the_manifest(server):
    answer = server.http.get(EXTENSION, headers={"origin": "https://tabletop.test"})
    manifest = answer.json()
    assert answer.headers["access-control-allow-origin"] == "*"
    assert (manifest["manifest_version"], manifest["version"]) == (1, rollwright.__version__)
    assert len(manifest["name"]) <= 45
    assert len(manifest["description"]) <= 128


def test_behind_the_gateway_and_a_prefix_no_caller_changes_anothers_manifest(tmp_path):
    with Server(tmp_path, "--path-prefix", "/games/rw") as server, Gateway(server.port) as gateway:
        service = f"{gateway.url}/games/rw"
        for path in (MODULE, "/foundry/module.zip", EXTENSION):
            headers = {"host": "other.test", "x-forwarded-host": "other.test"}
            answer = gateway.http.get(service + path, headers=headers).raise_for_status()
            is_stored = answer.headers["cache-control"] != "no-store"
            assert is_stored == (path == EXTENSION)
        assert "other.test" not in answer.text
        assert_installable(gateway.http, service)
        behind_tls = gateway.http.get(service + MODULE, headers={"x-forwarded-proto": "https"})
        assert behind_tls.json()["url"] == f"{service}/".replace("http:", "https:")


def test_mounted_in_another_app(tmp_path):
    inner = rollwright.create_app(store=f"sqlite:///{tmp_path}/store.db")
    with TestClient(Starlette(routes=[Mount("/dice", inner)])) as http:
        assert_installable(http, "http://testserver/dice")


@pytest.mark.parametrize(
    ("headers", "url"),
    [
        ({"host": "[::1]:8000"}, "http://[::1]:8000/"),
        (
            {"x-forwarded-host": "a.test, b.test", "x-forwarded-proto": "HTTPS,http"},
            "https://a.test/",
        ),
        ({"host": "a.test", "x-forwarded-proto": "javascript"}, "http://a.test/"),
        ({"host": "a.test/path"}, None),
        ({"x-forwarded-host": "a.test@b.test"}, None),
    ],
)
def test_the_address_is_the_one_that_was_called(server, headers, url):
    answer = server.http.get(MODULE, headers=headers)
    assert (answer.status_code, answer.json().get("url")) == (200 if url else 400, url)


def test_a_public_origin_overrides_every_header(tmp_path):
    settings = {"public_origin": "https://dice.test/", "path_prefix": "rw"}
    app = rollwright.create_app(store=f"sqlite:///{tmp_path}/store.db", **settings)
    with TestClient(app, headers={"x-forwarded-host": "other.test"}) as http:
        assert_installable(http, "https://dice.test/rw")


@pytest.mark.parametrize("origin", ["dice.test", "https://dice.test/rw"])
def test_a_public_origin_is_checked(origin):
    result = run_command("serve", "--public-origin", origin)
    assert result.returncode
    assert "use https://HOST" in result.stderr
