"""Errors that are related for a reason that can be named."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import yaml
from django.conf import settings
from django.db.models import Case, F, QuerySet, When
from django.db.models.expressions import RawSQL
from django.db.models.functions import Abs

from errorkb.catalog.db.fulltext import SearchTerm, matching_sql
from errorkb.catalog.db.words import tag_word, words_of
from errorkb.catalog.models import Advice, ErrorRecord
from errorkb.catalog.records import RecordView
from errorkb.catalog.search.filters import advised_by

_MOST_A_REASON = 5
_MOST_INPUTS = 3


@dataclass(frozen=True, slots=True)
class Family:
    key: str
    title: str
    summary: str = ""


@dataclass(frozen=True, slots=True)
class Related:
    reason: str
    records: list[ErrorRecord]


@cache
def known_families() -> dict[str, Family]:
    described = yaml.safe_load((settings.ERRORKB_FIXTURES / "families.yaml").read_bytes())
    return {key: Family(key, **fields) for key, fields in described.items()}


def family(key: str) -> Family:
    """Imported records bring families of their own, which have only a name."""
    return known_families().get(key) or Family(key, key.replace("-", " ").capitalize())


def related_to(view: RecordView) -> list[Related]:
    """Groups that are not empty, with no message twice."""
    seen = {(view.record.project_id, view.record.template_key)}
    groups = []
    for reason, records in _kinds(view):
        fresh: list[ErrorRecord] = []
        for record in records.select_related("project").defer("words")[: 4 * _MOST_A_REASON]:
            if (record.project_id, record.template_key) not in seen and len(fresh) < _MOST_A_REASON:
                seen.add((record.project_id, record.template_key))
                fresh.append(record)
        if fresh:
            groups.append(Related(reason, fresh))
    return groups


def same_message(view: RecordView) -> QuerySet[ErrorRecord]:
    """The project's other files that raise it."""
    twins = ErrorRecord.objects.visible().filter(
        project=view.record.project_id, template_key=view.record.template_key
    )
    return twins.exclude(pk=view.record.pk).select_related("project").order_by("file_path")


def _kinds(view: RecordView) -> Iterator[tuple[str, QuerySet[ErrorRecord]]]:
    record, site = view.record, view.site
    browsable = ErrorRecord.objects.browsable()
    in_project = browsable.filter(project=record.project_id)
    if site.function:
        neighbours = in_project.filter(
            file_path=record.file_path,
            sites__release=site.release_id,
            sites__function=site.function,
        )
        yield "In the same function", neighbours.order_by(Abs(F("sites__line") - site.line))
    if inputs := _telling_inputs(view):
        mentioning = RawSQL(*matching_sql(ErrorRecord, [[term] for term in inputs]))
        yield "About the same inputs", in_project.filter(pk__in=mentioning)
    if record.has_message:
        elsewhere = browsable.filter(template_key=record.template_key)
        yield "The same message in other projects", elsewhere.exclude(project=record.project_id)
    if view.written and view.written.family:
        kin = advised_by(browsable, _kindred(view.written))
        nearest_first = kin.order_by(
            Case(When(project=record.project_id, then=0), default=1), "slug"
        )
        yield f"Same family: {family(view.written.family).title}", nearest_first


def _kindred(advice: Advice) -> QuerySet[Advice]:
    """A family such as "configuration" is wide, so its members must also share a tag."""
    kin = Advice.objects.filter(family=advice.family)
    if tags := [[SearchTerm((tag_word(tag),))] for tag in advice.text.tags if tag != advice.family]:
        return kin.filter(pk__in=RawSQL(*matching_sql(Advice, tags)))
    return kin


def _telling_inputs(view: RecordView) -> list[SearchTerm]:
    """Names of several words, like `max_model_len`. Any error might mention `x` or `size`."""
    names = [hole.name for hole in view.record.template.holes]
    if view.check:
        names += [each.name for each in view.check.inputs]
    last_parts = {name.rpartition(".")[2] for name in names}
    phrases = {tuple(words_of(name)) for name in last_parts if name.isidentifier()}
    longest = sorted((words for words in phrases if len(words) > 1), key=lambda w: (-len(w), w))
    return [SearchTerm(words) for words in longest[:_MOST_INPUTS]]
