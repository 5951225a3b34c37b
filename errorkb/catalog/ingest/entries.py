"""Reading the bundled advice files. docs/records.md describes their format."""

import hashlib
import json
from collections.abc import Iterator
from dataclasses import dataclass, fields
from pathlib import Path

import yaml

from errorkb.catalog.advice.text import AdviceText
from errorkb.catalog.exchange.readers.fields import FieldError, Fields
from errorkb.patterns import Template, TemplateSyntaxError, parse
from errorkb.scanner.sources.names import checked_repo
from errorkb.vocabulary import ErrorType, Severity

_REQUIRED = ("meaning", "triggers", "situations", "solutions", "prevention")
_FILE_KEYS = ("repo", "package", "language", "description", "entries")
_ENTRY_KEYS = {
    *(field.name for field in fields(AdviceText)),
    *("message", "file", "line", "release", "function", "language", "class", "code"),
    *("http_status", "type", "severity", "has_message", "wordings", "sample", "near_miss"),
}
# These are true of one wording, so another does not inherit them.
_OWN_KEYS = ("wordings", "sample", "near_miss", "line")
_Loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


@dataclass(frozen=True, slots=True)
class BundledEntry:
    """One wording of an entry."""

    place: str
    repo: str
    package: str
    description: str
    language: str
    release: str
    template: Template
    has_message: bool
    text: AdviceText
    # Fields of `Site`.
    site: dict[str, object]
    path: str
    sample: str
    near_miss: str

    @property
    def entry(self) -> str:
        """The place of the entry, which all its wordings share."""
        return self.place.partition(", wording")[0]


def read_entries(folder: Path) -> Iterator[BundledEntry]:
    for path in sorted(folder.rglob("*.yaml")):
        name = path.relative_to(folder).as_posix()
        try:
            header = Fields(yaml.load(path.read_bytes(), _Loader), name)
        except yaml.YAMLError as error:
            raise FieldError(f"{name}: {error}") from error
        header.only(_FILE_KEYS)
        for number, data in enumerate(header.items("entries"), start=1):
            for wording in _wordings(Fields(data, f"{name}, entry {number}")):
                yield _entry(header, wording)


def _wordings(entry: Fields) -> Iterator[Fields]:
    yield entry
    shared = {key: value for key, value in entry.data.items() if key not in _OWN_KEYS}
    for number, data in enumerate(entry.items("wordings"), start=1):
        place = f"{entry.place}, wording {number}"
        yield Fields(shared | Fields(data, place).data, place)


def _entry(header: Fields, given: Fields) -> BundledEntry:
    given.only(_ENTRY_KEYS)
    text = AdviceText.read(given)
    for name in _REQUIRED:
        if not getattr(text, name):
            given.fail(name, "is missing")
    try:
        template = parse(given.text("message"))
    except TemplateSyntaxError as error:
        given.fail("message", str(error))
    return BundledEntry(
        place=given.place,
        repo=checked_repo(header.text("repo")),
        package=header.text("package", default=""),
        description=header.text("description", default=""),
        language=given.text("language", default=header.text("language", default="python")),
        release=given.text("release", default=""),
        template=template,
        has_message=given.flag("has_message", default=True),
        text=text,
        site=_site(given),
        path=given.text("file"),
        sample=given.text("sample"),
        near_miss=given.text("near_miss", default=""),
    )


def _site(given: Fields) -> dict[str, object]:
    line = given.number("line")
    release = given.text("release", default="")
    return {
        "key": f"bundled:{release}:{line}" if line else "bundled",
        "path": given.text("file"),
        "line": line,
        "end_line": line,
        "function": given.text("function", default=""),
        "error_class": given.text("class", default=""),
        "error_code": given.text("code", default=""),
        "http_status": given.number("http_status", largest=999) or None,
        "error_type": given.choice("type", tuple(ErrorType), default="exception"),
        "severity": given.choice("severity", tuple(Severity), default="error"),
        "digest": hashlib.sha256(json.dumps(given.data, sort_keys=True).encode()).hexdigest(),
    }
