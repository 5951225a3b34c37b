"""The record of proofs that have held. Nothing is shown as proven without a line in it."""

from collections.abc import Mapping
from pathlib import Path

import yaml

from errorkb.proofs.environments import FOLDER

LEDGER = FOLDER / "runs.yaml"

_HEADING = """\
# Written by `errorkb prove`. Each key is a digest of a proof, its environment, its entry's message
# and its first solution. Each value is the release on which that proof failed and then passed.
"""
_Loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_Dumper = getattr(yaml, "CSafeDumper", yaml.SafeDumper)


def read_ledger(path: Path = LEDGER) -> dict[str, str]:
    return (yaml.load(path.read_bytes(), _Loader) or {}) if path.exists() else {}


def write_ledger(runs: Mapping[str, str], path: Path = LEDGER) -> None:
    draft = path.with_suffix(".partial")
    draft.write_text(_HEADING + yaml.dump(dict(runs), Dumper=_Dumper), encoding="utf-8")
    draft.replace(path)
