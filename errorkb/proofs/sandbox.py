"""Installing an environment, and running a program in it with loopback as its only network."""

import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from errorkb.proofs.environments import ProofEnvironment
from errorkb.proofs.notation import ProofError, program_of

_INSTALL_SECONDS = 3600
_RUN_SECONDS = 600
_SHOWN_CHARACTERS = 2000
# New namespaces give a program its own loopback ports, and end whatever it leaves running. It then
# becomes `nobody`, since PostgreSQL refuses root and root would pass every permission check.
_ISOLATED = (
    *("unshare", "--map-root-user", "--net", "--pid", "--kill-child", "--mount-proc", "sh", "-c"),
    'ip link set lo up && exec unshare --map-user=65534 --map-group=65534 bash -ec "$0"',
)
# openjdk version "17.0.15" 2025-04-15; the 0 of a colour code such as ESC[0m is not a version.
_VERSION = re.compile(r"(?<![\[\d])\d+(?:\.\d+)*")


@dataclass(frozen=True, slots=True)
class ProgramRun:
    status: int
    # Standard output and standard error together.
    output: str


class Sandbox:
    """Installs the environment under `parent`, unless it is there already."""

    def __init__(self, environment: ProofEnvironment, parent: Path) -> None:
        self._environment = environment
        self._installed = parent / environment.install_digest
        self._install()
        # What really runs, which the pin may only begin: "Python 3.11.7".
        self.release = f"{environment.title} {self._installed_version()}"

    def run(self, version: str) -> ProgramRun:
        """One version of a proof, in an empty folder."""
        environment = self._environment
        setup = program_of(environment.setup, environment.file)
        program = program_of(version, environment.file)
        commands = [*setup.commands, *(program.commands or [environment.run])]
        return self._isolated(setup.files | program.files, commands)

    def _install(self) -> None:
        finished = self._installed.with_suffix(".done")
        if finished.exists():
            return
        shutil.rmtree(self._installed, ignore_errors=True)
        self._installed.parent.mkdir(parents=True, exist_ok=True)
        variables = {**os.environ, "ENV": str(self._installed)}
        command = ["bash", "-ec", self._environment.install]
        done = _execute(command, self._installed.parent, variables, _INSTALL_SECONDS)
        if done.status:
            raise ProofError(f"its install failed:\n{done.output[-_SHOWN_CHARACTERS:]}")
        finished.touch()

    def _installed_version(self) -> str:
        environment = self._environment
        done = self._isolated({}, [environment.version])
        found = _VERSION.search(done.output)
        if done.status or not found or not environment.accepts(found[0]):
            raise ProofError(
                f"it needs {environment.title} {environment.release}, and `{environment.version}` "
                f"says: {done.output.strip()[-_SHOWN_CHARACTERS:]}"
            )
        return found[0]

    def _isolated(self, files: Mapping[str, str], commands: Sequence[str]) -> ProgramRun:
        with tempfile.TemporaryDirectory(prefix="proof-", ignore_cleanup_errors=True) as name:
            folder = Path(name, "app")
            folder.mkdir()
            for path, text in files.items():
                (folder / path).parent.mkdir(parents=True, exist_ok=True)
                (folder / path).write_text(text, encoding="utf-8")
            exports = [
                f'export {key}="{text}"' for key, text in self._environment.variables.items()
            ]
            # Without `exit`, the last command would replace the shell as process 1, which ignores
            # signals, and nothing would report a crash.
            script = "\n".join([*exports, *commands, "exit"])
            return _execute([*_ISOLATED, script], folder, self._variables(name), _RUN_SECONDS)

    def _variables(self, home: str) -> dict[str, str]:
        """None of the maintainer's own, which could hold secrets or change the result."""
        return {
            "ENV": str(self._installed),
            "PATH": f"{self._installed}/bin:{os.environ['PATH']}:/usr/sbin",
            "HOME": home,
            "TMPDIR": home,
            "LANG": "C.UTF-8",
            "RUSTUP_HOME": os.environ.get("RUSTUP_HOME", str(Path.home() / ".rustup")),
        }


def _execute(
    command: Sequence[str], folder: Path, variables: Mapping[str, str], seconds: int
) -> ProgramRun:
    try:
        done = subprocess.run(
            command,
            cwd=folder,
            env=variables,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            timeout=seconds,
            check=False,
        )
    except FileNotFoundError as error:
        raise ProofError(f"proofs need Linux and the program {command[0]}") from error
    except subprocess.TimeoutExpired as error:
        raise ProofError(f"it did not finish within {seconds} s") from error
    return ProgramRun(done.returncode, done.stdout.decode(errors="replace"))
