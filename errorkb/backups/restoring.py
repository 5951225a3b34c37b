import gzip
import json
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import groupby
from pathlib import Path
from typing import Any

from django.apps.registry import Apps
from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.models import Model

from errorkb.backups import FORMAT
from errorkb.backups.writing import back_up
from errorkb.catalog.db import bulk
from errorkb.catalog.db.locks import exclusively
from errorkb.catalog.db.setup import ensure_ready
from errorkb.catalog.known_projects import projects_file
from errorkb.catalog.models import CatalogState
from errorkb.errors import InputError

Migrations = set[tuple[str, str]]

_DAMAGE = (ValueError, LookupError, TypeError, ValidationError, EOFError, zlib.error)


def restore(path: Path, *, replace: bool = False) -> int:
    """Returns the number of rows. They load into the schema that they had, which then migrates."""
    with exclusively("setup"), exclusively("ingest"):
        with _opened(path) as (header, _):
            wanted = _migrations_of(header)
        applied = set(MigrationExecutor(connection).loader.applied_migrations)
        if applied <= wanted:
            rows = _restore(path, replace=replace)
        else:
            rows = _restore_over_newer_tables(path, applied, wanted, replace=replace)
    _bring_up_to_date()
    return rows


def _restore(path: Path, *, replace: bool) -> int:
    with _opened(path) as (header, lines):
        projects = bytes.fromhex(header["projects"])
        schema = _migrate_to(_migrations_of(header))
        if not replace:
            _refuse_a_site_in_use(schema)
        rows = _load(schema, lines)
    if projects:
        projects_file().write_bytes(projects)
    return rows


def _restore_over_newer_tables(
    path: Path, applied: Migrations, wanted: Migrations, *, replace: bool
) -> int:
    """The tables go back to the backup's schema. No transaction covers that, so a copy is kept."""
    schema = _migrate_to(applied)
    if not replace:
        _refuse_a_site_in_use(schema)
    copy = Path(settings.ERRORKB_HOME, "before-restore.jsonl.gz")
    back_up(copy)
    try:
        _empty(schema)
        newest = dict(sorted(wanted))
        for app in dict(applied):
            MigrationExecutor(connection).migrate([(app, newest.get(app))])
        rows = _restore(path, replace=True)
    except BaseException:
        _restore(copy, replace=True)
        _install_search_index()
        copy.unlink()
        raise
    copy.unlink()
    return rows


@contextmanager
def _opened(path: Path) -> Iterator[tuple[dict[str, Any], Iterator[Any]]]:
    """The header and the other lines. Damage that shows while they are used is named too."""
    try:
        with gzip.open(path) as file:
            lines = map(json.loads, file)
            yield _checked_header(next(lines, None), path), lines
    except gzip.BadGzipFile as error:
        raise InputError(f"{path} is damaged, or is not an errorkb backup: {error}") from error
    except _DAMAGE as error:
        raise InputError(f"{path} is damaged, so nothing was restored: {error}") from error


def _migrations_of(header: dict[str, Any]) -> Migrations:
    return {(app, name) for app, name in header["migrations"]}


def _checked_header(header: Any, path: Path) -> dict[str, Any]:
    if not isinstance(header, dict) or "errorkb backup" not in header:
        raise InputError(f"{path} is not an errorkb backup; `errorkb import` reads exports")
    if header["errorkb backup"] != FORMAT:
        raise InputError("a newer errorkb made this backup; upgrade first")
    return header


def _migrate_to(wanted: Migrations) -> Apps:
    executor = MigrationExecutor(connection)
    applied = set(executor.loader.applied_migrations)
    if not wanted <= executor.loader.graph.nodes.keys():
        raise InputError("a newer errorkb made this backup; upgrade first")
    if connection.introspection.table_names() and "catalog" not in dict(applied):
        raise InputError("the database holds another program's tables; restore into an empty one")
    latest = list(dict(sorted(wanted)).items())
    executor.migrate(latest)
    return executor.loader.project_state(latest).apps


def _refuse_a_site_in_use(schema: Apps) -> None:
    signs = (
        schema.get_model("auth.User").objects.all(),
        schema.get_model("catalog.Release").objects.exclude(kind="bundled"),
        schema.get_model("catalog.Advice").objects.exclude(origin="bundled"),
        schema.get_model("web.Share").objects.all(),
    )
    if any(rows.exists() for rows in signs):
        raise InputError("this site already holds accounts, scans or advice; --replace drops them")


def _empty(schema: Apps) -> list[type[Model]]:
    models = list(schema.get_models(include_auto_created=True))
    tables = [model._meta.db_table for model in models]
    connection.ops.execute_sql_flush(connection.ops.sql_flush(no_style(), tables))
    return models


@transaction.atomic
def _load(schema: Apps, lines: Iterator[Any]) -> int:
    models = _empty(schema)
    heading: dict[str, Any] = {}
    rows = 0
    for is_row, group in groupby(lines, key=lambda line: isinstance(line, list)):
        if is_row:
            rows += _insert(schema.get_model(heading["model"]), heading["columns"], group)
        else:
            *_, heading = group
    if heading != {"end": rows}:
        raise EOFError("it is cut short")
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), models):
            cursor.execute(statement)
    return rows


def _insert(model: type[Model], columns: list[str], rows: Iterable[list[Any]]) -> int:
    """As they were: `bulk_create` would set automatic dates anew, and is far slower."""
    by_name = {field.attname: field for field in model._meta.concrete_fields}
    fields = [by_name[name] for name in columns]
    quote = connection.ops.quote_name
    names = ", ".join(quote(str(field.column)) for field in fields)
    holes = ", ".join(["%s"] * len(fields))
    sql = f"INSERT INTO {quote(model._meta.db_table)} ({names}) VALUES ({holes})"
    count = 0
    with connection.cursor() as cursor:
        database = cursor.db
        for batch in bulk.batched(rows):
            values = [
                [f.get_db_prep_save(value, database) for f, value in zip(fields, row, strict=True)]
                for row in batch
            ]
            cursor.executemany(sql, values)
            count += len(batch)
    return count


def _install_search_index() -> None:
    # It is built after every migration, even when there is nothing to migrate.
    call_command("migrate", verbosity=0, interactive=False, skip_checks=True)


def _bring_up_to_date() -> None:
    _install_search_index()
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE")
    ensure_ready()
    with transaction.atomic():
        # Running servers may hold an index of this generation, with edits that are now undone.
        CatalogState.locked().start_generation()
