"""A sample log, the records that it is matched against, and what errorkb makes of it.

NAME.log is the log, and NAME.expected holds its events and findings. An optional NAME.yaml has:

    about: why the case exists
    records: [...]             # its own records, spelt as in records.yaml
    shared: false              # leave out the records of records.yaml
    options: {deployed: {kiln: "1.0"}, repo: acme/kiln, limit: 3}
    more_logs: {worker.log: "text of a second log"}
"""

from functools import cache
from pathlib import Path

import yaml

from errorkb.logs import LogInput, read_lines
from errorkb.logs.parser import EventParser
from errorkb.matcher import Index, Matcher, Options
from errorkb.vocabulary import Nature, Origin, Severity
from tests.matcher.helpers import entry, place

FOLDER = Path(__file__).parent
SAMPLES = FOLDER / "samples"
_ENUMS = {"nature": Nature, "origin": Origin, "severity": Severity}


def sample_logs(folder=SAMPLES):
    return sorted(folder.rglob("*.log"))


def diagnose(log):
    settings, index = _settings_and_index(log)
    logs = {"": log.read_bytes(), **settings.get("more_logs", {})}
    inputs = [LogInput.of(text, name) for name, text in logs.items()]
    return Matcher([index]).diagnose(inputs, Options(**settings.get("options", {})))


def events(log):
    found = []
    parser = EventParser(found.append)
    for number, text in enumerate(read_lines(LogInput.of(log.read_bytes())), 1):
        parser.feed(number, text)
    parser.flush()
    return found


def describe(log):
    """The text of the log's .expected file."""
    diagnosis = diagnose(log)
    sections = {
        "events": [_event(event) for event in events(log) if _is_notable(event)],
        "findings": [_finding(finding) for finding in diagnosis.findings],
        "packages": [f"{p.ecosystem} {p.name} {p.version}".strip() for p in diagnosis.packages],
        "notes": list(diagnosis.notes),
    }
    shown = {name: items for name, items in sections.items() if items or name == "findings"}
    return yaml.safe_dump(shown, sort_keys=False, allow_unicode=True, width=1000)


@cache
def _settings_and_index(log):
    settings_file = log.with_suffix(".yaml")
    settings = _load(settings_file) if settings_file.exists() else {}
    return settings, _index(settings)


def _index(settings):
    if "records" not in settings:
        return _shared_index()
    shared = _shared_records() if settings.get("shared", True) else []
    return Index.build([*shared, *map(_record, settings["records"])])


@cache
def _shared_records():
    return [_record(fields) for fields in _load(FOLDER / "records.yaml")]


@cache
def _shared_index():
    return Index.build(_shared_records())


def _record(fields):
    fields = _typed(fields)
    places = [place(**_typed(site)) for site in fields.pop("places", ())]
    return entry(places=places, **fields)


def _typed(fields):
    return {
        name: _ENUMS[name](value) if name in _ENUMS else value for name, value in fields.items()
    }


def _load(path):
    return yaml.safe_load(path.read_text(encoding="utf-8"))


def _is_notable(event):
    head = event.lines[0]
    return event.raised or event.error_class or event.chain or head.level or head.worker


def _event(event):
    head = event.lines[0]
    return _given(
        lines=_span(head.number, event.lines[-1].number),
        text=head.body,
        error_class=event.error_class,
        raised=event.raised,
        level=head.level and str(head.level),
        worker=head.worker,
        time=head.time,
        source=head.source,
        frames=[_place(frame) for frame in event.frames],
        statement=event.statement,
        chain=event.chain,
        link=event.link.name.lower().replace("none", ""),
    )


def _finding(finding):
    return _given(
        role=str(finding.role),
        text=finding.text,
        error_class=finding.error_class,
        lines=_span(finding.line, finding.end_line),
        file=finding.file,
        count=finding.count,
        severity=str(finding.severity),
        failure=finding.failure,
        cause_missing=finding.cause_missing,
        worker=finding.worker,
        user_frame=finding.user_frame and _place(finding.user_frame),
        steps=list(finding.steps),
        is_guess=finding.is_guess,
        tool=finding.tool,
        tests=list(finding.tests),
        detail=finding.detail.split("\n")[0],
        match=str(finding.match_type),
        score=finding.score,
        record=finding.record_id,
        site=finding.site_key,
        other_records=sorted(finding.other_record_ids),
        hints=sorted(finding.hint_ids),
        values={value.name: value.value for value in finding.values},
        changes=[f"{change.expected!r} -> {change.found!r}" for change in finding.changes],
        variants=[variant.text for variant in finding.variants],
        reasons=list(finding.reasons),
    )


def _given(**fields):
    return {name: value for name, value in fields.items() if value}


def _span(first, last):
    return first if first == last else f"{first}-{last}"


def _place(frame):
    return f"{frame.path}:{frame.line} {frame.function}".strip()
