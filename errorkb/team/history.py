"""The versions of a record's advice, and what each one changed."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from errorkb.catalog.advice.text import AdviceText
from errorkb.catalog.models import Advice
from errorkb.catalog.records import RecordView
from errorkb.team.changes import is_own, team_advice
from errorkb.vocabulary import Origin


@dataclass(frozen=True, slots=True)
class Version:
    # 0 is the advice that the team's replaced.
    number: int
    text: AdviceText
    author: str = ""
    saved_at: datetime | None = None


def versions_of(view: RecordView) -> Sequence[Version]:
    """The newest first."""
    advice = team_advice(view)
    saved = [
        Version(each.version, AdviceText.from_json(each.content), each.author, each.saved_at)
        for each in (advice.revisions.all() if advice else ())
    ]
    # Team advice that came by import has no revision of its own.
    if advice and not (saved and saved[0].number == advice.version):
        saved.insert(0, Version(advice.version, advice.text, saved_at=advice.updated_at))
    return saved if is_own(view) else [*saved, Version(0, _replaced(view))]


def text_at(view: RecordView, number: int) -> AdviceText | None:
    return next((each.text for each in versions_of(view) if each.number == number), None)


def _replaced(view: RecordView) -> AdviceText:
    record = view.record
    written = Advice.objects.visible().filter(
        project=record.project, template_key=record.template_key
    )
    others = written.exclude(origin=Origin.TEAM)
    best = min(others, key=lambda advice: Origin(advice.origin).rank, default=None)
    return RecordView(record, view.site, best).text
