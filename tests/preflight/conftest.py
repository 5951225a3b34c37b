import shlex
import textwrap
from pathlib import Path

import pytest

from errorkb.preflight.checking import Attachments, LaunchChecker
from errorkb.preflight.commands.launches import Launch
from errorkb.preflight.program import StoredProgram
from errorkb.scanner.launch.survey import survey
from errorkb.scanner.site import SourceFile
from tests.cli.conftest import errorkb  # noqa: F401

KILN = Path(__file__).parent / "samples" / "kiln"


@pytest.fixture
def script(tmp_path, monkeypatch):
    """Survey one script, and give a function that checks a command against it."""

    monkeypatch.setattr("errorkb.preflight.model.state._MOST_SECONDS", 0.5)

    def script(source, **others):
        texts = {"app": source, **others}
        for name, text in texts.items():
            (tmp_path / f"{name}.py").write_text("\n" + textwrap.dedent(text))
        facts = survey([SourceFile(f"{name}.py", tmp_path / f"{name}.py") for name in texts])
        checker = LaunchChecker(StoredProgram(facts.program), Attachments())

        def check(command, **environment):
            return checker.check(Launch("-m app", tuple(shlex.split(command)), environment))

        return check

    return script


@pytest.fixture
def kiln(scan):
    """Release 2.0 of the sample, and a 1.0 with another default, an old flag and one guard less."""
    paths = [KILN / "pyproject.toml", *KILN.rglob("*.py")]
    files = {p.relative_to(KILN).as_posix(): p.read_text() for p in paths}
    older = dict(files)
    older["kiln/config.py"] = (
        files["kiln/config.py"]
        .replace("heat: int = 900", "heat: int = 800")
        .replace("self.soak >= 0", "self.soak >= -9")
    )
    older["kiln/cli.py"] = files["kiln/cli.py"].replace(
        '    parser.add_argument("--clay"',
        '    parser.add_argument("--racks", help="Deprecated: use --shelves.")\n'
        '    parser.add_argument("--clay"',
    )
    scan(older, repo="acme/kiln", release="1.0")
    scan(files, repo="acme/kiln", release="2.0")
