"""What every ecosystem must do, checked on its file in samples/."""

import subprocess
import sys
from itertools import pairwise
from pathlib import Path

import pytest
import yaml

from errorkb.ecosystems import ECOSYSTEMS, Pin, package_at, source_of
from errorkb.scanner.sources import SourceError, parse_source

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
    for text in ("", "local", "..", "\u00b2"):
        assert ecosystem.version_key(text) < keys[0]


def test_the_install_command_is_quoted_for_a_shell(ecosystem, sample):
    for command, requirements in sample["install"].items():
        assert ecosystem.install_command(requirements) == command


def test_frames_name_their_package(ecosystem, sample):
    for path, (name, version) in sample["frames"].items():
        assert package_at(path) == Pin(ecosystem.name, name, version)


@pytest.mark.parametrize("path", ["", "/app/main.py", "/usr/lib/python3.11/json/decoder.py"])
def test_other_frames_name_no_package(path):
    assert package_at(path) is None


def test_importing_the_ecosystems_loads_no_client_or_parser():
    code = "import sys, errorkb.ecosystems; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"requests", "subprocess", "yaml", "tomllib", "packaging", "xml"} & set(loaded)
