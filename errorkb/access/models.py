import hashlib
import secrets
from contextlib import suppress

from django.conf import settings
from django.contrib.auth.models import User
from django.db import OperationalError, models
from django.utils import timezone

# Lets secret scanners, and this site, tell our tokens from others'.
TOKEN_PREFIX = "ekb_"


def _digest(secret: str) -> str:
    # A token is 256 random bits, so a slow password hash would add nothing.
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


class ApiToken(models.Model):
    """Acts as its user. Only its hash is stored."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="api_tokens")
    name = models.CharField(max_length=100)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    created_at = models.DateTimeField(default=timezone.now, editable=False)
    last_used_on = models.DateField(null=True, editable=False)

    class Meta:
        ordering = ["id"]
        verbose_name = "API token"

    def __str__(self) -> str:
        return self.name

    @classmethod
    def issue(cls, user: User, name: str) -> str:
        """Returns the secret, which cannot be had again."""
        secret = TOKEN_PREFIX + secrets.token_urlsafe(32)
        cls.objects.create(user=user, name=name, digest=_digest(secret))
        return secret

    @classmethod
    def find(cls, secret: str) -> "ApiToken | None":
        usable = cls.objects.filter(user__is_active=True).select_related("user")
        return usable.filter(digest=_digest(secret)).first()

    def note_use(self) -> None:
        """By the day, so that reading seldom needs a write."""
        if self.last_used_on != (today := timezone.localdate()):
            # A full disk must not stop a read.
            with suppress(OperationalError):
                ApiToken.objects.filter(pk=self.pk).update(last_used_on=today)


class ThrottleCount(models.Model):
    """How often one address or account has used one throttle lately."""

    key = models.CharField(max_length=64, primary_key=True)
    uses = models.PositiveIntegerField(default=0)
    ends_at = models.FloatField(db_index=True, help_text="In seconds since 1970.")

    def __str__(self) -> str:
        return self.key
