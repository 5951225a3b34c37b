import json
import platform
import venv
from itertools import islice

import pytest

from errorkb.scanner.sources import SourceError, read_environment
from tests.scanner.sources.builders import (
    BUNDLED,
    core_metadata,
    files,
    paths,
    repo_paths,
    write_tree,
    write_wheel,
)


@pytest.fixture
def environment(tmp_path):
    venv.create(tmp_path / "env", symlinks=True)
    return tmp_path / "env"


def install(environment, contents, name="gadget", version="1.2", listed=(), **info):
    info = {
        "METADATA": core_metadata(name, version),
        "RECORD": "".join(f"{path},,\n" for path in [*contents, *listed]),
        **info,
    }
    site = next(environment.glob("lib/python*/site-packages"))
    write_tree(site, contents)
    write_tree(site / f"{name}-{version}.dist-info", info)


def first_package(environment):
    return next(read_environment(str(environment), projects=BUNDLED))


def test_an_installed_copy_agrees_with_its_wheel(read, environment, tmp_path):
    contents = files("sglang/a.py", "sglang/tests/b.py", "sglang/jit/c.cpp")
    install(environment, contents, "sglang", "0.5.18")
    installed = first_package(environment)
    wheel = read(write_wheel(tmp_path, contents, "sglang", "0.5.18"))
    assert repo_paths(installed) == repo_paths(wheel)
    assert (installed.repo, installed.ref, installed.digest) == (
        wheel.repo,
        "v0.5.18",
        wheel.digest,
    )
    assert installed.deployed


def test_nothing_in_the_environment_runs_and_the_standard_library_comes_last(environment, tmp_path):
    spy = f"import pathlib; pathlib.Path({str(tmp_path / 'ran')!r}).touch()\n"
    install(environment, dict.fromkeys(["spy.pth", "sitecustomize.py", "gadget.py"], spy))
    gadget, stdlib = islice(read_environment(str(environment / "bin/python"), projects=BUNDLED), 3)
    assert not (tmp_path / "ran").exists()
    assert gadget.name == "gadget"
    assert (stdlib.repo, stdlib.version) == ("python/cpython", platform.python_version())
    assert "Lib/json/decoder.py" in repo_paths(stdlib)
    assert not [path for path in paths(stdlib) if path.startswith(("test/", "site-packages/"))]


def test_a_record_cannot_lead_outside_and_missing_files_are_reported(environment, tmp_path):
    write_tree(tmp_path, files("secret.py"))
    listed = ["../../../../secret.py", str(tmp_path / "secret.py"), "gadget/gone.py"]
    install(environment, files("gadget/a.py"), listed=listed)
    package = first_package(environment)
    assert paths(package) == ["gadget/a.py"]
    assert [file.path for file in package.skipped] == ["gadget/gone.py"]


def test_a_system_package_without_a_record_is_read(environment):
    install(environment, files("gadget/a.py", "b.py"), RECORD="", **{"top_level.txt": "gadget\nb"})
    assert paths(first_package(environment)) == ["b.py", "gadget/a.py"]


def test_an_editable_install_is_read_from_its_checkout_without_links(environment, tmp_path):
    checkout = write_tree(tmp_path / "my fork", files("vllm/a.py", "tests/b.py"))
    note = json.dumps({"url": checkout.as_uri(), "dir_info": {"editable": True}})
    finder = files("__editable___vllm_finder.py")
    install(environment, finder, "vllm", "0.28.0", **{"direct_url.json": note})
    package = first_package(environment)
    assert (package.repo, package.ref, paths(package)) == ("vllm-project/vllm", "", ["vllm/a.py"])


@pytest.mark.parametrize(
    ("python", "message"), [("true", "not a Python 3"), ("./no", "cannot find")]
)
def test_a_wrong_interpreter_is_named(python, message):
    with pytest.raises(SourceError, match=message):
        next(read_environment(python, projects=BUNDLED))


def test_a_conda_package_keeps_its_link_though_it_was_built_in_a_folder(environment):
    built = {"direct_url.json": json.dumps({"url": "file:///build/work", "dir_info": {}})}
    install(environment, files("vllm/a.py"), "vllm", "0.28.0", INSTALLER="pip", **built)
    assert first_package(environment).ref == ""
    install(environment, files("vllm/a.py"), "vllm", "0.28.0", INSTALLER="conda\n", **built)
    assert first_package(environment).ref == "v0.28.0"


@pytest.mark.parametrize(
    "info", ["Gadget-1.2.egg-info", "Gadget.egg-info/PKG-INFO", "gadget-1.2.dist-info/METADATA"]
)
def test_a_system_package_without_a_file_list_is_found_by_its_name(environment, info):
    site = next(environment.glob("lib/python*/site-packages"))
    write_tree(site, {info: core_metadata(), **files("Gadget/a.py", "other/b.py")})
    assert paths(first_package(environment)) == ["Gadget/a.py"]


def test_an_egg_link_leads_to_its_checkout(environment, tmp_path):
    contents = {"setup.py": "", "src/gadget.egg-info/PKG-INFO": core_metadata()}
    checkout = write_tree(tmp_path / "checkout", contents | files("src/gadget/a.py"))
    site = next(environment.glob("lib/python*/site-packages"))
    (site / "gadget.egg-link").write_text(f"{checkout / 'src'}\n../")
    package = first_package(environment)
    assert (package.name, package.version, paths(package)) == ("gadget", "1.2", ["gadget/a.py"])
