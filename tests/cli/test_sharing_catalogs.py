"""Exporting chosen projects, and importing from a URL."""

import json
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from errorkb.catalog import deployments, editing
from errorkb.catalog.advice.text import AdviceText
from errorkb.catalog.exchange.archive_writer import archive_lines
from errorkb.catalog.models import ErrorRecord, Release
from errorkb.vocabulary import Origin
from tests.scanner.sources.builders import write_tree


@pytest.fixture(autouse=True)
def scanned(errorkb):
    for name in ("gadget", "secret"):
        write_tree(Path(name), {"a.py": f"raise ValueError('the {name} vault is sealed today')"})
        for deployment in ("default", "shop"):
            errorkb("scan", name, "--release", "1.0", "--deployment", deployment)


@pytest.fixture
def url(tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(SimpleHTTPRequestHandler, "log_message", lambda *_: None)
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://me:hunter2@127.0.0.1:{server.server_port}"
        server.shutdown()


def test_an_export_of_chosen_projects_holds_nothing_of_the_others(errorkb):
    assert "1 record of 1 project" in errorkb("export", "out", "--project", "gadget").out
    text = "".join(path.read_text() for path in Path("out").rglob("*.json*"))
    assert "the gadget vault" in text
    assert not any(word in text for word in ("secret", "shop", '"deployed":true'))
    refused = errorkb("export", "out", "--project", "local/secret")
    assert "holds an earlier export of local/gadget" in refused.err
    assert "no project or package" in errorkb("export", "new", "--project", "absent").err


def test_deployments_survive_a_whole_export(errorkb):
    Path("all.jsonl").write_text("\n".join(map(json.dumps, archive_lines())))
    errorkb("deployments", "shop", "--remove")
    assert errorkb("import", "all.jsonl").status == 0
    assert deployments.pins_of("shop") == {"gadget": "1.0", "secret": "1.0"}


@pytest.mark.parametrize(
    ("path", "removed", "kind"),
    [
        ("/data/", "", "scanned"),
        ("/data/errorkb.jsonl?signature=1", "", "scanned"),
        ("", "errorkb.jsonl", "imported"),
        ("/data/manifest.json", "errorkb.jsonl", "imported"),
        ("/data/repos/local/gadget.json", "", "imported"),
    ],
)
def test_a_file_folder_or_site_is_imported_from_its_url(errorkb, url, path, removed, kind):
    errorkb("export", "data", "--project", "gadget")
    errorkb("remove", "local/gadget")
    if removed:
        Path("data", removed).unlink()
    assert errorkb("import", url + path).status == 0
    assert Release.objects.published().get(project__repo="local/gadget").kind == kind


@pytest.mark.parametrize(
    ("path", "message"), [("/absent", "HTTP 404"), ("/gadget/a.py", "/gadget/a.py")]
)
def test_a_bad_url_is_named_without_its_login(errorkb, url, path, message):
    result = errorkb("import", url + path)
    assert (result.status, message in result.err, "hunter2" in result.err) == (2, True, False)


def test_an_import_keeps_what_was_set_here_unless_told_to_overwrite(errorkb):
    record = ErrorRecord.objects.get(project__repo="local/gadget")

    def advise(words, author):
        text = AdviceText(meaning=words)
        editing.save_advice(record.project, record.template, text, author=author)

    def state():
        advice = editing.stored_advice(record.project, record.template, Origin.TEAM)
        pins = (deployments.pins_of(name)["gadget"] for name in ("default", "shop"))
        return advice.text.meaning, *pins

    advise("Theirs.", "colleague")
    Path("all.jsonl").write_text("\n".join(map(json.dumps, archive_lines())))
    advise("Ours.", "me")
    for deployment in ("default", "shop"):
        errorkb("scan", "gadget", "--release", "2.0", "--deployment", deployment)
    notes = errorkb("import", "all.jsonl").err
    assert (state(), notes.count("--overwrite")) == (("Ours.", "2.0", "2.0"), 3)
    errorkb("import", "all.jsonl", "--overwrite")
    assert state() == ("Theirs.", "1.0", "1.0")
    advise("Older.", "import")
    assert "--overwrite" not in errorkb("import", "all.jsonl").err
    assert state()[0] == "Theirs."
