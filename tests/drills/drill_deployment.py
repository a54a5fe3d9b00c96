"""Builds and runs the image, and renders the manifests, with no Docker engine and no cluster."""

import json
import os
import shutil
import subprocess
from contextlib import contextmanager

import httpx
import kubernetes_validate
import psutil
import pytest
import yaml

from tests.support.redis import free_port, wait_until
from tests.support.server import ROOT, RestApi, scores_of

DEBIAN = ROOT / ".venv/drills/debian"
PYTHON = "/opt/python"
CERTIFICATES = "etc/ssl/certs/ca-certificates.crt"


def test_the_manifests_render(run, report):
    resources = list(yaml.safe_load_all(run("kustomize", "build", "deploy")))
    for resource in resources:
        kubernetes_validate.validate(resource, "1.33", strict=True)
    compose = yaml.safe_load(run("docker-compose", "--file", "deploy/compose.yaml", "config"))
    assert compose["services"]["gateway"]["ports"][0]["host_ip"] == "127.0.0.1"
    report(
        "Manifests",
        f"kustomize gave {len(resources)} valid resources."
        f" Docker Compose accepted {len(compose['services'])} services",
    )


def debian_folder(run):
    """The release that this machine's apt follows, from its mirror, with conda-forge's Python."""
    if not DEBIAN.exists():
        where = ("--format", "$(RELEASE) $(REPO_URI)", "Label: Debian")
        release, mirror = min(run("apt-get", "indextargets", *where).splitlines()).split()
        unfinished = DEBIAN.with_suffix(".new")
        unfinished.mkdir(parents=True, exist_ok=True)
        packages = "--include=ca-certificates"
        run("debootstrap", "--variant=minbase", packages, release, unfinished, mirror)
        where = ("--prefix", f"{unfinished}{PYTHON}", "--relocate-prefix", PYTHON)
        python = f"python={(ROOT / '.python-version').read_text().strip()}"
        run("micromamba", "create", "--yes", *where, "--channel", "conda-forge", python)
        unfinished.rename(DEBIAN)
    # pip must trust what this machine trusts, for the sake of a company's proxy.
    shutil.copy(f"/{CERTIFICATES}", DEBIAN / CERTIFICATES)
    return DEBIAN


@contextmanager
def serving(command, port):
    """Gives a client and the server's process."""
    with (
        subprocess.Popen(command) as runner,
        httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False) as http,
    ):

        def listeners():
            assert runner.poll() is None
            return [each for each in psutil.Process(runner.pid).children(True) if listens(each)]

        try:
            wait_until(listeners, "the container to listen", 60)
            yield http, listeners()[0]
        finally:
            for process in listeners():
                process.terminate()
            runner.wait(30)


def listens(process):
    try:
        return any(each.status == "LISTEN" for each in process.net_connections())
    except psutil.NoSuchProcess:
        return False


def test_the_image_answers_a_roll(tmp_path, redis, run, report):
    if os.geteuid() != 0:
        pytest.skip("Needs root.")
    storage = ["--root", f"{tmp_path}/images", "--runroot", f"{tmp_path}/state"]
    buildah = ["buildah", *storage, "--storage-driver", "vfs"]
    if not (base := os.environ.get("BASE_IMAGE")):
        empty = run(*buildah, "from", "scratch").strip()
        run(*buildah, "add", empty, debian_folder(run), "/")
        path = f"{PYTHON}/bin:/usr/sbin:/usr/bin:/sbin:/bin"
        run(*buildah, "config", f"--env=PATH={path}", f"--env=PIP_CERT=/{CERTIFICATES}", empty)
        run(*buildah, "commit", "--rm", empty, base := "localhost/debian-python")
    options = ["--isolation", "chroot", "--format", "docker", "--build-arg", f"BASE_IMAGE={base}"]
    run(*buildah, "build", *options, "--tag", "localhost/rollwright", ".")
    image = json.loads(run(*buildah, "inspect", "localhost/rollwright"))["Docker"]["config"]
    assert "ROLLWRIGHT_HOST=0.0.0.0" in image["Env"]
    container, port = run(*buildah, "from", "localhost/rollwright").strip(), free_port()
    serve, health_check = image["Entrypoint"] + image["Cmd"], image["Healthcheck"]["Test"][1:]

    def inside(command, store=""):
        # A chroot shares this machine's network, so it listens on loopback only.
        environment = [f"PORT={port}", "ROLLWRIGHT_HOST=127.0.0.1", f"ROLLWRIGHT_STORE={store}"]
        flags = [f"--env={each}" for each in environment]
        return [*buildah, "run", "--isolation", "chroot", *flags, container, "--", *command]

    assert "No store is named" in run(*inside(serve), status=1)
    assert "Connection refused" in run(*inside(health_check), status=1)
    for store in (redis.url, "sqlite:///data/rollwright.db"):
        with serving(inside(serve, store), port) as (http, process):
            started = RestApi(http).rollCharacter(system="gaianar", seed="tavern")
            assert scores_of(RestApi(http).edit("rerollScores", started)["character"])[:2] == [
                15,
                12,
            ]
            assert "<html" in http.get("/").text
            assert process.uids().real == 10001
            run(*inside(health_check))
    shutil.rmtree(tmp_path / "images")
    report(
        "The image",
        f"Built on {base}. Refused to start with no store. As user 10001, it rolled on Redis and on"
        " SQLite, served the page and passed its health check",
    )
