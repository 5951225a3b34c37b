"""A private name must reach only the user's own index."""

import pytest

from errorkb.ecosystems.fetching import python_settings
from errorkb.scanner.sources import FetchError, SourceError
from tests.scanner.sources.builders import files, write_sdist, write_tree

PAGE = "/simple/gadget/"
UV_INDEX = '[[tool.uv.index]]\nname = "our-own"\nurl = "URL"\n'


@pytest.fixture
def index_with(start_registry, tmp_path):
    def index_with(version):
        server, archive = start_registry(), write_sdist(tmp_path, files("a.py"), version=version)
        server.pages[PAGE] = ("text/html", f'<a href="/file">{archive.name}</a>'.encode())
        server.pages["/file"] = ("application/gzip", archive.read_bytes())
        server.index = f"{server.url}/simple"
        return server

    return index_with


@pytest.fixture
def private(index_with):
    return index_with("1.0")


@pytest.fixture(autouse=True)
def public(index_with, monkeypatch):
    server = index_with("9.9")
    monkeypatch.setattr(python_settings, "PUBLIC_INDEX", server.index)
    return server


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (".config/pip/pip.conf", "[global]\nindex-url = URL"),
        (".pip/pip.conf", "\ufeff[install]\r\nindex_url = URL\r\n"),
        (".venv/pip.conf", "[global]\nextra-index-url =\n  PUBLIC\n  URL"),
        (".config/uv/uv.toml", 'index-url = "URL"'),
        ("uv.toml", '[pip]\nextra-index-url = ["URL"]'),
        ("pyproject.toml", UV_INDEX),
        ("pyproject.toml", UV_INDEX + "default = true"),
        (
            "pyproject.toml",
            UV_INDEX + 'explicit = true\n[tool.uv.sources]\nGadget.index = "our-own"',
        ),
    ],
)
def test_an_index_in_a_settings_file_is_used(read, private, public, tmp_path, path, text):
    write_tree(tmp_path, {path: text.replace("URL", private.index).replace("PUBLIC", public.index)})
    assert read("pypi:gadget").version == "1.0"
    assert public.requests == []


@pytest.mark.parametrize(
    "variable",
    ["PIP_EXTRA_INDEX_URL", "UV_INDEX", "UV_DEFAULT_INDEX", "UV_INDEX_URL", "UV_EXTRA_INDEX_URL"],
)
def test_an_index_in_a_variable_is_used(read, private, public, monkeypatch, variable):
    monkeypatch.setenv(variable, private.index)
    assert read("pypi:gadget").version == "1.0"
    assert public.requests == []


def test_a_named_index_gets_its_login(read, private, monkeypatch):
    monkeypatch.setenv("UV_INDEX", f"our-own={private.index}")
    monkeypatch.setenv("UV_INDEX_OUR_OWN_USERNAME", "me")
    monkeypatch.setenv("UV_INDEX_OUR_OWN_PASSWORD", "a/b@c")
    read("pypi:gadget")
    assert set(private.logins.values()) == {"me:a/b@c"}


def test_only_a_missing_name_leads_to_the_next_index(read, private, public, monkeypatch):
    monkeypatch.setenv("PIP_EXTRA_INDEX_URL", private.index)
    monkeypatch.setenv("PIP_RETRIES", "0")
    for status, failure in ((503, FetchError), (401, SourceError), (403, SourceError)):
        private.pages[PAGE] = status
        with pytest.raises(failure, match=f"HTTP {status}"):
            read("pypi:gadget")
    assert public.requests == []
    private.pages[PAGE] = 404
    assert read("pypi:gadget").version == "9.9"


def test_pip_takes_a_version_from_a_later_index_and_uv_does_not(read, private, monkeypatch):
    monkeypatch.setenv("UV_INDEX", private.index)
    with pytest.raises(SourceError, match=r"no version 9\.9"):
        read("pypi:gadget==9.9")
    monkeypatch.delenv("UV_INDEX")
    monkeypatch.setenv("PIP_EXTRA_INDEX_URL", private.index)
    assert read("pypi:gadget==9.9").version == "9.9"


@pytest.mark.parametrize(
    ("path", "text", "message"),
    [
        (".pip/pip.conf", "index-url = https://me:hunter2@host", "cannot read pip's settings"),
        (".pip/pip.conf", "[global]\nno-index = true", "no-index"),
        (".pip/pip.conf", "[global]\nindex-url = /srv/wheels", "must begin with https://"),
        ("uv.toml", "index = [", "cannot read the index settings"),
    ],
)
def test_unusable_settings_stop_the_scan(read, public, tmp_path, path, text, message):
    write_tree(tmp_path, {path: text})
    with pytest.raises(SourceError, match=message) as failure:
        read("pypi:gadget")
    assert "hunter2" not in str(failure.value)
    assert public.requests == []
