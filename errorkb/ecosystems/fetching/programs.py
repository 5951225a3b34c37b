"""Running another program without a shell, a prompt or an endless wait."""

import os
import shutil
import subprocess
from collections.abc import Mapping
from pathlib import Path

from errorkb.ecosystems.errors import FetchError, SourceError


def run(
    program: str,
    *arguments: str,
    folder: Path | None = None,
    environment: Mapping[str, str] | None = None,
    seconds: int = 900,
) -> subprocess.CompletedProcess[str]:
    executable = shutil.which(program)
    if executable is None:
        raise SourceError(f"cannot find the program {program}, which this source needs")
    try:
        return subprocess.run(
            [Path(executable).absolute(), *arguments],
            cwd=folder,
            env=environment or os.environ,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=seconds,
            check=False,
        )
    except subprocess.TimeoutExpired as error:
        raise FetchError(f"{program} did not finish within {seconds} s") from error
    except OSError as error:
        raise SourceError(f"cannot run {program}: {error.strerror}") from error


def is_installed(program: str) -> bool:
    return shutil.which(program) is not None
