from django.db import models
from django.utils import timezone


class FindingCount(models.Model):
    """One series of /metrics. It names things by text, so that it outlives their removal."""

    record = models.CharField(max_length=16)
    project = models.CharField(max_length=255, blank=True)
    deployment = models.CharField(max_length=100)
    severity = models.CharField(max_length=16)
    count = models.PositiveBigIntegerField(default=0)
    first_seen = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["record", "project", "deployment", "severity"], name="one_row_a_series"
            )
        ]

    def __str__(self) -> str:
        return f"{self.record} in {self.deployment}"
