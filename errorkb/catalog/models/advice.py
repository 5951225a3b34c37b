from functools import cached_property
from typing import Self

from django.db import models
from django.utils import timezone

from errorkb.catalog.advice.text import AdviceText
from errorkb.catalog.models.choices import choices_of
from errorkb.catalog.models.projects import Project
from errorkb.patterns import Template
from errorkb.vocabulary import Nature, Origin


class AdviceQuerySet(models.QuerySet["Advice"]):
    def visible(self) -> Self:
        return self.filter(staged=False)

    def for_outer_record(self) -> Self:
        """For a subquery within a query on records."""
        return self.visible().filter(
            template_key=models.OuterRef("template_key"), project=models.OuterRef("project")
        )


class Advice(models.Model):
    """Written advice. It belongs to a project's template, so no scan touches it."""

    project = models.ForeignKey(Project, models.PROTECT, related_name="advice")
    template_key = models.CharField(max_length=16)
    origin = models.CharField(max_length=16, choices=choices_of(Origin))
    staged = models.BooleanField(default=False, editable=False)
    # Counts saves, so that one made from a stale form can be refused.
    version = models.PositiveIntegerField(default=1, editable=False)
    updated_at = models.DateTimeField(default=timezone.now, editable=False)
    # Copied from the content, for queries.
    nature = models.CharField(max_length=16, choices=choices_of(Nature), blank=True, editable=False)
    family = models.CharField(max_length=255, blank=True, db_index=True, editable=False)
    parts = models.JSONField(help_text="The template whose hole names the advice uses.")
    content = models.JSONField()
    words = models.TextField(editable=False)
    # Set on a copy of a team's advice for a reworded message: the original's template key.
    follows = models.CharField(max_length=16, blank=True, editable=False)

    objects = AdviceQuerySet.as_manager()

    class Meta:
        verbose_name_plural = "advice"
        constraints = [
            models.UniqueConstraint(
                fields=["template_key", "project", "origin", "staged"], name="one_advice_an_origin"
            )
        ]
        indexes = [models.Index(fields=["staged", "origin"], name="advice_origin")]

    def __str__(self) -> str:
        return self.template.spell()

    @cached_property
    def template(self) -> Template:
        return Template.from_json(self.parts)

    @cached_property
    def text(self) -> AdviceText:
        return AdviceText.from_json(self.content)


class AdviceRevision(models.Model):
    """One saved version of a team's advice. The history stays when the advice is withdrawn."""

    project = models.ForeignKey(Project, models.PROTECT, related_name="+")
    template_key = models.CharField(max_length=16)
    # Null once the advice is withdrawn.
    advice = models.ForeignKey(Advice, models.SET_NULL, null=True, related_name="revisions")
    version = models.PositiveIntegerField()
    author = models.CharField(max_length=150, blank=True)
    saved_at = models.DateTimeField(default=timezone.now)
    # Empty for a withdrawal.
    content = models.JSONField()

    class Meta:
        ordering = ["-version"]
        constraints = [
            models.UniqueConstraint(
                fields=["template_key", "project", "version"], name="one_revision_a_number"
            )
        ]

    def __str__(self) -> str:
        return f"version {self.version}"


class Mute(models.Model):
    """A template that a team has marked as noise."""

    project = models.ForeignKey(Project, models.PROTECT, related_name="+")
    template_key = models.CharField(max_length=16)
    # Both are unknown for a mute that an earlier release stored.
    author = models.CharField(max_length=150, blank=True)
    muted_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["template_key", "project"], name="one_mute_a_template")
        ]

    def __str__(self) -> str:
        return f"{self.project} {self.template_key}"
