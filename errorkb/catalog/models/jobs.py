from django.db import models
from django.db.models import Q
from django.utils import timezone


class ScanJob(models.Model):
    """A scan for a background worker."""

    class Status(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        # By an editor, who stopped it or dismissed its failure.
        CANCELLED = "cancelled"

    source = models.CharField(max_length=500)
    # As `errorkb scan --repo` and `--release` give them, for uploaded source.
    repo = models.CharField(max_length=255, blank=True)
    release = models.CharField(max_length=255, blank=True)
    status = models.CharField(max_length=16, choices=Status, default=Status.QUEUED, db_index=True)
    # What it is doing, what it found, or why it failed.
    detail = models.TextField(blank=True)
    files_done = models.PositiveIntegerField(default=0)
    files_total = models.PositiveIntegerField(default=0)
    # Also tells a worker that was given up for dead that the job is no longer its own.
    attempts = models.PositiveIntegerField(default=0)
    heartbeat_at = models.DateTimeField(null=True, blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(
                fields=["source"],
                condition=Q(status__in=["queued", "running"]),
                name="one_open_job_a_source",
            )
        ]

    def __str__(self) -> str:
        return self.source

    @property
    def name(self) -> str:
        """The source as people know it, which for an upload is its file's name."""
        return self.source.rpartition("/")[2] if self.source.startswith("upload:") else self.source

    @property
    def is_open(self) -> bool:
        return self.status in (self.Status.QUEUED, self.Status.RUNNING)
