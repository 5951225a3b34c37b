import base64
from functools import cached_property

import msgspec
from django.db import models
from django.utils.http import urlencode

from errorkb.catalog.models.choices import choices_of
from errorkb.catalog.models.projects import Release
from errorkb.preflight.settings import DeclaredSetting, SettingKind


class Startup(models.Model):
    """How a release starts. A release without one was scanned before settings were kept."""

    release = models.OneToOneField(Release, models.CASCADE, related_name="startup")
    entries = models.JSONField(default=list, blank=True, help_text="Its commands' names.")
    # Text, so that backups and exports carry it as it is.
    program = models.TextField(blank=True, help_text="The source that preflight follows, packed.")

    def __str__(self) -> str:
        return f"start-up of {self.release}"

    @property
    def packed(self) -> bytes:
        return base64.b64decode(self.program)


class SettingRecord(models.Model):
    """A flag, config field or environment variable of one release."""

    release = models.ForeignKey(Release, models.CASCADE, related_name="settings")
    kind = models.CharField(max_length=16, choices=choices_of(SettingKind))
    name = models.CharField(max_length=255, db_index=True)
    words = models.TextField(editable=False, help_text="Its spellings, for search.")
    details = models.JSONField()

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return f"/-/settings/{self.release.project.repo}/?{urlencode({'name': self.name})}"

    @cached_property
    def declared(self) -> DeclaredSetting:
        return msgspec.convert(
            {**self.details, "kind": self.kind, "name": self.name}, DeclaredSetting
        )
