"""Deleting what a crash left unpublished, and what publication replaced."""

from typing import Any

from django.db import connection, transaction
from django.db.models import Exists, OuterRef, QuerySet

from errorkb.catalog.db import bulk, space
from errorkb.catalog.models import Advice, ErrorRecord, Excerpt, Release, Site


def sweep() -> None:
    """Only for the holder of the ingest lock: no one else's rows can be staged."""
    _delete_in_batches(Advice.objects.filter(staged=True))
    emptied = Release.objects.filter(~Exists(Site.objects.filter(release=OuterRef("pk"))))
    emptied.filter(kind=Release.Kind.IMPORTED).update(published=False)
    unpublished = Release.objects.filter(published=False)
    if not unpublished.exists():
        return
    _delete_in_batches(Site.objects.filter(release__in=unpublished))
    has_sites = Exists(Site.objects.filter(record=OuterRef("pk")))
    _delete_in_batches(ErrorRecord.objects.filter(~has_sites, site__isnull=True))
    is_shown = Exists(Site.objects.filter(shared_excerpt=OuterRef("pk")))
    _delete_in_batches(Excerpt.objects.filter(~is_shown))
    # Last, since an unpublished release is what tells the next sweep that work is left.
    unpublished.delete()


def _delete_in_batches(rows: QuerySet[Any]) -> None:
    table = rows.model._meta.db_table
    for keys in bulk.batched(list(rows.values_list("pk", flat=True))):
        space.make_room()
        # Nothing refers to these rows, so Django's cascade would load them for no reason.
        with transaction.atomic(), connection.cursor() as cursor:
            placeholders = ", ".join(["%s"] * len(keys))
            cursor.execute(f"DELETE FROM {table} WHERE id IN ({placeholders})", keys)
