"""The buffer between an import's stream and the stage. It lets through only what is new."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from django.db import transaction

from errorkb.catalog.db import bulk, space
from errorkb.catalog.ingest.drafts import SiteDraft
from errorkb.catalog.ingest.staging import Stage
from errorkb.catalog.launch.storage import save_launch_facts
from errorkb.catalog.models import Project, Release, Site
from errorkb.preflight.settings import LaunchFacts
from errorkb.text import counted

# Each commit rewrites pages all over the indexes, so many small ones would cost more than the rows.
FLUSH_EVERY = 4000


@dataclass(slots=True)
class ImportSummary:
    records: int = 0
    changed: int = 0
    notes: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        same = self.records - self.changed
        read = counted(self.records, "record")
        return f"{read} read: {self.changed:,} new or changed, {same:,} unchanged"


@dataclass(frozen=True, slots=True)
class _Waiting:
    release: Release
    draft: SiteDraft
    advice: dict[str, Any] | None


class Intake:
    def __init__(self, stage: Stage) -> None:
        self.stage = stage
        self.summary = ImportSummary()
        self._projects: dict[str, Project] = {}
        self._releases: dict[tuple[str, ...], Release] = {}
        self._waiting: list[_Waiting] = []

    def project(self, repo: str) -> Project:
        if repo not in self._projects:
            self._projects[repo] = Project.objects.get_or_create(repo=repo)[0]
        return self._projects[repo]

    def describe(self, repo: str, **facts: Any) -> None:
        project = self.project(repo)
        if news := {name: v for name, v in facts.items() if v and getattr(project, name) != v}:
            self.stage.on_publish(partial(Project.objects.filter(pk=project.pk).update, **news))

    def release(self, repo: str, kind: str, package: str, version: str, **facts: Any) -> Release:
        """It is staged only once it is given a site that the catalog lacks."""
        key = (repo, kind, package, version)
        if key not in self._releases:
            self._releases[key] = Release(
                project=self.project(repo), kind=kind, package=package, version=version, **facts
            )
        return self._releases[key]

    def add(self, release: Release, draft: SiteDraft, advice: dict[str, Any] | None = None) -> None:
        """`advice` is an `advice_row`."""
        self._waiting.append(_Waiting(release, draft, advice))
        if len(self._waiting) >= FLUSH_EVERY:
            self.flush()

    def add_launch_facts(self, release: Release, facts: LaunchFacts) -> None:
        if not release.pk:
            save_launch_facts(self.stage.open_release(release), facts)

    def flush(self) -> None:
        by_release: defaultdict[int, list[_Waiting]] = defaultdict(list)
        for waiting in self._news():
            by_release[id(waiting.release)].append(waiting)
        space.require_room()
        with transaction.atomic():
            for group in by_release.values():
                self._stage(group)
        self.summary.records += len(self._waiting)
        self._waiting.clear()

    def _news(self) -> list[_Waiting]:
        """A scanned release is replaced whole; the other kinds, record by record."""
        additive = [w for w in self._waiting if w.release.kind != Release.Kind.SCANNED]
        names = {name for waiting in additive for name in waiting.draft.fields}
        held = Site.objects.filter(
            record__uid__in=bulk.listed(waiting.draft.record.uid for waiting in additive),
            release__published=True,
        ).exclude(release__kind=Release.Kind.SCANNED)
        rows = held.values("record__uid", "release__kind", *names)
        stored = {(row["record__uid"], row["release__kind"]): row for row in rows}
        return [
            waiting
            for waiting in self._waiting
            if not waiting.draft.fields.items()
            <= stored.get((waiting.draft.record.uid, waiting.release.kind), {}).items()
        ]

    def _stage(self, group: list[_Waiting]) -> None:
        release = group[0].release
        if not release.pk:
            self.stage.open_release(release)
        self.stage.add_sites(release, [waiting.draft for waiting in group])
        self.stage.add_advice_rows(release.project, [each.advice for each in group if each.advice])
        self.summary.changed += len(group)
