"""Starting Django only when a command needs the catalog."""

import os
from contextlib import suppress


def start_django() -> None:
    import django
    from django.apps import apps

    if not apps.ready:
        # Whatever the user's own project has set, these commands are errorkb's.
        os.environ["DJANGO_SETTINGS_MODULE"] = "errorkb.settings"
        django.setup()


def close_catalog() -> None:
    """SQLite's log is removed by its last user, and is otherwise read again by every command."""
    from django.apps import apps

    if apps.ready:
        from django.db import Error, connections

        with suppress(Error):
            connections.close_all()


def open_catalog() -> None:
    start_django()
    from errorkb.catalog.db.setup import ensure_ready

    ensure_ready()
