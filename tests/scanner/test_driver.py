import multiprocessing
import os
import signal
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

import errorkb
from errorkb.scanner import reader, scan, workers
from errorkb.scanner.site import SourceFile
from tests.scanner.support import messages, write_files

GOOD = 'raise ValueError("The good file is still scanned")\n'
ENVIRONMENT = os.environ | {"PYTHONPATH": str(Path(errorkb.__file__).parents[1])}


def many_files(root, count):
    sources = {
        f"lib/m{n:02}.py": f"from .texts import BAD\nraise KeyError(BAD % {n})"
        for n in range(count)
    }
    return write_files(root, sources | {"lib/texts.py": 'BAD = "Key %s is gone"'})


def test_each_language_goes_to_its_scanner_and_other_files_to_none(tmp_path):
    cpp = 'void f() { throw std::runtime_error("buffer too small"); }'
    result = scan(write_files(tmp_path, {"b.py": GOOD, "a.cpp": cpp, "notes.txt": GOOD}))
    assert [(site.path, site.language) for site in result.sites] == [
        ("a.cpp", "cpp"),
        ("b.py", "python"),
    ]
    assert (result.files, result.skipped) == (2, ())


def test_an_excerpt_is_the_lines_around_the_site_with_long_ones_cut(tmp_path):
    source = "x = 1\n" * 49 + f"y = {'9' * 900}\n" + GOOD + "z = 2\n" * 50
    (site,) = scan(write_files(tmp_path, {"a.py": source})).sites
    lines = site.excerpt.split("\n")
    assert (site.line, site.excerpt_start, len(lines)) == (51, 33, 37)
    assert lines[site.line - site.excerpt_start] == GOOD.strip()
    assert max(map(len, lines)) == reader.MAX_LINE_LENGTH


def test_escapes_that_a_database_would_refuse_are_replaced(tmp_path):
    source = 'def f():\n    "Reads \\0."\n    raise ValueError("bad \\0 and \\ud800 bytes")'
    (site,) = scan(write_files(tmp_path, {"a.py": source})).sites
    assert (site.template.spell(), site.docstring) == (
        "bad \ufffd and \ufffd bytes",
        "Reads \ufffd.",
    )


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        pytest.param(b"#" * (reader.MAX_FILE_BYTES + 1), "larger than 4 MiB", id="huge"),
        pytest.param(b"\x7fELF\2\1\1" + bytes(90), "not a text file", id="binary"),
        pytest.param("x = " + "-" * 50_000 + "1", "too deeply nested", id="deep"),
        pytest.param("if x:\n        a\n    b\n", "line 3: unindent", id="broken"),
    ],
)
def test_a_file_that_cannot_be_read_is_named_and_the_rest_are_scanned(tmp_path, source, reason):
    result = scan(write_files(tmp_path, {"bad.py": source, "good.py": GOOD}), workers=1)
    (skipped,) = result.skipped
    assert skipped.path == "bad.py"
    assert reason in skipped.reason
    assert (result.files, len(result.sites)) == (1, 1)


def test_a_missing_file_is_named_even_when_another_imports_it(tmp_path):
    files = write_files(tmp_path, {"a.py": "from gone import MSG\nraise KeyError(MSG)"})
    result = scan([*files, SourceFile("gone.py", tmp_path / "gone.py")])
    assert [skipped.path for skipped in result.skipped] == ["gone.py"]
    assert messages(result) == ["raise KeyError(MSG)"]


def test_workers_give_the_same_result_in_any_order_of_files(tmp_path):
    files = many_files(tmp_path, 30)
    counts = []
    shared = scan(files[::-1], workers=2, progress=lambda *done: counts.append(done))
    assert shared == scan(files, workers=1)
    assert len(shared.sites) == 30
    assert counts == [(done, 31) for done in range(1, 32)]
    assert multiprocessing.active_children() == []


def test_a_worker_that_dies_costs_one_file(tmp_path):
    # Opening a pipe that nobody writes to holds one worker until it is killed.
    os.mkfifo(tmp_path / "stuck.py")
    files = [*many_files(tmp_path, 3), SourceFile("stuck.py", tmp_path / "stuck.py")]

    def kill_workers(done, total):
        if done == total - 1:
            for child in multiprocessing.active_children():
                child.kill()

    result = scan(files, workers=2, progress=kill_workers)
    assert [(each.path, each.reason) for each in result.skipped] == [
        ("stuck.py", "its scan crashed")
    ]
    assert len(result.sites) == 3


def test_a_worker_that_dies_while_starting_leaves_the_files_to_the_other(tmp_path, monkeypatch):
    class FirstIsKilled(workers._Worker):
        def __init__(self, files):
            super().__init__(files)
            self._process.kill()
            monkeypatch.undo()

    monkeypatch.setattr(workers, "_Worker", FirstIsKilled)
    results = list(workers.scan_in_processes(many_files(tmp_path, 3), 2))
    assert [len(result.sites) for result in results] == [1, 1, 1, 0]


def test_busy_workers_end_when_their_parent_is_killed(tmp_path):
    write_files(tmp_path, {"a.py": GOOD})
    os.mkfifo(tmp_path / "stuck.py")
    program = """
        import os, signal
        from pathlib import Path
        from errorkb.scanner import scan
        from errorkb.scanner.site import SourceFile
        files = [SourceFile(name, Path(name)) for name in ("a.py", "stuck.py")]
        scan(files, workers=2, progress=lambda *_: os.kill(os.getpid(), signal.SIGKILL))
    """
    # The workers share the output pipe, so it closes only when the last of them has gone.
    assert run(["-c", textwrap.dedent(program)], tmp_path).returncode == -signal.SIGKILL


def test_a_script_that_cannot_start_workers_is_scanned_without_them(tmp_path):
    program = """
        from pathlib import Path
        from errorkb.scanner import scan
        from errorkb.scanner.site import SourceFile
        print(len(scan([SourceFile("a.py", Path("a.py"))], workers=2).sites))
    """
    write_files(tmp_path, {"a.py": GOOD, "unguarded.py": program})
    assert run(["unguarded.py"], tmp_path).stdout == "1\n"


def test_reading_sites_loads_no_parser(tmp_path):
    program = "import sys, errorkb.scanner.site; print(*sys.modules)"
    loaded = run(["-c", program], tmp_path).stdout.split()
    assert "errorkb.scanner.site" in loaded
    assert not {"tree_sitter", "errorkb.scanner.python", "multiprocessing"} & set(loaded)


def run(arguments, folder):
    command = [sys.executable, *arguments]
    return subprocess.run(
        command, cwd=folder, env=ENVIRONMENT, capture_output=True, text=True, timeout=60
    )
