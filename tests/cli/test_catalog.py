import json
from dataclasses import replace
from pathlib import Path

import pytest

from errorkb.catalog.models import Release
from errorkb.scanner.sources import open_source
from tests.cli.logs import LENGTH_ID, VAULT_ERROR
from tests.scanner.sources.builders import BUNDLED, write_sdist, write_tree

SOURCE = {
    "vault.py": 'raise ValueError(f"cannot unlock the widget vault with password={password}")\n'
}


def found_repo(errorkb):
    (finding,) = json.loads(errorkb("match", "--json", stdin=VAULT_ERROR).out)["findings"]
    return finding["record"] and finding["record"]["repo"]


def test_a_scan_is_matchable_and_repeating_it_changes_nothing(errorkb):
    write_tree(Path("app"), SOURCE)
    words = ("scan", "app", "--repo", "acme/vault", "--release", "2.0")
    first = errorkb(*words)
    assert first.status == 0
    assert first.out.startswith("app 2.0 (acme/vault): 1 record")
    assert "Scanning app 2.0" in first.err
    assert found_repo(errorkb) == "acme/vault"
    assert "(unchanged)" in errorkb(*words).out
    assert "app 2.0" in errorkb("projects").out
    repos = json.loads(errorkb("projects", "--json").out)["repos"]
    assert {repo["repo"]: repo["errorCount"] for repo in repos}["acme/vault"] == 1


def test_one_bad_source_does_not_stop_the_others(errorkb):
    write_tree(Path("my app"), SOURCE)
    Path("my app/out.py").symlink_to(__file__)
    listing = "# ours\r\nabsent/\r\n\r\n  my app  # the main one\r\n"
    Path("sources.txt").write_text(listing, encoding="utf-16")
    result = errorkb("scan", "--from", "sources.txt")
    assert result.status == 2
    assert "no folder or file absent/" in result.err
    assert "skipped out.py: a link that leads outside" in result.err
    assert "1 of 2 sources were not scanned" in result.err
    assert found_repo(errorkb) == "local/my-app"


def test_a_misspelt_source_is_found_before_any_work(errorkb):
    write_tree(Path("app"), SOURCE)
    result = errorkb("scan", "app", "--from", "-", stdin="\npypi:vllm>=1\n")
    assert (result.status, result.out) == (2, "")
    assert "line 2: cannot read 'pypi:vllm>=1'" in result.err


def test_an_environment_is_pinned_as_deployed(errorkb, monkeypatch, tmp_path):
    def read_environment(python, projects):
        assert python == "/srv/venv"
        yield replace(package, deployed=True)

    monkeypatch.setattr("errorkb.cli.management.commands.scan.read_environment", read_environment)
    with open_source(
        str(write_sdist(tmp_path, SOURCE)), cache=tmp_path, projects=BUNDLED
    ) as package:
        assert errorkb("scan", "--env", "/srv/venv").status == 0
    assert "gadget 1.2 (deployed)" in errorkb("projects").out


@pytest.mark.parametrize(
    ("words", "left"),
    [
        (["gadget", "--release", "1.0"], ["2.0"]),
        (["pypi:Gadget==1.0"], ["2.0"]),
        (["gadget==2.0"], ["1.0"]),
        (["pypi/gadget"], []),
        (["gadget", "--release", ""], ["1.0", "2.0"]),
        (["gadget=="], ["1.0", "2.0"]),
        (["gadget==1.0", "--release", "2.0"], ["1.0", "2.0"]),
    ],
)
def test_remove_drops_what_is_named_and_no_more(errorkb, tmp_path, words, left):
    errorkb("scan", *(write_sdist(tmp_path, SOURCE, version=v) for v in ("1.0", "2.0")))
    assert errorkb("remove", *words).status == (2 if len(left) == 2 else 0)
    assert sorted(Release.objects.scanned().values_list("version", flat=True)) == left
    assert found_repo(errorkb) == ("pypi/gadget" if left else None)


def test_an_export_brings_a_removed_project_back(errorkb):
    errorkb("scan", write_tree(Path("app"), SOURCE))
    assert errorkb("export", "dataset").out.startswith("Wrote ")
    errorkb("remove", "local/app")
    assert errorkb("import", "dataset").status == 0
    assert found_repo(errorkb) == "local/app"


def test_a_fault_in_standard_input_names_no_temporary_file(errorkb):
    result = errorkb("import", "-", stdin="[7]")
    assert result.status == 2
    assert result.err.startswith("errorkb: standard input, record 1 (line 1): expected an object")


def test_a_record_is_imported_from_standard_input(errorkb):
    reply = json.loads(errorkb("show", LENGTH_ID, "--json").out)
    reply["record"]["documentation"] = "Told in other words."
    assert errorkb("import", "-", stdin=json.dumps(reply)).status == 0
    assert json.loads(errorkb("show", LENGTH_ID, "--json").out)["record"] == reply["record"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["scan"], "give a source"),
        (["scan", "--env", "--repo", "a/b"], "do not apply to --env"),
        (["scan", "--env", "./absent"], "cannot find the program ./absent"),
        (["import", "absent.json"], "absent.json"),
        (["import", "-"], "holds no records"),
        (["export", __file__], "cannot write to"),
        (["remove", "absent"], "no project or package"),
    ],
)
def test_mistakes_exit_with_2_and_name_their_cause(errorkb, words, message):
    result = errorkb(*words)
    assert (result.status, result.out) == (2, "")
    assert message in result.err
