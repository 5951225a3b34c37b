"""What the command line reads beside a command: its config files, and the model's config.json."""

import json
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from typing import Any, BinaryIO

from errorkb.errors import InputError
from errorkb.logs.decoding import LogInput, read_blocks
from errorkb.preflight.checking import CONFIG_SUFFIXES, Attachments
from errorkb.preflight.commands.files import MOST_CHARACTERS
from errorkb.preflight.commands.launches import Launch
from errorkb.preflight.safe_yaml import YAMLError, load_yaml
from errorkb.preflight.stand_ins import stand_ins_for

# "owner/name", as the Hugging Face hub names a model.
_HUB_NAME = re.compile(r"\w[\w.-]*(?:/\w[\w.-]*)?")


def read_text(path: Path) -> str:
    try:
        with path.open("rb") as stream:
            return text_from(stream)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error


def text_from(stream: BinaryIO) -> str:
    """In whichever encoding. A little more than the limit is read, so that it can be refused."""
    log = LogInput.of(stream.read(4 * MOST_CHARACTERS + 8))
    return b"".join(read_blocks(log, 16 * MOST_CHARACTERS)).decode(errors="replace")


def attachments_for(launch: Launch, model_config: Mapping[str, Any] | None) -> Attachments:
    folders = [Path(launch.file).parent, Path()]
    files: dict[str, str] = {}
    for word in (each.rpartition("=")[2] for each in launch.arguments):
        with suppress(OSError, ValueError, InputError):
            paths = [folder / word for folder in folders if word.endswith(CONFIG_SUFFIXES)]
            if found := [each for each in paths if each.is_file()]:
                files[word] = read_text(found[0])
    return Attachments(files, model_config or _model_config(launch, files))


def _model_config(launch: Launch, files: Mapping[str, str]) -> Mapping[str, Any] | None:
    values = _named_values(launch, files)
    for name in list(_model_names(launch, values))[:1]:
        with suppress(OSError, ValueError, InputError, RecursionError):
            path = Path(name) / "config.json"
            path = (
                path if path.is_file() else _cached(name, values.get("--revision", "main"), launch)
            )
            config = json.loads(read_text(path))
            return config if isinstance(config, dict) else None
    return None


def _named_values(launch: Launch, files: Mapping[str, str]) -> dict[str, str]:
    values: dict[str, str] = {}
    for text in files.values():
        with suppress(YAMLError, AttributeError, IndexError):
            values |= {f"--{key}": str(each) for key, each in load_yaml(text)[0].items()}
    words = [part for each in launch.arguments for part in each.split("=", each.startswith("-"))]
    values |= pairwise(words)
    return {key.replace("_", "-"): each for key, each in values.items()}


def _model_names(launch: Launch, values: Mapping[str, str]) -> Iterator[str]:
    for flag in stand_ins_for(launch.entry.removeprefix("-m ")).model_flags:
        if flag in values and not values[flag].startswith("-"):
            yield values[flag]


def _cached(name: str, revision: str, launch: Launch) -> Path:
    """Where `huggingface_hub` keeps the file."""
    if not _HUB_NAME.fullmatch(name) or not _HUB_NAME.fullmatch(revision):
        raise ValueError(name)
    variables = {**os.environ, **launch.environment}
    caches = Path(variables.get("XDG_CACHE_HOME") or "~/.cache")
    home = Path(variables.get("HF_HOME") or caches / "huggingface")
    hub = Path(variables.get("HF_HUB_CACHE") or home / "hub").expanduser()
    folder = hub / f"models--{name.replace('/', '--')}"
    reference = folder / "refs" / revision
    commit = read_text(reference).strip() if reference.is_file() else revision
    return folder / "snapshots" / commit / "config.json"
