"""Counts of the values by which a list of records could be narrowed.

A list shows each message once, however many files and releases give it. So these count messages,
and each count is the length of the list that its filter gives.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from django.db.models import Exists, OuterRef, QuerySet

from errorkb.catalog.db.words import tag_word
from errorkb.catalog.models import Advice, ErrorRecord, Release, Site

_MOST_VALUES = 12

Counts = list[tuple[str, int]]
# A project's id and a template key.
MessageKey = tuple[int, str]


@dataclass(frozen=True, slots=True)
class Facets:
    """Named as the fields of `Filters` are; the commonest values first."""

    repo: Counts
    # Only where the records are all of one project.
    release: Counts
    severity: Counts
    error_class: Counts
    tag: Counts
    has_advice: int
    has_check: int


def facets_of(records: QuerySet[ErrorRecord]) -> Facets:
    records = records.order_by()
    columns = ("project__repo", "severity", "error_class", "has_check")
    rows = list(records.values_list("project_id", "template_key", *columns).distinct())
    repos, severities, classes, checked = (
        _counted((row[position], row[:2]) for row in rows) for position in range(2, 6)
    )
    tags = _tags_by_message(records)
    return Facets(
        repo=_commonest(repos),
        release=_releases(records, rows[0][0]) if len(repos) == 1 else [],
        severity=_commonest(severities),
        error_class=_commonest(classes),
        tag=_commonest(_tag_counts(tags)),
        has_advice=len(tags),
        has_check=checked.get("True", 0),
    )


def _counted(pairs: Iterable[tuple[object, object]]) -> dict[str, int]:
    """How many different messages stand beside each value."""
    messages: defaultdict[object, set[object]] = defaultdict(set)
    for value, message in pairs:
        messages[value].add(message)
    return {str(value): len(held) for value, held in messages.items()}


def _releases(records: QuerySet[ErrorRecord], project_id: int) -> Counts:
    sites = Site.objects.filter(record__in=records.values("pk"), release__published=True)
    counts = _counted(sites.values_list("release__version", "record__template_key"))
    scanned = Release.objects.scanned().filter(project=project_id).exclude(version="")
    versions = dict.fromkeys(scanned.values_list("version", flat=True))
    return [(version, counts[version]) for version in versions if version in counts][:_MOST_VALUES]


def _tags_by_message(records: QuerySet[ErrorRecord]) -> dict[MessageKey, list[str]]:
    """Every message that has written advice, with its tags."""
    listed = records.filter(template_key=OuterRef("template_key"), project=OuterRef("project"))
    advice = Advice.objects.visible().filter(template_key__in=records.values("template_key"))
    tags: dict[MessageKey, list[str]] = {}
    for project, key, held in advice.filter(Exists(listed)).values_list(
        "project_id", "template_key", "content__tags"
    ):
        tags.setdefault((project, key), []).extend(held or ())
    return tags


def _tag_counts(tags: Mapping[MessageKey, list[str]]) -> dict[str, int]:
    """The filter takes `kv-cache` and `KV cache` for one tag, so they are counted as one."""
    spellings = {tag_word(tag): tag for tag in sorted({t for held in tags.values() for t in held})}
    return _counted((spellings[tag_word(t)], message) for message in tags for t in tags[message])


def _commonest(counts: Mapping[str, int]) -> Counts:
    named = [(value, count) for value, count in counts.items() if value]
    return sorted(named, key=lambda pair: (-pair[1], pair[0]))[:_MOST_VALUES]
