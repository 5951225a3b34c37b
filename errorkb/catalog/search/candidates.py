"""The records worth ranking for a query, from the strictest reading of it to the loosest.

Each reading takes a bounded number, so a common word costs no more than a rare one. For that
they are joins, which stop at the limit: `IN (...)` would first collect every match. CROSS JOIN
keeps SQLite to the order written, from the full-text index outwards.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from itertools import combinations

from django.db import connection
from django.db.models import F, QuerySet, Subquery, TextField
from django.db.models.fields.json import KT

from errorkb.catalog.db import fulltext
from errorkb.catalog.models import Advice, ErrorRecord
from errorkb.catalog.search.query import Query

_MOST_A_READING = 60
# People usually mean an error that has advice, so more of those are ranked.
_MOST_ADVISED = 150
_ENOUGH = 15
_MOST_LOOSENED = 8
# Advice that begins alike for this many characters is the same advice.
_GIST = 120

_HAS_ADVICE = (
    "EXISTS (SELECT 1 FROM catalog_advice advice "
    "WHERE advice.template_key = held.template_key AND advice.project_id = held.project_id)"
)

# A SELECT of records' `id`, and its parameters.
_Selection = tuple[str, list[str]]


@dataclass(frozen=True, slots=True)
class Candidate:
    pk: int
    uid: str
    project_id: int
    template_key: str
    message: str
    words: str
    error_code: str
    error_class: str
    severity: str
    hits: int
    # The words of its written advice; None where it has none.
    advice_words: str | None
    meaning: str | None
    # As JSON text.
    tags: str | None
    # 0 if its package's newest release gives it.
    age: int

    @property
    def subject(self) -> tuple[int, str]:
        """Shared by a message's copies in other files, and by wordings with the same advice."""
        return self.project_id, (self.advice_words or "")[:_GIST] or self.template_key


def gather(query: Query, records: QuerySet[ErrorRecord], ids: Iterable[str]) -> list[Candidate]:
    if records.query.is_empty():
        return []
    read = _reader(records)
    found = read(_named(query.text.strip(), ids))
    if len(query.words) > 1 and not query.unknown:
        found |= read(_holding([[query.phrase()]]))
    terms = [query.term(word) for word in query.keywords]
    if terms:
        ways = [terms, *([way.term(word) for word in way.keywords] for way in query.alternatives)]
        found |= read(_holding([terms])) | read(_advised(ways), _MOST_ADVISED)
        # These two could be crowded out of the samples above.
        found |= read(_holding(ways, "held.hits > 0")) | read(_holding(ways, _HAS_ADVICE))
        if len(found) < _ENOUGH and query.alternatives:
            found |= read(_holding(ways))
    if rest := query.within_library:
        found |= {each.pk: each for each in _in_projects(rest, records)}
    terms = sorted(terms, key=lambda term: -len(term.words[0]))[:_MOST_LOOSENED]
    for dropped in (1, 2):
        subjects = {candidate.subject for candidate in found.values()}
        if len(subjects) < _ENOUGH and len(terms) - dropped >= max(dropped, len(terms) / 2):
            loosened = list(combinations(terms, len(terms) - dropped))
            found |= read(_holding(loosened)) | read(_advised(loosened))
    return list(found.values())


def _in_projects(query: Query, records: QuerySet[ErrorRecord]) -> list[Candidate]:
    return gather(
        replace(query, projects=frozenset()), records.filter(project__in=query.projects), ()
    )


def _named(text: str, ids: Iterable[str]) -> _Selection:
    uids = [text, *ids]
    sql = (
        f"SELECT id FROM catalog_errorrecord WHERE uid IN ({', '.join(['%s'] * len(uids))}) "
        "OR error_code IN (%s, %s)"
    )
    return sql, [*uids, text, text.upper()]


def _holding(query: fulltext.Query, condition: str = "TRUE") -> _Selection:
    hits, parameters = fulltext.matching_sql(ErrorRecord, query)
    sql = (
        f"SELECT held.id FROM ({hits}) hit CROSS JOIN catalog_errorrecord held "
        f"WHERE held.id = hit.id AND held.has_message AND {condition}"
    )
    return sql, parameters


def _advised(query: fulltext.Query) -> _Selection:
    hits, parameters = fulltext.matching_sql(Advice, query)
    sql = (
        f"SELECT held.id FROM ({hits}) hit CROSS JOIN catalog_advice advice "
        "CROSS JOIN catalog_errorrecord held WHERE advice.id = hit.id AND NOT advice.staged "
        "AND held.template_key = advice.template_key AND held.project_id = advice.project_id "
        "AND held.has_message"
    )
    return sql, parameters


def _reader(records: QuerySet[ErrorRecord]) -> Callable[..., dict[int, Candidate]]:
    """Compiles the records' query once for all readings: that costs more than running it."""
    advice = Advice.objects.for_outer_record()
    rows = records.annotate(
        advice_words=Subquery(advice.values("words")[:1]),
        meaning=Subquery(advice.values(text=KT("content__meaning"))[:1], TextField()),
        tags=Subquery(advice.values(text=KT("content__tags"))[:1], TextField()),
        age=F("site__release__age"),
    ).values_list(*Candidate.__slots__)
    candidates, their_parameters = rows.query.sql_with_params()

    def read(selection: _Selection, most: int = _MOST_A_READING) -> dict[int, Candidate]:
        chosen, parameters = selection
        with connection.cursor() as cursor:
            cursor.execute(
                f"SELECT candidate.* FROM ({chosen}) chosen CROSS JOIN ({candidates}) candidate "
                f"WHERE candidate.pk = chosen.id LIMIT {most}",
                [*parameters, *their_parameters],
            )
            return {row[0]: Candidate(*row) for row in cursor.fetchall()}

    return read
