"""Starting Django only when a command needs the catalog."""

import os
from contextlib import suppress


def start_django() -> None:
    import django
    from django.apps import apps

    if not apps.ready:
        # The variable may name the settings of the user's own Django project.
        os.environ["DJANGO_SETTINGS_MODULE"] = "errorkb.settings"
        django.setup()


def close_catalog() -> None:
    """Closing lets SQLite remove its write-ahead log, which the next command would read again."""
    from django.apps import apps

    if apps.ready:
        from django.db import Error, connections

        with suppress(Error):
            connections.close_all()


def open_catalog() -> None:
    start_django()
    from errorkb.catalog.db.setup import ensure_ready

    ensure_ready()
