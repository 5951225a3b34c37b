"""An editor's changes, with the rules that the pages and the API share."""

from dataclasses import dataclass, replace

from django.db import transaction

from errorkb.catalog import editing, jobs
from errorkb.catalog.advice.text import AdviceText
from errorkb.catalog.models import Advice, Alias, CatalogState, ErrorRecord, Mute, Release, ScanJob
from errorkb.catalog.records import RecordView, get_record
from errorkb.checks import compile_check
from errorkb.errors import InputError
from errorkb.patterns import Template, parse
from errorkb.scanner.sources import parse_source
from errorkb.vocabulary import Origin, Severity

LONGEST_MESSAGE = 4000
LONGEST_TEXT = 20_000

_FEWEST_FIXED_CHARACTERS = 4


@dataclass(frozen=True, slots=True)
class TeamRecordDraft:
    """A team's own record."""

    repo: str
    template: Template
    advice: AdviceText
    error_class: str = ""
    severity: Severity = Severity.ERROR
    # A Python expression that is true when the message is given.
    condition: str = ""


def read_template(message: str) -> Template:
    template = parse(message)
    if sum(map(str.isalnum, "".join(template.literals))) < _FEWEST_FIXED_CHARACTERS:
        raise InputError("a message needs some fixed words beside its holes")
    return template


def is_own(view: RecordView) -> bool:
    return view.release.kind == Release.Kind.TEAM


def is_muted(view: RecordView) -> bool:
    record = view.record
    return Mute.objects.filter(project=record.project, template_key=record.template_key).exists()


def team_advice(view: RecordView) -> Advice | None:
    return view.written if view.origin == Origin.TEAM else None


def version_of(view: RecordView) -> int:
    """What an edit of this view is based on."""
    advice = team_advice(view)
    return advice.version if advice else 0


def advice_template(view: RecordView) -> Template:
    """The template whose hole names `view.text` quotes."""
    borrowed = view.written and view.origin != Origin.IMPORTED
    return view.written.template if view.written and borrowed else view.record.template


def save_advice(view: RecordView, text: AdviceText, *, author: str, based_on: int) -> None:
    own_words = replace(text, model="", written_for="")
    project, template = view.record.project, advice_template(view)
    editing.save_advice(project, template, own_words, author=author, based_on=based_on)


@transaction.atomic
def create_record(draft: TeamRecordDraft, *, author: str) -> RecordView:
    CatalogState.locked()
    _refuse_duplicate(draft)
    return _write(draft, author)


@transaction.atomic
def update_record(uid: str, draft: TeamRecordDraft, *, author: str, based_on: int) -> RecordView:
    """A new message or project gives a new id, and the old one leads to it."""
    CatalogState.locked()
    earlier = _own(get_record(uid))
    # Every save of a record also saves its advice, so one version number guards both.
    if earlier.id != uid or version_of(earlier) != based_on:
        raise editing.StaleEditError(team_advice(earlier))
    if (draft.repo, draft.template.key) != (earlier.repo, earlier.record.template_key):
        _refuse_duplicate(draft)
    saved = _write(draft, author)
    if saved.id != earlier.id:
        editing.delete_team_record(earlier.record)
        _forward(earlier.record, saved.id)
    return saved


def delete_record(view: RecordView) -> None:
    editing.delete_team_record(_own(view).record)


def queue_package(source: str) -> ScanJob:
    """A URL or a path would let an editor read the server's files and network."""
    if not source.lower().startswith(("pypi:", "npm:")):
        raise InputError("name a package as pypi:NAME[==VERSION] or npm:NAME[@VERSION]")
    package = parse_source(source)
    pin = {"pypi": "==", "npm": "@"}[package.kind] + package.version if package.version else ""
    spelt = f"{package.kind}:{package.name}{pin}"
    if len(spelt) > (ScanJob._meta.get_field("source").max_length or 0):
        raise InputError("that name is too long for a package")
    return jobs.enqueue(spelt)


def _own(view: RecordView) -> RecordView:
    if not is_own(view):
        raise InputError("only a record that your team wrote can be changed; edit its advice")
    return view


def _refuse_duplicate(draft: TeamRecordDraft) -> None:
    alike = ErrorRecord.objects.visible().filter(template_key=draft.template.key)
    if twin := alike.filter(project__repo=draft.repo).first():
        raise InputError(f"{draft.repo} already has this message, at {twin.get_absolute_url()}")


def _write(draft: TeamRecordDraft, author: str) -> RecordView:
    record = editing.save_team_record(
        draft.repo,
        draft.template,
        error_class=draft.error_class,
        severity=draft.severity,
        check=compile_check(draft.condition, draft.template) if draft.condition else None,
    )
    editing.save_advice(record.project, draft.template, draft.advice, author=author)
    return get_record(record.uid)


def _forward(earlier: ErrorRecord, target: str) -> None:
    Alias.objects.filter(uid=target).delete()
    Alias.objects.filter(target=earlier.uid).update(target=target)
    place = {"project": earlier.project, "slug": earlier.slug, "target": target}
    Alias.objects.update_or_create(uid=earlier.uid, defaults=place)
