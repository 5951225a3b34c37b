from typing import Any

from django.db.backends.postgresql import base
from psycopg.pq import TransactionStatus


class DatabaseWrapper(base.DatabaseWrapper):
    def chunked_cursor(self) -> Any:
        """A server-side cursor only within a transaction, which a pooler keeps on one session."""
        status = self.connection and self.connection.info.transaction_status
        if self.in_atomic_block or status == TransactionStatus.INTRANS:
            return super().chunked_cursor()
        return self.cursor()
