"""Lists of records: their filters in the address, their pages and their facets."""

from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, chain
from typing import Any, NamedTuple
from urllib.parse import urlencode

from django.core.paginator import Page, Paginator
from django.db.models import QuerySet, Subquery
from django.http import QueryDict

from errorkb.catalog.models import Advice, ErrorRecord
from errorkb.catalog.records import RecordView, in_release, views_of
from errorkb.catalog.search import Facets, Filters, browse, facets_of, search
from errorkb.web.caching import Memo

_HITS_A_PAGE = 20
_BROWSED_A_PAGE = 40
_MOST_COPIES_SHOWN = 20

# By field of `Filters`: its name in an address, and its title.
_TEXTS = {
    "repo": ("repo", "Project"),
    "release": ("release", "Release"),
    "severity": ("severity", "Severity"),
    "error_class": ("class", "Class"),
    "tag": ("tag", "Tag"),
    "path": ("path", "Path"),
}
_SWITCHES = {"has_advice": ("advice", "Written advice"), "has_check": ("check", "A runnable check")}
# It names the filters that pick from a search's results. The others limit what is searched.
_AMONG = "among"


@dataclass(frozen=True, slots=True)
class FacetLink:
    label: str
    count: int
    # It turns the filter on, or off where it is chosen.
    url: str
    chosen: bool


class ListRow(NamedTuple):
    """One message, and the other files that give it."""

    view: RecordView
    copies: Sequence[RecordView]
    copy_count: int


@dataclass(frozen=True, slots=True)
class Listing:
    rows: Sequence[ListRow]
    page: Page[int]
    facets: dict[str, list[FacetLink]]
    # The filters in force, by their names in an address.
    parameters: dict[str, str]
    corrected: bool = False
    # More records fit the words than a search returns.
    is_capped: bool = False
    # The same search with every filter applied first, where that may find more.
    wider_url: str = ""

    @property
    def chosen(self) -> list[FacetLink]:
        return [link for links in self.facets.values() for link in links if link.chosen]


class _GroupedKeys:
    """Records' keys in order, grouped by message. Arrays keep a long list small in the cache."""

    def __init__(self, rows: Iterable[tuple[int, int, str]]) -> None:
        groups: dict[tuple[int, str], list[int]] = {}
        for key, project, template_key in rows:
            groups.setdefault((project, template_key), []).append(key)
        self._keys = array("q", chain.from_iterable(groups.values()))
        self._starts = array("q", accumulate(map(len, groups.values()), initial=0))

    def __len__(self) -> int:
        return len(self._starts) - 1

    def rows(self, page: Page[int], release: str) -> list[ListRow]:
        groups = [self._keys[self._starts[at] : self._starts[at + 1]] for at in page]
        shown = [key for group in groups for key in group[: 1 + _MOST_COPIES_SHOWN]]
        views = in_release(views_of(ErrorRecord.objects.filter(pk__in=shown)), release)
        by_key = {view.record.pk: view for view in views}
        held = [([by_key[key] for key in group if key in by_key], len(group)) for group in groups]
        return [ListRow(views[0], views[1:], size - 1) for views, size in held if views]


def page_of(size: int, query: QueryDict, per_page: int) -> Page[int]:
    """A page of positions, so that the caller loads only what is on it."""
    return Paginator(range(size), per_page).get_page(query.get("page"))


def filters_in(query: QueryDict) -> Filters:
    given: dict[str, Any] = {field: query.get(name, "") for field, (name, _) in _TEXTS.items()}
    given |= {field: query.get(name) == "1" for field, (name, _) in _SWITCHES.items()}
    return Filters(**given)


def browsed(query: QueryDict, memo: Memo, **fixed: Any) -> Listing:
    """`fixed` holds filters that belong to the page itself, and so are not offered."""
    filters = replace(filters_in(query), **fixed)
    records = browse(filters)
    messages, facets = memo.get(filters, lambda: (_advised_first(records), facets_of(records)))
    page = page_of(len(messages), query, _BROWSED_A_PAGE)
    parameters = _parameters(filters, fixed)
    # A project's page keeps its module while another filter changes.
    kept = {"path": fixed["path"]} if fixed.get("path") else {}
    links = _links(facets, len(messages), kept | parameters, fixed)
    return Listing(messages.rows(page, filters.release), page, links, parameters)


def searched(text: str, query: QueryDict) -> Listing:
    """A facet picks from the results on show, as a new search would find another number."""
    filters, among = filters_in(query), query.get(_AMONG, "").split()
    first = query.copy()
    for name in among:
        first.pop(name, None)
    results = search(text, filters_in(first))
    records = filters.apply(results.records())
    by_key = {row[0]: row for row in records.values_list("pk", "project_id", "template_key")}
    messages = _GroupedKeys(by_key[each.pk] for each in results.ranked if each.pk in by_key)
    page, parameters = page_of(len(messages), query, _HITS_A_PAGE), _parameters(filters, {})
    current = {"q": text} | parameters
    return Listing(
        messages.rows(page, filters.release),
        page,
        _links(facets_of(records), len(messages), current, {}, among),
        parameters,
        results.corrected,
        results.is_capped,
        "?" + urlencode(current) if parameters.keys() & among else "",
    )


def _advised_first(records: QuerySet[ErrorRecord]) -> _GroupedKeys:
    """Advice is written for the errors that people meet most."""
    advice = Subquery(Advice.objects.for_outer_record().values("pk")[:1])
    ordered = records.order_by(advice.asc(nulls_last=True), "project_id", "file_path", "pk")
    return _GroupedKeys(ordered.values_list("pk", "project_id", "template_key"))


def _parameters(filters: Filters, fixed: dict[str, Any]) -> dict[str, str]:
    return {
        name: "1" if value is True else value
        for field, (name, _) in (_TEXTS | _SWITCHES).items()
        if field not in fixed and (value := getattr(filters, field))
    }


def _links(
    facets: Facets,
    size: int,
    current: dict[str, str],
    fixed: dict[str, Any],
    among: list[str] | None = None,
) -> dict[str, list[FacetLink]]:
    """Filters in force, and those that would narrow the list."""

    def link(name: str, value: str, label: str, count: int) -> list[FacetLink]:
        chosen = name in current
        parameters = current | {name: value}
        if chosen:
            del parameters[name]
        if among is not None and (picking := [n for n in parameters if n in (*among, name)]):
            parameters[_AMONG] = " ".join(picking)
        is_useful = chosen or 0 < count < size
        return [FacetLink(label, count, "?" + urlencode(parameters), chosen)] if is_useful else []

    groups: dict[str, list[FacetLink]] = {"Has": []}
    for field, (name, title) in _SWITCHES.items():
        groups["Has"] += link(name, "1", title, getattr(facets, field))
    for field, (name, title) in _TEXTS.items():
        if field not in fixed:
            counts = [(current[name], size)] if name in current else getattr(facets, field, [])
            groups[title] = [each for value, n in counts for each in link(name, value, value, n)]
    return {title: links for title, links in groups.items() if links}
