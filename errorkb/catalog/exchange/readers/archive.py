"""Reading errorkb.jsonl, in which each line belongs to the project and release above it."""

import json
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Any

from django.db import models

from errorkb.catalog import deployments, editing
from errorkb.catalog.advice.text import AdviceText
from errorkb.catalog.db import bulk
from errorkb.catalog.exchange import archive_writer
from errorkb.catalog.exchange.intake import Intake
from errorkb.catalog.exchange.local_choices import IMPORT_AUTHOR, LocalChoices
from errorkb.catalog.exchange.readers import shared_fields
from errorkb.catalog.exchange.readers.fields import Fields
from errorkb.catalog.exchange.readers.schema2 import read_record
from errorkb.catalog.ingest.drafts import RecordDraft, SiteDraft
from errorkb.catalog.launch import storage
from errorkb.catalog.models import Advice, Alias, Mute, Project, Release, Site
from errorkb.checks import validate_check
from errorkb.errors import InputError
from errorkb.patterns import Hole, Part, Template
from errorkb.text import storable
from errorkb.vocabulary import Origin

_ORIGINS = (Origin.TEAM, Origin.IMPORTED, Origin.GENERATED)
_SAME_SCAN = ("kind", "package", "version", "digest", "scanner_version")


def is_header(given: Fields) -> bool:
    return given.data.get("type") == "errorkb"


class ArchiveReader:
    def __init__(self, intake: Intake, header: Fields, local: LocalChoices) -> None:
        if header.number("format") != archive_writer.FORMAT:
            header.fail("format", f"this errorkb reads format {archive_writer.FORMAT}; upgrade it")
        self._intake, self._local = intake, local
        self._project: Project | None = None
        self._release: Release | None = None
        self._release_is_held = False
        self._advice: list[tuple[Origin, Template, AdviceText]] = []
        self._ended = False

    def read(self, given: Fields) -> None:
        readers = {
            "release": self._read_release,
            "site": self._read_site,
            "advice": self._read_advice,
            "mute": self._read_mute,
            "alias": self._read_alias,
        }
        kind = given.choice("type", ["project", *readers, "deployment", "end"])
        self._ended = kind == "end"
        if kind == "project":
            self._read_project(given)
        elif kind == "deployment":
            self._read_deployment(given)
        elif kind in readers:
            readers[kind](given, self._project or given.fail("type", "needs a project above it"))

    def finish(self, path: Path) -> None:
        if not self._ended:
            raise InputError(f"{path} is cut short: its last line is missing")
        self._flush_advice()

    def _read_project(self, given: Fields) -> None:
        self._flush_advice()
        repo = shared_fields.read_repo(given, "repo")
        self._intake.describe(repo, **_model_fields(given, Project, archive_writer.PROJECT_FIELDS))
        self._project, self._release = self._intake.project(repo), None

    def _read_release(self, given: Fields, project: Project) -> None:
        facts = _model_fields(given, Release, archive_writer.RELEASE_FIELDS)
        if facts["kind"] == Release.Kind.BUNDLED:
            given.fail("kind", "bundled releases cannot be imported")
        if facts["repo_url"]:
            shared_fields.read_address(given, "repo_url")
        facts |= {
            "options": list(given.texts("options")),
            "analyzed_at": given.moment("analyzed_at"),
        }
        if facts["deployed"]:
            facts["deployed"] = self._pin(deployments.DEFAULT, {facts["package"]: facts["version"]})
        self._release = self._intake.release(project.repo, **facts)
        same = {name: facts[name] for name in _SAME_SCAN}
        self._release_is_held = Release.objects.scanned().filter(project=project, **same).exists()
        if given.data.get("launch") is not None and not self._release_is_held:
            try:
                self._intake.add_launch_facts(self._release, storage.imported(given.data["launch"]))
            except ValueError as error:
                given.fail("launch", str(error))

    def _read_site(self, given: Fields, project: Project) -> None:
        release = self._release or given.fail("type", "needs a release above it")
        if self._release_is_held:
            self._intake.summary.records += 1
            return
        record = _record(Fields(given.data.get("record"), f"{given.place}, record"))
        fields = _model_fields(given, Site, archive_writer.SITE_FIELDS)
        fields["stored_check"] = _check(given)
        if release.kind == Release.Kind.IMPORTED or fields["imported_json"]:
            _check_imported_json(given)
        self._intake.add(release, SiteDraft(record, fields))

    def _read_advice(self, given: Fields, project: Project) -> None:
        text = AdviceText.read(Fields(given.data.get("content"), f"{given.place}, content"))
        self._advice.append((Origin(given.choice("origin", _ORIGINS)), _template(given), text))
        if len(self._advice) >= bulk.BATCH:
            self._flush_advice()

    def _flush_advice(self) -> None:
        project, pieces, self._advice = self._project, self._advice, []
        if not project:
            return
        stored = Advice.objects.visible().filter(
            project=project, template_key__in={template.key for _, template, _ in pieces}
        )
        held = {(advice.origin, advice.template_key): advice.text for advice in stored}
        news = [piece for piece in pieces if held.get((piece[0], piece[1].key)) != piece[2]]
        stage = self._intake.stage
        for origin in _ORIGINS:
            of_origin = [(template, text) for kind, template, text in news if kind == origin]
            if origin != Origin.TEAM:
                stage.add_advice(project, origin, of_origin)
                continue
            # Saved as an edit, so that advice which it replaces stays in the history.
            for template, text in of_origin:
                if self._local.may_replace_advice(project, template):
                    save = partial(editing.save_advice, author=IMPORT_AUTHOR)
                    stage.on_publish(partial(save, project, template, text))

    def _read_deployment(self, given: Fields) -> None:
        try:
            name = deployments.checked_name(given.text("name"))
        except InputError as error:
            given.fail("name", str(error))
        listed = Fields(given.data.get("pins"), f"{given.place}, pins")
        pins = {storable(each): listed.text(each, default="", limit=255) for each in listed.data}
        self._pin(name, pins)

    def _pin(self, deployment: str, pins: dict[str, str]) -> bool:
        """Whether any of the pins is to be set."""
        if news := self._local.new_pins(deployment, pins):
            self._intake.stage.on_publish(partial(deployments.pin_all, deployment, news))
        return bool(news)

    def _read_mute(self, given: Fields, project: Project) -> None:
        key = shared_fields.read_id(given, "template_key")
        if not Mute.objects.filter(project=project, template_key=key).exists():
            author = given.text("author", default="", limit=150)
            self._intake.stage.on_publish(partial(editing.set_muted, project, key, True, author))

    def _read_alias(self, given: Fields, project: Project) -> None:
        uid = shared_fields.read_id(given, "uid")
        rest = {
            "project": project,
            "slug": shared_fields.read_slug(given, "slug"),
            "target": shared_fields.read_id(given, "target"),
        }
        if not Alias.objects.filter(uid=uid).exists():
            self._intake.stage.on_publish(partial(Alias.objects.get_or_create, rest, uid=uid))


