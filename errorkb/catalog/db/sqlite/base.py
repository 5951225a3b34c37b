import sqlite3
import time
from contextlib import closing
from pathlib import Path
from typing import Any

from django.db.backends.sqlite3 import base

# Even to read, SQLite first makes files beside the database. These say that it could not.
_CANNOT_WRITE = ("SQLITE_IOERR", "SQLITE_FULL", "SQLITE_READONLY", "SQLITE_CANTOPEN")


def _create(path: Path) -> None:
    """Only a new database can be told to shrink on request without being rewritten."""
    with closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA auto_vacuum=INCREMENTAL")


class DatabaseWrapper(base.DatabaseWrapper):
    init_commands: list[str]
    _is_stopgap = False

    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        """On a full disk or in a read-only folder, falls back to a connection that only reads."""
        path, self._is_stopgap = Path(conn_params["database"]), False
        try:
            if not path.exists():
                _create(path)
            return super().get_new_connection(conn_params)
        except sqlite3.OperationalError as error:
            if not (error.sqlite_errorname.startswith(_CANNOT_WRITE) and path.is_file()):
                raise
        self._is_stopgap = True
        return self._reader(path, conn_params)

    def connect(self) -> None:
        super().connect()
        if self._is_stopgap:
            # It takes no locks and sees no later writes, so it must not outlive a request.
            self.close_at = time.monotonic()

    def _reader(self, path: Path, conn_params: dict[str, Any]) -> Any:
        log = path.with_name(f"{path.name}-wal")
        # `immutable` ignores the write-ahead log. Exclusive mode reads it without making files.
        how = "vfs=unix-none" if log.exists() and log.stat().st_size else "immutable=1"
        usual, self.init_commands = self.init_commands, ["PRAGMA locking_mode=EXCLUSIVE"]
        try:
            uri = f"{path.as_uri()}?mode=ro&{how}"
            return super().get_new_connection(conn_params | {"database": uri})
        finally:
            self.init_commands = usual
