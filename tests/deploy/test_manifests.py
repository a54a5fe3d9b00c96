"""scripts/drill also runs these files through kustomize and Docker Compose."""

import re
import shutil

import kubernetes_validate
import pytest
import yaml

from rollwright.rules.catalog import load_catalog
from rollwright.server.proxies import Proxies
from rollwright.server.settings import Settings, flag_of, read_settings, variables_of
from rollwright.shapes import public_fields
from tests.support.server import ROOT

DEPLOY = ROOT / "deploy"
COMPOSE = yaml.safe_load((DEPLOY / "compose.yaml").read_text())
KUSTOMIZATION = yaml.safe_load((DEPLOY / "kustomization.yaml").read_text())
RESOURCES = [
    resource
    for name in KUSTOMIZATION["resources"]
    for resource in yaml.safe_load_all((DEPLOY / name).read_text())
]
PODS = {r["kind"]: r["spec"]["template"] for r in RESOURCES if "template" in r["spec"]}
LAST_REQUESTS_SECONDS = 10


def settings_from(environment):
    known = {name for field in public_fields(Settings) for name in variables_of(field.name)}
    assert set(environment) <= known
    image = dict(re.findall(r"(ROLLWRIGHT_\w+)=(\S+)", (ROOT / "Dockerfile").read_text()))
    settings = read_settings({}, image | environment)
    assert (settings.host, settings.require_store) == ("0.0.0.0", True)
    return settings


@pytest.mark.parametrize("resource", RESOURCES, ids=lambda resource: resource["kind"])
def test_a_resource_fits_the_kubernetes_schema(resource):
    assert kubernetes_validate.validate(resource, "1.33", strict=True)


def test_every_selector_finds_a_pod():
    labels = [pod["metadata"]["labels"] for pod in PODS.values()]
    for spec in (resource["spec"] for resource in RESOURCES):
        if selector := spec.get("selector") or spec.get("podSelector"):
            assert selector.get("matchLabels", selector) in labels


def test_the_pod_is_unready_before_its_drain_ends_and_is_not_killed_early(server):
    pod = PODS["Deployment"]["spec"]
    (container,) = pod["containers"]
    environment = {each["name"]: each["value"] for each in container["env"]}
    environment |= [each.split("=", 1) for each in KUSTOMIZATION["secretGenerator"][0]["literals"]]
    drain = settings_from(environment).drain_seconds
    readiness = container["readinessProbe"]
    assert readiness["periodSeconds"] * readiness["failureThreshold"] < drain
    assert drain + LAST_REQUESTS_SECONDS < pod["terminationGracePeriodSeconds"]
    for probe in ("startupProbe", "livenessProbe", "readinessProbe"):
        assert server.http.get(container[probe]["httpGet"]["path"]).status_code == 200


def test_compose_publishes_only_the_gateway_and_lets_replicas_drain():
    services = COMPOSE["services"]
    assert [name for name, service in services.items() if "ports" in service] == ["gateway"]
    assert set(services["gateway"]["networks"]).isdisjoint(services["redis"]["networks"])
    settings = settings_from(services["rollwright"]["environment"])
    grace = int(services["rollwright"]["stop_grace_period"].removesuffix("s"))
    assert settings.drain_seconds + LAST_REQUESTS_SECONDS < grace
    assert f"server rollwright:{settings.port} " in (DEPLOY / "nginx.conf").read_text()


def shipped_environments():
    (container,) = PODS["Deployment"]["spec"]["containers"]
    in_pod = {each["name"]: each["value"] for each in container["env"]}
    return [COMPOSE["services"]["rollwright"]["environment"], in_pod]


@pytest.mark.parametrize("environment", shipped_environments(), ids=["Compose", "Kubernetes"])
def test_a_replica_believes_its_gateway_and_no_further(environment):
    settings = settings_from(environment | {"ROLLWRIGHT_STORE": "redis://a"})
    proxies = Proxies(settings.proxy_networks, settings.proxy_hops)
    for client in ("203.0.113.7", "192.168.1.20"):
        headers = [(b"x-forwarded-for", f"198.51.100.1, {client}".encode())]
        scope = {"client": ("172.18.0.2", 1), "headers": headers}
        assert proxies.client_of(scope, dict(headers)) == client


@pytest.mark.parametrize("environment", shipped_environments(), ids=["Compose", "Kubernetes"])
def test_a_replica_starts_with_or_without_packs_in_the_shipped_folder(environment, tmp_path):
    assert environment["ROLLWRIGHT_PACKS"] == "/packs"
    folder = shutil.copytree(DEPLOY / "packs", tmp_path / "packs")
    local = {"ROLLWRIGHT_STORE": "redis://a", "ROLLWRIGHT_PACKS": str(folder)}
    settings = settings_from(environment | local)
    assert "gist" in load_catalog(settings.packs_folder)
    shutil.copy(ROOT / "tests/fixtures/lantern.toml", folder)
    assert "lantern" in load_catalog(settings.packs_folder)


def test_the_operations_page_lists_every_setting_with_its_default():
    page = (ROOT / "docs/operations.md").read_text()
    rows = [line.split(" | ")[:3] for line in page.splitlines() if line.startswith("| `--")]
    expected = []
    for field in public_fields(Settings):
        default = str(getattr(Settings(), field.name)).lower()
        variables = ", ".join(f"`{name}`" for name in variables_of(field.name))
        flag = f"| `{flag_of(field.name)}`"
        expected.append([flag, variables, f"`{default}`" if default else "none"])
    assert rows == expected


@pytest.mark.parametrize(("session_days", "room_days"), [(1, 1), (30, 180), (60, 180), (200, 200)])
def test_longer_sessions_never_shorten_rooms(session_days, room_days):
    settings = read_settings({"ttl_seconds": str(session_days * 86_400)}, {})
    assert settings.room_seconds == room_days * 86_400