def _model_fields(given: Fields, model: type[models.Model], names: Iterable[str]) -> dict[str, Any]:
    """Plain fields, held to the model's own types, lengths and choices."""
    read: dict[str, Any] = {}
    for name in names:
        field = model._meta.get_field(name)
        if isinstance(field, models.BooleanField):
            read[name] = given.flag(name)
        elif isinstance(field, models.PositiveSmallIntegerField):
            read[name] = given.number(name, largest=999) or None
        elif isinstance(field, models.IntegerField):
            read[name] = given.number(name)
        elif isinstance(field, models.CharField) and field.choices:
            read[name] = given.choice(name, [value for value, _ in field.flatchoices])
        elif isinstance(field, models.CharField | models.TextField):
            read[name] = given.text(name, default="", limit=field.max_length)
    return read


def _record(given: Fields) -> RecordDraft:
    regex = given.text("regex", default="")
    if regex and (refusal := shared_fields.re2_refusal(regex)):
        given.fail("regex", refusal)
    return RecordDraft(
        uid=shared_fields.read_id(given, "uid"),
        message=given.text("message"),
        template=_template(given),
        file_path=given.text("file_path", limit=1000),
        language=given.text("language", default="", limit=32),
        has_message=given.flag("has_message", default=True),
        regex=regex,
        slug=shared_fields.read_slug(given, "slug"),
    )


def _template(given: Fields) -> Template:
    parts: list[Part] = []
    for part in given.items("parts"):
        if isinstance(part, str):
            parts.append(storable(part))
            continue
        hole = Fields(part, f"{given.place}, parts")
        formats = (hole.text(name, default="") for name in ("conversion", "spec"))
        parts.append(Hole(hole.text("name"), *formats))
    return Template.of(parts) if parts else given.fail("parts", "is empty")


def _check(given: Fields) -> Any:
    stored = given.data.get("stored_check")
    try:
        if stored is not None:
            validate_check(stored)
    except InputError as error:
        given.fail("stored_check", str(error))
    return stored


def _check_imported_json(given: Fields) -> None:
    try:
        record = json.loads(given.text("imported_json"))
    except (ValueError, RecursionError):
        given.fail("imported_json", "is not JSON")
    checked = read_record(Fields(record, f"{given.place}, imported_json"))
    if checked.draft.fields["imported_json"] != given.data["imported_json"]:
        given.fail("imported_json", "is not as errorkb writes it")
