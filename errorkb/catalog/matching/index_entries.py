"""The catalog's records as the matcher's entries."""

import json
from collections.abc import Iterator
from itertools import groupby
from operator import attrgetter, itemgetter
from typing import Any

from django.db.models import QuerySet, TextField
from django.db.models.functions import Cast

from errorkb.catalog.db import bulk
from errorkb.catalog.models import Advice, Mute, Site
from errorkb.matcher import Entry, Place
from errorkb.patterns import Template
from errorkb.vocabulary import Nature, Origin, Severity

_RECORD = (
    *("record__uid", "record__project_id", "record__project__repo", "record__template_key"),
    *("record__has_message", "record__regex", "record__error_code", "raw_parts"),
)
# In the order of `Place`'s fields.
_PLACE = (
    *("key", "release__package", "release__version", "release__age", "path", "line", "end_line"),
    *("function", "error_class", "severity", "kind", "wraps"),
)
_SEVERITIES = {severity.value: severity for severity in Severity}

TemplateId = tuple[int, str]


def entries(*, edited_after: int | None = None) -> Iterator[Entry]:
    """Every visible record, or those edited since that edit number."""
    sites = Site.objects.filter(release__published=True)
    advice = Advice.objects.visible()
    if edited_after is not None:
        sites = sites.filter(record__edited__gt=0).filter(record__edited__gt=edited_after)
        advice = advice.filter(template_key__in=sites.values("record__template_key"))
    opinions = _opinions(advice)
    muted = set(Mute.objects.values_list("project_id", "template_key"))
    # One query, so that a release published meanwhile is seen whole or not at all.
    rows = bulk.streamed(
        sites.annotate(raw_parts=Cast("record__parts", TextField()))
        .order_by("record_id")
        .values_list(*_RECORD, *_PLACE)
    )
    for record, group in groupby(rows, key=itemgetter(slice(len(_RECORD)))):
        uid, project, repo, key, has_message, regex, code, parts = record
        places = [_place(row[len(_RECORD) :]) for row in group]
        origin, nature = opinions.get((project, key), (Origin.DERIVED, None))
        yield Entry(
            id=uid,
            repo=repo,
            template=Template.from_json(json.loads(parts)),
            places=tuple(sorted(places, key=attrgetter("age", "line"))),
            has_message=has_message,
            regex=regex,
            code=code,
            origin=origin,
            nature=nature,
            muted=(project, key) in muted,
        )


def _opinions(advice: QuerySet[Advice]) -> dict[TemplateId, tuple[Origin, Nature | None]]:
    """The most trusted origin for each template, and the most trusted word on its nature."""
    opinions: dict[TemplateId, tuple[Origin, Nature | None]] = {}
    rows = advice.values_list("project_id", "template_key", "origin", "nature")
    for project, key, origin, nature in sorted(rows, key=lambda row: -Origin(row[2]).rank):
        _, earlier = opinions.get((project, key), (None, None))
        opinions[project, key] = (Origin(origin), Nature(nature) if nature else earlier)
    return opinions


def _place(row: tuple[Any, ...]) -> Place:
    key, package, release, age, path, line, end, function, error_class, severity, kind, wraps = row
    return Place(
        key, package, release, age, path, line, end, function, error_class,
        _SEVERITIES[severity], kind, wraps,
    )  # fmt: skip
