"""Records that are only named and linked to, read without their source, check and advice."""

from collections.abc import Iterable
from typing import NamedTuple, Self

from django.conf import settings

from errorkb.catalog.db import bulk
from errorkb.catalog.models import ErrorRecord
from errorkb.catalog.records import RecordView
from errorkb.identity import page_path
from errorkb.reply import RecordPlace

_COLUMNS = (
    *("uid", "project__repo", "slug", "message", "file_path"),
    *("site__line", "site__release__version", "site__key"),
)


class Mention(NamedTuple):
    id: str
    repo: str
    slug: str
    message: str
    file_path: str
    line: int
    release: str
    site_key: str

    @classmethod
    def of(cls, view: RecordView) -> Self:
        record, site = view.record, view.site
        named = (view.id, view.repo, record.slug, record.message, record.file_path)
        return cls(*named, site.line, view.release.version, site.key)

    @property
    def page(self) -> str:
        return page_path(self.repo, self.slug)


def mentions_by_id(uids: Iterable[str]) -> dict[str, Mention]:
    """Those of the ids that are visible, each at its preferred site."""
    return {
        row[0]: Mention(*row)
        for batch in bulk.batched(set(uids))
        for row in ErrorRecord.objects.visible().filter(uid__in=batch).values_list(*_COLUMNS)
    }


def record_place(mention: Mention, base_url: str | None = None) -> RecordPlace:
    return RecordPlace(
        id=mention.id,
        repo=mention.repo,
        error_message=mention.message,
        file_path=mention.file_path,
        line_number=mention.line or None,
        release=mention.release or None,
        site=mention.site_key,
        url=(base_url or settings.ERRORKB_PUBLIC_URL) + mention.page,
    )
