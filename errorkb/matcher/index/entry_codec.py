"""Converts entries to and from the bytes that the index stores."""

import json
from dataclasses import fields
from operator import attrgetter

from errorkb.matcher.index.entry import Entry, Place
from errorkb.patterns import Template
from errorkb.vocabulary import Nature, Origin, Severity

_PLACE_FIELDS = [field.name for field in fields(Place)]
_place_row = attrgetter(*_PLACE_FIELDS)
_SEVERITY = _PLACE_FIELDS.index("severity")
_to_json = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


def encode_entry(entry: Entry) -> bytes:
    places = [_place_row(place) for place in entry.places]
    flags = (entry.has_message, entry.regex, entry.code, entry.origin, entry.nature, entry.muted)
    return _to_json((entry.id, entry.repo, entry.template.to_json(), places, *flags)).encode()


def decode_entry(data: bytes) -> Entry:
    id_, repo, parts, rows, has_message, regex, code, origin, nature, muted = json.loads(
        data.decode()
    )
    for row in rows:
        row[_SEVERITY] = Severity(row[_SEVERITY])
    return Entry(
        id=id_,
        repo=repo,
        template=Template.from_json(parts),
        places=tuple(Place(*row) for row in rows),
        has_message=has_message,
        regex=regex,
        code=code,
        origin=Origin(origin),
        nature=nature and Nature(nature),
        muted=muted,
    )


def outline(entry: Entry) -> str:
    """What records with one wording share: a mark for its kind, then NUL for each hole."""
    if entry.regex:
        return f"R{entry.regex}"
    return f"{'T' if entry.has_message else 'S'}{template_outline(entry.template)}"


def template_outline(template: Template) -> str:
    parts = (part.replace("\0", "") if isinstance(part, str) else "\0" for part in template.parts)
    return "".join(parts).strip()
