"""Making the database ready, which every command does first."""

import hashlib
from pathlib import Path

from django.apps import apps
from django.conf import settings
from django.db import OperationalError, ProgrammingError, connection

from errorkb.catalog.db.locks import exclusively
from errorkb.catalog.models import CatalogState
from errorkb.errors import InputError


def ensure_ready() -> None:
    """Create and migrate the database and load the bundled records. Quick when they are there."""
    digest = _setup_digest()
    if _applied_digest() == digest:
        return
    # Imported here because most runs return above, and `errorkb match` must start quickly.
    from django.core.management import call_command

    from errorkb.catalog.ingest.bundled import load_bundled

    with exclusively("setup"):
        if _applied_digest() != digest:
            _refuse_anothers_database()
            call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
            load_bundled(settings.ERRORKB_FIXTURES / "advice")
            CatalogState.objects.update(setup_digest=digest)


def _refuse_anothers_database() -> None:
    if connection.vendor == "sqlite" or settings.ERRORKB_DATABASE_URL:
        return
    tables = set(connection.introspection.table_names())
    ours = {model._meta.db_table for model in apps.get_models(include_auto_created=True)}
    if CatalogState._meta.db_table not in tables and tables - ours - {"django_migrations"}:
        raise InputError(
            "DATABASE_URL names a database that holds another program's tables. Set "
            "ERRORKB_DATABASE_URL to errorkb's own database, or to `sqlite`"
        )


def _applied_digest() -> str | None:
    try:
        return CatalogState.objects.values_list("setup_digest", flat=True).first()
    except (OperationalError, ProgrammingError):
        # No table yet. If it is the database that is down, migrating will say so.
        return None


def _setup_digest() -> str:
    digest = hashlib.sha256()
    for app in apps.get_app_configs():
        for migration in sorted(Path(app.path, "migrations").glob("*.py")):
            digest.update(f"{app.label}/{migration.name}".encode())
    for fixture in sorted(settings.ERRORKB_FIXTURES.rglob("*.yaml")):
        digest.update(fixture.read_bytes())
    return digest.hexdigest()
