"""The WSGI application, for `errorkb serve` or any other server."""

import os

from django.core.handlers.wsgi import WSGIHandler
from django.core.signals import request_started
from django.core.wsgi import get_wsgi_application
from django.db import connections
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
    request_started.connect(hits.keep_flushing)
    # A server may fork now, and its processes must not share a connection.
    connections.close_all()
    return handler


application = _start()
