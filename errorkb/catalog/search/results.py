"""A search: the query is read, candidates are gathered and rated, and the best are kept."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet

from errorkb.catalog.diagnosis import match_logs
from errorkb.catalog.models import CatalogState, ErrorRecord
from errorkb.catalog.records import RecordView, views_of
from errorkb.catalog.search.candidates import Candidate, gather
from errorkb.catalog.search.filters import Filters
from errorkb.catalog.search.query import Query, read_query
from errorkb.catalog.search.ranking import Rating
from errorkb.logs import LogInput
from errorkb.matcher import MatchType
from errorkb.text import storable

LONGEST_QUERY = 8192
MOST_RESULTS = 80

_MATCHED_SCORES = {MatchType.PATTERN: 0.99, MatchType.EXACT_CODE: 0.98, MatchType.FRAME: 0.97}
# A few words are often a piece of many messages, and the matcher would name just one of them.
_FEWEST_WORDS_OF_A_PART = 7
_PARTIAL_SCORE = 0.92
_MATCHED_PHRASE = 0.01
# One message raised from many files must not fill the list.
_MOST_COPIES = 5
_REPEAT_PENALTY = 0.045
# Beside a good match, one that scores less than this share of it is noise.
_WEAKEST = 0.45


@dataclass(frozen=True, slots=True)
class RankedRecord:
    pk: int
    score: float
    match_type: MatchType


@dataclass(frozen=True, slots=True)
class Hit:
    view: RecordView
    score: float
    match_type: MatchType

    def as_json(self, base_url: str | None = None) -> dict[str, Any]:
        return {
            "id": self.view.id,
            "repo": self.view.repo,
            "code": self.view.site.error_code or None,
            "message": self.view.record.message,
            "score": round(self.score, 3),
            "matchType": self.match_type.value,
            "url": self.view.url(base_url),
        }


@dataclass(frozen=True, slots=True)
class Results:
    """The best matches, at most `MOST_RESULTS`, whose records are loaded a page at a time."""

    ranked: Sequence[RankedRecord]
    dataset_version: str
    # A typo in the query was corrected.
    corrected: bool = False

    @property
    def is_capped(self) -> bool:
        return len(self.ranked) == MOST_RESULTS

    def __len__(self) -> int:
        return len(self.ranked)

    def hits(self, limit: int, offset: int = 0) -> list[Hit]:
        page = self.ranked[offset : offset + limit]
        records = ErrorRecord.objects.filter(pk__in=[each.pk for each in page])
        views = {view.record.pk: view for view in views_of(records)}
        return [Hit(views[r.pk], r.score, r.match_type) for r in page if r.pk in views]

    def records(self) -> QuerySet[ErrorRecord]:
        return ErrorRecord.objects.filter(pk__in=[each.pk for each in self.ranked])


def search(text: str, filters: Filters | None = None) -> Results:
    """Takes a fragment, a whole logged message, a code, an id, a flag or plain words."""
    filters = filters or Filters()
    state = CatalogState.current()
    query = read_query(storable(text[:LONGEST_QUERY]), state.dataset_version)
    matched = _matched(query, filters, state)
    candidates = gather(query, filters.apply(ErrorRecord.objects.visible()), matched)
    rated = [(_rate(query, candidate, matched), candidate) for candidate in candidates]
    return Results(_without_floods(rated)[:MOST_RESULTS], state.dataset_version, query.corrected)


def _matched(query: Query, filters: Filters, state: CatalogState) -> dict[str, MatchType]:
    """The records that the query names when it is read as a log."""
    if len(query.words) < 2:
        return {}
    diagnosis = match_logs([LogInput.of(query.text)], state, repo=filters.repo or None, limit=3)
    return {
        finding.record_id: finding.match_type for finding in diagnosis.findings if finding.record_id
    }


def _rate(query: Query, candidate: Candidate, matched: dict[str, MatchType]) -> RankedRecord:
    text = query.text.strip()
    if text and text.lower() in (candidate.uid, candidate.error_code.lower()):
        return RankedRecord(candidate.pk, 1.0, MatchType.EXACT_CODE)
    rating = Rating(candidate)
    by_words = rating.score(query)
    how = matched.get(candidate.uid)
    if how in _MATCHED_SCORES:
        # A short message such as "out of memory" is also a phrase of many better records.
        whole = len(query.words) >= _FEWEST_WORDS_OF_A_PART or not rating.has_phrase(query)
        return RankedRecord(
            candidate.pk, _MATCHED_SCORES[how] if whole else by_words + _MATCHED_PHRASE, how
        )
    if how == MatchType.PARTIAL and len(query.words) >= _FEWEST_WORDS_OF_A_PART:
        return RankedRecord(candidate.pk, _PARTIAL_SCORE, how)
    return RankedRecord(candidate.pk, by_words, MatchType.FUZZY)


def _without_floods(rated: list[tuple[RankedRecord, Candidate]]) -> list[RankedRecord]:
    copies: Counter[tuple[int, str]] = Counter()
    subjects: Counter[tuple[int, str]] = Counter()
    kept = []
    for ranked, candidate in sorted(rated, key=lambda pair: (-pair[0].score, pair[1].uid)):
        subjects[candidate.subject] += 1
        copies[candidate.project_id, candidate.template_key] += 1
        if copies[candidate.project_id, candidate.template_key] <= _MOST_COPIES:
            repeats = min(subjects[candidate.subject] - 1, 2)
            lowered = max(ranked.score - _REPEAT_PENALTY * repeats, 0)
            kept.append(RankedRecord(ranked.pk, lowered, ranked.match_type))
    kept.sort(key=lambda ranked: -ranked.score)
    return [ranked for ranked in kept if ranked.score >= _WEAKEST * kept[0].score]
