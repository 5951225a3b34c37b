import hashlib

from errorkb.logs import LogInput
from errorkb.matcher import Entry, Index, Matcher, Options, Place
from errorkb.patterns import parse
from errorkb.vocabulary import Severity

_PLACE_DEFAULTS = {
    "release": "2.0",
    "age": 0,
    "path": "kiln/oven.py",
    "line": 40,
    "function": "Oven.fire",
    "error_class": "ValueError",
    "severity": Severity.ERROR,
    "kind": "raise",
    "wraps": False,
}


def place(**fields):
    fields = _PLACE_DEFAULTS | fields
    key = f"{fields['release']}:{fields['line']}"
    package = fields.pop("package", None) or fields["path"].partition("/")[0]
    return Place(key=key, package=package, end_line=fields["line"] + 2, **fields)


def entry(message, id=None, places=None, repo=None, **fields):
    site = {name: fields.pop(name) for name in _PLACE_DEFAULTS if name in fields}
    places = tuple(places or [place(**site)])
    id = id or hashlib.sha256(f"{message}{places[0].path}".encode()).hexdigest()[:16]
    return Entry(id, repo or f"acme/{places[0].package}", parse(message), places, **fields)


def diagnose(log, *entries, **options):
    return Matcher([Index.build(entries)]).diagnose([LogInput.of(log)], Options(**options))


def findings(log, *entries, **options):
    return diagnose(log, *entries, **options).findings


def values(finding):
    return {value.name: value.value for value in finding.values}


def raised(last_line, path="/srv/app/run.py", line=7, function="main", source="go()"):
    return (
        "Traceback (most recent call last):\n"
        f'  File "{path}", line {line}, in {function}\n    {source}\n{last_line}\n'
    )


def summary(found):
    return [(finding.role, finding.record_id or finding.text) for finding in found]
