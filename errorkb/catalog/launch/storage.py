"""Keeping a release's settings and start-up, and carrying them through errorkb.jsonl."""

import base64
import re
from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

import msgspec

from errorkb.catalog.db import bulk
from errorkb.catalog.models import Release, SettingRecord, Startup
from errorkb.preflight.settings import DeclaredSetting, LaunchFacts
from errorkb.text import storable

_LONGEST_NAME = 255


def save_launch_facts(release: Release, facts: LaunchFacts) -> None:
    """For a release that is not published yet."""
    program = base64.b64encode(facts.program).decode()
    Startup.objects.create(release=release, entries=list(facts.entries), program=program)
    rows = [_row(release, each) for each in facts.settings if len(each.name) <= _LONGEST_NAME]
    SettingRecord.objects.bulk_create(rows, batch_size=bulk.BATCH)


def _row(release: Release, setting: DeclaredSetting) -> SettingRecord:
    details = _storable(_filled_in(setting))
    kind, name = details.pop("kind"), details.pop("name")
    words = name_words([name, *details.get("aliases", ())])
    return SettingRecord(release=release, kind=kind, name=name, words=words, details=details)


def _filled_in(setting: DeclaredSetting) -> dict[str, Any]:
    return {key: each for key, each in asdict(setting).items() if each or key in ("path", "line")}


def _storable(data: Any) -> Any:
    if isinstance(data, dict):
        return {storable(key): _storable(each) for key, each in data.items()}
    if isinstance(data, list | tuple):
        return list(map(_storable, data))
    return storable(str(data)) if isinstance(data, str) else data


def name_words(names: Iterable[str]) -> str:
    """`--max-num-seqs` and `MAX_NUM_SEQS` both give " max num seqs "."""
    return "|".join(f" {' '.join(re.findall('[a-z0-9]+', each.lower()))} " for each in names)


def exported(release: Release) -> dict[str, Any] | None:
    startup = Startup.objects.filter(release=release).first()
    if not startup:
        return None
    rows = SettingRecord.objects.filter(release=release).order_by("pk")
    settings = [_filled_in(each.declared) for each in rows]
    return {"entries": startup.entries, "program": startup.program, "settings": settings}


def imported(data: object) -> LaunchFacts:
    """Raises ValueError, naming the key that does not fit."""
    return msgspec.convert(data, LaunchFacts)
