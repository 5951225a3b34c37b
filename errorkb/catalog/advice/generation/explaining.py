"""Filling records one by one. Each is saved as it arrives, so a run resumes where it stopped."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from functools import cache

from django.db.models import Exists

from errorkb.catalog import editing
from errorkb.catalog.advice.generation.endpoint import Endpoint, EndpointError, UnusableReplyError
from errorkb.catalog.advice.generation.prompt import SCHEMA, Prompt
from errorkb.catalog.advice.text import AdviceText
from errorkb.catalog.db import bulk
from errorkb.catalog.models import Advice, ErrorRecord, Project, Release
from errorkb.catalog.records import RecordView, views_of
from errorkb.vocabulary import Origin

_TRIES = 2
_MOST_FAILURES_IN_A_ROW = 10


@dataclass(frozen=True, slots=True)
class Attempt:
    view: RecordView
    # Why nothing was saved; empty if advice was.
    problem: str = ""


def unexplained(project: Project | None = None) -> list[int]:
    """One record for each template that has no advice, those most often found first."""
    records = ErrorRecord.objects.browsable().filter(
        ~Exists(Advice.objects.for_outer_record()), site__release__kind=Release.Kind.SCANNED
    )
    if project:
        records = records.filter(project=project)
    first: dict[tuple[int, str], int] = {}
    ordered = records.order_by("-hits", "site__release__age", "severity", "uid")
    for key, project_id, template in ordered.values_list("pk", "project_id", "template_key"):
        first.setdefault((project_id, template), key)
    return list(first.values())


def explain(keys: Sequence[int], endpoint: Endpoint, *, parallel: int = 1) -> Iterator[Attempt]:
    failures = 0
    for attempt in _attempts(keys, endpoint, parallel):
        yield attempt
        failures = failures + 1 if attempt.problem else 0
        if failures == _MOST_FAILURES_IN_A_ROW:
            raise EndpointError(f"{failures} replies in a row were unusable: {attempt.problem}")


def _attempts(keys: Sequence[int], endpoint: Endpoint, parallel: int) -> Iterator[Attempt]:
    @cache
    def options(release_id: int) -> frozenset[str]:
        return frozenset(Release.objects.get(pk=release_id).options)

    with ThreadPoolExecutor(parallel) as pool:
        for batch in bulk.batched(keys, parallel):
            asked = {
                pool.submit(_ask, endpoint, Prompt.about(view, options(view.release.pk))): view
                for view in views_of(ErrorRecord.objects.filter(pk__in=batch))
            }
            for future in as_completed(asked):
                yield _saved(asked[future], future.result())


def _ask(endpoint: Endpoint, prompt: Prompt) -> AdviceText | str:
    """The advice, or why there is none."""
    problem = ""
    for _ in range(_TRIES):
        try:
            return prompt.accept(endpoint.complete(prompt.messages, SCHEMA), endpoint.model)
        except UnusableReplyError as error:
            problem = str(error)
    return problem


def _saved(view: RecordView, answer: AdviceText | str) -> Attempt:
    if isinstance(answer, str):
        return Attempt(view, answer)
    editing.save_advice(view.record.project, view.record.template, answer, origin=Origin.GENERATED)
    return Attempt(view)
