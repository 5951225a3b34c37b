"""Ids, slugs, pages and times, spelt as the public formats fix them."""

import hashlib
import re
from datetime import UTC, datetime


def record_id(repo: str, message: str, file_path: str) -> str:
    return hashlib.sha256("\x01".join((repo, message, file_path)).encode()).hexdigest()[:16]


def slug_for(message: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", message[:50].lower()).strip("-") or "error"


def page_path(repo: str, slug: str) -> str:
    return f"/{repo}/{slug}/"


def timestamp(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
