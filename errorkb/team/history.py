"""The versions of a record's advice, and what each one changed."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from django.db.models import QuerySet

from errorkb.catalog.advice.text import AdviceText
from errorkb.catalog.models import Advice, AdviceRevision
from errorkb.catalog.records import RecordView
from errorkb.team.changes import is_own, team_advice
from errorkb.vocabulary import Origin


@dataclass(frozen=True, slots=True)
class AdviceVersion:
    # 0 is the advice that the team's replaced.
    number: int
    text: AdviceText
    author: str = ""
    saved_at: datetime | None = None
    # False for bundled, imported or derived text, which shows while the team has none.
    is_teams: bool = True


def revisions_of(view: RecordView) -> QuerySet[AdviceRevision]:
    key = (team_advice(view) or view.record).template_key
    return AdviceRevision.objects.filter(project=view.record.project_id, template_key=key)


def versions_of(view: RecordView) -> Sequence[AdviceVersion]:
    """The newest first."""
    advice, replaced = team_advice(view), _replaced(view)
    saved = [
        AdviceVersion(
            each.version,
            AdviceText.from_json(each.content) if each.content else replaced,
            each.author,
            each.saved_at,
            is_teams=bool(each.content),
        )
        for each in revisions_of(view)
    ]
    # Advice that was carried over to a respelt message has no revision of its own.
    if advice and not (saved and saved[0].number == advice.version):
        saved.insert(0, AdviceVersion(advice.version, advice.text, saved_at=advice.updated_at))
    return saved if is_own(view) else [*saved, AdviceVersion(0, replaced, is_teams=False)]


def version_at(view: RecordView, number: int) -> AdviceVersion | None:
    return next((each for each in versions_of(view) if each.number == number), None)


def _replaced(view: RecordView) -> AdviceText:
    record = view.record
    written = Advice.objects.visible().filter(
        project=record.project, template_key=record.template_key
    )
    others = written.exclude(origin=Origin.TEAM)
    best = min(others, key=lambda advice: Origin(advice.origin).rank, default=None)
    return RecordView(record, view.site, best).text
