"""Typed readers for settings in the environment. A bad value stops the program at start."""

import os
import re
import secrets
from collections.abc import Sequence
from pathlib import Path

from filelock import FileLock
from platformdirs import user_data_path

from errorkb.errors import InputError

_HOST = r"(?:[a-z0-9][a-z0-9.-]*|\[[0-9a-f:.]+\])"
_ORIGIN = re.compile(rf"https?://{_HOST}(?::\d{{1,5}})?")
_HOST_PATTERN = re.compile(rf"\*|\.?{_HOST}")
_SHORTEST_SECRET_KEY = 50


class SettingError(InputError):
    pass


def text(name: str, default: str = "") -> str:
    return os.environ.get(name, "").strip() or default


def secret(name: str) -> str:
    """From the variable, or from the file that NAME_FILE names, as container secrets arrive."""
    if not (path := text(f"{name}_FILE")):
        return text(name)
    try:
        return Path(path).read_text(errors="replace").strip()
    except OSError as error:
        raise SettingError(f"{name}_FILE: cannot read {path}: {error.strerror}") from error


def number(name: str, default: int, *, least: int = 1) -> int:
    value = text(name, str(default))
    if not value.isdecimal() or len(value) > 9 or int(value) < least:
        raise SettingError(f"{name} must be a whole number, {least} or more, not {value!r}")
    return int(value)


def switch(name: str) -> bool:
    return choice(name, ("0", "1", "false", "true", "no", "yes")) in ("1", "true", "yes")


def choice(name: str, allowed: Sequence[str]) -> str:
    """The first is the default."""
    value = text(name, allowed[0])
    if value.lower() not in allowed:
        raise SettingError(f"{name} must be one of {', '.join(allowed)}; not {value!r}")
    return value.lower()


def origin(name: str, default: str) -> str:
    value = text(name, default).rstrip("/").lower()
    if not _ORIGIN.fullmatch(value):
        raise SettingError(f"{name} must be like https://errors.example.com, with no path")
    return value


def hosts(name: str) -> list[str]:
    names = text(name).lower().replace(",", " ").split()
    for host in names:
        if not _HOST_PATTERN.fullmatch(host):
            raise SettingError(f"{name} takes host names with no scheme or port, not {host!r}")
    return names


def data_folder_path() -> Path:
    return Path(text("ERRORKB_HOME") or user_data_path("errorkb")).expanduser().absolute()


def data_folder() -> Path:
    """The data folder, which is made if it is missing."""
    home = data_folder_path()
    try:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise SettingError(f"ERRORKB_HOME: cannot use {home}: {error.strerror}") from error
    return home


def secret_key(name: str, home: Path) -> str:
    given = secret(name)
    if given and len(given) < _SHORTEST_SECRET_KEY:
        raise SettingError(f"{name} must be at least {_SHORTEST_SECRET_KEY} random characters")
    return given or _stored_secret(home)


def _stored_secret(home: Path) -> str:
    """This installation's secret, generated on first use and readable by its owner alone."""
    path = home / "secret_key"
    if not path.exists():
        with FileLock(home / "secret_key.lock"):
            if not path.exists():
                draft = path.with_suffix(".new")
                draft.touch(mode=0o600)
                draft.write_text(secrets.token_urlsafe(50))
                draft.replace(path)
    return path.read_text().strip()
