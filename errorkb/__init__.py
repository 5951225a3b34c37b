"""An error knowledge base built from libraries' source."""

from typing import Any

from errorkb.errors import InputError

__all__ = ["InputError", "diagnose"]


def diagnose(
    text: str | bytes,
    *,
    repo: str | None = None,
    limit: int = 20,
    online: bool | None = None,
    deployment: str | None = None,
) -> dict[str, Any]:
    """Diagnose a log with the local catalog, and give the reply of /api/match.

    `repo` confines matching to one project, and a `limit` of 0 is no limit. `deployment` names the
    service that wrote the log. With `online`, which defaults to $ERRORKB_ONLINE, it looks through
    releases on your package index. It is safe to call from any thread, and from a Django project.
    Raises InputError for bad input or settings.
    """
    from errorkb import embedded

    if not isinstance(text, str | bytes):
        raise TypeError(f"a log is str or bytes, not {type(text).__name__}")
    if not isinstance(limit, int) or limit < 0:
        raise InputError(f"limit must be a whole number, 0 or more, not {limit!r}")
    log = text.encode(errors="replace") if isinstance(text, str) else text
    return embedded.ask(log, repo, limit, online, deployment)
