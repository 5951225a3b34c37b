"""The WSGI application, for `errorkb serve` or any other server."""

import os

from django.core.handlers.wsgi import WSGIHandler
from django.core.wsgi import get_wsgi_application
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.signals import connection_created


def _share_pages(connection: BaseDatabaseWrapper, **_: object) -> None:
    """Each of the server's threads would otherwise read and cache the SQLite file for itself."""
    if connection.vendor == "sqlite":
        connection.connection.execute(f"PRAGMA mmap_size={2**31}")


def _start() -> WSGIHandler:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "errorkb.settings")
    handler = get_wsgi_application()
    # Models can be imported only once Django is set up.
    from errorkb.catalog.db import setup
    from errorkb.catalog.matching import hits

    connection_created.connect(_share_pages)
    setup.ensure_ready()
    hits.start_flushing()
    return handler


application = _start()
