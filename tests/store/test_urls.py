import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from rollwright.store import check_store_url, default_store_url
from rollwright.store.urls import RedisAddress, parse_store_url


@pytest.mark.parametrize(
    ("url", "path"),
    [
        ("sqlite:///srv/a.db", Path("/srv/a.db")),
        ("sqlite:////srv//a.db", Path("/srv/a.db")),
        ("sqlite:///srv/my%20a.db", Path("/srv/my a.db")),
        ("sqlite:///./a.db", Path("a.db")),
        ("sqlite:///../a.db", Path("../a.db")),
        ("sqlite:///~/a.db", Path.home() / "a.db"),
    ],
)
def test_sqlite_paths(url, path):
    assert parse_store_url(url) == path.absolute()


def test_redis_addresses():
    assert parse_store_url("redis://cache") == RedisAddress("cache", 6379, False, False, {"db": 0})
    address = parse_store_url("rediss+cluster://me:p%2Fw@[::1]:7000/0?ssl_check_hostname=False")
    options = {"db": 0, "username": "me", "password": "p/w", "ssl_check_hostname": False}
    assert address == RedisAddress("::1", 7000, True, True, options)
    assert "p/w" not in repr(address)


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("", "must start with"),
        ("canary@localhost:6379", "must start with"),
        ("postgres://:canary@localhost", "must start with"),
        ("redis://:canary@localhost:70000", "port"),
        ("redis://:canary@localhost:0", "port"),
        ("redis://me:canary/x@localhost", "percent-encode"),
        ("redis://me:12/canary@localhost", "percent-encode"),
        ("redis://me:12#canary@localhost", "percent-encode"),
        ("redis://me:12?canary@localhost", "unknown option"),
        ("redis://:[canary]@[localhost", "host"),
        ("redis://:canary@", "HOST"),
        ("redis://:canary@localhost/one", "database"),
        ("redis://localhost?db=-1&password=canary", "database"),
        ("redis+cluster://:canary@localhost/1", "only database 0"),
        ("redis://:canary@localhost?ssl_ca_certs=ca.pem", "needs TLS"),
        ("rediss://:canary@localhost?ssl_cert_reqs=maybe", "required or none"),
        ("rediss://:canary@localhost?ssl_ca_certs=absent.pem", "ssl_ca_certs must"),
        ("rediss://:canary@localhost?ssl_keyfile=absent.pem", "ssl_keyfile must"),
        ("redis://:canary@localhost?megabytes=0", "1 or more"),
        ("redis://:canary@localhost?replicas=all", "whole number"),
        ("sqlite://", "must name a file"),
        ("sqlite:///:memory:", "must name a file"),
        ("sqlite:///./a%00.db", "must name a file"),
        ("sqlite://a.db", "three slashes"),
        ("sqlite:///./a.db?mode=ro", "no options"),
    ],
)
def test_a_bad_url_gets_one_line_without_its_password(url, cause):
    with pytest.raises(ValueError, match=cause) as caught:
        check_store_url(url)
    assert "canary" not in str(caught.value)
    assert "\n" not in str(caught.value)


def test_files_that_are_not_ours_are_refused_and_left_alone(tmp_path):
    (tmp_path / "text").write_text("Not a database. " * 100)
    (tmp_path / "folder").mkdir()
    check_store_url(f"sqlite://{tmp_path}/newer")
    for name, change in (("foreign", "CREATE TABLE a (b)"), ("newer", "PRAGMA user_version = 2")):
        with closing(sqlite3.connect(tmp_path / name)) as database:
            database.execute(change)

    def contents():
        return {file: file.read_bytes() for file in tmp_path.iterdir() if file.is_file()}

    before = contents()
    causes = {
        "text": "not a database",
        "text/a.db": "cannot be used",
        "folder": "unable to open",
        "foreign": "another program",
        "newer": "format 2",
    }
    for name, cause in causes.items():
        with pytest.raises(ValueError, match=cause):
            check_store_url(f"sqlite://{tmp_path}/{name}")
    assert contents() == before


def test_the_default_store_is_in_the_data_folder(tmp_path, monkeypatch):
    home = tmp_path / "who? 100%41"
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.delenv("XDG_DATA_HOME", raising=False)
    check_store_url(default_store_url())
    [file] = home.rglob("rollwright/rollwright.db")
    assert file.stat().st_mode & 0o777 == 0o600
