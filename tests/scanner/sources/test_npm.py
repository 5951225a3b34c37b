import base64
import hashlib
import json
import shutil

import pytest

from errorkb.scanner.sources import FetchError, SourceError
from tests.scanner.sources.builders import CODE, paths, write_tar, write_tree

pytestmark = pytest.mark.skipif(not shutil.which("npm"), reason="needs the npm program")


@pytest.fixture(autouse=True)
def published(registry, monkeypatch, tmp_path):
    monkeypatch.setenv("npm_config_registry", registry.url)
    monkeypatch.setenv("npm_config_cache", str(tmp_path / "npm-cache"))
    scripts = dict.fromkeys(["prepack", "prepare", "install"], f"touch {tmp_path}/ran")
    manifest = {"name": "gadget", "version": "1.2.0", "scripts": scripts}
    contents = {"package.json": json.dumps(manifest), "lib/a.js": CODE, "dist/a.js": CODE}
    data = write_tar(tmp_path / "gadget.tgz", contents, "package/").read_bytes()
    integrity = "sha512-" + base64.b64encode(hashlib.sha512(data).digest()).decode()
    dist = {"tarball": f"{registry.url}/gadget.tgz", "integrity": integrity}
    versions = {"1.2.0": manifest | {"dist": dist}}
    page = {"name": "gadget", "dist-tags": {"latest": "1.2.0"}, "versions": versions}
    registry.pages["/gadget"] = ("application/json", json.dumps(page).encode())
    registry.pages["/gadget.tgz"] = ("application/octet-stream", data)


def test_a_release_is_fetched_once_and_its_scripts_never_run(read, registry, tmp_path):
    package = read("npm:gadget")
    assert (package.repo, package.version) == ("npm/gadget", "1.2.0")
    assert paths(package) == ["gadget/lib/a.js"]
    assert not (tmp_path / "ran").exists()
    registry.stop()
    assert read("npm:gadget@1.2.0").digest == package.digest
    with pytest.raises(FetchError, match="ECONNREFUSED"):
        read("npm:gizmo")


@pytest.mark.parametrize(
    ("spec", "message"),
    [("npm:gizmo", "no package named gizmo"), ("npm:gadget@9.0.0", "no version 9.0.0")],
)
def test_unknown_packages_and_versions_are_named(read, spec, message):
    with pytest.raises(SourceError, match=message) as failure:
        read(spec)
    assert not isinstance(failure.value, FetchError)


def test_a_missing_npm_is_named(read, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(SourceError, match="cannot find the program npm"):
        read("npm:gadget")


def test_the_project_and_global_npmrc_apply(read, registry, start_registry, tmp_path, monkeypatch):
    public = start_registry()
    monkeypatch.delenv("npm_config_registry")
    monkeypatch.setenv("npm_config_prefix", str(tmp_path / "global"))
    write_tree(tmp_path, {"global/etc/npmrc": f"registry={public.url}", "shop/package.json": "{}"})
    with pytest.raises(SourceError, match="no package named gadget"):
        read("npm:gadget")
    assert "/gadget" in public.requests
    public.requests.clear()

    write_tree(tmp_path, {"shop/.npmrc": f"registry={registry.url}"})
    monkeypatch.chdir(tmp_path / "shop")
    registry.pages["/gadget"] = [503, registry.pages["/gadget"]]
    assert read("npm:gadget").version == "1.2.0"
    assert public.requests == []
    assert sorted(path.name for path in (tmp_path / "shop").iterdir()) == [".npmrc", "package.json"]
