from dataclasses import astuple, dataclass

from django.db.models import Exists, OuterRef, QuerySet
from django.db.models.expressions import RawSQL
from django.db.models.functions import Left

from errorkb.catalog.db.fulltext import SearchTerm, matching_sql
from errorkb.catalog.db.words import tag_word
from errorkb.catalog.models import Advice, ErrorRecord, Site
from errorkb.text import storable


@dataclass(frozen=True, slots=True)
class Filters:
    """An empty value does not filter."""

    repo: str = ""
    release: str = ""
    severity: str = ""
    error_class: str = ""
    tag: str = ""
    family: str = ""
    # A file's path in the repository, or a folder's with its final slash.
    path: str = ""
    has_advice: bool = False
    has_check: bool = False

    def apply(self, records: QuerySet[ErrorRecord]) -> QuerySet[ErrorRecord]:
        if any(isinstance(value, str) and storable(value) != value for value in astuple(self)):
            return records.none()
        plain = {
            "project__repo": self.repo,
            "severity": self.severity,
            "error_class": self.error_class,
            "has_check": self.has_check,
            "folder" if self.path.endswith("/") else "file_path": self.path,
        }
        if self.path.endswith("/"):
            # Not `startswith`, which ignores case on SQLite.
            records = records.alias(folder=Left("file_path", len(self.path)))
        records = records.filter(**{lookup: value for lookup, value in plain.items() if value})
        if self.release:
            held = Site.objects.filter(release__version=self.release, release__published=True)
            records = records.filter(Exists(held.filter(record=OuterRef("pk"))))
        return self._by_advice(records)

    def _by_advice(self, records: QuerySet[ErrorRecord]) -> QuerySet[ErrorRecord]:
        if self.tag:
            tagged = RawSQL(*matching_sql(Advice, [[SearchTerm((tag_word(self.tag),))]]))
            records = advised_by(records, Advice.objects.filter(pk__in=tagged))
        if self.family:
            records = advised_by(records, Advice.objects.filter(family=self.family))
        if self.has_advice:
            records = records.filter(Exists(Advice.objects.for_outer_record()))
        return records


def advised_by(records: QuerySet[ErrorRecord], advice: QuerySet[Advice]) -> QuerySet[ErrorRecord]:
    """The records that this advice applies to, found from the advice, which is the smaller side."""
    pairs, parameters = (
        advice.filter(staged=False).values("template_key", "project_id").query.sql_with_params()
    )
    holders = RawSQL(
        f"SELECT held.id FROM ({pairs}) advice JOIN catalog_errorrecord held "
        "ON held.template_key = advice.template_key AND held.project_id = advice.project_id",
        parameters,
    )
    return records.filter(pk__in=holders)


def browse(filters: Filters) -> QuerySet[ErrorRecord]:
    """In a stable order: by project, then file."""
    records = filters.apply(ErrorRecord.objects.browsable())
    return records.order_by("project_id", "file_path", "pk")
