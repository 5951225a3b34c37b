import secrets
from typing import Self

from django.db import models
from django.db.models import signals
from django.urls import reverse
from django.utils import timezone

from errorkb.web.result import erasing


def unguessable() -> str:
    return secrets.token_urlsafe(16)


class ShareQuerySet(models.QuerySet["Share"]):
    def live(self) -> Self:
        return self.filter(expires_at__gt=timezone.now())

    def purge(self) -> None:
        expired = self.filter(expires_at__lte=timezone.now())
        # Checked first, since on SQLite even an empty delete waits for the write lock.
        if expired.exists():
            expired.delete()


class Share(models.Model):
    """A masked log that someone chose to pass on: the only log text that is ever stored."""

    token = models.CharField(max_length=32, unique=True, default=unguessable)
    deletion_key = models.CharField(max_length=32, default=unguessable)
    expires_at = models.DateTimeField(db_index=True)
    # Either a log, which is diagnosed when it is opened, or a whole `Result` as JSON.
    text = models.TextField()
    result = models.TextField(blank=True, default="")

    objects = ShareQuerySet.as_manager()

    def __str__(self) -> str:
        return f"share until {self.expires_at:%Y-%m-%d %H:%M}"

    def get_absolute_url(self) -> str:
        return reverse("web:share", args=[self.token])

    @property
    def deletion_url(self) -> str:
        return reverse("web:share-delete", args=[self.token, self.deletion_key])

    def may_be_deleted_with(self, key: str) -> bool:
        return secrets.compare_digest(key.encode(errors="replace"), self.deletion_key.encode())


# Saving counts too, since a row that moves to another page leaves a copy behind.
signals.pre_save.connect(erasing.overwrite_freed_pages, Share)
signals.pre_delete.connect(erasing.overwrite_freed_pages, Share)
signals.post_delete.connect(erasing.empty_the_log_on_commit, Share)
