"""Limits on how often someone may ask. The counts are in the database, so all processes agree."""

import math
import time
from dataclasses import dataclass

from django.db import transaction
from django.db.models import F
from django.utils.crypto import salted_hmac

from errorkb.access.models import ThrottleCount


@dataclass(frozen=True, slots=True)
class Throttle:
    """Allows `limit` uses in the `seconds` that follow a subject's first."""

    name: str
    limit: int
    seconds: int

    def use(self, subject: str) -> int:
        """Counts a use. Returns 0, or the seconds to wait if it is one too many."""
        key, now = self._key(subject), time.time()
        current = ThrottleCount.objects.filter(key=key, ends_at__gt=now)
        # A flood is refused with this one read, and no write.
        if spent := current.filter(uses__gte=self.limit).first():
            return math.ceil(spent.ends_at - now)
        if not current.exists():
            ThrottleCount.objects.filter(ends_at__lte=now).delete()
        with transaction.atomic():
            count, _ = ThrottleCount.objects.select_for_update().get_or_create(
                key=key, defaults={"ends_at": now + self.seconds}
            )
            if count.uses >= self.limit:
                return max(1, math.ceil(count.ends_at - now))
            count.uses += 1
            count.save()
        return 0

    def refund(self, subject: str) -> None:
        ThrottleCount.objects.filter(key=self._key(subject), uses__gt=0).update(uses=F("uses") - 1)

    def _key(self, subject: str) -> str:
        """A keyed hash, so that the database holds no addresses or guessed user names."""
        return salted_hmac(
            self.name, subject.encode(errors="replace"), algorithm="sha256"
        ).hexdigest()
