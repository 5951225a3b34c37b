import uuid

from django.db import models
from django.utils import timezone

from errorkb.identity import timestamp


class CatalogState(models.Model):
    """The one row through which every process learns that the catalog has changed."""

    # Names the main match index. It is random so that a restored database never adopts the
    # index file of another history.
    generation = models.UUIDField(default=uuid.uuid4)
    edits = models.PositiveIntegerField(default=0)
    # Records edited after this number are missing from the main index.
    indexed_edits = models.PositiveIntegerField(default=0)
    changed_at = models.DateTimeField(default=timezone.now)
    # Of the migrations and bundled records last applied.
    setup_digest = models.CharField(max_length=64, blank=True)

    def __str__(self) -> str:
        return self.dataset_version

    @classmethod
    def current(cls) -> "CatalogState":
        return cls.objects.get_or_create(pk=1)[0]

    @classmethod
    def locked(cls) -> "CatalogState":
        """The row, held until the transaction ends: this orders all visible changes."""
        return cls.objects.select_for_update().get_or_create(pk=1)[0]

    @property
    def dataset_version(self) -> str:
        return timestamp(self.changed_at)

    def start_generation(self) -> None:
        self.generation = uuid.uuid4()
        self.indexed_edits = self.edits
        self.changed_at = timezone.now()
        self.save()

    def count_edit(self) -> int:
        self.edits += 1
        self.changed_at = timezone.now()
        self.save()
        return self.edits
