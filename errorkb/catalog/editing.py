"""Small changes that are visible, and matchable, as soon as they are saved."""

from typing import Any

from django.db import transaction
from django.utils import timezone

from errorkb.catalog.advice.text import AdviceText
from errorkb.catalog.ingest import rows
from errorkb.catalog.ingest.drafts import RecordDraft, SiteDraft, advice_fields
from errorkb.catalog.ingest.publishing import refresh_project
from errorkb.catalog.models import Advice, CatalogState, ErrorRecord, Mute, Project, Release
from errorkb.errors import InputError
from errorkb.patterns import Template
from errorkb.scanner.sources.names import checked_repo
from errorkb.vocabulary import Origin, Severity

# Past this many edits the main index is rebuilt, so that the second one stays quick to build.
_MOST_UNINDEXED_EDITS = 500


class StaleEditError(InputError):
    """Someone else saved since this editor's form was loaded."""

    def __init__(self, current: Advice | None) -> None:
        super().__init__("someone else has saved this advice since you opened it")
        self.current = current


@transaction.atomic
def save_advice(
    project: Project,
    template: Template,
    text: AdviceText,
    *,
    origin: Origin = Origin.TEAM,
    author: str = "",
    based_on: int | None = None,
) -> Advice:
    """`based_on` is the version that the editor saw: 0 if there was none, None not to check."""
    state = CatalogState.locked()
    advice = stored_advice(project, template, origin)
    version = advice.version if advice else 0
    if based_on not in (None, version):
        raise StaleEditError(advice)
    fields = advice_fields(project, template, origin, text)
    saved = Advice(
        pk=advice.pk if advice else None, version=version + 1, updated_at=timezone.now(), **fields
    )
    saved.save()
    rows.learn_words([fields])
    if origin == Origin.TEAM:
        saved.revisions.create(
            project=project,
            template_key=template.key,
            version=saved.version,
            author=author,
            content=saved.content,
        )
    _count_edit(state, project, template.key)
    return saved


def stored_advice(project: Project, template: Template, origin: Origin) -> Advice | None:
    found = Advice.objects.visible().filter(project=project, template_key=template.key)
    return found.filter(origin=origin).first()


@transaction.atomic
def save_team_record(
    repo: str,
    template: Template,
    *,
    file_path: str = "team",
    error_class: str = "",
    severity: Severity = Severity.ERROR,
    check: dict[str, Any] | None = None,
) -> ErrorRecord:
    """Create the record, or replace what the team said of it. Its advice is saved apart."""
    if not template.has_words:
        raise InputError("a message needs some fixed words beside its holes")
    state = CatalogState.locked()
    project, _ = Project.objects.get_or_create(repo=checked_repo(repo))
    release, _ = project.releases.get_or_create(kind=Release.Kind.TEAM, published=True)
    draft = RecordDraft.spelt(repo, template, file_path, "python")
    site = {"key": "team", "path": file_path, "error_class": error_class}
    site_fields = {**site, "severity": severity.value, "stored_check": check}
    earlier = list(release.sites.filter(record__uid=draft.uid).values_list("pk", flat=True))
    rows.insert_sites(release, [SiteDraft(draft, site_fields)])
    release.sites.filter(pk__in=earlier).delete()
    record = ErrorRecord.objects.get(uid=draft.uid)
    refresh_project(project, only=record)
    _count_edit(state, project, template.key)
    record.refresh_from_db()
    return record


@transaction.atomic
def delete_team_record(record: ErrorRecord) -> None:
    """Its advice and history stay, and return if the record is written again."""
    state = CatalogState.locked()
    record.sites.filter(release__kind=Release.Kind.TEAM).delete()
    refresh_project(record.project, only=record)
    _count_edit(state, record.project, record.template_key)


@transaction.atomic
def set_muted(project: Project, template_key: str, muted: bool) -> None:
    state = CatalogState.locked()
    if muted:
        Mute.objects.get_or_create(project=project, template_key=template_key)
    else:
        Mute.objects.filter(project=project, template_key=template_key).delete()
    _count_edit(state, project, template_key)


def _count_edit(state: CatalogState, project: Project, template_key: str) -> None:
    number = state.count_edit()
    ErrorRecord.objects.filter(project=project, template_key=template_key).update(edited=number)
    if number - state.indexed_edits > _MOST_UNINDEXED_EDITS:
        state.start_generation()
