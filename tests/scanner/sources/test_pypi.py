import hashlib
import json

import pytest

from errorkb.ecosystems.fetching import limits
from errorkb.scanner.sources import FetchError, SourceError
from tests.scanner.sources.builders import files, paths, write_sdist, write_wheel

PAGE = "/simple/gadget/"


@pytest.fixture
def publish(registry, monkeypatch):
    monkeypatch.setenv("PIP_INDEX_URL", registry.url.replace("//", "//me:hunter2@") + "/simple")
    monkeypatch.setenv("PIP_RETRIES", "1")
    listed = []

    def publish(archive, **overrides):
        data = archive.read_bytes()
        url = f"/files/{archive.name}"
        hashes = {"sha256": hashlib.sha256(data).hexdigest()}
        entry = {"filename": archive.name, "url": url, "hashes": hashes, "size": len(data)}
        listed.append(entry | overrides)
        page = {"meta": {"api-version": "1.1"}, "name": "gadget", "files": listed}
        registry.pages[url] = ("application/octet-stream", data)
        registry.pages[PAGE] = ("application/vnd.pypi.simple.v1+json", json.dumps(page).encode())

    return publish


@pytest.fixture
def sdist(tmp_path):
    return lambda version="1.2": write_sdist(tmp_path, files("gadget.py"), version=version)


def test_the_smallest_wheel_is_taken_unless_there_is_an_sdist(read, publish, sdist, tmp_path):
    publish(write_wheel(tmp_path, files("big.py", "bigger.py"), version="1.1", tag="py3-none-a"))
    publish(write_wheel(tmp_path, files("small.py"), version="1.1", tag="py3-none-b"))
    publish(write_wheel(tmp_path, files("small.py")), size=1)
    publish(sdist())
    assert paths(read("pypi:gadget==1.1")) == ["small.py"]
    assert paths(read("pypi:Gadget[all] == 1.2.0")) == ["gadget.py"]


def test_the_newest_release_is_neither_yanked_nor_early(read, publish, sdist):
    for version in ("1.9", "1.10", "2.0rc1"):
        publish(sdist(version))
    publish(sdist("1.11"), yanked=True)
    assert read("pypi:gadget").version == "1.10"
    assert read("pypi:gadget==1.11").version == "1.11"


def test_a_pinned_cached_release_needs_no_network(read, publish, sdist, registry):
    publish(sdist())
    said = []
    first = read("pypi:gadget", progress=said.append)
    registry.stop()
    assert read("pypi:gadget==1.2", progress=said.append).digest == first.digest
    assert said == ["Downloading gadget-1.2.tar.gz"]


def test_a_damaged_download_in_the_cache_is_fetched_again(read, publish, sdist, tmp_path):
    publish(sdist())
    read("pypi:gadget==1.2")
    next((tmp_path / "cache").rglob("*.gz")).write_bytes(b"junk")
    assert paths(read("pypi:gadget==1.2")) == ["gadget.py"]


def test_a_wrong_digest_is_refused_and_not_cached(read, publish, sdist, tmp_path):
    publish(sdist(), hashes={"sha256": "0" * 64})
    with pytest.raises(FetchError, match="does not have the sha256"):
        read("pypi:gadget==1.2")
    assert list((tmp_path / "cache").rglob("*.gz")) == []


def test_the_download_limit_holds_though_the_index_understates(read, publish, sdist, monkeypatch):
    publish(sdist(), size=1)
    monkeypatch.setattr(limits, "MAX_DOWNLOAD_BYTES", 50)
    with pytest.raises(SourceError, match="download limit"):
        read("pypi:gadget")


@pytest.mark.parametrize(
    ("spec", "page", "kind", "message"),
    [
        ("pypi:gizmo", None, SourceError, "no package named gizmo"),
        ("pypi:gadget==9", None, SourceError, "no version 9; its newest are 1.2"),
        ("pypi:gadget==soon", None, SourceError, "no version soon"),
        ("pypi:gadget", 401, SourceError, "check the credentials"),
        ("pypi:gadget", 503, FetchError, "HTTP 503"),
        ("pypi:gadget", ("text/plain", b"sign in"), FetchError, "not a package list"),
        ("pypi:gadget", ("text/html", b"<p>hello"), SourceError, "no sdist or wheel"),
    ],
)
def test_failures_say_whether_to_retry(read, publish, sdist, registry, spec, page, kind, message):
    publish(sdist())
    registry.pages[PAGE] = page or registry.pages[PAGE]
    with pytest.raises(SourceError, match=message) as failure:
        read(spec)
    assert isinstance(failure.value, FetchError) == (kind is FetchError)
    assert "hunter2" not in str(failure.value)


def test_an_unreachable_index_is_worth_a_retry(read, publish, registry):
    registry.stop()
    with pytest.raises(FetchError, match=r"from http://127.0.0.1:\d+/simple: Connection refused$"):
        read("pypi:gadget")


def test_a_passing_failure_is_retried(read, publish, sdist, registry):
    publish(sdist())
    for path, page in registry.pages.items():
        registry.pages[path] = [503, page]
    assert read("pypi:gadget").version == "1.2"


def test_an_sdist_labelled_as_gzip_encoded_keeps_its_digest(read, publish, sdist, registry):
    publish(sdist())
    registry.pages["/files/gadget-1.2.tar.gz"] += (("Content-Encoding", "gzip"),)
    assert paths(read("pypi:gadget")) == ["gadget.py"]


@pytest.mark.parametrize(("given", "sent"), [("me:p%40ss", "me:p@ss"), ("TOKEN", "TOKEN:")])
def test_credentials_go_to_absolute_links_on_the_same_host_only(
    read, publish, sdist, registry, start_registry, monkeypatch, given, sent
):
    monkeypatch.setenv("PIP_INDEX_URL", registry.url.replace("//", f"//{given}@") + "/simple")
    elsewhere, near, far = start_registry(), "/files/gadget-1.2.tar.gz", "/files/gadget-1.3.tar.gz"
    publish(sdist(), url=registry.url + near)
    publish(sdist("1.3"), url=elsewhere.url + far)
    elsewhere.pages = registry.pages
    read("pypi:gadget==1.2")
    read("pypi:gadget==1.3")
    assert registry.logins == {PAGE: sent, near: sent}
    assert elsewhere.logins == {far: ""}
