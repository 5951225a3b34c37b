"""What every ecosystem must do, checked on its file in samples/."""

import subprocess
import sys
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

import pytest
import yaml

from errorkb.ecosystems import ECOSYSTEMS, Pin, package_at, scanned_path, source_of
from errorkb.scanner.sources import SourceError, parse_source
from tests.scanner.sources.builders import write_tree

SAMPLES = Path(__file__).parent / "samples"
NEVER_A_PACKAGE = ["", "--help", "../up", "/etc", "https://host/a", "a b", "a\nb", "a" * 5000]


@pytest.fixture(params=ECOSYSTEMS)
def ecosystem(request):
    return ECOSYSTEMS[request.param]


@pytest.fixture
def sample(ecosystem):
    return yaml.load((SAMPLES / f"{ecosystem.name}.yaml").read_text(), yaml.BaseLoader)


def test_a_pin_is_read_as_it_is_spelt(ecosystem, sample):
    for requirement, (name, version) in sample["requirements"].items():
        assert ecosystem.requirement(name, version) == requirement
        source = parse_source(source_of(ecosystem.name, name, version))
        assert (source.kind, source.name, source.version) == (ecosystem.name, name, version)


def test_ranges_options_paths_and_addresses_are_refused(ecosystem, sample):
    name, _ = next(iter(sample["requirements"].values()))
    as_version = [ecosystem.requirement(name, text) for text in NEVER_A_PACKAGE if text]
    for text in (*sample["refused"], *NEVER_A_PACKAGE, *as_version):
        with pytest.raises(SourceError):
            parse_source(f"{ecosystem.name}:{text}")


def test_a_name_has_one_canonical_spelling(ecosystem, sample):
    for spelling, canonical in sample["same_name"]:
        assert ecosystem.canonical(spelling) == ecosystem.canonical(canonical) == canonical


def test_versions_are_ordered_and_any_text_has_a_place(ecosystem, sample):
    keys = [ecosystem.version_key(version) for version in sample["versions"]]
    assert all(older < newer for older, newer in pairwise(keys))
    assert len(set(keys)) == len(keys)
    for text in ("", "local", "..", "\u00b2"):
        assert ecosystem.version_key(text) < keys[0]


def test_the_install_command_is_quoted_for_a_shell(ecosystem, sample):
    for command, requirements in sample["install"].items():
        assert ecosystem.install_command(requirements) == command


def test_frames_name_their_package(ecosystem, sample):
    for frame, (name, version, *file) in sample["frames"].items():
        assert package_at(*frame.split()) == Pin(ecosystem.name, name, version)
        assert file in ([], [scanned_path(*frame.split()[:2])])


def described(ecosystem, folder):
    for each in ecosystem.dependencies(folder, folder / "cache"):
        indexes = (f"from {index}" for index in each.indexes)
        facts = [*indexes, each.unfetchable, "installed" if each.installed else ""]
        yield " ".join(filter(None, [ecosystem.requirement(*each.pin[1:]), *facts]))


@pytest.mark.parametrize(
    ("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")]
)
def test_lockfiles_name_exact_releases(ecosystem, sample, tmp_path, encoding, newline):
    for name, project in sample["projects"].items():
        folder = write_tree(tmp_path / name, project["files"])
        for path, text in project["files"].items():
            (folder / path).write_text(text, encoding, newline=newline)
        assert list(described(ecosystem, folder)) == project["finds"]


def test_a_lockfile_cut_short_raises_only_source_errors(ecosystem, sample, tmp_path):
    assert list(described(ecosystem, tmp_path)) == []
    for name, project in sample["projects"].items():
        for path, text in project["files"].items():
            folder = write_tree(tmp_path / name, project["files"])
            for end in range(0, len(text), 17):
                (folder / path).write_text(text[:end])
                with suppress(SourceError):
                    list(described(ecosystem, folder))


@pytest.mark.parametrize(
    "path",
    [
        "",
        "/app/main.py",
        "/usr/lib/python3.11/json/decoder.py",
        "/usr/local/go/src/runtime/panic.go",
        "/go/pkg/mod/golang.org/toolchain@v0.0.1-go1.22.0.linux-amd64/src/os/file.go",
        "/rustc/90b35a6239c3d8bdabc530a6a0816f7ff89a0aaf/library/core/src/panicking.rs",
        "Shop.java com.acme.shop.Shop.main shop-1.0-SNAPSHOT.jar:na",
        "Shop.java com.acme.Shop.main classes/:na",
    ],
)
def test_other_frames_name_no_package(path):
    assert package_at(*path.split(" ")) is None


def test_importing_the_ecosystems_loads_no_client_or_parser():
    code = "import sys, errorkb.ecosystems; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"requests", "subprocess", "yaml", "tomllib", "packaging", "xml"} & set(loaded)
